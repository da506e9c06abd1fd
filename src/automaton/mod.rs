//! Probabilistic automata, their mixtures, and the one model type that every learner yields.

pub(crate) mod alphabet_extension;
pub(crate) mod arc_list;
pub(crate) mod compact_series;
pub(crate) mod count_profile;
pub(crate) mod model;
pub(crate) mod pfa;
pub(crate) mod targets;
pub(crate) mod validation;

pub use self::compact_series::{CompactSeries, CompactSize, MarkovChainFit};
pub use self::model::{HeldOutSummary, Member, Mixture, Model, Provenance};
pub use self::pfa::{Automaton, State, Transition};
