//! The quantities that have a stated limit.

use serde::{Deserialize, Serialize};

/// The quantity that exceeded its limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Limit {
    /// The number of distinct symbols.
    #[error("the number of distinct symbols")]
    AlphabetSize,
    /// The number of distinct symbols that the header declares.
    #[error("the number of distinct symbols that the header declares")]
    DeclaredAlphabetSize,
    /// The file's size in bytes.
    #[error("the file's size in bytes")]
    FileBytes,
    /// The file's size in MB.
    #[error("the file's size in MB")]
    FileMegabytes,
    /// The sample's size in bytes.
    #[error("the sample's size in bytes")]
    SampleBytes,
    /// The number of symbols.
    #[error("the number of symbols")]
    SymbolCount,
    /// The number of rows.
    #[error("the number of rows")]
    RowCount,
    /// The number of strings, with repeats counted.
    #[error("the number of strings, with repeats counted")]
    StringCount,
    /// The number of symbols and stops, with repeats counted.
    #[error("the number of symbols and stops, with repeats counted")]
    EventCount,
    /// The number of cells in other columns.
    #[error("the number of cells in other columns")]
    CellCount,
    /// The size in bytes of the windows' other columns.
    #[error("the size in bytes of the windows' other columns")]
    WindowColumnBytes,
    /// The number of JSON values.
    #[error("the number of JSON values")]
    JsonValueCount,
    /// The number of distinct JSON keys.
    #[error("the number of distinct JSON keys")]
    JsonKeyCount,
    /// The number of JSON objects times their distinct keys.
    #[error("the number of JSON objects times their distinct keys")]
    JsonCellCount,
    /// The number of members of the mixture.
    #[error("the number of members of the mixture")]
    MemberCount,
    /// The number of lines in the custom target.
    #[error("the number of lines in the custom target")]
    TargetLineCount,
    /// The number of states in the custom target.
    #[error("the number of states in the custom target")]
    TargetStateCount,
    /// The string's length times the number of states.
    #[error("the string's length times the number of states")]
    ViterbiTableSize,
    /// The number of symbols and stops for this learner, with repeats counted.
    #[error("the number of symbols and stops for this learner, with repeats counted")]
    HiddenStateEventCount,
    /// The size in bytes of the transition tables.
    #[error("the size in bytes of the transition tables (alphabet size × states²; lower states)")]
    TransitionTableBytes,
    /// The number of kept samples.
    #[error("the number of kept samples (raise thin)")]
    KeptSampleCount,
    /// The largest possible number of states and transitions in one sample from each chain.
    #[error("the possible number of states and transitions in one sample per chain (lower chains or states)")]
    KeptArcCount,
    /// The number of hidden states in all chains that run at one time.
    #[error("the number of symbols and stops times the number of chains or folds (lower chains or folds)")]
    HiddenStateCount,
    /// The number of states plus the number of transitions in a model.
    #[error("the number of states and transitions in the model")]
    ModelSize,
    /// The size in bytes of a model file.
    #[error("the size in bytes of the model file")]
    ModelFileBytes,
    /// The total size in bytes of the symbols' names.
    #[error("the total size in bytes of the symbols' names")]
    SymbolNameBytes,
    /// The number of arcs on the paths of one string.
    #[error("the number of arcs on the paths of one string")]
    StringPathArcCount,
    /// The number of arcs on the paths of all strings.
    #[error("the number of arcs on the paths of all strings")]
    TotalPathArcCount,
    /// The number of strings to generate.
    #[error("the number of strings to generate (count)")]
    GeneratedStringCount,
    /// The size in bytes of the generated strings.
    #[error("the size in bytes of the generated strings (lower count)")]
    GeneratedBytes,
    /// The number of permutations.
    #[error("the number of permutations")]
    PermutationCount,
    /// The link's length in characters.
    #[error("the link's length in characters")]
    LinkLength,
}
