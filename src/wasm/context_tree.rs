//! Bindings for the context tree of an n-gram learner's run.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::learn::core::settings::Settings;
use crate::view::context_tree::{ContextBox, ContextDetail, ContextTree};
use crate::wasm::interop::{JsResult, to_js};
use crate::wasm::sample::SampleHandle;

#[wasm_bindgen]
pub struct ContextTreeHandle(ContextTree);

#[derive(Serialize, Tsify)]
pub struct ContextCountsByLength(Vec<(usize, usize)>);

#[derive(Serialize, Tsify)]
pub struct ContextBoxes(Vec<ContextBox>);

#[wasm_bindgen(js_name = buildContextTree)]
pub fn build_context_tree(
    sample: &SampleHandle,
    learner: &str,
    settings: Ts<Settings>,
    seed: u32,
) -> JsResult<ContextTreeHandle> {
    Ok(ContextTreeHandle(ContextTree::new(sample.corpus(), learner, &settings.to_rust()?, seed)?))
}

#[wasm_bindgen]
impl ContextTreeHandle {
    #[wasm_bindgen(js_name = countContexts)]
    pub fn count_contexts(&self) -> JsResult<Ts<ContextCountsByLength>> {
        to_js(&ContextCountsByLength(self.0.count_contexts()))
    }

    #[wasm_bindgen(js_name = layoutBoxes)]
    pub fn layout_boxes(&self, focus: u32, level_count: usize) -> JsResult<Ts<ContextBoxes>> {
        to_js(&ContextBoxes(self.0.layout_boxes(focus, level_count)))
    }

    #[wasm_bindgen(js_name = describeContext)]
    pub fn describe_context(&self, context: u32) -> JsResult<Ts<ContextDetail>> {
        to_js(&self.0.describe_context(context))
    }
}
