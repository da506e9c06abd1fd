//! The most probable state path for a string, by the Viterbi algorithm.

use crate::automaton::pfa::{Automaton, State};
use crate::error::limit::Limit;
use crate::inference::event_probabilities::log2_product;
use crate::inference::forward::Forward;
use crate::sample::alphabet::Symbol;
use crate::{Error, Result};

/// The limit on the string's length times the number of states. That many back-pointers occupy 512 MB.
const MAX_TRELLIS_CELLS: u64 = 1 << 27;

/// A path through an automaton.
#[derive(Clone, Debug, PartialEq)]
pub struct StatePath {
    /// The initial state, followed by the state after each symbol.
    pub states: Vec<State>,
    /// The base-2 log-probability of the string along this path.
    pub log2_probability: f64,
}

/// Returns the most probable path for `string`, or `None` if its probability is 0. `forward` must have been built
/// from `automaton`. Unless `is_complete`, the string is treated as a prefix and the stop probability is omitted.
pub fn decode_path(
    automaton: &Automaton,
    forward: &Forward,
    string: &[Symbol],
    is_complete: bool,
) -> Result<Option<StatePath>> {
    let path = match forward.as_deterministic() {
        Some((tables, mut state)) => {
            let (mut states, mut probabilities) = (vec![state], Vec::new());
            for &symbol in string {
                let probability;
                (probability, state) = tables.step(state, symbol);
                states.push(state);
                probabilities.push(probability);
            }
            probabilities.extend(is_complete.then(|| tables.stop_probability(state)));
            StatePath { states, log2_probability: log2_product(&probabilities) }
        }
        None => run_viterbi(automaton, string, is_complete)?,
    };
    Ok(Some(path).filter(|path| path.log2_probability > f64::NEG_INFINITY))
}

fn run_viterbi(automaton: &Automaton, string: &[Symbol], is_complete: bool) -> Result<StatePath> {
    let state_count = automaton.total_state_count();
    Error::check_limit(Limit::ViterbiTableSize, string.len() as u64 * state_count as u64, MAX_TRELLIS_CELLS)?;
    let total_weights: Vec<f64> =
        (0..state_count as State).map(|state| automaton.total_weight(state)).collect();
    // The probability of the best path to each state, divided by 2^`log2_scale`.
    let (mut masses, mut next_masses, mut log2_scale) = (vec![0.0; state_count], vec![0.0; state_count], 0.0);
    automaton.initial().iter().for_each(|&(state, mass)| masses[state as usize] += mass);
    let mut back_pointers: Vec<State> = vec![0; string.len() * state_count];
    for (&symbol, sources) in string.iter().zip(back_pointers.chunks_exact_mut(state_count)) {
        masses.iter_mut().zip(&total_weights).for_each(|(mass, total_weight)| *mass /= total_weight);
        // The prior is the same for every target, so one source is the best for all transitions that have only
        // the prior's weight.
        let (prior, (best_source, best_mass)) = (automaton.transition_prior(symbol), find_maximum(&masses));
        next_masses.fill(best_mass * prior);
        next_masses[0] = 0.0;
        sources.fill(best_source);
        for (source, &mass) in (0..).zip(&masses).filter(|&(_, &mass)| mass > 0.0) {
            for transition in automaton.transitions_on(source, symbol) {
                let target = transition.target as usize;
                let path_mass = mass * (transition.weight + if target == 0 { 0.0 } else { prior });
                if path_mass > next_masses[target] {
                    (next_masses[target], sources[target]) = (path_mass, source);
                }
            }
        }
        let (_, scale) = find_maximum(&next_masses);
        log2_scale += libm::log2(scale);
        for (mass, next_mass) in masses.iter_mut().zip(&next_masses) {
            *mass = if scale > 0.0 { next_mass / scale } else { 0.0 };
        }
    }
    if is_complete {
        for ((state, mass), total_weight) in (0..).zip(&mut masses).zip(&total_weights) {
            *mass *= (automaton.stop_weight(state) + automaton.stop_prior()) / total_weight;
        }
    }
    let (mut state, mass) = find_maximum(&masses);
    let mut states = vec![state];
    for sources in back_pointers.chunks_exact(state_count).rev() {
        state = sources[state as usize];
        states.push(state);
    }
    states.reverse();
    Ok(StatePath { states, log2_probability: log2_scale + libm::log2(mass) })
}

/// Returns the index and the value of the largest element of `masses`. Ties go to the lowest index.
fn find_maximum(masses: &[f64]) -> (State, f64) {
    (0..).zip(masses).fold((0, 0.0), |best, (state, &mass)| if mass > best.1 { (state, mass) } else { best })
}
