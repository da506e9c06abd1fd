//! The likelihood-ratio test: two states are merged unless the loss in log-likelihood is significant for the
//! number of parameters that the fold removes.

use crate::learn::core::learner::{DirectMethod, Learner, LearnerFamily, LearningMethod, SettingSearch};
use crate::learn::core::normal::compute_upper_quantile;
use crate::learn::core::score::CountScore;
use crate::learn::merge::criteria::alergia::{ALPHA, ALPHA_SEARCH};
use crate::learn::merge::criterion::{Criterion, MergeFitter, TestOutcome};
use crate::learn::merge::explanation::TestExplanation;
use crate::learn::merge::options::{SHARED_SETTINGS, T0};
use crate::learn::merge::proposal::{FoldChange, MergeProposal};

/// With shortcuts, a trial fold is aborted when G exceeds the critical value by this much.
const ABORT_MARGIN: f64 = 20.0;

pub static LEARNER: Learner = Learner {
    name: "likelihood-ratio",
    title: "Likelihood ratio",
    summary: "Merges two states unless a χ² test finds the loss in likelihood significant. It makes one \
              test for the whole fold, whereas ALERGIA makes one for each event.",
    family: LearnerFamily::Merging,
    presets: &[],
    settings: &[&[ALPHA, T0], SHARED_SETTINGS],
    method: LearningMethod::Direct(DirectMethod {
        fitter: &MergeFitter(|corpus, settings| {
            let likelihood = CountScore::likelihood(corpus.strings().total_event_count());
            Ok(Box::new(LikelihoodRatio {
                likelihood,
                critical_z: compute_upper_quantile(settings.get(&ALPHA)),
            }))
        }),
        search: Some(SettingSearch {
            list_candidates: |_| vec![1e-12, 1e-6, 0.001, 0.01, 0.05, 0.2, 0.5],
            ..ALPHA_SEARCH
        }),
    }),
};

struct LikelihoodRatio {
    likelihood: CountScore,
    /// The standard normal value that is exceeded with probability α.
    critical_z: f64,
}

/// Returns the G statistic, which is twice the loss in log-likelihood.
fn compute_deviance(change: &FoldChange) -> f64 {
    (-2.0 * change.gain).max(0.0)
}

impl LikelihoodRatio {
    /// Returns the upper α quantile of χ² by the Wilson–Hilferty approximation, which is fast enough to
    /// evaluate after every pair of a fold.
    fn compute_critical_value(&self, change: &FoldChange) -> f64 {
        let degrees_of_freedom = change.removed_parameter_count.max(1) as f64;
        let variance = 2.0 / (9.0 * degrees_of_freedom);
        let cube_root = (1.0 - variance + self.critical_z * variance.sqrt()).max(0.0);
        degrees_of_freedom * cube_root * cube_root * cube_root
    }

    fn should_abort(&self) -> impl Fn(&FoldChange) -> bool {
        |change| compute_deviance(change) > self.compute_critical_value(change) + ABORT_MARGIN
    }
}

impl Criterion for LikelihoodRatio {
    fn evaluate_merge(&mut self, proposal: &mut MergeProposal) -> TestOutcome {
        let change = proposal.score_fold(&self.likelihood, self.should_abort());
        TestOutcome::from_compatibility(
            change.is_some_and(|change| compute_deviance(&change) < self.compute_critical_value(&change)),
        )
    }

    fn explain_merge(&mut self, proposal: &mut MergeProposal) -> TestExplanation {
        let fold = proposal.trace_fold(&self.likelihood, self.should_abort());
        let (deviance, critical_value) =
            (compute_deviance(&fold.change), self.compute_critical_value(&fold.change));
        TestExplanation::LikelihoodRatio { fold, deviance, critical_value }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn critical_values_match_chi_square_tables() {
        for (alpha, parameter_count, expected) in
            [(0.05, 1, 3.841), (0.05, 10, 18.307), (0.01, 5, 15.086), (0.001, 100, 149.449)]
        {
            let test = LikelihoodRatio {
                likelihood: CountScore::likelihood(0),
                critical_z: compute_upper_quantile(alpha),
            };
            let critical_value = test.compute_critical_value(&FoldChange {
                removed_parameter_count: parameter_count,
                ..FoldChange::default()
            });
            assert!(
                (critical_value / expected - 1.0).abs() < 0.03,
                "got {critical_value}, expected {expected}"
            );
        }
    }
}
