//! The record of how a sample was parsed.

use crate::error::read_choices::PreviewRow;
use crate::io::sample::diagnostic::{Diagnostic, LabelCount};
use crate::sample::option_values::SampleFormat;
use crate::sample::options::ReadOptions;
use crate::sample::preprocessing_step::PreprocessingStep;
use crate::sample::table::Sample;
use crate::sample::tokenizer::Tokenizer;

const MAX_PREVIEW_ROWS: usize = 8;
const MAX_PREVIEW_SYMBOLS: usize = 60;

/// How a sample was parsed.
///
/// Its `Display` output is a summary, such as "1,050 strings over 16 symbols, grouped by Case ID".
#[derive(Clone, Debug, PartialEq)]
pub struct ParseReport {
    /// Input that was skipped, pooled or ambiguous.
    pub diagnostics: Vec<Diagnostic>,
    /// The options that were used, including detected values. Those that do not apply to the format are unset.
    pub options: ReadOptions,
    /// The number of strings, weighted by row counts.
    pub string_count: u64,
    /// The number of symbols, weighted by row counts.
    pub symbol_count: u64,
    /// The names of the symbols that occur.
    pub used_symbols: Vec<String>,
    /// The names of the symbols that the file declares but does not use. They belong to the alphabet.
    pub unused_symbols: Vec<String>,
    /// The columns of a table, or the event attributes of an XES log.
    pub columns: Vec<String>,
    /// The sheets of a workbook that have data.
    pub sheets: Vec<String>,
    /// The classifiers that an XES log declares.
    pub classifiers: Vec<String>,
    /// The first 1,000 labels in natural order, counted before `keep_label` is applied.
    pub labels: Vec<LabelCount>,
    pub(crate) steps: Vec<ParseStep>,
    pub(crate) is_date_order_known: bool,
    pub(crate) has_named_steps: bool,
}

/// One step from the text to the rows: the reader that was used, or a transformation of its result.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ParseStep {
    Decode {
        encoding: &'static str,
    },
    SelectSheet {
        name: String,
    },
    Lines {
        tokenizer: Tokenizer,
        has_ids: bool,
    },
    CountedLines {
        line_count: u64,
        tokenizer: Tokenizer,
    },
    LengthPrefixed {
        format: SampleFormat,
    },
    SequenceTable {
        sequence_column: String,
        count_column: Option<String>,
        tokenizer: Tokenizer,
    },
    WideTable {
        first_column: String,
        last_column: String,
        column_count: u64,
        count_column: Option<String>,
    },
    EventTable {
        case_columns: Vec<String>,
        activity_columns: Vec<String>,
        time_columns: Vec<String>,
        is_reversed: bool,
    },
    Xes {
        activity_keys: Vec<String>,
        time_key: Option<String>,
    },
    Fasta,
    Fastq,
    Spmf,
    SymbolLines,
    Words,
    RemoveMissingValues {
        value_count: u64,
    },
    /// `tokenizer` is `None` if the rows are arrays of symbols.
    Json {
        has_counts: bool,
        tokenizer: Option<Tokenizer>,
    },
    KeepCompletions {
        removed_event_count: u64,
    },
    JoinLifecycle,
    KeepLabel {
        label: String,
    },
    Preprocess(PreprocessingStep),
    SplitWindows {
        window: u32,
        stride: u32,
    },
}

impl Sample {
    /// Returns the start of the first rows.
    pub(crate) fn create_preview(&self) -> Vec<PreviewRow> {
        let rows = self.rows.iter().take(MAX_PREVIEW_ROWS).enumerate();
        rows.map(|(row, (string, count))| PreviewRow {
            id: self.id_column().map(|ids| ids.values[row].clone()),
            symbols: string
                .iter()
                .take(MAX_PREVIEW_SYMBOLS)
                .map(|&symbol| self.alphabet.name(symbol).into())
                .collect(),
            length: string.len() as u32,
            count,
        })
        .collect()
    }
}
