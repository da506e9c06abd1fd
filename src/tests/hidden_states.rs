//! Tests Gibbs sampling, Baum-Welch and `auto` through complete runs.

use crate::automaton::model::Model;
use crate::automaton::targets::target::Target;
use crate::error::hidden_state::HiddenStateError;
use crate::evaluation::distance::compute_distances;
use crate::inference::event_probabilities::EventProbabilities;
use crate::io::model::import::read_model;
use crate::io::model::json::write_json;
use crate::learn::core::event::{CandidateKind, RunEvent};
use crate::learn::core::sampler_event::ConvergenceStatus;
use crate::run::config::Recipe;
use crate::run::driver::Run;
use crate::sample::corpus::Corpus;
use crate::sample::strings::Strings;
use crate::sample::table::Sample;

fn parse_corpus(text: &str) -> Corpus {
    Sample::parse(text).unwrap().corpus()
}

fn run_to_completion(corpus: &Corpus, recipe: &Recipe) -> (Model, Vec<RunEvent>) {
    let mut run = Run::start(corpus.clone(), recipe).unwrap();
    while !run.is_finished() {
        run.step().unwrap();
    }
    (run.model().unwrap(), run.take_events())
}

fn list_small_recipes() -> [Recipe; 6] {
    let gibbs = Recipe::new("gibbs").with("states", 3).with("sweeps", 12).with("chains", 2);
    let baum_welch = Recipe::new("baum-welch").with("states", 3).with("iterations", 5).with("restarts", 2);
    [
        Recipe::new("auto"),
        gibbs.clone().with("smoothing", "none").with("init", "random"),
        gibbs,
        baum_welch.clone().with("smoothing", "none").with("states", 1),
        baum_welch.clone().with("batch", 20).with("states", 1),
        baum_welch,
    ]
}

/// Sums the probabilities of all strings shorter than four symbols and of all prefixes of length four.
fn sum_probabilities(model: &Model) -> f64 {
    let event_count = model.alphabet.symbol_count() + 1;
    let decode_string = |length: u32, code: usize| {
        (0..length)
            .map(|position| (code / event_count.pow(position) % event_count) as u16)
            .collect::<Vec<_>>()
    };
    let strings: Strings = (0..=4)
        .flat_map(|length| (0..event_count.pow(length)).map(move |code| (decode_string(length, code), 1)))
        .collect();
    let probabilities = EventProbabilities::from_mixture(&model.mixture, &strings);
    probabilities.iter_rows(&strings).map(|(row, _)| row.iter().take(4).product::<f64>()).sum()
}

#[test]
fn degenerate_samples_give_normalized_models_that_round_trip() {
    let samples = [
        parse_corpus("λ"),
        parse_corpus("string,count\nλ,500"),
        parse_corpus("ab"),
        parse_corpus("ab\nba\nabb\nb\naab"),
        parse_corpus(&"a".repeat(40_000)),
        Target::TwoState.generate_sample(300, 1).unwrap(),
    ];
    for (sample_index, sample) in samples.iter().enumerate() {
        for recipe in list_small_recipes() {
            let (model, _) = run_to_completion(sample, &recipe);
            let total = sum_probabilities(&model);
            assert!((total - 1.0).abs() < 1e-9, "sample {sample_index}, {recipe:?}: {total}");
            assert!(
                EventProbabilities::from_mixture(&model.mixture, sample.strings())
                    .total_bits(sample.strings())
                    .is_finite()
            );
            assert_eq!(read_model(write_json(&model).as_bytes()).unwrap(), model);
        }
    }
}

#[test]
fn stopped_run_is_reproducible_with_any_thread_count() {
    let sample = Target::Reber.generate_sample(400, 1).unwrap();
    for recipe in [Recipe::new("auto"), Recipe::new("gibbs").with("sweeps", 40).with("states", 8)] {
        let mut stopped_run = Run::start(sample.clone(), &recipe).unwrap();
        (0..3).for_each(|_| stopped_run.step().unwrap());
        assert_eq!(stopped_run.recipe().stop_after, Some(3));
        for thread_count in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
            let recipe = stopped_run.recipe();
            assert_eq!(Some(pool.install(|| run_to_completion(&sample, &recipe).0)), stopped_run.model());
        }
    }
}

#[test]
fn gibbs_keeps_the_last_sweep_and_counts_every_string() {
    let sample = Target::TwoState.generate_sample(500, 1).unwrap();
    // The first case keeps sweeps 11, 18 and 25. The others keep only the last sweep.
    for (burn_in, thin, kept_count) in [(10, 7, 3), (25, 1, 1), (0, 100, 1)] {
        let recipe = Recipe::new("gibbs")
            .with("sweeps", 25)
            .with("burn-in", burn_in)
            .with("thin", thin)
            .with("chains", 2);
        let (model, _) = run_to_completion(&sample, &recipe.with("states", 4));
        assert_eq!(model.mixture.members.len(), 2 * kept_count);
        for member in &model.mixture.members {
            let visits: f64 = (0..5).map(|state| member.automaton.visit_count(state)).sum();
            assert_eq!(
                (member.automaton.visit_count(0), visits),
                (500.0, sample.strings().total_event_count() as f64)
            );
        }
    }
}

#[test]
fn gibbs_with_one_state_matches_the_closed_form() {
    let recipe =
        Recipe::new("gibbs").with("states", 1).with("beta", 0.5).with("sweeps", 2).with("smoothing", "none");
    let (model, _) = run_to_completion(&parse_corpus("ab\nab\nb"), &recipe);
    // The start state emits a twice and b once. The hidden state emits b twice and stops three times. The
    // pseudo-counts of each state sum to 1.5.
    let expected = [2.5 / 4.5, 2.5 / 6.5, 3.5 / 6.5];
    let probabilities =
        EventProbabilities::from_mixture(&model.mixture, &[([0, 1], 1)].into_iter().collect());
    assert!(
        probabilities.0.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() < 1e-12),
        "{probabilities:?}"
    );
}

#[test]
fn only_a_long_run_is_reported_as_converged() {
    let get_status = |sample: Corpus, states, sweeps| {
        let (_, events) = run_to_completion(
            &sample,
            &Recipe::new("gibbs").with("states", states).with("sweeps", sweeps).with("init", "random"),
        );
        let extract_status = |event| {
            if let RunEvent::Convergence { verdict, .. } = event { Some(verdict.status) } else { None }
        };
        events.into_iter().rev().find_map(extract_status).unwrap()
    };
    assert_eq!(
        get_status(Target::Reber.generate_sample(500, 1).unwrap(), 12, 30),
        ConvergenceStatus::NotConverged
    );
    assert_eq!(
        get_status(Target::TwoState.generate_sample(15, 1).unwrap(), 2, 20_000),
        ConvergenceStatus::Converged
    );
}

#[test]
fn protocol_reports_its_cost_and_selects_the_best_states_and_beta() {
    let recipe = Recipe::new("gibbs")
        .with_preset("protocol")
        .unwrap()
        .with("states", 20)
        .with("sweeps", 30)
        .with("folds", 3)
        .with("chains", 2);
    let (model, events) = run_to_completion(&Target::Reber.generate_sample(150, 1).unwrap(), &recipe);
    assert!(
        matches!(&events[0], RunEvent::Notice { text } if text.contains("26 chains of 30 sweeps")),
        "{:?}",
        events[0]
    );
    let mut searched_settings = Vec::new();
    for event in events {
        if let RunEvent::Search { setting, points, chosen, settled: true } = event {
            let best_point = points
                .iter()
                .min_by(|left, right| left.held_out_bits.total_cmp(&right.held_out_bits))
                .unwrap();
            assert_eq!(chosen, best_point.value);
            assert_eq!(model.provenance.as_ref().unwrap().settings[&setting], chosen.to_string());
            searched_settings.push((setting, points.len()));
        }
    }
    assert_eq!(searched_settings, [("states".into(), 2), ("beta".into(), 6)]);
}

#[test]
fn runs_over_a_size_limit_are_rejected_at_start() {
    let large_alphabet = parse_corpus(&(0..3000).map(|symbol| format!("s{symbol} s0\n")).collect::<String>());
    let repeated_corpus = parse_corpus("string,count\nabab,1000000000");
    for (sample, recipe) in [
        (&large_alphabet, Recipe::new("gibbs").with("states", 200)),
        (&large_alphabet, Recipe::new("baum-welch").with("states", 200)),
        (&repeated_corpus, Recipe::new("gibbs")),
    ] {
        assert!(
            matches!(Run::start(sample.clone(), &recipe), Err(crate::error::Error::Limit { .. })),
            "{recipe:?}"
        );
    }
}

#[test]
fn baum_welch_batch_likelihood_never_decreases() {
    for seed in 1..=3 {
        let sample = Target::RandomPfa { states: 5, symbols: 3, seed }.generate_sample(3000, seed).unwrap();
        let recipe = Recipe { seed, ..Recipe::new("baum-welch") }
            .with("states", 9)
            .with("restarts", 1)
            .with("iterations", 60);
        let extract_bits = |event| {
            if let RunEvent::Iteration { training_bits, .. } = event { Some(training_bits) } else { None }
        };
        let bits: Vec<f64> =
            run_to_completion(&sample, &recipe).1.into_iter().filter_map(extract_bits).collect();
        assert!(bits.windows(2).all(|pair| pair[1] <= pair[0] + 1e-7), "{bits:?}");
        assert!(bits[59] < bits[1] - 0.01);
    }
}

#[test]
fn hidden_state_learners_outperform_merging_on_an_hmm() {
    let target = Target::RandomHmm { states: 6, symbols: 4, seed: 2 };
    let sample = target.generate_sample(4000, 1).unwrap();
    let measure_divergence = |recipe: Recipe| {
        compute_distances(&target.build_model().unwrap(), &run_to_completion(&sample, &recipe).0, 1)
            .unwrap()
            .kl
            .value
    };
    let merging_divergence = measure_divergence(Recipe::new("bayes-merge"));
    let auto = measure_divergence(Recipe::new("auto"));
    let gibbs =
        measure_divergence(Recipe::new("gibbs").with("states", 12).with("sweeps", 200).with("chains", 2));
    assert!(
        auto < merging_divergence / 3.0 && gibbs < merging_divergence,
        "merged {merging_divergence}, auto {auto}, gibbs {gibbs}"
    );
}

#[test]
fn inconsistent_gibbs_settings_are_rejected_with_their_values() {
    let get_error = |recipe: Recipe| Run::start(parse_corpus("ab\nba\nb"), &recipe).err();
    assert_eq!(
        get_error(Recipe::new("gibbs").with("sweeps", 10).with("burn-in", 11)),
        Some(HiddenStateError::BurnInExceedsSweeps { burn_in: 11, sweep_count: 10 }.into())
    );
    assert_eq!(
        get_error(Recipe::new("gibbs").with("search", "cross-validation").with("folds", 4)),
        Some(HiddenStateError::TooManyFolds { fold_count: 4, string_count: 3 }.into())
    );
}

#[test]
fn auto_reports_the_kind_of_each_candidate() {
    let (_, events) =
        run_to_completion(&Target::TwoState.generate_sample(300, 1).unwrap(), &Recipe::new("auto"));
    let mut kinds = Vec::new();
    for event in events {
        let RunEvent::Standings { members, .. } = event else { continue };
        for member in members {
            let expected_prefix = match member.kind {
                CandidateKind::Compact => "Compact automaton",
                CandidateKind::Merged => "Merged automaton",
                CandidateKind::LowBetaMerged => "Merged at β",
                CandidateKind::Ngram => "Kneser-Ney",
                CandidateKind::SparsePfa => "Sparse PFA",
                CandidateKind::SparseHmm => "Sparse HMM",
                CandidateKind::DensePfa => "Dense PFA",
                CandidateKind::DenseHmm => "Dense HMM",
            };
            assert!(member.label.starts_with(expected_prefix), "{member:?}");
            kinds.push(member.kind);
        }
    }
    for kind in [CandidateKind::Merged, CandidateKind::Ngram, CandidateKind::SparsePfa] {
        assert!(kinds.contains(&kind), "no candidate has kind {kind:?}");
    }
}
