//! The lists of a model's automata that the page can draw: its compact sizes and its mixture members.

use serde::Serialize;

use crate::automaton::compact_series::{CompactSeries, CompactSize, MarkovChainFit};
use crate::automaton::model::{Member, Mixture};
use crate::automaton::pfa::{Automaton, State};
use crate::view::graph::automaton_graph::count_displayed_states;

/// One automaton of a compact series.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct SizeSummary {
    /// The number of states, excluding the fallback state.
    pub states: usize,
    /// The number of transitions that leave those states.
    pub transitions: usize,
    pub held_out_bits: Option<f64>,
    /// For each state, the state of the next smaller automaton that receives most of its visits.
    pub smaller_states: Vec<State>,
}

/// The sizes of a compact series, in increasing order.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct SeriesSummary {
    pub sizes: Vec<SizeSummary>,
    /// The index in `sizes` of the automaton that is displayed by default.
    pub default_index: usize,
    pub markov_chain: MarkovChainFit,
}

/// One member of a mixture.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct MemberSummary {
    pub label: String,
    pub weight: f64,
    /// The number of states, excluding fallback states.
    pub states: usize,
    pub is_displayed: bool,
}

fn count_transitions(automaton: &Automaton) -> usize {
    (0..automaton.state_count() as State).map(|state| automaton.transitions(state).len()).sum()
}

impl SeriesSummary {
    pub fn from_series(series: &CompactSeries) -> Self {
        let summarize_size = |size: &CompactSize| SizeSummary {
            states: size.automaton.state_count(),
            transitions: count_transitions(&size.automaton),
            held_out_bits: size.held_out_bits,
            smaller_states: size.smaller_states.clone(),
        };
        let sizes = series.sizes.iter().map(summarize_size).collect();
        SeriesSummary { sizes, default_index: series.default_index, markov_chain: series.markov_chain }
    }
}

pub fn summarize_members(mixture: &Mixture) -> Vec<MemberSummary> {
    let summarize_member = |(index, member): (usize, &Member)| MemberSummary {
        label: member.label.clone(),
        weight: member.weight,
        states: count_displayed_states(&member.automaton),
        is_displayed: index == mixture.display_index,
    };
    mixture.members.iter().enumerate().map(summarize_member).collect()
}
