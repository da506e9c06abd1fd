//! An overview of a run: its size and fit by step, and a short summary of each decision.

use std::f64::consts::LN_2;

use serde::Serialize;

use crate::view::merge_replay::replay::{DecisionKind, MergeReplay};

/// The timeline has a point for each of this many first steps, and for about as many evenly spaced later
/// steps.
const PLOTTED_STEP_COUNT: usize = 200;

/// The size and fit of the automaton after a step.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TimelinePoint {
    pub step: usize,
    pub state_count: usize,
    pub red_count: usize,
    /// The cross-entropy on the training strings, without smoothing.
    pub bits_per_symbol: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    pub step_count: usize,
    pub merge_count: usize,
    pub withdrawal_count: usize,
    pub promotion_count: usize,
    /// The steps that promote a state, thinned to at most one for each plotted interval.
    pub promotion_steps: Vec<usize>,
    pub overruled_steps: Vec<usize>,
    /// The points from step 0, which is the prefix tree, to the last step.
    pub points: Vec<TimelinePoint>,
}

/// The decision of one step, without its tests.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct StepSummary {
    pub step: usize,
    pub blue: String,
    pub kind: DecisionKind,
    #[cfg_attr(feature = "wasm", tsify(optional))]
    pub red: Option<String>,
    pub overruled: bool,
}

impl MergeReplay {
    pub fn build_timeline(&self) -> Timeline {
        let step_count = self.decisions.len();
        let stride = step_count.div_ceil(PLOTTED_STEP_COUNT).max(1);
        let build_point = |step: usize| {
            let totals = self.step_totals[step];
            let bits_per_symbol = (-totals.log_likelihood / LN_2 / self.event_count as f64).max(0.0);
            TimelinePoint {
                step,
                state_count: self.merger.automaton.tree_size() - totals.folded_pair_count,
                red_count: totals.red_count,
                bits_per_symbol,
            }
        };
        let plotted_steps = (0..=step_count)
            .filter(|&step| step < PLOTTED_STEP_COUNT || step % stride == 0 || step == step_count);
        let mut promotion_steps: Vec<usize> = self.filter_steps(DecisionKind::Promote).collect();
        let promotion_count = promotion_steps.len();
        promotion_steps.dedup_by_key(|step| *step / stride);
        let overruled_decisions =
            (1..).zip(&self.decisions).filter(|(_, decision)| decision.action != decision.proposed_action);
        Timeline {
            step_count,
            merge_count: self.filter_steps(DecisionKind::Merge).count(),
            withdrawal_count: self.filter_steps(DecisionKind::Withdraw).count(),
            promotion_count,
            promotion_steps,
            overruled_steps: overruled_decisions.map(|(step, _)| step).collect(),
            points: plotted_steps.map(build_point).collect(),
        }
    }

    /// Returns the first step after `step` whose decision is of this kind.
    pub fn find_next_step(&self, step: usize, kind: DecisionKind) -> Option<usize> {
        self.filter_steps(kind).find(|&other| other > step)
    }

    /// Summarises at most `max_count` steps, beginning with `first_step`.
    pub fn summarize_steps(&self, first_step: usize, max_count: usize) -> Vec<StepSummary> {
        let decisions = (1..).zip(&self.decisions).skip(first_step.saturating_sub(1)).take(max_count);
        let summaries = decisions.map(|(step, decision)| StepSummary {
            step,
            blue: self.name_state_after(step as u32 - 1, decision.blue.state).label,
            kind: decision.action.into(),
            red: self.name_merge_target(decision).map(|red| red.label),
            overruled: decision.action != decision.proposed_action,
        });
        summaries.collect()
    }

    fn filter_steps(&self, kind: DecisionKind) -> impl Iterator<Item = usize> {
        let decisions = (1..).zip(&self.decisions);
        decisions
            .filter(move |(_, decision)| DecisionKind::from(decision.action) == kind)
            .map(|(step, _)| step)
    }
}
