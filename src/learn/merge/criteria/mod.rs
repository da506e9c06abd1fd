//! The merging learners. Each file declares one learner, with its settings and its merge criterion.

pub(crate) mod aic;
pub(crate) mod alergia;
pub(crate) mod bayes;
pub(crate) mod dsai;
pub(crate) mod generalised;
pub(crate) mod likelihood_ratio;
pub(crate) mod mdi;
