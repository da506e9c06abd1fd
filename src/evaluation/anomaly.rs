//! The order score: the part of the anomaly score that detects improbable events. Its scale does not depend on the
//! length of the string.
//!
//! The score is the Shiryaev-Roberts statistic from change detection, averaged over the string. The value of a
//! substring is its total surprisal minus an allowance for each event after its first. The score is the base-2
//! logarithm of the sum of 2^value over all substrings, divided by the number of events. It is raised by one very
//! improbable event, and also by a sequence of moderately improbable events. The division compensates for the
//! larger number of substrings in a long string.

use crate::automaton::model::ThresholdCandidate;
use crate::inference::event_probabilities::log2_product;

/// The allowance is the mean surprisal of the events of normal strings plus this many bits.
const ALLOWANCE_MARGIN_BITS: f64 = 3.0;
/// This margin is added to a threshold that equals the score of several strings. The final model includes the counts
/// of the held-out strings, so its scores differ slightly, and that must not cause a frequent string to be flagged.
const TIE_MARGIN_BITS: f64 = 0.5;
/// The false-alarm rates of consecutive threshold candidates differ by a factor of at least
/// 1 + 1 / `CANDIDATE_SPACING`.
const CANDIDATE_SPACING: u64 = 25;
/// To prevent overflow, the sums are divided by `RESCALE_FACTOR` = 2^`RESCALE_EXPONENT` when they exceed it.
const RESCALE_EXPONENT: u64 = 300;
const RESCALE_FACTOR: f64 = f64::from_bits((1023 + RESCALE_EXPONENT) << 52);

/// Returns the anomaly score, in bits, of a string whose events have `probabilities`.
pub fn compute_anomaly_score(probabilities: &[f64], allowance: f64) -> f64 {
    let decay = libm::exp2(-allowance);
    // `suffix_sum` covers the substrings that end at the current event, and `total` covers all substrings so far.
    // Both are multiplied by `scale`, which is 2^−`log2_offset`.
    let (mut suffix_sum, mut total, mut scale, mut log2_offset) = (0.0, 0.0, 1.0, 0.0);
    for &probability in probabilities {
        if probability == 0.0 {
            return f64::INFINITY;
        }
        suffix_sum = (suffix_sum * decay + scale) / probability.max(1.0 / RESCALE_FACTOR);
        total += suffix_sum;
        if total > RESCALE_FACTOR {
            suffix_sum /= RESCALE_FACTOR;
            total /= RESCALE_FACTOR;
            scale /= RESCALE_FACTOR;
            log2_offset += RESCALE_EXPONENT as f64;
        }
    }
    if probabilities.is_empty() { 0.0 } else { libm::log2(total / probabilities.len() as f64) + log2_offset }
}

/// Computes the allowance from normal strings that the model was not trained on. Each of `rows` has the event
/// probabilities and the count of one string.
pub(crate) fn compute_allowance<'a>(rows: impl Iterator<Item = (&'a [f64], u64)>) -> f64 {
    let (mut total_bits, mut event_count) = (0.0, 0.0);
    for (row, count) in rows {
        let possible_length = row.iter().position(|&probability| probability == 0.0).unwrap_or(row.len());
        total_bits -= log2_product(&row[..possible_length]) * count as f64;
        event_count += possible_length as f64 * count as f64;
    }
    total_bits / event_count.max(1.0) + ALLOWANCE_MARGIN_BITS
}

/// Returns the candidate thresholds for `scores`, which are the scores of normal strings with their counts.
pub(crate) fn list_threshold_candidates(mut scores: Vec<(f64, u64)>) -> Vec<ThresholdCandidate> {
    scores.sort_unstable_by(|left, right| right.0.total_cmp(&left.0));
    let (mut candidates, mut higher_count): (Vec<ThresholdCandidate>, u64) = (Vec::new(), 0);
    for ties in scores.chunk_by(|left, right| left.0 == right.0) {
        let tie_count: u64 = ties.iter().map(|&(_, count)| count).sum();
        let score = ties[0].0 + if tie_count > 1 { TIE_MARGIN_BITS } else { 0.0 };
        let is_distinct = |previous: &ThresholdCandidate| {
            score < previous.score
                && higher_count + tie_count
                    > previous.higher_count + previous.higher_count / CANDIDATE_SPACING
        };
        if score.is_finite() && candidates.last().is_none_or(is_distinct) {
            candidates.push(ThresholdCandidate { score, higher_count });
        }
        higher_count += tie_count;
    }
    candidates
}
