//! The target automata, and samples generated from them.

use crate::automaton::targets::target::Target;
use crate::error::model_file::ModelFileError;
use crate::inference::forward::Forward;
use crate::sample::alphabet::Symbol;
use crate::view::graph::automaton_graph::AutomatonGraph;
use crate::view::graph::weighted_graph::WeightedGraph;

fn compute_probability(target: &Target, string: &str) -> f64 {
    let model = target.build_model().unwrap();
    let forward = Forward::new(model.mixture.display_automaton());
    let mut belief = forward.initial_belief();
    let find_symbol = |letter: char| model.alphabet.names().iter().position(|name| name.starts_with(letter));
    let mut product = 1.0;
    for letter in string.chars() {
        product *= forward.step(&mut belief, find_symbol(letter).unwrap() as Symbol);
        if product == 0.0 {
            return 0.0;
        }
    }
    product * forward.stop_probability(&belief)
}

#[test]
fn hard_family_has_the_textbook_probabilities() {
    let hard = Target::Hard { n: 5 };
    let cases =
        [("abab", 0.0), ("ababa", 1.0 / 32.0), ("babab", 0.0), ("bababa", 1.0 / 64.0), ("ababab", 0.0)];
    for (string, expected) in cases {
        assert_eq!(compute_probability(&hard, string), expected, "{string}");
    }
}

#[test]
fn reber_strings_follow_the_grammar() {
    assert_eq!(compute_probability(&Target::Reber, "BTXSE"), 1.0 / 8.0);
    assert_eq!(compute_probability(&Target::Reber, "BPTVPXVVE"), 1.0 / 128.0);
    assert_eq!(compute_probability(&Target::Reber, "BTVE"), 0.0);
}

#[test]
fn random_targets_are_connected_and_stop_with_probability_one() {
    for (seed, states, symbols) in [(1, 1, 1), (2, 5, 1), (3, 6, 2), (4, 30, 8), (5, 200, 26)] {
        let targets = [
            Target::RandomPdfa { states, symbols, seed },
            Target::RandomPfa { states, symbols, seed },
            Target::RandomHmm { states, symbols, seed },
        ];
        for target in &targets {
            let model = target.build_model().unwrap();
            let automaton = model.mixture.display_automaton();
            let graph = AutomatonGraph::new(automaton);
            assert_eq!(graph.state_count(), states as usize, "{target:?}");
            assert!((graph.total_stop_weight() - 1.0).abs() < 1e-5, "{target:?}");
            assert!(
                (0..states).all(|state| (automaton.visit_count(state) - 1.0).abs() < 1e-12),
                "{target:?}"
            );
        }
        assert!(targets[0].build_model().unwrap().mixture.display_automaton().is_deterministic());
    }
}

#[test]
fn generated_sample_matches_target_probabilities() {
    let corpus = Target::TwoState.generate_sample(20_000, 1).unwrap();
    assert_eq!(corpus.strings().total_string_count(), 20_000);
    for (string, expected) in [(&[][..], 0.5), (&[0], 0.125), (&[1], 1.0 / 6.0)] {
        let count = corpus.strings().iter().find(|row| row.0 == string).unwrap().1;
        assert!((count as f64 / 20_000.0 - expected).abs() < 0.012, "{string:?}: {count}");
    }
    let expected =
        ModelFileError::TargetParameterOutOfRange { name: "strings".into(), value: 0, max: 1_000_000 };
    assert_eq!(Target::TwoState.generate_sample(0, 1).err(), Some(expected.into()));
}

#[test]
fn arc_list_accepts_alternative_notations() {
    let create_target = |text: &str| Target::Custom { text: text.into() };
    let reference = create_target("s a s 0.25\ns b t 0.5");
    assert_eq!(compute_probability(&reference, "ab"), 0.125);
    assert_eq!(
        create_target("# loop\r\ns, a, s, 25%\r\n\r\ns\tb\tt\t1/2\r\ns stop 0.25").build_model(),
        reference.build_model()
    );
}

#[test]
fn invalid_arc_list_is_rejected_with_line_number() {
    let get_message =
        |text: &str| Target::Custom { text: text.into() }.build_model().unwrap_err().to_string();
    assert!(get_message("s a s 0.5\ns b s").starts_with("line 2: invalid arc"));
    assert!(get_message("s a s half").starts_with("line 1: invalid probability “half”"));
    assert!(
        get_message("s a s 0.7\ns b s 0.7").starts_with("line 2: the probabilities of state “s” sum to 1.4")
    );
    assert!(get_message("s a t 0.5\nt a t 1").contains("never stop"));
    assert!(get_message("s a t 0.5\ns a t 0.1").starts_with("line 2: duplicate"));
    assert!(get_message("s a s 0.5\nt a s 0.5").contains("state “t” is unreachable"));
}
