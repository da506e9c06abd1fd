//! The whole-string move: forward filtering and backward sampling, with a Metropolis-Hastings correction.
//!
//! If the automaton is nearly deterministic, a state cannot change unless its neighbours change too, so the
//! pointwise move mixes very slowly. This move resamples a string's whole path, given the counts of the other
//! strings.

use std::ops::Range;

use crate::learn::gibbs::chain::Chain;
use crate::learn::gibbs::counts::row_block_count;
use crate::learn::simd::log_product::LogProduct;
use crate::learn::simd::vector::{
    ActiveState, Block, as_floats, block_count, collect_active_states, combine_rows, scale_and_sum,
};

/// The forward pass drops the states whose fraction of the mass is below this value.
const BEAM: f32 = 5e-4;
/// Longer strings are resampled in segments, because the correction would reject almost every whole-string
/// proposal.
const MAX_SEGMENT_LENGTH: usize = 96;

/// The result of the forward pass over one segment, with scratch buffers.
#[derive(Default)]
struct Lattice {
    /// The states inside the beam at each position, with their forward masses.
    active: Vec<ActiveState>,
    /// The index in `active` of each position's first state, followed by `active.len()`.
    starts: Vec<usize>,
    vector: Vec<Block>,
    cumulative_weights: Vec<f32>,
    old_path: Vec<u16>,
}

impl Lattice {
    fn active_states(&self, offset: usize) -> &[ActiveState] {
        &self.active[self.starts[offset]..self.starts[offset + 1]]
    }
}

impl Chain<'_> {
    /// Resamples the path of every string. If `is_exact` is false, every proposal is accepted. The burn-in
    /// needs this, because a chain far from the posterior has paths outside the beam, which the correction
    /// never replaces.
    pub fn sweep_strings(&mut self, is_exact: bool) {
        // Vary the segment length, so that states on both sides of a boundary can change together in a later
        // sweep.
        let max_length = MAX_SEGMENT_LENGTH / 2 + self.random.next_index(MAX_SEGMENT_LENGTH / 2);
        self.sweep_segments(max_length, is_exact);
    }

    pub(crate) fn sweep_segments(&mut self, max_length: usize, is_exact: bool) {
        let mut lattice = Lattice::default();
        for segment in self.sequence.split_segments(1..self.path.len(), max_length) {
            self.update_counts(segment.clone(), -1);
            self.filter_forwards(segment.clone(), &mut lattice);
            if is_exact {
                self.propose_and_correct(segment.clone(), &mut lattice);
            } else {
                self.sample_backwards(segment.clone(), &mut lattice);
            }
            self.update_counts(segment, 1);
        }
    }

    /// Extends the path to the end of the sequence, sampling each new string's path given the counts so far.
    pub fn sample_remaining_strings(&mut self) {
        let mut lattice = Lattice::default();
        for segment in
            self.sequence.split_segments(self.path.len()..self.sequence.events.len(), MAX_SEGMENT_LENGTH)
        {
            self.path.resize(segment.end, 0);
            self.filter_forwards(segment.clone(), &mut lattice);
            self.sample_backwards(segment.clone(), &mut lattice);
            self.update_counts(segment, 1);
        }
    }

    fn filter_forwards(&self, segment: Range<usize>, lattice: &mut Lattice) {
        let (counts, events) = (&self.counts, &self.sequence.events);
        let Lattice { active, starts, vector, .. } = lattice;
        vector.resize(block_count(counts.state_count), Block::ZERO);
        active.clear();
        starts.clear();
        active.push(ActiveState { state: self.path[segment.start - 1].into(), mass: 1.0 });
        let (stride, mut previous_start) = (row_block_count(counts.state_count), 0);
        for position in segment {
            let start = active.len();
            starts.push(start);
            if events[position - 1] == self.sequence.stop {
                active.push(ActiveState { state: counts.state_count as u32, mass: 1.0 });
            } else {
                combine_rows(
                    &active[previous_start..],
                    counts.forward(0, events[position - 1].into()),
                    stride,
                    vector,
                );
                let mut total = scale_and_sum(vector, counts.inverse_totals());
                if events[position] == self.sequence.stop {
                    total = scale_and_sum(vector, counts.backward(counts.symbol_count, 0));
                }
                collect_active_states(vector, total, BEAM, active);
            }
            previous_start = start;
        }
        starts.push(active.len());
    }

    fn sample_backwards(&mut self, segment: Range<usize>, lattice: &mut Lattice) {
        let mut cumulative_weights = std::mem::take(&mut lattice.cumulative_weights);
        for position in segment.clone().rev() {
            let active = lattice.active_states(position - segment.start);
            let mut chosen_index = 0;
            if active.len() > 1 {
                let counts = &self.counts;
                // The forward pass has already applied the weight of a stop.
                let arc = self.outgoing_arc(position).filter(|arc| arc.symbol < counts.symbol_count);
                let arc_weights = arc.map(|arc| as_floats(counts.backward(arc.symbol, arc.to)));
                let mut total = 0.0;
                cumulative_weights.clear();
                cumulative_weights.extend(active.iter().map(|source| {
                    total += source.mass * arc_weights.map_or(1.0, |row| row[source.state as usize]);
                    total
                }));
                let threshold = self.random.next_f32() * total;
                chosen_index =
                    cumulative_weights[..active.len() - 1].iter().filter(|&&end| end <= threshold).count();
            }
            self.path[position] = active[chosen_index].state as u16;
        }
        lattice.cumulative_weights = cumulative_weights;
    }

    /// Proposes a new path for `segment`, and accepts or rejects it by the Metropolis-Hastings rule. This
    /// corrects for two approximations: the proposal treats the counts as constant within the segment, and
    /// stays inside the beam.
    fn propose_and_correct(&mut self, segment: Range<usize>, lattice: &mut Lattice) {
        let is_active = |(offset, &state): (usize, &u16)| {
            lattice.active_states(offset).iter().any(|entry| entry.state == u32::from(state))
        };
        if !self.path[segment.clone()].iter().enumerate().all(is_active) {
            return;
        }
        lattice.old_path.clear();
        lattice.old_path.extend_from_slice(&self.path[segment.clone()]);
        self.sample_backwards(segment.clone(), lattice);
        if self.path[segment.clone()] != lattice.old_path {
            let proposal_weight = self.log_importance_weight(segment.clone());
            self.path[segment.clone()].swap_with_slice(&mut lattice.old_path);
            let current_weight = self.log_importance_weight(segment.clone());
            if libm::log(self.random.next_f64()) < proposal_weight - current_weight {
                self.path[segment].copy_from_slice(&lattice.old_path);
            }
        }
    }

    /// Returns the logarithm of the ratio between the exact probability of the path of `segment` and its
    /// probability with constant counts. `segment` must not be in the counts.
    fn log_importance_weight(&mut self, segment: Range<usize>) -> f64 {
        let (mut proposal_weight, mut model_weight) = (LogProduct::default(), LogProduct::default());
        self.update_counts_with(segment.clone(), 0, |factor| proposal_weight.multiply(factor));
        self.update_counts_with(segment.clone(), 1, |factor| model_weight.multiply(factor));
        self.update_counts(segment, -1);
        model_weight.log() - proposal_weight.log()
    }
}
