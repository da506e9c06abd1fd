//! A table with named columns, stored as delimited text or as JSON objects.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

use crate::Result;
use crate::error::read::ReadErrorKind;
use crate::io::sample::column_roles::normalize_name;
use crate::io::sample::json_object::parse_entries;
use crate::io::text::{attach_line, find_line_number, get_offset};
use crate::sample::csv_fields::{has_valid_quoting, split_fields};
use crate::sample::json_value::decode_value;
use crate::sample::options::{NO_COLUMN, is_no_column};
use crate::sample::text::trim_text;

pub struct Table<'a> {
    /// The text that contains the header and the body, from which line numbers are computed.
    pub text: &'a str,
    /// The names in the file. They may be empty or repeated, and are all empty if the table has no header.
    pub header: Vec<String>,
    pub body: TableBody<'a>,
}

pub enum TableBody<'a> {
    /// If `delimiter` is a space, any run of spaces separates two cells.
    Delimited {
        rows: &'a str,
        delimiter: u8,
    },
    Objects(Vec<&'a RawValue>),
}

/// The cells of one row.
#[derive(Clone, Copy)]
pub struct TableRow<'a>(&'a StringRecord);

impl<'a> TableRow<'a> {
    /// Returns the trimmed cell at index `column`, which is empty if the row is too short.
    #[inline]
    pub fn get(self, column: usize) -> &'a str {
        self.0.get(column).map_or("", trim_text)
    }
}

impl Table<'_> {
    /// Calls `visit` with each non-empty row, and attaches the row's line number to a read error.
    pub fn visit_rows(&self, visit: &mut dyn FnMut(TableRow) -> Result<()>) -> Result<()> {
        self.visit_first_rows(usize::MAX, visit)
    }

    /// Like [`Table::visit_rows`], but stops after `max_row_count` rows.
    pub fn visit_first_rows(
        &self,
        max_row_count: usize,
        visit: &mut dyn FnMut(TableRow) -> Result<()>,
    ) -> Result<()> {
        let mut record = StringRecord::new();
        let locate_error = |error, source: &str| {
            attach_line(error, find_line_number(self.text, get_offset(self.text, source)))
        };
        match &self.body {
            TableBody::Objects(objects) => objects.iter().take(max_row_count).try_for_each(|object| {
                let result = self.fill_record(object, &mut record).and_then(|()| visit(TableRow(&record)));
                result.map_err(|error| locate_error(error, object.get()))
            }),
            &TableBody::Delimited { rows, delimiter } => {
                let mut reader = ReaderBuilder::new()
                    .has_headers(false)
                    .flexible(true)
                    .delimiter(delimiter)
                    .from_reader(rows.as_bytes());
                let to_error = |error: csv::Error| ReadErrorKind::MalformedCsv { detail: error.to_string() };
                let has_quotes = memchr::memchr(b'"', rows.as_bytes()).is_some();
                let (mut start, mut row_count) = (0, 0);
                while row_count < max_row_count && reader.read_record(&mut record).map_err(to_error)? {
                    let end = reader.position().byte() as usize;
                    let source = rows[start..end].trim_matches(['\r', '\n']);
                    start = end;
                    if has_quotes && !has_valid_quoting(source, delimiter) {
                        record = split_stray_quotes(source, delimiter)
                            .map_err(|error| locate_error(error, source))?;
                    }
                    if delimiter == b' ' && record.iter().any(str::is_empty) {
                        record = record.iter().filter(|cell| !cell.is_empty()).collect();
                    }
                    // Concatenated files repeat their header.
                    let is_header = record.iter().map(trim_text).eq(&self.header);
                    // Markdown separates the header from the rows by a line of hyphens.
                    let is_rule = delimiter == b'|'
                        && source.contains("---")
                        && source.trim_matches(['|', '-', ':', ' ']).is_empty();
                    if !is_header && !is_rule && record.iter().any(|cell| !trim_text(cell).is_empty()) {
                        row_count += 1;
                        let result = self.check_cell_count(&record).and_then(|()| visit(TableRow(&record)));
                        result.map_err(|error| locate_error(error, source))?;
                    }
                }
                Ok(())
            }
        }
    }

    /// Fills `record` with the values of a JSON `object`, in the order of the header.
    fn fill_record(&self, object: &RawValue, record: &mut StringRecord) -> Result<()> {
        let mut cells = vec![Cow::Borrowed(""); self.header.len()];
        for (key, value) in parse_entries(object)? {
            let key = decode_value(key)?;
            if let Some(column) = self.header.iter().position(|name| *name == key) {
                cells[column] = decode_value(value)?;
            }
        }
        record.clear();
        record.extend(cells);
        Ok(())
    }

    /// Rejects surplus cells, which the CSV parser accepts.
    fn check_cell_count(&self, record: &StringRecord) -> Result<()> {
        let (cell_count, column_count) = (record.len(), self.header.len());
        if cell_count > column_count
            && record.iter().skip(column_count).any(|cell| !trim_text(cell).is_empty())
        {
            return Err(ReadErrorKind::TooManyCells { cell_count, column_count }.into());
        }
        Ok(())
    }

    /// Returns the cell at index `column`, or an error if it is empty or spans several lines.
    #[inline]
    pub fn get_required_cell<'r>(&self, row: TableRow<'r>, column: usize) -> Result<&'r str> {
        let cell = row.get(column);
        if cell.is_empty() {
            Err(ReadErrorKind::EmptyCell { column: self.name(column) }.into())
        } else if cell.bytes().any(|byte| byte == b'\n') {
            Err(ReadErrorKind::MultilineCell { column: self.name(column) }.into())
        } else {
            Ok(cell)
        }
    }

    /// Returns the name of each column, which is distinct: `column 3` if it has none, and `symb (2)` if it repeats.
    pub fn list_names(&self) -> Vec<String> {
        let mut counts = FxHashMap::default();
        let create_name = |(column, name): (usize, &String)| match *counts
            .entry(name.clone())
            .and_modify(|count| *count += 1)
            .or_insert(1)
        {
            _ if name.is_empty() => format!("column {}", column + 1),
            1 => name.clone(),
            count => format!("{name} ({count})"),
        };
        self.header.iter().enumerate().map(create_name).collect()
    }

    pub fn name(&self, column: usize) -> String {
        self.list_names().swap_remove(column)
    }

    /// Returns the names from which the user can choose, which exclude the unnamed columns after a header.
    pub fn list_column_choices(&self) -> Vec<String> {
        let mut names = self.list_names();
        names.truncate(
            self.header.iter().rposition(|name| !name.is_empty()).map_or(names.len(), |last| last + 1),
        );
        names
    }

    /// Finds the index of the column called `name`. If no name is equal, normalised names are compared.
    pub fn find_named_column(&self, name: &str) -> Option<usize> {
        let names = self.list_names();
        names.iter().position(|column| column == name).or_else(|| {
            let key = normalize_name(name);
            names.iter().position(|column| !key.is_empty() && normalize_name(column) == key)
        })
    }

    /// Finds a column by its name, or else by its 1-based number.
    pub fn find_column(&self, name: &str) -> Option<usize> {
        let find_by_number =
            || name.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < self.header.len());
        self.find_named_column(name).or_else(find_by_number)
    }

    /// Like [`Table::find_column`], but returns an error that lists the columns.
    pub fn require_column(&self, name: &str) -> Result<usize> {
        self.find_column(name).ok_or_else(|| {
            ReadErrorKind::UnknownColumn { name: name.into(), columns: self.list_column_choices() }.into()
        })
    }

    /// Returns the column that `option` names, `None` if it disables the column, or `detected` if it is unset.
    pub fn resolve_column(&self, option: &Option<String>, detected: Option<usize>) -> Result<Option<usize>> {
        match option.as_deref() {
            None => Ok(detected),
            Some(name) if is_no_column(name) && !self.header.iter().any(|column| column == NO_COLUMN) => {
                Ok(None)
            }
            Some(name) => self.require_column(name).map(Some),
        }
    }

    /// Returns the option value that [`Table::resolve_column`] resolves to `column`.
    pub fn to_column_option(&self, column: Option<usize>) -> Option<String> {
        Some(column.map_or_else(|| NO_COLUMN.into(), |column| self.name(column)))
    }
}

/// Splits a record with a cell such as `"Quick" fix`, keeping its quotes. If the parser has continued such a cell on
/// the next line, the end of the record is unknown.
#[cold]
fn split_stray_quotes(source: &str, delimiter: u8) -> Result<StringRecord> {
    if source.contains(['\n', '\r']) {
        return Err(ReadErrorKind::UnclosedQuote.into());
    }
    Ok(split_fields(source, char::from(delimiter)).collect())
}
