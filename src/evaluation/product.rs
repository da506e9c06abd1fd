//! Exact sums over all strings for two automata, computed from the expected visits to pairs of their states.

use rustc_hash::FxHashMap;

use crate::automaton::pfa::{Automaton, State};

/// The limit on the number of transitions in a product automaton.
pub(crate) const MAX_PRODUCT_TRANSITIONS: usize = 3_000_000;
/// The limit on the number of transitions that are processed, over all iterations of one sum.
const MAX_TRANSITION_UPDATES: usize = 300_000_000;
/// A sum has converged when the remaining mass times the largest value is at most this fraction of the sum.
const RELATIVE_TOLERANCE: f64 = 1e-15;

/// Returns Σ Pr₁(w) · Pr₂(w) over all strings w, for explicit automata. Returns `None` if a limit is reached.
pub(crate) fn compute_coemission(first: &Automaton, second: &Automaton) -> Option<f64> {
    let product = ProductAutomaton::from_automata(first, second, |first, second| first * second)?;
    product.sum_over_visits(|first_state, second_state| {
        first.stop_weight(first_state) * second.stop_weight(second_state)
    })
}

/// Returns KL(`first` ‖ `second`) in bits per string, for explicit deterministic automata (Carrasco 1997). Returns
/// `None` if a limit is reached.
pub(crate) fn compute_exact_divergence(first: &Automaton, second: &Automaton) -> Option<f64> {
    let compute_term = |p: f64, q: f64| if p > 0.0 { p * libm::log2(p / q) } else { 0.0 };
    let compute_state_divergence = |first_state: State, second_state: State| {
        let transition_terms = first.transitions(first_state).iter().map(|transition| {
            let matching_transition = second.transitions_on(second_state, transition.symbol).first();
            compute_term(
                transition.weight,
                matching_transition.map_or(0.0, |matching_transition| matching_transition.weight),
            )
        });
        let stop_term = compute_term(first.stop_weight(first_state), second.stop_weight(second_state));
        (transition_terms.sum::<f64>() + stop_term).max(0.0)
    };
    ProductAutomaton::from_automata(first, second, |first, _| first)?
        .sum_over_visits(compute_state_divergence)
}

/// The pairs of states of two automata that are reachable by the same string.
struct ProductAutomaton {
    pairs: Vec<(State, State)>,
    /// The masses of the initial pairs, which come first in `pairs`.
    initial_masses: Vec<f64>,
    /// For each pair, the index and the weight of each successor.
    transitions: Vec<Vec<(u32, f64)>>,
}

impl ProductAutomaton {
    /// Builds the product, with weights given by `combine_weights`. Returns `None` if it has too many transitions.
    fn from_automata(
        first: &Automaton,
        second: &Automaton,
        combine_weights: fn(f64, f64) -> f64,
    ) -> Option<ProductAutomaton> {
        let (mut pairs, mut pair_indices) = (Vec::new(), FxHashMap::default());
        let mut intern_pair = |pairs: &mut Vec<_>, pair| {
            *pair_indices.entry(pair).or_insert_with(|| {
                pairs.push(pair);
                pairs.len() as u32 - 1
            })
        };
        let initial_pair_count = first.initial().len().checked_mul(second.initial().len())?;
        let mut remaining_capacity = MAX_PRODUCT_TRANSITIONS.checked_sub(initial_pair_count)?;
        let mut initial_masses = Vec::new();
        for &(first_state, first_mass) in first.initial() {
            for &(second_state, second_mass) in second.initial() {
                let index = intern_pair(&mut pairs, (first_state, second_state)) as usize;
                initial_masses.resize(pairs.len(), 0.0);
                initial_masses[index] += combine_weights(first_mass, second_mass);
            }
        }
        let mut transitions = Vec::new();
        while let Some(&(first_state, second_state)) = pairs.get(transitions.len()) {
            let mut successors = Vec::new();
            for first_transition in first.transitions(first_state) {
                let second_transitions = second.transitions_on(second_state, first_transition.symbol);
                remaining_capacity = remaining_capacity.checked_sub(second_transitions.len().max(1))?;
                for second_transition in second_transitions {
                    let index = intern_pair(&mut pairs, (first_transition.target, second_transition.target));
                    successors
                        .push((index, combine_weights(first_transition.weight, second_transition.weight)));
                }
            }
            transitions.push(successors);
        }
        Some(ProductAutomaton { pairs, initial_masses, transitions })
    }

    /// Returns the sum, over all pairs, of the pair's value times its expected number of visits. Returns `None` if
    /// the sum does not converge within `MAX_TRANSITION_UPDATES`.
    fn sum_over_visits(self, compute_value: impl Fn(State, State) -> f64) -> Option<f64> {
        let values: Vec<f64> =
            self.pairs.iter().map(|&(first, second)| compute_value(first, second)).collect();
        let max_value = values.iter().copied().fold(0.0, f64::max);
        if max_value == 0.0 || max_value == f64::INFINITY {
            return Some(max_value);
        }
        let (mut pending_masses, mut total) = (self.initial_masses, 0.0);
        pending_masses.resize(values.len(), 0.0);
        let iteration_cost = self.transitions.iter().map(|successors| successors.len() + 4).sum::<usize>();
        for _ in 0..MAX_TRANSITION_UPDATES / iteration_cost {
            for (pair_index, successors) in self.transitions.iter().enumerate() {
                let mass = std::mem::take(&mut pending_masses[pair_index]);
                total += mass * values[pair_index];
                successors
                    .iter()
                    .for_each(|&(target, weight)| pending_masses[target as usize] += mass * weight);
            }
            if pending_masses.iter().sum::<f64>() * max_value <= RELATIVE_TOLERANCE * total {
                return Some(total);
            }
        }
        None
    }
}
