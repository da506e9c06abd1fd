//! Collects the columns of an event log that have one value per case, such as a patient's age.

use crate::sample::limits::MAX_CELLS;
use crate::sample::table::{Column, ColumnRole};

/// The attributes are not needed for learning, so they are discarded well before the limit on metadata cells.
const MAX_ATTRIBUTE_CELLS: usize = MAX_CELLS as usize / 4;

#[derive(Default)]
pub struct CaseAttributes {
    /// The name of each attribute, and its values by case index, unless they have varied within a case.
    columns: Vec<(String, Option<Vec<String>>)>,
    cell_count: usize,
}

impl CaseAttributes {
    /// Adds an attribute and returns its index.
    pub fn add(&mut self, name: String) -> usize {
        self.columns.push((name, Some(Vec::new())));
        self.columns.len() - 1
    }

    /// Whether the attribute at `index` has had at most one value in each case.
    pub fn is_constant(&self, index: usize) -> bool {
        self.columns[index].1.is_some()
    }

    /// Records a value of the attribute at `index`, and returns whether the attribute is still constant. An empty
    /// value is ignored, because some logs give an attribute only with the first event of a case.
    #[inline]
    pub fn record(&mut self, index: usize, case_index: u32, value: &str) -> bool {
        let Some(values) = &mut self.columns[index].1 else { return false };
        let case_index = case_index as usize;
        if value.is_empty() {
            return true;
        }
        if values.len() <= case_index {
            self.cell_count += case_index + 1 - values.len();
            values.resize(case_index + 1, String::new());
        }
        // R writes `NA` where other programs leave the cell empty.
        if values[case_index].is_empty() || values[case_index] == "NA" {
            value.clone_into(&mut values[case_index]);
        } else if values[case_index] != value && value != "NA" {
            self.discard(index);
        }
        if self.cell_count > MAX_ATTRIBUTE_CELLS {
            self.discard(index);
        }
        self.is_constant(index)
    }

    fn discard(&mut self, index: usize) {
        self.cell_count -= self.columns[index].1.take().map_or(0, |values| values.len());
    }

    /// Appends the attributes that are constant and have a value to `columns`, unless one of those has the name.
    pub fn append_to(self, columns: &mut Vec<Column>, case_count: usize) {
        let attributes = self
            .columns
            .into_iter()
            .filter_map(|(name, values)| Some((name, values.filter(|values| !values.is_empty())?)));
        for (name, mut values) in attributes.take(MAX_ATTRIBUTE_CELLS / case_count.max(1)) {
            if columns.iter().all(|column| column.name != name) {
                values.resize(case_count, String::new());
                columns.push(Column { name, role: ColumnRole::CaseAttribute, values });
            }
        }
    }
}
