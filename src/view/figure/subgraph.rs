//! Selects the states of a figure, and ranks the links between them so that every prefix of the ranking that
//! includes the required links connects each state to the start and to an ending.

use rustc_hash::FxHashSet;

use crate::automaton::pfa::State;
use crate::view::figure::flow_graph::{FlowEdge, FlowGraph, MIN_COMMON_ENDING_FRACTION};
use crate::view::graph::weighted_graph::{compute_fraction, sort_by_weight_descending};

/// A state is part of a chain if one arc into it and one arc out of it each have this fraction of its visits.
const MIN_CHAIN_FRACTION: f64 = 0.98;
/// A state with a lower initial probability gets no arrow, unless it is the most probable one.
const MIN_INITIAL_PROBABILITY: f64 = 0.04;
/// A link into a final state is always drawn if about this fraction of all strings ends with it.
const MIN_USUAL_ENDING_FRACTION: f64 = 0.12;
const MAX_RESERVED_ENDINGS: usize = 3;
/// Bounds the search for the visible state that a path through hidden states leads to.
const MAX_HIDDEN_PATH_LENGTH: usize = 24;

/// An edge between visible states, or a path between them through hidden states.
#[derive(Clone)]
pub struct Link {
    pub source: State,
    pub target: State,
    pub edge_indices: Vec<usize>,
    pub weight: f64,
    /// Whether the hidden states branch, so that `weight` is only an estimate.
    pub is_approximate: bool,
    /// Whether the link is in the spanning tree that starts at the initial states.
    pub is_tree_link: bool,
}

pub struct Subgraph {
    pub states: Vec<State>,
    /// The visible states that get an arrow from outside.
    pub initial_states: Vec<State>,
    /// The required links, followed by the others by descending weight.
    pub links: Vec<Link>,
    pub required_link_count: usize,
    /// The fraction of all transitions that the first `n` links account for, for every `n`.
    pub coverages: Vec<f64>,
}

fn is_chain_state(graph: &FlowGraph, state: State) -> bool {
    let is_dominant = |edge: &FlowEdge| {
        edge.source != edge.target && edge.arcs[0].1 >= MIN_CHAIN_FRACTION * graph[state].visits
    };
    graph[state].initial_probability == 0.0
        && !graph[state].is_final
        && graph.edges[graph[state].outgoing.clone()].first().is_some_and(is_dominant)
        && graph[state].incoming.iter().any(|&index| is_dominant(&graph.edges[index]))
}

impl Subgraph {
    /// Selects all states if there are at most `max_states`. Otherwise it selects the start, the common endings and
    /// the most visited states that are not part of a chain, and then adds `required_states`.
    pub fn new(graph: &FlowGraph, max_states: usize, required_states: &[State]) -> Subgraph {
        let iter_states = || graph.ranked_states.iter().copied();
        let rank_states = |get_weight: &dyn Fn(State) -> f64, min_weight: f64| {
            let min_weight = iter_states()
                .map(get_weight)
                .fold(f64::MIN_POSITIVE, f64::max)
                .min(min_weight)
                .max(f64::MIN_POSITIVE);
            sort_by_weight_descending(
                iter_states().filter(|&state| get_weight(state) >= min_weight).collect(),
                |&state| get_weight(state),
            )
        };
        let initial_states = rank_states(&|state| graph[state].initial_probability, MIN_INITIAL_PROBABILITY);
        let endings = rank_states(
            &|state| graph[state].stop_weight,
            MIN_COMMON_ENDING_FRACTION * graph.total_stop_weight,
        );
        let shows_all_states = graph.ranked_states.len() <= max_states;
        let candidates =
            (initial_states.iter().take(1).chain(endings.iter().take(MAX_RESERVED_ENDINGS)).copied())
                .chain(iter_states().filter(|&state| shows_all_states || !is_chain_state(graph, state)));
        let mut visible_states = FxHashSet::default();
        let mut states: Vec<State> =
            candidates.filter(|&state| visible_states.insert(state)).take(max_states.max(1)).collect();
        states.extend(
            required_states
                .iter()
                .copied()
                .filter(|&state| graph.contains(state) && visible_states.insert(state)),
        );

        let finder = LinkFinder { graph, visible_states: &visible_states };
        let mut links = finder.list_links(&states);
        let mut initial_states: Vec<State> =
            initial_states.into_iter().filter(|state| visible_states.contains(state)).collect();
        let mut is_required = finder.connect_to_start(&states, &mut initial_states, &mut links);
        finder.connect_to_endings(&states, &mut links, &mut is_required);
        let required_link_count = is_required.iter().filter(|&&is_required| is_required).count();
        let mut ranked_links: Vec<(Link, bool)> = links.into_iter().zip(is_required).collect();
        ranked_links.sort_by_key(|(_, is_required)| !is_required);
        let links: Vec<Link> = ranked_links.into_iter().map(|(link, _)| link).collect();

        let (mut covered_edges, mut covered_weight, mut coverages) =
            (FxHashSet::default(), 0.0, vec![f64::from(graph.edges.is_empty())]);
        for link in &links {
            for &index in
                link.edge_indices.iter().filter(|&&index| !link.is_approximate && covered_edges.insert(index))
            {
                covered_weight += graph.edges[index].weight;
            }
            let covers_all_edges = covered_edges.len() == graph.edges.len();
            coverages.push(if covers_all_edges {
                1.0
            } else {
                compute_fraction(covered_weight, graph.total_edge_weight)
            });
        }
        Subgraph { states, initial_states, links, required_link_count, coverages }
    }

    /// Returns the smallest number of links that reaches `coverage`, or all of them if none does.
    pub fn find_link_count(&self, coverage: f64) -> usize {
        self.coverages
            .partition_point(|&reached_coverage| reached_coverage < coverage)
            .clamp(self.required_link_count, self.links.len())
    }
}

struct LinkFinder<'a> {
    graph: &'a FlowGraph,
    visible_states: &'a FxHashSet<State>,
}

impl LinkFinder<'_> {
    fn create_link(&self, edge_indices: Vec<usize>) -> Link {
        let graph = self.graph;
        let edges: Vec<&FlowEdge> = edge_indices.iter().map(|&index| &graph.edges[index]).collect();
        let is_chain_edge = |edge: &&FlowEdge| {
            is_chain_state(graph, edge.target)
                && edge.weight >= MIN_CHAIN_FRACTION * graph[edge.target].visits
        };
        let is_approximate = !edges[..edges.len() - 1].iter().all(is_chain_edge)
            || edges[1..].iter().any(|edge| graph.get_probability(edge) < MIN_CHAIN_FRACTION);
        let weight = match is_approximate {
            true => edges[1..]
                .iter()
                .fold(edges[0].weight, |weight, edge| weight * graph.get_probability(edge).sqrt()),
            false => edges.iter().map(|edge| edge.weight).fold(f64::INFINITY, f64::min),
        };
        let (source, target) = (edges[0].source, edges[edges.len() - 1].target);
        Link { source, target, edge_indices, weight, is_approximate, is_tree_link: false }
    }

    /// Follows the edge at `first_index`, and then the most frequent edges, to a visible state.
    fn follow_edge(&self, first_index: usize) -> Option<Link> {
        let (graph, mut path, mut branch_count) = (self.graph, vec![first_index], 0);
        let mut visited_states = FxHashSet::default();
        loop {
            let state = graph.edges[path[path.len() - 1]].target;
            if self.visible_states.contains(&state) {
                return Some(self.create_link(path));
            }
            visited_states.insert(state);
            branch_count += usize::from(!is_chain_state(graph, state));
            let next = graph[state]
                .outgoing
                .clone()
                .find(|&index| !visited_states.contains(&graph.edges[index].target));
            path.push(next.filter(|_| branch_count <= MAX_HIDDEN_PATH_LENGTH)?);
        }
    }

    /// Returns the links by descending weight. An approximate link is kept only if it is the first between its states.
    fn list_links(&self, states: &[State]) -> Vec<Link> {
        let edge_indices = states.iter().flat_map(|&state| self.graph[state].outgoing.clone());
        let mut links = sort_by_weight_descending(
            edge_indices.filter_map(|index| self.follow_edge(index)).collect(),
            |link| link.weight,
        );
        let mut endpoints = FxHashSet::default();
        // A state has space for one loop.
        links.retain(|link| {
            let is_first = endpoints.insert((link.source, link.target));
            is_first || (!link.is_approximate && link.source != link.target)
        });
        links
    }

    /// Marks a maximum spanning tree with Prim's algorithm, and returns which links are in it.
    fn connect_to_start(
        &self,
        states: &[State],
        initial_states: &mut Vec<State>,
        links: &mut Vec<Link>,
    ) -> Vec<bool> {
        let graph = self.graph;
        let mut connected_states: FxHashSet<State> = initial_states.iter().take(1).copied().collect();
        while let Some(&unconnected_state) = states.iter().find(|state| !connected_states.contains(state)) {
            let is_frontier = |link: &&mut Link| {
                connected_states.contains(&link.source) && !connected_states.contains(&link.target)
            };
            // A rare link into a frequent state would hide the usual way to reach that state.
            let is_usual = |link: &Link| {
                link.edge_indices.len() > 1
                    || link.weight >= 0.02 * graph[link.target].visits
                    || states.len() == graph.ranked_states.len()
            };
            if let Some(link) = links.iter_mut().filter(is_frontier).find(|link| is_usual(link)) {
                link.is_tree_link = true;
                connected_states.insert(link.target);
                continue;
            }
            // Go back along the most probable path to the first unconnected state after a connected one.
            let (mut state, mut target, mut path) = (unconnected_state, unconnected_state, Vec::new());
            while let Some(index) = graph[state].entry_edge.filter(|_| !connected_states.contains(&state)) {
                if self.visible_states.contains(&state) {
                    (target, path) = (state, Vec::new());
                }
                path.push(index);
                state = graph.edges[index].source;
            }
            if connected_states.contains(&state) {
                path.reverse();
                links.retain(|link| link.edge_indices != path);
                links.push(Link { is_tree_link: true, ..self.create_link(path) });
            } else {
                target = if self.visible_states.contains(&state) { state } else { target };
                if !initial_states.contains(&target) {
                    initial_states.push(target);
                }
            }
            connected_states.insert(target);
        }
        links.iter().map(|link| link.is_tree_link).collect()
    }

    /// Requires the main exit of each state that is not final, and then links until each state leads to a final one.
    fn connect_to_endings(&self, states: &[State], links: &mut Vec<Link>, is_required: &mut Vec<bool>) {
        let graph = self.graph;
        for &state in states.iter().filter(|&&state| !graph[state].is_final) {
            if let Some(index) = links.iter().position(|link| link.source == state && link.target != state) {
                is_required[index] = true;
            }
        }
        // In long strings, the usual ways to end are a small share of the transitions, but a large share of the strings.
        for (link, is_required) in
            links.iter().zip(is_required.iter_mut()).filter(|(link, _)| link.source != link.target)
        {
            let ending_weight =
                link.weight * compute_fraction(graph[link.target].stop_weight, graph[link.target].visits);
            *is_required |= graph[link.target].is_final
                && ending_weight >= MIN_USUAL_ENDING_FRACTION * graph.total_stop_weight;
        }
        let mut connected_states: FxHashSet<State> =
            states.iter().copied().filter(|&state| graph[state].is_final).collect();
        let mut dead_ends = FxHashSet::default();
        while let Some(&unconnected_state) =
            states.iter().find(|state| !connected_states.contains(state) && !dead_ends.contains(*state))
        {
            let frontier = (0..links.len()).filter(|&index| {
                !connected_states.contains(&links[index].source)
                    && connected_states.contains(&links[index].target)
            });
            if let Some(index) = frontier.min_by_key(|&index| !is_required[index]) {
                is_required[index] = true;
                connected_states.insert(links[index].source);
                continue;
            }
            // Go along the most probable path to an ending, and link its last unconnected state.
            let (mut state, mut path) = (unconnected_state, Vec::new());
            while let Some(index) = graph[state].exit_edge.filter(|_| !connected_states.contains(&state)) {
                if self.visible_states.contains(&state) {
                    path.clear();
                }
                path.push(index);
                state = graph.edges[index].target;
            }
            if connected_states.contains(&state) {
                links.push(self.create_link(path));
                is_required.push(true);
            } else {
                dead_ends.insert(unconnected_state);
            }
        }
    }
}
