//! A proposed merge, and the trial folds with which criteria score it.

use crate::automaton::pfa::State;
use crate::learn::core::score::CountScore;
use crate::learn::merge::frequency_automaton::{BlueState, FoldPair, FrequencyAutomaton};

/// Limits on the part of the blue subtree that a test examines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TraversalLimits {
    /// Subtrees whose root has fewer visits are skipped.
    pub min_visit_count: u64,
    /// The maximum number of pairs of states to examine.
    pub max_pair_count: usize,
}

impl TraversalLimits {
    pub const EXACT: TraversalLimits = TraversalLimits { min_visit_count: 0, max_pair_count: usize::MAX };
}

/// A candidate merge of a blue state into a red state.
pub(crate) struct MergeProposal<'a> {
    pub automaton: &'a mut FrequencyAutomaton,
    pub red: State,
    pub blue: BlueState,
    pub limits: TraversalLimits,
    /// The loop's work counter. A test adds the number of counts that it compared.
    pub work_count: &'a mut u64,
}

/// The effect of a trial fold on the score and on the size of the automaton.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FoldChange {
    /// The increase in the score, in nats.
    pub gain: f64,
    /// The contribution of the most recently folded pair to `gain`.
    pub last_pair_gain: f64,
    /// The number of states removed.
    pub removed_state_count: u64,
    /// The number of free parameters removed. Each pair removes one fewer than the number of distinct events
    /// in its two states.
    pub removed_parameter_count: u64,
}

impl MergeProposal<'_> {
    /// Folds, scores only the affected states, and undoes the fold. Returns `None` if `should_abort` returns
    /// true after any pair. Under `TraversalLimits::EXACT`, `should_abort` is not called.
    #[inline]
    pub fn score_fold(
        &mut self,
        score: &CountScore,
        should_abort: impl Fn(&FoldChange) -> bool,
    ) -> Option<FoldChange> {
        let is_exact = self.limits == TraversalLimits::EXACT;
        self.run_trial_fold(score, |_, _, change| is_exact || !should_abort(change))
    }

    /// Like `score_fold`, but also returns each pair's gain, and the partial result of an aborted fold.
    pub fn trace_fold(
        &mut self,
        score: &CountScore,
        should_abort: impl Fn(&FoldChange) -> bool,
    ) -> FoldTrace {
        let is_exact = self.limits == TraversalLimits::EXACT;
        let (mut pair_gains, mut last_change) = (Vec::new(), FoldChange::default());
        let final_change = self.run_trial_fold(score, |pair, gain, change| {
            pair_gains.push(PairGain { pair, gain });
            last_change = *change;
            is_exact || !should_abort(change)
        });
        FoldTrace { change: last_change, pair_gains, is_aborted: final_change.is_none() }
    }

    #[inline]
    fn run_trial_fold(
        &mut self,
        score: &CountScore,
        mut should_continue: impl FnMut(FoldPair, f64, &FoldChange) -> bool,
    ) -> Option<FoldChange> {
        let (log_length, limits, work_count) =
            (self.automaton.fold_log.len(), self.limits, &mut *self.work_count);
        let (mut change, mut is_aborted) = (FoldChange::default(), false);
        self.automaton.merge_partially(self.red, self.blue, limits.min_visit_count, |automaton, pair| {
            let (gain, event_count) = compute_pair_gain(automaton, pair, score);
            change.gain += gain;
            change.last_pair_gain = gain;
            change.removed_state_count += 1;
            change.removed_parameter_count += event_count - 1;
            *work_count += 2 + automaton.edges(pair.from).len() as u64;
            is_aborted = !should_continue(pair, gain, &change);
            !is_aborted && change.removed_state_count < limits.max_pair_count as u64
        });
        self.automaton.undo_merge(self.blue, log_length);
        (!is_aborted).then_some(change)
    }
}

/// A trial fold with the gain of each pair.
pub(crate) struct FoldTrace {
    pub change: FoldChange,
    pub pair_gains: Vec<PairGain>,
    pub is_aborted: bool,
}

/// Returns the gain from adding the counts of `from` to `into`, and the number of distinct events in the two
/// states.
#[inline]
pub(crate) fn compute_pair_gain(
    automaton: &FrequencyAutomaton,
    FoldPair { into, from }: FoldPair,
    score: &CountScore,
) -> (f64, u64) {
    let mut gain = -score.compute_total_change(automaton.visit_count(into), automaton.visit_count(from));
    let stop_counts = (automaton.stop_count(into), automaton.stop_count(from));
    let mut event_count = automaton.edges(into).len() as u64 + u64::from(stop_counts != (0, 0));
    if stop_counts.1 > 0 {
        gain += score.compute_event_change(stop_counts.0, stop_counts.1);
    }
    for edge in automaton.edges(from) {
        match automaton.edge(into, edge.symbol) {
            Some(into_edge) => gain += score.compute_event_change(into_edge.count, edge.count),
            None => event_count += 1,
        }
    }
    (gain, event_count)
}

/// The gain, in nats, from one pair of a trial fold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairGain {
    pub pair: FoldPair,
    pub gain: f64,
}
