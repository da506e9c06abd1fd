//! Confidence intervals for the probabilities of an automaton's transitions and stops.

use crate::Result;
use crate::error::analysis::AnalysisError;
use crate::learn::core::normal::compute_upper_quantile;

pub const DEFAULT_LEVEL: f64 = 0.95;
/// Up to this count, the bound towards 0 is the one-sided Poisson bound.
const MAX_POISSON_COUNT: usize = 3;

/// Computes Wilson score intervals for a binomial proportion. For counts of 1 to 3, where Wilson's lower bound is too
/// high, it uses the modification of Brown, Cai and DasGupta (2001), and likewise for the upper bound.
pub(crate) struct IntervalEstimator {
    quantile: f64,
    /// The lower bound on a Poisson mean after 1, 2 and 3 occurrences.
    poisson_bounds: [f64; MAX_POISSON_COUNT],
}

impl IntervalEstimator {
    pub fn new(level: f64) -> Result<Self> {
        if !(level > 0.0 && level < 1.0) {
            return Err(AnalysisError::InvalidLevel { level }.into());
        }
        Ok(IntervalEstimator {
            quantile: compute_upper_quantile((1.0 - level) / 2.0),
            poisson_bounds: std::array::from_fn(|index| find_poisson_bound(index + 1, level)),
        })
    }

    /// Returns the interval for an event that occurred `count` times in `total` visits, where `total` is positive.
    pub fn compute_interval(&self, count: f64, total: f64) -> (f64, f64) {
        (self.compute_lower_bound(count, total), 1.0 - self.compute_lower_bound(total - count, total))
    }

    fn compute_lower_bound(&self, count: f64, total: f64) -> f64 {
        if count < 1.0 {
            return 0.0;
        }
        let squared_quantile = self.quantile * self.quantile;
        let radius = self.quantile * (count * (total - count) / total + squared_quantile / 4.0).sqrt();
        let wilson_bound = (count + squared_quantile / 2.0 - radius) / (total + squared_quantile);
        self.poisson_bounds
            .get(count as usize - 1)
            .map_or(wilson_bound, |mean| wilson_bound.min(mean / total))
    }
}

/// Finds by bisection the Poisson mean at which fewer than `count` occurrences have the probability `level`.
fn find_poisson_bound(count: usize, level: f64) -> f64 {
    let (mut low, mut high) = (0.0, 100.0);
    for _ in 0..60 {
        let mean: f64 = (low + high) / 2.0;
        let series = (1..count).rev().fold(1.0, |sum, index| 1.0 + sum * mean / index as f64);
        *(if series * libm::exp(-mean) > level { &mut low } else { &mut high }) = mean;
    }
    low
}
