//! The learners. Each one runs rounds of tasks and emits events, independently of any user interface.
//!
//! `core` is below the learners. `registry`, `direct` and `dispatch` are above them, in that order.

pub(crate) mod auto;
pub(crate) mod baum_welch;
pub(crate) mod calibration;
pub(crate) mod compact;
pub(crate) mod core;
pub(crate) mod direct;
pub(crate) mod dispatch;
pub(crate) mod em;
pub(crate) mod gibbs;
pub(crate) mod merge;
pub(crate) mod ngram;
pub(crate) mod registry;
pub(crate) mod simd;
