//! Relates the states of automata of different sizes, and numbers them so that related states have the same index.

use std::collections::BinaryHeap;

use crate::automaton::pfa::{Automaton, State, StateWeights, Transition};
use crate::inference::deterministic::DeterministicTables;
use crate::learn::compact::smoothing::build_smoothed_automaton;

const VOTING_ROUND_COUNT: usize = 3;

/// Returns, for each state of `larger`, the state of `smaller` that its incoming arcs most often lead to.
fn find_smaller_states(larger: &Automaton, smaller: &Automaton) -> Vec<State> {
    let (state_count, tables) = (larger.state_count(), DeterministicTables::new(smaller));
    // A symbol that `smaller` has never seen leads to its fallback state, which is not drawn.
    let follow_arc = |state: State, arc: &Transition| {
        Some(tables.step(state, arc.symbol).1)
            .filter(|&target| (target as usize) < smaller.state_count())
            .unwrap_or(state)
    };
    // The first assignment follows a maximum spanning tree from the initial state.
    let (mut assigned_states, mut queue) = (vec![None; state_count], BinaryHeap::from([(0, 0, 0)]));
    while let Some((_, state, smaller_state)) = queue.pop() {
        if assigned_states[state as usize].is_none() {
            assigned_states[state as usize] = Some(smaller_state);
            let arcs =
                larger.transitions(state).iter().filter(|arc| assigned_states[arc.target as usize].is_none());
            queue.extend(arcs.map(|arc| (arc.weight as u64, arc.target, follow_arc(smaller_state, arc))));
        }
    }
    let mut smaller_states: Vec<State> = assigned_states.into_iter().map(Option::unwrap_or_default).collect();
    for _ in 0..VOTING_ROUND_COUNT {
        let mut votes = vec![vec![0; smaller.state_count()]; state_count];
        for (state, &smaller_state) in (0..).zip(&smaller_states) {
            for arc in larger.transitions(state) {
                votes[arc.target as usize][follow_arc(smaller_state, arc) as usize] += arc.weight as u64;
            }
        }
        // The initial states always correspond.
        for (smaller_state, state_votes) in smaller_states.iter_mut().zip(votes).skip(1) {
            *smaller_state =
                (0..).zip(state_votes).max_by_key(|&(_, count)| count).map_or(0, |(state, _)| state);
        }
    }
    smaller_states
}

/// Renumbers the states of `larger`, and returns it with the corresponding state of `smaller` for each new index.
/// Of the states that correspond to one state, the most visited gets that state's index.
pub fn align_states(larger: &Automaton, smaller: &Automaton) -> (Automaton, Vec<State>) {
    let smaller_states = find_smaller_states(larger, smaller);
    let mut ranked_states = larger.rank_states_by_visits();
    ranked_states.sort_by_key(|&state| state != 0);
    let mut slots = vec![None; ranked_states.len()];
    ranked_states
        .retain(|&state| *slots[smaller_states[state as usize] as usize].get_or_insert(state) != state);
    let mut remaining_states = ranked_states.into_iter();
    let order: Vec<State> =
        slots.into_iter().filter_map(|slot| slot.or_else(|| remaining_states.next())).collect();
    let mut new_indices = vec![0; order.len()];
    (0..).zip(&order).for_each(|(index, &state)| new_indices[state as usize] = index);
    let build_row = |&state: &State| {
        let arcs = larger.transitions(state).iter();
        let transitions =
            arcs.map(|arc| Transition { target: new_indices[arc.target as usize], ..*arc }).collect();
        StateWeights { stop_weight: larger.stop_weight(state), transitions }
    };
    let automaton = build_smoothed_automaton(larger.symbol_count(), order.iter().map(build_row).collect());
    (automaton, order.iter().map(|&state| smaller_states[state as usize]).collect())
}
