//! The details of one state: its transitions, and the most probable prefixes that reach it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::automaton::pfa::State;
use crate::sample::alphabet::Alphabet;
use crate::sample::alphabet::Symbol;
use crate::view::graph::weighted_graph::StateRole;
use crate::view::graph::weighted_graph::WeightedGraph;
use crate::view::graph::weighted_graph::compute_fraction;
use crate::view::graph::weighted_graph::format_reversed_string;
use crate::view::graph::weighted_graph::get_sorted_transitions;
use crate::view::graph::weighted_graph::iter_ancestors;
use crate::view::graph::weighted_graph::to_sort_key;

const MAX_TABLE_ROWS: usize = 200;
const MAX_PREFIXES: usize = 5;
/// The search for prefixes ends after this many partial paths.
const MAX_PATHS: usize = 100_000;

/// A state's stop weight and transitions, without smoothing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct StateTable {
    pub id: State,
    pub label: String,
    pub role: StateRole,
    pub visits: f64,
    pub stop: f64,
    /// At most `MAX_TABLE_ROWS` transitions, by descending weight.
    pub rows: Vec<StateRow>,
    /// The total number of transitions, including those that are not in `rows`.
    pub arc_count: u32,
    /// The prefixes of the most probable paths to this state, by descending probability.
    pub top_prefixes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct StateRow {
    pub symbol: String,
    pub target: State,
    pub target_label: String,
    pub weight: f64,
    pub probability: f64,
}

impl StateTable {
    /// Returns the table of `state`, or `None` if the graph does not contain it.
    pub fn new(graph: &dyn WeightedGraph, alphabet: &Alphabet, state: State) -> Option<StateTable> {
        if !graph.contains(state) {
            return None;
        }
        let (visits, arcs) = (graph.visits(state), get_sorted_transitions(graph, state));
        let rows = arcs.iter().take(MAX_TABLE_ROWS).map(|arc| StateRow {
            symbol: alphabet.name(arc.symbol).into(),
            target: arc.target,
            target_label: graph.label(arc.target, alphabet),
            weight: arc.weight,
            probability: compute_fraction(arc.weight, visits),
        });
        Some(StateTable {
            id: state,
            label: graph.label(state, alphabet),
            role: graph.role(state),
            visits,
            stop: graph.stop_weight(state),
            rows: rows.collect(),
            arc_count: arcs.len() as u32,
            top_prefixes: find_top_prefixes(graph, alphabet, state),
        })
    }
}

/// The last state of a path, with the index of the preceding node and the symbol that leads from it.
struct PathNode {
    state: State,
    previous: Option<(usize, Symbol)>,
}

/// Finds the k = `MAX_PREFIXES` most probable paths to `goal`, using Dijkstra's algorithm with each state
/// settled up to k times.
fn find_top_prefixes(graph: &dyn WeightedGraph, alphabet: &Alphabet, goal: State) -> Vec<String> {
    // The subtree of a blue state has no outgoing arcs, so only the subtree that contains `goal` is searched.
    let goal_ancestors: FxHashSet<State> =
        iter_ancestors(graph, goal).map(|step| step.0).chain([goal]).collect();
    let may_lead_to_goal = |state| {
        matches!(graph.role(state), StateRole::Plain | StateRole::Red) || goal_ancestors.contains(&state)
    };
    let (mut paths, mut queue, mut prefixes) = (Vec::new(), BinaryHeap::new(), Vec::new());
    let mut settle_counts = FxHashMap::<State, usize>::default();
    for (state, probability) in graph.initial() {
        queue.push((to_sort_key(probability), Reverse(paths.len())));
        paths.push(PathNode { state, previous: None });
    }
    while let Some((probability, Reverse(index))) = queue.pop() {
        let state = paths[index].state;
        let settle_count = settle_counts.entry(state).or_default();
        *settle_count += 1;
        if *settle_count > MAX_PREFIXES {
            continue;
        }
        if state == goal {
            let steps = std::iter::successors(paths[index].previous, |&(index, _)| paths[index].previous);
            let prefix = format_reversed_string(alphabet, steps.map(|step| step.1));
            if !prefixes.contains(&prefix) {
                prefixes.push(prefix);
            }
        }
        if (state == goal && *settle_count == MAX_PREFIXES) || paths.len() > MAX_PATHS {
            break;
        }
        let visits = graph.visits(state);
        for arc in graph.transitions(state).iter().filter(|arc| may_lead_to_goal(arc.target)) {
            queue.push((
                to_sort_key(f64::from_bits(probability) * compute_fraction(arc.weight, visits)),
                Reverse(paths.len()),
            ));
            paths.push(PathNode { state: arc.target, previous: Some((index, arc.symbol)) });
        }
    }
    if prefixes.is_empty() {
        prefixes.push(format_reversed_string(alphabet, iter_ancestors(graph, goal).map(|step| step.1)));
    }
    prefixes
}
