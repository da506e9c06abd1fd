//! Compares queries with exhaustive enumeration on small random models of every kind.

use crate::automaton::model::{Member, Mixture};
use crate::automaton::pfa::{Automaton, Smoothing, State, StateWeights, Transition};
use crate::error::query::QueryError;
use crate::evaluation::distance::{Accuracy, Measurement, compute_distances};
use crate::evaluation::mixture_weights::mix_event_probabilities;
use crate::evaluation::pautomac::compute_pautomac_score;
use crate::inference::event_probabilities::EventProbabilities;
use crate::inference::forward::Forward;
use crate::inference::generation::Generator;
use crate::inference::predictor::Predictor;
use crate::inference::top_k::find_most_probable;
use crate::inference::viterbi::decode_path;
use crate::sample::alphabet::Symbol;
use crate::sample::strings::Strings;
use crate::tests::small_models::{
    MODEL_KIND_COUNT, SYMBOL_COUNT, assert_close, compute_reference_probability, enumerate_strings,
    generate_model, list_reference_targets, wrap_mixture,
};

/// Builds an automaton with one state, from the weights of the symbols a and b and of the stop.
fn build_unigram([a, b]: [f64; 2], stop_weight: f64) -> Automaton {
    let transitions =
        [(0, a), (1, b)].map(|(symbol, weight)| Transition { symbol, target: 0, weight }).into();
    Automaton::new(SYMBOL_COUNT, [StateWeights { stop_weight, transitions }], Smoothing::None)
}

/// Builds an equally weighted mixture of two unigrams whose stop weights are 1.
fn build_unigram_mixture(symbol_weights: [[f64; 2]; 2], switch_rate: f64) -> Mixture {
    let build_member =
        |weights| Member { label: String::new(), weight: 0.5, automaton: build_unigram(weights, 1.0).into() };
    Mixture { members: symbol_weights.map(build_member).into(), switch_rate, display_index: 0 }
}

#[test]
fn event_probabilities_and_predictions_match_the_definition() {
    // The strings are unsorted and repeated, in order to test the prefix cache.
    let distinct = enumerate_strings(SYMBOL_COUNT + 1, 4);
    let strings: Strings = distinct.iter().rev().chain(&distinct).map(|string| (string, 1)).collect();
    for model in (0..3 * MODEL_KIND_COUNT).map(generate_model) {
        model.validate().unwrap();
        let predictor = Predictor::new(&model.mixture);
        let probabilities = EventProbabilities::from_mixture(&model.mixture, &strings);
        for ((string, _), (row, _)) in strings.iter().zip(probabilities.iter_rows(&strings)) {
            assert_close(row.iter().product(), compute_reference_probability(&model, string), 1e-12);
            let (state, log2_prefix_probability) = predictor.consume_prefix(string);
            let distribution = predictor.next_probabilities(&state);
            assert_close(distribution.iter().sum(), f64::from(log2_prefix_probability.is_finite()), 1e-12);
            for (symbol, &probability) in (0..).zip(&distribution[..=SYMBOL_COUNT]) {
                let expected = predictor.step_into(&state, symbol, &mut predictor.initial_state());
                assert_close(probability, expected, 1e-12);
            }
        }
    }
}

#[test]
fn mixing_event_probabilities_matches_the_predictor() {
    let strings: Strings = enumerate_strings(SYMBOL_COUNT, 6).iter().map(|string| (string, 1)).collect();
    for switch_rate in [0.0, 0.3, 1.0] {
        let mixture = build_unigram_mixture([[6.0, 1.0], [0.5, 3.0]], switch_rate);
        let [first, second] = [0, 1]
            .map(|index| EventProbabilities::from_automaton(&mixture.members[index].automaton, &strings));
        let actual = mix_event_probabilities(&[&first, &second], &[0.5; 2], switch_rate, &strings).0;
        let expected = EventProbabilities::from_mixture(&mixture, &strings).0;
        assert_eq!(actual.len(), expected.len());
        actual.into_iter().zip(expected).for_each(|(actual, expected)| assert_close(actual, expected, 1e-12));
    }
}

#[test]
fn member_weights_do_not_underflow_on_a_long_string() {
    let mixture = build_unigram_mixture([[6.0, 1.0], [1.0, 6.0]], 0.0);
    let strings: Strings = [([vec![0; 30_000], vec![1; 70_000]].concat(), 1)].into_iter().collect();
    let expected = 1.0 + 3.0 * 30_001.0 - 70_000.0 * libm::log2(0.75);
    assert_close(EventProbabilities::from_mixture(&mixture, &strings).total_bits(&strings), expected, 1e-12);
}

#[test]
fn most_probable_completions_match_enumeration() {
    for model in (0..3 * MODEL_KIND_COUNT).map(generate_model) {
        let predictor = Predictor::new(&model.mixture);
        for prefix in [&[][..], &[1]] {
            let prefix_probability = libm::exp2(predictor.consume_prefix(prefix).1);
            if prefix_probability == 0.0 {
                continue;
            }
            let compute_conditional = |suffix: &[Symbol]| {
                compute_reference_probability(&model, &[prefix, suffix].concat()) / prefix_probability
            };
            let mut probabilities: Vec<f64> =
                enumerate_strings(SYMBOL_COUNT, 6).iter().map(|suffix| compute_conditional(suffix)).collect();
            probabilities.retain(|&probability| probability > 0.0);
            probabilities.sort_by(|left, right| right.total_cmp(left));
            let result = find_most_probable(&predictor, prefix, 6);
            assert_eq!(result.log2_bound, None);
            assert_eq!(result.strings.len(), probabilities.len().min(6));
            for (actual, expected) in result.strings.iter().zip(probabilities) {
                assert_close(libm::exp2(actual.log2_value), expected, 1e-9);
                assert_close(compute_conditional(&actual.symbols), expected, 1e-9);
            }
        }
    }
}

#[test]
fn search_returns_partial_results_at_its_cost_limit() {
    // All 2^60 strings of length 60 are equally probable.
    let states = (1..=60).map(|target| StateWeights {
        stop_weight: 0.0,
        transitions: [0, 1].map(|symbol| Transition { symbol, target, weight: 1.0 }).into(),
    });
    let final_state = StateWeights { stop_weight: 1.0, transitions: Vec::new() };
    let automaton = Automaton::new(SYMBOL_COUNT, states.chain([final_state]), Smoothing::None);
    let result = find_most_probable(&Predictor::from_automaton(&automaton), &[], 3);
    assert!(result.log2_bound.is_some());
    assert_eq!(result.strings.iter().map(|string| string.log2_value).collect::<Vec<_>>(), [-60.0; 3]);
}

#[test]
fn decoded_path_is_the_most_probable_path() {
    for model in (0..3 * MODEL_KIND_COUNT).map(generate_model) {
        let automaton = model.mixture.display_automaton();
        for string in enumerate_strings(SYMBOL_COUNT + 1, 3) {
            let mut paths: Vec<(Vec<State>, f64)> =
                automaton.initial().iter().map(|&(state, mass)| (vec![state], mass)).collect();
            for event in string.iter().copied().map(Some).chain([None]) {
                let extend_path = |(states, mass): &(Vec<State>, f64)| -> Vec<_> {
                    list_reference_targets(automaton, states[states.len() - 1], event)
                        .into_iter()
                        .map(|(target, probability)| ([&states[..], &[target]].concat(), mass * probability))
                        .collect()
                };
                paths = paths.iter().flat_map(extend_path).collect();
            }
            let max_probability = paths.iter().map(|&(_, mass)| mass).fold(0.0, f64::max);
            let Some(actual) = decode_path(automaton, &Forward::new(automaton), &string, true).unwrap()
            else {
                assert_eq!(max_probability, 0.0);
                continue;
            };
            let (_, path_probability) =
                paths.iter().find(|(states, _)| states.starts_with(&actual.states)).unwrap();
            assert_close(libm::exp2(actual.log2_probability), max_probability, 1e-12);
            assert_close(*path_probability, max_probability, 1e-12);
        }
    }
}

#[test]
fn generated_frequencies_match_model_probabilities() {
    const STRING_COUNT: usize = 20_000;
    let build_model =
        |switch_rate| wrap_mixture(build_unigram_mixture([[3.0, 0.0], [0.2, 2.0]], switch_rate));
    for model in [generate_model(6), generate_model(8), build_model(0.0), build_model(0.4)] {
        let predictor = Predictor::new(&model.mixture);
        let mut generator = Generator::new(&predictor, &[], 100, 1).unwrap();
        let sample: Vec<_> = (0..STRING_COUNT).map(|_| generator.generate_string()).collect();
        assert_eq!(sample[0], Generator::new(&predictor, &[], 100, 1).unwrap().generate_string());
        for string in enumerate_strings(SYMBOL_COUNT, 3) {
            let expected = compute_reference_probability(&model, &string) * STRING_COUNT as f64;
            let actual = sample.iter().filter(|generated| generated.symbols == string).count() as f64;
            assert!(
                (actual - expected).abs() <= 4.0 * expected.sqrt(),
                "{string:?}: expected about {expected} occurrences, but got {actual}"
            );
        }
    }
}

#[test]
fn queries_terminate_on_a_model_without_stop_probability() {
    let predictor = Predictor::from_automaton(&build_unigram([1.0, 0.0], 0.0));
    let generated_strings = Generator::new(&predictor, &[0, 0], 50, 1).unwrap().generate_string();
    assert_eq!((generated_strings.symbols.len(), generated_strings.is_complete), (52, false));
    assert_eq!(Generator::new(&predictor, &[1], 50, 1).err(), Some(QueryError::ImpossiblePrefix.into()));
    assert_eq!(find_most_probable(&predictor, &[], 3).strings, []);
}

#[track_caller]
fn assert_measurement(actual: Measurement, expected: f64, is_exact: bool) {
    match actual.accuracy {
        Accuracy::Estimated { standard_error, .. } if !is_exact => {
            assert!(
                (actual.value - expected).abs() < 4.0 * standard_error,
                "expected {expected}, but got {actual:?}"
            );
            assert!(standard_error < expected / 4.0);
        }
        accuracy => {
            assert_eq!((accuracy, is_exact), (Accuracy::Exact, true));
            assert_close(actual.value, expected, 1e-4);
        }
    }
}

#[test]
fn distances_match_enumeration() {
    let strings = enumerate_strings(SYMBOL_COUNT + 1, 7);
    for (seeds, is_kl_exact, is_l2_exact) in
        [([0, 1], true, true), ([7, 1], true, true), ([2, 9], false, true), ([5, 10], false, false)]
    {
        let [first, second] = seeds.map(generate_model);
        let actual = compute_distances(&first, &second, 1).unwrap();
        let pairs: Vec<_> = strings
            .iter()
            .map(|string| [&first, &second].map(|model| compute_reference_probability(model, string)))
            .collect();
        let kl = pairs.iter().filter(|[p, _]| *p > 0.0).map(|[p, q]| p * libm::log2(p / q)).sum();
        let l2 = pairs.iter().map(|[p, q]| (p - q) * (p - q)).sum::<f64>().sqrt();
        let l_infinity = pairs.iter().map(|[p, q]| (p - q).abs()).fold(0.0, f64::max);
        assert_measurement(actual.kl, kl, is_kl_exact);
        assert_measurement(actual.l2, l2, is_l2_exact);
        assert_measurement(actual.l_infinity, l_infinity, true);
        assert_close((actual.differences[0].first - actual.differences[0].second).abs(), l_infinity, 1e-9);
    }
    let divergence = compute_distances(&generate_model(1), &generate_model(0), 1).unwrap().kl;
    assert_eq!(divergence.value, f64::INFINITY);
}

#[test]
fn accuracy_serializes_with_the_released_keys() {
    let estimated_accuracy =
        Accuracy::Estimated { standard_error: 0.5, string_count: 30, truncated_count: 2 };
    assert_eq!(
        serde_json::to_string(&[estimated_accuracy, Accuracy::Bounded { upper_bound: 0.25 }]).unwrap(),
        r#"[{"type":"estimated","standard_error":0.5,"strings":30,"cut_off":2},{"type":"bounded","at_most":0.25}]"#
    );
}

#[test]
fn pautomac_score_normalizes_both_distributions() {
    let actual = compute_pautomac_score(&[-2000.0, -2000.0], &[0.3, 0.1]).unwrap();
    assert_close(actual.score, 2.0, 1e-12);
    assert_close(actual.floor, 4.0 / libm::pow(3.0, 0.75), 1e-12);
    assert_eq!(
        compute_pautomac_score(&[-1.0], &[0.5, 0.5]),
        Err(QueryError::SolutionLengthMismatch { probability_count: 2, row_count: 1 }.into())
    );
}
