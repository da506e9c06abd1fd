//! Known automata to draw samples from, so that a learned model can be compared with the truth.

pub(crate) mod custom;
pub(crate) mod random;
pub(crate) mod target;
