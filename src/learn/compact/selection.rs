//! Selects the largest size of a series, and the size that is displayed by default.

use std::collections::BTreeMap;

use crate::automaton::pfa::{Automaton, State};

/// A size beyond the highest evidence is kept only if it saves this many held-out bits for each additional state.
const MIN_GAIN_BITS_PER_STATE: f64 = 2.0;
/// An edge is a pair of states that an arc connects. The main edges carry this fraction of all transitions.
const MAIN_EDGE_FRACTION: f64 = 0.95;
/// The size with the best fit is displayed if it has at most this many states, whatever its number of edges.
const MAX_ALWAYS_READABLE_STATES: usize = 8;
/// A size is replaced by one state, or by a smaller size if it is not always readable, if that needs at most this fraction
/// more held-out bits.
const NEGLIGIBLE_BITS_FRACTION: f64 = 0.005;

struct ReadabilityLimit {
    max_state_count: usize,
    max_main_edge_count: usize,
}

/// The limit for an automaton that merging also finds, which suggests that it is the source's true structure.
const MERGED_LIMIT: ReadabilityLimit = ReadabilityLimit { max_state_count: 20, max_main_edge_count: 44 };
/// The limit for any other size with the best fit.
const BEST_SIZE_LIMIT: ReadabilityLimit = ReadabilityLimit { max_state_count: 14, max_main_edge_count: 44 };
/// The limit for a size that only approximates a larger automaton.
const APPROXIMATION_LIMIT: ReadabilityLimit =
    ReadabilityLimit { max_state_count: 14, max_main_edge_count: 26 };

impl ReadabilityLimit {
    fn allows(&self, automaton: &Automaton) -> bool {
        automaton.state_count() <= self.max_state_count
            && compute_main_edge_count(automaton) <= self.max_main_edge_count
    }
}

fn compute_main_edge_count(automaton: &Automaton) -> usize {
    let mut edge_weights = BTreeMap::new();
    for state in 0..automaton.state_count() as State {
        for arc in automaton.transitions(state) {
            *edge_weights.entry((state, arc.target)).or_insert(0.0) += arc.weight;
        }
    }
    let mut weights: Vec<f64> = edge_weights.into_values().collect();
    weights.sort_by(|left, right| right.total_cmp(left));
    let mut remaining_weight = MAIN_EDGE_FRACTION * weights.iter().sum::<f64>();
    let is_needed = |weight: &f64| {
        remaining_weight -= weight;
        remaining_weight + weight > 0.0
    };
    weights.into_iter().take_while(is_needed).count()
}

/// One size, with the two measures of its fit.
pub struct SizeFit<'a> {
    pub automaton: &'a Automaton,
    /// The evidence of the whole sample.
    pub score: f64,
    /// The total bits of the held-out strings, or 0 if there are none.
    pub total_held_out_bits: f64,
    /// Whether Bayesian merging found this automaton.
    pub is_merged: bool,
}

fn find_peak_index(fits: &[SizeFit]) -> usize {
    (0..fits.len()).min_by(|&left, &right| fits[right].score.total_cmp(&fits[left].score)).unwrap_or(0)
}

/// Returns the index of the size after which neither the evidence nor the held-out fit improves.
pub fn select_last_index(fits: &[SizeFit]) -> usize {
    let compute_cost = |index: usize| {
        fits[index].total_held_out_bits + MIN_GAIN_BITS_PER_STATE * fits[index].automaton.state_count() as f64
    };
    (find_peak_index(fits)..fits.len())
        .min_by(|&left, &right| compute_cost(left).total_cmp(&compute_cost(right)))
        .unwrap_or(0)
}

/// Returns the index of the largest readable size that has more evidence than every smaller size, and fits the
/// held-out strings at least as well.
pub fn select_default_index(fits: &[SizeFit]) -> usize {
    let is_best_so_far = |&index: &usize| {
        let fit = &fits[index];
        fits[..index].iter().all(|smaller| {
            fit.score > smaller.score && fit.total_held_out_bits <= smaller.total_held_out_bits
        })
    };
    let mut indices: Vec<usize> = (0..fits.len()).filter(is_best_so_far).collect();
    let get_best_fit = |indices: &[usize]| &fits[indices[indices.len() - 1]];
    let best_fit = get_best_fit(&indices);
    if !best_fit.is_merged && best_fit.total_held_out_bits > 0.0 {
        let max_bits = best_fit.total_held_out_bits * (1.0 + NEGLIGIBLE_BITS_FRACTION);
        if fits[0].total_held_out_bits <= max_bits {
            return 0;
        }
        while let [.., smaller_index, index] = indices[..]
            && fits[index].automaton.state_count() > MAX_ALWAYS_READABLE_STATES
            && fits[smaller_index].total_held_out_bits <= max_bits
        {
            indices.pop();
        }
    }
    let best_fit = get_best_fit(&indices);
    let limit = if best_fit.is_merged { MERGED_LIMIT } else { BEST_SIZE_LIMIT };
    if best_fit.automaton.state_count() > MAX_ALWAYS_READABLE_STATES && !limit.allows(best_fit.automaton) {
        indices.retain(|&index| APPROXIMATION_LIMIT.allows(fits[index].automaton));
    }
    indices[indices.len() - 1]
}
