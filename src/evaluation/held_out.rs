//! The summary of a model's results on held-out strings: its fit, and the calibration of its anomaly score.

use rustc_hash::FxHashMap;

use crate::automaton::model::{AnomalyCalibration, CountCalibration, HeldOutSummary};
use crate::evaluation::anomaly::{compute_allowance, compute_anomaly_score, list_threshold_candidates};
use crate::evaluation::count_distance::convert_distance;
use crate::evaluation::count_fit::CountFit;
use crate::evaluation::threshold::NullDistribution;
use crate::inference::event_probabilities::EventProbabilities;
use crate::sample::alphabet::Symbol;
use crate::sample::split::HeldOut;
use crate::sample::strings::Strings;

/// Up to this false-alarm rate, the counts and the order of the symbols each flag the same fraction of normal strings.
/// At k times this rate for the counts, the order flags k² times this rate, so it keeps most of a larger budget.
const MAX_EQUAL_SHARE_RATE: f64 = 0.001;
/// The highest point of a scale has at least the distance of a change by this much in ln(1 + count), for a symbol
/// whose count was never unexpected.
const MIN_HIGHEST_LOG_DIFFERENCE: f64 = 0.05;
/// A distance exceeds another only if it is larger by this factor.
const TIE_MARGIN_FACTOR: f64 = 1.001;

impl EventProbabilities {
    /// Summarizes independent `strings` that were held out from the model's training, without a count profile.
    pub fn summarize_held_out(&self, strings: &Strings) -> HeldOutSummary {
        self.summarize_folds(&HeldOut::from_strings(strings.clone()), None)
    }

    /// Returns the summary that is stored in a model. Each row of `held_out` must have been evaluated by a model that
    /// was not trained on it, and `count_fit` must be that of the whole corpus.
    pub(crate) fn summarize_folds(&self, held_out: &HeldOut, count_fit: Option<&CountFit>) -> HeldOutSummary {
        let strings = held_out.strings();
        let allowance = compute_allowance(self.iter_rows(strings));
        // Occurrences of one string in several folds must remain tied, because the final model scores them alike.
        let mut scores: FxHashMap<&[Symbol], (f64, u64)> = FxHashMap::default();
        for ((string, count), (probabilities, _)) in strings.iter().zip(self.iter_rows(strings)) {
            let (max_score, total_count) = scores.entry(string).or_insert((f64::NEG_INFINITY, 0));
            *max_score = max_score.max(compute_anomaly_score(probabilities, allowance));
            *total_count += count;
        }
        let mut calibration = AnomalyCalibration {
            allowance,
            candidates: list_threshold_candidates(scores.values().copied().collect()),
            independent_count: held_out.independent_count(),
            counts: None,
        };
        if held_out.blocks().is_some() {
            // A whole string scores about as high as its highest block, so lower blocks say nothing about its rank.
            calibration.candidates.truncate(1);
        }
        if let Some(fit) = count_fit {
            let order_distribution =
                NullDistribution::from_held_out(&calibration, strings.total_string_count());
            let scale = fit_count_scale(fit, &order_distribution);
            let mut measure_distance = fit.index.create_cached_measure(true);
            let combined_scores = scores.iter().map(|(string, &(order_score, count))| {
                (order_score.max(convert_distance(&scale, measure_distance(string))), count)
            });
            calibration.candidates = list_threshold_candidates(combined_scores.collect());
            calibration.counts = Some(CountCalibration { profile: fit.index.profile.clone(), scale });
        }
        let first_fold_bits = held_out
            .first_fold_row_count()
            .map(|row_count| self.bits_per_symbol(&strings.iter().take(row_count).collect()));
        HeldOutSummary {
            first_fold_bits: first_fold_bits.filter(|bits| bits.is_finite()),
            string_count: strings.total_string_count(),
            block_symbol_count: held_out.blocks().map(|_| strings.total_event_count()),
            bits_per_symbol: self.bits_per_symbol(strings),
            member_bits: Vec::new(),
            anomaly_calibration: calibration,
        }
    }
}

/// Returns points that map a count distance to the order score of a corresponding rank, in ascending order.
fn fit_count_scale(fit: &CountFit, order_distribution: &NullDistribution) -> Vec<(f64, f64)> {
    let profile = &fit.index.profile;
    let min_rate = 1.0 / (profile.string_count as f64 + 1.0);
    let convert_rank = |higher_count: u64| {
        let rate = (higher_count as f64 + 1.0) * min_rate;
        let order_rate = rate * (rate / MAX_EQUAL_SHARE_RATE.max(min_rate)).max(1.0);
        (order_rate < 1.0).then(|| order_distribution.compute_threshold(order_rate).score)
    };
    let min_highest_distance = MIN_HIGHEST_LOG_DIFFERENCE * profile.compute_weight(0);
    let highest_distance = fit.distances.first().map_or(0.0, |entry| entry.0).max(min_highest_distance);
    let mut scale = vec![(highest_distance * TIE_MARGIN_FACTOR, convert_rank(0).unwrap_or(0.0))];
    let (mut higher_count, mut next_point_count) = (0, 1);
    for ties in fit.distances.chunk_by(|left, right| left.0 == right.0) {
        let (distance, tie_count) = (ties[0].0, ties.iter().map(|entry| entry.1).sum::<u64>());
        // Tied strings take the lowest of their ranks, and any larger distance takes the highest.
        for (distance, rank) in
            [(distance * TIE_MARGIN_FACTOR, higher_count), (distance, higher_count + tie_count - 1)]
        {
            if rank >= next_point_count
                && let Some(score) = convert_rank(rank)
                && scale.last().is_some_and(|last| distance < last.0 && score < last.1)
            {
                scale.push((distance, score));
                next_point_count = rank + rank / 4 + 1;
            }
        }
        higher_count += tie_count;
    }
    scale.reverse();
    scale
}
