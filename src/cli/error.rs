//! The errors that only the command produces.

use crate::error::share::ShareError;

/// The result of a subcommand. The error may come from the library, from I/O or from [`CommandError`].
pub(crate) type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum CommandError {
    /// Ctrl-C stopped a run after `round_count` rounds.
    #[error("interrupted; the best model so far was written, and --stop-after {round_count} reproduces it")]
    Interrupted { round_count: u32 },
    #[error("the first file is a model, so a second model is required to compare it with")]
    MissingSecondModel,
    #[error("cannot compare a model with a sample; use `pfalab score MODEL SAMPLE` to score the sample")]
    MismatchedInputs,
    #[error("--curve requires labels; specify them with --label-column and --normal")]
    MissingLabels,
    #[error("every learner failed on this sample")]
    AllLearnersFailed,
    #[error("{0}, with --run-file")]
    RunFileRequired(ShareError),
    #[error("{explanation} The model that this version learned was written.")]
    DigestMismatch { explanation: String },
}

impl CommandError {
    pub fn exit_code(&self) -> u8 {
        // 130 is the shell's convention for SIGINT.
        if matches!(self, CommandError::Interrupted { .. }) { 130 } else { 1 }
    }
}
