//! Finds the structure of a sample's text, and dispatches to the reader of that structure.

use crate::Result;
use crate::error::read::ReadErrorKind;
use crate::error::read_choices::{Ambiguity, UnsupportedFile};
use crate::io::sample::builder::SampleBuilder;
use crate::io::sample::counts::{CountStyle, detect_count_style, read_counts};
use crate::io::sample::diagnostic::Diagnostic;
use crate::io::sample::fasta::{is_fasta, read_fasta};
use crate::io::sample::fastq::{is_fastq, read_fastq};
use crate::io::sample::header::{
    assume_table, create_headerless_table, find_single_column_table, find_table,
};
use crate::io::sample::json::{JsonContent, JsonRows, is_json, parse_json, read_json_rows};
use crate::io::sample::length_prefixed::{SizeHeader, read_length_prefixed, replace_csv_delimiters};
use crate::io::sample::line_fields::{LineFields, check_last_number};
use crate::io::sample::line_ids::{FIRST_COLUMN, detect_id_delimiter, find_id_delimiter};
use crate::io::sample::plain::read_plain_lines;
use crate::io::sample::question::{create_question, read_options};
use crate::io::sample::spmf::{is_spmf, read_spmf};
use crate::io::sample::table::Table;
use crate::io::sample::table_kind::read_table;
use crate::io::sample::title::skip_title;
use crate::io::sample::unsupported::{detect_document, detect_unsupported_lines};
use crate::io::sample::word_lists::{read_symbol_lines, read_words, resembles_symbol_per_line};
use crate::io::sample::xes::{is_xes, read_xes};
use crate::io::text::{probe_lines, probe_rows, shift_line};
use crate::sample::alphabet::{Alphabet, Splitting};
use crate::sample::option_values::{Header, SampleFormat};
use crate::sample::options::{ReadOptions, is_no_column};
use crate::sample::text::is_digits;

/// The structure of a file, with the data that its detection has already parsed.
enum Layout<'a> {
    /// Lines without column names, which may have a title.
    Lines,
    LengthPrefixed(SampleFormat),
    Table(Table<'a>),
    Json(JsonRows<'a>),
    Xes,
    Fasta,
    Fastq,
    Spmf,
}

/// What each line of [`Layout::Lines`] contains.
enum LineLayout {
    /// A string, which follows an id and this delimiter if that is set.
    Plain(Option<char>),
    Counts(Option<CountStyle>),
    Symbols,
    Words,
}

pub fn read_rows(text: &str, builder: &mut SampleBuilder) -> Result<()> {
    let may_be_length_prefixed = builder.options.header != Some(Header::Absent)
        && matches!(builder.options.format, None | Some(SampleFormat::Pautomac | SampleFormat::Abbadingo));
    let space_separated = may_be_length_prefixed.then(|| replace_csv_delimiters(text)).flatten();
    let text = space_separated.as_deref().unwrap_or(text);
    match Layout::select(text, builder.options)? {
        Layout::Lines => read_lines(text, builder),
        Layout::LengthPrefixed(format) => read_length_prefixed(text, format, builder),
        Layout::Table(table) => read_table(&table, builder),
        Layout::Json(rows) => read_json_rows(text, rows, builder),
        Layout::Xes => read_xes(text, builder),
        Layout::Fasta => read_fasta(text, builder),
        Layout::Fastq => read_fastq(text, builder),
        Layout::Spmf => read_spmf(text, builder),
    }
}

impl<'a> Layout<'a> {
    /// Selects the layout that `options` require, or detects one if they do not determine it.
    fn select(text: &'a str, options: &ReadOptions) -> Result<Layout<'a>> {
        use SampleFormat::*;
        let is_header_absent = options.header == Some(Header::Absent);
        let find_table = || find_table(text, options).filter(|_| !is_header_absent);
        // `--case-column 1` refers to a position, and needs no header.
        let are_columns_numbers = || {
            let names = options.list_required_columns();
            options.header.is_none() && !names.is_empty() && names.iter().all(|name| is_digits(name))
        };
        Ok(match options.format {
            Some(Strings | Tokens | Symbols | Words) => Layout::Lines,
            Some(format @ (Pautomac | Abbadingo)) => Layout::LengthPrefixed(format),
            Some(Xes) => Layout::Xes,
            Some(Fasta) => Layout::Fasta,
            Some(Fastq) => Layout::Fastq,
            Some(Spmf) => Layout::Spmf,
            Some(Json) => Layout::from_json(text)?,
            _ if is_json(text) => Layout::from_json(text)?,
            Some(Counts) => find_table().map_or(Layout::Lines, Layout::Table),
            None if is_xes(text) => Layout::Xes,
            None if !options.requires_table() => Layout::detect(text, options)?,
            Some(Sequences | Events | Wide) | None => Layout::Table(find_table().unwrap_or_else(|| {
                if is_header_absent || are_columns_numbers() {
                    create_headerless_table(text)
                } else {
                    assume_table(text)
                }
            })),
        })
    }

    fn detect(text: &'a str, options: &ReadOptions) -> Result<Layout<'a>> {
        if let Some(kind) = detect_document(text) {
            return Err(ReadErrorKind::UnsupportedFile(kind).into());
        }
        if is_fasta(text) {
            return Ok(Layout::Fasta);
        }
        if is_fastq(text) {
            return Ok(Layout::Fastq);
        }
        if options.header != Some(Header::Absent) {
            if let Some(format) = SizeHeader::find(text).and_then(|header| header.detect_format()) {
                return Ok(Layout::LengthPrefixed(format));
            }
            if let Some(table) = find_table(text, options).or_else(|| find_single_column_table(text)) {
                return Ok(Layout::Table(table));
            }
        }
        let probed_lines = probe_lines(text);
        match detect_unsupported_lines(&probed_lines) {
            _ if is_spmf(&probed_lines) => Ok(Layout::Spmf),
            Some(kind @ UnsupportedFile::TextLog) => Err(create_question(
                ReadErrorKind::UnsupportedFile(kind),
                [read_options!(format: SampleFormat::Tokens)],
            )),
            Some(kind) => Err(ReadErrorKind::UnsupportedFile(kind).into()),
            None => Ok(Layout::Lines),
        }
    }

    fn from_json(text: &'a str) -> Result<Layout<'a>> {
        Ok(match parse_json(text)? {
            JsonContent::Table(table) => Layout::Table(table),
            JsonContent::Rows(rows) => Layout::Json(rows),
        })
    }
}

fn read_lines(text: &str, builder: &mut SampleBuilder) -> Result<()> {
    let (options, alphabet) = (builder.options, builder.model_alphabet);
    let (title, body) = skip_title(text, options, alphabet)?;
    builder.resolved_options.header = Some(if title.is_empty() { Header::Absent } else { Header::Present });
    if let Some(first_line) = title.first().filter(|_| options.header.is_none()) {
        builder
            .diagnostics
            .push(Diagnostic::SkippedHeading { text: (*first_line).into(), line_count: title.len() as u64 });
    }
    match LineLayout::select(&probe_rows(body), options, alphabet)? {
        LineLayout::Plain(id_delimiter) => read_plain_lines(body, id_delimiter, builder),
        LineLayout::Counts(style) => read_counts(body, style, builder),
        LineLayout::Symbols => read_symbol_lines(body, builder),
        LineLayout::Words => read_words(body, builder),
    }
    .map_err(|error| shift_line(error, text, body))
}

impl LineLayout {
    /// Selects the layout of `lines`, or returns an error if it is unspecified and two are plausible.
    fn select(lines: &[&str], options: &ReadOptions, alphabet: Option<&Alphabet>) -> Result<LineLayout> {
        match (options.format, options.id_column.as_deref()) {
            (Some(SampleFormat::Symbols), _) => Ok(LineLayout::Symbols),
            (Some(SampleFormat::Words), _) => Ok(LineLayout::Words),
            (Some(SampleFormat::Counts), _) => Ok(LineLayout::Counts(detect_count_style(lines, alphabet))),
            (_, Some(FIRST_COLUMN)) => Ok(LineLayout::Plain(Some(find_id_delimiter(lines)))),
            (Some(_), _) => Ok(LineLayout::Plain(None)),
            (None, id_column) => {
                LineLayout::detect(lines, id_column.is_some_and(is_no_column), options, alphabet)
            }
        }
    }

    fn detect(
        lines: &[&str],
        has_no_ids: bool,
        options: &ReadOptions,
        alphabet: Option<&Alphabet>,
    ) -> Result<LineLayout> {
        // If separators are symbols, a line has no fields.
        let has_separator_symbols = alphabet
            .is_some_and(|alphabet| alphabet.names().iter().any(|name| matches!(&**name, " " | "," | ";")));
        let has_fields = options.splitting != Some(Splitting::Characters) && !has_separator_symbols;
        let fields = LineFields::split(lines).filter(|fields| {
            has_fields && !has_no_ids && alphabet.is_none_or(|alphabet| fields.has_unknown_column(alphabet))
        });
        fields.iter().try_for_each(LineFields::check_event_log)?;
        if let Some(style) = detect_count_style(lines, alphabet) {
            return Ok(LineLayout::Counts(Some(style)));
        }
        if !has_fields {
            return Ok(LineLayout::Plain(None));
        }
        fields.iter().try_for_each(LineFields::check_sequence_table)?;
        if !has_no_ids && let Some(delimiter) = detect_id_delimiter(lines, alphabet)? {
            return Ok(LineLayout::Plain(Some(delimiter)));
        }
        check_last_number(lines, alphabet)?;
        let is_splitting_known =
            alphabet.is_some() || options.splitting.is_some() || options.separator.is_some();
        if !is_splitting_known && resembles_symbol_per_line(lines) {
            let candidates =
                [SampleFormat::Symbols, SampleFormat::Strings].map(|format| read_options!(format: format));
            return Err(create_question(Ambiguity::SymbolPerLine, candidates));
        }
        Ok(LineLayout::Plain(None))
    }
}
