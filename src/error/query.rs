//! Invalid arguments of a query on a model.

use serde::{Deserialize, Serialize};

use crate::formatting::quote_excerpt;

/// A query on a model has an invalid argument.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum QueryError {
    /// The model assigns probability 0 to every string that begins with the prefix.
    #[error("the prefix has probability 0 under the model")]
    ImpossiblePrefix,
    /// The false-alarm rate is not strictly between 0 and 1.
    #[error("false-alarms must be greater than 0 and less than 1, such as 0.01 (false-alarms={rate})")]
    InvalidFalseAlarmRate {
        /// The given rate.
        rate: f64,
    },
    /// A PAutomaC solution does not have exactly one probability per row of the sample.
    #[error(
        "the solution must have one probability per string (probabilities={probability_count}, strings={row_count})"
    )]
    SolutionLengthMismatch {
        /// The number of probabilities in the solution.
        probability_count: usize,
        /// The number of rows in the sample.
        row_count: usize,
    },
    /// The label that was given for normal strings does not occur in the sample.
    #[error("no string has the label {}", quote_excerpt(.label))]
    LabelNotFound {
        /// The given label.
        label: String,
    },
    /// The column that was given for the labels does not exist.
    #[error("the sample has no column {}", quote_excerpt(.column))]
    LabelColumnNotFound {
        /// The given column name.
        column: String,
    },
    /// A row index is out of range.
    #[error("row index {row_index} is out of range (row count={row_count})")]
    InvalidRowIndex {
        /// The given index, counted from 0.
        row_index: usize,
        /// The number of rows in the sample.
        row_count: usize,
    },
    /// The base rate of anomalies is not strictly between 0 and 1.
    #[error("the base rate must be greater than 0 and less than 1 (base rate={rate})")]
    InvalidBaseRate {
        /// The given rate.
        rate: f64,
    },
    /// A base rate was given for a sample whose labels are all normal or all anomalous.
    #[error("precision at a base rate needs both normal and anomalous strings among the labels")]
    BaseRateWithoutBothClasses,
}
