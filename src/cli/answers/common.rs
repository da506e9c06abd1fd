//! The arguments that the answering subcommands share.

use std::io;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::analysis::case_paths::CasePaths;
use crate::automaton::model::{Mixture, Model};
use crate::cli::error::Result;
use crate::cli::files;
use crate::cli::output::{Output, OutputPath};
use crate::cli::status::print_status;
use crate::error::model_file::ModelFileError;
use crate::export::figure::FigureFormat;
use crate::export::model::ExportedModel;
use crate::export::table::{TableDialect, TableWriter};
use crate::formatting::pluralize;
use crate::sample::options::ReadOptions;
use crate::sample::table::Sample;

#[derive(clap::Args)]
pub struct ModelArguments {
    /// A model file from PFA Lab, PAutomaC, treba or FlexFringe
    model: PathBuf,
    /// Use the model's compact automaton with at most N states, instead of its display automaton
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    states: Option<u32>,
}

impl ModelArguments {
    /// Returns a model whose display automaton is the selected one, and the model of the file.
    pub fn read_models(&self) -> Result<(Model, Model)> {
        let full_model = files::read_model(&self.model)?;
        let Some(max_state_count) = self.states else { return Ok((full_model.clone(), full_model)) };
        let series =
            full_model.compact_series.as_ref().ok_or(Error::from(ModelFileError::MissingCompactSeries))?;
        let mixture =
            Mixture::from_automaton("", series.find_size(max_state_count as usize).automaton.clone());
        Ok((Model { mixture, ..full_model.clone() }, full_model))
    }
}

/// Reads a sample for `model`, and finds the paths of its rows in the display automaton.
pub fn trace_sample(model: &Model, path: &Path, options: &ReadOptions) -> Result<(Sample, CasePaths)> {
    let sample = files::read_sample(path, options, Some(&model.alphabet))?;
    let paths = CasePaths::new(model.mixture.display_automaton(), &sample.encode_rows(&model.alphabet))?;
    if let count @ 1.. = paths.impossible_string_count() {
        print_status(format!("note: The automaton has no path for {}.", pluralize(count, "string")));
    }
    Ok((sample, paths))
}

#[derive(clap::Args)]
pub struct ReportOutput {
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

impl ReportOutput {
    /// Writes the result of `build_json` if `--json` is given, and otherwise calls `write_table`.
    pub fn write_report<T: serde::Serialize>(
        &self,
        build_json: impl FnOnce() -> T,
        write_table: impl FnOnce(&mut TableWriter) -> io::Result<()>,
    ) -> Result<()> {
        self.output.write_with(|writer| match self.json {
            true => Ok(writeln!(writer, "{}", serde_json::to_string_pretty(&build_json())?)?),
            false => Ok(write_table(&mut TableWriter::new(writer, TableDialect::Tsv))?),
        })
    }
}

#[derive(clap::Args)]
pub struct FigureOutput {
    /// Also draw the automaton with these results, in a file whose name ends in .svg, .tex or .dot
    #[arg(long, value_name = "FILE")]
    figure: Option<OutputPath>,
}

#[derive(Debug, thiserror::Error)]
#[error("the name of the --figure file must end in .svg, .tex or .dot")]
struct UnknownFigureExtension;

impl FigureOutput {
    /// Writes the result of `export_figure` if `--figure` is given.
    pub fn write_figure(&self, export_figure: impl FnOnce(FigureFormat) -> ExportedModel) -> Result<()> {
        let Some(output) = &self.figure else { return Ok(()) };
        let extension =
            output.path().and_then(Path::extension).map(|extension| extension.to_ascii_lowercase());
        let figure = export_figure(match extension.as_ref().and_then(|extension| extension.to_str()) {
            Some("svg") => FigureFormat::Svg,
            Some("tex" | "tikz") => FigureFormat::Tikz,
            Some("dot" | "gv") => FigureFormat::Dot,
            _ => return Err(UnknownFigureExtension.into()),
        });
        figure.notices.iter().for_each(|notice| print_status(format!("note: {notice}")));
        output.write(figure.text)
    }
}

/// Writes an empty cell for `None`.
pub fn write_optional_number(table: &mut TableWriter, number: Option<f64>) -> io::Result<()> {
    match number {
        Some(number) => table.write_number(number).map(drop),
        None => table.write_raw("").map(drop),
    }
}

/// Writes the id and the name of `state`, or two empty cells for `None`.
pub fn write_state(table: &mut TableWriter, state: Option<u32>, names: &[String]) -> io::Result<()> {
    match state {
        Some(state) => table.write_raw(state)?.write_text(&names[state as usize]).map(drop),
        None => table.write_raw("")?.write_raw("").map(drop),
    }
}
