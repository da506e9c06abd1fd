//! The data in the events of the Gibbs sampler: draws, snapshots of hidden states, and convergence
//! diagnostics.
//!
//! The page stores these events, so the serialised names must not change.

use serde::{Deserialize, Serialize};

/// The statistics of one sample that do not depend on how its states are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Draw {
    /// The sweep after which the sample was taken, counted from 1.
    pub sweep: u32,
    /// log2 Pr(a, z) per symbol: the joint probability of the strings a and their hidden states z.
    pub log_probability: f64,
    /// The effective number of states: the exponential of the entropy of the visit distribution.
    pub states_in_use: f64,
}

/// A string, or a prefix of it, with its current hidden states. The path begins in the start state, 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct HiddenString {
    /// One entry per symbol.
    pub positions: Vec<HiddenPosition>,
    /// Whether the string continues after the last entry of `positions`.
    #[serde(rename = "cut")]
    pub is_truncated: bool,
}

/// A symbol, and the hidden state after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct HiddenPosition {
    /// The name of the symbol.
    pub symbol: String,
    /// The current hidden state after the symbol.
    pub state: u32,
    /// The states with the highest resampling probability, always including `state`, in ascending state
    /// order.
    pub candidates: Vec<StateWeight>,
}

/// The resampling weight of one candidate state k: g_k = `arc_in` × `arc_out` / `total`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct StateWeight {
    /// The candidate state k.
    pub state: u32,
    /// The count of the arc into the state, plus β.
    pub arc_in: f32,
    /// The count of the arc or stop out of the state, plus β. If it is the same arc as the incoming one, 1 is
    /// added.
    pub arc_out: f32,
    /// The state's visit count at all other positions, plus the sum of its pseudo-counts.
    pub total: f32,
    /// g_k divided by the sum of g over all states.
    pub probability: f32,
}

/// Whether the chains have converged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ConvergenceStatus {
    /// R-hat and the effective sample size meet their thresholds, with at least two chains.
    Converged,
    /// R-hat is too high, or the effective sample size is too low.
    NotConverged,
    /// The draws are too few or constant, or there is only one chain.
    #[serde(rename = "cannot-tell")]
    Inconclusive,
}

/// The convergence diagnostics of one quantity. Both are `None` if the draws are too few or constant.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ConvergenceDiagnostic {
    /// The display name of the quantity.
    pub quantity: String,
    /// The rank-normalised split R-hat.
    pub r_hat: Option<f64>,
    /// The bulk effective sample size, over all chains.
    pub effective_size: Option<f64>,
}

/// The convergence assessment of the draws after the burn-in.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Convergence {
    /// The overall result.
    pub status: ConvergenceStatus,
    /// An explanation of `status` for the user.
    pub text: String,
    /// One entry per monitored quantity.
    pub diagnostics: Vec<ConvergenceDiagnostic>,
}
