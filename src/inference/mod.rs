//! Probabilities, predictions, state paths and random strings from a model.

pub(crate) mod absorption;
pub(crate) mod batch_prediction;
pub(crate) mod deterministic;
pub(crate) mod event_probabilities;
pub(crate) mod explicit;
pub(crate) mod forward;
pub(crate) mod generation;
pub(crate) mod mixture_update;
pub(crate) mod nondeterministic;
pub(crate) mod outcomes;
pub(crate) mod prediction;
pub(crate) mod predictor;
pub(crate) mod simulation;
pub(crate) mod target_sample;
pub(crate) mod tokenized_string;
pub(crate) mod top_k;
pub(crate) mod viterbi;
