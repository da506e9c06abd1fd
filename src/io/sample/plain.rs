//! Reads one string per line, as characters or as tokens, optionally after an id.

use crate::Result;
use crate::io::sample::builder::SampleBuilder;
use crate::io::sample::diagnostic::Diagnostic;
use crate::io::sample::line_ids::{FIRST_COLUMN, split_id};
use crate::io::sample::missing_values::{MissingValueFilter, is_missing_word};
use crate::io::sample::report::ParseStep;
use crate::io::text::{attach_line, probe_lines, split_lines};
use crate::sample::alphabet::{Splitting, Symbol};
use crate::sample::csv_fields::unquote_field;
use crate::sample::option_values::{BlankLines, SampleFormat};
use crate::sample::options::NO_COLUMN;
use crate::sample::strings::Strings;
use crate::sample::table::{Column, ColumnRole};
use crate::sample::text::trim_text;
use crate::sample::tokenizer::Tokenizer;
use crate::sample::vocabulary::{Vocabulary, has_word};

/// A single line with this many tokens may be a pasted list of strings.
const MIN_WORD_LIST_LENGTH: usize = 5;
const COMMENT_MARKERS: [&str; 3] = ["# ", "% ", "// "];

/// Reads the lines of `text`. If `id_delimiter` is set, each line begins with an id and that delimiter.
pub fn read_plain_lines(text: &str, id_delimiter: Option<char>, builder: &mut SampleBuilder) -> Result<()> {
    let options = builder.options;
    let format_splitting = match options.format {
        Some(SampleFormat::Strings) => Some(Splitting::Characters),
        Some(SampleFormat::Tokens) => Some(Splitting::Tokens),
        _ => None,
    };
    let mut probed_lines = probe_lines(text);
    let comment_marker = detect_comment_marker(&probed_lines).filter(|_| format_splitting.is_none());
    let is_comment = |line: &str| comment_marker.is_some_and(|marker| line.starts_with(marker));
    probed_lines.retain(|line| !is_comment(line));
    let padding = detect_padding(&probed_lines, id_delimiter)
        .filter(|_| format_splitting != Some(Splitting::Characters));
    let split_line = |line| {
        let line = trim_text(line);
        let line = padding.map_or(line, |delimiter| trim_text(line.trim_end_matches(delimiter)));
        id_delimiter.map_or(("", line), |delimiter| split_id(line, delimiter))
    };
    let probed_lines: Vec<&str> =
        probed_lines.into_iter().map(|line| split_line(line).1).filter(|line| !line.is_empty()).collect();
    // A spreadsheet may save a single column with every line in quotes.
    let unquoted_lines: Option<Vec<String>> = probed_lines.iter().map(|line| unquote_field(line)).collect();
    let probed_strings: Vec<&str> = unquoted_lines
        .as_ref()
        .map_or_else(|| probed_lines.clone(), |lines| lines.iter().map(String::as_str).collect());
    let tokenizer = builder.select_tokenizer(&probed_strings, format_splitting)?;
    let separator = tokenizer.delimiter().unwrap_or(' ') as u8;
    let has_missing_values = tokenizer != Tokenizer::Characters
        && (options.missing.is_some()
            || options.missing_value.is_some()
            || (format_splitting.is_none() && is_padded_with_missing_values(&probed_strings, &tokenizer)));
    let mut missing_values = has_missing_values.then(|| MissingValueFilter::new(options));

    let blank_lines = options.blank_lines.unwrap_or(BlankLines::Skip);
    let (mut ids, mut skipped_count, mut comment_count) = (Vec::new(), 0, 0);
    for (line_number, line) in split_lines(text) {
        if is_comment(line) {
            comment_count += 1;
            continue;
        }
        let (id, string) = split_line(line);
        if blank_lines == BlankLines::Skip && id.is_empty() && string.bytes().all(|byte| byte == separator) {
            skipped_count += 1;
            continue;
        }
        ids.extend(id_delimiter.map(|_| id.to_owned()));
        let unquoted_string =
            if unquoted_lines.is_some() || id_delimiter.is_some() { unquote_field(string) } else { None };
        let string = unquoted_string.as_deref().unwrap_or(string);
        match &mut missing_values {
            Some(filter) => tokenizer
                .visit_symbols(string, |name| filter.push_value(name, builder))
                .and_then(|()| filter.end_row(builder)),
            None => builder.push_text(string, &tokenizer),
        }
        .map_err(|error| attach_line(error, line_number))?;
        builder.end_row(1)?;
    }

    builder.resolved_options.blank_lines = Some(blank_lines);
    builder.resolved_options.format =
        Some(if tokenizer == Tokenizer::Characters { SampleFormat::Strings } else { SampleFormat::Tokens });
    builder.resolved_options.id_column = Some(id_delimiter.map_or(NO_COLUMN, |_| FIRST_COLUMN).into());
    builder.steps.push(ParseStep::Lines { tokenizer: tokenizer.clone(), has_ids: id_delimiter.is_some() });
    builder.columns.extend(id_delimiter.map(|_| Column {
        name: "id".into(),
        role: ColumnRole::Id,
        values: ids,
    }));
    if let Some(filter) = missing_values {
        filter.report(builder);
    }
    if skipped_count > 0 && options.blank_lines.is_none() {
        builder.diagnostics.push(Diagnostic::SkippedBlankLines { line_count: skipped_count });
    }
    builder
        .diagnostics
        .extend((comment_count > 0).then_some(Diagnostic::SkippedComments { line_count: comment_count }));
    builder.diagnostics.extend(padding.map(|delimiter| Diagnostic::RemovedPadding { delimiter }));
    if format_splitting.is_none() {
        report_other_readings(&probed_lines, &tokenizer, builder);
    }
    Ok(())
}

fn report_other_readings(probed_lines: &[&str], tokenizer: &Tokenizer, builder: &mut SampleBuilder) {
    builder.report_unused_separator(tokenizer);
    if builder.options.header.is_none() {
        let title = find_possible_title(probed_lines, tokenizer, &builder.rows);
        builder.diagnostics.extend(title.map(|line| Diagnostic::PossibleTitle { text: line.into() }));
    }
    // Wrapped text has several lines, but repeats few of its words.
    let (word_count, names) = (builder.rows.stored_symbol_count(), builder.interner.names());
    if tokenizer.delimiter().is_some()
        && word_count >= MIN_WORD_LIST_LENGTH * builder.rows.len()
        && (builder.rows.len() == 1 || 10 * names.len() >= 9 * word_count)
        && names.iter().any(|name| name.chars().nth(1).is_some())
        && builder.model_alphabet.is_none()
    {
        builder.diagnostics.push(Diagnostic::PossibleWordList { word_count: word_count as u64 });
    }
}

/// Detects a marker that begins a few lines of prose, and that is not a symbol of the other lines.
fn detect_comment_marker(probed_lines: &[&str]) -> Option<&'static str> {
    COMMENT_MARKERS.into_iter().find(|marker| {
        let (comments, data): (Vec<&str>, Vec<&str>) =
            probed_lines.iter().partition(|line| line.starts_with(marker));
        let has_prose = || {
            let words: Vocabulary<&str> = data.iter().flat_map(|line| line.split_whitespace()).collect();
            comments
                .iter()
                .any(|line| line.split_whitespace().any(|word| has_word(word) && !words.contains(word)))
        };
        !comments.is_empty()
            && comments.len() <= data.len()
            && !data.iter().any(|line| line.contains(marker.trim_end()))
            && has_prose()
    })
}

/// Whether all strings have the same number of tokens, because the short ones end in markers such as `NA`.
fn is_padded_with_missing_values(strings: &[&str], tokenizer: &Tokenizer) -> bool {
    let (mut width, mut padded_count, mut gap_count) = (None, 0, 0);
    for string in strings {
        let (mut length, mut is_missing, mut has_gap) = (0, false, false);
        let result = tokenizer.visit_symbols(string, |name| {
            has_gap |= is_missing && !is_missing_word(name);
            (length, is_missing) = (length + 1, is_missing_word(name));
            Ok(())
        });
        if result.is_err() || *width.get_or_insert(length) != length {
            return false;
        }
        padded_count += usize::from(is_missing);
        gap_count += usize::from(has_gap);
    }
    strings.len() > 1 && padded_count > gap_count
}

/// Finds a `#` comment, or a first line whose tokens occur in no other row.
///
/// The evidence was too weak to skip such a line or to ask about it, so it is only reported.
fn find_possible_title<'a>(
    probed_lines: &[&'a str],
    tokenizer: &Tokenizer,
    rows: &Strings,
) -> Option<&'a str> {
    let comments: Vec<&str> = probed_lines.iter().copied().filter(|line| line.starts_with("# ")).collect();
    if !comments.is_empty() && 2 * comments.len() < probed_lines.len() {
        return Some(comments[0]);
    }
    // Symbols are numbered in order of first occurrence, so the first row has the smallest ones.
    let max_first_symbol = rows.iter().next().and_then(|(first_row, _)| first_row.iter().max());
    let is_first_row_disjoint =
        |&max: &Symbol| rows.iter().skip(1).all(|(row, _)| row.iter().all(|&symbol| symbol > max));
    probed_lines.first().copied().filter(|_| {
        *tokenizer != Tokenizer::Characters
            && rows.len() > 3
            && max_first_symbol.is_some_and(is_first_row_disjoint)
    })
}

/// Detects the delimiter with which a spreadsheet has written empty rows, or empty columns after the strings.
fn detect_padding(probed_lines: &[&str], id_delimiter: Option<char>) -> Option<char> {
    [',', ';'].into_iter().find(|&delimiter| {
        let delimited_lines: Vec<&str> =
            probed_lines.iter().map(|line| trim_text(line)).filter(|line| line.contains(delimiter)).collect();
        let are_all_delimited = delimited_lines.len() == probed_lines.len();
        let mut contents = delimited_lines.iter().map(|line| line.trim_end_matches(delimiter));
        let is_padded = |line: &&str| line.ends_with(delimiter);
        let has_empty_row =
            contents.clone().any(str::is_empty) && 2 * delimited_lines.len() > probed_lines.len();
        let is_common = are_all_delimited && delimited_lines.iter().all(is_padded);
        delimited_lines.iter().any(is_padded)
            && (has_empty_row
                || is_common
                || id_delimiter == Some(delimiter)
                || contents
                    .all(|content| content.is_empty() || (are_all_delimited && !content.contains(delimiter))))
    })
}
