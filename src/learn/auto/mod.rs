//! The `auto` learner: several structure searches, mixed by their fit to held-out strings.

pub(crate) mod budget;
pub(crate) mod candidate_pool;
pub(crate) mod cross_validation;
pub(crate) mod display;
pub(crate) mod learner;
pub(crate) mod merge_loss;
pub(crate) mod plan;
pub(crate) mod scheduler;
pub(crate) mod search;
pub(crate) mod split_merge;
pub(crate) mod strategy;
pub(crate) mod task;
