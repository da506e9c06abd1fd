//! Tests that span several modules.

pub(crate) mod anomalies_and_comparisons;
mod calibration;
pub(crate) mod contrasts;
mod count_anomalies;
mod damaged_input;
pub(crate) mod event_logs;
pub(crate) mod external_programs;
pub(crate) mod hidden_states;
pub(crate) mod merge_presets;
pub(crate) mod merging;
mod model_files;
mod model_sizes;
pub(crate) mod queries;
pub(crate) mod reading_cases;
pub(crate) mod reading_files;
pub(crate) mod replay;
pub(crate) mod reproduction;
pub(crate) mod samples;
pub(crate) mod sharing;
pub(crate) mod small_models;
pub(crate) mod targets;
mod typed_and_generated_strings;
mod windows;
