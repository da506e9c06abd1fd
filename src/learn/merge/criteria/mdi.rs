//! MDI (book, section 16.7): two states are merged if the loss in log-likelihood, per string and per removed
//! state, is less than α.
//!
//! The score in Algorithm 16.9 does not work as printed, so this file implements the original criterion of
//! Thollard, Dupont and de la Higuera.

use strum::{EnumString, VariantNames};

use crate::learn::core::learner::{DirectMethod, Learner, LearnerFamily, LearningMethod, SettingSearch};
use crate::learn::core::score::CountScore;
use crate::learn::core::settings::{Setting, SettingKind};
use crate::learn::merge::criterion::{Criterion, MergeFitter, TestOutcome};
use crate::learn::merge::explanation::TestExplanation;
use crate::learn::merge::options::{SHARED_SETTINGS, T0, textbook_preset};
use crate::learn::merge::proposal::{FoldChange, MergeProposal};
use crate::sample::corpus::Corpus;

/// With shortcuts, a trial fold is aborted when its loss exceeds the allowed loss by this many nats.
const ABORT_MARGIN: f64 = 4.0;

const ALPHA: Setting = Setting {
    name: "alpha",
    label: "α",
    help: "The maximum loss in log-likelihood, in nats per string, for each state that a merge removes. A \
           larger α keeps fewer states. If unset, it is chosen on held-out strings.",
    kind: SettingKind::Real { min: 0.0, max: 1e6 },
    default: None,
    advanced: false,
};

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
enum Threshold {
    Fixed,
    Shrinking,
}

const THRESHOLD: Setting = Setting {
    name: "threshold",
    label: "Threshold",
    help: "With fixed, α is the same for all states. With shrinking, the test is stricter for states with \
           more data: for a state that n > t₀ strings reach, α is divided by 1 + ln(n / t₀).",
    kind: SettingKind::Choice { options: Threshold::VARIANTS },
    default: Some("fixed"),
    advanced: true,
};

pub static LEARNER: Learner = Learner {
    name: "mdi",
    title: "MDI",
    summary: "Merges two states if the loss in likelihood is small relative to the number of states \
              removed. Its α sets the trade-off between size and fit directly.",
    family: LearnerFamily::Merging,
    presets: textbook_preset![("alpha", "0.001")],
    settings: &[&[ALPHA, T0, THRESHOLD], SHARED_SETTINGS],
    method: LearningMethod::Direct(DirectMethod {
        fitter: &MergeFitter(|corpus, settings| {
            let is_shrinking = settings.get::<Threshold>(&THRESHOLD) == Threshold::Shrinking;
            Ok(Box::new(Mdi {
                likelihood: CountScore::likelihood(corpus.strings().total_event_count()),
                string_count: corpus.strings().total_string_count() as f64,
                alpha: settings.get(&ALPHA),
                shrinking_t0: is_shrinking.then(|| settings.get::<f64>(&T0).max(1.0)),
            }))
        }),
        search: Some(SettingSearch {
            setting: ALPHA,
            list_candidates: list_alpha_candidates,
            default_index: 3,
        }),
    }),
};

/// Merging equivalent states loses a few nats per state at any sample size, so the candidates are such losses
/// divided by the string count, rounded to two significant digits.
fn list_alpha_candidates(corpus: &Corpus) -> Vec<f64> {
    let to_alpha = |nats: f64| format!("{:.1e}", nats / corpus.strings().total_string_count() as f64).parse();
    [16.0, 11.0, 8.0, 5.6, 4.0, 2.8, 2.0, 1.4, 1.0, 0.7, 0.5].into_iter().flat_map(to_alpha).collect()
}

struct Mdi {
    likelihood: CountScore,
    string_count: f64,
    alpha: f64,
    /// The value of t₀, if the threshold shrinks with the visit count.
    shrinking_t0: Option<f64>,
}

impl Mdi {
    /// Returns the threshold for the proposed blue state.
    fn compute_alpha(&self, proposal: &MergeProposal) -> f64 {
        let visit_count = proposal.automaton.visit_count(proposal.blue.state) as f64;
        self.alpha / self.shrinking_t0.map_or(1.0, |t0| 1.0 + libm::log((visit_count / t0).max(1.0)))
    }

    fn compute_cost(&self, change: &FoldChange) -> f64 {
        (-change.gain).max(0.0) / self.string_count / change.removed_state_count as f64
    }

    /// Aborts a fold whose loss is far above the limit, because the remaining pairs rarely compensate for it.
    fn should_abort(&self, alpha: f64) -> impl Fn(&FoldChange) -> bool {
        move |change| {
            -change.gain > alpha * self.string_count * change.removed_state_count as f64 + ABORT_MARGIN
        }
    }
}

impl Criterion for Mdi {
    fn evaluate_merge(&mut self, proposal: &mut MergeProposal) -> TestOutcome {
        let alpha = self.compute_alpha(proposal);
        let change = proposal.score_fold(&self.likelihood, self.should_abort(alpha));
        let cost = change.map_or(f64::INFINITY, |change| self.compute_cost(&change));
        TestOutcome::from_score(cost < alpha, -cost)
    }

    fn explain_merge(&mut self, proposal: &mut MergeProposal) -> TestExplanation {
        let alpha = self.compute_alpha(proposal);
        let fold = proposal.trace_fold(&self.likelihood, self.should_abort(alpha));
        let cost = self.compute_cost(&fold.change);
        TestExplanation::Mdi { fold, cost, alpha, string_count: self.string_count as u64 }
    }
}
