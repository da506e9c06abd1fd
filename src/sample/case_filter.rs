//! Selects the strings of a sample by their columns, their symbols or their length.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::error::filter::FilterError;
use crate::sample::column_condition::{ColumnCondition, Operator};
use crate::sample::natural_order::compare_natural;
use crate::sample::strings::Strings;
use crate::sample::table::Column;

/// The conditions that a string must satisfy to be kept. They refer to the strings before any recoding.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct CaseFilter {
    /// Conditions on columns, such as `Age>=75`. All must hold, except that several `=` conditions on one column
    /// are alternatives.
    #[serde(rename = "where")]
    pub conditions: Vec<String>,
    /// A string must contain each of these symbols.
    pub with_symbols: Vec<String>,
    /// A string must contain none of these symbols.
    pub without_symbols: Vec<String>,
    /// The smallest number of symbols.
    pub min_length: Option<u32>,
    /// The largest number of symbols.
    pub max_length: Option<u32>,
}

/// The result of applying a [`CaseFilter`].
pub(crate) struct RowSelection {
    pub row_indices: Vec<usize>,
    /// The columns that conditions name, but that a second sample does not have.
    pub missing_columns: Vec<String>,
}

impl CaseFilter {
    /// Whether the filter keeps every string of any sample.
    pub fn is_empty(&self) -> bool {
        *self == CaseFilter::default()
    }

    /// Selects from `rows`, whose symbols index `names`. A second sample need not have every column, value and
    /// symbol that the filter names, whereas in a training sample a missing one is an error.
    pub(crate) fn select_rows(
        &self,
        names: &[String],
        rows: &Strings,
        columns: &[Column],
        is_second_sample: bool,
    ) -> Result<RowSelection, FilterError> {
        let (min_length, max_length) = (self.min_length.unwrap_or(0), self.max_length.unwrap_or(u32::MAX));
        if min_length > max_length {
            return Err(FilterError::InvalidLengthRange { min_length, max_length });
        }
        let mut is_kept: Vec<bool> = rows
            .iter()
            .map(|(string, _)| (min_length..=max_length).contains(&(string.len() as u32)))
            .collect();

        for (symbol_names, is_required) in [(&self.with_symbols, true), (&self.without_symbols, false)] {
            for name in symbol_names {
                let symbol = find_symbol(name, names, is_second_sample)?;
                for (is_kept, (string, _)) in is_kept.iter_mut().zip(rows.iter()) {
                    *is_kept &= symbol.is_some_and(|symbol| string.contains(&(symbol as u16))) == is_required;
                }
            }
        }

        // Each element is a disjunction, with its column if it consists of `=` conditions.
        let (mut clauses, mut missing_columns) = (Vec::<(Option<&str>, Vec<bool>)>::new(), Vec::new());
        for text in &self.conditions {
            let condition = match ColumnCondition::parse(text, columns) {
                Err(FilterError::ConditionColumnNotFound { column, .. }) if is_second_sample => {
                    missing_columns.extend((!missing_columns.contains(&column)).then_some(column));
                    continue;
                }
                result => result?,
            };
            if !is_second_sample {
                condition.check_value_occurs()?;
            }
            let matches = condition.evaluate_rows()?;
            let key = (condition.operator == Operator::Equal).then_some(condition.column.name.as_str());
            match clauses.iter_mut().find(|clause| key.is_some() && clause.0 == key) {
                Some((_, clause)) => {
                    clause.iter_mut().zip(matches).for_each(|(any, matches)| *any |= matches)
                }
                None => clauses.push((key, matches)),
            }
        }
        let row_indices: Vec<usize> = (0..rows.len())
            .filter(|&row| is_kept[row] && clauses.iter().all(|clause| clause.1[row]))
            .collect();
        if row_indices.is_empty() && !rows.is_empty() {
            return Err(FilterError::NoStringsLeft { string_count: rows.total_string_count() });
        }
        Ok(RowSelection { row_indices, missing_columns })
    }
}

/// Returns the index of `name` in `names`. It is an error if there is none, unless `is_optional`.
pub(crate) fn find_symbol(
    name: &str,
    names: &[String],
    is_optional: bool,
) -> Result<Option<usize>, FilterError> {
    let name: String = name.nfc().collect();
    // The space can be a symbol, so the name is trimmed only if it does not match as it is.
    let index =
        [name.as_str(), name.trim()].iter().find_map(|name| names.iter().position(|other| other == name));
    if index.is_none() && !is_optional {
        let mut names = names.to_vec();
        names.sort_unstable_by(|left, right| compare_natural(left, right));
        return Err(FilterError::FilterSymbolNotFound { name, names });
    }
    Ok(index)
}
