//! Evaluation of all rows of a sample in batches, so that the caller can report progress and cancel.

use std::sync::Arc;

use crate::automaton::model::Model;
use crate::evaluation::count_distance::CountIndex;
use crate::evaluation::threshold::NullDistribution;
use crate::inference::event_probabilities::split_events_by_string;
use crate::inference::predictor::Predictor;
use crate::sample::alphabet::{Alphabet, Symbol};
use crate::sample::strings::Strings;
use crate::sample::table::Sample;

/// The number of multiplications per thread in one batch. It corresponds to about 0.1 seconds.
const BATCH_COST: u64 = 200_000_000;

/// The event probabilities of the rows of a sample that have been evaluated so far.
pub struct Scorer {
    pub(super) sample: Arc<Sample>,
    /// The model's alphabet.
    pub(super) alphabet: Alphabet,
    pub(super) predictor: Arc<Predictor>,
    pub(super) null_distribution: NullDistribution,
    pub(super) count_index: Option<CountIndex>,
    pub(super) is_training: bool,
    /// The sample's rows, encoded in the model's alphabet.
    pub(super) strings: Strings,
    /// The row indices in the order in which the rows are evaluated and stored in `probabilities`.
    evaluation_order: Vec<u32>,
    /// For each evaluated row, the index of its first event in `probabilities`.
    event_offsets: Vec<u32>,
    probabilities: Vec<f64>,
    scored_row_count: usize,
}

impl Scorer {
    /// `predictor` must have been built from the mixture of `model`.
    pub fn new(model: &Model, predictor: Arc<Predictor>, sample: Arc<Sample>) -> Scorer {
        let strings = sample.encode_rows(&model.alphabet);
        let mut rows: Vec<(&[Symbol], u32)> = strings.iter().map(|(string, _)| string).zip(0..).collect();
        predictor.sort_by_prefix(&mut rows);
        let null_distribution = NullDistribution::from_model(model, &predictor);
        let counts = null_distribution.calibration.counts.as_ref();
        Scorer {
            count_index: counts.map(|counts| CountIndex::new(counts.profile.clone())),
            evaluation_order: rows.into_iter().map(|(_, row_index)| row_index).collect(),
            event_offsets: vec![0; strings.len()],
            probabilities: Vec::with_capacity(strings.stored_event_count()),
            null_distribution,
            alphabet: model.alphabet.clone(),
            is_training: false,
            scored_row_count: 0,
            strings,
            predictor,
            sample,
        }
    }

    /// Sets whether the model was trained on this sample. If so, the rows are ranked against each other, and the
    /// highest-scoring fraction is flagged.
    pub fn with_training_sample(self, is_training: bool) -> Scorer {
        Scorer { is_training, ..self }
    }

    /// Evaluates the next batch of rows, and returns the completed fraction. It is 1 only when all rows are done.
    pub fn score_batch(&mut self) -> f64 {
        let start_offset = self.probabilities.len();
        let batch_event_count = (BATCH_COST * thread_count() / (self.predictor.step_cost() + 32)) as usize;
        let (mut batch, mut end_offset) = (Vec::new(), start_offset);
        while end_offset <= start_offset + batch_event_count
            && let Some(&row_index) = self.evaluation_order.get(self.scored_row_count)
        {
            let string = self.strings.string(row_index as usize);
            self.event_offsets[row_index as usize] = end_offset as u32;
            batch.push(string);
            end_offset += string.len() + 1;
            self.scored_row_count += 1;
        }
        self.probabilities.resize(end_offset, 0.0);
        let mut rows = split_events_by_string(batch.into_iter(), &mut self.probabilities[start_offset..]);
        cfg_select! {
            target_arch = "wasm32" => self.predictor.fill_rows(&mut rows),
            _ => {
                use rayon::prelude::*;
                let rows_per_thread = rows.len().div_ceil(thread_count() as usize).max(1);
                rows.par_chunks_mut(rows_per_thread).for_each(|rows| self.predictor.fill_rows(rows));
            }
        }
        (end_offset + 1) as f64 / (self.strings.stored_event_count() + 1) as f64
    }

    /// Returns the probabilities of the symbols of an evaluated row, followed by that of its stop if `includes_stop`.
    pub(super) fn event_probabilities(&self, row_index: usize, includes_stop: bool) -> &[f64] {
        let event_count = self.strings.string(row_index).len() + usize::from(includes_stop);
        &self.probabilities[self.event_offsets[row_index] as usize..][..event_count]
    }
}

fn thread_count() -> u64 {
    cfg_select! {
        target_arch = "wasm32" => 1,
        _ => rayon::current_num_threads() as u64,
    }
}
