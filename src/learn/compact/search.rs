//! The local search, which combines the moves and records the best table of every size that it visits.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::learn::compact::arc_moves::{MIN_GAIN, Sweep, polish_arcs};
use crate::learn::compact::counted_automaton::CountedAutomaton;
use crate::learn::compact::evidence::compute_size_correction;
use crate::learn::compact::merges::{merge_best_pair, rank_merges};
use crate::learn::compact::splits::{duplicate_best_path, split_best_state};
use crate::learn::compact::table::TransitionTable;
use crate::random::Random;

/// An ascent ends this many states after the size with the highest evidence.
pub const MAX_SIZES_AFTER_PEAK: usize = 5;
/// The maximum number of states that one refinement adds before it merges again, or removes before it splits again.
pub const MAX_EXCURSION: usize = 5;
const MAX_DESCENT_TRIALS: usize = 40;
pub const MAX_REFINEMENT_TRIALS: usize = 8;
/// A descent ranks the pairs again after removing this fraction of the states, because a ranking takes quadratic time.
const RANKING_INTERVAL_FRACTION: f64 = 0.04;
/// The noise in the moves that leave a recorded table, and in those that return to its size.
const OUTWARD_NOISE: f64 = 0.8;
const RETURN_NOISE: f64 = 0.2;
/// The probabilities that a refinement anneals the arcs or duplicates a path. Otherwise, it splits and merges.
const ANNEALING_PROBABILITY: f64 = 0.15;
const PATH_PROBABILITY: f64 = 0.35;
/// The mean initial temperature of annealing, in nats for each event of the sample.
const TEMPERATURE_PER_EVENT: f64 = 5e-4;

#[derive(Clone, Serialize, Deserialize)]
pub struct ScoredTable {
    pub score: f64,
    /// The result of `compute_size_correction`.
    size_correction: f64,
    pub table: TransitionTable,
}

/// The best table for each number of states.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BestTables(pub BTreeMap<usize, ScoredTable>);

impl BestTables {
    fn is_improvement(&self, state_count: usize, score: f64) -> bool {
        self.0.get(&state_count).is_none_or(|best| score > best.score + MIN_GAIN)
    }

    /// Adds the tables of `other` that are better. Their scores must come from the same prefix tree.
    pub fn merge(&mut self, other: BestTables) {
        for (state_count, scored) in other.0 {
            if self.is_improvement(state_count, scored.score) {
                self.0.insert(state_count, scored);
            }
        }
    }

    /// Returns a copy of the tables whose sizes are in `sizes`.
    pub fn select_sizes(&self, sizes: RangeInclusive<usize>) -> BestTables {
        let entries = self.0.iter().filter(|(state_count, _)| sizes.contains(state_count));
        BestTables(entries.map(|(&state_count, scored)| (state_count, scored.clone())).collect())
    }

    /// Returns the size with the highest evidence, or 0 if there is no table.
    pub fn find_peak_size(&self) -> usize {
        let scores = self.0.iter().map(|(&size, scored)| (size, scored.score + scored.size_correction));
        scores.max_by(|left, right| left.1.total_cmp(&right.1)).map_or(0, |(size, _)| size)
    }

    /// Returns the largest table with at most `max_state_count` states.
    pub fn find_table(&self, max_state_count: usize) -> Option<&TransitionTable> {
        self.0.range(..=max_state_count).next_back().map(|(_, scored)| &scored.table)
    }
}

pub struct Search<'a> {
    pub automaton: CountedAutomaton<'a>,
    pub random: Random,
    pub best_tables: BestTables,
    /// The budget of the search. Every step does a minimum of work, so it can be exceeded.
    pub max_work: u64,
}

impl Search<'_> {
    /// Records the current table if it is the best of its size, and returns whether it is.
    pub fn record_table(&mut self) -> bool {
        let (state_count, score) = (self.automaton.state_count(), self.automaton.score);
        let is_improvement = self.best_tables.is_improvement(state_count, score);
        if is_improvement {
            let label_count = self.automaton.label_counts.iter().filter(|&&count| count > 0).count();
            // The stop and the start are not symbols.
            let size_correction = compute_size_correction(state_count, label_count - 2);
            self.best_tables.0.insert(
                state_count,
                ScoredTable { score, size_correction, table: self.automaton.to_table() },
            );
        }
        is_improvement
    }

    fn polish_and_record_table(&mut self, work_limit: u64) -> bool {
        polish_arcs(&mut self.automaton, &mut self.random, work_limit);
        self.record_table()
    }

    /// Returns the work limit for the next of `step_count` steps that share the remaining budget.
    fn compute_step_limit(&self, step_count: usize) -> u64 {
        self.automaton.work + self.max_work.saturating_sub(self.automaton.work) / step_count.max(1) as u64
    }

    /// Merges states until at most `min_size` remain.
    pub fn descend(&mut self, min_size: usize) {
        let (mut candidates, mut next_ranking_size) = (Vec::new(), usize::MAX);
        self.record_table();
        while let state_count = self.automaton.state_count()
            && state_count > min_size
        {
            if state_count <= next_ranking_size {
                candidates = rank_merges(&mut self.automaton, 0.0, &mut self.random);
                next_ranking_size =
                    state_count - 1 - (state_count as f64 * RANKING_INTERVAL_FRACTION) as usize;
            }
            let work_limit = self.compute_step_limit(2 * (state_count - min_size));
            merge_best_pair(
                &mut self.automaton,
                &candidates,
                MAX_DESCENT_TRIALS,
                (0.0, &mut self.random),
                work_limit,
            );
            self.polish_and_record_table(self.compute_step_limit(state_count - min_size));
        }
    }

    /// Splits states until there are `max_size`, or until the evidence stops improving if `stops_after_peak` is set.
    pub fn ascend(&mut self, max_size: usize, stops_after_peak: bool) {
        self.record_table();
        // Polishing can remove a state again, so the number of steps needs its own limit.
        for _ in 0..2 * max_size {
            let state_count = self.automaton.state_count();
            let is_after_peak = state_count >= self.best_tables.find_peak_size() + MAX_SIZES_AFTER_PEAK;
            if state_count >= max_size
                || stops_after_peak && is_after_peak
                || !split_best_state(&mut self.automaton, 0.0, &mut self.random)
            {
                break;
            }
            self.record_table();
            self.polish_and_record_table(self.compute_step_limit(max_size - state_count));
        }
    }

    /// Creates a table for each of `sizes` that has none and is below the largest table, by splitting a smaller one.
    /// Such gaps arise when a merge removes several states.
    pub fn fill_gaps(&mut self, sizes: RangeInclusive<usize>) {
        for size in sizes {
            if self.best_tables.0.range(size..).next().is_some_and(|(&next_size, _)| next_size > size)
                && let Some(table) = self.best_tables.find_table(size)
            {
                self.automaton.load_table(table);
                if split_best_state(&mut self.automaton, 0.0, &mut self.random) {
                    self.record_table();
                }
            }
        }
    }

    /// Spends the budget on perturbing the best tables of `sizes`, and searching from the results.
    pub fn refine(&mut self, sizes: RangeInclusive<usize>) {
        self.fill_gaps(sizes.clone());
        while self.automaton.work < self.max_work {
            let size = sizes.start() + self.random.next_index(sizes.end() - sizes.start() + 1);
            let Some(table) = self.best_tables.find_table(size).or(self.best_tables.find_table(usize::MAX))
            else {
                break;
            };
            self.automaton.load_table(table);
            match self.random.next_f64() {
                ..ANNEALING_PROBABILITY => self.anneal_arcs(),
                choice if choice < ANNEALING_PROBABILITY + PATH_PROBABILITY => {
                    self.duplicate_and_merge(*sizes.start())
                }
                _ => self.split_and_merge(&sizes),
            }
        }
        self.fill_gaps(sizes);
    }

    fn anneal_arcs(&mut self) {
        let temperature = TEMPERATURE_PER_EVENT
            * self.automaton.tree.event_count as f64
            * (0.3 + 1.4 * self.random.next_f64());
        for temperature in [temperature, temperature / 2.0] {
            Sweep { temperature, ..Sweep::EXHAUSTIVE }.run(
                &mut self.automaton,
                &mut self.random,
                self.max_work,
            );
        }
        self.polish_and_record_table(self.max_work);
    }

    /// Merges one pair of states, and returns whether that was possible within the budget.
    fn merge_states(&mut self, noise: f64) -> bool {
        if self.automaton.work >= self.max_work {
            return false;
        }
        let candidates = rank_merges(&mut self.automaton, noise, &mut self.random);
        merge_best_pair(
            &mut self.automaton,
            &candidates,
            MAX_REFINEMENT_TRIALS,
            (noise, &mut self.random),
            self.max_work,
        )
    }

    /// Duplicates a path, and merges back to the initial size, or further while that improves the recorded tables.
    fn duplicate_and_merge(&mut self, min_size: usize) {
        let (initial_size, max_length) =
            (self.automaton.state_count(), 2 + self.random.next_index(MAX_EXCURSION - 1));
        if duplicate_best_path(&mut self.automaton, max_length, OUTWARD_NOISE, &mut self.random) {
            loop {
                let final_size =
                    if self.polish_and_record_table(self.max_work) { min_size } else { initial_size };
                if self.automaton.state_count() <= final_size || !self.merge_states(RETURN_NOISE) {
                    break;
                }
            }
        }
    }

    /// Splits a few times and merges as often, or the reverse. Each direction continues while it improves the
    /// recorded tables.
    fn split_and_merge(&mut self, sizes: &RangeInclusive<usize>) {
        let (step_count, splits_first) =
            (1 + self.random.next_index(MAX_EXCURSION), self.random.next_index(2) == 0);
        for (is_splitting, noise) in [(splits_first, OUTWARD_NOISE), (!splits_first, RETURN_NOISE)] {
            for step in 1.. {
                let is_possible = match is_splitting {
                    true => {
                        self.automaton.work < self.max_work
                            && split_best_state(&mut self.automaton, noise, &mut self.random)
                    }
                    false => {
                        self.automaton.state_count() + MAX_EXCURSION > *sizes.start()
                            && self.merge_states(noise)
                    }
                };
                if !is_possible || !self.polish_and_record_table(self.max_work) && step >= step_count {
                    break;
                }
            }
        }
    }
}
