//! Tests of the limit on the size of a model. They use small limits, or only check the estimates of large runs.

use std::sync::Arc;
use std::task::{Context, Waker};

use crate::automaton::model::Mixture;
use crate::automaton::targets::target::Target;
use crate::error::Error;
use crate::error::learn::LearnError;
use crate::error::limit::Limit;
use crate::inference::event_probabilities::EventProbabilities;
use crate::io::model::json::write_json;
use crate::learn::core::context::PlanContext;
use crate::learn::core::learner::Plan;
use crate::learn::core::model_size::MAX_MODEL_SIZE;
use crate::learn::core::task::Workspace;
use crate::learn::dispatch::execute_job;
use crate::learn::merge::fit::{fit_bayes_merge, fit_bayes_merge_within};
use crate::learn::ngram::fixed::{fit_fixed_order, list_order_candidates};
use crate::learn::{auto, gibbs};
use crate::random::Random;
use crate::run::config::Recipe;
use crate::sample::alphabet::{Alphabet, Splitting, Symbol};
use crate::sample::corpus::Corpus;
use crate::sample::limits::MAX_BYTES;
use crate::sample::strings::Strings;
use crate::tests::merging::learn_model;

fn create_corpus(symbol_count: usize, strings: &Strings) -> Corpus {
    Corpus::new(
        Alphabet::new((0..symbol_count).map(|index| index.to_string()).collect(), Splitting::Tokens),
        strings,
    )
}

/// Returns reads of 30 letters from one random genome of `genome_length` letters.
fn generate_reads(genome_length: usize, read_count: usize, seed: u32) -> Corpus {
    let (mut genome_random, mut random) = (Random::new(0, 0), Random::new(seed, 1));
    let genome: Vec<Symbol> = (0..genome_length).map(|_| genome_random.next_index(4) as Symbol).collect();
    create_corpus(
        4,
        &(0..read_count).map(|_| (&genome[random.next_index(genome_length - 30)..][..30], 1)).collect(),
    )
}

/// Runs `recipe` and returns its mixture. It asserts that the model after every round is within `max_size`.
fn learn_within(corpus: &Corpus, recipe: &Recipe, max_size: u64) -> Mixture {
    let workspace = Arc::new(Workspace::new(Arc::new(corpus.clone()), recipe.seed));
    let context = PlanContext::new(workspace.clone(), recipe.resolve_settings().unwrap().settings);
    let mut plan: Plan = match recipe.learner.as_str() {
        "auto" => Box::pin(auto::plan::run_plan(context.clone(), max_size)),
        _ => Box::pin(gibbs::plan::run_plan(context.clone(), max_size)),
    };
    loop {
        let poll = plan.as_mut().poll(&mut Context::from_waker(Waker::noop())).map(Result::unwrap);
        let mut mailbox = context.mailbox();
        let size = mailbox.best_model.as_ref().map_or(0, |model| model.mixture.size());
        assert!(size <= max_size, "size={size}, max_size={max_size}");
        if poll.is_ready() {
            return mailbox.best_model.take().unwrap().mixture;
        }
        mailbox.outputs = Some(mailbox.jobs.drain(..).map(|job| execute_job(&workspace, &job)).collect());
    }
}

#[test]
fn ngram_is_refused_exactly_when_it_exceeds_the_limit() {
    let corpus = generate_reads(500, 100, 1);
    for order in [2, 5, 9] {
        let automaton = fit_fixed_order(&corpus, order, true, MAX_MODEL_SIZE).unwrap();
        let (size, max_order) = (automaton.size(), order as u64 - 1);
        assert_eq!(fit_fixed_order(&corpus, order, true, size), Ok(automaton));
        let expected_error = LearnError::TooManyNgrams { limit: size - 1, max_order };
        assert_eq!(fit_fixed_order(&corpus, 32, true, size - 1), Err(expected_error.into()));
        assert_eq!(list_order_candidates(&corpus, size).last(), Some(&(order as f64)));
    }
}

#[test]
fn model_of_the_maximum_size_is_within_the_file_limit() {
    let corpus = generate_reads(3000, 800, 1);
    let model = learn_model(&corpus, &Recipe::new("ngram").with("order", 12));
    // The states of the largest model have indices with two more digits.
    let bytes_per_element = write_json(&model).len() as f64 / model.mixture.size() as f64 + 2.0;
    assert!(bytes_per_element * (MAX_MODEL_SIZE as f64) < 0.7 * MAX_BYTES as f64, "{bytes_per_element}");
}

#[test]
fn auto_keeps_the_highest_ngram_order_that_fits() {
    let (corpus, fresh_reads) = (generate_reads(120, 32, 1), generate_reads(120, 50, 2));
    let unlimited_ngram = learn_model(&corpus, &Recipe::new("ngram").with("order", 8)).mixture;
    let mixture = learn_within(&corpus, &Recipe::new("auto"), unlimited_ngram.size());
    let bits = EventProbabilities::from_mixture(&mixture, fresh_reads.strings())
        .bits_per_symbol(fresh_reads.strings());
    // A model that has not memorised the genome needs about 2.1 bits.
    assert!(bits < 1.3, "{bits}");
}

#[test]
fn merged_member_is_coarsened_until_it_fits() {
    let corpus = Target::RandomPdfa { states: 12, symbols: 4, seed: 1 }.generate_sample(1000, 1).unwrap();
    let automaton = fit_bayes_merge(&corpus, 0.5);
    assert_eq!(fit_bayes_merge_within(&corpus, 0.5, automaton.size()), automaton);
    assert!(fit_bayes_merge_within(&corpus, 0.5, automaton.size() / 2).size() <= automaton.size() / 2);
}

#[test]
fn gibbs_thins_its_samples_only_if_they_do_not_fit() {
    let corpus = generate_reads(200, 10, 1);
    for burn_in in [0, 40] {
        let recipe = Recipe::new("gibbs").with("states", 6).with("chains", 2).with("sweeps", 120);
        let recipe = recipe.with("burn-in", burn_in).with("thin", 1);
        let unlimited_model = learn_within(&corpus, &recipe, MAX_MODEL_SIZE);
        assert_eq!(unlimited_model.members.len(), 2 * (120 - burn_in));
        assert_eq!(learn_within(&corpus, &recipe, 4 * unlimited_model.size()), unlimited_model);
        let max_size = unlimited_model.size() / 4;
        let thinned_model = learn_within(&corpus, &recipe, max_size);
        assert!(
            thinned_model.size() > max_size * 3 / 4,
            "size={}, max_size={max_size}",
            thinned_model.size()
        );
        assert!((thinned_model.members.iter().map(|member| member.weight).sum::<f64>() - 1.0).abs() < 1e-12);
    }
}

#[test]
fn hidden_state_learners_refuse_runs_that_exceed_wasm32() {
    let find_exceeded_limit = |symbol_count: usize, count: u64, recipe: Recipe| {
        let string: Vec<Symbol> = (0..symbol_count as Symbol).collect();
        match recipe.estimate_seconds(&create_corpus(symbol_count, &[(string, count)].into_iter().collect()))
        {
            Err(Error::Limit { quantity, .. }) => Some(quantity),
            result => result.map(|_| None).unwrap(),
        }
    };
    let gibbs = Recipe::new("gibbs");
    assert_eq!(find_exceeded_limit(9, 4_000_000, gibbs.clone()), None);
    assert_eq!(
        find_exceeded_limit(9, 4_000_000, gibbs.clone().with("chains", 5)),
        Some(Limit::HiddenStateCount)
    );
    assert_eq!(
        find_exceeded_limit(9, 2_000_000, gibbs.clone().with("search", "cross-validation")),
        Some(Limit::HiddenStateCount)
    );
    assert_eq!(find_exceeded_limit(1000, 4000, gibbs.clone()), Some(Limit::KeptArcCount));
    assert_eq!(find_exceeded_limit(20, 50_000, gibbs.with_preset("protocol").unwrap()), None);
    let baum_welch = Recipe::new("baum-welch").with("states", 100);
    assert_eq!(find_exceeded_limit(700, 1, baum_welch.clone()), None);
    assert_eq!(find_exceeded_limit(900, 1, baum_welch), Some(Limit::TransitionTableBytes));
}
