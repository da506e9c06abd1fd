//! The evidence (marginal likelihood) as a merge criterion (paper, section 3.1). Bayesian merging uses it as its
//! test, and every merging learner uses it to rank red states and to place rare states.

use crate::automaton::pfa::State;
use crate::learn::core::score::CountScore;
use crate::learn::merge::criterion::{Criterion, TestOutcome};
use crate::learn::merge::explanation::TestExplanation;
use crate::learn::merge::frequency_automaton::{FoldPair, FrequencyAutomaton};
use crate::learn::merge::proposal::{FoldChange, MergeProposal, compute_pair_gain};
use crate::sample::corpus::Corpus;

/// With shortcuts, a trial fold is aborted when its total gain, in nats, falls below this value.
const MIN_FOLD_GAIN: f64 = -20.0;

/// Accepts a merge if the fold increases the evidence.
pub(crate) struct EvidenceCriterion(CountScore);

/// With shortcuts, a trial fold is also aborted when one pair gains less than this value, in nats.
///
/// This improves accuracy as well as speed, because the small gains of the many low-count pairs in long strings
/// could otherwise outweigh one clear difference. Two equivalent states lose x nats with a probability below
/// e⁻ˣ, so the limit decreases with the number of pairs, which keeps the total error rate to a few percent.
fn compute_min_pair_gain(change: &FoldChange) -> f64 {
    -5.0 - f64::from(change.removed_state_count.ilog2())
}

fn should_abort(change: &FoldChange) -> bool {
    change.last_pair_gain < compute_min_pair_gain(change) || change.gain < MIN_FOLD_GAIN
}

impl EvidenceCriterion {
    pub fn new(corpus: &Corpus, beta: f64) -> Self {
        let (symbol_count, event_count) =
            (corpus.alphabet().symbol_count(), corpus.strings().total_event_count());
        EvidenceCriterion(CountScore::evidence(beta, symbol_count, event_count))
    }

    /// Returns the gain from adding the counts of two states, without their successors.
    pub fn score_pair(&self, automaton: &FrequencyAutomaton, pair: FoldPair) -> f64 {
        compute_pair_gain(automaton, pair, &self.0).0
    }

    /// Returns the gain of the proposed merge, which may be negative. The fold is never aborted.
    pub fn score_merge(&self, proposal: &mut MergeProposal) -> f64 {
        proposal.score_fold(&self.0, |_| false).map_or(f64::NEG_INFINITY, |change| change.gain)
    }

    /// Compares the proposed merge of a rare state with its merge into `best_red`, which the learner chose.
    pub fn explain_rare_merge(&self, proposal: &mut MergeProposal, best_red: State) -> TestExplanation {
        let red = std::mem::replace(&mut proposal.red, best_red);
        let best_gain = self.score_merge(proposal);
        proposal.red = red;
        TestExplanation::RareState { fold: proposal.trace_fold(&self.0, |_| false), best_gain }
    }
}

impl Criterion for EvidenceCriterion {
    fn evaluate_merge(&mut self, proposal: &mut MergeProposal) -> TestOutcome {
        let gain = proposal.score_fold(&self.0, should_abort).map_or(0.0, |change| change.gain);
        TestOutcome::from_score(gain > 0.0, gain)
    }

    fn explain_merge(&mut self, proposal: &mut MergeProposal) -> TestExplanation {
        let fold = proposal.trace_fold(&self.0, should_abort);
        if fold.is_aborted && fold.change.gain > 0.0 {
            TestExplanation::EvidencePairLoss { min_pair_gain: compute_min_pair_gain(&fold.change), fold }
        } else {
            TestExplanation::Evidence(fold)
        }
    }
}
