//! The entry point of the command. Results go to standard output, and all other messages to standard error.
//!
//! To add a subcommand, write a module with an `Arguments` struct and its `run` method, and add it to both lists below.

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::cli::answers::{arcs, cases, check, findings, groups};
use crate::cli::error::{CommandError, Result};
use crate::cli::output::register_arguments;
use crate::cli::status::print_status;
use crate::cli::{
    compare, decode, export, generate, info, learn, learners, link, mix, predict, replay, score, target,
};

/// Learn probabilistic finite automata from strings, and query, compare and export them.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 110,
    after_help = "The file name - means standard input or standard output."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The number of threads; the result does not depend on it (default: one per core)
    #[arg(long, global = true, value_name = "N", help_heading = "General", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    Learn(learn::Arguments),
    Score(score::Arguments),
    Predict(predict::Arguments),
    Generate(generate::Arguments),
    Decode(decode::Arguments),
    Findings(findings::Arguments),
    Cases(cases::Arguments),
    Arcs(arcs::Arguments),
    Groups(groups::Arguments),
    Check(check::Arguments),
    Compare(compare::Arguments),
    Mix(mix::Arguments),
    Export(export::Arguments),
    Info(info::Arguments),
    Link(link::Arguments),
    Replay(replay::Arguments),
    Target(target::Arguments),
    Learners(learners::Arguments),
}

impl Cli {
    fn run(self) -> Result<()> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        match self.command {
            Command::Learn(arguments) => arguments.run(),
            Command::Score(arguments) => arguments.run(),
            Command::Predict(arguments) => arguments.run(),
            Command::Generate(arguments) => arguments.run(),
            Command::Decode(arguments) => arguments.run(),
            Command::Findings(arguments) => arguments.run(),
            Command::Cases(arguments) => arguments.run(),
            Command::Arcs(arguments) => arguments.run(),
            Command::Groups(arguments) => arguments.run(),
            Command::Check(arguments) => arguments.run(),
            Command::Compare(arguments) => arguments.run(),
            Command::Mix(arguments) => arguments.run(),
            Command::Export(arguments) => arguments.run(),
            Command::Info(arguments) => arguments.run(),
            Command::Link(arguments) => arguments.run(),
            Command::Replay(arguments) => arguments.run(),
            Command::Target(arguments) => arguments.run(),
            Command::Learners(arguments) => arguments.run(),
        }
    }
}

/// Runs the command with the arguments of the process, and returns its exit status.
pub fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let Err(error) = register_arguments(&matches).and_then(|()| cli.run()) else { return ExitCode::SUCCESS };
    // A broken pipe means that the reading process, such as `head`, needs no more output.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    print_status(format!("error: {error}"));
    ExitCode::from(error.downcast_ref().map_or(1, CommandError::exit_code))
}
