//! The search strategies, each of which is a short sequence of steps.

use serde::{Deserialize, Serialize};

use crate::automaton::pfa::Automaton;
use crate::learn::core::event::CandidateKind;
use crate::learn::core::model_size::MAX_MEMBER_SIZE;
use crate::learn::em::dense::{DenseParameters, Parameterization, Prior};

/// One step of a search.
#[derive(Clone, Copy, PartialEq)]
pub enum SearchStep {
    /// Splits the states.
    Split,
    /// Runs EM on minibatches of `batch_size` events, up to about a million events in total. The sampling
    /// noise helps it to escape shallow local optima.
    MinibatchEm { batch_size: usize },
    /// Runs `pass_count` passes of batch EM with momentum.
    BatchEm { pass_count: u32 },
    /// Merges the states that the sample does not distinguish.
    Merge,
}

/// The class of automata that a search considers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchStrategy {
    pub parameterization: Parameterization,
    /// A sparse search splits and prunes until every state and arc improves the penalised likelihood. A dense
    /// search keeps all arcs of a fixed number of states, which suits sources whose structure the sample does
    /// not identify.
    pub is_sparse: bool,
}

pub const SPARSE_PFA: SearchStrategy =
    SearchStrategy { parameterization: Parameterization::Free, is_sparse: true };
pub const SPARSE_HMM: SearchStrategy =
    SearchStrategy { parameterization: Parameterization::Tied, is_sparse: true };
pub const DENSE_PFA: SearchStrategy =
    SearchStrategy { parameterization: Parameterization::Free, is_sparse: false };
pub const DENSE_HMM: SearchStrategy =
    SearchStrategy { parameterization: Parameterization::Tied, is_sparse: false };

const PRUNING_STEPS: [SearchStep; 5] = [
    SearchStep::BatchEm { pass_count: 12 },
    SearchStep::Merge,
    SearchStep::BatchEm { pass_count: 2 },
    SearchStep::Merge,
    SearchStep::BatchEm { pass_count: 2 },
];

impl SearchStrategy {
    /// The prefix of the candidate's label. Model files store it, so changing it changes their digests.
    pub fn title(self) -> &'static str {
        match (self.is_sparse, self.parameterization) {
            (true, Parameterization::Free) => "Sparse PFA",
            (true, Parameterization::Tied) => "Sparse HMM",
            (false, Parameterization::Free) => "Dense PFA",
            (false, Parameterization::Tied) => "Dense HMM",
        }
    }

    pub fn kind(self) -> CandidateKind {
        match (self.is_sparse, self.parameterization) {
            (true, Parameterization::Free) => CandidateKind::SparsePfa,
            (true, Parameterization::Tied) => CandidateKind::SparseHmm,
            (false, Parameterization::Free) => CandidateKind::DensePfa,
            (false, Parameterization::Tied) => CandidateKind::DenseHmm,
        }
    }

    /// Returns the steps of one cycle. A search can produce a candidate at the end of each cycle.
    pub fn cycle_steps(self, is_first: bool) -> Vec<SearchStep> {
        let minibatch_em = SearchStep::MinibatchEm { batch_size: 3000 };
        match (self.is_sparse, is_first) {
            (true, true) => [minibatch_em].into_iter().chain(PRUNING_STEPS).collect(),
            (true, false) => [SearchStep::Split, minibatch_em].into_iter().chain(PRUNING_STEPS).collect(),
            (false, true) => {
                vec![
                    minibatch_em,
                    minibatch_em,
                    minibatch_em,
                    SearchStep::MinibatchEm { batch_size: 12_000 },
                    SearchStep::BatchEm { pass_count: 8 },
                ]
            }
            (false, false) => vec![SearchStep::BatchEm { pass_count: 25 }],
        }
    }

    /// Returns the steps that refit a member on the whole sample.
    pub fn refit_steps(self) -> Vec<SearchStep> {
        let batch_em = SearchStep::BatchEm { pass_count: 25 };
        if self.is_sparse {
            vec![
                batch_em,
                SearchStep::Merge,
                SearchStep::BatchEm { pass_count: 2 },
                SearchStep::Merge,
                batch_em,
            ]
        } else {
            vec![batch_em]
        }
    }

    /// Returns the prior for minibatch or batch EM. In a sparse search, the minibatch prior is stronger, so
    /// that unused arcs keep enough probability to be used again.
    pub fn prior(self, symbol_count: usize, is_minibatch: bool) -> Prior {
        let (arc, event) = match (self.is_sparse, is_minibatch) {
            (true, true) => (0.1, 0.3),
            (true, false) => (0.003, 0.003),
            (false, _) => (0.1, 0.5),
        };
        Prior { arc, event: f32::min(event, 10.0 / symbol_count as f32) }
    }

    /// The approximate amount that batch EM subtracts from each expected count, which drives redundant
    /// transitions to zero.
    pub fn discount(self) -> f32 {
        if self.is_sparse { 0.7 } else { 0.0 }
    }

    /// Builds the automaton of `counts`. It omits the arcs with the smallest counts if it would exceed
    /// `MAX_MEMBER_SIZE`, which requires a large alphabet.
    pub fn build_automaton(self, counts: &DenseParameters) -> Automaton {
        let smoothed_counts =
            (!self.is_sparse).then(|| counts.with_prior(self.prior(counts.symbol_count, false)));
        let (counts, reserve) = smoothed_counts.as_ref().map_or((counts, 0.2), |counts| (counts, 0.1));
        let min_counts = std::iter::successors(Some(0.01), |min_count| Some(3.0 * min_count));
        min_counts
            .map(|min_count| counts.to_automaton(min_count, Some(reserve)))
            .find(|automaton| automaton.size() <= MAX_MEMBER_SIZE)
            .expect("a large enough min_count omits every arc")
    }
}
