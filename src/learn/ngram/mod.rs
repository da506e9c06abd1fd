//! The n-gram learners, whose states are the last few symbols read (Shibata and Yoshinaka, 2012, section
//! 3.2).

pub(crate) mod assemble;
pub(crate) mod counting_sorter;
pub(crate) mod cross_validation;
pub(crate) mod fixed;

#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod trie;
pub(crate) mod variable;
