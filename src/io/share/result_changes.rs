//! The versions in which the results of learners changed.

use crate::automaton::model::Model;
use crate::io::share::shared_run::SharedRun;
use crate::learn::core::learner::{Learner, LearningMethod};
use crate::learn::core::model_size::MAX_MODEL_SIZE;
use crate::sample::natural_order::compare_natural;

/// The runs of a learner that a change affects.
#[derive(Clone, Copy)]
enum Scope {
    AllRuns,
    /// The runs that select a setting on held-out parts of a few long strings.
    SearchOnLongStrings,
    /// The runs whose model is large enough that the size limit may have constrained it.
    NearSizeLimit,
}

/// The last change in each scope: its version, the scope, and the learners that it affects. `tests/releases.rs`
/// fails if a released run has a different result that this table does not list.
const RESULT_CHANGES: &[(&str, Scope, &[&str])] = &[
    ("0.2.0", Scope::AllRuns, &["auto", "cvgram"]),
    (
        "0.2.0",
        Scope::SearchOnLongStrings,
        &["alergia", "dsai", "mdi", "generalised", "likelihood-ratio", "aic", "ngram", "gibbs", "baum-welch"],
    ),
    ("0.2.0", Scope::NearSizeLimit, &["ngram", "gibbs"]),
];

/// Returns the last version after that of `shared_run` in which its result changed. `model` is its current result.
pub(crate) fn find_result_change(
    learner: &Learner,
    shared_run: &SharedRun,
    model: &Model,
) -> Option<&'static str> {
    let is_in_scope = |scope| match scope {
        Scope::AllRuns => true,
        Scope::SearchOnLongStrings => {
            may_search(learner, shared_run) && shared_run.corpus().has_few_long_strings()
        }
        Scope::NearSizeLimit => model.mixture.size() >= MAX_MODEL_SIZE / 4,
    };
    RESULT_CHANGES
        .iter()
        .filter(|(version, _, names)| {
            names.contains(&learner.name) && compare_natural(version, &shared_run.engine).is_gt()
        })
        .filter_map(|&(version, scope, _)| is_in_scope(scope).then_some(version))
        .max_by(|left, right| compare_natural(left, right))
}

/// Whether the result of `shared_run` may depend on held-out strings.
fn may_search(learner: &Learner, shared_run: &SharedRun) -> bool {
    match &learner.method {
        LearningMethod::Direct(method) => method
            .search
            .as_ref()
            .is_some_and(|search| !shared_run.recipe.settings.0.contains_key(search.setting.name)),
        LearningMethod::Rounds(_) => true,
    }
}
