//! Reading and writing samples, models and shared runs.

pub(crate) mod input;
pub(crate) mod model;
pub(crate) mod sample;
pub(crate) mod share;
pub(crate) mod text;
pub(crate) mod workbook;
