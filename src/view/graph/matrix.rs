//! The most visited states as a matrix, which is more readable than a graph for a dense automaton.

use serde::Serialize;

use crate::automaton::pfa::State;
use crate::sample::alphabet::Alphabet;
use crate::sample::alphabet::Symbol;
use crate::view::graph::weighted_graph::WeightedGraph;
use crate::view::graph::weighted_graph::compute_fraction;
use crate::view::graph::weighted_graph::select_states_by_inflow;
use crate::view::graph::weighted_graph::sort_by_weight_descending;

const MAX_MATRIX_STATES: usize = 64;
const MAX_MATRIX_SYMBOLS: usize = 32;

/// The emission and transition probabilities of the most visited states. Initial states come first.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct TransitionMatrix {
    pub rows: Vec<MatrixRow>,
    /// The symbols that these states emit most often, in alphabet order.
    pub symbols: Vec<String>,
    pub total_state_count: u32,
    pub total_symbol_count: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct MatrixRow {
    pub id: State,
    pub label: String,
    /// The fraction of all visits that go to this state.
    pub visit_fraction: f64,
    /// The probability of stopping.
    pub stop: f64,
    /// The probability of emitting each of the matrix's `symbols`.
    pub emission_probabilities: Vec<f64>,
    /// The probability of a transition to the state of each row.
    pub transition_probabilities: Vec<f64>,
}

impl TransitionMatrix {
    pub fn new(graph: &dyn WeightedGraph, alphabet: &Alphabet, max_states: usize) -> TransitionMatrix {
        let get_sort_weight =
            |&state: &State| graph.parent(state).map_or(f64::INFINITY, |_| graph.visits(state));
        let states = sort_by_weight_descending(
            select_states_by_inflow(graph, max_states.min(MAX_MATRIX_STATES)),
            get_sort_weight,
        );
        let mut symbol_weights = vec![0.0; alphabet.symbol_count() + 1];
        for arc in states.iter().flat_map(|&state| graph.transitions(state)) {
            symbol_weights[usize::from(arc.symbol)] += arc.weight;
        }
        let used_symbols = (0..symbol_weights.len()).filter(|&symbol| symbol_weights[symbol] > 0.0).collect();
        let mut symbols = sort_by_weight_descending(used_symbols, |&symbol: &usize| symbol_weights[symbol]);
        symbols.truncate(MAX_MATRIX_SYMBOLS);
        symbols.sort_unstable();

        let total_visits = graph.total_visits();
        let create_row = |&id: &State| {
            let visits = graph.visits(id);
            let (mut emission_probabilities, mut transition_probabilities) =
                (vec![0.0; symbols.len()], vec![0.0; states.len()]);
            for arc in graph.transitions(id) {
                if let Ok(column) = symbols.binary_search(&usize::from(arc.symbol)) {
                    emission_probabilities[column] += compute_fraction(arc.weight, visits);
                }
                if let Some(column) = states.iter().position(|&state| state == arc.target) {
                    transition_probabilities[column] += compute_fraction(arc.weight, visits);
                }
            }
            let (label, stop) = (graph.label(id, alphabet), compute_fraction(graph.stop_weight(id), visits));
            MatrixRow {
                id,
                label,
                visit_fraction: compute_fraction(visits, total_visits),
                stop,
                emission_probabilities,
                transition_probabilities,
            }
        };
        TransitionMatrix {
            rows: states.iter().map(create_row).collect(),
            symbols: symbols.iter().map(|&symbol| alphabet.name(symbol as Symbol).into()).collect(),
            total_state_count: graph.state_count() as u32,
            total_symbol_count: alphabet.symbol_count() as u32,
        }
    }
}
