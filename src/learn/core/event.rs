//! The events that a run emits to report its progress.

use serde::Serialize;

use crate::learn::core::sampler_event::{Convergence, Draw, HiddenString};

/// The held-out score of one candidate value of a setting.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct SearchPoint {
    pub value: f64,
    pub states: u32,
    pub held_out_bits: f64,
}

/// The method that produced a candidate of `auto`'s mixture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::VariantArray)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum CandidateKind {
    /// The default size of the `compact` learner.
    Compact,
    /// Bayesian merging with the default β.
    Merged,
    /// Bayesian merging with a lower β, which keeps more states.
    LowBetaMerged,
    /// A Kneser-Ney n-gram model.
    Ngram,
    /// A structure search over PFAs that splits and merges states.
    SparsePfa,
    /// A structure search over hidden Markov models that splits and merges states.
    SparseHmm,
    /// EM on a fully connected PFA.
    DensePfa,
    /// EM on a fully connected hidden Markov model.
    DenseHmm,
}

/// The weight and the score of a candidate member of `auto`'s mixture.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct MemberScore {
    /// A unique label that is stable across events, such as "Hidden Markov model 2".
    pub label: String,
    /// The method that produced the candidate. Events in stored work can lack this field.
    #[cfg_attr(feature = "wasm", tsify(optional))]
    pub kind: CandidateKind,
    pub states: u32,
    pub weight: f64,
    /// The score of this member alone.
    pub held_out_bits: f64,
    /// Whether this is the member that the page displays.
    pub drawn: bool,
}

/// A progress report from a run. Every `bits` value is per symbol, and a stop counts as one symbol.
///
/// The page stores these events with saved work, so the serialised names must not change.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum RunEvent {
    /// A description of the run's current phase.
    Phase { text: String },
    /// A message for the user, such as the estimated time of a long run or the reason why it ended.
    Notice { text: String },
    /// The held-out scores of a setting's candidate values. If `settled` is false, a later event replaces this one.
    Search { setting: String, points: Vec<SearchPoint>, chosen: f64, settled: bool },
    /// The schedule of the final Gibbs chains, emitted before they start.
    Schedule { sweeps: u32, burn_in: u32, chains: u32 },
    /// The chain with zero-based index `chain` has completed `sweep`. `held_out_bits` scores the mean of its kept
    /// samples, or its latest sample during the burn-in.
    Chain { chain: u32, sweep: u32, draws: Vec<Draw>, held_out_bits: Option<f64> },
    /// The held-out score of the average of all chains, which is the bold line in the paper's Figure 1.
    Average { sweep: u32, held_out_bits: f64 },
    /// The hidden states of a few strings in chain 0 at `sweep`. The page displays that chain's latest kept sample.
    Hidden { sweep: u32, strings: Vec<HiddenString> },
    /// The convergence diagnostics of the draws after the burn-in.
    Convergence { sweep: u32, verdict: Convergence },
    /// The Baum-Welch restart with zero-based index `restart` has completed a pass over the training strings.
    Iteration { restart: u32, iteration: u32, training_bits: f64, held_out_bits: Option<f64> },
    /// The current mixture of `auto`, with every candidate member. `work` is the used fraction of the budget.
    Standings { work: f64, held_out_bits: f64, switch: f64, members: Vec<MemberScore> },
}
