//! Messages on standard error.

use std::io::{self, Write};

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if the stream is closed.
pub(crate) fn print_status(line: impl AsRef<str>) {
    let _ = writeln!(io::stderr(), "{}", strip_control_characters(line.as_ref()));
}

/// Replaces control characters other than newline, so that text from a file cannot inject escape sequences.
pub(crate) fn strip_control_characters(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}
