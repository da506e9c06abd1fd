//! The rounds of search tasks that find a table for every size, and their budgets.
//!
//! The small sizes, which people read, get most of the work. They are searched on a smaller subsample than the large
//! sizes, because they have fewer parameters and each of their moves recounts more of the prefix tree.

use crate::Result;
use crate::learn::compact::prefix_tree::{compute_node_count, subsample_strings};
use crate::learn::compact::search::{BestTables, MAX_EXCURSION, MAX_SIZES_AFTER_PEAK};
use crate::learn::compact::table::TransitionTable;
use crate::learn::compact::task::{SearchKind, SearchTask};
use crate::learn::core::context::PlanContext;
use crate::sample::corpus::Corpus;
use crate::sample::strings::Strings;

/// The largest size of a series.
pub const MAX_STATES: usize = 128;
/// For a large alphabet, the largest size is reduced so that a series has at most about this many transitions.
const MAX_SERIES_TRANSITIONS: usize = 2_000_000;
const MIN_MAX_STATES: usize = 8;
const MAX_SMALL_SIZE: usize = 32;
/// The limits on the prefix trees of the small sizes and of the large sizes.
const MAX_SMALL_TREE_NODES: usize = 64_000;
const MAX_LARGE_TREE_NODES: usize = 200_000;
/// The refinement of the small sizes has this many rounds, after each of which its tasks exchange their tables.
const REFINEMENT_ROUND_COUNT: usize = 3;
/// The end of each refinement task's range of sizes, as a fraction of the largest small size.
const RANGE_END_FRACTIONS: [f64; 4] = [0.35, 0.57, 0.78, 1.0];
/// The work of one task is this amount for each node of the prefix tree, up to a maximum.
const TASK_WORK_PER_NODE: u64 = 800;
const MAX_TASK_WORK: u64 = 5_000_000;
/// A descent or an ascent may use this multiple of a task's work. On most samples it needs less.
const TRAVERSAL_WORK_FACTOR: u64 = 3;
/// The units of work that one core does per second, in a browser on a recent laptop.
const WORK_PER_SECOND: f64 = 1e8;

fn compute_task_work(node_count: usize) -> u64 {
    (TASK_WORK_PER_NODE * node_count as u64).min(MAX_TASK_WORK)
}

/// Estimates the CPU time of a run, in which merging and counting take a time proportional to the corpus.
pub fn estimate_seconds(corpus: &Corpus) -> f64 {
    let event_count = corpus.strings().stored_event_count();
    let task_count = REFINEMENT_ROUND_COUNT * (RANGE_END_FRACTIONS.len() + 2);
    (task_count as u64 * compute_task_work(event_count) + 100 * event_count as u64) as f64 / WORK_PER_SECOND
}

/// Returns the largest size for an alphabet of `symbol_count` symbols.
pub fn compute_max_size(symbol_count: usize) -> usize {
    (2 * MAX_SERIES_TRANSITIONS / symbol_count.max(1)).isqrt().clamp(MIN_MAX_STATES, MAX_STATES)
}

/// The index of the small sizes and of the large sizes in the arrays of a [`Schedule`].
const SMALL: usize = 0;
const LARGE: usize = 1;

struct Schedule<'a> {
    context: &'a PlanContext,
    concentration: f64,
    subsamples: [Strings; 2],
    /// The tables that were scored on each subsample. Scores on different subsamples are not comparable.
    best_tables: [BestTables; 2],
    task_work: u64,
    task_count: u32,
}

impl Schedule<'_> {
    async fn run_round(&mut self, searches: Vec<(usize, SearchKind)>) -> Result<()> {
        let groups: Vec<usize> = searches.iter().map(|&(group, _)| group).collect();
        let create_task = |(group, kind): (usize, SearchKind)| {
            let factor = if matches!(kind, SearchKind::Refine { .. }) { 1 } else { TRAVERSAL_WORK_FACTOR };
            self.task_count += 1;
            let (strings, concentration) = (self.subsamples[group].clone(), self.concentration);
            SearchTask {
                kind,
                strings,
                concentration,
                max_work: factor * self.task_work,
                index: self.task_count,
            }
        };
        let tasks: Vec<SearchTask> = searches.into_iter().map(create_task).collect();
        for (group, tables) in groups.into_iter().zip(self.context.run_round(tasks).await?) {
            self.best_tables[group].merge(tables);
        }
        Ok(())
    }

    fn create_refinement(&self, group: usize, min_size: usize, max_size: usize) -> (usize, SearchKind) {
        let best_tables = &self.best_tables[group];
        // The task needs a smaller table to fill a gap at the beginning of its range.
        let first_size = best_tables
            .find_table(min_size.saturating_sub(MAX_EXCURSION))
            .map_or(0, |table| table.state_count);
        let tables = best_tables.select_sizes(first_size..=max_size + MAX_EXCURSION);
        (group, SearchKind::Refine { tables, min_size, max_size })
    }

    /// Divides the small sizes up to a few beyond the highest evidence among the refinement tasks.
    fn create_small_refinements(&self, max_small_size: usize) -> Vec<(usize, SearchKind)> {
        let last_size = (self.best_tables[SMALL].find_peak_size() + MAX_SIZES_AFTER_PEAK).min(max_small_size);
        let (mut searches, mut min_size) = (Vec::new(), 2);
        for max_size in RANGE_END_FRACTIONS.map(|fraction| (fraction * last_size as f64).round() as usize) {
            if max_size >= min_size {
                searches.push(self.create_refinement(SMALL, min_size, max_size));
                min_size = max_size + 1;
            }
        }
        searches
    }
}

/// Searches the `training` corpus, starting from the `merged` table and from one state. Returns one table for each size
/// that it found, in increasing order. `report_progress` receives the completed fraction.
pub async fn search_tables(
    context: &PlanContext,
    training: &Corpus,
    merged: TransitionTable,
    concentration: f64,
    report_progress: impl Fn(f64),
) -> Result<Vec<TransitionTable>> {
    let max_size = compute_max_size(training.alphabet().symbol_count());
    let max_small_size = max_size.min(MAX_SMALL_SIZE);
    let large_subsample = subsample_strings(training.without_overlap().strings(), MAX_LARGE_TREE_NODES);
    let subsamples = [subsample_strings(&large_subsample, MAX_SMALL_TREE_NODES), large_subsample];
    let task_work = compute_task_work(compute_node_count(subsamples[SMALL].iter()));
    let mut schedule = Schedule {
        context,
        concentration,
        subsamples,
        best_tables: Default::default(),
        task_work,
        task_count: 0,
    };

    let table = TransitionTable::with_one_state(merged.targets.len() / merged.state_count);
    let mut searches = vec![(SMALL, SearchKind::Ascend { table, max_size: max_small_size })];
    let group = if merged.state_count > max_small_size { LARGE } else { SMALL };
    let [min_size, max_group_size] = [[1, max_small_size], [max_small_size, max_size]][group];
    searches.insert(0, (group, SearchKind::Descend { table: merged.clone(), min_size }));
    if merged.state_count < max_group_size {
        searches.push((group, SearchKind::Ascend { table: merged, max_size: max_group_size }));
    }
    schedule.run_round(searches).await?;
    if let Some(table) = schedule.best_tables[LARGE].find_table(max_small_size).cloned() {
        schedule.run_round(vec![(SMALL, SearchKind::Descend { table, min_size: 1 })]).await?;
    }

    for round in 0..REFINEMENT_ROUND_COUNT {
        report_progress((round + 1) as f64 / (REFINEMENT_ROUND_COUNT + 1) as f64);
        let mut searches = schedule.create_small_refinements(max_small_size);
        let [small_peak, large_peak] = schedule.best_tables.each_ref().map(BestTables::find_peak_size);
        if max_size > max_small_size && round == 1 && small_peak + MAX_SIZES_AFTER_PEAK > max_small_size {
            let table = schedule.best_tables[SMALL].find_table(max_small_size).cloned();
            searches.extend(table.map(|table| (LARGE, SearchKind::Ascend { table, max_size })));
        } else if max_size > max_small_size && large_peak > max_small_size {
            let last_size = (large_peak + MAX_SIZES_AFTER_PEAK).min(max_size);
            searches.push(schedule.create_refinement(LARGE, max_small_size + 1, last_size));
        }
        searches.reverse();
        schedule.run_round(searches).await?;
    }
    let [small_tables, large_tables] = &schedule.best_tables;
    let tables = small_tables.select_sizes(1..=max_small_size).0.into_values();
    let tables = tables.chain(large_tables.select_sizes(max_small_size + 1..=max_size).0.into_values());
    Ok(tables.map(|scored| scored.table).collect())
}
