//! Predictive checks, which compare statistics of a sample with those of strings simulated from a model.

pub(crate) mod check;
pub(crate) mod statistic;
