//! The model type that every learner produces and that every query and export takes.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::automaton::compact_series::CompactSeries;
use crate::automaton::count_profile::CountProfile;
use crate::automaton::pfa::Automaton;
use crate::sample::alphabet::Alphabet;

/// One automaton of a [`Mixture`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// A description such as "Gibbs chain 2". All samples of one chain have the same label.
    pub label: String,
    /// The initial weight in the mixture. It can be 0 for an automaton that is included only for display.
    pub weight: f64,
    /// The automaton.
    pub automaton: Arc<Automaton>,
}

/// A weighted average of automata. A single automaton is a mixture with one member.
///
/// The probability of the next event is the average of the members' probabilities under the current weights.
/// After each symbol, the weights are updated by Bayes' rule, and then moved the fraction `switch_rate` of the
/// way back to their initial values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mixture {
    /// The members, whose weights sum to 1.
    pub members: Vec<Member>,
    /// At 0, the probability of a string is the weighted mean of its probabilities under the members. At 1, every
    /// event is predicted with the initial weights.
    pub switch_rate: f64,
    /// The index of the display automaton: the member that the graph shows, and that diagrams export.
    pub display_index: usize,
}

impl Mixture {
    /// Creates a mixture whose only member is `automaton`.
    pub(crate) fn from_automaton(label: impl Into<String>, automaton: impl Into<Arc<Automaton>>) -> Self {
        let member = Member { label: label.into(), weight: 1.0, automaton: automaton.into() };
        Mixture { members: vec![member], switch_rate: 0.0, display_index: 0 }
    }

    /// Returns the number of members with a positive weight, which is reported as the size of the mixture.
    pub fn weighted_member_count(&self) -> usize {
        self.members.iter().filter(|member| member.weight > 0.0).count()
    }

    /// Returns the automaton of the member at `display_index`.
    pub fn display_automaton(&self) -> &Automaton {
        &self.members[self.display_index].automaton
    }
}

/// A learner's results on held-out strings, each scored by a model that was not trained on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldOutSummary {
    /// The number of held-out strings, including repeats.
    #[serde(rename = "strings")]
    pub string_count: u64,
    /// If the held-out strings are blocks of a few long strings, their total number of events.
    pub(crate) block_symbol_count: Option<u64>,
    /// If several folds were held out, the bits per symbol on the first, on which the compact automata are evaluated.
    pub(crate) first_fold_bits: Option<f64>,
    /// The bits per symbol of each member of the mixture by itself, where they were measured. It may be shorter than
    /// the list of members.
    pub(crate) member_bits: Vec<Option<f64>>,
    /// The mean surprisal per event, where each stop counts as a symbol. It is infinite if a string had
    /// probability 0.
    pub bits_per_symbol: f64,
    /// The distribution of the anomaly scores of the held-out strings.
    #[serde(rename = "anomalies")]
    pub(crate) anomaly_calibration: AnomalyCalibration,
}

/// The distribution of the anomaly scores of normal strings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AnomalyCalibration {
    /// The number of bits that the anomaly score subtracts for each event of a substring after its first event.
    pub allowance: f64,
    /// The candidate thresholds, in descending order of score.
    #[serde(rename = "cuts")]
    pub candidates: Vec<ThresholdCandidate>,
    /// The number of independent strings that the held-out strings are worth. It is lower than their number if they
    /// are overlapping windows or blocks of long strings.
    pub independent_count: f64,
    /// The part of the score that detects missing and surplus symbols, if the training sample supports it.
    pub counts: Option<CountCalibration>,
}

/// The normal symbol counts, and the conversion of a distance from them to an anomaly score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CountCalibration {
    pub profile: Arc<CountProfile>,
    /// Pairs of a distance and its score, in ascending order.
    pub scale: Vec<(f64, f64)>,
}

/// A possible threshold for the anomaly score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThresholdCandidate {
    /// The threshold, in bits.
    pub score: f64,
    /// An upper bound on the number of normal strings that scored higher than `score`.
    #[serde(rename = "above")]
    pub higher_count: u64,
}

/// The run that produced a model. It contains no path, time or thread count, so that identical runs produce
/// identical model files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The version of PFA Lab.
    pub engine: String,
    /// The name of the learner.
    pub learner: String,
    /// The value of every setting, including those that were selected on held-out strings.
    pub settings: BTreeMap<String, String>,
    /// The seed of the random number generator.
    pub seed: u32,
    /// The number of rounds that were completed.
    pub rounds: u32,
}

/// A probability distribution over strings, which was learned from a sample or imported from a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The symbol names, and the way in which text is split into symbols.
    pub alphabet: Alphabet,
    /// The automata that define the distribution.
    pub mixture: Mixture,
    /// The results on held-out strings, if any strings were held out.
    pub held_out: Option<HeldOutSummary>,
    /// The run that produced the model. It is `None` for a model that was imported from another program.
    pub provenance: Option<Provenance>,
    /// Small automata of every size for the same sample, if the learner found them. They do not affect the
    /// distribution.
    pub compact_series: Option<Arc<CompactSeries>>,
}
