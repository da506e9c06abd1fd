//! Writes tables about the rows of a sample: their paths, and the events that may follow them.

use std::io;

use crate::analysis::case_paths::CasePaths;
use crate::export::table::TableWriter;
use crate::inference::batch_prediction::BatchPrediction;
use crate::sample::table::{Column, ColumnRole, Sample};

const CASE_COLUMNS: [&str; 4] = ["row", "string", "count", "states"];

/// Writes the rows at `row_indices`: their id columns, then [`CASE_COLUMNS`], and then their other columns.
pub fn write_cases(
    sample: &Sample,
    paths: &CasePaths,
    row_indices: &[usize],
    table: &mut TableWriter,
) -> io::Result<()> {
    let (id_columns, other_columns): (Vec<&Column>, Vec<&Column>) =
        sample.columns.iter().partition(|column| column.role == ColumnRole::Id);
    let format_heading = |column: &&Column| {
        let prefix = if CASE_COLUMNS.contains(&column.name.as_str()) { "sample_" } else { "" };
        format!("{prefix}{}", column.name)
    };
    let headings = id_columns.iter().map(format_heading).chain(CASE_COLUMNS.map(String::from));
    for heading in headings.chain(other_columns.iter().map(format_heading)) {
        table.write_text(&heading)?;
    }
    table.end_row()?;
    for &row in row_indices {
        let write_cells = |table: &mut TableWriter, columns: &[&Column]| {
            columns.iter().try_for_each(|column| table.write_text(&column.values[row]).map(drop))
        };
        let states: Vec<String> = paths.row_path(row).states.iter().map(u32::to_string).collect();
        write_cells(table, &id_columns)?;
        table.write_raw(row + 1)?.write_text(&sample.alphabet.format_string(sample.rows.string(row)))?;
        table.write_raw(sample.rows.count(row))?.write_raw(states.join(" "))?;
        write_cells(table, &other_columns)?;
        table.end_row()?;
    }
    Ok(())
}

/// Writes one row for each predicted event. Rows and ranks are counted from 1.
pub fn write_predictions(prediction: &BatchPrediction, table: &mut TableWriter) -> io::Result<()> {
    table.write_row(&["row", "rank", "symbol", "probability"])?;
    for (row, events) in (1..).zip(prediction.iter_rows()) {
        for (rank, event) in (1..).zip(events) {
            table.write_raw(row)?.write_raw(rank)?.write_text(&event.name)?;
            table.write_number(event.probability)?.end_row()?;
        }
    }
    Ok(())
}
