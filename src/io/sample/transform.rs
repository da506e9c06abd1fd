//! Transformations that apply to the rows of every format: filtering by label and splitting into windows.

use rustc_hash::FxHashMap;

use crate::error::limit::Limit;
use crate::error::read::ReadErrorKind;
use crate::io::sample::builder::{SampleBuilder, check_cell_count, check_row_count, check_symbol_count};
use crate::io::sample::diagnostic::{Diagnostic, LabelCount};
use crate::io::sample::report::ParseStep;
use crate::sample::limits::MAX_BYTES;
use crate::sample::natural_order::compare_natural;
use crate::sample::strings::Strings;
use crate::sample::table::{Column, ColumnRole};
use crate::sample::windows::Windowing;
use crate::{Error, Result};

const MAX_REPORTED_LABELS: usize = 1000;

/// Counts the labels, then removes rows whose count is zero or whose label differs from `keep_label`.
pub fn filter_rows(builder: &mut SampleBuilder) -> Result<()> {
    let label_column = builder.columns.iter().find(|column| column.role == ColumnRole::Label);
    let labels = label_column.map_or_else(Vec::new, |column| count_labels(column, &builder.rows));
    let keep_label = builder.options.keep_label.as_deref().map(str::trim);
    if let Some(label) = keep_label.filter(|&label| labels.iter().all(|entry| entry.label != label)) {
        let labels = labels.into_iter().map(|entry| (entry.label, entry.string_count)).collect();
        return Err(ReadErrorKind::UnknownLabel { label: label.into(), labels }.into());
    }
    let rows = &builder.rows;
    let is_kept = |&row: &usize| {
        rows.count(row) > 0
            && keep_label.zip(label_column).is_none_or(|(label, column)| column.values[row] == label)
    };
    if !(0..rows.len()).all(|row| is_kept(&row)) {
        let kept_rows: Vec<usize> = (0..rows.len()).filter(is_kept).collect();
        builder.rows = kept_rows.iter().map(|&row| (rows.string(row), rows.count(row))).collect();
        reindex_columns(&mut builder.columns, &kept_rows);
    }

    builder.labels = labels.iter().take(MAX_REPORTED_LABELS).cloned().collect();
    if let Some(label) = keep_label {
        builder.resolved_options.keep_label = Some(label.into());
        builder.steps.push(ParseStep::KeepLabel { label: label.into() });
    } else if labels.len() > 1 && builder.model_alphabet.is_none() {
        builder.diagnostics.push(Diagnostic::PooledLabels { labels });
    }
    Ok(())
}

fn count_labels(column: &Column, rows: &Strings) -> Vec<LabelCount> {
    let mut counts: FxHashMap<&str, u64> = FxHashMap::default();
    for (label, (_, count)) in column.values.iter().zip(rows.iter()) {
        *counts.entry(label).or_default() += count;
    }
    let mut labels: Vec<_> = counts
        .into_iter()
        .map(|(label, string_count)| LabelCount { label: label.into(), string_count })
        .collect();
    labels.sort_unstable_by(|left, right| compare_natural(&left.label, &right.label));
    labels
}

/// Splits each row into windows if `window` is set. The last window may be shorter, so no symbol is lost.
pub fn split_windows(builder: &mut SampleBuilder) -> Result<()> {
    let (window, stride) = match (builder.options.window, builder.options.stride) {
        (None, None) => return Ok(()),
        (None, Some(stride)) => return Err(ReadErrorKind::StrideWithoutWindow { stride }.into()),
        (Some(0), _) => return Err(ReadErrorKind::EmptyWindow.into()),
        (Some(window), stride) => (window, stride.unwrap_or(window)),
    };
    if !(1..=window).contains(&stride) {
        return Err(ReadErrorKind::InvalidStride { window, stride }.into());
    }
    (builder.resolved_options.window, builder.resolved_options.stride) = (Some(window), Some(stride));
    builder.steps.push(ParseStep::SplitWindows { window, stride });
    let windowing = Windowing { window, stride };

    // Check every limit before the windows are allocated.
    let window_counts: Vec<usize> =
        builder.rows.iter().map(|(string, _)| windowing.window_count(string.len())).collect();
    let (total_window_count, symbol_count) = windowing.measure_windows(&builder.rows);
    check_row_count(total_window_count)?;
    check_symbol_count(symbol_count)?;
    check_cell_count(total_window_count as usize, builder.columns.len() + 1)?;
    let copied_cells = builder.columns.iter().flat_map(|column| column.values.iter().zip(&window_counts));
    let copied_bytes = copied_cells.map(|(value, &count)| value.len() as u64 * count as u64).sum();
    Error::check_limit(Limit::WindowColumnBytes, copied_bytes, MAX_BYTES)?;

    let (mut source_rows, mut starts) = (Vec::new(), Vec::new());
    for (row, &window_count) in window_counts.iter().enumerate() {
        source_rows.extend(std::iter::repeat_n(row, window_count));
        starts.extend((0..window_count).map(|index| (index * stride as usize + 1).to_string()));
    }
    builder.rows = windowing.split_sources(&builder.rows);
    reindex_columns(&mut builder.columns, &source_rows);
    let role = ColumnRole::WindowStart(windowing);
    builder.columns.push(Column { name: "window_start".into(), role, values: starts });
    Ok(())
}

/// Replaces the values of each column, so that row `i` has the value of the former row `source_rows[i]`.
fn reindex_columns(columns: &mut [Column], source_rows: &[usize]) {
    for column in columns {
        column.values = source_rows.iter().map(|&row| column.values[row].clone()).collect();
    }
}
