//! `pfalab check`

use std::path::PathBuf;

use crate::cli::answers::common::{ModelArguments, ReportOutput};
use crate::cli::error::Result;
use crate::cli::files;
use crate::cli::status::print_status;
use crate::sample::options::ReadOptions;
use crate::view::answers::check_report::CheckReport;

/// Compare a sample's lengths, symbols, runs and n-grams with those of strings simulated from a model
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    model: ModelArguments,
    /// The observed strings; they are read like the model's training sample
    sample: PathBuf,
    /// The seed of the simulations
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    #[command(flatten)]
    output: ReportOutput,
    #[command(flatten)]
    read_options: ReadOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (display_model, full_model) = self.model.read_models()?;
        let sample = files::read_sample(&self.sample, &self.read_options, Some(&full_model.alphabet))?;
        let report = CheckReport::new(&display_model, &full_model, &sample, self.seed);
        report.conclusions.iter().for_each(print_status);
        self.output.write_report(
            || &report,
            |table| {
                table.write_row(&[
                    "check",
                    "symbol",
                    "value",
                    "observed",
                    "automaton",
                    "automaton_z",
                    "model",
                    "model_z",
                ])?;
                for check in &report.tables {
                    for cell in &check.cells {
                        table
                            .write_raw(<&str>::from(check.kind))?
                            .write_text(check.symbol.as_deref().unwrap_or(""))?;
                        table.write_text(&cell.label)?.write_number(cell.observed)?;
                        // A model that is a single automaton has one simulation, which fills both pairs of columns.
                        for index in [0, cell.simulated.len() - 1] {
                            table.write_number(cell.simulated[index])?.write_number(cell.z_scores[index])?;
                        }
                        table.end_row()?;
                    }
                }
                Ok(())
            },
        )
    }
}
