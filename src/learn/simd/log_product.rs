//! The logarithm of a product of many factors.

/// Accumulates a product, and takes a logarithm only when the product is close to underflow or overflow.
#[derive(Clone, Copy)]
pub struct LogProduct {
    /// The natural logarithm of the factors that are no longer in `pending`.
    log: f64,
    /// The product of the most recent factors.
    pending: f64,
}

impl Default for LogProduct {
    fn default() -> Self {
        LogProduct { log: 0.0, pending: 1.0 }
    }
}

impl LogProduct {
    #[inline(always)]
    pub fn multiply(&mut self, factor: f64) {
        self.pending *= factor;
        if !(1e-200..1e200).contains(&self.pending) {
            *self = LogProduct { log: self.log(), pending: 1.0 };
        }
    }

    /// Multiplies the product by `factor` raised to the power `exponent`.
    #[inline(always)]
    pub fn multiply_power(&mut self, factor: f64, exponent: f64) {
        if exponent == 1.0 { self.multiply(factor) } else { self.log += exponent * libm::log(factor) }
    }

    /// Returns the natural logarithm of the product.
    pub fn log(self) -> f64 {
        self.log + libm::log(self.pending)
    }
}
