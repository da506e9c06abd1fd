//! The context tree of an n-gram learner, including pruned contexts, laid out as an icicle chart.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::Result;
use crate::error::hidden_state::HiddenStateError;
use crate::learn::core::settings::Settings;
use crate::learn::ngram::fixed::ORDER;
use crate::learn::ngram::trie::{NgramId, NgramTrie, ROOT, START};
use crate::learn::ngram::variable::PrunedTree;
use crate::learn::ngram::{fixed, variable};
use crate::learn::registry::find_learner;
use crate::sample::alphabet::{Alphabet, Splitting};
use crate::sample::corpus::Corpus;

/// Sibling contexts whose count is below this fraction of the focused context's count are grouped into one
/// box.
const MIN_BOX_FRACTION: f64 = 0.005;
const MAX_LISTED_EVENTS: usize = 6;
const MAX_LISTED_CONTEXTS: usize = 40;
/// Marks the start of a string.
const START_MARK: &str = "▸";

/// A context, which is a sequence of the most recent symbols.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ContextSummary {
    pub id: u32,
    /// The first symbol, which the parent context lacks. It is empty at the root.
    pub head: String,
    /// The remaining symbols, each preceded by the separator.
    pub tail: String,
    pub count: u64,
    pub kept: bool,
}

/// A box of the icicle chart. `offset` and `fraction` are relative to the count of the focused context.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ContextBox {
    pub depth: usize,
    pub offset: f64,
    pub fraction: f64,
    pub kept: bool,
    /// The box's context or, for a box of grouped contexts, their parent.
    pub context: ContextSummary,
    /// The number of rare contexts that the box groups, or 0 if it shows a single context.
    pub grouped_count: usize,
}

/// The details of one context.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ContextDetail {
    /// The contexts from the root to this one, inclusive.
    pub path: Vec<ContextSummary>,
    /// The most frequent next events, each with its relative frequency in this context and in the parent.
    pub next: Vec<(String, f64, f64)>,
    /// The most frequent child contexts, which are one symbol longer.
    pub children: Vec<ContextSummary>,
    /// The total number of child contexts.
    pub child_count: usize,
    /// The score gain in nats of the best split. It is `None` for a fixed-order model or a context without
    /// children.
    #[cfg_attr(feature = "wasm", tsify(optional))]
    pub gain: Option<f64>,
}

/// The kept and pruned contexts of an n-gram learner's run.
pub struct ContextTree {
    alphabet: Alphabet,
    pruned: PrunedTree,
}

impl ContextTree {
    /// Recomputes the tree from `corpus` and from the `settings` and `seed` that the learner's model records.
    pub fn new(corpus: &Corpus, learner: &str, settings: &Settings, seed: u32) -> Result<Self> {
        let settings = find_learner(learner)?.resolve_settings(settings)?;
        let pruned_trie = match settings.get_optional(&ORDER) {
            Some(_) if learner == variable::EVGRAM.name => PrunedTree::from_evidence(corpus, &settings),
            Some(_) if learner == variable::CVGRAM.name => {
                PrunedTree::from_cross_validation(corpus, &settings, seed)
            }
            Some(order) if learner == fixed::LEARNER.name => {
                let trie = NgramTrie::from_corpus(corpus, order);
                let kept_flags = (0..trie.len() as NgramId).map(|ngram| trie.is_context(ngram)).collect();
                PrunedTree { trie, gains: Vec::new(), kept: kept_flags }
            }
            _ => return Err(HiddenStateError::NoContextTree { learner: learner.into() }.into()),
        };
        Ok(ContextTree { alphabet: corpus.alphabet().clone(), pruned: pruned_trie })
    }

    /// Returns the numbers of kept and pruned contexts for each context length, starting at 0.
    pub fn count_contexts(&self) -> Vec<(usize, usize)> {
        let trie = &self.pruned.trie;
        let count_level = |length| {
            let kept_count = self.iter_contexts(length).filter(|&ngram| self.is_kept(ngram)).count();
            (kept_count, self.iter_contexts(length).count() - kept_count)
        };
        (0..trie.order()).map(count_level).take_while(|&counts| counts != (0, 0)).collect()
    }

    /// Lays out `level_count` levels of the chart, starting at `focus`. Pruned contexts are included to one
    /// level below the leaves.
    pub fn layout_boxes(&self, focus: NgramId, level_count: usize) -> Vec<ContextBox> {
        let (trie, focus) = (&self.pruned.trie, self.context_or_root(focus));
        let total = trie.occurrence_count(focus) as f64;
        let create_box = |ngram, depth, offset, count: u64, kept, grouped_count| ContextBox {
            depth,
            offset,
            fraction: count as f64 / total,
            kept,
            context: self.summarize_context(ngram),
            grouped_count,
        };
        let mut boxes = vec![create_box(focus, 0, 0.0, trie.occurrence_count(focus), self.is_kept(focus), 0)];
        let mut parents = vec![(focus, 0.0)];
        for depth in 1..level_count {
            let mut children = self.collect_children(parents.iter().map(|&(ngram, _)| ngram).collect());
            for (parent, mut offset) in std::mem::take(&mut parents) {
                let children = children.remove(&parent).unwrap_or_default();
                let ungrouped_count = children.partition_point(|&ngram| {
                    trie.occurrence_count(ngram) as f64 >= MIN_BOX_FRACTION * total
                });
                for &ngram in &children[..ungrouped_count] {
                    boxes.push(create_box(
                        ngram,
                        depth,
                        offset,
                        trie.occurrence_count(ngram),
                        self.is_kept(ngram),
                        0,
                    ));
                    parents.extend(self.is_kept(ngram).then_some((ngram, offset)));
                    offset += trie.occurrence_count(ngram) as f64 / total;
                }
                if let grouped_children @ [first, ..] = &children[ungrouped_count..] {
                    let count = grouped_children.iter().map(|&ngram| trie.occurrence_count(ngram)).sum();
                    boxes.push(create_box(
                        parent,
                        depth,
                        offset,
                        count,
                        self.is_kept(*first),
                        grouped_children.len(),
                    ));
                }
            }
        }
        boxes
    }

    pub fn describe_context(&self, context: NgramId) -> ContextDetail {
        let (trie, context) = (&self.pruned.trie, self.context_or_root(context));
        let mut path: Vec<ContextSummary> =
            self.iter_suffixes(context).map(|ngram| self.summarize_context(ngram)).collect();
        path.reverse();
        let mut events: Vec<NgramId> = trie.children(context).collect();
        events.sort_by_key(|&ngram| Reverse(trie.occurrence_count(ngram)));
        let compute_frequency =
            |ngram, context| trie.occurrence_count(ngram) as f64 / trie.occurrence_count(context) as f64;
        let describe_event = |&ngram: &NgramId| {
            let name = trie.symbol(ngram).map_or("stop", |symbol| self.alphabet.name(symbol));
            let parent_event = if context == ROOT { ngram } else { trie.suffix(ngram) };
            (
                name.to_string(),
                compute_frequency(ngram, context),
                compute_frequency(parent_event, trie.suffix(context)),
            )
        };
        let children = self.collect_children(vec![context]).remove(&context).unwrap_or_default();
        ContextDetail {
            path,
            next: events.iter().take(MAX_LISTED_EVENTS).map(describe_event).collect(),
            child_count: children.len(),
            gain: self.pruned.gains.get(context as usize).copied().filter(|_| !children.is_empty()),
            children: children
                .into_iter()
                .take(MAX_LISTED_CONTEXTS)
                .map(|ngram| self.summarize_context(ngram))
                .collect(),
        }
    }

    /// Returns `ngram` if it is a context, and the root otherwise. The id can come from a link, so it may be
    /// invalid.
    fn context_or_root(&self, ngram: NgramId) -> NgramId {
        let trie = &self.pruned.trie;
        if (ngram as usize) < trie.len() && trie.is_context(ngram) { ngram } else { ROOT }
    }

    fn is_kept(&self, ngram: NgramId) -> bool {
        self.pruned.kept[ngram as usize]
    }

    fn iter_contexts(&self, length: usize) -> impl Iterator<Item = NgramId> {
        self.pruned.trie.level(length).filter(|&ngram| self.pruned.trie.is_context(ngram))
    }

    /// Iterates from `ngram` to the root, inclusive.
    fn iter_suffixes(&self, ngram: NgramId) -> impl Iterator<Item = NgramId> {
        std::iter::successors(Some(ngram), |&ngram| (ngram != ROOT).then(|| self.pruned.trie.suffix(ngram)))
    }

    /// Returns the children of each of `parents` in descending order of count. All `parents` must have the
    /// same length.
    fn collect_children(&self, parents: Vec<NgramId>) -> FxHashMap<NgramId, Vec<NgramId>> {
        let trie = &self.pruned.trie;
        let mut children: FxHashMap<NgramId, Vec<NgramId>> =
            parents.iter().map(|&parent| (parent, Vec::new())).collect();
        for ngram in parents
            .first()
            .into_iter()
            .flat_map(|&parent| self.iter_contexts(self.iter_suffixes(parent).count()))
        {
            children.entry(trie.suffix(ngram)).and_modify(|siblings| siblings.push(ngram));
        }
        children
            .values_mut()
            .for_each(|siblings| siblings.sort_by_key(|&ngram| Reverse(trie.occurrence_count(ngram))));
        children
    }

    fn summarize_context(&self, id: NgramId) -> ContextSummary {
        let trie = &self.pruned.trie;
        let prefixes = std::iter::successors(Some(id), |&ngram| Some(trie.prefix(ngram)))
            .take_while(|&ngram| ngram != ROOT);
        let get_name = |ngram| {
            trie.symbol(ngram)
                .filter(|_| ngram != START)
                .map_or(START_MARK, |symbol| self.alphabet.name(symbol))
        };
        let mut names: Vec<&str> = prefixes.map(get_name).collect();
        let head = names.pop().unwrap_or_default().into();
        let separator = if self.alphabet.splitting() == Splitting::Tokens { " " } else { "" };
        let tail = names.iter().rev().flat_map(|name| [separator, name]).collect();
        ContextSummary { id, head, tail, count: trie.occurrence_count(id), kept: self.is_kept(id) }
    }
}
