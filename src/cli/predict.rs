//! `pfalab predict`

use std::path::PathBuf;

use crate::Error;
use crate::cli::answers::outcomes::{OutcomeFlags, write_batch};
use crate::cli::error::Result;
use crate::cli::files;
use crate::cli::output::Output;
use crate::cli::status::print_status;
use crate::error::query::QueryError;
use crate::export::table::{TableDialect, TableWriter};
use crate::formatting::{format_list, quote_excerpt};
use crate::inference::forward::Forward;
use crate::inference::prediction::{Completion, find_completions, predict_next};
use crate::inference::predictor::Predictor;
use crate::inference::tokenized_string::TokenizedString;
use crate::sample::alphabet::Alphabet;
use crate::sample::options::ReadOptions;

#[derive(Debug, thiserror::Error)]
#[error("the flags for reading, filtering and recoding a sample require --batch")]
struct ReadFlagsWithoutBatch;

/// Predict the next symbol or the outcomes after a prefix, or list the most probable strings
#[derive(clap::Args)]
pub struct Arguments {
    /// A model file from PFA Lab, PAutomaC, treba or FlexFringe
    model: PathBuf,
    /// The prefix, written like a string of the model's training sample (default: the empty string)
    #[arg(default_value = "", hide_default_value = true)]
    prefix: String,
    /// List the K most probable strings that begin with the prefix, with their probabilities given the prefix.
    /// With --batch: list only the K most probable next symbols
    #[arg(short = 'k', long = "completions", visible_alias = "top", value_name = "K", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    completion_count: Option<u32>,
    /// Predict the next symbol after each row of this sample, which is read like the model's training sample
    #[arg(long, value_name = "SAMPLE", conflicts_with = "prefix")]
    batch: Option<PathBuf>,
    #[command(flatten)]
    outcome_flags: OutcomeFlags,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    read_options: ReadOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let model = files::read_model(&self.model)?;
        if let Some(path) = &self.batch {
            let max_count = self.completion_count.map_or(usize::MAX, |count| count as usize);
            return write_batch(&model, path, self.read_options, max_count, &self.output);
        }
        if self.read_options != ReadOptions::default() {
            return Err(ReadFlagsWithoutBatch.into());
        }
        let prefix = tokenize_argument(&self.prefix, &model.alphabet);
        if self.outcome_flags.outcomes {
            return self.outcome_flags.write_outcomes(&model, &prefix.symbols, &self.output);
        }
        let predictor = Predictor::new(&model.mixture);
        let prediction =
            predict_next(&model, &predictor, &Forward::new(model.mixture.display_automaton()), &prefix);
        if prediction.log2_prefix_probability == f64::NEG_INFINITY {
            return Err(Error::from(QueryError::ImpossiblePrefix).into());
        }
        self.output.write_with(|writer| {
            let mut table = TableWriter::new(writer, TableDialect::Tsv);
            let Some(count) = self.completion_count else {
                table.write_row(&["next", "probability"])?;
                for event in &prediction.next_events {
                    table.write_text(&event.name)?.write_number(event.probability)?.end_row()?;
                }
                return Ok(());
            };
            let completions = find_completions(&predictor, &model.alphabet, &prefix, count as usize);
            if !completions.is_exact {
                print_status(
                    "note: The search reached its cost limit, so a more probable string may be missing.",
                );
            }
            table.write_row(&["string", "probability", "log2_probability"])?;
            for &Completion { ref string, log2_probability } in &completions.strings {
                table.write_text(string)?.write_number(libm::exp2(log2_probability))?;
                table.write_number(log2_probability)?.end_row()?;
            }
            Ok(())
        })
    }
}

/// Splits a command-line argument into the symbols of `alphabet`, and prints a note about any unknown symbols.
pub fn tokenize_argument(text: &str, alphabet: &Alphabet) -> TokenizedString {
    let string = TokenizedString::parse(text, alphabet);
    print_unknown_symbols(&string.find_unknown_names(alphabet));
    string
}

pub fn print_unknown_symbols(names: &[String]) {
    if !names.is_empty() {
        let list = format_list(names.iter().map(|name| quote_excerpt(name)));
        print_status(format!("note: The model's alphabet does not contain {list}."));
    }
}
