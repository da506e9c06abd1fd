//! The read-only interface through which graph queries access an automaton, and traversals over it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::automaton::pfa::State;
use crate::automaton::pfa::Transition;
use crate::sample::alphabet::Alphabet;
use crate::sample::alphabet::Splitting;
use crate::sample::alphabet::Symbol;

/// The maximum length, in characters, of a prefix that labels a state. Other states are labelled by id.
const MAX_PREFIX_LABEL_LENGTH: usize = 6;
/// The number of trailing symbols that are displayed when a long string is truncated.
const MAX_SUFFIX_SYMBOLS: usize = 24;

/// A state's role in red-blue state merging.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum StateRole {
    /// A state of a finished automaton.
    Plain,
    Red,
    Blue,
    /// A prefix-tree state that descends from a blue state.
    Tree,
}

/// A weighted automaton that is read lazily, starting from its initial states. Both a finished automaton and
/// a merging learner's intermediate automaton implement it.
///
/// Queries visit only the states near those that they return, so their cost does not grow with the size of
/// the graph.
pub trait WeightedGraph {
    /// The number of reachable states.
    fn state_count(&self) -> usize;

    /// Returns whether `state` is a reachable state. It accepts any id.
    fn contains(&self, state: State) -> bool;

    /// The sum of the visits to all states. For counts, this is the number of symbols and stops in the
    /// sample.
    fn total_visits(&self) -> f64;

    /// The sum of all stop weights. For counts, this is the number of strings in the sample.
    fn total_stop_weight(&self) -> f64;

    fn stop_weight(&self, state: State) -> f64;

    fn transitions(&self, state: State) -> Vec<Transition>;

    /// The last source state and symbol on a short path to `state`, or `None` for an initial state.
    fn parent(&self, state: State) -> Option<(State, Symbol)>;

    fn visits(&self, state: State) -> f64 {
        self.transitions(state).iter().fold(self.stop_weight(state), |sum, arc| sum + arc.weight)
    }

    fn initial(&self) -> Vec<(State, f64)> {
        vec![(0, 1.0)]
    }

    fn role(&self, _state: State) -> StateRole {
        StateRole::Plain
    }

    /// Whether weights are counts in a sample.
    fn has_counts(&self) -> bool {
        true
    }

    /// Returns the state that `label` refers to, if the label encodes its state. The state may not exist.
    fn parse_label(&self, _label: &str) -> Option<State> {
        None
    }

    /// The display label of `state`.
    fn label(&self, state: State, alphabet: &Alphabet) -> String {
        format_prefix_label(state, alphabet, |state| self.parent(state))
    }
}

/// Labels `state` with the prefix that reaches it, as the textbook does, or with its id if the prefix is too
/// long.
pub(crate) fn format_prefix_label(
    state: State,
    alphabet: &Alphabet,
    get_parent: impl Fn(State) -> Option<(State, Symbol)>,
) -> String {
    let steps = std::iter::successors(get_parent(state), |&(state, _)| get_parent(state));
    let mut prefix: Vec<Symbol> = steps.map(|(_, symbol)| symbol).take(MAX_PREFIX_LABEL_LENGTH + 1).collect();
    prefix.reverse();
    format_short_prefix(&prefix, alphabet).unwrap_or_else(|| format_state_id(state))
}

/// Formats `prefix` if it consists of at most `MAX_PREFIX_LABEL_LENGTH` characters.
pub(crate) fn format_short_prefix(prefix: &[Symbol], alphabet: &Alphabet) -> Option<String> {
    let name = alphabet.format_string(&prefix[..prefix.len().min(MAX_PREFIX_LABEL_LENGTH + 1)]);
    (alphabet.splitting() == Splitting::Characters && name.chars().count() <= MAX_PREFIX_LABEL_LENGTH)
        .then_some(name)
}

pub(crate) fn format_state_id(state: State) -> String {
    format!("q{state}")
}

/// Iterates over the parent links from `state` back to an initial state.
pub(crate) fn iter_ancestors(
    graph: &dyn WeightedGraph,
    state: State,
) -> impl Iterator<Item = (State, Symbol)> {
    std::iter::successors(graph.parent(state), |&(state, _)| graph.parent(state))
}

/// Formats a string whose symbols are given in reverse order, keeping its last `MAX_SUFFIX_SYMBOLS` symbols.
pub(crate) fn format_reversed_string(
    alphabet: &Alphabet,
    reversed_symbols: impl Iterator<Item = Symbol>,
) -> String {
    let mut string: Vec<Symbol> = reversed_symbols.take(MAX_SUFFIX_SYMBOLS + 1).collect();
    let ellipsis = if string.len() > MAX_SUFFIX_SYMBOLS { "…" } else { "" };
    string.truncate(MAX_SUFFIX_SYMBOLS);
    string.reverse();
    format!("{ellipsis}{}", alphabet.format_string(&string))
}

/// Converts a non-negative `weight` to an integer with the same ordering.
pub(crate) fn to_sort_key(weight: f64) -> u64 {
    weight.to_bits()
}

/// Sorts `items` by descending weight. The sort is stable.
pub(crate) fn sort_by_weight_descending<T>(items: Vec<T>, get_weight: impl Fn(&T) -> f64) -> Vec<T> {
    // Sorting integer keys lets all callers share one instantiation of the sort, which keeps the wasm module
    // small.
    let mut keys: Vec<(u64, usize)> =
        items.iter().map(|item| !to_sort_key(get_weight(item))).zip(0..).collect();
    keys.sort_unstable();
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    keys.into_iter().filter_map(|(_, index)| items[index].take()).collect()
}

pub(crate) fn get_sorted_transitions(graph: &dyn WeightedGraph, state: State) -> Vec<Transition> {
    sort_by_weight_descending(graph.transitions(state), |arc| arc.weight)
}

/// Selects up to `limit` states greedily, starting from the initial states. Each step adds the state with the
/// largest total arc weight from the states selected so far.
///
/// Ranking by visits alone would connect frequent states through rare edges, and omit their usual paths.
pub(crate) fn select_states_by_inflow(graph: &dyn WeightedGraph, limit: usize) -> Vec<State> {
    let (mut selected_states, mut visited_states, mut frontier) =
        (Vec::new(), FxHashSet::default(), BinaryHeap::new());
    let (mut inflows, string_count) = (FxHashMap::default(), graph.total_stop_weight());
    for (index, (state, probability)) in
        sort_by_weight_descending(graph.initial(), |initial| initial.1).into_iter().enumerate()
    {
        inflows.insert(state, probability * string_count);
        frontier.push((
            if index == 0 { u64::MAX } else { to_sort_key(probability * string_count) },
            Reverse(state),
        ));
    }
    while let Some((_, Reverse(state))) = frontier.pop().filter(|_| selected_states.len() < limit) {
        if !visited_states.insert(state) {
            continue;
        }
        selected_states.push(state);
        for arc in graph.transitions(state).iter().filter(|arc| !visited_states.contains(&arc.target)) {
            let inflow: &mut f64 = inflows.entry(arc.target).or_default();
            *inflow += arc.weight;
            frontier.push((to_sort_key(*inflow), Reverse(arc.target)));
        }
    }
    selected_states
}

/// Returns `numerator / denominator`, capped at 1, or 0 if `denominator` is 0.
pub(crate) fn compute_fraction(numerator: f64, denominator: f64) -> f64 {
    if denominator > 0.0 { (numerator / denominator).min(1.0) } else { 0.0 }
}
