//! The automaton that `auto` displays, which is the default size of the `compact` learner.

use std::sync::Arc;

use crate::Result;
use crate::automaton::model::{Member, Mixture};
use crate::automaton::pfa::{Automaton, State};
use crate::learn::auto::candidate_pool::CandidatePool;
use crate::learn::auto::task::{AutoTask, AutoTaskKind, CandidateModel};
use crate::learn::compact::series::{LearnedSeries, MEMBER_LABEL, MergedAutomata, learn_series};
use crate::learn::compact::table::TransitionTable;
use crate::learn::core::context::PlanContext;
use crate::sample::split::Fold;

/// Learns the series, and returns its default automaton with the structure that was found on the training strings.
async fn learn_default_size(
    context: &PlanContext,
    merged: MergedAutomata<'_>,
) -> Result<(Arc<Automaton>, TransitionTable)> {
    context.report_phase("Searching for compact automata");
    let LearnedSeries { series, mut training_tables } = learn_series(context, merged, |_| {}).await?;
    Ok((
        series.sizes[series.default_index].automaton.clone(),
        training_tables.swap_remove(series.default_index),
    ))
}

/// Returns whether two deterministic automata differ only in the numbering of their states.
fn are_isomorphic(left: &Automaton, right: &Automaton) -> bool {
    let (mut right_states, mut pending_pairs) = (vec![None; left.state_count()], vec![(0 as State, 0)]);
    while let Some((left_state, right_state)) = pending_pairs.pop() {
        match right_states[left_state as usize].replace(right_state) {
            Some(previous_state) if previous_state == right_state => continue,
            Some(_) => return false,
            None => {}
        }
        let (left_arcs, right_arcs) = (left.transitions(left_state), right.transitions(right_state));
        if left.stop_weight(left_state) != right.stop_weight(right_state)
            || !left_arcs
                .iter()
                .map(|arc| (arc.symbol, arc.weight))
                .eq(right_arcs.iter().map(|arc| (arc.symbol, arc.weight)))
        {
            return false;
        }
        pending_pairs
            .extend(left_arcs.iter().zip(right_arcs).map(|(left, right)| (left.target, right.target)));
    }
    left.state_count() == right.state_count()
}

/// Adds the compact automaton to `pool`, whose only candidate is the merged automaton. If the two are the same, the
/// merged candidate takes the compact automaton's numbering instead.
pub(crate) async fn add_compact_candidate(
    context: &PlanContext,
    pool: &mut CandidatePool<'_>,
    fold: Fold,
    training_merged: &Automaton,
) -> Result<()> {
    let merged_automaton = &mut pool.candidates[0].model.automaton;
    let (automaton, table) =
        learn_default_size(context, MergedAutomata { whole: merged_automaton, training: training_merged })
            .await?;
    if are_isomorphic(&automaton, merged_automaton) {
        *merged_automaton = automaton;
        return Ok(());
    }
    let task = AutoTask { fold: Some(fold), kind: AutoTaskKind::Compact(table) };
    let model = context.run_round([task]).await?.remove(0).model.expect("a Compact task returns a model");
    pool.add_candidate(MEMBER_LABEL.into(), CandidateModel { automaton, ..model });
    Ok(())
}

/// Makes the compact automaton the display automaton of `mixture`, whose first member is the merged automaton. It is
/// used when the corpus is too small to hold out any data.
pub(crate) async fn add_compact_member(context: &PlanContext, mixture: &mut Mixture) -> Result<()> {
    let merged_automaton = &mut mixture.members[0].automaton;
    let (automaton, _) =
        learn_default_size(context, MergedAutomata { whole: merged_automaton, training: merged_automaton })
            .await?;
    if are_isomorphic(&automaton, merged_automaton) {
        *merged_automaton = automaton;
    } else {
        mixture.display_index = mixture.members.len();
        mixture.members.push(Member { label: MEMBER_LABEL.into(), weight: 0.0, automaton });
    }
    Ok(())
}
