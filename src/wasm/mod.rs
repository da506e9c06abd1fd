//! The WebAssembly boundary: handles on samples, runs and models, with no logic of its own.
//!
//! The page may recreate any handle by repeating the call that created it, in another worker or after a
//! crash. Functions therefore take handles by reference, and return equal results for equal arguments.

pub(crate) mod answers;
pub(crate) mod api;
pub(crate) mod candidate_kinds;
pub(crate) mod compare;
pub(crate) mod context_tree;
pub(crate) mod figure;
pub(crate) mod files;
pub(crate) mod generation;
pub(crate) mod graph;
pub(crate) mod interop;
pub(crate) mod learners;
pub(crate) mod merge;
pub(crate) mod model;
pub(crate) mod model_parts;
pub(crate) mod predict;
pub(crate) mod read_options;
pub(crate) mod run;
pub(crate) mod sample;
pub(crate) mod scores;
pub(crate) mod share;
pub(crate) mod target;
