//! Tests of outcomes, filters, cases, groups, intervals and model checks.

pub(crate) mod groups;
pub(crate) mod machines;
pub(crate) mod outcomes;
pub(crate) mod paths;
pub(crate) mod preprocessing;
