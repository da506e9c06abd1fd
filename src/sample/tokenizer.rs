//! Splits a line or a cell into symbols, and detects how it should be split.

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::Result;
use crate::error::read::ReadErrorKind;
use crate::sample::alphabet::{Alphabet, Splitting};
use crate::sample::csv_fields::split_fields;
use crate::sample::json_value::visit_array_symbols;
use crate::sample::option_values::{Separator, Spells};
use crate::sample::spells::parse_spells;
use crate::sample::text::{is_digits, trim_text};
use crate::sample::text_separators::detect_text_separator;

/// Detection examines only this many bytes at the start of each line.
const MAX_PROBED_BYTES: usize = 1000;
/// The separators other than the space, in order of preference: a token is more likely to contain a comma
/// than a tab.
pub const DELIMITERS: [char; 3] = ['\t', ';', ','];
/// The separators that have names. The first three are the [`DELIMITERS`].
pub const NAMED_SEPARATORS: [Separator; 4] =
    [Separator::Tab, Separator::Semicolon, Separator::Comma, Separator::Space];

/// A rule for splitting text into symbols.
#[derive(Clone, Debug, PartialEq)]
pub enum Tokenizer {
    /// Each grapheme is a symbol.
    Characters,
    /// Symbols are the tokens between separators.
    Tokens(Separator),
    /// The text is a list in brackets, such as `['a', 'b']` or `[a b]`, whose items this character separates.
    List(char),
    /// The text is in run-length notation, such as `(a,3)-(b,2)`.
    Spells(Spells),
}

impl Tokenizer {
    /// Calls `visit` with each symbol name in `text`, which must be trimmed. A lone λ or ε has no symbols.
    #[inline]
    pub fn visit_symbols(&self, text: &str, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
        match self {
            _ if is_empty_string_marker(text) => Ok(()),
            Tokenizer::Characters if text.is_ascii() => {
                (0..text.len()).try_for_each(|index| visit(&text[index..=index]))
            }
            Tokenizer::Characters => text.graphemes(true).try_for_each(visit),
            Tokenizer::Tokens(Separator::Space) => text.split_whitespace().try_for_each(visit),
            Tokenizer::List(delimiter) => visit_list_items(text, *delimiter, &mut visit),
            Tokenizer::Spells(mode) => visit_spells(text, *mode, &mut visit),
            Tokenizer::Tokens(separator) => match separator.delimiter() {
                Some(delimiter) => visit_fields(text, delimiter, &mut visit),
                None => text
                    .split(separator.as_str())
                    .map(trim_text)
                    .filter(|name| !name.is_empty())
                    .try_for_each(visit),
            },
        }
    }

    /// The single character between tokens, if there is one.
    pub fn delimiter(&self) -> Option<char> {
        if let Tokenizer::Tokens(separator) = self { separator.delimiter() } else { None }
    }

    /// Detects the tokenizer for `texts`, subject to a required `splitting` and a model's `alphabet`.
    pub fn detect(texts: &[&str], splitting: Option<Splitting>, alphabet: Option<&Alphabet>) -> Tokenizer {
        let texts: Vec<&str> = texts.iter().map(|text| trim_text(text)).collect();
        if splitting == Some(Splitting::Characters) {
            return Tokenizer::Characters;
        }
        let has_bracketed_name =
            |alphabet: &Alphabet| alphabet.names().iter().any(|name| name.starts_with(['[', '(', '<', '{']));
        if are_list_literals(&texts)
            || (!alphabet.is_some_and(has_bracketed_name) && are_bracketed_names(&texts, splitting))
        {
            let has_delimiter = |&delimiter: &char| texts.iter().any(|text| text.contains(delimiter));
            return Tokenizer::List([',', ';'].into_iter().find(has_delimiter).unwrap_or(' '));
        }
        let texts: Vec<&str> = texts
            .iter()
            .map(|text| truncate_text(text))
            .filter(|text| !is_empty_string_marker(text))
            .collect();
        let separator = detect_separator(&texts);
        let text_separator = detect_text_separator(&texts, separator.delimiter().unwrap_or(' '));
        match (splitting, alphabet, text_separator) {
            (_, Some(alphabet), detected) => {
                Tokenizer::Tokens(select_separator(&texts, separator, detected, alphabet))
            }
            (_, None, Some(separator)) => Tokenizer::Tokens(separator),
            (None, None, None) if !are_token_sequences(&texts, &separator) => Tokenizer::Characters,
            _ => Tokenizer::Tokens(separator),
        }
    }
}

/// Returns the start of a long `text`, up to the end of a word, so that no separator is cut in two.
fn truncate_text(text: &str) -> &str {
    if text.len() <= MAX_PROBED_BYTES {
        return text;
    }
    text[..text.floor_char_boundary(MAX_PROBED_BYTES)].trim_end_matches(|c: char| !c.is_alphanumeric())
}

impl Alphabet {
    /// Splits `text` into symbol names in the same way as this alphabet's sample was split.
    ///
    /// The result is empty for λ, ε or blank text. It may contain names that are not in the alphabet.
    pub fn tokenize(&self, text: &str) -> Vec<String> {
        let text = trim_text(text);
        let mut names = Vec::new();
        let tokenizer = Tokenizer::detect(&[text], Some(self.splitting()), Some(self));
        let result = tokenizer.visit_symbols(text, |name| {
            names.push(name.nfc().collect());
            Ok(())
        });
        // The only error is a JSON array with an invalid item, such as `null`. Such text is not a list of
        // symbols, so it is a single name.
        if result.is_ok() { names } else { vec![text.nfc().collect()] }
    }
}

#[inline]
fn is_empty_string_marker(text: &str) -> bool {
    matches!(text, "λ" | "ε")
}

/// Skips empty fields, because spreadsheets pad short rows with them.
fn visit_fields(text: &str, delimiter: char, visit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
    if is_empty_string_marker(text.trim_end_matches(delimiter).trim_matches('"')) {
        return Ok(());
    }
    split_fields(text, delimiter).filter(|field| !field.is_empty()).try_for_each(|field| visit(&field))
}

/// Returns the content of a list in brackets, or of a vector in R's notation.
fn strip_brackets(text: &str) -> Option<&str> {
    let brackets = [("[", ']'), ("(", ')'), ("c(", ')'), ("<", '>'), ("⟨", '⟩'), ("{", '}')];
    brackets.into_iter().find_map(|(opening, closing)| text.strip_circumfix(opening, closing))
}

/// Visits the items of a JSON array, of a Python list or tuple, or of a list without quotes.
fn visit_list_items(text: &str, delimiter: char, visit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
    if text.starts_with('[') && visit_array_symbols(text, visit)? {
        return Ok(());
    }
    match trim_text(strip_brackets(text).unwrap_or(text)) {
        items if items.starts_with(['\'', '"']) => visit_fields(&items.replace('\'', "\""), delimiter, visit),
        items => visit_fields(items, delimiter, visit),
    }
}

fn visit_spells(text: &str, mode: Spells, visit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
    let spells = parse_spells(text).ok_or_else(|| ReadErrorKind::InvalidSpells { text: text.into() })?;
    spells.iter().try_for_each(|spell| match mode {
        Spells::Expand => (0..spell.duration).try_for_each(|_| visit(spell.state)),
        Spells::Once => visit(spell.state),
        Spells::Literal => visit(spell.text),
    })
}

/// Whether each of `texts` is one pair of brackets around unquoted names. In a bracket language, brackets nest or
/// stand beside other symbols.
fn are_bracketed_names(texts: &[&str], splitting: Option<Splitting>) -> bool {
    let Some(contents) = texts.iter().map(|text| strip_brackets(text)).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let is_list = |(text, items): (&&str, &&str)| {
        let has_operator = items.split(' ').any(|word| matches!(word, "+" | "-" | "*" | "/" | "=" | "|"));
        let (opening, closing) = (text.trim_start_matches('c').chars().next(), text.chars().next_back());
        let is_spaced = items.starts_with(' ') && !items.contains(',');
        !items.contains(|c| Some(c) == opening || Some(c) == closing) && !has_operator && !is_spaced
    };
    let has_items = |items: &&str| items.contains([' ', ',']) && items.contains(char::is_alphanumeric);
    !texts.is_empty()
        && texts.iter().zip(&contents).all(is_list)
        && (splitting.is_some() || contents.iter().any(has_items))
}

fn are_list_literals(texts: &[&str]) -> bool {
    let opens_list = |text: &str| {
        let first_character = text.strip_prefix(['[', '(']).and_then(|rest| rest.trim_start().chars().next());
        first_character.is_some_and(|c| c.is_ascii_digit() || "'\"".contains(c))
    };
    let closes_list = |text: &str| {
        text.ends_with([']', ')']) && (text.contains(['\'', '"']) || text.matches([']', ')']).count() == 1)
    };
    let is_list = |text: &&str| matches!(*text, "[]" | "()") || (opens_list(text) && closes_list(text));
    texts.iter().all(is_list) && texts.iter().any(|text| text.len() > 2)
}

/// Returns the first delimiter that occurs in at least half as many lines as the most common separator, or
/// else the space. Delimiters take precedence because tokens may contain spaces.
fn detect_separator(texts: &[&str]) -> Separator {
    let count_lines =
        |separator: &Separator| texts.iter().filter(|text| text.contains(separator.as_str())).count();
    let max_count = NAMED_SEPARATORS.iter().map(count_lines).max().unwrap_or(0);
    NAMED_SEPARATORS
        .into_iter()
        .find(|delimiter| max_count > 0 && 2 * count_lines(delimiter) >= max_count)
        .unwrap_or(Separator::Space)
}

/// Returns the separator that puts the most bytes into tokens of `alphabet`. Ties go to the alphabet's stored
/// separator if that occurs, and then to `preferred`.
fn select_separator(
    texts: &[&str],
    preferred: Separator,
    detected: Option<Separator>,
    alphabet: &Alphabet,
) -> Separator {
    let names: FxHashSet<&str> = alphabet.names().iter().map(String::as_str).collect();
    let count_known_bytes = |separator: &Separator| {
        let tokens = texts.iter().flat_map(|text| text.split(separator.as_str()));
        let tokens = tokens.map(|token| trim_text(token).trim_matches('"'));
        std::cmp::Reverse(tokens.filter(|token| names.contains(token)).map(str::len).sum::<usize>())
    };
    let stored_separator = alphabet.read_options().and_then(|options| options.separator);
    let stored_separator =
        stored_separator.filter(|separator| texts.iter().any(|text| text.contains(separator.as_str())));
    let candidates = stored_separator
        .into_iter()
        .chain([preferred.clone(), Separator::Space])
        .chain(NAMED_SEPARATORS)
        .chain(detected);
    candidates.min_by_key(count_known_bytes).unwrap_or(preferred)
}

/// Distinguishes sequences of tokens from a word list in which a few words contain `separator`.
fn are_token_sequences(texts: &[&str], separator: &Separator) -> bool {
    let (separated, unseparated): (Vec<&str>, Vec<&str>) =
        texts.iter().partition(|text| text.contains(separator.as_str()));
    if separated.is_empty() {
        return false;
    }
    let vocabulary: FxHashSet<&str> =
        separated.iter().flat_map(|text| text.split(separator.as_str())).map(trim_text).collect();
    let is_numeric = vocabulary.iter().chain(&unseparated).all(|token| token.is_empty() || is_digits(token));
    // A line of one character gives the same symbol under both splittings, so it is not evidence.
    let words: Vec<&str> =
        unseparated.iter().copied().filter(|text| text.graphemes(true).nth(1).is_some()).collect();
    let known_word_count = words.iter().filter(|word| vocabulary.contains(*word)).count();
    separated.len() >= unseparated.len()
        || is_numeric
        || words.is_empty()
        || 2 * known_word_count > words.len()
}
