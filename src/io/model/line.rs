//! Field parsing for the line-based model formats, with line numbers in the errors.

use std::collections::BTreeMap;

use crate::error::model_file::ModelFileError;

/// Probabilities and their sums may differ from 1 by this much because of rounding.
pub(crate) const SUM_TOLERANCE: f64 = 1e-6;

/// A non-blank line of a file.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// The line number, starting at 1.
    pub number: usize,
    /// The line without leading and trailing whitespace.
    pub text: &'a str,
}

/// Iterates over the non-blank lines of `text`.
pub(crate) fn iter_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = (1..).zip(text.lines()).map(|(number, text)| Line { number, text: text.trim() });
    lines.filter(|line| !line.text.is_empty())
}

impl Line<'_> {
    /// Parses a field of this line as a state id or a symbol id.
    pub fn parse_id(self, field: &str) -> Result<u32, ModelFileError> {
        let field = field.trim();
        field.parse().map_err(|_| ModelFileError::InvalidId { line: self.number, text: field.into() })
    }

    /// Parses a field of this line as a probability.
    pub fn parse_probability(self, field: &str) -> Result<f64, ModelFileError> {
        let (line, field) = (self.number, field.trim());
        match field.parse::<f64>() {
            Ok(value) if (0.0..=1.0 + SUM_TOLERANCE).contains(&value) => Ok(value),
            Ok(value) if value < 0.0 => Err(ModelFileError::NegativeModelProbability { line, value }),
            _ => Err(ModelFileError::InvalidModelProbability { line, text: field.into() }),
        }
    }

    /// Inserts this line's entry, and fails if an earlier line has the same `key`.
    pub fn insert_unique<K: Ord>(
        self,
        entries: &mut BTreeMap<K, f64>,
        key: K,
        value: f64,
    ) -> Result<(), ModelFileError> {
        match entries.insert(key, value) {
            None => Ok(()),
            Some(_) => Err(ModelFileError::DuplicateModelEntry { line: self.number }),
        }
    }
}
