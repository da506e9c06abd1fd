//! Red-blue state merging. All merging learners run the loop in `red_blue`, and `criteria` has one file for
//! each learner.
//!
//! "Book" refers to chapter 16 of de la Higuera, *Grammatical Inference* (2010), and "paper" to Shibata and
//! Yoshinaka (2012).

pub(crate) mod criteria;
pub(crate) mod criterion;
pub(crate) mod estimate;
pub(crate) mod evidence;
pub(crate) mod explanation;
pub(crate) mod fit;
pub(crate) mod fractions;
pub(crate) mod frequency_automaton;
pub(crate) mod frontier;
pub(crate) mod given_structure;
pub(crate) mod languages;
pub(crate) mod options;
pub(crate) mod outliers;
pub(crate) mod path_counter;
pub(crate) mod prefixes;
pub(crate) mod proposal;
pub(crate) mod red_blue;
pub(crate) mod structure;
#[cfg(test)]
pub(crate) mod tests;
