//! Fitting of a mixture's weights and switch rate to its members' event probabilities on held-out strings.

use std::ops::Range;

use crate::inference::event_probabilities::{EventProbabilities, log2_product};
use crate::inference::mixture_update::update_weights;
use crate::sample::strings::Strings;

/// A positive switch rate is used only if it saves at least this many bits on the held-out strings, because a smaller
/// gain may be overfitting.
const SWITCHING_PENALTY_BITS: f64 = 12.0;
/// The number of multiplications for each of the two fits, subject to the fit's bounds on its iteration count.
const MAX_FIT_COST: usize = 8_000_000;

/// The fitted parameters of a [`Mixture`](crate::automaton::model::Mixture).
#[derive(Clone, Debug, PartialEq)]
pub struct MixtureWeights {
    pub weights: Vec<f64>,
    pub switch_rate: f64,
}

/// Computes the event probabilities of a mixture on `strings` from those of its `members`.
pub fn mix_event_probabilities(
    members: &[&EventProbabilities],
    weights: &[f64],
    switch_rate: f64,
    strings: &Strings,
) -> EventProbabilities {
    let mut probabilities = Vec::with_capacity(strings.stored_event_count());
    let mut forward_pass = ForwardPass::new(members, weights, switch_rate);
    for (string, _) in strings.iter() {
        let start_index = probabilities.len();
        forward_pass.evaluate_string(start_index..start_index + string.len() + 1, &mut probabilities);
    }
    EventProbabilities(probabilities)
}

/// Evaluates a mixture from the stored event probabilities of its members.
struct ForwardPass<'a> {
    members: &'a [&'a EventProbabilities],
    initial_weights: &'a [f64],
    switch_rate: f64,
    /// A buffer for the current weights, which is reused for every string.
    weights: Vec<f64>,
}

impl<'a> ForwardPass<'a> {
    fn new(members: &'a [&'a EventProbabilities], initial_weights: &'a [f64], switch_rate: f64) -> Self {
        ForwardPass { members, initial_weights, switch_rate, weights: initial_weights.to_vec() }
    }

    /// Appends to `output` the mixture's probability of each event of the string that occupies `event_indices`.
    fn evaluate_string(&mut self, event_indices: Range<usize>, output: &mut Vec<f64>) {
        self.weights.copy_from_slice(self.initial_weights);
        for event_index in event_indices {
            let probabilities = self.members.iter().map(|member| member.0[event_index]);
            output.push(update_weights(
                &mut self.weights,
                probabilities,
                self.initial_weights,
                self.switch_rate,
            ));
        }
    }
}

/// Returns the weights and the switch rate that maximize the probability of `strings`. A weak prior keeps the weights
/// close to uniform when there are few strings. Strings with probability 0 under every member are ignored.
pub fn fit_mixture_weights(members: &[&EventProbabilities], strings: &Strings) -> MixtureWeights {
    let fixed_fit = fit_without_switching(members, strings);
    let has_only_positive_probabilities =
        members.iter().all(|member| member.0.iter().all(|&probability| probability > 0.0));
    if members.len() == 1 || !has_only_positive_probabilities {
        return fixed_fit;
    }
    let uniform_weight = 1.0 / members.len() as f64;
    let mut switching_fit = MixtureWeights {
        weights: fixed_fit.weights.iter().map(|weight| (weight + uniform_weight) / 2.0).collect(),
        switch_rate: 0.3,
    };
    for _ in 0..(MAX_FIT_COST / (members.len() * strings.stored_event_count())).clamp(6, 60) {
        switching_fit = run_switching_em_step(members, strings, &switching_fit);
    }
    let compute_bits = |fit: &MixtureWeights| {
        mix_event_probabilities(members, &fit.weights, fit.switch_rate, strings).total_bits(strings)
    };
    let is_switching_better =
        compute_bits(&switching_fit) + SWITCHING_PENALTY_BITS < compute_bits(&fixed_fit);
    if is_switching_better { switching_fit } else { fixed_fit }
}

fn normalize_weights(weights: Vec<f64>) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}

/// Fits the weights by EM with a switch rate of 0, under which one member generates each whole string.
fn fit_without_switching(members: &[&EventProbabilities], strings: &Strings) -> MixtureWeights {
    let member_count = members.len();
    // For each row, its likelihood under each member, divided by the largest of them.
    let mut likelihoods = vec![0.0; strings.len() * member_count];
    for (member_index, member) in members.iter().enumerate() {
        for (row_index, (probabilities, _)) in member.iter_rows(strings).enumerate() {
            likelihoods[row_index * member_count + member_index] = log2_product(probabilities);
        }
    }
    for row in likelihoods.chunks_mut(member_count) {
        let log2_maximum = row.iter().copied().fold(f64::MIN, f64::max);
        row.iter_mut().for_each(|value| *value = libm::exp2((*value - log2_maximum).max(-1e4)));
    }
    let prior_count = 1.0 / member_count as f64;
    let mut weights = vec![prior_count; member_count];
    let mut previous_weights = weights.clone();
    for iteration in 0..(MAX_FIT_COST / likelihoods.len()).clamp(40, 200) {
        // Plain EM converges slowly when members are similar, so each step starts from weights that are extrapolated
        // along the previous step (Nesterov momentum on the logarithms).
        let momentum = (iteration as f64 / (iteration as f64 + 3.0)).min(0.95);
        let extrapolate_weight =
            |(current, previous): (&f64, &f64)| current * libm::pow(current / previous, momentum);
        let extrapolated_weights =
            normalize_weights(weights.iter().zip(&previous_weights).map(extrapolate_weight).collect());
        let mut gradient = vec![0.0; member_count];
        for (row_index, row) in likelihoods.chunks(member_count).enumerate() {
            let total: f64 =
                row.iter().zip(&extrapolated_weights).map(|(likelihood, weight)| likelihood * weight).sum();
            if total > 0.0 {
                let factor = strings.count(row_index) as f64 / total;
                gradient
                    .iter_mut()
                    .zip(row)
                    .for_each(|(derivative, likelihood)| *derivative += factor * likelihood);
            }
        }
        let expected_counts = gradient
            .iter()
            .zip(&extrapolated_weights)
            .map(|(derivative, weight)| derivative * weight + prior_count);
        previous_weights = std::mem::replace(&mut weights, normalize_weights(expected_counts.collect()));
    }
    MixtureWeights { weights, switch_rate: 0.0 }
}

/// Runs one EM step for the model in which the active member is selected at the start of a string, and is selected
/// again after each symbol with probability `fit.switch_rate`.
fn run_switching_em_step(
    members: &[&EventProbabilities],
    strings: &Strings,
    fit: &MixtureWeights,
) -> MixtureWeights {
    let (weights, switch_rate, member_count) = (&fit.weights, fit.switch_rate, fit.weights.len());
    // The expected numbers of selections of each member, and of switches. Both start at their prior counts.
    let (mut selection_counts, mut switch_count) = (vec![1.0 / member_count as f64; member_count], 0.5);
    let mut forward_pass = ForwardPass::new(members, weights, switch_rate);
    // For each member, the scaled probability of the rest of the string if that member is active.
    let mut backward_probabilities = vec![0.0; member_count];
    let (mut probabilities, mut start_index) = (Vec::new(), 0);
    for (string, count) in strings.iter() {
        let end_index = start_index + string.len() + 1;
        probabilities.clear();
        forward_pass.evaluate_string(start_index..end_index, &mut probabilities);
        backward_probabilities.fill(1.0);
        for (offset, probability) in probabilities.iter().enumerate().rev() {
            let (reciprocal, selection_rate) =
                (1.0 / probability, if offset == 0 { 1.0 } else { switch_rate });
            let mut total_posterior = 0.0;
            for index in 0..member_count {
                backward_probabilities[index] *= members[index].0[start_index + offset] * reciprocal;
                let posterior = selection_rate * weights[index] * backward_probabilities[index];
                selection_counts[index] += count as f64 * posterior;
                total_posterior += posterior;
            }
            switch_count += if offset == 0 { 0.0 } else { count as f64 * total_posterior };
            backward_probabilities
                .iter_mut()
                .for_each(|value| *value = (1.0 - switch_rate) * *value + total_posterior);
        }
        start_index = end_index;
    }
    MixtureWeights {
        weights: normalize_weights(selection_counts),
        switch_rate: switch_count / (strings.total_symbol_count() as f64 + 1.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    /// Generates strings from a mixture of two coins with opposite biases, in which the first coin has `weight`.
    /// Also returns each coin's event probabilities.
    fn generate_coin_mixture(weight: f64, switch_rate: f64) -> (Strings, [EventProbabilities; 2]) {
        let mut random = Random::new(1, 1);
        let mut strings = Strings::default();
        for _ in 0..3000 {
            let mut coin = 0;
            let flip_coin = |index| {
                if index == 0 || random.next_f64() < switch_rate {
                    coin = u16::from(random.next_f64() >= weight);
                }
                if random.next_f64() < 0.9 { coin } else { 1 - coin }
            };
            strings.push(&(0..12).map(flip_coin).collect::<Vec<_>>(), 1);
        }
        let members = [0, 1].map(|coin| {
            let rows = strings.iter().flat_map(|(string, _)| {
                string.iter().map(move |&symbol| if symbol == coin { 0.81 } else { 0.09 }).chain([0.1])
            });
            EventProbabilities(rows.collect())
        });
        (strings, members)
    }

    #[test]
    fn recovers_the_weights_and_the_switch_rate() {
        for (weight, switch_rate) in [(0.7, 0.0), (0.25, 0.2)] {
            let (strings, [first, second]) = generate_coin_mixture(weight, switch_rate);
            let fit = fit_mixture_weights(&[&first, &second], &strings);
            assert!((fit.weights[0] - weight).abs() < 0.03, "{fit:?}");
            assert!((fit.switch_rate - switch_rate).abs() < 0.03, "{fit:?}");
        }
    }
}
