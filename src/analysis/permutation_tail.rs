//! The tail probability of a sum over a random subset of fixed size, without enumerating or sampling subsets.
//!
//! It uses the double saddlepoint approximation with a continuity correction (Skovgaard, 1987). Unlike a normal
//! approximation, it stays accurate far into the tail for rare events and for groups of very different sizes.

const MAX_NEWTON_STEPS: usize = 100;
const MAX_STEP_HALVINGS: usize = 40;

/// `count` items that have the same `value`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueCount {
    pub value: f64,
    pub count: f64,
}

/// Returns the two-sided p-value of `sum`, which is the total of `subset_size` of the items in `values`.
///
/// The values of all items must add up to 0, and exchanging two items should change a sum by about 1 or more.
pub(crate) fn compute_permutation_p_value(values: &[ValueCount], subset_size: f64, sum: f64) -> f64 {
    let item_count: f64 = values.iter().map(|entry| entry.count).sum();
    let (fraction, corrected_sum) = (subset_size / item_count, sum.abs() - 0.5);
    if corrected_sum < 1e-6 {
        return 1.0;
    }
    // Items are included independently, with log-odds `prior_log_odds + intercept + slope · value`. The saddlepoint
    // is the intercept and the slope at which the expected size and sum are the observed ones.
    let prior_log_odds = libm::log(fraction / (1.0 - fraction));
    let iter_log_odds = |[intercept, slope]: [f64; 2]| {
        values.iter().map(move |entry| {
            let value = entry.value * sum.signum();
            (value, entry.count, prior_log_odds + intercept + slope * value)
        })
    };
    let compute_objective = |point: [f64; 2]| {
        let terms = iter_log_odds(point).map(|(_, count, log_odds)| {
            count * (compute_softplus(log_odds) - compute_softplus(prior_log_odds))
        });
        point[0] * subset_size + point[1] * corrected_sum - terms.sum::<f64>()
    };
    let (mut point, mut objective, mut determinant) = ([0.0; 2], 0.0, 0.0);
    for _ in 0..MAX_NEWTON_STEPS {
        let (mut gradient, mut moments) = ([subset_size, corrected_sum], [0.0; 3]);
        for (value, count, log_odds) in iter_log_odds(point) {
            let probability = 1.0 / (1.0 + libm::exp(-log_odds));
            let variance = count * probability * (1.0 - probability);
            gradient = [gradient[0] - count * probability, gradient[1] - count * probability * value];
            moments =
                [moments[0] + variance, moments[1] + variance * value, moments[2] + variance * value * value];
        }
        determinant = moments[0] * moments[2] - moments[1] * moments[1];
        let step = [
            (moments[2] * gradient[0] - moments[1] * gradient[1]) / determinant,
            (moments[0] * gradient[1] - moments[1] * gradient[0]) / determinant,
        ];
        let improvement = std::iter::successors(Some(1.0), |scale| Some(scale / 2.0))
            .take(MAX_STEP_HALVINGS)
            .map(|scale| [point[0] + scale * step[0], point[1] + scale * step[1]])
            .map(|candidate| (candidate, compute_objective(candidate)))
            .find(|candidate| candidate.1 >= objective);
        match improvement {
            Some(candidate) if candidate.1 > objective * (1.0 + 1e-12) => (point, objective) = candidate,
            _ => break,
        }
    }
    let signed_root = (2.0 * objective).sqrt();
    // The adjustment of the root is numerically unstable near the centre, where the p-value is large anyway.
    if signed_root < 0.05 {
        return 1.0;
    }
    let wald_statistic =
        2.0 * libm::sinh(point[1] / 2.0) * (determinant / (subset_size * (1.0 - fraction))).sqrt();
    let adjusted_root = signed_root + libm::log(wald_statistic / signed_root) / signed_root;
    libm::erfc(adjusted_root / std::f64::consts::SQRT_2).min(1.0)
}

/// Returns ln(1 + eˣ) without overflow.
fn compute_softplus(value: f64) -> f64 {
    value.max(0.0) + libm::log1p(libm::exp(-value.abs()))
}
