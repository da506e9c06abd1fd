//! The anomaly score above which a string is flagged, for a given false-alarm rate.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::automaton::model::{AnomalyCalibration, Model};
use crate::automaton::pfa::State;
use crate::evaluation::anomaly::{compute_allowance, compute_anomaly_score, list_threshold_candidates};
use crate::formatting::{format_integer, pluralize};
use crate::inference::generation::Generator;
use crate::inference::predictor::Predictor;
use crate::sample::strings::Strings;

/// The default fraction of normal strings that are flagged.
pub const DEFAULT_FALSE_ALARM_RATE: f64 = 0.01;
/// The bounds on the number of normal strings that are generated from a model that has no held-out strings.
const MIN_GENERATED_STRINGS: usize = 20;
const MAX_GENERATED_STRINGS: usize = 4000;
/// Generation ends early once it has used this many multiplications.
const MAX_GENERATION_COST: u64 = 500_000_000;
/// The bounds on the length at which a generated string is truncated. The cost determines it within them.
const MIN_TRUNCATION_LENGTH: u64 = 250;
const MAX_TRUNCATION_LENGTH: u64 = 100_000;
/// An extrapolated threshold is proportional to the score plus this many bits, so that it also rises from a score of 0.
const EXTRAPOLATION_OFFSET_BITS: f64 = 3.0;

/// The anomaly threshold for one false-alarm rate.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Threshold {
    /// A string is flagged if its anomaly score is greater than this value.
    pub score: f64,
    /// The requested fraction of normal strings that are flagged.
    #[serde(rename = "false_alarms")]
    pub false_alarm_rate: f64,
    /// How the threshold was determined.
    #[cfg_attr(feature = "wasm", tsify(type = "string"))]
    pub basis: ThresholdBasis,
}

/// How a threshold was determined. It is displayed and serialized as an explanation in English.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ThresholdBasis {
    /// The scored strings are the model's training sample, and were ranked against each other.
    TrainingRanks,
    /// The threshold is a quantile of the scores of normal strings.
    NormalStrings {
        /// The number of normal strings, including repeats.
        string_count: u64,
        /// Whether they were held out from training. Otherwise, they were generated from the model.
        is_held_out: bool,
        /// The number of them that have probability 0, if those alone exceed the requested rate; otherwise 0.
        impossible_count: u64,
        /// Whether the quantile was extrapolated, because there are too few strings for the requested rate.
        is_extrapolated: bool,
    },
}

impl fmt::Display for ThresholdBasis {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self::NormalStrings { string_count, is_held_out, impossible_count, is_extrapolated } = *self
        else {
            return formatter.write_str(
                "The model was trained on these strings, so they fit better than new strings would, and are ranked \
                 against each other. Equal scores are treated alike. Some strings rank highest even in a sample without anomalies.",
            );
        };
        let count = format_integer(string_count);
        if is_held_out {
            let strings = pluralize(string_count, "held-out string");
            write!(formatter, "The threshold was calibrated on {strings} from the training sample.")?;
        } else {
            write!(
                formatter,
                "The model has no held-out strings, so the threshold was calibrated on {count} strings \
                 generated from the model, and is only as accurate as the model."
            )?;
        }
        if impossible_count > 0 {
            let percentage = 100.0 * impossible_count as f64 / string_count as f64;
            write!(
                formatter,
                " Of those, {percentage:.1}% had probability 0, so expect that false-alarm rate."
            )?;
        }
        if is_extrapolated {
            formatter.write_str(
                " The sample is too small to measure the requested rate, so the threshold was raised, and only clear \
                 anomalies are flagged.",
            )?;
        }
        Ok(())
    }
}

impl Serialize for ThresholdBasis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Threshold {
    /// Returns the threshold that flags the highest-scoring fraction `rate` of a model's training strings, which are
    /// given as pairs of a score and a count. Training strings score lower than new strings, so they can be compared
    /// only with each other.
    pub(crate) fn from_training_scores(mut scores: Vec<(f64, u64)>, rate: f64) -> Threshold {
        scores.sort_unstable_by(|left, right| right.0.total_cmp(&left.0));
        let string_count: u64 = scores.iter().map(|&(_, count)| count).sum();
        let max_flagged_count = (libm::round(rate * string_count as f64) as u64).max(1);
        let (mut threshold_score, mut cumulative_count) = (0.0, 0);
        for (score, count) in scores {
            cumulative_count += count;
            if score.is_finite() {
                threshold_score = score;
                if cumulative_count > max_flagged_count {
                    break;
                }
            }
        }
        Threshold { score: threshold_score, false_alarm_rate: rate, basis: ThresholdBasis::TrainingRanks }
    }
}

/// The distribution of the anomaly scores of normal strings under one model.
#[derive(Clone, Debug)]
pub(crate) struct NullDistribution {
    pub calibration: AnomalyCalibration,
    string_count: u64,
    source: NullSource,
}

/// Where the normal strings of a [`NullDistribution`] come from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum NullSource {
    HeldOut,
    /// They were generated from an imported model, which is taken to be the true source.
    GivenModel,
    /// They were generated from a model that was fitted to about `training_count` strings, and may be overfitted.
    LearnedModel {
        training_count: f64,
    },
}

impl NullDistribution {
    pub fn from_held_out(calibration: &AnomalyCalibration, string_count: u64) -> NullDistribution {
        NullDistribution { calibration: calibration.clone(), string_count, source: NullSource::HeldOut }
    }

    /// Uses the held-out strings of `model` if it has any with a finite score, and otherwise generates strings with
    /// `predictor`.
    pub fn from_model(model: &Model, predictor: &Predictor) -> NullDistribution {
        if let Some(held_out) = &model.held_out
            && held_out.string_count > 0
            && !held_out.anomaly_calibration.candidates.is_empty()
        {
            return NullDistribution::from_held_out(&held_out.anomaly_calibration, held_out.string_count);
        }
        let rows = generate_event_probabilities(predictor);
        let allowance = compute_allowance(rows.iter().map(|row| (&row[..], 1)));
        let scores = rows.iter().map(|row| (compute_anomaly_score(row, allowance), 1)).collect();
        // A learner's weights are counts, and each training string adds 1 to the weight of a stop.
        let automaton = model.mixture.display_automaton();
        let stop_weights = (0..automaton.state_count() as State).map(|state| automaton.stop_weight(state));
        let source = match model.provenance {
            Some(_) => NullSource::LearnedModel { training_count: stop_weights.sum() },
            None => NullSource::GivenModel,
        };
        let calibration = AnomalyCalibration {
            allowance,
            candidates: list_threshold_candidates(scores),
            independent_count: rows.len() as f64,
            counts: None,
        };
        NullDistribution { calibration, string_count: rows.len() as u64, source }
    }

    /// Returns the threshold for `false_alarm_rate`. A new normal string is equally likely to have any rank among
    /// n others, so the probability that at most k of them score higher is (k + 1) / (n + 1).
    pub fn compute_threshold(&self, false_alarm_rate: f64) -> Threshold {
        let NullDistribution { ref calibration, string_count, source } = *self;
        let independent_count = calibration.independent_count;
        let compute_rate = |higher_count: u64| {
            (higher_count as f64 * (independent_count / string_count as f64) + 1.0)
                / (independent_count + 1.0)
        };
        let candidates = &calibration.candidates;
        let lowest_index =
            candidates.iter().rposition(|candidate| compute_rate(candidate.higher_count) <= false_alarm_rate);
        let mut impossible_count = 0;
        let ranked_score = match (lowest_index.map(|index| &candidates[index..]), candidates.first()) {
            // Between two consecutive ranks, interpolate linearly to match the rate.
            (Some([upper, lower, ..]), _) if lower.higher_count.wrapping_sub(upper.higher_count) == 1 => {
                let (upper_rate, lower_rate) =
                    (compute_rate(upper.higher_count), compute_rate(lower.higher_count));
                let fraction = (false_alarm_rate - upper_rate) / (lower_rate - upper_rate);
                upper.score + fraction * (lower.score - upper.score)
            }
            (Some([candidate, ..]), _) => candidate.score,
            // The strings above the highest candidate have probability 0, and are flagged at every threshold.
            (_, highest) => {
                impossible_count = highest.map_or(0, |candidate| candidate.higher_count);
                highest.map_or(0.0, |candidate| candidate.score)
            }
        };
        // The factor by which the lowest rate that the data can justify exceeds the requested rate.
        let rate_ratio = match source {
            NullSource::LearnedModel { training_count } => compute_rate(0).max(2.0 / (training_count + 1.0)),
            _ => compute_rate(0),
        } / false_alarm_rate;
        let (is_held_out, is_extrapolated) = (source == NullSource::HeldOut, rate_ratio > 1.0);
        let score = match source {
            _ if !is_extrapolated => ranked_score,
            // Under the model, each additional bit at least halves the probability of exceeding the threshold.
            NullSource::GivenModel => ranked_score + libm::log2(rate_ratio),
            // Real strings have a far heavier tail, because one pattern that the sample lacks can add many bits. The
            // probability of exceeding a score is taken to be inversely proportional to it.
            _ => (ranked_score + EXTRAPOLATION_OFFSET_BITS) * rate_ratio - EXTRAPOLATION_OFFSET_BITS,
        };
        let basis =
            ThresholdBasis::NormalStrings { string_count, is_held_out, impossible_count, is_extrapolated };
        Threshold { score, false_alarm_rate, basis }
    }
}

/// Generates strings with `predictor`, and returns the event probabilities of each.
fn generate_event_probabilities(predictor: &Predictor) -> Vec<Vec<f64>> {
    let max_event_count =
        MAX_GENERATION_COST / (predictor.step_cost() + 8 * predictor.symbol_count() as u64 + 200);
    let max_length =
        (max_event_count / MIN_GENERATED_STRINGS as u64).clamp(MIN_TRUNCATION_LENGTH, MAX_TRUNCATION_LENGTH);
    let mut generator = Generator::with_unknown_symbol(predictor, max_length as usize, 1);
    let (mut strings, mut completion_flags) = (Strings::default(), Vec::new());
    while strings.len() < MIN_GENERATED_STRINGS
        || strings.len() < MAX_GENERATED_STRINGS && (strings.stored_event_count() as u64) < max_event_count
    {
        let generated_string = generator.generate_string();
        strings.push(&generated_string.symbols, 1);
        completion_flags.push(generated_string.is_complete);
    }
    let probabilities = predictor.compute_event_probabilities(&strings);
    let rows = probabilities.iter_rows(&strings).zip(completion_flags).map(|((row, _), is_complete)| {
        // The stop of a string of n symbols typically has a probability near 1 / n, which stands in for a missing one.
        let stop_probability = if is_complete { row[row.len() - 1] } else { 1.0 / row.len() as f64 };
        [&row[..row.len() - 1], &[stop_probability]].concat()
    });
    rows.collect()
}

#[cfg(test)]
mod tests {
    use super::Threshold;

    #[test]
    fn training_threshold_counts_repeats_and_does_not_split_ties() {
        let scores = vec![(1.0, 90), (9.0, 1), (5.0, 3), (5.0, 4), (7.0, 1), (f64::INFINITY, 1)];
        let compute_score = |rate| Threshold::from_training_scores(scores.clone(), rate).score;
        assert_eq!([0.0001, 0.02, 0.03, 0.07, 0.1].map(compute_score), [9.0, 7.0, 5.0, 5.0, 1.0]);
    }
}
