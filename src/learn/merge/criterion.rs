//! The interface between the red-blue loop and a merge test.

use crate::Result;
use crate::learn::core::settings::Settings;
use crate::learn::merge::explanation::TestExplanation;
use crate::learn::merge::proposal::MergeProposal;
use crate::sample::corpus::Corpus;

/// A test of whether two states may be merged. Every method leaves the automaton unchanged.
pub(crate) trait Criterion {
    fn evaluate_merge(&mut self, proposal: &mut MergeProposal) -> TestOutcome;

    /// Returns whether the merge satisfies the structural constraints, which also apply to rare states.
    fn allows_merge(&self, _proposal: &MergeProposal) -> bool {
        true
    }

    /// Repeats the test and returns its intermediate values. Only a replay calls this.
    fn explain_merge(&mut self, proposal: &mut MergeProposal) -> TestExplanation;
}

/// Creates a criterion from a run's resolved settings.
pub(crate) type CriterionFactory = fn(&Corpus, &Settings) -> Result<Box<dyn Criterion>>;

/// The fitter of a state-merging learner: the red-blue loop with the criterion that this factory creates.
pub(crate) struct MergeFitter(pub CriterionFactory);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TestOutcome {
    Reject,
    /// The states are compatible. Under `RedSelection::Best`, the gain in evidence ranks the merge.
    Accept,
    /// The states are compatible, and a higher score is a better merge.
    Score(f64),
}

impl TestOutcome {
    pub fn from_compatibility(is_compatible: bool) -> Self {
        if is_compatible { TestOutcome::Accept } else { TestOutcome::Reject }
    }

    pub fn from_score(is_compatible: bool, score: f64) -> Self {
        if is_compatible { TestOutcome::Score(score) } else { TestOutcome::Reject }
    }
}
