//! Reads JSON and JSON Lines: arrays of symbols, strings, strings with counts, or objects as table rows.
//!
//! Values remain slices of the text until they are needed, so memory use stays close to the file size.

use serde_json::value::RawValue;

use crate::error::limit::Limit;
use crate::error::read::ReadErrorKind;
use crate::io::sample::builder::{SampleBuilder, check_row_count};
use crate::io::sample::column_roles::ColumnRoles;
use crate::io::sample::integer::parse_count;
use crate::io::sample::json_object::parse_entries;
use crate::io::sample::report::ParseStep;
use crate::io::sample::table::{Table, TableBody};
use crate::io::text::{attach_line, find_line_number, get_offset, split_nonblank_lines};
use crate::sample::alphabet::Splitting;
use crate::sample::json_value::{
    decode_symbol_name, decode_value, is_array, is_number, is_object, is_string, visit_array_symbols,
};
use crate::sample::limits::{MAX_BYTES, MAX_SYMBOLS};
use crate::sample::option_values::SampleFormat;
use crate::sample::table::{Column, ColumnRole};
use crate::{Error, Result};

/// The maximum number of distinct keys in the objects of a table.
const MAX_KEYS: u64 = 1000;
/// The maximum number of rows from which the tokenizer is detected.
const MAX_PROBED_ROWS: usize = 512;

pub enum JsonContent<'a> {
    Table(Table<'a>),
    Rows(JsonRows<'a>),
}

/// The parts of a JSON sample that is not a table. A part that the file omits is empty.
#[derive(Default)]
pub struct JsonRows<'a> {
    /// Arrays of symbols, or strings to tokenize.
    strings: Vec<&'a RawValue>,
    counts: Vec<&'a RawValue>,
    ids: Vec<String>,
    alphabet: Vec<&'a RawValue>,
    splitting: Option<Splitting>,
}

/// Whether `text` begins like JSON. This excludes samples whose symbols are brackets.
pub fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    let content = text.trim_start_matches(|c: char| "[]{},".contains(c) || c.is_whitespace());
    let is_number_array = || {
        let after_number = content.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-').trim_start();
        text.starts_with('[') && after_number.starts_with([',', ']'])
    };
    match content.chars().next() {
        _ if !text.starts_with(['[', '{']) => false,
        Some('"') => true,
        Some('0'..='9' | '-') => is_number_array() && (parse_values(text).is_ok() || text.contains(',')),
        Some(_) => false,
        None => {
            split_nonblank_lines(text).count() == 1
                && parse_values(text).is_ok_and(|values| values.len() == 1)
        }
    }
}

/// Splits `text` into its top-level values, and validates their syntax.
fn parse_values(text: &str) -> Result<Vec<&RawValue>> {
    // A slice uses more memory than a short value does in the file, so the values are counted first.
    let quoted_comma_count: usize =
        text.split('"').skip(1).step_by(2).map(|string| string.matches(',').count()).sum();
    let separator_count =
        memchr::memchr_iter(b',', text.as_bytes()).count().saturating_sub(quoted_comma_count);
    Error::check_limit(Limit::JsonValueCount, separator_count as u64, 2 * MAX_SYMBOLS)?;
    let mut values = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        values.push(value.map_err(convert_json_error)?);
        check_row_count(values.len() as u64)?;
    }
    Ok(values)
}

fn convert_json_error(error: serde_json::Error) -> Error {
    let (line, column, message) = (error.line(), error.column(), error.to_string());
    // serde_json appends its own position, which does not account for skipped boilerplate lines.
    let detail = message.trim_end_matches(&format!(" at line {line} column {column}")).into();
    ReadErrorKind::MalformedJson { column, detail }.at_line(line)
}

fn parse_array(value: &RawValue) -> Option<Vec<&RawValue>> {
    is_array(value).then(|| serde_json::from_str(value.get()).ok())?
}

/// Determines the structure of a JSON or JSON Lines sample.
pub fn parse_json(text: &str) -> Result<JsonContent<'_>> {
    let mut rows = parse_values(text)?;
    if let [root] = rows[..] {
        match parse_array(root) {
            // A single array of numbers is one row. Any other array is the list of rows.
            Some(items) if items.is_empty() || !items.iter().all(|item| is_number(item)) => rows = items,
            None if is_object(root) => return interpret_object(text, root),
            _ => {}
        }
    }
    interpret_rows(text, rows)
}

/// Interprets `rows` as the objects of a table, as `[string, count]` pairs, or as strings.
fn interpret_rows<'a>(text: &'a str, rows: Vec<&'a RawValue>) -> Result<JsonContent<'a>> {
    if rows.first().is_some_and(|row| is_object(row)) {
        let mut header: Vec<String> = Vec::new();
        // A row that is not an object is reported with its line number when the table is read.
        for (key, _) in rows.iter().flat_map(|row| parse_entries(row).unwrap_or_default()) {
            let key = decode_value(key)?;
            if !header.iter().any(|name| *name == key) {
                header.push(key.into());
                Error::check_limit(Limit::JsonKeyCount, header.len() as u64, MAX_KEYS)?;
            }
        }
        Error::check_limit(Limit::JsonCellCount, rows.len() as u64 * header.len() as u64, MAX_BYTES)?;
        return Ok(JsonContent::Table(Table { text, header, body: TableBody::Objects(rows) }));
    }
    let parse_pair = |row: &&'a RawValue| match parse_array(row)?[..] {
        [string, count] if !is_number(string) && is_number(count) => Some((string, count)),
        _ => None,
    };
    let pairs: Option<(Vec<_>, Vec<_>)> = rows.iter().map(parse_pair).collect();
    let (strings, counts) = pairs.unwrap_or((rows, Vec::new()));
    Ok(JsonContent::Rows(JsonRows { strings, counts, ..JsonRows::default() }))
}

/// Interprets a root object as a map from strings to counts, as the explicit form with a `strings` field, as a
/// wrapper around a list of rows, as a single table row, or as a map from ids to strings.
fn interpret_object<'a>(text: &'a str, object: &'a RawValue) -> Result<JsonContent<'a>> {
    let (keys, values): (Vec<_>, Vec<_>) = parse_entries(object)?.into_iter().unzip();
    if values.iter().all(|value| is_number(value)) {
        return Ok(JsonContent::Rows(JsonRows { strings: keys, counts: values, ..JsonRows::default() }));
    }
    let names = keys.iter().map(|key| Ok(decode_value(key)?.into_owned())).collect::<Result<Vec<_>>>()?;
    let get_field = |field: &str| names.iter().position(|name| name == field).map(|index| values[index]);
    if get_field("format").is_some_and(|format| format.get().starts_with("\"pfalab")) {
        return Err(ReadErrorKind::NotASample.into());
    }
    if let Some(strings) =
        get_field("strings").and_then(parse_array).filter(|rows| !rows.iter().any(|row| is_object(row)))
    {
        let get_array = |field| get_field(field).and_then(parse_array).unwrap_or_default();
        return Ok(JsonContent::Rows(JsonRows {
            strings,
            counts: get_array("counts"),
            alphabet: get_array("alphabet"),
            splitting: get_field("splitting").and_then(|value| serde_json::from_str(value.get()).ok()),
            ids: Vec::new(),
        }));
    }
    let is_row_list =
        |items: &Vec<&RawValue>| items.first().is_some_and(|row| is_array(row) || is_object(row));
    let mut row_lists = values.iter().filter_map(|value| parse_array(value)).filter(is_row_list);
    if let Some(rows) = row_lists.next() {
        return match row_lists.next() {
            None => interpret_rows(text, rows),
            Some(_) => Err(ReadErrorKind::MultipleJsonLists.into()),
        };
    }
    let roles = ColumnRoles::detect(&names);
    let plural_field = roles.sequence.filter(|&index| names[index].ends_with('s'));
    match plural_field.and_then(|index| parse_array(values[index])) {
        Some(rows) if names.len() == 1 => interpret_rows(text, rows),
        _ if roles.recognized_column_count() > 0 => interpret_rows(text, vec![object]),
        _ => Ok(JsonContent::Rows(JsonRows { strings: values, ids: names, ..JsonRows::default() })),
    }
}

pub fn read_json_rows(text: &str, rows: JsonRows, builder: &mut SampleBuilder) -> Result<()> {
    let locate_error =
        |error, value: &RawValue| attach_line(error, find_line_number(text, get_offset(text, value.get())));
    let (string_count, counts_length) = (rows.strings.len(), rows.counts.len());
    if counts_length > 0 && counts_length != string_count {
        return Err(ReadErrorKind::JsonCountMismatch { string_count, counts_length }.into());
    }
    for value in &rows.alphabet {
        builder.interner.intern(&decode_symbol_name(value).map_err(|error| locate_error(error, value))?)?;
    }
    builder.declared_symbol_count = builder.interner.names().len();
    let probed_rows =
        rows.strings.iter().step_by(string_count / MAX_PROBED_ROWS + 1).filter(|row| is_string(row));
    let probed_strings: Vec<_> = probed_rows.filter_map(|row| decode_value(row).ok()).collect();
    let tokenizer = builder.select_tokenizer(
        &probed_strings.iter().map(|string| &**string).collect::<Vec<_>>(),
        rows.splitting,
    )?;
    for (index, row) in rows.strings.iter().enumerate() {
        let mut push_row = || {
            if is_string(row) {
                builder.push_text(&decode_value(row)?, &tokenizer)?;
            } else if !visit_array_symbols(row.get(), &mut |name| builder.push_name(name))? {
                return Err(ReadErrorKind::InvalidJsonRow { text: row.get().into() }.into());
            }
            builder.end_row(rows.counts.get(index).map_or(Ok(1), |count| parse_count(count.get()))?)
        };
        push_row().map_err(|error| locate_error(error, row))?;
    }
    if !rows.ids.is_empty() {
        builder.columns.push(Column { name: "id".into(), role: ColumnRole::Id, values: rows.ids });
    }
    builder.resolved_options.format = Some(SampleFormat::Json);
    let tokenizer = (!probed_strings.is_empty()).then_some(tokenizer);
    if tokenizer.is_none() {
        (builder.resolved_options.splitting, builder.resolved_options.separator) = (rows.splitting, None);
    }
    builder.steps.push(ParseStep::Json { has_counts: counts_length > 0, tokenizer });
    Ok(())
}
