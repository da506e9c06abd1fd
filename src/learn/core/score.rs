//! Scores of count tables: the log-likelihood, and the evidence (Shibata and Yoshinaka 2012, equation 3).
//!
//! Each is a sum of terms for a state's event counts, minus a term for their total, so a merge changes only
//! the terms of the states that it touches.

/// The terms of counts below this value are precomputed.
const MAX_TABLE_LENGTH: u64 = 1 << 14;

/// A function of a count, tabulated for the small counts that make up most calls.
struct CountTerm {
    table: Vec<f64>,
    /// The pseudo-count p and lnΓ(p), if the term is lnΓ(n + p) − lnΓ(p). If `None`, the term is n ln n.
    prior: Option<(f64, f64)>,
}

impl CountTerm {
    fn new(pseudo_count: Option<f64>, max_count: u64) -> Self {
        let mut term = CountTerm { table: Vec::new(), prior: pseudo_count.map(|p| (p, libm::lgamma(p))) };
        term.table =
            (0..MAX_TABLE_LENGTH.min(max_count + 1)).map(|count| term.compute_value(count)).collect();
        term
    }

    fn compute_value(&self, count: u64) -> f64 {
        let count = count as f64;
        match self.prior {
            _ if count == 0.0 => 0.0,
            None => count * libm::log(count),
            Some((pseudo_count, base)) => ln_gamma(count + pseudo_count) - base,
        }
    }

    #[inline]
    fn get_value(&self, count: u64) -> f64 {
        if count < self.table.len() as u64 { self.table[count as usize] } else { self.compute_value(count) }
    }

    #[inline]
    fn compute_merge_change(&self, left: u64, right: u64) -> f64 {
        self.get_value(left + right) - self.get_value(left) - self.get_value(right)
    }
}

/// Returns lnΓ(x). For large x it uses Stirling's series, which is accurate to rounding error from a few
/// hundred upwards and needs only one logarithm.
fn ln_gamma(x: f64) -> f64 {
    const HALF_LN_TAU: f64 = 0.918_938_533_204_672_8;
    if x < 1000.0 { libm::lgamma(x) } else { (x - 0.5) * libm::log(x) - x + HALF_LN_TAU + 1.0 / (12.0 * x) }
}

/// A decomposable score, in nats. A state's score is the sum of the `event` terms of its counts, minus the
/// `total` term of their sum.
pub(crate) struct CountScore {
    event: CountTerm,
    total: CountTerm,
}

impl CountScore {
    /// The log-likelihood under relative frequencies. `max_count` only bounds the size of the lookup table.
    pub fn likelihood(max_count: u64) -> Self {
        CountScore { event: CountTerm::new(None, max_count), total: CountTerm::new(None, max_count) }
    }

    /// The log marginal likelihood under a Dirichlet prior with pseudo-count `beta` for each of
    /// `symbol_count` symbols and for the stop.
    pub fn evidence(beta: f64, symbol_count: usize, max_count: u64) -> Self {
        let total = beta * (symbol_count + 1) as f64;
        CountScore {
            event: CountTerm::new(Some(beta), max_count),
            total: CountTerm::new(Some(total), max_count),
        }
    }

    /// Returns the score of a state with these event counts.
    pub fn score_counts(&self, counts: impl IntoIterator<Item = u64>) -> f64 {
        let add_count = |(sum, total), count| (sum + self.event.get_value(count), total + count);
        let (sum, total) = counts.into_iter().fold((0.0, 0), add_count);
        sum - self.total.get_value(total)
    }

    /// Returns the change in one event's term when its counts in two states are added.
    #[inline]
    pub fn compute_event_change(&self, left: u64, right: u64) -> f64 {
        self.event.compute_merge_change(left, right)
    }

    /// Returns the change in the total's term when two states are merged. It is subtracted from the score.
    #[inline]
    pub fn compute_total_change(&self, left: u64, right: u64) -> f64 {
        self.total.compute_merge_change(left, right)
    }
}
