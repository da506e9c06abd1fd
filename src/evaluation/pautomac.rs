//! The score of the PAutomaC competition.

use serde::Serialize;

use crate::Result;
use crate::error::query::QueryError;

/// The perplexity of a model on a test set, compared with that of the true model.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct PautomacScore {
    pub score: f64,
    /// The score of the true model, which is the lowest possible score.
    pub floor: f64,
    /// `score − floor`.
    pub gap: f64,
    /// `gap / floor`.
    pub excess: f64,
}

/// Scores a model's `log2_probabilities` of the test strings against their true probabilities in `solution`. Both
/// are first normalized over the test set.
pub fn compute_pautomac_score(log2_probabilities: &[f64], solution: &[f64]) -> Result<PautomacScore> {
    let (probability_count, row_count) = (solution.len(), log2_probabilities.len());
    if probability_count != row_count {
        return Err(QueryError::SolutionLengthMismatch { probability_count, row_count }.into());
    }
    let log2_solution: Vec<f64> = solution.iter().map(|&probability| libm::log2(probability)).collect();
    let floor = compute_perplexity(&log2_solution, solution);
    let score = compute_perplexity(log2_probabilities, solution);
    Ok(PautomacScore { score, floor, gap: score - floor, excess: (score - floor) / floor })
}

fn compute_perplexity(log2_probabilities: &[f64], solution: &[f64]) -> f64 {
    let log2_maximum = log2_probabilities.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if log2_maximum == f64::NEG_INFINITY {
        return f64::INFINITY;
    }
    let scaled_total: f64 = log2_probabilities.iter().map(|&log2| libm::exp2(log2 - log2_maximum)).sum();
    let (log2_total, true_total) = (log2_maximum + libm::log2(scaled_total), solution.iter().sum::<f64>());
    let pairs =
        log2_probabilities.iter().zip(solution).filter(|&(_, &true_probability)| true_probability > 0.0);
    libm::exp2(
        pairs.map(|(log2, true_probability)| true_probability / true_total * (log2_total - log2)).sum(),
    )
}
