//! Subsets of the rows of a sample, and the grouping of equal rows.

use rustc_hash::FxHashMap;

use crate::sample::alphabet::Symbol;
use crate::sample::strings::Strings;
use crate::sample::table::{Column, ColumnRole, Sample};

impl Strings {
    /// Returns the rows at `row_indices`.
    pub(crate) fn select_rows(&self, row_indices: &[usize]) -> Strings {
        row_indices.iter().map(|&row| (self.string(row), self.count(row))).collect()
    }

    /// Returns the distinct strings in order of first occurrence with their total counts, and each row's index in them.
    pub(crate) fn index_distinct(&self) -> (Strings, Vec<u32>) {
        let mut indices: FxHashMap<&[Symbol], u32> = FxHashMap::default();
        let (mut distinct, mut row_indices) = (Vec::new(), Vec::with_capacity(self.len()));
        for (string, count) in self.iter() {
            let index = *indices.entry(string).or_insert_with(|| {
                distinct.push((string, 0));
                distinct.len() as u32 - 1
            });
            distinct[index as usize].1 += count;
            row_indices.push(index);
        }
        (distinct.into_iter().collect(), row_indices)
    }
}

impl Column {
    /// Returns the values at `row_indices`.
    pub(crate) fn select_rows(&self, row_indices: &[usize]) -> Column {
        let values = row_indices.iter().map(|&row| self.values[row].clone()).collect();
        Column { name: self.name.clone(), role: self.role, values }
    }
}

impl Sample {
    /// The column of window positions, which is the last column, if the rows are windows.
    pub(crate) fn window_column(&self) -> Option<&Column> {
        self.columns.last().filter(|column| matches!(column.role, ColumnRole::WindowStart(_)))
    }

    /// Returns the columns that describe whole cases, so that all windows of one string have the same value.
    pub(crate) fn list_case_columns(&self) -> &[Column] {
        &self.columns[..self.columns.len() - usize::from(self.window_column().is_some())]
    }

    /// Returns the rows at `row_indices` without their case columns.
    pub(crate) fn select_strings(&self, row_indices: &[usize]) -> Sample {
        Sample {
            alphabet: self.alphabet.clone(),
            rows: self.rows.select_rows(row_indices),
            columns: self.window_column().map(|column| column.select_rows(row_indices)).into_iter().collect(),
        }
    }
}
