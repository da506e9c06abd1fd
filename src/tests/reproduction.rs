//! The digest of a result, and the verdicts on a repeated run.

use crate::automaton::model::{Member, Mixture, Model};
use crate::automaton::pfa::{Automaton, Smoothing, StateWeights, Transition};
use crate::io::share::digest::compute_model_digest;
use crate::io::share::file_digest::compute_file_digest;
use crate::io::share::link::LOCAL_APP_URL;
use crate::io::share::reproduction::Verdict;
use crate::io::share::shared_run::{ResultDigest, SharedRun};
use crate::run::config::Recipe;
use crate::run::driver::Run;
use crate::run::version::ENGINE_VERSION;
use crate::sample::table::Sample;

const SAMPLE: &str = "ab\nabab\nab\nb";

fn learn_model(text: &str, recipe: &Recipe) -> Model {
    Run::start(Sample::parse(text).unwrap().corpus(), recipe).unwrap().finish().unwrap()
}

/// A state's stop weight, and the symbol, target and weight of each of its transitions.
type StateRow<'a> = (f64, &'a [(u8, u32, f64)]);

/// Returns the digest of an automaton over {a, b}.
fn digest_states(states: &[StateRow]) -> String {
    let rows = states.iter().map(|&(stop_weight, transitions)| StateWeights {
        stop_weight,
        transitions: transitions
            .iter()
            .map(|&(symbol, target, weight)| Transition { symbol: symbol.into(), target, weight })
            .collect(),
    });
    let mixture = Mixture::from_automaton("", Automaton::new(2, rows, Smoothing::None));
    compute_model_digest(&Model { mixture, ..learn_model(SAMPLE, &Recipe::new("evgram")) })
}

#[test]
fn digest_depends_on_the_probabilities_and_not_on_counts_or_state_numbers() {
    let expected = digest_states(&[(0.0, &[(0, 1, 1.0), (1, 2, 3.0)]), (1.0, &[(0, 0, 1.0)]), (3.0, &[])]);
    let renumbered_digest =
        digest_states(&[(0.0, &[(0, 2, 2.0), (1, 1, 6.0)]), (6.0, &[]), (2.0, &[(0, 0, 2.0)])]);
    assert_eq!(renumbered_digest, expected);
    let reweighted_digest =
        digest_states(&[(0.0, &[(0, 1, 1.0), (1, 2, 3.0)]), (2.0, &[(0, 0, 1.0)]), (3.0, &[])]);
    let redirected_digest =
        digest_states(&[(0.0, &[(0, 1, 1.0), (1, 2, 3.0)]), (1.0, &[(0, 1, 1.0)]), (3.0, &[])]);
    let relabelled_digest =
        digest_states(&[(0.0, &[(0, 1, 1.0), (1, 2, 3.0)]), (1.0, &[(1, 0, 1.0)]), (3.0, &[])]);
    assert!(![reweighted_digest, redirected_digest, relabelled_digest].contains(&expected));
}

#[test]
fn digest_covers_the_alphabet_and_the_smoothing_but_no_metadata() {
    let recipe = Recipe::new("evgram");
    let mut model = learn_model(SAMPLE, &recipe);
    let expected = compute_model_digest(&model);
    assert_ne!(compute_model_digest(&learn_model(&SAMPLE.replace('b', "c"), &recipe)), expected);
    assert_ne!(
        compute_model_digest(&learn_model(SAMPLE, &recipe.clone().with("smoothing", "none"))),
        expected
    );

    let automaton = learn_model("ba", &recipe).mixture.members[0].automaton.clone();
    model.mixture.members[0].label = "Another label".into();
    model.mixture.members.push(Member { label: "For display".into(), weight: 0.0, automaton });
    (model.mixture.display_index, model.held_out, model.provenance) = (1, None, None);
    assert_eq!(compute_model_digest(&model), expected);
}

#[test]
fn verdict_names_the_cause_of_a_mismatch_and_both_versions() {
    let other_model = learn_model("ba", &Recipe::new("evgram"));
    let (old_digest, new_digest) =
        (ResultDigest::ModelFile("0".into()), ResultDigest::Probabilities("0".into()));
    for (learner, engine, digest, expected_verdict, expected_is_exact) in [
        ("evgram", "0.0.9", &old_digest, Verdict::Unverifiable, None),
        ("evgram", "0.0.9", &new_digest, Verdict::Different, Some(false)),
        ("cvgram", "0.0.9", &old_digest, Verdict::LearnerChanged, Some(false)),
        ("cvgram", "0.0.9", &new_digest, Verdict::LearnerChanged, Some(false)),
        ("cvgram", ENGINE_VERSION, &new_digest, Verdict::Different, Some(false)),
        ("cvgram", "100.0.0", &new_digest, Verdict::NewerVersion, Some(false)),
    ] {
        let shared_run =
            SharedRun::new(Sample::parse(SAMPLE).unwrap().corpus(), &Recipe::new(learner)).unwrap();
        let shared_run = SharedRun { engine: engine.into(), digest: Some(digest.clone()), ..shared_run };
        let opened_run = SharedRun::from_link(&shared_run.to_link(LOCAL_APP_URL).unwrap()).unwrap();
        let reproduction = opened_run.check_reproduction(&other_model);
        assert_eq!((reproduction.verdict, reproduction.is_exact), (expected_verdict, expected_is_exact));
        assert!(reproduction.text.contains(engine) && reproduction.text.contains(ENGINE_VERSION));
        assert_eq!(reproduction.release.as_deref(), Some(engine).filter(|&engine| engine != ENGINE_VERSION));
    }
}

#[test]
fn change_to_the_search_on_long_strings_affects_only_such_runs() {
    let long_strings = ["ab", "abb", "ba"].map(|unit| unit.repeat(100)).join("\n");
    let model = learn_model(SAMPLE, &Recipe::new("evgram"));
    for (text, recipe, expected) in [
        (long_strings.as_str(), Recipe::new("alergia"), Verdict::LearnerChanged),
        (long_strings.as_str(), Recipe::new("alergia").with("alpha", 0.05), Verdict::Unverifiable),
        (SAMPLE, Recipe::new("alergia"), Verdict::Unverifiable),
    ] {
        let mut shared_run = SharedRun::new(Sample::parse(text).unwrap().corpus(), &recipe).unwrap();
        (shared_run.engine, shared_run.digest) = ("0.1.0".into(), Some(ResultDigest::ModelFile("0".into())));
        assert_eq!(shared_run.check_reproduction(&model).verdict, expected);
    }
}

#[test]
fn link_verifies_in_a_version_that_has_added_a_setting() {
    let recipe = Recipe::new("evgram");
    let model = learn_model(SAMPLE, &recipe);
    let mut older_model = model.clone();
    older_model.provenance.as_mut().unwrap().settings.remove("smoothing").unwrap();
    for digest in [
        ResultDigest::Probabilities(compute_model_digest(&older_model)),
        ResultDigest::ModelFile(compute_file_digest(&older_model, &[]).unwrap()),
    ] {
        let mut shared_run = SharedRun::new(Sample::parse(SAMPLE).unwrap().corpus(), &recipe).unwrap();
        shared_run.recipe.settings.0.remove("smoothing");
        (shared_run.engine, shared_run.digest) = ("0.0.9".into(), Some(digest));
        let opened_run = SharedRun::from_link(&shared_run.to_link(LOCAL_APP_URL).unwrap()).unwrap();
        let stored_run = SharedRun::from_run_file(&opened_run.to_run_file().unwrap()).unwrap();
        assert_eq!(stored_run.check_reproduction(&model).verdict, Verdict::Exact);
    }
}
