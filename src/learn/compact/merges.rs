//! The search move that merges two states.

use crate::learn::compact::arc_moves::perturb_gain;
use crate::learn::compact::counted_automaton::{Change, CountedAutomaton};
use crate::learn::compact::histogram::Histogram;
use crate::learn::compact::table::StateIndex;
use crate::random::Random;

/// The estimate of a merge includes the losses of the successors that it confuses, up to this many symbols later.
const LOOKAHEAD_DEPTH: usize = 2;
/// A merge gets no trial if this fraction of its estimated loss exceeds the best loss so far by `MAX_EXCESS_LOSS` nats.
const ESTIMATE_FRACTION: f64 = 0.7;
const MAX_EXCESS_LOSS: f64 = 10.0;

/// A merge of the state `removed` into the state `kept`, which has at least as many visits.
#[derive(Clone, Copy)]
pub struct MergeCandidate {
    removed: StateIndex,
    kept: StateIndex,
    estimated_gain: f64,
}

impl MergeCandidate {
    fn map_state(&self, state: StateIndex) -> StateIndex {
        if state == self.removed { self.kept } else { state }
    }

    /// Returns the change that performs the merge. For each symbol, it keeps the target of the arc with the higher count.
    fn build_change(&self, automaton: &CountedAutomaton, arcs: &[usize]) -> Change {
        let incoming_arcs = arcs.iter().filter(|&&arc| automaton.cells[arc].target == self.removed);
        let mut targets: Vec<_> = incoming_arcs.map(|&arc| (arc, self.kept)).collect();
        for column in 0..automaton.column_count() {
            let [removed_cell, kept_cell] =
                [self.removed, self.kept].map(|state| automaton.get_cell(state, column));
            let target = self.map_state(removed_cell.target);
            if removed_cell.count > kept_cell.count && target != self.map_state(kept_cell.target) {
                targets.push((automaton.get_cell_index(self.kept, column), target));
            }
        }
        Change { targets, replacement: Some((self.removed, self.kept)) }
    }
}

/// Returns all pairs of states in descending order of their estimated gain, which `noise` perturbs.
pub fn rank_merges(automaton: &mut CountedAutomaton, noise: f64, random: &mut Random) -> Vec<MergeCandidate> {
    let row_count = automaton.visit_counts.len();
    let histograms: Vec<Histogram> =
        (0..row_count).map(|state| Histogram::from_state(automaton, state as StateIndex)).collect();
    let mut states: Vec<StateIndex> = automaton.iter_states(true).collect();
    states.sort_by_key(|&state| automaton.visit_count(state));
    let mut candidates = Vec::new();
    automaton.work += automaton.cells.len() as u64 / 8;
    for (rank, &removed) in states.iter().enumerate() {
        let (histogram, kept_states) = (&histograms[usize::from(removed)], &states[rank + 1..]);
        let score = histogram.estimate_score(automaton);
        candidates.extend(kept_states.iter().map(|&kept| MergeCandidate {
            removed,
            kept,
            estimated_gain: histogram.estimate_gain(automaton, kept, 1) - score,
        }));
        automaton.work += (kept_states.len() * (histogram.entries.len() + 4)) as u64;
    }
    // States at different positions of two chains have equal histograms, so the next event alone does not show the loss.
    let pooling_gains: Vec<f64> = candidates.iter().map(|candidate| candidate.estimated_gain).collect();
    let get_pair_index = |left: StateIndex, right: StateIndex| {
        usize::from(left.min(right)) * row_count + usize::from(left.max(right))
    };
    let mut pair_gains = vec![0.0; row_count * row_count];
    for _ in 0..LOOKAHEAD_DEPTH {
        for candidate in &candidates {
            pair_gains[get_pair_index(candidate.removed, candidate.kept)] = candidate.estimated_gain.min(0.0);
        }
        for (candidate, &pooling_gain) in candidates.iter_mut().zip(&pooling_gains) {
            candidate.estimated_gain = pooling_gain;
            for &(column, _) in &histograms[usize::from(candidate.removed)].entries {
                let [left_cell, right_cell] =
                    [candidate.removed, candidate.kept].map(|state| automaton.get_cell(state, column));
                if right_cell.count > 0
                    && candidate.map_state(left_cell.target) != candidate.map_state(right_cell.target)
                {
                    let visit_count =
                        automaton.visit_count(left_cell.target).min(automaton.visit_count(right_cell.target));
                    let moved_fraction =
                        f64::from(left_cell.count.min(right_cell.count)) / f64::from(visit_count);
                    candidate.estimated_gain +=
                        moved_fraction * pair_gains[get_pair_index(left_cell.target, right_cell.target)];
                }
            }
        }
    }
    for candidate in &mut candidates {
        candidate.estimated_gain = perturb_gain(candidate.estimated_gain, noise, random);
    }
    candidates.sort_by(|left, right| right.estimated_gain.total_cmp(&left.estimated_gain));
    candidates
}

/// Tries the first `max_trial_count` of the `candidates` whose states still exist, and commits the merge with the
/// lowest loss per removed state. Trials after the first end at `work_limit`. Returns whether there was a candidate.
pub fn merge_best_pair(
    automaton: &mut CountedAutomaton,
    candidates: &[MergeCandidate],
    max_trial_count: usize,
    (noise, random): (f64, &mut Random),
    work_limit: u64,
) -> bool {
    let (arcs, state_count) = (automaton.list_arcs(), automaton.state_count());
    let is_valid = |candidate: &MergeCandidate| {
        automaton.visit_count(candidate.removed) > 0 && automaton.visit_count(candidate.kept) > 0
    };
    let candidates: Vec<_> = candidates.iter().copied().filter(is_valid).take(max_trial_count).collect();
    let mut best_merge: Option<(f64, Change)> = None;
    for candidate in candidates {
        let max_gain = ESTIMATE_FRACTION * candidate.estimated_gain + MAX_EXCESS_LOSS;
        if best_merge
            .as_ref()
            .is_some_and(|(best_gain, _)| max_gain < *best_gain || automaton.work >= work_limit)
        {
            break;
        }
        let change = candidate.build_change(automaton, &arcs);
        automaton.work += (arcs.len() + automaton.column_count()) as u64 / 8;
        let gain = automaton.try_change(&change);
        // The states that only the removed state led to disappear with it.
        let removed_count = state_count - automaton.state_count();
        automaton.revert();
        let gain = perturb_gain(gain.max(gain / removed_count as f64), noise, random);
        if best_merge.as_ref().is_none_or(|(best_gain, _)| gain > *best_gain) {
            best_merge = Some((gain, change));
        }
    }
    let Some((_, change)) = best_merge else { return false };
    automaton.try_change(&change);
    automaton.commit();
    true
}
