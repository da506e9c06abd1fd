//! A recorded merging run, which can be positioned at any step.
//!
//! Only the decisions are stored. The automaton at a step and the values of its tests are recomputed on
//! request, by repeating or undoing merges.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::automaton::pfa::State;
use crate::error::merge::MergeError;
use crate::learn::core::learner::LearningMethod;
use crate::learn::core::score::CountScore;
use crate::learn::core::settings::Settings;
use crate::learn::merge::criterion::MergeFitter;
use crate::learn::merge::fit::start_merging;
use crate::learn::merge::frequency_automaton::FoldPair;
use crate::learn::merge::options::{Overrule, derive_t0, format_overrules};
use crate::learn::merge::proposal::compute_pair_gain;
use crate::learn::merge::red_blue::{MergeAction, MergeDecision, RedBlueMerger};
use crate::learn::registry::find_learner;
use crate::sample::corpus::Corpus;
use crate::view::graph::weighted_graph::{format_short_prefix, format_state_id};
use crate::view::merge_replay::reachability::Reachability;

/// A position in a replay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ReplayCursor {
    /// The number of completed steps.
    pub completed_step_count: u32,
    /// If the next step is a merge in progress, the number of pairs folded since its edge was redirected.
    #[cfg_attr(feature = "wasm", tsify(optional))]
    pub folded_pair_count: Option<u32>,
}

/// A state with the id and label under which the graph displays it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct NamedState {
    pub id: State,
    pub label: String,
}

/// The kind of action that a step took on its blue state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum DecisionKind {
    Merge,
    Promote,
    Withdraw,
}

impl From<MergeAction> for DecisionKind {
    fn from(action: MergeAction) -> DecisionKind {
        match action {
            MergeAction::Merge(_) => DecisionKind::Merge,
            MergeAction::Promote => DecisionKind::Promote,
            MergeAction::Withdraw => DecisionKind::Withdraw,
        }
    }
}

/// The size and fit of the automaton after a step.
#[derive(Clone, Copy)]
pub(crate) struct StepTotals {
    /// The number of pairs folded so far. Each removed one state.
    pub(super) folded_pair_count: usize,
    pub(super) red_count: usize,
    pub(super) log_likelihood: f64,
}

/// A recorded run of a merging learner. Steps are counted from 1.
pub struct MergeReplay {
    pub(super) corpus: Corpus,
    pub(super) merger: RedBlueMerger,
    pub(super) decisions: Vec<MergeDecision>,
    /// The totals before the first step, and after each step.
    pub(super) step_totals: Vec<StepTotals>,
    /// For each state that is eventually promoted, its index in the order of promotion.
    pub(super) red_indices: FxHashMap<State, u32>,
    /// For each state that is ever blue, the step that decides its action.
    pub(super) decision_steps: FxHashMap<State, u32>,
    pub(super) event_count: u64,
    /// The current position of `merger`'s automaton.
    pub(super) cursor: ReplayCursor,
    /// During a merge in progress, the stack of pairs that remain to be folded, with the next pair last.
    pub(super) pending_pairs: Vec<FoldPair>,
    /// Cached for the current cursor by the first graph query.
    pub(super) reachability: Option<Reachability>,
}

impl MergeReplay {
    /// Repeats a run of `learner` with the settings that its model records.
    pub fn record(corpus: &Corpus, learner: &str, settings: &Settings) -> Result<MergeReplay> {
        let learner = find_learner(learner)?;
        let method = match &learner.method {
            LearningMethod::Direct(method) => {
                MergeFitter::from_method(method).map(|fitter| (fitter, &method.search))
            }
            LearningMethod::Rounds(_) => None,
        };
        let Some((MergeFitter(criterion), search)) = method else {
            return Err(MergeError::UnsupportedReplayLearner { learner: learner.name.into() }.into());
        };
        let settings = derive_t0(learner.resolve_settings(settings)?);
        if let Some(search) = search.as_ref().filter(|search| !settings.0.contains_key(search.setting.name)) {
            return Err(MergeError::MissingReplaySetting { setting: search.setting.name.into() }.into());
        }
        let (mut merger, corpus) = start_merging(*criterion, corpus, &settings)?;
        let (mut decisions, mut log_lengths) = (Vec::new(), vec![0]);
        while let Some(decision) = merger.run_step() {
            decisions.push(decision);
            log_lengths.push(merger.automaton.fold_log.len());
        }
        // Undo all merges, so that `compute_step_totals` can repeat them while it tracks the likelihood.
        for (decision, &log_length) in decisions.iter().zip(&log_lengths).rev() {
            merger.automaton.undo_merge(decision.blue, log_length);
        }
        let event_count = corpus.strings().total_event_count();
        Ok(MergeReplay {
            step_totals: compute_step_totals(&mut merger, &decisions, event_count),
            cursor: ReplayCursor { completed_step_count: decisions.len() as u32, folded_pair_count: None },
            red_indices: merger.reds().iter().copied().zip(0..).collect(),
            decision_steps: decisions.iter().map(|decision| decision.blue.state).zip(1..).collect(),
            corpus: corpus.into_owned(),
            merger,
            decisions,
            event_count,
            pending_pairs: Vec::new(),
            reachability: None,
        })
    }

    pub fn step_count(&self) -> u32 {
        self.decisions.len() as u32
    }

    /// Returns the value of the `overrule` setting that makes `step` merge into the red state at `red_index`,
    /// or promote if that is `None`. Overrules of later steps are removed, because those steps will change.
    pub fn add_overrule(&self, step: u32, red_index: Option<u32>) -> Result<String> {
        let (index, decision) = self.get_decision(step)?;
        let mut overrules = self.merger.options.overrules.clone();
        overrules.split_off(&index);
        let action = red_index
            .and_then(|red_index| self.merger.reds().get(red_index as usize))
            .map_or(MergeAction::Promote, |&red| MergeAction::Merge(red));
        if action != decision.proposed_action {
            overrules.insert(
                index,
                red_index.map_or(Overrule::Promote, |red_index| Overrule::Merge(red_index as usize)),
            );
        }
        Ok(format_overrules(&overrules))
    }

    /// Returns the value of the `overrule` setting without the overrules of `step` and all later steps.
    pub fn remove_overrules(&self, step: u32) -> Result<String> {
        let mut overrules = self.merger.options.overrules.clone();
        overrules.split_off(&self.get_decision(step)?.0);
        Ok(format_overrules(&overrules))
    }

    pub(super) fn get_decision(&self, step: u32) -> Result<(usize, MergeDecision)> {
        let index = (step as usize).wrapping_sub(1);
        let decision = self
            .decisions
            .get(index)
            .ok_or(MergeError::StepOutOfRange { step, step_count: self.step_count() })?;
        Ok((index, decision.clone()))
    }

    /// Repeats or undoes merges until the automaton is at `cursor`, which is clamped to the last step.
    pub(super) fn seek(&mut self, cursor: ReplayCursor) {
        let target_step_count = cursor.completed_step_count.min(self.step_count()) as usize;
        let cursor = ReplayCursor { completed_step_count: target_step_count as u32, ..cursor };
        if cursor == self.cursor {
            return;
        }
        let automaton = &mut self.merger.automaton;
        let completed_step_count = self.cursor.completed_step_count as usize;
        let started_step_count = (completed_step_count
            + usize::from(self.cursor.folded_pair_count.is_some()))
        .min(self.decisions.len());
        for index in (target_step_count.min(completed_step_count)..started_step_count).rev() {
            automaton.undo_merge(self.decisions[index].blue, self.step_totals[index].folded_pair_count);
        }
        for decision in &self.decisions[target_step_count.min(completed_step_count)..target_step_count] {
            if let MergeAction::Merge(red) = decision.action {
                automaton.merge(red, decision.blue);
            }
        }
        self.pending_pairs.clear();
        if let (Some(&MergeDecision { action: MergeAction::Merge(red), blue, .. }), Some(pair_count)) =
            (self.decisions.get(target_step_count), cursor.folded_pair_count)
        {
            self.pending_pairs = automaton.begin_merge(red, blue, pair_count as usize);
        }
        (self.cursor, self.reachability) = (cursor, None);
    }

    /// Maps a state of the prefix tree to its id in the graph. A state that is eventually promoted has its
    /// number in the finished model, so that the replay and the model use the same ids.
    pub(super) fn get_display_id(&self, state: State) -> State {
        self.red_indices.get(&state).copied().unwrap_or(state + self.red_indices.len() as State)
    }

    /// The inverse of `get_display_id`.
    pub(super) fn get_tree_state(&self, id: State) -> State {
        self.merger.reds().get(id as usize).copied().unwrap_or_else(|| id - self.red_indices.len() as State)
    }

    pub(super) fn name_state(&self, state: State) -> NamedState {
        self.name_state_after(self.cursor.completed_step_count, state)
    }

    /// Labels a state with its prefix, if that is short. Otherwise a red state is labelled with its id, and a
    /// blue state with the step that decides it, so that the label does not reveal a later promotion.
    pub(super) fn name_state_after(&self, completed_step_count: u32, state: State) -> NamedState {
        let (id, prefix) =
            (self.get_display_id(state), self.merger.automaton.prefixes.prefix(state, self.corpus.strings()));
        let format_fallback_label = || match self.decision_steps.get(&state) {
            _ if (id as usize) < self.step_totals[completed_step_count as usize].red_count => {
                format_state_id(id)
            }
            Some(step) => format!("#{step}"),
            None => format!("t{state}"),
        };
        NamedState {
            id,
            label: format_short_prefix(prefix, self.corpus.alphabet()).unwrap_or_else(format_fallback_label),
        }
    }
}

/// Repeats `decisions`, starting from the prefix tree, and returns the totals before the first and after
/// each.
fn compute_step_totals(
    merger: &mut RedBlueMerger,
    decisions: &[MergeDecision],
    event_count: u64,
) -> Vec<StepTotals> {
    let (automaton, score) = (&mut merger.automaton, CountScore::likelihood(event_count));
    let score_state = |state| {
        score.score_counts(
            automaton.edges(state).iter().map(|edge| edge.count).chain([automaton.stop_count(state)]),
        )
    };
    let mut totals = StepTotals {
        folded_pair_count: 0,
        red_count: 1,
        log_likelihood: (0..automaton.tree_size() as State).map(score_state).sum(),
    };
    let mut step_totals = vec![totals];
    for decision in decisions {
        if let MergeAction::Merge(red) = decision.action {
            automaton.merge_partially(red, decision.blue, 0, |automaton, pair| {
                totals.log_likelihood += compute_pair_gain(automaton, pair, &score).0;
                true
            });
        }
        totals.folded_pair_count = automaton.fold_log.len();
        totals.red_count += usize::from(decision.action == MergeAction::Promote);
        step_totals.push(totals);
    }
    step_totals
}
