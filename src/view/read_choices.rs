//! The wording of the candidate readings of an ambiguous file, and the form in which JavaScript receives them.

use serde::Serialize;

use crate::error::read_choices::{CandidateReading, PreviewRow, ReadChoices};
use crate::formatting::quote_excerpt;
use crate::sample::option_values::{DateOrder, Header, Lifecycle, RowOrder, SampleFormat, Spells};
use crate::sample::options::{ReadOptions, is_no_column};
use crate::sample::text::is_digits;

/// The values of read options that could resolve an error.
#[derive(Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(rename = "ReadChoices"))]
pub struct ReadChoicesView {
    /// The plausible readings of the file, beginning with the most likely one.
    #[cfg_attr(feature = "wasm", tsify(type = "CandidateReading[]"))]
    pub candidates: Vec<CandidateView>,
    /// The columns of a table, or the event attributes of an XES log.
    pub columns: Vec<String>,
    /// The sheets of a workbook.
    pub sheets: Vec<String>,
    /// The classifiers that an XES log declares.
    pub classifiers: Vec<String>,
}

/// One way to read an ambiguous file.
#[derive(Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(rename = "CandidateReading"))]
pub struct CandidateView {
    /// What distinguishes this reading from the others.
    pub label: String,
    /// The options to add to those that were passed.
    #[cfg_attr(feature = "wasm", tsify(type = "Partial<ReadOptions>"))]
    pub options: serde_json::Value,
    /// A summary of the result.
    pub sentence: String,
    /// The first rows of the result.
    pub preview: Vec<PreviewRow>,
}

impl From<&ReadChoices> for ReadChoicesView {
    fn from(choices: &ReadChoices) -> Self {
        ReadChoicesView {
            candidates: choices.candidates.iter().map(CandidateView::from).collect(),
            columns: choices.columns.clone(),
            sheets: choices.sheets.clone(),
            classifiers: choices.classifiers.clone(),
        }
    }
}

impl From<&CandidateReading> for CandidateView {
    fn from(candidate: &CandidateReading) -> Self {
        let changes = candidate.changes();
        let mut label = describe_changes(&changes).join(", ");
        if let Some(initial) = label.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        CandidateView {
            label,
            options: changes.to_sparse_json(),
            sentence: candidate.sentence.clone(),
            preview: candidate.preview.clone(),
        }
    }
}

fn format_column(name: &str) -> String {
    if is_digits(name) { format!("column {name}") } else { quote_excerpt(name) }
}

fn describe_changes(changes: &ReadOptions) -> Vec<String> {
    let describe_column = |option: &Option<String>, prefix: &str, absence: &str| {
        option.as_deref().map(|name| {
            if is_no_column(name) { absence.into() } else { format!("{prefix} {}", format_column(name)) }
        })
    };
    let format = changes.format.map(|format| match format {
        SampleFormat::Strings => "each line is a string of characters",
        SampleFormat::Counts => "the number is a count",
        SampleFormat::Symbols => "each line is one symbol",
        _ => "every field is a symbol",
    });
    let header = changes.header.filter(|_| !changes.requires_table()).map(|header| match header {
        Header::Present => "the first line is a header",
        Header::Absent => "the first line is a string",
    });
    let spells = changes.spells.map(|spells| match spells {
        Spells::Expand => "the number is a duration",
        Spells::Once => "each state occurs once",
        Spells::Literal => "each pair is one symbol",
    });
    let date_order = changes.date_order.map(|order| match order {
        DateOrder::DayFirst => "the day comes first",
        DateOrder::MonthFirst => "the month comes first",
        DateOrder::YearFirst => "the year comes first",
    });
    let row_order = changes.row_order.map(|order| match order {
        RowOrder::OldestFirst => "the oldest event comes first",
        RowOrder::NewestFirst => "the newest event comes first",
    });
    let lifecycle = changes.lifecycle.map(|lifecycle| match lifecycle {
        Lifecycle::Join => "transitions are appended to the names",
        _ => "every event is kept",
    });
    let parts = [
        changes.sheet.as_deref().map(|name| format!("the sheet {}", quote_excerpt(name))),
        changes.encoding.as_deref().map(|label| format!("the encoding {label}")),
        describe_column(&changes.id_column, "ids in", "the first field is a symbol"),
        describe_column(&changes.sequence_column, "sequences in", ""),
        changes.step_columns.as_deref().map(|range| format!("time steps in the columns {range}")),
        describe_column(&changes.case_column, "cases in", "one long sequence"),
        changes.activity_columns.first().map(|name| format!("activities in {}", format_column(name))),
        describe_column(&changes.time_column, "sorted by", "in the order of the file")
            .filter(|_| row_order.is_none()),
        describe_column(&changes.label_column, "labels in", ""),
        describe_column(
            &changes.count_column,
            "counts in",
            if changes.sequence_column.is_some() { "" } else { "each row counts once" },
        ),
    ];
    let fixed_parts =
        [format, header, spells, date_order, row_order, lifecycle].map(|part| part.map(String::from));
    parts.into_iter().chain(fixed_parts).flatten().filter(|part| !part.is_empty()).collect()
}
