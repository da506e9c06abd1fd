//! Expectation-maximisation on dense tables, shared by Baum-Welch and `auto`.

pub(crate) mod convert;
pub(crate) mod dense;
pub(crate) mod expectation;
pub(crate) mod optimizer;
