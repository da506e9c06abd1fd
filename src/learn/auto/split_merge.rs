//! Splits and merges the states of a non-deterministic automaton between runs of EM.
//!
//! EM converges to a local optimum, in which one state may model two states of the source, or two states may
//! model one. Splitting lets EM leave that optimum, and merging removes distinctions that only fit noise.

use crate::learn::em::dense::DenseParameters;
use crate::learn::simd::vector::as_floats;
use crate::random::Random;

/// A cell counts as a parameter only if its expected count exceeds this value.
const MIN_PARAMETER_WEIGHT: f32 = 1.0;
/// Merging removes the states whose expected visit count does not exceed this value.
const MIN_VISITS: f32 = 2.0;
/// The assumed upper bound on the parameters that one merge saves. It avoids counting them for most pairs.
const MAX_SAVED_PARAMETERS: f64 = 300.0;
/// The maximum relative perturbation of a count when a state is split.
const SPLIT_NOISE: f32 = 0.9;

impl DenseParameters {
    /// Redistributes the counts over `state_count` new states. Each entry `(old, new, fraction)` of `mapping`
    /// assigns that fraction of the counts of state `old` to state `new`.
    fn remap_states(&self, state_count: usize, mapping: &[(usize, usize, f32)]) -> DenseParameters {
        let mut result = DenseParameters::zero(state_count, self.symbol_count, self.parameterization);
        for class in 0..self.parameterization.class_count(self.symbol_count) {
            let is_start = class * self.state_count == self.first_row(self.symbol_count);
            for &(from, new_from, from_fraction) in if is_start { &[(0, 0, 1.0)] } else { mapping } {
                let row = as_floats(self.arcs.row(class * self.state_count + from));
                for &(to, new_to, to_fraction) in mapping {
                    *result.arcs.get_mut(class * state_count + new_from, new_to) +=
                        row[to] * from_fraction * to_fraction;
                }
            }
        }
        for event in 0..=self.symbol_count {
            for &(old, new, fraction) in mapping {
                *result.events.get_mut(event, new) += self.events.get(event, old) * fraction;
            }
        }
        result
    }

    /// Splits every state in two. If that would exceed `max_states`, splits a random subset, in which
    /// frequently visited states are more likely. The counts are perturbed to break the symmetry between the
    /// two copies.
    pub(crate) fn split_states(&self, max_states: usize, random: &mut Random) -> DenseParameters {
        let mut weights: Vec<f64> =
            self.sum_visits().iter().map(|&visits| f64::from(visits).sqrt() + 1e-9).collect();
        let sample_state = |_| {
            let state = random.sample_weighted_index(&weights);
            weights[state] = 0.0;
            state
        };
        let chosen_states: Vec<usize> =
            (0..self.state_count.min(max_states.saturating_sub(self.state_count)))
                .map(sample_state)
                .collect();
        let get_fraction = |state| if chosen_states.contains(&state) { 0.5 } else { 1.0 };
        let mut mapping: Vec<_> =
            (0..self.state_count).map(|state| (state, state, get_fraction(state))).collect();
        mapping.extend((self.state_count..).zip(&chosen_states).map(|(copy, &state)| (state, copy, 0.5)));
        let mut result = self.remap_states(mapping.len(), &mapping);
        let state_count = result.state_count;
        for (copy, &state) in (self.state_count..).zip(&chosen_states) {
            let mut sample_noise = || SPLIT_NOISE * (2.0 * random.next_f32() - 1.0);
            for row in 0..=result.first_row(self.symbol_count) {
                let noise = sample_noise();
                *result.arcs.get_mut(row, state) *= 1.0 + noise;
                *result.arcs.get_mut(row, copy) *= 1.0 - noise;
            }
            for first_row in (0..result.first_row(self.symbol_count)).step_by(state_count) {
                for to in 0..state_count {
                    let noise = sample_noise();
                    *result.arcs.get_mut(first_row + state, to) *= 1.0 + noise;
                    *result.arcs.get_mut(first_row + copy, to) *= 1.0 - noise;
                }
            }
            for event in 0..=self.symbol_count {
                let noise = sample_noise();
                *result.events.get_mut(event, state) *= 1.0 + noise;
                *result.events.get_mut(event, copy) *= 1.0 - noise;
            }
        }
        result
    }

    /// Returns the number of free parameters whose expected count exceeds `MIN_PARAMETER_WEIGHT`.
    pub(crate) fn parameter_count(&self) -> usize {
        let cells = as_floats(self.arcs.rows_from(0)).iter().chain(as_floats(self.events.rows_from(0)));
        let row_sums = (0..=self.first_row(self.symbol_count))
            .map(|row| as_floats(self.arcs.row(row)).iter().sum::<f32>());
        let count_parameter = |count: f32| usize::from(count > MIN_PARAMETER_WEIGHT);
        // The probabilities of each used row sum to one, which removes one degree of freedom.
        cells.copied().map(count_parameter).sum::<usize>().saturating_sub(row_sums.map(count_parameter).sum())
    }

    /// Returns the number of parameters that merging `left` and `right` saves: the incoming arcs, outgoing
    /// arcs and events that both states have.
    fn shared_parameter_count(&self, left: usize, right: usize) -> usize {
        let count_shared = |first: f32, second: f32| usize::from(first.min(second) > MIN_PARAMETER_WEIGHT);
        let mut shared_count = 0;
        for row in 0..=self.first_row(self.symbol_count) {
            shared_count += count_shared(self.arcs.get(row, left), self.arcs.get(row, right));
        }
        let mut shared_row_count = 0;
        for first_row in (0..self.first_row(self.symbol_count)).step_by(self.state_count) {
            let (first, second) =
                (as_floats(self.arcs.row(first_row + left)), as_floats(self.arcs.row(first_row + right)));
            shared_count +=
                first.iter().zip(second).map(|(&first, &second)| count_shared(first, second)).sum::<usize>();
            shared_row_count += count_shared(first.iter().sum(), second.iter().sum());
        }
        let events = (0..=self.symbol_count)
            .map(|event| count_shared(self.events.get(event, left), self.events.get(event, right)));
        (shared_count + events.sum::<usize>()).saturating_sub(shared_row_count)
    }

    /// Removes unused states, and merges disjoint pairs of states that lose less than `penalty` nats per
    /// saved parameter. `losses` is the row-major matrix of the log-likelihood loss of each pair.
    pub(crate) fn merge_states(&self, losses: &[f64], penalty: f64) -> DenseParameters {
        let visits = self.sum_visits();
        let used_states: Vec<usize> =
            (0..self.state_count).filter(|&state| visits[state] > MIN_VISITS).collect();
        let mut pairs = Vec::new();
        for (index, &left) in used_states.iter().enumerate() {
            for &right in &used_states[index + 1..] {
                let loss = losses[left * self.state_count + right];
                if loss > MAX_SAVED_PARAMETERS * penalty {
                    continue;
                }
                let cost = loss / (self.shared_parameter_count(left, right) + 1) as f64;
                if cost < penalty {
                    pairs.push((cost, left, right));
                }
            }
        }
        pairs.sort_by(|first, second| first.0.total_cmp(&second.0));
        let mut partner = vec![None; self.state_count];
        for (_, left, right) in pairs {
            if partner[left].is_none() && partner[right].is_none() {
                (partner[left], partner[right]) = (Some(right), Some(left));
            }
        }
        let (mut mapping, mut state_count) = (Vec::new(), 0);
        for state in
            used_states.into_iter().filter(|&state| partner[state].is_none_or(|second| second > state))
        {
            mapping.extend([state].into_iter().chain(partner[state]).map(|old| (old, state_count, 1.0)));
            state_count += 1;
        }
        self.remap_states(state_count, &mapping)
    }
}
