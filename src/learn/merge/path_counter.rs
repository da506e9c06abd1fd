//! Expected counts of a sample's strings in a possibly non-deterministic structure.

use crate::automaton::pfa::State;
use crate::error::limit::Limit;
use crate::learn::merge::structure::Structure;
use crate::sample::alphabet::Symbol;
use crate::{Error, Result};

/// The maximum number of arc traversals on the paths of one string.
const MAX_ARCS_PER_STRING: u64 = 20_000_000;
/// The maximum number of arc traversals on the paths of all strings.
const MAX_TOTAL_ARCS: u64 = 2_000_000_000;

/// Divides each string's count equally among its paths. This is the forward-backward algorithm with a weight
/// of 1 on every arc.
pub(crate) struct PathCounter<'a> {
    structure: &'a Structure,
    pub start_counts: Vec<f64>,
    pub stop_counts: Vec<f64>,
    pub arc_counts: Vec<f64>,
    /// The backward weight of each state at the current position. This buffer and `next_weights` contain only
    /// zeros between strings.
    state_weights: Vec<f64>,
    next_weights: Vec<f64>,
    work_count: u64,
}

impl<'a> PathCounter<'a> {
    pub fn new(structure: &'a Structure) -> Self {
        let create_zeros = || vec![0.0; structure.state_count];
        let arc_counts = vec![0.0; structure.arcs.len()];
        PathCounter {
            structure,
            start_counts: create_zeros(),
            stop_counts: create_zeros(),
            arc_counts,
            state_weights: create_zeros(),
            next_weights: create_zeros(),
            work_count: 0,
        }
    }

    /// Adds `count` occurrences of `string`. If it has no path, returns the length of the shortest prefix
    /// that has none.
    pub fn add_string(&mut self, string: &[Symbol], count: f64) -> Result<Option<usize>> {
        let arcs = &self.structure.arcs;
        // Forward pass. `traversals` has each arc that a path takes, with the fraction of the paths into its
        // target that use it. `position_offsets` has the index of the first traversal at each position.
        let (mut traversals, mut position_offsets): (Vec<(usize, f64)>, Vec<usize>) = Default::default();
        let mut active_states: Vec<(State, f64)> =
            self.structure.start_states.iter().map(|&state| (state, 1.0)).collect();
        for (index, &symbol) in string.iter().enumerate() {
            let offset = traversals.len();
            position_offsets.push(offset);
            let total: f64 = active_states.iter().map(|&(_, path_weight)| path_weight).sum();
            for (state, path_weight) in active_states.drain(..) {
                traversals.extend(
                    self.structure
                        .find_arc_range(state, symbol)
                        .map(|arc_index| (arc_index, (path_weight / total).max(f64::MIN_POSITIVE))),
                );
            }
            Error::check_limit(Limit::StringPathArcCount, traversals.len() as u64, MAX_ARCS_PER_STRING)?;
            for &(arc_index, path_weight) in &traversals[offset..] {
                let target_weight = &mut self.next_weights[arcs[arc_index].2 as usize];
                active_states.extend((*target_weight == 0.0).then_some((arcs[arc_index].2, 0.0)));
                *target_weight += path_weight;
            }
            traversals[offset..].iter_mut().for_each(|(arc_index, path_weight)| {
                *path_weight /= self.next_weights[arcs[*arc_index].2 as usize]
            });
            active_states.iter_mut().for_each(|(state, path_weight)| {
                *path_weight = std::mem::take(&mut self.next_weights[*state as usize])
            });
            if active_states.is_empty() {
                return Ok(Some(index + 1));
            }
        }
        self.work_count += traversals.len() as u64;
        Error::check_limit(Limit::TotalPathArcCount, self.work_count, MAX_TOTAL_ARCS)?;
        let total: f64 = active_states.iter().map(|&(_, path_weight)| path_weight).sum();
        for &(state, path_weight) in &active_states {
            self.state_weights[state as usize] = count * path_weight / total;
            self.stop_counts[state as usize] += count * path_weight / total;
        }
        // Backward pass: each state's count is divided among the arcs that lead to it.
        for offset in position_offsets.into_iter().rev() {
            for &(arc_index, fraction) in &traversals[offset..] {
                let (source, _, target) = arcs[arc_index];
                let arc_count = fraction * self.state_weights[target as usize];
                self.arc_counts[arc_index] += arc_count;
                self.next_weights[source as usize] += arc_count;
            }
            traversals
                .drain(offset..)
                .for_each(|(arc_index, _)| self.state_weights[arcs[arc_index].2 as usize] = 0.0);
            std::mem::swap(&mut self.state_weights, &mut self.next_weights);
        }
        for &state in &self.structure.start_states {
            self.start_counts[state as usize] += std::mem::take(&mut self.state_weights[state as usize]);
        }
        Ok(None)
    }
}
