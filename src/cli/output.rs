//! Writes the command's outputs. Every output file is an [`OutputPath`], which is checked before any work starts.
//!
//! A subcommand needs no code for the check. It declares each input argument as a `PathBuf` and each output argument
//! as an [`OutputPath`], and [`register_arguments`] finds them by type. A file whose name is derived from an
//! argument is created with [`OutputPath::reserve`].

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use clap::builder::{MapValueParser, PathBufValueParser, TypedValueParser, ValueParserFactory};

use crate::Error;
use crate::automaton::model::Model;
use crate::cli::error::Result;
use crate::cli::file_registry::{self, FileLocation, resolve_replaceable_path};
use crate::cli::interrupt::create_temporary_file;
use crate::cli::path_error::{is_standard_stream, with_path_context};
use crate::error::limit::Limit;
use crate::io::model::json::write_json;
use crate::sample::limits::MAX_BYTES;

#[derive(Debug, thiserror::Error)]
enum OutputError {
    #[error("the output path is a directory")]
    IsDirectory,
    #[error("the output directory does not exist")]
    MissingDirectory,
}

/// Registers the files among the arguments of a subcommand. Fails if an output cannot be written, or would replace an
/// input or another output.
pub fn register_arguments(matches: &ArgMatches) -> Result<()> {
    fn list_values<T: Clone + Send + Sync + 'static>(matches: &ArgMatches) -> impl Iterator<Item = &T> {
        matches.ids().filter_map(|id| matches.try_get_many::<T>(id.as_str()).ok().flatten()).flatten()
    }
    let matches = matches.subcommand().map_or(matches, |(_, subcommand_matches)| subcommand_matches);
    file_registry::register_output(FileLocation::StandardOutput)?;
    list_values::<PathBuf>(matches).try_for_each(|path| file_registry::register_input(path))?;
    list_values::<OutputPath>(matches).try_for_each(OutputPath::register)
}

/// A file to write, or standard output if the path is `-`.
#[derive(Clone, Debug)]
pub struct OutputPath(PathBuf);

impl ValueParserFactory for OutputPath {
    type Parser = MapValueParser<PathBufValueParser, fn(PathBuf) -> OutputPath>;

    fn value_parser() -> Self::Parser {
        PathBufValueParser::new().map(OutputPath)
    }
}

impl OutputPath {
    /// Registers an output that is not itself an argument. Call it once, before any output is written.
    pub fn reserve(path: PathBuf) -> Result<OutputPath> {
        let output = OutputPath(path);
        output.register()?;
        Ok(output)
    }

    fn register(&self) -> Result<()> {
        let Some(path) = self.path() else { return Ok(()) };
        file_registry::register_output(FileLocation::Path(path.into()))?;
        check_writable(path)
    }

    /// The output file, or `None` for standard output.
    pub fn path(&self) -> Option<&Path> {
        let is_standard_output = is_standard_stream(&self.0)
            || ["/dev/stdout", "/dev/fd/1"].iter().any(|name| self.0 == Path::new(name));
        (!is_standard_output).then_some(&self.0)
    }

    pub fn write(&self, content: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(|writer| Ok(writer.write_all(content.as_ref())?))
    }

    /// Writes a model file, unless it would be too large to read again.
    pub fn write_model(&self, model: &Model) -> Result<()> {
        let text = write_json(model);
        Error::check_limit(Limit::ModelFileBytes, text.len() as u64, MAX_BYTES)?;
        self.write(text)
    }

    /// Calls `write_content` with a buffered writer. A regular file is replaced atomically.
    pub fn write_with(&self, write_content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let write_buffered = |sink: &mut dyn Write| -> Result<()> {
            let mut writer = BufWriter::with_capacity(1 << 16, sink);
            write_content(&mut writer)?;
            Ok(writer.flush()?)
        };
        let Some(path) = self.path() else { return write_buffered(&mut io::stdout().lock()) };
        let Some(target) = resolve_replaceable_path(path) else {
            return write_buffered(&mut with_path_context(path, File::create(path))?);
        };
        file_registry::recheck_output(path)?;
        let directory = with_path_context(path, find_directory(&target))?;
        let mut temporary_file = with_path_context(path, create_temporary_file(directory))?;
        if let Ok(metadata) = fs::metadata(&target) {
            with_path_context(path, temporary_file.as_file().set_permissions(metadata.permissions()))?;
        }
        write_buffered(&mut temporary_file)?;
        with_path_context(path, temporary_file.persist(target)).map(drop)
    }
}

/// The destination of a subcommand's result.
#[derive(clap::Args)]
pub struct Output {
    /// The file to write (default: standard output)
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: OutputPath,
}

impl std::ops::Deref for Output {
    type Target = OutputPath;

    fn deref(&self) -> &OutputPath {
        &self.output
    }
}

impl Output {
    /// Reserves the file whose name is that of the output followed by `suffix`, unless the output is a stream.
    pub fn reserve_side_file(&self, suffix: &str) -> Result<Option<OutputPath>> {
        let path = self.path().filter(|path| resolve_replaceable_path(path).is_some());
        path.map(|path| OutputPath::reserve(OsString::from_iter([path.as_os_str(), suffix.as_ref()]).into()))
            .transpose()
    }
}

/// An argument that names a directory of output files.
#[derive(Clone, Debug)]
pub struct OutputDirectory(PathBuf);

impl ValueParserFactory for OutputDirectory {
    type Parser = MapValueParser<PathBufValueParser, fn(PathBuf) -> OutputDirectory>;

    fn value_parser() -> Self::Parser {
        PathBufValueParser::new().map(OutputDirectory)
    }
}

impl OutputDirectory {
    /// Creates the directory if necessary, and reserves a file in it for each of `file_names`.
    pub fn reserve_files(&self, file_names: impl Iterator<Item = String>) -> Result<Vec<OutputPath>> {
        with_path_context(&self.0, fs::create_dir_all(&self.0))?;
        // A new directory may have the path of an output file.
        file_registry::list_output_paths().iter().try_for_each(|path| check_writable(path))?;
        file_names.map(|name| OutputPath::reserve(self.0.join(name))).collect()
    }
}

fn check_writable(path: &Path) -> Result<()> {
    let Some(target) = resolve_replaceable_path(path) else { return Ok(()) };
    // The file that `tempfile_in` creates has no name, so a signal cannot leave it behind.
    with_path_context(path, tempfile::tempfile_in(with_path_context(path, find_directory(&target))?))
        .map(drop)
}

/// Returns the directory in which the file `target`, an absolute path, is created.
fn find_directory(target: &Path) -> std::result::Result<&Path, OutputError> {
    if target.is_dir() {
        return Err(OutputError::IsDirectory);
    }
    target.parent().filter(|directory| directory.is_dir()).ok_or(OutputError::MissingDirectory)
}
