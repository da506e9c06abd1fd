//! The interface between a learner's plan and the driver of its run.
//!
//! A plan is an `async` function, so it can be written as sequential code. There is no async runtime: awaiting a
//! round stores its jobs in the mailbox, and the driver polls the plan again after storing the outputs there.

use std::cell::{OnceCell, RefCell, RefMut};
use std::future::poll_fn;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Poll;

use crate::Result;
use crate::automaton::compact_series::CompactSeries;
use crate::automaton::model::HeldOutSummary;
use crate::automaton::model::Mixture;
use crate::evaluation::count_fit::CountFit;
use crate::inference::event_probabilities::EventProbabilities;
use crate::learn::core::event::RunEvent;
use crate::learn::core::settings::Settings;
use crate::learn::core::task::Job;
use crate::learn::core::task::JobOutput;
use crate::learn::core::task::Task;
use crate::learn::core::task::Workspace;
use crate::sample::split::HeldOut;

/// The best model that a plan has produced so far.
#[derive(Clone, Debug)]
pub struct LearnedModel {
    pub mixture: Mixture,
    pub held_out: Option<HeldOutSummary>,
    /// The run's settings, including the values that the learner selected.
    pub settings: Settings,
}

/// The state that a plan and its driver share.
#[derive(Default)]
pub(crate) struct Mailbox {
    pub jobs: Vec<Job>,
    pub outputs: Option<Vec<JobOutput>>,
    pub events: Vec<RunEvent>,
    pub best_model: Option<LearnedModel>,
    /// The series that is stored with `best_model`.
    pub compact_series: Option<Arc<CompactSeries>>,
    pub progress: f64,
}

/// A plan's handle on its run: it provides the inputs, and accepts tasks, events and models.
#[derive(Clone)]
pub(crate) struct PlanContext {
    pub workspace: Arc<Workspace>,
    pub settings: Settings,
    mailbox: Rc<RefCell<Mailbox>>,
    count_fit: Rc<OnceCell<Option<CountFit>>>,
}

impl PlanContext {
    pub fn new(workspace: Arc<Workspace>, settings: Settings) -> Self {
        PlanContext { workspace, settings, mailbox: Rc::default(), count_fit: Rc::default() }
    }

    pub fn mailbox(&self) -> RefMut<'_, Mailbox> {
        self.mailbox.borrow_mut()
    }

    /// Runs `tasks` in parallel as one numbered round, and returns their outputs in order.
    /// Workers start them in order, so put the longest task first.
    pub async fn run_round<T: Task>(&self, tasks: impl IntoIterator<Item = T>) -> Result<Vec<T::Output>> {
        let jobs: Vec<Job> = tasks.into_iter().map(|task| Job::from_task(&task)).collect();
        if jobs.is_empty() {
            return Ok(Vec::new());
        }
        self.mailbox().jobs = jobs;
        let outputs = poll_fn(|_| self.mailbox().outputs.take().map_or(Poll::Pending, Poll::Ready)).await;
        outputs.into_iter().map(|output| output.decode::<T>()).collect()
    }

    pub fn emit_event(&self, event: RunEvent) {
        self.mailbox().events.push(event);
    }

    pub fn report_phase(&self, text: impl Into<String>) {
        self.emit_event(RunEvent::Phase { text: text.into() });
    }

    /// Reports the completed fraction of the planned work.
    pub fn report_progress(&self, fraction: f64) {
        self.mailbox().progress = fraction.min(1.0);
    }

    /// Returns the summary of a model whose `probabilities` on `held_out` were computed without training on it.
    pub fn summarize_held_out(
        &self,
        probabilities: &EventProbabilities,
        held_out: &HeldOut,
    ) -> HeldOutSummary {
        let count_fit = self.count_fit.get_or_init(|| CountFit::from_corpus(self.workspace.corpus()));
        probabilities.summarize_folds(held_out, count_fit.as_ref())
    }

    /// Sets the run's current result. A later call replaces it.
    pub fn publish_model(&self, model: LearnedModel) {
        self.mailbox().best_model = Some(model);
    }
}
