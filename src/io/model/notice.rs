//! Notices that report what an import or an export changed or omitted.

use std::fmt::{self, Display, Formatter};

use crate::formatting::{format_integer, format_list, pluralize, quote_excerpt};

/// An adjustment that was made to an imported model, or a property of it that affects its use.
#[derive(Clone, Debug, PartialEq)]
pub enum ImportNotice {
    /// The initial probabilities summed to `sum` instead of 1.
    InitialProbabilitiesNormalized { sum: f64 },
    /// The probabilities of `state_count` states did not sum to 1. Those of `first_state` summed to `first_sum`.
    StateProbabilitiesNormalized { state_count: usize, first_state: u32, first_sum: f64 },
    /// The state ids were not consecutive.
    StatesRenumbered,
    /// `transition_count` transitions had no target, and now lead to an added sink state.
    SinkStateAdded { transition_count: u64 },
    /// The counts of strings with different class labels were added together.
    LabelCountsPooled,
    /// No state of the file has a positive stop count.
    NoStopCounts,
}

impl Display for ImportNotice {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match *self {
            Self::InitialProbabilitiesNormalized { sum } => {
                write!(formatter, "The initial probabilities sum to {sum}, so they were scaled to sum to 1.")
            }
            Self::StateProbabilitiesNormalized { state_count, first_state, first_sum } => write!(
                formatter,
                "The probabilities of {} do not sum to 1, so they were scaled. In state {first_state}, they sum \
                 to {first_sum}.",
                pluralize(state_count as u64, "state")
            ),
            Self::StatesRenumbered => formatter.write_str(
                "The state ids are not consecutive, so the states were renumbered from 0, in order.",
            ),
            Self::SinkStateAdded { transition_count } => write!(
                formatter,
                "The file omits the targets of {}. They now lead to an added state, which has the overall symbol \
                 and stop frequencies.",
                pluralize(transition_count, "transition")
            ),
            Self::LabelCountsPooled => formatter.write_str(
                "The model was learned from strings with several labels, and their counts were pooled.",
            ),
            Self::NoStopCounts => {
                formatter.write_str("No state in the file has a stop count, so score strings as prefixes.")
            }
        }
    }
}

/// A difference between a model and its export.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the documentation of each variant covers its fields")]
pub enum ExportNotice {
    /// The format stores one automaton, so only the mixture's display member was exported.
    DisplayMemberOnly { label: String, weight: f64, weighted_member_count: usize },
    /// The format stores one automaton, so only the mixture's most accurate member was exported. It needs `bits` per
    /// symbol on held-out or generated strings. `omitted_count` other members are too large for the format.
    AccurateMemberOnly {
        label: String,
        state_count: usize,
        is_displayed: bool,
        bits: f64,
        mixture_bits: f64,
        is_held_out: bool,
        omitted_count: usize,
    },
    /// The smoothing was omitted on request.
    SmoothingOmitted,
    /// The smoothing was written as explicit arcs, which required `fallback_state_count` additional states.
    SmoothingExpanded { fallback_state_count: usize },
    /// The format requires state 0 to be the only initial state.
    InitialStateAdded,
    /// The format identifies symbols by integers.
    SymbolsNumbered,
    /// The symbol `id` represents every symbol outside the alphabet.
    UnknownSymbolAdded { id: u32 },
    /// Some names are not valid OpenFst symbols. Each pair is an original name and its replacement.
    SymbolsRenamed { renames: Vec<(String, String)> },
    /// A diagram rounds its probabilities, and does not show smoothing.
    ProbabilitiesRounded { omits_smoothing: bool },
    /// A diagram shows only a part of the automaton.
    DiagramTruncated { visible_state_count: usize, total_state_count: u32, transition_coverage: f64 },
    /// An edge of a diagram has more than `max_symbols` symbols.
    EdgeLabelsTruncated { max_symbols: usize },
    /// pdfLaTeX cannot typeset `characters`.
    UnsupportedTexCharacters { characters: Vec<char> },
}

impl Display for ExportNotice {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::DisplayMemberOnly { label, weight, weighted_member_count } => {
                match weighted_member_count {
                    1 => formatter.write_str("The model predicts with one automaton and displays another")?,
                    count => write!(formatter, "The model is a mixture of {count} automata")?,
                }
                write!(
                    formatter,
                    ", but this format stores only one. The export contains the displayed automaton ({}), whose \
                     probabilities differ from the mixture's.",
                    label.escape_debug()
                )?;
                if *weight == 0.0 {
                    formatter.write_str(" It was chosen for readability, and has no weight in the mixture.")?;
                }
                Ok(())
            }
            Self::AccurateMemberOnly { label, state_count, is_displayed, bits, mixture_bits, is_held_out, omitted_count } => {
                let percentage = 100.0 * (bits / mixture_bits - 1.0);
                write!(
                    formatter,
                    "This format stores only one automaton, so the export contains the most accurate member of the \
                     mixture{} ({}, {}){}. On {}, it needs {bits:.4} bits per symbol, which is {:.2}% {} than the \
                     mixture's {mixture_bits:.4}.",
                    if *omitted_count > 0 { " that is small enough" } else { "" },
                    label.escape_debug(),
                    pluralize(*state_count as u64, "state"),
                    if *is_displayed { "" } else { ", which is not the displayed one" },
                    if *is_held_out { "held-out strings" } else { "strings generated from the mixture" },
                    percentage.abs(),
                    if percentage < 0.0 { "less" } else { "more" },
                )
            }
            Self::SmoothingOmitted => formatter.write_str(
                "The smoothing is omitted. The probabilities are the learner's normalised weights, so they differ \
                 from the model's, and unseen events have probability 0.",
            ),
            Self::SmoothingExpanded { fallback_state_count } => {
                formatter.write_str("The smoothing is written as explicit arcs")?;
                if *fallback_state_count > 0 {
                    let states = pluralize(*fallback_state_count as u64, "additional fallback state");
                    write!(formatter, ", with {states}")?;
                }
                formatter.write_str(", so the probabilities are preserved.")
            }
            Self::InitialStateAdded => formatter.write_str(
                "This format always starts in state 0, so an initial state was added and the other state ids were \
                 increased by 1.",
            ),
            Self::SymbolsNumbered => formatter.write_str(
                "Symbols are numbered in the order of the model's alphabet. The symbol table lists their names.",
            ),
            Self::UnknownSymbolAdded { id } => {
                write!(formatter, "Symbol {id} represents every symbol outside the model's alphabet.")
            }
            Self::SymbolsRenamed { renames } => {
                let descriptions = renames.iter().map(|(original, replacement)| {
                    format!("{} to {}", quote_excerpt(original), quote_excerpt(replacement))
                });
                write!(
                    formatter,
                    "Some names are not valid OpenFst symbols, so they were changed: {}.",
                    format_list(descriptions)
                )
            }
            Self::ProbabilitiesRounded { omits_smoothing } => write!(
                formatter,
                "The diagram rounds its numbers{}.",
                if *omits_smoothing { ", and omits the smoothing" } else { "" }
            ),
            Self::DiagramTruncated { visible_state_count, total_state_count, transition_coverage } => write!(
                formatter,
                "The diagram shows {visible_state_count} of {} states, and its edges account for {:.1}% of the \
                 transitions taken.",
                format_integer(u64::from(*total_state_count)),
                100.0 * transition_coverage
            ),
            Self::EdgeLabelsTruncated { max_symbols } => {
                write!(formatter, "Each edge lists only its {max_symbols} most probable symbols.")
            }
            Self::UnsupportedTexCharacters { characters } => write!(
                formatter,
                "pdfLaTeX's standard fonts lack {}, which are written as code points.",
                format_list(characters.iter().map(|character| character.escape_debug().to_string()))
            ),
        }
    }
}
