//! Compares the moves with the enumerated posterior, and the convergence diagnostics with ArviZ.

use std::collections::BTreeMap;

use crate::learn::core::event_sequence::EventSequence;
use crate::learn::core::sampler_event::{Convergence, ConvergenceDiagnostic, ConvergenceStatus};
use crate::learn::gibbs::chain::{Chain, initialize_path};
use crate::random::Random;
use crate::sample::table::Sample;

const BETA: f64 = 0.3;

fn parse_sequence(sample: &str) -> EventSequence {
    let corpus = Sample::parse(sample).unwrap().corpus();
    EventSequence::new(corpus.alphabet().symbol_count(), corpus.strings(), &Default::default(), 1)
}

/// Computes Pr(a, z) event by event with the Pólya urn formula, independently of the sampler's code.
fn compute_joint_probability(sequence: &EventSequence, path: &[u16], state_count: usize) -> f64 {
    let (mut events, mut visits) = (BTreeMap::new(), BTreeMap::new());
    let mut probability = 1.0;
    for position in 1..path.len() {
        let target = (sequence.events[position] != sequence.stop).then(|| path[position + 1]);
        let count = events.entry((path[position], sequence.events[position], target)).or_insert(0.0);
        let total = visits.entry(path[position]).or_insert(0.0);
        probability *=
            (*count + BETA) / (*total + BETA * (usize::from(sequence.stop) * state_count + 1) as f64);
        *count += 1.0;
        *total += 1.0;
    }
    probability
}

/// Returns the total variation distance between the path frequencies under `sweep` and the exact posterior.
fn measure_posterior_distance(
    sample: &str,
    state_count: usize,
    sweep_count: usize,
    sweep: fn(&mut Chain),
) -> f64 {
    let sequence = parse_sequence(sample);
    let mut random = Random::new(1, 1);
    let path = initialize_path(&sequence, state_count, None, &mut random);
    let hidden_positions: Vec<usize> =
        (1..path.len()).filter(|&position| usize::from(path[position]) != state_count).collect();
    let posterior: Vec<f64> = (0..state_count.pow(hidden_positions.len() as u32))
        .map(|mut code| {
            let mut path = path.clone();
            for &position in hidden_positions.iter().rev() {
                (path[position], code) = ((code % state_count) as u16, code / state_count);
            }
            compute_joint_probability(&sequence, &path, state_count)
        })
        .collect();
    let mut frequencies = vec![0.0; posterior.len()];
    let mut chain = Chain::new(&sequence, state_count, BETA, path, random);
    for _ in 0..sweep_count {
        sweep(&mut chain);
        frequencies[hidden_positions
            .iter()
            .fold(0, |code, &position| code * state_count + usize::from(chain.path[position]))] += 1.0;
    }
    assert!(
        (chain.counts.log_evidence()
            - libm::log(compute_joint_probability(&sequence, &chain.path, state_count)))
        .abs()
            < 1e-5
    );
    let total: f64 = posterior.iter().sum();
    posterior
        .iter()
        .zip(frequencies)
        .map(|(exact, frequency)| (exact / total - frequency / sweep_count as f64).abs())
        .sum::<f64>()
        / 2.0
}

#[test]
fn pointwise_moves_match_the_posterior() {
    // Repeated symbols exercise the term d. 11 and 19 states need more than one SIMD block.
    for (sample, state_count) in
        [("aaaaa", 2), ("aaaa", 3), ("aab\nab\nλ", 2), ("ab\nb\nb", 3), ("aa", 11), ("a\na", 19)]
    {
        let distance =
            measure_posterior_distance(sample, state_count, 600_000, |chain| chain.sweep_pointwise());
        assert!(distance < 0.012, "{sample:?} with {state_count} states: distance {distance}");
    }
}

#[test]
fn corrected_blocked_moves_match_the_posterior() {
    for (sample, state_count) in [("aaaaa", 2), ("aab\nab\nλ", 2), ("aaaa", 3)] {
        let whole_distance =
            measure_posterior_distance(sample, state_count, 300_000, |chain| chain.sweep_strings(true));
        let segmented_distance =
            measure_posterior_distance(sample, state_count, 300_000, |chain| chain.sweep_segments(3, true));
        assert!(
            whole_distance < 0.012 && segmented_distance < 0.012,
            "{sample:?} has distances {whole_distance} and {segmented_distance}"
        );
    }
    let uncorrected_distance =
        measure_posterior_distance("aaaaa", 2, 50_000, |chain| chain.sweep_strings(false));
    assert!(
        uncorrected_distance > 0.1,
        "the uncorrected move must be detected, but its distance is {uncorrected_distance}"
    );
}

/// Generates four AR(1) chains with the given `coefficient`. Each is shifted by `offset` from the previous
/// one.
fn generate_draws(coefficient: f64, offset: f64, length: usize) -> Vec<Vec<f64>> {
    let mut state = 1u64;
    let mut chain = |index| {
        let mut value = 0.0;
        let generate_draw = |_| {
            state = state * 48271 % 2147483647;
            value = coefficient * value + state as f64 / 2147483647.0 - 0.5;
            (value * 20.0).floor() + offset * f64::from(index)
        };
        (0..length).map(generate_draw).collect()
    };
    (0..4).map(&mut chain).collect()
}

#[test]
fn diagnostics_match_arviz() {
    // arviz.rhat(draws, method="rank") and arviz.ess(draws, method="bulk"), from ArviZ 0.23.4.
    for (coefficient, offset, length, r_hat, effective_size, status) in [
        (0.0, 0.0, 500, 0.9991957828, 2064.846254548, ConvergenceStatus::Converged),
        (0.9, 0.0, 201, 1.0260875934, 48.539297113, ConvergenceStatus::NotConverged),
        (0.5, 6.0, 100, 1.4002762455, 9.302487555, ConvergenceStatus::NotConverged),
        (-0.6, 0.0, 300, 1.0005759882, 3695.017495257, ConvergenceStatus::Converged),
        (0.99, 0.0, 20, 2.1908224151, 8.150045320, ConvergenceStatus::NotConverged),
    ] {
        let diagnostic =
            ConvergenceDiagnostic::from_chains("x", &generate_draws(coefficient, offset, length));
        assert!((diagnostic.r_hat.unwrap() - r_hat).abs() < 1e-8, "{diagnostic:?}, expected {r_hat}");
        assert!(
            (diagnostic.effective_size.unwrap() / effective_size - 1.0).abs() < 1e-8,
            "{diagnostic:?}, expected {effective_size}"
        );
        assert_eq!(Convergence::from_diagnostics(vec![diagnostic], 4).status, status);
    }
}

#[test]
fn constant_chains_are_inconclusive() {
    let diagnostic = ConvergenceDiagnostic::from_chains("x", &[vec![1.0; 100], vec![1.0; 100]]);
    assert_eq!(Convergence::from_diagnostics(vec![diagnostic], 2).status, ConvergenceStatus::Inconclusive);
}
