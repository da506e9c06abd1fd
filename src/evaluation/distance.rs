//! Distances between two models. They are exact where that is tractable, and are Monte Carlo estimates otherwise.

use std::cell::LazyCell;

use serde::Serialize;

use crate::Result;
use crate::automaton::model::{Mixture, Model};
use crate::automaton::pfa::Automaton;
use crate::evaluation::product::{MAX_PRODUCT_TRANSITIONS, compute_coemission, compute_exact_divergence};
use crate::inference::event_probabilities::log2_product;
use crate::inference::explicit::{expand_smoothing, explicit_transition_count};
use crate::inference::generation::Generator;
use crate::inference::predictor::Predictor;
use crate::inference::top_k::find_largest_differences;
use crate::sample::alphabet::Alphabet;
use crate::sample::strings::Strings;

/// The bounds on the number of strings that an estimate generates from each model.
const MIN_GENERATED_STRINGS: usize = 30;
const MAX_GENERATED_STRINGS: usize = 20_000;
/// After `MIN_GENERATED_STRINGS`, generation ends early once it has used this many multiplications.
const MAX_GENERATION_COST: u64 = 1_500_000_000;
/// Generated strings are truncated to at most this length.
const MAX_GENERATED_LENGTH: usize = 20_000;
const MAX_LISTED_DIFFERENCES: usize = 10;

/// A value and its accuracy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Measurement {
    pub value: f64,
    pub accuracy: Accuracy,
}

impl Measurement {
    fn from_exact_value(value: f64) -> Self {
        Measurement { value, accuracy: Accuracy::Exact }
    }
}

/// How a value was obtained. The serialized names are part of the output of `pfalab compare --json`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Accuracy {
    Exact,
    /// The value is a Monte Carlo estimate from generated strings.
    Estimated {
        standard_error: f64,
        /// The number of generated strings.
        #[serde(rename = "strings")]
        string_count: u32,
        /// The number of those strings that were truncated and treated as prefixes.
        #[serde(rename = "cut_off")]
        truncated_count: u32,
    },
    /// The search reached its cost limit, so the value is a lower bound.
    Bounded {
        /// An upper bound on the true value.
        #[serde(rename = "at_most")]
        upper_bound: f64,
    },
}

/// A string whose probability differs between two models.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct StringDifference {
    pub string: String,
    /// The probability under the first model.
    pub first: f64,
    /// The probability under the second model.
    pub second: f64,
}

/// The distances between two models.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Distances {
    /// KL(first ‖ second), in bits per string.
    pub kl: Measurement,
    /// KL(second ‖ first), in bits per string.
    pub reverse_kl: Measurement,
    pub l2: Measurement,
    pub l_infinity: Measurement,
    /// The strings whose probabilities differ most, in descending order of absolute difference.
    pub differences: Vec<StringDifference>,
    pub notices: Vec<String>,
}

/// One of the two models, extended to the union of their alphabets.
struct PreparedModel {
    predictor: Predictor,
    /// The explicit form of the model, if it is a single automaton within `MAX_PRODUCT_TRANSITIONS`.
    explicit: Option<Automaton>,
}

impl PreparedModel {
    fn new(mixture: &Mixture) -> PreparedModel {
        let members: Vec<_> = mixture.members.iter().filter(|member| member.weight > 0.0).collect();
        let is_expandable = members.len() == 1
            && explicit_transition_count(&members[0].automaton) <= MAX_PRODUCT_TRANSITIONS as u64;
        PreparedModel {
            predictor: Predictor::new(mixture),
            explicit: is_expandable.then(|| expand_smoothing(&members[0].automaton)),
        }
    }
}

fn prepare_models(first: &Model, second: &Model) -> Result<(Alphabet, [PreparedModel; 2])> {
    let alphabet = Alphabet::union([&first.alphabet, &second.alphabet])?;
    let models = [first, second].map(|model| PreparedModel::new(&model.extend_mixture_alphabet(&alphabet)));
    Ok((alphabet, models))
}

/// Returns all distances between two models, and the strings whose probabilities differ most.
pub fn compute_distances(first_model: &Model, second_model: &Model, seed: u32) -> Result<Distances> {
    let (alphabet, [first, second]) = prepare_models(first_model, second_model)?;
    let mut notices = Vec::new();
    if [first_model, second_model].iter().any(|model| model.alphabet.symbol_count() < alphabet.symbol_count())
    {
        notices.push(
            "The alphabets differ, so each model's smoothing was extended to the symbols of both.".into(),
        );
    }
    if first_model.mixture == second_model.mixture
        && first_model.alphabet.names() == second_model.alphabet.names()
    {
        let (zero, differences) = (Measurement::from_exact_value(0.0), Vec::new());
        return Ok(Distances {
            kl: zero,
            reverse_kl: zero,
            l2: zero,
            l_infinity: zero,
            differences,
            notices,
        });
    }
    let first_sample = LazyCell::new(|| MonteCarloSample::generate(&first, &second, seed));
    let second_sample = LazyCell::new(|| MonteCarloSample::generate(&second, &first, seed.wrapping_add(1)));
    let search_result = find_largest_differences(&first.predictor, &second.predictor, MAX_LISTED_DIFFERENCES);
    let max_difference = search_result.strings.first().map_or(0.0, |string| libm::exp2(string.log2_value));
    let upper_bound = search_result.log2_bound.map(libm::exp2).filter(|&bound| bound > max_difference);
    if search_result.log2_bound.is_some() {
        notices.push(
            "The search for the strings that differ most reached its cost limit, so some may be missing."
                .into(),
        );
    }
    let differences = search_result.strings.iter().map(|string| {
        let [first, second] = string.log2_probabilities.map(libm::exp2);
        StringDifference { string: alphabet.format_string(&string.symbols), first, second }
    });
    Ok(Distances {
        kl: compute_exact_kl(&first, &second).unwrap_or_else(|| first_sample.estimate_kl()),
        reverse_kl: compute_exact_kl(&second, &first).unwrap_or_else(|| second_sample.estimate_kl()),
        l2: compute_exact_l2(&first, &second)
            .unwrap_or_else(|| estimate_l2(&first_sample, &second_sample, max_difference)),
        l_infinity: Measurement {
            value: max_difference,
            accuracy: upper_bound.map_or(Accuracy::Exact, |upper_bound| Accuracy::Bounded { upper_bound }),
        },
        differences: differences.collect(),
        notices,
    })
}

fn compute_exact_kl(first: &PreparedModel, second: &PreparedModel) -> Option<Measurement> {
    let [first, second] =
        [first, second].map(|model| model.explicit.as_ref().filter(|automaton| automaton.is_deterministic()));
    compute_exact_divergence(first?, second?).map(Measurement::from_exact_value)
}

fn compute_exact_l2(first: &PreparedModel, second: &PreparedModel) -> Option<Measurement> {
    let (first, second) = (first.explicit.as_ref()?, second.explicit.as_ref()?);
    let cross_term = compute_coemission(first, second)?;
    let square = compute_coemission(first, first)? + compute_coemission(second, second)? - 2.0 * cross_term;
    Some(Measurement::from_exact_value(square.max(0.0).sqrt()))
}

/// The base-2 log-probabilities of one generated string. A truncated string is evaluated as a prefix.
struct Observation {
    /// The log-probability under the model that generated the string.
    log2_source: f64,
    /// The log-probability under the other model.
    log2_other: f64,
    is_complete: bool,
}

/// Strings that were generated from one model and evaluated under both.
struct MonteCarloSample {
    observations: Vec<Observation>,
}

impl MonteCarloSample {
    fn generate(source: &PreparedModel, other: &PreparedModel, seed: u32) -> MonteCarloSample {
        let (source, other) = (&source.predictor, &other.predictor);
        let event_cost = source.step_cost() + other.step_cost() + 8 * source.symbol_count() as u64 + 200;
        let max_length = MAX_GENERATED_LENGTH.min((MAX_GENERATION_COST / event_cost) as usize / 4).max(100);
        let mut generator = Generator::with_unknown_symbol(source, max_length, seed);
        let (mut strings, mut completion_flags) = (Strings::default(), Vec::new());
        while strings.len() < MIN_GENERATED_STRINGS
            || strings.len() < MAX_GENERATED_STRINGS
                && strings.stored_event_count() as u64 * event_cost < MAX_GENERATION_COST
        {
            let generated_string = generator.generate_string();
            strings.push(&generated_string.symbols, 1);
            completion_flags.push(generated_string.is_complete);
        }
        let [source_events, other_events] =
            [source, other].map(|predictor| predictor.compute_event_probabilities(&strings));
        let rows = source_events.iter_rows(&strings).zip(other_events.iter_rows(&strings));
        let observations =
            rows.zip(completion_flags).map(|(((source_row, _), (other_row, _)), is_complete)| {
                let event_count = source_row.len() - usize::from(!is_complete);
                let [log2_source, log2_other] =
                    [source_row, other_row].map(|row| log2_product(&row[..event_count]));
                Observation { log2_source, log2_other, is_complete }
            });
        MonteCarloSample { observations: observations.collect() }
    }

    /// Returns the mean of `compute_term` over the strings, and the variance of that mean.
    fn estimate_mean(&self, compute_term: fn(&Observation) -> f64) -> (f64, f64) {
        let (terms, count) = (self.observations.iter().map(compute_term), self.observations.len() as f64);
        let mean = terms.clone().sum::<f64>() / count;
        (mean, terms.map(|term| (term - mean) * (term - mean)).sum::<f64>() / (count - 1.0) / count)
    }

    fn string_count(&self) -> u32 {
        self.observations.len() as u32
    }

    fn truncated_count(&self) -> u32 {
        self.observations.iter().filter(|observation| !observation.is_complete).count() as u32
    }

    fn estimate_kl(&self) -> Measurement {
        let (mean, variance) =
            self.estimate_mean(|observation| observation.log2_source - observation.log2_other);
        // A single string with probability 0 under the other model proves that the divergence is infinite.
        if mean == f64::INFINITY {
            return Measurement::from_exact_value(mean);
        }
        let accuracy = Accuracy::Estimated {
            standard_error: variance.sqrt(),
            string_count: self.string_count(),
            truncated_count: self.truncated_count(),
        };
        Measurement { value: mean.max(0.0), accuracy }
    }
}

/// Estimates the L2 distance. Σ (p − q)² equals the mean of (p − q)² / (p + q) under p plus its mean under q. The
/// result is at least `max_difference`, the largest known value of |p − q|.
fn estimate_l2(first: &MonteCarloSample, second: &MonteCarloSample, max_difference: f64) -> Measurement {
    let compute_term = |observation: &Observation| {
        let (source_probability, other_probability) =
            (libm::exp2(observation.log2_source), libm::exp2(observation.log2_other));
        if observation.is_complete && source_probability > 0.0 {
            (source_probability - other_probability) / (source_probability + other_probability)
                * (source_probability - other_probability)
        } else {
            0.0
        }
    };
    let (first_mean, first_variance) = first.estimate_mean(compute_term);
    let (second_mean, second_variance) = second.estimate_mean(compute_term);
    let value = (first_mean + second_mean).sqrt().max(max_difference);
    let square_standard_error = (first_variance + second_variance).sqrt();
    let accuracy = Accuracy::Estimated {
        standard_error: (value * value + square_standard_error).sqrt() - value,
        string_count: first.string_count() + second.string_count(),
        truncated_count: first.truncated_count() + second.truncated_count(),
    };
    Measurement { value, accuracy }
}
