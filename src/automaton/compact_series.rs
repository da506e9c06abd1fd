//! The small deterministic automata that the `compact` learner finds for one sample, one for each size.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::automaton::pfa::{Automaton, State};

/// The best automaton that was found with a given number of states.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompactSize {
    /// A deterministic automaton whose weights are the counts of the whole sample. State 0 is the initial state.
    pub automaton: Arc<Automaton>,
    /// The bits per symbol on the held-out strings, measured before they were added to the counts. It is `None` if
    /// the sample is too small to hold out any strings.
    pub held_out_bits: Option<f64>,
    /// For each state, the state of the next smaller automaton that receives most of its visits. It is empty for
    /// the smallest automaton.
    pub smaller_states: Vec<State>,
}

/// The size and the fit of a first-order Markov chain, which has one state for each symbol and an initial state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct MarkovChainFit {
    /// The number of states.
    #[serde(rename = "states")]
    pub state_count: usize,
    /// The bits per symbol on the same held-out strings as [`CompactSize::held_out_bits`].
    pub held_out_bits: Option<f64>,
}

/// Automata of increasing size for one sample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompactSeries {
    /// The automata, in strictly increasing order of state count. The list is not empty.
    pub sizes: Vec<CompactSize>,
    /// The index in `sizes` of the automaton that is small enough to read, and is displayed by default.
    pub default_index: usize,
    /// The baseline that the sizes are compared with.
    pub markov_chain: MarkovChainFit,
}

impl CompactSeries {
    /// Returns the index of the size that [`CompactSeries::find_size`] returns.
    pub(crate) fn find_index(&self, max_state_count: usize) -> usize {
        self.sizes.partition_point(|size| size.automaton.state_count() <= max_state_count).saturating_sub(1)
    }

    /// Returns the largest size with at most `max_state_count` states, or the smallest size if there is none.
    pub fn find_size(&self, max_state_count: usize) -> &CompactSize {
        &self.sizes[self.find_index(max_state_count)]
    }
}
