//! A trie with the counts of all n-grams up to a given length, which every n-gram learner uses.
//!
//! The children of an n-gram extend it on the right, so they are the events that follow it as a context. Its
//! suffix link removes its first symbol, which gives its parent in the context tree.

use std::ops::Range;

use crate::learn::ngram::counting_sorter::{CountingSorter, Occurrence};
use crate::sample::alphabet::Symbol;
use crate::sample::corpus::Corpus;

/// The index of an n-gram in the trie. Shorter n-grams have lower indices.
pub(crate) type NgramId = u32;

/// The empty n-gram.
pub(crate) const ROOT: NgramId = 0;
/// The n-gram that consists only of the start-of-string marker.
pub(crate) const START: NgramId = 1;
/// The limit on the number of n-grams. Counting stops before a level that could exceed it.
pub(crate) const MAX_NGRAMS: usize = 24_000_000;

#[derive(Clone, Copy)]
struct TrieNode {
    count: u64,
    suffix: NgramId,
    first_child: NgramId,
    /// The last event of the n-gram. The stop and the start-of-string marker both equal the alphabet size.
    event: Symbol,
}

/// The concatenated strings of a corpus, each followed by a stop. They are divided into segments, which
/// cross-validation assigns to folds.
#[derive(Default)]
pub(crate) struct SegmentedCorpus {
    events: Vec<Symbol>,
    occurrences: Vec<Occurrence>,
    starts: Vec<Occurrence>,
    /// The multiplicity of each segment.
    pub counts: Vec<u64>,
}

impl SegmentedCorpus {
    pub fn from_corpus(corpus: &Corpus) -> Self {
        let mut segments = SegmentedCorpus::default();
        for (string, count) in corpus.strings().iter() {
            segments.push_string(string, corpus.alphabet().unknown_symbol(), count, 1);
        }
        segments
    }

    /// Appends `string` as `segment_count` consecutive segments, each with multiplicity `count`.
    pub fn push_string(&mut self, string: &[Symbol], stop: Symbol, count: u64, segment_count: u32) {
        let (start, first_segment, len) =
            (self.events.len() as u32, self.counts.len() as u32, string.len() as u32 + 1);
        let get_segment_offset = |offset| {
            if segment_count == 1 {
                0
            } else {
                (u64::from(offset) * u64::from(segment_count) / u64::from(len)) as u32
            }
        };
        self.events.extend(string.iter().chain([&stop]));
        self.starts.push(Occurrence { position: start, segment_index: first_segment });
        self.occurrences.extend((0..len).map(|offset| Occurrence {
            position: start + offset,
            segment_index: first_segment + get_segment_offset(offset),
        }));
        self.counts.extend((0..segment_count).map(|_| count));
    }
}

/// The n-grams of a corpus, with their counts.
pub struct NgramTrie {
    nodes: Vec<TrieNode>,
    /// The first id of each n-gram length, followed by the total number of n-grams.
    levels: Vec<NgramId>,
    stop: Symbol,
    is_complete: bool,
}

impl NgramTrie {
    /// Counts the n-grams of up to `order` events. The trie can produce a model of any order up to `order`.
    pub fn from_corpus(corpus: &Corpus, order: usize) -> Self {
        NgramTrie::from_segments(
            &SegmentedCorpus::from_corpus(corpus),
            corpus.alphabet().symbol_count(),
            order,
            1,
            |_, _| {},
        )
    }

    /// Like [`NgramTrie::from_corpus`], but stops at the highest order whose smoothed model has at most
    /// `max_model_size` states and transitions. Order 1 is always counted.
    pub(crate) fn with_max_model_size(corpus: &Corpus, order: usize, max_model_size: u64) -> Self {
        let (segments, symbol_count) =
            (SegmentedCorpus::from_corpus(corpus), corpus.alphabet().symbol_count());
        NgramTrie::count_ngrams(&segments, symbol_count, order, 1, max_model_size, |_, _| {})
    }

    /// Counts n-grams, and extends only those that occur at least `min_count` times. `visit_context` is
    /// called for each extended n-gram. If `min_count > 1`, it also receives the following occurrences,
    /// grouped by event.
    pub(crate) fn from_segments(
        segments: &SegmentedCorpus,
        symbol_count: usize,
        order: usize,
        min_count: u64,
        visit_context: impl FnMut(NgramId, &[&[Occurrence]]),
    ) -> Self {
        NgramTrie::count_ngrams(segments, symbol_count, order, min_count, u64::MAX, visit_context)
    }

    fn count_ngrams(
        segments: &SegmentedCorpus,
        symbol_count: usize,
        order: usize,
        min_count: u64,
        max_model_size: u64,
        mut visit_context: impl FnMut(NgramId, &[&[Occurrence]]),
    ) -> Self {
        let stop = symbol_count as Symbol;
        let sum_counts = |occurrences: &[Occurrence]| {
            occurrences.iter().map(|occurrence| segments.counts[occurrence.segment_index as usize]).sum()
        };
        let create_node = |count, suffix, event| TrieNode { count, suffix, first_child: 0, event };
        let nodes = vec![
            create_node(sum_counts(&segments.occurrences), ROOT, stop),
            create_node(sum_counts(&segments.starts), ROOT, stop),
        ];
        let mut trie = NgramTrie { nodes, levels: vec![ROOT, START], stop, is_complete: true };
        // The occurrences that follow each n-gram of the current length, and the end index of each n-gram's
        // range.
        let (mut occurrences, mut ends) =
            (segments.occurrences.clone(), vec![segments.occurrences.len() as u32]);
        let mut sorter = CountingSorter::new(symbol_count + 1);
        // The size of the smoothed model of the current order. The root and the start marker are states.
        let mut model_size = 2;
        for length in 0..order {
            let (mut next_occurrences, mut next_ends) = (Vec::new(), Vec::new());
            let is_last = length + 1 == order;
            if length == 0 {
                next_occurrences.extend(&segments.starts);
                next_ends.push(next_occurrences.len() as u32);
            }
            next_occurrences.reserve(if is_last { 0 } else { occurrences.len() });
            let mut start_index = 0;
            for (ngram, end) in trie.level(length).zip(ends) {
                trie.nodes[ngram as usize].first_child = trie.nodes.len() as NgramId;
                let following = &occurrences[std::mem::replace(&mut start_index, end as usize)..end as usize];
                if following.is_empty() {
                    continue;
                }
                let mut groups = Vec::new();
                model_size += u64::from(ngram > START);
                sorter.group_by_event(following, &segments.events, |event, group| {
                    let count = sum_counts(group);
                    let suffix = (ngram != ROOT).then(|| trie.child(trie.suffix(ngram), event)).flatten();
                    trie.nodes.push(create_node(count, suffix.unwrap_or(ROOT), event));
                    model_size += u64::from(event != stop);
                    if !is_last && event != stop && count >= min_count {
                        next_occurrences.extend(group.iter().map(|occurrence| Occurrence {
                            position: occurrence.position + 1,
                            ..*occurrence
                        }));
                    }
                    next_ends.push(next_occurrences.len() as u32);
                    if min_count > 1 {
                        groups.push(group);
                    }
                });
                visit_context(ngram, &groups);
                if length > 0 && model_size > max_model_size {
                    return trie.discard_unfinished_level();
                }
            }
            let end = trie.nodes.len() as NgramId;
            trie.levels.push(end);
            // The n-grams of the new level have no children until the next iteration.
            trie.level(length + 1).for_each(|ngram| trie.nodes[ngram as usize].first_child = end);
            if !is_last
                && trie.nodes.len()
                    + next_occurrences.len().min(next_ends.len().saturating_mul(symbol_count + 1))
                    > MAX_NGRAMS
            {
                trie.is_complete = false;
                break;
            }
            (occurrences, ends) = (next_occurrences, next_ends);
        }
        trie
    }

    fn discard_unfinished_level(mut self) -> Self {
        let last_level = self.level(self.order());
        self.nodes.truncate(last_level.end as usize);
        self.nodes[last_level.start as usize..].iter_mut().for_each(|node| node.first_child = last_level.end);
        NgramTrie { is_complete: false, ..self }
    }

    /// The length of the longest n-grams. It is below the requested order if counting stopped at a limit.
    pub fn order(&self) -> usize {
        self.levels.len() - 2
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.is_complete
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn symbol_count(&self) -> usize {
        self.stop.into()
    }

    pub(crate) fn level(&self, length: usize) -> Range<NgramId> {
        self.levels[length]..self.levels[length + 1]
    }

    #[inline]
    pub(crate) fn occurrence_count(&self, ngram: NgramId) -> u64 {
        self.nodes[ngram as usize].count
    }

    #[inline]
    pub(crate) fn suffix(&self, ngram: NgramId) -> NgramId {
        self.nodes[ngram as usize].suffix
    }

    /// Returns the last symbol of `ngram`, or `None` if it ends with the stop.
    #[inline]
    pub(crate) fn symbol(&self, ngram: NgramId) -> Option<Symbol> {
        Some(self.nodes[ngram as usize].event).filter(|&event| event != self.stop)
    }

    #[inline]
    pub(crate) fn children(&self, ngram: NgramId) -> Range<NgramId> {
        let end =
            self.nodes.get(ngram as usize + 1).map_or(self.nodes.len() as NgramId, |next| next.first_child);
        self.nodes[ngram as usize].first_child..end
    }

    #[inline]
    pub(crate) fn child(&self, ngram: NgramId, event: Symbol) -> Option<NgramId> {
        let Range { start, end } = self.children(ngram);
        let search_result =
            self.nodes[start as usize..end as usize].binary_search_by_key(&event, |node| node.event);
        search_result.ok().map(|index| start + index as NgramId)
    }

    /// Whether the events that follow `ngram` were counted.
    #[inline]
    pub(crate) fn is_context(&self, ngram: NgramId) -> bool {
        !self.children(ngram).is_empty()
    }

    /// Returns `ngram` without its last event.
    pub(crate) fn prefix(&self, ngram: NgramId) -> NgramId {
        (self.nodes.partition_point(|node| node.first_child <= ngram) as NgramId).saturating_sub(1)
    }
}
