//! The path of every string of a sample through an automaton. Equal strings are decoded once.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::Result;
use crate::automaton::pfa::{Automaton, Smoothing, State, StateWeights, Transition};
use crate::inference::forward::Forward;
use crate::inference::outcomes::check_state;
use crate::inference::viterbi::decode_path;
use crate::sample::alphabet::Symbol;
use crate::sample::strings::Strings;

/// A part of an automaton that a path can pass through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum PathElement {
    /// A visit to the state.
    State(State),
    /// Any transition from the first state to the second.
    Edge(State, State),
    /// The stop in the state.
    Stop(State),
}

/// A distinct string with its path.
#[derive(Clone, Copy)]
pub(crate) struct CasePath<'a> {
    pub symbols: &'a [Symbol],
    /// The initial state and the state after each symbol. It is empty if the string has probability 0.
    pub states: &'a [State],
    /// The number of occurrences of the string.
    pub count: u64,
}

impl CasePath<'_> {
    /// Iterates over the source, the symbol and the target of each transition.
    pub fn iter_steps(&self) -> impl Iterator<Item = (State, Symbol, State)> {
        self.states
            .array_windows()
            .zip(self.symbols)
            .map(|(&[source, target], &symbol)| (source, symbol, target))
    }

    fn contains(&self, element: PathElement) -> bool {
        match element {
            PathElement::State(state) => self.states.contains(&state),
            PathElement::Edge(source, target) => {
                self.states.array_windows().any(|&pair| pair == [source, target])
            }
            PathElement::Stop(state) => self.states.last() == Some(&state),
        }
    }
}

/// The paths of a list of strings. In a non-deterministic automaton, each string has its most probable path.
pub struct CasePaths {
    distinct_strings: Strings,
    /// For each row, its index in `distinct_strings`.
    path_indices: Vec<u32>,
    states: Vec<State>,
    /// The start of each path in `states`, followed by the length of `states`.
    offsets: Vec<u32>,
}

impl CasePaths {
    /// Decodes `rows`, which must use the symbols of `automaton`.
    pub fn new(automaton: &Automaton, rows: &Strings) -> Result<CasePaths> {
        let ((distinct_strings, path_indices), forward) = (rows.index_distinct(), Forward::new(automaton));
        let (mut states, mut offsets) = (Vec::with_capacity(distinct_strings.stored_event_count()), vec![0]);
        for (string, _) in distinct_strings.iter() {
            states.extend(
                decode_path(automaton, &forward, string, true)?.into_iter().flat_map(|path| path.states),
            );
            offsets.push(states.len() as u32);
        }
        Ok(CasePaths { distinct_strings, path_indices, states, offsets })
    }

    fn path(&self, index: usize) -> CasePath<'_> {
        let states = &self.states[self.offsets[index] as usize..self.offsets[index + 1] as usize];
        CasePath {
            symbols: self.distinct_strings.string(index),
            states,
            count: self.distinct_strings.count(index),
        }
    }

    /// Iterates over the distinct strings, including those without a path.
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = CasePath<'_>> {
        (0..self.distinct_strings.len()).map(|index| self.path(index))
    }

    /// Returns the position in [`CasePaths::iter`] of the string in `row`.
    pub(crate) fn path_index(&self, row: usize) -> usize {
        self.path_indices[row] as usize
    }

    /// Returns the path of the string in `row`.
    pub(crate) fn row_path(&self, row: usize) -> CasePath<'_> {
        self.path(self.path_index(row))
    }

    /// Returns the number of strings that have probability 0, and so have no path.
    pub fn impossible_string_count(&self) -> u64 {
        self.iter().filter(|path| path.states.is_empty()).map(|path| path.count).sum()
    }

    /// Returns the indices of the rows whose paths in `automaton` contain `element`, or of all rows if it is `None`.
    pub fn find_rows(&self, automaton: &Automaton, element: Option<PathElement>) -> Result<Vec<usize>> {
        match element {
            Some(PathElement::State(state) | PathElement::Stop(state)) => check_state(automaton, state)?,
            Some(PathElement::Edge(source, target)) => check_state(automaton, source.max(target))?,
            None => {}
        }
        let matches: Vec<bool> =
            self.iter().map(|path| element.is_none_or(|element| path.contains(element))).collect();
        Ok((0..self.path_indices.len()).filter(|&row| matches[self.path_index(row)]).collect())
    }

    /// Returns an unsmoothed automaton with the states of `automaton`, whose weights count the steps of these paths.
    pub(crate) fn count_steps(&self, automaton: &Automaton) -> Automaton {
        let mut states = vec![StateWeights::default(); automaton.total_state_count()];
        let mut counts: FxHashMap<(State, Symbol, State), u64> = FxHashMap::default();
        for path in self.iter() {
            path.iter_steps().for_each(|step| *counts.entry(step).or_default() += path.count);
            if let Some(&state) = path.states.last() {
                states[state as usize].stop_weight += path.count as f64;
            }
        }
        for ((source, symbol, target), count) in counts {
            states[source as usize].transitions.push(Transition { symbol, target, weight: count as f64 });
        }
        Automaton::new(automaton.symbol_count(), states, Smoothing::None)
            .with_initial(automaton.initial().to_vec())
    }
}
