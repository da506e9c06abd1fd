//! Splits a corpus into training and held-out parts that share no symbol of the sample.
//!
//! Whole source strings are held out if there are enough of them, and contiguous blocks of each otherwise.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::random::{Random, stream};
use crate::sample::alphabet::Symbol;
use crate::sample::corpus::{Corpus, MIN_BLOCK_SPLIT_WINDOWS};
use crate::sample::strings::Strings;
use crate::sample::windows::Windowing;

/// A corpus has "few long strings" if it has fewer strings than this, with a mean length of at least `MIN_LONG_LENGTH`.
const MAX_FEW_STRINGS: u64 = 30;
const MIN_LONG_LENGTH: u64 = 100;
/// With fewer long strings than this, holding out a whole one would remove too much of the training data.
const MIN_WHOLE_STRING_COUNT: u64 = 3;
/// Windows have no real start or stop that a block could lack, so their sources are divided more readily.
const MIN_WHOLE_WINDOW_SOURCE_COUNT: u64 = 5;
/// For anomaly thresholds, this many held-out symbols of a long string count as one independent string.
const SYMBOLS_PER_INDEPENDENT_BLOCK: f64 = 5000.0;
/// Occurrences of a string beyond this number are divided evenly among the folds instead of being assigned
/// at random, so that the running time does not depend on large counts.
const MAX_RANDOM_OCCURRENCES: u64 = 4096;

/// The part with the given `index` of a corpus that is partitioned into `count` parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fold {
    pub index: u32,
    pub count: u32,
}

impl Fold {
    /// The first of ten folds, which is held out by default.
    pub const TENTH: Fold = Fold { index: 0, count: 10 };
}

/// The two parts of a corpus, over the same alphabet.
#[derive(Clone, Debug)]
pub struct Split {
    pub training: Corpus,
    pub held_out: HeldOut,
}

/// The held-out part of one fold, or the concatenation of several.
#[derive(Clone, Debug, Default)]
pub struct HeldOut {
    strings: Strings,
    /// If the rows are blocks of long strings: for each row, its source and the indices of its events there.
    blocks: Option<(Strings, Vec<Range<usize>>)>,
    /// The number of independent strings that are as informative as the rows.
    independent_count: f64,
    /// If the rows come from several folds, the number of rows of the first.
    first_fold_row_count: Option<usize>,
}

impl HeldOut {
    /// Holds out `strings`, which must be independent.
    pub fn from_strings(strings: Strings) -> HeldOut {
        HeldOut { independent_count: strings.total_string_count() as f64, strings, ..HeldOut::default() }
    }

    /// The held-out rows. A row of n symbols stands for n + 1 events. The last is the stop, except in a block that
    /// ends before its source does, so evaluate the rows with `EventProbabilities::from_split`.
    pub fn strings(&self) -> &Strings {
        &self.strings
    }

    /// If the rows are blocks of long strings, returns the source of each row and the indices of its events there.
    pub fn blocks(&self) -> Option<(&Strings, &[Range<usize>])> {
        self.blocks.as_ref().map(|(sources, event_ranges)| (sources, &event_ranges[..]))
    }

    pub fn independent_count(&self) -> f64 {
        self.independent_count
    }

    pub fn first_fold_row_count(&self) -> Option<usize> {
        self.first_fold_row_count
    }

    /// Replaces the symbols that `training` lacks by the unknown symbol, as they would be in new strings.
    pub fn mask_unseen_symbols(&mut self, training: &Corpus) {
        let alphabet = training.alphabet();
        let usage = training.strings().symbol_usage(alphabet.symbol_count());
        let select_symbol = |(is_used, symbol)| if is_used { symbol } else { alphabet.unknown_symbol() };
        let mapping: Vec<_> = usage.into_iter().zip(0..=Symbol::MAX).map(select_symbol).collect();
        self.strings.remap_symbols(&mapping);
        if let Some((sources, _)) = &mut self.blocks {
            sources.remap_symbols(&mapping);
        }
    }

    fn append(&mut self, other: HeldOut) {
        if !self.strings.is_empty() {
            self.first_fold_row_count.get_or_insert(self.strings.len());
        }
        other.strings.iter().for_each(|(string, count)| self.strings.push(string, count));
        self.independent_count += other.independent_count;
        if let Some((other_sources, other_ranges)) = other.blocks {
            let (sources, event_ranges) = self.blocks.get_or_insert_default();
            other_sources.iter().for_each(|(string, count)| sources.push(string, count));
            event_ranges.extend(other_ranges);
        }
    }
}

impl Corpus {
    /// Whether the corpus consists of a few long strings, so that a random subset of them is not representative.
    pub(crate) fn has_few_long_strings(&self) -> bool {
        let count = self.strings().total_string_count();
        count < MAX_FEW_STRINGS && self.strings().total_symbol_count() >= MIN_LONG_LENGTH * count
    }

    /// Whether [`Corpus::split`] divides each source into blocks. It does so if the sources are long, and either
    /// there are very few of them or one has more than two thirds of the symbols.
    pub(crate) fn splits_by_blocks(&self) -> bool {
        let sources = self.sources();
        let find_max_length = || sources.iter().map(|(string, _)| string.len()).max().unwrap_or(0);
        let (is_long, min_source_count) = match self.windowing() {
            Some(windowing) => {
                let min_count = MIN_BLOCK_SPLIT_WINDOWS.max(4 * (windowing.overlapping_window_count() + 1));
                (windowing.window_count(find_max_length()) >= min_count, MIN_WHOLE_WINDOW_SOURCE_COUNT)
            }
            None => (self.has_few_long_strings(), MIN_WHOLE_STRING_COUNT),
        };
        is_long
            && (sources.total_string_count() < min_source_count
                || 3 * find_max_length() as u64 > 2 * sources.total_symbol_count())
    }

    /// Whether [`Corpus::split`] gives two non-empty parts for a fold with index 0.
    pub(crate) fn can_split(&self) -> bool {
        self.splits_by_blocks() || self.sources().total_string_count() >= 2
    }

    /// Holds out `fold`. The held-out parts of the folds of one `seed` partition the corpus.
    pub(crate) fn split(&self, fold: Fold, seed: u32) -> Split {
        let (training_sources, held_out) = self.split_sources(fold, seed);
        let training = Corpus::from_sources(self.alphabet().clone(), &training_sources, self.windowing());
        Split { training, held_out }
    }

    /// Concatenates the held-out parts of `folds`, in their order.
    pub(crate) fn collect_held_out(&self, folds: &[Fold], seed: u32) -> HeldOut {
        let mut held_out = HeldOut::default();
        folds.iter().for_each(|&fold| held_out.append(self.split_sources(fold, seed).1));
        held_out
    }

    /// Returns the sources of the training part, and the held-out part.
    fn split_sources(&self, fold: Fold, seed: u32) -> (Strings, HeldOut) {
        let sources = self.sources();
        let (training, held_out) = match (self.splits_by_blocks(), self.windowing()) {
            (true, None) => return split_event_blocks(sources, fold),
            (true, Some(windowing)) => split_window_blocks(sources, windowing, fold),
            (false, _) => split_occurrences(sources, fold, seed),
        };
        let Some(windowing) = self.windowing() else { return (training, HeldOut::from_strings(held_out)) };
        let count_disjoint_windows = |(string, count): (&[_], u64)| {
            let overlap = f64::from(windowing.window) / f64::from(windowing.stride);
            count as f64 * (1.0 + (windowing.window_count(string.len()) - 1) as f64 / overlap)
        };
        let independent_count = held_out.iter().map(count_disjoint_windows).sum();
        let strings = windowing.split_sources(&held_out).sorted_distinct();
        (training, HeldOut { strings, independent_count, ..HeldOut::default() })
    }
}

impl Fold {
    /// Returns this fold's block of `0..length`. Fold 0 is the last block, so that its training part is contiguous.
    fn get_block(self, length: usize) -> Range<usize> {
        let get_start = |block: u32| (length as u64 * u64::from(block) / u64::from(self.count)) as usize;
        get_start(self.count - 1 - self.index)..get_start(self.count - self.index)
    }
}

fn split_event_blocks(strings: &Strings, fold: Fold) -> (Strings, HeldOut) {
    let (mut training, mut held_out) = (Strings::default(), HeldOut::default());
    let (sources, event_ranges) = held_out.blocks.insert(Default::default());
    for (string, count) in strings.iter() {
        let block = fold.get_block(string.len() + 1);
        if block.is_empty() {
            training.push(string, count);
            continue;
        }
        for segment in [&string[..block.start], &string[block.end.min(string.len())..]] {
            if !segment.is_empty() {
                training.push(segment, count);
            }
        }
        held_out.strings.push(&string[block.start..block.end - 1], count);
        held_out.independent_count +=
            (block.len() as f64 / SYMBOLS_PER_INDEPENDENT_BLOCK).clamp(1.0 / f64::from(fold.count), 1.0);
        sources.push(&string[..block.end.min(string.len())], count);
        event_ranges.push(block);
    }
    (training, held_out)
}

/// Holds out consecutive windows of each source. The windows that overlap them are in neither part.
fn split_window_blocks(sources: &Strings, windowing: Windowing, fold: Fold) -> (Strings, Strings) {
    let (mut training, mut held_out) = (Strings::default(), Strings::default());
    let gap = windowing.overlapping_window_count();
    for (string, count) in sources.iter() {
        let window_count = windowing.window_count(string.len());
        let block = fold.get_block(window_count);
        if block.is_empty() {
            training.push(string, count);
            continue;
        }
        for indices in [0..block.start.saturating_sub(gap), block.end + gap..window_count] {
            if !indices.is_empty() {
                training.push(windowing.get_segment(string, indices), count);
            }
        }
        held_out.push(windowing.get_segment(string, block), count);
    }
    (training, held_out)
}

fn split_occurrences(strings: &Strings, fold: Fold, seed: u32) -> (Strings, Strings) {
    let fold_count = u64::from(fold.count);
    let even_share = |count: u64| count.saturating_sub(MAX_RANDOM_OCCURRENCES) / fold_count;
    let random_count = |count: u64| count - even_share(count) * fold_count;
    // Each fold has a fixed number of slots. Each occurrence takes a uniformly random remaining slot.
    let mut remaining_slot_count: u64 = strings.iter().map(|(_, count)| random_count(count)).sum();
    let mut slot_counts: Vec<u64> =
        (0..fold_count).map(|index| (remaining_slot_count + fold_count - 1 - index) / fold_count).collect();
    let mut random = Random::new(seed, stream::SPLIT);
    let (mut training, mut held_out) = (Strings::default(), Strings::default());
    for (string, count) in strings.iter() {
        let mut held_out_count = even_share(count);
        for _ in 0..random_count(count) {
            let mut slot = (random.next_f64() * remaining_slot_count as f64) as u64;
            let mut index = 0;
            while slot >= slot_counts[index] {
                slot -= slot_counts[index];
                index += 1;
            }
            slot_counts[index] -= 1;
            remaining_slot_count -= 1;
            held_out_count += u64::from(index as u32 == fold.index);
        }
        for (part, count) in [(&mut training, count - held_out_count), (&mut held_out, held_out_count)] {
            if count > 0 {
                part.push(string, count);
            }
        }
    }
    (training, held_out)
}
