//! Names each state by how it is usually reached. The names are distinct.

use rustc_hash::FxHashMap;

use crate::automaton::pfa::State;
use crate::sample::alphabet::{Alphabet, Symbol};
use crate::view::figure::flow_graph::FlowGraph;
use crate::view::figure::text::{format_subscript, format_symbol};
use crate::view::graph::weighted_graph::{format_state_id, sort_by_weight_descending};

/// States are named as in a textbook if there are at most this many one-character symbols, so that the last one says
/// little, or if every state has at most this many arcs and a short prefix.
const MAX_TEXTBOOK_SYMBOLS: usize = 4;
/// An automaton with at most this many states has space to name the symbol on every edge.
pub const MAX_DETAILED_STATES: usize = 4;
const MAX_PREFIX_LENGTH: usize = 6;
/// A prefix is usual if each of its edges leads to a path with this fraction of the highest probability.
const MIN_USUAL_PATH_RATIO: f64 = 0.3;
/// A state is named after a single symbol if that symbol accounts for this fraction of the entries to the state.
const MIN_ENTRY_SYMBOL_FRACTION: f64 = 0.75;
/// Any other state's name lists symbols until they account for this fraction.
const MIN_LISTED_FRACTION: f64 = 0.7;
/// A long symbol is listed alone if it has this fraction.
const MIN_SINGLE_NAME_FRACTION: f64 = 0.66;
const MAX_LISTED_LENGTH: usize = 8;
/// States with the same name are numbered in the order of flow, or by visits if there are more states than this.
const MAX_FLOW_ORDERED_STATES: usize = 30;

pub struct StateNames {
    names: Vec<String>,
    /// The symbol that each state is named after, if it is named after a single one.
    entry_symbols: Vec<Option<Symbol>>,
    /// The reachable states, in shortlex order of their usual prefixes.
    pub flow_order: Vec<State>,
    /// The last edge of each state's usual prefix.
    pub prefix_edges: Vec<Option<usize>>,
    /// Whether the names are prefixes or state numbers.
    pub is_textbook_style: bool,
}

impl StateNames {
    pub fn new(graph: &FlowGraph, alphabet: &Alphabet) -> StateNames {
        let (flow_order, prefix_edges) = find_usual_prefixes(graph);
        let (names, entry_symbols) = (vec![String::new(); graph.id_count()], vec![None; graph.id_count()]);
        let get_edge = |state: State| prefix_edges[state as usize].map(|index| &graph.edges[index]);
        let is_simple = |&state: &State| {
            let arc_count: usize =
                graph.edges[graph[state].outgoing.clone()].iter().map(|edge| edge.arcs.len()).sum();
            let mut prefix = std::iter::successors(get_edge(state), |edge| get_edge(edge.source));
            arc_count <= MAX_TEXTBOOK_SYMBOLS && prefix.nth(MAX_PREFIX_LENGTH).is_none()
        };
        let is_textbook_style = (alphabet.symbol_count() <= MAX_TEXTBOOK_SYMBOLS
            || flow_order.iter().all(is_simple))
            && alphabet.names().iter().all(|name| name.chars().count() == 1);
        let mut state_names =
            StateNames { names, entry_symbols, flow_order, prefix_edges, is_textbook_style };
        if is_textbook_style {
            state_names.name_by_prefix(graph, alphabet);
        } else {
            state_names.name_by_entry_symbols(graph, alphabet);
        }
        state_names
    }

    /// Returns the name of `state`. An unreachable state is named by its number.
    pub fn get(&self, state: State) -> String {
        self.names
            .get(state as usize)
            .filter(|name| !name.is_empty())
            .cloned()
            .unwrap_or_else(|| format_state_id(state))
    }

    pub fn get_entry_symbol(&self, state: State) -> Option<Symbol> {
        self.entry_symbols[state as usize]
    }

    /// Returns whether `state` is among the last states of the usual prefix of `descendant`.
    fn is_on_prefix(&self, graph: &FlowGraph, state: State, descendant: State) -> bool {
        let get_parent =
            |&state: &State| self.prefix_edges[state as usize].map(|index| graph.edges[index].source);
        std::iter::successors(Some(descendant), get_parent)
            .take(MAX_FLOW_ORDERED_STATES)
            .any(|ancestor| ancestor == state)
    }

    fn name_by_prefix(&mut self, graph: &FlowGraph, alphabet: &Alphabet) {
        for &state in self.flow_order.iter().filter(|_| graph.is_deterministic) {
            let get_edge = |state: State| self.prefix_edges[state as usize].map(|index| &graph.edges[index]);
            let edges = std::iter::successors(get_edge(state), |edge| get_edge(edge.source));
            let prefix: Vec<String> = edges
                .take(MAX_PREFIX_LENGTH + 1)
                .map(|edge| format_symbol(alphabet.name(edge.arcs[0].0)))
                .collect();
            self.names[state as usize] = match prefix.len() {
                0 => "λ".into(),
                1..=MAX_PREFIX_LENGTH => prefix.into_iter().rev().collect(),
                _ => String::new(),
            };
        }
    }

    fn name_by_entry_symbols(&mut self, graph: &FlowGraph, alphabet: &Alphabet) {
        let is_small_automaton = self.flow_order.len() <= MAX_FLOW_ORDERED_STATES;
        let mut states_by_name: FxHashMap<String, Vec<State>> = FxHashMap::default();
        for &state in if is_small_automaton { &self.flow_order } else { &graph.ranked_states } {
            let fractions = rank_entry_symbols(graph, state, |_| true);
            let is_start = (graph[state].initial_probability >= 0.5 && graph.split_start.is_none())
                || fractions.is_empty();
            let name = if is_start {
                "start".into()
            } else if fractions[0].1 >= MIN_ENTRY_SYMBOL_FRACTION
                && self.flow_order.len() > MAX_DETAILED_STATES
            {
                self.entry_symbols[state as usize] = Some(fractions[0].0);
                format_symbol(alphabet.name(fractions[0].0))
            } else {
                // A cycle back into the state says less about it than the way in which it is first reached.
                let first_entries =
                    rank_entry_symbols(graph, state, |source| !self.is_on_prefix(graph, state, source));
                describe_entry_symbols(
                    if first_entries.is_empty() { &fractions } else { &first_entries },
                    alphabet,
                )
            };
            states_by_name.entry(name).or_default().push(state);
        }
        for (name, states) in states_by_name {
            for (index, &state) in states.iter().enumerate() {
                let subscript = if states.len() > 1 { format_subscript(index + 1) } else { String::new() };
                self.names[state as usize] = format!("{name}{subscript}");
            }
        }
    }
}

/// Returns the symbols on the edges from other states into `state`, with their fractions in descending order.
fn rank_entry_symbols(
    graph: &FlowGraph,
    state: State,
    is_counted: impl Fn(State) -> bool,
) -> Vec<(Symbol, f64)> {
    let edges = graph[state]
        .incoming
        .iter()
        .map(|&index| &graph.edges[index])
        .filter(|edge| edge.source != state && is_counted(edge.source));
    let mut arcs: Vec<(Symbol, f64)> = edges.flat_map(|edge| edge.arcs.iter().copied()).collect();
    arcs.sort_by_key(|arc| arc.0);
    let total_weight: f64 = arcs.iter().map(|arc| arc.1).sum::<f64>().max(f64::MIN_POSITIVE);
    let groups = arcs
        .chunk_by(|a, b| a.0 == b.0)
        .map(|arcs| (arcs[0].0, arcs.iter().map(|arc| arc.1).sum::<f64>() / total_weight));
    sort_by_weight_descending(groups.collect(), |group| group.1)
}

/// Returns a name such as "after a/e/i". It lists at most two long symbols.
fn describe_entry_symbols(fractions: &[(Symbol, f64)], alphabet: &Alphabet) -> String {
    let (mut listed_names, mut listed_fraction) = (String::new(), 0.0);
    for (index, &(symbol, fraction)) in fractions.iter().enumerate() {
        let name = format_symbol(alphabet.name(symbol));
        let is_short_list = listed_names.chars().count() + name.chars().count() < MAX_LISTED_LENGTH;
        if index > 0
            && (listed_fraction >= MIN_LISTED_FRACTION
                || (!is_short_list && (index > 1 || listed_fraction > MIN_SINGLE_NAME_FRACTION)))
        {
            break;
        }
        listed_names += if index == 0 {
            ""
        } else if is_short_list {
            "/"
        } else {
            " or "
        };
        (listed_names, listed_fraction) = (listed_names + &name, listed_fraction + fraction);
    }
    format!("after {listed_names}{}", if listed_fraction < 0.5 { " etc." } else { "" })
}

/// Searches breadth-first along the edges that are nearly as probable as the best ones. Unlike the most probable
/// paths, the result rarely depends on sampling noise, so a target and its learned copy get the same names.
fn find_usual_prefixes(graph: &FlowGraph) -> (Vec<State>, Vec<Option<usize>>) {
    let mut order: Vec<State> =
        graph.ranked_states.iter().copied().filter(|&state| graph[state].entry_edge.is_none()).collect();
    let (mut prefix_edges, mut queue_index) = (vec![None; graph.id_count()], 0);
    while let Some(&state) = order.get(queue_index) {
        queue_index += 1;
        let mut edge_indices: Vec<usize> = graph[state].outgoing.clone().collect();
        edge_indices.sort_by_key(|&index| graph.edges[index].arcs[0].0);
        for index in edge_indices {
            let (edge, target) = (&graph.edges[index], graph.edges[index].target);
            let probability = graph[state].path_probability * graph.get_probability(edge);
            let is_usual = probability >= MIN_USUAL_PATH_RATIO * graph[target].path_probability;
            if is_usual && graph[target].entry_edge.is_some() && prefix_edges[target as usize].is_none() {
                prefix_edges[target as usize] = Some(index);
                order.push(target);
            }
        }
    }
    (order, prefix_edges)
}
