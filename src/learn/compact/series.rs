//! Learns the series of a run: searches for the tables, evaluates them, and fits them to the whole corpus.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Result;
use crate::automaton::compact_series::{CompactSeries, CompactSize};
use crate::automaton::pfa::Automaton;
use crate::learn::compact::counting::count_tables;
use crate::learn::compact::evidence::{
    Evidence, compute_label_count, compute_size_correction, fit_concentration,
};
use crate::learn::compact::numbering::align_states;
use crate::learn::compact::refit::MAX_INITIAL_STATES;
use crate::learn::compact::schedule::{compute_max_size, search_tables};
use crate::learn::compact::selection::{SizeFit, select_default_index, select_last_index};
use crate::learn::compact::table::{SymbolColumns, TransitionTable};
use crate::learn::compact::task::{FinishTask, compute_held_out_bits};
use crate::learn::core::context::PlanContext;

/// The label of a compact automaton in a mixture.
pub const MEMBER_LABEL: &str = "Compact automaton";
const FINISH_TASK_COUNT: usize = 4;
/// The merged automaton replaces the search's automaton of the same size, unless its evidence is lower by more than this
/// base plus this amount for each state, in nats. If merging has found the source's true structure, the search can
/// gain about that much by fitting the targets of rare arcs to noise.
const MERGED_BASE_MARGIN: f64 = 8.0;
const MERGED_MARGIN_PER_STATE: f64 = 0.5;

/// The results of Bayesian merging, from `refit::fit_merged_automaton`.
pub struct MergedAutomata<'a> {
    pub whole: &'a Automaton,
    /// The result without the model-selection fold. It equals `whole` if the corpus cannot be split.
    pub training: &'a Automaton,
}

pub struct LearnedSeries {
    pub series: Arc<CompactSeries>,
    /// For each size, the structure that was found without the model-selection fold.
    pub training_tables: Vec<TransitionTable>,
}

struct FinishedSize {
    automaton: Automaton,
    training_table: TransitionTable,
    held_out_bits: Option<f64>,
    score: f64,
    is_merged: bool,
}

/// Learns the series, and stores it with the run's models. `report_progress` receives the completed fraction.
pub async fn learn_series(
    context: &PlanContext,
    merged: MergedAutomata<'_>,
    report_progress: impl Fn(f64),
) -> Result<LearnedSeries> {
    let corpus = context.workspace.corpus();
    let (fold, columns) = (corpus.model_selection_fold(), SymbolColumns::from_corpus(corpus));
    let split = fold.map(|fold| context.workspace.get_split(fold));
    let training = split.as_ref().map_or(corpus, |split| &split.training);
    let concentration = fit_concentration(merged.training);
    let merged_table = TransitionTable::from_automaton(merged.training, &columns, MAX_INITIAL_STATES);
    let tables =
        search_tables(context, training, merged_table.clone(), concentration, report_progress).await?;

    let batches = tables.chunks(tables.len().div_ceil(FINISH_TASK_COUNT).next_multiple_of(4)).enumerate();
    let tasks = batches.map(|(index, batch)| FinishTask {
        tables: batch.to_vec(),
        fold,
        concentration,
        includes_markov_chain: index == 0,
    });
    let outputs = context.run_round(tasks).await?;
    let markov_chain = outputs[0].markov_chain.expect("the first task evaluates the Markov chain");
    let evidence = Evidence::new(concentration, columns.symbol_count() + 2, 0);
    let score_automaton = |automaton: &Automaton| {
        evidence.score_automaton(automaton)
            + evidence.compute_stop_correction(automaton)
            + compute_size_correction(automaton.state_count(), compute_label_count(automaton))
    };
    // Overlapping windows count each symbol several times, which would overstate the evidence for large sizes.
    let disjoint_corpus = corpus.without_overlap();
    let has_overlap = disjoint_corpus.strings().total_event_count() < corpus.strings().total_event_count();
    let compute_score = |automaton: &Automaton| match has_overlap {
        true => {
            let table = TransitionTable::from_automaton(automaton, &columns, MAX_INITIAL_STATES);
            score_automaton(&count_tables(&[table], disjoint_corpus.strings(), &columns)[0])
        }
        false => score_automaton(automaton),
    };
    let mut sizes = BTreeMap::new();
    for (training_table, (automaton, held_out_bits)) in
        tables.into_iter().zip(outputs.into_iter().flat_map(|output| output.sizes))
    {
        let score = compute_score(&automaton);
        let size = FinishedSize { automaton, training_table, held_out_bits, score, is_merged: false };
        sizes.entry(size.automaton.state_count()).or_insert(size);
    }

    if merged.whole.state_count() <= compute_max_size(columns.symbol_count()) {
        let table = TransitionTable::from_automaton(merged.whole, &columns, MAX_INITIAL_STATES);
        let automaton = count_tables(&[table], corpus.strings(), &columns).remove(0);
        let (state_count, score) = (automaton.state_count(), compute_score(&automaton));
        let rival_score = sizes.range(..=state_count).map(|(_, size)| size.score).fold(f64::MIN, f64::max);
        if score > rival_score - MERGED_BASE_MARGIN - MERGED_MARGIN_PER_STATE * state_count as f64 {
            let held_out_bits = split.as_ref().map(|split| {
                compute_held_out_bits(
                    &count_tables(std::slice::from_ref(&merged_table), training.strings(), &columns)[0],
                    split,
                )
            });
            let replaced_size = sizes.remove(&state_count);
            let score = replaced_size.as_ref().map_or(score, |size| size.score.max(score));
            // Without the held-out strings, merging may have found another size, which says nothing about this one.
            let (training_table, held_out_bits) = match replaced_size {
                Some(size) if merged_table.state_count != state_count => {
                    (size.training_table, size.held_out_bits)
                }
                _ => (merged_table, held_out_bits),
            };
            sizes.insert(
                state_count,
                FinishedSize { automaton, training_table, held_out_bits, score, is_merged: true },
            );
        }
    }

    let event_count = split.as_ref().map_or(0, |split| split.held_out.strings().total_event_count());
    let (sizes, default_index) = select_sizes(sizes.into_values().collect(), event_count);
    let training_tables = sizes.iter().map(|size| size.training_table.clone()).collect();
    let series = Arc::new(CompactSeries { sizes: link_sizes(sizes), default_index, markov_chain });
    context.mailbox().compact_series = Some(series.clone());
    Ok(LearnedSeries { series, training_tables })
}

/// Removes the sizes after the fit stops improving, and returns the others with the index of the default size.
fn select_sizes(mut sizes: Vec<FinishedSize>, held_out_event_count: u64) -> (Vec<FinishedSize>, usize) {
    let fits: Vec<SizeFit> = (sizes.iter())
        .map(|size| SizeFit {
            automaton: &size.automaton,
            score: size.score,
            is_merged: size.is_merged,
            total_held_out_bits: size.held_out_bits.unwrap_or(0.0) * held_out_event_count as f64,
        })
        .collect();
    let last_index = select_last_index(&fits).max(sizes.iter().position(|size| size.is_merged).unwrap_or(0));
    let default_index = select_default_index(&fits);
    sizes.truncate(last_index + 1);
    (sizes, default_index)
}

fn link_sizes(sizes: Vec<FinishedSize>) -> Vec<CompactSize> {
    let mut linked_sizes: Vec<CompactSize> = Vec::new();
    for FinishedSize { automaton, held_out_bits, .. } in sizes {
        let (automaton, smaller_states) = match linked_sizes.last() {
            Some(smaller) => align_states(&automaton, &smaller.automaton),
            None => (automaton, Vec::new()),
        };
        linked_sizes.push(CompactSize { automaton: automaton.into(), held_out_bits, smaller_states });
    }
    linked_sizes
}
