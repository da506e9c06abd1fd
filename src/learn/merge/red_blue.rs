//! The red-blue loop (book, Algorithms 16.6, 16.8 and 16.10), which every merging learner runs.

use crate::automaton::pfa::State;
use crate::learn::merge::criterion::{Criterion, TestOutcome};
use crate::learn::merge::evidence::EvidenceCriterion;
use crate::learn::merge::frequency_automaton::{BlueState, FrequencyAutomaton};
use crate::learn::merge::frontier::Frontier;
use crate::learn::merge::options::{MergeOptions, Overrule, RareStatePolicy, RedSelection, ShortcutMode};
use crate::learn::merge::proposal::{MergeProposal, TraversalLimits};
use crate::sample::corpus::Corpus;

/// Under `ShortcutMode::Auto`, prefix trees with at most this many states are tested exactly.
const MAX_EXACT_TREE_SIZE: usize = 1000;
/// With shortcuts, subtrees whose root has fewer visits than this are not tested.
const MIN_TESTED_SUBTREE_VISITS: u64 = 5;
/// With shortcuts, a test examines four pairs of states per visit of the blue state, up to about this many.
const MAX_TESTED_PAIRS: u64 = 2048;
/// The work budget is the number of counts that tests may compare before the loop switches to shortlists. It
/// is the base, plus an amount for each state of the prefix tree.
const BASE_WORK_BUDGET: u64 = 16_000_000;
const WORK_BUDGET_PER_STATE: u64 = 24;
/// Over budget, a blue state is tested against this many of the earliest red states, this many recent targets
/// of its symbol, and its parent.
const SHORTLIST_LENGTH: usize = 4;
/// Over budget, a test examines one pair of states per visit of the blue state, up to about this many.
const MAX_PAIRS_OVER_BUDGET: u64 = 22;
/// The Dirichlet prior β of the evidence that ranks red states.
const RANKING_BETA: f64 = 0.5;

/// The action taken on a blue state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MergeAction {
    Merge(State),
    Promote,
    /// Keep the state and its subtree without testing them (book, section 16.3.7).
    Withdraw,
}

/// The record of one iteration of the loop.
#[derive(Clone, Debug)]
pub(crate) struct MergeDecision {
    pub blue: BlueState,
    pub action: MergeAction,
    /// The learner's own choice. It differs from `action` if the step was overruled.
    pub proposed_action: MergeAction,
    /// Whether the blue state had fewer than t₀ visits, so that the test was not applied.
    pub is_rare: bool,
    pub limits: TraversalLimits,
    /// The only red states that were considered, if the work budget was exceeded.
    pub shortlist: Option<Vec<State>>,
}

pub(crate) struct RedBlueMerger {
    pub automaton: FrequencyAutomaton,
    pub criterion: Box<dyn Criterion>,
    /// Ranks the red states for a rare blue state, and for criteria that return no score.
    pub evidence: EvidenceCriterion,
    pub options: MergeOptions,
    frontier: Frontier,
    /// For each symbol, the red states that were most recently made its target, newest first.
    recent_reds_by_symbol: Vec<Vec<State>>,
    /// Under `RareStatePolicy::Pool`, the state into which rare states are merged.
    pool_state: Option<State>,
    step_count: usize,
    work_count: u64,
}

impl RedBlueMerger {
    pub fn new(corpus: &Corpus, criterion: Box<dyn Criterion>, options: MergeOptions) -> Self {
        let automaton = FrequencyAutomaton::from_strings(corpus.strings());
        RedBlueMerger {
            frontier: Frontier::new(&automaton, options.blue_order, options.t0),
            automaton,
            criterion,
            evidence: EvidenceCriterion::new(corpus, RANKING_BETA),
            options,
            recent_reds_by_symbol: vec![Vec::new(); corpus.alphabet().symbol_count()],
            pool_state: None,
            step_count: 0,
            work_count: 0,
        }
    }

    /// The red states, in order of promotion.
    pub fn reds(&self) -> &[State] {
        &self.frontier.reds
    }

    /// Runs all remaining steps. The fold log is cleared after each, so the merges cannot be undone.
    pub fn run_to_completion(&mut self) {
        while self.run_step().is_some() {
            self.automaton.fold_log.clear();
        }
    }

    /// Merges, promotes or withdraws the next blue state. Returns `None` if no blue state is left.
    pub fn run_step(&mut self) -> Option<MergeDecision> {
        let blue = self.frontier.pop_blue()?;
        let decision = self.decide_action(blue);
        match decision.action {
            MergeAction::Merge(red) => {
                let log_length = self.automaton.fold_log.len();
                self.automaton.merge(red, blue);
                self.frontier.update_after_merge(&self.automaton, log_length);
                self.record_transition_target(blue, red);
            }
            MergeAction::Promote => {
                self.frontier.promote(&self.automaton, blue.state);
                self.record_transition_target(blue, blue.state);
                if decision.is_rare && self.options.rare_state_policy == RareStatePolicy::Pool {
                    self.pool_state.get_or_insert(blue.state);
                }
            }
            MergeAction::Withdraw => {}
        }
        self.step_count += 1;
        Some(decision)
    }

    fn decide_action(&mut self, blue: BlueState) -> MergeDecision {
        let visit_count = self.automaton.visit_count(blue.state);
        let is_rare = visit_count < self.options.t0 || self.pool_state.is_some();
        let (limits, is_over_budget) = self.compute_limits(visit_count);
        let shortlist = is_over_budget.then(|| self.build_shortlist(blue));
        let proposed_action = match self.options.rare_state_policy {
            RareStatePolicy::Keep if is_rare => MergeAction::Withdraw,
            // The first rare state is promoted, and all remaining blue states are merged into it.
            RareStatePolicy::Pool if is_rare => {
                self.pool_state.map_or(MergeAction::Promote, MergeAction::Merge)
            }
            _ => self
                .find_red(blue, is_rare, limits, shortlist.as_deref())
                .map_or(MergeAction::Promote, MergeAction::Merge),
        };
        let action = match self.options.overrules.get(&self.step_count) {
            Some(Overrule::Promote) => MergeAction::Promote,
            Some(&Overrule::Merge(red_index)) => {
                self.reds().get(red_index).map_or(proposed_action, |&red| MergeAction::Merge(red))
            }
            None => proposed_action,
        };
        MergeDecision { blue, action, proposed_action, is_rare, limits, shortlist }
    }

    /// Returns the limits for testing a blue state with `visit_count` visits, and whether the work budget is
    /// exceeded.
    fn compute_limits(&self, visit_count: u64) -> (TraversalLimits, bool) {
        let tree_size = self.automaton.tree_size();
        let is_over_budget = self.work_count > BASE_WORK_BUDGET + WORK_BUDGET_PER_STATE * tree_size as u64;
        match self.options.shortcuts {
            ShortcutMode::Off => (TraversalLimits::EXACT, false),
            ShortcutMode::Auto if tree_size <= MAX_EXACT_TREE_SIZE && !is_over_budget => {
                (TraversalLimits::EXACT, false)
            }
            _ => {
                // The minimum scales with `visit_count`, so that a low-count subtree is not skipped entirely.
                let min_visit_count = (visit_count / 8).clamp(1, MIN_TESTED_SUBTREE_VISITS);
                let max_pair_count = if is_over_budget {
                    visit_count.min(MAX_PAIRS_OVER_BUDGET) + 2
                } else {
                    visit_count.min(MAX_TESTED_PAIRS / 4) * 4 + 8
                } as usize;
                (TraversalLimits { min_visit_count, max_pair_count }, is_over_budget)
            }
        }
    }

    /// Returns the red state to merge `blue` into, or `None` if no red state passes the test.
    fn find_red(
        &mut self,
        blue: BlueState,
        is_rare: bool,
        limits: TraversalLimits,
        shortlist: Option<&[State]>,
    ) -> Option<State> {
        let mut best_candidate: Option<(f64, State)> = None;
        let mut unscored_reds = Vec::new();
        let reds = shortlist.unwrap_or(&self.frontier.reds);
        let mut proposal = MergeProposal {
            automaton: &mut self.automaton,
            red: 0,
            blue,
            limits,
            work_count: &mut self.work_count,
        };
        let mut update_best = |score: f64, red: State| {
            if best_candidate.is_none_or(|(best_score, _)| score > best_score) {
                best_candidate = Some((score, red));
            }
        };
        for &red in reds {
            proposal.red = red;
            let outcome = if is_rare {
                TestOutcome::from_compatibility(self.criterion.allows_merge(&proposal))
            } else {
                self.criterion.evaluate_merge(&mut proposal)
            };
            match outcome {
                TestOutcome::Reject => {}
                _ if !is_rare && self.options.red_selection == RedSelection::First => return Some(red),
                TestOutcome::Accept => unscored_reds.push(red),
                TestOutcome::Score(score) => update_best(score, red),
            }
        }
        if let [only_red] = unscored_reds[..] {
            return Some(only_red);
        }
        for red in unscored_reds {
            proposal.red = red;
            update_best(self.evidence.score_merge(&mut proposal), red);
        }
        best_candidate.map(|(_, red)| red)
    }

    fn build_shortlist(&self, blue: BlueState) -> Vec<State> {
        let mut reds: Vec<State> = self.reds().iter().copied().take(SHORTLIST_LENGTH).collect();
        for &red in self.recent_reds_by_symbol[usize::from(blue.symbol)].iter().chain([&blue.parent]) {
            if !reds.contains(&red) {
                reds.push(red);
            }
        }
        reds
    }

    fn record_transition_target(&mut self, blue: BlueState, red: State) {
        let reds = &mut self.recent_reds_by_symbol[usize::from(blue.symbol)];
        reds.retain(|&other| other != red);
        reds.insert(0, red);
        reds.truncate(SHORTLIST_LENGTH);
    }
}
