//! Conversion to an explicit automaton: one without smoothing whose weights are probabilities. Exports and exact
//! distances need this form.

use crate::automaton::pfa::{Automaton, Smoothing, State, StateWeights, Transition};
use crate::inference::deterministic::DeterministicTables;
use crate::sample::alphabet::Symbol;

/// Returns an upper bound on the number of transitions in the result of [`expand_smoothing`].
pub fn explicit_transition_count(automaton: &Automaton) -> u64 {
    let (state_count, symbol_count) =
        (automaton.total_state_count() as u64, automaton.symbol_count() as u64 + 1);
    match automaton.smoothing() {
        Smoothing::None => automaton.transition_count() as u64,
        Smoothing::Backoff { .. } => state_count * symbol_count,
        Smoothing::Dirichlet { .. } => state_count.saturating_mul(state_count * symbol_count),
    }
}

/// Returns an explicit automaton with the same states and the same distribution as `automaton`. The smoothing
/// becomes ordinary transitions, including transitions on the unknown symbol.
pub fn expand_smoothing(automaton: &Automaton) -> Automaton {
    let unknown_symbol = automaton.symbol_count() as Symbol;
    match automaton.smoothing() {
        Smoothing::None => remove_smoothing(automaton),
        Smoothing::Backoff { .. } => {
            let tables = DeterministicTables::new(automaton);
            rebuild_automaton(automaton, &|state| {
                let transitions = (0..=unknown_symbol).map(|symbol| {
                    let (weight, target) = tables.step(state, symbol);
                    Transition { symbol, target, weight }
                });
                StateWeights {
                    stop_weight: tables.stop_probability(state),
                    transitions: transitions.collect(),
                }
            })
        }
        Smoothing::Dirichlet { .. } => rebuild_automaton(automaton, &|state| {
            let (total_weight, mut transitions) = (automaton.total_weight(state), Vec::new());
            for symbol in 0..=unknown_symbol {
                let mut weights = vec![automaton.transition_prior(symbol); automaton.total_state_count()];
                weights[0] = 0.0;
                for transition in automaton.transitions_on(state, symbol) {
                    weights[transition.target as usize] += transition.weight;
                }
                let build_transition = |(target, weight): (State, f64)| Transition {
                    symbol,
                    target,
                    weight: weight / total_weight,
                };
                transitions.extend((0..).zip(weights).map(build_transition));
            }
            let stop_weight = (automaton.stop_weight(state) + automaton.stop_prior()) / total_weight;
            StateWeights { stop_weight, transitions }
        }),
    }
}

/// Returns the explicit automaton that results from normalizing the weights of `automaton` without its smoothing.
pub fn remove_smoothing(automaton: &Automaton) -> Automaton {
    rebuild_automaton(automaton, &|state| {
        let total_weight = Some(automaton.visit_count(state)).filter(|&count| count > 0.0).unwrap_or(1.0);
        let normalize_transition =
            |transition: &Transition| Transition { weight: transition.weight / total_weight, ..*transition };
        StateWeights {
            stop_weight: automaton.stop_weight(state) / total_weight,
            transitions: automaton.transitions(state).iter().map(normalize_transition).collect(),
        }
    })
}

/// Returns an unsmoothed copy of `automaton` with the weights from `build_state`, omitting transitions of weight 0.
fn rebuild_automaton(automaton: &Automaton, build_state: &dyn Fn(State) -> StateWeights) -> Automaton {
    let states = (0..automaton.total_state_count() as State).map(build_state).map(|mut state| {
        state.transitions.retain(|transition| transition.weight > 0.0);
        state
    });
    Automaton::new(automaton.symbol_count(), states, Smoothing::None)
        .with_initial(automaton.initial().to_vec())
}
