//! One Markov chain over the hidden states of an event sequence.

use std::ops::Range;

use crate::automaton::pfa::Automaton;
use crate::learn::core::event_sequence::EventSequence;
use crate::learn::gibbs::counts::{ArcKey, ChainCounts};
use crate::random::Random;

/// The fraction of the guide's states that are replaced by random ones. Without this noise, the chain does
/// not leave its initial mode.
const GUIDE_NOISE: f64 = 0.3;

/// The hidden states of a prefix of `sequence`, with their counts.
pub struct Chain<'a> {
    pub sequence: &'a EventSequence,
    /// The state that emits each event. Position 0 is the sequence's leading stop, which is never counted.
    pub path: Vec<u16>,
    pub counts: ChainCounts,
    pub random: Random,
}

impl<'a> Chain<'a> {
    pub fn new(
        sequence: &'a EventSequence,
        state_count: usize,
        beta: f64,
        path: Vec<u16>,
        random: Random,
    ) -> Self {
        let mut chain = Chain {
            sequence,
            path,
            counts: ChainCounts::new(state_count, sequence.stop.into(), beta),
            random,
        };
        chain.update_counts(1..chain.path.len(), 1);
        chain
    }

    /// Returns the arc or stop that leaves `position`, or `None` if its target is beyond the end of `path`.
    #[inline(always)]
    pub(crate) fn outgoing_arc(&self, position: usize) -> Option<ArcKey> {
        let symbol = self.sequence.events[position];
        let target = if symbol == self.sequence.stop { 0 } else { *self.path.get(position + 1)? };
        Some(ArcKey { from: self.path[position].into(), symbol: symbol.into(), to: target.into() })
    }

    /// Adds `change` to the visit counts of `positions`, and to the count of every arc and stop into or out
    /// of them.
    pub(crate) fn update_counts(&mut self, positions: Range<usize>, change: i32) {
        self.update_counts_with(positions, change, |_| {});
    }

    /// Like [`Chain::update_counts`], but also passes each factor of the positions' probability to
    /// `on_factor`, immediately before the corresponding count changes.
    #[inline(always)]
    pub(crate) fn update_counts_with(
        &mut self,
        positions: Range<usize>,
        change: i32,
        mut on_factor: impl FnMut(f64),
    ) {
        let starts_string = self.sequence.events[positions.start - 1] == self.sequence.stop;
        for position in positions.start - usize::from(!starts_string)..positions.end {
            let state = usize::from(self.path[position]);
            if let Some(arc) = self.outgoing_arc(position) {
                on_factor(f64::from(self.counts.arc_count(arc)) + f64::from(self.counts.beta));
                self.counts.add_arc(arc, change);
            }
            if position >= positions.start {
                on_factor(
                    1.0 / (f64::from(self.counts.visit_count(state)) + f64::from(self.counts.prior_total)),
                );
                self.counts.add_visit(state, change);
            }
        }
    }

    /// Removes the positions from `end` onwards from the path and the counts.
    pub fn truncate_path(&mut self, end: usize) {
        self.update_counts(end..self.path.len(), -1);
        self.path.truncate(end);
    }
}

/// Creates the initial path over the training strings. Without `guide`, the states are random. Otherwise,
/// most positions follow that deterministic automaton, whose `state_count` most visited states become the
/// chain's states.
pub fn initialize_path(
    sequence: &EventSequence,
    state_count: usize,
    guide: Option<&Automaton>,
    random: &mut Random,
) -> Vec<u16> {
    let mut ranks = Vec::new();
    if let Some(guide) = guide {
        ranks = vec![state_count; guide.total_state_count()];
        guide
            .rank_states_by_visits()
            .into_iter()
            .enumerate()
            .for_each(|(rank, state)| ranks[state as usize] = rank);
    }
    let mut path = vec![0];
    let mut guide_state = None;
    for &event in &sequence.events[..sequence.training_end - 1] {
        if event == sequence.stop {
            guide_state = Some(0);
            path.push(state_count as u16);
            continue;
        }
        guide_state = guide
            .zip(guide_state)
            .and_then(|(guide, state)| Some(guide.transitions_on(state, event).first()?.target));
        let guided_state = guide_state
            .map(|state| ranks[state as usize])
            .filter(|&rank| rank < state_count && random.next_f64() >= GUIDE_NOISE);
        path.push(guided_state.unwrap_or_else(|| random.next_index(state_count)) as u16);
    }
    path
}
