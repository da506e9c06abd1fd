//! Errors of the state-merging learners and of their replay.

use serde::{Deserialize, Serialize};

use crate::error::arc_list::ArcListError;
use crate::formatting::quote_excerpt;

/// A setting of a state-merging learner is invalid, or a replay request cannot be answered.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum MergeError {
    /// An item of the `overrule` setting is malformed.
    #[error(
        "setting overrule: invalid item {}: expected STEP=promote or STEP=RED, with both numbers counted from 1",
        quote_excerpt(.item)
    )]
    InvalidOverrule {
        /// The item that could not be parsed.
        item: String,
    },
    /// The `languages` setting is empty.
    #[error("setting languages: expected at least one language, such as “length” or “prefix=ab”")]
    EmptyLanguageList,
    /// An item of the `languages` setting has an unknown kind.
    #[error(
        "setting languages: unknown kind {}: expected length, prefix, suffix or substring",
        quote_excerpt(.kind)
    )]
    UnknownLanguageKind {
        /// The text before the equals sign.
        kind: String,
    },
    /// The argument of a `length=` item is not an integer in the allowed range.
    #[error(
        "setting languages: invalid length {}: expected an integer from 0 to {max_length}",
        quote_excerpt(.text)
    )]
    InvalidLanguageLength {
        /// The argument.
        text: String,
        /// The largest allowed length.
        max_length: usize,
    },
    /// The argument of a `prefix=`, `suffix=` or `substring=` item is empty or has an unknown symbol.
    #[error(
        "setting languages: invalid string {}: expected one or more symbols that occur in the sample",
        quote_excerpt(.text)
    )]
    InvalidLanguageString {
        /// The argument.
        text: String,
    },
    /// The `structure` setting is not a valid arc list.
    #[error("setting structure: {0}")]
    InvalidStructure(ArcListError),
    /// The `structure` setting has no path for a string of the sample.
    #[error(
        "setting structure: no path reads {} as far as symbol {prefix_length}, which is the last symbol of {}; \
         add an arc, or list more states after “start:”",
        quote_excerpt(.string),
        quote_excerpt(.context)
    )]
    MissingStructurePath {
        /// The beginning of the string.
        string: String,
        /// The length of the shortest prefix that has no path.
        prefix_length: usize,
        /// The last symbols of that prefix.
        context: String,
    },
    /// A replay was requested for a learner that does not merge states.
    #[error("cannot replay merges for learner {learner}: it is not a state-merging learner")]
    UnsupportedReplayLearner {
        /// The learner's name.
        learner: String,
    },
    /// A replay was requested without the value that the original run selected for a setting.
    #[error(
        "cannot replay merges: setting {setting} is unset, but must have the value that the run selected"
    )]
    MissingReplaySetting {
        /// The setting's name.
        setting: String,
    },
    /// A replay has no step with the requested number.
    #[error("step must be between 1 and the number of steps (step={step}, step_count={step_count})")]
    StepOutOfRange {
        /// The requested step, counted from 1.
        step: u32,
        /// The number of steps in the replay.
        step_count: u32,
    },
    /// A step of a replay folds no pair with the requested index.
    #[error("step {step} folds no pair with index {pair_index}")]
    PairOutOfRange {
        /// The step, counted from 1.
        step: u32,
        /// The requested index, counted from 0.
        pair_index: u32,
    },
}
