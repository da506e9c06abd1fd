//! Statistics of the tokens in a part of a file, from which its structure is detected.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A multiset of tokens or characters.
pub struct Vocabulary<T> {
    counts: FxHashMap<T, usize>,
    total_count: usize,
}

impl<T: Eq + Hash> FromIterator<T> for Vocabulary<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let (mut counts, mut total_count) = (FxHashMap::default(), 0);
        for item in items {
            *counts.entry(item).or_default() += 1;
            total_count += 1;
        }
        Vocabulary { counts, total_count }
    }
}

impl<T: Eq + Hash + Copy> Vocabulary<T> {
    pub fn contains(&self, item: T) -> bool {
        self.counts.contains_key(&item)
    }

    /// Yields the distinct items, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = T> + Clone {
        self.counts.keys().copied()
    }

    pub fn distinct_count(&self) -> usize {
        self.counts.len()
    }

    pub fn total_count(&self) -> usize {
        self.total_count
    }

    pub fn is_unique(&self) -> bool {
        self.distinct_count() == self.total_count
    }

    /// Whether at least a quarter of the items are repeats.
    pub fn has_recurring_items(&self) -> bool {
        self.total_count > 0 && 4 * self.distinct_count() <= 3 * self.total_count
    }

    /// The Good-Turing estimate, with add-one smoothing, of the probability that the next item is new.
    pub fn novelty(&self) -> f64 {
        let singleton_count = self.counts.values().filter(|&&count| count == 1).count();
        (singleton_count + 1) as f64 / (self.total_count + 1) as f64
    }

    /// Whether `item_count` new items in a row have a probability below 0.001.
    pub fn excludes_new_items(&self, item_count: usize) -> bool {
        item_count as f64 * libm::log10(self.novelty()) < -3.0
    }
}

/// Whether `text` has a run of three letters, as a word does and an algebraic expression does not.
pub fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|run| run.chars().nth(2).is_some())
}
