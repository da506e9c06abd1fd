//! Selects the read options that a model stores, and applies them to a second sample.
//!
//! A second sample may have another form than the first, as strings pasted to query a model of an event log do. Each
//! stored option therefore applies only to a file that has what the option refers to. The readers consult the stored
//! separator, id column, header, date order, row order and lifecycle themselves, because those depend on the values.

use crate::io::sample::counts::has_counts;
use crate::io::sample::fasta::is_fasta;
use crate::io::sample::fastq::is_fastq;
use crate::io::sample::header::find_table;
use crate::io::sample::json::is_json;
use crate::io::sample::length_prefixed::SizeHeader;
use crate::io::sample::line_fields::LineFields;
use crate::io::sample::report::{ParseReport, ParseStep};
use crate::io::sample::step_columns::parse_step_columns;
use crate::io::sample::xes::is_xes;
use crate::io::text::probe_lines;
use crate::sample::alphabet::Alphabet;
use crate::sample::option_values::{Header, SampleFormat, Separator, Spells};
use crate::sample::options::{ReadOptions, is_no_column};
use crate::sample::tokenizer::Tokenizer;

/// Returns the options to store: those that the caller passed, and those detected ones that a smaller file of the
/// same form might not reveal. A file of plain strings, tokens or counts has none.
///
/// `keep_label` is omitted, because a model of normal strings must score strings with every label.
pub fn select_stored_options(explicit: &ReadOptions, report: &ParseReport) -> ReadOptions {
    use SampleFormat::*;
    let resolved_options = report.options.clone();
    let mut stored_options = ReadOptions {
        format: explicit
            .format
            .filter(|format| matches!(format, Strings | Tokens | Counts | Symbols | Words)),
        splitting: None,
        keep_label: None,
        preprocessed: None,
        encoding: resolved_options.encoding,
        sheet: resolved_options.sheet.filter(|_| report.sheets.len() > 1),
        separator: explicit
            .separator
            .clone()
            .or(resolved_options.separator.filter(|separator| matches!(separator, Separator::Text(_)))),
        spells: explicit.spells.or(resolved_options.spells.filter(|&spells| spells != Spells::Literal)),
        date_order: resolved_options.date_order.filter(|_| report.is_date_order_known),
        filter: resolved_options.filter,
        recode: resolved_options.recode,
        ..explicit.clone()
    };
    let get_column = |name: Option<String>| name.filter(|name| !is_no_column(name));
    match resolved_options.format {
        Some(Events) => {
            (stored_options.case_column, stored_options.activity_columns) =
                (resolved_options.case_column, resolved_options.activity_columns)
        }
        Some(Sequences)
            if report.columns.len()
                > 1 + usize::from(get_column(resolved_options.count_column.clone()).is_some()) =>
        {
            stored_options.sequence_column = resolved_options.sequence_column;
            stored_options.count_column =
                stored_options.count_column.or(get_column(resolved_options.count_column));
        }
        Some(Wide) => {
            (stored_options.format, stored_options.step_columns) = (
                Some(Wide),
                resolved_options
                    .step_columns
                    .filter(|_| explicit.step_columns.is_some() || !report.has_named_steps),
            )
        }
        Some(Strings | Tokens) => {
            stored_options.id_column = stored_options.id_column.or(get_column(resolved_options.id_column));
            stored_options.missing = resolved_options.missing;
        }
        _ => {}
    }
    let has_lines = report
        .steps
        .iter()
        .any(|step| matches!(step, ParseStep::Lines { .. } | ParseStep::CountedLines { .. }));
    if resolved_options.header == Some(if has_lines { Header::Present } else { Header::Absent })
        && matches!(resolved_options.format, Some(Strings | Tokens | Counts | Sequences | Events | Wide))
    {
        stored_options.header = resolved_options.header;
    }
    stored_options
}

/// Fills the unset `options` with the stored options of `alphabet` that apply to a file like `text`.
pub fn inherit_options(text: &str, options: &ReadOptions, alphabet: &Alphabet) -> ReadOptions {
    let Some(stored_options) = alphabet.read_options() else { return options.clone() };
    let is_window_inherited = options.window.is_none();
    let mut inherited_options = ReadOptions {
        window: stored_options.window,
        stride: stored_options.stride.filter(|_| is_window_inherited),
        blank_lines: stored_options.blank_lines,
        missing: stored_options.missing,
        missing_value: stored_options.missing_value.clone(),
        filter: stored_options.filter.clone(),
        recode: stored_options.recode.clone(),
        ..ReadOptions::default()
    };
    if is_xes(text) || is_json(text) {
        let has_key = |key: &str| text.contains(&format!("\"{key}\"")) || text.contains(&format!("'{key}'"));
        inherit_columns(&mut inherited_options, &stored_options, options, has_key);
        inherited_options.classifier =
            stored_options.classifier.filter(|name| options.activity_columns.is_empty() && has_key(name));
        // An XES log has its own cases.
        if is_xes(text) {
            (inherited_options.case_column, inherited_options.sequence_column) = (None, None);
        }
    } else if !options.is_literal()
        && options.header != Some(Header::Absent)
        && let Some(table) = find_table(text, &stored_options.overlay(options))
    {
        inherit_columns(&mut inherited_options, &stored_options, options, |name| {
            table.find_named_column(name).is_some()
                || (stored_options.header != Some(Header::Absent) && table.find_column(name).is_some())
        });
        let has_steps = |text: &String| !options.requires_table() && parse_step_columns(&table, text).is_ok();
        inherited_options.step_columns = stored_options.step_columns.clone().filter(has_steps);
    } else if options.format.is_none() && !options.requires_table() && !is_fasta(text) && !is_fastq(text) {
        inherit_line_format(&mut inherited_options, &stored_options, text, alphabet);
    }
    inherited_options.overlay(options)
}

/// Inherits each stored column that the file has, unless `options` read the file as another kind of table.
fn inherit_columns(
    inherited_options: &mut ReadOptions,
    stored_options: &ReadOptions,
    options: &ReadOptions,
    has_column: impl Fn(&str) -> bool,
) {
    let inherit_column =
        |name: &Option<String>| name.clone().filter(|name| is_no_column(name) || has_column(name));
    let has_activities = stored_options.activity_columns.iter().all(|name| has_column(name));
    let has_row_per_string = options.sequence_column.is_some() || options.step_columns.is_some();
    if !has_row_per_string && has_activities {
        inherited_options.activity_columns = stored_options.activity_columns.clone();
        inherited_options.case_column = inherit_column(&stored_options.case_column);
    } else if !has_row_per_string && !options.activity_columns.is_empty() {
        inherited_options.case_column = inherit_column(&stored_options.case_column);
    }
    inherited_options.sequence_column =
        inherit_column(&stored_options.sequence_column).filter(|_| !options.requires_table());
    inherited_options.id_column = inherit_column(&stored_options.id_column).filter(|_| {
        stored_options.sequence_column.is_some() || stored_options.format == Some(SampleFormat::Wide)
    });
    inherited_options.count_column = inherit_column(&stored_options.count_column);
    inherited_options.time_column = inherit_column(&stored_options.time_column);
    inherited_options.label_column =
        inherit_column(&stored_options.label_column).filter(|name| !is_no_column(name));
    inherited_options.lifecycle_column = inherit_column(&stored_options.lifecycle_column);
    inherited_options.row_order =
        stored_options.row_order.filter(|_| stored_options.time_column.as_deref().is_some_and(is_no_column));
}

/// Inherits the options of a file without column names, if the lines of `text` have the same form.
fn inherit_line_format(
    inherited_options: &mut ReadOptions,
    stored_options: &ReadOptions,
    text: &str,
    alphabet: &Alphabet,
) {
    let lines = probe_lines(text);
    if stored_options.header == Some(Header::Absent) && stored_options.requires_table() {
        let is_table = match LineFields::split(&lines) {
            Some(fields) => fields.has_unknown_column(alphabet),
            None => stored_options.step_columns.is_some() && starts_with_unknown_field(&lines, alphabet),
        };
        if is_table {
            *inherited_options = stored_options
                .clone()
                .overlay(&ReadOptions { stride: inherited_options.stride, ..inherited_options.clone() });
            (inherited_options.lifecycle, inherited_options.encoding) = (None, None);
        }
        return;
    }
    let is_symbol = |line: &&str| {
        alphabet.names().iter().any(|name| name == line.trim())
            || Tokenizer::detect(&[line], None, None) == Tokenizer::Characters
    };
    let has_size_header = || SizeHeader::find(text).is_some_and(|header| header.is_certain());
    inherited_options.format = stored_options.format.filter(|format| match format {
        SampleFormat::Symbols => lines.iter().all(is_symbol),
        SampleFormat::Counts => has_counts(&lines, alphabet),
        SampleFormat::Strings | SampleFormat::Tokens => {
            !has_size_header()
                && !has_counts(&lines, alphabet)
                && stored_options.header != Some(Header::Present)
                && stored_options.id_column.is_none()
        }
        _ => *format == SampleFormat::Words,
    });
}

fn starts_with_unknown_field(lines: &[&str], alphabet: &Alphabet) -> bool {
    let is_unknown = |line: &&str| {
        let field = line.split(['\t', ';', ',', '|', ' ']).next().unwrap_or_default();
        alphabet.names().iter().all(|name| !name.starts_with(field))
    };
    lines.iter().all(is_unknown)
}
