//! The subcommands that answer questions about a model's display automaton and a sample.

pub(crate) mod arcs;
pub(crate) mod cases;
pub(crate) mod check;
pub(crate) mod common;
pub(crate) mod findings;
pub(crate) mod groups;
pub(crate) mod outcomes;
