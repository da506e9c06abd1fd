//! Akaike's information criterion (AIC): two states are merged if the number of parameters that the fold
//! removes exceeds its loss in log-likelihood, in nats.

use crate::learn::core::learner::{DirectMethod, Learner, LearnerFamily, LearningMethod};
use crate::learn::core::score::CountScore;
use crate::learn::merge::criterion::{Criterion, MergeFitter, TestOutcome};
use crate::learn::merge::explanation::TestExplanation;
use crate::learn::merge::options::{SHARED_SETTINGS, T0};
use crate::learn::merge::proposal::{FoldChange, MergeProposal};

/// With shortcuts, a trial fold is aborted when the decrease in AIC falls below this value.
const MIN_AIC_DECREASE: f64 = -20.0;

pub static LEARNER: Learner = Learner {
    name: "aic",
    title: "AIC",
    summary: "Merges two states if that lowers Akaike's information criterion, which balances fit against \
              the number of parameters. It needs no threshold.",
    family: LearnerFamily::Merging,
    presets: &[],
    settings: &[&[T0], SHARED_SETTINGS],
    method: LearningMethod::Direct(DirectMethod {
        fitter: &MergeFitter(|corpus, _| {
            Ok(Box::new(Aic(CountScore::likelihood(corpus.strings().total_event_count()))))
        }),
        search: None,
    }),
};

struct Aic(CountScore);

/// AIC = 2 × (parameter count − log-likelihood).
fn compute_aic_decrease(change: &FoldChange) -> f64 {
    2.0 * (change.removed_parameter_count as f64 + change.gain)
}

fn should_abort(change: &FoldChange) -> bool {
    compute_aic_decrease(change) < MIN_AIC_DECREASE
}

impl Criterion for Aic {
    fn evaluate_merge(&mut self, proposal: &mut MergeProposal) -> TestOutcome {
        let decrease = proposal
            .score_fold(&self.0, should_abort)
            .map_or(f64::NEG_INFINITY, |change| compute_aic_decrease(&change));
        // Merging states that have the same single event changes AIC by exactly 0. The tolerance accepts such
        // a merge despite rounding errors.
        TestOutcome::from_score(decrease > -1e-9, decrease)
    }

    fn explain_merge(&mut self, proposal: &mut MergeProposal) -> TestExplanation {
        let fold = proposal.trace_fold(&self.0, should_abort);
        TestExplanation::Aic { decrease: compute_aic_decrease(&fold.change), fold }
    }
}
