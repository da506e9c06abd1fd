//! Violations of a model's invariants.

use serde::{Deserialize, Serialize};

use crate::formatting::quote_excerpt;

/// A model violates one of its invariants. States, symbols and members are numbered from 0, as in a model file.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum ModelError {
    /// Two symbols have the same name.
    #[error("the alphabet contains the symbol {} more than once", quote_excerpt(.name))]
    DuplicateSymbol {
        /// The repeated name.
        name: String,
    },
    /// The weights of the mixture's members are not a probability distribution.
    #[error("the member weights must be non-negative and sum to 1 (sum={sum:?})")]
    InvalidMemberWeights {
        /// The sum of the weights.
        sum: f64,
    },
    /// The mixture's switch rate is not a probability.
    #[error("switch must be between 0 and 1 (switch={switch_rate:?})")]
    InvalidSwitchRate {
        /// The given rate.
        switch_rate: f64,
    },
    /// The index of the display automaton is out of range.
    #[error("drawn must be the index of a member (drawn={display_index}, member count={member_count})")]
    InvalidDisplayIndex {
        /// The given index.
        display_index: usize,
        /// The number of members.
        member_count: usize,
    },
    /// One automaton of a mixture with several members is invalid.
    #[error("member {member_index}: {cause}")]
    InvalidMember {
        /// The index of the automaton in the mixture.
        member_index: usize,
        /// The invariant that the automaton violates.
        cause: Box<ModelError>,
    },
    /// An automaton and its model have alphabets of different sizes.
    #[error("the automaton's alphabet size is {actual}, but the model's alphabet size is {expected}")]
    AlphabetSizeMismatch {
        /// The automaton's number of symbols.
        actual: usize,
        /// The model's number of symbols.
        expected: usize,
    },
    /// An initial state is out of range.
    #[error("initial state {state} does not exist (state count={state_count})")]
    InvalidInitialState {
        /// The given state.
        state: u32,
        /// The number of states.
        state_count: usize,
    },
    /// The initial probabilities are not a probability distribution.
    #[error("the initial probabilities must be non-negative and sum to 1 (sum={sum:?})")]
    InvalidInitialProbabilities {
        /// The sum of the probabilities.
        sum: f64,
    },
    /// A stop weight, a transition weight or a back-off weight is out of range.
    #[error("state {state}: a weight must be between 0 and {max_weight:e} (weight={weight:?})")]
    InvalidWeight {
        /// The state that has the weight.
        state: u32,
        /// The given weight.
        weight: f64,
        /// The largest allowed weight.
        max_weight: f64,
    },
    /// The target of a transition is out of range.
    #[error("state {state}: transition target {target} does not exist (state count={state_count})")]
    InvalidTransitionTarget {
        /// The source of the transition.
        state: u32,
        /// The given target.
        target: u32,
        /// The number of states.
        state_count: usize,
    },
    /// The symbol of a transition is out of range.
    #[error("state {state}: symbol {symbol} is not in the alphabet (alphabet size={symbol_count})")]
    InvalidTransitionSymbol {
        /// The source of the transition.
        state: u32,
        /// The given symbol.
        symbol: u16,
        /// The number of symbols.
        symbol_count: usize,
    },
    /// Two transitions have the same source, symbol and target.
    #[error("state {state}: the transition on symbol {symbol} to state {target} occurs more than once")]
    DuplicateTransition {
        /// The source of the transitions.
        state: u32,
        /// Their symbol.
        symbol: u16,
        /// Their target.
        target: u32,
    },
    /// The parameter of a Dirichlet prior is out of range.
    #[error("beta must be greater than 0 and at most {max_weight:e} (beta={beta:?})")]
    InvalidBeta {
        /// The given value.
        beta: f64,
        /// The largest allowed value.
        max_weight: f64,
    },
    /// An automaton with a Dirichlet prior has no state other than its start state.
    #[error("a Dirichlet prior requires at least 2 states (state count={state_count})")]
    TooFewDirichletStates {
        /// The number of states.
        state_count: usize,
    },
    /// A non-deterministic automaton has back-off smoothing.
    #[error("back-off smoothing requires a deterministic automaton")]
    NondeterministicBackoff,
    /// The back-off smoothing does not have exactly one entry per state.
    #[error(
        "back-off smoothing requires one entry per state (entry count={entry_count}, state count={state_count})"
    )]
    BackoffCountMismatch {
        /// The number of back-off entries.
        entry_count: usize,
        /// The number of states.
        state_count: usize,
    },
    /// The initial state is one of the states that exist only as back-off targets.
    #[error("initial state {state} must not be a fallback state (fallback_states={fallback_state_count})")]
    FallbackInitialState {
        /// The initial state.
        state: u32,
        /// The number of fallback states.
        fallback_state_count: u32,
    },
    /// The back-off parent of a state is out of range.
    #[error("state {state}: back-off parent {parent} does not exist (state count={state_count})")]
    InvalidBackoffParent {
        /// The state that has the parent.
        state: u32,
        /// The given parent.
        parent: u32,
        /// The number of states.
        state_count: usize,
    },
    /// The back-off parents of a state form a cycle or a chain that is too long.
    #[error("state {state}: the chain of back-off parents contains a cycle or more than {max_depth} states")]
    InvalidBackoffChain {
        /// The first state of the chain.
        state: u32,
        /// The largest allowed number of states in a chain.
        max_depth: u32,
    },
}
