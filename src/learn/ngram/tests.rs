//! Compares the n-gram learners with naive implementations of their definitions, on small random samples.

use std::collections::BTreeSet;

use proptest::prelude::*;

use crate::inference::event_probabilities::EventProbabilities;
use crate::learn::core::settings::Settings;
use crate::learn::merge::tests::{compute_reference_evidence, create_proptest_config, generate_corpora};
use crate::learn::ngram::trie::{NgramId, NgramTrie, ROOT, START};
use crate::learn::ngram::variable::PrunedTree;
use crate::learn::registry::find_learner;
use crate::sample::alphabet::Symbol;
use crate::sample::corpus::Corpus;
use crate::view::context_tree::ContextTree;

/// The marker before and after each string.
const BOUNDARY: Symbol = 2;

fn resolve_settings(order: usize) -> Settings {
    find_learner("evgram").unwrap().resolve_settings(&Settings::default().with("order", order)).unwrap()
}

/// Returns `(history, event, count)` for each event of the corpus.
fn list_events(corpus: &Corpus) -> Vec<(Vec<Symbol>, Symbol, u64)> {
    let mut events = Vec::new();
    for (string, count) in corpus.strings().iter() {
        let delimited_string = [&[BOUNDARY], string, &[BOUNDARY]].concat();
        events.extend(
            (1..delimited_string.len())
                .map(|position| (delimited_string[..position].to_vec(), delimited_string[position], count)),
        );
    }
    events
}

fn count_next_events(events: &[(Vec<Symbol>, Symbol, u64)], context: &[Symbol]) -> [u64; 3] {
    let mut counts = [0; 3];
    events
        .iter()
        .filter(|event| event.0.ends_with(context))
        .for_each(|event| counts[usize::from(event.1)] += event.2);
    counts
}

/// Returns the leaves of every full context tree of at most `depth` levels below `context`.
fn enumerate_trees(context: Vec<Symbol>, depth: usize) -> Vec<Vec<Vec<Symbol>>> {
    let mut split_trees = vec![Vec::new()];
    if depth == 0 || context.first() == Some(&BOUNDARY) {
        return vec![vec![context]];
    }
    for symbol in 0..=BOUNDARY {
        let subtrees = enumerate_trees([&[symbol], &context[..]].concat(), depth - 1);
        split_trees = split_trees
            .iter()
            .flat_map(|left| subtrees.iter().map(move |right| [&left[..], right].concat()))
            .collect();
    }
    split_trees.push(vec![context]);
    split_trees
}

fn collect_symbols(trie: &NgramTrie, ngram: NgramId) -> Vec<Symbol> {
    match ngram {
        ROOT => Vec::new(),
        START => vec![BOUNDARY],
        _ => [collect_symbols(trie, trie.prefix(ngram)), vec![trie.symbol(ngram).unwrap()]].concat(),
    }
}

fn collect_kept_contexts(pruned: &PrunedTree) -> BTreeSet<Vec<Symbol>> {
    (0..)
        .zip(&pruned.kept)
        .filter(|(_, kept)| **kept)
        .map(|(ngram, _)| collect_symbols(&pruned.trie, ngram))
        .collect()
}

fn find_longest_kept<'a>(kept: &BTreeSet<Vec<Symbol>>, history: &'a [Symbol]) -> &'a [Symbol] {
    (0..=history.len()).map(|from| &history[from..]).find(|suffix| kept.contains(*suffix)).unwrap()
}

proptest! {
    #![proptest_config(create_proptest_config())]

    #[test]
    fn evgram_maximizes_the_evidence_over_all_trees(corpus in generate_corpora(&[0, 1])) {
        let events = list_events(&corpus);
        let compute_score = |leaves: &[Vec<Symbol>]| leaves.iter().map(|leaf| compute_reference_evidence(&count_next_events(&events, leaf), 0.5, 3)).sum::<f64>();
        let best_score = enumerate_trees(Vec::new(), 3).iter().map(|leaves| compute_score(leaves)).fold(f64::MIN, f64::max);
        // The pruned tree omits contexts that occur at most once. Each of them is a leaf of the full tree.
        let kept_contexts = collect_kept_contexts(&PrunedTree::from_evidence(&corpus, &resolve_settings(4)));
        let is_split = |context: &[Symbol]| kept_contexts.iter().any(|other| other.len() == context.len() + 1 && other.ends_with(context));
        let find_leaf = |history: &[Symbol]| (0..=history.len()).rev().map(|from| history[from..].to_vec()).find(|suffix| !is_split(suffix));
        let leaves: BTreeSet<_> = events.iter().map(|event| find_leaf(&event.0).unwrap()).collect();
        prop_assert!((compute_score(&Vec::from_iter(leaves)) - best_score).abs() < 1e-5);
    }

    #[test]
    fn automaton_predicts_with_the_longest_kept_context(corpus in generate_corpora(&[0, 1])) {
        let events = list_events(&corpus);
        for pruned in [PrunedTree::from_evidence(&corpus, &resolve_settings(5)), PrunedTree::from_cross_validation(&corpus, &resolve_settings(5), 1)] {
            let (kept_contexts, probabilities) = (collect_kept_contexts(&pruned), EventProbabilities::from_automaton(&pruned.to_automaton(false).unwrap(), corpus.strings()));
            for ((history, event, _), probability) in events.iter().zip(probabilities.0) {
                let counts = count_next_events(&events, find_longest_kept(&kept_contexts, history));
                prop_assert!((probability - counts[usize::from(*event)] as f64 / counts.iter().sum::<u64>() as f64).abs() < 1e-12);
            }
        }
    }

    #[test]
    fn higher_order_trie_gives_the_same_kneser_ney_model(corpus in generate_corpora(&[0, 1]), order in 1..6usize) {
        prop_assert_eq!(NgramTrie::from_corpus(&corpus, 6).to_kneser_ney(order), NgramTrie::from_corpus(&corpus, order).to_kneser_ney(order));
    }

    #[test]
    fn icicle_boxes_have_the_counts_of_their_contexts(corpus in generate_corpora(&[0, 1])) {
        let (events, tree) = (list_events(&corpus), ContextTree::new(&corpus, "evgram", &resolve_settings(4), 1).unwrap());
        for context_box in tree.layout_boxes(ROOT, 4).into_iter().filter(|context_box| context_box.grouped_count == 0) {
            let name = context_box.context.head + &context_box.context.tail;
            let context: Vec<Symbol> = name.split_whitespace().map(|symbol| symbol.parse().unwrap_or(BOUNDARY)).collect();
            prop_assert_eq!(context_box.context.count, count_next_events(&events, &context).iter().sum::<u64>());
            prop_assert!(context_box.depth == context.len() && context_box.offset + context_box.fraction < 1.0 + 1e-9);
        }
    }
}

/// If a context has more than `MAX_COPIED_ROW_LENGTH` events, the states added for prefixes back off to it.
#[test]
fn added_states_share_probabilities_over_a_large_alphabet() {
    use crate::sample::alphabet::{Alphabet, Splitting};
    let mut random = crate::random::Random::new(1, 0);
    let mut generate_symbol = || random.next_index(80) as Symbol;
    // Symbols are independent, except that `x 2 3` is followed by 4 if x < 40 and by 5 otherwise. The context
    // `1 2 3` therefore needs an added state `1 2`.
    let mut rows: Vec<(Vec<Symbol>, u64)> =
        (0..4000).map(|_| ((0..8).map(|_| generate_symbol()).collect(), 1)).collect();
    rows.extend((0..2400).map(|row| {
        (vec![generate_symbol(), row % 80, 2, 3, if row % 80 < 40 { 4 } else { 5 }, generate_symbol()], 1)
    }));
    let names = (0..80).map(|symbol| symbol.to_string()).collect();
    let corpus = Corpus::new(Alphabet::new(names, Splitting::Tokens), &rows.into_iter().collect());
    let automaton = PrunedTree::from_evidence(&corpus, &resolve_settings(4).with("beta", 0.05))
        .to_automaton(true)
        .unwrap();
    assert!((0..automaton.state_count() as u32).any(|state| automaton.visit_count(state) == 0.0));
    let probabilities = EventProbabilities::from_automaton(
        &automaton,
        &[([9, 1, 2, 3, 4], 1), ([9, 60, 2, 3, 5], 1)].into_iter().collect(),
    );
    assert!(probabilities.0[4] > 0.8 && probabilities.0[10] > 0.8, "{probabilities:?}");
}
