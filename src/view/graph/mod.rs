//! The states and edges to draw for an automaton of any size.

pub(crate) mod automaton_graph;
pub(crate) mod graph_view;
pub(crate) mod matrix;
pub(crate) mod query;
pub(crate) mod search;
pub(crate) mod selection;
pub(crate) mod state_table;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod weighted_graph;
