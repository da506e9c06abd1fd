//! Errors of the hidden-state learners, and of the context tree of the n-gram learners.

use serde::{Deserialize, Serialize};

/// A hidden-state learner or a context tree could not use its settings.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum HiddenStateError {
    /// The burn-in of the Gibbs sampler is longer than the whole run.
    #[error(
        "setting burn-in must not exceed sweeps, which includes it (burn-in={burn_in}, sweeps={sweep_count})"
    )]
    BurnInExceedsSweeps {
        /// The value of the `burn-in` setting.
        burn_in: u32,
        /// The value of the `sweeps` setting.
        sweep_count: u32,
    },
    /// The sample has fewer strings than the cross-validation has folds.
    #[error(
        "setting folds must not exceed the number of strings (folds={fold_count}, strings={string_count})"
    )]
    TooManyFolds {
        /// The value of the `folds` setting.
        fold_count: u32,
        /// The number of strings in the sample, with repeats counted.
        string_count: u64,
    },
    /// A context tree was requested for a learner that is not an n-gram learner, or without an order.
    #[error(
        "cannot build a context tree for learner {learner}: expected ngram, evgram or cvgram with the setting order"
    )]
    NoContextTree {
        /// The name of the learner.
        learner: String,
    },
}
