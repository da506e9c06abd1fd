//! Applies the rule for missing values to the time steps of a row.

use crate::Result;
use crate::io::sample::builder::SampleBuilder;
use crate::io::sample::diagnostic::Diagnostic;
use crate::io::sample::report::ParseStep;
use crate::sample::option_values::MissingValues;
use crate::sample::options::ReadOptions;

/// The name of the symbol that represents a missing value.
pub const MISSING_SYMBOL: &str = "NA";

/// Whether `value` is how R, pandas, SQL or a spreadsheet writes a missing value.
pub fn is_missing_word(value: &str) -> bool {
    matches!(value, "NA" | "N/A" | "n/a" | "<NA>" | "#N/A" | "NaN" | "nan" | "NULL" | "null")
}

/// Like [`is_missing_word`], but includes empty cells and the markers of Stata, SPSS and TraMineR.
pub fn is_missing_cell(value: &str) -> bool {
    matches!(value, "" | "." | "*" | "%") || is_missing_word(value)
}

pub struct MissingValueFilter {
    rule: MissingValues,
    /// The marker that the options give, which replaces the usual ones.
    marker: Option<String>,
    /// The number of missing values since the last value of the current row.
    pending_count: u64,
    is_row_empty: bool,
    removed_count: u64,
    /// The number of missing values that became symbols.
    kept_count: u64,
}

impl MissingValueFilter {
    pub fn new(options: &ReadOptions) -> Self {
        MissingValueFilter {
            rule: options.missing.unwrap_or(MissingValues::Trim),
            marker: options.missing_value.clone(),
            pending_count: 0,
            is_row_empty: true,
            removed_count: 0,
            kept_count: 0,
        }
    }

    /// Appends `value` to the current row, unless it is missing and the rule removes it.
    #[inline]
    pub fn push_value(&mut self, value: &str, builder: &mut SampleBuilder) -> Result<()> {
        if self
            .marker
            .as_deref()
            .map_or_else(|| is_missing_cell(value), |marker| value.is_empty() || value == marker)
        {
            self.pending_count += 1;
            return Ok(());
        }
        self.flush(self.is_row_empty, builder)?;
        self.is_row_empty = false;
        builder.push_name(value)
    }

    /// Handles the missing values at the end of the current row.
    pub fn end_row(&mut self, builder: &mut SampleBuilder) -> Result<()> {
        self.is_row_empty = true;
        self.flush(true, builder)
    }

    fn flush(&mut self, is_at_end: bool, builder: &mut SampleBuilder) -> Result<()> {
        let count = std::mem::take(&mut self.pending_count);
        if self.rule == MissingValues::Skip || (self.rule == MissingValues::Trim && is_at_end) {
            self.removed_count += count;
            return Ok(());
        }
        self.kept_count += count;
        (0..count).try_for_each(|_| builder.push_name(MISSING_SYMBOL))
    }

    pub fn report(self, builder: &mut SampleBuilder) {
        builder.resolved_options.missing = Some(self.rule);
        builder.resolved_options.missing_value = self.marker;
        if self.removed_count > 0 {
            builder.steps.push(ParseStep::RemoveMissingValues { value_count: self.removed_count });
        }
        if self.kept_count > 0 && builder.options.missing.is_none() {
            builder.diagnostics.push(Diagnostic::KeptGaps { value_count: self.kept_count });
        }
    }
}
