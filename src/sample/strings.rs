//! A list of strings with counts, stored in flat arrays.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::error::limit::Limit;
use crate::sample::alphabet::Symbol;
use crate::sample::limits::MAX_EVENTS;
use crate::{Error, Result};

/// The maximum number of slots in the cache that finds duplicate rows before sorting.
const MAX_CACHE_SLOTS: usize = 1 << 16;

/// Rows of symbols, each with its number of occurrences.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Strings {
    symbols: Vec<Symbol>,
    /// The exclusive end of each row in `symbols`.
    ends: Vec<u32>,
    counts: Vec<u64>,
}

impl Strings {
    /// Appends a row that occurs `count` times.
    pub fn push(&mut self, string: &[Symbol], count: u64) {
        self.symbols.extend_from_slice(string);
        self.end_row(count);
    }

    /// Appends a symbol to the current row, which [`Strings::end_row`] completes.
    #[inline]
    pub(crate) fn push_symbol(&mut self, symbol: Symbol) {
        self.symbols.push(symbol);
    }

    #[inline]
    pub(crate) fn end_row(&mut self, count: u64) {
        self.ends.push(self.symbols.len() as u32);
        self.counts.push(count);
    }

    /// Replaces each symbol `s` by `mapping[s]`.
    pub(crate) fn remap_symbols(&mut self, mapping: &[Symbol]) {
        self.symbols.iter_mut().for_each(|symbol| *symbol = mapping[usize::from(*symbol)]);
    }

    /// For each symbol below `alphabet_size`, whether it occurs in any row.
    pub(crate) fn symbol_usage(&self, alphabet_size: usize) -> Vec<bool> {
        let mut is_used = vec![false; alphabet_size];
        self.symbols.iter().for_each(|&symbol| is_used[usize::from(symbol)] = true);
        is_used
    }

    /// The number of symbols, counting each row once.
    #[inline]
    pub(crate) fn stored_symbol_count(&self) -> usize {
        self.symbols.len()
    }

    /// The number of symbols and stops, counting each row once.
    pub(crate) fn stored_event_count(&self) -> usize {
        self.symbols.len() + self.len()
    }

    /// The number of rows, regardless of their counts.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The symbols of the row at index `row`.
    #[inline]
    pub fn string(&self, row: usize) -> &[Symbol] {
        let start = if row == 0 { 0 } else { self.ends[row - 1] };
        &self.symbols[start as usize..self.ends[row] as usize]
    }

    /// The number of occurrences of the row at index `row`.
    #[inline]
    pub fn count(&self, row: usize) -> u64 {
        self.counts[row]
    }

    /// Iterates over each row's symbols and count.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[Symbol], u64)> + Clone {
        (0..self.len()).map(|row| (self.string(row), self.counts[row]))
    }

    /// The number of strings, weighted by row counts.
    pub fn total_string_count(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The number of symbols, weighted by row counts.
    pub fn total_symbol_count(&self) -> u64 {
        self.iter().map(|(string, count)| string.len() as u64 * count).sum()
    }

    /// The number of symbols and stops, weighted by row counts.
    pub fn total_event_count(&self) -> u64 {
        self.total_symbol_count() + self.total_string_count()
    }

    /// Returns an error if the total event count exceeds [`MAX_EVENTS`]. Unlike the totals, it cannot overflow.
    pub(crate) fn check_event_count(&self) -> Result<()> {
        let event_counts = self.iter().map(|(string, count)| count.saturating_mul(string.len() as u64 + 1));
        Error::check_limit(Limit::EventCount, event_counts.fold(0, u64::saturating_add), MAX_EVENTS)
    }

    /// Returns the distinct strings in lexicographic order, each with the sum of its counts.
    ///
    /// Rows are sorted by a key that packs as many leading symbols as fit in a `u64`. Each group of rows with
    /// equal keys is then sorted by its next symbols. This is several times faster than comparing slices,
    /// which are scattered in memory.
    pub(crate) fn sorted_distinct(&self) -> Strings {
        // Symbol `s` is encoded as the digit `s + 1`, and the digit 0 pads a string that has ended.
        let digit_bits = (u32::from(self.symbols.iter().copied().max().unwrap_or(0)) + 1).bit_width();
        let key_length = (u64::BITS / digit_bits) as usize;
        let pack_key = |suffix: &[Symbol]| {
            let symbols = &suffix[..suffix.len().min(key_length)];
            let key = symbols.iter().fold(0, |key: u64, &symbol| key << digit_bits | (u64::from(symbol) + 1));
            key.unbounded_shl(digit_bits * (key_length - symbols.len()) as u32)
        };
        let (remaining_rows, counts) = self.merge_cached_duplicates();
        let mut keyed_rows: Vec<(u64, u32)> = remaining_rows.into_iter().map(|row| (0, row)).collect();
        let mut sorted_strings = Strings::default();
        // A stack of groups of rows that share their first `depth` symbols, with the smallest group on top.
        // If the strings of a group have ended, they are all equal.
        let mut groups = vec![(0..keyed_rows.len(), 0, false)];
        while let Some((range, depth, has_ended)) = groups.pop() {
            let (mut end, group) = (range.end, &mut keyed_rows[range]);
            if has_ended || group.len() == 1 {
                let count = group.iter().map(|&(_, row)| counts[row as usize]).sum();
                sorted_strings.push(self.string(group[0].1 as usize), count);
                continue;
            }
            group.iter_mut().for_each(|(key, row)| *key = pack_key(&self.string(*row as usize)[depth..]));
            group.sort_unstable_by_key(|&(key, _)| key);
            for subgroup in group.chunk_by(|left, right| left.0 == right.0).rev() {
                let has_ended = subgroup[0].0.trailing_zeros() >= digit_bits;
                groups.push((end - subgroup.len()..end, depth + key_length, has_ended));
                end -= subgroup.len();
            }
        }
        sorted_strings
    }

    /// Adds each row's count to an earlier equal row if a direct-mapped cache still contains that row.
    ///
    /// Returns the indices of the remaining rows and the updated count of every row. Typical samples consist
    /// mostly of duplicates, which then need no sorting.
    fn merge_cached_duplicates(&self) -> (Vec<u32>, Vec<u64>) {
        let mut cache = vec![(0, u32::MAX); self.len().next_power_of_two().min(MAX_CACHE_SLOTS)];
        let (mut remaining_rows, mut counts, mask) = (Vec::new(), self.counts.clone(), cache.len() - 1);
        for (row, (string, count)) in self.iter().enumerate().filter(|(_, (_, count))| *count > 0) {
            let hash = FxBuildHasher.hash_one(string) as u32;
            match &mut cache[hash as usize & mask] {
                &mut (cached_hash, cached_row)
                    if cached_hash == hash
                        && cached_row != u32::MAX
                        && self.string(cached_row as usize) == string =>
                {
                    counts[cached_row as usize] += count;
                }
                slot => {
                    *slot = (hash, row as u32);
                    remaining_rows.push(row as u32);
                }
            }
        }
        (remaining_rows, counts)
    }
}

impl<S: AsRef<[Symbol]>> FromIterator<(S, u64)> for Strings {
    fn from_iter<I: IntoIterator<Item = (S, u64)>>(rows: I) -> Self {
        let mut strings = Strings::default();
        for (string, count) in rows {
            strings.push(string.as_ref(), count);
        }
        strings
    }
}
