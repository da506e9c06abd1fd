//! Reads FASTQ: each record has an `@` line, the sequence, a `+` line and the quality scores, which are skipped.

use crate::Result;
use crate::error::read::ReadErrorKind;
use crate::io::sample::builder::SampleBuilder;
use crate::io::sample::report::ParseStep;
use crate::io::text::split_nonblank_lines;
use crate::sample::alphabet::Splitting;
use crate::sample::option_values::SampleFormat;
use crate::sample::table::{Column, ColumnRole};
use crate::sample::tokenizer::Tokenizer;

pub fn is_fastq(text: &str) -> bool {
    let is_residue_line =
        |line: &&str| line.bytes().all(|byte| byte.is_ascii_alphabetic() || b".-*".contains(&byte));
    let mut lines = split_nonblank_lines(text).map(|(_, line)| line).take(1000).peekable();
    lines.next_if(|line| line.starts_with('@')).is_some()
        && lines.next_if(is_residue_line).is_some()
        && lines.find(|line| !is_residue_line(line)).is_some_and(|line| line.starts_with('+'))
}

pub fn read_fastq(text: &str, builder: &mut SampleBuilder) -> Result<()> {
    let (mut lines, mut ids) = (split_nonblank_lines(text), Vec::new());
    while let Some((line_number, line)) = lines.next() {
        let to_error = || ReadErrorKind::MalformedFastqRecord.at_line(line_number);
        let description = line.strip_prefix('@').ok_or_else(to_error)?;
        ids.push(description.split_whitespace().next().unwrap_or_default().to_owned());
        // The sequence and the scores may be wrapped. A line of scores can begin with `@`, so lengths delimit them.
        let (mut sequence_length, mut score_count) = (0, 0);
        while let (_, residues) = lines.next().ok_or_else(to_error)?
            && !residues.starts_with('+')
        {
            builder.push_text(residues, &Tokenizer::Characters)?;
            sequence_length += residues.len();
        }
        while score_count < sequence_length {
            score_count += lines.next().ok_or_else(to_error)?.1.len();
        }
        if score_count != sequence_length {
            return Err(to_error());
        }
        builder.end_row(1)?;
    }
    builder.columns.push(Column { name: "id".into(), role: ColumnRole::Id, values: ids });
    builder.resolved_options.format = Some(SampleFormat::Fastq);
    builder.resolved_options.splitting = Some(Splitting::Characters);
    builder.steps.push(ParseStep::Fastq);
    Ok(())
}
