//! Generation of random strings from a model.
//!
//! A mixture is sampled through its generative form. One member is active and emits the next event. After each
//! symbol, with probability `switch_rate`, a new active member is sampled from the initial weights. A member's
//! belief is updated only when it becomes active, so a string costs about as much as it does with one automaton.

use crate::Result;
use crate::automaton::model::Mixture;
use crate::automaton::pfa::State;
use crate::error::query::QueryError;
use crate::inference::forward::Belief;
use crate::inference::predictor::{MixtureState, Predictor};
use crate::random::{Random, stream};
use crate::sample::alphabet::Symbol;
use crate::sample::limits::MAX_SYMBOLS;

/// The default number of symbols after which a generated string is truncated, unless the training strings are long.
pub const DEFAULT_MAX_GENERATED_LENGTH: u32 = 10_000;
/// A geometrically distributed length exceeds this multiple of its mean with a probability of about 2 × 10⁻⁹.
const MAX_LENGTH_PER_MEAN: f64 = 20.0;

/// Returns the number of symbols after which a generated string is truncated by default. It is far above the mean
/// length of the training strings, which is the ratio of all counts to the stop counts.
pub(crate) fn compute_default_max_length(mixture: &Mixture) -> u32 {
    let automaton = mixture.display_automaton();
    let states = 0..automaton.state_count() as State;
    let visit_count: f64 = states.clone().map(|state| automaton.visit_count(state)).sum();
    let stop_count: f64 = states.map(|state| automaton.stop_weight(state)).sum();
    let max_length = if stop_count > 0.0 { MAX_LENGTH_PER_MEAN * visit_count / stop_count } else { 0.0 };
    (max_length as u32).clamp(DEFAULT_MAX_GENERATED_LENGTH, MAX_SYMBOLS as u32)
}

/// A random string, including the generator's prefix.
#[derive(Clone, Debug, PartialEq)]
pub struct GeneratedString {
    /// The symbols of the string.
    pub symbols: Vec<Symbol>,
    /// False if the string was truncated, because it reached the maximum length or a state without any event.
    pub is_complete: bool,
}

/// A seeded generator of random strings.
pub struct Generator<'a> {
    predictor: &'a Predictor,
    prefix: Vec<Symbol>,
    prefix_state: MixtureState,
    random: Random,
    max_length: usize,
    includes_unknown: bool,
}

impl<'a> Generator<'a> {
    /// Creates a generator of strings that begin with `prefix` and are truncated `max_length` symbols after it.
    /// It never emits the unknown symbol, which has no name.
    ///
    /// # Errors
    /// Fails if `prefix` has probability 0.
    pub fn new(predictor: &'a Predictor, prefix: &[Symbol], max_length: usize, seed: u32) -> Result<Self> {
        let (prefix_state, log2_prefix_probability) = predictor.consume_prefix(prefix);
        if log2_prefix_probability == f64::NEG_INFINITY {
            return Err(QueryError::ImpossiblePrefix.into());
        }
        let (prefix, random) = (prefix.to_vec(), Random::new(seed, stream::GENERATION));
        Ok(Generator { predictor, prefix, prefix_state, random, max_length, includes_unknown: false })
    }

    /// Creates a generator that also emits the unknown symbol, so that Monte Carlo estimates use exactly the model's
    /// distribution.
    pub(crate) fn with_unknown_symbol(predictor: &'a Predictor, max_length: usize, seed: u32) -> Self {
        let generator =
            Generator::new(predictor, &[], max_length, seed).expect("the empty prefix has probability 1");
        Generator { includes_unknown: true, ..generator }
    }

    /// Generates the next string.
    pub fn generate_string(&mut self) -> GeneratedString {
        let Predictor { members, weights: initial_weights, switch_rate, .. } = self.predictor;
        let mut symbols = self.prefix.clone();
        let (prefix_weights, prefix_beliefs): (Vec<f64>, Vec<&Belief>) =
            self.prefix_state.iter_members().unzip();
        // For each member that has been sampled: its belief, and the number of symbols that the belief includes.
        let mut beliefs: Vec<Option<(Belief, usize)>> = vec![None; members.len()];
        let mut active_index = self.random.sample_weighted_index(&prefix_weights);
        let mut candidate_index = active_index;
        let mut probabilities = vec![0.0; self.predictor.symbol_count() + 2];
        let (unknown_index, stop_index) = (probabilities.len() - 2, probabilities.len() - 1);
        loop {
            let (belief, consumed_count) = beliefs[candidate_index]
                .get_or_insert_with(|| (prefix_beliefs[candidate_index].clone(), self.prefix.len()));
            for &symbol in &symbols[std::mem::replace(consumed_count, symbols.len())..] {
                members[candidate_index].step(belief, symbol);
            }
            // A member under which the string has probability 0 cannot become active, so sample another one.
            if !belief.is_possible() && candidate_index != active_index {
                let compute_weight = |(belief, &weight): (&Option<(Belief, usize)>, &f64)| match belief {
                    Some((belief, _)) if !belief.is_possible() => 0.0,
                    _ => switch_rate * weight,
                };
                let mut weights: Vec<f64> = beliefs.iter().zip(initial_weights).map(compute_weight).collect();
                weights[active_index] += 1.0 - switch_rate;
                candidate_index = self.random.sample_weighted_index(&weights);
                continue;
            }
            active_index = candidate_index;
            probabilities.fill(0.0);
            members[active_index].add_next_probabilities(belief, 1.0, &mut probabilities);
            if !self.includes_unknown {
                probabilities[unknown_index] = 0.0;
            }
            let has_event = probabilities.iter().any(|&probability| probability > 0.0);
            match has_event.then(|| self.random.sample_weighted_index(&probabilities)) {
                Some(index) if index != stop_index && symbols.len() - self.prefix.len() < self.max_length => {
                    symbols.push(index as Symbol);
                }
                event_index => {
                    return GeneratedString { symbols, is_complete: event_index == Some(stop_index) };
                }
            }
            if *switch_rate > 0.0 && self.random.next_f64() < *switch_rate {
                candidate_index = self.random.sample_weighted_index(initial_weights);
            }
        }
    }
}
