//! Variable-length n-gram models (section 3.2 of Shibata and Yoshinaka). EVgram selects the context tree with
//! the highest evidence, and CVgram the one with the highest cross-validated likelihood.

use crate::Result;
use crate::automaton::pfa::{Automaton, Backoff, StateWeights, Transition};
use crate::learn::core::learner::{
    DirectMethod, Fitter, FunctionFitter, Learner, LearnerFamily, LearningMethod,
};
use crate::learn::core::score::CountScore;
use crate::learn::core::settings::{BETA, SMOOTHING, Setting, Settings};
use crate::learn::ngram::assemble::assemble_automaton;
use crate::learn::ngram::cross_validation;
use crate::learn::ngram::fixed::ORDER;
use crate::learn::ngram::trie::{NgramId, NgramTrie, ROOT, START, SegmentedCorpus};
use crate::sample::alphabet::Symbol;
use crate::sample::corpus::Corpus;

/// A state that shares another context's probabilities copies them if the row has at most this many events,
/// and backs off otherwise.
const MAX_COPIED_ROW_LENGTH: usize = 64;
/// As in Witten-Bell smoothing, a context reserves this weight for each distinct event that followed it.
const RESERVE_PER_EVENT: f64 = 2.0;
/// A split must gain more than this many nats, so that rounding errors cannot cause one.
const MIN_SPLIT_GAIN: f64 = 1e-6;

const SETTINGS: &[Setting] = &[
    Setting {
        label: "Highest order",
        help: "The length of the longest n-gram. A context is at least one symbol shorter, and pruning chooses \
               the length of each context.",
        default: Some("11"),
        ..ORDER
    },
    BETA.with_default("0.5"),
    SMOOTHING,
];

pub static EVGRAM: Learner = Learner {
    name: "evgram",
    title: "EVgram",
    summary: "Chooses the length of each context separately, by finding the context tree with the highest \
              evidence. It suits data in which only the last few symbols matter.",
    family: LearnerFamily::Grams,
    presets: &[],
    settings: &[SETTINGS],
    method: LearningMethod::Direct(DirectMethod {
        fitter: &FunctionFitter(|corpus, settings| {
            PrunedTree::from_evidence(corpus, settings).to_automaton(settings.is_smoothing_enabled())
        }),
        search: None,
    }),
};

pub static CVGRAM: Learner = Learner {
    name: "cvgram",
    title: "CVgram",
    summary: "Keeps a longer context if it predicts better in ten-fold cross-validation. It keeps more \
              contexts than EVgram.",
    family: LearnerFamily::Grams,
    presets: &[],
    settings: &[SETTINGS],
    method: LearningMethod::Direct(DirectMethod { fitter: &CrossValidationFitter, search: None }),
};

struct CrossValidationFitter;

impl Fitter for CrossValidationFitter {
    fn fit(&self, corpus: &Corpus, settings: &Settings) -> Result<Automaton> {
        self.fit_with_seed(corpus, settings, 1)
    }

    fn fit_with_seed(&self, corpus: &Corpus, settings: &Settings, seed: u32) -> Result<Automaton> {
        PrunedTree::from_cross_validation(corpus, settings, seed)
            .to_automaton(settings.is_smoothing_enabled())
    }
}

/// A context tree after pruning.
pub(crate) struct PrunedTree {
    pub trie: NgramTrie,
    /// For each context, the score in nats of its best subtree with at least one split, minus its score as a
    /// leaf.
    pub gains: Vec<f64>,
    /// Whether each context is in the tree.
    pub kept: Vec<bool>,
}

impl PrunedTree {
    pub fn from_evidence(corpus: &Corpus, settings: &Settings) -> Self {
        // The evidence assumes independent strings. Without smoothing, an omitted window could get probability zero.
        let disjoint_windows = settings.is_smoothing_enabled().then(|| corpus.without_overlap());
        let corpus = disjoint_windows.as_deref().unwrap_or(corpus);
        let symbol_count = corpus.alphabet().symbol_count();
        let trie = NgramTrie::from_segments(
            &SegmentedCorpus::from_corpus(corpus),
            symbol_count,
            settings.get(&ORDER),
            2,
            |_, _| {},
        );
        let evidence =
            CountScore::evidence(settings.get(&BETA), symbol_count, corpus.strings().total_event_count());
        let compute_score =
            |context| evidence.score_counts(trie.children(context).map(|ngram| trie.occurrence_count(ngram)));
        let scores = (0..trie.level(trie.order()).start).map(compute_score).collect();
        PrunedTree::new(trie, scores)
    }

    pub fn from_cross_validation(corpus: &Corpus, settings: &Settings, seed: u32) -> Self {
        let (trie, scores) =
            cross_validation::score_contexts(corpus, settings.get(&ORDER), settings.get(&BETA), seed);
        PrunedTree::new(trie, scores)
    }

    /// Finds the best tree in one pass from the longest contexts to the root. `scores` holds each context's
    /// score as a leaf.
    fn new(trie: NgramTrie, scores: Vec<f64>) -> Self {
        // Contexts that occur once are not in the trie. Under both scores, their single event has uniform
        // probability.
        let uniform_log_probability = -libm::log((trie.symbol_count() + 1) as f64);
        let iter_contexts = || (START..scores.len() as NgramId).filter(|&ngram| trie.is_context(ngram));
        let mut gains: Vec<f64> = (0..)
            .zip(&scores)
            .map(|(ngram, leaf_score)| {
                trie.occurrence_count(ngram) as f64 * uniform_log_probability - leaf_score
            })
            .collect();
        let mut has_children = vec![false; scores.len()];
        let is_split = |has_children: &[bool], gains: &[f64], ngram: NgramId| {
            has_children[ngram as usize] && gains[ngram as usize] > MIN_SPLIT_GAIN
        };
        for context in iter_contexts().rev() {
            let gain = if is_split(&has_children, &gains, context) { gains[context as usize] } else { 0.0 };
            let parent = trie.suffix(context) as usize;
            gains[parent] += scores[context as usize] + gain
                - trie.occurrence_count(context) as f64 * uniform_log_probability;
            has_children[parent] = true;
        }
        let mut is_kept = vec![false; trie.len()];
        is_kept[ROOT as usize] = true;
        for context in iter_contexts() {
            let parent = trie.suffix(context);
            is_kept[context as usize] = is_kept[parent as usize] && is_split(&has_children, &gains, parent);
        }
        PrunedTree { trie, gains, kept: is_kept }
    }

    /// Builds the automaton of the tree. An automaton can only reach a context through that context's
    /// prefixes, so the missing prefixes are added as states. Each added state has the probabilities of its
    /// longest suffix in the tree.
    pub fn to_automaton(&self, is_smoothed: bool) -> Result<Automaton> {
        let trie = &self.trie;
        let mut prefix_closure = self.kept.clone();
        for ngram in (0..trie.level(trie.order()).start).rev() {
            prefix_closure[ngram as usize] |=
                trie.children(ngram).any(|child| prefix_closure[child as usize]);
        }
        let find_longest_suffix = |set: &[bool], mut ngram: NgramId| {
            while !set[ngram as usize] {
                ngram = trie.suffix(ngram);
            }
            ngram
        };
        let find_target = |mut context: NgramId, symbol: Symbol| loop {
            match trie.child(context, symbol) {
                Some(ngram) => break find_longest_suffix(&prefix_closure, ngram),
                None => context = trie.suffix(context),
            }
        };
        assemble_automaton(trie, find_longest_suffix(&prefix_closure, START), is_smoothed, |context| {
            let source = find_longest_suffix(&self.kept, context);
            let mut row = StateWeights::default();
            if is_smoothed && source != context && trie.children(source).len() > MAX_COPIED_ROW_LENGTH {
                let extensions = trie.children(context).filter(|&ngram| prefix_closure[ngram as usize]);
                row.transitions.extend(extensions.filter_map(|target| {
                    Some(Transition { symbol: trie.symbol(target)?, target, weight: 0.0 })
                }));
                return (row, Backoff { reserved_weight: 1.0, parent: Some(trie.suffix(context)) });
            }
            let reserved_weight = RESERVE_PER_EVENT * trie.children(source).len() as f64;
            for ngram in trie.children(source) {
                let weight = trie.occurrence_count(ngram) as f64;
                match trie.symbol(ngram) {
                    Some(symbol) => row.transitions.push(Transition {
                        symbol,
                        target: find_target(context, symbol),
                        weight,
                    }),
                    None => row.stop_weight = weight,
                }
            }
            (row, Backoff { reserved_weight, parent: (source != ROOT).then(|| trie.suffix(source)) })
        })
    }
}
