//! Compares the `textbook` and `paper` presets with a naive implementation of the published algorithms, on prefix
//! trees that are large enough for the default settings to use shortcuts.
//!
//! The reference shares no code with the learners. It copies the automaton for each trial merge, and scores the copy
//! from scratch.

use std::collections::{BTreeMap, BTreeSet};

use crate::automaton::targets::target::Target;
use crate::run::config::Recipe;
use crate::sample::alphabet::Symbol;
use crate::sample::corpus::Corpus;
use crate::tests::merging::{learn_model, parse_corpus};

#[derive(Clone, Default)]
struct NaiveState {
    stop_count: f64,
    /// The count and the target of each symbol.
    edges: BTreeMap<Symbol, (f64, usize)>,
}

impl NaiveState {
    fn list_counts(&self) -> impl Iterator<Item = f64> {
        self.edges.values().map(|edge| edge.0).chain([self.stop_count])
    }

    fn sum_counts(&self) -> f64 {
        self.list_counts().sum()
    }

    fn compute_frequency(&self, event: Option<Symbol>) -> f64 {
        event.map_or(self.stop_count, |symbol| self.edges.get(&symbol).map_or(0.0, |edge| edge.0))
            / self.sum_counts()
    }
}

/// States are numbered in the shortlex order of their prefixes.
#[derive(Clone)]
struct NaiveAutomaton {
    states: Vec<NaiveState>,
    symbol_count: Symbol,
}

/// A blue state, its red parent, and the symbol between them.
type Blue = (usize, usize, Symbol);

impl NaiveAutomaton {
    fn from_corpus(corpus: &Corpus) -> Self {
        let strings = corpus.strings();
        let prefixes: BTreeSet<(usize, &[Symbol])> = strings
            .iter()
            .flat_map(|(string, _)| (0..=string.len()).map(move |end| (end, &string[..end])))
            .collect();
        let indices: BTreeMap<&[Symbol], usize> = prefixes.iter().map(|prefix| prefix.1).zip(0..).collect();
        let mut states = vec![NaiveState::default(); indices.len()];
        for (string, count) in strings.iter() {
            states[indices[string]].stop_count += count as f64;
            for (end, &symbol) in string.iter().enumerate() {
                let edges = &mut states[indices[&string[..end]]].edges;
                edges.entry(symbol).or_insert((0.0, indices[&string[..=end]])).0 += count as f64;
            }
        }
        NaiveAutomaton { states, symbol_count: corpus.alphabet().unknown_symbol() }
    }

    fn merge_states(&self, red: usize, (blue, parent, symbol): Blue) -> Self {
        let mut merged_automaton = self.clone();
        merged_automaton.states[parent].edges.get_mut(&symbol).unwrap().1 = red;
        merged_automaton.fold_state(red, blue);
        merged_automaton
    }

    fn fold_state(&mut self, into: usize, from: usize) {
        let from = std::mem::take(&mut self.states[from]);
        self.states[into].stop_count += from.stop_count;
        // All counts are added before the recursion, which may return to `into`.
        let mut pairs = Vec::new();
        for (symbol, (count, target)) in from.edges {
            let edge = self.states[into].edges.entry(symbol).or_insert((0.0, target));
            edge.0 += count;
            pairs.extend((edge.1 != target).then_some((edge.1, target)));
        }
        pairs.into_iter().for_each(|(into, from)| self.fold_state(into, from));
    }

    fn list_live_states(&self) -> impl Iterator<Item = &NaiveState> {
        self.states.iter().filter(|state| state.sum_counts() > 0.0)
    }

    fn compute_log_likelihood(&self) -> f64 {
        let score_state = |state: &NaiveState| -> f64 {
            let counts = state.list_counts().filter(|&count| count > 0.0);
            counts.map(|count| count * libm::log(count / state.sum_counts())).sum()
        };
        self.list_live_states().map(score_state).sum()
    }

    /// Equation 3 of the paper, at β = 0.5.
    fn compute_log_evidence(&self) -> f64 {
        let prior_total = 0.5 * f64::from(self.symbol_count + 1);
        let score_state = |state: &NaiveState| {
            state.list_counts().map(|count| libm::lgamma(count + 0.5) - libm::lgamma(0.5)).sum::<f64>()
                + libm::lgamma(prior_total)
                - libm::lgamma(state.sum_counts() + prior_total)
        };
        self.list_live_states().map(score_state).sum()
    }

    fn compute_hoeffding_bound(&self, red: usize, blue: usize, alpha: f64) -> f64 {
        let radii =
            [red, blue].map(|state| (0.5 * libm::log(2.0 / alpha) / self.states[state].sum_counts()).sqrt());
        radii[0] + radii[1]
    }

    fn test_alergia(&self, red: usize, blue: usize, alpha: f64) -> bool {
        let (bound, red, blue) =
            (self.compute_hoeffding_bound(red, blue, alpha), &self.states[red], &self.states[blue]);
        let mut events = (0..self.symbol_count).map(Some).chain([None]);
        events.all(|event| (red.compute_frequency(event) - blue.compute_frequency(event)).abs() < bound)
            && blue.edges.iter().all(|(symbol, blue_edge)| {
                red.edges.get(symbol).is_none_or(|red_edge| self.test_alergia(red_edge.1, blue_edge.1, alpha))
            })
    }

    /// Whether no string's probability differs by more than `limit`. `pair` has two states, each with the probability
    /// of the prefix that reached it.
    fn test_dsai(&self, pair: [(usize, f64); 2], limit: f64) -> bool {
        let follow_event = |event: Option<Symbol>| {
            pair.map(|(state, probability)| {
                let edge = event.and_then(|symbol| self.states[state].edges.get(&symbol));
                (edge.map_or(state, |edge| edge.1), probability * self.states[state].compute_frequency(event))
            })
        };
        let [red_stop, blue_stop] = follow_event(None);
        pair[0].1.max(pair[1].1) <= limit
            || ((red_stop.1 - blue_stop.1).abs() <= limit
                && (0..self.symbol_count).all(|symbol| self.test_dsai(follow_event(Some(symbol)), limit)))
    }

    fn compute_length_probability(&self, state: usize, length: usize) -> f64 {
        let state = &self.states[state];
        let edges = state.edges.values();
        match length {
            0 => state.compute_frequency(None),
            _ => {
                edges.map(|edge| edge.0 * self.compute_length_probability(edge.1, length - 1)).sum::<f64>()
                    / state.sum_counts()
            }
        }
    }

    /// Algorithm 16.6, with `is_compatible` as its test.
    fn run_red_blue(mut self, t0: f64, is_compatible: impl Fn(&Self, usize, Blue) -> bool) -> Self {
        let mut reds = vec![0];
        loop {
            let list_children = |&red: &usize| {
                self.states[red].edges.iter().map(move |(&symbol, edge)| (edge.1, red, symbol))
            };
            let blues = reds.iter().flat_map(list_children).filter(|blue| !reds.contains(&blue.0));
            let Some(blue) = blues.filter(|blue| self.states[blue.0].sum_counts() >= t0).min() else {
                return self;
            };
            match reds.iter().find(|&&red| is_compatible(&self, red, blue)) {
                Some(&red) => self = self.merge_states(red, blue),
                None => reds.push(blue.0),
            }
        }
    }
}

/// Asserts that `recipe` learns `expected`, with the same counts, and returns the number of states.
fn assert_learns(corpus: &Corpus, recipe: &Recipe, expected: &NaiveAutomaton) -> usize {
    let model = learn_model(corpus, recipe);
    let (automaton, mut pairs) = (model.mixture.display_automaton(), BTreeSet::from([(0, 0)]));
    assert_eq!(automaton.state_count(), expected.list_live_states().count(), "{recipe:?}");
    let mut pending_pairs = vec![(0, 0)];
    while let Some((state, expected_index)) = pending_pairs.pop() {
        let (transitions, expected_state) = (automaton.transitions(state), &expected.states[expected_index]);
        let expected_counts = expected_state.edges.iter().map(|(&symbol, edge)| (symbol, edge.0));
        assert!(transitions.iter().map(|arc| (arc.symbol, arc.weight)).eq(expected_counts), "{recipe:?}");
        assert_eq!(automaton.stop_weight(state), expected_state.stop_count, "{recipe:?}");
        let targets =
            transitions.iter().zip(expected_state.edges.values()).map(|(arc, edge)| (arc.target, edge.1));
        pending_pairs.extend(targets.filter(|&pair| pairs.insert(pair)));
    }
    assert_eq!(pairs.len(), automaton.state_count(), "{recipe:?}");
    pairs.len()
}

/// Checks every preset of a merging learner on `corpus`, and returns the state counts of ALERGIA and MDI.
fn check_presets(corpus: &Corpus, mdi_alpha: f64) -> [usize; 2] {
    let tree = NaiveAutomaton::from_corpus(corpus);
    assert!(tree.states.len() > 1000, "{}", tree.states.len());
    let create_recipe = |learner, preset| Recipe::new(learner).with_preset(preset).unwrap();

    let dsai = tree
        .clone()
        .run_red_blue(30.0, |automaton, red, blue| automaton.test_dsai([(red, 1.0), (blue.0, 1.0)], 0.1));
    assert_learns(corpus, &create_recipe("dsai", "textbook"), &dsai);

    let generalised_automaton = tree.clone().run_red_blue(30.0, |automaton, red, (blue, ..)| {
        (0..4).all(|length| {
            let gap = automaton.compute_length_probability(red, length)
                - automaton.compute_length_probability(blue, length);
            gap.abs() < automaton.compute_hoeffding_bound(red, blue, 0.1)
        })
    });
    let recipe =
        create_recipe("generalised", "textbook").with("languages", "length=0,length=1,length=2,length=3");
    assert_learns(corpus, &recipe, &generalised_automaton);

    let bayes = tree.clone().run_red_blue(0.0, |automaton, red, blue| {
        automaton.merge_states(red, blue).compute_log_evidence() > automaton.compute_log_evidence()
    });
    assert_learns(corpus, &create_recipe("bayes-merge", "paper"), &bayes);

    let mdi = tree.clone().run_red_blue(30.0, |automaton, red, blue| {
        let merged_automaton = automaton.merge_states(red, blue);
        let removed_count =
            automaton.list_live_states().count() - merged_automaton.list_live_states().count();
        let loss = automaton.compute_log_likelihood() - merged_automaton.compute_log_likelihood();
        loss / corpus.strings().total_string_count() as f64 / (removed_count as f64) < mdi_alpha
    });
    let alergia = tree.run_red_blue(30.0, |automaton, red, blue| automaton.test_alergia(red, blue.0, 0.1));
    [
        assert_learns(corpus, &create_recipe("alergia", "textbook"), &alergia),
        assert_learns(corpus, &create_recipe("mdi", "textbook").with("alpha", mdi_alpha), &mdi),
    ]
}

#[test]
fn textbook_alergia_tests_rare_subtrees() {
    let corpus = parse_corpus(include_str!("../../tests/fixtures/merging/textbook-500.txt"));
    assert_eq!(check_presets(&corpus, 0.001)[0], 194);
    // Links from release 0.1.0 have the preset's other settings with `shortcuts=auto`.
    let released_recipe = Recipe::new("alergia").with_preset("textbook").unwrap().with("shortcuts", "auto");
    assert_eq!(learn_model(&corpus, &released_recipe).mixture.display_automaton().state_count(), 3);
}

#[test]
fn textbook_mdi_completes_every_trial_fold() {
    let corpus = parse_corpus(include_str!("../../tests/fixtures/merging/mdi-500.txt"));
    assert_eq!(check_presets(&corpus, 0.005)[1], 1);
}

#[test]
fn presets_match_the_reference_on_random_targets() {
    for seed in 1..=2 {
        check_presets(
            &Target::RandomPdfa { states: 5, symbols: 4, seed }.generate_sample(1200, seed).unwrap(),
            0.002,
        );
    }
}
