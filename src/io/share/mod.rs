//! Links and run files.

pub(crate) mod compression;
pub(crate) mod digest;
pub(crate) mod file_digest;
pub(crate) mod link;
pub(crate) mod record;
pub(crate) mod reproduction;
pub(crate) mod result_changes;
pub(crate) mod run_file;
pub(crate) mod shared_run;
