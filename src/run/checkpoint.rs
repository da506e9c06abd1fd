//! Records the outputs of a run's rounds, so that the run can be resumed in another process.
//!
//! A plan is not serialisable, but it is deterministic in the outputs of its jobs. Passing the recorded outputs to a
//! new plan therefore restores its state without executing any job.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::learn::core::task::JobOutput;
use crate::learn::dispatch::trim_output;
use crate::run::driver::Run;

/// The outputs of one round, whose jobs all have the same task kind.
#[derive(Serialize, Deserialize)]
pub(crate) struct RecordedRound {
    pub task_kind: u8,
    pub outputs: Vec<JobOutput>,
}

/// The change to a checkpoint. A checkpoint consists of all `segment`s so far and the latest `last_round`.
///
/// The encoding is unversioned, so only the engine version that wrote it may replay it.
pub(crate) struct CheckpointUpdate {
    /// The rounds before the last one that no earlier segment contains, with their outputs trimmed.
    pub segment: Vec<u8>,
    /// The last round, with its complete outputs.
    pub last_round: Vec<u8>,
}

#[derive(Default)]
pub(crate) struct CheckpointRecorder {
    /// The rounds that are not in a segment yet.
    rounds: Vec<RecordedRound>,
}

impl CheckpointRecorder {
    pub fn record_round(&mut self, round: RecordedRound) {
        self.rounds.push(round);
    }

    /// Returns `None` before the first round.
    pub fn take_update(&mut self) -> Option<CheckpointUpdate> {
        let mut earlier_rounds: Vec<_> = self.rounds.drain(..self.rounds.len().checked_sub(1)?).collect();
        for RecordedRound { task_kind, outputs } in &mut earlier_rounds {
            outputs.iter_mut().for_each(|output| trim_output(*task_kind, output));
        }
        Some(CheckpointUpdate {
            segment: encode_rounds(&earlier_rounds),
            last_round: encode_rounds(&self.rounds),
        })
    }

    /// Advances `run`, which has not completed any round, to the checkpoint. Returns a recorder that continues it.
    ///
    /// The events of the replayed rounds are discarded, because trimmed outputs do not reproduce them.
    pub fn replay(run: &mut Run, segments: impl Iterator<Item = Vec<u8>>, last_round: &[u8]) -> Result<Self> {
        let earlier_rounds = segments.flat_map(|segment| decode_rounds(&segment));
        for round in earlier_rounds.chain(decode_rounds(last_round)) {
            run.complete_round(round.outputs)?;
            run.take_events();
        }
        Ok(CheckpointRecorder { rounds: decode_rounds(last_round) })
    }
}

fn encode_rounds(rounds: &[RecordedRound]) -> Vec<u8> {
    let bytes = postcard::to_vec(rounds).expect("outputs are plain bytes");
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&bytes).and_then(|()| encoder.finish()).expect("writing to memory does not fail")
}

fn decode_rounds(compressed: &[u8]) -> Vec<RecordedRound> {
    let mut bytes = Vec::new();
    DeflateDecoder::new(compressed).read_to_end(&mut bytes).expect("this engine encoded the checkpoint");
    postcard::from_bytes(&bytes).expect("this engine encoded the checkpoint")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::catalog::Example;
    use crate::learn::dispatch::execute_job;
    use crate::run::config::Recipe;

    /// Executes one round, and adds it to `recorder`.
    fn record_step(run: &mut Run, recorder: &mut CheckpointRecorder) {
        let (jobs, workspace) = (run.take_jobs(), run.workspace());
        let outputs: Vec<_> = jobs.iter().map(|job| execute_job(&workspace, job)).collect();
        recorder.record_round(RecordedRound { task_kind: jobs[0].kind(), outputs: outputs.clone() });
        run.complete_round(outputs).unwrap();
    }

    #[test]
    fn a_run_that_is_replayed_after_every_round_has_the_same_models_and_events() {
        let corpus = Example::from_id("textbook").unwrap().corpus();
        let gibbs_recipe =
            Recipe::new("gibbs").with("states", 2).with("chains", 2).with("burn-in", 4).with("thin", 2);
        let recipes = [
            gibbs_recipe.clone().with("sweeps", 12),
            gibbs_recipe
                .with("sweeps", 6)
                .with("chains", 1)
                .with("search", "cross-validation")
                .with("folds", 2),
            Recipe::new("baum-welch").with("states", 2).with("iterations", 6),
            Recipe::new("alergia"),
        ];
        for recipe in recipes {
            let start_run = || Run::start(corpus.clone(), &recipe).unwrap();
            let (mut expected_run, mut actual_run) = (start_run(), start_run());
            let (mut recorder, mut segments) = (CheckpointRecorder::default(), Vec::new());
            assert!(recorder.take_update().is_none());
            while !expected_run.is_finished() {
                expected_run.step().unwrap();
                record_step(&mut actual_run, &mut recorder);
                assert_eq!(actual_run.take_events(), expected_run.take_events(), "{recipe:?}");
                let update = recorder.take_update().unwrap();
                segments.push(update.segment);
                actual_run = start_run();
                recorder =
                    CheckpointRecorder::replay(&mut actual_run, segments.iter().cloned(), &update.last_round)
                        .unwrap();
                assert_eq!(
                    (actual_run.model(), actual_run.progress()),
                    (expected_run.model(), expected_run.progress())
                );
            }
            assert!(actual_run.is_finished());
        }
    }

    #[test]
    fn a_gibbs_segment_omits_the_hidden_states() {
        let corpus = Example::from_id("textbook").unwrap().corpus();
        let recipe =
            Recipe::new("gibbs").with("states", 8).with("sweeps", 40).with("burn-in", 30).with("thin", 5);
        let (mut run, mut recorder) = (Run::start(corpus, &recipe).unwrap(), CheckpointRecorder::default());
        record_step(&mut run, &mut recorder);
        record_step(&mut run, &mut recorder);
        let update = recorder.take_update().unwrap();
        assert!(2 * update.segment.len() < update.last_round.len(), "{} bytes", update.segment.len());
    }
}
