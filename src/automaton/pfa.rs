//! A deterministic or non-deterministic probabilistic finite automaton (PFA), stored as sparse weights.
//!
//! The weights are the learner's counts. A probability is a weight divided by the total weight of its state, so
//! one type represents both a frequency automaton (de la Higuera, *Grammatical Inference*, Definition 16.2.1) and
//! its PFA (Algorithm 16.1).

use serde::{Deserialize, Serialize};

use crate::sample::alphabet::Symbol;

/// The index of a state.
pub type State = u32;

/// A weighted transition out of a state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transition {
    /// The emitted symbol.
    pub symbol: Symbol,
    /// The next state.
    pub target: State,
    /// The weight before smoothing and normalization.
    pub weight: f64,
}

/// The weights of one state, as input to [`Automaton::new`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StateWeights {
    /// The weight of ending the string in this state.
    pub stop_weight: f64,
    /// The outgoing transitions, in any order.
    pub transitions: Vec<Transition>,
}

/// The back-off parameters of one state of a deterministic automaton.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Backoff {
    /// The weight that is distributed according to the distribution of `parent`.
    pub reserved_weight: f64,
    /// The state to back off to. If it is `None`, `reserved_weight` is distributed uniformly over the symbols, the
    /// unknown symbol and the stop, and a symbol without a transition leads to this state.
    pub(crate) parent: Option<State>,
}

/// How an automaton assigns probability to events that did not occur in training.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Smoothing {
    /// Such events have probability 0.
    None,
    /// Interpolation with a parent state, for deterministic automata:
    /// Pr(e | q) = (weight(q, e) + reserved_weight(q) · Pr(e | parent(q))) / total_weight(q).
    /// A symbol without a transition leads to the same state as it does from the parent.
    Backoff {
        /// The parameters of each state. The parents must not form a cycle.
        states: Vec<Backoff>,
        /// The number of states, at the end of the automaton, that exist only as back-off targets.
        fallback_state_count: u32,
    },
    /// A symmetric Dirichlet prior on each state's stop and on its transitions into every state except the start
    /// state 0.
    Dirichlet {
        /// The weight that is added to each stop and to each such transition.
        beta: f64,
        /// Whether the unknown symbol also receives the weight `beta`, divided equally among the targets.
        unknown: bool,
    },
}

/// A probabilistic finite automaton.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Automaton {
    symbol_count: usize,
    initial: Vec<(State, f64)>,
    stop_weights: Vec<f64>,
    /// The index in `transitions` of each state's first transition, followed by the length of `transitions`.
    transition_offsets: Vec<u32>,
    transitions: Vec<Transition>,
    smoothing: Smoothing,
}

impl Automaton {
    /// Creates an automaton over `symbol_count` symbols whose initial state is 0.
    pub(crate) fn new(
        symbol_count: usize,
        states: impl IntoIterator<Item = StateWeights>,
        smoothing: Smoothing,
    ) -> Self {
        let (mut stop_weights, mut transition_offsets, mut transitions) = (Vec::new(), vec![0], Vec::new());
        for mut state in states {
            state.transitions.sort_unstable_by_key(|transition| (transition.symbol, transition.target));
            transitions.append(&mut state.transitions);
            transition_offsets.push(transitions.len() as u32);
            stop_weights.push(state.stop_weight);
        }
        let initial = vec![(0, 1.0)];
        Automaton { symbol_count, initial, stop_weights, transition_offsets, transitions, smoothing }
    }

    /// Replaces the initial distribution by `initial`, whose probabilities must sum to 1.
    pub(crate) fn with_initial(self, initial: Vec<(State, f64)>) -> Self {
        Automaton { initial, ..self }
    }

    /// Replaces the smoothing by `smoothing`.
    pub(crate) fn with_smoothing(self, smoothing: Smoothing) -> Self {
        Automaton { smoothing, ..self }
    }

    /// Returns the size of the alphabet, which is also the index of the unknown symbol.
    pub fn symbol_count(&self) -> usize {
        self.symbol_count
    }

    /// Returns the number of states, excluding fallback states.
    pub fn state_count(&self) -> usize {
        match self.smoothing {
            Smoothing::Backoff { fallback_state_count, .. } => {
                self.total_state_count() - fallback_state_count as usize
            }
            _ => self.total_state_count(),
        }
    }

    /// Returns the number of states, including fallback states.
    pub(crate) fn total_state_count(&self) -> usize {
        self.stop_weights.len()
    }

    /// Returns the initial states with their probabilities.
    pub fn initial(&self) -> &[(State, f64)] {
        &self.initial
    }

    /// Returns the smoothing method and its parameters.
    pub(crate) fn smoothing(&self) -> &Smoothing {
        &self.smoothing
    }

    /// Returns the weight of stopping in `state`, before smoothing.
    #[inline]
    pub fn stop_weight(&self, state: State) -> f64 {
        self.stop_weights[state as usize]
    }

    /// Returns the transitions out of `state` before smoothing, sorted by symbol and then by target.
    #[inline]
    pub fn transitions(&self, state: State) -> &[Transition] {
        let (offsets, state) = (&self.transition_offsets, state as usize);
        &self.transitions[offsets[state] as usize..offsets[state + 1] as usize]
    }

    /// Returns the transitions out of `state` on `symbol`, before smoothing.
    #[inline]
    pub(crate) fn transitions_on(&self, state: State, symbol: Symbol) -> &[Transition] {
        let transitions = self.transitions(state);
        let tail = &transitions[transitions.partition_point(|transition| transition.symbol < symbol)..];
        &tail[..tail.iter().take_while(|transition| transition.symbol == symbol).count()]
    }

    /// Returns the number of stored transitions.
    pub fn transition_count(&self) -> usize {
        self.transitions.len()
    }

    /// Returns the sum of the stop weight and the transition weights of `state`. If the weights are counts, this is
    /// the number of visits to `state`.
    pub fn visit_count(&self, state: State) -> f64 {
        self.transitions(state)
            .iter()
            .fold(self.stop_weight(state), |sum, transition| sum + transition.weight)
    }

    /// Returns the states in descending order of visit count, excluding fallback states.
    pub(crate) fn rank_states_by_visits(&self) -> Vec<State> {
        let mut states: Vec<(f64, State)> =
            (0..self.state_count() as State).map(|state| (self.visit_count(state), state)).collect();
        states.sort_by(|left, right| right.0.total_cmp(&left.0));
        states.into_iter().map(|(_, state)| state).collect()
    }

    /// Returns the total weight that smoothing adds to `state`.
    pub(crate) fn smoothing_weight(&self, state: State) -> f64 {
        match &self.smoothing {
            Smoothing::None => 0.0,
            Smoothing::Backoff { states, .. } => states[state as usize].reserved_weight,
            Smoothing::Dirichlet { beta, unknown } => {
                let transition_count = self.symbol_count as f64 * (self.total_state_count() - 1) as f64;
                beta * (transition_count + 1.0 + f64::from(u8::from(*unknown)))
            }
        }
    }

    /// Returns the weight that a Dirichlet prior adds to each transition on `symbol` into a state other than 0.
    pub(crate) fn transition_prior(&self, symbol: Symbol) -> f64 {
        match self.smoothing {
            Smoothing::Dirichlet { beta, .. } if usize::from(symbol) < self.symbol_count => beta,
            Smoothing::Dirichlet { beta, unknown: true } => beta / (self.total_state_count() - 1) as f64,
            _ => 0.0,
        }
    }

    /// Returns the weight that a Dirichlet prior adds to each stop.
    pub(crate) fn stop_prior(&self) -> f64 {
        if let Smoothing::Dirichlet { beta, .. } = self.smoothing { beta } else { 0.0 }
    }

    /// Returns the divisor that converts the weights of `state` to probabilities. It is 1 if all of those weights
    /// are 0.
    pub fn total_weight(&self, state: State) -> f64 {
        let total = self.visit_count(state) + self.smoothing_weight(state);
        if total > 0.0 { total } else { 1.0 }
    }

    /// Returns the back-off parent of `state`.
    pub(crate) fn parent(&self, state: State) -> Option<State> {
        match &self.smoothing {
            Smoothing::Backoff { states, .. } => states[state as usize].parent,
            _ => None,
        }
    }

    /// Returns whether there is one initial state, and at most one transition for each state and symbol after
    /// smoothing.
    pub fn is_deterministic(&self) -> bool {
        let has_repeated_symbol =
            |state| self.transitions(state).array_windows().any(|[left, right]| left.symbol == right.symbol);
        self.initial.len() == 1
            && !matches!(self.smoothing, Smoothing::Dirichlet { .. })
            && !(0..self.total_state_count() as State).any(has_repeated_symbol)
    }
}
