//! Computes the ten-fold cross-validated likelihood of every context in one counting pass.

use crate::learn::ngram::trie::{NgramTrie, SegmentedCorpus};
use crate::random::{Random, stream};
use crate::sample::corpus::Corpus;
use crate::sample::split::Fold;

const FOLD_COUNT: usize = 10;
/// At most about this many occurrences of a string are assigned to folds at random. The rest are divided
/// evenly, so the time does not grow with the count.
const MAX_RANDOMIZED_OCCURRENCES: u64 = 1000;

/// Returns the trie and a score for each context. The score is the log-probability of each fold's events
/// given the counts of the other folds plus `beta`, summed over the folds.
pub(crate) fn score_contexts(corpus: &Corpus, order: usize, beta: f64, seed: u32) -> (NgramTrie, Vec<f64>) {
    let (segments, folds) = assign_folds(corpus, seed);
    let symbol_count = corpus.alphabet().symbol_count();
    let (event_logs, total_logs) = (LogTable::new(beta), LogTable::new(beta * (symbol_count + 1) as f64));
    let mut scores = Vec::new();
    let trie = NgramTrie::from_segments(&segments, symbol_count, order, 2, |context, event_groups| {
        let (mut score, mut totals) = (0.0, [0; FOLD_COUNT]);
        for occurrences in event_groups {
            let mut counts = [0; FOLD_COUNT];
            for occurrence in *occurrences {
                counts[usize::from(folds[occurrence.segment_index as usize])] +=
                    segments.counts[occurrence.segment_index as usize];
            }
            score += event_logs.sum_held_out_logs(&counts);
            totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        }
        scores.resize(context as usize, 0.0);
        scores.push(score - total_logs.sum_held_out_logs(&totals));
    });
    (trie, scores)
}

/// Divides the corpus into segments, and returns them with the fold of each. Occurrences of strings are
/// assigned at random. In a corpus of a few long strings, each string is instead cut into one block per fold.
/// Windows are assigned by source or by block, as in every other split.
fn assign_folds(corpus: &Corpus, seed: u32) -> (SegmentedCorpus, Vec<u8>) {
    let (mut segments, mut folds, stop) =
        (SegmentedCorpus::default(), Vec::new(), corpus.alphabet().unknown_symbol());
    if corpus.windowing().is_some() {
        for index in 0..FOLD_COUNT as u32 {
            let held_out = corpus.collect_held_out(&[Fold { index, count: FOLD_COUNT as u32 }], seed);
            for (string, count) in held_out.strings().iter() {
                segments.push_string(string, stop, count, 1);
                folds.push(index as u8);
            }
        }
        return (segments, folds);
    }
    // The default seed, 1, gives the folds of version 0.1.0.
    let (mut random, by_blocks) =
        (Random::new(seed.wrapping_sub(1), stream::NGRAM_FOLDS), corpus.has_few_long_strings());
    for (string, count) in corpus.strings().iter() {
        if by_blocks {
            segments.push_string(string, stop, count, FOLD_COUNT as u32);
            folds.extend(0..FOLD_COUNT as u8);
            continue;
        }
        let even_count = count.saturating_sub(MAX_RANDOMIZED_OCCURRENCES) / FOLD_COUNT as u64;
        let mut counts = [even_count; FOLD_COUNT];
        (even_count * FOLD_COUNT as u64..count).for_each(|_| counts[random.next_index(FOLD_COUNT)] += 1);
        for (fold, count) in (0..).zip(counts).filter(|&(_, count)| count > 0) {
            segments.push_string(string, stop, count, 1);
            folds.push(fold);
        }
    }
    (segments, folds)
}

/// ln(n + offset), tabulated for small n.
struct LogTable {
    offset: f64,
    table: Vec<f64>,
}

impl LogTable {
    fn new(offset: f64) -> Self {
        LogTable { offset, table: (0..1024).map(|count| libm::log(f64::from(count) + offset)).collect() }
    }

    /// Returns the sum over all folds of `count * ln(total - count + offset)`.
    fn sum_held_out_logs(&self, counts: &[u64; FOLD_COUNT]) -> f64 {
        let total: u64 = counts.iter().sum();
        let compute_log = |count: u64| match count < self.table.len() as u64 {
            true => self.table[count as usize],
            false => libm::log(count as f64 + self.offset),
        };
        counts
            .iter()
            .filter(|&&count| count > 0)
            .map(|&count| count as f64 * compute_log(total - count))
            .sum()
    }
}
