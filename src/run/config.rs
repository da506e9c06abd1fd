//! The configuration of a run: everything except the sample.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::learn::core::settings::Settings;
use crate::learn::registry::{LEARNERS, find_learner};
use crate::sample::corpus::Corpus;

/// A learner with its settings and seed.
///
/// ```
/// use pfalab::run::Recipe;
///
/// let recipe = Recipe { seed: 7, ..Recipe::new("alergia").with_preset("textbook")?.with("alpha", 0.05) };
/// assert!(recipe.resolve_settings().is_ok());
/// assert!(recipe.with("alpha", -1).resolve_settings().is_err());
/// # Ok::<(), pfalab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Recipe {
    /// The learner's name, as `pfalab learners` lists it.
    pub learner: String,
    /// The setting values. An omitted setting takes its default, or is selected by the learner.
    pub settings: Settings,
    /// The seed of all random choices in the run.
    pub seed: u32,
    /// If set, the run stops after this many rounds. This reproduces a run that was interrupted.
    #[serde(default)]
    #[cfg_attr(feature = "wasm", tsify(optional))]
    pub stop_after: Option<u32>,
}

impl Recipe {
    /// Creates a recipe for `learner` with default settings and seed 1. The name is validated when the run starts.
    pub fn new(learner: &str) -> Self {
        Recipe { learner: learner.into(), settings: Settings::default(), seed: 1, stop_after: None }
    }

    /// Creates a resolved recipe for `learner`, or for the default learner. `settings` overrides `preset`.
    pub(crate) fn from_options(
        learner: Option<&str>,
        preset: Option<&str>,
        settings: Settings,
    ) -> Result<Self> {
        let mut recipe = Recipe::new(learner.unwrap_or(LEARNERS[0].name));
        if let Some(preset) = preset {
            recipe = recipe.with_preset(preset)?;
        }
        recipe.settings.0.extend(settings.0);
        recipe.resolve_settings()
    }

    /// Sets the setting `name` to `value`. Both are validated when the run starts.
    pub fn with(self, name: &str, value: impl ToString) -> Self {
        Recipe { settings: self.settings.with(name, value), ..self }
    }

    /// Applies the settings of the learner's preset `name`.
    ///
    /// # Errors
    /// Fails if the learner or the preset does not exist.
    pub fn with_preset(self, name: &str) -> Result<Self> {
        let preset = find_learner(&self.learner)?.find_preset(name)?;
        Ok(preset.settings.iter().fold(self, |recipe, (name, value)| recipe.with(name, value)))
    }

    /// Estimates the run's CPU time on `corpus`, in seconds summed over all cores.
    ///
    /// # Errors
    /// Fails if the recipe is invalid, or if the run would exceed a limit.
    pub fn estimate_seconds(&self, corpus: &Corpus) -> Result<f64> {
        find_learner(&self.learner)?.estimate_seconds(corpus, &self.resolve_settings()?.settings)
    }

    /// Validates the settings, and returns a copy of the recipe that includes their defaults.
    ///
    /// # Errors
    /// Fails if the learner or a setting does not exist, or if a value is out of range.
    pub fn resolve_settings(&self) -> Result<Recipe> {
        Ok(Recipe {
            settings: find_learner(&self.learner)?.resolve_settings(&self.settings)?,
            ..self.clone()
        })
    }
}
