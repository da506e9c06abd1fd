//! Finds states by name, by id, by a prefix that reaches them, or by the symbol of an incoming arc.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::automaton::pfa::State;
use crate::sample::alphabet::Alphabet;
use crate::sample::alphabet::Splitting;
use crate::sample::alphabet::Symbol;
use crate::view::figure::text::parse_subscript;
use crate::view::graph::weighted_graph::WeightedGraph;
use crate::view::graph::weighted_graph::compute_fraction;
use crate::view::graph::weighted_graph::select_states_by_inflow;
use crate::view::graph::weighted_graph::sort_by_weight_descending;

const MAX_MATCHES: usize = 8;
/// A search by label or by symbol examines at most this many states, selected by inflow.
const MAX_SEARCHED_STATES: usize = 5_000;

/// A state that matches a search.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct StateMatch {
    pub id: State,
    pub label: String,
    /// A description of the match, for display.
    pub reason: String,
}

pub(crate) fn search_states(graph: &dyn WeightedGraph, alphabet: &Alphabet, text: &str) -> Vec<StateMatch> {
    let text = text.trim();
    if text.is_empty() {
        return Vec::new();
    }
    let id = text.trim_start_matches('q').parse().ok().filter(|&state| graph.contains(state));
    let id_match = id.map(|state| (state, format!("state number {state}")));
    let prefix_matches = parse_prefix(alphabet, text).into_iter().flat_map(|prefix| {
        let reason = format!("after the prefix {}", alphabet.format_string(&prefix));
        find_states_after_prefix(graph, &prefix).into_iter().map(move |state| (state, reason.clone()))
    });
    let mut matches: Vec<StateMatch> = Vec::new();
    let (exact_matches, partial_matches) = find_states_by_label(graph, alphabet, text);
    let describe_label_match = |state| (state, String::new());
    for (id, reason) in exact_matches
        .into_iter()
        .map(describe_label_match)
        .chain(id_match)
        .chain(prefix_matches)
        .chain(partial_matches.into_iter().map(describe_label_match))
        .chain(find_states_by_incoming_symbol(graph, alphabet, text))
    {
        if matches.len() < MAX_MATCHES && matches.iter().all(|existing| existing.id != id) {
            matches.push(StateMatch { id, label: graph.label(id, alphabet), reason });
        }
    }
    matches
}

/// Returns the states whose label is `text`, and those whose label contains it. The comparison ignores case and
/// spaces, and accepts ordinary digits for subscripts.
fn find_states_by_label(
    graph: &dyn WeightedGraph,
    alphabet: &Alphabet,
    text: &str,
) -> (Vec<State>, Vec<State>) {
    let normalize_label = |text: &str| -> String {
        text.chars()
            .map(|character| parse_subscript(character).unwrap_or(character))
            .filter(|character| !character.is_whitespace())
            .flat_map(char::to_lowercase)
            .collect()
    };
    let normalized_text = normalize_label(text);
    let mut exact_matches = Vec::from_iter(graph.parse_label(text).filter(|&state| graph.contains(state)));
    let (mut normalized_matches, mut partial_matches) = (Vec::new(), Vec::new());
    for state in select_states_by_inflow(graph, MAX_SEARCHED_STATES) {
        let label = graph.label(state, alphabet);
        match normalize_label(&label) {
            _ if label == text => exact_matches.push(state),
            label if label == normalized_text => normalized_matches.push(state),
            label if label.contains(&normalized_text) => partial_matches.push(state),
            _ => {}
        }
    }
    exact_matches.append(&mut normalized_matches);
    (exact_matches, partial_matches)
}

/// Tokenises `text` by longest match, because symbol names may contain spaces.
fn parse_prefix(alphabet: &Alphabet, text: &str) -> Option<Vec<Symbol>> {
    let (mut rest, mut symbols) = (if text == "λ" { "" } else { text }, Vec::new());
    while !rest.is_empty() {
        let names = (0..).zip(alphabet.names()).filter(|(_, name)| rest.starts_with(name.as_str()));
        let (symbol, name) = names.max_by_key(|(_, name)| name.len()).filter(|(_, name)| !name.is_empty())?;
        symbols.push(symbol);
        rest = &rest[name.len()..];
        if alphabet.splitting() == Splitting::Tokens {
            rest = rest.trim_start_matches([' ', ',']);
        }
    }
    Some(symbols)
}

/// Returns the states that `prefix` can reach, by descending probability.
fn find_states_after_prefix(graph: &dyn WeightedGraph, prefix: &[Symbol]) -> Vec<State> {
    let mut belief: BTreeMap<State, f64> = BTreeMap::new();
    belief.extend(graph.initial());
    for &symbol in prefix {
        let mut next = BTreeMap::new();
        for (state, mass) in belief {
            let visits = graph.visits(state);
            for arc in graph.transitions(state).iter().filter(|arc| arc.symbol == symbol) {
                *next.entry(arc.target).or_default() += mass * compute_fraction(arc.weight, visits);
            }
        }
        belief = next;
    }
    sort_by_weight_descending(belief.keys().copied().collect(), |state| belief[state])
}

/// Returns the targets of the arcs whose symbol name contains `text`, by descending arc weight.
fn find_states_by_incoming_symbol(
    graph: &dyn WeightedGraph,
    alphabet: &Alphabet,
    text: &str,
) -> impl Iterator<Item = (State, String)> {
    let text = text.to_lowercase();
    let is_matching_symbol: Vec<bool> =
        alphabet.names().iter().map(|name| name.to_lowercase().contains(&text)).collect();
    let max_states = if is_matching_symbol.contains(&true) { MAX_SEARCHED_STATES } else { 0 };
    let arcs: Vec<_> = select_states_by_inflow(graph, max_states)
        .into_iter()
        .flat_map(|state| graph.transitions(state))
        .filter(|arc| is_matching_symbol.get(usize::from(arc.symbol)) == Some(&true))
        .collect();
    sort_by_weight_descending(arcs, |arc| arc.weight)
        .into_iter()
        .map(|arc| (arc.target, format!("entered by {}", alphabet.name(arc.symbol))))
}
