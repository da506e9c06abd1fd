//! Records every file that the process reads or writes, so that no output replaces an input or another output.
//!
//! Files are compared by identity, which detects symbolic links, hard links and redirected standard streams. A file
//! that does not exist yet is compared by its resolved path.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use same_file::Handle;

use crate::cli::path_error::is_standard_stream;

/// The maximum length of a chain of symbolic links, as on Linux.
const MAX_SYMBOLIC_LINKS: usize = 40;

#[derive(Debug, thiserror::Error)]
pub enum FileConflict {
    #[error("{output}: the output would replace the input {input}")]
    ReplacesInput { output: FileLocation, input: FileLocation },
    #[error("{output}: the output would replace another output, {other}")]
    ReplacesOutput { output: FileLocation, other: FileLocation },
}

#[derive(Clone, Debug, PartialEq)]
pub enum FileLocation {
    StandardInput,
    StandardOutput,
    Path(PathBuf),
}

impl std::fmt::Display for FileLocation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            FileLocation::StandardInput => formatter.write_str("(standard input)"),
            FileLocation::StandardOutput => formatter.write_str("(standard output)"),
            FileLocation::Path(path) => path.display().fmt(formatter),
        }
    }
}

impl FileLocation {
    /// Returns `None` unless the location is an existing regular file. Opening a named pipe would block.
    fn open_regular_file(&self) -> Option<Handle> {
        let handle = match self {
            FileLocation::StandardInput => Handle::stdin(),
            FileLocation::StandardOutput => Handle::stdout(),
            FileLocation::Path(path) if path.is_file() => Handle::from_path(path),
            FileLocation::Path(_) => return None,
        };
        handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
    }

    fn is_same_file(&self, other: &FileLocation) -> bool {
        if let (FileLocation::Path(first), FileLocation::Path(second)) = (self, other)
            && resolve_replaceable_path(first)
                .is_some_and(|path| Some(path) == resolve_replaceable_path(second))
        {
            return true;
        }
        self.open_regular_file().is_some_and(|handle| Some(handle) == other.open_regular_file())
    }
}

struct FileRegistry {
    inputs: Vec<FileLocation>,
    outputs: Vec<FileLocation>,
}

static REGISTRY: Mutex<FileRegistry> = Mutex::new(FileRegistry { inputs: Vec::new(), outputs: Vec::new() });

fn lock_registry() -> MutexGuard<'static, FileRegistry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Records that `path` is read. Fails if it is also an output.
pub fn register_input(path: &Path) -> Result<(), FileConflict> {
    let input =
        if is_standard_stream(path) { FileLocation::StandardInput } else { FileLocation::Path(path.into()) };
    let mut registry = lock_registry();
    if let Some(output) = registry.outputs.iter().find(|output| output.is_same_file(&input)) {
        return Err(FileConflict::ReplacesInput { output: output.clone(), input });
    }
    registry.inputs.push(input);
    Ok(())
}

/// Records that `output` is written. Fails if it is also an input or another output.
pub fn register_output(output: FileLocation) -> Result<(), FileConflict> {
    let mut registry = lock_registry();
    registry.check_output(&output, |_| true)?;
    registry.outputs.push(output);
    Ok(())
}

/// Repeats the check of a registered output. On a file system that ignores case, two names of one new file can be
/// identified only after the first of them has been written.
pub fn recheck_output(path: &Path) -> Result<(), FileConflict> {
    let output = FileLocation::Path(path.into());
    lock_registry().check_output(&output, |other| *other != output)
}

impl FileRegistry {
    fn check_output(
        &self,
        output: &FileLocation,
        is_other_output: impl Fn(&FileLocation) -> bool,
    ) -> Result<(), FileConflict> {
        if let Some(input) = self.inputs.iter().find(|input| input.is_same_file(output)) {
            return Err(FileConflict::ReplacesInput { output: output.clone(), input: input.clone() });
        }
        match self.outputs.iter().find(|other| is_other_output(other) && other.is_same_file(output)) {
            Some(other) => Err(FileConflict::ReplacesOutput { output: output.clone(), other: other.clone() }),
            None => Ok(()),
        }
    }
}

/// Returns the paths of the registered output files.
pub fn list_output_paths() -> Vec<PathBuf> {
    let get_path = |output: &FileLocation| match output {
        FileLocation::Path(path) => Some(path.clone()),
        _ => None,
    };
    lock_registry().outputs.iter().filter_map(get_path).collect()
}

/// Returns the absolute path of the file that writing to `path` would create or replace, following symbolic links
/// even if their target does not exist. Returns `None` for a device or a pipe, which must be written directly.
pub fn resolve_replaceable_path(path: &Path) -> Option<PathBuf> {
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
        return None;
    }
    let mut resolved_path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    for _ in 0..MAX_SYMBOLIC_LINKS {
        let Ok(target) = fs::read_link(&resolved_path) else { break };
        resolved_path.pop();
        resolved_path.push(target);
    }
    let resolve_parent =
        || Some(fs::canonicalize(resolved_path.parent()?).ok()?.join(resolved_path.file_name()?));
    Some(fs::canonicalize(&resolved_path).ok().or_else(resolve_parent).unwrap_or(resolved_path))
}
