//! Reads strings with counts and no header: `ab⇥42`, `ab (42)`, `ab,42`, or the output of `uniq -c`.

use rustc_hash::FxHashSet;

use crate::Result;
use crate::error::read::ReadErrorKind;
use crate::io::sample::builder::SampleBuilder;
use crate::io::sample::diagnostic::Diagnostic;
use crate::io::sample::integer::{parse_count, try_parse_count};
use crate::io::sample::question::{create_question, read_options};
use crate::io::sample::report::ParseStep;
use crate::io::text::{attach_line, probe_lines, split_lines};
use crate::sample::alphabet::{Alphabet, Splitting};
use crate::sample::csv_fields::unquote_field;
use crate::sample::option_values::{Header, SampleFormat};
use crate::sample::text::{is_digits, trim_text};
use crate::sample::tokenizer::DELIMITERS;

/// The width to which `uniq -c` right-aligns its counts.
const UNIQ_COUNT_WIDTH: usize = 7;

/// The position of the count in a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CountStyle {
    /// In parentheses after the string.
    Parenthesized,
    /// After the string and a separator.
    Suffix(char),
    /// Right-aligned before the string, as in the output of `uniq -c`.
    Prefix,
    /// After a list and `^` or `:`, as in `<a,b>^3`, or in a Python dictionary.
    AfterList,
}

impl CountStyle {
    /// Yields every style, in order of preference.
    fn iter() -> impl Iterator<Item = CountStyle> {
        [CountStyle::AfterList, CountStyle::Parenthesized]
            .into_iter()
            .chain(DELIMITERS.map(CountStyle::Suffix))
            .chain([CountStyle::Suffix(' '), CountStyle::Prefix])
    }

    /// Splits `line` into the string and the unparsed count.
    fn split_line(self, line: &str) -> Option<(&str, &str)> {
        let (string, count) = match self {
            // Textbooks omit a count of 1.
            CountStyle::Parenthesized if !line.contains(['(', ')']) => (line, ""),
            CountStyle::Parenthesized => trim_text(line).strip_suffix(')')?.rsplit_once('(')?,
            CountStyle::Suffix(separator) => {
                line.trim_end().trim_end_matches(separator).rsplit_once(separator)?
            }
            CountStyle::AfterList => {
                let line = trim_text(line).trim_end_matches(',');
                let end = line.rfind(['>', ')', ']']).filter(|_| line.starts_with(['<', '(', '[']))? + 1;
                // Textbooks omit a count of 1.
                (
                    &line[..end],
                    if end == line.len() {
                        "1"
                    } else {
                        line[end..].trim_start().strip_prefix(['^', ':'])?
                    },
                )
            }
            CountStyle::Prefix => {
                let (count, string) = trim_text(line).split_once([' ', '\t', ',', ';']).unwrap_or((line, ""));
                (string, count)
            }
        };
        Some((trim_text(string), trim_text(count).trim_matches('"')))
    }

    /// Splits those `lines` that have a valid count in this style.
    fn split_valid_lines<'a>(self, lines: &[&'a str]) -> Vec<(&'a str, &'a str)> {
        let rows = lines.iter().filter_map(|line| self.split_line(line));
        rows.filter(|(_, count)| try_parse_count(count).is_some()).collect()
    }
}

/// Detects the style of the counts in `lines`. Returns `None` if the lines are more likely to be tokens.
pub fn detect_count_style(lines: &[&str], model_alphabet: Option<&Alphabet>) -> Option<CountStyle> {
    CountStyle::iter().find(|&style| {
        let rows = style.split_valid_lines(lines);
        let all_match = rows.len() == lines.len();
        // Every parenthesis is a count after a space, which excludes tokens such as `read(3)`.
        let are_parentheses_counts = || {
            lines.iter().all(|line| {
                !line.contains('(') || (line.contains(" (") && style.split_valid_lines(&[line]).len() == 1)
            })
        };
        let enough_match = 2 * rows.len() > lines.len()
            || (style == CountStyle::Parenthesized && !rows.is_empty() && are_parentheses_counts());
        let are_counts_symbols = model_alphabet.is_some_and(|alphabet| {
            alphabet.splitting() == Splitting::Tokens
                && rows.iter().all(|(_, count)| alphabet.names().iter().any(|name| name == count))
        });
        let has_non_numeric_string = rows
            .iter()
            .any(|(string, _)| !is_digits(string) || (string.len() > 1 && string.starts_with('0')));
        let are_strings_distinct =
            || rows.iter().map(|(string, _)| string).collect::<FxHashSet<_>>().len() == rows.len();
        // A file of tokens would also have lines with more than two fields.
        let has_two_fields = |delimiter: char| {
            let mut strings = lines.iter().filter_map(|line| style.split_line(line));
            strings.all(|(string, _)| !string.contains(delimiter) || unquote_field(string).is_some())
        };
        let has_uniq_prefix = |line: &&str| {
            let prefix = line.get(..=UNIQ_COUNT_WIDTH).and_then(|prefix| prefix.strip_suffix(' '));
            prefix.is_some_and(|count| is_digits(count.trim_start()))
        };
        enough_match
            && match style {
                CountStyle::AfterList => {
                    all_match
                        && rows.iter().any(|(list, _)| list.contains(','))
                        && lines.iter().any(|line| {
                            line.trim_end().trim_end_matches(',').ends_with(|c: char| c.is_ascii_digit())
                        })
                }
                CountStyle::Parenthesized => {
                    lines.iter().all(|line| line.matches('(').count() <= 1)
                        && (are_strings_distinct() || are_parentheses_counts())
                }
                CountStyle::Suffix('\t') => {
                    has_two_fields('\t')
                        && (has_non_numeric_string
                            || (all_match && are_strings_distinct() && !are_counts_symbols))
                }
                CountStyle::Suffix(' ') => {
                    all_match
                        && has_two_fields(' ')
                        && has_non_numeric_string
                        && are_strings_distinct()
                        && rows.len() > 1
                        && !are_counts_symbols
                }
                CountStyle::Suffix(separator) => {
                    has_two_fields(separator)
                        && has_non_numeric_string
                        && (all_match || are_strings_distinct())
                        && !are_counts_symbols
                }
                CountStyle::Prefix => {
                    all_match
                        && lines.iter().all(has_uniq_prefix)
                        && lines.iter().any(|line| line.starts_with("  "))
                }
            }
    })
}

/// Whether every line has a count at either end, and those counts are not all symbols of `alphabet`.
pub fn has_counts(lines: &[&str], alphabet: &Alphabet) -> bool {
    CountStyle::iter().filter(|&style| style != CountStyle::AfterList).any(|style| {
        let rows = style.split_valid_lines(lines);
        let is_count = |&(string, count): &(&str, &str)| {
            let is_symbol = |name: &str| alphabet.names().iter().any(|other| other == name);
            !string.is_empty() && !is_symbol(count) && !count.split_inclusive(|_| true).all(is_symbol)
        };
        rows.len() == lines.len() && rows.iter().any(is_count)
    })
}

/// Reads the lines in the given `style`. Without one, it uses the style that matches the most lines.
pub fn read_counts(text: &str, style: Option<CountStyle>, builder: &mut SampleBuilder) -> Result<()> {
    let probed_lines = probe_lines(text);
    let count_mismatches =
        |style: &CountStyle| probed_lines.len() - style.split_valid_lines(&probed_lines).len();
    let style = style
        .or_else(|| CountStyle::iter().min_by_key(count_mismatches))
        .unwrap_or(CountStyle::Parenthesized);
    let probed_rows: Vec<_> = probed_lines.iter().filter_map(|line| style.split_line(line)).collect();
    let is_format_detected = builder.options.format.is_none();
    if is_format_detected
        && style != CountStyle::Parenthesized
        && probed_rows.iter().any(|&(_, count)| count == "0")
        && probed_rows.iter().all(|&(_, count)| matches!(count, "0" | "1"))
    {
        let label_options = read_options!(header: Header::Absent, sequence_column: "1".to_owned(), label_column: "2".to_owned());
        let others = [SampleFormat::Tokens, SampleFormat::Counts].map(|format| read_options!(format: format));
        return Err(create_question(
            ReadErrorKind::AmbiguousLastField,
            [label_options].into_iter().chain(others),
        ));
    }
    let probed_strings: Vec<&str> = probed_rows.iter().map(|(string, _)| string.trim_matches('"')).collect();
    let tokenizer = builder.select_tokenizer(&probed_strings, None)?;

    let is_blank = |line: &str| line.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';'));
    for (line_number, line) in split_lines(text).filter(|(_, line)| !is_blank(line)) {
        let (string, count) = style
            .split_line(line)
            .ok_or_else(|| ReadErrorKind::MissingCount { text: line.into() }.at_line(line_number))?;
        builder
            .push_text(unquote_field(string).as_deref().unwrap_or(string), &tokenizer)
            .map_err(|error| attach_line(error, line_number))?;
        let count = if style == CountStyle::Parenthesized && count.is_empty() { "1" } else { count };
        builder.end_row(parse_count(count).map_err(|error| attach_line(error, line_number))?)?;
    }

    builder.resolved_options.format = Some(SampleFormat::Counts);
    builder.steps.push(ParseStep::CountedLines {
        line_count: builder.rows.len() as u64,
        tokenizer: tokenizer.clone(),
    });
    let could_be_tokens = match style {
        CountStyle::Suffix('\t') => probed_rows.iter().all(|(string, _)| is_digits(string)),
        CountStyle::Suffix(_) => true,
        CountStyle::Parenthesized | CountStyle::Prefix | CountStyle::AfterList => false,
    };
    if is_format_detected && could_be_tokens {
        builder.diagnostics.push(Diagnostic::AssumedCounts);
    }
    builder.report_unused_separator(&tokenizer);
    Ok(())
}
