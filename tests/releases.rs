//! Files that released versions wrote must open, and a result may change only with the version.
//!
//! `fixtures/release-0.1.0` holds a link, a run file and a model file for every learner and preset.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use pfalab::format::read_model;
use pfalab::run::Run;
use pfalab::share::{SharedRun, Verdict, compute_model_digest};
use serde::Deserialize;
use serde_json::Value;

/// The version that produces [`EXPECTED_DIGESTS`].
const DIGEST_VERSION: &str = "0.2.0";

/// For each fixture's run, the digest of the probabilities that [`DIGEST_VERSION`] learns.
const EXPECTED_DIGESTS: &[(&str, &str)] = &[
    ("auto", "442aba85386915a761942c50dcf0d0d7"),
    ("bayes-merge", "bd8e7c4191dbbc96f78369553551a698"),
    ("alergia", "bd8e7c4191dbbc96f78369553551a698"),
    ("dsai", "73a7c9029572ed76efe5b1d117b34106"),
    ("mdi", "45504aedd43ce9251f6f109608fec091"),
    ("generalised", "f814ee66429403e179b6bca97f428299"),
    ("likelihood-ratio", "c5299fe95488f9ce3434c5025b97ecc3"),
    ("aic", "9660fc51a7c0f511d0065fd3de2e41ac"),
    ("evgram", "f618d4a94e710bc729205eadce22568a"),
    ("cvgram", "cc66933d7456af9637d6774e361f9a7f"),
    ("ngram", "057d4ec9def96ad2c3d6e518b53298e5"),
    ("given-structure", "6dbe7374ad4d65eff8d0fd9f4a2ef8c2"),
    ("alergia-textbook", "4f8e601e40c7668ada98f086f7563096"),
    ("dsai-textbook", "07010195c3e8ac68784f5da71e7f457a"),
    ("mdi-textbook", "07010195c3e8ac68784f5da71e7f457a"),
    ("generalised-textbook", "07010195c3e8ac68784f5da71e7f457a"),
    ("auto-thorough", "35fcb2fc6033177e22984ef107a3199f"),
    ("auto-event-log", "128d28c6b640a733c0423aa9ad1062ba"),
    ("alergia-overruled", "91e6d956bade41f736569b8f17a6e1eb"),
    ("dsai-fixed", "f3181a772ddc1926b01458425ddd406b"),
    ("mdi-fixed", "708c9fa9153d4296bda612a9f408b51e"),
    ("alergia-fixed", "aee21cbb00c676840f10397caf806658"),
    ("ngram-trigram", "057d4ec9def96ad2c3d6e518b53298e5"),
    ("given-structure-exercise-c1", "bf36e56be120cc6af3dbeba942bc4651"),
    ("given-structure-exercise-c2", "84f44ac7cd4fbdc2e765271b5cbaf3bc"),
    ("gibbs", "a122b2d68ee8b866893fd05248426d1d"),
    ("gibbs-paper", "30f01c9b0c5e3183626cc844521349c3"),
    ("gibbs-protocol", "b793370115b5e27a7099a8123a20c45e"),
    ("gibbs-stopped", "65540dfb55bf1da0303a1da9f56225cf"),
    ("baum-welch", "05402212fb095ffcb1c8e12229b06215"),
    ("baum-welch-batch", "87a34a6a0d09e9681b5a3c1e983e484f"),
];

/// The learners whose results at given settings are the same in every version.
const STABLE_LEARNERS: &[&str] = &["alergia", "dsai", "mdi", "bayes-merge", "evgram"];

#[derive(Deserialize)]
struct Fixture {
    name: String,
    sample: String,
    link: String,
    /// What the release's `score` printed for the first rows of the sample.
    log2_probabilities: Vec<String>,
}

impl Fixture {
    fn get_path(&self, kind: &str) -> String {
        format!("runs/{}.{kind}.json", self.name)
    }

    fn read_file(&self, kind: &str) -> String {
        fs::read_to_string(get_release_directory().join(self.get_path(kind))).unwrap()
    }

    fn assert_released_probabilities(&self, model_path: &str) {
        let scores = run_successfully(&["score", model_path, &format!("samples/{}", self.sample)]);
        let mut rows = scores.lines().map(|line| line.split('\t'));
        let column_index = rows.next().unwrap().position(|name| name == "log2_probability").unwrap();
        let actual: Vec<_> =
            rows.take(self.log2_probabilities.len()).map(|mut row| row.nth(column_index).unwrap()).collect();
        assert_eq!(actual, self.log2_probabilities, "{}", self.name);
    }
}

fn get_release_directory() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/release-0.1.0")
}

fn load_fixtures() -> Vec<Fixture> {
    serde_json::from_slice(&fs::read(get_release_directory().join("index.json")).unwrap()).unwrap()
}

fn run_command(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_pfalab"))
        .args(arguments)
        .current_dir(get_release_directory())
        .output()
        .unwrap()
}

fn run_successfully(arguments: &[&str]) -> String {
    let output = run_command(arguments);
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn released_model_files_give_their_released_probabilities() {
    for fixture in load_fixtures() {
        fixture.assert_released_probabilities(&fixture.get_path("model"));
    }
}

#[test]
fn released_links_and_run_files_hold_their_samples() {
    for fixture in load_fixtures() {
        let path = format!("samples/{}", fixture.sample);
        let new_link = run_successfully(&["link", &path, "--learner", "ngram", "--order", "1"]);
        let expected = run_successfully(&["replay", new_link.trim(), "--sample"]);
        for source in [fixture.link.clone(), fixture.get_path("run")] {
            assert_eq!(run_successfully(&["replay", &source, "--sample"]), expected, "{}", fixture.name);
        }
    }
}

#[test]
fn stable_learners_give_their_released_probabilities_from_released_links() {
    let directory = tempfile::tempdir().unwrap();
    let mut tested_learners = Vec::new();
    for fixture in load_fixtures() {
        let learner = SharedRun::from_link(&fixture.link).unwrap().recipe.learner;
        if STABLE_LEARNERS.contains(&learner.as_str()) {
            let model_path = directory.path().join(format!("{}.json", fixture.name));
            run_successfully(&["replay", &fixture.link, "-o", model_path.to_str().unwrap()]);
            fixture.assert_released_probabilities(model_path.to_str().unwrap());
            tested_learners.push(learner);
        }
    }
    assert!(STABLE_LEARNERS.iter().all(|learner| tested_learners.iter().any(|tested| tested == learner)));
}

#[test]
fn released_digests_verify_against_the_released_models() {
    for fixture in load_fixtures() {
        let model = read_model(fixture.read_file("model").as_bytes()).unwrap();
        let shared_run = SharedRun::from_link(&fixture.link).unwrap();
        // The page stores an opened link as a run file, and checks it again after a reload.
        let stored_run = SharedRun::from_run_file(&shared_run.to_run_file().unwrap()).unwrap();
        for shared_run in [shared_run, stored_run] {
            assert_eq!(shared_run.check_reproduction(&model).verdict, Verdict::Exact, "{}", fixture.name);
        }
    }
}

#[test]
fn released_runs_give_the_expected_digests_and_true_verdicts() {
    let (mut digests, mut false_verdicts) = (Vec::new(), Vec::new());
    for (index, fixture) in load_fixtures().into_iter().enumerate() {
        // A link and a run file hold the same record, so each run is replayed from one of them.
        let shared_run = match index % 2 {
            0 => SharedRun::from_link(&fixture.link).unwrap(),
            _ => SharedRun::from_run_file(&fixture.read_file("run")).unwrap(),
        };
        let model = Run::start(shared_run.corpus(), &shared_run.recipe).unwrap().finish().unwrap();
        let digest = compute_model_digest(&model);
        let released_model = read_model(fixture.read_file("model").as_bytes()).unwrap();
        let is_unchanged = digest == compute_model_digest(&released_model);
        let verdict = shared_run.check_reproduction(&model).verdict;
        let is_verdict_true = match verdict {
            Verdict::Exact | Verdict::Unverifiable => is_unchanged,
            Verdict::LearnerChanged => !STABLE_LEARNERS.contains(&shared_run.recipe.learner.as_str()),
            _ => false,
        };
        if !is_verdict_true {
            false_verdicts.push((fixture.name.clone(), verdict));
        }
        digests.push((fixture.name, digest));
    }
    let actual: Vec<_> = digests.iter().map(|(name, digest)| (name.as_str(), digest.as_str())).collect();
    let changed_rows: String = actual
        .iter()
        .filter(|row| !EXPECTED_DIGESTS.contains(row))
        .map(|row| format!("    {row:?},\n"))
        .collect();
    assert!(
        actual == EXPECTED_DIGESTS && false_verdicts.is_empty(),
        "These results changed:\n{changed_rows}These verdicts are false: {false_verdicts:?}\n\
         If a change is intended, raise the version in Cargo.toml and package.json, update DIGEST_VERSION, \
         EXPECTED_DIGESTS and src/io/share/result_changes.rs, and describe the change in CHANGELOG.md."
    );
}

#[test]
fn both_packages_have_the_version_of_the_expected_digests() {
    let package: Value = serde_json::from_str(include_str!("../package.json")).unwrap();
    assert_eq!(env!("CARGO_PKG_VERSION"), DIGEST_VERSION);
    assert_eq!(package["version"], DIGEST_VERSION);
}
