//! Reads the two formats in which a line is not a string: one symbol per line, and several strings per line.

use crate::Result;
use crate::io::sample::builder::SampleBuilder;
use crate::io::sample::report::ParseStep;
use crate::io::sample::value_patterns::have_one_shape;
use crate::io::text::split_lines;
use crate::sample::alphabet::Splitting;
use crate::sample::csv_fields::unquote_field;
use crate::sample::option_values::SampleFormat;
use crate::sample::text::{is_digits, trim_text};
use crate::sample::tokenizer::Tokenizer;
use crate::sample::vocabulary::Vocabulary;

/// Fewer lines are too few for a question: they may still be being typed.
const MIN_SYMBOL_LINES: usize = 8;

/// Whether `lines` look like a series of events: a few names that recur in no sorted order.
///
/// A sample of strings also repeats its lines, but those are different combinations of a few characters.
pub fn resembles_symbol_per_line(lines: &[&str]) -> bool {
    let lines: Vec<&str> = lines.iter().map(|line| trim_text(line).trim_matches('"')).collect();
    let names: Vocabulary<&str> = lines.iter().copied().collect();
    let run_count = lines.chunk_by(|left, right| left == right).count();
    if lines.len() < MIN_SYMBOL_LINES
        || 2 * names.distinct_count() > lines.len()
        || run_count < names.distinct_count() + 2
        || names.iter().any(|name| name.len() > 40 || name.contains([',', ';', '\t', '>', '|', 'λ', 'ε']))
    {
        return false;
    }
    let characters: Vocabulary<char> =
        names.iter().flat_map(str::chars).flat_map(char::to_lowercase).collect();
    let is_word =
        |name: &str| name.to_lowercase().contains(['a', 'e', 'i', 'o', 'u', 'y']) || !name.is_ascii();
    // Textbook samples use the first letters of the alphabet.
    let are_names_words = characters.distinct_count() >= names.distinct_count().clamp(6, 15)
        && characters.iter().filter(|&c| c > 'l').count() >= 3
        && names.iter().all(is_word);
    // Lines that share words are sequences of those words.
    let words: Vocabulary<&str> = names.iter().flat_map(str::split_whitespace).collect();
    let are_names_codes = have_one_shape(names.iter())
        && names.iter().all(|name| !name.contains(' ') && (!is_digits(name) || name.len() <= 3))
        && characters.iter().any(|c| c > '3');
    names.iter().all(|name| name.chars().count() == 1)
        || are_names_codes
        || (are_names_words && !words.has_recurring_items())
}

/// Reads each line as one symbol. A blank line ends a sequence.
pub fn read_symbol_lines(text: &str, builder: &mut SampleBuilder) -> Result<()> {
    let mut is_row_open = false;
    for line in split_lines(text).map(|(_, line)| trim_text(line)).chain([""]) {
        if !line.is_empty() {
            builder
                .push_name(unquote_field(line).as_deref().filter(|name| !name.is_empty()).unwrap_or(line))?;
        } else if is_row_open {
            builder.end_row(1)?;
        }
        is_row_open = !line.is_empty();
    }
    builder.resolved_options.format = Some(SampleFormat::Symbols);
    builder.steps.push(ParseStep::SymbolLines);
    Ok(())
}

/// Reads each word as a string of characters. Whitespace, commas and semicolons separate words.
pub fn read_words(text: &str, builder: &mut SampleBuilder) -> Result<()> {
    let words = text.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
    for word in words.map(|word| trim_text(word).trim_matches('"')).filter(|word| !word.is_empty()) {
        builder.push_text(word, &Tokenizer::Characters)?;
        builder.end_row(1)?;
    }
    builder.resolved_options.format = Some(SampleFormat::Words);
    builder.resolved_options.splitting = Some(Splitting::Characters);
    builder.steps.push(ParseStep::Words);
    Ok(())
}
