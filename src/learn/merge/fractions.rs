//! Replacement of relative frequencies by the simplest fractions within their confidence intervals (book,
//! section 16.4.3).

use crate::automaton::pfa::StateWeights;
use crate::learn::merge::options::compute_hoeffding_factor;

/// Returns the numerator and denominator of the positive fraction with the smallest denominator in
/// `low..=high`, by descending the Stern-Brocot tree.
fn find_simplest_fraction(low: f64, high: f64) -> (u64, u64) {
    let (mut left, mut right) = ((0, 1), (1, 0));
    loop {
        let mediant = (left.0 + right.0, left.1 + right.1);
        match mediant.0 as f64 / mediant.1 as f64 {
            value if value < low => left = mediant,
            value if value > high => right = mediant,
            _ => return mediant,
        }
    }
}

/// Replaces a state's counts by numerators over a common denominator, each within its Hoeffding interval at
/// confidence 1 − `delta`. An observed event keeps a positive probability. Returns the new total weight
/// divided by the old one.
pub(crate) fn simplify_weights(row: &mut StateWeights, delta: f64) -> f64 {
    let weights = row.transitions.iter_mut().map(|arc| &mut arc.weight).chain([&mut row.stop_weight]);
    let weights: Vec<&mut f64> = weights.filter(|weight| **weight > 0.0).collect();
    let visit_count: f64 = weights.iter().map(|weight| **weight).sum();
    if weights.is_empty() {
        return 1.0;
    }
    let radius = compute_hoeffding_factor(delta) / visit_count.sqrt();
    let frequencies: Vec<f64> = weights.iter().map(|weight| **weight / visit_count).collect();
    let numerators = find_simplest_numerators(&frequencies, radius)
        .unwrap_or_else(|| find_common_denominator_numerators(&frequencies, radius));
    for (weight, &numerator) in weights.into_iter().zip(&numerators) {
        *weight = numerator as f64;
    }
    numerators.iter().sum::<u64>() as f64 / visit_count
}

/// Finds the simplest fraction for each frequency independently. Returns their numerators over a common
/// denominator if the fractions sum to 1.
fn find_simplest_numerators(frequencies: &[f64], radius: f64) -> Option<Vec<u64>> {
    let fractions: Vec<_> = frequencies
        .iter()
        .map(|frequency| find_simplest_fraction(frequency - radius, frequency + radius))
        .collect();
    let compute_lcm = |common_multiple: u64, &(_, denominator): &(u64, u64)| {
        common_multiple.checked_mul(denominator / gcd(common_multiple, denominator))
    };
    let common_multiple =
        fractions.iter().try_fold(1, compute_lcm).filter(|&common_multiple| common_multiple < 1 << 40)?;
    let numerators: Vec<u64> =
        fractions.iter().map(|(numerator, denominator)| common_multiple / denominator * numerator).collect();
    (numerators.iter().sum::<u64>() == common_multiple).then_some(numerators)
}

/// Returns numerators over the smallest denominator for which every fraction lies in its interval.
fn find_common_denominator_numerators(frequencies: &[f64], radius: f64) -> Vec<u64> {
    let mut denominator = frequencies.len() as u64;
    loop {
        let scale = denominator as f64;
        let compute_min_numerator = |frequency: &f64| (((frequency - radius) * scale).ceil() as u64).max(1);
        let compute_max_numerator = |frequency: &f64| ((frequency + radius) * scale).floor() as u64;
        let min_total: u64 = frequencies.iter().map(compute_min_numerator).sum();
        let is_feasible = frequencies
            .iter()
            .all(|frequency| compute_min_numerator(frequency) <= compute_max_numerator(frequency));
        if is_feasible
            && (min_total..=frequencies.iter().map(compute_max_numerator).sum()).contains(&denominator)
        {
            let mut numerators: Vec<u64> = frequencies.iter().map(compute_min_numerator).collect();
            for _ in min_total..denominator {
                let compute_deficit = |index: &usize| frequencies[*index] * scale - numerators[*index] as f64;
                let candidates = (0..frequencies.len())
                    .filter(|&index| numerators[index] < compute_max_numerator(&frequencies[index]));
                let best_index =
                    candidates.max_by(|left, right| compute_deficit(left).total_cmp(&compute_deficit(right)));
                numerators[best_index.expect("the maximum numerators sum to at least the denominator")] += 1;
            }
            return numerators;
        }
        denominator = min_total.max(denominator + 1);
    }
}

fn gcd(mut left: u64, mut right: u64) -> u64 {
    while right > 0 {
        (left, right) = (right, left % right);
    }
    left
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn simplest_fraction_has_the_minimal_denominator() {
        for thousandths in 20..980 {
            let (low, high) =
                (f64::from(thousandths) / 1000.0 - 0.0071, f64::from(thousandths) / 1000.0 + 0.0071);
            let is_feasible = |denominator: u64| {
                (1..=denominator)
                    .any(|numerator| (low..=high).contains(&(numerator as f64 / denominator as f64)))
            };
            assert_eq!(
                Some(find_simplest_fraction(low, high).1),
                (1..).find(|&denominator| is_feasible(denominator))
            );
        }
    }
}
