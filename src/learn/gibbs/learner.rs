//! The declaration of the `gibbs` learner and its presets.

use crate::learn::core::learner::{Learner, LearnerFamily, LearningMethod, MultiRoundMethod, Preset};
use crate::learn::core::model_size::MAX_MODEL_SIZE;
use crate::learn::gibbs::plan::{estimate_seconds, run_plan};
use crate::learn::gibbs::settings::GIBBS_SETTINGS;

pub(crate) static LEARNER: Learner = Learner {
    name: "gibbs",
    title: "Gibbs sampling",
    summary: "Samples the hidden states of a non-deterministic automaton, and averages the predictions of \
              the samples. This method won the PAutomaC competition.",
    family: LearnerFamily::Sampling,
    presets: &[
        Preset {
            name: "paper",
            label: "The paper's sampler",
            help: "Starts from random states, resamples one state at a time, and holds out no strings.",
            settings: &[("init", "random"), ("moves", "pointwise"), ("held-out", "none")],
        },
        Preset {
            name: "protocol",
            label: "The paper's whole protocol",
            help: "Chooses N and then β by cross-validation, and averages ten chains of 20,000 sweeps. This takes \
                   hours on a large sample. To shorten it, reduce the sweeps, folds or states.",
            settings: &[
                ("search", "cross-validation"),
                ("states", "90"),
                ("beta", "0.5"),
                ("sweeps", "20000"),
                ("thin", "100"),
                ("chains", "10"),
                ("init", "random"),
                ("moves", "pointwise"),
                ("held-out", "none"),
            ],
        },
    ],
    settings: &[GIBBS_SETTINGS],
    method: LearningMethod::Rounds(MultiRoundMethod {
        start_plan: |context| Box::pin(run_plan(context, MAX_MODEL_SIZE)),
        estimate_seconds,
    }),
};
