//! Scoring of a second sample. The scores stay in the worker, and the page requests only the visible rows.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Error;
use crate::error::query::QueryError;
use crate::evaluation::classification::{BaseRate, ClassificationMetrics, LabelRule};
use crate::evaluation::count_deviation::CountDeviation;
use crate::evaluation::pautomac::PautomacScore;
use crate::evaluation::scorer::Scorer;
use crate::evaluation::scores::{AnomalyLocation, ScoreOptions, ScoreSummary, Scores};
use crate::examples::catalog::Example;
use crate::export::table::{TableDialect, TableWriter, write_scores};
use crate::io::model::pautomac::read_solution;
use crate::sample::options::ReadOptions;
use crate::sample::table::Sample;
use crate::view::score_table::{ScoreTableQuery, ScoreTableRow};
use crate::wasm::interop::{JsResult, to_js};
use crate::wasm::model::ModelHandle;
use crate::wasm::sample::SampleHandle;

/// The width, in characters, to which a string is shortened in the details of a row.
const MAX_DETAIL_CHARACTERS: usize = 3000;

/// A sample that is being scored, or has been scored, by a model.
#[wasm_bindgen]
pub struct ScoresHandle {
    /// Present until the first query, which replaces it by `scores`.
    scorer: Option<Scorer>,
    scores: Option<Scores>,
    /// The arguments and the selected row indices of the last call of `get_page`, which scrolling reuses.
    cached_selection: Option<(ScoreOptions, ScoreTableQuery, Vec<u32>)>,
}

#[derive(Serialize, Tsify)]
pub struct ScoreOverview {
    summary: ScoreSummary,
    /// The center and the number of strings of each bin of anomaly scores.
    histogram: Vec<(f64, f64)>,
    /// The possible interpretations of the sample's columns as labels.
    label_rules: Vec<LabelRule>,
    /// The rule that was detected automatically, if any.
    default_label_rule: Option<LabelRule>,
}

/// Consecutive rows of the score table.
#[derive(Serialize, Tsify)]
pub struct ScorePage {
    /// The total number of rows that match the query.
    row_count: u32,
    /// The index of the first of `rows` among the matching rows.
    first_index: u32,
    rows: Vec<ScoreTableRow>,
}

#[derive(Serialize, Tsify)]
pub struct RowDetail {
    table_row: ScoreTableRow,
    anomaly_location: Option<AnomalyLocation>,
    count_deviations: Vec<CountDeviation>,
    /// Why the row is flagged, if it is.
    reason: Option<String>,
    /// The symbols of the row that are not in the model's alphabet.
    unknown_names: Vec<String>,
}

#[wasm_bindgen(js_name = defaultScoreOptions)]
pub fn default_score_options() -> JsResult<Ts<ScoreOptions>> {
    to_js(&ScoreOptions::default())
}

/// Returns the precision of flags that detect every anomaly, which is an upper bound if there are no labels.
#[wasm_bindgen(js_name = computeMaxPrecision)]
pub fn compute_max_precision(base_rate: f64, false_alarm_rate: f64) -> JsResult<f64> {
    Ok(BaseRate::new(base_rate)?.compute_precision(1.0, false_alarm_rate))
}

/// Returns the labelled test sample of the example `id`, if it has one.
#[wasm_bindgen(js_name = getExampleTestText)]
pub fn get_example_test_text(id: &str) -> JsResult<Option<String>> {
    Ok(Example::from_id(id)?.test_text())
}

#[wasm_bindgen]
impl ModelHandle {
    /// Reads a sample, and splits its strings into symbols like the model's training sample.
    #[wasm_bindgen(js_name = readSecondSample)]
    pub fn read_second_sample(&self, bytes: &[u8], options: Ts<ReadOptions>) -> JsResult<SampleHandle> {
        Ok(Sample::read_for(bytes, &options.to_rust()?, &self.model.alphabet)?.into())
    }

    /// Prepares to score `sample`. `is_training` says whether the model was trained on it.
    #[wasm_bindgen(js_name = startScoring)]
    pub fn start_scoring(&self, sample: &SampleHandle, is_training: bool) -> ScoresHandle {
        let scorer = Scorer::new(&self.model, self.predictor().clone(), sample.sample.clone())
            .with_training_sample(is_training);
        ScoresHandle { scorer: Some(scorer), scores: None, cached_selection: None }
    }
}

#[wasm_bindgen]
impl SampleHandle {
    /// Returns how often each of `strings`, which are formatted with this sample's alphabet, occurs in the sample.
    #[wasm_bindgen(js_name = countOccurrences)]
    pub fn count_occurrences(&self, strings: Vec<String>) -> Vec<f64> {
        let (corpus, alphabet) = (self.corpus(), &self.sample.alphabet);
        let rows: Vec<_> = corpus.strings().iter().collect();
        let count_string = |text: &String| {
            let symbols = alphabet.lookup_symbols(&alphabet.tokenize(text));
            rows.binary_search_by_key(&&symbols[..], |row| row.0).map_or(0.0, |index| rows[index].1 as f64)
        };
        strings.iter().map(count_string).collect()
    }

    /// Returns whether `other` has the same strings with the same counts, in any order.
    #[wasm_bindgen(js_name = hasSameStrings)]
    pub fn has_same_strings(&self, other: &SampleHandle) -> bool {
        let (sample, other) = (&self.sample, &other.sample);
        sample.rows.total_string_count() == other.rows.total_string_count()
            && *self.corpus().strings() == other.encode_rows(&sample.alphabet).sorted_distinct()
    }
}

impl ScoresHandle {
    /// Completes the scoring and applies `options`. Every query calls this, so its result depends only on its
    /// arguments.
    fn finish_scoring(&mut self, options: &Ts<ScoreOptions>) -> JsResult<&Scores> {
        let options = options.to_rust()?.validate()?;
        if let Some(scorer) = self.scorer.take() {
            self.scores = Some(Scores::from_scorer(scorer, options)?);
        }
        let scores = self.scores.as_mut().expect("`scores` is set when `scorer` is taken");
        scores.set_options(options)?;
        Ok(scores)
    }
}

#[wasm_bindgen]
impl ScoresHandle {
    /// Evaluates the next batch of rows, and returns the completed fraction.
    #[wasm_bindgen(js_name = scoreBatch)]
    pub fn score_batch(&mut self) -> f64 {
        self.scorer.as_mut().map_or(1.0, Scorer::score_batch)
    }

    #[wasm_bindgen(js_name = getOverview)]
    pub fn get_overview(&mut self, options: Ts<ScoreOptions>) -> JsResult<Ts<ScoreOverview>> {
        let scores = self.finish_scoring(&options)?;
        to_js(&ScoreOverview {
            summary: scores.summarize(),
            histogram: scores.build_anomaly_histogram(),
            label_rules: LabelRule::list_candidates(scores.sample()),
            default_label_rule: LabelRule::from_sample(scores.sample(), None)?,
        })
    }

    #[wasm_bindgen(js_name = computeMetrics)]
    pub fn compute_metrics(
        &mut self,
        options: Ts<ScoreOptions>,
        rule: Ts<LabelRule>,
        base_rate: Option<f64>,
    ) -> JsResult<Ts<ClassificationMetrics>> {
        let base_rate = base_rate.map(BaseRate::new).transpose()?;
        to_js(&self.finish_scoring(&options)?.compute_metrics(&rule.to_rust()?, base_rate)?)
    }

    /// Returns up to `max_row_count` of the rows that match `query`, starting at `first_index`. Each row has the
    /// events that fit in `max_width` characters.
    #[wasm_bindgen(js_name = getPage)]
    pub fn get_page(
        &mut self,
        options: Ts<ScoreOptions>,
        query: Ts<ScoreTableQuery>,
        first_index: usize,
        max_row_count: usize,
        max_width: usize,
    ) -> JsResult<Ts<ScorePage>> {
        let (parsed_options, query) = (options.to_rust()?, query.to_rust()?);
        let cached_selection = self.cached_selection.take();
        let scores = self.finish_scoring(&options)?;
        let row_indices = match cached_selection {
            Some((cached_options, cached_query, row_indices))
                if cached_options == parsed_options && cached_query == query =>
            {
                row_indices
            }
            _ => scores.select_rows(&query),
        };
        let first_index = first_index.min(row_indices.len().saturating_sub(max_row_count));
        let page_indices = row_indices[first_index..].iter().take(max_row_count);
        let rows =
            page_indices.map(|&row_index| scores.build_table_row(row_index as usize, max_width)).collect();
        let page = ScorePage { row_count: row_indices.len() as u32, first_index: first_index as u32, rows };
        self.cached_selection = Some((parsed_options, query, row_indices));
        to_js(&page)
    }

    #[wasm_bindgen(js_name = getRowDetail)]
    pub fn get_row_detail(&mut self, options: Ts<ScoreOptions>, row_index: usize) -> JsResult<Ts<RowDetail>> {
        let scores = self.finish_scoring(&options)?;
        let row_count = scores.rows().len();
        if row_index >= row_count {
            return Err(Error::from(QueryError::InvalidRowIndex { row_index, row_count }).into());
        }
        to_js(&RowDetail {
            table_row: scores.build_table_row(row_index, MAX_DETAIL_CHARACTERS),
            anomaly_location: scores.locate_anomaly(row_index),
            count_deviations: scores.list_count_deviations(row_index),
            reason: scores.explain_anomaly(row_index),
            unknown_names: scores.find_unknown_names(row_index..row_index + 1),
        })
    }

    /// Returns the PAutomaC score, given the content of a solution file.
    #[wasm_bindgen(js_name = computePautomacScore)]
    pub fn compute_pautomac_score(
        &mut self,
        options: Ts<ScoreOptions>,
        solution: &[u8],
    ) -> JsResult<Ts<PautomacScore>> {
        to_js(&self.finish_scoring(&options)?.compute_pautomac_score(&read_solution(solution)?)?)
    }

    /// Returns the rows that match `query` in its order, or all rows in the order of the sample.
    #[wasm_bindgen(js_name = exportCsv)]
    pub fn export_csv(
        &mut self,
        options: Ts<ScoreOptions>,
        query: Option<Ts<ScoreTableQuery>>,
    ) -> JsResult<Vec<u8>> {
        let mut csv = Vec::new();
        let scores = self.finish_scoring(&options)?;
        let row_indices = match query {
            Some(query) => scores.select_rows(&query.to_rust()?),
            None => (0..scores.rows().len() as u32).collect(),
        };
        write_scores(
            scores,
            row_indices.into_iter().map(|index| index as usize),
            &mut TableWriter::new(&mut csv, TableDialect::Csv),
        )?;
        Ok(csv)
    }
}
