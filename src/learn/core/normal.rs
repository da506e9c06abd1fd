//! The standard normal distribution.

/// Returns the value that a standard normal variable exceeds with probability `alpha`. It uses bisection,
/// which remains accurate far into the tails.
pub(crate) fn compute_upper_quantile(alpha: f64) -> f64 {
    let (mut lower_bound, mut upper_bound) = (-40.0, 40.0);
    for _ in 0..60 {
        let midpoint: f64 = (lower_bound + upper_bound) / 2.0;
        let tail_probability = 0.5 * libm::erfc(midpoint / std::f64::consts::SQRT_2);
        *(if tail_probability > alpha { &mut lower_bound } else { &mut upper_bound }) = midpoint;
    }
    lower_bound
}
