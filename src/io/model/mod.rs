//! Model file formats.

pub(crate) mod builder;
pub(crate) mod compact_series;
pub(crate) mod explicit_model;
pub(crate) mod flexfringe;
pub(crate) mod held_out;
pub(crate) mod import;
pub(crate) mod json;
pub(crate) mod line;
pub(crate) mod notice;
pub(crate) mod openfst;
pub(crate) mod pautomac;
pub(crate) mod treba;
