//! Describes the result of reading a sample in terms of flags: diagnostics, hints and candidate readings.

use std::fmt;

use serde_json::Value;

use crate::cli::status::print_status;
use crate::error::read::{ReadError, ReadErrorKind};
use crate::error::read_choices::PreviewRow;
use crate::formatting::format_integer;
use crate::io::sample::diagnostic::Diagnostic;
use crate::view::diagnostics::{DiagnosticView, SuggestionView};
use crate::view::read_choices::CandidateView;

const MAX_CANDIDATE_ROWS: usize = 3;
const MAX_CANDIDATE_SYMBOLS: usize = 10;

/// A read error, followed by the flags that resolve it.
#[derive(Debug)]
pub struct ReadErrorWithFlags(pub ReadError);

impl std::error::Error for ReadErrorWithFlags {}

impl fmt::Display for ReadErrorWithFlags {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.0)?;
        let candidates = self.0.choices.as_ref().map_or(&[][..], |choices| &choices.candidates);
        for CandidateView { label, options, sentence, preview } in candidates.iter().map(CandidateView::from)
        {
            write!(formatter, "\n  {}\n      {label}: {sentence}", format_flags(&options).trim_start())?;
            for row in preview.iter().take(MAX_CANDIDATE_ROWS) {
                write!(formatter, "\n        {}", format_preview_row(row, MAX_CANDIDATE_SYMBOLS))?;
            }
        }
        list_resolving_flags(&self.0.kind).map_or(Ok(()), |flags| write!(formatter, "\nhint: set {flags}"))
    }
}

/// Returns the flags that resolve an error, unless its candidates are all of its resolutions.
fn list_resolving_flags(kind: &ReadErrorKind) -> Option<&'static str> {
    use ReadErrorKind::*;
    Some(match kind {
        InvalidEncoding { .. } | UnknownEncoding { .. } => "--encoding LABEL",
        UnknownSheet { .. } => "--sheet NAME",
        DetectedFormatMismatch { .. } => "--format tokens",
        MissingTableHeader => "--header absent, with --case-column and --activity-column as column numbers",
        MissingSequenceColumn { .. } => {
            "--sequence-column, --step-columns, or --case-column and --activity-column"
        }
        MissingStepColumns { .. } | InvalidStepColumns { .. } => "--step-columns FIRST:LAST",
        MissingActivityColumn { .. } | UnknownEventAttribute { .. } => "--activity-column NAME",
        MissingCaseColumn { .. } => "--case-column NAME",
        InvalidTimestamp { .. } | MixedTimestampTypes { .. } => "--time-column NAME",
        MissingLifecycleColumn { .. } => "--lifecycle-column NAME",
        _ => return None,
    })
}

/// Quotes `value` for a POSIX shell, unless it needs no quotes.
fn quote_argument(value: &str) -> String {
    let is_plain = !value.is_empty() && value.chars().all(|c| c.is_alphanumeric() || "-_.:,/+".contains(c));
    if is_plain {
        value.into()
    } else {
        format!("'{}'", value.replace(char::is_control, " ").replace('\'', "'\\''"))
    }
}

fn format_flag(option: &str, value: &str) -> String {
    let name = if option == "activity_columns" { "activity-column".into() } else { option.replace('_', "-") };
    format!(" --{name} {}", quote_argument(value))
}

/// Formats a JSON object of read options as flags, each of which follows a space. Nested objects are omitted.
pub fn format_flags(options: &Value) -> String {
    let format_option = |(option, value): (&String, &Value)| match value {
        Value::String(text) => format_flag(option, text),
        Value::Number(number) => format_flag(option, &number.to_string()),
        Value::Array(items) => {
            items.iter().filter_map(Value::as_str).map(|item| format_flag(option, item)).collect()
        }
        _ => String::new(),
    };
    options.as_object().into_iter().flatten().map(format_option).collect()
}

pub fn format_preview_row(row: &PreviewRow, max_symbol_count: usize) -> String {
    let symbols = &row.symbols[..row.symbols.len().min(max_symbol_count)];
    let id = row.id.as_ref().map_or(String::new(), |id| format!("{}: ", id.escape_debug()));
    let ellipsis = if symbols.len() < row.length as usize { " …" } else { "" };
    let count = if row.count > 1 { format!("  ({})", format_integer(row.count)) } else { String::new() };
    format!("{id}{}{ellipsis}{count}", if symbols.is_empty() { "λ".into() } else { symbols.join(" · ") })
}

/// Prints each diagnostic to standard error, with the flag that applies its suggestion.
pub fn print_diagnostics(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        let DiagnosticView { text, suggestion } = diagnostic.into();
        let advice = suggestion.map_or(String::new(), |SuggestionView { label, option, value }| {
            format!(" {label} with{}", format_flag(&option, &value))
        });
        print_status(format!("{}: {text}{advice}", if diagnostic.is_warning() { "warning" } else { "note" }));
    }
}
