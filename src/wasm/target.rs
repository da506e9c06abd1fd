//! Bindings for target automata: their models, their samples, and their distance from a learned model.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::automaton::targets::target::Target;
use crate::evaluation::distance::Distances;
use crate::evaluation::distance::compute_distances;
use crate::sample::options::ReadOptions;
use crate::wasm::interop::JsResult;
use crate::wasm::interop::to_js;
use crate::wasm::model::ModelHandle;

/// The text of a generated sample, with the options that read it back.
#[derive(Serialize, Tsify)]
pub struct GeneratedSample {
    content: String,
    options: ReadOptions,
}

#[wasm_bindgen(js_name = buildTargetModel)]
pub fn build_target_model(target: Ts<Target>) -> JsResult<ModelHandle> {
    Ok(target.to_rust()?.build_model()?.into())
}

#[wasm_bindgen(js_name = generateTargetSample)]
pub fn generate_target_sample(
    target: Ts<Target>,
    string_count: u32,
    seed: u32,
) -> JsResult<Ts<GeneratedSample>> {
    let (content, options) = target.to_rust()?.generate_sample(string_count, seed)?.to_text()?;
    to_js(&GeneratedSample { content, options })
}

/// Computes the distances between `target` and `learned`. The `kl` field is KL(target ‖ learned).
#[wasm_bindgen(js_name = computeTargetDistances)]
pub fn compute_target_distances(target: Ts<Target>, learned: &ModelHandle) -> JsResult<Ts<Distances>> {
    to_js(&compute_distances(&target.to_rust()?.build_model()?, &learned.model, 1)?)
}

/// The sample size at which a frequency is within `error` of its probability with probability at least 1 −
/// `risk`.
#[wasm_bindgen(js_name = computeHoeffdingSampleSize)]
pub fn compute_hoeffding_sample_size(error: f64, risk: f64) -> f64 {
    crate::learn::merge::options::compute_hoeffding_sample_size(error, risk) as f64
}
