//! `pfalab arcs`

use std::path::PathBuf;

use crate::analysis::intervals::DEFAULT_LEVEL;
use crate::cli::answers::common::{FigureOutput, ModelArguments, ReportOutput, trace_sample, write_state};
use crate::cli::error::Result;
use crate::cli::status::print_status;
use crate::export::annotated_figure::export_interval_figure;
use crate::sample::options::ReadOptions;
use crate::view::answers::arc_table::ArcTable;
use crate::view::answers::display_queries::list_state_names;

/// List the arcs and stops of the display automaton, with confidence intervals for their probabilities
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    model: ModelArguments,
    /// The sample whose paths are counted (default: the counts that the model stores)
    sample: Option<PathBuf>,
    /// The confidence level of each interval
    #[arg(long, value_name = "FRACTION", default_value_t = DEFAULT_LEVEL)]
    level: f64,
    #[command(flatten)]
    output: ReportOutput,
    #[command(flatten)]
    figure: FigureOutput,
    #[command(flatten)]
    read_options: ReadOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (model, _) = self.model.read_models()?;
        let (automaton, alphabet) = (model.mixture.display_automaton(), &model.alphabet);
        let arcs = match &self.sample {
            Some(path) => {
                let (_, paths) = trace_sample(&model, path, &self.read_options)?;
                ArcTable::from_paths(automaton, alphabet, &paths, self.level)?
            }
            None => ArcTable::from_weights(automaton, alphabet, self.level)?,
        };
        print_status(format!("note: {}", arcs.assumptions));
        self.figure.write_figure(|format| export_interval_figure(&model, &arcs, format))?;
        self.output.write_report(
            || &arcs,
            |table| {
                let names = list_state_names(&model);
                table.write_row(&[
                    "source",
                    "source_name",
                    "symbol",
                    "target",
                    "target_name",
                    "count",
                    "visits",
                    "probability",
                    "low",
                    "high",
                ])?;
                for arc in &arcs.arcs {
                    write_state(table, Some(arc.source), &names)?;
                    table.write_text(&arc.symbol)?;
                    write_state(table, arc.target, &names)?;
                    table.write_raw(arc.count)?.write_raw(arc.visits)?.write_number(arc.probability)?;
                    table.write_number(arc.low)?.write_number(arc.high)?.end_row()?;
                }
                Ok(())
            },
        )
    }
}
