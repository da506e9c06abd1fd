//! The alternatives that an error offers, so that the user can resolve it by setting read options.

use serde::{Deserialize, Serialize};

use crate::formatting::{format_list, quote_excerpt};

/// The values of read options that could resolve a [`ReadError`](crate::error::ReadError).
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReadChoices {
    /// The plausible readings of the file, beginning with the most likely one.
    pub candidates: Vec<CandidateReading>,
    /// The columns of a table, or the event attributes of an XES log.
    pub columns: Vec<String>,
    /// The sheets of a workbook.
    pub sheets: Vec<String>,
    /// The classifiers that an XES log declares.
    pub classifiers: Vec<String>,
}

/// One way to read an ambiguous file. [`CandidateReading::apply_to`] selects it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CandidateReading {
    /// The options that select this reading, as a JSON object.
    pub(crate) changes: String,
    /// A summary of the result, such as "6 strings over 3 symbols, grouped by user".
    pub sentence: String,
    /// The first rows of the result.
    pub preview: Vec<PreviewRow>,
}

/// The start of one row of a sample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct PreviewRow {
    /// The case id, if the sample has ids.
    pub id: Option<String>,
    /// The names of the first symbols.
    pub symbols: Vec<String>,
    /// The number of symbols in the whole row.
    pub length: u32,
    /// The number of occurrences.
    pub count: u64,
}

/// The reason why a file has several plausible readings. The text in a variant is an example or a column name.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ambiguity {
    /// A workbook has several sheets with data.
    #[error("the workbook has several sheets: choose the sheet among {}", format_names(.0))]
    Sheet(Vec<String>),
    /// The first line differs from all others.
    #[error("the first line, {}, is unlike the others: choose whether it is a header", quote_excerpt(.0))]
    FirstLine(String),
    /// The first field of each line does not behave like a symbol.
    #[error(
        "the first field of each line, such as {}, may not be a symbol: choose the id column or the format",
        quote_excerpt(.0)
    )]
    FirstField(String),
    /// A field after the first differs in every line, and has a form that no other field has.
    #[error("field {field_number} of each line, such as {}, could be an id or a symbol: choose the id column", quote_excerpt(.example))]
    LaterField {
        /// The position of the field in its line, counted from 1.
        field_number: usize,
        /// The field's value in the first line.
        example: String,
    },
    /// The last field of each line is the only number in it.
    #[error("each line ends in a number, such as {}, which could be a count or a symbol: choose the format", quote_excerpt(.0))]
    LastNumber(String),
    /// The fields of the lines behave like the columns of a table.
    #[error("the file may be a table without a header: choose its sequence column, or the format “tokens”")]
    HeaderlessTable,
    /// The lines repeat a few short words.
    #[error("each line could be a whole string, or one symbol of a longer sequence: choose the format")]
    SymbolPerLine,
    /// The symbols are pairs of a name and a number.
    #[error("the number in {} could be a duration: choose how spells are read", quote_excerpt(.0))]
    Spells(String),
    /// A table has several groups of columns that could be time steps.
    #[error("the table has several groups of columns that could be time steps: choose the step columns")]
    StepColumns,
    /// A column of numbers could contain counts.
    #[error("column {} could contain each sequence's count: choose the count column, or “none”", quote_excerpt(.0))]
    CountColumn(String),
    /// Every value of the detected case column is distinct.
    #[error("column {} differs in every row, so each case would have one event: choose the case column", quote_excerpt(.0))]
    SingleEventCases(String),
    /// The timestamps omit the date or the year, and seem to wrap around.
    #[error(
        "the times in column {} omit the date or the year, and sorting by them contradicts the order of the file: \
         choose the time column, or “none”",
        quote_excerpt(.0)
    )]
    CyclicTimes(String),
    /// Sorting by a column that may not contain times changes the order of the events.
    #[error(
        "sorting by column {} contradicts the order of the file or of its step numbers: choose the time column, or \
         “none”",
        quote_excerpt(.0)
    )]
    EventOrder(String),
    /// The file may be sorted from newest to oldest, and has events with equal timestamps.
    #[error(
        "the times in column {} decrease, and some events of a case have the same time: choose the row order",
        quote_excerpt(.0)
    )]
    RowOrder(String),
}

/// A kind of file that is recognised, but that is not a sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum UnsupportedFile {
    /// A PDF document.
    #[error("the file is a PDF document; copy its sequences into a text file or a spreadsheet")]
    Pdf,
    /// A workbook in Excel's binary format, or an encrypted one.
    #[error("the file is an .xls workbook or is encrypted; save it as .xlsx without a password, or as CSV")]
    BinaryWorkbook,
    /// An HTML document.
    #[error("the file is a web page; download the data file that it links to, or copy its table")]
    Html,
    /// A Graphviz or TikZ drawing.
    #[error(
        "the file is a DOT or TikZ drawing, which cannot be imported; open the model's JSON file instead"
    )]
    Drawing,
    /// An automaton in OpenFst's text format.
    #[error(
        "the file is an automaton or a symbol table in OpenFst format, which cannot be imported; open the model's \
         JSON file instead, or choose the format “tokens”"
    )]
    OpenFst,
    /// A log of free-text messages.
    #[error(
        "the file is a raw text log; convert it to a table of cases and event types with a log parser such as \
         Drain, or choose the format “tokens” to read each line as words"
    )]
    TextLog,
}

pub(crate) fn format_names(names: &[String]) -> String {
    format_list(names.iter().map(|name| quote_excerpt(name)))
}
