//! The optional `compact` key of the native model file, which stores a [`CompactSeries`].
//!
//! Only counts are stored, because they determine the smoothing. A state that is equal to the state with the same
//! index in the next smaller automaton is stored as `null`.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::automaton::compact_series::{CompactSeries, CompactSize, MarkovChainFit};
use crate::automaton::pfa::{Automaton, State, StateWeights, Transition};
use crate::error::model_file::ModelFileError;
use crate::learn::compact::smoothing::build_smoothed_automaton;
use crate::sample::alphabet::Symbol;

/// Limits the memory that the `null` states of a file can expand to. Learned series are far smaller.
const MAX_TOTAL_VALUES: usize = 30_000_000;

/// The stop count of a state, followed by the symbol, target and count of each of its transitions.
type EncodedState = Vec<u64>;

#[derive(Serialize, Deserialize)]
pub(crate) struct CompactSeriesFile {
    #[serde(rename = "default")]
    default_index: usize,
    markov_chain: MarkovChainFit,
    sizes: Vec<SizeFile>,
}

#[derive(Serialize, Deserialize)]
struct SizeFile {
    held_out_bits: Option<f64>,
    smaller_states: Vec<State>,
    states: Vec<Option<EncodedState>>,
}

fn encode_state(automaton: &Automaton, state: State) -> EncodedState {
    let transitions = automaton.transitions(state).iter();
    let values = transitions.flat_map(|arc| [arc.symbol.into(), arc.target.into(), arc.weight as u64]);
    std::iter::once(automaton.stop_weight(state) as u64).chain(values).collect()
}

/// Returns `None` unless the symbols are increasing, every index is in range, and every count is positive.
fn decode_state(values: &[u64], symbol_count: usize, state_count: usize) -> Option<StateWeights> {
    let (&stop_count, rest) = values.split_first()?;
    let (triples, []) = rest.as_chunks::<3>() else { return None };
    let decode_transition = |&[symbol, target, count]: &[u64; 3]| {
        (symbol < symbol_count as u64 && target < state_count as u64 && count > 0).then_some(Transition {
            symbol: symbol as Symbol,
            target: target as State,
            weight: count as f64,
        })
    };
    let transitions = triples.iter().map(decode_transition).collect::<Option<_>>()?;
    triples
        .is_sorted_by(|left, right| left[0] < right[0])
        .then_some(StateWeights { stop_weight: stop_count as f64, transitions })
}

impl CompactSeriesFile {
    pub fn encode(series: &CompactSeries) -> Self {
        let mut previous_states = Vec::new();
        let encode_size = |size: &CompactSize| {
            let all_states: Vec<EncodedState> = (0..size.automaton.state_count() as State)
                .map(|state| encode_state(&size.automaton, state))
                .collect();
            let states = (all_states.iter().enumerate())
                .map(|(index, state)| (previous_states.get(index) != Some(state)).then(|| state.clone()))
                .collect();
            previous_states = all_states;
            SizeFile {
                held_out_bits: size.held_out_bits,
                smaller_states: size.smaller_states.clone(),
                states,
            }
        };
        let sizes = series.sizes.iter().map(encode_size).collect();
        CompactSeriesFile { default_index: series.default_index, markov_chain: series.markov_chain, sizes }
    }

    pub fn decode(self, symbol_count: usize) -> Result<CompactSeries> {
        let (default_index, size_count) = (self.default_index, self.sizes.len());
        if default_index >= size_count {
            return Err(ModelFileError::InvalidDefaultSize { default_index, size_count }.into());
        }
        let (mut sizes, mut previous_states) = (Vec::new(), Vec::<EncodedState>::new());
        let mut value_count = 0;
        for (index, size) in self.sizes.into_iter().enumerate() {
            let create_error = || ModelFileError::MalformedCompactSize { index };
            let (state_count, previous_count) = (size.states.len(), previous_states.len());
            let states: Vec<EncodedState> = (size.states.into_iter().enumerate())
                .map(|(state, values)| values.or_else(|| previous_states.get_mut(state).map(std::mem::take)))
                .collect::<Option<_>>()
                .ok_or_else(create_error)?;
            value_count += states.iter().map(Vec::len).sum::<usize>();
            let is_valid = state_count > previous_count
                && value_count <= MAX_TOTAL_VALUES
                && size.smaller_states.len() == if index == 0 { 0 } else { state_count }
                && size.smaller_states.iter().all(|&state| (state as usize) < previous_count);
            let rows = states.iter().map(|values| decode_state(values, symbol_count, state_count));
            let rows = rows.collect::<Option<_>>().filter(|_| is_valid).ok_or_else(create_error)?;
            sizes.push(CompactSize {
                automaton: build_smoothed_automaton(symbol_count, rows).into(),
                held_out_bits: size.held_out_bits,
                smaller_states: size.smaller_states,
            });
            previous_states = states;
        }
        Ok(CompactSeries { sizes, default_index, markov_chain: self.markov_chain })
    }
}
