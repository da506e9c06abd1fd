//! Removes text around the data: a code fence, Excel's `sep=` line, comments and a row of totals.

use crate::io::sample::column_roles::{ColumnRoles, is_common_name, normalize_name};
use crate::io::sample::diagnostic::BoilerplateKind;
use crate::io::sample::integer::try_parse_count;
use crate::io::text::{get_offset, probe_lines, split_nonblank_lines};
use crate::sample::csv_fields::split_fields;
use crate::sample::text::trim_text;
use crate::sample::tokenizer::DELIMITERS;
use crate::sample::vocabulary::has_word;

const CODE_FENCE: &str = "```";

/// Returns the text without one kind of boilerplate, or `None` if it has none of that kind.
type StripFunction = fn(&str) -> Option<&str>;

/// Returns the subslice of `text` that contains the data, and the kinds of boilerplate that were removed.
pub fn strip_boilerplate(mut text: &str) -> (&str, Vec<BoilerplateKind>) {
    let mut removed_kinds = Vec::new();
    let steps: [(StripFunction, _); 4] = [
        (strip_code_fence, BoilerplateKind::CodeFence),
        (strip_separator_directive, BoilerplateKind::SeparatorDirective),
        (strip_leading_comments, BoilerplateKind::LeadingComments),
        (strip_total_row, BoilerplateKind::TotalRow),
    ];
    for (strip, kind) in steps {
        if let Some(stripped) = strip(text) {
            text = stripped;
            removed_kinds.push(kind);
        }
    }
    (text, removed_kinds)
}

/// Returns the first non-blank line, and the lines below it.
fn split_first_line(text: &str) -> Option<(&str, &str)> {
    let (_, line) = split_nonblank_lines(text).next()?;
    let rest = &text[get_offset(text, line)..];
    let rest = &rest[rest.find(['\n', '\r']).unwrap_or(rest.len())..];
    Some((line, rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or(rest)))
}

/// Returns the lines above the last non-blank line, and that line.
fn split_last_line(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_end_matches(|c: char| c.is_whitespace() || c == ',' || c == ';');
    Some(text.split_at(memchr::memrchr2(b'\n', b'\r', text.as_bytes())? + 1))
}

fn strip_code_fence(text: &str) -> Option<&str> {
    let (_, rest) = split_first_line(text).filter(|(line, _)| line.starts_with(CODE_FENCE))?;
    split_last_line(rest).filter(|(_, line)| trim_text(line) == CODE_FENCE).map(|(content, _)| content)
}

/// Removes a first line such as `sep=;`, with which Excel declares the delimiter.
fn strip_separator_directive(text: &str) -> Option<&str> {
    split_first_line(text)
        .filter(|(line, _)| line.starts_with("sep=") && line.len() <= 5)
        .map(|(_, rest)| rest)
}

/// Removes leading lines that begin with `#`, `//` or `%`, up to one that is a table header. They are kept if later
/// lines begin the same way, because the marker is then likely to be a symbol.
fn strip_leading_comments(text: &str) -> Option<&str> {
    let (first_line, _) = split_first_line(text)?;
    // Without a space after the marker, only a phrase is a comment, and not `#abba#` or `%d %s`.
    let is_comment = |marker: &&str| {
        first_line.strip_prefix(marker).is_some_and(|text| {
            let text = text.trim_start_matches(marker);
            text.starts_with(' ')
                || (text.split(' ').take(2).filter(|word| has_word(word)).count() == 2
                    && !text.contains(marker))
        })
    };
    let marker = ["#", "//", "%"].into_iter().find(is_comment)?;
    let is_header = |line: &str| {
        DELIMITERS.into_iter().any(|delimiter| {
            let names: Vec<String> = split_fields(line, delimiter).take(100).map(String::from).collect();
            let common_count = names.iter().filter(|name| is_common_name(name)).count();
            ColumnRoles::detect(&names).recognized_column_count() + common_count >= 2
        })
    };
    let mut data = text;
    while let Some((_, rest)) =
        split_first_line(data).filter(|(line, _)| line.starts_with(marker) && !is_header(line))
    {
        data = rest;
    }
    let lines = probe_lines(data);
    if !has_word(&text[..text.len() - data.len()]) && lines.iter().any(|line| line.contains(marker)) {
        return None;
    }
    (data.len() < text.len() && !lines.is_empty() && !lines[1..].iter().any(|line| line.starts_with(marker)))
        .then_some(data)
}

/// Removes the last row if its first cell is "total", "sum" or "grand total" and another is its column's sum.
fn strip_total_row(text: &str) -> Option<&str> {
    let (data, last_line) = split_last_line(text).filter(|(_, line)| line.len() < 1000)?;
    let delimiter = DELIMITERS.into_iter().find(|&delimiter| {
        let first_cell = split_fields(last_line, delimiter).next();
        first_cell.is_some_and(|cell| matches!(&*normalize_name(&cell), "total" | "sum" | "grandtotal"))
    })?;
    let parse_number = |cell: &str| {
        try_parse_count(cell).map(|count| count as f64).or_else(|| cell.replace(',', ".").parse().ok())
    };
    let totals: Vec<Option<f64>> =
        split_fields(last_line, delimiter).map(|cell| parse_number(&cell)).collect();
    let (mut sums, mut row_count) = (vec![0.0; totals.len()], 0);
    for (_, line) in split_nonblank_lines(data) {
        for (sum, cell) in sums.iter_mut().zip(split_fields(line, delimiter)) {
            *sum += parse_number(&cell).unwrap_or(0.0);
        }
        row_count += 1;
    }
    let equals_sum = |(total, sum): (Option<f64>, f64)| {
        total.is_some_and(|total| total > 0.0 && (total - sum).abs() < 1e-9 * total)
    };
    (row_count > 2 && totals.into_iter().zip(sums).any(equals_sum)).then_some(data)
}
