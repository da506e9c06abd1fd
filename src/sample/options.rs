//! Options for reading a sample. Their serialised names are stored with users' work and must not change.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::read_choices::CandidateReading;
use crate::sample::alphabet::{Alphabet, Splitting};
use crate::sample::case_filter::CaseFilter;
use crate::sample::option_values::{
    BlankLines, DateOrder, Header, Lifecycle, MissingValues, RowOrder, SampleFormat, Separator, Spells,
};
use crate::sample::recoding::Recoding;

/// The value of a column option that disables the column.
pub(crate) const NO_COLUMN: &str = "none";

/// Options for reading a sample. An option that is unset is detected from the file.
///
/// A column is given by its name, or by its number from 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(default)]
pub struct ReadOptions {
    /// The label of the text encoding, such as `windows-1252`. It defaults to UTF-8, and a byte-order mark overrides it.
    pub encoding: Option<String>,
    /// The name or the 1-based number of a workbook's sheet.
    pub sheet: Option<String>,
    /// The file format.
    pub format: Option<SampleFormat>,
    /// Whether the first line is a header or a title.
    pub header: Option<Header>,
    /// Whether strings are split into characters or into tokens.
    pub splitting: Option<Splitting>,
    /// The text between tokens: `space`, `tab`, `comma`, `semicolon`, or any other text.
    #[cfg_attr(feature = "wasm", tsify(type = "string | undefined"))]
    pub separator: Option<Separator>,
    /// How run-length notation such as `(a,3)-(b,2)` is read.
    pub spells: Option<Spells>,
    /// Whether blank lines are skipped, which is the default, or are empty strings.
    pub blank_lines: Option<BlankLines>,
    /// The column that contains a whole sequence in each row.
    pub sequence_column: Option<String>,
    /// The columns of a wide table that are time steps: `FIRST:LAST`, or a comma-separated list of columns and ranges.
    pub step_columns: Option<String>,
    /// How missing values among the time steps are handled. By default, those at either end are removed.
    pub missing: Option<MissingValues>,
    /// The text that marks a missing value, instead of `NA` and the other usual markers.
    pub missing_value: Option<String>,
    /// The column that identifies each sequence, `"1"` if each line begins with an id, or `"none"`.
    pub id_column: Option<String>,
    /// The column that contains each sequence's count, or `"none"`.
    pub count_column: Option<String>,
    /// The column that identifies each event's case, or `"none"` to read a single sequence.
    pub case_column: Option<String>,
    /// The columns or XES attributes that name an event. Several values are joined into one symbol.
    pub activity_columns: Vec<String>,
    /// The classifier of an XES log whose attributes name an event, unless `activity_columns` is set.
    pub classifier: Option<String>,
    /// The column by which each case's events are sorted, or `"none"` to keep the file order.
    pub time_column: Option<String>,
    /// How an ambiguous date such as 01/02/2024 is interpreted.
    pub date_order: Option<DateOrder>,
    /// Whether the rows of an event table run from the oldest event to the newest, or the reverse.
    pub row_order: Option<RowOrder>,
    /// The column or XES attribute that contains the lifecycle transitions, or `"none"`.
    pub lifecycle_column: Option<String>,
    /// How lifecycle transitions are handled. By default, every event is kept.
    pub lifecycle: Option<Lifecycle>,
    /// The column or XES trace attribute that contains each string's label, or `"none"`.
    pub label_column: Option<String>,
    /// If set, only the strings with this label are kept.
    pub keep_label: Option<String>,
    /// The conditions that a string must satisfy to be kept.
    pub filter: Option<CaseFilter>,
    /// The changes to the symbols of the kept strings.
    pub recode: Option<Recoding>,
    /// If true, the file already contains the result of `filter` and `recode`, as the sample of a link does. They
    /// are then only stored for second samples.
    pub preprocessed: Option<bool>,
    /// If set, each string is split into windows of this many symbols.
    pub window: Option<u32>,
    /// The distance between the starts of consecutive windows. It defaults to `window`.
    pub stride: Option<u32>,
}

/// Whether the value of a column option disables the column.
pub(crate) fn is_no_column(value: &str) -> bool {
    matches!(value, NO_COLUMN | "")
}

impl ReadOptions {
    /// Returns the options that are set, as a JSON object.
    pub(crate) fn to_sparse_json(&self) -> Value {
        let mut fields = serde_json::json!(self);
        if let Some(fields) = fields.as_object_mut() {
            fields.retain(|_, value| {
                !value.is_null() && value.as_array().is_none_or(|items| !items.is_empty())
            });
        }
        fields
    }

    /// Returns these options, with each one that is set in `changes` replaced.
    pub(crate) fn overlay(&self, changes: &ReadOptions) -> ReadOptions {
        let mut fields = self.to_sparse_json();
        if let (Some(fields), Value::Object(changes)) = (fields.as_object_mut(), changes.to_sparse_json()) {
            fields.extend(changes);
        }
        // Only an empty `Separator::Text` does not survive serialisation.
        serde_json::from_value(fields).unwrap_or_else(|_| changes.clone())
    }

    /// Whether the format says that every line is a string, so that nothing is skipped.
    pub(crate) fn is_literal(&self) -> bool {
        matches!(self.format, Some(SampleFormat::Strings | SampleFormat::Tokens))
    }

    /// Whether an option names a column that only a table can have.
    pub(crate) fn requires_table(&self) -> bool {
        self.sequence_column.is_some()
            || self.step_columns.is_some()
            || self.case_column.is_some()
            || !self.activity_columns.is_empty()
    }

    /// Returns the columns that a table must have, with only the first of its time steps.
    pub(crate) fn list_required_columns(&self) -> Vec<&str> {
        let first_step = self
            .step_columns
            .as_deref()
            .and_then(|range| range.split([':', ',']).find(|name| !name.is_empty()));
        let names =
            [&self.sequence_column, &self.case_column].into_iter().flatten().chain(&self.activity_columns);
        names.map(String::as_str).chain(first_step).filter(|name| !is_no_column(name)).collect()
    }
}

impl CandidateReading {
    pub(crate) fn new(changes: &ReadOptions) -> Self {
        CandidateReading { changes: changes.to_sparse_json().to_string(), ..CandidateReading::default() }
    }

    /// The options that select this reading. All others are unset.
    pub fn changes(&self) -> ReadOptions {
        serde_json::from_str(&self.changes).unwrap_or_default()
    }

    /// Changes the `options` that caused the error so that they select this reading.
    pub fn apply_to(&self, options: &mut ReadOptions) {
        *options = options.overlay(&self.changes());
    }
}

impl Alphabet {
    /// The options with which the sample of this alphabet was read, unless its format left nothing to choose.
    ///
    /// A model file stores them, and [`Sample::read_for`](crate::sample::Sample::read_for) applies them.
    pub fn read_options(&self) -> Option<ReadOptions> {
        serde_json::from_str(self.stored_options.as_deref()?).ok()
    }

    /// Replaces the read options. If none of `options` is set, nothing is stored.
    pub(crate) fn set_read_options(&mut self, options: &ReadOptions) {
        self.stored_options =
            (*options != ReadOptions::default()).then(|| options.to_sparse_json().to_string().into());
    }
}
