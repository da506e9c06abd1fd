//! The sentence that explains why a string is flagged.

use crate::evaluation::scores::Scores;
use crate::inference::prediction::STOP_NAME;

impl Scores {
    /// Explains the flag of a row, as in "expected 3 of close, found 2; unexpected read at position 7". Each signal
    /// that exceeds the threshold contributes, the stronger one first. Returns `None` if the row is not flagged.
    ///
    /// # Panics
    ///
    /// Panics if `row_index` is out of range.
    pub fn explain_anomaly(&self, row_index: usize) -> Option<String> {
        let (score, threshold) = (self.rows()[row_index], self.threshold().score);
        if !score.anomaly {
            return None;
        }
        let mut reasons = Vec::new();
        if score.count_score > threshold {
            reasons.extend(self.list_count_deviations(row_index).iter().map(|deviation| {
                format!(
                    "expected {} of {}, found {}",
                    deviation.expected_count, deviation.name, deviation.actual_count
                )
            }));
        }
        if let Some(index) =
            self.find_least_probable_index(row_index).filter(|_| score.order_score > threshold)
        {
            let sample = self.sample();
            let name = sample
                .rows
                .string(row_index)
                .get(index)
                .map_or(STOP_NAME, |&symbol| sample.alphabet.name(symbol));
            let reason = format!("unexpected {name} at position {}", index + 1);
            reasons.insert(if score.order_score > score.count_score { 0 } else { reasons.len() }, reason);
        }
        Some(reasons.join("; "))
    }
}
