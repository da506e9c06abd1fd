//! The `compact` learner: the best deterministic automaton that it can find for each number of states.
//!
//! A local search changes the transition table by merging states, splitting states and redirecting arcs. It scores
//! each change exactly, by recounting only the nodes of the sample's prefix tree whose state changes.

pub(crate) mod arc_moves;
pub(crate) mod counted_automaton;
pub(crate) mod counting;
pub(crate) mod evidence;
pub(crate) mod histogram;
pub(crate) mod learner;
pub(crate) mod merges;
pub(crate) mod numbering;
pub(crate) mod prefix_tree;
pub(crate) mod refit;
pub(crate) mod schedule;
pub(crate) mod search;
pub(crate) mod selection;
pub(crate) mod series;
pub(crate) mod smoothing;
pub(crate) mod splits;
pub(crate) mod table;
pub(crate) mod task;
#[cfg(test)]
mod tests;
