//! Warnings about how a sample was parsed, and the option changes that they suggest.

use crate::sample::option_values::{
    BlankLines, Header, Lifecycle, MissingValues, SampleFormat, Separator, Spells,
};
use crate::sample::options::ReadOptions;

/// Input that a reader skipped, pooled or found ambiguous. Its `Display` output is a message for the user.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Diagnostic {
    /// Most symbols of a second sample are outside the model's alphabet. This diagnostic precedes all others.
    MostlyUnknownSymbols {
        /// The number of occurrences of unknown symbols.
        unknown_count: u64,
        /// The number of occurrences of all symbols.
        symbol_count: u64,
        /// The first unknown symbol.
        unknown_example: String,
        /// A symbol of the model.
        known_example: String,
    },
    /// A second sample is a table that lacks a column with which the model's sample was read.
    MissingStoredColumn {
        /// The name of the column.
        column: String,
    },
    /// A title or a column name above lines of strings was skipped.
    SkippedHeading {
        /// The first line.
        text: String,
        /// The number of non-blank lines.
        line_count: u64,
    },
    /// Comments between the strings were skipped.
    SkippedComments {
        /// The number of lines.
        line_count: u64,
    },
    /// The tokens could be a list of strings.
    PossibleWordList {
        /// The number of tokens.
        word_count: u64,
    },
    /// One symbol stands between all others.
    InfixSymbol {
        /// The separator that the symbol could be.
        separator: Separator,
    },
    /// Most strings begin with a token that has an unmatched bracket.
    UnmatchedBracket {
        /// The first such token.
        name: String,
    },
    /// A workbook has other sheets, which are shorter and are not tables.
    SkippedSheets {
        /// The names of those sheets.
        names: Vec<String>,
    },
    /// Each token could be a state with its duration.
    PossibleSpells,
    /// Missing values between other values were read as a symbol.
    KeptGaps {
        /// The number of such values.
        value_count: u64,
    },
    /// A column of whole numbers beside distinct sequences was not used as their counts.
    PossibleCounts {
        /// The name of the column.
        column: String,
    },
    /// A column of fractional weights was ignored.
    IgnoredWeights {
        /// The name of the column.
        column: String,
    },
    /// The first classifier of an XES log names the events differently.
    UnusedClassifier {
        /// The name of the classifier.
        name: String,
        /// The keys of its attributes.
        keys: Vec<String>,
    },
    /// The events have lifecycle transitions, but none is `complete`.
    NonstandardLifecycle,
    /// Text around the data was skipped.
    SkippedBoilerplate {
        /// The kinds of text, from the outermost to the innermost.
        kinds: Vec<BoilerplateKind>,
    },
    /// Lines above the header were skipped.
    SkippedTitle {
        /// The number of non-blank lines.
        line_count: u64,
    },
    /// Blank lines were skipped.
    SkippedBlankLines {
        /// The number of lines.
        line_count: u64,
    },
    /// Delimiters with which a spreadsheet padded the ends of lines were removed.
    RemovedPadding {
        /// The delimiter.
        delimiter: char,
    },
    /// The `:attributes` and `/data` suffixes of Abbadingo symbols were removed.
    RemovedSymbolData,
    /// A line that resembles a title or a comment was read as a string.
    PossibleTitle {
        /// The text of the line.
        text: String,
    },
    /// The strings were split into characters, and one of those is a separator.
    SeparatorAsSymbol {
        /// The separator.
        separator: Separator,
    },
    /// The strings were split into tokens, and some of those contain another separator.
    SeparatorInSymbols {
        /// The other separator.
        separator: Separator,
    },
    /// Two symbol names differ only in letter case, trailing full stops or compatibility characters.
    SimilarSymbols {
        /// The name that comes first in the alphabet.
        first: String,
        /// The other name.
        second: String,
    },
    /// A letter of a FASTA file occurs in both upper and lower case.
    MixedLetterCase,
    /// The last number of each line was read as a count, but could be a symbol.
    AssumedCounts,
    /// The rows were read as PAutomaC, but are also valid Abbadingo.
    AssumedPautomac,
    /// Strings with different labels were pooled.
    PooledLabels {
        /// The labels in natural order.
        labels: Vec<LabelCount>,
    },
    /// A detected label column was ignored, because its value varies within a case.
    InconsistentLabel {
        /// The name of the column.
        column: String,
    },
    /// Every case has exactly one event, so the case column may be wrong.
    SingleEventCases,
    /// Events with a lifecycle transition other than `complete` were kept.
    IncompleteEvents {
        /// The number of such events.
        event_count: u64,
    },
    /// The events of an XES log were kept in file order, which differs from their time order.
    UnsortedEvents {
        /// The attribute that contains the timestamps.
        time_key: String,
    },
}

/// A kind of text that can surround the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BoilerplateKind {
    /// A Markdown code fence.
    CodeFence,
    /// Excel's `sep=` line.
    SeparatorDirective,
    /// Comment lines at the top.
    LeadingComments,
    /// A final row of totals.
    TotalRow,
}

/// The number of strings that have a label.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct LabelCount {
    /// The label.
    pub label: String,
    /// The number of strings, weighted by row counts.
    #[serde(rename = "strings")]
    pub string_count: u64,
}

/// A change of the read options that selects the alternative interpretation of a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Suggestion {
    /// Read each blank line as the empty string.
    KeepBlankLines,
    /// Split the strings at this separator.
    SplitAt(Separator),
    /// Read the file as lines of tokens.
    ReadAsTokens,
    /// Read the file in Abbadingo format.
    ReadAsAbbadingo,
    /// Keep only the strings with this label.
    KeepLabel(String),
    /// Keep only the events that complete an activity.
    KeepCompletions,
    /// Sort the events by this attribute.
    SortByTime(String),
    /// Skip the first line, or read it as data.
    SetHeader(Header),
    /// Read each word as a string.
    ReadAsWords,
    /// Remove all missing values.
    SkipMissingValues,
    /// Repeat each state for its duration.
    ExpandSpells,
    /// Take the counts from this column.
    UseCounts(String),
    /// Name the events by this classifier.
    UseClassifier(String),
    /// Append each event's lifecycle transition to its name.
    JoinLifecycle,
}

impl Diagnostic {
    /// Whether the sample was probably misread, so that this diagnostic should precede any result.
    pub fn is_warning(&self) -> bool {
        matches!(self, Diagnostic::MostlyUnknownSymbols { .. })
    }

    /// The option change that selects the alternative interpretation, if there is one.
    pub fn suggestion(&self) -> Option<Suggestion> {
        match self {
            Diagnostic::SkippedBlankLines { .. } => Some(Suggestion::KeepBlankLines),
            Diagnostic::SeparatorAsSymbol { separator }
            | Diagnostic::SeparatorInSymbols { separator }
            | Diagnostic::InfixSymbol { separator } => Some(Suggestion::SplitAt(separator.clone())),
            Diagnostic::SkippedHeading { .. } => Some(Suggestion::SetHeader(Header::Absent)),
            Diagnostic::PossibleWordList { .. } => Some(Suggestion::ReadAsWords),
            Diagnostic::PossibleSpells => Some(Suggestion::ExpandSpells),
            Diagnostic::KeptGaps { .. } => Some(Suggestion::SkipMissingValues),
            Diagnostic::PossibleCounts { column } => Some(Suggestion::UseCounts(column.clone())),
            Diagnostic::UnusedClassifier { name, .. } => Some(Suggestion::UseClassifier(name.clone())),
            Diagnostic::NonstandardLifecycle => Some(Suggestion::JoinLifecycle),
            Diagnostic::PossibleTitle { text } if !text.starts_with("# ") => {
                Some(Suggestion::SetHeader(Header::Present))
            }
            Diagnostic::AssumedCounts => Some(Suggestion::ReadAsTokens),
            Diagnostic::AssumedPautomac => Some(Suggestion::ReadAsAbbadingo),
            Diagnostic::PooledLabels { labels } => {
                let most_common = labels.iter().max_by_key(|entry| entry.string_count)?;
                Some(Suggestion::KeepLabel(most_common.label.clone()))
            }
            Diagnostic::IncompleteEvents { .. } => Some(Suggestion::KeepCompletions),
            Diagnostic::UnsortedEvents { time_key } => Some(Suggestion::SortByTime(time_key.clone())),
            _ => None,
        }
    }
}

impl Suggestion {
    /// Sets the one field of `options` that this suggestion changes.
    pub fn apply_to(&self, options: &mut ReadOptions) {
        match self {
            Suggestion::KeepBlankLines => options.blank_lines = Some(BlankLines::Empty),
            Suggestion::SplitAt(separator) => options.separator = Some(separator.clone()),
            Suggestion::SetHeader(header) => options.header = Some(*header),
            Suggestion::ReadAsWords => options.format = Some(SampleFormat::Words),
            Suggestion::SkipMissingValues => options.missing = Some(MissingValues::Skip),
            Suggestion::ExpandSpells => options.spells = Some(Spells::Expand),
            Suggestion::UseCounts(column) => options.count_column = Some(column.clone()),
            Suggestion::UseClassifier(name) => options.classifier = Some(name.clone()),
            Suggestion::JoinLifecycle => options.lifecycle = Some(Lifecycle::Join),
            Suggestion::ReadAsTokens => options.format = Some(SampleFormat::Tokens),
            Suggestion::ReadAsAbbadingo => options.format = Some(SampleFormat::Abbadingo),
            Suggestion::KeepLabel(label) => options.keep_label = Some(label.clone()),
            Suggestion::KeepCompletions => options.lifecycle = Some(Lifecycle::Complete),
            Suggestion::SortByTime(key) => options.time_column = Some(key.clone()),
        }
    }
}
