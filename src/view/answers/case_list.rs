//! The rows of a sample that pass through a part of an automaton.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::analysis::case_paths::CasePaths;
use crate::automaton::pfa::State;
use crate::sample::table::Sample;

/// One row of a sample, with its path.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Case<'a> {
    /// The number of the row in the filtered sample, counted from 1.
    pub row: usize,
    /// The case id, if the sample has ids.
    pub id: Option<&'a str>,
    pub string: String,
    /// The number of times that the string occurs in this row.
    pub count: u64,
    /// The initial state and the state after each symbol. It is empty if the string has probability 0.
    pub states: &'a [State],
    /// The row's non-empty values by column name.
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string>"))]
    pub columns: BTreeMap<&'a str, &'a str>,
}

/// A part of a list of rows.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct CaseList<'a> {
    /// The number of rows in the whole list.
    #[serde(rename = "rows")]
    pub row_count: usize,
    /// The number of strings in the whole list, weighted by row counts.
    #[serde(rename = "strings")]
    pub string_count: u64,
    /// The number of strings in the sample.
    #[serde(rename = "total")]
    pub total_count: u64,
    pub cases: Vec<Case<'a>>,
}

impl<'a> Case<'a> {
    pub fn new(sample: &'a Sample, paths: &'a CasePaths, row_index: usize) -> Self {
        let cells = sample.columns.iter().map(|column| (&*column.name, &*column.values[row_index]));
        Case {
            row: row_index + 1,
            id: sample.id_column().map(|column| &*column.values[row_index]),
            string: sample.alphabet.format_string(sample.rows.string(row_index)),
            count: sample.rows.count(row_index),
            states: paths.row_path(row_index).states,
            columns: cells.filter(|cell| !cell.1.is_empty()).collect(),
        }
    }
}

impl<'a> CaseList<'a> {
    /// Lists the first `max_count` of `row_indices`.
    pub fn new(sample: &'a Sample, paths: &'a CasePaths, row_indices: &[usize], max_count: usize) -> Self {
        CaseList {
            row_count: row_indices.len(),
            string_count: row_indices.iter().map(|&row| sample.rows.count(row)).sum(),
            total_count: sample.rows.total_string_count(),
            cases: row_indices.iter().take(max_count).map(|&row| Case::new(sample, paths, row)).collect(),
        }
    }
}

/// Keeps the rows whose id contains `text`, ignoring case, with exact matches first. Without ids, it keeps the rows
/// whose number is `text` or whose string contains it.
pub fn search_rows(sample: &Sample, row_indices: &mut Vec<usize>, text: &str) {
    let text = text.trim().to_lowercase();
    if text.is_empty() {
        return;
    }
    let Some(ids) = sample.id_column() else {
        let row_number = text.parse::<usize>().ok();
        return row_indices.retain(|&row| {
            row_number == Some(row + 1)
                || sample.alphabet.format_string(sample.rows.string(row)).to_lowercase().contains(&text)
        });
    };
    row_indices.retain(|&row| ids.values[row].to_lowercase().contains(&text));
    row_indices.sort_by_key(|&row| ids.values[row].len() != text.len());
}
