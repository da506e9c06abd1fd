//! Conditions on a metadata column, such as `Age>=75` or `Ward=North`.

use std::fmt;

use rustc_hash::FxHashMap;

use crate::error::filter::FilterError;
use crate::sample::natural_order::compare_natural;
use crate::sample::table::Column;

/// In a numeric column, these values mean that the number is missing. They are compared without regard to case.
const MISSING_NUMBERS: [&str; 9] = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// A spelling precedes the spellings that are its prefixes.
const OPERATOR_SPELLINGS: [(&str, Operator); 10] = [
    ("≠", Operator::NotEqual),
    ("≤", Operator::LessOrEqual),
    ("≥", Operator::GreaterOrEqual),
    ("!=", Operator::NotEqual),
    ("<=", Operator::LessOrEqual),
    (">=", Operator::GreaterOrEqual),
    ("==", Operator::Equal),
    ("<", Operator::Less),
    (">", Operator::Greater),
    ("=", Operator::Equal),
];

impl Operator {
    /// Returns the operator at the start of `text`, and the text after it.
    fn split_prefix(text: &str) -> Option<(Operator, &str)> {
        OPERATOR_SPELLINGS
            .iter()
            .find_map(|&(spelling, operator)| Some((operator, text.strip_prefix(spelling)?)))
    }

    fn negate(self) -> Operator {
        match self {
            Operator::Equal => Operator::NotEqual,
            Operator::NotEqual => Operator::Equal,
            Operator::Less => Operator::GreaterOrEqual,
            Operator::LessOrEqual => Operator::Greater,
            Operator::Greater => Operator::LessOrEqual,
            Operator::GreaterOrEqual => Operator::Less,
        }
    }

    fn symbol(self) -> &'static str {
        match self {
            Operator::Equal => "=",
            Operator::NotEqual => "≠",
            Operator::Less => "<",
            Operator::LessOrEqual => "≤",
            Operator::Greater => ">",
            Operator::GreaterOrEqual => "≥",
        }
    }
}

/// A comparison of each value of `column` with `value`.
#[derive(Clone, Debug)]
pub(crate) struct ColumnCondition<'a> {
    pub column: &'a Column,
    pub operator: Operator,
    pub value: String,
}

impl<'a> ColumnCondition<'a> {
    /// Parses `text`. Each operator in it is tried in turn, because a column name may contain one.
    pub fn parse(text: &str, columns: &'a [Column]) -> Result<Self, FilterError> {
        let mut first_error = None;
        for (offset, _) in text.char_indices() {
            let Some((operator, value)) = Operator::split_prefix(&text[offset..]) else { continue };
            match find_column(&text[..offset], columns) {
                Ok(column) => return Ok(ColumnCondition { column, operator, value: value.trim().into() }),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.unwrap_or_else(|| FilterError::InvalidCondition { condition: text.into() }))
    }

    /// Returns the condition that holds for the other rows that have a value.
    pub fn negate(&self) -> Self {
        ColumnCondition { operator: self.operator.negate(), ..self.clone() }
    }

    /// Returns for each row whether it satisfies the condition. A row with a missing value satisfies neither a
    /// condition nor its negation, except that `Column=` selects the empty values.
    pub fn evaluate_rows(&self) -> Result<Vec<bool>, FilterError> {
        let cells = self.column.values.iter().map(|cell| cell.trim());
        let threshold = parse_number(&self.value);
        let compare: fn(&f64, &f64) -> bool = match self.operator {
            Operator::Less => f64::lt,
            Operator::LessOrEqual => f64::le,
            Operator::Greater => f64::gt,
            Operator::GreaterOrEqual => f64::ge,
            Operator::Equal => return Ok(cells.map(|cell| self.equals_value(cell)).collect()),
            Operator::NotEqual => {
                return Ok(cells.map(|cell| !cell.is_empty() && !self.equals_value(cell)).collect());
            }
        };
        let create_error =
            |value: &str| FilterError::NonNumericValue { condition: self.to_string(), value: value.into() };
        let threshold = threshold.ok_or_else(|| create_error(&self.value))?;
        let evaluate_cell = |cell| match parse_number(cell) {
            Some(number) => Ok(compare(&number, &threshold)),
            None if is_missing_number(cell) => Ok(false),
            None => Err(create_error(cell)),
        };
        cells.map(evaluate_cell).collect()
    }

    /// Trailing zeros after a decimal point are ignored, because pandas writes the integer 75 as `75.0` in a column
    /// with missing values. Other spellings of one number differ, as the ids `07` and `7` do.
    fn equals_value(&self, cell: &str) -> bool {
        fn strip_zero_fraction(text: &str) -> &str {
            text.strip_suffix(".0").filter(|integer| integer.parse::<i64>().is_ok()).unwrap_or(text)
        }
        strip_zero_fraction(cell) == strip_zero_fraction(&self.value)
    }

    /// Returns an error if the condition tests for a value that no row has, which is usually a typing error.
    pub fn check_value_occurs(&self) -> Result<(), FilterError> {
        if !matches!(self.operator, Operator::Equal | Operator::NotEqual)
            || self.value.is_empty()
            || self.column.values.iter().any(|cell| self.equals_value(cell.trim()))
        {
            return Ok(());
        }
        let values = count_values(self.column, |_| 1).into_iter().map(|(value, _)| value.into()).collect();
        Err(FilterError::ConditionValueNotFound {
            column: self.column.name.clone(),
            value: self.value.clone(),
            values,
        })
    }
}

impl fmt::Display for ColumnCondition<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let value = if self.value.is_empty() { "(empty)" } else { &self.value };
        write!(formatter, "{} {} {value}", self.column.name, self.operator.symbol())
    }
}

/// Finds the column called `name`. Letter case is ignored if there is no exact match.
pub(crate) fn find_column<'a>(name: &str, columns: &'a [Column]) -> Result<&'a Column, FilterError> {
    let name = name.trim();
    (columns.iter().find(|column| column.name == name))
        .or_else(|| columns.iter().find(|column| column.name.to_lowercase() == name.to_lowercase()))
        .ok_or_else(|| FilterError::ConditionColumnNotFound {
            column: name.into(),
            columns: columns.iter().map(|column| column.name.clone()).collect(),
        })
}

/// Returns the distinct non-empty values of `column` in natural order, each with the sum of `get_count` over its rows.
pub(crate) fn count_values(column: &Column, get_count: impl Fn(usize) -> u64) -> Vec<(&str, u64)> {
    let mut counts: FxHashMap<&str, u64> = FxHashMap::default();
    for (row, value) in column.values.iter().enumerate() {
        *counts.entry(value.trim()).or_default() += get_count(row);
    }
    counts.remove("");
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable_by(|left, right| compare_natural(left.0, right.0));
    counts
}

/// Parses a finite number. A comma is a decimal comma, unless three digits follow it, which is ambiguous.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    let number: Option<f64> = match text.split_once(',') {
        Some((integer, fraction)) if fraction.len() != 3 || integer == "0" => {
            format!("{integer}.{fraction}").parse().ok()
        }
        _ => text.parse().ok(),
    };
    number.filter(|number| number.is_finite())
}

pub(crate) fn is_missing_number(text: &str) -> bool {
    MISSING_NUMBERS.iter().any(|missing| text.eq_ignore_ascii_case(missing))
}
