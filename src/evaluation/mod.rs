//! How well a model fits strings: scores, anomalies, distances and classification metrics.

pub(crate) mod anomaly;
pub(crate) mod classification;
pub(crate) mod count_deviation;
pub(crate) mod count_distance;
pub(crate) mod count_fit;
pub(crate) mod distance;
pub(crate) mod held_out;
pub(crate) mod mixture_weights;
pub(crate) mod pautomac;
pub(crate) mod product;
pub(crate) mod scorer;
pub(crate) mod scores;
pub(crate) mod threshold;
