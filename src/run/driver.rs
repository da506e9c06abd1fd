//! Advances a run one round at a time, on a pool of workers or threads.

use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use crate::automaton::model::{Model, Provenance};
use crate::error::Result;
use crate::error::learn::LearnError;
use crate::learn::core::context::PlanContext;
use crate::learn::core::event::RunEvent;
use crate::learn::core::learner::Plan;
use crate::learn::core::model_size::check_name_size;
use crate::learn::core::task::{Job, JobOutput, Workspace};
use crate::learn::dispatch::{execute_job, start_plan};
use crate::learn::registry::find_learner;
use crate::run::config::Recipe;
use crate::run::version::ENGINE_VERSION;
use crate::sample::corpus::Corpus;

/// A run in progress.
///
/// A run advances in numbered rounds. Call [`Run::finish`] to execute all of them, or [`Run::step`] to execute
/// one. To pause or stop, do not call `step` again; [`Run::model`] returns the best model so far.
///
/// ```
/// use pfalab::run::{Recipe, Run};
/// use pfalab::sample::Sample;
///
/// let corpus = Sample::parse("ab\nabab\nab\nb")?.corpus();
/// let mut run = Run::start(corpus.clone(), &Recipe::new("gibbs").with("states", 2).with("chains", 1))?;
/// while run.model().is_none() {
///     run.step()?;
/// }
/// // `recipe` records the number of completed rounds, so it reproduces the stopped run.
/// assert_eq!(Some(Run::start(corpus, &run.recipe())?.finish()?), run.model());
/// # Ok::<(), pfalab::Error>(())
/// ```
pub struct Run {
    recipe: Recipe,
    context: PlanContext,
    /// `None` after the plan has returned.
    plan: Option<Plan>,
    round_count: u32,
}

impl Run {
    /// Validates `recipe` and prepares the first round.
    ///
    /// # Errors
    /// Fails if the recipe is invalid, if `corpus` is empty, or if the run would exceed a limit.
    pub fn start(corpus: impl Into<Arc<Corpus>>, recipe: &Recipe) -> Result<Run> {
        let (corpus, recipe) = (corpus.into(), recipe.resolve_settings()?);
        if corpus.strings().is_empty() {
            return Err(LearnError::EmptySample.into());
        }
        check_name_size(corpus.alphabet())?;
        let context =
            PlanContext::new(Arc::new(Workspace::new(corpus, recipe.seed)), recipe.settings.clone());
        let plan = Some(start_plan(find_learner(&recipe.learner)?, context.clone()));
        let mut run = Run { recipe, context, plan, round_count: 0 };
        run.resume_plan()?;
        Ok(run)
    }

    /// The data that a worker needs to execute this run's jobs.
    pub(crate) fn workspace(&self) -> Arc<Workspace> {
        self.context.workspace.clone()
    }

    /// Whether the learner has ended, or has completed [`Recipe::stop_after`] rounds.
    pub fn is_finished(&self) -> bool {
        self.plan.is_none() || self.recipe.stop_after.is_some_and(|max_rounds| self.round_count >= max_rounds)
    }

    /// Removes and returns the jobs of the next round. They may be executed in any order, on any worker.
    /// A finished run has none.
    pub(crate) fn take_jobs(&mut self) -> Vec<Job> {
        if self.is_finished() { Vec::new() } else { std::mem::take(&mut self.context.mailbox().jobs) }
    }

    /// Completes a round. `outputs` must be in the same order as the round's jobs.
    pub(crate) fn complete_round(&mut self, outputs: Vec<JobOutput>) -> Result<()> {
        if self.is_finished() {
            return Ok(());
        }
        self.context.mailbox().outputs = Some(outputs);
        self.round_count += 1;
        self.resume_plan()
    }

    /// Executes one round on rayon's thread pool, or on the calling thread in WebAssembly. It does nothing if the
    /// run is finished.
    ///
    /// # Errors
    /// Fails if the learner rejects a setting for this sample, or exceeds a limit. The run then ends.
    pub fn step(&mut self) -> Result<()> {
        let (jobs, workspace) = (self.take_jobs(), self.workspace());
        let outputs = cfg_select! {
            target_arch = "wasm32" => jobs.iter().map(|job| execute_job(&workspace, job)).collect(),
            _ => {{
                use rayon::prelude::*;
                // `par_bridge` starts the jobs in order, as the page's worker pool does.
                let indexed_jobs = jobs.iter().enumerate().par_bridge();
                let mut indexed_outputs: Vec<_> =
                    indexed_jobs.map(|(index, job)| (index, execute_job(&workspace, job))).collect();
                indexed_outputs.sort_by_key(|(index, _)| *index);
                indexed_outputs.into_iter().map(|(_, output)| output).collect()
            }}
        };
        self.complete_round(outputs)
    }

    /// Executes the remaining rounds and returns the model.
    ///
    /// # Errors
    /// Fails if [`Run::step`] fails, or if [`Recipe::stop_after`] stops the run before it has a model.
    pub fn finish(mut self) -> Result<Model> {
        while !self.is_finished() {
            self.step()?;
        }
        self.require_model()
    }

    /// Removes and returns the events that were emitted since the previous call.
    pub(crate) fn take_events(&mut self) -> Vec<RunEvent> {
        std::mem::take(&mut self.context.mailbox().events)
    }

    /// The completed fraction of the planned work, from 0 to 1.
    pub fn progress(&self) -> f64 {
        if self.plan.is_none() { 1.0 } else { self.context.mailbox().progress }
    }

    /// The resolved recipe that reproduces this run up to its current round.
    pub fn recipe(&self) -> Recipe {
        Recipe { stop_after: self.plan.is_some().then_some(self.round_count), ..self.recipe.clone() }
    }

    /// The best model so far, or `None` if the learner has not produced one yet.
    pub fn model(&self) -> Option<Model> {
        let best_model = self.context.mailbox().best_model.clone()?;
        let provenance = Provenance {
            engine: ENGINE_VERSION.into(),
            learner: self.recipe.learner.clone(),
            settings: best_model.settings.0,
            seed: self.recipe.seed,
            rounds: self.round_count,
        };
        Some(Model {
            alphabet: self.context.workspace.corpus().alphabet().clone(),
            mixture: best_model.mixture,
            held_out: best_model.held_out,
            provenance: Some(provenance),
            compact_series: self.context.mailbox().compact_series.clone(),
        })
    }

    /// Like [`Run::model`], but a missing model is an error.
    pub(crate) fn require_model(&self) -> Result<Model> {
        Ok(self.model().ok_or(LearnError::NoModel { round_count: self.round_count })?)
    }

    fn resume_plan(&mut self) -> Result<()> {
        let Some(plan) = &mut self.plan else { return Ok(()) };
        match plan.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Pending => Ok(()),
            Poll::Ready(result) => {
                self.plan = None;
                result
            }
        }
    }
}
