//! Splits a single line into fields, with CSV quoting.
//!
//! Quoted fields are parsed by `csv-core`, the parser of the `csv` crate that reads tables. A line of tokens
//! is more permissive than a table: spaces may precede an opening quote, and a quote that is not part of a
//! well-formed quoted field is an ordinary character.

use std::borrow::Cow;
use std::cell::RefCell;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};
use rustc_hash::FxHashMap;

use crate::sample::text::trim_text;

/// A byte that never occurs in UTF-8, so that the parser treats its whole input as one record.
const RECORD_TERMINATOR: u8 = 0xff;

thread_local! {
    /// One parser per delimiter, because building its transition table costs far more than parsing a field.
    static PARSERS: RefCell<FxHashMap<u8, Reader>> = RefCell::default();
}

/// Yields the trimmed and unquoted fields of `line`. The `delimiter` must be ASCII.
pub fn split_fields(line: &str, delimiter: char) -> impl Iterator<Item = Cow<'_, str>> {
    let mut remainder = Some(line);
    std::iter::from_fn(move || {
        let text = remainder?;
        if let Some((field, rest)) = parse_quoted_field(text.trim_start_matches(' '), delimiter) {
            remainder = (!rest.is_empty() || text.ends_with(delimiter)).then_some(rest);
            return Some(field.into());
        }
        let end = text.bytes().position(|byte| byte == delimiter as u8);
        remainder = end.map(|end| &text[end + 1..]);
        Some(trim_text(&text[..end.unwrap_or(text.len())]).into())
    })
}

/// Returns the trimmed content of `text` if it is a single quoted field.
pub fn unquote_field(text: &str) -> Option<String> {
    parse_quoted_field(text, ',').filter(|(_, rest)| rest.is_empty()).map(|(content, _)| content)
}

/// Whether each field of `record` that begins with a quote also ends with one. Any other quote is an ordinary
/// character, as in `5" disk`.
pub fn has_valid_quoting(record: &str, delimiter: u8) -> bool {
    let (bytes, mut is_quoted, mut is_escaped) = (record.as_bytes(), false, false);
    for (offset, _) in bytes.iter().enumerate().filter(|&(_, &byte)| byte == b'"') {
        match bytes.get(offset + 1) {
            _ if !is_quoted => is_quoted = offset == 0 || bytes[offset - 1] == delimiter,
            _ if is_escaped => is_escaped = false,
            Some(b'"') => is_escaped = true,
            _ if bytes[offset + 1..]
                .iter()
                .find(|&&byte| byte != b' ' || byte == delimiter)
                .is_none_or(|&byte| byte == delimiter) =>
            {
                is_quoted = false;
            }
            _ => return false,
        }
    }
    !is_quoted
}

/// Encloses `text` in quotes, and doubles the quotes that it contains.
pub fn quote_field(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// If `text` begins with a well-formed quoted field, returns its trimmed content and the text after its
/// delimiter.
fn parse_quoted_field(text: &str, delimiter: char) -> Option<(String, &str)> {
    if !text.starts_with('"') {
        return None;
    }
    let (content, source_length, has_delimiter) = read_first_field(text, delimiter as u8);
    let source = text[..source_length].trim_end_matches(' ');
    // The parser accepts any input. The field is well-formed if it ends with its closing quote, and every
    // quote in its content was doubled.
    let count_quotes = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'"').count();
    if !source.ends_with('"') || count_quotes(source.as_bytes()) != 2 * count_quotes(&content) + 2 {
        return None;
    }
    let content = trim_text(str::from_utf8(&content).expect("only ASCII quotes were removed")).to_owned();
    let rest = &text[source_length + usize::from(has_delimiter)..];
    Some((content, if delimiter == ' ' { rest.trim_start_matches(' ') } else { rest }))
}

/// Returns the content of the first field of `text`, its length in `text`, and whether a delimiter follows.
fn read_first_field(text: &str, delimiter: u8) -> (Vec<u8>, usize, bool) {
    PARSERS.with_borrow_mut(|parsers| {
        let parser = parsers.entry(delimiter).or_insert_with(|| {
            ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(RECORD_TERMINATOR)).build()
        });
        parser.reset();
        let (mut content, mut buffer, mut offset) = (Vec::new(), [0; 128], 0);
        while offset < text.len() {
            let (result, read_count, written_count) =
                parser.read_field(&text.as_bytes()[offset..], &mut buffer);
            content.extend_from_slice(&buffer[..written_count]);
            offset += read_count;
            if matches!(result, ReadFieldResult::Field { .. }) {
                return (content, offset - 1, true);
            }
        }
        (content, offset, false)
    })
}
