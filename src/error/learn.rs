//! Errors in configuring or completing a run, and in the analyses that are built on runs.

use serde::{Deserialize, Serialize};

use crate::formatting::{format_integer, format_real, quote_excerpt};

/// A run could not be configured or completed.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum LearnError {
    /// No learner has the requested name.
    #[error("unknown learner {}: expected one of {}", quote_excerpt(.name), .valid_names.join(", "))]
    UnknownLearner {
        /// The requested name.
        name: String,
        /// The names of all learners.
        valid_names: Vec<String>,
    },
    /// The learner has no preset with the requested name.
    #[error("unknown preset {} for learner {learner}: {}", quote_excerpt(.name), format_expected_names(.valid_names))]
    UnknownPreset {
        /// The name of the learner.
        learner: String,
        /// The requested name.
        name: String,
        /// The names of the learner's presets.
        valid_names: Vec<String>,
    },
    /// The learner has no setting with the requested name.
    #[error("unknown setting {} for learner {learner}: {}", quote_excerpt(.name), format_expected_names(.valid_names))]
    UnknownSetting {
        /// The name of the learner.
        learner: String,
        /// The requested name.
        name: String,
        /// The names of the learner's settings.
        valid_names: Vec<String>,
    },
    /// The value of a real-valued setting is not a number, or is out of range.
    #[error("invalid value {} for setting {setting}: expected a number from {} to {}", quote_excerpt(.value), format_real(*.min), format_real(*.max))]
    InvalidRealSetting {
        /// The name of the setting.
        setting: String,
        /// The rejected text.
        value: String,
        /// The smallest allowed value.
        min: f64,
        /// The largest allowed value.
        max: f64,
    },
    /// The value of an integer setting is not an integer, or is out of range.
    #[error("invalid value {} for setting {setting}: expected an integer from {min} to {max}", quote_excerpt(.value))]
    InvalidIntegerSetting {
        /// The name of the setting.
        setting: String,
        /// The rejected text.
        value: String,
        /// The smallest allowed value.
        min: u32,
        /// The largest allowed value.
        max: u32,
    },
    /// The value of a setting is not one of its options.
    #[error("invalid value {} for setting {setting}: expected one of {}", quote_excerpt(.value), .options.join(", "))]
    InvalidChoiceSetting {
        /// The name of the setting.
        setting: String,
        /// The rejected text.
        value: String,
        /// The allowed values.
        options: Vec<String>,
    },
    /// The requested n-gram order would produce more n-grams and contexts than the limit allows.
    #[error(
        "setting order is too high: the number of n-grams and contexts would exceed the limit of {}, so the maximum order for this sample is {max_order}",
        format_integer(*.limit)
    )]
    TooManyNgrams {
        /// The largest allowed number of n-grams and contexts.
        limit: u64,
        /// The highest order that stays within the limit on this sample.
        max_order: u64,
    },
    /// A context tree would give an automaton with more states and transitions than the limit allows.
    #[error(
        "the automaton would exceed the limit of {} states and transitions; lower the setting order",
        format_integer(*.limit)
    )]
    TooManyContexts {
        /// The largest allowed number of states and transitions.
        limit: u64,
    },
    /// A sample contains no strings.
    #[error("the sample has no strings")]
    EmptySample,
    /// The run reached `stop_after` before the learner produced its first model.
    #[error("the run stopped before it produced a model (completed rounds: {round_count})")]
    NoModel {
        /// The number of completed rounds.
        round_count: u32,
    },
    /// The sample is too small to split into training and held-out data.
    #[error("cannot compare learners: the sample is one short string, so no data can be held out")]
    UnsplittableSample,
    /// Mixing was requested for an empty list of models.
    #[error("mixing requires at least one model")]
    NoModelsToMix,
}

impl LearnError {
    /// The name of the setting whose value was rejected, if that is the cause.
    pub(crate) fn invalid_setting(&self) -> Option<&str> {
        match self {
            LearnError::InvalidRealSetting { setting, .. }
            | LearnError::InvalidIntegerSetting { setting, .. }
            | LearnError::InvalidChoiceSetting { setting, .. } => Some(setting),
            _ => None,
        }
    }
}

fn format_expected_names(names: &[String]) -> String {
    if names.is_empty() { "it has none".into() } else { format!("expected one of {}", names.join(", ")) }
}
