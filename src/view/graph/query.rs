//! The queries that the page can run on any [`WeightedGraph`].

use serde::{Deserialize, Serialize};

use crate::automaton::pfa::State;
use crate::sample::alphabet::Alphabet;
use crate::view::graph::graph_view::{GraphView, GraphViewOptions};
use crate::view::graph::matrix::TransitionMatrix;
use crate::view::graph::search::{StateMatch, search_states};
use crate::view::graph::state_table::StateTable;
use crate::view::graph::weighted_graph::WeightedGraph;

/// A query on a graph. All queries share one enum, so that each kind of graph needs only one wasm method.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum GraphQuery {
    /// The states and edges to draw.
    View(GraphViewOptions),
    /// The transitions of one state.
    Table(State),
    /// The states that match a search text.
    Search(String),
    /// The transition matrix of at most this many states.
    Matrix(u32),
}

/// The response to a [`GraphQuery`], in the variant of the same name.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum GraphResponse {
    View(GraphView),
    Table(Option<StateTable>),
    Search(Vec<StateMatch>),
    Matrix(TransitionMatrix),
}

impl GraphQuery {
    pub fn execute(&self, graph: &dyn WeightedGraph, alphabet: &Alphabet) -> GraphResponse {
        match self {
            GraphQuery::View(options) => GraphResponse::View(GraphView::new(graph, alphabet, options)),
            GraphQuery::Table(state) => GraphResponse::Table(StateTable::new(graph, alphabet, *state)),
            GraphQuery::Search(text) => GraphResponse::Search(search_states(graph, alphabet, text)),
            GraphQuery::Matrix(max_states) => {
                GraphResponse::Matrix(TransitionMatrix::new(graph, alphabet, *max_states as usize))
            }
        }
    }
}
