//! The report of one step: its decision, and each of its tests with their values.

use std::cmp::Reverse;

use serde::Serialize;

use crate::Result;
use crate::automaton::pfa::State;
use crate::learn::merge::criterion::TestOutcome;
use crate::learn::merge::frequency_automaton::FoldPair;
use crate::learn::merge::options::{RareStatePolicy, RedSelection};
use crate::learn::merge::proposal::{MergeProposal, PairGain};
use crate::learn::merge::red_blue::{MergeAction, MergeDecision};
use crate::view::merge_replay::description::{IntervalComparison, TestStatistic, describe_test};
use crate::view::merge_replay::replay::{DecisionKind, MergeReplay, NamedState, ReplayCursor};

/// The maximum number of tests in a step report.
const MAX_LISTED_TRIALS: usize = 12;
/// The number of pairs whose gains a test lists individually, if it has to omit some.
const MAX_LISTED_PAIRS: usize = 4;

/// The test of a step's blue state against one red state.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct MergeTrial {
    pub red: NamedState,
    pub passed: bool,
    /// The test's rule as a sentence, which does not reveal the outcome.
    pub rule: &'static str,
    pub statistic: TestStatistic,
    /// The formula of the statistic, or the event, string or language at which it was measured.
    pub derivation: String,
    /// For tests that compare probabilities: the deciding comparison, then others.
    pub comparisons: Vec<IntervalComparison>,
    /// For tests that score a fold: the labels and gains, in nats, of the pairs with the largest absolute
    /// gains, followed by the sum of the others.
    pub gains: Vec<(String, f64)>,
    /// The gain in evidence, if it was used to choose among several red states that passed.
    #[cfg_attr(feature = "wasm", tsify(optional))]
    pub evidence: Option<f64>,
}

/// The decision and the tests of one step.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct StepReport {
    pub step: u32,
    pub blue: NamedState,
    /// The number of times that strings reach the blue state.
    pub visit_count: u64,
    /// The source of the blue state's incoming edge, whose label is `symbol`.
    pub parent: NamedState,
    pub symbol: String,
    /// The value of t₀, if the blue state is rare.
    #[cfg_attr(feature = "wasm", tsify(optional))]
    pub rare_threshold: Option<u64>,
    pub kind: DecisionKind,
    /// The red state that the blue state was merged into.
    #[cfg_attr(feature = "wasm", tsify(optional))]
    pub red: Option<NamedState>,
    pub overruled: bool,
    /// The tests, sorted by the id of the red state. If there are too many, those of the red states most
    /// similar to the blue state are listed.
    pub trials: Vec<MergeTrial>,
    /// The index in `trials` of the learner's choice or, if no test passed, of the closest rejection.
    pub deciding_index: usize,
    /// The index in `trials` of the rejected test whose statistic is closest to its limit.
    #[cfg_attr(feature = "wasm", tsify(optional))]
    pub closest_rejection_index: Option<usize>,
    /// The number of red states before the step.
    pub red_count: usize,
    /// The number of red states that were tested.
    pub tested_count: usize,
    /// The number of red states that passed the test.
    pub passed_count: usize,
    /// The number of pairs that the merge folded. Each removed one state.
    pub pair_count: usize,
    /// The number of states after the step.
    pub state_count: usize,
}

impl MergeReplay {
    /// Repeats the tests of `step` and reports their values.
    pub fn report_step(&mut self, step: u32) -> Result<StepReport> {
        self.report_step_with_limit(step, MAX_LISTED_TRIALS)
    }

    /// Like `report_step`, but lists at most `max_trial_count` tests.
    pub fn report_step_with_limit(&mut self, step: u32, max_trial_count: usize) -> Result<StepReport> {
        let (index, decision) = self.get_decision(step)?;
        self.seek(ReplayCursor { completed_step_count: step - 1, folded_pair_count: None });
        let (totals_before, totals_after) = (self.step_totals[index], self.step_totals[index + 1]);
        let mut outcomes = self.repeat_tests(&decision, totals_before.red_count);
        let (tested_count, passed_count) =
            (outcomes.len(), outcomes.iter().filter(|(_, outcome)| *outcome != TestOutcome::Reject).count());
        let is_chosen = |red: State| {
            (decision.proposed_action == MergeAction::Merge(red), decision.action == MergeAction::Merge(red))
        };
        // List the chosen red state first, then those that passed, each group in order of decreasing
        // similarity to the blue state.
        let compute_similarity = |into| {
            self.merger
                .evidence
                .score_pair(&self.merger.automaton, FoldPair { into, from: decision.blue.state })
        };
        outcomes.sort_by_cached_key(|&(red, outcome)| {
            Reverse((is_chosen(red), outcome != TestOutcome::Reject, (compute_similarity(red) * 1e3) as i64))
        });
        let is_ranked = passed_count > 1 && !decision.is_rare;
        let describe =
            |&(red, outcome): &(State, TestOutcome)| self.describe_trial(&decision, red, outcome, is_ranked);
        let mut trials: Vec<MergeTrial> = outcomes.iter().take(max_trial_count).map(describe).collect();
        let compute_margin = |trial: &&MergeTrial| (trial.statistic.value - trial.statistic.limit).abs();
        let rejected_trials = trials.iter().filter(|trial| !trial.passed);
        let closest_rejected_id = rejected_trials
            .min_by(|left, right| compute_margin(left).total_cmp(&compute_margin(right)))
            .map(|trial| trial.red.id);
        let chosen_id = trials.first().filter(|first| first.passed).map(|trial| trial.red.id);
        trials.sort_by_key(|trial| trial.red.id);
        let find_trial_index = |red: Option<State>| trials.iter().position(|trial| Some(trial.red.id) == red);
        let blue = decision.blue;
        Ok(StepReport {
            step,
            blue: self.name_state(blue.state),
            visit_count: self.merger.automaton.visit_count(blue.state),
            parent: self.name_state(blue.parent),
            symbol: self.corpus.alphabet().name(blue.symbol).into(),
            rare_threshold: decision.is_rare.then_some(self.merger.options.t0),
            kind: decision.action.into(),
            red: self.name_merge_target(&decision),
            overruled: decision.action != decision.proposed_action,
            deciding_index: find_trial_index(chosen_id.or(closest_rejected_id)).unwrap_or(0),
            closest_rejection_index: find_trial_index(closest_rejected_id),
            trials,
            red_count: totals_before.red_count,
            tested_count,
            passed_count,
            pair_count: totals_after.folded_pair_count - totals_before.folded_pair_count,
            state_count: self.merger.automaton.tree_size() - totals_after.folded_pair_count,
        })
    }

    pub(super) fn name_merge_target(&self, decision: &MergeDecision) -> Option<NamedState> {
        if let MergeAction::Merge(red) = decision.action {
            Some(self.name_state_after(self.step_count(), red))
        } else {
            None
        }
    }

    /// Repeats the tests that the loop made for `decision`, and returns each red state with its outcome.
    fn repeat_tests(&mut self, decision: &MergeDecision, red_count: usize) -> Vec<(State, TestOutcome)> {
        let merger = &mut self.merger;
        if decision.is_rare && merger.options.rare_state_policy != RareStatePolicy::Fold {
            return Vec::new();
        }
        let mut outcomes = Vec::new();
        for red in decision.shortlist.clone().unwrap_or_else(|| merger.reds()[..red_count].to_vec()) {
            let MergeDecision { blue, limits, is_rare, .. } = *decision;
            let mut proposal =
                MergeProposal { automaton: &mut merger.automaton, red, blue, limits, work_count: &mut 0 };
            if is_rare {
                let outcome =
                    TestOutcome::from_compatibility(decision.proposed_action == MergeAction::Merge(red));
                outcomes.extend(merger.criterion.allows_merge(&proposal).then_some((red, outcome)));
                continue;
            }
            let outcome = merger.criterion.evaluate_merge(&mut proposal);
            outcomes.push((red, outcome));
            if outcome != TestOutcome::Reject && merger.options.red_selection == RedSelection::First {
                break;
            }
        }
        outcomes
    }

    fn describe_trial(
        &mut self,
        decision: &MergeDecision,
        red: State,
        outcome: TestOutcome,
        is_ranked: bool,
    ) -> MergeTrial {
        let (merger, MergeDecision { blue, limits, .. }) = (&mut self.merger, decision);
        let mut proposal = MergeProposal {
            automaton: &mut merger.automaton,
            red,
            blue: *blue,
            limits: *limits,
            work_count: &mut 0,
        };
        let explanation = match (decision.is_rare, decision.proposed_action) {
            (true, MergeAction::Merge(best_red)) => {
                merger.evidence.explain_rare_merge(&mut proposal, best_red)
            }
            _ => merger.criterion.explain_merge(&mut proposal),
        };
        let description = describe_test(explanation, self.corpus.alphabet());
        let evidence =
            (is_ranked && outcome == TestOutcome::Accept).then(|| merger.evidence.score_merge(&mut proposal));
        MergeTrial {
            red: self.name_state(red),
            passed: outcome != TestOutcome::Reject,
            rule: description.rule,
            statistic: description.statistic,
            derivation: description.derivation,
            comparisons: description.comparisons,
            gains: self.list_largest_gains(description.pair_gains),
            evidence,
        }
    }

    fn list_largest_gains(&self, mut pairs: Vec<PairGain>) -> Vec<(String, f64)> {
        // The proposed pair stays first, and the others are sorted by decreasing absolute gain.
        pairs
            .get_mut(1..)
            .unwrap_or_default()
            .sort_by(|left, right| right.gain.abs().total_cmp(&left.gain.abs()));
        let omitted_pairs =
            if pairs.len() > MAX_LISTED_PAIRS + 1 { pairs.split_off(MAX_LISTED_PAIRS) } else { Vec::new() };
        let label_pair = |PairGain { pair, gain }| {
            (format!("{} into {}", self.name_state(pair.from).label, self.name_state(pair.into).label), gain)
        };
        let omitted_total = (!omitted_pairs.is_empty()).then(|| {
            (format!("{} more", omitted_pairs.len()), omitted_pairs.iter().map(|pair| pair.gain).sum())
        });
        pairs.into_iter().map(label_pair).chain(omitted_total).collect()
    }
}
