//! The `pfalab target` subcommand.

use std::path::PathBuf;

use crate::automaton::targets::target::Target;
use crate::io::model::json::write_json;

use crate::cli::error::Result;
use crate::cli::files;
use crate::cli::output::Output;
use crate::cli::path_error::with_path_context;

#[derive(Clone, Copy, clap::ValueEnum)]
enum TargetKind {
    TwoState,
    Reber,
    Hard,
    RandomPdfa,
    RandomPfa,
    RandomHmm,
}

/// Write a known automaton as a model file, or generate a sample from it
#[derive(clap::Args)]
pub struct Arguments {
    /// The built-in target
    #[arg(required_unless_present = "arcs", value_name = "MACHINE")]
    kind: Option<TargetKind>,
    /// Read a custom automaton, with one line "from symbol to probability" per arc
    #[arg(long, value_name = "FILE", conflicts_with = "kind")]
    arcs: Option<PathBuf>,
    /// The parameter n of the hard family
    #[arg(short, default_value_t = 5)]
    n: u32,
    /// The number of states of a random automaton
    #[arg(long, default_value_t = 5)]
    states: u32,
    /// The number of symbols of a random automaton
    #[arg(long, default_value_t = 3)]
    symbols: u32,
    /// The seed that selects the random automaton
    #[arg(long, default_value_t = 1)]
    variant: u32,
    /// Write a sample of this many strings, instead of the model
    #[arg(long, value_name = "N")]
    strings: Option<u32>,
    /// The seed for generating the sample
    #[arg(long, default_value_t = 1)]
    seed: u32,
    #[command(flatten)]
    output: Output,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Arguments { n, states, symbols, variant: seed, .. } = self;
        let target = match self.kind {
            Some(TargetKind::TwoState) => Target::TwoState,
            Some(TargetKind::Reber) => Target::Reber,
            Some(TargetKind::Hard) => Target::Hard { n },
            Some(TargetKind::RandomPdfa) => Target::RandomPdfa { states, symbols, seed },
            Some(TargetKind::RandomPfa) => Target::RandomPfa { states, symbols, seed },
            Some(TargetKind::RandomHmm) => Target::RandomHmm { states, symbols, seed },
            None => {
                let path = self.arcs.as_deref().expect("clap requires either MACHINE or --arcs");
                Target::Custom {
                    text: with_path_context(path, files::read_input(path)?.text())?.into_owned(),
                }
            }
        };
        match self.strings {
            Some(string_count) => {
                self.output.write(target.generate_sample(string_count, self.seed)?.to_self_describing_text()?)
            }
            None => self.output.write(write_json(&target.build_model()?)),
        }
    }
}
