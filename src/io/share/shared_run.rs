//! A complete run, as stored in a link or a run file.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::analysis::learner_comparison::LearnerComparison;
use crate::automaton::model::Model;
use crate::error::Result;
use crate::examples::catalog::{EXAMPLES, Example};
use crate::io::share::digest::compute_model_digest;
use crate::run::config::Recipe;
use crate::run::version::ENGINE_VERSION;
use crate::sample::corpus::Corpus;
use crate::sample::options::ReadOptions;

/// CPU time is rounded to a multiple of this, and a shorter time is recorded as 0. Sharing a short run twice
/// therefore gives the same link.
const TIME_RESOLUTION_SECONDS: f64 = 10.0;
/// A shared run that needs at least this much CPU time starts only after the recipient confirms it.
const MIN_CONFIRMATION_SECONDS: u32 = 60;

/// A run that can be repeated on another machine.
///
/// It contains only the strings of the sample and their counts: no ids, timestamps, other columns, row order or
/// file name.
#[derive(Clone, Debug)]
pub struct SharedRun {
    pub(crate) sample: SharedSample,
    /// The recipe, with its settings resolved.
    pub recipe: Recipe,
    /// The version of the engine that executed the run.
    pub engine: String,
    /// The page's view state, such as the tab, the step and the lesson.
    pub(crate) view: BTreeMap<String, String>,
    /// The settings in `recipe` that did not exist in version `engine`, and therefore have their defaults.
    pub(crate) added_setting_names: Vec<String>,
    /// `None` if the run had no model.
    pub(crate) digest: Option<ResultDigest>,
    /// The run's CPU time, summed over all cores and rounded to [`TIME_RESOLUTION_SECONDS`].
    pub(crate) cpu_seconds: u32,
}

/// The sample of a [`SharedRun`].
#[derive(Clone, Debug)]
pub enum SharedSample {
    Example(&'static Example),
    Strings(Arc<Corpus>),
}

/// The hash of a shared run's result.
#[derive(Clone, Debug)]
pub(crate) enum ResultDigest {
    /// The result of [`compute_model_digest`].
    Probabilities(String),
    /// The hash of the whole model file, which release 0.1.0 recorded.
    ModelFile(String),
}

impl SharedSample {
    /// Refers to a built-in example if one has exactly these strings, and stores the strings otherwise.
    pub fn from_corpus(corpus: impl Into<Arc<Corpus>>) -> SharedSample {
        let corpus = corpus.into();
        let example = EXAMPLES.iter().find(|example| example.corpus() == *corpus);
        example.map_or(SharedSample::Strings(corpus), SharedSample::Example)
    }

    pub fn corpus(&self) -> Arc<Corpus> {
        match self {
            SharedSample::Example(example) => example.corpus().into(),
            SharedSample::Strings(corpus) => corpus.clone(),
        }
    }

    /// Returns the sample as text, and the options with which that text parses to exactly this corpus.
    pub fn to_text(&self) -> Result<(String, ReadOptions)> {
        match self {
            SharedSample::Example(example) => Ok((example.text(), ReadOptions::default())),
            SharedSample::Strings(corpus) => corpus.to_text(),
        }
    }
}

impl SharedRun {
    /// Returns the strings on which to repeat the run: the shared sample, or its training strings if the run was a
    /// part of a learner comparison.
    pub fn corpus(&self) -> Arc<Corpus> {
        let corpus = self.sample.corpus();
        let is_comparison_run = self.view.get("$run").is_some_and(|kind| kind == "comparison-split");
        let comparison = is_comparison_run.then(|| LearnerComparison::new(&corpus, self.recipe.seed).ok());
        comparison.flatten().map_or(corpus, |comparison| comparison.training)
    }

    /// Creates a shared run for this engine version, without a result.
    ///
    /// # Errors
    /// Fails if `recipe` is invalid.
    pub fn new(corpus: impl Into<Arc<Corpus>>, recipe: &Recipe) -> Result<SharedRun> {
        Ok(SharedRun {
            sample: SharedSample::from_corpus(corpus),
            recipe: recipe.resolve_settings()?,
            engine: ENGINE_VERSION.into(),
            view: BTreeMap::new(),
            added_setting_names: Vec::new(),
            digest: None,
            cpu_seconds: 0,
        })
    }

    /// Records the digest of `model` as the result of the run.
    pub fn with_result(self, model: &Model) -> SharedRun {
        SharedRun { digest: Some(ResultDigest::Probabilities(compute_model_digest(model))), ..self }
    }

    /// Records that the run used `cpu_seconds` of CPU time, summed over all cores.
    pub(crate) fn with_cpu_time(self, cpu_seconds: f64) -> SharedRun {
        SharedRun { cpu_seconds: round_cpu_seconds(cpu_seconds), ..self }
    }

    /// Returns the expected CPU time of repeating the run, if it is long enough to warn the recipient.
    ///
    /// The recorded time may be absent or too low, so the learner's estimate is used when it is larger. That
    /// estimate is for a complete run, and does not apply to one that was stopped.
    pub(crate) fn estimate_long_run_seconds(&self) -> Option<u32> {
        // A recipe that exceeds a limit has no estimate. `Run::start` reports that error.
        let is_complete = self.recipe.stop_after.is_none();
        let estimate =
            is_complete.then(|| self.recipe.estimate_seconds(&self.sample.corpus()).ok()).flatten();
        let seconds = round_cpu_seconds(estimate.unwrap_or(0.0).max(self.cpu_seconds.into()));
        (seconds >= MIN_CONFIRMATION_SECONDS).then_some(seconds)
    }
}

fn round_cpu_seconds(seconds: f64) -> u32 {
    if seconds < TIME_RESOLUTION_SECONDS {
        return 0;
    }
    ((seconds / TIME_RESOLUTION_SECONDS).round() * TIME_RESOLUTION_SECONDS) as u32
}
