//! Seeded random numbers that are identical on every platform.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

/// The stream id of every consumer of random numbers. Changing a value changes results.
///
/// Ids need to differ only between consumers in the same computation. A `FIRST_` constant is the start of a range,
/// to which the consumer adds its own index.
pub(crate) mod stream {
    /// Assigns strings to held-out folds.
    pub const SPLIT: u32 = u32::MAX;
    /// Shuffles the strings for the learners with hidden states.
    pub const SEQUENCE_SHUFFLE: u32 = u32::MAX - 1;
    /// Subsamples a large corpus for `auto`.
    pub const TRAINING_SUBSAMPLE: u32 = u32::MAX - 2;
    /// Varies the gaps between windows that must not overlap.
    pub const DISJOINT_WINDOWS: u32 = u32::MAX - 3;
    /// One stream for each search of `auto`.
    pub const FIRST_AUTO_SEARCH: u32 = 0;
    /// One stream for each member that `auto` refits on the whole sample.
    pub const FIRST_AUTO_REFIT: u32 = 1 << 16;
    /// One stream for each fold on which `auto` retrains its members.
    pub const FIRST_AUTO_RETRAINING: u32 = 1 << 17;
    /// One stream for each search task of `compact`, which `auto` also runs.
    pub const FIRST_COMPACT_SEARCH: u32 = 1 << 18;
    /// Fits a structure of `compact` to the whole sample or to another fold.
    pub const COMPACT_REFIT: u32 = u32::MAX - 16;
    /// One stream for each Gibbs chain, including the chains of cross-validation.
    pub const FIRST_GIBBS_CHAIN: u32 = 1;
    /// One stream for the initial parameters of each Baum-Welch restart.
    pub const FIRST_BAUM_WELCH_RESTART: u32 = 0;
    /// Seeds the optimiser of a Baum-Welch pass.
    pub const BAUM_WELCH_PASS: u32 = 0;
    /// Assigns strings to the cross-validation folds of `cvgram`.
    pub const NGRAM_FOLDS: u32 = 0;
    /// Generates strings from a model.
    pub const GENERATION: u32 = u32::MAX - 1;
    /// Generates a random target automaton.
    pub const RANDOM_TARGET: u32 = 0;
    /// Subsamples and permutes the strings of the two-sample test.
    pub const TWO_SAMPLE_TEST: u32 = 0;
    /// Generates the training sample of the `traces` example.
    pub const EXAMPLE_TRAINING: u32 = 0;
    /// Generates the labelled sample of the `traces` example.
    pub const EXAMPLE_TEST: u32 = 1;
}

/// A random number generator. It is serialisable, so that a chain can continue on another worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// Creates the generator for `seed` and `stream_id`, which comes from [`stream`].
    pub fn new(seed: u32, stream_id: u32) -> Self {
        Random(Xoshiro256PlusPlus::seed_from_u64(u64::from(seed) << 32 | u64::from(stream_id)))
    }

    /// Creates an independent generator that is seeded from this one.
    pub fn fork(&mut self) -> Random {
        Random(Xoshiro256PlusPlus::seed_from_u64(self.0.next_u64()))
    }

    /// Returns a uniform value in [0, 1).
    #[inline]
    pub fn next_f64(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as i64 as f64 / (1u64 << 53) as f64
    }

    /// Returns a uniform value in [0, 1), in the precision of the SIMD kernels.
    #[inline]
    pub fn next_f32(&mut self) -> f32 {
        (self.0.next_u64() >> 40) as i32 as f32 / (1u32 << 24) as f32
    }

    /// Returns a uniform index in `0..bound`.
    #[inline]
    pub fn next_index(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// Samples an index with probability proportional to `weights`. At least one weight must be positive.
    pub fn sample_weighted_index(&mut self, weights: &[f64]) -> usize {
        let mut remaining_weight = self.next_f64() * weights.iter().sum::<f64>();
        let mut selected_index = 0;
        for (index, &weight) in weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            selected_index = index;
            remaining_weight -= weight;
            if remaining_weight < 0.0 {
                break;
            }
        }
        selected_index
    }

    /// Applies a uniformly random permutation to `items` (Fisher-Yates).
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in (1..items.len()).rev() {
            items.swap(index, self.next_index(index + 1));
        }
    }
}
