//! `pfalab generate`

use std::path::PathBuf;

use crate::cli::error::Result;
use crate::cli::files;
use crate::cli::output::Output;
use crate::cli::predict::tokenize_argument;
use crate::cli::status::print_status;
use crate::formatting::pluralize;
use crate::inference::generation::{Generator, compute_default_max_length};
use crate::inference::predictor::Predictor;
use crate::io::sample::generated::{GeneratedSampleWriter, SampleLayout};

/// Generate random strings from a model, one per line
#[derive(clap::Args)]
pub struct Arguments {
    /// A model file from PFA Lab, PAutomaC, treba or FlexFringe
    model: PathBuf,
    /// The number of strings
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    count: u64,
    /// The prefix of every string
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    prefix: String,
    /// Truncate each string this many symbols after the prefix (default: 20 times the mean length of the training
    /// strings, and at least 10000)
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=20_000_000))]
    max_length: Option<u32>,
    /// The seed of the random number generator
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// The output format (default: lines, unless they would read back as other strings)
    #[arg(long)]
    format: Option<OutputFormat>,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum OutputFormat {
    /// One string per line
    Lines,
    /// A JSON sample, which can express every string
    Json,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let model = files::read_model(&self.model)?;
        let predictor = Predictor::new(&model.mixture);
        let prefix = tokenize_argument(&self.prefix, &model.alphabet);
        let max_length = self.max_length.unwrap_or_else(|| compute_default_max_length(&model.mixture));
        let mut generator = Generator::new(&predictor, &prefix.symbols, max_length as usize, self.seed)?;
        let sample_writer = GeneratedSampleWriter { alphabet: &model.alphabet, prefix_names: &prefix.names };
        let requested_layout = self.format.map(|format| match format {
            OutputFormat::Lines => SampleLayout::Lines,
            OutputFormat::Json => SampleLayout::Json,
        });
        let mut truncated_count = 0;
        self.output.write_with(|writer| {
            let summary = sample_writer.write_strings(&mut generator, self.count, requested_layout, writer)?;
            if requested_layout.is_none() && summary.layout != SampleLayout::Lines {
                print_status("note: The strings are in JSON, because as plain lines they would read back as other strings.");
            }
            truncated_count = summary.truncated_count;
            Ok(())
        })?;
        if truncated_count > 0 {
            print_status(format!(
                "note: Truncated {} that reached --max-length {} or a state with no possible event.",
                pluralize(truncated_count, "string"),
                max_length
            ));
        }
        Ok(())
    }
}
