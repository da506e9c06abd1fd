//! Histograms for plots.

const BIN_COUNT: usize = 40;

/// Divides the range of the finite values among `(value, weight)` pairs into equal bins. Returns the center and the
/// total weight of each bin that is not empty.
pub fn build_histogram(weighted_values: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let finite_values = weighted_values.iter().filter(|(value, _)| value.is_finite());
    let (min_value, max_value) =
        finite_values.clone().fold((f64::MAX, f64::MIN), |(min_value, max_value), &(value, _)| {
            (min_value.min(value), max_value.max(value))
        });
    let (bin_width, mut bin_weights) = ((max_value - min_value) / BIN_COUNT as f64, [0.0; BIN_COUNT]);
    for (value, weight) in finite_values {
        bin_weights[(((value - min_value) / bin_width) as usize).min(BIN_COUNT - 1)] += weight;
    }
    let centers = (0..BIN_COUNT).map(|index| min_value + (index as f64 + 0.5) * bin_width);
    centers.zip(bin_weights).filter(|&(_, weight)| weight > 0.0).collect()
}
