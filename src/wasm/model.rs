//! The handle to a model. Its query methods are defined in `predict.rs`, `scores.rs` and `graph.rs`.

use std::cell::OnceCell;
use std::sync::Arc;

use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::automaton::model::Model;
use crate::inference::forward::Forward;
use crate::inference::predictor::Predictor;
use crate::view::figure::drawing::FigureSource;
use crate::view::model_summary::ModelSummary;
use crate::wasm::interop::{JsResult, to_js};

/// A model, with its inference tables, which are built on first use.
#[wasm_bindgen]
pub struct ModelHandle {
    pub(crate) model: Model,
    /// What was skipped or changed when the model was imported.
    pub(crate) notices: Vec<String>,
    pub(crate) predictor: OnceCell<Arc<Predictor>>,
    pub(crate) display_forward: OnceCell<Forward>,
    pub(crate) figure_source: OnceCell<FigureSource>,
}

impl From<Model> for ModelHandle {
    fn from(model: Model) -> Self {
        ModelHandle {
            model,
            notices: Vec::new(),
            predictor: OnceCell::new(),
            display_forward: OnceCell::new(),
            figure_source: OnceCell::new(),
        }
    }
}

impl ModelHandle {
    /// The inference tables of the whole mixture.
    pub(crate) fn predictor(&self) -> &Arc<Predictor> {
        self.predictor.get_or_init(|| Arc::new(Predictor::new(&self.model.mixture)))
    }

    /// The inference tables of the display automaton.
    pub(crate) fn display_forward(&self) -> &Forward {
        self.display_forward.get_or_init(|| Forward::new(self.model.mixture.display_automaton()))
    }
}

#[wasm_bindgen]
impl ModelHandle {
    /// Returns the model's size, held-out fit and settings.
    #[wasm_bindgen(js_name = headline)]
    pub fn get_summary(&self) -> JsResult<Ts<ModelSummary>> {
        to_js(&ModelSummary::from_model(&self.model))
    }
}

/// Serializes a model for transfer to another worker. The format is fast but unversioned, so it is never stored.
pub(crate) fn pack_model(model: &Model) -> Vec<u8> {
    postcard::to_vec(model).expect("every model is serializable")
}

/// Deserializes a model that another worker serialized.
#[wasm_bindgen(js_name = unpackModel)]
pub fn unpack_model(packed: &[u8]) -> JsResult<ModelHandle> {
    Ok(postcard::from_bytes::<Model>(packed)?.into())
}
