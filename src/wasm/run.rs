//! The handle of a run, for the coordinator, and the handle of its workspace, for the workers that execute its jobs.

use js_sys::Uint8Array;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::learn::core::event::RunEvent;
use crate::learn::core::task::Job;
use crate::learn::core::task::JobOutput;
use crate::learn::core::task::Workspace;
use crate::learn::dispatch::execute_job;
use crate::run::checkpoint::{CheckpointRecorder, RecordedRound};
use crate::run::config::Recipe;
use crate::run::driver::Run;
use crate::wasm::interop::JsResult;
use crate::wasm::interop::to_js;
use crate::wasm::model;
use crate::wasm::sample::SampleHandle;

#[wasm_bindgen]
pub struct RunHandle {
    run: Run,
    /// The task kind of the current round's jobs.
    task_kind: u8,
    /// `None` unless checkpoints are enabled.
    recorder: Option<CheckpointRecorder>,
}

#[wasm_bindgen]
impl SampleHandle {
    /// Estimates the CPU time of a run, in seconds summed over all workers.
    #[wasm_bindgen(js_name = estimateSeconds)]
    pub fn estimate_seconds(&self, recipe: Ts<Recipe>) -> JsResult<f64> {
        Ok(recipe.to_rust()?.estimate_seconds(self.corpus())?)
    }

    #[wasm_bindgen(js_name = startRun)]
    pub fn start_run(&self, recipe: Ts<Recipe>) -> JsResult<RunHandle> {
        let run = Run::start(self.corpus().clone(), &recipe.to_rust()?)?;
        Ok(RunHandle { run, task_kind: 0, recorder: None })
    }
}

#[wasm_bindgen]
impl RunHandle {
    #[wasm_bindgen(js_name = serializeWorkspace)]
    pub fn serialize_workspace(&self) -> Vec<u8> {
        self.run.workspace().to_bytes()
    }

    #[wasm_bindgen(js_name = isFinished)]
    pub fn is_finished(&self) -> bool {
        self.run.is_finished()
    }

    #[wasm_bindgen(js_name = takeJobs)]
    pub fn take_jobs(&mut self) -> Vec<Uint8Array> {
        let jobs = self.run.take_jobs();
        self.task_kind = jobs.first().map_or(0, Job::kind);
        jobs.into_iter().map(|job| job.0.as_slice().into()).collect()
    }

    #[wasm_bindgen(js_name = completeRound)]
    pub fn complete_round(&mut self, outputs: Vec<Uint8Array>) -> JsResult<()> {
        let copy_outputs = || outputs.iter().map(|bytes| JobOutput(bytes.to_vec())).collect();
        self.run.complete_round(copy_outputs())?;
        if let Some(recorder) = self.recorder.as_mut().filter(|_| !self.run.is_finished()) {
            recorder.record_round(RecordedRound { task_kind: self.task_kind, outputs: copy_outputs() });
        }
        Ok(())
    }

    /// Starts or stops recording rounds. Recording must start before the first round.
    #[wasm_bindgen(js_name = setCheckpointsEnabled)]
    pub fn set_checkpoints_enabled(&mut self, is_enabled: bool) {
        self.recorder = is_enabled.then(CheckpointRecorder::default);
    }

    /// Returns the checkpoint's next segment and its last round, or `undefined` if no round has been recorded.
    #[wasm_bindgen(js_name = takeCheckpointUpdate)]
    pub fn take_checkpoint_update(&mut self) -> Option<Vec<Uint8Array>> {
        let update = self.recorder.as_mut()?.take_update()?;
        Some(vec![update.segment.as_slice().into(), update.last_round.as_slice().into()])
    }

    /// Advances a new run to a checkpoint that this engine version recorded, and enables checkpoints.
    #[wasm_bindgen(js_name = replayCheckpoint)]
    pub fn replay_checkpoint(&mut self, segments: Vec<Uint8Array>, last_round: &[u8]) -> JsResult<()> {
        let segments = segments.iter().map(Uint8Array::to_vec);
        self.recorder = Some(CheckpointRecorder::replay(&mut self.run, segments, last_round)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = takeEvents, unchecked_return_type = "RunEvent[]")]
    pub fn take_events(&mut self) -> JsResult<Vec<Ts<RunEvent>>> {
        self.run.take_events().iter().map(to_js).collect()
    }

    pub fn progress(&self) -> f64 {
        self.run.progress()
    }

    pub fn recipe(&self) -> JsResult<Ts<Recipe>> {
        to_js(&self.run.recipe())
    }

    #[wasm_bindgen(js_name = serializeModel)]
    pub fn serialize_model(&self) -> Option<Vec<u8>> {
        self.run.model().as_ref().map(model::pack_model)
    }
}

#[wasm_bindgen]
pub struct WorkspaceHandle {
    workspace: Workspace,
}

#[wasm_bindgen]
impl WorkspaceHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> WorkspaceHandle {
        WorkspaceHandle { workspace: Workspace::from_bytes(bytes) }
    }

    #[wasm_bindgen(js_name = executeJob)]
    pub fn execute_job(&self, job: Vec<u8>) -> Vec<u8> {
        execute_job(&self.workspace, &Job(job)).0
    }
}
