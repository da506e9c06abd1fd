//! The Baum-Welch learner.

pub(crate) mod learner;
pub(crate) mod plan;
pub(crate) mod settings;
