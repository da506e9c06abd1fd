//! Lookup tables for a deterministic automaton. A symbol requires one search if the state has a transition on it,
//! and one more search for each back-off step otherwise.

use crate::automaton::pfa::{Automaton, Smoothing, State};
use crate::sample::alphabet::Symbol;

/// A transition whose probability includes the contribution of back-off.
#[derive(Clone, Copy)]
struct TransitionEntry {
    probability: f64,
    target: State,
    symbol: Symbol,
}

#[derive(Clone, Copy)]
struct StateEntry {
    /// The state's transitions are `start_index..end_index` in `DeterministicTables::transitions`.
    start_index: u32,
    end_index: u32,
    stop_probability: f64,
    /// The probability mass that is distributed according to the distribution of `parent`.
    backoff_probability: f64,
    parent: Option<State>,
}

pub(crate) struct DeterministicTables {
    states: Vec<StateEntry>,
    transitions: Vec<TransitionEntry>,
    /// The probability of each event under the uniform distribution, to which states without a parent back off.
    uniform_probability: f64,
}

impl DeterministicTables {
    pub fn new(automaton: &Automaton) -> Self {
        let (mut states, mut transitions) = (Vec::new(), Vec::with_capacity(automaton.transition_count()));
        for state in 0..automaton.total_state_count() as State {
            let (start_index, total_weight) = (transitions.len() as u32, automaton.total_weight(state));
            transitions.extend(automaton.transitions(state).iter().map(|transition| TransitionEntry {
                probability: transition.weight / total_weight,
                target: transition.target,
                symbol: transition.symbol,
            }));
            states.push(StateEntry {
                start_index,
                end_index: transitions.len() as u32,
                stop_probability: automaton.stop_weight(state) / total_weight,
                backoff_probability: automaton.smoothing_weight(state) / total_weight,
                parent: automaton.parent(state),
            });
        }
        let uniform_probability = 1.0 / (automaton.symbol_count() as f64 + 2.0);
        let mut tables = DeterministicTables { states, transitions, uniform_probability };
        if let Smoothing::Backoff { .. } = automaton.smoothing() {
            tables.add_backoff_probabilities();
        }
        tables
    }

    /// Adds the contribution of back-off to every stop and transition. Parents are processed before their
    /// children, so that each transition needs only one lookup in the parent.
    fn add_backoff_probabilities(&mut self) {
        let (mut is_visited, mut chain) = (vec![false; self.states.len()], Vec::new());
        for first_state in 0..self.states.len() {
            let mut ancestor = Some(first_state);
            while let Some(state) = ancestor.filter(|&state| !is_visited[state]) {
                is_visited[state] = true;
                chain.push(state);
                ancestor = self.states[state].parent.map(|parent| parent as usize);
            }
            while let Some(state) = chain.pop() {
                let StateEntry { start_index, end_index, backoff_probability, parent, .. } =
                    self.states[state];
                let parent_stop_probability =
                    parent.map_or(self.uniform_probability, |parent| self.stop_probability(parent));
                self.states[state].stop_probability += backoff_probability * parent_stop_probability;
                for index in start_index as usize..end_index as usize {
                    let symbol = self.transitions[index].symbol;
                    let parent_probability =
                        parent.map_or(self.uniform_probability, |parent| self.step(parent, symbol).0);
                    self.transitions[index].probability += backoff_probability * parent_probability;
                }
            }
        }
    }

    #[inline]
    fn transitions(&self, entry: &StateEntry) -> &[TransitionEntry] {
        &self.transitions[entry.start_index as usize..entry.end_index as usize]
    }

    /// Returns the probability of `symbol` in `state`, and the next state.
    #[inline]
    pub fn step(&self, mut state: State, symbol: Symbol) -> (f64, State) {
        let mut backoff_factor = 1.0;
        loop {
            let entry = &self.states[state as usize];
            let transitions = self.transitions(entry);
            // If the state has a transition on every symbol, the symbol is its own index and no search is needed.
            let transition = match transitions.get(usize::from(symbol)) {
                Some(transition) if transition.symbol == symbol => Some(transition),
                _ => transitions
                    .binary_search_by_key(&symbol, |transition| transition.symbol)
                    .ok()
                    .map(|index| &transitions[index]),
            };
            if let Some(transition) = transition {
                return (backoff_factor * transition.probability, transition.target);
            }
            backoff_factor *= entry.backoff_probability;
            match entry.parent {
                Some(parent) => state = parent,
                None => return (backoff_factor * self.uniform_probability, state),
            }
        }
    }

    #[inline]
    pub fn stop_probability(&self, state: State) -> f64 {
        self.states[state as usize].stop_probability
    }

    /// Adds `weight` times the probability of each symbol in `state` to `probabilities`, whose last element is the
    /// unknown symbol.
    pub fn add_symbol_probabilities(&self, state: State, weight: f64, probabilities: &mut [f64]) {
        let mut is_added = vec![false; probabilities.len()];
        let (mut ancestor, mut factor) = (Some(state), weight);
        while let Some(state) = ancestor {
            let entry = &self.states[state as usize];
            for transition in self.transitions(entry) {
                let index = usize::from(transition.symbol);
                if !std::mem::replace(&mut is_added[index], true) {
                    probabilities[index] += factor * transition.probability;
                }
            }
            (ancestor, factor) = (entry.parent, factor * entry.backoff_probability);
        }
        for (probability, _) in probabilities.iter_mut().zip(is_added).filter(|(_, is_added)| !is_added) {
            *probability += factor * self.uniform_probability;
        }
    }
}
