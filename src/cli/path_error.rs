//! Adds the name of a file to an error. The path `-` means standard input or standard output.

use std::path::Path;

use crate::cli::error::Result;

/// An error with the name of the file that caused it.
#[derive(Debug, thiserror::Error)]
#[error("{file_name}: {source}")]
struct PathError {
    file_name: String,
    source: Box<dyn std::error::Error>,
}

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// Prefixes an error in `result` with the name of the file at `path`.
pub fn with_path_context<T>(
    path: &Path,
    result: std::result::Result<T, impl Into<Box<dyn std::error::Error>>>,
) -> Result<T> {
    result.map_err(|error| {
        let file_name =
            if is_standard_stream(path) { "standard input".into() } else { path.display().to_string() };
        PathError { file_name, source: error.into() }.into()
    })
}
