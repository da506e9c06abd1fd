//! Detects an id at the start of each line, as in `visitor1,home,cart` or `blk_7: 5 22 11`.

use crate::error::read_choices::Ambiguity;
use crate::io::sample::question::{create_question, read_options};
use crate::io::sample::value_patterns::{
    are_consecutive, compute_shape, has_digit, is_number, resemble_ids, strip_row_label,
};
use crate::sample::alphabet::Alphabet;
use crate::sample::csv_fields::unquote_field;
use crate::sample::option_values::{Header, SampleFormat};
use crate::sample::options::{NO_COLUMN, ReadOptions};
use crate::sample::text::{is_digits, trim_text};
use crate::sample::vocabulary::Vocabulary;
use crate::{Error, Result};

/// The value of `id_column` for an id at the start of each line.
pub const FIRST_COLUMN: &str = "1";
/// The characters that can follow an id, in order of preference.
const ID_DELIMITERS: [char; 7] = ['\t', ';', ',', '|', ':', '>', ' '];
const CELL_DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];
/// With fewer lines, distinct values in a later field are often a coincidence.
const MIN_LATER_ID_LINES: usize = 5;
/// Only this many tokens of each line are examined.
const MAX_PROBED_TOKENS: usize = 200;
/// With this many lines, first fields that are all distinct are not a coincidence.
const MIN_CONCLUSIVE_LINES: usize = 10;

/// Splits `line` into its id and its string, which is empty if `delimiter` does not occur.
pub fn split_id(line: &str, delimiter: char) -> (&str, &str) {
    let (id, string) = line.split_once(delimiter).unwrap_or((line, ""));
    let id = if delimiter == '>' { id.trim_end_matches(['-', '=']) } else { id };
    (strip_row_label(trim_text(id).trim_matches('"')), trim_text(string))
}

/// The lines, split at the first occurrence of a delimiter.
struct SplitLines<'a> {
    delimiter: char,
    ids: Vec<&'a str>,
    strings: Vec<&'a str>,
    tokens: Vocabulary<&'a str>,
}

impl<'a> SplitLines<'a> {
    /// Yields the splits in which nearly every line has the delimiter, and its first field is a single value.
    fn list(lines: &[&'a str]) -> impl Iterator<Item = SplitLines<'a>> {
        ID_DELIMITERS.into_iter().filter_map(move |delimiter| {
            if 5 * lines.iter().filter(|line| line.contains(delimiter)).count() < 4 * lines.len() {
                return None;
            }
            let (ids, strings): (Vec<_>, Vec<_>) = lines
                .iter()
                .map(|line| split_id(trim_text(line).trim_end_matches(delimiter), delimiter))
                .unzip();
            let is_single_value = |id: &&str| {
                !id.is_empty()
                    && !id.contains(['\t', ';', ',', '|', '>', '['])
                    && !id.contains(": ")
                    && id.matches(' ').count() <= 1
            };
            let split_tokens = |string: &&'a str| {
                let tokens = string.split(|c: char| c.is_whitespace() || ",;|>\"[]'".contains(c));
                tokens.filter(|token| !token.is_empty()).take(MAX_PROBED_TOKENS)
            };
            ids.iter().all(is_single_value).then(|| SplitLines {
                delimiter,
                tokens: strings.iter().flat_map(split_tokens).collect(),
                ids,
                strings,
            })
        })
    }

    fn are_ids_unique(&self) -> bool {
        self.ids.iter().collect::<Vocabulary<_>>().is_unique()
    }

    /// Whether the delimiter after the first field differs from the one between the other fields.
    fn has_own_delimiter(&self) -> bool {
        let has_delimiter =
            |string: &&str| string.contains(self.delimiter) && unquote_field(string).is_none();
        !self.strings.iter().any(has_delimiter)
    }
}

/// Returns the delimiter after the id, for `lines` that are known to begin with one.
pub fn find_id_delimiter(lines: &[&str]) -> char {
    let score_split = |split: &SplitLines| {
        (!resemble_ids(split.ids.iter().copied()), split.ids.iter().any(|id| id.contains(' ')))
    };
    let is_delimiter_present = |&delimiter: &char| lines.iter().any(|line| line.contains(delimiter));
    let best_split = SplitLines::list(lines).min_by_key(score_split);
    best_split
        .map(|split| split.delimiter)
        .or_else(|| ID_DELIMITERS.into_iter().find(is_delimiter_present))
        .unwrap_or(' ')
}

/// Returns the delimiter after the id if each line begins with one, or an error if that is only plausible.
pub fn detect_id_delimiter(lines: &[&str], alphabet: Option<&Alphabet>) -> Result<Option<char>> {
    let stored_column = alphabet.and_then(Alphabet::read_options).and_then(|stored| stored.id_column);
    if stored_column.as_deref() == Some(NO_COLUMN) {
        return Ok(None);
    }
    let mut question = None;
    for split in SplitLines::list(lines).filter(|split| split.tokens.total_count() > 0) {
        let (ids, line_count) = (split.ids.iter().copied(), lines.len());
        let is_symbol =
            |id: &str| alphabet.is_some_and(|alphabet| alphabet.names().iter().any(|name| name == id));
        let is_counter = line_count >= 3 && are_consecutive(ids.clone());
        let has_symbol = ids.clone().flat_map(str::split_whitespace).any(is_symbol);
        if stored_column.as_deref() == Some(FIRST_COLUMN) && (is_counter || !has_symbol) {
            return Ok(Some(find_id_delimiter(lines)));
        }
        if line_count < 3 || (has_symbol && !(is_counter && line_count >= MIN_CONCLUSIVE_LINES)) {
            continue;
        }
        let is_numeric = ids.clone().all(is_digits);
        let is_only_number = is_numeric && !split.tokens.iter().any(is_number);
        let is_recurring =
            |word: &str| split.tokens.contains(word) || split.tokens.contains(&word.to_lowercase());
        let are_ids_new =
            split.are_ids_unique() && !ids.clone().flat_map(|id| id.split(' ').take(1)).any(is_recurring);
        let are_ids_generated = are_ids_new && resemble_ids(ids.clone());
        let shape = compute_shape(split.ids[0]);
        let has_own_shape = !split.tokens.iter().any(|token| compute_shape(token) == shape);
        let has_long_strings = split.tokens.total_count() > line_count;
        let is_conclusive = line_count >= MIN_CONCLUSIVE_LINES;
        let is_set_apart = split.has_own_delimiter() && has_long_strings;
        if (is_counter && (is_only_number || is_conclusive || is_set_apart))
            || (are_ids_generated && !is_numeric && (has_own_shape || is_set_apart))
            || (are_ids_generated
                && split.tokens.excludes_new_items(line_count)
                && line_count >= if is_only_number { 50 } else { MIN_CONCLUSIVE_LINES })
        {
            return Ok(Some(split.delimiter));
        }
        // One id may have been mistyped.
        let mostly_have_shape = |id: &&str| {
            has_digit(id)
                && 4 * ids.clone().filter(|other| compute_shape(other) == compute_shape(id)).count()
                    >= 3 * line_count
        };
        let are_mostly_generated = are_ids_new
            && !is_numeric
            && line_count >= 4
            && split.ids.iter().take(2).any(|id| {
                mostly_have_shape(id)
                    && !split.tokens.iter().any(|token| compute_shape(token) == compute_shape(id))
            });
        let is_plausible = is_only_number
            || are_mostly_generated
            || (is_counter && line_count >= 5)
            || (are_ids_new
                && has_long_strings
                && (is_set_apart || line_count >= 4)
                && split.tokens.excludes_new_items(line_count));
        if is_plausible && question.is_none() {
            question = Some(create_question(
                Ambiguity::FirstField(split.ids[0].into()),
                list_candidates(&split, is_only_number),
            ));
        }
    }
    question.or_else(|| find_later_id(lines).filter(|_| alphabet.is_none())).map_or(Ok(None), Err)
}

/// Returns a question if an id appears to follow other columns, as in `F,visitor1,home,cart`.
fn find_later_id(lines: &[&str]) -> Option<Error> {
    let delimiter = CELL_DELIMITERS.into_iter().find(|&c| lines.iter().all(|line| line.contains(c)))?;
    let rows: Vec<Vec<&str>> = lines
        .iter()
        .map(|line| line.split(delimiter).take(MAX_PROBED_TOKENS).map(trim_text).collect())
        .collect();
    let is_id_field = |&field_index: &usize| {
        let ids: Vec<&str> = rows.iter().filter_map(|row| row.get(field_index).copied()).collect();
        if ids.len() < rows.len() || !ids.iter().collect::<Vocabulary<_>>().is_unique() {
            return false;
        }
        let id_shape = compute_shape(ids[0]);
        let symbols: Vocabulary<&str> = rows
            .iter()
            .flat_map(|row| row[..field_index].iter().chain(&row[field_index + 1..]))
            .copied()
            .collect();
        resemble_ids(ids.iter().copied())
            && symbols.has_recurring_items()
            && !symbols.iter().any(|symbol| compute_shape(symbol) == id_shape)
    };
    let field_index = (1..rows.iter().map(Vec::len).min()?)
        .filter(|_| rows.len() >= MIN_LATER_ID_LINES)
        .find(is_id_field)?;
    let field_number = field_index + 1;
    // The steps are on the side of the id that has more fields.
    let later_field_count: usize = rows.iter().map(|row| row.len() - field_number).sum();
    let step_range = if later_field_count >= field_index * rows.len() {
        format!("{}:", field_number + 1)
    } else {
        format!("1:{field_index}")
    };
    let table_options = read_options!(
        header: Header::Absent,
        id_column: field_number.to_string(),
        step_columns: step_range
    );
    Some(create_question(
        Ambiguity::LaterField { field_number, example: rows[0][field_index].into() },
        vec![table_options, read_options!(id_column: NO_COLUMN.to_owned())],
    ))
}

fn list_candidates(split: &SplitLines, is_only_number: bool) -> Vec<ReadOptions> {
    let mut candidates = Vec::new();
    let first_fields: Vocabulary<&str> = split.ids.iter().copied().collect();
    let is_label = first_fields.distinct_count() <= 3 && first_fields.has_recurring_items();
    if is_only_number && !first_fields.contains("0") {
        candidates.push(read_options!(format: SampleFormat::Counts));
    }
    if is_label {
        let label_options = read_options!(header: Header::Absent, label_column: FIRST_COLUMN.to_owned());
        let strings = if split.has_own_delimiter() {
            read_options!(sequence_column: "2".to_owned())
        } else {
            read_options!(step_columns: "2:".to_owned())
        };
        candidates.push(label_options.overlay(&strings));
    } else {
        candidates.push(read_options!(id_column: FIRST_COLUMN.to_owned()));
    }
    candidates.push(read_options!(id_column: NO_COLUMN.to_owned()));
    candidates
}
