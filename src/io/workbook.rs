//! Converts a sheet of an .xlsx workbook to tab-separated text, whose line numbers are the sheet's row numbers.

use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use crate::error::limit::Limit;
use crate::error::read::ReadErrorKind;
use crate::sample::csv_fields::quote_field;
use crate::sample::limits::MAX_BYTES;
use crate::{Error, Result};

/// A sheet's XML is several times larger than its text, and is parsed as a stream.
const MAX_ARCHIVE_BYTES: u64 = 4 * MAX_BYTES;
const SECONDS_PER_DAY: f64 = 86_400.0;

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

fn convert_error(error: impl std::fmt::Display) -> Error {
    ReadErrorKind::CorruptWorkbook { detail: error.to_string() }.into()
}

pub struct Workbook<'a>(Xlsx<Cursor<&'a [u8]>>);

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(convert_error)?;
        if archive.index_for_name("xl/workbook.xml").is_none() {
            return Err(ReadErrorKind::ZipArchive.into());
        }
        if archive.decompressed_size().is_some_and(|size| size > MAX_ARCHIVE_BYTES.into()) {
            return Err(
                ReadErrorKind::DecompressedFileTooLarge { limit_megabytes: MAX_ARCHIVE_BYTES >> 20 }.into()
            );
        }
        Ok(Workbook(Xlsx::new(Cursor::new(bytes)).map_err(convert_error)?))
    }

    /// Returns the names of the visible worksheets that have a value.
    pub fn list_sheets(&mut self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for sheet in self.0.sheets_metadata().to_vec() {
            if sheet.typ != SheetType::WorkSheet || sheet.visible != SheetVisible::Visible {
                continue;
            }
            let mut cells = self.0.worksheet_cells_reader(&sheet.name).map_err(convert_error)?;
            while let Some(cell) = cells.next_cell().map_err(convert_error)? {
                if *cell.get_value() != DataRef::Empty {
                    names.push(sheet.name);
                    break;
                }
            }
        }
        Ok(names)
    }

    /// Returns the cells of the sheet `name`, without the empty columns on either side.
    pub fn convert_sheet(&mut self, name: &str) -> Result<String> {
        let mut cells = self.0.worksheet_cells_reader(name).map_err(convert_error)?;
        // Each row has its number, its first and last column, and the end of its text in `content`.
        let (mut content, mut rows) = (String::new(), Vec::<(u32, u32, u32, usize)>::new());
        while let Some(cell) = cells.next_cell().map_err(convert_error)? {
            let ((row, column), value) = (cell.get_position(), format_cell(cell.get_value()));
            if value.is_empty() {
                continue;
            }
            if rows.last().is_none_or(|last| last.0 != row) {
                rows.push((row, column, column, 0));
            }
            let (_, _, last_column, end) = rows.last_mut().expect("the row was just added");
            let tab_count = column.saturating_sub(*last_column) as usize;
            check_size(content.len() as u64 + tab_count as u64 + value.len() as u64)?;
            content.extend(std::iter::repeat_n('\t', tab_count));
            content += &if value.contains(['\t', '\n', '\r', '"']) { quote_field(&value) } else { value };
            (*last_column, *end) = (column.max(*last_column), content.len());
        }
        let min_column = rows.iter().map(|row| row.1).min().unwrap_or(0);
        let max_column = rows.iter().map(|row| row.2).max().unwrap_or(0);
        let (mut text, mut start, mut previous_row) = (String::new(), 0, 0);
        for (row, first_column, last_column, end) in rows {
            let paddings =
                [row.saturating_sub(previous_row), first_column - min_column, max_column - last_column];
            check_size(text.len() as u64 + paddings.iter().map(|&count| u64::from(count)).sum::<u64>())?;
            text.extend(std::iter::repeat_n('\n', paddings[0] as usize));
            text.extend(std::iter::repeat_n('\t', paddings[1] as usize));
            text += &content[start..end];
            text.extend(std::iter::repeat_n('\t', paddings[2] as usize));
            (start, previous_row) = (end, row);
        }
        Ok(text.replace('\0', ""))
    }
}

fn check_size(byte_count: u64) -> Result<()> {
    Error::check_limit(Limit::FileBytes, byte_count, MAX_BYTES)
}

fn format_cell(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(flag) => if *flag { "TRUE" } else { "FALSE" }.into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::DateTime(time) => format_time(time),
        DataRef::Error(error) => error.to_string(),
    }
}

/// Formats a duration in seconds, and a date or a time of day in ISO 8601 notation.
fn format_time(value: &ExcelDateTime) -> String {
    /// The serial number of the day after 9999-12-31, which is the last date in a workbook.
    const MAX_SERIAL_NUMBER: f64 = 2_958_466.0;
    if value.is_duration() || !(0.0..MAX_SERIAL_NUMBER).contains(&value.as_f64()) {
        return ((value.as_f64() * SECONDS_PER_DAY * 1000.0).round() / 1000.0).to_string();
    }
    let (year, month, day, hour, minute, second, millisecond) = value.to_ymd_hms_milli();
    let fraction = if millisecond == 0 { String::new() } else { format!(".{millisecond:03}") };
    let time = format!("{hour:02}:{minute:02}:{second:02}{fraction}");
    match value.as_f64() {
        ..1.0 => time,
        days if days.fract() == 0.0 => format!("{year:04}-{month:02}-{day:02}"),
        _ => format!("{year:04}-{month:02}-{day:02} {time}"),
    }
}
