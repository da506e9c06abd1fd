//! Checks the detection of missing and surplus symbols, precision at a base rate, and the search of the score table.

use crate::Error;
use crate::automaton::model::Model;
use crate::error::model_file::ModelFileError;
use crate::evaluation::classification::{BaseRate, LabelRule};
use crate::evaluation::scores::{ScoreOptions, Scores};
use crate::io::model::json::{read_json, write_json};
use crate::random::Random;
use crate::run::config::Recipe;
use crate::sample::table::Sample;
use crate::tests::calibration::learn_model;
use crate::tests::small_models::assert_close;
use crate::view::score_table::{ScoreTableQuery, SortKey};

/// Generates a job in which 2 to 4 tasks each open, write and close, in any interleaving, followed by some polls.
fn generate_job(random: &mut Random) -> Vec<&'static str> {
    let mut tasks = vec![vec!["close", "write", "open"]; 2 + random.next_index(3)];
    let mut events = vec!["start"];
    while !tasks.is_empty() {
        let index = random.next_index(tasks.len());
        events.extend(tasks[index].pop());
        tasks.retain(|task| !task.is_empty());
    }
    while random.next_f64() < 0.6 {
        events.push("poll");
    }
    events
}

fn parse_jobs(jobs: impl Iterator<Item = Vec<&'static str>>) -> Sample {
    Sample::parse(&jobs.map(|job| job.join(" ") + "\n").collect::<String>()).unwrap()
}

fn learn_job_model() -> Model {
    let random = &mut Random::new(1, 1);
    learn_model(&parse_jobs((0..1500).map(|_| generate_job(random))), &Recipe::new("ngram").with("order", 2))
}

#[test]
fn missing_events_are_flagged_and_explained_at_the_requested_rate() {
    let (model, random) = (learn_job_model(), &mut Random::new(2, 1));
    let score_sample = |sample, prefixes| {
        Scores::of(&model, sample, ScoreOptions { false_alarms: 0.002, prefixes }).unwrap()
    };
    assert!(
        score_sample(parse_jobs((0..3000).map(|_| generate_job(random))), false).summarize().flagged_count
            <= 12.0
    );

    let remove_write = |mut job: Vec<&'static str>| {
        job.remove(job.iter().rposition(|&event| event == "write").unwrap());
        job
    };
    let damaged_sample = parse_jobs((0..200).map(|_| remove_write(generate_job(random))));
    assert_eq!(score_sample(damaged_sample.clone(), false).summarize().flagged_count, 200.0);
    // The counts of an unfinished string are not final, and the order alone rarely shows the change.
    assert!(score_sample(damaged_sample, true).summarize().flagged_count < 100.0);

    let lines =
        "start open open open write close close write close\nstart open write close open write close close\n";
    let scores = score_sample(Sample::parse(lines).unwrap(), false);
    assert_eq!(scores.explain_anomaly(0).unwrap(), "expected 3 of write, found 2");
    assert_eq!(scores.explain_anomaly(1).unwrap(), "expected 2 of close, found 3");
}

#[test]
fn new_symbols_are_not_flagged_if_normal_strings_often_have_one() {
    let format_lines = |prefix: &str| -> String {
        (0..1000)
            .map(|index| if index % 20 == 0 { format!("a {prefix}{index} b\n") } else { "a b\n".into() })
            .collect()
    };
    let model =
        learn_model(&Sample::parse(&format_lines("x")).unwrap(), &Recipe::new("ngram").with("order", 2));
    assert!(model.held_out.as_ref().unwrap().anomaly_calibration.counts.is_some());
    let scores =
        Scores::of(&model, Sample::parse(&format_lines("y")).unwrap(), ScoreOptions::default()).unwrap();
    assert!(scores.rows().iter().all(|row| row.count_score <= scores.threshold().score));
}

#[test]
fn a_rare_but_recurring_imbalance_is_normal() {
    let text =
        "open close\n".repeat(600) + &"open open close close\n".repeat(400) + &"open open close\n".repeat(3);
    let model = learn_model(&Sample::parse(&text).unwrap(), &Recipe::new("ngram").with("order", 2));
    let sample = Sample::parse("open open close\nopen close close").unwrap();
    let scores = Scores::of(&model, sample, ScoreOptions::default()).unwrap();
    assert_eq!(scores.rows()[0].count_score, 0.0);
    assert!(scores.rows()[1].count_score > scores.threshold().score);
}

#[test]
fn the_count_profile_is_saved_and_validated() {
    let model = learn_job_model();
    let text = write_json(&model);
    assert_eq!(read_json(&text).unwrap(), model);
    assert_eq!(
        read_json(&text.replace("\"mismatches\":[", "\"mismatches\":[0,")),
        Err(Error::from(ModelFileError::InvalidHeldOutKey { key: "anomaly_counts.mismatches".into() }))
    );
}

#[test]
fn precision_follows_the_base_rate() {
    let model = learn_model(&Sample::parse(&"ab\n".repeat(300)).unwrap(), &Recipe::new("bayes-merge"));
    // The flags have a recall of 0.8 and a false-alarm rate of 0.1.
    let sample = Sample::parse("sequence,label,count\nba,1,80\nab,1,20\nba,0,10\nab,0,90\n").unwrap();
    let rule = LabelRule::from_sample(&sample, None).unwrap().unwrap();
    let scores = Scores::of(&model, sample, ScoreOptions::default()).unwrap();
    assert_close(scores.compute_metrics(&rule, None).unwrap().precision, 80.0 / 90.0, 1e-12);
    let metrics = scores.compute_metrics(&rule, Some(BaseRate::new(0.03).unwrap())).unwrap();
    let precision = 0.024 / (0.024 + 0.097);
    assert_close(metrics.precision, precision, 1e-12);
    assert_close(metrics.f1, 2.0 * precision * 0.8 / (precision + 0.8), 1e-12);
    assert_close(metrics.curve.last().unwrap().precision, 0.03, 1e-12);
    assert!([0.0, 1.0, f64::NAN].iter().all(|&rate| BaseRate::new(rate).is_err()));
}

#[test]
fn the_search_finds_what_the_table_displays() {
    for (text, searches) in [
        (
            "Emma\nmae\ngemma\nava",
            &[("emma", &[0, 2][..]), ("ma", &[0, 1, 2]), ("4", &[3]), ("", &[0, 1, 2, 3])][..],
        ),
        (
            "5 25 26\n26 25\n17 27\n7 5\n25 5 26",
            &[("25 26", &[0]), ("7", &[3]), ("5", &[4, 0, 3]), ("#5", &[4])],
        ),
        (
            "ER Triage;CRP\nCRP;ER Triage\nER Exit;CRP",
            &[("er triage crp", &[0]), ("triage", &[0, 1]), ("exit, crp", &[2])],
        ),
        ("id,sequence\ncase 7,a b\ncase 17,b a\nother,b b", &[("7", &[0]), ("case", &[0, 1]), ("b b", &[2])]),
    ] {
        let sample = Sample::parse(text).unwrap();
        let model = learn_model(&sample, &Recipe::new("ngram").with("order", 1));
        let scores = Scores::of(&model, sample, ScoreOptions::default()).unwrap();
        for &(search, expected) in searches {
            let query = ScoreTableQuery {
                key: SortKey::Row,
                descending: false,
                flagged_only: false,
                search: search.into(),
            };
            assert_eq!(scores.select_rows(&query), expected, "{search}");
        }
    }
}
