//! Outcomes, findings, cases, groups, intervals and model checks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::analysis::case_paths::{CasePaths, PathElement};
use crate::analysis::findings::Findings;
use crate::analysis::group_comparison::GroupComparison;
use crate::analysis::group_split::{GroupDefinition, GroupSplit};
use crate::analysis::two_sample_test::TwoSampleTest;
use crate::automaton::model::Model;
use crate::automaton::pfa::{Automaton, State};
use crate::export::annotated_figure::export_group_figure;
use crate::export::cases::{write_cases, write_predictions};
use crate::export::figure::FigureFormat;
use crate::export::model::ExportedModel;
use crate::export::table::{TableDialect, TableWriter};
use crate::inference::batch_prediction::BatchPrediction;
use crate::inference::outcomes::{OutcomeOptions, Outcomes, predict_outcomes};
use crate::inference::prediction::NextEvent;
use crate::inference::tokenized_string::TokenizedString;
use crate::sample::table::Sample;
use crate::view::answers::arc_table::ArcTable;
use crate::view::answers::case_list::{Case, CaseList, search_rows};
use crate::view::answers::check_report::CheckReport;
use crate::view::answers::display_queries::{list_state_names, predict_display_outcomes, simulate_findings};
use crate::view::answers::preprocessing::SampleFields;
use crate::wasm::interop::{JsResult, to_js};
use crate::wasm::model::ModelHandle;
use crate::wasm::sample::SampleHandle;

/// A prefix with its most probable next events.
#[derive(Serialize, Tsify)]
pub struct BatchPreviewRow {
    id: Option<String>,
    prefix: String,
    next: Vec<NextEvent>,
}

#[wasm_bindgen]
impl ModelHandle {
    /// Returns how the strings that begin with `prefix` end under the whole model.
    #[wasm_bindgen(js_name = predictOutcomes)]
    pub fn predict_outcomes(&self, prefix: &str, options: Ts<OutcomeOptions>) -> JsResult<Ts<Outcomes>> {
        let Model { mixture, alphabet, .. } = &self.model;
        let prefix = TokenizedString::parse(prefix, alphabet);
        to_js(&predict_outcomes(mixture, self.predictor(), alphabet, &prefix.symbols, options.to_rust()?)?)
    }

    /// Returns how strings end from `state` of the display automaton.
    #[wasm_bindgen(js_name = predictStateOutcomes)]
    pub fn predict_state_outcomes(
        &self,
        state: State,
        options: Ts<OutcomeOptions>,
    ) -> JsResult<Ts<Outcomes>> {
        to_js(&predict_display_outcomes(&self.model, state, options.to_rust()?)?)
    }

    /// Returns the `max_count` most probable next events after each row of `prefixes`.
    #[wasm_bindgen(js_name = predictBatch, unchecked_return_type = "NextEvent[][]")]
    pub fn predict_batch(&self, prefixes: &SampleHandle, max_count: usize) -> JsResult<JsValue> {
        let prediction = self.compute_batch(prefixes, max_count)?;
        Ok(serde_wasm_bindgen::to_value(&prediction.iter_rows().collect::<Vec<_>>())?)
    }

    /// Like `predictBatch`, but only for the first `max_row_count` rows, with their ids and text.
    #[wasm_bindgen(js_name = previewBatch)]
    pub fn preview_batch(
        &self,
        prefixes: &SampleHandle,
        max_count: usize,
        max_row_count: usize,
    ) -> JsResult<Vec<Ts<BatchPreviewRow>>> {
        let (sample, alphabet) = (&prefixes.sample, &self.model.alphabet);
        let row_indices: Vec<usize> = (0..sample.rows.len().min(max_row_count)).collect();
        let rows = sample.select_strings(&row_indices).encode_rows(alphabet);
        let prediction = BatchPrediction::new(self.predictor(), alphabet, &rows, max_count)?;
        let build_row = |(row, events): (usize, &[NextEvent])| BatchPreviewRow {
            id: sample.id_column().map(|column| column.values[row].clone()),
            prefix: sample.alphabet.format_string(sample.rows.string(row)),
            next: events.to_vec(),
        };
        prediction.iter_rows().enumerate().map(|row| to_js(&build_row(row))).collect()
    }

    /// Like `predictBatch`, but returns a CSV file.
    #[wasm_bindgen(js_name = exportBatch)]
    pub fn export_batch(&self, prefixes: &SampleHandle, max_count: usize) -> JsResult<Vec<u8>> {
        let (prediction, mut csv) = (self.compute_batch(prefixes, max_count)?, Vec::new());
        write_predictions(&prediction, &mut TableWriter::new(&mut csv, TableDialect::Csv))?;
        Ok(csv)
    }

    /// Returns the name of each state of the display automaton.
    #[wasm_bindgen(js_name = listStateNames)]
    pub fn list_state_names(&self) -> Vec<String> {
        list_state_names(&self.model)
    }

    /// Returns the findings of strings that are simulated from the display automaton.
    #[wasm_bindgen(js_name = simulateFindings)]
    pub fn simulate_findings(&self, max_count: usize) -> JsResult<Ts<Findings>> {
        to_js(&simulate_findings(&self.model, max_count)?)
    }

    /// Returns the intervals of the display automaton. It fails with `missing-counts` if its weights are not counts.
    #[wasm_bindgen(js_name = listArcs)]
    pub fn list_arcs(&self, level: f64) -> JsResult<Ts<ArcTable>> {
        to_js(&ArcTable::from_weights(self.model.mixture.display_automaton(), &self.model.alphabet, level)?)
    }

    /// Compares `sample` with strings that are simulated from this model's display automaton, and from `full`.
    #[wasm_bindgen(js_name = checkModel)]
    pub fn check_model(
        &self,
        full: &ModelHandle,
        sample: &SampleHandle,
        seed: u32,
    ) -> JsResult<Ts<CheckReport>> {
        to_js(&CheckReport::new(&self.model, &full.model, &sample.sample, seed))
    }

    /// Finds the path of every row of `sample` in the display automaton.
    #[wasm_bindgen(js_name = traceCases)]
    pub fn trace_cases(&self, sample: &SampleHandle) -> JsResult<CasePathsHandle> {
        let (model, sample) = (self.model.clone(), sample.sample.clone());
        let paths = CasePaths::new(model.mixture.display_automaton(), &sample.encode_rows(&model.alphabet))?;
        Ok(CasePathsHandle { model, sample, paths })
    }
}

impl ModelHandle {
    fn compute_batch(&self, prefixes: &SampleHandle, max_count: usize) -> crate::Result<BatchPrediction> {
        let alphabet = &self.model.alphabet;
        BatchPrediction::new(self.predictor(), alphabet, &prefixes.sample.encode_rows(alphabet), max_count)
    }
}

#[wasm_bindgen]
impl SampleHandle {
    /// Returns the symbols and the columns by which the sample can be filtered, recoded or grouped.
    #[wasm_bindgen(js_name = listFields)]
    pub fn list_fields(&self) -> JsResult<Ts<SampleFields>> {
        to_js(&SampleFields::from_sample(&self.sample))
    }

    /// Runs the two-sample test on two groups of the rows.
    #[wasm_bindgen(js_name = testGroups)]
    pub fn test_groups(
        &self,
        definition: Ts<GroupDefinition>,
        permutation_count: Option<u32>,
        seed: u32,
    ) -> JsResult<Ts<TwoSampleTest>> {
        let split = GroupSplit::new(&self.sample, &definition.to_rust()?)?;
        to_js(&split.run_two_sample_test(&self.sample, permutation_count, seed)?)
    }
}

/// Selects rows of a sample.
#[derive(Default, Deserialize, Tsify)]
#[serde(default)]
pub struct CaseQuery {
    /// The part of the automaton that a row's path must contain. By default, all rows are selected.
    through: Option<PathElement>,
    /// Text that a row's id must contain.
    search: String,
}

/// The paths of a sample's rows in a model's display automaton.
#[wasm_bindgen]
pub struct CasePathsHandle {
    model: Model,
    sample: Arc<Sample>,
    paths: CasePaths,
}

impl CasePathsHandle {
    fn automaton(&self) -> &Automaton {
        self.model.mixture.display_automaton()
    }

    fn build_comparison(&self, definition: Ts<GroupDefinition>) -> JsResult<GroupComparison> {
        let split = GroupSplit::new(&self.sample, &definition.to_rust()?)?;
        Ok(GroupComparison::new(&self.model.alphabet, &self.sample, &self.paths, &split))
    }

    fn select_rows(&self, query: Ts<CaseQuery>) -> JsResult<Vec<usize>> {
        let CaseQuery { through, search } = query.to_rust()?;
        let mut row_indices = self.paths.find_rows(self.automaton(), through)?;
        search_rows(&self.sample, &mut row_indices, &search);
        Ok(row_indices)
    }
}

#[wasm_bindgen]
impl CasePathsHandle {
    #[wasm_bindgen(js_name = listFindings)]
    pub fn list_findings(&self, max_count: usize) -> JsResult<Ts<Findings>> {
        to_js(&Findings::new(self.automaton(), &self.model.alphabet, &self.paths, max_count))
    }

    /// Returns the first `max_count` rows that match `query`.
    #[wasm_bindgen(js_name = listCases, unchecked_return_type = "CaseList")]
    pub fn list_cases(&self, query: Ts<CaseQuery>, max_count: usize) -> JsResult<JsValue> {
        Ok(to_js(&CaseList::new(&self.sample, &self.paths, &self.select_rows(query)?, max_count))?.into())
    }

    /// Returns the row with the number `row`, counted from 1, or `undefined` if there is none.
    #[wasm_bindgen(js_name = getCase, unchecked_return_type = "Case | undefined")]
    pub fn get_case(&self, row: usize) -> JsResult<JsValue> {
        if !(1..=self.sample.rows.len()).contains(&row) {
            return Ok(JsValue::UNDEFINED);
        }
        Ok(to_js(&Case::new(&self.sample, &self.paths, row - 1))?.into())
    }

    /// Returns all rows that match `query` as a CSV file.
    #[wasm_bindgen(js_name = exportCases)]
    pub fn export_cases(&self, query: Ts<CaseQuery>) -> JsResult<Vec<u8>> {
        let (row_indices, mut csv) = (self.select_rows(query)?, Vec::new());
        write_cases(
            &self.sample,
            &self.paths,
            &row_indices,
            &mut TableWriter::new(&mut csv, TableDialect::Csv),
        )?;
        Ok(csv)
    }

    #[wasm_bindgen(js_name = compareGroups)]
    pub fn compare_groups(&self, definition: Ts<GroupDefinition>) -> JsResult<Ts<GroupComparison>> {
        to_js(&self.build_comparison(definition)?)
    }

    /// Draws the automaton, with the edges that differ significantly between the groups in colour.
    #[wasm_bindgen(js_name = drawGroups)]
    pub fn draw_groups(
        &self,
        definition: Ts<GroupDefinition>,
        format: Ts<FigureFormat>,
    ) -> JsResult<Ts<ExportedModel>> {
        to_js(&export_group_figure(&self.model, &self.build_comparison(definition)?, format.to_rust()?))
    }

    /// Returns intervals from the steps of these paths.
    #[wasm_bindgen(js_name = listArcs)]
    pub fn list_arcs(&self, level: f64) -> JsResult<Ts<ArcTable>> {
        to_js(&ArcTable::from_paths(self.automaton(), &self.model.alphabet, &self.paths, level)?)
    }
}
