//! The update of a mixture's weights after one event: Bayes' rule, followed by switching.
//!
//! If a member has the weight `w` and the initial weight `w₀`, and assigns the probability `p` to an event whose
//! probability under the mixture is `P`, its new weight is `(1 − switch_rate) · w · p / P + switch_rate · w₀`.
//!
//! [`MemberWeight`] evaluates this formula for queries, which must handle underflow and members with probability 0.
//! [`update_weights`] evaluates it for the inner loop of fitting, with one division per event. The two round
//! differently. Query results depend on the first and learned models on the second, so replacing either one by the
//! other changes results and requires a new version.

/// A weight is multiplied by this factor, 2^600, whenever it falls below the factor's reciprocal.
const RESCALE_FACTOR: f64 = f64::from_bits((1023 + 600) << 52);

/// The weight `scaled_value / RESCALE_FACTOR^rescale_count`. On a long string, a member's weight can fall below the
/// range of `f64` and still become the largest weight later.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MemberWeight {
    scaled_value: f64,
    rescale_count: u32,
}

impl MemberWeight {
    pub const fn new(value: f64) -> Self {
        MemberWeight { scaled_value: value, rescale_count: 0 }
    }

    /// Returns the weight as an `f64`, which is 0 if the weight is too small to represent.
    #[inline]
    pub fn value(self) -> f64 {
        match self.rescale_count {
            0 => self.scaled_value,
            1 => self.scaled_value / RESCALE_FACTOR,
            _ => 0.0,
        }
    }

    /// The first half of Bayes' rule: multiplies the weight by the member's probability of the event.
    #[inline]
    pub fn apply_likelihood(self, member_probability: f64) -> Self {
        MemberWeight { scaled_value: self.scaled_value * member_probability, ..self }
    }

    /// Divides the weight by `total`, and rescales it if necessary.
    #[inline]
    pub fn normalize_and_rescale(&mut self, total: f64) {
        self.normalize(total);
        if self.rescale_count > 0 && self.scaled_value > 1.0 {
            self.scaled_value /= RESCALE_FACTOR;
            self.rescale_count -= 1;
        } else if self.scaled_value > 0.0 && self.scaled_value < 1.0 / RESCALE_FACTOR {
            self.scaled_value *= RESCALE_FACTOR;
            self.rescale_count += 1;
        }
    }

    /// Divides the weight by `total`.
    #[inline]
    pub fn normalize(&mut self, total: f64) {
        self.scaled_value /= total;
    }

    /// Moves the weight the fraction `switch_rate` of the way to `initial_weight`. The weight must never have been
    /// rescaled, which switching makes unnecessary.
    #[inline]
    pub fn apply_switching(&mut self, switch_rate: f64, initial_weight: f64) {
        self.scaled_value = (1.0 - switch_rate) * self.scaled_value + switch_rate * initial_weight;
    }
}

/// Updates `weights` after an event that has `member_probabilities` under the members, and returns the event's
/// probability under the mixture.
#[inline]
pub(crate) fn update_weights(
    weights: &mut [f64],
    member_probabilities: impl Iterator<Item = f64>,
    initial_weights: &[f64],
    switch_rate: f64,
) -> f64 {
    weights.iter_mut().zip(member_probabilities).for_each(|(weight, probability)| *weight *= probability);
    let mixture_probability: f64 = weights.iter().sum();
    if mixture_probability > 0.0 {
        let reciprocal = 1.0 / mixture_probability;
        weights.iter_mut().for_each(|weight| *weight *= reciprocal);
    }
    for (weight, initial_weight) in weights.iter_mut().zip(initial_weights) {
        *weight += switch_rate * (initial_weight - *weight);
    }
    mixture_probability
}
