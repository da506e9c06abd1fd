//! Selects the sheet of a workbook that contains the sample.

use crate::Result;
use crate::error::read::ReadErrorKind;
use crate::error::read_choices::Ambiguity;
use crate::io::sample::diagnostic::Diagnostic;
use crate::io::sample::header::find_table;
use crate::io::sample::question::{create_question, read_options, update_choices};
use crate::io::sample::report::{ParseReport, ParseStep};
use crate::io::text::split_nonblank_lines;
use crate::io::workbook::Workbook;
use crate::sample::options::ReadOptions;
use crate::sample::table::Sample;

/// A workbook with more sheets is not searched for its only table.
const MAX_SEARCHED_SHEETS: usize = 5;

/// Reads the sheet `requested`, or else `stored` if the workbook has it, or else the only one that can be a sample.
pub fn read_workbook(
    bytes: &[u8],
    requested: Option<&str>,
    stored: Option<&str>,
    parse_text: impl Fn(&str) -> Result<(Sample, ParseReport)>,
) -> Result<(Sample, ParseReport)> {
    let mut workbook = Workbook::open(bytes)?;
    let sheets = workbook.list_sheets()?;
    let requested = requested.or(stored.filter(|&name| sheets.iter().any(|sheet| sheet == name)));
    let mut read_sheet = || {
        let sheet = match (requested, &sheets[..]) {
            (_, []) => return Err(ReadErrorKind::EmptyFile.into()),
            (Some(name), _) => find_sheet(&sheets, name)?,
            (None, [sheet]) => sheet,
            (None, _) => find_only_table(&mut workbook, &sheets)?,
        };
        let (sample, mut report) = parse_text(&workbook.convert_sheet(sheet)?)?;
        let names: Vec<String> =
            sheets.iter().filter(|&name| name != sheet && requested.is_none()).cloned().collect();
        report.diagnostics.extend((!names.is_empty()).then_some(Diagnostic::SkippedSheets { names }));
        report.options.sheet = Some(sheet.clone());
        report.steps.push(ParseStep::SelectSheet { name: sheet.clone() });
        report.sheets = sheets.clone();
        Ok((sample, report))
    };
    read_sheet().map_err(|error| update_choices(error, |choices| choices.sheets = sheets.clone()))
}

/// Finds a sheet by its name, ignoring letter case, or else by its 1-based number.
fn find_sheet<'a>(sheets: &'a [String], name: &str) -> Result<&'a String> {
    let find_by_number = || sheets.get(name.parse::<usize>().ok()?.checked_sub(1)?);
    let sheet =
        sheets.iter().find(|sheet| sheet.to_lowercase() == name.to_lowercase()).or_else(find_by_number);
    sheet.ok_or_else(|| ReadErrorKind::UnknownSheet { name: name.into(), sheets: sheets.to_vec() }.into())
}

/// Finds the longest sheet, if it is a table and the others, such as notes, are not.
fn find_only_table<'a>(workbook: &mut Workbook, sheets: &'a [String]) -> Result<&'a String> {
    let mut summaries = Vec::new();
    for sheet in sheets.iter().filter(|_| sheets.len() <= MAX_SEARCHED_SHEETS) {
        let text = workbook.convert_sheet(sheet)?;
        summaries.push((
            split_nonblank_lines(&text).count(),
            find_table(&text, &ReadOptions::default()).is_some(),
            sheet,
        ));
    }
    summaries.sort_by_key(|&(line_count, is_table, _)| (line_count, !is_table));
    match summaries.split_last() {
        Some((&(_, true, sheet), others)) if others.iter().all(|&(_, is_table, _)| !is_table) => Ok(sheet),
        _ => Err(create_question(
            Ambiguity::Sheet(sheets.to_vec()),
            sheets.iter().map(|sheet| read_options!(sheet: sheet.clone())),
        )),
    }
}
