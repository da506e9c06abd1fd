//! The symbol counts that are normal for a string, as a model stores them for the anomaly score.

use serde::{Deserialize, Serialize};

use crate::sample::alphabet::Symbol;

/// The number of occurrences of each symbol in one string, sorted by symbol. Symbols that do not occur are omitted.
pub type CountVector = Vec<(Symbol, u32)>;

/// A summary of the symbol counts of the training strings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CountProfile {
    /// The number of training strings, including repeats.
    pub string_count: u64,
    /// The distinct count vectors, each with its number of strings. It is empty if they are too many to store.
    pub vectors: Vec<(CountVector, u64)>,
    /// For each symbol, the number of strings whose nearest other string has a different count of it. It is empty
    /// if `vectors` is.
    pub mismatch_counts: Vec<u64>,
    /// The pairs of symbols that almost always occur equally often.
    pub balances: Vec<Balance>,
}

/// Two symbols, such as `open` and `close`, that have equal counts in all but `mismatch_count` training strings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Balance {
    pub symbols: [Symbol; 2],
    pub mismatch_count: u64,
}
