//! An adaptive model of how the strings with a given prefix split between two ranges of next events.
//!
//! Every constant here is part of the format of links and run files. The model uses only +, −, × and ÷, whose
//! IEEE 754 results are identical on every platform.

use crate::io::share::compression::arithmetic_coder::Coder;
use crate::sample::alphabet::Symbol;

/// The contexts are the last 0 to 5 symbols.
const ORDER_COUNT: usize = 6;
/// The pseudo-count with which a context's estimate is interpolated with that of the next shorter context.
const LOWER_ORDER_WEIGHT: f32 = 8.0;
/// The concentration parameter of the beta-binomial distribution around the contexts' estimate.
const CONCENTRATION: f64 = 24.0;
/// The probability that all strings fall in the same range is computed from at most this many strings.
const MAX_UNANIMITY_TERMS: u64 = 32;
/// The maximum weight that the strings at one prefix add to the contexts' counts.
const MAX_UPDATE_WEIGHT: u64 = 8;
/// With more strings than this, all splits that leave both ranges non-empty are equally probable.
const MAX_MODELLED_STRINGS: u64 = 256;

/// The hashes of a prefix's contexts.
#[derive(Clone, Copy)]
pub(crate) struct ContextHashes([u64; ORDER_COUNT]);

fn combine_hash(hash: u64, value: u64) -> u64 {
    let product = (hash ^ value).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

impl ContextHashes {
    pub fn from_prefix(prefix: &[Symbol]) -> ContextHashes {
        let mut hashes = [0; ORDER_COUNT];
        for order in 1..ORDER_COUNT {
            let symbol = prefix.len().checked_sub(order).map_or(1 << 16, |index| u64::from(prefix[index]));
            hashes[order] = combine_hash(hashes[order - 1], symbol);
        }
        ContextHashes(hashes)
    }
}

/// A hash table from a context and a split event to the weight of the lower range and the total weight.
pub(crate) struct ContextModel {
    counts: Vec<(f32, f32)>,
    /// A scratch buffer for the cumulative weights of the possible splits.
    cumulative_weights: Vec<f64>,
}

impl ContextModel {
    pub fn new(symbol_count: u64) -> ContextModel {
        let slots = symbol_count.saturating_mul(32).clamp(1 << 12, 1 << 22).next_power_of_two();
        ContextModel { counts: vec![(0.0, 0.0); slots as usize], cumulative_weights: Vec::new() }
    }

    /// Codes that `lower_count` of `string_count` strings continue with an event below `split_event`. Returns
    /// `lower_count`, or the decoded value if `coder` is a decoder.
    pub fn code_split(
        &mut self,
        coder: &mut dyn Coder,
        contexts: &ContextHashes,
        split_event: u32,
        string_count: u64,
        lower_count: u64,
    ) -> u64 {
        let mask = self.counts.len() as u64 - 1;
        let slots =
            contexts.0.map(|context| (combine_hash(context, u64::from(split_event) << 20) & mask) as usize);
        let interpolate_estimate = |estimate: f32, &slot: &usize| {
            (self.counts[slot].0 + LOWER_ORDER_WEIGHT * estimate) / (self.counts[slot].1 + LOWER_ORDER_WEIGHT)
        };
        let lower_probability =
            f64::from(slots.iter().fold(0.5, interpolate_estimate)).clamp(1e-6, 1.0 - 1e-6);
        let lower_count = match string_count {
            1 => u64::from(coder.code_bit(lower_probability, lower_count == 1)),
            _ => self.code_beta_binomial(coder, lower_probability, string_count, lower_count),
        };
        let weight = string_count.min(MAX_UPDATE_WEIGHT) as f32;
        let lower_weight = weight * (lower_count as f64 / string_count as f64) as f32;
        for slot in slots {
            self.counts[slot].0 += lower_weight;
            self.counts[slot].1 += weight;
        }
        lower_count
    }

    fn code_beta_binomial(
        &mut self,
        coder: &mut dyn Coder,
        lower_probability: f64,
        string_count: u64,
        lower_count: u64,
    ) -> u64 {
        let (alpha, beta) = (CONCENTRATION * lower_probability, CONCENTRATION * (1.0 - lower_probability));
        let compute_unanimous_probability = |pseudo_count: f64| {
            (0..string_count.min(MAX_UNANIMITY_TERMS)).fold(1.0, |product, index| {
                product * (pseudo_count + index as f64) / (CONCENTRATION + index as f64)
            })
        };
        let all_upper_probability = compute_unanimous_probability(beta);
        if coder.code_bit(all_upper_probability, lower_count == 0) {
            return 0;
        }
        if coder.code_bit(
            compute_unanimous_probability(alpha) / (1.0 - all_upper_probability),
            lower_count == string_count,
        ) {
            return string_count;
        }
        // `cumulative_weights[k]` is the total weight of the values of `lower_count` from 1 to k − 1.
        self.cumulative_weights.clear();
        if string_count <= MAX_MODELLED_STRINGS {
            let (mut weight, mut sum) = (1.0, 0.0);
            self.cumulative_weights.extend([0.0, 0.0]);
            for k in 1..string_count {
                sum += weight;
                self.cumulative_weights.push(sum);
                let (k, upper_count) = (k as f64, (string_count - k) as f64);
                weight *= upper_count * (alpha + k) / ((k + 1.0) * (beta + (upper_count - 1.0)));
            }
        }
        let get_cumulative_weight = |k: u64| {
            if self.cumulative_weights.is_empty() { k as f64 } else { self.cumulative_weights[k as usize] }
        };
        let (mut start, mut end) = (1, string_count);
        while end - start > 1 {
            let middle = start + (end - start) / 2;
            let (lower_weight, total_weight) = (
                get_cumulative_weight(middle) - get_cumulative_weight(start),
                get_cumulative_weight(end) - get_cumulative_weight(start),
            );
            let is_lower = coder.code_bit(
                if total_weight > 0.0 { lower_weight / total_weight } else { 0.5 },
                lower_count < middle,
            );
            (start, end) = if is_lower { (start, middle) } else { (middle, end) };
        }
        start
    }
}
