//! The table, matrix and search queries on an automaton, with the state names of its figure.

use crate::automaton::pfa::{Automaton, State, Transition};
use crate::sample::alphabet::{Alphabet, Symbol};
use crate::view::figure::drawing::FigureSource;
use crate::view::figure::labels::Labeller;
use crate::view::figure::options::FigureOptions;
use crate::view::graph::automaton_graph::AutomatonGraph;
use crate::view::graph::query::{GraphQuery, GraphResponse};
use crate::view::graph::weighted_graph::WeightedGraph;

impl FigureSource {
    /// Runs `query` on `automaton`, which must be the one that this source was created from.
    pub fn query(&self, automaton: &Automaton, query: &GraphQuery, options: &FigureOptions) -> GraphResponse {
        let graph =
            NamedGraph { graph: AutomatonGraph::new(automaton), labeller: self.create_labeller(options) };
        query.execute(&graph, &self.alphabet)
    }
}

struct NamedGraph<'a> {
    graph: AutomatonGraph<'a>,
    labeller: Labeller<'a>,
}

impl WeightedGraph for NamedGraph<'_> {
    fn state_count(&self) -> usize {
        self.graph.state_count()
    }

    fn contains(&self, state: State) -> bool {
        self.graph.contains(state)
    }

    fn total_visits(&self) -> f64 {
        self.graph.total_visits()
    }

    fn total_stop_weight(&self) -> f64 {
        self.graph.total_stop_weight()
    }

    fn stop_weight(&self, state: State) -> f64 {
        self.graph.stop_weight(state)
    }

    fn transitions(&self, state: State) -> Vec<Transition> {
        self.graph.transitions(state)
    }

    fn parent(&self, state: State) -> Option<(State, Symbol)> {
        self.graph.parent(state)
    }

    fn initial(&self) -> Vec<(State, f64)> {
        self.graph.initial()
    }

    fn has_counts(&self) -> bool {
        self.graph.has_counts()
    }

    fn label(&self, state: State, _: &Alphabet) -> String {
        self.labeller.find_custom_name(state).unwrap_or_else(|| self.labeller.names.get(state))
    }
}
