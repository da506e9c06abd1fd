//! Invalid arguments of an analysis of a model and a sample.

use serde::{Deserialize, Serialize};

use crate::error::filter::describe_names;
use crate::formatting::quote_excerpt;

/// A request for outcomes, cases, groups or intervals cannot be answered.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum AnalysisError {
    /// A state index is out of range.
    #[error(
        "state must be less than the display automaton's state count (state={state}, state count={state_count})"
    )]
    InvalidState {
        /// The given state.
        state: u32,
        /// The number of states, including fallback states.
        state_count: usize,
    },
    /// A batch prediction would be too large.
    #[error(
        "the number of rows times the events per row must be at most {limit}; lower top (events={event_count})"
    )]
    TooManyPredictions {
        /// The number of rows times the number of events per row.
        event_count: u64,
        /// The largest allowed number.
        limit: u64,
    },
    /// A confidence level is not strictly between 0 and 1.
    #[error("level must be greater than 0 and less than 1, such as 0.95 (level={level})")]
    InvalidLevel {
        /// The given level.
        level: f64,
    },
    /// Intervals were requested for an automaton without counts, and no sample was given.
    #[error("the display automaton's weights are not counts, so intervals require a sample to count from")]
    MissingCounts,
    /// The groups were given as a column name, but the column does not have exactly two values.
    #[error(
        "column {} does not have exactly two values, so the groups need a condition such as {}; {}",
        quote_excerpt(.column), quote_excerpt(.example), describe_names("values", .values)
    )]
    AmbiguousGroups {
        /// The column name.
        column: String,
        /// A valid condition on the column.
        example: String,
        /// The distinct values of the column.
        values: Vec<String>,
    },
    /// A group has no strings.
    #[error("the group {} has no strings", quote_excerpt(.name))]
    EmptyGroup {
        /// The name of the group.
        name: String,
    },
    /// A row satisfies the conditions of both groups.
    #[error("the groups must not overlap, but row {row} is in both")]
    OverlappingGroups {
        /// The first such row, counted from 1.
        row: usize,
    },
}
