//! The visible part of an automaton: the states and edges that the page lays out and draws.

use serde::{Deserialize, Serialize};

use crate::automaton::pfa::State;
use crate::view::graph::weighted_graph::StateRole;

/// The size of a [`GraphView`], and the states and edges that it must include.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct GraphViewOptions {
    /// The number of states to select, not counting pinned and expanded ones. The edge limit is derived from
    /// it.
    pub max_states: u32,
    /// States to include regardless of their weight.
    pub pinned_states: Vec<State>,
    /// Edges to include regardless of their weight, as pairs of source and target.
    pub pinned_edges: Vec<(State, State)>,
    /// States that the user expanded. Each occurrence reveals a few more of the state's successors.
    pub expanded_states: Vec<State>,
}

/// The part of an automaton that accounts for most of its visits.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct GraphView {
    /// The visible states, sorted by id.
    pub states: Vec<VisibleState>,
    /// The visible edges, by descending weight.
    pub edges: Vec<VisibleEdge>,
    /// The number of states in the whole automaton.
    pub total_state_count: u32,
    /// The fraction of all visits that go to visible states.
    pub visit_coverage: f64,
    /// The fraction of all transitions taken that follow visible edges.
    pub transition_coverage: f64,
    /// The number of omitted edges between visible states.
    pub hidden_edge_count: u32,
    /// Whether weights are counts in a sample. Otherwise they are expected counts per string.
    pub has_counts: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct VisibleState {
    pub id: State,
    pub label: String,
    pub role: StateRole,
    pub visits: f64,
    /// The stop weight.
    pub stop: f64,
    /// The initial probability.
    pub initial: f64,
    #[cfg_attr(feature = "wasm", tsify(optional))]
    pub collapsed: Option<CollapsedStates>,
}

/// The omitted states that are reached through one visible state. Each omitted state is counted once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct CollapsedStates {
    pub state_count: u32,
    /// Whether counting stopped at its limit, so that the true count is larger.
    pub is_lower_bound: bool,
}

/// All the arcs from one state to another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct VisibleEdge {
    pub source: State,
    pub target: State,
    pub weight: f64,
    pub probability: f64,
    /// The arcs, by descending weight. It is empty if the edge represents a path through omitted states.
    pub arcs: Vec<VisibleArc>,
    /// The number of lower-weight arcs that are not in `arcs`.
    pub omitted_arc_count: u32,
    /// Whether the edge belongs to the spanning tree that connects the visible states to the initial states.
    pub is_tree_edge: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct VisibleArc {
    pub symbol: String,
    pub weight: f64,
    pub probability: f64,
}
