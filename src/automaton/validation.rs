//! Validation of a model's invariants, which ensures that no query panics or loops forever on an imported model.

use rustc_hash::FxHashSet;

use crate::automaton::model::Model;
use crate::automaton::pfa::{Automaton, Backoff, Smoothing, State};
use crate::error::limit::Limit;
use crate::error::model::ModelError;
use crate::sample::alphabet::Symbol;
use crate::{Error, Result};

/// The largest allowed weight. It is small enough that no sum of weights overflows.
const MAX_WEIGHT: f64 = 1e100;
/// The most states in a chain of back-off parents. Evaluating one symbol may visit the whole chain.
const MAX_BACKOFF_DEPTH: u32 = 1000;
const MAX_MEMBERS: u64 = 20_000;

fn is_valid_weight(value: f64) -> bool {
    (0.0..=MAX_WEIGHT).contains(&value)
}

fn is_distribution(values: impl Iterator<Item = f64> + Clone) -> bool {
    values.clone().all(is_valid_weight) && (values.sum::<f64>() - 1.0).abs() < 1e-6
}

impl Model {
    /// Checks the invariants of the alphabet, the mixture and each automaton.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Limit`] if the model has too many symbols or members, and otherwise [`Error::Model`] with
    /// the first invariant that is violated.
    pub fn validate(&self) -> Result<()> {
        let (names, mixture) = (self.alphabet.names(), &self.mixture);
        let (member_count, switch_rate, display_index) =
            (mixture.members.len(), mixture.switch_rate, mixture.display_index);
        Error::check_limit(Limit::AlphabetSize, names.len() as u64, Symbol::MAX.into())?;
        Error::check_limit(Limit::MemberCount, member_count as u64, MAX_MEMBERS)?;
        let mut seen_names = FxHashSet::default();
        if let Some(name) = names.iter().find(|&name| !seen_names.insert(name)) {
            return Err(ModelError::DuplicateSymbol { name: name.clone() }.into());
        }
        let weights = mixture.members.iter().map(|member| member.weight);
        if !is_distribution(weights.clone()) {
            return Err(ModelError::InvalidMemberWeights { sum: weights.sum() }.into());
        }
        if !(0.0..=1.0).contains(&switch_rate) {
            return Err(ModelError::InvalidSwitchRate { switch_rate }.into());
        }
        if display_index >= member_count {
            return Err(ModelError::InvalidDisplayIndex { display_index, member_count }.into());
        }
        for (member_index, member) in mixture.members.iter().enumerate() {
            validate_automaton(&member.automaton, names.len()).map_err(|cause| match member_count {
                1 => cause,
                _ => ModelError::InvalidMember { member_index, cause: Box::new(cause) },
            })?;
        }
        Ok(())
    }
}

fn validate_automaton(automaton: &Automaton, symbol_count: usize) -> Result<(), ModelError> {
    let state_count = automaton.total_state_count();
    if automaton.symbol_count() != symbol_count {
        return Err(ModelError::AlphabetSizeMismatch {
            actual: automaton.symbol_count(),
            expected: symbol_count,
        });
    }
    if let Some(&(state, _)) = automaton.initial().iter().find(|&&(state, _)| state as usize >= state_count) {
        return Err(ModelError::InvalidInitialState { state, state_count });
    }
    let initial_probabilities = automaton.initial().iter().map(|&(_, probability)| probability);
    if !is_distribution(initial_probabilities.clone()) {
        return Err(ModelError::InvalidInitialProbabilities { sum: initial_probabilities.sum() });
    }
    (0..state_count as State).try_for_each(|state| validate_state(automaton, state))?;
    match *automaton.smoothing() {
        Smoothing::Dirichlet { beta, .. } if beta == 0.0 || !is_valid_weight(beta) => {
            Err(ModelError::InvalidBeta { beta, max_weight: MAX_WEIGHT })
        }
        Smoothing::Dirichlet { .. } if state_count < 2 => {
            Err(ModelError::TooFewDirichletStates { state_count })
        }
        Smoothing::None | Smoothing::Dirichlet { .. } => Ok(()),
        Smoothing::Backoff { ref states, fallback_state_count } => {
            validate_backoff(automaton, states, fallback_state_count)
        }
    }
}

fn validate_weight(state: State, weight: f64) -> Result<(), ModelError> {
    match is_valid_weight(weight) {
        true => Ok(()),
        false => Err(ModelError::InvalidWeight { state, weight, max_weight: MAX_WEIGHT }),
    }
}

fn validate_state(automaton: &Automaton, state: State) -> Result<(), ModelError> {
    let (state_count, symbol_count) = (automaton.total_state_count(), automaton.symbol_count());
    validate_weight(state, automaton.stop_weight(state))?;
    let mut previous_key = None;
    for transition in automaton.transitions(state) {
        let (symbol, target) = (transition.symbol, transition.target);
        validate_weight(state, transition.weight)?;
        if target as usize >= state_count {
            return Err(ModelError::InvalidTransitionTarget { state, target, state_count });
        }
        // A symbol equal to `symbol_count` is the unknown symbol.
        if usize::from(symbol) > symbol_count {
            return Err(ModelError::InvalidTransitionSymbol { state, symbol, symbol_count });
        }
        // Transitions are sorted, so duplicates are adjacent.
        if previous_key.replace((symbol, target)) == Some((symbol, target)) {
            return Err(ModelError::DuplicateTransition { state, symbol, target });
        }
    }
    Ok(())
}

fn validate_backoff(
    automaton: &Automaton,
    backoffs: &[Backoff],
    fallback_state_count: u32,
) -> Result<(), ModelError> {
    let state_count = automaton.total_state_count();
    if !automaton.is_deterministic() {
        return Err(ModelError::NondeterministicBackoff);
    }
    if backoffs.len() != state_count {
        return Err(ModelError::BackoffCountMismatch { entry_count: backoffs.len(), state_count });
    }
    let (initial_state, _) = automaton.initial()[0];
    if u64::from(initial_state) + u64::from(fallback_state_count) >= state_count as u64 {
        return Err(ModelError::FallbackInitialState { state: initial_state, fallback_state_count });
    }
    for (state, backoff) in (0..).zip(backoffs) {
        validate_weight(state, backoff.reserved_weight)?;
        if let Some(parent) = backoff.parent.filter(|&parent| parent as usize >= state_count) {
            return Err(ModelError::InvalidBackoffParent { state, parent, state_count });
        }
    }
    validate_backoff_chains(backoffs)
}

fn validate_backoff_chains(backoffs: &[Backoff]) -> Result<(), ModelError> {
    // The number of states in the chain that begins at each state, or 0 if it has not been computed yet.
    let mut depths = vec![0; backoffs.len()];
    let mut chain = Vec::new();
    for first_state in 0..backoffs.len() {
        let error =
            ModelError::InvalidBackoffChain { state: first_state as State, max_depth: MAX_BACKOFF_DEPTH };
        let mut ancestor = Some(first_state);
        while let Some(state) = ancestor.filter(|&state| depths[state] == 0) {
            chain.push(state);
            if chain.len() > MAX_BACKOFF_DEPTH as usize {
                return Err(error);
            }
            ancestor = backoffs[state].parent.map(|parent| parent as usize);
        }
        let mut depth = ancestor.map_or(0, |state| depths[state]);
        while let Some(state) = chain.pop() {
            depth += 1;
            depths[state] = depth;
        }
        if depth > MAX_BACKOFF_DEPTH {
            return Err(error);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::automaton::model::Mixture;
    use crate::automaton::pfa::{StateWeights, Transition};
    use crate::sample::alphabet::{Alphabet, Splitting};

    /// Builds a model with one state and one symbol from `(symbol, target, weight)` triples.
    fn build_model(transitions: &[(Symbol, State, f64)], smoothing: Smoothing) -> Model {
        let transitions = transitions
            .iter()
            .map(|&(symbol, target, weight)| Transition { symbol, target, weight })
            .collect();
        let automaton = Automaton::new(1, [StateWeights { stop_weight: 1.0, transitions }], smoothing);
        let alphabet = Alphabet::new(vec!["a".into()], Splitting::Characters);
        Model {
            alphabet,
            mixture: Mixture::from_automaton("", automaton),
            held_out: None,
            provenance: None,
            compact_series: None,
        }
    }

    #[test]
    fn errors_carry_the_invalid_values() {
        let build_backoff = |parent| Smoothing::Backoff {
            states: vec![Backoff { reserved_weight: 1.0, parent }],
            fallback_state_count: 0,
        };
        assert_eq!(build_model(&[(0, 0, 1.0), (1, 0, 1.0)], build_backoff(None)).validate(), Ok(()));
        let (state, state_count, max_weight) = (0, 1, MAX_WEIGHT);
        for (model, expected) in [
            (
                build_model(&[(0, 0, -1.0)], Smoothing::None),
                ModelError::InvalidWeight { state, weight: -1.0, max_weight },
            ),
            (
                build_model(&[(0, 1, 1.0)], Smoothing::None),
                ModelError::InvalidTransitionTarget { state, target: 1, state_count },
            ),
            (
                build_model(&[(2, 0, 1.0)], Smoothing::None),
                ModelError::InvalidTransitionSymbol { state, symbol: 2, symbol_count: 1 },
            ),
            (
                build_model(&[(0, 0, 1.0); 2], Smoothing::None),
                ModelError::DuplicateTransition { state, symbol: 0, target: 0 },
            ),
            (
                build_model(&[], Smoothing::Dirichlet { beta: 0.0, unknown: true }),
                ModelError::InvalidBeta { beta: 0.0, max_weight },
            ),
            (
                build_model(&[], Smoothing::Dirichlet { beta: 1.0, unknown: true }),
                ModelError::TooFewDirichletStates { state_count },
            ),
            (
                build_model(&[], build_backoff(Some(1))),
                ModelError::InvalidBackoffParent { state, parent: 1, state_count },
            ),
            (
                build_model(&[], build_backoff(Some(0))),
                ModelError::InvalidBackoffChain { state, max_depth: MAX_BACKOFF_DEPTH },
            ),
        ] {
            assert_eq!(model.validate(), Err(expected.into()));
        }
    }

    #[test]
    fn error_in_a_mixture_names_the_member() {
        let mut model = build_model(&[], Smoothing::None);
        model.mixture.members.extend(build_model(&[(0, 5, 1.0)], Smoothing::None).mixture.members);
        assert_eq!(model.validate(), Err(ModelError::InvalidMemberWeights { sum: 2.0 }.into()));
        model.mixture.members[1].weight = 0.0;
        assert_eq!(
            model.validate().unwrap_err().to_string(),
            "member 1: state 0: transition target 5 does not exist (state count=1)"
        );
    }
}
