//! The declaration of the `auto` learner.
//!
//! Its model is a mixture of a merged automaton, a Kneser-Ney n-gram model, and non-deterministic automata
//! that are found by splitting states, EM and merging states. The plan gives more work to the searches with
//! the best held-out fit, and finally refits the members on the whole sample.

use crate::learn::auto::budget::{Budget, EFFORT};
use crate::learn::auto::plan::run_plan;
use crate::learn::core::learner::{Learner, LearnerFamily, LearningMethod, MultiRoundMethod};
use crate::learn::core::model_size::MAX_MODEL_SIZE;

pub(crate) static LEARNER: Learner = Learner {
    name: "auto",
    title: "Auto",
    summary: "The most accurate learner, which needs no tuning. It fits automata of several kinds and sizes, and \
              mixes those that predict held-out strings best.",
    family: LearnerFamily::Auto,
    presets: &[],
    settings: &[&[EFFORT]],
    method: LearningMethod::Rounds(MultiRoundMethod {
        start_plan: |context| Box::pin(run_plan(context, MAX_MODEL_SIZE)),
        estimate_seconds: |corpus, settings| Ok(Budget::new(corpus, settings).estimate_seconds()),
    }),
};
