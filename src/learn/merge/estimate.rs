//! Estimation of probabilities from counts (book, Algorithm 16.1), with back-off smoothing (section 16.9.2).

use crate::automaton::pfa::{Automaton, Backoff, Smoothing, State, StateWeights, Transition};
use crate::learn::merge::fractions::simplify_weights;
use crate::learn::merge::frequency_automaton::FrequencyAutomaton;

/// Returns the counts of all reachable states: the red states in order of promotion, followed by the subtrees
/// that were withdrawn.
pub(crate) fn collect_rows(automaton: &FrequencyAutomaton, reds: &[State]) -> Vec<StateWeights> {
    let states = automaton.find_reachable_states(reds);
    let mut output_states = vec![0; automaton.tree_size()];
    for (output_state, &state) in (0..).zip(&states) {
        output_states[state as usize] = output_state;
    }
    let build_row = |&state: &State| {
        let transitions = automaton.edges(state).iter().map(|edge| Transition {
            symbol: edge.symbol,
            target: output_states[edge.target as usize],
            weight: edge.count as f64,
        });
        StateWeights { stop_weight: automaton.stop_count(state) as f64, transitions: transitions.collect() }
    };
    states.iter().map(build_row).collect()
}

/// Builds the automaton for `rows`, which must be deterministic if `should_smooth` is set. If
/// `fraction_delta` is given, the weights of each state are replaced by the numerators of simple fractions.
pub(crate) fn estimate_automaton(
    symbol_count: usize,
    mut rows: Vec<StateWeights>,
    should_smooth: bool,
    fraction_delta: Option<f64>,
) -> Automaton {
    let fallback = should_smooth.then(|| build_fallback_row(&rows));
    let parent = Some(rows.len() as State);
    let mut states = Vec::with_capacity(rows.len() + 1);
    for row in &mut rows {
        let reserve = compute_reserve(row);
        let scale = fraction_delta.map_or(1.0, |delta| simplify_weights(row, delta));
        states.push(Backoff { reserved_weight: reserve * scale, parent });
    }
    let Some(fallback) = fallback else { return Automaton::new(symbol_count, rows, Smoothing::None) };
    states.push(Backoff { reserved_weight: 1.0, parent: None });
    rows.push(fallback);
    Automaton::new(symbol_count, rows, Smoothing::Backoff { states, fallback_state_count: 1 })
}

/// Returns the weight reserved for unseen events. As in Good–Turing estimation, it grows with the number of
/// events that occurred exactly once.
fn compute_reserve(row: &StateWeights) -> f64 {
    let weights = row.transitions.iter().map(|arc| arc.weight).chain([row.stop_weight]);
    1.0 + 2.0 * weights.filter(|&weight| weight == 1.0).count() as f64
}

/// Builds the fallback state, which distributes the reserved weights. An event's weight is the number of
/// states in which it occurs. Each symbol leads to the state that is its target from the most states, which
/// predicts held-out strings better than a self-loop or the target with the largest count.
fn build_fallback_row(rows: &[StateWeights]) -> StateWeights {
    let mut arcs: Vec<_> =
        rows.iter().flat_map(|row| &row.transitions).map(|arc| (arc.symbol, arc.target)).collect();
    arcs.sort_unstable();
    let transitions = arcs.chunk_by(|left, right| left.0 == right.0).filter_map(|symbol_arcs| {
        // `max_by_key` returns the last maximum, so the groups are reversed to prefer the lowest state.
        let (symbol, target) =
            symbol_arcs.chunk_by(|left, right| left == right).rev().max_by_key(|group| group.len())?[0];
        Some(Transition { symbol, target, weight: symbol_arcs.len() as f64 })
    });
    StateWeights {
        stop_weight: rows.iter().filter(|row| row.stop_weight > 0.0).count() as f64,
        transitions: transitions.collect(),
    }
}
