//! A layered layout for small weighted graphs with labelled edges.
//!
//! `ranking` assigns the nodes to ranks, `ordering` minimises weighted crossings, `plan` and `alignment` assign
//! coordinates, and `routing` chooses each edge's curve and label position. These stages use a top-to-bottom
//! frame, in which `y` is the direction of flow.

pub(crate) mod alignment;
pub(crate) mod curves;
pub(crate) mod geometry;
pub(crate) mod graph;
pub(crate) mod occupancy;
pub(crate) mod ordering;
pub(crate) mod plan;
pub(crate) mod ranking;
pub(crate) mod routing;
