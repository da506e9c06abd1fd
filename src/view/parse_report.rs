//! The wording of a parse report, and the form in which the page, the npm API and `info --json` receive it.

use std::fmt;

use serde::Serialize;

use crate::error::read_choices::PreviewRow;
use crate::formatting::{format_integer, pluralize, quote_excerpt};
use crate::io::sample::diagnostic::LabelCount;
use crate::io::sample::report::{ParseReport, ParseStep};
use crate::sample::option_values::Spells;
use crate::sample::options::ReadOptions;
use crate::sample::table::Sample;
use crate::sample::tokenizer::Tokenizer;
use crate::view::diagnostics::{DiagnosticView, describe_separator};

// The serialised field names of this struct are a public interface.

/// How a sample was parsed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(rename = "ParseReport"))]
pub struct ParseReportView {
    /// A summary, such as "1,050 strings over 16 symbols, grouped by Case ID".
    pub sentence: String,
    /// Input that was skipped, pooled or ambiguous.
    #[cfg_attr(feature = "wasm", tsify(type = "Diagnostic[]"))]
    pub notices: Vec<DiagnosticView>,
    /// The options that were used, including detected values. Those that do not apply to the format are unset.
    pub options: ReadOptions,
    /// The number of strings, weighted by row counts.
    #[serde(rename = "strings")]
    pub string_count: u64,
    /// The number of symbols, weighted by row counts.
    #[serde(rename = "symbols")]
    pub symbol_count: u64,
    /// The names of the symbols that occur.
    pub alphabet: Vec<String>,
    /// The names of the symbols that the file declares but does not use.
    pub unused_symbols: Vec<String>,
    /// The columns of a table, or the event attributes of an XES log.
    pub columns: Vec<String>,
    /// The sheets of a workbook that have data.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sheets: Vec<String>,
    /// The classifiers that an XES log declares.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classifiers: Vec<String>,
    /// The labels with their numbers of strings, counted before `keep_label` is applied.
    pub labels: Vec<LabelCount>,
    /// The first rows.
    pub preview: Vec<PreviewRow>,
}

impl ParseReportView {
    pub fn new(sample: &Sample, report: ParseReport) -> Self {
        ParseReportView {
            sentence: report.to_string(),
            notices: report.diagnostics.iter().map(DiagnosticView::from).collect(),
            options: report.options,
            string_count: report.string_count,
            symbol_count: report.symbol_count,
            alphabet: report.used_symbols,
            unused_symbols: report.unused_symbols,
            columns: report.columns,
            sheets: report.sheets,
            classifiers: report.classifiers,
            labels: report.labels,
            preview: sample.create_preview(),
        }
    }
}

impl fmt::Display for ParseReport {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let alphabet_size = pluralize(self.used_symbols.len() as u64, "symbol");
        write!(formatter, "{} over {alphabet_size}", pluralize(self.string_count, "string"))?;
        self.steps.iter().try_for_each(|step| write!(formatter, ", {}", describe_step(step)))
    }
}

fn describe_step(step: &ParseStep) -> String {
    match step {
        ParseStep::Decode { encoding } => format!("decoded as {encoding}"),
        ParseStep::SelectSheet { name } => format!("in the sheet {}", quote_excerpt(name)),
        ParseStep::Lines { tokenizer, has_ids } => {
            format!(
                "one per line{}, {}",
                if *has_ids { " after an id" } else { "" },
                describe_tokenizer(tokenizer)
            )
        }
        ParseStep::CountedLines { line_count, tokenizer } => {
            format!("from {} with counts, {}", pluralize(*line_count, "line"), describe_tokenizer(tokenizer))
        }
        ParseStep::LengthPrefixed { format } => format!("in {} format", format.length_prefixed_name()),
        ParseStep::SequenceTable { sequence_column, count_column, tokenizer } => format!(
            "from the column {}{}, {}",
            quote_excerpt(sequence_column),
            describe_count_column(count_column),
            describe_tokenizer(tokenizer)
        ),
        ParseStep::WideTable { first_column, last_column, column_count, count_column } => format!(
            "with {} in the columns {} to {}{}",
            pluralize(*column_count, "time step"),
            quote_excerpt(first_column),
            quote_excerpt(last_column),
            describe_count_column(count_column)
        ),
        ParseStep::EventTable { case_columns, activity_columns, time_columns, is_reversed } => format!(
            "{}, named by {}, {}",
            if case_columns.is_empty() {
                "as one sequence".into()
            } else {
                format!("grouped by {}", case_columns.join(" + "))
            },
            activity_columns.join(" + "),
            match (time_columns.join(" + "), is_reversed) {
                (columns, false) if columns.is_empty() => "in the file's order".into(),
                (columns, true) if columns.is_empty() => "in the reverse of the file's order".into(),
                (columns, false) => format!("ordered by {columns}"),
                (columns, true) =>
                    format!("ordered by {columns}, with ties in the reverse of the file's order"),
            }
        ),
        ParseStep::Xes { activity_keys, time_key } => format!(
            "from the traces of an XES log, named by {}{}",
            activity_keys.join(" + "),
            time_key.as_ref().map_or(String::new(), |key| format!(", ordered by {key}"))
        ),
        ParseStep::Fasta => "from FASTA records".into(),
        ParseStep::Fastq => "from FASTQ records".into(),
        ParseStep::Spmf => "in SPMF format, each itemset a symbol".into(),
        ParseStep::SymbolLines => "with one symbol per line".into(),
        ParseStep::Words => "one per word, each character a symbol".into(),
        ParseStep::RemoveMissingValues { value_count } => {
            format!("excluding {}", pluralize(*value_count, "missing value"))
        }
        ParseStep::Json { has_counts, tokenizer } => {
            let counts = if *has_counts { " with counts" } else { "" };
            match tokenizer {
                Some(tokenizer) => format!("from JSON strings{counts}, {}", describe_tokenizer(tokenizer)),
                None => format!("from JSON lists{counts}"),
            }
        }
        ParseStep::KeepCompletions { removed_event_count } => {
            format!("excluding {}", pluralize(*removed_event_count, "non-completion event"))
        }
        ParseStep::JoinLifecycle => "with lifecycle transitions appended to the names".into(),
        ParseStep::KeepLabel { label } => format!("only those labelled {}", quote_excerpt(label)),
        ParseStep::Preprocess(step) => step.to_string(),
        ParseStep::SplitWindows { window, stride } => {
            let windows = format!("split into windows of {}", format_integer(u64::from(*window)));
            if stride < window {
                format!("{windows} with a stride of {}", format_integer(u64::from(*stride)))
            } else {
                windows
            }
        }
    }
}

fn describe_count_column(column: &Option<String>) -> String {
    column.as_ref().map_or(String::new(), |column| format!(" with counts from {}", quote_excerpt(column)))
}

fn describe_tokenizer(tokenizer: &Tokenizer) -> String {
    match tokenizer {
        Tokenizer::Characters => "each character a symbol".into(),
        Tokenizer::List(_) => "each a list of symbols".into(),
        Tokenizer::Tokens(separator) => format!("split at {}", describe_separator(separator, true)),
        Tokenizer::Spells(Spells::Expand) => "each state repeated for its duration".into(),
        Tokenizer::Spells(Spells::Once) => "each spell a symbol, without its duration".into(),
        Tokenizer::Spells(Spells::Literal) => "each pair a symbol".into(),
    }
}
