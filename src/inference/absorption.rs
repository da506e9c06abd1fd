//! The exact outcomes of one automaton, which is an absorbing Markov chain.
//!
//! If `A` is the transition matrix and `μ` the start distribution, the expected visits are `μ (I − A)⁻¹`. They give
//! the length and the last symbol. The probability that a symbol occurs needs the same system without that symbol's
//! transitions. Small automata are solved by elimination, and large ones by propagating mass along their transitions.

use crate::automaton::pfa::{Automaton, State};
use crate::inference::explicit::{expand_smoothing, explicit_transition_count};

/// Propagation ends when less than this probability mass has not stopped.
const MAX_RESIDUAL_MASS: f64 = 1e-11;
/// Propagation is not attempted unless the budget covers this many passes.
const MIN_PASS_COUNT: u64 = 40;
/// The limit on the transitions of an automaton with its smoothing expanded, and on the values in the solver.
const MAX_STORED_VALUES: u64 = 4_000_000;

/// Statistics of the suffix that is still to be emitted. The vectors have one element per symbol, and a last one for
/// the unknown symbol.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SuffixStatistics {
    /// The probability that the suffix ends with each symbol, followed by the stop.
    pub last: Vec<f64>,
    /// The probability that the suffix contains each symbol.
    pub occurs: Vec<f64>,
    /// The probability that the suffix is empty.
    pub empty: f64,
    /// The probability that the suffix never stops.
    pub unfinished: f64,
    /// The expected number of symbols. It is meaningful only if `unfinished` is 0.
    pub length: f64,
}

impl SuffixStatistics {
    pub fn zero(symbol_count: usize) -> Self {
        let zeros = vec![0.0; symbol_count + 1];
        SuffixStatistics { last: zeros.clone(), occurs: zeros, empty: 0.0, unfinished: 0.0, length: 0.0 }
    }

    pub fn add_scaled(&mut self, other: &SuffixStatistics, weight: f64) {
        add_scaled(&mut self.last, &other.last, weight);
        add_scaled(&mut self.occurs, &other.occurs, weight);
        self.empty += weight * other.empty;
        self.unfinished += weight * other.unfinished;
        self.length += weight * other.length;
    }
}

#[inline]
fn add_scaled(sums: &mut [f64], values: &[f64], factor: f64) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

/// One system for each symbol, one for the unknown symbol, and one with all transitions.
fn system_count(automaton: &Automaton) -> usize {
    automaton.symbol_count() + 2
}

fn estimate_elimination_cost(automaton: &Automaton) -> u64 {
    let state_count = automaton.total_state_count() as u64;
    (state_count.saturating_pow(2).saturating_mul(state_count / 3 + 4))
        .saturating_mul(system_count(automaton) as u64)
}

/// Returns the smallest number of multiplications in which [`solve_outcomes`] can be expected to succeed.
pub(crate) fn estimate_min_cost(automaton: &Automaton) -> u64 {
    let (transition_count, system_count) =
        (explicit_transition_count(automaton), system_count(automaton) as u64);
    if transition_count.max(automaton.total_state_count() as u64 * system_count) > MAX_STORED_VALUES {
        return u64::MAX;
    }
    let expansion_cost = 16 * transition_count;
    expansion_cost
        + estimate_elimination_cost(automaton).min(MIN_PASS_COUNT * transition_count * system_count)
}

/// Solves for the suffix that `automaton` emits from the distribution `start`. It subtracts its multiplications from
/// `budget`, and returns `None` if they would exceed it.
pub(crate) fn solve_outcomes(
    automaton: &Automaton,
    start: &[(State, f64)],
    budget: &mut u64,
) -> Option<SuffixStatistics> {
    budget.checked_sub(estimate_min_cost(automaton))?;
    let (explicit_automaton, elimination_cost) =
        (expand_smoothing(automaton), estimate_elimination_cost(automaton));
    let mut statistics = SuffixStatistics::zero(automaton.symbol_count());
    let visits = if elimination_cost <= *budget {
        *budget -= elimination_cost;
        solve_by_elimination(&explicit_automaton, start, &mut statistics)
    } else {
        solve_by_propagation(&explicit_automaton, start, &mut statistics, budget)?
    };
    statistics.empty = start.iter().map(|&(state, mass)| mass * explicit_automaton.stop_weight(state)).sum();
    for (state, visit_count) in (0..).zip(visits) {
        for transition in explicit_automaton.transitions(state) {
            let flow = visit_count * transition.weight;
            statistics.length += flow;
            statistics.last[usize::from(transition.symbol)] +=
                flow * explicit_automaton.stop_weight(transition.target);
        }
    }
    Some(statistics)
}

/// Sets `occurs` and `unfinished` in `statistics`, and returns the expected visits to each state.
fn solve_by_elimination(
    explicit: &Automaton,
    start: &[(State, f64)],
    statistics: &mut SuffixStatistics,
) -> Vec<f64> {
    let state_count = explicit.total_state_count();
    let (mut matrix, mut masses) = (vec![0.0; state_count * state_count], vec![0.0; state_count]);
    start.iter().for_each(|&(state, mass)| masses[state as usize] += mass);
    let mut entries_by_symbol = vec![Vec::new(); explicit.symbol_count() + 1];
    for source in 0..state_count {
        for transition in explicit.transitions(source as State) {
            let index = source * state_count + transition.target as usize;
            matrix[index] += transition.weight;
            entries_by_symbol[usize::from(transition.symbol)].push((source, index, transition.weight));
        }
    }
    let stops: Vec<f64> = (0..state_count as State).map(|state| explicit.stop_weight(state)).collect();
    for (entries, occurs) in entries_by_symbol.iter().zip(&mut statistics.occurs) {
        if entries.is_empty() {
            continue;
        }
        let (mut matrix, mut exits) = (matrix.clone(), stops.clone());
        for &(source, index, probability) in entries {
            matrix[index] = (matrix[index] - probability).max(0.0);
            exits[source] += probability;
        }
        let (visits, _) = eliminate_states(matrix, exits, masses.clone());
        *occurs = entries.iter().map(|&(source, _, probability)| visits[source] * probability).sum();
    }
    let visits;
    (visits, statistics.unfinished) = eliminate_states(matrix, stops, masses);
    visits
}

/// Returns the expected visits to each state from the distribution `masses`, and the probability of never taking an
/// exit. A state that cannot reach an exit gets a finite visit count without meaning.
///
/// Each pivot is the sum of a state's probabilities of leaving, as in the algorithm of Grassmann, Taksar and Heyman.
/// There is no subtraction, so the result is accurate even if exits are very rare.
fn eliminate_states(mut matrix: Vec<f64>, mut exits: Vec<f64>, mut masses: Vec<f64>) -> (Vec<f64>, f64) {
    let (state_count, mut closed_states) = (exits.len(), Vec::new());
    for state in 0..state_count {
        let (earlier_rows, later_rows) = matrix.split_at_mut((state + 1) * state_count);
        let pivot_row = &earlier_rows[state * state_count + state + 1..];
        let mut pivot = exits[state] + pivot_row.iter().sum::<f64>();
        if pivot < f64::MIN_POSITIVE {
            closed_states.push(state);
            (pivot, exits[state]) = (1.0, 1.0);
        }
        for (source, row) in (state + 1..).zip(later_rows.chunks_exact_mut(state_count)) {
            if row[state] > 0.0 {
                row[state] /= pivot;
                let factor = row[state];
                add_scaled(&mut row[state + 1..], pivot_row, factor);
                exits[source] += factor * exits[state];
            }
        }
        masses[state] /= pivot;
        let visit_count = masses[state];
        add_scaled(&mut masses[state + 1..], pivot_row, visit_count);
    }
    for state in (1..state_count).rev() {
        let visit_count = masses[state];
        add_scaled(&mut masses[..state], &matrix[state * state_count..], visit_count);
    }
    let closed_mass = closed_states.iter().fold(0.0, |sum, &state| sum + masses[state]);
    (masses, closed_mass)
}

/// Like [`solve_by_elimination`], but solves all systems together by Gauss-Seidel passes. It returns `None` if they
/// have not converged when `budget` is used up.
fn solve_by_propagation(
    explicit: &Automaton,
    start: &[(State, f64)],
    statistics: &mut SuffixStatistics,
    budget: &mut u64,
) -> Option<Vec<f64>> {
    let (state_count, width) = (explicit.total_state_count(), system_count(explicit));
    // For each state: the pending mass that has not yet emitted each symbol, followed by all of its pending mass.
    let mut pending_masses = vec![0.0; state_count * width];
    for &(state, mass) in start {
        pending_masses[state as usize * width..][..width]
            .iter_mut()
            .for_each(|pending_mass| *pending_mass += mass);
    }
    let (mut visits, mut masses) = (vec![0.0; state_count], vec![0.0; width]);
    let min_mass = MAX_RESIDUAL_MASS / (2 * state_count) as f64;
    while pending_masses.iter().skip(width - 1).step_by(width).sum::<f64>() > MAX_RESIDUAL_MASS {
        *budget = budget.checked_sub(4 * state_count as u64)?;
        for state in 0..state_count {
            let row = &mut pending_masses[state * width..][..width];
            if row[width - 1] < min_mass {
                continue;
            }
            masses.copy_from_slice(row);
            row.fill(0.0);
            visits[state] += masses[width - 1];
            let transitions = explicit.transitions(state as State);
            *budget = budget.checked_sub((transitions.len() * (width + 4)) as u64)?;
            if transitions.is_empty() && explicit.stop_weight(state as State) == 0.0 {
                statistics.unfinished += masses[width - 1];
            }
            for transition in transitions {
                let symbol = usize::from(transition.symbol);
                let target_row = &mut pending_masses[transition.target as usize * width..][..width];
                let unchanged_mass = target_row[symbol];
                add_scaled(target_row, &masses, transition.weight);
                target_row[symbol] = unchanged_mass;
                statistics.occurs[symbol] += transition.weight * masses[symbol];
            }
        }
    }
    Some(visits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use crate::tests::small_models::generate_automaton;

    #[test]
    fn propagation_agrees_with_elimination() {
        for kind in 0..4 {
            let explicit_automaton =
                expand_smoothing(&generate_automaton(kind, 11, &mut Random::new(kind, 0)));
            let [mut expected, mut actual] =
                [(); 2].map(|()| SuffixStatistics::zero(explicit_automaton.symbol_count()));
            let expected_visits =
                solve_by_elimination(&explicit_automaton, explicit_automaton.initial(), &mut expected);
            let visits = solve_by_propagation(
                &explicit_automaton,
                explicit_automaton.initial(),
                &mut actual,
                &mut 1_000_000,
            )
            .unwrap();
            let pairs = visits.iter().zip(&expected_visits).chain(actual.occurs.iter().zip(&expected.occurs));
            pairs.for_each(|(actual, expected)| assert!((actual - expected).abs() < 1e-10, "kind={kind}"));
            assert_eq!(
                solve_by_propagation(&explicit_automaton, explicit_automaton.initial(), &mut actual, &mut 50),
                None
            );
        }
    }
}
