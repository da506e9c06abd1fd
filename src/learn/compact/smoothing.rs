//! The smoothing of compact automata. Model files store only their counts, so it must never change.

use crate::automaton::pfa::{Automaton, StateWeights};
use crate::learn::merge::estimate::estimate_automaton;

/// Builds the automaton with the deterministic counts `rows`, and adds one fallback state.
pub(crate) fn build_smoothed_automaton(symbol_count: usize, rows: Vec<StateWeights>) -> Automaton {
    estimate_automaton(symbol_count, rows, true, None)
}
