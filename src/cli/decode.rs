//! `pfalab decode`

use std::path::PathBuf;

use crate::cli::error::Result;
use crate::cli::files;
use crate::cli::output::Output;
use crate::cli::predict::tokenize_argument;
use crate::cli::status::print_status;
use crate::export::table::{TableDialect, TableWriter};
use crate::inference::forward::Forward;
use crate::inference::viterbi::decode_path;
use crate::sample::alphabet::Symbol;
use crate::sample::options::ReadOptions;

/// Find the most probable state path for each string
#[derive(clap::Args)]
pub struct Arguments {
    /// A model file from PFA Lab, PAutomaC, treba or FlexFringe
    model: PathBuf,
    /// The strings to decode; they are split into symbols like the model's training sample
    #[arg(required_unless_present = "string")]
    sample: Option<PathBuf>,
    /// Decode this one string instead of a sample
    #[arg(long, value_name = "TEXT", conflicts_with = "sample")]
    string: Option<String>,
    /// Treat the strings as unfinished, and omit their stop probabilities
    #[arg(long)]
    prefixes: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    read_options: ReadOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let model = files::read_model(&self.model)?;
        let read_sample =
            |path: &PathBuf| files::read_sample(path, &self.read_options, Some(&model.alphabet));
        let sample = self.sample.as_ref().map(read_sample).transpose()?;
        let id_column = sample.as_ref().and_then(|sample| sample.id_column());
        if model.mixture.members.len() > 1 {
            let label = model.mixture.members[model.mixture.display_index].label.escape_debug();
            print_status(format!(
                "note: The model is a mixture. The paths are in its display automaton ({label})."
            ));
        }
        let automaton = model.mixture.display_automaton();
        let forward = Forward::new(automaton);
        self.output.write_with(|writer| {
            let mut table = TableWriter::new(writer, TableDialect::Tsv);
            id_column.map(|column| table.write_text(&column.name)).transpose()?;
            table.write_row(&["string", "states", "log2_probability"])?;
            let mut write_path = |row_index: usize, text: &str, string: &[Symbol]| -> Result<()> {
                let path = decode_path(automaton, &forward, string, !self.prefixes)?;
                let states: Vec<String> =
                    path.iter().flat_map(|path| &path.states).map(u32::to_string).collect();
                let log2_probability = path.map_or(f64::NEG_INFINITY, |path| path.log2_probability);
                id_column.map(|column| table.write_text(&column.values[row_index])).transpose()?;
                Ok(table
                    .write_text(text)?
                    .write_raw(states.join(" "))?
                    .write_number(log2_probability)?
                    .end_row()?)
            };
            let Some(sample) = &sample else {
                let string = tokenize_argument(self.string.as_deref().unwrap_or_default(), &model.alphabet);
                return write_path(
                    0,
                    &model.alphabet.format_with_prefix(&string.names, &[]),
                    &string.symbols,
                );
            };
            let strings = sample.encode_rows(&model.alphabet);
            (0..strings.len()).try_for_each(|row_index| {
                let text = sample.alphabet.format_string(sample.rows.string(row_index));
                write_path(row_index, &text, strings.string(row_index))
            })
        })
    }
}
