//! The forward algorithm for one automaton.

use crate::automaton::pfa::{Automaton, State};
use crate::inference::deterministic::DeterministicTables;
use crate::inference::nondeterministic::NondeterministicTables;
use crate::sample::alphabet::Symbol;

/// The distribution over an automaton's states after a prefix.
#[derive(Clone, Debug, Default)]
pub struct Belief {
    /// Whether the prefix has a positive probability.
    is_possible: bool,
    /// The current state, if the automaton is deterministic.
    state: State,
    /// The probability of each state, if the automaton is non-deterministic. The values are normalized after every
    /// symbol, so they do not underflow on long strings.
    masses: Vec<f64>,
}

impl Belief {
    pub fn is_possible(&self) -> bool {
        self.is_possible
    }

    /// Returns the states that have a positive probability, with their probabilities.
    pub fn state_probabilities(&self) -> Vec<(State, f64)> {
        match (self.is_possible, &self.masses[..]) {
            (false, _) => Vec::new(),
            (true, []) => vec![(self.state, 1.0)],
            (true, masses) => (0..).zip(masses.iter().copied()).filter(|&(_, mass)| mass > 0.0).collect(),
        }
    }

    /// Returns the approximate number of stored values, as a measure of memory and of the cost of a copy.
    pub(crate) fn value_count(&self) -> usize {
        self.masses.len() + 4
    }
}

enum ForwardTables {
    Deterministic(DeterministicTables),
    Nondeterministic(NondeterministicTables),
}

/// The inference tables of one automaton.
pub struct Forward {
    tables: ForwardTables,
    initial_belief: Belief,
}

impl Forward {
    pub fn new(automaton: &Automaton) -> Self {
        let mut initial_belief =
            Belief { is_possible: true, state: automaton.initial()[0].0, masses: Vec::new() };
        if automaton.is_deterministic() {
            return Forward {
                tables: ForwardTables::Deterministic(DeterministicTables::new(automaton)),
                initial_belief,
            };
        }
        let tables = NondeterministicTables::new(automaton);
        initial_belief.masses = vec![0.0; tables.padded_state_count()];
        automaton.initial().iter().for_each(|&(state, mass)| initial_belief.masses[state as usize] += mass);
        Forward { tables: ForwardTables::Nondeterministic(tables), initial_belief }
    }

    pub fn initial_belief(&self) -> Belief {
        self.initial_belief.clone()
    }

    /// Advances `belief` by `symbol`, and returns the probability of `symbol` given the previous belief.
    pub fn step(&self, belief: &mut Belief, symbol: Symbol) -> f64 {
        self.step_into(&std::mem::take(belief), symbol, belief)
    }

    /// Like [`Forward::step`], but leaves `from` unchanged and writes the result to `to`, reusing its allocation.
    #[inline]
    pub fn step_into(&self, from: &Belief, symbol: Symbol, to: &mut Belief) -> f64 {
        let probability = match &self.tables {
            _ if !from.is_possible => 0.0,
            ForwardTables::Deterministic(tables) => {
                let probability;
                (probability, to.state) = tables.step(from.state, symbol);
                probability
            }
            ForwardTables::Nondeterministic(tables) => {
                to.masses.resize(from.masses.len(), 0.0);
                tables.step(&from.masses, symbol, &mut to.masses)
            }
        };
        to.is_possible = probability > 0.0;
        probability
    }

    /// Returns the probability that the string ends, given `belief`.
    #[inline]
    pub fn stop_probability(&self, belief: &Belief) -> f64 {
        match &self.tables {
            _ if !belief.is_possible => 0.0,
            ForwardTables::Deterministic(tables) => tables.stop_probability(belief.state),
            ForwardTables::Nondeterministic(tables) => tables.stop_probability(&belief.masses),
        }
    }

    /// Adds `weight` times the probability of each event to `probabilities`, which has the symbols, then the unknown
    /// symbol, then the stop.
    pub(crate) fn add_next_probabilities(&self, belief: &Belief, weight: f64, probabilities: &mut [f64]) {
        let (stop_probability, symbol_probabilities) =
            probabilities.split_last_mut().expect("the last element is the stop");
        *stop_probability += weight * self.stop_probability(belief);
        match &self.tables {
            _ if !belief.is_possible => {}
            ForwardTables::Deterministic(tables) => {
                tables.add_symbol_probabilities(belief.state, weight, symbol_probabilities)
            }
            ForwardTables::Nondeterministic(tables) => {
                tables.add_symbol_probabilities(&belief.masses, weight, symbol_probabilities)
            }
        }
    }

    /// Returns the tables and the initial state if the automaton is deterministic.
    pub(crate) fn as_deterministic(&self) -> Option<(&DeterministicTables, State)> {
        match &self.tables {
            ForwardTables::Deterministic(tables) => Some((tables, self.initial_belief.state)),
            ForwardTables::Nondeterministic(_) => None,
        }
    }
}
