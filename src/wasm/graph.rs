//! Graph queries on a finished model.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::view::graph::automaton_graph::AutomatonGraph;
use crate::view::graph::query::GraphQuery;
use crate::view::graph::query::GraphResponse;
use crate::wasm::interop::JsResult;
use crate::wasm::interop::to_js;
use crate::wasm::model::ModelHandle;

#[wasm_bindgen]
impl ModelHandle {
    /// Runs `query` on the model's display automaton.
    #[wasm_bindgen(js_name = queryGraph)]
    pub fn query_graph(&self, query: Ts<GraphQuery>) -> JsResult<Ts<GraphResponse>> {
        let graph = AutomatonGraph::new(self.model.mixture.display_automaton());
        to_js(&query.to_rust()?.execute(&graph, &self.model.alphabet))
    }
}
