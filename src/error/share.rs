//! Errors in writing or opening a link or a run file.

use serde::{Deserialize, Serialize};

use crate::formatting::{format_integer, quote_excerpt};

/// The two containers of a shared run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
pub enum ContainerKind {
    /// A URL whose fragment contains the run.
    #[strum(to_string = "link")]
    Link,
    /// A JSON file that contains the run.
    #[strum(to_string = "run file")]
    RunFile,
}

/// A link or a run file could not be written or opened.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum ShareError {
    /// The encoded run exceeds the maximum length of a link.
    #[error("the sample is too large for a link (the limit is {} characters); share a run file instead", format_integer(*.max_length))]
    TooLargeForLink {
        /// The maximum length of a link, in characters.
        max_length: u64,
    },
    /// The alphabet cannot be encoded, because it was not produced by a sample reader.
    #[error("cannot share the sample: its symbol names must be non-empty, distinct and in natural order")]
    NonCanonicalAlphabet,
    /// The text has no `#run=` fragment.
    #[error("this is not a link to a run, or it is truncated: it does not contain “#run=”")]
    MissingFragment,
    /// The text is not a run file.
    #[error("this is not a run file: expected a JSON object with \"format\": \"pfalab-run\"")]
    NotRunFile,
    /// The link or the file ends too early.
    #[error("this {container} is truncated; ask the sender for a complete copy")]
    Truncated {
        /// The kind of input.
        container: ContainerKind,
    },
    /// The link has fewer data characters than it declares.
    #[error(
        "this link is truncated: it has {} of its {} data characters; ask the sender for the complete link, or for a run file",
        format_integer(*.actual_length),
        format_integer(*.expected_length)
    )]
    TruncatedLinkData {
        /// The declared number of data characters.
        expected_length: u64,
        /// The number of data characters that are present.
        actual_length: u64,
    },
    /// The checksum does not match, or the content is inconsistent.
    #[error(
        "this {container} is corrupt: it may have been damaged in transit; ask the sender for a new copy"
    )]
    Corrupt {
        /// The kind of input.
        container: ContainerKind,
    },
    /// The JSON of a run file is malformed or lacks a field.
    #[error("this run file is corrupt: {cause}")]
    InvalidRunFileJson {
        /// The JSON parser's message, which includes the line and the column.
        cause: String,
    },
    /// The link's JSON record is too large after decompression.
    #[error("the link's settings and alphabet decompress to more than the limit of {} MB", .max_bytes >> 20)]
    RecordTooLarge {
        /// The maximum decompressed size.
        max_bytes: u64,
    },
    /// The format version is newer than any that this release reads.
    #[error(
        "this {container} comes from a newer version of PFA Lab (format version {version}; the highest supported is {max_version}); update PFA Lab to open it"
    )]
    UnsupportedShareVersion {
        /// The kind of input.
        container: ContainerKind,
        /// The input's format version.
        version: u32,
        /// The highest format version that this release reads.
        max_version: u32,
    },
    /// The run comes from another release, and uses a learner, a setting or an example that this one rejects.
    #[error(
        "this {container} was created by PFA Lab {} and may require that version or a newer one; version {current_engine} reports: {cause}",
        .engine.escape_debug()
    )]
    IncompatibleEngine {
        /// The kind of input.
        container: ContainerKind,
        /// The engine version that created the run.
        engine: String,
        /// The version of this engine.
        current_engine: String,
        /// The message of the underlying error.
        cause: String,
    },
    /// No built-in example has the requested id.
    #[error("unknown example {}", quote_excerpt(.id))]
    UnknownExample {
        /// The requested id.
        id: String,
    },
}
