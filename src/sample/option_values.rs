//! The values of read options. Their serialised names are stored with users' work and must not change.

use serde::{Deserialize, Serialize};

/// The format of a sample file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum SampleFormat {
    /// One string per line, in which each character is a symbol.
    Strings,
    /// One sequence of tokens per line.
    Tokens,
    /// One string and its count per line.
    Counts,
    /// PAutomaC or SPiCe: a header, then a length and the symbols on each line.
    Pautomac,
    /// Abbadingo or FlexFringe: a header, then a label, a length and the symbols on each line.
    Abbadingo,
    /// A table with one sequence per row.
    Sequences,
    /// A table with one event per row.
    Events,
    /// An XES event log.
    Xes,
    /// FASTA records.
    Fasta,
    /// JSON or JSON Lines.
    Json,
    /// A table with one sequence per row and one time step per column.
    Wide,
    /// One symbol per line. A blank line ends a sequence.
    Symbols,
    /// Strings of characters between whitespace, commas or semicolons.
    Words,
    /// FASTQ records.
    Fastq,
    /// An SPMF sequence database, in which -1 ends an itemset and -2 ends a sequence.
    Spmf,
}

impl SampleFormat {
    /// The proper name of a length-prefixed format.
    pub(crate) fn length_prefixed_name(self) -> &'static str {
        if self == SampleFormat::Abbadingo { "Abbadingo" } else { "PAutomaC" }
    }
}

/// The text between tokens. It is serialised as its name, such as `comma`, or else as the text itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Separator {
    /// Any run of whitespace.
    Space,
    /// A tab.
    Tab,
    /// A comma.
    Comma,
    /// A semicolon.
    Semicolon,
    /// Any other text, such as `->`. Whitespace around the tokens is ignored.
    Text(String),
}

impl Separator {
    pub(crate) fn as_str(&self) -> &str {
        match self {
            Separator::Space => " ",
            Separator::Tab => "\t",
            Separator::Comma => ",",
            Separator::Semicolon => ";",
            Separator::Text(text) => text,
        }
    }

    /// The separator's character, if it is one that can delimit quoted fields.
    pub(crate) fn delimiter(&self) -> Option<char> {
        match *self.as_str().as_bytes() {
            [byte] if byte != b'"' => Some(byte.into()),
            _ => None,
        }
    }
}

impl TryFrom<String> for Separator {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Ok(match &*text {
            "" => return Err("separator must not be empty"),
            "space" | " " => Separator::Space,
            "tab" | "\t" | "\\t" => Separator::Tab,
            "comma" | "," => Separator::Comma,
            "semicolon" | ";" => Separator::Semicolon,
            _ => Separator::Text(text),
        })
    }
}

impl From<Separator> for String {
    fn from(separator: Separator) -> String {
        match separator {
            Separator::Space => "space".into(),
            Separator::Tab => "tab".into(),
            Separator::Comma => "comma".into(),
            Separator::Semicolon => "semicolon".into(),
            Separator::Text(text) => text,
        }
    }
}

/// Whether the first line is a header or a title, rather than data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Header {
    /// The first line is not data.
    Present,
    /// Every line is data. The columns of a table are referred to by number.
    Absent,
}

/// How run-length notation such as `(a,3)-(b,2)` is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Spells {
    /// Each state is repeated for its duration: `a a a b b`.
    Expand,
    /// Each spell is one symbol, named by its state: `a b`.
    Once,
    /// The durations are a part of the symbols' names.
    Literal,
}

/// How missing values among the time steps of a row are handled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum MissingValues {
    /// Those at either end are removed, and each of the others is the symbol `NA`.
    Trim,
    /// All are removed.
    Skip,
    /// Each one is the symbol `NA`.
    Keep,
}

/// The order of the rows of an event table, which applies to events with equal or no timestamps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum RowOrder {
    /// Earlier rows are earlier events.
    OldestFirst,
    /// Earlier rows are later events.
    NewestFirst,
}

/// How blank lines are interpreted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum BlankLines {
    /// Blank lines are ignored.
    Skip,
    /// Each blank line is the empty string.
    Empty,
}

/// How an event log's lifecycle transitions, such as `start` and `complete`, are handled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Lifecycle {
    /// Every event is kept, and is named by its activity.
    Keep,
    /// Every event is kept, and its transition is appended to its name, as in `Pay+start`.
    Join,
    /// Only events that complete an activity are kept.
    Complete,
}

/// How an ambiguous date such as 01/02/2024 is interpreted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    /// The day precedes the month, and the comma in a number such as 1,500 is a decimal comma.
    DayFirst,
    /// The month precedes the day, and the comma in a number such as 1,500 separates thousands.
    MonthFirst,
    /// A two-digit year precedes the month and the day.
    YearFirst,
}
