//! Small random models of every kind, and reference implementations that compute their probabilities directly from
//! the definitions.

use crate::automaton::model::{Member, Mixture, Model};
use crate::automaton::pfa::{Automaton, Backoff, Smoothing, State, StateWeights, Transition};
use crate::random::Random;
use crate::sample::alphabet::{Alphabet, Splitting, Symbol};

pub const SYMBOL_COUNT: usize = 2;
pub const MODEL_KIND_COUNT: u32 = 6;

/// Creates a model over the alphabet {a, b}.
pub fn wrap_mixture(mixture: Mixture) -> Model {
    let alphabet = Alphabet::new(vec!["a".into(), "b".into()], Splitting::Characters);
    Model { alphabet, mixture, held_out: None, provenance: None, compact_series: None }
}

/// Generates an automaton whose strings are mostly short. `kind` selects a deterministic automaton without smoothing
/// (0) or with back-off (1), or a non-deterministic automaton without smoothing (2) or with a Dirichlet prior (3).
pub fn generate_automaton(kind: u32, state_count: usize, random: &mut Random) -> Automaton {
    let is_deterministic = kind < 2;
    let max_target_count = if is_deterministic { 1 } else { 3 };
    let generate_state = |_| {
        let mut transitions = Vec::new();
        for symbol in 0..SYMBOL_COUNT as Symbol {
            let mut targets: Vec<State> = (0..state_count as State).collect();
            random.shuffle(&mut targets);
            for &target in targets.iter().take(random.next_index(4).min(max_target_count)) {
                transitions.push(Transition { symbol, target, weight: random.next_f64() / 4.0 });
            }
        }
        StateWeights { stop_weight: 2.0 + random.next_f64(), transitions }
    };
    let states: Vec<StateWeights> = (0..state_count).map(generate_state).collect();
    let generate_backoff = |state| Backoff {
        reserved_weight: random.next_f64() / 4.0,
        parent: (state + 1 < state_count)
            .then(|| (state + 1 + random.next_index(state_count - state - 1)) as State),
    };
    let smoothing = match kind {
        1 => Smoothing::Backoff {
            states: (0..state_count).map(generate_backoff).collect(),
            fallback_state_count: 1,
        },
        3 => Smoothing::Dirichlet { beta: 0.05 / state_count as f64, unknown: true },
        _ => Smoothing::None,
    };
    let automaton = Automaton::new(SYMBOL_COUNT, states, smoothing);
    if is_deterministic { automaton } else { automaton.with_initial(vec![(0, 0.25), (1, 0.75)]) }
}

/// Generates a model. `seed % MODEL_KIND_COUNT` selects one of the four kinds of automaton (0 to 3), or a mixture of
/// all four without switching (4) or with switching (5).
pub fn generate_model(seed: u32) -> Model {
    let (kind, mut random) = (seed % MODEL_KIND_COUNT, Random::new(seed, 0));
    // The transition matrices are dense with 2 or 3 states, and sparse with 11.
    let state_count = [2, 3, 11][(seed / MODEL_KIND_COUNT % 3) as usize];
    if kind < 4 {
        let automaton = generate_automaton(kind, state_count, &mut random);
        return wrap_mixture(Mixture::from_automaton("random", automaton));
    }
    let generate_member = |kind| Member {
        label: format!("kind {kind}"),
        weight: f64::from(kind + 1) / 10.0,
        automaton: generate_automaton(kind, state_count, &mut random).into(),
    };
    wrap_mixture(Mixture {
        members: (0..4).map(generate_member).collect(),
        switch_rate: if kind == 4 { 0.0 } else { 0.3 },
        display_index: 3,
    })
}

/// Returns all strings of at most `max_length` symbols from `0..symbol_count`, in shortlex order.
pub fn enumerate_strings(symbol_count: usize, max_length: usize) -> Vec<Vec<Symbol>> {
    let (mut strings, mut prefix_index) = (vec![Vec::new()], 0);
    while strings[prefix_index].len() < max_length {
        for symbol in 0..symbol_count as Symbol {
            strings.push([&strings[prefix_index][..], &[symbol]].concat());
        }
        prefix_index += 1;
    }
    strings
}

/// Returns the targets of `state` on `event`, with their smoothed probabilities. The event `None` is the stop, whose
/// only target is `state`.
pub fn list_reference_targets(
    automaton: &Automaton,
    state: State,
    event: Option<Symbol>,
) -> Vec<(State, f64)> {
    let stored_weights: Vec<(State, f64)> = match event {
        None => vec![(state, automaton.stop_weight(state))],
        Some(symbol) => {
            let transitions = automaton.transitions_on(state, symbol).iter();
            transitions.map(|transition| (transition.target, transition.weight)).collect()
        }
    };
    let smoothed_weights = match (automaton.smoothing(), event) {
        (Smoothing::None, _) => stored_weights,
        (Smoothing::Dirichlet { beta, .. }, None) => vec![(state, stored_weights[0].1 + beta)],
        (Smoothing::Dirichlet { beta, .. }, Some(symbol)) => {
            let state_count = automaton.total_state_count();
            let prior =
                if usize::from(symbol) < SYMBOL_COUNT { *beta } else { beta / (state_count - 1) as f64 };
            let find_weight =
                |target| stored_weights.iter().find(|entry| entry.0 == target).map_or(0.0, |entry| entry.1);
            (0..state_count as State)
                .map(|target| (target, find_weight(target) + if target == 0 { 0.0 } else { prior }))
                .collect()
        }
        (Smoothing::Backoff { states, .. }, _) => {
            let Backoff { reserved_weight, parent } = states[state as usize];
            let (parent_target, parent_probability) = match parent {
                Some(parent) => list_reference_targets(automaton, parent, event)[0],
                None => (state, 1.0 / (SYMBOL_COUNT + 2) as f64),
            };
            let (target, weight) = stored_weights.first().copied().unwrap_or((parent_target, 0.0));
            vec![(target, weight + reserved_weight * parent_probability)]
        }
    };
    let total_weight = automaton.visit_count(state) + automaton.smoothing_weight(state);
    smoothed_weights.into_iter().map(|(target, weight)| (target, weight / total_weight)).collect()
}

/// Returns the probability that `automaton` begins by emitting `events`.
fn compute_reference_mass(automaton: &Automaton, events: &[Option<Symbol>]) -> f64 {
    let mut masses = automaton.initial().to_vec();
    for &event in events {
        let mut next_masses = vec![0.0; automaton.total_state_count()];
        for (state, mass) in masses {
            for (target, probability) in list_reference_targets(automaton, state, event) {
                next_masses[target as usize] += mass * probability;
            }
        }
        masses = (0..).zip(next_masses).collect();
    }
    masses.iter().map(|(_, mass)| mass).sum()
}

/// Returns the probability of the complete string `string` under `model`.
pub fn compute_reference_probability(model: &Model, string: &[Symbol]) -> f64 {
    let Mixture { members, switch_rate, .. } = &model.mixture;
    let events: Vec<Option<Symbol>> = string.iter().copied().map(Some).chain([None]).collect();
    let mut weights: Vec<f64> = members.iter().map(|member| member.weight).collect();
    let mut string_probability = 1.0;
    for length in 1..=events.len() {
        let compute_conditional = |member: &Member| {
            let mass = compute_reference_mass(&member.automaton, &events[..length]);
            if mass > 0.0 {
                mass / compute_reference_mass(&member.automaton, &events[..length - 1])
            } else {
                0.0
            }
        };
        let joint_probabilities: Vec<f64> = members
            .iter()
            .zip(&weights)
            .map(|(member, weight)| weight * compute_conditional(member))
            .collect();
        let event_probability: f64 = joint_probabilities.iter().sum();
        if event_probability == 0.0 {
            return 0.0;
        }
        string_probability *= event_probability;
        let update_weight = |(member, joint): (&Member, &f64)| match compute_conditional(member) > 0.0 {
            true => (1.0 - switch_rate) * joint / event_probability + switch_rate * member.weight,
            false => 0.0,
        };
        let updated_weights: Vec<f64> = members.iter().zip(&joint_probabilities).map(update_weight).collect();
        weights = updated_weights.iter().map(|weight| weight / updated_weights.iter().sum::<f64>()).collect();
    }
    string_probability
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, relative_tolerance: f64) {
    assert!(
        actual == expected || (actual - expected).abs() <= relative_tolerance * expected.abs(),
        "expected {expected} with relative tolerance {relative_tolerance}, but got {actual}"
    );
}
