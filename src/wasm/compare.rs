//! Comparing learners, two models, and two samples.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::analysis::learner_comparison::LearnerComparison;
use crate::analysis::learner_comparison::LearnerScore;
use crate::analysis::two_sample_test::DEFAULT_PERMUTATION_COUNT;
use crate::analysis::two_sample_test::TwoSampleTest;
use crate::analysis::two_sample_test::run_two_sample_test;
use crate::evaluation::distance::{Distances, compute_distances};
use crate::sample::options::ReadOptions;
use crate::sample::table::Sample;
use crate::view::histogram::build_histogram;
use crate::wasm::interop::JsResult;
use crate::wasm::interop::to_js;
use crate::wasm::model::ModelHandle;
use crate::wasm::sample::SampleHandle;

#[wasm_bindgen]
pub struct LearnerComparisonHandle {
    comparison: LearnerComparison,
}

#[derive(Serialize, Tsify)]
pub struct SampleComparison {
    test: TwoSampleTest,
    /// The histogram of the statistic over the permutations.
    histogram: Vec<(f64, f64)>,
}

#[wasm_bindgen(js_name = listDefaultLearners)]
pub fn list_default_learners() -> Vec<String> {
    LearnerComparison::list_default_learners().map(|learner| learner.name.into()).collect()
}

#[wasm_bindgen]
impl SampleHandle {
    #[wasm_bindgen(js_name = createLearnerComparison)]
    pub fn create_learner_comparison(&self, seed: u32) -> JsResult<LearnerComparisonHandle> {
        Ok(LearnerComparisonHandle { comparison: LearnerComparison::new(self.corpus(), seed)? })
    }

    /// Reads a second sample, tokenised in the same way as this one.
    #[wasm_bindgen(js_name = readSecondSample)]
    pub fn read_second_sample(&self, bytes: &[u8], options: Ts<ReadOptions>) -> JsResult<SampleHandle> {
        Ok(Sample::read_for(bytes, &options.to_rust()?, &self.sample.alphabet)?.into())
    }

    #[wasm_bindgen(js_name = runTwoSampleTest)]
    pub fn run_two_sample_test(&self, other: &SampleHandle, seed: u32) -> JsResult<Ts<SampleComparison>> {
        let test = run_two_sample_test(&self.sample, &other.sample, DEFAULT_PERMUTATION_COUNT, seed)?;
        let histogram =
            build_histogram(&test.null_statistics.iter().map(|&value| (value, 1.0)).collect::<Vec<_>>());
        to_js(&SampleComparison { test, histogram })
    }
}

#[wasm_bindgen]
impl LearnerComparisonHandle {
    #[wasm_bindgen(js_name = describeSplit)]
    pub fn describe_split(&self) -> String {
        self.comparison.describe_split()
    }

    /// Returns a handle on `sample` whose runs use only the training data.
    #[wasm_bindgen(js_name = getTrainingSample)]
    pub fn get_training_sample(&self, sample: &SampleHandle) -> SampleHandle {
        sample.with_corpus(self.comparison.training.clone())
    }

    /// Returns a copy of `model` whose held-out fit is its score in this comparison.
    #[wasm_bindgen(js_name = attachHeldOutFit)]
    pub fn attach_held_out_fit(&self, model: &ModelHandle) -> ModelHandle {
        self.comparison.attach_held_out_fit(&model.model).into()
    }

    #[wasm_bindgen(js_name = evaluateModel)]
    pub fn evaluate_model(&self, model: &ModelHandle) -> JsResult<Ts<LearnerScore>> {
        to_js(&self.comparison.evaluate_model(&model.model))
    }
}

#[wasm_bindgen]
impl ModelHandle {
    #[wasm_bindgen(js_name = computeDistances)]
    pub fn compute_distances(&self, other: &ModelHandle, seed: u32) -> JsResult<Ts<Distances>> {
        to_js(&compute_distances(&self.model, &other.model, seed)?)
    }
}
