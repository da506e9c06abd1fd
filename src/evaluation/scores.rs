//! The probability and the anomaly score of each row of a sample under a model.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::automaton::model::Model;
use crate::error::query::QueryError;
use crate::evaluation::anomaly::compute_anomaly_score;
use crate::evaluation::count_distance::{CountIndex, convert_distance};
use crate::evaluation::pautomac::{PautomacScore, compute_pautomac_score};
use crate::evaluation::scorer::Scorer;
use crate::evaluation::threshold::{DEFAULT_FALSE_ALARM_RATE, Threshold};
use crate::inference::event_probabilities::log2_product;
use crate::inference::prediction::{NextEvent, list_next_events};
use crate::inference::predictor::Predictor;
use crate::inference::tokenized_string::collect_distinct;
use crate::sample::table::Sample;

/// The number of alternatives that are listed for the least probable event of a string.
const MAX_EXPECTED_EVENTS: usize = 3;

/// The options for scoring. They can be changed without evaluating the strings again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ScoreOptions {
    /// The expected fraction of normal strings that are flagged. It must be greater than 0 and less than 1, and is
    /// 0.01 by default.
    pub false_alarms: f64,
    /// Whether the strings are treated as unfinished, so that their stop probabilities are omitted.
    pub prefixes: bool,
}

impl Default for ScoreOptions {
    fn default() -> Self {
        ScoreOptions { false_alarms: DEFAULT_FALSE_ALARM_RATE, prefixes: false }
    }
}

impl ScoreOptions {
    /// Returns the options if the false-alarm rate is valid.
    pub(crate) fn validate(self) -> Result<ScoreOptions> {
        let rate = self.false_alarms;
        if rate > 0.0 && rate < 1.0 {
            Ok(self)
        } else {
            Err(QueryError::InvalidFalseAlarmRate { rate }.into())
        }
    }
}

/// The scores of one row of a sample.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct RowScore {
    /// The base-2 log-probability of the string. It is −∞ if the probability is 0.
    pub log2_probability: f64,
    /// The mean surprisal per event. The stop counts as a symbol, unless the strings are treated as prefixes.
    pub bits_per_symbol: f64,
    /// The anomaly score in bits, which is the larger of `order_score` and `count_score`.
    pub anomaly_score: f64,
    /// The score of the string's improbable events, whose scale does not depend on the length of the string.
    pub order_score: f64,
    /// The score of the string's missing and surplus symbols. It is 0 for a prefix, and if the model has no count
    /// profile.
    pub count_score: f64,
    /// Whether `anomaly_score` exceeds the threshold.
    pub anomaly: bool,
}

/// The least probable event of a string.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct AnomalyLocation {
    /// The index of the event, counted from 0. An index equal to the string's length refers to the stop.
    pub event_index: u32,
    /// The probability of the event, given the preceding symbols.
    pub probability: f64,
    /// The most probable events at that index.
    pub expected: Vec<NextEvent>,
}

/// The totals over a scored sample. Counts of strings include repeats.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ScoreSummary {
    /// The number of rows.
    #[serde(rename = "rows")]
    pub row_count: u32,
    /// The number of strings.
    #[serde(rename = "strings")]
    pub string_count: f64,
    /// The base-2 log-likelihood of the sample.
    pub log2_probability: f64,
    /// The mean surprisal per event.
    pub bits_per_symbol: f64,
    /// 2 to the power of `bits_per_symbol`.
    pub perplexity: f64,
    /// The number of strings with probability 0.
    #[serde(rename = "impossible")]
    pub impossible_count: f64,
    /// The number of strings that are flagged as anomalies.
    #[serde(rename = "flagged")]
    pub flagged_count: f64,
    /// The symbols of the sample that are not in the model's alphabet.
    #[serde(rename = "unknown")]
    pub unknown_names: Vec<String>,
    /// The threshold above which strings are flagged.
    pub threshold: Threshold,
}

/// The scores of all rows of a sample under one model.
pub struct Scores {
    pub(super) scorer: Scorer,
    options: ScoreOptions,
    threshold: Threshold,
    rows: Vec<RowScore>,
}

impl Scores {
    /// Scores every row of `sample` under `model`.
    ///
    /// # Errors
    ///
    /// Returns [`QueryError::InvalidFalseAlarmRate`] unless `options.false_alarms` is strictly between 0 and 1.
    pub fn of(model: &Model, sample: impl Into<Arc<Sample>>, options: ScoreOptions) -> Result<Scores> {
        Scores::from_scorer(
            Scorer::new(model, Arc::new(Predictor::new(&model.mixture)), sample.into()),
            options,
        )
    }

    /// Evaluates the rows that `scorer` has not evaluated yet, and computes the scores of all rows.
    pub(crate) fn from_scorer(mut scorer: Scorer, options: ScoreOptions) -> Result<Scores> {
        let threshold = scorer.null_distribution.compute_threshold(options.validate()?.false_alarms);
        while scorer.score_batch() < 1.0 {}
        let mut scores = Scores { scorer, options, threshold, rows: Vec::new() };
        scores.set_options(options)?;
        Ok(scores)
    }

    /// Recomputes the scores and the flags with `options`, from the stored event probabilities.
    ///
    /// # Errors
    ///
    /// Returns [`QueryError::InvalidFalseAlarmRate`] unless `options.false_alarms` is strictly between 0 and 1.
    pub fn set_options(&mut self, options: ScoreOptions) -> Result<()> {
        let rate = options.validate()?.false_alarms;
        let previous_options = std::mem::replace(&mut self.options, options);
        if previous_options.prefixes != options.prefixes || self.rows.is_empty() {
            self.rows = self.score_rows();
        }
        self.threshold = if self.scorer.is_training {
            let rows = self.rows.iter().zip(self.scorer.strings.iter());
            Threshold::from_training_scores(
                rows.map(|(row, (_, count))| (row.anomaly_score, count)).collect(),
                rate,
            )
        } else {
            self.scorer.null_distribution.compute_threshold(rate)
        };
        self.rows.iter_mut().for_each(|row| row.anomaly = row.anomaly_score > self.threshold.score);
        Ok(())
    }

    /// Computes the scores of all rows. The caller sets their flags once the threshold is known.
    fn score_rows(&self) -> Vec<RowScore> {
        let calibration = &self.scorer.null_distribution.calibration;
        let mut measure_distance =
            self.count_index().map(|index| index.create_cached_measure(self.scorer.is_training));
        let score_row = |(row_index, (string, _))| {
            let probabilities = self.event_probabilities(row_index);
            let log2_probability = log2_product(probabilities);
            let order_score = compute_anomaly_score(probabilities, calibration.allowance);
            let count_score = (calibration.counts.as_ref().zip(measure_distance.as_mut()))
                .map_or(0.0, |(counts, measure)| convert_distance(&counts.scale, measure(string)));
            RowScore {
                log2_probability,
                // Subtraction from 0 avoids the negative zero that negation would produce.
                bits_per_symbol: (0.0 - log2_probability) / probabilities.len().max(1) as f64,
                anomaly_score: order_score.max(count_score),
                order_score,
                count_score,
                anomaly: false,
            }
        };
        self.scorer.strings.iter().enumerate().map(score_row).collect()
    }

    /// The model's count profile, unless the strings are prefixes, whose counts are not final.
    pub(super) fn count_index(&self) -> Option<&CountIndex> {
        self.scorer.count_index.as_ref().filter(|_| !self.options.prefixes)
    }

    /// Returns the scored sample.
    pub fn sample(&self) -> &Sample {
        &self.scorer.sample
    }

    /// Returns the scores of the rows, in the order of the sample.
    pub fn rows(&self) -> &[RowScore] {
        &self.rows
    }

    /// Returns the threshold above which strings are flagged.
    pub fn threshold(&self) -> &Threshold {
        &self.threshold
    }

    /// Returns the probability of each symbol of a row, and of its stop unless the strings are treated as prefixes.
    pub(crate) fn event_probabilities(&self, row_index: usize) -> &[f64] {
        self.scorer.event_probabilities(row_index, !self.options.prefixes)
    }

    /// Iterates over the symbols of a row, yielding true for each one that is not in the model's alphabet.
    pub(crate) fn iter_unknown_flags(&self, row_index: usize) -> impl Iterator<Item = bool> {
        let unknown_symbol = self.scorer.alphabet.unknown_symbol();
        self.scorer.strings.string(row_index).iter().map(move |&symbol| symbol == unknown_symbol)
    }

    /// Returns the distinct symbol names in the given rows that are not in the model's alphabet.
    pub(crate) fn find_unknown_names(&self, row_indices: Range<usize>) -> Vec<String> {
        let sample = self.sample();
        let symbols = row_indices.flat_map(|row_index| {
            sample.rows.string(row_index).iter().zip(self.iter_unknown_flags(row_index))
        });
        let unknown_symbols = symbols.filter(|&(_, is_unknown)| is_unknown);
        collect_distinct(unknown_symbols.map(|(&symbol, _)| sample.alphabet.name(symbol)))
    }

    /// Returns the index of the least probable event of a row, or `None` for an empty prefix, which has no events.
    pub(crate) fn find_least_probable_index(&self, row_index: usize) -> Option<usize> {
        let probabilities = self.event_probabilities(row_index).iter().enumerate();
        probabilities.min_by(|left, right| left.1.total_cmp(right.1)).map(|(event_index, _)| event_index)
    }

    /// Returns the least probable event of a row and the most probable events at its index, or `None` for an empty
    /// prefix. This evaluates the row again.
    ///
    /// # Panics
    ///
    /// Panics if `row_index` is out of range.
    pub fn locate_anomaly(&self, row_index: usize) -> Option<AnomalyLocation> {
        let Scorer { predictor, strings, alphabet, .. } = &self.scorer;
        let event_index = self.find_least_probable_index(row_index)?;
        let (state, _) = predictor.consume_prefix(&strings.string(row_index)[..event_index]);
        Some(AnomalyLocation {
            event_index: event_index as u32,
            probability: self.event_probabilities(row_index)[event_index],
            expected: list_next_events(predictor, &state, alphabet, MAX_EXPECTED_EVENTS),
        })
    }

    /// Computes the totals over all rows.
    pub fn summarize(&self) -> ScoreSummary {
        // Rows with count 0 are skipped, because an infinite value times 0 is NaN.
        let sum_over_strings = |get_value: &dyn Fn(usize, &RowScore) -> f64| {
            let counts = self.scorer.strings.iter().map(|(_, count)| count);
            let rows = self.rows.iter().enumerate().zip(counts).filter(|&(_, count)| count > 0);
            rows.fold(0.0, |sum, ((row_index, score), count)| {
                sum + get_value(row_index, score) * count as f64
            })
        };
        let log2_probability = sum_over_strings(&|_, score| score.log2_probability);
        let event_count = sum_over_strings(&|row_index, _| self.event_probabilities(row_index).len() as f64);
        let bits_per_symbol = (0.0 - log2_probability) / event_count.max(1.0);
        ScoreSummary {
            row_count: self.rows.len() as u32,
            string_count: sum_over_strings(&|_, _| 1.0),
            log2_probability,
            bits_per_symbol,
            perplexity: libm::exp2(bits_per_symbol),
            impossible_count: sum_over_strings(&|_, score| {
                f64::from(score.log2_probability == f64::NEG_INFINITY)
            }),
            flagged_count: sum_over_strings(&|_, score| f64::from(score.anomaly)),
            unknown_names: self.find_unknown_names(0..self.rows.len()),
            threshold: self.threshold.clone(),
        }
    }

    /// Returns the PAutomaC score, given the true probability of each row in `solution`.
    pub(crate) fn compute_pautomac_score(&self, solution: &[f64]) -> Result<PautomacScore> {
        compute_pautomac_score(
            &self.rows.iter().map(|row| row.log2_probability).collect::<Vec<_>>(),
            solution,
        )
    }
}
