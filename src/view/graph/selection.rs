//! Selects the states and edges of a [`GraphView`].

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rustc_hash::FxHashSet;

use crate::automaton::pfa::State;
use crate::automaton::pfa::Transition;
use crate::sample::alphabet::Alphabet;
use crate::view::graph::graph_view::CollapsedStates;
use crate::view::graph::graph_view::GraphView;
use crate::view::graph::graph_view::GraphViewOptions;
use crate::view::graph::graph_view::VisibleArc;
use crate::view::graph::graph_view::VisibleEdge;
use crate::view::graph::graph_view::VisibleState;
use crate::view::graph::weighted_graph::WeightedGraph;
use crate::view::graph::weighted_graph::compute_fraction;
use crate::view::graph::weighted_graph::get_sorted_transitions;
use crate::view::graph::weighted_graph::iter_ancestors;
use crate::view::graph::weighted_graph::select_states_by_inflow;
use crate::view::graph::weighted_graph::sort_by_weight_descending;

/// A layout with more states is neither readable nor fast to compute.
const MAX_VISIBLE_STATES: usize = 200;
/// The number of successors that one expansion of a state reveals.
const SUCCESSORS_PER_EXPANSION: usize = 4;
/// The maximum number of omitted ancestors that are revealed for a pinned state. A longer path is replaced by
/// one edge without arcs.
const MAX_REVEALED_ANCESTORS: usize = 2;
const MAX_ARCS_PER_EDGE: usize = 6;
/// Counting collapsed states stops at this value, so that the cost of a view is independent of the graph's
/// size.
const MAX_COLLAPSED_COUNT: u32 = 999;
/// If all states are visible and there are at most this many edges, no edge is omitted.
const MAX_UNFILTERED_EDGES: usize = 14;

/// An optional edge is omitted if it is below both this probability and `MIN_EDGE_VISIT_FRACTION`.
const MIN_EDGE_PROBABILITY: f64 = 0.05;
/// An edge's weight as a fraction of all visits; see `MIN_EDGE_PROBABILITY`.
const MIN_EDGE_VISIT_FRACTION: f64 = 0.003;

/// Arcs grouped by source and target, each group sorted by descending weight.
type ArcsByEndpoints = BTreeMap<(State, State), Vec<Transition>>;

impl GraphView {
    pub fn new(graph: &dyn WeightedGraph, alphabet: &Alphabet, options: &GraphViewOptions) -> GraphView {
        let max_states = (options.max_states as usize).clamp(1, MAX_VISIBLE_STATES);
        let mut states = BTreeSet::new();
        states.extend(select_states_by_inflow(graph, max_states));
        let mut selection = Selection { graph, states, elided_paths: Vec::new(), max_states };
        let pinned_endpoints = options.pinned_edges.iter().flat_map(|&(source, target)| [source, target]);
        for state in options.pinned_states.iter().copied().chain(pinned_endpoints).take(MAX_VISIBLE_STATES) {
            selection.pin_state(state);
        }
        let mut required_edges = options.pinned_edges.clone();
        for &state in options.expanded_states.iter().take(MAX_VISIBLE_STATES) {
            required_edges.extend(selection.expand_state(state).into_iter().map(|target| (state, target)));
        }
        selection.build_view(alphabet, &required_edges)
    }
}

struct Selection<'a> {
    graph: &'a dyn WeightedGraph,
    states: BTreeSet<State>,
    /// Pairs of visible states that are connected by a path through omitted states.
    elided_paths: Vec<(State, State)>,
    /// The requested number of states. If the graph has fewer, the unused capacity allows more edges.
    max_states: usize,
}

impl Selection<'_> {
    fn pin_state(&mut self, state: State) {
        if !self.graph.contains(state) || self.states.contains(&state) {
            return;
        }
        let iter_path = || iter_ancestors(self.graph, state).map(|(ancestor, _)| ancestor);
        let omitted_ancestors: Vec<State> =
            iter_path().take_while(|ancestor| !self.states.contains(ancestor)).collect();
        if omitted_ancestors.len() <= MAX_REVEALED_ANCESTORS {
            self.states.extend(omitted_ancestors);
        } else {
            self.elided_paths
                .extend(iter_path().nth(omitted_ancestors.len()).map(|visible| (visible, state)));
        }
        self.states.insert(state);
    }

    /// Selects the highest-weight successors of `state` that are not visible yet, and returns them.
    fn expand_state(&mut self, state: State) -> Vec<State> {
        self.pin_state(state);
        if !self.graph.contains(state) {
            return Vec::new();
        }
        let targets = get_sorted_transitions(self.graph, state).into_iter().map(|arc| arc.target);
        targets.filter(|&target| self.states.insert(target)).take(SUCCESSORS_PER_EXPANSION).collect()
    }

    fn build_view(&self, alphabet: &Alphabet, required_edges: &[(State, State)]) -> GraphView {
        let graph = self.graph;
        let (mut internal_arcs, mut outgoing_arcs) = (ArcsByEndpoints::new(), Vec::new());
        for &source in &self.states {
            for arc in get_sorted_transitions(graph, source) {
                match self.states.contains(&arc.target) {
                    true => internal_arcs.entry((source, arc.target)).or_default().push(arc),
                    false => outgoing_arcs.push((source, arc)),
                }
            }
        }
        let internal_edge_count = internal_arcs.len();
        let mut edges = self.select_edges(alphabet, internal_arcs, required_edges);
        let hidden_edge_count = (internal_edge_count - edges.len()) as u32;
        let elided_paths: Vec<_> = self
            .elided_paths
            .iter()
            .filter(|&&endpoints| edges.iter().all(|edge| (edge.source, edge.target) != endpoints))
            .collect();
        edges.extend(elided_paths.into_iter().map(|&(source, target)| VisibleEdge {
            source,
            target,
            weight: 0.0,
            probability: 0.0,
            arcs: Vec::new(),
            omitted_arc_count: 0,
            is_tree_edge: true,
        }));

        let (collapsed_by_owner, initial) = (self.count_collapsed_states(outgoing_arcs), graph.initial());
        let create_state = |&id: &State| VisibleState {
            id,
            label: graph.label(id, alphabet),
            role: graph.role(id),
            visits: graph.visits(id),
            stop: graph.stop_weight(id),
            initial: initial.iter().find(|entry| entry.0 == id).map_or(0.0, |entry| entry.1),
            collapsed: collapsed_by_owner.get(&id).copied(),
        };
        let states: Vec<VisibleState> = self.states.iter().map(create_state).collect();
        let total_visits = graph.total_visits();
        let visible_weight: f64 = edges.iter().map(|edge| edge.weight).sum();
        let is_complete = hidden_edge_count == 0 && states.len() == graph.state_count();
        GraphView {
            total_state_count: graph.state_count() as u32,
            visit_coverage: compute_fraction(states.iter().map(|state| state.visits).sum(), total_visits),
            transition_coverage: if is_complete {
                1.0
            } else {
                compute_fraction(visible_weight, total_visits - graph.total_stop_weight())
            },
            hidden_edge_count,
            has_counts: graph.has_counts(),
            states,
            edges,
        }
    }

    /// Selects a greedy spanning tree, the `required_edges`, and the highest-weight other edges up to a limit
    /// that is proportional to the number of states.
    fn select_edges(
        &self,
        alphabet: &Alphabet,
        internal_arcs: ArcsByEndpoints,
        required_edges: &[(State, State)],
    ) -> Vec<VisibleEdge> {
        let create_edge = |((source, target), arcs): ((State, State), Vec<Transition>)| {
            let visits = self.graph.visits(source);
            let weight = arcs.iter().map(|arc| arc.weight).sum();
            let omitted_arc_count = arcs.len().saturating_sub(MAX_ARCS_PER_EDGE) as u32;
            let visible_arcs = arcs.iter().take(MAX_ARCS_PER_EDGE).map(|arc| VisibleArc {
                symbol: alphabet.name(arc.symbol).into(),
                weight: arc.weight,
                probability: compute_fraction(arc.weight, visits),
            });
            let (arcs, probability) = (visible_arcs.collect(), compute_fraction(weight, visits));
            VisibleEdge { source, target, weight, probability, arcs, omitted_arc_count, is_tree_edge: false }
        };
        let mut edges =
            sort_by_weight_descending(internal_arcs.into_iter().map(create_edge).collect(), |edge| {
                edge.weight
            });

        let initial_states = self.graph.initial().into_iter().map(|entry| entry.0);
        let mut connected_states: FxHashSet<State> =
            initial_states.chain(self.elided_paths.iter().map(|path| path.1)).collect();
        while let Some(edge) = edges
            .iter_mut()
            .find(|edge| connected_states.contains(&edge.source) && !connected_states.contains(&edge.target))
        {
            edge.is_tree_edge = true;
            connected_states.insert(edge.target);
        }

        let keeps_all_edges =
            edges.len() <= MAX_UNFILTERED_EDGES && self.states.len() == self.graph.state_count();
        let min_weight = if self.max_states > self.states.len() {
            0.0
        } else {
            MIN_EDGE_VISIT_FRACTION * self.graph.total_visits()
        };
        let is_negligible = |edge: &VisibleEdge| {
            !keeps_all_edges && edge.probability < MIN_EDGE_PROBABILITY && edge.weight < min_weight
        };
        let max_edges = if keeps_all_edges {
            MAX_UNFILTERED_EDGES
        } else {
            (self.states.len().max(self.max_states) * 7 / 4).max(4)
        };
        let mut remaining_count =
            max_edges.saturating_sub(edges.iter().filter(|edge| edge.is_tree_edge).count());
        edges.retain(|edge| {
            let is_required = edge.is_tree_edge || required_edges.contains(&(edge.source, edge.target));
            let is_kept_optional = !is_required && remaining_count > 0 && !is_negligible(edge);
            remaining_count -= usize::from(is_kept_optional);
            is_required || is_kept_optional
        });
        edges
    }

    /// Assigns each omitted state to the nearest visible state, and counts them. Ties go to the visible state
    /// with the highest-weight outgoing arc.
    fn count_collapsed_states(
        &self,
        outgoing_arcs: Vec<(State, Transition)>,
    ) -> BTreeMap<State, CollapsedStates> {
        let outgoing_arcs = sort_by_weight_descending(outgoing_arcs, |outgoing| outgoing.1.weight);
        let mut queue: VecDeque<(State, State)> =
            outgoing_arcs.iter().map(|(owner, arc)| (*owner, arc.target)).collect();
        let mut visited_states: FxHashSet<State> = self.states.iter().copied().collect();
        let mut collapsed_by_owner = BTreeMap::new();
        while let Some((owner, state)) = queue.pop_front() {
            if !visited_states.insert(state) {
                continue;
            }
            let collapsed = collapsed_by_owner
                .entry(owner)
                .or_insert(CollapsedStates { state_count: 0, is_lower_bound: false });
            if collapsed.state_count == MAX_COLLAPSED_COUNT {
                collapsed.is_lower_bound = true;
            } else {
                collapsed.state_count += 1;
                queue.extend(self.graph.transitions(state).iter().map(|arc| (owner, arc.target)));
            }
        }
        collapsed_by_owner
    }
}
