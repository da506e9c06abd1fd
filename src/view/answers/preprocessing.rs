//! The wording of a sample's filter and recoding, and the symbols and columns that the page offers for them.

use std::fmt;

use serde::Serialize;

use crate::formatting::{format_integer, format_list, pluralize, quote_excerpt};
use crate::sample::column_condition::{count_values, is_missing_number, parse_number};
use crate::sample::preprocessing_step::PreprocessingStep;
use crate::sample::recoding::count_symbols;
use crate::sample::table::{Column, ColumnRole, Sample};

/// The number of a column's most frequent values that are listed.
const MAX_LISTED_VALUES: usize = 200;

impl fmt::Display for PreprocessingStep {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            PreprocessingStep::Filter { kept_count, total_count, missing_columns } => {
                write!(
                    formatter,
                    "filtered to {} of {}",
                    format_integer(*kept_count),
                    format_integer(*total_count)
                )?;
                if missing_columns.is_empty() {
                    return Ok(());
                }
                let names = format_list(missing_columns.iter().map(|name| quote_excerpt(name)));
                write!(formatter, " (not by {names}, which this file lacks)")
            }
            PreprocessingStep::Recode { hidden_count, renamed_count, pooled, collapses_repeats } => {
                let describe_count = |count: usize, action: &str| {
                    (count > 0).then(|| format!("{} {action}", pluralize(count as u64, "symbol")))
                };
                let changes = [
                    describe_count(*hidden_count, "hidden"),
                    describe_count(*renamed_count, "renamed"),
                    pooled.as_ref().and_then(|(count, name)| {
                        describe_count(*count, &format!("pooled as {}", quote_excerpt(name)))
                    }),
                    collapses_repeats.then(|| "repeats collapsed".into()),
                ];
                match &changes.into_iter().flatten().collect::<Vec<String>>()[..] {
                    [] => formatter.write_str("with no symbol to recode"),
                    changes => write!(formatter, "with {}", changes.join(" and ")),
                }
            }
            PreprocessingStep::AlreadyApplied => formatter.write_str("already filtered and recoded"),
        }
    }
}

/// A symbol or a value of a column, with its number of occurrences.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct NameCount {
    pub name: String,
    pub count: u64,
}

/// A column by which strings can be filtered or grouped.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ColumnSummary {
    pub name: String,
    pub is_id: bool,
    /// The most frequent values, in descending order.
    pub values: Vec<NameCount>,
    pub distinct_count: usize,
    /// If the column is numeric and has more than two values: a threshold near its median that divides the rows.
    pub threshold: Option<f64>,
}

/// The symbols of a sample by descending count, and its columns.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct SampleFields {
    pub symbols: Vec<NameCount>,
    pub columns: Vec<ColumnSummary>,
}

impl SampleFields {
    pub fn from_sample(sample: &Sample) -> Self {
        let names = sample.alphabet.names();
        let symbols = names.iter().map(String::as_str).zip(count_symbols(&sample.rows, names.len()));
        let columns = sample.list_case_columns().iter().map(|column| summarize_column(sample, column));
        SampleFields {
            symbols: rank_names(symbols.collect(), usize::MAX),
            columns: columns.filter(|column| column.distinct_count > 1).collect(),
        }
    }
}

fn rank_names(mut entries: Vec<(&str, u64)>, max_count: usize) -> Vec<NameCount> {
    entries.sort_by_key(|entry| !entry.1);
    entries.into_iter().take(max_count).map(|(name, count)| NameCount { name: name.into(), count }).collect()
}

fn summarize_column(sample: &Sample, column: &Column) -> ColumnSummary {
    let values = count_values(column, |row| sample.rows.count(row));
    let present_values = values.iter().filter(|(value, _)| !is_missing_number(value));
    let numbers: Option<Vec<(f64, u64)>> =
        present_values.map(|&(value, count)| Some((parse_number(value)?, count))).collect();
    let threshold = numbers.filter(|numbers| numbers.len() > 2).map(|mut numbers| {
        numbers.sort_by(|left, right| left.0.total_cmp(&right.0));
        let (total, mut sum) = (numbers.iter().map(|entry| entry.1).sum::<u64>(), 0);
        let median_index = numbers.iter().position(|entry| {
            sum += entry.1;
            2 * sum > total
        });
        numbers[median_index.unwrap_or(0).max(1)].0
    });
    ColumnSummary {
        name: column.name.clone(),
        is_id: column.role == ColumnRole::Id,
        distinct_count: values.len(),
        values: rank_names(values, MAX_LISTED_VALUES),
        threshold,
    }
}
