//! Reads PAutomaC, SPiCe and Abbadingo files: a header of two integers, then rows that declare their lengths.

use crate::error::limit::Limit;
use crate::error::read::{ReadError, ReadErrorKind};
use crate::io::sample::builder::SampleBuilder;
use crate::io::sample::diagnostic::Diagnostic;
use crate::io::sample::integer::parse_digits;
use crate::io::sample::question::{offer_candidates, read_options};
use crate::io::sample::report::ParseStep;
use crate::io::text::{attach_line, get_text_after, probe_lines, split_nonblank_lines};
use crate::sample::limits::MAX_ALPHABET_SIZE;
use crate::sample::option_values::SampleFormat;
use crate::sample::table::{Column, ColumnRole};
use crate::sample::text::is_digits;
use crate::{Error, Result};

/// The maximum number of title or comment lines above the header.
const MAX_TITLE_LINES: usize = 5;
/// One row contributes at most this much to the total length error by which the formats are compared.
const MAX_ROW_LENGTH_ERROR: u64 = 1000;

/// The line that declares the number of strings and the alphabet size.
pub struct SizeHeader<'a> {
    line_number: usize,
    string_count: u64,
    alphabet_size: u64,
    /// The number of non-blank lines above the header.
    title_line_count: usize,
    /// Whether detection requires both valid rows and the declared number of rows, instead of either.
    is_detection_strict: bool,
    /// The text from the end of the header's line.
    body: &'a str,
}

impl<'a> SizeHeader<'a> {
    /// Finds a line of two integers at the start of `text`, or below a title.
    pub fn find(text: &'a str) -> Option<SizeHeader<'a>> {
        // FlexFringe declares attributes after a colon. Digits with a leading zero are a string, not a size.
        let parse_size = |field: &str| {
            parse_digits(field.split(':').next()?).filter(|&size| size == 0 || !field.starts_with('0'))
        };
        for (index, (line_number, line)) in split_nonblank_lines(text).take(MAX_TITLE_LINES + 1).enumerate() {
            let mut sizes = line.split_ascii_whitespace().map(parse_size);
            if let (Some(Some(string_count)), Some(Some(alphabet_size)), None) =
                (sizes.next(), sizes.next(), sizes.next())
            {
                return Some(SizeHeader {
                    line_number,
                    string_count,
                    alphabet_size,
                    title_line_count: index,
                    is_detection_strict: index > 0,
                    body: get_text_after(text, line),
                });
            }
            if line.starts_with(|c: char| c.is_ascii_digit()) {
                break;
            }
        }
        None
    }

    /// Whether most rows are valid, and there are as many as the header declares.
    pub fn is_certain(&self) -> bool {
        SizeHeader { is_detection_strict: true, ..*self }.detect_format().is_some()
    }

    /// Detects the format of the rows. Returns `None` if the two integers are not a header.
    pub fn detect_format(&self) -> Option<SampleFormat> {
        let rows = probe_lines(self.body);
        let count_valid_rows =
            |has_label| rows.iter().filter(|row| compute_length_error(row, has_label) == Some(0)).count();
        let (pautomac_count, abbadingo_count) = (count_valid_rows(false), count_valid_rows(true));
        let are_most_valid = 2 * pautomac_count.max(abbadingo_count) > rows.len();
        let has_declared_row_count = || split_nonblank_lines(self.body).count() as u64 == self.string_count;
        let is_header = if self.is_detection_strict {
            are_most_valid && has_declared_row_count()
        } else {
            are_most_valid || has_declared_row_count()
        };
        if !is_header {
            return None;
        }
        // If both formats have equally many valid rows, select the closer one, so that errors refer to it.
        let is_numeric = rows.iter().all(|row| row.split_ascii_whitespace().all(is_digits));
        let sum_length_errors = |has_label| {
            let errors = rows.iter().map(|row| compute_length_error(row, has_label).unwrap_or(u64::MAX));
            errors.map(|error| error.min(MAX_ROW_LENGTH_ERROR)).sum::<u64>()
        };
        let is_abbadingo = abbadingo_count > pautomac_count
            || (abbadingo_count == pautomac_count
                && (sum_length_errors(true), is_numeric) < (sum_length_errors(false), true));
        Some(if is_abbadingo { SampleFormat::Abbadingo } else { SampleFormat::Pautomac })
    }
}

/// If `text` is a length-prefixed file that was saved as CSV, returns it with spaces as separators.
pub fn replace_csv_delimiters(text: &str) -> Option<String> {
    let (_, first_line) = split_nonblank_lines(text).next()?;
    let is_delimiter = |c: char| c == ',' || c == ';';
    let mut sizes = first_line.split(|c| is_delimiter(c) || c == ' ').filter(|field| !field.is_empty());
    let has_two_sizes =
        sizes.next().is_some_and(is_digits) && sizes.next().is_some_and(is_digits) && sizes.next().is_none();
    if !first_line.contains(is_delimiter) || !has_two_sizes {
        return None;
    }
    let converted_text = text.replace(is_delimiter, " ");
    // A line such as `10,42` could also be tokens or a count, so detection is strict.
    SizeHeader::find(&converted_text).is_some_and(|header| header.is_certain()).then_some(converted_text)
}

/// Returns the absolute difference between a row's declared and actual length, if it declares one.
fn compute_length_error(row: &str, has_label: bool) -> Option<u64> {
    let mut fields = row.split_ascii_whitespace().skip(usize::from(has_label));
    Some(parse_length(fields.next()?, has_label)?.abs_diff(fields.count() as u64))
}

#[inline]
fn parse_length(field: &str, is_abbadingo: bool) -> Option<u64> {
    parse_digits(if is_abbadingo { strip_annotations(field) } else { field })
}

/// Removes the `:attributes` and `/data` suffixes of an Abbadingo field.
#[inline]
fn strip_annotations(field: &str) -> &str {
    field.bytes().skip(1).position(|byte| matches!(byte, b':' | b'/')).map_or(field, |end| &field[..=end])
}

pub fn read_length_prefixed(text: &str, format: SampleFormat, builder: &mut SampleBuilder) -> Result<()> {
    read_header_and_rows(text, format, builder).map_err(|error| match error {
        Error::Read(ReadError { line: Some(line), kind, .. }) if builder.options.format.is_none() => {
            let format = format.length_prefixed_name().into();
            let error = ReadErrorKind::DetectedFormatMismatch { format, cause: Box::new(kind) }.at_line(line);
            offer_candidates(error, [read_options!(format: SampleFormat::Tokens)])
        }
        other => other,
    })
}

fn read_header_and_rows(text: &str, format: SampleFormat, builder: &mut SampleBuilder) -> Result<()> {
    let is_abbadingo = format == SampleFormat::Abbadingo;
    let header = SizeHeader::find(text).ok_or_else(|| {
        let line_number = split_nonblank_lines(text).next().map_or(1, |(line_number, _)| line_number);
        ReadErrorKind::MissingSizeHeader.at_line(line_number)
    })?;
    Error::check_limit(Limit::DeclaredAlphabetSize, header.alphabet_size, MAX_ALPHABET_SIZE)?;
    let (mut labels, mut has_annotations, mut line_number) = (Vec::new(), false, header.line_number);
    let mut read_row = |row: &str| -> Result<()> {
        if builder.rows.len() as u64 == header.string_count {
            return Err(ReadErrorKind::TooManyRows { declared: header.string_count }.into());
        }
        let mut fields = row.split_ascii_whitespace();
        if is_abbadingo {
            labels.push(strip_annotations(fields.next().unwrap_or_default()).to_owned());
        }
        let Some(length_field) = fields.next() else { return Err(ReadErrorKind::MissingLength.into()) };
        let declared_length = parse_length(length_field, is_abbadingo)
            .ok_or_else(|| ReadErrorKind::InvalidLength { text: length_field.into() })?;
        let start = builder.rows.stored_symbol_count();
        if is_abbadingo {
            for field in fields {
                let name = strip_annotations(field);
                has_annotations |= name.len() < field.len();
                builder.push_name(name)?;
            }
        } else {
            builder.push_words(row[length_field.len()..].trim_ascii_start())?;
        }
        let actual = (builder.rows.stored_symbol_count() - start) as u64;
        if actual != declared_length {
            return Err(ReadErrorKind::LengthMismatch { declared: declared_length, actual }.into());
        }
        if !is_abbadingo && builder.interner.names().len() as u64 > header.alphabet_size {
            return Err(ReadErrorKind::TooManySymbols { declared: header.alphabet_size }.into());
        }
        builder.end_row(1)
    };
    for (body_line_number, row) in split_nonblank_lines(header.body) {
        line_number = header.line_number + body_line_number - 1;
        read_row(row).map_err(|error| attach_line(error, line_number))?;
    }
    let row_count = builder.rows.len() as u64;
    if row_count < header.string_count {
        let kind = ReadErrorKind::TooFewRows { declared: header.string_count, actual: row_count };
        return Err(kind.at_line(line_number));
    }

    builder.resolved_options.format = Some(format);
    builder.steps.push(ParseStep::LengthPrefixed { format });
    if is_abbadingo {
        builder.columns.push(Column { name: "label".into(), role: ColumnRole::Label, values: labels });
    } else {
        declare_alphabet(header.alphabet_size, builder)?;
    }
    builder.report_skipped_title(header.title_line_count);
    if has_annotations {
        builder.diagnostics.push(Diagnostic::RemovedSymbolData);
    }
    if builder.options.format.is_none()
        && !is_abbadingo
        && split_nonblank_lines(header.body).all(|(_, row)| compute_length_error(row, true) == Some(0))
    {
        builder.diagnostics.push(Diagnostic::AssumedPautomac);
    }
    Ok(())
}

/// If every symbol is an integer below `alphabet_size`, adds the remaining integers to the alphabet, because a
/// test file may use them.
fn declare_alphabet(alphabet_size: u64, builder: &mut SampleBuilder) -> Result<()> {
    let is_index = |name: &String| {
        parse_digits(name).is_some_and(|index| index < alphabet_size && *name == index.to_string())
    };
    if builder.interner.names().iter().all(is_index) {
        for index in 0..alphabet_size {
            builder.interner.intern(&index.to_string())?;
        }
        builder.declared_symbol_count = alphabet_size as usize;
    }
    Ok(())
}
