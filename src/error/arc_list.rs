//! Syntax errors in arc lists.

use serde::{Deserialize, Serialize};

use crate::formatting::quote_excerpt;

/// An arc list, which describes a custom target or the `structure` setting, is malformed. Lines are counted
/// from 1.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum ArcListError {
    /// An arc of a structure does not have three fields.
    #[error("line {line}: invalid arc {}: expected “source symbol target”", quote_excerpt(.text))]
    InvalidArc {
        /// The line number.
        line: usize,
        /// The text that could not be parsed.
        text: String,
    },
    /// An entry of a custom target is neither an arc with a probability nor a stop probability.
    #[error(
        "line {line}: invalid arc {}: expected “from symbol to probability”, such as “start a start 0.5”",
        quote_excerpt(.text)
    )]
    InvalidWeightedArc {
        /// The line number.
        line: usize,
        /// The text that could not be parsed.
        text: String,
    },
    /// A probability is not a number, a fraction or a percentage between 0 and 1.
    #[error(
        "line {line}: invalid probability {}: expected a value from 0 to 1, such as 0.25, 1/4 or 25%",
        quote_excerpt(.text)
    )]
    InvalidArcProbability {
        /// The line number.
        line: usize,
        /// The text that could not be parsed.
        text: String,
    },
    /// An arc is labelled λ or ε.
    #[error("line {line}: λ and ε denote the empty string, but an arc must be labelled with a symbol")]
    EmptyArcSymbol {
        /// The line number.
        line: usize,
    },
    /// An arc of a structure has a symbol that is not in the sample's alphabet.
    #[error("line {line}: the symbol {} does not occur in the sample", quote_excerpt(.symbol))]
    UnknownArcSymbol {
        /// The line number.
        line: usize,
        /// The name of the symbol.
        symbol: String,
    },
}
