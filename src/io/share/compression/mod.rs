//! Arithmetic coding of a corpus, so that samples of realistic size fit in a link.

pub(crate) mod arithmetic_coder;
pub(crate) mod context_model;
pub(crate) mod prefix_tree;
