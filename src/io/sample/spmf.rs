//! Reads SPMF's sequence databases, in which -1 ends an itemset and -2 ends a sequence.

use rustc_hash::FxHashMap;

use crate::Result;
use crate::error::read::ReadErrorKind;
use crate::io::sample::builder::SampleBuilder;
use crate::io::sample::report::ParseStep;
use crate::io::text::split_nonblank_lines;
use crate::sample::option_values::SampleFormat;

fn is_metadata(line: &str) -> bool {
    line.trim_start().starts_with(['@', '#', '%'])
}

/// Whether most `lines` end in -2, which occurs nowhere else. This excludes sequences of signed integers.
pub fn is_spmf(lines: &[&str]) -> bool {
    let rows: Vec<&str> = lines.iter().map(|line| line.trim()).filter(|line| !is_metadata(line)).collect();
    let is_sequence = |row: &&&str| {
        row.strip_suffix(" -2").is_some_and(|items| {
            !items.starts_with('-')
                && items.split_ascii_whitespace().all(|item| item == "-1" || !item.starts_with('-'))
        })
    };
    10 * rows.iter().filter(is_sequence).count() >= 7 * rows.len()
        && rows.iter().any(|row| row.contains(" -1 "))
}

/// Reads each itemset as one symbol. `@ITEM=1=name` lines name the items, and `<time>` markers are skipped.
pub fn read_spmf(text: &str, builder: &mut SampleBuilder) -> Result<()> {
    let (mut item_names, mut itemset) = (FxHashMap::default(), Vec::new());
    for (line_number, line) in split_nonblank_lines(text) {
        if is_metadata(line) {
            item_names.extend(line.strip_prefix("@ITEM=").and_then(|entry| entry.split_once('=')));
            continue;
        }
        let items = line
            .strip_suffix("-2")
            .ok_or_else(|| ReadErrorKind::UnterminatedSpmfSequence.at_line(line_number))?;
        for item in items.split_ascii_whitespace().chain(["-1"]) {
            match (item, &itemset[..]) {
                ("-1", []) => {}
                ("-1", &[name]) => builder.push_name(name)?,
                ("-1", names) => builder.push_name(&names.join("+"))?,
                _ if item.starts_with('<') && item.ends_with('>') => {}
                _ => itemset
                    .push(item_names.get(item).copied().filter(|name| !name.is_empty()).unwrap_or(item)),
            }
            if item == "-1" {
                itemset.clear();
            }
        }
        builder.end_row(1)?;
    }
    builder.resolved_options.format = Some(SampleFormat::Spmf);
    builder.steps.push(ParseStep::Spmf);
    Ok(())
}
