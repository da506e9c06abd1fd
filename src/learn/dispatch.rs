//! Dispatches from a learner to its plan, and from a job to its task type.

use crate::learn::auto::task::AutoTask;
use crate::learn::baum_welch::plan::EmPassTask;
use crate::learn::calibration::{FoldRunTask, run_calibrated_plan};
use crate::learn::compact::task::{CalibrationTask, FinishTask, MergeTask, SearchTask};
use crate::learn::core::context::PlanContext;
use crate::learn::core::learner::{Learner, LearningMethod, Plan};
use crate::learn::core::task::{Job, JobOutput, Task, Workspace};
use crate::learn::direct::{FitTask, run_direct_plan};
use crate::learn::gibbs::task::{SweepOutput, SweepTask};

/// Creates the plan of `learner`. The plan does nothing until it is polled.
pub(crate) fn start_plan(learner: &'static Learner, context: PlanContext) -> Plan {
    match &learner.method {
        LearningMethod::Direct(method) => Box::pin(run_direct_plan(learner, method, context)),
        LearningMethod::Rounds(method) => Box::pin(run_calibrated_plan(learner, method, context)),
    }
}

/// Executes `job`, which must belong to the same run as `workspace`.
pub(crate) fn execute_job(workspace: &Workspace, job: &Job) -> JobOutput {
    match job.kind() {
        FitTask::KIND => job.execute_as::<FitTask>(workspace),
        SweepTask::KIND => job.execute_as::<SweepTask>(workspace),
        EmPassTask::KIND => job.execute_as::<EmPassTask>(workspace),
        AutoTask::KIND => job.execute_as::<AutoTask>(workspace),
        FoldRunTask::KIND => job.execute_as::<FoldRunTask>(workspace),
        SearchTask::KIND => job.execute_as::<SearchTask>(workspace),
        MergeTask::KIND => job.execute_as::<MergeTask>(workspace),
        FinishTask::KIND => job.execute_as::<FinishTask>(workspace),
        CalibrationTask::KIND => job.execute_as::<CalibrationTask>(workspace),
        kind => unreachable!("unknown task kind {kind}"),
    }
}

/// Removes from `output` what the plan no longer needs once the next round has completed, to keep a checkpoint small.
pub(crate) fn trim_output(task_kind: u8, output: &mut JobOutput) {
    if task_kind == SweepTask::KIND {
        output.modify_as::<SweepTask>(SweepOutput::trim);
    }
}
