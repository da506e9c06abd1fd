//! Writing models, drawings and result tables for other programs.

pub(crate) mod annotated_figure;
pub(crate) mod cases;
pub(crate) mod dot;
pub(crate) mod figure;
pub(crate) mod merge_decisions;
pub(crate) mod model;
pub(crate) mod palette;
pub(crate) mod scene;
pub(crate) mod single_automaton;
pub(crate) mod svg;
pub(crate) mod table;
pub(crate) mod tex;
pub(crate) mod tikz;
