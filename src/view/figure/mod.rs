//! The figure of a finished automaton: which states and edges to show, their names and labels, and their
//! positions. The page and every exported drawing use it.

pub(crate) mod composition;
pub(crate) mod drawing;
pub(crate) mod flow_graph;
pub(crate) mod key;
pub(crate) mod labels;
pub(crate) mod named_graph;
pub(crate) mod names;
pub(crate) mod options;
pub(crate) mod subgraph;
#[cfg(test)]
mod tests;
pub(crate) mod text;
pub(crate) mod types;
