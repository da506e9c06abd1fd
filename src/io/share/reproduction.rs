//! Compares a repeated run with the shared one, and explains the outcome.

use serde::Serialize;

use crate::automaton::model::Model;
use crate::io::share::digest::compute_model_digest;
use crate::io::share::file_digest::compute_file_digest;
use crate::io::share::result_changes::find_result_change;
use crate::io::share::shared_run::{ResultDigest, SharedRun};
use crate::learn::registry::find_learner;
use crate::run::version::ENGINE_VERSION;
use crate::sample::natural_order::compare_natural;

/// The outcome of comparing a repeated run with the shared one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// The digests are equal.
    Exact,
    /// The run was shared without a result.
    NoDigest,
    /// The learner is unchanged, but the digest is of the old kind, and covers other data that has changed.
    Unverifiable,
    /// The digests differ, and the learner has changed since the version that shared the run.
    LearnerChanged,
    /// The digests differ, and the run comes from a newer version, whose learner may be different.
    NewerVersion,
    /// The digests differ for no known reason.
    Different,
}

/// The result of [`SharedRun::check_reproduction`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Reproduction {
    /// Whether the digests are equal, or `None` if the shared run has no digest that can be checked.
    pub is_exact: Option<bool>,
    /// The outcome, with its cause.
    pub verdict: Verdict,
    /// The verdict in sentences.
    pub text: String,
    /// The other version that shared the run, if the result was not confirmed in this one.
    pub release: Option<String>,
}

impl SharedRun {
    /// Compares `model`, the result of repeating the run, with the shared digest, and explains any difference.
    pub fn check_reproduction(&self, model: &Model) -> Reproduction {
        let (verdict, text) = match &self.digest {
            None => (
                Verdict::NoDigest,
                "The run was shared without a digest of its result, so the result cannot be verified.".into(),
            ),
            Some(digest) if self.matches_digest(digest, model) => {
                (Verdict::Exact, "Reproduced exactly".into())
            }
            Some(digest) => self.explain_mismatch(model, matches!(digest, ResultDigest::ModelFile(_))),
        };
        let is_exact = match verdict {
            Verdict::NoDigest | Verdict::Unverifiable => None,
            _ => Some(verdict == Verdict::Exact),
        };
        let is_mismatch = !matches!(verdict, Verdict::Exact | Verdict::NoDigest);
        let release = (is_mismatch && self.engine != ENGINE_VERSION).then(|| self.engine.clone());
        Reproduction { is_exact, verdict, text, release }
    }

    fn matches_digest(&self, digest: &ResultDigest, model: &Model) -> bool {
        match digest {
            ResultDigest::Probabilities(expected) => *expected == compute_model_digest(model),
            ResultDigest::ModelFile(expected) => {
                compute_file_digest(model, &self.added_setting_names).as_ref() == Some(expected)
            }
        }
    }

    fn explain_mismatch(&self, model: &Model, is_file_digest: bool) -> (Verdict, String) {
        let shared_version = self.engine.escape_debug();
        let versions = format!(
            "This run was shared from PFA Lab {shared_version}, and this is version {ENGINE_VERSION}."
        );
        let learner = find_learner(&self.recipe.learner).ok();
        let title = learner.map_or(self.recipe.learner.as_str(), |learner| learner.title);
        let change = learner.and_then(|learner| find_result_change(learner, self, model));
        let version_order = compare_natural(&self.engine, ENGINE_VERSION);
        let (verdict, explanation) = match change {
            _ if version_order.is_eq() => {
                let text = format!(
                    "The result differs from the shared one, although both come from PFA Lab {ENGINE_VERSION}. \
                     This may be a bug in PFA Lab, so please report it with the link."
                );
                return (Verdict::Different, text);
            }
            _ if version_order.is_gt() => (
                Verdict::NewerVersion,
                format!(
                    "The result differs, probably because the learner “{title}” has changed in the newer version."
                ),
            ),
            Some(version) => {
                let effect = if is_file_digest { "may differ" } else { "differs" };
                (
                    Verdict::LearnerChanged,
                    format!(
                        "The learner “{title}” changed in version {version}, so the result {effect} from the \
                         sender's."
                    ),
                )
            }
            None if is_file_digest => (
                Verdict::Unverifiable,
                format!(
                    "The learner “{title}” has not changed, so it learns the same automaton. The older digest can \
                     no longer be checked, because it also covers labels and anomaly thresholds."
                ),
            ),
            None => (
                Verdict::Different,
                format!(
                    "The result differs, although the learner “{title}” has not changed. This may be a bug in \
                     PFA Lab, so please report it with the link."
                ),
            ),
        };
        (verdict, format!("{versions} {explanation}"))
    }
}
