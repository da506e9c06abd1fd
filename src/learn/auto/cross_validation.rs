//! Cross-validates the candidates of an `auto` run on the remaining folds of a small sample.
//!
//! The searches see one held-out fold, which in a small sample has too few strings to weight the candidates, to
//! measure the fit, or to set an anomaly threshold.

use crate::Result;
use crate::learn::auto::budget::Budget;
use crate::learn::auto::candidate_pool::{Candidate, CandidatePool};
use crate::learn::auto::search::StructureSearch;
use crate::learn::auto::task::{AutoTask, AutoTaskKind, ModelSource};
use crate::learn::core::context::PlanContext;
use crate::random::{Random, stream};
use crate::sample::split::Fold;

/// If the first fold has fewer strings than this, the weights are fitted again on all folds.
const MIN_WEIGHTING_STRINGS: f64 = 100.0;
/// The work of retraining the searches' members on all folds, as a fraction of the work of the final refit.
const RETRAINING_WORK_FRACTION: f64 = 0.5;

/// Extends the held-out strings of `pool`, which are those of `first_fold`, to all calibration folds. Candidates that
/// cannot become members are removed.
pub(crate) async fn cross_validate_candidates(
    context: &PlanContext,
    pool: &mut CandidatePool<'_>,
    budget: &Budget,
    first_fold: Fold,
) -> Result<()> {
    let (corpus, seed) = (context.workspace.corpus(), context.workspace.seed());
    let folds = corpus.calibration_folds();
    if folds.len() < 2 || folds[0] != first_fold {
        return Ok(());
    }
    context.report_phase("Cross-validating the members");
    let should_refit_weights = pool.held_out().independent_count() < MIN_WEIGHTING_STRINGS;
    let (member_indices, mut indices) = (pool.member_indices(), 0..);
    pool.candidates.retain(|candidate| {
        indices.next().is_some_and(|index| index == 0 || member_indices.contains(&index))
            || should_refit_weights && candidate.strategy().is_none()
    });
    let search_count = pool.candidates.iter().filter_map(Candidate::strategy).count().max(1);
    let work = (RETRAINING_WORK_FRACTION * budget.refit_work as f64) as u64
        / (search_count * (folds.len() - 1)) as u64;
    let create_task = |fold: Fold, candidate: &Candidate| {
        let kind = match &candidate.model.source {
            ModelSource::Counts(strategy, counts) => {
                let random = Random::new(seed, stream::FIRST_AUTO_RETRAINING + fold.index);
                let search = Box::new(StructureSearch::for_refit(*strategy, counts.clone(), random));
                AutoTaskKind::Retrain { search, work }
            }
            ModelSource::Compact(table) => AutoTaskKind::Compact(table.clone()),
            ModelSource::Ngram(order) => AutoTaskKind::Ngram(*order),
            ModelSource::Merged(beta) => AutoTaskKind::Merge(*beta),
        };
        AutoTask { fold: Some(fold), kind }
    };
    let tasks: Vec<AutoTask> = (folds[1..].iter())
        .flat_map(|&fold| pool.candidates.iter().map(move |candidate| create_task(fold, candidate)))
        .collect();
    let candidate_count = pool.candidates.len();
    for (index, output) in context.run_round(tasks).await?.into_iter().enumerate() {
        let probabilities = output.model.expect("these tasks always return a model").held_out_probabilities.0;
        pool.candidates[index % candidate_count].model.held_out_probabilities.0.extend(probabilities);
    }
    pool.replace_held_out(corpus.collect_held_out(&folds, seed));
    if should_refit_weights {
        pool.select_members(budget.max_members);
    }
    Ok(())
}
