//! The most probable next events after each row of a sample.

use crate::Result;
use crate::error::analysis::AnalysisError;
use crate::inference::prediction::{NextEvent, list_next_events};
use crate::inference::predictor::{MixtureState, Predictor};
use crate::sample::alphabet::{Alphabet, Symbol};
use crate::sample::strings::Strings;

/// The limit on the total number of values in the mixture states that are kept for later prefixes.
const MAX_CACHED_VALUES: usize = 1 << 21;
/// The limit on the number of rows times the number of events per row.
const MAX_PREDICTED_EVENTS: u64 = 50_000_000;

/// The predictions for all rows. Equal rows share one prediction.
pub struct BatchPrediction {
    predictions: Vec<Vec<NextEvent>>,
    /// For each row, its index in `predictions`.
    prediction_indices: Vec<u32>,
}

impl BatchPrediction {
    /// Predicts at most `max_count` events after each of `prefixes`, whose symbols are those of `alphabet`.
    pub fn new(
        predictor: &Predictor,
        alphabet: &Alphabet,
        prefixes: &Strings,
        max_count: usize,
    ) -> Result<Self> {
        let event_count = prefixes.len() as u64 * max_count.min(alphabet.symbol_count() + 2) as u64;
        if event_count > MAX_PREDICTED_EVENTS {
            return Err(AnalysisError::TooManyPredictions { event_count, limit: MAX_PREDICTED_EVENTS }.into());
        }
        let (distinct_prefixes, prediction_indices) = prefixes.index_distinct();
        let mut rows: Vec<(&[Symbol], usize)> =
            distinct_prefixes.iter().map(|(prefix, _)| prefix).zip(0..).collect();
        rows.sort_unstable();
        let predict_chunk =
            |rows: &[(&[Symbol], usize)]| predict_sorted(predictor, alphabet, rows, max_count);
        let chunks: Vec<Vec<Vec<NextEvent>>> = cfg_select! {
            target_arch = "wasm32" => vec![predict_chunk(&rows)],
            _ => {{
                use rayon::prelude::*;
                let rows_per_thread = rows.len().div_ceil(rayon::current_num_threads()).max(1);
                rows.par_chunks(rows_per_thread).map(predict_chunk).collect()
            }}
        };
        let mut predictions = vec![Vec::new(); rows.len()];
        rows.iter().zip(chunks.into_iter().flatten()).for_each(|(row, events)| predictions[row.1] = events);
        Ok(BatchPrediction { predictions, prediction_indices })
    }

    /// Iterates over the events of each row, by descending probability. A prefix with probability 0 has none.
    pub fn iter_rows(&self) -> impl Iterator<Item = &[NextEvent]> {
        self.prediction_indices.iter().map(|&index| &self.predictions[index as usize][..])
    }
}

/// Predicts after each of the sorted `rows`, and evaluates a prefix that adjacent rows share only once.
fn predict_sorted(
    predictor: &Predictor,
    alphabet: &Alphabet,
    rows: &[(&[Symbol], usize)],
    max_count: usize,
) -> Vec<Vec<NextEvent>> {
    let mut states = vec![predictor.initial_state()];
    let max_depth = MAX_CACHED_VALUES / states[0].value_count();
    // Beyond `max_depth`, two states are used alternately.
    let get_index = |length: usize| if length <= max_depth { length } else { max_depth + 1 + length % 2 };
    let mut previous_prefix: &[Symbol] = &[];
    let mut predictions = Vec::with_capacity(rows.len());
    for &(prefix, _) in rows {
        let common_length = previous_prefix
            .iter()
            .zip(prefix)
            .take(max_depth)
            .take_while(|(left, right)| left == right)
            .count();
        states.resize_with(states.len().max(prefix.len().min(max_depth) + 3), MixtureState::default);
        for (length, &symbol) in prefix.iter().enumerate().skip(common_length) {
            let indices = [get_index(length), get_index(length + 1)];
            let [from, to] = states.get_disjoint_mut(indices).expect("consecutive indices are distinct");
            predictor.step_into(from, symbol, to);
        }
        predictions.push(list_next_events(predictor, &states[get_index(prefix.len())], alphabet, max_count));
        previous_prefix = prefix;
    }
    predictions
}
