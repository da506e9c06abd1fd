//! The crate's errors. Each variant carries its values, so that no caller needs to parse a message.

pub(crate) mod analysis;
pub(crate) mod arc_list;
pub(crate) mod filter;
pub(crate) mod hidden_state;
pub(crate) mod learn;
pub(crate) mod limit;
pub(crate) mod merge;
pub(crate) mod model;
pub(crate) mod model_file;
pub(crate) mod query;
pub(crate) mod read;
pub(crate) mod read_choices;
pub(crate) mod share;

use serde::{Deserialize, Serialize};

pub use self::analysis::AnalysisError;
pub use self::arc_list::ArcListError;
pub use self::filter::FilterError;
pub use self::hidden_state::HiddenStateError;
pub use self::learn::LearnError;
pub use self::limit::Limit;
pub use self::merge::MergeError;
pub use self::model::ModelError;
pub use self::model_file::ModelFileError;
pub use self::query::QueryError;
pub use self::read::{ReadError, ReadErrorKind};
pub use self::read_choices::{Ambiguity, CandidateReading, PreviewRow, ReadChoices, UnsupportedFile};
pub use self::share::{ContainerKind, ShareError};
use crate::formatting::format_integer;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The reason why a file, a setting or a request was rejected.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Error {
    /// A sample file could not be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A filter or a recoding does not fit the sample.
    #[error(transparent)]
    Filter(#[from] FilterError),
    /// An analysis of a model and a sample has an invalid argument.
    #[error(transparent)]
    Analysis(#[from] AnalysisError),
    /// An arc list is malformed.
    #[error(transparent)]
    ArcList(#[from] ArcListError),
    /// A model is inconsistent.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// A model file could not be imported or exported.
    #[error(transparent)]
    ModelFile(#[from] ModelFileError),
    /// A query on a model could not be answered.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// A run could not be configured or completed.
    #[error(transparent)]
    Learn(#[from] LearnError),
    /// A state-merging learner could not use its input.
    #[error(transparent)]
    Merge(#[from] MergeError),
    /// A learner with hidden states could not use its input.
    #[error(transparent)]
    HiddenState(#[from] HiddenStateError),
    /// A link or a run file could not be written or opened.
    #[error(transparent)]
    Share(#[from] ShareError),
    /// An input or a table exceeds a stated limit.
    #[error("{quantity} is {}, which is over the limit of {}", format_integer(*.value), format_integer(*.limit))]
    Limit {
        /// What was measured.
        quantity: Limit,
        /// The measured value.
        value: u64,
        /// The largest allowed value.
        limit: u64,
    },
}

impl From<ReadErrorKind> for Error {
    fn from(kind: ReadErrorKind) -> Error {
        ReadError { line: None, kind, choices: None }.into()
    }
}

impl Error {
    /// Returns an error if `value` exceeds `limit`. Call it before allocating the memory.
    pub(crate) fn check_limit(quantity: Limit, value: u64, limit: u64) -> Result<()> {
        if value > limit { Err(Error::Limit { quantity, value, limit }) } else { Ok(()) }
    }

    /// A kebab-case identifier of the cause, which JavaScript receives as the error's `code`.
    pub fn code(&self) -> &'static str {
        match self {
            Error::Read(error) => error.into(),
            Error::Filter(error) => error.into(),
            Error::Analysis(error) => error.into(),
            Error::ArcList(error) => error.into(),
            Error::Model(error) => error.into(),
            Error::ModelFile(error) => error.into(),
            Error::Query(error) => error.into(),
            Error::Learn(error) => error.into(),
            Error::Merge(error) => error.into(),
            Error::HiddenState(error) => error.into(),
            Error::Share(error) => error.into(),
            Error::Limit { .. } => "limit",
        }
    }
}
