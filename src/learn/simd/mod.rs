//! SIMD vectors and numeric helpers that give identical bits on every target.

pub(crate) mod log_product;
pub(crate) mod serde_pod;
pub(crate) mod vector;
