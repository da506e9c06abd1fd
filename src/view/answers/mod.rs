//! The tables and the wording of the answers about a model: its arcs, cases, checks and state outcomes.

pub(crate) mod arc_table;
pub(crate) mod case_list;
pub(crate) mod check_report;
pub(crate) mod display_queries;
pub(crate) mod preprocessing;
#[cfg(test)]
mod tests;
