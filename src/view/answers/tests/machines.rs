//! Small known machines over the symbols a, b and c, and samples from them.

use crate::automaton::model::{Mixture, Model};
use crate::automaton::pfa::{Automaton, Smoothing, State, StateWeights, Transition};
use crate::inference::generation::Generator;
use crate::inference::predictor::Predictor;
use crate::sample::alphabet::{Alphabet, Splitting, Symbol};
use crate::sample::strings::Strings;
use crate::sample::table::Sample;
use crate::tests::small_models::wrap_mixture;

/// A stop weight, and the symbol, the target and the weight of each transition.
pub type StateDefinition<'a> = (f64, &'a [(char, State, f64)]);

pub fn build_model(states: &[StateDefinition]) -> Model {
    let build_state = |&(stop_weight, transitions): &StateDefinition| StateWeights {
        stop_weight,
        transitions: (transitions.iter())
            .map(|&(name, target, weight)| Transition {
                symbol: name as Symbol - 'a' as Symbol,
                target,
                weight,
            })
            .collect(),
    };
    let automaton = Automaton::new(3, states.iter().map(build_state), Smoothing::None);
    let alphabet = Alphabet::new(["a", "b", "c"].map(String::from).into(), Splitting::Characters);
    Model { alphabet, ..wrap_mixture(Mixture::from_automaton("known", automaton)) }
}

/// State 1 repeats b with `repeat_probability`. It is left by a stop, or by c with `return_probability`.
pub fn build_loop_model(repeat_probability: f64, return_probability: f64) -> Model {
    let exit_probability = 1.0 - repeat_probability;
    build_model(&[
        (0.02, &[('a', 1, 0.68), ('c', 2, 0.3)]),
        (
            exit_probability * (1.0 - return_probability),
            &[('b', 1, repeat_probability), ('c', 0, exit_probability * return_probability)],
        ),
        (0.6, &[('a', 0, 0.1), ('b', 1, 0.3)]),
    ])
}

pub fn generate_rows(model: &Model, string_count: usize, seed: u32) -> Strings {
    let predictor = Predictor::new(&model.mixture);
    let mut generator = Generator::new(&predictor, &[], 10_000, seed).unwrap();
    (0..string_count).map(|_| (generator.generate_string().symbols, 1)).collect()
}

pub fn wrap_rows(model: &Model, rows: Strings) -> Sample {
    Sample { alphabet: model.alphabet.clone(), rows, columns: Vec::new() }
}
