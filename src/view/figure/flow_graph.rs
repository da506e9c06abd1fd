//! An automaton with its arcs grouped into edges, and with the most probable paths from the start and to an end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::automaton::pfa::{Automaton, State};
use crate::sample::alphabet::Symbol;
use crate::view::graph::automaton_graph::AutomatonGraph;
use crate::view::graph::weighted_graph::{
    WeightedGraph, compute_fraction, sort_by_weight_descending, to_sort_key,
};

/// A state is final if strings stop there with this probability.
const MIN_FINAL_PROBABILITY: f64 = 0.2;
/// A state is also final if this fraction of all strings stops there, with `MIN_COMMON_ENDING_PROBABILITY`.
pub const MIN_COMMON_ENDING_FRACTION: f64 = 0.1;
const MIN_COMMON_ENDING_PROBABILITY: f64 = 0.08;

/// Below these sizes, equal numbers of returns and stops may be a coincidence.
const MIN_SPLIT_STATES: usize = 5;
const MIN_SPLIT_STOP_COUNT: f64 = 20.0;

/// All the arcs from one state to another.
pub struct FlowEdge {
    pub source: State,
    pub target: State,
    pub weight: f64,
    /// The symbols and their weights, by descending weight.
    pub arcs: Vec<(Symbol, f64)>,
}

#[derive(Clone, Default)]
pub struct FlowState {
    pub visits: f64,
    pub stop_weight: f64,
    pub initial_probability: f64,
    pub is_final: bool,
    /// Indices of edges. The outgoing edges are sorted by descending weight.
    pub outgoing: std::ops::Range<usize>,
    pub incoming: Vec<usize>,
    /// The probability of the most probable path from the start, and the last edge of that path.
    pub path_probability: f64,
    pub entry_edge: Option<usize>,
    /// The first edge of the most probable path to a final state.
    pub exit_edge: Option<usize>,
}

/// Its weights are counts if the automaton has them, and otherwise expected counts per string.
pub struct FlowGraph {
    states: Vec<FlowState>,
    pub edges: Vec<FlowEdge>,
    /// The reachable states, by descending number of visits.
    pub ranked_states: Vec<State>,
    /// The initial state, if strings stop there exactly as often as they return to it. It then combines the start
    /// with an ending only to save a state, so the figure draws its outgoing edges from a separate starting point.
    pub split_start: Option<State>,
    pub total_edge_weight: f64,
    pub total_stop_weight: f64,
    pub has_counts: bool,
    pub is_deterministic: bool,
}

impl std::ops::Index<State> for FlowGraph {
    type Output = FlowState;
    fn index(&self, state: State) -> &FlowState {
        &self.states[state as usize]
    }
}

impl FlowGraph {
    pub fn new(automaton: &Automaton) -> FlowGraph {
        let graph = AutomatonGraph::new(automaton);
        let reachable_states: Vec<State> =
            (0..automaton.total_state_count() as State).filter(|&state| graph.contains(state)).collect();
        let (mut states, mut edges) = (vec![FlowState::default(); automaton.total_state_count()], Vec::new());
        for &source in &reachable_states {
            let mut arcs = sort_by_weight_descending(graph.transitions(source), |arc| arc.weight);
            arcs.sort_by_key(|arc| arc.target);
            let groups = arcs.chunk_by(|a, b| a.target == b.target).map(|arcs| FlowEdge {
                source,
                target: arcs[0].target,
                weight: arcs.iter().map(|arc| arc.weight).sum(),
                arcs: arcs.iter().map(|arc| (arc.symbol, arc.weight)).collect(),
            });
            let (state, start) = (&mut states[source as usize], edges.len());
            edges.extend(sort_by_weight_descending(groups.collect(), |edge| edge.weight));
            (state.visits, state.stop_weight, state.outgoing) =
                (graph.visits(source), graph.stop_weight(source), start..edges.len());
        }
        edges.iter().enumerate().for_each(|(index, edge)| states[edge.target as usize].incoming.push(index));
        graph
            .initial()
            .into_iter()
            .for_each(|(state, probability)| states[state as usize].initial_probability = probability);
        let total_stop_weight = graph.total_stop_weight();
        let max_stop_weight = states.iter().map(|state| state.stop_weight).fold(f64::MIN_POSITIVE, f64::max);
        let commonest_ending = states.iter().position(|state| state.stop_weight == max_stop_weight);
        for (index, state) in states.iter_mut().enumerate() {
            let probability = compute_fraction(state.stop_weight, state.visits);
            let is_common_ending = state.stop_weight >= MIN_COMMON_ENDING_FRACTION * total_stop_weight;
            let min_probability =
                if is_common_ending { MIN_COMMON_ENDING_PROBABILITY } else { MIN_FINAL_PROBABILITY };
            state.is_final = probability >= min_probability || commonest_ending == Some(index);
        }
        let mut flow_graph = FlowGraph {
            ranked_states: sort_by_weight_descending(reachable_states, |&state| {
                states[state as usize].visits
            }),

            split_start: None,
            total_edge_weight: edges.iter().map(|edge| edge.weight).sum(),
            total_stop_weight,
            has_counts: graph.has_counts(),
            is_deterministic: automaton.is_deterministic(),
            states,
            edges,
        };
        flow_graph.split_start =
            flow_graph.ranked_states.iter().copied().find(|&state| flow_graph.is_start_and_ending(state));
        let entries = flow_graph.find_best_paths(true, |state| state.initial_probability);
        let exits = flow_graph.find_best_paths(false, |state| f64::from(state.is_final));
        for ((state, entry), exit) in flow_graph.states.iter_mut().zip(entries).zip(exits) {
            (state.path_probability, state.entry_edge, state.exit_edge) = (entry.0, entry.1, exit.1);
        }
        flow_graph
    }

    fn is_start_and_ending(&self, id: State) -> bool {
        let state = &self[id];
        let iter_incoming_edges = || state.incoming.iter().map(|&index| &self.edges[index]);
        self.has_counts
            && self.ranked_states.len() >= MIN_SPLIT_STATES
            && state.initial_probability == 1.0
            && state.stop_weight >= MIN_SPLIT_STOP_COUNT
            && iter_incoming_edges().all(|edge| edge.source != id)
            && iter_incoming_edges().map(|edge| edge.weight).sum::<f64>() == state.stop_weight
    }

    /// One more than the largest state id.
    pub fn id_count(&self) -> usize {
        self.states.len()
    }

    pub fn contains(&self, state: State) -> bool {
        self.states
            .get(state as usize)
            .is_some_and(|state| state.initial_probability > 0.0 || !state.incoming.is_empty())
    }

    pub fn get_probability(&self, edge: &FlowEdge) -> f64 {
        compute_fraction(edge.weight, self[edge.source].visits)
    }

    /// Runs Dijkstra's algorithm along or against the edges, from the states with a positive `get_root_probability`.
    /// Returns each state's path probability and the edge through which it was settled.
    fn find_best_paths(
        &self,
        is_forward: bool,
        get_root_probability: impl Fn(&FlowState) -> f64,
    ) -> Vec<(f64, Option<usize>)> {
        let mut best_paths: Vec<Option<(f64, Option<usize>)>> = vec![None; self.states.len()];
        let mut queue = BinaryHeap::new();
        for (index, probability) in
            self.states.iter().map(get_root_probability).enumerate().filter(|root| root.1 > 0.0)
        {
            queue.push((to_sort_key(probability), Reverse(None), index));
        }
        while let Some((key, Reverse(edge_index), index)) = queue.pop() {
            if best_paths[index].is_some() {
                continue;
            }
            best_paths[index] = Some((f64::from_bits(key), edge_index));
            let state = &self.states[index];
            let (outgoing, incoming) =
                if is_forward { (state.outgoing.clone(), &[][..]) } else { (0..0, &state.incoming[..]) };
            for edge_index in outgoing.chain(incoming.iter().copied()) {
                let edge = &self.edges[edge_index];
                let next_index = if is_forward { edge.target } else { edge.source } as usize;
                queue.push((
                    to_sort_key(f64::from_bits(key) * self.get_probability(edge)),
                    Reverse(Some(edge_index)),
                    next_index,
                ));
            }
        }
        best_paths.into_iter().map(Option::unwrap_or_default).collect()
    }
}
