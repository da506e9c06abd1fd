//! Collapsed Gibbs sampling (Shibata and Yoshinaka, 2012, section 3.3).

pub(crate) mod blocked;
pub(crate) mod chain;
pub(crate) mod convergence;
pub(crate) mod counts;
pub(crate) mod learner;
pub(crate) mod limits;
pub(crate) mod plan;
pub(crate) mod pointwise;
pub(crate) mod settings;
pub(crate) mod snapshot;
pub(crate) mod task;
#[cfg(test)]
pub(crate) mod tests;
