//! The definitions of the target automata.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::automaton::model::Mixture;
use crate::automaton::model::Model;
use crate::automaton::pfa::Automaton;
use crate::automaton::pfa::Smoothing;
use crate::automaton::pfa::State;
use crate::automaton::pfa::StateWeights;
use crate::automaton::pfa::Transition;
use crate::automaton::targets::custom::{MAX_TARGET_STATES, parse_custom_target};
use crate::automaton::targets::random::{
    GenerateRows, TargetGenerator, generate_hmm, generate_pdfa, generate_pfa,
};
use crate::error::model_file::ModelFileError;
use crate::sample::alphabet::Alphabet;
use crate::sample::alphabet::Splitting;
use crate::sample::alphabet::Symbol;

const MAX_TARGET_SYMBOLS: u32 = 26;

/// The probabilities are the simple fractions nearest to the frequencies in the textbook's Table 16.1.
const TWO_STATE_ARCS: &str = "
    even a even 1/4
    even b odd  1/4
    odd  a odd  2/9
    odd  b even 1/9";

const REBER_ARCS: &str = "
    0 B 1 1
    1 T 2 1/2
    1 P 3 1/2
    2 S 2 1/2
    2 X 4 1/2
    3 T 3 1/2
    3 V 5 1/2
    4 X 3 1/2
    4 S 6 1/2
    5 P 4 1/2
    5 V 6 1/2
    6 E 7 1";

/// An automaton with known probabilities, from which samples are generated.
///
/// Its serialised form is stored in links and saved work, so the field names must not change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Target {
    /// Two states over the symbols a and b, similar to the textbook's Figure 16.9.
    TwoState,
    /// The Reber grammar, with both choices equally likely at each state.
    Reber,
    /// The family of the textbook's Section 16.6.1: a followed by n − 1 symbols, or b followed by n symbols.
    Hard { n: u32 },
    /// A random deterministic automaton.
    RandomPdfa { states: u32, symbols: u32, seed: u32 },
    /// A random non-deterministic automaton.
    RandomPfa { states: u32, symbols: u32, seed: u32 },
    /// A random hidden Markov model.
    RandomHmm { states: u32, symbols: u32, seed: u32 },
    /// A user-defined arc list, with one line `from symbol to probability` per arc. A state's remaining
    /// probability is its stop probability.
    #[serde(rename = "typed")]
    Custom { text: String },
}

impl Target {
    pub fn build_model(&self) -> Result<Model> {
        let (alphabet, rows) = match *self {
            Target::TwoState => parse_custom_target(TWO_STATE_ARCS)?,
            Target::Reber => parse_custom_target(REBER_ARCS)?,
            Target::Hard { n } => {
                (create_letter_alphabet(2)?, build_hard_family(check_parameter("n", n, MAX_TARGET_STATES)?))
            }
            Target::RandomPdfa { states, symbols, seed } => {
                build_random_target(generate_pdfa, states, symbols, seed)?
            }
            Target::RandomPfa { states, symbols, seed } => {
                build_random_target(generate_pfa, states, symbols, seed)?
            }
            Target::RandomHmm { states, symbols, seed } => {
                build_random_target(generate_hmm, states, symbols, seed)?
            }
            Target::Custom { ref text } => parse_custom_target(text)?,
        };
        let mixture =
            Mixture::from_automaton("Target", Automaton::new(alphabet.symbol_count(), rows, Smoothing::None));
        Ok(Model { alphabet, mixture, held_out: None, provenance: None, compact_series: None })
    }
}

/// Checks that the parameter `name` is between 1 and `max`, and returns its value.
pub(crate) fn check_parameter(name: &str, value: u32, max: u32) -> Result<usize> {
    if (1..=max).contains(&value) {
        return Ok(value as usize);
    }
    Err(ModelFileError::TargetParameterOutOfRange { name: name.into(), value, max }.into())
}

fn create_letter_alphabet(symbol_count: u32) -> Result<Alphabet> {
    let names =
        ('a'..='z').take(check_parameter("symbols", symbol_count, MAX_TARGET_SYMBOLS)?).map(String::from);
    Ok(Alphabet::new(names.collect(), Splitting::Characters))
}

fn build_random_target(
    generate_rows: GenerateRows,
    state_count: u32,
    symbol_count: u32,
    seed: u32,
) -> Result<(Alphabet, Vec<StateWeights>)> {
    let alphabet = create_letter_alphabet(symbol_count)?;
    let rows = generate_rows(&mut TargetGenerator::new(
        check_parameter("states", state_count, MAX_TARGET_STATES)?,
        alphabet.symbol_count(),
        seed,
    ));
    Ok((alphabet, rows))
}

/// Builds a chain in which state 1 emits n more symbols, state 2 emits n − 1, and the last state stops.
fn build_hard_family(n: usize) -> Vec<StateWeights> {
    let create_branching_state = |a_target: State, b_target: State| {
        let create_transition =
            |(symbol, target): (Symbol, State)| Transition { symbol, target, weight: 0.5 };
        StateWeights {
            stop_weight: 0.0,
            transitions: [(0, a_target), (1, b_target)].map(create_transition).into(),
        }
    };
    let chain = (2..n as State + 2).map(|next| create_branching_state(next, next));
    [create_branching_state(2, 1)]
        .into_iter()
        .chain(chain)
        .chain([StateWeights { stop_weight: 1.0, transitions: Vec::new() }])
        .collect()
}
