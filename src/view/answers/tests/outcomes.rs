//! Outcomes and batch predictions, against enumeration, simulation and worked examples.

use crate::automaton::model::{Mixture, Model};
use crate::inference::batch_prediction::BatchPrediction;
use crate::inference::generation::Generator;
use crate::inference::outcomes::{OutcomeOptions, Outcomes, predict_outcomes};
use crate::inference::prediction::list_next_events;
use crate::inference::predictor::Predictor;
use crate::inference::simulation::Simulator;
use crate::sample::alphabet::Symbol;
use crate::sample::strings::Strings;
use crate::tests::small_models::{
    MODEL_KIND_COUNT, assert_close, compute_reference_probability, enumerate_strings, generate_model,
    wrap_mixture,
};
use crate::view::answers::display_queries::predict_display_outcomes;
use crate::view::answers::tests::machines::build_model;

fn compute_outcomes(model: &Model, prefix: &[Symbol], simulation_count: u32) -> crate::Result<Outcomes> {
    let options = OutcomeOptions { simulation_count: Some(simulation_count), seed: None };
    predict_outcomes(&model.mixture, &Predictor::new(&model.mixture), &model.alphabet, prefix, options)
}

/// Returns the probabilities of being last and of occurring for the symbol called `name`.
fn get_probabilities(outcomes: &Outcomes, name: &str) -> [f64; 2] {
    let outcome = outcomes.symbols.iter().find(|outcome| outcome.symbol == name);
    outcome.map_or([0.0; 2], |outcome| [outcome.probability_last, outcome.probability_occurs])
}

/// Asserts that `outcomes` are the weighted means over the complete `strings`, whose weights sum to about 1.
#[track_caller]
fn assert_matches_strings(
    outcomes: &Outcomes,
    model: &Model,
    prefix_length: usize,
    strings: &[(Vec<Symbol>, f64)],
    [tolerance, steps_tolerance]: [f64; 2],
) {
    let compute_mean = |get_value: &dyn Fn(&[Symbol]) -> f64| -> f64 {
        strings.iter().map(|(string, weight)| weight * get_value(string)).sum()
    };
    for symbol in 0..=model.alphabet.unknown_symbol() {
        let expected = [
            compute_mean(&|string| f64::from(string.last() == Some(&symbol))),
            compute_mean(&|string| f64::from(string[prefix_length..].contains(&symbol))),
        ];
        let actual = get_probabilities(outcomes, model.alphabet.name(symbol));
        assert!(
            (0..2).all(|index| (actual[index] - expected[index]).abs() <= tolerance),
            "{actual:?} != {expected:?}"
        );
    }
    assert!(
        (outcomes.probability_empty - compute_mean(&|string| f64::from(string.is_empty()))).abs()
            <= tolerance
    );
    let expected_steps = compute_mean(&|string| (string.len() - prefix_length) as f64);
    assert!((outcomes.expected_steps - expected_steps).abs() <= steps_tolerance);
}

#[test]
fn outcomes_equal_enumeration() {
    let suffixes = enumerate_strings(3, 7);
    for (seed, prefix) in (0..2 * MODEL_KIND_COUNT).flat_map(|seed| [(seed, &[][..]), (seed, &[1, 0])]) {
        let model = generate_model(seed);
        let predictor = Predictor::new(&model.mixture);
        let log2_prefix_probability = predictor.consume_prefix(prefix).1;
        let Ok(outcomes) = compute_outcomes(&model, prefix, 20_000) else {
            assert_eq!(log2_prefix_probability, f64::NEG_INFINITY);
            continue;
        };
        let strings: Vec<(Vec<Symbol>, f64)> = (suffixes.iter().map(|suffix| [prefix, suffix].concat()))
            .map(|string| (libm::exp2(predictor.log2_probability(&string) - log2_prefix_probability), string))
            .map(|(probability, string)| (string, probability))
            .collect();
        let missing_mass = (1.0 - strings.iter().map(|entry| entry.1).sum::<f64>()).max(0.0) + 1e-12;
        assert!(missing_mass < 1e-3, "seed={seed}");
        assert_eq!(outcomes.estimate.is_some(), model.mixture.switch_rate > 0.0);
        let [error, steps_error] = (outcomes.estimate.as_ref())
            .map_or([0.0; 2], |estimate| [estimate.standard_error, estimate.steps_standard_error]);
        let tolerances = [missing_mass + 4.0 * error, 10.0 * missing_mass + 4.0 * steps_error];
        assert_matches_strings(&outcomes, &model, prefix.len(), &strings, tolerances);
    }
}

#[test]
fn outcomes_of_a_mixture_with_long_strings_equal_simulation() {
    let first =
        build_model(&[(0.02, &[('a', 0, 0.7), ('b', 1, 0.28)]), (0.1, &[('b', 0, 0.4), ('b', 1, 0.5)])]);
    let second =
        build_model(&[(0.0, &[('a', 1, 0.5), ('b', 0, 0.5)]), (0.05, &[('c', 0, 0.1), ('a', 1, 0.85)])]);
    for switch_rate in [0.0, 0.2] {
        let mut members = [first.mixture.members.clone(), second.mixture.members.clone()].concat();
        (members[0].weight, members[1].weight) = (0.3, 0.7);
        let mixture = Mixture { members, switch_rate, display_index: 0 };
        let model = Model { alphabet: first.alphabet.clone(), ..wrap_mixture(mixture) };
        let predictor = Predictor::new(&model.mixture);
        let mut generator = Generator::new(&predictor, &[0, 1], 10_000, 7).unwrap();
        let strings: Vec<_> = (0..10_000).map(|_| (generator.generate_string().symbols, 1e-4)).collect();
        assert_matches_strings(
            &compute_outcomes(&model, &[0, 1], 20_000).unwrap(),
            &model,
            2,
            &strings,
            [0.022, 1.0],
        );
    }
}

#[test]
fn simulated_strings_have_the_probabilities_of_the_model() {
    const COUNT: f64 = 20_000.0;
    for seed in 0..2 * MODEL_KIND_COUNT {
        let model = generate_model(seed);
        let predictor = Predictor::new(&model.mixture);
        let (start, strings, mut suffix) = (predictor.initial_state(), enumerate_strings(3, 2), Vec::new());
        let (mut simulator, mut counts) =
            (Simulator::new(&model.mixture, &predictor, &start, 1), vec![0.0; strings.len()]);
        for _ in 0..COUNT as usize {
            assert!(simulator.simulate_suffix(&mut suffix, 1000));
            strings
                .iter()
                .position(|string| *string == suffix)
                .into_iter()
                .for_each(|index| counts[index] += 1.0);
        }
        for (string, count) in strings.iter().zip(counts) {
            let expected = COUNT * compute_reference_probability(&model, string);
            assert!(
                (count - expected).abs() <= 4.5 * expected.sqrt() + 2.0,
                "seed={seed}, string={string:?}"
            );
        }
    }
}

#[test]
fn rare_stops_and_closed_cycles_are_solved_exactly() {
    let rarely_stopping_model = build_model(&[(1e-12, &[('a', 0, 1.0), ('b', 0, 1e-12)])]);
    let outcomes = compute_outcomes(&rarely_stopping_model, &[], 2).unwrap();
    assert_close(outcomes.expected_steps, 1e12 + 1.0, 1e-9);
    assert_close(get_probabilities(&outcomes, "b")[1], 0.5, 1e-9);

    let nonterminating_model = build_model(&[
        (0.0, &[('a', 1, 0.75), ('b', 2, 0.25)]),
        (1.0, &[]),
        (0.0, &[('c', 3, 1.0)]),
        (0.0, &[('b', 2, 1.0)]),
    ]);
    let outcomes = compute_outcomes(&nonterminating_model, &[], 2).unwrap();
    assert_eq!((outcomes.expected_steps, outcomes.probability_unfinished), (f64::INFINITY, 0.25));
    assert_eq!(["a", "c"].map(|name| get_probabilities(&outcomes, name)), [[0.75, 0.75], [0.0, 0.25]]);
}

#[test]
fn an_immediate_stop_in_a_state_ends_with_the_symbols_that_lead_there() {
    // Of the 20 visits to state 1, 6 follow a, 4 follow b and 10 follow c.
    let model = build_model(&[(0.0, &[('a', 1, 6.0), ('b', 1, 4.0)]), (10.0, &[('c', 1, 10.0)])]);
    let outcomes = predict_display_outcomes(&model, 1, OutcomeOptions::default()).unwrap();
    for (name, expected) in [("a", [0.15, 0.0]), ("b", [0.1, 0.0]), ("c", [0.75, 0.5])] {
        (0..2).for_each(|index| {
            assert_close(get_probabilities(&outcomes, name)[index], expected[index], 1e-12)
        });
    }
    assert_eq!((outcomes.expected_steps, outcomes.probability_empty), (1.0, 0.0));
    assert_eq!(
        predict_display_outcomes(&model, 2, OutcomeOptions::default()).unwrap_err().code(),
        "invalid-state"
    );
}

#[test]
fn batch_predictions_equal_single_predictions() {
    let strings = enumerate_strings(3, 3);
    let prefixes: Strings = strings.iter().rev().chain(&strings[..5]).map(|string| (string, 1)).collect();
    for model in (0..MODEL_KIND_COUNT).map(generate_model) {
        let predictor = Predictor::new(&model.mixture);
        let batch = BatchPrediction::new(&predictor, &model.alphabet, &prefixes, 3).unwrap();
        assert_eq!(batch.iter_rows().count(), prefixes.len());
        for (events, (prefix, _)) in batch.iter_rows().zip(prefixes.iter()) {
            assert_eq!(
                events,
                list_next_events(&predictor, &predictor.consume_prefix(prefix).0, &model.alphabet, 3)
            );
        }
    }
}
