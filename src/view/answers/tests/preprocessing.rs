//! Filtering and recoding, and their storage in models and links.

use serde_json::json;

use crate::inference::tokenized_string::TokenizedString;
use crate::io::model::import::read_model;
use crate::io::model::json::write_json;
use crate::io::share::shared_run::SharedRun;
use crate::run::config::Recipe;
use crate::run::driver::Run;
use crate::sample::options::ReadOptions;
use crate::sample::table::Sample;

const LOG: &str = "id,sequence,Age,Ward\n\
    secret1,in lab lab pay out,80,North\n\
    secret2,in x lab x out,\"9,5\",South\n\
    secret3,in pay card pay,75,East\n\
    secret4,lab,,North\n";

fn read_log(options: serde_json::Value) -> crate::Result<Sample> {
    Ok(Sample::read(LOG.as_bytes(), &serde_json::from_value(options).unwrap())?.0)
}

fn format_rows(sample: &Sample) -> String {
    sample
        .rows
        .iter()
        .map(|(string, _)| sample.alphabet.format_string(string))
        .collect::<Vec<_>>()
        .join(" | ")
}

#[test]
fn filters_keep_the_matching_rows_with_their_columns() {
    for (filter, expected) in [
        (json!({"where": ["Age>=75"]}), "13"),
        (json!({"where": ["Age < 10"]}), "2"),
        (json!({"where": ["Age="]}), "4"),
        (json!({"where": ["Ward=North", "Ward=East", "Age!=80"]}), "3"),
        (json!({"with_symbols": ["lab", "in"], "without_symbols": ["x"]}), "1"),
        (json!({"min_length": 2, "max_length": 4}), "3"),
    ] {
        let sample = read_log(json!({"filter": filter})).unwrap();
        assert_eq!(sample.id_column().unwrap().values.concat().replace("secret", ""), expected);
        assert_eq!(sample.rows.len(), expected.len());
    }
}

#[test]
fn recoding_hides_renames_pools_and_then_collapses() {
    for (recoding, expected) in [
        (json!({"hide": ["lab"], "collapse_repeats": true}), "in pay out | in x out | in pay card pay | λ"),
        (
            json!({"rename": {"card": "pay", "in": "out", "out": "in"}}),
            "out lab lab pay in | out x lab x in | out pay pay pay | lab",
        ),
        (
            json!({"pool_rare": 3, "rename": {"card": "x"}}),
            "in lab lab pay other | in x lab x other | in pay x pay | lab",
        ),
    ] {
        assert_eq!(format_rows(&read_log(json!({"recode": recoding})).unwrap()), expected);
    }
    let options = serde_json::from_value(json!({"recode": {"pool_rare": 2}})).unwrap();
    assert_eq!(format_rows(&Sample::read(b"a?xa\n?ay", &options).unwrap().0), "a?*a | ?a*");
}

#[test]
fn steps_that_do_not_fit_the_sample_are_errors() {
    for (options, code) in [
        (json!({"filter": {"where": ["Age"]}}), "invalid-condition"),
        (json!({"filter": {"where": ["Height>1"]}}), "condition-column-not-found"),
        (json!({"filter": {"where": ["Ward!=north"]}}), "condition-value-not-found"),
        (json!({"filter": {"where": ["Age>old"]}}), "non-numeric-value"),
        (json!({"filter": {"min_length": 9}}), "no-strings-left"),
        (json!({"filter": {"min_length": 3, "max_length": 2}}), "invalid-length-range"),
        (json!({"recode": {"hide": ["Lab"]}}), "filter-symbol-not-found"),
        (json!({"recode": {"rename": {"lab": " "}}}), "invalid-symbol-name"),
        (json!({"recode": {"hide": ["in", "lab", "pay", "out", "x", "card"]}}), "no-symbols-left"),
        (json!({"splitting": "characters", "recode": {"rename": {"x": "xy"}}}), "name-not-one-character"),
    ] {
        assert_eq!(read_log(options).unwrap_err().code(), code);
    }
}

fn read_preprocessed_log() -> Sample {
    let filter = json!({"where": ["id!=secret4"], "min_length": 4});
    let recoding = json!({"hide": ["lab"], "rename": {"in": "out", "out": "in"}, "pool_rare": 2, "collapse_repeats": true});
    read_log(json!({"filter": filter, "recode": recoding})).unwrap()
}

#[test]
fn a_model_file_applies_its_steps_to_second_samples_and_prefixes() {
    let model =
        Run::start(read_preprocessed_log().corpus(), &Recipe::new("alergia")).unwrap().finish().unwrap();
    let alphabet = read_model(write_json(&model).as_bytes()).unwrap().alphabet;
    let (second, report) =
        Sample::read_for(b"in lab new card x\nin out", &ReadOptions::default(), &alphabet).unwrap();
    assert_eq!(format_rows(&second), "out other x");
    assert!(
        report.to_string().contains("filtered to 1 of 2 (not by “id”, which this file lacks)"),
        "{report}"
    );

    let unfiltered_options = ReadOptions { filter: Some(Default::default()), ..ReadOptions::default() };
    assert_eq!(
        format_rows(&Sample::read_for(b"in lab\nx x", &unfiltered_options, &alphabet).unwrap().0),
        "out | x"
    );
    assert_eq!(TokenizedString::parse("x lab x card", &alphabet).names, ["x", "other"]);
}

#[test]
fn a_link_carries_the_steps_but_no_condition_on_a_column() {
    let corpus = read_preprocessed_log().corpus();
    let shared_run = SharedRun::new(corpus.clone(), &Recipe::new("alergia")).unwrap();
    assert!(!shared_run.to_run_file().unwrap().contains("secret"));
    let (text, options) =
        SharedRun::from_link(&shared_run.to_link("").unwrap()).unwrap().sample.to_text().unwrap();
    let (reopened_sample, _) = Sample::read(text.as_bytes(), &options).unwrap();
    assert_eq!(reopened_sample.corpus(), corpus);
    let (second, _) =
        Sample::read_for(b"in lab lab out\nin out", &ReadOptions::default(), &reopened_sample.alphabet)
            .unwrap();
    assert_eq!(format_rows(&second), "out in");
}
