//! Errors in decoding a file or parsing a sample.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::read_choices::{Ambiguity, ReadChoices, UnsupportedFile, format_names};
use crate::formatting::{format_integer, format_list, pluralize, quote_excerpt};

/// A file could not be decoded, or a sample could not be parsed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ReadError {
    /// The 1-based number of the line that caused the error, if it concerns a single line.
    pub line: Option<usize>,
    /// The cause.
    pub kind: ReadErrorKind,
    /// The candidate readings, columns and sheets among which read options can choose, if there are any.
    pub choices: Option<Box<ReadChoices>>,
}

/// The cause of a [`ReadError`].
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// The file has several plausible readings, which [`ReadError::choices`] lists.
    #[error(transparent)]
    Ambiguous(#[from] Ambiguity),
    /// The file is of a known kind that is not a sample.
    #[error(transparent)]
    UnsupportedFile(UnsupportedFile),
    /// The file is a zip archive other than an .xlsx workbook.
    #[error(
        "the file is a zip archive or a document, not an .xlsx workbook: extract it, or save it as CSV or .xlsx"
    )]
    ZipArchive,
    /// The workbook could not be parsed.
    #[error("the workbook is corrupt or truncated ({detail})")]
    CorruptWorkbook {
        /// The parser's message.
        detail: String,
    },
    /// An option names a sheet that the workbook does not have, or that is empty or hidden.
    #[error("there is no sheet {} with data; the sheets are {}", quote_excerpt(.name), format_names(.sheets))]
    UnknownSheet {
        /// The requested name.
        name: String,
        /// The visible sheets that have data.
        sheets: Vec<String>,
    },
    /// The gzip stream could not be decompressed.
    #[error("the gzip file is corrupt or truncated ({detail})")]
    CorruptGzip {
        /// The decompressor's message.
        detail: String,
    },
    /// The decompressed file exceeds the size limit.
    #[error("the decompressed file is larger than the limit of {limit_megabytes} MB")]
    DecompressedFileTooLarge {
        /// The largest allowed size.
        limit_megabytes: u64,
    },
    /// The file contains a malformed byte sequence or a NUL character.
    #[error("the file is not {encoding} text; save it as UTF-8, or choose the encoding of a sample")]
    InvalidEncoding {
        /// The name of the expected encoding.
        encoding: String,
    },
    /// The `encoding` option is not a label of the WHATWG Encoding Standard.
    #[error("unknown encoding {}: expected a label such as windows-1252 or shift_jis", quote_excerpt(.label))]
    UnknownEncoding {
        /// The requested label.
        label: String,
    },
    /// The file contains nothing but whitespace.
    #[error("the file is empty, so the sample has no strings")]
    EmptyFile,
    /// The sample has no rows.
    #[error("the sample has no strings")]
    EmptySample,
    /// The file is a model file or a run file.
    #[error("expected a sample, found a model file or a run file")]
    NotASample,
    /// No text format represents the sample exactly within the limits.
    #[error("no text format can represent the sample exactly within the size limits")]
    UnrepresentableSample,

    /// A count is not a non-negative integer.
    #[error("invalid count {}: expected a non-negative integer in plain digits", quote_excerpt(.text))]
    InvalidCount {
        /// The text of the count.
        text: String,
    },
    /// A line lacks the count that the format requires.
    #[error("expected a string and a count, found {}", quote_excerpt(.text))]
    MissingCount {
        /// The text of the line.
        text: String,
    },
    /// Every line ends in 0 or 1, and the format was not specified.
    #[error(
        "every line ends in 0 or 1, which could be a label, a count or a symbol: add a header such as \
         “sequence,label”, or choose the format"
    )]
    AmbiguousLastField,
    /// A FASTA sequence precedes the first description line.
    #[error("expected a FASTA description line that begins with “>”")]
    MissingFastaDescription,
    /// A FASTQ record lacks one of its parts.
    #[error("expected a FASTQ record: an “@” line, a sequence, a “+” line, and one quality score per letter")]
    MalformedFastqRecord,
    /// A line of an SPMF file does not end its sequence.
    #[error("expected -2 at the end of the SPMF sequence")]
    UnterminatedSpmfSequence,
    /// A string is not in run-length notation.
    #[error("expected spells such as “(a,3)-(b,2)”, found {}; choose literal spells to read it as it is", quote_excerpt(.text))]
    InvalidSpells {
        /// The text of the string.
        text: String,
    },

    /// A PAutomaC or Abbadingo file has no header.
    #[error("expected a header of two integers: the number of strings and the alphabet size")]
    MissingSizeHeader,
    /// An Abbadingo row has only one field.
    #[error("expected a label and a length")]
    MissingLength,
    /// The length field of a row is not an integer.
    #[error("invalid string length {}: expected a non-negative integer", quote_excerpt(.text))]
    InvalidLength {
        /// The text of the field.
        text: String,
    },
    /// A row does not have the length that it declares.
    #[error("the row declares {} but has {}", pluralize(*.declared, "symbol"), format_integer(*.actual))]
    LengthMismatch {
        /// The declared number of symbols.
        declared: u64,
        /// The number of symbols in the row.
        actual: u64,
    },
    /// The file has more rows than its header declares.
    #[error("the header declares {}, but the file has more", pluralize(*.declared, "string"))]
    TooManyRows {
        /// The declared number of rows.
        declared: u64,
    },
    /// The file has fewer rows than its header declares.
    #[error(
        "the file ends after {} of the {} that its header declares",
        format_integer(*.actual), pluralize(*.declared, "string")
    )]
    TooFewRows {
        /// The declared number of rows.
        declared: u64,
        /// The number of rows in the file.
        actual: u64,
    },
    /// The rows use more distinct symbols than the header declares.
    #[error("the header declares {}, but the rows use more", pluralize(*.declared, "distinct symbol"))]
    TooManySymbols {
        /// The declared alphabet size.
        declared: u64,
    },
    /// The first line was detected as a header, but the rows do not match it.
    #[error("{cause} (detected as {format}; if the first line is not a header, choose the format “tokens”)")]
    DetectedFormatMismatch {
        /// The name of the detected format.
        format: String,
        /// The error in that format.
        cause: Box<ReadErrorKind>,
    },

    /// The lines appear to be events, but there is no header.
    #[error(
        "the file appears to be an event log without a header: choose its case and activity columns by number, or \
         the format “tokens”"
    )]
    MissingTableHeader,
    /// The CSV parser rejected the text.
    #[error("malformed CSV: {detail}")]
    MalformedCsv {
        /// The parser's message.
        detail: String,
    },
    /// A quoted cell has no closing quote.
    #[error("a quoted cell has no closing quote")]
    UnclosedQuote,
    /// A row has more cells than the header has columns.
    #[error(
        "the row has {cell_count} cells but the header has {column_count}; a cell that contains the delimiter \
         must be quoted"
    )]
    TooManyCells {
        /// The number of cells in the row.
        cell_count: usize,
        /// The number of columns in the header.
        column_count: usize,
    },
    /// A required cell is empty.
    #[error("the cell in column {} is empty", quote_excerpt(.column))]
    EmptyCell {
        /// The name of the column.
        column: String,
    },
    /// The detected sequence column has no values.
    #[error("every cell in column {} is empty: choose the sequence column", quote_excerpt(.column))]
    EmptyColumn {
        /// The name of the column.
        column: String,
    },
    /// A cell that must be a single line contains a line break.
    #[error("the cell in column {} spans several lines; check for an unclosed quote", quote_excerpt(.column))]
    MultilineCell {
        /// The name of the column.
        column: String,
    },
    /// An option names a column that the table does not have.
    #[error("there is no column {}; the columns are {}", quote_excerpt(.name), format_names(.columns))]
    UnknownColumn {
        /// The requested name.
        name: String,
        /// The table's columns.
        columns: Vec<String>,
    },
    /// No sequence column was specified or detected.
    #[error(
        "the file appears to be a table: choose its sequence column, its step columns, its case and activity \
         columns, or the format “tokens”; the columns are {}",
        format_names(.columns)
    )]
    MissingSequenceColumn {
        /// The table's columns.
        columns: Vec<String>,
    },
    /// No time steps of a wide table were specified or detected.
    #[error("choose the step columns; the columns are {}", format_names(.columns))]
    MissingStepColumns {
        /// The table's columns.
        columns: Vec<String>,
    },
    /// The `step_columns` option is malformed, or names a column that the table does not have.
    #[error("invalid step columns {}: expected FIRST:LAST; the columns are {}", quote_excerpt(.text), format_names(.columns))]
    InvalidStepColumns {
        /// The value of the option.
        text: String,
        /// The table's columns.
        columns: Vec<String>,
    },
    /// The `lifecycle` option is set, but no event has a transition.
    #[error("no event has a lifecycle transition: choose the lifecycle column; the columns are {}", format_names(.columns))]
    MissingLifecycleColumn {
        /// The table's columns, or the event attributes of an XES log.
        columns: Vec<String>,
    },
    /// The `lifecycle` option keeps only completions, and the log has none.
    #[error("none of the {} has the transition “complete”: choose the lifecycle “join” or “keep”", pluralize(*.event_count, "event"))]
    NoCompleteEvents {
        /// The number of events in the log.
        event_count: u64,
    },
    /// No activity column was specified or detected.
    #[error("choose the activity column; the columns are {}", format_names(.columns))]
    MissingActivityColumn {
        /// The table's columns.
        columns: Vec<String>,
    },
    /// No case column was specified or detected, although a column could be one.
    #[error("choose the case column, or “none” for a single sequence; the columns are {}", format_names(.columns))]
    MissingCaseColumn {
        /// The table's columns.
        columns: Vec<String>,
    },
    /// The label column has different values within one case.
    #[error("column {} cannot be the label, because its value varies within a case", quote_excerpt(.column))]
    InconsistentLabel {
        /// The name of the column.
        column: String,
    },

    /// A timestamp could not be parsed.
    #[error(
        "invalid timestamp {} in column {}: expected a number or a date; correct it, or choose another time \
         column or “none”",
        quote_excerpt(.text), quote_excerpt(.column)
    )]
    InvalidTimestamp {
        /// The text of the timestamp.
        text: String,
        /// The name of the column or XES attribute.
        column: String,
    },
    /// A column mixes numbers, dates and times of day.
    #[error(
        "timestamp {} in column {} has a different type (number, date or time of day) than the earlier ones; \
         correct it, or choose another time column or “none”",
        quote_excerpt(.text), quote_excerpt(.column)
    )]
    MixedTimestampTypes {
        /// The text of the timestamp.
        text: String,
        /// The name of the column or XES attribute.
        column: String,
    },
    /// Several date orders are valid, and they order the events differently.
    #[error(
        "timestamp {} is ambiguous, and the order of events depends on it: choose the date order, day-first \
         (with a decimal comma), month-first or year-first",
        quote_excerpt(.example)
    )]
    AmbiguousDateOrder {
        /// The first ambiguous timestamp.
        example: String,
    },

    /// The XML parser rejected the text.
    #[error("the XML is malformed or truncated: {detail}")]
    MalformedXml {
        /// The parser's message.
        detail: String,
    },
    /// The XML ends inside an element.
    #[error("the XML is truncated before the closing </log> tag")]
    TruncatedXml,
    /// XML elements are nested too deeply.
    #[error("the XML nesting depth is over the limit of {limit}")]
    XmlTooDeep {
        /// The largest allowed depth.
        limit: usize,
    },
    /// The XML root element is not `log`.
    #[error("the XML is not an XES log: expected the root element <log>")]
    NotXes,
    /// An XES event is a direct child of the log.
    #[error("an <event> element is outside any <trace>")]
    EventOutsideTrace,
    /// An XES event lacks a required attribute.
    #[error("the event has no attribute {}", quote_excerpt(.key))]
    MissingEventAttribute {
        /// The attribute's key.
        key: String,
    },
    /// An option names an attribute that no XES event has.
    #[error("the events have no attribute {}: choose the activity among {}", quote_excerpt(.key), format_names(.keys))]
    UnknownEventAttribute {
        /// The requested key.
        key: String,
        /// The keys that occur.
        keys: Vec<String>,
    },
    /// An option names a classifier that the XES log does not declare.
    #[error("the log declares no classifier {}; it declares {}", quote_excerpt(.name), if .names.is_empty() { "none".into() } else { format_names(.names) })]
    UnknownClassifier {
        /// The requested name.
        name: String,
        /// The names of the declared classifiers.
        names: Vec<String>,
    },
    /// An option names an attribute that no XES trace has.
    #[error("no trace has the attribute {}", quote_excerpt(.key))]
    UnknownTraceAttribute {
        /// The requested key.
        key: String,
    },

    /// The JSON parser rejected the text.
    #[error("the JSON is malformed at column {column}: {detail}")]
    MalformedJson {
        /// The 1-based column of the error.
        column: usize,
        /// The parser's message.
        detail: String,
    },
    /// A row of a JSON table is not an object.
    #[error("expected a JSON object like the earlier rows, found {}", quote_excerpt(.text))]
    ExpectedJsonObject {
        /// The JSON text of the value.
        text: String,
    },
    /// A JSON row is neither an array nor a string.
    #[error("expected a list of symbols or a string, found {}", quote_excerpt(.text))]
    InvalidJsonRow {
        /// The JSON text of the value.
        text: String,
    },
    /// A JSON string has an invalid escape sequence.
    #[error("the JSON string {} is not valid Unicode", quote_excerpt(.text))]
    InvalidJsonString {
        /// The JSON text of the value.
        text: String,
    },
    /// A JSON value cannot name a symbol.
    #[error("invalid symbol {}: expected a number or a non-empty string", quote_excerpt(.text))]
    InvalidJsonSymbol {
        /// The JSON text of the value.
        text: String,
    },
    /// A JSON object has several lists that could be the sample.
    #[error("the JSON object has several lists of strings; expected exactly one")]
    MultipleJsonLists,
    /// The JSON lists `strings` and `counts` differ in length.
    #[error("the JSON has {string_count} strings but {counts_length} counts")]
    JsonCountMismatch {
        /// The length of `strings`.
        string_count: usize,
        /// The length of `counts`.
        counts_length: usize,
    },

    /// No row has the label that `keep_label` names.
    #[error("no string has the label {}: {}", quote_excerpt(.label), describe_labels(.labels))]
    UnknownLabel {
        /// The requested label.
        label: String,
        /// The labels that occur, each with its number of strings.
        labels: Vec<(String, u64)>,
    },
    /// `stride` is set but `window` is not.
    #[error("stride requires window (stride={stride})")]
    StrideWithoutWindow {
        /// The requested stride.
        stride: u32,
    },
    /// `window` is zero.
    #[error("window must be at least 1 (window=0)")]
    EmptyWindow,
    /// `stride` is zero or larger than `window`.
    #[error("stride must be between 1 and window (window={window}, stride={stride})")]
    InvalidStride {
        /// The requested window length.
        window: u32,
        /// The requested stride.
        stride: u32,
    },
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "line {line}: {}", self.kind),
            None => self.kind.fmt(formatter),
        }
    }
}

impl std::error::Error for ReadError {}

/// The error code, which is the kebab-case name of the cause.
impl From<&ReadError> for &'static str {
    fn from(error: &ReadError) -> Self {
        (&error.kind).into()
    }
}

/// Lists labels with their numbers of strings, as in `“0” (12), “1” (3)`.
pub(crate) fn format_label_counts<'a>(labels: impl ExactSizeIterator<Item = (&'a str, u64)>) -> String {
    format_list(labels.map(|(label, count)| format!("{} ({})", quote_excerpt(label), format_integer(count))))
}

fn describe_labels(labels: &[(String, u64)]) -> String {
    if labels.is_empty() {
        return "the sample has no labels".into();
    }
    format!("the labels are {}", format_label_counts(labels.iter().map(|(label, count)| (&**label, *count))))
}
