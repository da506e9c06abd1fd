//! Reads a table with one sequence per row, either in one cell or with one cell per time step.

use crate::Result;
use crate::error::read::ReadErrorKind;
use crate::io::sample::builder::{SampleBuilder, check_cell_count, check_row_count};
use crate::io::sample::missing_values::MissingValueFilter;
use crate::io::sample::report::ParseStep;
use crate::io::sample::row_columns::RowColumns;
use crate::io::sample::step_columns::format_step_columns;
use crate::io::sample::table::{Table, TableBody};
use crate::io::sample::table_profile::TableProfile;
use crate::sample::option_values::SampleFormat;
use crate::sample::tokenizer::Tokenizer;

/// The maximum number of cells from which the tokenizer is detected.
const MAX_PROBED_CELLS: usize = 1024;

pub fn read_sequence_table(
    table: &Table,
    profile: &TableProfile,
    column: usize,
    builder: &mut SampleBuilder,
) -> Result<()> {
    let row_columns = RowColumns::resolve(table, profile, &[column], builder)?;
    let (probed_cells, row_count) = probe_column(table, column)?;
    check_row_count(row_count as u64)?;
    if probed_cells.is_empty()
        && (2..MAX_PROBED_CELLS).contains(&row_count)
        && builder.options.sequence_column.is_none()
    {
        return Err(ReadErrorKind::EmptyColumn { column: table.name(column) }.into());
    }
    check_cell_count(row_count, builder.columns.len())?;
    let tokenizer =
        builder.select_tokenizer(&probed_cells.iter().map(String::as_str).collect::<Vec<_>>(), None)?;
    let has_missing_rule = builder.options.missing.is_some() || builder.options.missing_value.is_some();
    let mut missing_values = (has_missing_rule && tokenizer != Tokenizer::Characters)
        .then(|| MissingValueFilter::new(builder.options));

    table.visit_rows(&mut |row| {
        let text = row.get(column);
        if text.contains('\n') && matches!(table.body, TableBody::Delimited { .. }) {
            return Err(ReadErrorKind::MultilineCell { column: table.name(column) }.into());
        }
        match &mut missing_values {
            Some(filter) => {
                tokenizer.visit_symbols(text, |name| filter.push_value(name, builder))?;
                filter.end_row(builder)?;
            }
            None => builder.push_text(text, &tokenizer)?,
        }
        row_columns.end_row(row, builder)
    })?;

    builder.resolved_options.format = Some(SampleFormat::Sequences);
    builder.resolved_options.sequence_column = table.to_column_option(Some(column));
    builder.report_unused_separator(&tokenizer);
    builder.steps.push(ParseStep::SequenceTable {
        sequence_column: table.name(column),
        count_column: row_columns.count.map(|column| table.name(column)),
        tokenizer,
    });
    if let Some(filter) = missing_values {
        filter.report(builder);
    }
    Ok(())
}

/// Reads a wide table, in which each of `columns` is one time step.
pub fn read_wide_table(
    table: &Table,
    profile: &TableProfile,
    columns: &[usize],
    builder: &mut SampleBuilder,
) -> Result<()> {
    let row_columns = RowColumns::resolve(table, profile, columns, builder)?;
    let mut missing_values = MissingValueFilter::new(builder.options);
    table.visit_rows(&mut |row| {
        for &column in columns {
            // pandas writes the integers of a column with missing values as floats.
            let value = row.get(column);
            if value.contains('\n') {
                return Err(ReadErrorKind::MultilineCell { column: table.name(column) }.into());
            }
            let integer = value.strip_suffix(".0").filter(|digits| digits.parse::<i64>().is_ok());
            missing_values.push_value(integer.unwrap_or(value), builder)?;
        }
        missing_values.end_row(builder)?;
        row_columns.end_row(row, builder)
    })?;

    builder.resolved_options.format = Some(SampleFormat::Wide);
    builder.resolved_options.step_columns = Some(format_step_columns(table, columns));
    builder.steps.push(ParseStep::WideTable {
        first_column: table.name(columns[0]),
        last_column: table.name(columns[columns.len() - 1]),
        column_count: columns.len() as u64,
        count_column: row_columns.count.map(|column| table.name(column)),
    });
    missing_values.report(builder);
    Ok(())
}

/// Returns evenly spaced non-empty cells of `column`, and the number of rows. Whenever the selection is full,
/// every second cell is dropped and the spacing doubles.
fn probe_column(table: &Table, column: usize) -> Result<(Vec<String>, usize)> {
    let (mut cells, mut row_count, mut spacing) = (Vec::new(), 0usize, 1);
    table.visit_rows(&mut |row| {
        if row_count.is_multiple_of(spacing) {
            cells.push(row.get(column).to_owned());
        }
        if cells.len() == MAX_PROBED_CELLS {
            cells = std::mem::take(&mut cells).into_iter().step_by(2).collect();
            spacing *= 2;
        }
        row_count += 1;
        Ok(())
    })?;
    cells.retain(|cell| !cell.is_empty());
    Ok((cells, row_count))
}
