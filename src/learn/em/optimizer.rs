//! EM updates, either on a batch of counted strings or on a minibatch of an event sequence.

use std::ops::Range;

use crate::learn::core::event_sequence::EventSequence;
use crate::learn::em::dense::{DenseParameters, Prior};
use crate::learn::em::expectation::Expectation;
use crate::random::Random;
use crate::sample::strings::Strings;

/// The accumulator is drained after this many events, before single-precision sums lose small terms.
const EVENTS_PER_SUM: usize = 1 << 19;
/// The fraction of the running counts that each minibatch replaces.
const LEARNING_RATE: f32 = 0.7;

/// Runs EM updates, and reuses its buffers between them. The number of states is fixed.
pub struct EmOptimizer {
    model: DenseParameters,
    expectation: Expectation,
}

impl EmOptimizer {
    /// Creates an optimizer for parameters with the same dimensions as `template`.
    pub fn new(template: &DenseParameters, beam: f32, random: Random) -> EmOptimizer {
        EmOptimizer { model: template.clone(), expectation: Expectation::new(template, beam, random) }
    }

    /// The work done so far, in SIMD block operations or equivalent.
    pub fn work(&self) -> u64 {
        self.expectation.work
    }

    /// Estimates a model from `counts` and `prior`, and replaces `counts` by that model's expected counts on
    /// `rows` of `strings`. Returns the log-likelihood of those rows.
    pub fn run_batch(
        &mut self,
        counts: &mut DenseParameters,
        prior: Prior,
        strings: &Strings,
        rows: Range<usize>,
    ) -> f64 {
        self.model.estimate_probabilities(counts, prior);
        let (mut log_likelihood, mut decay, mut event_count) = (0.0, 0.0, 0);
        for row in rows {
            self.expectation.add_string(&self.model, strings.string(row), strings.count(row) as f32);
            event_count += strings.string(row).len() + 1;
            if event_count > EVENTS_PER_SUM {
                log_likelihood += self.expectation.drain_into(&self.model, counts, decay, 1.0);
                (decay, event_count) = (1.0, 0);
            }
        }
        log_likelihood + self.expectation.drain_into(&self.model, counts, decay, 1.0)
    }

    /// Moves `counts` by `LEARNING_RATE` towards the expected counts of `positions`, which are first scaled
    /// to a total of `event_count` events. If `positions` starts or ends inside a string, each part is
    /// treated as a whole string. Returns the log-likelihood of the minibatch.
    pub fn run_minibatch(
        &mut self,
        counts: &mut DenseParameters,
        prior: Prior,
        sequence: &EventSequence,
        positions: Range<usize>,
        event_count: f32,
    ) -> f64 {
        self.model.estimate_probabilities(counts, prior);
        let weight = LEARNING_RATE * event_count / positions.len() as f32;
        for string in sequence.split_segments(positions, usize::MAX).map(|segment| &sequence.events[segment])
        {
            self.expectation.add_string(
                &self.model,
                string.strip_suffix(&[sequence.stop]).unwrap_or(string),
                1.0,
            );
        }
        self.expectation.drain_into(&self.model, counts, 1.0 - LEARNING_RATE, weight)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::em::dense::Parameterization;
    use crate::learn::simd::vector::as_floats;

    /// Computes the expected counts and the log-likelihood by enumerating every path of every string.
    fn enumerate_paths(model: &DenseParameters, strings: &Strings) -> (DenseParameters, f64) {
        let (state_count, stop) = (model.state_count, model.symbol_count);
        let (mut counts, mut log_likelihood) =
            (DenseParameters::zero(state_count, stop, model.parameterization), 0.0);
        for (string, count) in strings.iter() {
            let events: Vec<usize> = string.iter().map(|&symbol| symbol.into()).chain([stop]).collect();
            // Decodes path number `code` into the arc row, state and event of each position.
            let decode_path = |code: usize| {
                let get_state = move |position: usize| code / state_count.pow(position as u32) % state_count;
                let get_row_index = |position: usize| {
                    position.checked_sub(1).map_or(model.first_row(stop), |position| {
                        model.first_row(events[position]) + get_state(position)
                    })
                };
                (0..events.len())
                    .map(|position| (get_row_index(position), get_state(position), events[position]))
                    .collect::<Vec<_>>()
            };
            let compute_step_probability = |&(row, state, event): &_| {
                f64::from(model.arcs.get(row, state) * model.events.get(event, state))
            };
            let paths: Vec<_> = (0..state_count.pow(events.len() as u32)).map(decode_path).collect();
            let total: f64 =
                paths.iter().map(|path| path.iter().map(compute_step_probability).product::<f64>()).sum();
            log_likelihood += count as f64 * libm::log(total);
            for path in paths {
                let expected_count = (count as f64
                    * path.iter().map(compute_step_probability).product::<f64>()
                    / total) as f32;
                for (row, state, event) in path {
                    *counts.arcs.get_mut(row, state) += expected_count;
                    *counts.events.get_mut(event, state) += expected_count;
                }
            }
        }
        (counts, log_likelihood)
    }

    #[test]
    fn batch_pass_matches_path_enumeration() {
        let rows: [(&[u16], u64); 6] =
            [(&[], 3), (&[0], 1), (&[0, 1], 2), (&[0, 1, 1], 1), (&[1, 0, 0], 4), (&[1, 1], 1)];
        let strings: Strings = rows.into_iter().collect();
        for (state_count, parameterization) in
            [(3, Parameterization::Free), (3, Parameterization::Tied), (10, Parameterization::Free)]
        {
            let mut counts =
                DenseParameters::random(state_count, 2, parameterization, 100.0, &mut Random::new(1, 1));
            let mut model = counts.clone();
            model.estimate_probabilities(&counts, Prior::NONE);
            let (expected_counts, log_likelihood) = enumerate_paths(&model, &strings);
            let mut optimizer = EmOptimizer::new(&counts, 1e-9, Random::new(1, 2));
            assert!(
                (optimizer.run_batch(&mut counts, Prior::NONE, &strings, 0..strings.len()) - log_likelihood)
                    .abs()
                    < 1e-4
            );
            for (actual, expected_counts) in
                [(&counts.arcs, &expected_counts.arcs), (&counts.events, &expected_counts.events)]
            {
                let mut cells =
                    as_floats(actual.rows_from(0)).iter().zip(as_floats(expected_counts.rows_from(0)));
                assert!(cells.all(|(actual, expected_counts)| (actual - expected_counts).abs() < 1e-3));
            }
        }
    }
}
