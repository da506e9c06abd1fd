//! The sets of red and blue states, and the order in which blue states are processed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::automaton::pfa::State;
use crate::learn::merge::frequency_automaton::{BlueState, FrequencyAutomaton};
use crate::learn::merge::options::BlueOrder;

#[derive(Clone, Copy, PartialEq)]
enum Colour {
    None,
    Blue,
    Red,
}

pub(crate) struct Frontier {
    /// The red states, in order of promotion.
    pub reds: Vec<State>,
    colours: Vec<Colour>,
    blues: FxHashMap<State, BlueState>,
    /// Blue states, keyed by whether they have t₀ visits and then by priority. Counts only increase, so a
    /// state is pushed again when its count changes, and its stale entries are skipped when popped.
    queue: BinaryHeap<(bool, u64, Reverse<State>)>,
    order: BlueOrder,
    t0: u64,
}

impl Frontier {
    /// Creates the initial frontier, in which the start state is red and its children are blue.
    pub fn new(automaton: &FrequencyAutomaton, order: BlueOrder, t0: u64) -> Self {
        let colours = vec![Colour::None; automaton.tree_size()];
        let (reds, blues, queue) = Default::default();
        let mut frontier = Frontier { reds, colours, blues, queue, order, t0 };
        frontier.promote(automaton, 0);
        frontier
    }

    /// Removes and returns the next blue state. States with fewer than t₀ visits come last, because later
    /// folds may raise their counts to t₀.
    pub fn pop_blue(&mut self) -> Option<BlueState> {
        loop {
            let (_, _, Reverse(state)) = self.queue.pop()?;
            if let Some(blue) = self.blues.remove(&state) {
                self.colours[state as usize] = Colour::None;
                return Some(blue);
            }
        }
    }

    pub fn promote(&mut self, automaton: &FrequencyAutomaton, state: State) {
        self.reds.push(state);
        self.colours[state as usize] = Colour::Red;
        for edge in automaton.edges(state) {
            self.add_blue(automaton, BlueState { state: edge.target, parent: state, symbol: edge.symbol });
        }
    }

    /// Updates the blue states after a merge whose pairs are `fold_log[log_start..]`.
    pub fn update_after_merge(&mut self, automaton: &FrequencyAutomaton, log_start: usize) {
        let fold_targets = automaton.fold_log[log_start..].iter().map(|pair| pair.into);
        let mut changed_blues: Vec<State> =
            fold_targets.filter(|&state| self.colours[state as usize] == Colour::Blue).collect();
        changed_blues.sort_unstable();
        changed_blues.dedup();
        for state in changed_blues {
            self.enqueue(automaton, state);
        }
        for &subtree in &automaton.moved_subtrees {
            if self.colours[subtree.parent as usize] == Colour::Red {
                self.add_blue(automaton, subtree);
            }
        }
    }

    fn add_blue(&mut self, automaton: &FrequencyAutomaton, blue: BlueState) {
        self.colours[blue.state as usize] = Colour::Blue;
        self.blues.insert(blue.state, blue);
        self.enqueue(automaton, blue.state);
    }

    fn enqueue(&mut self, automaton: &FrequencyAutomaton, state: State) {
        let visit_count = automaton.visit_count(state);
        let priority = match self.order {
            BlueOrder::Frequent => visit_count,
            // States of equal depth are numbered in lexicographic order, so the state number breaks ties.
            BlueOrder::Shortlex => u64::from(u32::MAX - automaton.prefixes.depth(state)),
        };
        self.queue.push((visit_count >= self.t0, priority, Reverse(state)));
    }
}
