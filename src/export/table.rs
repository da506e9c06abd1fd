//! Writes result tables, as TSV for scripts or as CSV for spreadsheets.

use std::fmt::Display;
use std::io::{self, Write};

use crate::evaluation::scores::Scores;
use crate::inference::prediction::STOP_NAME;
use crate::sample::table::Column;
use crate::sample::table::ColumnRole;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableDialect {
    /// Tab-separated. Text is quoted only if it contains a tab or a line break, or starts with a quote.
    Tsv,
    /// Comma-separated, for spreadsheets. It begins with a byte-order mark, which Excel needs to detect UTF-8. A
    /// cell that a spreadsheet would evaluate as a formula, including `-inf`, is prefixed with an apostrophe.
    Csv,
    /// Comma-separated, for scripts. It has no byte-order mark and no apostrophes.
    PlainCsv,
}

/// Writes a table cell by cell, buffering one row at a time.
pub struct TableWriter<'a> {
    output: &'a mut dyn Write,
    dialect: TableDialect,
    /// The buffered cells of the current row, which `end_row` writes to `output`.
    row: Vec<u8>,
    has_cells: bool,
}

impl<'a> TableWriter<'a> {
    pub fn new(output: &'a mut dyn Write, dialect: TableDialect) -> Self {
        let row = if dialect == TableDialect::Csv { Vec::from("\u{feff}") } else { Vec::new() };
        TableWriter { output, dialect, row, has_cells: false }
    }

    /// Writes a program-generated cell without quoting or escaping it.
    pub fn write_raw(&mut self, cell: impl Display) -> io::Result<&mut Self> {
        write!(self.begin_cell(), "{cell}")?;
        Ok(self)
    }

    fn begin_cell(&mut self) -> &mut Vec<u8> {
        if std::mem::replace(&mut self.has_cells, true) {
            self.row.push(if self.dialect == TableDialect::Tsv { b'\t' } else { b',' });
        }
        &mut self.row
    }

    /// Writes `number` at full precision, with an exponent if it is very small or very large.
    pub fn write_number(&mut self, number: f64) -> io::Result<&mut Self> {
        if !number.is_finite() {
            return self.write_text(&number.to_string());
        }
        if !(1e-4..1e15).contains(&number.abs()) {
            return self.write_raw(format_args!("{number:?}"));
        }
        // In this range serde_json uses the same notation as `Debug`, and is several times faster.
        serde_json::to_writer(self.begin_cell(), &number)?;
        Ok(self)
    }

    /// Writes a cell of user-supplied text, quoted and escaped as the dialect requires.
    pub fn write_text(&mut self, text: &str) -> io::Result<&mut Self> {
        let (formula_prefix, needs_quotes) = match self.dialect {
            TableDialect::Tsv => {
                ("", memchr::memchr3(b'\t', b'\n', b'\r', text.as_bytes()).is_some() || text.starts_with('"'))
            }
            TableDialect::Csv | TableDialect::PlainCsv => {
                let is_formula = self.dialect == TableDialect::Csv
                    && text.trim_start().starts_with(['=', '+', '-', '@'])
                    && !text.parse().is_ok_and(f64::is_finite);
                (if is_formula { "'" } else { "" }, text.contains([',', ';', '"', '\t', '\n', '\r']))
            }
        };
        if needs_quotes {
            return self.write_raw(format_args!("\"{formula_prefix}{}\"", text.replace('"', "\"\"")));
        }
        self.begin_cell().extend_from_slice(formula_prefix.as_bytes());
        self.row.extend_from_slice(text.as_bytes());
        Ok(self)
    }

    pub fn end_row(&mut self) -> io::Result<()> {
        self.has_cells = false;
        self.row.push(b'\n');
        self.output.write_all(&self.row)?;
        self.row.clear();
        Ok(())
    }

    /// Writes a complete row of text cells, such as the header.
    pub fn write_row(&mut self, cells: &[&str]) -> io::Result<()> {
        cells.iter().try_for_each(|cell| self.write_text(cell).map(drop))?;
        self.end_row()
    }
}

const SCORE_COLUMNS: &[&str] = &[
    "string",
    "count",
    "log2_probability",
    "bits_per_symbol",
    "perplexity",
    "anomaly_score",
    "anomaly",
    "unknown",
    "position",
    "found",
    "expected",
    "reason",
];

/// Writes the rows of the sample at `row_indices`. Each has its id columns, its scores, and then its other columns.
pub fn write_scores(
    scores: &Scores,
    row_indices: impl Iterator<Item = usize>,
    table: &mut TableWriter,
) -> io::Result<()> {
    let sample = scores.sample();
    let (id_columns, other_columns): (Vec<&Column>, Vec<&Column>) = sample
        .columns
        .iter()
        .filter(|column| column.role != ColumnRole::CaseAttribute)
        .partition(|column| column.role == ColumnRole::Id);
    let format_heading = |column: &&Column| match SCORE_COLUMNS.contains(&column.name.as_str()) {
        true => format!("sample_{}", column.name),
        false => column.name.clone(),
    };
    let score_headings = SCORE_COLUMNS.iter().map(|name| name.to_string());
    for name in id_columns
        .iter()
        .map(format_heading)
        .chain(score_headings)
        .chain(other_columns.iter().map(format_heading))
    {
        table.write_text(&name)?;
    }
    table.end_row()?;
    for row in row_indices {
        let (score, string, count) = (scores.rows()[row], sample.rows.string(row), sample.rows.count(row));
        id_columns.iter().try_for_each(|column| table.write_text(&column.values[row]).map(drop))?;
        table
            .write_text(&sample.alphabet.format_string(string))?
            .write_raw(count)?
            .write_number(score.log2_probability)?;
        table.write_number(score.bits_per_symbol)?.write_number(libm::exp2(score.bits_per_symbol))?;
        table.write_number(score.anomaly_score)?.write_text(if score.anomaly { "yes" } else { "no" })?;
        table.write_text(&scores.find_unknown_names(row..row + 1).join(", "))?;
        match score.anomaly.then(|| scores.locate_anomaly(row)).flatten() {
            Some(location) => {
                let found = string
                    .get(location.event_index as usize)
                    .map_or(STOP_NAME, |&symbol| sample.alphabet.name(symbol));
                let expected = location
                    .expected
                    .iter()
                    .map(|event| format!("{} ({:.2})", event.name, event.probability));
                table
                    .write_raw(location.event_index + 1)?
                    .write_text(found)?
                    .write_text(&expected.collect::<Vec<_>>().join(", "))?
            }
            None => table.write_text("")?.write_text("")?.write_text("")?,
        };
        table.write_text(&scores.explain_anomaly(row).unwrap_or_default())?;
        other_columns.iter().try_for_each(|column| table.write_text(&column.values[row]).map(drop))?;
        table.end_row()?;
    }
    Ok(())
}
