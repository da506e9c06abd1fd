//! Builds a target from an arc list, which has one entry `from symbol to probability` per arc and optional
//! entries `state stop probability`. The first state in the list is the initial state.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::Error;
use crate::Result;
use crate::automaton::arc_list::{WeightedEntry, parse_weighted_arcs};
use crate::automaton::pfa::State;
use crate::automaton::pfa::StateWeights;
use crate::automaton::pfa::Transition;
use crate::error::limit::Limit;
use crate::error::model_file::ModelFileError;
use crate::sample::alphabet::Alphabet;
use crate::sample::alphabet::Splitting;
use crate::sample::alphabet::Symbol;

pub(crate) const MAX_TARGET_STATES: u32 = 200;
/// The limit on both the lines and the entries of an arc list.
const MAX_ARC_LIST_LENGTH: u64 = 5_000;
/// Allows for rounded probabilities, such as three arcs of 0.333.
const SUM_TOLERANCE: f64 = 0.002;

#[derive(Default)]
struct ParsedState<'a> {
    name: &'a str,
    /// The line to report in errors: the last that defines one of the state's probabilities, or else the first
    /// that mentions the state.
    line: usize,
    stop_probability: Option<f64>,
    arcs: Vec<ParsedArc<'a>>,
}

struct ParsedArc<'a> {
    symbol: &'a str,
    target: usize,
    probability: f64,
}

/// Parses and validates an arc list, and returns its alphabet and the weights of its states.
pub(crate) fn parse_custom_target(text: &str) -> Result<(Alphabet, Vec<StateWeights>)> {
    Error::check_limit(Limit::TargetLineCount, text.lines().count() as u64, MAX_ARC_LIST_LENGTH)?;
    let text: String = text.nfc().collect();
    let entries = parse_weighted_arcs(&text)?;
    let entry_count = entries.len() as u64;
    if entry_count > MAX_ARC_LIST_LENGTH {
        return Err(ModelFileError::TooManyTargetEntries { entry_count, limit: MAX_ARC_LIST_LENGTH }.into());
    }
    let mut states = Vec::new();
    for entry in entries {
        add_entry(&mut states, entry)?;
        Error::check_limit(Limit::TargetStateCount, states.len() as u64, MAX_TARGET_STATES.into())?;
    }
    let names: BTreeSet<&str> = states.iter().flat_map(|state| &state.arcs).map(|arc| arc.symbol).collect();
    if names.is_empty() {
        return Err(ModelFileError::EmptyTarget.into());
    }
    let has_character_names = names.iter().all(|name| name.graphemes(true).count() == 1);
    let splitting = if has_character_names { Splitting::Characters } else { Splitting::Tokens };
    let alphabet = Alphabet::new(names.into_iter().map(String::from).collect(), splitting);
    let rows = states.iter().map(|state| build_row(state, &alphabet)).collect::<Result<Vec<_>, _>>()?;
    check_reachability(&states, &rows)?;
    Ok((alphabet, rows))
}

fn add_entry<'a>(states: &mut Vec<ParsedState<'a>>, entry: WeightedEntry<'a>) -> Result<(), ModelFileError> {
    let WeightedEntry { line, source, arc, probability } = entry;
    let mut intern_state = |name: &'a str| {
        states.iter().position(|state| state.name == name).unwrap_or_else(|| {
            states.push(ParsedState { name, line, ..ParsedState::default() });
            states.len() - 1
        })
    };
    let source_index = intern_state(source);
    let arc = arc.map(|(symbol, target)| ParsedArc { symbol, target: intern_state(target), probability });
    let state = &mut states[source_index];
    let is_duplicate = match &arc {
        Some(arc) => state.arcs.iter().any(|other| (other.symbol, other.target) == (arc.symbol, arc.target)),
        None => state.stop_probability.replace(probability).is_some(),
    };
    if is_duplicate {
        return Err(ModelFileError::DuplicateModelEntry { line });
    }
    state.arcs.extend(arc);
    state.line = line;
    Ok(())
}

/// Normalises the probabilities of `state`. An unspecified stop probability is the remainder of its arcs.
fn build_row(state: &ParsedState, alphabet: &Alphabet) -> Result<StateWeights, ModelFileError> {
    let arc_sum: f64 = state.arcs.iter().map(|arc| arc.probability).sum();
    let remainder = if arc_sum < 1.0 - SUM_TOLERANCE { 1.0 - arc_sum } else { 0.0 };
    let stop_probability = state.stop_probability.unwrap_or(remainder);
    let sum = stop_probability + arc_sum;
    if (sum - 1.0).abs() > SUM_TOLERANCE {
        return Err(ModelFileError::TargetProbabilitySum { line: state.line, state: state.name.into(), sum });
    }
    let create_transition = |arc: &ParsedArc| Transition {
        symbol: alphabet.names().partition_point(|name| name.as_str() < arc.symbol) as Symbol,
        target: arc.target as State,
        weight: arc.probability / sum,
    };
    Ok(StateWeights {
        stop_weight: stop_probability / sum,
        transitions: state.arcs.iter().filter(|arc| arc.probability > 0.0).map(create_transition).collect(),
    })
}

/// Rejects an unreachable state, which is usually a misspelt name, and a state that has no path to a stop,
/// which would generate infinite strings.
fn check_reachability(states: &[ParsedState], rows: &[StateWeights]) -> Result<(), ModelFileError> {
    let mut is_reachable: Vec<bool> = (0..rows.len()).map(|state| state == 0).collect();
    let mut can_stop: Vec<bool> = rows.iter().map(|row| row.stop_weight > 0.0).collect();
    // Both flags reach their fixed point within one pass per state.
    for _ in rows {
        for (source, row) in rows.iter().enumerate() {
            for arc in &row.transitions {
                is_reachable[arc.target as usize] |= is_reachable[source];
                can_stop[source] |= can_stop[arc.target as usize];
            }
        }
    }
    for (index, &ParsedState { name, line, .. }) in states.iter().enumerate() {
        if !is_reachable[index] {
            let initial_state = states[0].name.into();
            return Err(ModelFileError::UnreachableTargetState { line, state: name.into(), initial_state });
        }
        if !can_stop[index] {
            return Err(ModelFileError::NonTerminatingTargetState { line, state: name.into() });
        }
    }
    Ok(())
}
