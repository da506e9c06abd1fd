//! Data and text that exist only for display.

pub(crate) mod anomaly_reason;
pub(crate) mod answers;
pub(crate) mod candidate_kinds;
pub(crate) mod context_tree;
pub(crate) mod diagnostics;
pub(crate) mod figure;
pub(crate) mod graph;
pub(crate) mod histogram;
pub(crate) mod layout;
pub(crate) mod merge_replay;
pub(crate) mod model_parts;
pub(crate) mod model_summary;
pub(crate) mod parse_report;
pub(crate) mod read_choices;
pub(crate) mod score_search;
pub(crate) mod score_table;
pub(crate) mod state_path;
