//! Divides the rows of a sample into two named groups by a column.

use serde::Deserialize;

use crate::Result;
use crate::analysis::two_sample_test::{DEFAULT_PERMUTATION_COUNT, TwoSampleTest, run_two_sample_test};
use crate::error::analysis::AnalysisError;
use crate::sample::column_condition::{ColumnCondition, Operator, count_values, find_column, parse_number};
use crate::sample::table::Sample;

/// A sample with more symbols and stops than this gets [`LARGE_SAMPLE_PERMUTATION_COUNT`] permutations by default.
const MAX_SMALL_SAMPLE_EVENTS: u64 = 200_000;
const LARGE_SAMPLE_PERMUTATION_COUNT: u32 = 199;

/// The definition of two groups.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct GroupDefinition {
    /// The condition of the first group, such as `Age>=75`, or the name of a column that has exactly two values.
    pub by: String,
    /// The condition of the second group. By default, it has the other rows that have a value in the column.
    #[serde(default)]
    pub against: Option<String>,
}

/// Two disjoint, non-empty sets of rows.
pub struct GroupSplit {
    pub names: [String; 2],
    pub row_indices: [Vec<usize>; 2],
}

impl GroupSplit {
    pub fn new(sample: &Sample, definition: &GroupDefinition) -> Result<GroupSplit> {
        let first = parse_first_condition(sample, &definition.by)?;
        let second = match &definition.against {
            Some(text) => ColumnCondition::parse(text, sample.list_case_columns())?,
            None => find_complement(&first),
        };
        first.check_value_occurs()?;
        second.check_value_occurs()?;
        let matches = [first.evaluate_rows()?, second.evaluate_rows()?];
        if let Some(row) = (0..sample.rows.len()).find(|&row| matches[0][row] && matches[1][row]) {
            return Err(AnalysisError::OverlappingGroups { row: row + 1 }.into());
        }
        let names = [first.to_string(), second.to_string()];
        let row_indices =
            matches.map(|matches| (0..matches.len()).filter(|&row| matches[row]).collect::<Vec<_>>());
        match row_indices.iter().position(Vec::is_empty) {
            Some(group) => Err(AnalysisError::EmptyGroup { name: names[group].clone() }.into()),
            None => Ok(GroupSplit { names, row_indices }),
        }
    }

    /// Tests whether the two groups of `sample` come from the same distribution.
    pub fn run_two_sample_test(
        &self,
        sample: &Sample,
        permutation_count: Option<u32>,
        seed: u32,
    ) -> Result<TwoSampleTest> {
        let [first, second] =
            self.row_indices.each_ref().map(|row_indices| sample.select_strings(row_indices));
        let is_large =
            first.rows.total_event_count() + second.rows.total_event_count() > MAX_SMALL_SAMPLE_EVENTS;
        let default_count = if is_large { LARGE_SAMPLE_PERMUTATION_COUNT } else { DEFAULT_PERMUTATION_COUNT };
        run_two_sample_test(&first, &second, permutation_count.unwrap_or(default_count), seed)
    }
}

/// Parses a condition, or selects the first value of a column that has two.
fn parse_first_condition<'a>(sample: &'a Sample, text: &str) -> Result<ColumnCondition<'a>> {
    let column = match find_column(text, sample.list_case_columns()) {
        Ok(column) => column,
        Err(error) if !text.contains(['=', '<', '>', '≠', '≤', '≥']) => return Err(error.into()),
        Err(_) => return Ok(ColumnCondition::parse(text, sample.list_case_columns())?),
    };
    let values: Vec<String> =
        count_values(column, |_| 1).into_iter().map(|(value, _)| value.into()).collect();
    if let [value, _] = &values[..] {
        return Ok(ColumnCondition { column, operator: Operator::Equal, value: value.clone() });
    }
    let median_value = values.get(values.len() / 2).map_or("", String::as_str);
    let example = format!(
        "{}{}{median_value}",
        column.name,
        if parse_number(median_value).is_some() { ">=" } else { "=" }
    );
    Err(AnalysisError::AmbiguousGroups { column: column.name.clone(), example, values }.into())
}

/// Returns the negation of `condition`, which is named after the other value if the column has only two.
fn find_complement<'a>(condition: &ColumnCondition<'a>) -> ColumnCondition<'a> {
    if condition.operator == Operator::Equal
        && let [(first, _), (second, _)] = count_values(condition.column, |_| 1)[..]
        && [first, second].contains(&condition.value.as_str())
    {
        let value = if first == condition.value { second } else { first };
        return ColumnCondition { value: value.into(), ..condition.clone() };
    }
    condition.negate()
}
