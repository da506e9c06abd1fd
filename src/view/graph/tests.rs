use std::cell::Cell;

use proptest::prelude::*;

use crate::automaton::pfa::Automaton;
use crate::automaton::pfa::Smoothing;
use crate::automaton::pfa::State;
use crate::automaton::pfa::StateWeights;
use crate::automaton::pfa::Transition;
use crate::sample::alphabet::Alphabet;
use crate::sample::alphabet::Splitting;
use crate::sample::alphabet::Symbol;
use crate::view::graph::automaton_graph::AutomatonGraph;
use crate::view::graph::graph_view::*;
use crate::view::graph::matrix::TransitionMatrix;
use crate::view::graph::search;
use crate::view::graph::state_table::StateTable;
use crate::view::graph::weighted_graph::WeightedGraph;

fn create_alphabet() -> Alphabet {
    Alphabet::new(vec!["a".into(), "b".into()], Splitting::Characters)
}

type ArcSpec = (Symbol, State, f64);

fn build_automaton(rows: &[(f64, &[ArcSpec])]) -> Automaton {
    let create_transition = |&(symbol, target, weight): &ArcSpec| Transition { symbol, target, weight };
    let rows = rows.iter().map(|(stop, arcs)| StateWeights {
        stop_weight: *stop,
        transitions: arcs.iter().map(create_transition).collect(),
    });
    Automaton::new(2, rows, Smoothing::None)
}

/// The automaton that the textbook learns from the sample in Table 16.1.
fn build_textbook_automaton() -> Automaton {
    build_automaton(&[(698.0, &[(0, 0, 354.0), (1, 1, 351.0)]), (302.0, &[(0, 1, 96.0), (1, 0, 49.0)])])
}

fn create_options(max_states: u32) -> GraphViewOptions {
    GraphViewOptions { max_states, ..GraphViewOptions::default() }
}

/// A complete binary tree that is computed on demand, and counts the calls to `transitions`.
struct ImplicitTree {
    depth: u32,
    read_count: Cell<usize>,
}

impl ImplicitTree {
    fn new(depth: u32) -> ImplicitTree {
        ImplicitTree { depth, read_count: Cell::new(0) }
    }

    fn height(&self, state: State) -> u32 {
        self.depth - (state + 1).ilog2()
    }
}

impl WeightedGraph for ImplicitTree {
    fn state_count(&self) -> usize {
        (2 << self.depth) - 1
    }
    fn contains(&self, state: State) -> bool {
        (state as usize) < self.state_count()
    }
    fn total_visits(&self) -> f64 {
        self.total_stop_weight() * f64::from(self.depth + 1)
    }
    fn total_stop_weight(&self) -> f64 {
        f64::from(1 << self.depth)
    }
    fn stop_weight(&self, state: State) -> f64 {
        f64::from(self.height(state) == 0)
    }
    fn transitions(&self, state: State) -> Vec<Transition> {
        self.read_count.set(self.read_count.get() + 1);
        let Some(child_height) = self.height(state).checked_sub(1) else { return Vec::new() };
        let weight = f64::from(1 << child_height);
        [0, 1].map(|symbol| Transition { symbol, target: 2 * state + 1 + State::from(symbol), weight }).into()
    }
    fn parent(&self, state: State) -> Option<(State, Symbol)> {
        state.checked_sub(1).map(|offset| (offset / 2, (offset % 2) as Symbol))
    }
}

#[test]
fn small_automaton_is_fully_visible_with_counts() {
    let view = GraphView::new(
        &AutomatonGraph::new(&build_textbook_automaton()),
        &create_alphabet(),
        &create_options(10),
    );
    let states: Vec<_> = view
        .states
        .iter()
        .map(|state| (state.label.as_str(), state.visits, state.stop, state.initial))
        .collect();
    assert_eq!(states, [("λ", 1403.0, 698.0, 1.0), ("b", 447.0, 302.0, 0.0)]);
    let edges: Vec<_> = view.edges.iter().map(|edge| (edge.source, edge.target, edge.weight)).collect();
    assert_eq!(edges, [(0, 0, 354.0), (0, 1, 351.0), (1, 1, 96.0), (1, 0, 49.0)]);
    assert!(view.has_counts && view.transition_coverage == 1.0 && view.visit_coverage == 1.0);
}

#[test]
fn probabilities_are_weighted_by_expected_visits() {
    // A state with a self-loop of probability 0.75 is visited 1 / (1 − 0.75) times, and its successor once.
    let automaton = build_automaton(&[(0.0, &[(0, 0, 0.75), (1, 1, 0.25)]), (1.0, &[])]);
    let view = GraphView::new(&AutomatonGraph::new(&automaton), &create_alphabet(), &create_options(10));
    assert!(!view.has_counts);
    assert!((view.states[0].visits - 4.0).abs() < 1e-4 && (view.states[1].visits - 1.0).abs() < 1e-4);
    assert!((view.edges[0].probability - 0.75).abs() < 1e-12);
}

#[test]
fn collapsed_states_are_counted_and_can_be_expanded() {
    let tree = ImplicitTree::new(4);
    let view = GraphView::new(&tree, &create_alphabet(), &create_options(3));
    let collapsed_counts: Vec<_> =
        view.states.iter().map(|state| state.collapsed.map(|collapsed| collapsed.state_count)).collect();
    assert_eq!(collapsed_counts, [None, Some(14), Some(14)]);
    assert_eq!((view.total_state_count, view.visit_coverage, view.transition_coverage), (31, 0.4, 0.25));
    let expanded_view = GraphView::new(
        &tree,
        &create_alphabet(),
        &GraphViewOptions { expanded_states: vec![2], ..create_options(3) },
    );
    let labels: Vec<_> = expanded_view.states.iter().map(|state| state.label.as_str()).collect();
    assert_eq!(labels, ["λ", "a", "b", "ba", "bb"]);
}

#[test]
fn view_of_millions_of_states_reads_a_bounded_number() {
    let (tree, deep_state) = (ImplicitTree::new(22), 5_000_000);
    let view = GraphView::new(
        &tree,
        &create_alphabet(),
        &GraphViewOptions { pinned_states: vec![deep_state, u32::MAX], ..create_options(15) },
    );
    assert!(tree.read_count.get() < 20_000, "{} reads", tree.read_count.get());
    assert_eq!(view.states.len(), 16);
    assert!(view.edges.iter().any(|edge| edge.target == deep_state && edge.arcs.is_empty()));
    assert_eq!(view.states[14].collapsed, Some(CollapsedStates { state_count: 999, is_lower_bound: true }));
}

#[test]
fn state_table_lists_the_most_probable_prefixes() {
    let automaton = build_textbook_automaton();
    let table = StateTable::new(&AutomatonGraph::new(&automaton), &create_alphabet(), 1).unwrap();
    // The probabilities of these prefixes are 0.250, 0.063, 0.054, 0.016 and 0.014.
    assert_eq!(table.top_prefixes, ["b", "ab", "ba", "aab", "aba"]);
    assert_eq!((table.rows[0].symbol.as_str(), table.rows[0].probability), ("a", 96.0 / 447.0));
    assert_eq!(StateTable::new(&AutomatonGraph::new(&automaton), &create_alphabet(), 2), None);
}

#[test]
fn search_matches_ids_prefixes_and_symbols() {
    let alphabet = Alphabet::new(vec!["ER Triage".into(), "Release A".into()], Splitting::Tokens);
    let find_first_id = |text| {
        search::search_states(&ImplicitTree::new(4), &alphabet, text).first().map(|matched| matched.id)
    };
    assert_eq!(find_first_id("q7"), Some(7));
    assert_eq!(find_first_id("Release A ER Triage"), Some(5));
    assert_eq!(find_first_id("release"), Some(2));
    assert_eq!(find_first_id("q99"), None);
}

#[test]
fn matrix_rows_are_distributions() {
    let matrix =
        TransitionMatrix::new(&AutomatonGraph::new(&build_textbook_automaton()), &create_alphabet(), 10);
    assert_eq!(matrix.rows[1].transition_probabilities, [49.0 / 447.0, 96.0 / 447.0]);
    assert_eq!(matrix.rows[1].emission_probabilities, [96.0 / 447.0, 49.0 / 447.0]);
    assert_eq!(matrix.rows[1].stop, 302.0 / 447.0);
}

proptest! {
    #[test]
    fn every_state_is_connected_or_counted_once_as_collapsed(
        targets in prop::collection::vec(prop::collection::vec(0..40u32, 1..6), 40),
        max_states in 1..30u32,
        pinned in 0..40u32,
    ) {
        let create_row = |targets: &Vec<State>| StateWeights {
            stop_weight: 0.5,
            transitions: (0..).zip(targets).map(|(index, &target)| {
                Transition { symbol: index % 2, target, weight: 0.3 + f64::from(index) }
            }).collect(),
        };
        let automaton = Automaton::new(2, targets.iter().map(create_row), Smoothing::None);
        let options = GraphViewOptions { pinned_states: vec![pinned], ..create_options(max_states) };
        let view = GraphView::new(&AutomatonGraph::new(&automaton), &create_alphabet(), &options);
        let collapsed_count: u32 = view.states.iter().filter_map(|state| state.collapsed).map(|collapsed| collapsed.state_count).sum();
        prop_assert_eq!(view.states.len() as u32 + collapsed_count, view.total_state_count);
        for state in &view.states[1..] {
            prop_assert!(view.edges.iter().any(|edge| edge.is_tree_edge && edge.target == state.id));
        }
        prop_assert!(view.edges.len() <= 14.max(view.states.len().max(max_states as usize) * 2));
    }
}
