//! Tests of the incremental counts against full recounts, and of the learner against known sources.

use std::collections::BTreeSet;

use crate::automaton::compact_series::CompactSeries;
use crate::automaton::model::Model;
use crate::automaton::pfa::{Automaton, State};
use crate::automaton::targets::target::Target;
use crate::error::Error;
use crate::error::model_file::ModelFileError;
use crate::inference::event_probabilities::EventProbabilities;
use crate::io::model::import::read_model;
use crate::io::model::json::write_json;
use crate::learn::compact::arc_moves::Sweep;
use crate::learn::compact::counted_automaton::CountedAutomaton;
use crate::learn::compact::counting::count_tables;
use crate::learn::compact::evidence::Evidence;
use crate::learn::compact::merges::{merge_best_pair, rank_merges};
use crate::learn::compact::prefix_tree::{PrefixTree, compute_node_count, subsample_strings};
use crate::learn::compact::search::{BestTables, Search};
use crate::learn::compact::splits::{duplicate_best_path, split_best_state};
use crate::learn::compact::table::{SymbolColumns, TransitionTable};
use crate::random::Random;
use crate::run::config::Recipe;
use crate::sample::alphabet::{Alphabet, Splitting, Symbol};
use crate::sample::corpus::Corpus;
use crate::sample::strings::Strings;
use crate::tests::merging::{learn_model, parse_corpus};

fn build_corpus(symbol_count: usize, rows: &Strings) -> Corpus {
    Corpus::new(
        Alphabet::new((0..symbol_count).map(|symbol| format!("t{symbol}")).collect(), Splitting::Tokens),
        rows,
    )
}

/// Generates strings of independent, uniform symbols that end with probability 0.15 at each position.
fn generate_independent_corpus(symbol_count: usize, string_count: usize, seed: u32) -> Corpus {
    let mut random = Random::new(seed, 0);
    let mut generate_symbol =
        || (random.next_f64() > 0.15).then(|| random.next_index(symbol_count) as Symbol);
    let rows = (0..string_count).map(|_| (std::iter::from_fn(&mut generate_symbol).collect::<Vec<_>>(), 1));
    build_corpus(symbol_count, &rows.collect())
}

fn get_series(model: &Model) -> &CompactSeries {
    model.compact_series.as_deref().expect("the learner stores a series")
}

/// Returns the arcs, with the states numbered in breadth-first order.
fn list_canonical_arcs(automaton: &Automaton) -> Vec<(usize, Symbol, usize)> {
    let (mut states, mut arcs, mut source) = (vec![0], Vec::new(), 0);
    while let Some(&state) = states.get(source) {
        for arc in automaton.transitions(state) {
            if !states.contains(&arc.target) {
                states.push(arc.target);
            }
            arcs.push((source, arc.symbol, states.iter().position(|&state| state == arc.target).unwrap()));
        }
        source += 1;
    }
    arcs
}

/// Scores `table` by a full recount. The search also counts the start event, which is added as one more arc.
fn compute_reference_score(table: &TransitionTable, corpus: &Corpus) -> f64 {
    let (columns, string_count) =
        (SymbolColumns::from_corpus(corpus), corpus.strings().total_string_count() as i32);
    let automaton = count_tables(std::slice::from_ref(table), corpus.strings(), &columns).remove(0);
    let evidence = Evidence::new(1.0, columns.column_count + 2, 0);
    let count_arcs =
        |state| automaton.transitions(state).len() + usize::from(automaton.stop_weight(state) > 0.0);
    let arc_count: usize = (0..automaton.state_count() as State).map(count_arcs).sum();
    evidence.score_automaton(&automaton) + evidence.event.get_value(string_count)
        - evidence.visit.get_value(string_count)
        + evidence.label.get_value(1)
        - evidence.arc.compute_change(arc_count as i32, 1)
}

#[test]
fn evidence_is_the_product_of_sequential_predictions() {
    let corpus = parse_corpus("aab\n");
    let automata = count_tables(
        &[TransitionTable::with_one_state(2)],
        corpus.strings(),
        &SymbolColumns::from_corpus(&corpus),
    );
    // The events a, a, b and stop have the probabilities 1, 1/2, 1/3 and 1/4. The three labels cost 3.5 nats each, and
    // the arc term is lnΓ(3 + 4) = ln 720.
    let expected = -libm::log(24.0) - 10.5 - libm::log(720.0);
    assert!((Evidence::new(1.0, 4, 100).score_automaton(&automata[0]) - expected).abs() < 1e-9);
}

#[test]
fn incremental_score_equals_a_full_recount_after_every_move() {
    for seed in 0..4 {
        let corpus =
            Target::RandomPfa { states: 6, symbols: 2 + seed, seed }.generate_sample(80, seed).unwrap();
        let columns = SymbolColumns::from_corpus(&corpus);
        let tree = PrefixTree::new(corpus.strings(), &columns);
        let (mut automaton, random) = (CountedAutomaton::new(&tree, 1.0, 12), &mut Random::new(seed, 0));
        automaton.load_table(&TransitionTable::with_one_state(columns.column_count));
        for _ in 0..60 {
            let state_count = automaton.state_count();
            match random.next_index(5) {
                0 if split_best_state(&mut automaton, 1.0, random) => {
                    assert_eq!(automaton.state_count(), state_count + 1)
                }
                1 => _ = duplicate_best_path(&mut automaton, 4, 1.0, random),
                2 | 3 if state_count > 1 => {
                    let candidates = rank_merges(&mut automaton, 1.0, random);
                    merge_best_pair(&mut automaton, &candidates, 3, (1.0, random), u64::MAX);
                    assert!(automaton.state_count() < state_count);
                }
                _ => Sweep { temperature: 5.0, ..Sweep::EXHAUSTIVE }.run(&mut automaton, random, u64::MAX),
            }
            let expected = compute_reference_score(&automaton.to_table(), &corpus);
            assert!(
                (automaton.score - expected).abs() < 1e-6,
                "seed {seed}: {} != {expected}",
                automaton.score
            );
        }
    }
}

#[test]
fn search_finds_the_best_of_all_tables_with_three_states() {
    for seed in 0..3 {
        let corpus = Target::RandomPdfa { states: 6, symbols: 2, seed }.generate_sample(150, seed).unwrap();
        let tree = PrefixTree::new(corpus.strings(), &SymbolColumns::from_corpus(&corpus));
        let (mut automaton, mut best_score) = (CountedAutomaton::new(&tree, 1.0, 8), f64::MIN);
        for code in 0..3u32.pow(6) {
            let targets = (0..6).map(|digit| (code / 3u32.pow(digit) % 3) as u8).collect();
            automaton.load_table(&TransitionTable { state_count: 3, targets });
            best_score =
                if automaton.state_count() == 3 { best_score.max(automaton.score) } else { best_score };
        }
        automaton.load_table(&TransitionTable::with_one_state(2));
        let max_work = automaton.work + 200_000;
        let mut search =
            Search { automaton, random: Random::new(1, 0), best_tables: BestTables::default(), max_work };
        search.ascend(3, false);
        search.refine(2..=3);
        assert!((search.best_tables.0[&3].score - best_score).abs() < 1e-6, "seed {seed}");
    }
}

#[test]
fn known_targets_are_recovered_by_default() {
    for target in [Target::Reber, Target::RandomPdfa { states: 8, symbols: 4, seed: 1 }] {
        let model = learn_model(&target.generate_sample(1000, 1).unwrap(), &Recipe::new("compact"));
        let expected = list_canonical_arcs(target.build_model().unwrap().mixture.display_automaton());
        assert_eq!(list_canonical_arcs(model.mixture.display_automaton()), expected, "{target:?}");
        assert_eq!(model.provenance.unwrap().settings["states"], "8");
    }
}

#[test]
fn independent_symbols_give_one_state() {
    for (symbol_count, string_count) in [(3, 20), (1500, 40)] {
        let model =
            learn_model(&generate_independent_corpus(symbol_count, string_count, 1), &Recipe::new("compact"));
        assert_eq!(model.mixture.display_automaton().state_count(), 1, "{symbol_count} symbols");
    }
}

#[test]
fn series_has_every_size_with_the_counts_of_the_whole_sample() {
    let corpus = Target::Hard { n: 4 }.generate_sample(300, 1).unwrap();
    let model = learn_model(&corpus, &Recipe::new("compact").with("states", 3));
    let series = get_series(&model);
    assert_eq!(model.mixture.display_automaton(), &*series.sizes[2].automaton);
    for (index, size) in series.sizes.iter().enumerate() {
        assert_eq!(size.automaton.state_count(), index + 1);
        assert!(size.automaton.is_deterministic());
        let visit_count: f64 = (0..=index as State).map(|state| size.automaton.visit_count(state)).sum();
        assert_eq!(visit_count, corpus.strings().total_event_count() as f64);
        assert_eq!(size.smaller_states.first(), (index > 0).then_some(&0));
    }
    let default_bits = series.sizes[series.default_index].held_out_bits;
    assert!(series.sizes[..series.default_index].iter().all(|size| size.held_out_bits >= default_bits));
    assert!(default_bits < series.markov_chain.held_out_bits);

    let auto_model = learn_model(&corpus, &Recipe { stop_after: Some(9), ..Recipe::new("auto") });
    assert_eq!(get_series(&auto_model), series);
    assert_eq!(auto_model.mixture.display_automaton(), &*series.sizes[series.default_index].automaton);
}

#[test]
fn states_of_a_larger_size_map_to_the_states_that_they_merge_into() {
    let rows: Strings =
        [(&[0, 1, 0, 1][..], 500), (&[0, 1, 0, 1, 0, 1][..], 500), (&[0, 1][..], 500)].into_iter().collect();
    let model = learn_model(&build_corpus(2, &rows), &Recipe::new("compact"));
    for [smaller, larger] in get_series(&model).sizes.array_windows() {
        let (mut state, mut smaller_state, mut visited_pairs) = (0, 0, BTreeSet::from([(0, 0)]));
        for &symbol in rows.string(1) {
            state = larger.automaton.transitions_on(state, symbol)[0].target;
            smaller_state = smaller.automaton.transitions_on(smaller_state, symbol)[0].target;
            visited_pairs.insert((state, smaller_state));
        }
        assert!((0..).zip(larger.smaller_states.iter().copied()).all(|pair| visited_pairs.contains(&pair)));
    }
}

#[test]
fn degenerate_samples_give_valid_models() {
    let rows: [&[(&[Symbol], u64)]; 5] = [
        &[(&[], 1)],
        &[(&[], 7)],
        &[(&[0, 1], 1)],
        &[(&[0; 150], 1)],
        &[(&[0, 1], 100_000_000_000_000), (&[1], 1)],
    ];
    for rows in rows {
        let corpus = build_corpus(if rows[0].0.is_empty() { 0 } else { 2 }, &rows.iter().copied().collect());
        let model = learn_model(&corpus, &Recipe::new("compact"));
        assert_eq!(read_model(write_json(&model).as_bytes()).as_ref(), Ok(&model));
        assert!(
            EventProbabilities::from_mixture(&model.mixture, corpus.strings())
                .total_bits(corpus.strings())
                .is_finite()
        );
    }
}

#[test]
fn subsample_is_bounded_and_not_empty() {
    let long_strings: Strings = (0..40).map(|symbol| (vec![symbol; 5000], 1 + u64::from(symbol))).collect();
    for strings in [generate_independent_corpus(5, 3000, 1).strings(), &long_strings] {
        assert!((500..=1000).contains(&compute_node_count(subsample_strings(strings, 1000).iter())));
        assert_eq!(&subsample_strings(strings, 1_000_000), strings);
    }
}

#[test]
fn malformed_series_in_a_model_file_is_rejected() {
    let model = learn_model(&Target::TwoState.generate_sample(3000, 1).unwrap(), &Recipe::new("compact"));
    let file: serde_json::Value = serde_json::from_str(&write_json(&model)).unwrap();
    let malformed_size = ModelFileError::MalformedCompactSize { index: 1 };
    let size_count = get_series(&model).sizes.len();
    for (pointer, value, expected) in [
        ("/compact/default", "99", ModelFileError::InvalidDefaultSize { default_index: 99, size_count }),
        ("/compact/sizes/1/smaller_states", "[0, 1]", malformed_size.clone()),
        ("/compact/sizes/1/states/1", "null", malformed_size.clone()),
        ("/compact/sizes/1/states/1", "[1, 0, 2, 5]", malformed_size.clone()),
        ("/compact/sizes/1/states/1", "[1, 2, 0, 5]", malformed_size.clone()),
        ("/compact/sizes/1/states/1", "[1, 0, 0, 5, 0, 1, 5]", malformed_size.clone()),
        ("/compact/sizes/1/states/1", "[1, 0]", malformed_size),
    ] {
        let mut file = file.clone();
        *file.pointer_mut(pointer).unwrap() = serde_json::from_str(value).unwrap();
        assert_eq!(
            read_model(file.to_string().as_bytes()),
            Err(Error::from(expected)),
            "{pointer} = {value}"
        );
    }
}
