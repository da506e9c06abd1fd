//! Reads FASTA: each sequence follows a description line that begins with `>`, and may span many lines.

use crate::Result;
use crate::error::read::ReadErrorKind;
use crate::io::sample::builder::SampleBuilder;
use crate::io::sample::diagnostic::Diagnostic;
use crate::io::sample::report::ParseStep;
use crate::io::text::split_nonblank_lines;
use crate::sample::alphabet::Splitting;
use crate::sample::option_values::SampleFormat;
use crate::sample::table::{Column, ColumnRole};
use crate::sample::tokenizer::Tokenizer;

/// Yields the numbered lines that are neither blank nor comments.
fn split_data_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    split_nonblank_lines(text).filter(|(_, line)| !line.starts_with([';', '#']))
}

/// Whether `text` begins with a `>` line followed by residues. This excludes strings over `<` and `>`.
pub fn is_fasta(text: &str) -> bool {
    let mut lines = split_data_lines(text).map(|(_, line)| line).take(100).peekable();
    let is_residue_line = |line: &str| {
        line.bytes().take(1000).all(|byte| byte.is_ascii_alphabetic() || b"*-. ".contains(&byte))
    };
    if lines.next_if(|line| line.starts_with('>')).is_none() {
        return false;
    }
    let are_residues: Vec<bool> = lines.filter(|line| !line.starts_with('>')).map(is_residue_line).collect();
    are_residues.first() == Some(&true)
        && 10 * are_residues.iter().filter(|&&is_valid| is_valid).count() >= 7 * are_residues.len()
}

pub fn read_fasta(text: &str, builder: &mut SampleBuilder) -> Result<()> {
    let mut ids = Vec::new();
    for (line_number, line) in split_data_lines(text) {
        match line.strip_prefix('>') {
            Some(description) => {
                if !ids.is_empty() {
                    builder.end_row(1)?;
                }
                ids.push(description.split_whitespace().next().unwrap_or_default().to_owned());
            }
            None if ids.is_empty() => return Err(ReadErrorKind::MissingFastaDescription.at_line(line_number)),
            None => line
                .split_whitespace()
                .try_for_each(|block| builder.push_text(block, &Tokenizer::Characters))?,
        }
    }
    if !ids.is_empty() {
        builder.end_row(1)?;
    }
    builder.columns.push(Column { name: "id".into(), role: ColumnRole::Id, values: ids });
    builder.resolved_options.format = Some(SampleFormat::Fasta);
    builder.resolved_options.splitting = Some(Splitting::Characters);
    builder.steps.push(ParseStep::Fasta);
    let is_symbol = |letter: char| builder.interner.names().contains(&letter.to_string());
    if ('a'..='z').any(|letter| is_symbol(letter) && is_symbol(letter.to_ascii_uppercase())) {
        builder.diagnostics.push(Diagnostic::MixedLetterCase);
    }
    Ok(())
}
