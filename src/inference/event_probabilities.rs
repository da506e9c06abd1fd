//! The conditional probability of every event in a list of strings.

use serde::{Deserialize, Serialize};

use crate::automaton::model::Mixture;
use crate::automaton::pfa::Automaton;
use crate::inference::predictor::{MixtureState, Predictor};
use crate::sample::alphabet::Symbol;
use crate::sample::split::{HeldOut, Split};
use crate::sample::strings::Strings;

/// The longest prefix whose mixture state is cached for later strings with the same prefix.
const MAX_CACHED_DEPTH: usize = 256;
/// The limit on the total number of values in the cached states.
const MAX_CACHED_VALUES: usize = 1 << 21;

/// A non-deterministic automaton reads at most this many symbols before a held-out block. Its state distribution
/// depends very little on earlier symbols, and they would take most of the time.
const MAX_BLOCK_CONTEXT_LENGTH: usize = 1000;

/// The probability of each symbol and each stop given the preceding symbols, concatenated in row order.
///
/// These values are sufficient to fit the weights of a mixture, so workers return them instead of automata.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EventProbabilities(pub Vec<f64>);

impl EventProbabilities {
    pub fn from_automaton(automaton: &Automaton, strings: &Strings) -> EventProbabilities {
        Predictor::from_automaton(automaton).compute_event_probabilities(strings)
    }

    pub fn from_mixture(mixture: &Mixture, strings: &Strings) -> EventProbabilities {
        Predictor::new(mixture).compute_event_probabilities(strings)
    }

    /// Evaluates the held-out part of `split`.
    pub fn from_split(automaton: &Automaton, split: &Split) -> EventProbabilities {
        let predictor = Predictor::from_automaton(automaton);
        let is_deterministic = predictor.as_deterministic().is_some();
        let max_context_length = if is_deterministic { usize::MAX } else { MAX_BLOCK_CONTEXT_LENGTH };
        predictor.evaluate_held_out(&split.held_out, max_context_length)
    }

    /// Evaluates `held_out` under `mixture`.
    pub fn from_held_out(mixture: &Mixture, held_out: &HeldOut) -> EventProbabilities {
        Predictor::new(mixture).evaluate_held_out(held_out, usize::MAX)
    }

    /// Joins the probabilities of consecutive lists of strings.
    pub fn concatenate(parts: impl IntoIterator<Item = EventProbabilities>) -> EventProbabilities {
        EventProbabilities(parts.into_iter().flat_map(|part| part.0).collect())
    }

    /// Iterates over the probabilities and the count of each row of `strings`. The last probability is the stop's.
    pub fn iter_rows<'a>(&'a self, strings: &'a Strings) -> impl Iterator<Item = (&'a [f64], u64)> {
        let mut remaining_probabilities = &self.0[..];
        strings.iter().map(move |(string, count)| {
            let row;
            (row, remaining_probabilities) = remaining_probabilities.split_at(string.len() + 1);
            (row, count)
        })
    }

    /// Returns the negative base-2 log-likelihood of `strings`.
    pub fn total_bits(&self, strings: &Strings) -> f64 {
        self.iter_rows(strings).map(|(row, count)| -log2_product(row) * count as f64).sum()
    }

    /// Returns the mean surprisal per event of `strings`, where each stop counts as a symbol.
    pub fn bits_per_symbol(&self, strings: &Strings) -> f64 {
        self.total_bits(strings) / strings.total_event_count() as f64
    }
}

/// Returns the base-2 logarithm of the product of `probabilities`. For speed, it takes an intermediate logarithm
/// only when the product is close to underflow.
pub fn log2_product(probabilities: &[f64]) -> f64 {
    const MIN_PRODUCT: f64 = 1e-150;
    let (mut log2_sum, mut product) = (0.0, 1.0);
    for &probability in probabilities {
        if probability < MIN_PRODUCT {
            log2_sum += libm::log2(probability);
            continue;
        }
        product *= probability;
        if product < MIN_PRODUCT {
            (log2_sum, product) = (log2_sum + libm::log2(product), 1.0);
        }
    }
    log2_sum + libm::log2(product)
}

impl Predictor {
    /// Evaluates every row of `strings`. Unless the mixture is a single deterministic automaton, a prefix that is
    /// common to several rows is evaluated only once.
    pub(crate) fn compute_event_probabilities(&self, strings: &Strings) -> EventProbabilities {
        let mut probabilities = vec![0.0; strings.stored_event_count()];
        let mut rows = split_events_by_string(strings.iter().map(|(string, _)| string), &mut probabilities);
        self.sort_by_prefix(&mut rows);
        self.fill_rows(&mut rows);
        EventProbabilities(probabilities)
    }

    /// Evaluates the rows of `held_out`. The events of a block are predicted from at most `max_context_length`
    /// symbols that precede it in its source.
    fn evaluate_held_out(&self, held_out: &HeldOut, max_context_length: usize) -> EventProbabilities {
        let Some((sources, event_ranges)) = held_out.blocks() else {
            return self.compute_event_probabilities(held_out.strings());
        };
        let mut block_probabilities = Vec::with_capacity(held_out.strings().stored_event_count());
        for ((source, _), events) in sources.iter().zip(event_ranges) {
            let offset = events.start.saturating_sub(max_context_length);
            let mut probabilities = vec![0.0; source.len() - offset + 1];
            self.fill_rows(&mut [(&source[offset..], &mut probabilities)]);
            block_probabilities.extend_from_slice(&probabilities[events.start - offset..events.end - offset]);
        }
        EventProbabilities(block_probabilities)
    }

    /// Sorts `rows` so that common prefixes are adjacent. It does nothing for a single deterministic automaton,
    /// for which sorting costs more than it saves.
    pub(crate) fn sort_by_prefix<T>(&self, rows: &mut [(&[Symbol], T)]) {
        if self.as_deterministic().is_none() {
            rows.sort_unstable_by_key(|row| row.0);
        }
    }

    /// Writes the probabilities of each string's events to the slice that is paired with the string.
    pub(crate) fn fill_rows(&self, rows: &mut [(&[Symbol], &mut [f64])]) {
        if let Some((tables, initial_state)) = self.as_deterministic() {
            for (string, probabilities) in rows {
                let mut state = initial_state;
                probabilities.fill(0.0);
                let is_possible =
                    string.iter().zip(probabilities.iter_mut()).all(|(&symbol, probability)| {
                        (*probability, state) = tables.step(state, symbol);
                        *probability > 0.0
                    });
                if is_possible {
                    probabilities[string.len()] = tables.stop_probability(state);
                }
            }
            return;
        }
        let mut cache = PrefixCache::new(self);
        let mut previous_row: Option<(&[Symbol], &[f64])> = None;
        for (string, probabilities) in rows {
            match previous_row {
                Some((previous_string, previous_probabilities)) if previous_string == *string => {
                    probabilities.copy_from_slice(previous_probabilities);
                }
                _ => {
                    let (previous_string, previous_probabilities) = previous_row.unwrap_or_default();
                    let symbol_pairs = previous_string.iter().zip(*string).take(cache.max_depth);
                    let common_length = symbol_pairs.take_while(|(left, right)| left == right).count();
                    probabilities[..common_length].copy_from_slice(&previous_probabilities[..common_length]);
                    cache.evaluate_string(string, common_length, probabilities);
                }
            }
            previous_row = Some((string, probabilities));
        }
    }
}

/// Pairs each string with its slice of `probabilities`, which has one element per symbol and one for the stop.
pub(crate) fn split_events_by_string<'a>(
    strings: impl Iterator<Item = &'a [Symbol]>,
    mut probabilities: &'a mut [f64],
) -> Vec<(&'a [Symbol], &'a mut [f64])> {
    let split_row = |string: &'a [Symbol]| {
        (string, probabilities.split_off_mut(..=string.len()).expect("there is one element per event"))
    };
    strings.map(split_row).collect()
}

/// The mixture states after the prefixes of the most recently evaluated string.
struct PrefixCache<'a> {
    predictor: &'a Predictor,
    /// One state for each prefix of at most `max_depth` symbols, and two that are used alternately for longer ones.
    states: Vec<MixtureState>,
    max_depth: usize,
}

impl<'a> PrefixCache<'a> {
    fn new(predictor: &'a Predictor) -> Self {
        let mut states = vec![predictor.initial_state()];
        let max_depth = MAX_CACHED_DEPTH.min(MAX_CACHED_VALUES / states[0].value_count());
        states.resize_with(max_depth + 3, MixtureState::default);
        PrefixCache { predictor, states, max_depth }
    }

    /// Fills `probabilities` from index `common_length` on. The first `common_length` symbols of `string` must
    /// equal those of the previously evaluated string.
    fn evaluate_string(&mut self, string: &[Symbol], common_length: usize, probabilities: &mut [f64]) {
        let max_depth = self.max_depth;
        let get_index = |length: usize| if length <= max_depth { length } else { max_depth + 1 + length % 2 };
        for length in common_length..string.len() {
            let indices = [get_index(length), get_index(length + 1)];
            let [from, to] = self.states.get_disjoint_mut(indices).expect("consecutive indices are distinct");
            probabilities[length] = self.predictor.step_into(from, string[length], to);
        }
        probabilities[string.len()] = self.predictor.stop_probability(&self.states[get_index(string.len())]);
    }
}
