//! The `pfalab export` subcommand.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};

use crate::export::model::ExportOptions;
use crate::export::model::ModelFormat;
use crate::export::model::export_model;

use crate::cli::error::Result;
use crate::cli::files;
use crate::cli::output::Output;
use crate::cli::status::print_status;

/// Export a model for another program, or as a diagram
#[derive(clap::Args)]
pub struct Arguments {
    /// A PFA Lab, PAutomaC, treba or FlexFringe model file
    model: PathBuf,
    /// The output format
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: OutputFormat,
    /// Omit the smoothing instead of expanding it into arcs
    #[arg(long)]
    unsmoothed: bool,
    /// Draw at most N states (default: as many as are readable on a page)
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    states: Option<u32>,
    /// Draw the most frequent edges, up to this percentage of all transitions (default: as many as are readable)
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(0..=100))]
    edges: Option<u8>,
    /// Label a diagram with counts instead of probabilities
    #[arg(long)]
    counts: bool,
    /// Add a key to a diagram
    #[arg(long)]
    key: bool,
    /// Write every state and arc to DOT, without a layout
    #[arg(long, conflicts_with_all = ["states", "edges", "counts", "key"])]
    all: bool,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum OutputFormat {
    /// PFA Lab's model file, the only format that stores a mixture
    Json,
    Pautomac,
    #[value(alias = "fsm")]
    Treba,
    /// OpenFst text; with --output FILE, the symbol table is written to FILE.syms
    #[value(alias = "fst")]
    Openfst,
    /// Only the OpenFst symbol table
    OpenfstSymbols,
    Dot,
    #[value(alias = "tex")]
    Tikz,
    Svg,
    /// Needs Graphviz's dot on the PATH
    Png,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        if self.all && self.to != OutputFormat::Dot {
            return Err(AllWithoutDotError.into());
        }
        let format = match self.to {
            OutputFormat::Json => ModelFormat::Json,
            OutputFormat::Pautomac => ModelFormat::Pautomac,
            OutputFormat::Treba => ModelFormat::Treba,
            OutputFormat::Openfst | OutputFormat::OpenfstSymbols => ModelFormat::OpenFst,
            OutputFormat::Dot | OutputFormat::Png => ModelFormat::Dot,
            OutputFormat::Tikz => ModelFormat::Tikz,
            OutputFormat::Svg => ModelFormat::Svg,
        };
        let options = ExportOptions {
            unsmoothed: self.unsmoothed,
            max_states: self.states,
            coverage: self.edges.map(|percent| f64::from(percent) / 100.0),
            shows_counts: self.counts,
            includes_key: self.key,
            is_complete: self.all,
        };
        let exported_model = export_model(&files::read_model(&self.model)?, format, options)?;
        exported_model.notices.iter().for_each(|notice| print_status(format!("note: {notice}")));
        match (self.to, exported_model.symbols) {
            (OutputFormat::Png, ..) => {
                return self.output.write(render_with_graphviz(&exported_model.text)?);
            }
            (OutputFormat::OpenfstSymbols, Some(symbols)) => return self.output.write(symbols),
            (_, Some(symbols)) if let Some(table_output) = self.output.reserve_side_file(".syms")? => {
                table_output.write(symbols)?;
                let [table_path, path] = [&table_output, &*self.output]
                    .map(|output| output.path().expect("a stream has no side file").display());
                print_status(match self.to {
                    OutputFormat::Openfst => format!(
                        "Compile it with: fstcompile --arc_type=log64 --isymbols={table_path} --osymbols={table_path} {path}"
                    ),
                    _ => format!("The symbol table is in {table_path}."),
                });
            }
            (OutputFormat::Openfst, ..) => {
                print_status("note: fstcompile also needs the symbol table from --to openfst-symbols.")
            }
            (_, Some(_)) => print_status("note: With --output FILE, the symbol table is saved as FILE.syms."),
            _ => {}
        }
        self.output.write(exported_model.text)
    }
}

/// Renders `dot` as PNG, at the coordinates that it contains.
fn render_with_graphviz(dot: &str) -> Result<Vec<u8>> {
    let mut command = Command::new("dot");
    command.args(["-Kneato", "-n2", "-Tpng", "-Gdpi=200"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut graphviz = command.spawn().map_err(GraphvizError::Spawn)?;
    // dot reads all of its input before it writes any output, so the two pipes cannot deadlock.
    let write_result = graphviz.stdin.take().expect("stdin is piped").write_all(dot.as_bytes());
    let output = graphviz.wait_with_output()?;
    if !output.status.success() {
        return Err(GraphvizError::Exit(output.status).into());
    }
    write_result.map_err(GraphvizError::Write)?;
    Ok(output.stdout)
}

#[derive(Debug, thiserror::Error)]
enum GraphvizError {
    #[error("could not run Graphviz's dot ({0}); install Graphviz, or use --to svg")]
    Spawn(io::Error),
    #[error("could not send the diagram to Graphviz's dot ({0})")]
    Write(io::Error),
    #[error("Graphviz's dot failed ({0})")]
    Exit(ExitStatus),
}

#[derive(Debug, thiserror::Error)]
#[error("--all requires --to dot; for another diagram, use --states N --edges 100")]
struct AllWithoutDotError;
