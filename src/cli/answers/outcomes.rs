//! `pfalab predict --outcomes` and `pfalab predict --batch`

use std::path::Path;

use crate::automaton::model::Model;
use crate::automaton::pfa::State;
use crate::cli::error::Result;
use crate::cli::files;
use crate::cli::output::Output;
use crate::cli::status::print_status;
use crate::export::cases::write_predictions;
use crate::export::table::{TableDialect, TableWriter};
use crate::formatting::{format_integer, pluralize};
use crate::inference::batch_prediction::BatchPrediction;
use crate::inference::outcomes::{OutcomeOptions, Outcomes, predict_outcomes};
use crate::inference::predictor::Predictor;
use crate::sample::alphabet::Symbol;
use crate::sample::options::ReadOptions;
use crate::view::answers::display_queries::predict_display_outcomes;

#[derive(clap::Args)]
pub struct OutcomeFlags {
    /// For each symbol, print the probabilities that the string ends with it, and that it occurs after the prefix
    #[arg(long, conflicts_with_all = ["completion_count", "batch"])]
    pub outcomes: bool,
    /// With --outcomes: start in this state of the display automaton, instead of after a prefix
    #[arg(long, value_name = "STATE", requires = "outcomes", conflicts_with = "prefix")]
    state: Option<State>,
    /// With --outcomes: the number of strings to simulate if there is no exact solution
    #[arg(long, value_name = "N", requires = "outcomes", value_parser = clap::value_parser!(u32).range(2..))]
    simulations: Option<u32>,
    /// With --outcomes: the seed of the simulation (default: 1)
    #[arg(long, value_name = "N", requires = "outcomes")]
    seed: Option<u32>,
    /// With --outcomes: print JSON, which includes the expected number of steps; an infinite number is null
    #[arg(long, requires = "outcomes")]
    json: bool,
}

impl OutcomeFlags {
    pub fn write_outcomes(&self, model: &Model, prefix: &[Symbol], output: &Output) -> Result<()> {
        let options = OutcomeOptions { simulation_count: self.simulations, seed: self.seed };
        let outcomes = match self.state {
            Some(state) => predict_display_outcomes(model, state, options)?,
            None => predict_outcomes(
                &model.mixture,
                &Predictor::new(&model.mixture),
                &model.alphabet,
                prefix,
                options,
            )?,
        };
        print_summary(&outcomes);
        output.write_with(|writer| {
            if self.json {
                return Ok(writeln!(writer, "{}", serde_json::to_string_pretty(&outcomes)?)?);
            }
            let mut table = TableWriter::new(writer, TableDialect::Tsv);
            table.write_row(&["symbol", "probability_last", "probability_occurs"])?;
            for outcome in &outcomes.symbols {
                table.write_text(&outcome.symbol)?.write_number(outcome.probability_last)?;
                table.write_number(outcome.probability_occurs)?.end_row()?;
            }
            Ok(())
        })
    }
}

fn print_summary(outcomes: &Outcomes) {
    let steps = format!("Expected number of symbols left: {:.4}", outcomes.expected_steps);
    match &outcomes.estimate {
        None => print_status(format!("{steps}. The outcomes are exact.")),
        Some(estimate) => print_status(format!(
            "{steps} (standard error {:.4}). The outcomes are estimates from {} simulated strings; each probability \
             has a standard error of at most {:.4}.",
            estimate.steps_standard_error,
            format_integer(estimate.simulation_count.into()),
            estimate.standard_error
        )),
    }
    for (probability, event) in [
        (outcomes.probability_empty, "is empty, and has no last symbol,"),
        (outcomes.probability_unfinished, "does not stop"),
    ] {
        if probability >= 5e-5 {
            print_status(format!("note: The string {event} with probability {probability:.4}."));
        }
    }
}

/// Writes the `max_count` most probable next events after each row of the sample at `path`.
pub fn write_batch(
    model: &Model,
    path: &Path,
    options: ReadOptions,
    max_count: usize,
    output: &Output,
) -> Result<()> {
    // The rows are unfinished strings, so the filter that the model stores for complete strings does not apply.
    let options = ReadOptions { filter: Some(options.filter.unwrap_or_default()), ..options };
    let prefixes = files::read_sample(path, &options, Some(&model.alphabet))?.encode_rows(&model.alphabet);
    let prediction =
        BatchPrediction::new(&Predictor::new(&model.mixture), &model.alphabet, &prefixes, max_count)?;
    if let count @ 1.. = prediction.iter_rows().filter(|events| events.is_empty()).count() {
        print_status(format!(
            "note: Omitted {} with probability 0 under the model.",
            pluralize(count as u64, "row")
        ));
    }
    output.write_with(|writer| {
        Ok(write_predictions(&prediction, &mut TableWriter::new(writer, TableDialect::Tsv))?)
    })
}
