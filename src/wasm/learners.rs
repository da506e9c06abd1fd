//! The learners' declarations, from which the page builds its form.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::learn::core::learner::Learner;
use crate::learn::core::learner::LearnerFamily;
use crate::learn::core::learner::Preset;
use crate::learn::core::settings::Setting;
use crate::learn::registry::LEARNERS;
use crate::run::config::Recipe;
use crate::wasm::interop::JsResult;
use crate::wasm::interop::to_js;

#[derive(Serialize, Tsify)]
pub struct LearnerInfo {
    name: &'static str,
    title: &'static str,
    summary: &'static str,
    family: LearnerFamily,
    presets: &'static [Preset],
    settings: Vec<Setting>,
}

/// Lists every learner. The first one is the default.
#[wasm_bindgen(js_name = listLearners)]
pub fn list_learners() -> JsResult<Vec<Ts<LearnerInfo>>> {
    let describe_learner = |learner: &&Learner| {
        let Learner { name, title, summary, family, presets, .. } = **learner;
        to_js(&LearnerInfo {
            name,
            title,
            summary,
            family,
            presets,
            settings: learner.settings().copied().collect(),
        })
    };
    LEARNERS.iter().map(describe_learner).collect()
}

/// Validates a recipe, and adds the defaults of its settings.
#[wasm_bindgen(js_name = resolveRecipe)]
pub fn resolve_recipe(recipe: Ts<Recipe>) -> JsResult<Ts<Recipe>> {
    to_js(&recipe.to_rust()?.resolve_settings()?)
}

/// Generates a random seed of at most five digits, which is easy to dictate to a class.
#[wasm_bindgen(js_name = generateSeed)]
pub fn generate_seed() -> JsResult<u32> {
    Ok(getrandom::u32()? % 100_000)
}
