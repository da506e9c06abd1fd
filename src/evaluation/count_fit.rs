//! Learns the normal symbol counts of a corpus, and the distribution of their leave-one-out distances.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::automaton::count_profile::{Balance, CountProfile, CountVector};
use crate::evaluation::count_distance::{CountIndex, count_symbols, iter_differences};
use crate::sample::alphabet::Symbol;
use crate::sample::corpus::Corpus;
use crate::sample::strings::Strings;

/// Fewer strings do not show which counts are normal.
const MIN_STRINGS: u64 = 100;
/// These limits on the count vectors bound the size of the model and the time of a neighbour search.
const MAX_VECTORS: usize = 1500;
const MAX_VECTOR_ENTRIES: usize = 30_000;
/// If a larger fraction of the strings has a count vector of its own, a new vector is no sign of an anomaly.
const MAX_SINGLETON_FRACTION: f64 = 0.5;
/// The symbols of a balance occur in at least this many strings, and are unequal in at most this fraction of them.
const MIN_BALANCE_STRINGS: u64 = 20;
const MAX_BALANCE_MISMATCH_FRACTION: f64 = 0.02;
/// Each symbol is tested for a balance with this many others, whose numbers of strings are closest to its own.
const BALANCE_CANDIDATES_PER_SYMBOL: usize = 8;
const MAX_BALANCE_CANDIDATES: usize = 512;

/// A profile with the distances of its own training strings.
#[derive(Debug)]
pub(crate) struct CountFit {
    pub index: CountIndex,
    /// The positive leave-one-out distances in descending order, each with its number of strings.
    pub distances: Vec<(f64, u64)>,
}

impl CountFit {
    /// Returns `None` if the counts of `corpus` have no regularity. In windows, they depend on where a string was cut.
    pub fn from_corpus(corpus: &Corpus) -> Option<CountFit> {
        let (strings, symbol_count) = (corpus.strings(), corpus.alphabet().symbol_count());
        let string_count = strings.total_string_count();
        if string_count < MIN_STRINGS || corpus.windowing().is_some() {
            return None;
        }
        let containing_counts = count_containing_strings(strings, symbol_count);
        let mut profile = CountProfile {
            string_count,
            vectors: collect_vectors(strings).unwrap_or_default(),
            mismatch_counts: Vec::new(),
            balances: find_balances(strings, &containing_counts),
        };
        if !profile.vectors.is_empty() {
            // The first search has no mismatches to weight the symbols by, so it weights them by their rarity.
            profile.mismatch_counts = containing_counts;
            profile.mismatch_counts = count_mismatches(&CountIndex::new(Arc::new(profile.clone())));
        } else if profile.balances.is_empty() {
            return None;
        }
        let index = CountIndex::new(Arc::new(profile));
        let measure_vector = |vector: &CountVector, count| (index.compute_distance(vector, true), count);
        let mut distances: Vec<(f64, u64)> = match &index.profile.vectors[..] {
            [] => {
                strings.iter().map(|(string, count)| measure_vector(&count_symbols(string), count)).collect()
            }
            vectors => vectors.iter().map(|(vector, count)| measure_vector(vector, *count)).collect(),
        };
        distances.retain(|&(distance, _)| distance > 0.0);
        distances.sort_by(|left, right| right.0.total_cmp(&left.0));
        Some(CountFit { index, distances })
    }
}

/// For each symbol, returns the number of strings that contain it.
fn count_containing_strings(strings: &Strings, symbol_count: usize) -> Vec<u64> {
    let (mut counts, mut last_rows) = (vec![0; symbol_count], vec![usize::MAX; symbol_count]);
    for (row, (string, count)) in strings.iter().enumerate() {
        for &symbol in string {
            let last_row = std::mem::replace(&mut last_rows[usize::from(symbol)], row);
            counts[usize::from(symbol)] += count * u64::from(last_row != row);
        }
    }
    counts
}

/// Returns the distinct count vectors, most frequent first, or `None` if they exceed a limit.
fn collect_vectors(strings: &Strings) -> Option<Vec<(CountVector, u64)>> {
    let (mut counts, mut entry_count) = (FxHashMap::<CountVector, u64>::default(), 0);
    for (string, count) in strings.iter() {
        *counts.entry(count_symbols(string)).or_insert_with_key(|vector| {
            entry_count += vector.len();
            0
        }) += count;
        if counts.len() > MAX_VECTORS || entry_count > MAX_VECTOR_ENTRIES {
            return None;
        }
    }
    let mut vectors: Vec<(CountVector, u64)> = counts.into_iter().collect();
    vectors.sort_unstable_by(|left, right| right.1.cmp(&left.1).then_with(|| left.0.cmp(&right.0)));
    let singleton_count = vectors.iter().filter(|entry| entry.1 == 1).count();
    (singleton_count as f64 <= MAX_SINGLETON_FRACTION * strings.total_string_count() as f64)
        .then_some(vectors)
}

fn count_mismatches(index: &CountIndex) -> Vec<u64> {
    let mut mismatch_counts = vec![0; index.profile.mismatch_counts.len()];
    for (vector, _) in &index.profile.vectors {
        if let Some(nearest) = index.find_nearest(vector, true) {
            iter_differences(nearest, vector)
                .for_each(|(symbol, ..)| mismatch_counts[usize::from(symbol)] += 1);
        }
    }
    mismatch_counts
}

/// Pairs each symbol with at most one other symbol whose count almost always equals its own.
fn find_balances(strings: &Strings, containing_counts: &[u64]) -> Vec<Balance> {
    let get_containing_count = |symbol: Symbol| containing_counts[usize::from(symbol)];
    let get_mismatch_limit =
        |symbol| (MAX_BALANCE_MISMATCH_FRACTION * get_containing_count(symbol) as f64) as u64;
    let mut symbols: Vec<Symbol> = (0..containing_counts.len()).map(|symbol| symbol as Symbol).collect();
    symbols.retain(|&symbol| get_containing_count(symbol) >= MIN_BALANCE_STRINGS);
    symbols.sort_by_key(|&symbol| std::cmp::Reverse(get_containing_count(symbol)));
    let pairs = symbols.iter().enumerate().flat_map(|(index, &symbol)| {
        symbols[index.saturating_sub(BALANCE_CANDIDATES_PER_SYMBOL)..index]
            .iter()
            .map(move |&other| [symbol, other])
    });
    let mut candidates: Vec<(Balance, u64)> = pairs
        .map(|symbols| (Balance { symbols, mismatch_count: 0 }, get_mismatch_limit(symbols[0])))
        .filter(|(balance, limit)| {
            get_containing_count(balance.symbols[1]) - get_containing_count(balance.symbols[0]) <= *limit
        })
        .take(MAX_BALANCE_CANDIDATES)
        .collect();
    let mut symbol_counts = vec![0u32; containing_counts.len()];
    for (string, count) in strings.iter() {
        if candidates.is_empty() {
            break;
        }
        string.iter().for_each(|&symbol| symbol_counts[usize::from(symbol)] += 1);
        candidates.retain_mut(|(balance, limit)| {
            let [first_count, second_count] =
                balance.symbols.map(|symbol| symbol_counts[usize::from(symbol)]);
            balance.mismatch_count += count * u64::from(first_count != second_count);
            balance.mismatch_count <= *limit
        });
        string.iter().for_each(|&symbol| symbol_counts[usize::from(symbol)] = 0);
    }
    let groups = candidates.chunk_by(|left, right| left.0.symbols[0] == right.0.symbols[0]);
    groups
        .filter_map(|group| group.iter().map(|entry| entry.0).min_by_key(|balance| balance.mismatch_count))
        .collect()
}
