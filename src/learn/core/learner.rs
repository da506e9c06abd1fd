//! The declaration of a learner: its name, settings, presets and learning method.

use std::any::Any;
use std::future::Future;
use std::pin::Pin;

use serde::Serialize;

use crate::automaton::pfa::Automaton;
use crate::error::Result;
use crate::error::learn::LearnError;
use crate::learn::core::context::PlanContext;
use crate::learn::core::settings::{Setting, Settings};
use crate::sample::corpus::Corpus;

/// The estimated CPU time of a direct learner for each symbol or stop in the distinct strings.
const DIRECT_SECONDS_PER_EVENT: f64 = 1e-6;

/// A group of learners that the page lists together and visualises in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum LearnerFamily {
    Auto,
    Compact,
    Merging,
    Grams,
    Sampling,
    Fitting,
}

/// A named set of setting values, such as those that the textbook uses.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Preset {
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub settings: &'static [(&'static str, &'static str)],
}

/// A learner's control flow, as a future. It may await only [`PlanContext::run_round`].
pub(crate) type Plan = Pin<Box<dyn Future<Output = Result<()>>>>;

/// How a learner produces its model.
pub(crate) enum LearningMethod {
    /// A single task fits the automaton.
    Direct(DirectMethod),
    /// The learner has its own plan, which publishes the best model so far between rounds.
    Rounds(MultiRoundMethod),
}

pub(crate) struct DirectMethod {
    pub fitter: &'static dyn Fitter,
    pub search: Option<SettingSearch>,
}

/// Fits one automaton to a corpus. `Any` lets the merge replay recover the concrete type.
pub(crate) trait Fitter: Any + Sync {
    fn fit(&self, corpus: &Corpus, settings: &Settings) -> Result<Automaton>;

    /// Fits the automaton of a run with `seed`. A fitter that makes random choices overrides this.
    fn fit_with_seed(&self, corpus: &Corpus, settings: &Settings, _seed: u32) -> Result<Automaton> {
        self.fit(corpus, settings)
    }
}

/// Adapts a function to [`Fitter`].
pub(crate) struct FunctionFitter(pub fn(&Corpus, &Settings) -> Result<Automaton>);

impl Fitter for FunctionFitter {
    fn fit(&self, corpus: &Corpus, settings: &Settings) -> Result<Automaton> {
        (self.0)(corpus, settings)
    }
}

/// A setting whose value is selected on held-out strings if the user leaves it unset.
pub(crate) struct SettingSearch {
    pub setting: Setting,
    /// Returns the candidate values, in order of increasing automaton size.
    pub list_candidates: fn(&Corpus) -> Vec<f64>,
    /// The index of the candidate to use if the corpus is too small to split.
    pub default_index: usize,
}

pub(crate) struct MultiRoundMethod {
    pub start_plan: fn(PlanContext) -> Plan,
    /// Estimates the run's CPU time in seconds. Returns an error if the run would exceed a limit.
    pub estimate_seconds: fn(&Corpus, &Settings) -> Result<f64>,
}

/// The declaration of a learner.
pub struct Learner {
    /// The identifier on the command line, in links and in model files.
    pub name: &'static str,
    /// The display name. For a direct learner it is also the member label in model files.
    pub title: &'static str,
    /// One or two sentences on what the learner does and when to use it.
    pub summary: &'static str,
    pub family: LearnerFamily,
    pub presets: &'static [Preset],
    /// The settings, in groups so that several learners can share a group.
    pub(crate) settings: &'static [&'static [Setting]],
    pub(crate) method: LearningMethod,
}

impl Learner {
    pub fn settings(&self) -> impl Iterator<Item = &'static Setting> + use<> {
        self.settings.iter().copied().flatten()
    }

    pub fn find_preset(&self, name: &str) -> Result<&'static Preset> {
        self.presets.iter().find(|preset| preset.name == name).ok_or_else(|| {
            let valid_names = self.presets.iter().map(|preset| preset.name.into()).collect();
            LearnError::UnknownPreset { learner: self.name.into(), name: name.into(), valid_names }.into()
        })
    }

    /// Validates `overrides`, and adds the default of every setting that it omits.
    pub fn resolve_settings(&self, overrides: &Settings) -> Result<Settings> {
        if let Some(name) =
            overrides.0.keys().find(|name| self.settings().all(|setting| setting.name != *name))
        {
            let valid_names = self.settings().map(|setting| setting.name.into()).collect();
            return Err(LearnError::UnknownSetting {
                learner: self.name.into(),
                name: name.clone(),
                valid_names,
            }
            .into());
        }
        let mut resolved_settings = Settings::default();
        for setting in self.settings() {
            if let Some(text) = overrides.0.get(setting.name).map(String::as_str).or(setting.default) {
                resolved_settings = resolved_settings.with(setting.name, setting.canonicalize_value(text)?);
            }
        }
        Ok(resolved_settings)
    }

    /// Estimates the CPU time in seconds of a run with resolved `settings`.
    pub fn estimate_seconds(&self, corpus: &Corpus, settings: &Settings) -> Result<f64> {
        match &self.method {
            LearningMethod::Direct(_) => {
                Ok(DIRECT_SECONDS_PER_EVENT * corpus.strings().stored_event_count() as f64)
            }
            LearningMethod::Rounds(method) => (method.estimate_seconds)(corpus, settings),
        }
    }
}
