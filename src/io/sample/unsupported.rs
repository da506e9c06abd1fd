//! Recognises text files that are not samples, and that would otherwise be read as lines of tokens.

use crate::error::read_choices::UnsupportedFile;
use crate::io::text::split_nonblank_lines;
use crate::sample::text::is_digits;
use crate::sample::vocabulary::has_word;

const LOG_LEVELS: [&str; 9] =
    ["TRACE", "DEBUG", "INFO", "NOTICE", "WARN", "WARNING", "ERROR", "FATAL", "CRITICAL"];
/// A log line's timestamp or level is among this many first words.
const MAX_PREFIX_WORDS: usize = 9;

/// Recognises a document or a drawing by its first line that is not a comment.
pub fn detect_document(text: &str) -> Option<UnsupportedFile> {
    let mut lines = split_nonblank_lines(text).map(|(_, line)| line).take(20);
    let line = lines.find(|line| !line.starts_with(['%', '#']) && !line.starts_with("//"))?;
    let line = line[..line.floor_char_boundary(200)].to_ascii_lowercase();
    let starts_with = |prefixes: &[&str]| prefixes.iter().any(|prefix| line.starts_with(prefix));
    if starts_with(&["<!doctype html", "<html"]) && text.contains("=\"") {
        Some(UnsupportedFile::Html)
    } else if starts_with(&["\\documentclass", "\\begin{tikzpicture}"])
        || (starts_with(&["digraph", "strict digraph", "graph "])
            && text.trim_end().ends_with('}')
            && (line.contains('{') || lines.next() == Some("{")))
    {
        Some(UnsupportedFile::Drawing)
    } else {
        None
    }
}

/// Recognises an OpenFst file or a raw log by a selection of its lines.
pub fn detect_unsupported_lines(lines: &[&str]) -> Option<UnsupportedFile> {
    if is_openfst(lines) {
        Some(UnsupportedFile::OpenFst)
    } else if 2 * lines.iter().filter(|line| is_log_line(line)).count() > lines.len() {
        Some(UnsupportedFile::TextLog)
    } else {
        None
    }
}

/// Whether every line is a weighted arc or a final state, or the lines are a symbol table.
fn is_openfst(lines: &[&str]) -> bool {
    let is_weight =
        |field: &str| field == "Infinity" || (field.contains(['.', 'e']) && field.parse::<f64>().is_ok());
    let mut has_arc = false;
    let is_record = |line: &&str| match line.split_ascii_whitespace().take(6).collect::<Vec<_>>()[..] {
        [source, target, _, _, weight] => {
            has_arc = true;
            is_digits(source) && is_digits(target) && is_weight(weight)
        }
        [state, weight] => is_digits(state) && is_weight(weight),
        _ => false,
    };
    lines.first().is_some_and(|line| line.split_ascii_whitespace().eq(["<eps>", "0"]))
        || (lines.iter().all(is_record) && has_arc)
}

/// Whether `line` begins with a time of day or with a number and a level, and continues with a message.
fn is_log_line(line: &str) -> bool {
    let words: Vec<&str> =
        line.split(' ').filter(|word| !word.is_empty()).take(3 * MAX_PREFIX_WORDS).collect();
    let ends_in_time = |word: &str| {
        let is_time =
            |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', b':', b'0'..=b'6']);
        // A word such as `10:00:01,open` contains the next cell of a table, unlike `10:00:01,250`.
        let has_cell = word.contains([';', '\t'])
            || word.split(',').skip(1).any(|part| !part.starts_with(|c: char| c.is_ascii_digit()));
        word.as_bytes().windows(6).any(is_time) && !has_cell && word.matches(',').count() <= 1
    };
    let is_level = |index: usize| {
        LOG_LEVELS.contains(&words[index].trim_matches(['[', ']', ':']))
            && words[..index].iter().flat_map(|word| word.bytes()).filter(u8::is_ascii_digit).count() >= 6
    };
    let prefix_end =
        (0..words.len().min(MAX_PREFIX_WORDS)).find(|&index| ends_in_time(words[index]) || is_level(index));
    prefix_end.is_some_and(|index| {
        let message = &words[index + 1..];
        message.len() >= 3 && message.iter().filter(|word| has_word(word)).count() >= 2
    })
}
