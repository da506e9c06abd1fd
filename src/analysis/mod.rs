//! Analyses that combine several runs, models or samples.

pub(crate) mod case_paths;
pub(crate) mod contrasts;
pub(crate) mod exchangeable_units;
pub(crate) mod findings;
pub(crate) mod group_comparison;
pub(crate) mod group_split;
pub(crate) mod intervals;
pub(crate) mod learner_comparison;
pub(crate) mod mixing;
pub(crate) mod model_check;
pub(crate) mod permutation_tail;
pub(crate) mod pooled_counts;
pub(crate) mod two_sample_test;
