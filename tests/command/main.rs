//! Tests that run the `pfalab` command, as one binary so that they are linked once.

mod answers;
mod command;
mod model_commands;
mod outputs;
