//! The declaration of the `baum-welch` learner.

use crate::learn::baum_welch::plan::{estimate_seconds, run_plan};
use crate::learn::baum_welch::settings::{BATCH, ITERATIONS, RESTARTS};
use crate::learn::core::hidden_state_settings::{HELD_OUT, STATES};
use crate::learn::core::learner::{Learner, LearnerFamily, LearningMethod, MultiRoundMethod};
use crate::learn::core::settings::SMOOTHING;

pub(crate) static LEARNER: Learner = Learner {
    name: "baum-welch",
    title: "Baum-Welch",
    summary: "Fits a non-deterministic automaton of a given size by expectation-maximisation. This classic \
              baseline is fast, but it finds only a local optimum.",
    family: LearnerFamily::Fitting,
    presets: &[],
    settings: &[&[STATES.with_default("20"), ITERATIONS, RESTARTS, BATCH, HELD_OUT, SMOOTHING]],
    method: LearningMethod::Rounds(MultiRoundMethod {
        start_plan: |context| Box::pin(run_plan(context)),
        estimate_seconds,
    }),
};
