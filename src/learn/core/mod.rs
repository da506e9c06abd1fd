//! What all learners share: settings, tasks, events and scores. It imports no learner.

pub(crate) mod context;
pub(crate) mod event;
pub(crate) mod event_sequence;
pub(crate) mod hidden_state_settings;
pub(crate) mod learner;
pub(crate) mod model_size;
pub(crate) mod normal;
pub(crate) mod sampler_event;
pub(crate) mod score;
pub(crate) mod settings;
pub(crate) mod task;
pub(crate) mod training_subsample;
