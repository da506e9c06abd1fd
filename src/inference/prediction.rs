//! The next event and the most probable completions after a prefix, with symbols given by name.

use std::cmp::Ordering;

use serde::Serialize;

use crate::automaton::model::Model;
use crate::automaton::pfa::State;
use crate::inference::forward::Forward;
use crate::inference::predictor::{MixtureState, Predictor};
use crate::inference::tokenized_string::TokenizedString;
use crate::inference::top_k::find_most_probable;
use crate::sample::alphabet::{Alphabet, Symbol};

/// The name of the stop in lists of events.
pub const STOP_NAME: &str = "<stop>";

/// The kind of an event in a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum EventKind {
    /// A symbol of the model's alphabet.
    Symbol,
    /// Any symbol that is not in the model's alphabet.
    Unknown,
    /// The end of the string.
    Stop,
}

/// An event that can follow a prefix.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct NextEvent {
    /// Whether the event is a symbol, the unknown symbol or the stop.
    pub kind: EventKind,
    /// The name of the symbol, or `<unknown>` or `<stop>`.
    pub name: String,
    /// The probability of the event, given the prefix.
    pub probability: f64,
}

/// The probability of a prefix, and the distribution of the next event.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Prediction {
    /// The tokens of the prefix.
    pub symbols: Vec<String>,
    /// The distinct tokens of the prefix that are not in the model's alphabet.
    #[serde(rename = "unknown")]
    pub unknown_names: Vec<String>,
    /// The base-2 log-probability that a string begins with the prefix.
    pub log2_prefix_probability: f64,
    /// The base-2 log-probability that a string is equal to the prefix.
    pub log2_probability: f64,
    /// The events with a positive probability, in descending order of probability.
    #[serde(rename = "next")]
    pub next_events: Vec<NextEvent>,
    /// The possible states of the display automaton after the prefix, with their probabilities, in descending order
    /// of probability.
    pub states: Vec<(State, f64)>,
}

/// The most probable strings that begin with a prefix.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Completions {
    pub strings: Vec<Completion>,
    /// False if the search reached its cost limit, in which case a more probable string may be missing.
    pub is_exact: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Completion {
    /// The complete string, including the prefix.
    pub string: String,
    /// The base-2 log-probability of the string, given the prefix.
    pub log2_probability: f64,
}

/// Returns the prediction after `prefix`. `predictor` must have been built from the mixture of `model`, and
/// `display_forward` from its display automaton.
pub fn predict_next(
    model: &Model,
    predictor: &Predictor,
    display_forward: &Forward,
    prefix: &TokenizedString,
) -> Prediction {
    let (mixture_state, log2_prefix_probability) = predictor.consume_prefix(&prefix.symbols);
    let mut belief = display_forward.initial_belief();
    for &symbol in &prefix.symbols {
        display_forward.step(&mut belief, symbol);
    }
    let mut states = belief.state_probabilities();
    states.sort_by(|left, right| right.1.total_cmp(&left.1));
    Prediction {
        symbols: prefix.names.clone(),
        unknown_names: prefix.find_unknown_names(&model.alphabet),
        log2_prefix_probability,
        log2_probability: log2_prefix_probability + libm::log2(predictor.stop_probability(&mixture_state)),
        next_events: list_next_events(predictor, &mixture_state, &model.alphabet, usize::MAX),
        states,
    }
}

/// Returns at most `max_count` events that have a positive probability in `state`, in descending order of
/// probability.
pub(crate) fn list_next_events(
    predictor: &Predictor,
    state: &MixtureState,
    alphabet: &Alphabet,
    max_count: usize,
) -> Vec<NextEvent> {
    let mut events: Vec<(usize, f64)> = predictor.next_probabilities(state).into_iter().enumerate().collect();
    events.retain(|&(_, probability)| probability > 0.0);
    events.sort_by(|left, right| right.1.total_cmp(&left.1));
    let build_event = |(event_index, probability): (usize, f64)| {
        let (kind, name) = match event_index.cmp(&alphabet.symbol_count()) {
            Ordering::Less => (EventKind::Symbol, alphabet.name(event_index as Symbol)),
            Ordering::Equal => (EventKind::Unknown, alphabet.name(event_index as Symbol)),
            Ordering::Greater => (EventKind::Stop, STOP_NAME),
        };
        NextEvent { kind, name: name.into(), probability }
    };
    events.into_iter().take(max_count).map(build_event).collect()
}

/// Returns the `count` most probable strings that begin with `prefix`.
pub fn find_completions(
    predictor: &Predictor,
    alphabet: &Alphabet,
    prefix: &TokenizedString,
    count: usize,
) -> Completions {
    let suffixes = find_most_probable(predictor, &prefix.symbols, count);
    let strings = suffixes.strings.iter().map(|suffix| Completion {
        string: alphabet.format_with_prefix(&prefix.names, &suffix.symbols),
        log2_probability: suffix.log2_value,
    });
    Completions { strings: strings.collect(), is_exact: suffixes.log2_bound.is_none() }
}
