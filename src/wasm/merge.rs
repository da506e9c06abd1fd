//! The JavaScript bindings of `MergeReplay`.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::export::merge_decisions::{export_decisions_csv, export_decisions_latex};
use crate::learn::core::settings::Settings;
use crate::view::graph::query::{GraphQuery, GraphResponse};
use crate::view::merge_replay::folded_pair::FoldedPair;
use crate::view::merge_replay::replay::{DecisionKind, MergeReplay, ReplayCursor};
use crate::view::merge_replay::report::StepReport;
use crate::view::merge_replay::timeline::{StepSummary, Timeline};
use crate::wasm::interop::{JsResult, to_js};
use crate::wasm::sample::SampleHandle;

#[wasm_bindgen]
pub struct ReplayHandle(MergeReplay);

#[derive(Serialize, Tsify)]
pub struct StepSummaries(Vec<StepSummary>);

#[wasm_bindgen(js_name = replayMerges)]
pub fn replay_merges(sample: &SampleHandle, learner: &str, settings: Ts<Settings>) -> JsResult<ReplayHandle> {
    Ok(ReplayHandle(MergeReplay::record(sample.corpus(), learner, &settings.to_rust()?)?))
}

#[wasm_bindgen]
impl ReplayHandle {
    #[wasm_bindgen(js_name = buildTimeline)]
    pub fn build_timeline(&self) -> JsResult<Ts<Timeline>> {
        to_js(&self.0.build_timeline())
    }

    #[wasm_bindgen(js_name = summarizeSteps)]
    pub fn summarize_steps(&self, first_step: usize, max_count: usize) -> JsResult<Ts<StepSummaries>> {
        to_js(&StepSummaries(self.0.summarize_steps(first_step, max_count)))
    }

    #[wasm_bindgen(js_name = findNextStep)]
    pub fn find_next_step(&self, step: usize, kind: Ts<DecisionKind>) -> JsResult<Option<usize>> {
        Ok(self.0.find_next_step(step, kind.to_rust()?))
    }

    #[wasm_bindgen(js_name = reportStep)]
    pub fn report_step(&mut self, step: u32) -> JsResult<Ts<StepReport>> {
        to_js(&self.0.report_step(step)?)
    }

    #[wasm_bindgen(js_name = describeFoldedPair)]
    pub fn describe_folded_pair(&mut self, step: u32, pair_index: u32) -> JsResult<Ts<FoldedPair>> {
        to_js(&self.0.describe_folded_pair(step, pair_index)?)
    }

    #[wasm_bindgen(js_name = queryGraph)]
    pub fn query_graph(
        &mut self,
        cursor: Ts<ReplayCursor>,
        query: Ts<GraphQuery>,
    ) -> JsResult<Ts<GraphResponse>> {
        to_js(&self.0.query_graph(cursor.to_rust()?, &query.to_rust()?))
    }

    #[wasm_bindgen(js_name = addOverrule)]
    pub fn add_overrule(&self, step: u32, red_index: Option<u32>) -> JsResult<String> {
        Ok(self.0.add_overrule(step, red_index)?)
    }

    #[wasm_bindgen(js_name = removeOverrules)]
    pub fn remove_overrules(&self, step: u32) -> JsResult<String> {
        Ok(self.0.remove_overrules(step)?)
    }

    #[wasm_bindgen(js_name = exportCsv)]
    pub fn export_csv(&mut self) -> JsResult<Vec<u8>> {
        Ok(export_decisions_csv(&mut self.0)?)
    }

    #[wasm_bindgen(js_name = exportLatex)]
    pub fn export_latex(&mut self) -> JsResult<String> {
        Ok(export_decisions_latex(&mut self.0)?)
    }
}
