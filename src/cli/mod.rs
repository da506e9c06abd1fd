//! The `pfalab` command.

pub(crate) mod answers;
pub(crate) mod command;
pub(crate) mod compare;
pub(crate) mod decode;
pub(crate) mod error;
pub(crate) mod export;
pub(crate) mod file_registry;
pub(crate) mod files;
pub(crate) mod generate;
pub(crate) mod info;
pub(crate) mod interrupt;
pub(crate) mod learn;
pub(crate) mod learners;
pub(crate) mod link;
pub(crate) mod mix;
pub(crate) mod output;
pub(crate) mod path_error;
pub(crate) mod predict;
pub(crate) mod preprocessing_flags;
pub(crate) mod progress;
pub(crate) mod read_flags;
pub(crate) mod recipe;
pub(crate) mod replay;
pub(crate) mod score;
pub(crate) mod status;
pub(crate) mod target;
