//! Display names for the kinds of candidate in `auto`'s mixture.
//!
//! Model files store the candidates' labels, so those cannot be reworded. These titles can.

use serde::Serialize;
use strum::VariantArray;

use crate::learn::core::event::CandidateKind;

/// A kind of candidate, with its title in a plot legend.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct CandidateKindInfo {
    pub kind: CandidateKind,
    pub title: &'static str,
}

pub fn list_candidate_kinds() -> Vec<CandidateKindInfo> {
    CandidateKind::VARIANTS.iter().map(|&kind| CandidateKindInfo { kind, title: get_title(kind) }).collect()
}

fn get_title(kind: CandidateKind) -> &'static str {
    match kind {
        CandidateKind::Compact => "Compact automaton",
        CandidateKind::Merged => "Merged automaton",
        CandidateKind::LowBetaMerged => "Merged at lower β",
        CandidateKind::Ngram => "Kneser-Ney n-gram",
        CandidateKind::SparsePfa => "Sparse PFA",
        CandidateKind::SparseHmm => "Sparse HMM",
        CandidateKind::DensePfa => "Dense PFA",
        CandidateKind::DenseHmm => "Dense HMM",
    }
}
