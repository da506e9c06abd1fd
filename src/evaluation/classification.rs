//! Precision and recall of the anomaly flags against the labels of a sample. Labels never affect the threshold.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::query::QueryError;
use crate::evaluation::scores::Scores;
use crate::inference::tokenized_string::collect_distinct;
use crate::sample::table::Sample;

const DEFAULT_NORMAL_LABELS: &[&str] =
    &["0", "0.0", "false", "no", "n", "normal", "ok", "success", "benign", "-"];
/// A column with more distinct values than this is not suggested as a label column.
const MAX_LABEL_CLASSES: usize = 12;
/// A point is added to the curve once precision and recall together have changed by 1 / `CURVE_RESOLUTION`.
const CURVE_RESOLUTION: usize = 200;

/// The rule that a row is normal if its value in `column` is `normal_value`. Rows with an empty value are ignored,
/// and all other rows are anomalous.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct LabelRule {
    pub column: String,
    pub normal_value: String,
}

impl LabelRule {
    /// Returns one rule for each value of each column that has from 2 to `MAX_LABEL_CLASSES` distinct values.
    pub fn list_candidates(sample: &Sample) -> Vec<LabelRule> {
        let rules = sample.columns.iter().flat_map(|column| {
            let values = collect_distinct(
                column.values.iter().map(|value| value.trim()).filter(|value| !value.is_empty()),
            );
            let is_label_column = (2..=MAX_LABEL_CLASSES).contains(&values.len());
            let build_rule = |normal_value| LabelRule { column: column.name.clone(), normal_value };
            values.into_iter().filter(move |_| is_label_column).map(build_rule)
        });
        rules.collect()
    }

    /// Returns the rule for the sample's label column, with `normal_label` or else one of `DEFAULT_NORMAL_LABELS`.
    /// If no row has such a label, the result is an error if `normal_label` was given, and `None` otherwise.
    pub fn from_sample(sample: &Sample, normal_label: Option<&str>) -> Result<Option<LabelRule>> {
        let is_normal = |value: &&str| match normal_label {
            Some(label) => value.eq_ignore_ascii_case(label),
            None => DEFAULT_NORMAL_LABELS.iter().any(|label| value.eq_ignore_ascii_case(label)),
        };
        let rule = sample.label_column().and_then(|column| {
            let normal_value = column.values.iter().map(|value| value.trim()).find(is_normal)?;
            Some(LabelRule { column: column.name.clone(), normal_value: normal_value.into() })
        });
        match (rule, normal_label) {
            (None, Some(label)) => Err(QueryError::LabelNotFound { label: label.into() }.into()),
            (rule, _) => Ok(rule),
        }
    }
}

/// The quality of the anomaly flags. Counts include repeats, and a ratio whose denominator is 0 is reported as 0.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ClassificationMetrics {
    pub anomalous_count: f64,
    pub normal_count: f64,
    /// The number of anomalous strings that were flagged.
    pub true_positive_count: f64,
    /// The number of normal strings that were flagged.
    pub false_positive_count: f64,
    /// The fraction of the normal strings that were flagged.
    pub false_alarm_rate: f64,
    /// The fraction of anomalous strings for which the precisions and F1 were computed.
    pub base_rate: f64,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    /// The area under the precision-recall curve.
    pub average_precision: f64,
    /// The precision-recall curve, in descending order of threshold.
    pub curve: Vec<PrecisionRecallPoint>,
}

/// The fraction of all strings that are anomalous where the model will be used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BaseRate(f64);

impl BaseRate {
    pub fn new(rate: f64) -> Result<BaseRate> {
        if rate > 0.0 && rate < 1.0 {
            Ok(BaseRate(rate))
        } else {
            Err(QueryError::InvalidBaseRate { rate }.into())
        }
    }

    /// Returns the fraction of flagged strings that are anomalous, by Bayes' rule.
    pub fn compute_precision(self, recall: f64, false_alarm_rate: f64) -> f64 {
        divide_or_zero(self.0 * recall, self.0 * recall + (1.0 - self.0) * false_alarm_rate)
    }
}

/// The result of flagging every string whose anomaly score is at least `score`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct PrecisionRecallPoint {
    pub score: f64,
    pub precision: f64,
    pub recall: f64,
}

/// A row with a label. One of the counts is the row's count, and the other is 0.
struct LabelledRow {
    anomaly_score: f64,
    anomalous_count: f64,
    normal_count: f64,
}

fn divide_or_zero(numerator: f64, denominator: f64) -> f64 {
    if denominator > 0.0 { numerator / denominator } else { 0.0 }
}

impl Scores {
    /// Compares the anomaly flags with the labels that `rule` assigns to the rows. If `base_rate` is given, the
    /// normal strings are weighted so that this fraction of all strings is anomalous.
    pub(crate) fn compute_metrics(
        &self,
        rule: &LabelRule,
        base_rate: Option<BaseRate>,
    ) -> Result<ClassificationMetrics> {
        let sample = self.sample();
        let column = sample.columns.iter().find(|column| column.name.eq_ignore_ascii_case(&rule.column));
        let column = column.ok_or_else(|| QueryError::LabelColumnNotFound { column: rule.column.clone() })?;
        let (mut rows, mut true_positive_count, mut false_positive_count) = (Vec::new(), 0.0, 0.0);
        for ((score, (_, count)), label) in self.rows().iter().zip(sample.rows.iter()).zip(&column.values) {
            let (anomalous_count, normal_count) = match label.trim() {
                "" => continue,
                label if label.eq_ignore_ascii_case(&rule.normal_value) => (0.0, count as f64),
                _ => (count as f64, 0.0),
            };
            rows.push(LabelledRow { anomaly_score: score.anomaly_score, anomalous_count, normal_count });
            if score.anomaly {
                true_positive_count += anomalous_count;
                false_positive_count += normal_count;
            }
        }
        rows.sort_by(|left, right| right.anomaly_score.total_cmp(&left.anomaly_score));
        let anomalous_count = rows.iter().fold(0.0, |sum, row| sum + row.anomalous_count);
        let normal_count = rows.iter().fold(0.0, |sum, row| sum + row.normal_count);
        let normal_weight = match base_rate {
            Some(_) if anomalous_count == 0.0 || normal_count == 0.0 => {
                return Err(QueryError::BaseRateWithoutBothClasses.into());
            }
            Some(BaseRate(rate)) => anomalous_count / normal_count * (1.0 - rate) / rate,
            None => 1.0,
        };
        rows.iter_mut().for_each(|row| row.normal_count *= normal_weight);
        let flagged_weight = true_positive_count + normal_weight * false_positive_count;
        let (curve, average_precision) = compute_curve(&rows, anomalous_count);
        Ok(ClassificationMetrics {
            anomalous_count,
            normal_count,
            true_positive_count,
            false_positive_count,
            false_alarm_rate: divide_or_zero(false_positive_count, normal_count),
            base_rate: base_rate
                .map_or(divide_or_zero(anomalous_count, anomalous_count + normal_count), |rate| rate.0),
            precision: divide_or_zero(true_positive_count, flagged_weight),
            recall: divide_or_zero(true_positive_count, anomalous_count),
            f1: divide_or_zero(2.0 * true_positive_count, anomalous_count + flagged_weight),
            average_precision,
            curve,
        })
    }
}

/// Returns the precision-recall curve and the average precision of `rows`, which must be in descending order of score.
fn compute_curve(rows: &[LabelledRow], anomalous_count: f64) -> (Vec<PrecisionRecallPoint>, f64) {
    let (mut curve, mut average_precision) = (Vec::new(), 0.0);
    let (mut true_positive_count, mut flagged_count) = (0.0, 0.0);
    let mut remaining_row_count = rows.len();
    for ties in rows.chunk_by(|left, right| left.anomaly_score == right.anomaly_score) {
        let tied_anomalous_count: f64 = ties.iter().map(|row| row.anomalous_count).sum();
        true_positive_count += tied_anomalous_count;
        flagged_count += ties.iter().map(|row| row.anomalous_count + row.normal_count).sum::<f64>();
        let point = PrecisionRecallPoint {
            score: ties[0].anomaly_score,
            precision: divide_or_zero(true_positive_count, flagged_count),
            recall: divide_or_zero(true_positive_count, anomalous_count),
        };
        average_precision += point.precision * divide_or_zero(tied_anomalous_count, anomalous_count);
        let is_distinct = |previous: &PrecisionRecallPoint| {
            let distance = (point.recall - previous.recall) + (point.precision - previous.precision).abs();
            distance * CURVE_RESOLUTION as f64 >= 1.0
        };
        remaining_row_count -= ties.len();
        if remaining_row_count == 0 || curve.last().is_none_or(is_distinct) {
            curve.push(point);
        }
    }
    (curve, average_precision)
}
