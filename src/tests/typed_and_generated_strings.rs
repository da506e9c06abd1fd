//! Tests that typed prefixes and generated samples keep their symbols.

use crate::inference::generation::{Generator, compute_default_max_length};
use crate::inference::predictor::Predictor;
use crate::inference::tokenized_string::TokenizedString;
use crate::io::sample::generated::{GeneratedSampleWriter, SampleLayout};
use crate::run::config::Recipe;
use crate::run::driver::Run;
use crate::sample::alphabet::{Alphabet, Splitting, Symbol};
use crate::sample::corpus::Corpus;
use crate::sample::options::ReadOptions;
use crate::sample::table::Sample;
use crate::tests::merging::{learn_model, parse_corpus};

fn create_alphabet(names: &[&str], splitting: Splitting) -> Alphabet {
    Alphabet::new(names.iter().map(|&name| name.into()).collect(), splitting)
}

#[test]
fn typed_text_keeps_the_whitespace_and_markers_that_are_symbols() {
    let create_character_alphabet = |names| create_alphabet(names, Splitting::Characters);
    let (with_space, greek) =
        (create_character_alphabet(&[" ", "a", "b"]), create_character_alphabet(&["α", "λ"]));
    for (alphabet, text, expected_names) in [
        (&with_space, "ab ", &["a", "b", " "][..]),
        (&with_space, " a  \n", &[" ", "a", " ", " "]),
        (&with_space, " ", &[" "]),
        (&with_space, "λ", &[]),
        (&with_space, "λ ", &["λ", " "]),
        (&greek, " αλ ", &["α", "λ"]),
        (&greek, "λ", &["λ"]),
        (&greek, "ε", &[]),
        (&create_alphabet(&["a b", "c"], Splitting::Tokens), " a b, c ", &["a b", "c"]),
    ] {
        assert_eq!(TokenizedString::parse(text, alphabet).names, expected_names, "{text:?}");
    }
}

#[test]
fn trailing_space_changes_the_prediction() {
    let corpus =
        parse_corpus(r#"{"splitting": "characters", "strings": ["new york", "newark"], "counts": [3, 1]}"#);
    let model = learn_model(&corpus, &Recipe::new("ngram").with("order", 5).with("smoothing", "none"));
    let predictor = Predictor::new(&model.mixture);
    let compute_probability = |prefix, next_name: &str| {
        let (state, _) = predictor.consume_prefix(&TokenizedString::parse(prefix, &model.alphabet).symbols);
        predictor.next_probabilities(&state)
            [usize::from(model.alphabet.lookup_symbols(&[next_name.into()])[0])]
    };
    assert_eq!([compute_probability("new", " "), compute_probability("new ", "y")], [0.75, 1.0]);
}

/// Generates strings in which `names` are equally probable, checks that they read back, and returns their layout.
fn check_round_trip(names: &[&str], splitting: Splitting, string_count: u64, seed: u32) -> SampleLayout {
    let alphabet = create_alphabet(names, splitting);
    let string: Vec<Symbol> = (0..alphabet.unknown_symbol()).collect();
    let corpus = Corpus::new(alphabet.clone(), &[(string, 1)].into_iter().collect());
    let model = learn_model(&corpus, &Recipe::new("ngram").with("order", 1));
    let (predictor, mut bytes) = (Predictor::new(&model.mixture), Vec::new());
    let create_generator = || Generator::new(&predictor, &[], 100, seed).unwrap();
    let writer = GeneratedSampleWriter { alphabet: &alphabet, prefix_names: &[] };
    let layout =
        writer.write_strings(&mut create_generator(), string_count, None, &mut bytes).unwrap().layout;
    let options = ReadOptions::default();
    for (sample, _) in
        [Sample::read(&bytes, &options).unwrap(), Sample::read_for(&bytes, &options, &alphabet).unwrap()]
    {
        let (rows, mut generator) = (sample.encode_rows(&alphabet), create_generator());
        assert_eq!(rows.len() as u64, string_count, "{names:?}");
        assert!(
            rows.iter().all(|(row, _)| row == generator.generate_string().symbols),
            "{names:?}, seed {seed}"
        );
    }
    layout
}

#[test]
fn generated_strings_read_back_unchanged() {
    let tokens: [&[&str]; 6] = [
        &["Create Fine", "Send Fine"],
        &["a,b", "c;d", "e\tf", "g"],
        &["say \"hi\"", "\"quoted\"", "'"],
        &["two\nlines", "λ", "#", ">"],
        &["[1]", "{", "2 3"],
        &["x; y", "x", "y"],
    ];
    let characters: [&[&str]; 4] =
        [&[" ", "a", "b"], &[",", "\"", "a"], &["λ", "ε", "α"], &["e", "\u{301}", "\n"]];
    for (string_count, seed) in [(1, 1), (1, 2), (2, 3), (5, 4), (200, 5)] {
        for names in tokens {
            check_round_trip(names, Splitting::Tokens, string_count, seed);
        }
        for names in characters {
            check_round_trip(names, Splitting::Characters, string_count, seed);
        }
    }
}

#[test]
fn ordinary_symbols_are_generated_as_plain_lines() {
    for (names, splitting) in [
        (&["a", "b", "c"][..], Splitting::Characters),
        (&["open", "read", "close"], Splitting::Tokens),
        (&["Create Fine", "Pay, in part", "Send Fine", "Close"], Splitting::Tokens),
    ] {
        assert_eq!(check_round_trip(names, splitting, 100, 1), SampleLayout::Lines, "{names:?}");
    }
}

#[test]
fn stepping_a_finished_run_changes_nothing() {
    let gibbs = Recipe::new("gibbs").with("states", 2).with("chains", 1).with("sweeps", 5);
    for recipe in [Recipe::new("alergia"), Recipe { stop_after: Some(2), ..gibbs }] {
        let mut run = Run::start(parse_corpus("ab\nabab\nab\nb"), &recipe).unwrap();
        while !run.is_finished() {
            run.step().unwrap();
        }
        let expected = (run.model(), run.recipe());
        run.step().unwrap();
        run.complete_round(Vec::new()).unwrap();
        assert!(expected.0.is_some() && run.take_jobs().is_empty());
        assert_eq!((run.model(), run.recipe()), expected);
    }
}

#[test]
fn long_strings_are_not_truncated_by_default() {
    let learn_mixture =
        |text: &str| learn_model(&parse_corpus(text), &Recipe::new("ngram").with("order", 1)).mixture;
    assert_eq!(compute_default_max_length(&learn_mixture("ab\nb")), 10_000);
    let mixture = learn_mixture(&("ab".repeat(6000) + "\n").repeat(20));
    let predictor = Predictor::new(&mixture);
    let mut generator =
        Generator::new(&predictor, &[], compute_default_max_length(&mixture) as usize, 1).unwrap();
    let strings: Vec<_> = (0..10).map(|_| generator.generate_string()).collect();
    assert!(
        strings.iter().all(|string| string.is_complete)
            && strings.iter().any(|string| string.symbols.len() > 10_000)
    );
}

#[test]
fn written_sample_needs_no_read_options() {
    for text in
        [r#"{"strings": [["open"], ["close"]]}"#, r#"{"splitting": "characters", "strings": ["a b", "b a"]}"#]
    {
        let corpus = parse_corpus(text);
        assert!(corpus.to_text().unwrap().1.format.is_some());
        assert_eq!(parse_corpus(&corpus.to_self_describing_text().unwrap()), corpus);
    }
}
