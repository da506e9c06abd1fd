//! How far the symbol counts of a string are from those of the training strings. It detects missing and surplus
//! events, which an automaton overlooks when the order of events varies.
//!
//! The distance has two parts: the weighted L1 distance between ln(1 + count) vectors to the nearest training
//! string, and a term for each pair of symbols that normally occur equally often, but do not in this string. A symbol
//! or pair whose counts were unexpected in m of n training strings has the weight √((n + 1) / (m + 1)). Symbols that
//! occur in no other string share one weight, for which m is the number of training strings that have such a symbol.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::automaton::count_profile::{CountProfile, CountVector};
use crate::sample::alphabet::Symbol;

/// The weight of a new symbol is multiplied by this, so that one occurrence outweighs a few changed counts.
const NEW_SYMBOL_FACTOR: f64 = 3.0;

/// A symbol whose count contributes `distance` to the distance of a string.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CountTerm {
    pub symbol: Symbol,
    pub expected_count: u32,
    pub actual_count: u32,
    pub distance: f64,
}

/// Returns the count vector of `string`.
pub(crate) fn count_symbols(string: &[Symbol]) -> CountVector {
    let mut symbols = string.to_vec();
    symbols.sort_unstable();
    symbols.chunk_by(|left, right| left == right).map(|run| (run[0], run.len() as u32)).collect()
}

pub(crate) fn get_symbol_count(vector: &CountVector, symbol: Symbol) -> u32 {
    vector.binary_search_by_key(&symbol, |entry| entry.0).map_or(0, |index| vector[index].1)
}

/// Iterates over the symbols whose counts differ, with the count in `left` and the count in `right`.
pub(crate) fn iter_differences<'a>(
    left: &'a CountVector,
    right: &'a CountVector,
) -> impl Iterator<Item = (Symbol, u32, u32)> + 'a {
    let in_left = left.iter().map(|&(symbol, count)| (symbol, count, get_symbol_count(right, symbol)));
    let only_in_right = right.iter().filter(|entry| get_symbol_count(left, entry.0) == 0);
    in_left.filter(|entry| entry.1 != entry.2).chain(only_in_right.map(|&(symbol, count)| (symbol, 0, count)))
}

fn scale_count(count: u32) -> f64 {
    libm::log(1.0 + f64::from(count))
}

/// A profile with an inverted index of its vectors.
#[derive(Debug)]
pub(crate) struct CountIndex {
    pub profile: Arc<CountProfile>,
    vector_indices: FxHashMap<CountVector, u32>,
    /// For each symbol, the vectors that contain it, with the weighted and scaled count.
    postings: Vec<Vec<(u32, f32)>>,
    /// The distance of each vector from that of the empty string.
    norms: Vec<f32>,
    /// The number of training strings with a symbol that occurs in no other string.
    new_symbol_string_count: u64,
}

impl CountIndex {
    pub fn new(profile: Arc<CountProfile>) -> CountIndex {
        let (mut postings, mut norms) = (vec![Vec::new(); profile.mismatch_counts.len()], Vec::new());
        for (index, (vector, _)) in (0..).zip(&profile.vectors) {
            let add_posting = |&(symbol, count): &(Symbol, u32)| {
                let value = profile.compute_coordinate(symbol, count);
                postings[usize::from(symbol)].push((index, value));
                value
            };
            norms.push(vector.iter().map(add_posting).sum());
        }
        let vector_indices = profile.vectors.iter().map(|(vector, _)| vector.clone()).zip(0..).collect();
        let has_new_symbol = |(vector, count): &&(CountVector, u64)| {
            *count == 1 && vector.iter().any(|&(symbol, _)| postings[usize::from(symbol)].len() == 1)
        };
        let new_symbol_string_count = profile.vectors.iter().filter(has_new_symbol).count() as u64;
        CountIndex { profile, vector_indices, postings, norms, new_symbol_string_count }
    }

    /// Whether no training string contains `symbol`, except for one if `is_training` is set.
    fn is_new_symbol(&self, symbol: Symbol, is_training: bool) -> bool {
        match self.postings.get(usize::from(symbol)).map_or(&[][..], Vec::as_slice) {
            [] => true,
            &[(index, _)] => is_training && self.profile.vectors[index as usize].1 == 1,
            _ => false,
        }
    }

    /// Returns the nearest training vector, or `None` if there is none. If `is_training` is set, the string
    /// that has `vector` does not count as its own neighbour.
    pub fn find_nearest(&self, vector: &CountVector, is_training: bool) -> Option<&CountVector> {
        let vectors = &self.profile.vectors;
        let own_index = self.vector_indices.get(vector).map(|&index| index as usize);
        if let Some(index) = own_index.filter(|&index| !is_training || vectors[index].1 > 1) {
            return Some(&vectors[index].0);
        }
        // |a − b| = a + b − 2 min(a, b), and the sum of the query's own coordinates is the same for every vector.
        let mut distances = self.norms.clone();
        for &(symbol, count) in vector {
            let value = self.profile.compute_coordinate(symbol, count);
            for &(index, other_value) in self.postings.get(usize::from(symbol)).into_iter().flatten() {
                distances[index as usize] -= 2.0 * if value < other_value { value } else { other_value };
            }
        }
        let other_distances = distances.iter().enumerate().filter(|&(index, _)| Some(index) != own_index);
        other_distances.min_by(|left, right| left.1.total_cmp(right.1)).map(|(index, _)| &vectors[index].0)
    }

    /// Returns the terms of the distance of `vector`. If `is_training` is set, its string is left out of the
    /// neighbours and of the weights, so that the result is distributed like that of a new string.
    pub fn list_terms(&self, vector: &CountVector, is_training: bool) -> Vec<CountTerm> {
        let profile = &*self.profile;
        let compute_weight =
            |mismatch_count: u64| profile.compute_weight(mismatch_count.saturating_sub(is_training.into()));
        let nearest_vector = self.find_nearest(vector, is_training);
        let differences =
            nearest_vector.into_iter().flat_map(|nearest_vector| iter_differences(nearest_vector, vector));
        let create_term = |(symbol, expected_count, actual_count)| {
            let difference = (scale_count(expected_count) - scale_count(actual_count)).abs();
            let weight = match expected_count == 0 && self.is_new_symbol(symbol, is_training) {
                true => NEW_SYMBOL_FACTOR * compute_weight(self.new_symbol_string_count),
                false => compute_weight(profile.get_mismatch_count(symbol)),
            };
            let distance = weight * difference;
            CountTerm { symbol, expected_count, actual_count, distance }
        };
        let mut terms: Vec<CountTerm> = differences.map(create_term).collect();
        for balance in &profile.balances {
            let mut pair = balance.symbols.map(|symbol| (get_symbol_count(vector, symbol), symbol));
            pair.sort_unstable();
            let [(lower_count, symbol), (higher_count, other_symbol)] = pair;
            // An imbalance that the nearest training string shares belongs to a rare but normal kind of string.
            let normal_imbalance = nearest_vector.map_or(0, |nearest_vector| {
                get_symbol_count(nearest_vector, other_symbol)
                    .saturating_sub(get_symbol_count(nearest_vector, symbol))
            });
            let excess_imbalance @ 1.. = (higher_count - lower_count).saturating_sub(normal_imbalance) else {
                continue;
            };
            let distance = compute_weight(balance.mismatch_count) * scale_count(excess_imbalance);
            // If the nearest vector shows which of the two counts is wrong, the imbalance is attributed to that one.
            let is_balancing_term = |term: &&mut CountTerm| {
                [(symbol, higher_count), (other_symbol, lower_count)]
                    .contains(&(term.symbol, term.expected_count))
            };
            match terms.iter_mut().find(is_balancing_term) {
                Some(term) => term.distance += distance,
                None => terms.push(CountTerm {
                    symbol,
                    expected_count: higher_count,
                    actual_count: lower_count,
                    distance,
                }),
            }
        }
        terms
    }

    pub fn compute_distance(&self, vector: &CountVector, is_training: bool) -> f64 {
        self.list_terms(vector, is_training).iter().fold(0.0, |sum, term| sum + term.distance)
    }

    /// Returns a function that computes the distance of a string, and caches the results of neighbour searches.
    pub fn create_cached_measure(&self, is_training: bool) -> impl FnMut(&[Symbol]) -> f64 {
        let mut distances: FxHashMap<CountVector, f64> = FxHashMap::default();
        move |string| match count_symbols(string) {
            vector if self.profile.vectors.is_empty() => self.compute_distance(&vector, is_training),
            vector => {
                *distances.entry(vector).or_insert_with_key(|key| self.compute_distance(key, is_training))
            }
        }
    }
}

impl CountProfile {
    pub(crate) fn compute_weight(&self, mismatch_count: u64) -> f64 {
        ((self.string_count as f64 + 1.0) / (mismatch_count as f64 + 1.0)).sqrt()
    }

    /// The unknown symbol has no entry, because it occurs in no training string.
    fn get_mismatch_count(&self, symbol: Symbol) -> u64 {
        self.mismatch_counts.get(usize::from(symbol)).copied().unwrap_or(0)
    }

    fn compute_coordinate(&self, symbol: Symbol, count: u32) -> f32 {
        (self.compute_weight(self.get_mismatch_count(symbol)) * scale_count(count)) as f32
    }
}

/// Converts a distance to an anomaly score by linear interpolation between the origin and the points of `scale`,
/// which are in ascending order. Beyond the last point, the score is proportional to the distance.
pub(crate) fn convert_distance(scale: &[(f64, f64)], distance: f64) -> f64 {
    let index = scale.partition_point(|point| point.0 < distance);
    let (lower_point, upper_point) = match (scale[..index].last(), scale.get(index)) {
        (lower_point, Some(&upper_point)) => (lower_point.copied().unwrap_or_default(), upper_point),
        (Some(&last), None) => ((0.0, 0.0), last),
        (None, None) => return 0.0,
    };
    lower_point.1
        + (upper_point.1 - lower_point.1) * (distance - lower_point.0) / (upper_point.0 - lower_point.0)
}
