//! Cross-validation of the learners that monitor at most one fold while they run.
//!
//! One fold of a small sample has too few strings to measure the fit or to set an anomaly threshold. After such a
//! learner has ended, a shorter run with one chain or restart is therefore repeated on each calibration fold.

use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::inference::event_probabilities::EventProbabilities;
use crate::learn::baum_welch::plan::EmPassTask;
use crate::learn::baum_welch::settings::RESTARTS;
use crate::learn::core::context::PlanContext;
use crate::learn::core::hidden_state_settings::{HELD_OUT, HeldOutChoice};
use crate::learn::core::learner::{Learner, LearnerFamily, LearningMethod, MultiRoundMethod};
use crate::learn::core::settings::Settings;
use crate::learn::core::task::{Job, Task, Workspace};
use crate::learn::gibbs::settings::shorten_schedule;
use crate::learn::gibbs::task::SweepTask;
use crate::learn::registry::find_learner;
use crate::sample::split::Fold;

/// The runs on the folds may take this fraction of the estimated time of the main run, or `MIN_BUDGET_SECONDS`.
const BUDGET_FRACTION: f64 = 0.3;
const MIN_BUDGET_SECONDS: f64 = 1.0;

/// Runs a learner to its end on the corpus without `fold`, and evaluates its model on that fold.
#[derive(Serialize, Deserialize)]
pub(crate) struct FoldRunTask {
    learner: String,
    settings: Settings,
    fold: Fold,
}

impl Task for FoldRunTask {
    const KIND: u8 = 8;
    type Output = EventProbabilities;

    fn run(self, workspace: &Workspace) -> Result<EventProbabilities> {
        let LearningMethod::Rounds(method) = &find_learner(&self.learner)?.method else {
            unreachable!("only learners with their own plan create a FoldRunTask")
        };
        let mut split = workspace.corpus().split(self.fold, workspace.seed());
        // These learners give an unseen symbol of their alphabet far more probability than an unknown one.
        split.held_out.mask_unseen_symbols(&split.training);
        let fold_workspace = Arc::new(Workspace::new(Arc::new(split.training), workspace.seed()));
        let context = PlanContext::new(fold_workspace.clone(), self.settings);
        let execute_job = |job: &Job| match job.kind() {
            SweepTask::KIND => job.execute_as::<SweepTask>(&fold_workspace),
            _ => job.execute_as::<EmPassTask>(&fold_workspace),
        };
        let mut plan = (method.start_plan)(context.clone());
        loop {
            if let Poll::Ready(result) = plan.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                result?;
                let model =
                    context.mailbox().best_model.take().expect("a finished plan has published a model");
                return Ok(EventProbabilities::from_held_out(&model.mixture, &split.held_out));
            }
            let jobs = std::mem::take(&mut context.mailbox().jobs);
            context.mailbox().outputs = Some(jobs.iter().map(execute_job).collect());
        }
    }
}

/// Runs the plan of `learner`, and then replaces its held-out summary if cross-validation can improve on it.
pub(crate) async fn run_calibrated_plan(
    learner: &Learner,
    method: &MultiRoundMethod,
    context: PlanContext,
) -> Result<()> {
    (method.start_plan)(context.clone()).await?;
    let Some(mut model) = context.mailbox().best_model.clone() else { return Ok(()) };
    if model.settings.get_optional(&HELD_OUT) != Some(HeldOutChoice::Some) {
        return Ok(());
    }
    let settings = match learner.family {
        LearnerFamily::Sampling => shorten_schedule(model.settings.clone()),
        LearnerFamily::Fitting => model.settings.clone().with(RESTARTS.name, 1),
        _ => return Ok(()),
    };
    let (settings, corpus) = (settings.with(HELD_OUT.name, "none"), context.workspace.corpus());
    let budget_seconds = BUDGET_FRACTION * (method.estimate_seconds)(corpus, &context.settings)?;
    let affordable_count =
        budget_seconds.max(MIN_BUDGET_SECONDS) / (method.estimate_seconds)(corpus, &settings)?;
    let mut folds = corpus.calibration_folds();
    folds.truncate((affordable_count as usize).max(1));
    // The monitored fold was scored by the real model, so it is worth more than one fold of a shorter run.
    if folds.len() <= usize::from(model.held_out.is_some()) {
        return Ok(());
    }
    context.report_phase("Cross-validating the fit");
    let tasks = folds.iter().map(|&fold| FoldRunTask {
        learner: learner.name.into(),
        settings: settings.clone(),
        fold,
    });
    let probabilities = EventProbabilities::concatenate(context.run_round(tasks).await?);
    let held_out = corpus.collect_held_out(&folds, context.workspace.seed());
    model.held_out = Some(context.summarize_held_out(&probabilities, &held_out));
    context.publish_model(model);
    Ok(())
}
