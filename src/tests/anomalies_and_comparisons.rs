//! Checks anomaly thresholds, the two-sample test and mixing on samples that are generated from known models.

use crate::analysis::learner_comparison::LearnerComparison;
use crate::analysis::mixing::mix_models;
use crate::analysis::two_sample_test::run_two_sample_test;
use crate::automaton::model::Model;
use crate::automaton::targets::target::Target;
use crate::error::query::QueryError;
use crate::evaluation::classification::LabelRule;
use crate::evaluation::scores::{ScoreOptions, Scores};
use crate::evaluation::threshold::ThresholdBasis;
use crate::inference::event_probabilities::EventProbabilities;
use crate::inference::generation::Generator;
use crate::inference::predictor::Predictor;
use crate::run::config::Recipe;
use crate::run::driver::Run;
use crate::sample::table::Sample;

use crate::tests::small_models::assert_close;

fn build_target(seed: u32) -> Model {
    Target::RandomPfa { states: 6, symbols: 4, seed }.build_model().unwrap()
}

fn generate_sample(model: &Model, string_count: usize, seed: u32) -> Sample {
    let predictor = Predictor::new(&model.mixture);
    let mut generator = Generator::new(&predictor, &[], 10_000, seed).unwrap();
    let rows = (0..string_count).map(|_| (generator.generate_string().symbols, 1)).collect();
    Sample { alphabet: model.alphabet.clone(), rows, columns: Vec::new() }
}

fn learn_model(sample: &Sample) -> Model {
    Run::start(sample.corpus(), &Recipe::new("bayes-merge")).unwrap().finish().unwrap()
}

#[test]
fn normal_strings_are_flagged_at_the_requested_rate() {
    let (target, normal_sample) = (build_target(1), generate_sample(&build_target(1), 10_000, 2));
    for (model, expects_held_out) in
        [(learn_model(&generate_sample(&target, 20_000, 3)), true), (target, false)]
    {
        for false_alarms in [0.01, 0.1] {
            let summary =
                Scores::of(&model, normal_sample.clone(), ScoreOptions { false_alarms, prefixes: false })
                    .unwrap()
                    .summarize();
            assert_close(summary.flagged_count / summary.string_count, false_alarms, 0.5);
            assert!(
                matches!(summary.threshold.basis, ThresholdBasis::NormalStrings { is_held_out, .. } if is_held_out == expects_held_out)
            );
        }
    }
}

#[test]
fn anomaly_flags_do_not_depend_on_string_length() {
    let lines: String = (0..2000).map(|index| "ab".repeat(1 + index % 20) + "\n").collect();
    let model = learn_model(&Sample::parse(&lines).unwrap());
    let long_string = "ab".repeat(9);
    let scores = Scores::of(
        &model,
        Sample::parse(&format!("ab\n{long_string}\n{long_string}b{long_string}")).unwrap(),
        ScoreOptions::default(),
    )
    .unwrap();
    assert_eq!(scores.rows().iter().map(|row| row.anomaly).collect::<Vec<_>>(), [false, false, true]);
    assert_eq!(
        scores.locate_anomaly(2).map(|location| (location.event_index, location.expected[0].name.clone())),
        Some((18, "a".into()))
    );

    let (target, normal_sample) = (build_target(1), generate_sample(&build_target(1), 20_000, 2));
    let scores =
        Scores::of(&target, normal_sample.clone(), ScoreOptions { false_alarms: 0.05, prefixes: false })
            .unwrap();
    let mut rows: Vec<_> = normal_sample
        .rows
        .iter()
        .map(|row| row.0.len())
        .zip(scores.rows().iter().map(|row| row.anomaly))
        .collect();
    rows.sort_by_key(|row| row.0);
    let flagged_count = rows[18_000..].iter().filter(|row| row.1).count();
    assert!(flagged_count < 2000 / 10, "{flagged_count} of the 2,000 longest strings were flagged");
}

#[test]
fn frequent_strings_are_not_flagged_and_metrics_match_the_labels() {
    let model = learn_model(&Sample::parse(&"ab\nba\n".repeat(300)).unwrap());
    let sample = Sample::parse("sequence,label\nab,0\nba,0\naz,1\nba,1\na,0\n").unwrap();
    let label_rule = LabelRule::from_sample(&sample, None).unwrap().unwrap();
    let mut scores = Scores::of(&model, sample, ScoreOptions::default()).unwrap();
    assert_eq!(
        scores.rows().iter().map(|row| row.anomaly).collect::<Vec<_>>(),
        [false, false, true, false, true]
    );
    assert_eq!(scores.summarize().unknown_names, ["z"]);
    let metrics = scores.compute_metrics(&label_rule, None).unwrap();
    assert_eq!((metrics.precision, metrics.recall, metrics.f1), (0.5, 0.5, 0.5));
    scores.set_options(ScoreOptions { prefixes: true, ..ScoreOptions::default() }).unwrap();
    assert_eq!(scores.compute_metrics(&label_rule, None).unwrap().precision, 1.0);
    assert_eq!(
        scores.set_options(ScoreOptions { false_alarms: 5.0, prefixes: false }),
        Err(QueryError::InvalidFalseAlarmRate { rate: 5.0 }.into())
    );
}

#[test]
fn two_sample_test_has_its_nominal_level_and_detects_different_sources() {
    let (target, trial_count) = (build_target(1), 400);
    let compute_p_value = |other: &Model, seed: u32| {
        run_two_sample_test(
            &generate_sample(&target, 60, 2 * seed),
            &generate_sample(other, 60, 2 * seed + 1),
            99,
            seed,
        )
        .unwrap()
        .p_value
    };
    let p_values: Vec<f64> = (0..trial_count).map(|seed| compute_p_value(&target, seed)).collect();
    for level in [0.05, 0.25, 0.5] {
        let rate = p_values.iter().filter(|&&p| p <= level).count() as f64 / f64::from(trial_count);
        assert!(
            (rate - level).abs() < 3.0 * (level * (1.0 - level) / f64::from(trial_count)).sqrt(),
            "rejection rate {rate} at significance level {level}"
        );
    }
    assert!((0..10).all(|seed| compute_p_value(&build_target(2), seed) == 0.01));
}

#[test]
fn two_sample_test_subsamples_large_counts() {
    let build_sample =
        |count: u64| Sample::parse(&format!("string,count\na,{count}\nb,1000000000\n")).unwrap();
    let test =
        run_two_sample_test(&build_sample(1_000_000_000), &build_sample(2_000_000_000), 19, 1).unwrap();
    assert_eq!((test.p_value, test.notices.len()), (0.05, 1));
}

#[test]
fn mixing_fits_weights_across_different_alphabets() {
    let models = ["ab\n", "cb\n"].map(|line| learn_model(&Sample::parse(&line.repeat(100)).unwrap()));
    let held_out = Sample::parse(&("ab\n".repeat(300) + &"cb\n".repeat(100))).unwrap();
    let mixing_result = mix_models(&models, &held_out).unwrap();
    assert_eq!(mixing_result.model.alphabet.names(), ["a", "b", "c"]);
    assert_close(mixing_result.components[0].0, 0.75, 0.02);
    let predictor = Predictor::new(&mixing_result.model.mixture);
    assert_close(predictor.next_probabilities(&predictor.initial_state()).iter().sum(), 1.0, 1e-12);
    let strings = held_out.encode_rows(&mixing_result.model.alphabet);
    let bits =
        EventProbabilities::from_mixture(&mixing_result.model.mixture, &strings).bits_per_symbol(&strings);
    assert_close(mixing_result.model.held_out.unwrap().bits_per_symbol, bits, 1e-12);
    assert!(mixing_result.components.iter().all(|component| bits < component.1));
}

#[test]
fn learner_comparison_scores_on_held_out_strings() {
    let distinct_lines: String = (0..100).map(|index| format!("start s{index} end\n")).collect();
    let comparison = LearnerComparison::new(&Sample::parse(&distinct_lines).unwrap().corpus(), 1).unwrap();
    let unsmoothed_recipe = Recipe::new("ngram").with("order", 3).with("smoothing", "none");
    let model = Run::start(comparison.training.clone(), &unsmoothed_recipe).unwrap().finish().unwrap();
    assert_eq!(comparison.evaluate_model(&model).held_out_bits, f64::INFINITY);
}
