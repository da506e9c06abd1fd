//! The states that are displayed at one cursor of a replay, with a shortest path to each.

use crate::automaton::pfa::State;
use crate::learn::merge::frequency_automaton::{BlueState, FrequencyAutomaton};
use crate::sample::alphabet::Symbol;

/// The states that are reachable from the start state or from a detached root.
pub(super) struct Reachability {
    /// For each state of the prefix tree, the last edge of a shortest path to it, or `UNREACHABLE`.
    parents: Vec<(State, Symbol)>,
    pub state_count: usize,
    /// The roots of the subtrees that a merge in progress has not folded yet. No edge leads to them, so each
    /// records the state and symbol of its former incoming edge.
    pub detached_roots: Vec<BlueState>,
}

const UNREACHABLE: State = State::MAX;

impl Reachability {
    pub fn new(automaton: &FrequencyAutomaton, detached_roots: Vec<BlueState>) -> Self {
        let mut parents = vec![(UNREACHABLE, 0); automaton.tree_size()];
        parents[0].0 = 0;
        let mut queue = vec![0];
        for root in &detached_roots {
            parents[root.state as usize] = (root.parent, root.symbol);
            queue.push(root.state);
        }
        let mut queue_index = 0;
        while let Some(&state) = queue.get(queue_index) {
            for edge in automaton.edges(state) {
                if parents[edge.target as usize].0 == UNREACHABLE {
                    parents[edge.target as usize] = (state, edge.symbol);
                    queue.push(edge.target);
                }
            }
            queue_index += 1;
        }
        Reachability { parents, state_count: queue.len(), detached_roots }
    }

    pub fn contains(&self, state: State) -> bool {
        self.parents.get(state as usize).is_some_and(|&(parent, _)| parent != UNREACHABLE)
    }

    /// The source and symbol of the last edge of a shortest path to a reachable state.
    pub fn parent(&self, state: State) -> (State, Symbol) {
        self.parents[state as usize]
    }
}
