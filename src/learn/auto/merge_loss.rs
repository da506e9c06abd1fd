//! Estimates the log-likelihood loss of merging each pair of states, from one forward-backward pass.
//!
//! At one position, merging states k and l adds their forward masses f, and averages their backward masses b
//! with weights w proportional to their visit counts. With Σ f b = 1, this multiplies the probability of the
//! string by 1 − (w_l f_k − w_k f_l)(b_k − b_l).
//!
//! With tied arcs, b is the product of an emission probability e and a continuation mass t, which are
//! averaged separately. This subtracts a further w_k w_l (f_k + f_l)(e_k − e_l)(t_k − t_l).
//!
//! The estimate treats the positions as independent.

use wide::i32x8;

use crate::learn::core::event_sequence::EventSequence;
use crate::learn::em::dense::{DenseParameters, Parameterization};
use crate::learn::simd::vector::{
    ActiveState, Block, BlockTable, LANES, as_floats, as_floats_mut, block_count, collect_active_states,
    combine_rows, scale_and_sum, sum_lanes,
};

/// Both passes drop the states whose fraction of the mass is below this value.
const BEAM: f32 = 1e-5;
/// A pair is skipped at a position if forward plus posterior mass is below this value for both states.
const MIN_RELEVANT_MASS: f32 = 1e-3;
/// The backward pass restarts after this many events, which bounds the memory used for one string.
const MAX_SEGMENT_LENGTH: usize = 4096;

/// Returns the row-major matrix of the loss in nats for each pair of states, and the work done.
pub fn estimate_merge_losses(
    model: &DenseParameters,
    visits: &[f32],
    sequence: &EventSequence,
) -> (Vec<f64>, u64) {
    let mut row_read_count = 0;
    let (state_count, width) = (model.state_count, block_count(model.state_count));
    let mut transposed_arcs = BlockTable::filled(model.first_row(model.symbol_count), state_count, 0.0);
    for row in 0..model.first_row(model.symbol_count) {
        let (first_row, source_state) = (row - row % state_count, row % state_count);
        (0..state_count)
            .for_each(|to| *transposed_arcs.get_mut(first_row + to, source_state) = model.arcs.get(row, to));
    }
    let mut products = PairProducts::new(visits);
    let (mut predicted, mut vector, mut backward) =
        (Vec::new(), vec![Block::ZERO; width], vec![Block::ZERO; width]);
    let (mut forward_active, mut backward_active) = (Vec::new(), Vec::new());
    let mut continuation = backward.clone();
    let ones = BlockTable::filled(1, state_count, 1.0);
    for segment in sequence.split_segments(1..sequence.events.len(), MAX_SEGMENT_LENGTH) {
        predicted.clear();
        for position in segment.clone() {
            if sequence.events[position - 1] == sequence.stop {
                forward_active.clear();
                forward_active.push(ActiveState { state: 0, mass: 1.0 });
            }
            combine_rows(
                &forward_active,
                model.arcs.rows_from(model.first_row(sequence.events[position - 1].into())),
                width,
                &mut vector,
            );
            predicted.extend_from_slice(&vector);
            let total = scale_and_sum(&mut vector, model.events.row(sequence.events[position].into()));
            forward_active.clear();
            collect_active_states(&vector, total, BEAM, &mut forward_active);
        }
        for (position, forward) in segment.clone().zip(predicted.chunks(width)).rev() {
            let event = sequence.events[position].into();
            if position + 1 == segment.end {
                backward.copy_from_slice(ones.row(0));
            } else {
                combine_rows(
                    &backward_active,
                    transposed_arcs.rows_from(model.first_row(event)),
                    width,
                    &mut backward,
                );
            }
            continuation.copy_from_slice(&backward);
            let total = scale_and_sum(&mut backward, model.events.row(event));
            backward_active.clear();
            collect_active_states(&backward, total, BEAM, &mut backward_active);
            let joint_probabilities =
                sum_lanes(forward.iter().zip(&backward).fold(Block::ZERO, |sum, (f, b)| sum + *f * *b));
            // The forward and backward beams can be disjoint. Skip the position, because the results after a
            // division by zero differ between targets.
            if joint_probabilities < 1e-20 {
                continue;
            }
            backward
                .iter_mut()
                .chain(&mut continuation)
                .for_each(|block| *block *= Block::splat(1.0 / joint_probabilities));
            let factors = (model.parameterization == Parameterization::Tied)
                .then(|| (model.events.row(event), &continuation[..]));
            products.multiply_ratios(forward, &backward, factors);
            row_read_count += (backward_active.len() + 7 * products.relevant.len() + 16) as u64;
        }
    }
    let compute_loss = |left, right| -products.log_product(left, right) - products.log_product(right, left);
    let losses = (0..state_count * state_count)
        .map(|pair| compute_loss(pair / state_count, pair % state_count))
        .collect();
    (losses, row_read_count * (width as u64 + 2) + 20 * model.block_count() as u64)
}

/// A running product of likelihood ratios for each pair of states. It is stored as a mantissa and an
/// exponent, so that the inner loop needs no logarithm.
struct PairProducts {
    /// Row k, column l holds w_l / (w_k + w_l).
    visit_fractions: BlockTable,
    mantissas: BlockTable,
    exponents: Vec<i32x8>,
    /// 1 for each state whose row has not been updated at this position, else 0. It counts each pair only
    /// once.
    pending: Vec<Block>,
    scores: Vec<Block>,
    relevant: Vec<ActiveState>,
}

impl PairProducts {
    fn new(visits: &[f32]) -> Self {
        let (state_count, width) = (visits.len(), block_count(visits.len()));
        let mut visit_fractions = BlockTable::filled(state_count, state_count, 0.0);
        for (row, own_visits) in visits.iter().enumerate() {
            let cells = as_floats_mut(visit_fractions.row_mut(row)).iter_mut().zip(visits);
            cells.for_each(|(fraction, other_visits)| {
                *fraction = (other_visits + 1e-3) / (own_visits + other_visits + 2e-3)
            });
        }
        PairProducts {
            visit_fractions,
            mantissas: BlockTable::filled(state_count, width * LANES, 1.0),
            exponents: vec![i32x8::ZERO; state_count * width],
            pending: vec![Block::ONE; width],
            scores: vec![Block::ZERO; width],
            relevant: Vec::new(),
        }
    }

    /// Multiplies in the likelihood ratios of one position. With tied arcs, `factors` holds the emission
    /// probabilities and the continuation masses.
    fn multiply_ratios(
        &mut self,
        forward: &[Block],
        backward: &[Block],
        factors: Option<(&[Block], &[Block])>,
    ) {
        let width = forward.len();
        for ((score, f), b) in self.scores.iter_mut().zip(forward).zip(backward) {
            *score = *f + *f * *b;
        }
        self.relevant.clear();
        collect_active_states(&self.scores, 1.0, MIN_RELEVANT_MASS, &mut self.relevant);
        self.pending.fill(Block::ONE);
        for state in self.relevant.iter().map(|active| active.state as usize) {
            as_floats_mut(&mut self.pending)[state] = 0.0;
            let broadcast_state_value = |vector: &[Block]| Block::splat(as_floats(vector)[state]);
            let (own_forward, own_backward) =
                (broadcast_state_value(forward), broadcast_state_value(backward));
            let factors = factors.map(|(emissions, continuation)| {
                (
                    broadcast_state_value(emissions),
                    emissions,
                    broadcast_state_value(continuation),
                    continuation,
                )
            });
            let (fractions, mantissas) = (self.visit_fractions.row(state), self.mantissas.row_mut(state));
            let exponents = &mut self.exponents[state * width..][..width];
            for block in 0..width {
                let weighted_forward = fractions[block] * (own_forward + forward[block]);
                let mut loss = (weighted_forward - forward[block]) * (own_backward - backward[block]);
                if let Some((own_emissions, emissions, own_continuation, continuation)) = factors {
                    let difference_product =
                        (own_emissions - emissions[block]) * (own_continuation - continuation[block]);
                    loss += weighted_forward * (Block::ONE - fractions[block]) * difference_product;
                }
                let ratio = Block::ONE - loss * self.pending[block];
                let bits: i32x8 = bytemuck::cast(mantissas[block] * ratio.fast_max(Block::splat(1e-6)));
                exponents[block] += (bits >> 23) - i32x8::splat(127);
                mantissas[block] =
                    bytemuck::cast(bits & i32x8::splat(0x007f_ffff) | i32x8::splat(0x3f80_0000));
            }
        }
    }

    fn log_product(&self, row: usize, column: usize) -> f64 {
        let exponent = self.exponents[row * self.pending.len() + column / LANES].as_array()[column % LANES];
        libm::log(self.mantissas.get(row, column).into()) + f64::from(exponent) * std::f64::consts::LN_2
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::em::dense::Prior;
    use crate::learn::em::optimizer::EmOptimizer;
    use crate::random::Random;
    use crate::sample::strings::Strings;

    /// If a pair of states can occur at only one position of a string, the estimate equals the exact loss.
    #[test]
    fn merge_loss_is_exact_for_non_recurrent_states() {
        let rows: [(&[u16], u64); 4] = [(&[0, 0], 50), (&[0, 1], 5), (&[1, 0], 10), (&[1, 1], 35)];
        let strings: Strings = rows.into_iter().collect();
        let sequence = EventSequence::new(2, &strings, &Strings::default(), 1);
        for parameterization in [Parameterization::Free, Parameterization::Tied] {
            // States 0 and 1 emit the first symbol, states 2 and 3 emit the second, and state 4 stops.
            let mut counts = DenseParameters::zero(5, 2, parameterization);
            for (state, symbol, count) in [(0, 0, 50.0), (0, 1, 10.0), (1, 0, 5.0), (1, 1, 35.0)] {
                let first_row = counts.first_row(symbol);
                *counts.events.get_mut(symbol, state) = count;
                *counts.events.get_mut(symbol, state + 2) = count;
                *counts.arcs.get_mut(counts.first_row(2), state) += count;
                *counts.arcs.get_mut(first_row + state, state + 2) += count;
                *counts.arcs.get_mut(first_row + state + 2, 4) += count;
            }
            *counts.events.get_mut(2, 4) = 100.0;
            let compute_log_likelihood = |counts: &DenseParameters| {
                EmOptimizer::new(counts, 1e-9, Random::new(1, 1)).run_batch(
                    &mut counts.clone(),
                    Prior::NONE,
                    &strings,
                    0..4,
                )
            };
            let mut model = counts.clone();
            model.estimate_probabilities(&counts, Prior::NONE);
            let (losses, _) = estimate_merge_losses(&model, &counts.sum_visits(), &sequence);
            for (left, right) in [(0, 1), (2, 3)] {
                let mut single_pair_losses = vec![f64::INFINITY; 25];
                single_pair_losses[left * 5 + right] = 0.0;
                let loss = compute_log_likelihood(&counts)
                    - compute_log_likelihood(&counts.merge_states(&single_pair_losses, 1.0));
                assert!(
                    (losses[left * 5 + right] - loss).abs() < 0.01,
                    "{parameterization:?}: estimated loss {}, exact loss {loss}",
                    losses[left * 5 + right]
                );
            }
        }
    }
}
