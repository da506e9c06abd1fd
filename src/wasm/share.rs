//! Links, run files and the built-in examples.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::examples::catalog::EXAMPLES;
use crate::examples::catalog::Example;
use crate::io::share::digest::compute_model_digest;
use crate::io::share::link::MAX_PORTABLE_LINK_LENGTH;
use crate::io::share::reproduction::Reproduction;
use crate::io::share::result_changes::find_result_change;
use crate::io::share::shared_run::SharedRun;
use crate::io::share::shared_run::SharedSample;
use crate::io::text::decode_text;
use crate::learn::registry::find_learner;
use crate::run::config::Recipe;
use crate::run::version::ENGINE_VERSION;
use crate::sample::options::ReadOptions;
use crate::wasm::interop::JsResult;
use crate::wasm::interop::to_js;
use crate::wasm::model::ModelHandle;
use crate::wasm::sample::SampleHandle;

#[derive(Serialize, Tsify)]
pub struct ExampleInfo {
    id: &'static str,
    title: &'static str,
    summary: &'static str,
}

/// The sample, recipe and view of an opened example, link or run file.
#[derive(Serialize, Tsify)]
pub struct OpenedRun {
    example: Option<ExampleInfo>,
    text: String,
    options: ReadOptions,
    recipe: Recipe,
    view: SharedView,
    /// The expected CPU time, if it is long enough that the user must confirm before the run starts.
    confirmation_seconds: Option<u32>,
}

/// The page's view state.
#[derive(Serialize, Deserialize, Tsify)]
#[tsify(type = "Record<string, string>")]
pub struct SharedView(BTreeMap<String, String>);

#[derive(Serialize, Tsify)]
pub struct SharedLink {
    url: String,
    /// Whether the link contains the strings, rather than the id of an example.
    contains_sample: bool,
    /// Whether some mail and chat programs would truncate the link.
    is_long: bool,
}

fn describe_example(example: &Example) -> ExampleInfo {
    ExampleInfo { id: example.id, title: example.title, summary: example.summary }
}

#[wasm_bindgen(js_name = engineVersion)]
pub fn engine_version() -> String {
    ENGINE_VERSION.into()
}

#[wasm_bindgen(js_name = listExamples)]
pub fn list_examples() -> JsResult<Vec<Ts<ExampleInfo>>> {
    EXAMPLES.iter().map(|example| to_js(&describe_example(example))).collect()
}

#[wasm_bindgen(js_name = openExample)]
pub fn open_example(id: &str) -> JsResult<Ts<OpenedRun>> {
    let example = Example::from_id(id)?;
    to_js(&OpenedRun {
        example: Some(describe_example(example)),
        text: example.text(),
        options: ReadOptions::default(),
        recipe: example.recipe(),
        view: SharedView(BTreeMap::new()),
        confirmation_seconds: None,
    })
}

#[wasm_bindgen]
pub struct SharedRunHandle {
    shared: SharedRun,
}

/// Prepares to share the run that produced `model` in `cpu_seconds` of CPU time.
#[wasm_bindgen(js_name = shareRun)]
pub fn share_run(
    sample: &SampleHandle,
    recipe: Ts<Recipe>,
    model: &ModelHandle,
    view: Ts<SharedView>,
    cpu_seconds: f64,
) -> JsResult<SharedRunHandle> {
    Ok(SharedRunHandle {
        shared: share_setup(sample, recipe, view, cpu_seconds)?.shared.with_result(&model.model),
    })
}

/// Prepares to share a sample, a recipe and a view, without a result to verify.
#[wasm_bindgen(js_name = shareSetup)]
pub fn share_setup(
    sample: &SampleHandle,
    recipe: Ts<Recipe>,
    view: Ts<SharedView>,
    cpu_seconds: f64,
) -> JsResult<SharedRunHandle> {
    let shared_run = SharedRun::new(sample.corpus().clone(), &recipe.to_rust()?)?.with_cpu_time(cpu_seconds);
    Ok(SharedRunHandle { shared: SharedRun { view: view.to_rust()?.0, ..shared_run } })
}

#[wasm_bindgen]
impl ModelHandle {
    /// Returns the hash of the alphabet and the probabilities, which a link records.
    pub fn digest(&self) -> String {
        compute_model_digest(&self.model)
    }
}

/// A sample's rows as text, and the options that parse them.
#[derive(Serialize, Tsify)]
pub struct FormattedRows {
    text: String,
    options: ReadOptions,
}

#[wasm_bindgen]
impl SampleHandle {
    /// Returns the strings in row order without any other column, which is how a link carries a second sample.
    #[wasm_bindgen(js_name = formatRows)]
    pub fn format_rows(&self) -> JsResult<Ts<FormattedRows>> {
        let (text, options) = self.sample.to_text_without_columns()?;
        to_js(&FormattedRows { text, options })
    }
}

/// Whether `model`, the result of `recipe` on `sample`, may differ from the result in the earlier release `version`.
#[wasm_bindgen(js_name = hasResultChanged)]
pub fn has_result_changed(
    sample: &SampleHandle,
    recipe: Ts<Recipe>,
    model: &ModelHandle,
    version: String,
) -> JsResult<bool> {
    let shared_run =
        SharedRun { engine: version, ..SharedRun::new(sample.corpus().clone(), &recipe.to_rust()?)? };
    Ok(find_result_change(find_learner(&shared_run.recipe.learner)?, &shared_run, &model.model).is_some())
}

#[wasm_bindgen(js_name = openLink)]
pub fn open_link(url: &str) -> JsResult<SharedRunHandle> {
    Ok(SharedRunHandle { shared: SharedRun::from_link(url)? })
}

#[wasm_bindgen(js_name = openRunFile)]
pub fn open_run_file(bytes: &[u8]) -> JsResult<SharedRunHandle> {
    Ok(SharedRunHandle { shared: SharedRun::from_run_file(&decode_text(bytes)?)? })
}

#[wasm_bindgen]
impl SharedRunHandle {
    #[wasm_bindgen(js_name = toLink)]
    pub fn to_link(&self, base_url: &str) -> JsResult<Ts<SharedLink>> {
        let url = self.shared.to_link(base_url)?;
        let contains_sample = matches!(self.shared.sample, SharedSample::Strings(_));
        to_js(&SharedLink { is_long: url.len() > MAX_PORTABLE_LINK_LENGTH, url, contains_sample })
    }

    #[wasm_bindgen(js_name = toRunFile)]
    pub fn to_run_file(&self) -> JsResult<Vec<u8>> {
        Ok(self.shared.to_run_file()?.into_bytes())
    }

    #[wasm_bindgen(js_name = getContents)]
    pub fn get_contents(&self) -> JsResult<Ts<OpenedRun>> {
        let SharedRun { sample, recipe, view, .. } = &self.shared;
        let (text, options) = sample.to_text()?;
        let example = match sample {
            SharedSample::Example(example) => Some(describe_example(example)),
            SharedSample::Strings(_) => None,
        };
        to_js(&OpenedRun {
            example,
            text,
            options,
            recipe: recipe.clone(),
            view: SharedView(view.clone()),
            confirmation_seconds: self.shared.estimate_long_run_seconds(),
        })
    }

    #[wasm_bindgen(js_name = checkReproduction)]
    pub fn check_reproduction(&self, model: &ModelHandle) -> JsResult<Ts<Reproduction>> {
        to_js(&self.shared.check_reproduction(&model.model))
    }
}
