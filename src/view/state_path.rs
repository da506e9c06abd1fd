//! A state path with the state labels that the graph uses.

use serde::Serialize;

use crate::automaton::model::Model;
use crate::automaton::pfa::State;
use crate::inference::viterbi::StatePath;
use crate::view::figure::flow_graph::FlowGraph;
use crate::view::figure::names::StateNames;

/// Only this many states at the start of a path are given names.
const MAX_NAMED_STATES: usize = 200;

/// A path in the display automaton.
#[derive(Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct NamedPath {
    /// The initial state, followed by the state after each symbol.
    states: Vec<State>,
    /// The graph labels of the first `MAX_NAMED_STATES` states. A fallback state has no label.
    names: Vec<Option<String>>,
    /// The base-2 log-probability of the string along this path.
    log2_probability: f64,
}

impl NamedPath {
    /// Labels `path`, which must be a path in the display automaton of `model`.
    pub fn new(model: &Model, path: StatePath) -> Self {
        let automaton = model.mixture.display_automaton();
        let state_names = StateNames::new(&FlowGraph::new(automaton), &model.alphabet);
        let format_name =
            |&state: &State| ((state as usize) < automaton.state_count()).then(|| state_names.get(state));
        let names = path.states.iter().take(MAX_NAMED_STATES).map(format_name).collect();
        NamedPath { states: path.states, names, log2_probability: path.log2_probability }
    }
}
