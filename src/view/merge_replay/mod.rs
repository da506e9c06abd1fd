//! Step-by-step replay of a state-merging run.

mod description;
pub(crate) mod folded_pair;
pub(crate) mod graph;
mod reachability;
pub(crate) mod replay;
pub(crate) mod report;
pub(crate) mod timeline;
