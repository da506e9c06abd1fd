//! Finds a title or a column name above lines of strings, which have no header of their own.

use crate::Result;
use crate::error::read_choices::Ambiguity;
use crate::io::sample::column_roles::{ColumnRoles, is_common_name, normalize_name};
use crate::io::sample::question::{create_question, read_options};
use crate::io::sample::value_patterns::has_digit;
use crate::io::text::{get_text_after, probe_rows, split_nonblank_lines};
use crate::sample::alphabet::Alphabet;
use crate::sample::option_values::{Header, SampleFormat};
use crate::sample::options::ReadOptions;
use crate::sample::text::trim_text;
use crate::sample::tokenizer::{DELIMITERS, Tokenizer};
use crate::sample::vocabulary::{Vocabulary, has_word};

const MAX_TITLE_LINES: usize = 3;
const MAX_TITLE_BYTES: usize = 200;
/// Detection examines only this many bytes at the start of each line.
const MAX_PROBED_BYTES: usize = 1000;
/// Normalised names that head a list far more often than they begin one.
const HEADER_NAMES: &str = "name names firstname firstnames lastname surname givenname words seq seqs path paths \
                            variant variants sentence sentences pattern patterns journey journeys";
/// Names that could also be the first word of a list, and the default names of R and pandas.
const WEAK_HEADER_NAMES: &str = "word text data value values sample x v1 0";

#[derive(Clone, Copy, PartialEq)]
enum LineKind {
    Data,
    Ambiguous,
    Title,
}

/// Returns the non-blank lines at the top of `text` that are not data, and the text below them.
pub fn skip_title<'a>(
    text: &'a str,
    options: &ReadOptions,
    alphabet: Option<&Alphabet>,
) -> Result<(Vec<&'a str>, &'a str)> {
    let first_lines: Vec<&str> =
        split_nonblank_lines(text).map(|(_, line)| line).take(MAX_TITLE_LINES).collect();
    let skip_lines = |count: usize| {
        let rest = get_text_after(text, first_lines[count - 1]);
        let rest = rest.trim_start_matches(|c: char| c != '\n' && c != '\r');
        (first_lines[..count].to_vec(), rest.trim_start_matches(['\n', '\r']))
    };
    if first_lines.is_empty() || options.header == Some(Header::Absent) {
        return Ok((Vec::new(), text));
    }
    let mut first_kind = LineKind::Data;
    if !options.is_literal() && first_lines[0].len() <= MAX_TITLE_BYTES {
        for count in (1..=first_lines.len()).rev() {
            let body = Body::probe(skip_lines(count).1);
            first_kind = body.classify_line(first_lines[0], alphabet);
            if first_kind == LineKind::Data
                && options.format == Some(SampleFormat::Symbols)
                && body.excludes_symbol(first_lines[0])
            {
                first_kind = LineKind::Ambiguous;
            }
            let is_title = |line: &&str| body.classify_line(line, alphabet) == LineKind::Title;
            if first_kind == LineKind::Title && first_lines[1..count].iter().all(is_title) {
                return Ok(skip_lines(count));
            }
        }
    }
    let stored_header = alphabet.and_then(Alphabet::read_options).and_then(|stored| stored.header);
    match first_kind {
        _ if options.header == Some(Header::Present) => Ok(skip_lines(1)),
        LineKind::Ambiguous if stored_header == Some(Header::Present) => Ok(skip_lines(1)),
        // In a sample to be scored, an unusual string is expected.
        LineKind::Ambiguous if alphabet.is_none() => Err(create_question(
            Ambiguity::FirstLine(first_lines[0].into()),
            [Header::Present, Header::Absent].map(|header| read_options!(header: header)),
        )),
        _ => Ok((Vec::new(), text)),
    }
}

fn split_words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ",;|>\"'[]".contains(c)).filter(|word| !word.is_empty())
}

/// The lines below a possible title.
struct Body<'a> {
    text: &'a str,
    lines: Vec<&'a str>,
    words: Vocabulary<&'a str>,
    characters: Vocabulary<char>,
    has_tokens: bool,
}

impl<'a> Body<'a> {
    fn probe(text: &'a str) -> Self {
        let truncate_line = |line: &'a str| trim_text(&line[..line.floor_char_boundary(MAX_PROBED_BYTES)]);
        let lines: Vec<&str> = probe_rows(text).into_iter().map(truncate_line).collect();
        Body {
            text,
            words: lines.iter().flat_map(|line| split_words(line)).collect(),
            characters: lines.iter().flat_map(|line| line.chars()).collect(),
            has_tokens: Tokenizer::detect(&lines, None, None) != Tokenizer::Characters,
            lines,
        }
    }

    /// Whether each line is one of a few symbols, and `line` is a word that is not among them.
    fn excludes_symbol(&self, line: &str) -> bool {
        has_word(line)
            && !self.text.contains(line)
            && self.lines.iter().collect::<Vocabulary<_>>().novelty() < 0.1
    }

    fn classify_line(&self, line: &str, alphabet: Option<&Alphabet>) -> LineKind {
        let line = line.trim_end_matches([',', ';']).trim_matches('"');
        let words: Vec<&str> = split_words(line).collect();
        let is_known = |word: &&str| {
            self.words.contains(word)
                || alphabet.is_some_and(|alphabet| alphabet.names().iter().any(|name| name == word))
        };
        let is_listed =
            |names: &str| !line.contains(' ') && names.split(' ').any(|name| name == normalize_name(line));
        if self.lines.len() < 2
            || line.len() > MAX_TITLE_BYTES
            || 2 * words.iter().filter(|word| is_known(word)).count()
                >= words.len().max(1) + usize::from(words.len() == 2)
        {
            return LineKind::Data;
        }
        let is_header_name = HEADER_NAMES.split(' ').any(|name| name == normalize_name(line));
        let has_new_class =
            |class: fn(char) -> bool| line.contains(class) && !self.characters.iter().any(class);
        let has_new_case = has_new_class(char::is_uppercase) || has_new_class(char::is_lowercase);
        // A sorted word list may begin with any word, and so may a short one.
        let is_in_order = || self.lines.len() >= 5 && line <= self.lines[0] && self.lines.is_sorted();
        if is_header_name && (has_new_case || !is_in_order()) {
            return LineKind::Title;
        }
        // The names of columns whose rows differ in length, as in `session,pages`.
        let names: Vec<String> = words.iter().map(|&word| word.into()).collect();
        let role_count = ColumnRoles::detect(&names).recognized_column_count();
        if words.len() == 2
            && role_count > 0
            && role_count + words.iter().filter(|word| is_common_name(word)).count() >= 2
            && !words.iter().any(is_known)
        {
            return LineKind::Title;
        }
        if self.lines.len() < 3 {
            return LineKind::Data;
        }
        if !self.has_tokens {
            return self.classify_characters(
                line,
                has_new_case,
                is_listed(WEAK_HEADER_NAMES) && !is_in_order(),
            );
        }
        // A title may contain a number or an article that is also a symbol.
        let long_words: Vec<&str> = words.iter().copied().filter(|word| has_word(word)).collect();
        if long_words.is_empty()
            || long_words.iter().any(|word| is_known(word) || is_known(&word.to_lowercase().as_str()))
        {
            return LineKind::Data;
        }
        let are_words_absent = || !long_words.iter().any(|word| self.text.contains(word));
        let has_no_words = !self.words.iter().any(has_word);
        let lacks_delimiter = |&delimiter: &char| {
            !line.contains(delimiter) && self.lines.iter().all(|other| other.contains(delimiter))
        };
        let is_vocabulary_closed = self.words.novelty() < 0.35 || DELIMITERS.iter().any(lacks_delimiter);
        // Prose has spaces, which lines of delimited fields may lack.
        let is_prose = line.contains(' ')
            && long_words.len() > 1
            && DELIMITERS.iter().any(lacks_delimiter)
            && line.starts_with(char::is_uppercase);
        if is_prose
            && !self.words.iter().any(|word| word.starts_with(char::is_uppercase) && !has_digit(word))
            && are_words_absent()
        {
            LineKind::Title
        } else if is_vocabulary_closed
            && (has_no_words || (has_new_case && words.len() > 1) || is_listed(WEAK_HEADER_NAMES))
            && are_words_absent()
        {
            if has_new_case || words.len() == 1 && is_listed(WEAK_HEADER_NAMES) {
                LineKind::Title
            } else {
                LineKind::Ambiguous
            }
        } else if (self.words.excludes_new_items(long_words.len()) || (is_vocabulary_closed && has_new_case))
            && are_words_absent()
        {
            LineKind::Ambiguous
        } else {
            LineKind::Data
        }
    }

    fn classify_characters(&self, line: &str, has_new_case: bool, is_weak_name: bool) -> LineKind {
        let characters: Vocabulary<char> = line.chars().collect();
        let is_new = |c: &char| !self.characters.contains(*c) && !self.text.contains(*c);
        let new_count = characters.iter().filter(is_new).count();
        let has_foreign_characters =
            self.characters.novelty() < 0.2 && 2 * new_count >= characters.distinct_count();
        let is_phrase = line.contains(' ') && has_word(line) && !self.characters.contains(' ');
        let has_new_digit = line.contains(char::is_numeric) && !self.characters.iter().any(char::is_numeric);
        let is_word = line.chars().count() >= 4 && has_word(line) && line.contains(['a', 'e', 'i', 'o', 'u']);
        let has_new_case = has_new_case && new_count > 0;
        if (is_phrase && (has_new_case || has_new_digit || has_foreign_characters))
            || (has_foreign_characters && ((is_word && new_count >= 4) || (is_weak_name && line.len() > 1)))
            || (is_weak_name && has_new_case)
        {
            LineKind::Title
        } else if self.lines.len() >= 5
            && ((has_new_case && has_word(line))
                || (has_foreign_characters && (new_count >= 3 || is_weak_name))
                || (is_weak_name && has_word(line))
                || (is_phrase && self.lines.len() >= 20 && is_new(&' ')))
        {
            LineKind::Ambiguous
        } else {
            LineKind::Data
        }
    }
}
