//! Property tests that compare the frequency automaton and the criteria with naive reference implementations.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::automaton::pfa::State;
use crate::learn::core::learner::LearningMethod;
use crate::learn::core::score::CountScore;
use crate::learn::core::settings::Settings;
use crate::learn::merge::criterion::{MergeFitter, TestOutcome};
use crate::learn::merge::explanation::TestExplanation;
use crate::learn::merge::fit::start_merging;
use crate::learn::merge::frequency_automaton::{BlueState, FrequencyAutomaton, FrequencyEdge};
use crate::learn::merge::languages::{Language, compute_language_probabilities};
use crate::learn::merge::proposal::{MergeProposal, TraversalLimits};
use crate::learn::merge::red_blue::RedBlueMerger;
use crate::learn::registry::find_learner;
use crate::sample::alphabet::{Alphabet, Splitting, Symbol};
use crate::sample::corpus::Corpus;

/// Generates up to 14 short strings over `symbols`. The alphabet contains all symbols up to the last of them.
pub(crate) fn generate_corpora(symbols: &'static [Symbol]) -> impl Strategy<Value = Corpus> {
    vec((vec(proptest::sample::select(symbols), 0..6), 1..12u64), 1..15).prop_map(|rows| {
        let names = (0..=symbols[symbols.len() - 1]).map(|symbol| symbol.to_string()).collect();
        Corpus::new(Alphabet::new(names, Splitting::Tokens), &rows.into_iter().collect())
    })
}

pub(crate) fn create_proptest_config() -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    ProptestConfig { cases: 48, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Computes the evidence of one state directly from equation 3 of the paper.
pub(crate) fn compute_reference_evidence(counts: &[u64], beta: f64, event_count: usize) -> f64 {
    let (prior, total) = (beta * event_count as f64, counts.iter().sum::<u64>() as f64);
    let compute_event_term = |&count: &u64| libm::lgamma(count as f64 + beta) - libm::lgamma(beta);
    libm::lgamma(prior) - libm::lgamma(total + prior) + counts.iter().map(compute_event_term).sum::<f64>()
}

fn start_merger(corpus: &Corpus, learner: &str, settings: &[(&str, &str)]) -> RedBlueMerger {
    let learner = find_learner(learner).unwrap();
    let LearningMethod::Direct(method) = &learner.method else { panic!("expected a direct learner") };
    let criterion = MergeFitter::from_method(method).unwrap().0;
    let settings = Settings(settings.iter().map(|&(name, value)| (name.into(), value.into())).collect());
    let settings = learner.resolve_settings(&settings.with("smoothing", "none").with("t0", 3)).unwrap();
    start_merging(criterion, corpus, &settings).unwrap().0
}

/// Calls `check` with every pair of a red and a blue state, before each step of a run.
fn for_each_proposal(mut merger: RedBlueMerger, mut check: impl FnMut(&mut RedBlueMerger, State, BlueState)) {
    loop {
        let reds = merger.reds().to_vec();
        for &parent in &reds {
            for edge in merger
                .automaton
                .edges(parent)
                .to_vec()
                .into_iter()
                .filter(|edge| !reds.contains(&edge.target))
            {
                reds.iter().for_each(|&red| {
                    check(&mut merger, red, BlueState { state: edge.target, parent, symbol: edge.symbol })
                });
            }
        }
        if merger.run_step().is_none() {
            return;
        }
    }
}

fn list_state_counts(automaton: &FrequencyAutomaton) -> Vec<(State, u64, u64, Vec<FrequencyEdge>)> {
    let describe_state = |state| {
        (state, automaton.visit_count(state), automaton.stop_count(state), automaton.edges(state).to_vec())
    };
    automaton.find_reachable_states(&[0]).into_iter().map(describe_state).collect()
}

fn compute_string_probability(automaton: &FrequencyAutomaton, mut state: State, string: &[Symbol]) -> f64 {
    let mut probability = 1.0;
    for &symbol in string {
        let Some(edge) = automaton.edge(state, symbol) else { return 0.0 };
        probability *= edge.count as f64 / automaton.visit_count(state) as f64;
        state = edge.target;
    }
    probability * automaton.stop_count(state) as f64 / automaton.visit_count(state) as f64
}

fn enumerate_binary_strings(max_length: usize) -> impl Iterator<Item = Vec<Symbol>> {
    (0..=max_length).flat_map(|length| {
        (0..1 << length)
            .map(move |bits: u32| (0..length).map(|index| (bits >> index & 1) as Symbol).collect())
    })
}

/// Algorithm 16.5, corrected, with recursion and no pruning.
fn is_alergia_compatible(automaton: &FrequencyAutomaton, red: State, blue: State, alpha: f64) -> bool {
    let (n1, n2) = (automaton.visit_count(red) as f64, automaton.visit_count(blue) as f64);
    let bound = (1.0 / n1.sqrt() + 1.0 / n2.sqrt()) * (0.5 * libm::log(2.0 / alpha)).sqrt();
    let is_gap_within_bound = |f1: u64, f2: u64| (f1 as f64 / n1 - f2 as f64 / n2).abs() < bound;
    is_gap_within_bound(automaton.stop_count(red), automaton.stop_count(blue))
        && (0..3).all(|symbol| match [red, blue].map(|state| automaton.edge(state, symbol)) {
            [Some(red_edge), Some(blue_edge)] => {
                is_gap_within_bound(red_edge.count, blue_edge.count)
                    && is_alergia_compatible(automaton, red_edge.target, blue_edge.target, alpha)
            }
            [red_edge, blue_edge] => is_gap_within_bound(
                red_edge.map_or(0, |edge| edge.count),
                blue_edge.map_or(0, |edge| edge.count),
            ),
        })
}

proptest! {
    #![proptest_config(create_proptest_config())]

    #[test]
    fn merge_conserves_flow_and_can_be_undone(corpus in generate_corpora(&[0, 1, 33, 40])) {
        for_each_proposal(start_merger(&corpus, "alergia", &[("alpha", "0.9")]), |merger, red, blue| {
            let (counts_before, log_length) = (list_state_counts(&merger.automaton), merger.automaton.fold_log.len());
            merger.automaton.merge(red, blue);
            let counts_after = list_state_counts(&merger.automaton);
            for (state, visit_count, stop_count, edges) in &counts_after {
                let incoming_edges = counts_after.iter().flat_map(|row| &row.3).filter(|edge| edge.target == *state);
                let start_count = if *state == 0 { corpus.strings().total_string_count() } else { 0 };
                assert_eq!(*visit_count, start_count + incoming_edges.map(|edge| edge.count).sum::<u64>());
                assert_eq!(*visit_count, stop_count + edges.iter().map(|edge| edge.count).sum::<u64>());
            }
            merger.automaton.undo_merge(blue, log_length);
            assert_eq!(counts_before, list_state_counts(&merger.automaton));
        });
    }

    #[test]
    fn incremental_scores_equal_a_recomputation(corpus in generate_corpora(&[0, 1, 2])) {
        let recompute_scores = |automaton: &FrequencyAutomaton| {
            let strings = corpus.strings().iter();
            let likelihood: f64 = strings.map(|(string, count)| count as f64 * libm::log(compute_string_probability(automaton, 0, string))).sum();
            let list_counts = |row: &(State, u64, u64, Vec<FrequencyEdge>)| row.3.iter().map(|edge| edge.count).chain([row.2]).collect::<Vec<_>>();
            let table = list_state_counts(automaton);
            ([likelihood, table.iter().map(|row| compute_reference_evidence(&list_counts(row), 0.5, 4)).sum()], table.len() as u64)
        };
        // With `max_count` = 8, most terms are computed rather than read from the lookup table.
        let scores = [CountScore::likelihood(8), CountScore::evidence(0.5, 3, 8)];
        for_each_proposal(start_merger(&corpus, "bayes-merge", &[]), |merger, red, blue| {
            let (log_length, automaton) = (merger.automaton.fold_log.len(), &mut merger.automaton);
            let (counts_before, state_count_before) = recompute_scores(automaton);
            automaton.merge(red, blue);
            let (counts_after, state_count_after) = recompute_scores(automaton);
            automaton.undo_merge(blue, log_length);
            for (index, score) in scores.iter().enumerate() {
                let mut proposal = MergeProposal { automaton, red, blue, limits: TraversalLimits::EXACT, work_count: &mut 0 };
                let change = proposal.score_fold(score, |_| true).unwrap();
                assert!((change.gain - (counts_after[index] - counts_before[index])).abs() < 1e-8);
                assert_eq!(change.removed_state_count, state_count_before - state_count_after);
            }
        });
    }

    #[test]
    fn alergia_matches_the_recursive_reference(corpus in generate_corpora(&[0, 1, 2])) {
        for_each_proposal(start_merger(&corpus, "alergia", &[("alpha", "0.6")]), |merger, red, blue| {
            let expected = is_alergia_compatible(&merger.automaton, red, blue.state, 0.6);
            let mut proposal = MergeProposal { automaton: &mut merger.automaton, red, blue, limits: TraversalLimits::EXACT, work_count: &mut 0 };
            assert_eq!(merger.criterion.evaluate_merge(&mut proposal) != TestOutcome::Reject, expected);
        });
    }

    #[test]
    fn dsai_finds_the_largest_difference_over_all_strings(corpus in generate_corpora(&[0, 1])) {
        for_each_proposal(start_merger(&corpus, "dsai", &[("mu", "0.8")]), |merger, red, blue| {
            let compute_gap = |string: Vec<Symbol>| (compute_string_probability(&merger.automaton, red, &string) - compute_string_probability(&merger.automaton, blue.state, &string)).abs();
            let max_gap = enumerate_binary_strings(9).map(compute_gap).fold(0.0, f64::max);
            let mut proposal = MergeProposal { automaton: &mut merger.automaton, red, blue, limits: TraversalLimits::EXACT, work_count: &mut 0 };
            let TestExplanation::Dsai(comparisons) = merger.criterion.explain_merge(&mut proposal) else { panic!("expected a DSAI explanation") };
            assert!((comparisons[0].gap() - max_gap).abs() < 1e-12);
            assert_eq!(merger.criterion.evaluate_merge(&mut proposal) != TestOutcome::Reject, max_gap <= 0.4);
        });
    }

    #[test]
    fn language_probabilities_match_enumeration(corpus in generate_corpora(&[0, 1]), word in vec(0..2u16, 1..4)) {
        let mut merger = start_merger(&corpus, "bayes-merge", &[]);
        merger.run_to_completion();
        let languages = [Language::Length(3), Language::Prefix(word.clone()), Language::Suffix(word.clone()), Language::Substring(word.clone())];
        let (mut sums, mut remaining_probability) = ([0.0; 4], 1.0);
        for string in enumerate_binary_strings(13) {
            let is_member = [string.len() == 3, string.starts_with(&word), string.ends_with(&word), string.windows(word.len()).any(|part| part == word)];
            let probability = compute_string_probability(&merger.automaton, 0, &string);
            sums.iter_mut().zip(is_member).filter(|(_, is_member)| *is_member).for_each(|(sum, _)| *sum += probability);
            remaining_probability -= probability;
        }
        for (computed, enumerated) in compute_language_probabilities(&merger.automaton, 0, &languages, u64::MAX, &mut 0).into_iter().zip(sums) {
            prop_assert!((enumerated - 1e-6..=enumerated + remaining_probability + 1e-9).contains(&computed));
        }
    }
}

#[test]
fn evidence_of_large_counts_matches_the_formula() {
    let counts = [3, 20_000, 5_000_000];
    assert!(
        (CountScore::evidence(0.5, 2, 100).score_counts(counts)
            - compute_reference_evidence(&counts, 0.5, 3))
        .abs()
            < 1e-6
    );
}
