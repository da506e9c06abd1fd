//! Detects separators other than whitespace, commas and semicolons, such as `>`, `->`, `|` and `-`.
//!
//! Those characters are also symbols of arithmetic, of bracket languages and of hyphenated names. A candidate is
//! therefore accepted only if it splits the text into names, which for most candidates must also recur.

use crate::sample::option_values::Separator;
use crate::sample::text::{is_digits, trim_text};
use crate::sample::vocabulary::{Vocabulary, has_word};

/// What the tokens must show before a candidate is accepted.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum RequiredEvidence {
    /// They are names.
    Names,
    /// They also recur, or are words.
    WordsOrRecurrence,
    /// They recur, and at different positions.
    Recurrence,
    /// They also recur within one string.
    RepetitionInString,
}

/// The candidates in order of preference. Each one precedes those that it contains.
const CANDIDATES: [(&[&str], RequiredEvidence); 5] = [
    (&["-->", "->", "==>", "=>", "→", "⟶", "⇒", "➔", "➜", ">>>", ">>", "»", "›"], RequiredEvidence::Names),
    (&[">", "||", "|"], RequiredEvidence::WordsOrRecurrence),
    (&[" -- ", " - ", " – ", " — ", " / ", " :: ", " ~ ", "·", "•"], RequiredEvidence::WordsOrRecurrence),
    (&["--", "-", "–", "—", "~"], RequiredEvidence::Recurrence),
    (&["::", "/", ":", "_"], RequiredEvidence::RepetitionInString),
];

/// Returns the separator that splits `texts` better than `default` does, if there is one.
pub fn detect_text_separator(texts: &[&str], default: char) -> Option<Separator> {
    // Most large files contain none of the candidates' characters.
    let has_punctuation =
        |text: &&str| text.bytes().any(|byte| !byte.is_ascii() || b"->|/:~_".contains(&byte));
    texts.iter().find(|text| has_punctuation(text))?;
    let mut candidates =
        CANDIDATES.iter().flat_map(|(separators, evidence)| separators.iter().map(|&text| (text, *evidence)));
    candidates
        .find(|&(separator, evidence)| is_separator(texts, separator, evidence, default))
        .map(|(separator, _)| Separator::Text(separator.into()))
}

fn is_separator(texts: &[&str], separator: &str, evidence: RequiredEvidence, default: char) -> bool {
    let separated_count = texts.iter().filter(|text| text.contains(separator)).count();
    if separated_count == 0 {
        return false;
    }
    let split_text = |text| {
        // A final separator is common in generated paths, and a table in Markdown also begins with one.
        let text = str::strip_suffix(text, separator).unwrap_or(text);
        let text = text.strip_prefix(separator).filter(|_| separator == "|").unwrap_or(text);
        text.split(separator).map(trim_text).collect::<Vec<_>>()
    };
    let rows: Vec<Vec<&str>> = texts.iter().copied().map(split_text).collect();
    let tokens: Vocabulary<&str> = rows.iter().flatten().copied().collect();
    let separated_tokens: Vocabulary<&str> =
        rows.iter().filter(|row| row.len() > 1).flatten().copied().collect();
    let known_count = rows.iter().filter(|row| row.len() == 1 && separated_tokens.contains(row[0])).count();
    let invalid_count = rows.iter().flatten().filter(|token| !is_name(token)).count();
    let max_invalid_count = tokens.total_count() / 50;
    if separated_tokens.total_count() == 0
        || invalid_count > max_invalid_count
        || (2 * separated_count < texts.len() && 2 * known_count <= texts.len() - separated_count)
    {
        return false;
    }
    let spaced_separator = format!(" {} ", separator.trim());
    let is_spaced =
        2 * texts.iter().filter(|text| text.contains(&spaced_separator)).count() > separated_count;
    let has_evidence = match evidence {
        RequiredEvidence::Names => true,
        RequiredEvidence::WordsOrRecurrence if is_spaced && !separator.starts_with(' ') => true,
        RequiredEvidence::WordsOrRecurrence => {
            let is_word = |token: &str| {
                token.chars().count() == 1 || token.chars().collect::<Vocabulary<_>>().distinct_count() > 2
            };
            // A dash between spaces is also punctuation in prose, whose clauses do not recur.
            let are_tokens_words = !separator.starts_with(' ')
                && 2 * tokens.iter().filter(|t| is_word(t)).count() > tokens.distinct_count();
            (tokens.has_recurring_items() || are_tokens_words) && !are_character_strings(&tokens)
        }
        RequiredEvidence::Recurrence => are_states(&rows, &tokens),
        RequiredEvidence::RepetitionInString => {
            let has_repeat = |row: &&Vec<&str>| !row.iter().collect::<Vocabulary<_>>().is_unique();
            are_states(&rows, &tokens) && 4 * rows.iter().filter(has_repeat).count() >= rows.len()
        }
    };
    has_evidence
        && ((is_spaced && default == ' ') || is_better_split(texts, &tokens, separator, evidence, default))
}

/// Whether `token` could name a symbol, rather than being a part of an expression.
fn is_name(token: &str) -> bool {
    let count = |characters: &[char]| token.matches(characters).count();
    if has_word(token) {
        // Splitting tags such as `<div>` at `>` leaves their `<`.
        return count(&['<']) <= count(&['>']);
    }
    token.contains(|c: char| c.is_alphanumeric() || !c.is_ascii())
        && count(&['(', ')', '[', ']', '{', '}', '<', '>', '+', '*', '=', '^', '/', '|', '&', '!']) == 0
}

/// Whether `tokens` are many different strings over a few characters, as between the gaps of a DNA alignment.
fn are_character_strings(tokens: &Vocabulary<&str>) -> bool {
    let characters: Vocabulary<char> = tokens.iter().flat_map(str::chars).collect();
    tokens.distinct_count() > 2 * characters.distinct_count()
        && characters.distinct_count() <= 6
        && !tokens.iter().all(is_digits)
}

/// Whether the tokens behave like the states of a process, unlike the parts of names, dates and phone numbers.
fn are_states(rows: &[Vec<&str>], tokens: &Vocabulary<&str>) -> bool {
    let positions: Vocabulary<(usize, &str)> =
        rows.iter().flat_map(|row| row.iter().copied().enumerate()).collect();
    let is_padded_number =
        |token: &str| is_digits(token) && (token.len() > 2 || (token.len() == 2 && token.starts_with('0')));
    let are_formatted_numbers = rows.iter().all(|row| row.len() == rows[0].len() && row.len() <= 4)
        && tokens.iter().any(is_padded_number);
    rows.iter().any(|row| row.len() > 2)
        && tokens.has_recurring_items()
        && positions.distinct_count() > tokens.distinct_count()
        && !are_formatted_numbers
        && !are_character_strings(tokens)
}

/// Whether `tokens` form a shorter dictionary than the tokens between the occurrences of `default`.
fn is_better_split(
    texts: &[&str],
    tokens: &Vocabulary<&str>,
    separator: &str,
    evidence: RequiredEvidence,
    default: char,
) -> bool {
    if !texts.iter().any(|text| text.contains(default)) {
        return true;
    }
    let default_tokens: Vocabulary<&str> =
        texts.iter().flat_map(|text| text.split(default)).map(trim_text).collect();
    // Tokens such as `dog|NOUN` have exactly two parts.
    if default_tokens.iter().all(|token| token.is_empty() || token.matches(separator).count() == 1) {
        return false;
    }
    let sum_lengths =
        |vocabulary: &Vocabulary<&str>| vocabulary.iter().map(|token| token.len() + 1).sum::<usize>();
    let required_percentage = if evidence < RequiredEvidence::Recurrence { 100 } else { 80 };
    100 * sum_lengths(tokens) < required_percentage * sum_lengths(&default_tokens)
}
