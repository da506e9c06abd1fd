//! The statistics that a model check compares. Each one sorts the items of a string, such as its runs of one symbol,
//! into a few cells.

use rustc_hash::FxHashMap;

use crate::sample::alphabet::Symbol;
use crate::sample::strings::Strings;

const MAX_BINS: usize = 20;
/// The bins cover this fraction of the observed values. The remaining values fraction one open-ended bin.
const BINNED_FRACTION: f64 = 0.99;
const MAX_SYMBOL_CELLS: usize = 24;
const MAX_NGRAM_CELLS: usize = 12;
const MAX_NGRAM_ORDER: usize = 3;
const MAX_RUN_SYMBOLS: usize = 6;
/// The runs of a symbol are checked if its repeats are at least this fraction of all symbols.
const MIN_REPEAT_FRACTION: f64 = 0.002;

/// `count` bins of `width` integers from `start` on, of which the first is open below and the last is open above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bins {
    start: usize,
    width: usize,
    count: usize,
    /// The smallest possible value.
    min_value: usize,
}

impl Bins {
    /// Chooses bins for `values`, which are pairs of an observed value and its count.
    fn new(values: impl Iterator<Item = (usize, u64)>, min_value: usize) -> Bins {
        let mut counts: FxHashMap<usize, u64> = FxHashMap::default();
        values.for_each(|(value, count)| *counts.entry(value).or_default() += count);
        let mut values: Vec<(usize, u64)> = counts.into_iter().collect();
        values.sort_unstable();
        let mut remaining_count = BINNED_FRACTION * values.iter().map(|entry| entry.1).sum::<u64>() as f64;
        let last_binned_entry = values.iter().find(|entry| {
            remaining_count -= entry.1 as f64;
            remaining_count <= 0.0
        });
        let (min_observed_value, max_binned_value) = (
            values.first().map_or(min_value, |entry| entry.0),
            last_binned_entry.map_or(min_value, |entry| entry.0),
        );
        let width = (max_binned_value + 1 - min_observed_value).div_ceil(MAX_BINS - 2);
        // One bin lies below the observed values, to show simulated values that are too small.
        let start =
            if min_observed_value >= min_value + width { min_observed_value - width } else { min_value };
        Bins { start, width, count: (max_binned_value - start) / width + 2, min_value }
    }

    fn find_index(&self, value: usize) -> usize {
        (value.saturating_sub(self.start) / self.width).min(self.count - 1)
    }

    pub fn midpoint(&self, index: usize) -> f64 {
        (self.start + index * self.width) as f64 + (self.width - 1) as f64 / 2.0
    }

    /// Returns the smallest value of the bin at `index`, and its largest value unless it is the last bin.
    pub fn range(&self, index: usize) -> (usize, Option<usize>) {
        let start = self.start + index * self.width;
        (
            if index == 0 { self.min_value } else { start },
            (index + 1 < self.count).then_some(start + self.width - 1),
        )
    }
}

pub(crate) enum Statistic {
    /// The items are whole strings, by length.
    Lengths(Bins),
    /// The items are the maximal runs of `symbol`, by length.
    Runs { symbol: Symbol, bins: Bins },
    /// The items are all substrings of `order` symbols. Only those in `ngrams` have a cell.
    Ngrams { order: usize, ngrams: Vec<Vec<Symbol>>, cell_indices: FxHashMap<u64, usize> },
}

/// The sums over strings of each cell's item count `x` and of the string's total item count `t`, from which a cell's
/// fraction and its variance follow.
#[derive(Clone, Debug, Default)]
pub(crate) struct Moments {
    /// Σt
    pub total: f64,
    /// Σt²
    squared_total: f64,
    /// For each cell: Σx, Σx² and Σxt.
    cells: Vec<[f64; 3]>,
}

impl Moments {
    pub fn cell_count(&self, cell: usize) -> f64 {
        self.cells[cell][0]
    }

    /// Returns the fraction of all items that are in `cell`, or 0 if there are no items.
    pub fn fraction(&self, cell: usize) -> f64 {
        if self.total > 0.0 { self.cell_count(cell) / self.total } else { 0.0 }
    }

    /// Returns Σ(x − fraction · t)².
    pub fn sum_squared_residuals(&self, cell: usize, fraction: f64) -> f64 {
        let [_, squares, products] = self.cells[cell];
        (squares - 2.0 * fraction * products + fraction * fraction * self.squared_total).max(0.0)
    }
}

impl Statistic {
    /// Chooses the statistics for `samples`, of which the first is observed and the others are simulated.
    pub fn select_all(samples: &[&Strings]) -> Vec<Statistic> {
        let length_bins = Bins::new(samples[0].iter().map(|(string, count)| (string.len(), count)), 0);
        let mut statistics = vec![Statistic::Lengths(length_bins), Statistic::select_ngrams(samples, 1)];
        let repeated_symbols = rank_ngrams(samples, 2).into_iter().filter_map(|(key, fraction)| {
            let [first, second] = unpack_ngram(key, 2)[..] else { return None };
            (first == second && fraction >= MIN_REPEAT_FRACTION).then_some(first)
        });
        for symbol in repeated_symbols.take(MAX_RUN_SYMBOLS) {
            let runs = (samples[0].iter()).flat_map(|(string, count)| {
                iter_run_lengths(string, symbol).map(move |length| (length, count))
            });
            statistics.push(Statistic::Runs { symbol, bins: Bins::new(runs, 1) });
        }
        statistics.extend((2..=MAX_NGRAM_ORDER).map(|order| Statistic::select_ngrams(samples, order)));
        statistics.retain(|statistic| statistic.cell_count() > 0);
        statistics
    }

    fn select_ngrams(samples: &[&Strings], order: usize) -> Statistic {
        let mut ranked_ngrams = rank_ngrams(samples, order);
        ranked_ngrams.truncate(if order == 1 { MAX_SYMBOL_CELLS } else { MAX_NGRAM_CELLS });
        Statistic::Ngrams {
            order,
            ngrams: ranked_ngrams.iter().map(|&(key, _)| unpack_ngram(key, order)).collect(),
            cell_indices: ranked_ngrams.iter().map(|&(key, _)| key).zip(0..).collect(),
        }
    }

    pub fn bins(&self) -> Option<&Bins> {
        match self {
            Statistic::Lengths(bins) | Statistic::Runs { bins, .. } => Some(bins),
            Statistic::Ngrams { .. } => None,
        }
    }

    pub fn cell_count(&self) -> usize {
        match self {
            Statistic::Lengths(bins) | Statistic::Runs { bins, .. } => bins.count,
            Statistic::Ngrams { ngrams, .. } => ngrams.len(),
        }
    }

    pub fn compute_moments(&self, strings: &Strings) -> Moments {
        let mut moments = Moments { cells: vec![[0.0; 3]; self.cell_count()], ..Moments::default() };
        // The last element counts the items without a cell.
        let mut counts = vec![0u32; self.cell_count() + 1];
        for (string, string_count) in strings.iter() {
            match self {
                Statistic::Lengths(bins) => counts[bins.find_index(string.len())] += 1,
                Statistic::Runs { symbol, bins } => {
                    iter_run_lengths(string, *symbol).for_each(|length| counts[bins.find_index(length)] += 1);
                }
                Statistic::Ngrams { order, ngrams, cell_indices } => {
                    for ngram in string.windows(*order) {
                        counts[cell_indices.get(&pack_ngram(ngram)).copied().unwrap_or(ngrams.len())] += 1;
                    }
                }
            }
            let (weight, total) = (string_count as f64, f64::from(counts.iter().sum::<u32>()));
            moments.total += weight * total;
            moments.squared_total += weight * total * total;
            for (sums, &count) in moments.cells.iter_mut().zip(&counts).filter(|(_, count)| **count > 0) {
                let weighted_count = weight * f64::from(count);
                sums[0] += weighted_count;
                sums[1] += weighted_count * f64::from(count);
                sums[2] += weighted_count * total;
            }
            counts.fill(0);
        }
        moments
    }
}

fn iter_run_lengths(string: &[Symbol], symbol: Symbol) -> impl Iterator<Item = usize> {
    string.split(move |&other| other != symbol).map(<[Symbol]>::len).filter(|&length| length > 0)
}

fn pack_ngram(ngram: &[Symbol]) -> u64 {
    ngram.iter().fold(0, |key, &symbol| key << Symbol::BITS | u64::from(symbol))
}

fn unpack_ngram(key: u64, order: usize) -> Vec<Symbol> {
    (0..order as u32).rev().map(|index| (key >> (index * Symbol::BITS)) as Symbol).collect()
}

/// Returns the packed n-grams by their largest fraction in any of `samples`, in descending order. An n-gram that a model
/// generates too often is therefore included, as well as one that it generates too rarely.
fn rank_ngrams(samples: &[&Strings], order: usize) -> Vec<(u64, f64)> {
    let mut fraction_by_ngram: FxHashMap<u64, f64> = FxHashMap::default();
    for strings in samples {
        let mut counts: FxHashMap<u64, u64> = FxHashMap::default();
        for (string, count) in strings.iter() {
            string.windows(order).for_each(|ngram| *counts.entry(pack_ngram(ngram)).or_default() += count);
        }
        let total = counts.values().sum::<u64>() as f64;
        for (key, count) in counts {
            let fraction = fraction_by_ngram.entry(key).or_default();
            *fraction = fraction.max(count as f64 / total);
        }
    }
    let mut ranked_ngrams: Vec<(u64, f64)> = fraction_by_ngram.into_iter().collect();
    ranked_ngrams.sort_unstable_by_key(|&(key, fraction)| (!fraction.to_bits(), key));
    ranked_ngrams
}
