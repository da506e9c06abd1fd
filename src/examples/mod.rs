//! The built-in samples.

pub(crate) mod catalog;
pub(crate) mod traces;
