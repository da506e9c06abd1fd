//! Checks that the windows of one string never count as independent evidence.

use crate::analysis::two_sample_test::run_two_sample_test;
use crate::io::share::shared_run::SharedRun;
use crate::random::Random;
use crate::run::config::Recipe;
use crate::sample::options::ReadOptions;
use crate::sample::split::Fold;
use crate::sample::table::Sample;
use crate::tests::calibration::{generate_letters, learn_model, summarize_scores};
use crate::tests::small_models::assert_close;

fn read_windows(text: &str, window: u32, stride: u32) -> Sample {
    let options = ReadOptions { window: Some(window), stride: Some(stride), ..ReadOptions::default() };
    Sample::read(text.as_bytes(), &options).unwrap().0
}

fn generate_lines(line_count: usize, length: usize, random: &mut Random) -> String {
    (0..line_count).map(|_| generate_letters(length, random) + "\n").collect()
}

#[test]
fn held_out_windows_share_no_symbol_with_training_windows() {
    for (line_count, length, window, stride) in
        [(1, 300, 20, 1), (3, 203, 7, 3), (12, 30, 10, 2), (1, 205, 10, 10)]
    {
        // Every symbol is unique, so a shared symbol is a shared position.
        let format_line =
            |line| (0..length).map(|index| format!("s{line}_{index} ")).collect::<String>() + "\n";
        let sample = read_windows(&(0..line_count).map(format_line).collect::<String>(), window, stride);
        let (corpus, symbol_count) = (sample.corpus(), sample.alphabet.symbol_count());
        assert_eq!(*corpus.strings(), sample.rows.sorted_distinct());
        assert_eq!(corpus.sources().len(), line_count);
        let folds: Vec<Fold> = (0..10).map(|index| Fold { index, count: 10 }).collect();
        for &fold in &folds {
            let split = corpus.split(fold, 1);
            let [training, held_out] = [split.training.strings(), split.held_out.strings()]
                .map(|strings| strings.symbol_usage(symbol_count));
            assert!(training.contains(&true) && held_out.contains(&true));
            assert!(
                training.iter().zip(held_out).all(|(&is_trained, is_held_out)| !(is_trained && is_held_out))
            );
        }
        assert_eq!(corpus.collect_held_out(&folds, 1).strings().sorted_distinct(), *corpus.strings());
        let disjoint = corpus.without_overlap();
        let used_count =
            disjoint.strings().symbol_usage(symbol_count).iter().filter(|&&is_used| is_used).count();
        assert_eq!(used_count, disjoint.strings().stored_symbol_count());
    }
}

#[test]
fn overlapping_windows_of_noise_give_a_small_model_with_the_fit_of_fresh_windows() {
    let random = &mut Random::new(1, 1);
    let [training, fresh_sample] =
        [1500, 1500].map(|length| read_windows(&generate_letters(length, random), 20, 1));
    for learner in ["bayes-merge", "evgram", "ngram"] {
        let model = learn_model(&training, &Recipe::new(learner));
        let summary = summarize_scores(&model, &fresh_sample);
        assert!(model.mixture.display_automaton().state_count() < 30, "{learner}");
        assert!(summary.flagged_count <= 0.02 * summary.string_count, "{learner}: {summary:?}");
        assert_close(model.held_out.unwrap().bits_per_symbol, summary.bits_per_symbol, 0.05);
    }
}

#[test]
fn two_sample_test_holds_its_level_on_overlapping_windows_and_detects_a_difference() {
    let random = &mut Random::new(1, 1);
    for (line_count, length) in [(1, 500), (8, 50)] {
        let mut compute_p_value = |replacement: &str, seed| {
            let [first, second] = ["A", replacement].map(|letter| {
                read_windows(&generate_lines(line_count, length, random).replace('A', letter), 10, 1)
            });
            run_two_sample_test(&first, &second, 39, seed).unwrap().p_value
        };
        let rejection_count = (0..40).filter(|&seed| compute_p_value("A", seed) <= 0.05).count();
        assert!(rejection_count <= 5, "{rejection_count} of 40 tests rejected");
        assert!(compute_p_value("C", 1) <= 0.05);
    }
}

#[test]
fn links_and_run_files_keep_the_sources_of_windows() {
    let corpus = read_windows(&generate_lines(2, 150, &mut Random::new(1, 1)), 20, 3).corpus();
    let shared_run = SharedRun::new(corpus.clone(), &Recipe::new("ngram")).unwrap();
    let from_link = SharedRun::from_link(&shared_run.to_link("").unwrap()).unwrap();
    assert_eq!(*from_link.corpus(), corpus);
    assert_eq!(*SharedRun::from_run_file(&shared_run.to_run_file().unwrap()).unwrap().corpus(), corpus);
    let (text, options) = from_link.sample.to_text().unwrap();
    assert_eq!(Sample::read(text.as_bytes(), &options).unwrap().0.corpus(), corpus);
}
