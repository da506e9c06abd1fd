//! Errors in filtering the strings of a sample, or in recoding its symbols.

use serde::{Deserialize, Serialize};

use crate::formatting::{format_integer, format_list, quote_excerpt};

/// A filter, a recoding or a condition on a column does not fit the sample.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum FilterError {
    /// A condition has no comparison operator.
    #[error(
        "invalid condition {}: expected a column, one of = != < <= > >=, and a value, such as “Age>=75”",
        quote_excerpt(.condition)
    )]
    InvalidCondition {
        /// The given condition.
        condition: String,
    },
    /// A condition names a column that the sample does not have.
    #[error("the sample has no column {} with one value per string; {}", quote_excerpt(.column), describe_names("columns", .columns))]
    ConditionColumnNotFound {
        /// The given column name.
        column: String,
        /// The columns of the sample.
        columns: Vec<String>,
    },
    /// A condition tests for equality with a value that does not occur.
    #[error("column {} has no value {}; {}", quote_excerpt(.column), quote_excerpt(.value), describe_names("values", .values))]
    ConditionValueNotFound {
        /// The column name.
        column: String,
        /// The given value.
        value: String,
        /// The distinct values of the column.
        values: Vec<String>,
    },
    /// A condition orders values, but its threshold or a value of the column is not a number.
    #[error("condition {} compares numbers, but {} is not a number", quote_excerpt(.condition), quote_excerpt(.value))]
    NonNumericValue {
        /// The given condition.
        condition: String,
        /// The threshold or the value of the column.
        value: String,
    },
    /// A filter or a recoding names a symbol that the sample does not have.
    #[error("the filter or recoding names the symbol {}, which is not in the sample; {}", quote_excerpt(.name), describe_names("symbols", .names))]
    FilterSymbolNotFound {
        /// The given name.
        name: String,
        /// The symbols of the sample.
        names: Vec<String>,
    },
    /// A new symbol name is blank, or is the notation for the empty string.
    #[error("{} is not a valid symbol name: it must not be blank, λ or ε, or contain a control character", quote_excerpt(.name))]
    InvalidSymbolName {
        /// The given name.
        name: String,
    },
    /// A new symbol name has several characters, although each character of the sample is a symbol.
    #[error("the new name {} must be one character, because each character of this sample is a symbol", quote_excerpt(.name))]
    NameNotOneCharacter {
        /// The given name.
        name: String,
    },
    /// The length range is empty.
    #[error("min_length must not exceed max_length (min_length={min_length}, max_length={max_length})")]
    InvalidLengthRange {
        /// The given minimum.
        min_length: u32,
        /// The given maximum.
        max_length: u32,
    },
    /// No string passes the filter.
    #[error("the filter removes all {} strings", format_integer(*.string_count))]
    NoStringsLeft {
        /// The number of strings before the filter.
        string_count: u64,
    },
    /// The recoding hides every symbol.
    #[error("the recoding hides every symbol of the sample")]
    NoSymbolsLeft,
}

pub(crate) fn describe_names(plural_noun: &str, names: &[String]) -> String {
    if names.is_empty() {
        return format!("it has no such {plural_noun}");
    }
    format!("its {plural_noun} are {}", format_list(names.iter().map(|name| quote_excerpt(name))))
}
