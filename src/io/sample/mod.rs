//! Readers and a writer for sample files.

pub(crate) mod boilerplate;
pub(crate) mod builder;
pub(crate) mod column_roles;
pub(crate) mod counts;
pub(crate) mod diagnostic;
pub(crate) mod event_log;
pub(crate) mod event_table;
pub(crate) mod fasta;
pub(crate) mod generated;
pub(crate) mod header;
pub(crate) mod integer;
pub(crate) mod interner;
pub(crate) mod json;
pub(crate) mod json_object;
pub(crate) mod length_prefixed;
pub(crate) mod plain;
pub(crate) mod preprocessing;
pub(crate) mod read;
pub(crate) mod report;
pub(crate) mod sequence_table;
pub(crate) mod stored_options;
pub(crate) mod table;
pub(crate) mod timestamp;
pub(crate) mod transform;
pub(crate) mod write;
pub(crate) mod xes;
