//! Errors in importing and exporting model files, and in building a target automaton.

use serde::{Deserialize, Serialize};

use crate::formatting::{format_integer, quote_excerpt};

/// A model file could not be imported or exported, or a target automaton could not be built.
///
/// Line numbers start at 1.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum ModelFileError {
    /// The file is in none of the supported model formats.
    #[error("unrecognised model format: expected a PFA Lab, PAutomaC, treba or FlexFringe model")]
    UnknownModelFormat,
    /// A JSON model file ends before its last value is complete.
    #[error("line {line}: the model file is truncated")]
    TruncatedModelFile {
        /// The line number.
        line: usize,
    },
    /// A JSON model file has a syntax error, or a missing or mistyped field.
    #[error("the model file is malformed: {cause}")]
    MalformedModelFile {
        /// The line number.
        line: usize,
        /// The JSON parser's message, which includes the line and the column.
        cause: String,
    },
    /// A value in the `held_out` object of a model file is out of range or out of order.
    #[error("the model file is malformed: held_out.{key} has a value that is out of range or out of order")]
    InvalidHeldOutKey {
        /// The path of the key within `held_out`.
        key: String,
    },
    /// The model file was written by a newer version of PFA Lab.
    #[error(
        "the model file has version {version}, from a newer PFA Lab; the latest supported version is {max_version}"
    )]
    UnsupportedModelVersion {
        /// The file's format version.
        version: u32,
        /// The latest format version that can be read.
        max_version: u32,
    },
    /// A transition list in a JSON model file has the wrong shape.
    #[error(
        "invalid transition list in state {state}: expected a symbol followed by pairs of target and weight"
    )]
    MalformedTransitionList {
        /// The index of the source state.
        state: usize,
    },
    /// An entry of a model file's compact series is inconsistent.
    #[error(
        "invalid entry {index} in compact.sizes: expected more states than in the previous entry, an index into \
         that entry for each state, and states that are a stop count followed by triples of symbol, target and count"
    )]
    MalformedCompactSize {
        /// The index of the entry.
        index: usize,
    },
    /// The default size of a model file's compact series does not exist.
    #[error("compact.default is out of range (index={default_index}, size count={size_count})")]
    InvalidDefaultSize {
        /// The index of the default size.
        default_index: usize,
        /// The number of sizes.
        size_count: usize,
    },
    /// A size was requested from a model without a compact series.
    #[error("the model has no compact automata: only the learners auto and compact store them")]
    MissingCompactSeries,
    /// The requested member of a mixture does not exist.
    #[error("member {index} does not exist (member count={member_count})")]
    UnknownMember {
        /// The requested index.
        index: usize,
        /// The number of members.
        member_count: usize,
    },
    /// No state has a positive initial probability.
    #[error("the model has no state with a positive initial probability")]
    NoInitialState,
    /// A probability is defined twice.
    #[error("line {line}: duplicate entry: an earlier line defines the same probability")]
    DuplicateModelEntry {
        /// The line number.
        line: usize,
    },
    /// A state id or a symbol id is not a non-negative integer.
    #[error("line {line}: invalid state or symbol id {}: expected a non-negative integer", quote_excerpt(.text))]
    InvalidId {
        /// The line number.
        line: usize,
        /// The text that was found.
        text: String,
    },
    /// A probability is not a number between 0 and 1.
    #[error("line {line}: invalid probability {}: expected a number between 0 and 1", quote_excerpt(.text))]
    InvalidModelProbability {
        /// The line number.
        line: usize,
        /// The text that was found.
        text: String,
    },
    /// A probability is negative, which suggests that the file contains logarithms.
    #[error("line {line}: invalid probability {value}: log-probabilities are not supported")]
    NegativeModelProbability {
        /// The line number.
        line: usize,
        /// The negative value.
        value: f64,
    },
    /// A line of a treba file has too many fields.
    #[error("line {line}: expected “source target symbol probability” or “state probability”")]
    MalformedTrebaLine {
        /// The line number.
        line: usize,
    },
    /// A `# pfalab symbol` comment in a treba file has an invalid name.
    #[error("line {line}: invalid symbol name {}: expected a JSON string", quote_excerpt(.text))]
    InvalidSymbolComment {
        /// The line number.
        line: usize,
        /// The text that was found.
        text: String,
    },
    /// A line of a PAutomaC model is neither a section header nor an entry.
    #[error("line {line}: expected a PAutomaC entry such as “(0,1) 0.25”")]
    MalformedPautomacEntry {
        /// The line number.
        line: usize,
    },
    /// A PAutomaC entry has the wrong number of ids for its section.
    #[error("line {line}: an entry with {id_count} ids is not valid in section {section}")]
    WrongPautomacKeyLength {
        /// The line number.
        line: usize,
        /// The section: I, F, S or T.
        section: char,
        /// The number of ids in the entry's key.
        id_count: usize,
    },
    /// A PAutomaC model emits a symbol for which it has no transition.
    #[error("section S has the entry ({state},{symbol}), but section T has no target for it")]
    MissingPautomacTransition {
        /// The id of the state.
        state: u32,
        /// The id of the symbol.
        symbol: u32,
    },
    /// The first line of a PAutomaC solution file is not a count.
    #[error("line {line}: expected the number of probabilities, found {}", quote_excerpt(.text))]
    InvalidSolutionHeader {
        /// The line number.
        line: usize,
        /// The text that was found.
        text: String,
    },
    /// A PAutomaC solution file does not contain the declared number of probabilities.
    #[error("the solution file declares {declared_count} probabilities, but contains {actual_count}")]
    SolutionCountMismatch {
        /// The count on the first line.
        declared_count: usize,
        /// The number of probabilities in the file.
        actual_count: usize,
    },
    /// A PAutomaC solution file contains no positive probability.
    #[error("the solution file contains no positive probability")]
    EmptySolution,
    /// A FlexFringe model has edges but no counts.
    #[error(
        "the FlexFringe model has no transition counts (trans_counts); learn it with the alergia heuristic"
    )]
    MissingTransitionCounts,
    /// Writing the smoothing as explicit arcs would make the export too large.
    #[error("with its smoothing expanded, the automaton has {} arcs, which is over the limit of {}; export it unsmoothed, or as JSON", format_integer(*.arc_count), format_integer(*.limit))]
    TooManyExportedArcs {
        /// The number of arcs after expansion.
        arc_count: u64,
        /// The largest allowed number of arcs.
        limit: u64,
    },
    /// A parameter of a target automaton, or the size of its sample, is out of range.
    #[error("{name} must be between 1 and {} ({name}={value})", format_integer(u64::from(*.max)))]
    TargetParameterOutOfRange {
        /// The parameter's name.
        name: String,
        /// The given value.
        value: u32,
        /// The largest allowed value.
        max: u32,
    },
    /// A custom target has no arcs.
    #[error("the target has no arcs: expected at least one line such as “start a start 0.5”")]
    EmptyTarget,
    /// A custom target has too many arcs and stop probabilities.
    #[error("the target has {} entries, which is over the limit of {}", format_integer(*.entry_count), format_integer(*.limit))]
    TooManyTargetEntries {
        /// The number of arcs and stop probabilities.
        entry_count: u64,
        /// The largest allowed number.
        limit: u64,
    },
    /// The probabilities of a custom target's state do not sum to 1.
    #[error("line {line}: the probabilities of state {} sum to {}, not 1", quote_excerpt(.state), *.sum as f32)]
    TargetProbabilitySum {
        /// The line number.
        line: usize,
        /// The state's name.
        state: String,
        /// The sum of its arc probabilities and its stop probability.
        sum: f64,
    },
    /// A state of a custom target cannot be reached.
    #[error("line {line}: state {} is unreachable from the initial state {}", quote_excerpt(.state), quote_excerpt(.initial_state))]
    UnreachableTargetState {
        /// The line number.
        line: usize,
        /// The state's name.
        state: String,
        /// The name of the initial state.
        initial_state: String,
    },
    /// No path from a state of a custom target leads to a stop.
    #[error("line {line}: strings that reach state {} never stop; give it, or a state after it, a positive stop probability", quote_excerpt(.state))]
    NonTerminatingTargetState {
        /// The line number.
        line: usize,
        /// The state's name.
        state: String,
    },
}
