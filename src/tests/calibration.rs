//! Checks that held-out fits and anomaly thresholds hold on fresh strings, for small samples and long strings.

use crate::automaton::model::Model;
use crate::automaton::targets::target::Target;
use crate::evaluation::scores::{ScoreOptions, ScoreSummary, Scores};
use crate::export::model::{ExportOptions, ModelFormat, export_model};
use crate::inference::event_probabilities::EventProbabilities;
use crate::inference::generation::Generator;
use crate::inference::predictor::Predictor;
use crate::io::model::json::{read_json, write_json};
use crate::io::model::notice::ExportNotice;
use crate::learn::core::event::RunEvent;
use crate::random::Random;
use crate::run::config::Recipe;
use crate::run::driver::Run;
use crate::sample::split::Fold;
use crate::sample::table::Sample;
use crate::tests::small_models::assert_close;

pub fn learn_model(sample: &Sample, recipe: &Recipe) -> Model {
    Run::start(sample.corpus(), recipe).unwrap().finish().unwrap()
}

pub fn summarize_scores(model: &Model, sample: &Sample) -> ScoreSummary {
    Scores::of(model, sample.clone(), ScoreOptions::default()).unwrap().summarize()
}

/// Returns `length` independent and uniform letters.
pub fn generate_letters(length: usize, random: &mut Random) -> String {
    (0..length).map(|_| ['A', 'C', 'G', 'T'][random.next_index(4)]).collect()
}

fn parse_lines(line_count: usize, mut generate_line: impl FnMut() -> String) -> Sample {
    Sample::parse(&(0..line_count).map(|_| generate_line() + "\n").collect::<String>()).unwrap()
}

/// Returns the mean false-alarm rate on `fresh`, and the ratio of the mean held-out bits to the mean bits of `fresh`.
fn measure_calibration(samples: &[Sample], fresh: &Sample, recipe: &Recipe) -> (f64, f64) {
    let (mut false_alarm_sum, mut held_out_sum, mut fresh_sum) = (0.0, 0.0, 0.0);
    for sample in samples {
        let model = learn_model(sample, recipe);
        let summary = summarize_scores(&model, fresh);
        false_alarm_sum += summary.flagged_count / summary.string_count;
        fresh_sum += summary.bits_per_symbol;
        held_out_sum += model.held_out.unwrap().bits_per_symbol;
    }
    (false_alarm_sum / samples.len() as f64, held_out_sum / fresh_sum)
}

/// Splits the built-in word list into `sample_count` random samples of `word_count` words, and 400 other words.
fn split_words(word_count: usize, sample_count: usize) -> (Vec<Sample>, Sample) {
    let mut words: Vec<&str> = include_str!("../examples/words.txt").lines().collect();
    Random::new(1, 1).shuffle(&mut words);
    let parse_words = |words: &[&str]| Sample::parse(&words.join("\n")).unwrap();
    (
        words[400..].chunks_exact(word_count).take(sample_count).map(parse_words).collect(),
        parse_words(&words[..400]),
    )
}

#[test]
fn small_samples_keep_the_false_alarm_rate_and_report_the_fit_of_fresh_strings() {
    for (recipe, word_count, sample_count) in [
        (Recipe::new("bayes-merge"), 5, 20),
        (Recipe::new("bayes-merge"), 20, 20),
        (Recipe::new("bayes-merge"), 150, 10),
        (Recipe::new("ngram"), 20, 10),
        (Recipe::new("gibbs").with("states", 3).with("sweeps", 10).with("chains", 1), 20, 8),
        (Recipe::new("baum-welch").with("states", 2).with("iterations", 8).with("restarts", 1), 20, 8),
    ] {
        let (samples, fresh_sample) = split_words(word_count, sample_count);
        let (false_alarm_rate, bits_ratio) = measure_calibration(&samples, &fresh_sample, &recipe);
        assert!(
            false_alarm_rate <= 0.02,
            "{} on {word_count} words flags {false_alarm_rate}",
            recipe.learner
        );
        assert!(word_count < 20 || (bits_ratio - 1.0).abs() < 0.05, "{}: {bits_ratio}", recipe.learner);
    }
}

#[test]
fn a_model_without_held_out_strings_does_not_trust_its_own_strings() {
    let (samples, fresh_sample) = split_words(20, 1);
    let model = Model { held_out: None, ..learn_model(&samples[0], &Recipe::new("ngram").with("order", 6)) };
    assert!(summarize_scores(&model, &fresh_sample).flagged_count <= 8.0);
}

#[test]
fn a_raised_threshold_still_flags_a_clear_anomaly() {
    let model = learn_model(&Sample::parse(&"abc\nabbc\n".repeat(15)).unwrap(), &Recipe::new("bayes-merge"));
    let scores =
        Scores::of(&model, Sample::parse("abbc\ncacacaca").unwrap(), ScoreOptions::default()).unwrap();
    assert_eq!(scores.rows().iter().map(|row| row.anomaly).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn fresh_long_strings_are_not_flagged_after_one_training_string() {
    let random = &mut Random::new(1, 1);
    let [training, fresh_sample] =
        [1, 5].map(|count| parse_lines(count, || generate_letters(10_000, random)));
    let model = learn_model(&training, &Recipe::new("ngram").with("order", 1));
    assert_eq!(summarize_scores(&model, &fresh_sample).flagged_count, 0.0);
    assert_close(model.held_out.as_ref().unwrap().bits_per_symbol, 2.0, 0.01);
    // Like an imported model, this one has to generate its normal strings.
    let imported_model = Model { held_out: None, provenance: None, ..model };
    assert_eq!(summarize_scores(&imported_model, &fresh_sample).flagged_count, 0.0);
}

#[test]
fn few_long_strings_report_the_fit_of_fresh_strings() {
    // No block of such a string is probable from the start state, and none but the last ends where a string does.
    let random = &mut Random::new(1, 1);
    let mut generate_song =
        || format!("S{}E", (0..40).map(|_| ["abc", "abd"][random.next_index(2)]).collect::<String>());
    let fresh_sample = parse_lines(50, &mut generate_song);
    for (learner, song_count) in [("bayes-merge", 20), ("ngram", 20), ("ngram", 4)] {
        let samples: Vec<Sample> = (0..3).map(|_| parse_lines(song_count, &mut generate_song)).collect();
        let (false_alarm_rate, bits_ratio) =
            measure_calibration(&samples, &fresh_sample, &Recipe::new(learner));
        assert_eq!(false_alarm_rate, 0.0);
        // With 4 strings, each fold trains on only three quarters of the sample.
        assert_close(bits_ratio, 1.0, if song_count < 20 { 0.15 } else { 0.05 });
    }
}

#[test]
fn the_blocks_of_a_long_string_have_the_probabilities_of_the_whole_string() {
    let corpus = Sample::parse(&generate_letters(333, &mut Random::new(1, 1))).unwrap().corpus();
    let folds: Vec<Fold> = (0..10).rev().map(|index| Fold { index, count: 10 }).collect();
    let mixture =
        Run::start(corpus.clone(), &Recipe::new("ngram").with("order", 3)).unwrap().finish().unwrap().mixture;
    assert_eq!(
        EventProbabilities::from_held_out(&mixture, &corpus.collect_held_out(&folds, 1)),
        EventProbabilities::from_mixture(&mixture, corpus.strings())
    );
}

#[test]
fn a_mixture_of_five_strings_is_no_worse_than_its_members() {
    let sample = Sample::parse("xy\nxyxy\nxy\nxyxyxy\nxy").unwrap();
    let held_out = learn_model(&sample, &Recipe::new("auto")).held_out.unwrap();
    let ngram_bits = learn_model(&sample, &Recipe::new("ngram")).held_out.unwrap().bits_per_symbol;
    assert_eq!(held_out.string_count, 5);
    assert!(!held_out.member_bits.is_empty());
    for &bits in held_out.member_bits.iter().flatten().chain([&ngram_bits]) {
        assert!(held_out.bits_per_symbol <= bits + 1e-9, "{} > {bits}", held_out.bits_per_symbol);
    }
}

#[test]
fn exports_for_computing_take_the_most_accurate_member() {
    let target = Target::RandomPfa { states: 5, symbols: 4, seed: 2 }.build_model().unwrap();
    let predictor = Predictor::new(&target.mixture);
    let mut generator = Generator::new(&predictor, &[], 1000, 1).unwrap();
    let rows = (0..500).map(|_| (generator.generate_string().symbols, 1)).collect();
    let sample = Sample { alphabet: target.alphabet.clone(), rows, columns: Vec::new() };
    let [mut model, accurate] =
        [1, 3].map(|order| learn_model(&sample, &Recipe::new("ngram").with("order", order)));
    model.mixture.members[0].weight = 0.0;
    model.mixture.members.extend(accurate.mixture.members.clone());
    let export =
        |model: &Model| export_model(model, ModelFormat::Pautomac, ExportOptions::default()).unwrap();
    for member_bits in [vec![], vec![Some(2.0), Some(1.5)]] {
        let expects_held_out = !member_bits.is_empty();
        model.held_out.as_mut().unwrap().member_bits = member_bits;
        let exported_model = export(&read_json(&write_json(&model)).unwrap());
        assert_eq!(exported_model.text, export(&accurate).text);
        assert!(matches!(
            exported_model.notices[0],
            ExportNotice::AccurateMemberOnly { is_displayed: false, is_held_out, .. } if is_held_out == expects_held_out
        ));
    }
}

#[test]
fn cvgram_depends_on_the_seed() {
    let sample = &split_words(300, 1).0[0];
    let learn_with_seed =
        |seed| learn_model(sample, &Recipe { seed, ..Recipe::new("cvgram").with("order", 4) }).mixture;
    assert!(learn_with_seed(2) == learn_with_seed(2) && learn_with_seed(1) != learn_with_seed(2));
}

#[test]
fn truncation_is_reported_and_the_named_setting_prevents_it() {
    let sample = Sample::parse(&format!("{}{}", "ab\nb\n".repeat(20), "a".repeat(100))).unwrap();
    let reports_truncation = |recipe: Recipe| {
        let mut run = Run::start(sample.corpus(), &recipe).unwrap();
        run.take_events()
            .iter()
            .any(|event| matches!(event, RunEvent::Notice { text } if text.contains("97 symbols")))
    };
    assert!(reports_truncation(Recipe::new("auto")) && reports_truncation(Recipe::new("bayes-merge")));
    let recipe = Recipe::new("bayes-merge").with("rare", "keep");
    let model = learn_model(&sample, &recipe);
    let automaton = model.mixture.display_automaton();
    let visit_count: f64 =
        (0..automaton.state_count() as u32).map(|state| automaton.visit_count(state)).sum();
    assert_eq!(visit_count, sample.rows.total_event_count() as f64);
    assert!(!reports_truncation(recipe));
}
