//! Tests of the merging and n-gram learners on worked examples and on known targets.

use crate::automaton::model::Model;
use crate::automaton::pfa::{Automaton, State};
use crate::automaton::targets::target::Target;
use crate::error::arc_list::ArcListError;
use crate::error::merge::MergeError;
use crate::examples::catalog::Example;
use crate::inference::event_probabilities::EventProbabilities;
use crate::inference::predictor::Predictor;
use crate::learn::core::event::RunEvent;
use crate::learn::core::learner::LearnerFamily;
use crate::learn::merge::fit::fit_bayes_merge;
use crate::learn::merge::options::compute_hoeffding_sample_size;
use crate::learn::registry::LEARNERS;
use crate::random::Random;
use crate::run::config::Recipe;
use crate::run::driver::Run;
use crate::sample::alphabet::Symbol;
use crate::sample::corpus::Corpus;
use crate::sample::table::Sample;

pub fn parse_corpus(text: &str) -> Corpus {
    Sample::parse(text).unwrap().corpus()
}

pub fn load_table_16_1() -> Corpus {
    parse_corpus(&Example::from_id("textbook").unwrap().text())
}

pub fn create_textbook_config(learner: &str) -> Recipe {
    Recipe::new(learner).with_preset("textbook").unwrap()
}

pub fn learn_model(corpus: &Corpus, recipe: &Recipe) -> Model {
    Run::start(corpus.clone(), recipe).unwrap().finish().unwrap()
}

fn learn_automaton(corpus: &Corpus, recipe: &Recipe) -> Automaton {
    learn_model(corpus, recipe).mixture.display_automaton().clone()
}

/// Formats each state as "stop count, symbol count target, …".
pub fn format_state_counts(automaton: &Automaton) -> Vec<String> {
    let describe_state = |state| {
        let arcs = automaton.transitions(state).iter();
        let arcs = arcs
            .map(|arc| format!(", {} {} {}", char::from(b'a' + arc.symbol as u8), arc.weight, arc.target));
        automaton.stop_weight(state).to_string() + &arcs.collect::<String>()
    };
    (0..automaton.state_count() as State).map(describe_state).collect()
}

pub const TEXTBOOK_COUNTS: [&str; 2] = ["698, a 354 0, b 351 1", "302, a 96 1, b 49 0"];
pub const TEXTBOOK_COUNTS_AT_ALPHA_0_05: [&str; 2] = ["757, a 371 0, b 361 1", "243, a 79 0, b 39 0"];

fn list_direct_learners() -> impl Iterator<Item = &'static str> {
    let direct = LEARNERS
        .iter()
        .filter(|learner| matches!(learner.family, LearnerFamily::Merging | LearnerFamily::Grams));
    direct.map(|learner| learner.name).chain(["given-structure"])
}

/// Returns whether the two automata have the same structure, up to the numbering of their states.
fn is_isomorphic(learned: &Automaton, target: &Automaton) -> bool {
    let mut pairs = vec![(0, 0)];
    for next in 0.. {
        let Some(&(learned_state, target_state)) = pairs.get(next) else { break };
        let (learned_arcs, target_arcs) =
            (learned.transitions(learned_state), target.transitions(target_state));
        if !learned_arcs.iter().map(|arc| arc.symbol).eq(target_arcs.iter().map(|arc| arc.symbol))
            || (learned.stop_weight(learned_state) > 0.0) != (target.stop_weight(target_state) > 0.0)
        {
            return false;
        }
        for pair in learned_arcs.iter().zip(target_arcs).map(|(left, right)| (left.target, right.target)) {
            pairs.extend((!pairs.contains(&pair)).then_some(pair));
        }
    }
    pairs.len() == target.state_count() && learned.state_count() == target.state_count()
}

#[test]
fn alergia_and_dsai_reproduce_the_textbook_counts() {
    assert_eq!(
        format_state_counts(&learn_automaton(&load_table_16_1(), &create_textbook_config("alergia"))),
        TEXTBOOK_COUNTS
    );
    assert_eq!(
        format_state_counts(&learn_automaton(
            &load_table_16_1(),
            &create_textbook_config("alergia").with("alpha", 0.05)
        )),
        TEXTBOOK_COUNTS_AT_ALPHA_0_05
    );
    assert_eq!(
        format_state_counts(&learn_automaton(&load_table_16_1(), &create_textbook_config("dsai"))),
        TEXTBOOK_COUNTS
    );
}

#[test]
fn large_samples_recover_deterministic_targets() {
    let recipes = [
        Recipe::new("alergia").with("alpha", 0.001),
        Recipe::new("dsai").with("mu", 0.05).with("t0", 1000),
        Recipe::new("bayes-merge"),
    ];
    for recipe in recipes {
        let count_recovered = |strings| {
            let is_recovered = |&seed: &u32| {
                let target = Target::RandomPdfa { states: 5, symbols: 4, seed };
                is_isomorphic(
                    &learn_automaton(&target.generate_sample(strings, 1).unwrap(), &recipe),
                    target.build_model().unwrap().mixture.display_automaton(),
                )
            };
            (1..=5).filter(is_recovered).count()
        };
        assert!(count_recovered(10) < 5, "{}", recipe.learner);
        assert_eq!(count_recovered(30_000), 5, "{}", recipe.learner);
    }
}

#[test]
fn generalised_test_recovers_the_hard_family_and_dsai_does_not() {
    let target = Target::Hard { n: 9 };
    let (sample, target_model) = (target.generate_sample(4000, 1).unwrap(), target.build_model().unwrap());
    let is_recovered = |recipe: Recipe| {
        is_isomorphic(&learn_automaton(&sample, &recipe), target_model.mixture.display_automaton())
    };
    assert!(!is_recovered(create_textbook_config("dsai")));
    assert!(is_recovered(
        create_textbook_config("generalised").with("languages", "length").with("alpha", 0.001)
    ));
    assert!(is_recovered(Recipe::new("generalised")));
}

#[test]
fn acyclic_dsai_creates_no_cycle() {
    for rare in ["keep", "fold"] {
        let learned_automaton = learn_automaton(
            &load_table_16_1(),
            &create_textbook_config("dsai").with("merges", "acyclic").with("rare", rare),
        );
        let mut level = vec![0];
        for _ in 0..=5 {
            level = level
                .iter()
                .flat_map(|&state| learned_automaton.transitions(state))
                .map(|arc| arc.target)
                .collect();
        }
        assert!(level.is_empty() && learned_automaton.state_count() < 38, "{rare}");
    }
}

#[test]
fn rare_states_are_kept_pooled_or_folded() {
    let sample = parse_corpus("string,count\nλ,100\nab,2\nba,1");
    let learn_counts = |rare| {
        format_state_counts(&learn_automaton(&sample, &create_textbook_config("alergia").with("rare", rare)))
    };
    assert_eq!(learn_counts("keep"), ["100, a 2 1, b 1 2", "0, b 2 3", "0, a 1 4", "2", "1"]);
    assert_eq!(learn_counts("pool"), ["100, a 2 1, b 1 1", "3, a 1 1, b 2 1"]);
    assert_eq!(learn_counts("fold"), ["103, a 3 0, b 3 0"]);
}

#[test]
fn mdi_state_count_decreases_with_alpha() {
    let count_states =
        |recipe: Recipe| learn_automaton(&load_table_16_1(), &recipe.with("t0", 1)).state_count();
    assert_eq!(count_states(create_textbook_config("mdi").with("alpha", 0)), 38);
    assert_eq!(count_states(create_textbook_config("mdi").with("alpha", 1)), 1);
    let intermediate = create_textbook_config("mdi").with("alpha", 0.003);
    assert!(count_states(intermediate.clone()) < count_states(intermediate.with("threshold", "shrinking")));
}

#[test]
fn t0_is_derived_from_epsilon_and_delta() {
    assert_eq!(
        [compute_hoeffding_sample_size(0.05, 0.01), compute_hoeffding_sample_size(0.01, 0.01)],
        [1060, 26_492]
    );
    let model = learn_model(
        &load_table_16_1(),
        &create_textbook_config("alergia").with("epsilon", 0.05).with("delta", 0.01),
    );
    assert_eq!(model.provenance.unwrap().settings["t0"], "1060");
    assert_eq!(model.mixture.display_automaton().state_count(), 38);
}

#[test]
fn one_long_outlier_does_not_degrade_default_models() {
    let long_row = format!("\n{},1\n", "a".repeat(100));
    for short in ["string,count\nb,100\nbb,100\nbbb,100".into(), Example::from_id("textbook").unwrap().text()]
    {
        let with_outlier = parse_corpus(&(short.trim_end().to_string() + &long_row));
        let short_strings = with_outlier.strings().iter().filter(|(string, _)| string.len() < 100).collect();
        let clean = Corpus::new(with_outlier.alphabet().clone(), &short_strings);
        let measure_bits = |sample, recipe: &Recipe| {
            EventProbabilities::from_automaton(&learn_automaton(sample, recipe), &short_strings)
                .bits_per_symbol(&short_strings)
        };
        for learner in LEARNERS.iter().filter(|learner| learner.family == LearnerFamily::Merging) {
            let recipe = Recipe::new(learner.name);
            assert!(
                measure_bits(&with_outlier, &recipe) < measure_bits(&clean, &recipe) + 0.02,
                "{}",
                learner.name
            );
        }
    }
    let with_outlier = parse_corpus(&format!("string,count\nb,100\nbb,100\nbbb,100{long_row}"));
    assert_eq!(
        format_state_counts(&learn_automaton(
            &with_outlier,
            &create_textbook_config("alergia").with("t0", 0)
        ))[0],
        "1, a 100 0, b 300 1"
    );
}

#[test]
fn run_reports_truncated_outliers() {
    let with_outlier = parse_corpus(&format!("string,count\nb,100\nbb,100\nbbb,100\n{},1", "a".repeat(100)));
    let reports_truncation = |recipe: Recipe| {
        let mut run = Run::start(with_outlier.clone(), &recipe).unwrap();
        run.step().unwrap();
        run.take_events()
            .iter()
            .any(|event| matches!(event, RunEvent::Notice { text } if text.contains("96 symbols")))
    };
    assert!(reports_truncation(Recipe::new("alergia")));
    assert!(!reports_truncation(Recipe::new("alergia").with("rare", "keep")));
}

#[test]
fn fractions_are_the_simplest_within_their_intervals() {
    let learned_automaton = learn_automaton(
        &load_table_16_1(),
        &create_textbook_config("alergia").with("probabilities", "fractions"),
    );
    assert_eq!(format_state_counts(&learned_automaton), ["2, a 1 0, b 1 1", "4, a 1 1, b 1 0"]);
}

#[test]
fn exercise_16_4_is_counted_through_both_structures() {
    let sample = parse_corpus("string,count\naab,1\naba,1\nbbb,3");
    let learn_preset =
        |preset| learn_automaton(&sample, &Recipe::new("given-structure").with_preset(preset).unwrap());
    assert_eq!(
        format_state_counts(&learn_preset("exercise-c1")),
        ["1, a 2 1, b 3 1", "0, a 1 2, b 4 2", "4, a 1 0, b 4 2"]
    );
    // Each string has two paths, which differ in their last arc: aab from q2, aba from q1, and bbb from q3.
    let nondeterministic = learn_preset("exercise-c2");
    assert_eq!(nondeterministic.initial(), [(0, 0.2), (1, 0.2), (2, 0.6)]);
    assert_eq!(
        format_state_counts(&nondeterministic),
        ["2, a 0.5 1, a 2.5 2", "0.5, a 1 0", "2.5, b 3 0, b 8 2"]
    );
    let single_start = Recipe::new("given-structure").with("structure", "{(q1,a,q2), (q1,a,q3), (q3,b,q3)}");
    let error = Run::start(sample, &single_start).unwrap().finish().unwrap_err().to_string();
    assert!(error.contains("no path reads “aab” as far as symbol 2"), "{error}");
}

#[test]
fn invalid_settings_give_errors_with_their_values() {
    let unknown_symbol = ArcListError::UnknownArcSymbol { line: 2, symbol: "z".into() };
    for (learner, setting, value, expected) in [
        ("aic", "overrule", "1=2, 3:merge", MergeError::InvalidOverrule { item: "3:merge".into() }),
        ("generalised", "languages", ",", MergeError::EmptyLanguageList),
        ("generalised", "languages", "infix=a", MergeError::UnknownLanguageKind { kind: "infix".into() }),
        ("generalised", "languages", "prefix=z", MergeError::InvalidLanguageString { text: "z".into() }),
        (
            "generalised",
            "languages",
            "length=5000",
            MergeError::InvalidLanguageLength { text: "5000".into(), max_length: 4999 },
        ),
        ("given-structure", "structure", "p a p\np z p", MergeError::InvalidStructure(unknown_symbol)),
    ] {
        let run = Run::start(load_table_16_1(), &Recipe::new(learner).with(setting, value));

        assert_eq!(run.and_then(|run| run.finish()).unwrap_err(), expected.into());
    }
}

#[test]
fn kneser_ney_matches_a_worked_bigram_example() {
    // Bigrams: ▸a 2, ▸b 1, ab 2, ba 1, b$ 2, a$ 1, so the discounts are 0.33 for one and 1.86 for two.
    // Continuations: a 2, b 2, stop 2, with a discount of 1.97. The unknown symbol makes four events.
    let learned_automaton =
        learn_automaton(&parse_corpus("ab\nab\nba"), &Recipe::new("ngram").with("order", 2));
    let unigram = (2.0 - 1.97 + 3.0 * 1.97 / 4.0) / 6.0;
    let trace = EventProbabilities::from_automaton(&learned_automaton, &[([0, 0], 1)].into_iter().collect());
    for (actual, weight) in trace.0.iter().zip([2.0 - 1.86, 0.0, 1.0 - 0.33]) {
        assert!((actual - (weight + (0.33 + 1.86) * unigram) / 3.0).abs() < 1e-12, "{trace:?}");
    }
}

#[test]
fn direct_learners_give_normalized_distributions_on_edge_case_samples() {
    let long_row = "a".repeat(100_000);
    let samples = ["λ", "abc", "ab\nba", "string,count\na,4000000000\nab,3", &long_row].map(parse_corpus);
    let generated_sample =
        Target::RandomPfa { states: 4, symbols: 3, seed: 1 }.generate_sample(300, 1).unwrap();
    for sample in samples.iter().chain([&generated_sample]) {
        for (learner, smoothing) in
            list_direct_learners().flat_map(|learner| [(learner, "backoff"), (learner, "none")])
        {
            let model = learn_model(sample, &Recipe::new(learner).with("smoothing", smoothing));
            model.validate().unwrap();
            let (predictor, mut random) = (Predictor::new(&model.mixture), Random::new(1, 0));
            assert!(
                sample.strings().iter().all(|(string, _)| predictor.log2_probability(string).is_finite()),
                "{learner}"
            );
            let mut prefix: Vec<Symbol> = Vec::new();
            for _ in 0..30 {
                let next_probabilities = predictor.next_probabilities(&predictor.consume_prefix(&prefix).0);
                assert!((next_probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{learner}");
                assert!(
                    smoothing == "none" || next_probabilities.iter().all(|&probability| probability > 0.0),
                    "{learner}"
                );
                let possible: Vec<f64> =
                    next_probabilities.iter().map(|probability| probability.ceil()).collect();
                match random.sample_weighted_index(&possible) {
                    stop if stop == next_probabilities.len() - 1 => prefix.clear(),
                    symbol => prefix.push(symbol as Symbol),
                }
            }
        }
    }
}

#[test]
fn unset_order_is_chosen_on_held_out_strings() {
    // The prefix ab is followed by a, and bb by c, so the required context is exactly two symbols.
    let target = Target::Custom {
        text: "s a a 0.5\ns b b 0.5\na b ab 1\nb b bb 1\nab a x 1\nbb c x 1\nx stop 1".into(),
    };
    for smoothing in ["backoff", "none"] {
        let mut run = Run::start(
            target.generate_sample(500, 1).unwrap(),
            &Recipe::new("ngram").with("smoothing", smoothing),
        )
        .unwrap();
        while !run.is_finished() {
            run.step().unwrap();
        }
        let search = run.take_events().into_iter().find(|event| matches!(event, RunEvent::Search { .. }));
        let Some(RunEvent::Search { points, chosen, .. }) = search else { panic!("expected a search event") };
        assert!(chosen >= 3.0 && points[1].held_out_bits > points[2].held_out_bits + 0.1);
        assert_eq!(run.model().unwrap().provenance.unwrap().settings["order"], chosen.to_string());
    }
}

#[test]
fn fit_bayes_merge_matches_the_learner_defaults() {
    let sample = Target::RandomHmm { states: 8, symbols: 4, seed: 1 }.generate_sample(3000, 1).unwrap();
    assert_eq!(fit_bayes_merge(&sample, 0.5), learn_automaton(&sample, &Recipe::new("bayes-merge")));
}
