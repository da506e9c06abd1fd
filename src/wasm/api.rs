//! The functions that only the npm package calls. Unlike the page, it needs all rows of a result at once.

use std::collections::BTreeMap;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Error;
use crate::error::limit::Limit;
use crate::evaluation::classification::{BaseRate, ClassificationMetrics, LabelRule};
use crate::evaluation::scorer::Scorer;
use crate::evaluation::scores::{ScoreOptions, ScoreSummary, Scores};
use crate::learn::core::settings::Settings;
use crate::run::config::Recipe;
use crate::wasm::interop::{JsResult, to_js};
use crate::wasm::model::ModelHandle;
use crate::wasm::sample::SampleHandle;

/// Each row becomes a JavaScript object of a few hundred bytes, so more rows could exhaust the JavaScript heap.
const MAX_SCORED_ROWS: u64 = 5_000_000;

/// The scores of a sample under a model.
#[derive(Serialize, Tsify)]
pub struct ScoredSample<'a> {
    /// The totals over all rows, and the anomaly threshold.
    summary: ScoreSummary,
    /// The rows, in the order of the sample.
    rows: Vec<ScoredRow<'a>>,
    /// The precision and recall of the flags, if the sample has labels.
    metrics: Option<ClassificationMetrics>,
    /// If a base rate was given: the precision at that rate if every anomaly is flagged. It needs no labels.
    max_precision: Option<f64>,
}

/// One row of a sample, with its scores.
#[derive(Serialize, Tsify)]
pub struct ScoredRow<'a> {
    string: String,
    /// The number of times that the string occurs.
    count: u64,
    log2_probability: f64,
    bits_per_symbol: f64,
    /// The larger of `order_score` and `count_score`.
    anomaly_score: f64,
    /// The score of the improbable events.
    order_score: f64,
    /// The score of the missing and surplus symbols.
    count_score: f64,
    /// Why the string is flagged, if it is.
    reason: Option<String>,
    /// Whether `anomaly_score` exceeds the threshold.
    #[serde(rename = "anomaly")]
    is_anomaly: bool,
    /// The symbols of the string that are not in the model's alphabet.
    #[serde(rename = "unknown")]
    unknown_names: Vec<String>,
    /// The row's case id, label and other columns, by column name.
    #[tsify(type = "Record<string, string>")]
    columns: BTreeMap<&'a str, &'a str>,
}

/// Builds a recipe from an optional learner, an optional preset, and `settings`, which override the preset.
#[wasm_bindgen(js_name = chooseRecipe)]
pub fn choose_recipe(
    learner: Option<String>,
    preset: Option<String>,
    settings: Ts<Settings>,
) -> JsResult<Ts<Recipe>> {
    to_js(&Recipe::from_options(learner.as_deref(), preset.as_deref(), settings.to_rust()?)?)
}

#[wasm_bindgen]
impl ModelHandle {
    /// Scores every row of `sample`.
    #[wasm_bindgen(js_name = scoreAll, unchecked_return_type = "ScoredSample")]
    pub fn score_all(
        &self,
        sample: &SampleHandle,
        options: Ts<ScoreOptions>,
        base_rate: Option<f64>,
        normal_label: Option<String>,
    ) -> JsResult<JsValue> {
        let base_rate = base_rate.map(BaseRate::new).transpose()?;
        let sample = &sample.sample;
        Error::check_limit(Limit::RowCount, sample.rows.len() as u64, MAX_SCORED_ROWS)?;
        let scorer = Scorer::new(&self.model, self.predictor().clone(), sample.clone());
        let scores = Scores::from_scorer(scorer, options.to_rust()?)?;
        let rows = scores.rows().iter().zip(sample.rows.iter()).enumerate();
        let rows = rows.map(|(index, (score, (string, count)))| ScoredRow {
            string: sample.alphabet.format_string(string),
            count,
            log2_probability: score.log2_probability,
            bits_per_symbol: score.bits_per_symbol,
            anomaly_score: score.anomaly_score,
            order_score: score.order_score,
            count_score: score.count_score,
            reason: scores.explain_anomaly(index),
            is_anomaly: score.anomaly,
            unknown_names: scores.find_unknown_names(index..index + 1),
            columns: sample.columns.iter().map(|column| (&*column.name, &*column.values[index])).collect(),
        });
        let label_rule = LabelRule::from_sample(sample, normal_label.as_deref())?;
        let metrics = label_rule.map(|rule| scores.compute_metrics(&rule, base_rate)).transpose()?;
        let max_precision =
            base_rate.map(|rate| rate.compute_precision(1.0, scores.threshold().false_alarm_rate));
        Ok(to_js(&ScoredSample {
            summary: scores.summarize(),
            rows: rows.collect(),
            metrics,
            max_precision,
        })?
        .into())
    }
}
