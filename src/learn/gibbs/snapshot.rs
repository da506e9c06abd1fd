//! Takes a snapshot of a chain: the hidden states of a few strings, and the resampling weights g_k at each
//! position.

use crate::automaton::pfa::State;
use crate::learn::core::sampler_event::{HiddenPosition, HiddenString, StateWeight};
use crate::learn::gibbs::chain::Chain;
use crate::sample::alphabet::Alphabet;

/// The number of strings in a snapshot.
const MAX_STRINGS: usize = 5;
/// The number of positions reported for each string.
const MAX_POSITIONS: usize = 12;
/// The number of candidate states reported for each position.
const MAX_CANDIDATES: usize = 10;

impl Chain<'_> {
    pub fn snapshot_states(&mut self, alphabet: &Alphabet) -> Vec<HiddenString> {
        let sequence = self.sequence;
        let find_strings = |min_length| {
            sequence
                .split_segments(1..sequence.training_end, usize::MAX)
                .take(200)
                .filter(move |string| string.len() > min_length)
        };
        // Prefer strings of at least three symbols, and fall back to any non-empty string.
        let min_length = if find_strings(3).count() >= MAX_STRINGS { 3 } else { 1 };
        let snapshot_string = |string: std::ops::Range<usize>| HiddenString {
            is_truncated: string.len() > MAX_POSITIONS + 1,
            positions: string
                .skip(1)
                .take(MAX_POSITIONS)
                .map(|position| self.snapshot_position(position, alphabet))
                .collect(),
        };
        find_strings(min_length).take(MAX_STRINGS).map(snapshot_string).collect()
    }

    fn snapshot_position(&mut self, position: usize, alphabet: &Alphabet) -> HiddenPosition {
        let site = self.get_site(position);
        site.add_to(&mut self.counts, -1);
        let compute_weight = |state| {
            let [arc_in, arc_out, total] = site.with_state(state).compute_factors(&self.counts, 0);
            let probability = arc_in * arc_out / total;
            StateWeight { state: self.counts.to_automaton_state(state), arc_in, arc_out, total, probability }
        };
        let mut candidates: Vec<StateWeight> = (0..self.counts.state_count).map(compute_weight).collect();
        site.add_to(&mut self.counts, 1);

        let state: State = self.counts.to_automaton_state(site.state());
        let sum: f32 = candidates.iter().map(|candidate| candidate.probability).sum();
        candidates.iter_mut().for_each(|candidate| candidate.probability /= sum);
        candidates.sort_by(|left, right| {
            (right.state == state)
                .cmp(&(left.state == state))
                .then(right.probability.total_cmp(&left.probability))
        });
        candidates.truncate(MAX_CANDIDATES);
        candidates.sort_by_key(|candidate| candidate.state);
        HiddenPosition { symbol: alphabet.name(self.sequence.events[position - 1]).into(), state, candidates }
    }
}
