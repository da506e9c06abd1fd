//! Reads the files that subcommands name. The path `-` means standard input.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::Error;
use crate::automaton::model::Model;
use crate::cli::error::Result;
use crate::cli::file_registry::register_input;
use crate::cli::path_error::{is_standard_stream, with_path_context};
use crate::cli::read_messages::{ReadErrorWithFlags, print_diagnostics};
use crate::cli::status::print_status;
use crate::error::limit::Limit;
use crate::io::input::InputFile;
use crate::io::model::import::import_model_text;
use crate::io::sample::diagnostic::Diagnostic;
use crate::io::sample::read::parse_sample_bytes;
use crate::io::sample::report::ParseReport;
use crate::sample::alphabet::Alphabet;
use crate::sample::limits::MAX_BYTES;
use crate::sample::options::ReadOptions;
use crate::sample::table::Sample;

/// Reads a whole file. A file over the size limit is rejected before it is loaded.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    register_input(path)?;
    let check_size = |size| with_path_context(path, Error::check_limit(Limit::FileBytes, size, MAX_BYTES));
    let mut bytes = Vec::new();
    let source: Box<dyn Read> = if is_standard_stream(path) {
        Box::new(io::stdin())
    } else {
        let file = with_path_context(path, File::open(path))?;
        let size = with_path_context(path, file.metadata())?.len();
        check_size(size)?;
        bytes.reserve(size as usize + 1);
        Box::new(file)
    };
    with_path_context(path, source.take(MAX_BYTES + 1).read_to_end(&mut bytes))?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

/// Reads and decompresses a file of any kind.
pub fn read_input(path: &Path) -> Result<InputFile> {
    with_path_context(path, InputFile::decompress(read_bytes(path)?))
}

/// Reads a sample and prints its report. If a model's `alphabet` is given, the sample is read like the model's.
pub fn read_sample(path: &Path, options: &ReadOptions, alphabet: Option<&Alphabet>) -> Result<Sample> {
    parse_sample(path, &read_input(path)?, options, alphabet)
}

/// Like [`read_sample`], for an `input` that was already read from `path`.
pub fn parse_sample(
    path: &Path,
    input: &InputFile,
    options: &ReadOptions,
    alphabet: Option<&Alphabet>,
) -> Result<Sample> {
    let (sample, report) = parse_sample_silently(path, input, options, alphabet)?;
    let (warnings, notes) =
        report.diagnostics.split_at(report.diagnostics.partition_point(Diagnostic::is_warning));
    print_diagnostics(warnings);
    print_status(format!("Read {report}."));
    print_diagnostics(notes);
    Ok(sample)
}

/// Like [`parse_sample`], but returns the report instead of printing it.
pub fn parse_sample_silently(
    path: &Path,
    input: &InputFile,
    options: &ReadOptions,
    alphabet: Option<&Alphabet>,
) -> Result<(Sample, ParseReport)> {
    match parse_sample_bytes(input.bytes(), options, alphabet) {
        Err(Error::Read(error)) => with_path_context(path, Err(ReadErrorWithFlags(error))),
        result => with_path_context(path, result),
    }
}

/// Reads a model in any importable format, and prints the notices of the import.
pub fn read_model(path: &Path) -> Result<Model> {
    parse_model(path, &read_input(path)?)
}

/// Like [`read_model`], for an `input` that was already read from `path`.
pub fn parse_model(path: &Path, input: &InputFile) -> Result<Model> {
    let imported_model = with_path_context(path, input.text().and_then(|text| import_model_text(&text)))?;
    imported_model.notices.iter().for_each(|notice| print_status(format!("note: {notice}")));
    Ok(imported_model.model)
}

/// Writes a line to standard output. Unlike `println!`, it does not panic if the pipe is closed.
pub fn print_line(text: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}
