//! The `held_out` object of a model file. Keys that version 0.1.0 did not write are optional.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::automaton::count_profile::{Balance, CountProfile, CountVector};
use crate::automaton::model::{AnomalyCalibration, CountCalibration, HeldOutSummary, ThresholdCandidate};
use crate::error::model_file::ModelFileError;
use crate::sample::alphabet::Symbol;

#[derive(Serialize, Deserialize)]
pub(crate) struct HeldOutFile {
    #[serde(rename = "strings")]
    string_count: u64,
    /// `None` represents infinity, which JSON cannot express.
    bits_per_symbol: Option<f64>,
    anomaly_allowance: f64,
    /// Candidate thresholds, each with the number of held-out strings that score above it.
    #[serde(rename = "anomaly_cuts")]
    anomaly_thresholds: Vec<(f64, u64)>,
    /// It is omitted if it equals `string_count`.
    #[serde(rename = "independent_strings", default, skip_serializing_if = "Option::is_none")]
    independent_count: Option<f64>,
    #[serde(rename = "block_symbols", default, skip_serializing_if = "Option::is_none")]
    block_symbol_count: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    first_fold_bits: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    member_bits: Vec<Option<f64>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    anomaly_counts: Option<CountsFile>,
}

#[derive(Serialize, Deserialize)]
struct CountsFile {
    #[serde(rename = "strings")]
    string_count: u64,
    vectors: Vec<(CountVector, u64)>,
    #[serde(rename = "mismatches")]
    mismatch_counts: Vec<u64>,
    balances: Vec<(Symbol, Symbol, u64)>,
    scale: Vec<(f64, f64)>,
}

impl HeldOutFile {
    pub fn encode(summary: &HeldOutSummary) -> HeldOutFile {
        let calibration = &summary.anomaly_calibration;
        let encode_counts = |CountCalibration { profile, scale }: &CountCalibration| CountsFile {
            string_count: profile.string_count,
            vectors: profile.vectors.clone(),
            mismatch_counts: profile.mismatch_counts.clone(),
            balances: (profile.balances.iter())
                .map(|&Balance { symbols: [first, second], mismatch_count }| (first, second, mismatch_count))
                .collect(),
            scale: scale.clone(),
        };
        HeldOutFile {
            string_count: summary.string_count,
            bits_per_symbol: Some(summary.bits_per_symbol).filter(|bits| bits.is_finite()),
            anomaly_allowance: calibration.allowance,
            anomaly_thresholds: (calibration.candidates.iter())
                .map(|candidate| (candidate.score, candidate.higher_count))
                .collect(),
            independent_count: Some(calibration.independent_count)
                .filter(|&count| count != summary.string_count as f64),
            block_symbol_count: summary.block_symbol_count,
            first_fold_bits: summary.first_fold_bits,
            member_bits: summary.member_bits.clone(),
            anomaly_counts: calibration.counts.as_ref().map(encode_counts),
        }
    }

    pub fn decode(self, symbol_count: usize) -> Result<HeldOutSummary> {
        let independent_count = self.independent_count.unwrap_or(self.string_count as f64);
        if independent_count < 0.0 {
            return Err(ModelFileError::InvalidHeldOutKey { key: "independent_strings".into() }.into());
        }
        let candidates = self.anomaly_thresholds.into_iter();
        Ok(HeldOutSummary {
            string_count: self.string_count,
            block_symbol_count: self.block_symbol_count,
            bits_per_symbol: self.bits_per_symbol.unwrap_or(f64::INFINITY),
            first_fold_bits: self.first_fold_bits,
            member_bits: self.member_bits,
            anomaly_calibration: AnomalyCalibration {
                allowance: self.anomaly_allowance,
                candidates: candidates
                    .map(|(score, higher_count)| ThresholdCandidate { score, higher_count })
                    .collect(),
                independent_count,
                counts: self.anomaly_counts.map(|counts| counts.decode(symbol_count)).transpose()?,
            },
        })
    }
}

impl CountsFile {
    fn decode(self, symbol_count: usize) -> Result<CountCalibration> {
        let CountsFile { string_count, vectors, mismatch_counts, balances, scale } = self;
        let is_known = |symbol: Symbol| usize::from(symbol) < symbol_count;
        let is_valid_vector = |(vector, _): &(CountVector, u64)| {
            vector.is_sorted_by(|left, right| left.0 < right.0)
                && vector.iter().all(|&(symbol, count)| is_known(symbol) && count > 0)
        };
        let checks = [
            ("vectors", vectors.iter().all(is_valid_vector)),
            ("mismatches", vectors.is_empty() || mismatch_counts.len() == symbol_count),
            ("balances", balances.iter().all(|&(first, second, _)| is_known(first) && is_known(second))),
            (
                "scale",
                scale.is_sorted_by(|left, right| left.0 < right.0) && scale.iter().all(|point| point.0 > 0.0),
            ),
        ];
        if let Some((key, _)) = checks.iter().find(|(_, is_valid)| !is_valid) {
            return Err(ModelFileError::InvalidHeldOutKey { key: format!("anomaly_counts.{key}") }.into());
        }
        let balances = (balances.into_iter())
            .map(|(first, second, mismatch_count)| Balance { symbols: [first, second], mismatch_count })
            .collect();
        let profile = Arc::new(CountProfile { string_count, vectors, mismatch_counts, balances });
        Ok(CountCalibration { profile, scale })
    }
}
