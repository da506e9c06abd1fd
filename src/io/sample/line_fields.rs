//! Checks whether the fields of lines without a header behave like symbols, or like the columns of a table.

use std::borrow::Cow;

use crate::Result;
use crate::error::read::ReadErrorKind;
use crate::error::read_choices::Ambiguity;
use crate::io::sample::question::{create_question, read_options};
use crate::io::sample::timestamp::is_date;
use crate::io::sample::value_patterns::{is_number, resemble_ids};
use crate::sample::alphabet::Alphabet;
use crate::sample::csv_fields::split_fields;
use crate::sample::option_values::{Header, SampleFormat};
use crate::sample::options::{NO_COLUMN, ReadOptions};
use crate::sample::text::{is_digits, trim_text};
use crate::sample::tokenizer::Tokenizer;
use crate::sample::vocabulary::Vocabulary;

/// Lines with more fields are not examined as a table.
const MAX_COLUMNS: usize = 12;
/// The maximum number of distinct values in a column of labels.
const MAX_LABELS: usize = 5;

/// Returns the delimiter of a table without a header: the first one that occurs in most `lines`.
pub fn detect_delimiter(lines: &[&str]) -> char {
    let is_common =
        |&delimiter: &char| 2 * lines.iter().filter(|line| line.contains(delimiter)).count() > lines.len();
    ['\t', ';', ',', '|'].into_iter().find(is_common).unwrap_or(' ')
}

/// Lines that all have the same small number of fields.
pub struct LineFields<'a> {
    delimiter: char,
    columns: Vec<Vec<Cow<'a, str>>>,
}

impl<'a> LineFields<'a> {
    pub fn split(lines: &[&'a str]) -> Option<Self> {
        let delimiter = detect_delimiter(lines);
        let mut columns: Vec<Vec<Cow<str>>> = Vec::new();
        for line in lines {
            let fields = split_fields(trim_text(line).trim_end_matches(delimiter), delimiter);
            let fields: Vec<_> =
                fields.filter(|field| delimiter != ' ' || !field.is_empty()).take(MAX_COLUMNS + 1).collect();
            if columns.is_empty() {
                columns.resize(fields.len(), Vec::new());
            }
            if fields.len() != columns.len() || !(2..=MAX_COLUMNS).contains(&fields.len()) {
                return None;
            }
            columns.iter_mut().zip(fields).for_each(|(column, field)| column.push(field));
        }
        (!columns.is_empty()).then_some(LineFields { delimiter, columns })
    }

    fn values(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.columns[column].iter().map(|value| &**value)
    }

    fn vocabulary(&self, column: usize) -> Vocabulary<&str> {
        self.values(column).collect()
    }

    fn row_count(&self) -> usize {
        self.columns[0].len()
    }

    fn are_disjoint(&self, left: usize, right: usize) -> bool {
        let vocabulary = self.vocabulary(left);
        !self.values(right).any(|value| vocabulary.contains(value))
    }

    /// Whether some column has a value that is not a symbol of `alphabet` in most rows.
    pub fn has_unknown_column(&self, alphabet: &Alphabet) -> bool {
        let names: Vocabulary<&str> = alphabet.names().iter().map(String::as_str).collect();
        (0..self.columns.len()).any(|column| {
            2 * self.values(column).filter(|value| names.contains(value)).count() < self.row_count()
        })
    }

    /// Whether the values of `case` group the rows, and those of `activity` vary within the groups.
    fn is_log(&self, case: usize, activity: usize) -> bool {
        let (ids, activities) = (self.vocabulary(case), self.vocabulary(activity));
        let run_count = self.columns[case].chunk_by(|left, right| left == right).count();
        let are_cases_grouped = run_count == ids.distinct_count();
        // A sorted sample of strings is also grouped by its first symbol.
        let is_sorted = self.values(case).zip(self.values(activity)).is_sorted();
        let are_ids_numeric = ids.iter().all(is_digits);
        let are_values_ids = resemble_ids(ids.iter());
        let is_plausible = if self.are_disjoint(case, activity) {
            (are_cases_grouped && (are_values_ids || !is_sorted))
                || (are_values_ids && (!are_ids_numeric || ids.distinct_count() >= 10))
        } else {
            are_cases_grouped && are_ids_numeric && !is_sorted && ids.distinct_count() >= 3
        };
        let pairs: Vocabulary<(&str, &str)> = self.values(case).zip(self.values(activity)).collect();
        // In a selection of lines from a large interleaved log, few ids recur.
        let are_ids_scattered = are_values_ids
            && self.are_disjoint(case, activity)
            && 8 * activities.distinct_count() <= self.row_count()
            && 2 * ids.distinct_count() >= self.row_count().max(100)
            && if activities.iter().all(is_number) {
                !ids.is_unique() && !are_ids_numeric
            } else {
                !self.has_sequences(activity)
            };
        are_ids_scattered
            || is_plausible
                && ids.distinct_count() >= 2
                && ids.has_recurring_items()
                && activities.has_recurring_items()
                && 2 * pairs.distinct_count() >= 3 * ids.distinct_count()
    }

    /// Returns an error if the lines could be events, each with a case, an activity and perhaps a time.
    pub fn check_event_log(&self) -> Result<()> {
        let columns = 0..self.columns.len();
        let date = columns.clone().find(|&column| self.row_count() > 1 && self.values(column).all(is_date));
        // Columns that share no values, one of which is nearly unique, are records rather than strings of symbols.
        let are_lines_records = || {
            self.row_count() >= 50
                && columns.clone().any(|column| !self.vocabulary(column).has_recurring_items())
                && columns.clone().skip(1).all(|column| self.are_disjoint(column - 1, column))
        };
        if date.is_none() && (self.row_count() < 5 || (self.columns.len() > 3 && !are_lines_records())) {
            return Ok(());
        }
        let mut pairs: Vec<(usize, usize)> = columns
            .clone()
            .flat_map(|case| columns.clone().map(move |activity| (case, activity)))
            .filter(|&(case, activity)| case != activity && Some(case) != date && Some(activity) != date)
            .collect();
        let find_time = |case: usize, activity: usize| {
            let is_time =
                |&column: &usize| column != case && column != activity && self.values(column).all(is_number);
            date.or_else(|| columns.clone().find(is_time).filter(|_| self.columns.len() == 3))
        };
        if date.is_none() {
            pairs.retain(|&(case, activity)| {
                let has_time = self.columns.len() != 3
                    || find_time(case, activity).is_some_and(|time| self.are_disjoint(time, activity));
                has_time && self.is_log(case, activity)
            });
            if pairs.is_empty() {
                return Ok(());
            }
        }
        pairs.sort_by_cached_key(|&(case, activity)| {
            (
                !self.is_log(case, activity),
                !resemble_ids(self.values(case)),
                self.values(activity).all(is_number),
            )
        });
        let create_candidate = |case: Option<usize>, activity: usize| ReadOptions {
            time_column: find_time(case.unwrap_or(activity), activity).map(format_column),
            ..read_options!(
                header: Header::Absent,
                case_column: case.map_or(NO_COLUMN.into(), format_column),
                activity_columns: vec![format_column(activity)],
            )
        };
        let mut candidates: Vec<_> =
            pairs.iter().take(2).map(|&(case, activity)| create_candidate(Some(case), activity)).collect();
        candidates.extend(date.filter(|_| pairs.is_empty()).map(|date| create_candidate(None, 1 - date)));
        candidates.push(read_options!(format: SampleFormat::Tokens));
        Err(create_question(ReadErrorKind::MissingTableHeader, candidates))
    }

    /// Whether the values of `column` are strings of their own: of tokens, or of a few characters.
    fn has_sequences(&self, column: usize) -> bool {
        let (values, vocabulary) = (self.values(column).collect::<Vec<_>>(), self.vocabulary(column));
        let characters: Vocabulary<char> = vocabulary.iter().flat_map(str::chars).collect();
        let are_values_ids =
            resemble_ids(vocabulary.iter()) && characters.iter().any(|c| !matches!(c, '0'..='3'));
        if vocabulary.distinct_count() < 3 || are_values_ids {
            return false;
        }
        if Tokenizer::detect(&values, None, None) != Tokenizer::Characters {
            let tokens = vocabulary.iter().flat_map(|value| value.split(|c: char| !c.is_alphanumeric()));
            return tokens.filter(|token| !token.is_empty()).collect::<Vocabulary<_>>().has_recurring_items();
        }
        let is_word_list =
            !vocabulary.has_recurring_items() && (self.delimiter != ' ' || self.row_count() >= 20);
        let has_few_characters =
            characters.distinct_count() <= 5 && characters.total_count() >= 2 * vocabulary.distinct_count();
        has_few_characters || (is_word_list && !vocabulary.iter().all(is_number))
    }

    /// Returns an error if one field could be a whole sequence, and the others its label, count or id.
    pub fn check_sequence_table(&self) -> Result<()> {
        if self.row_count() < 4 || (self.delimiter == ' ' && self.columns.len() > 2) {
            return Ok(());
        }
        let is_label = |&column: &usize| {
            let distinct_count = self.vocabulary(column).distinct_count();
            distinct_count <= MAX_LABELS && 2 * distinct_count <= self.row_count()
        };
        let is_id =
            |&column: &usize| self.vocabulary(column).is_unique() && resemble_ids(self.values(column));
        for sequence in (0..self.columns.len()).filter(|&column| self.has_sequences(column)) {
            let others: Vec<usize> = (0..self.columns.len()).filter(|&column| column != sequence).collect();
            let is_metadata = |column: &usize| {
                self.are_disjoint(sequence, *column)
                    && (is_label(column) || is_id(column) || self.values(*column).all(is_number))
            };
            // Columns that share their values are time steps, and an id before a string needs no question.
            let has_steps = others
                .windows(2)
                .any(|pair| pair.iter().all(is_label) && !self.are_disjoint(pair[0], pair[1]));
            if has_steps || !others.iter().all(is_metadata) || (others == [0] && is_id(&0)) {
                continue;
            }
            let table = ReadOptions {
                label_column: others.iter().copied().find(is_label).map(format_column),
                ..read_options!(header: Header::Absent, sequence_column: format_column(sequence), count_column: NO_COLUMN.to_owned())
            };
            let count = others
                .iter()
                .rfind(|&&column| column > 0 && !is_label(&column) && self.values(column).all(is_digits));
            let counted_candidate =
                count.map(|&column| table.overlay(&read_options!(count_column: format_column(column))));
            let candidates =
                counted_candidate.into_iter().chain([table, read_options!(format: SampleFormat::Tokens)]);
            return Err(create_question(Ambiguity::HeaderlessTable, candidates));
        }
        Ok(())
    }
}

fn format_column(index: usize) -> String {
    (index + 1).to_string()
}

/// Returns an error if the lines are distinct strings that each end in their only number, which may be a count.
pub fn check_last_number(lines: &[&str], alphabet: Option<&Alphabet>) -> Result<()> {
    let delimiter = detect_delimiter(lines);
    let split_line = |line| {
        let (string, number) = trim_text(line).trim_end_matches(delimiter).rsplit_once(delimiter)?;
        let has_number = string.split(delimiter).any(|token| is_number(trim_text(token)));
        (is_digits(trim_text(number)) && !has_number).then_some((string, trim_text(number)))
    };
    let Some(rows) = lines.iter().copied().map(split_line).collect::<Option<Vec<_>>>() else { return Ok(()) };
    let strings: Vocabulary<&str> = rows.iter().map(|row| row.0).collect();
    let numbers: Vocabulary<&str> = rows.iter().map(|row| row.1).collect();
    let is_symbol =
        |number: &str| alphabet.is_some_and(|alphabet| alphabet.names().iter().any(|name| name == number));
    // Status codes recur, as counts do only if they are small.
    let are_numbers_codes = numbers.has_recurring_items() && !numbers.contains("1");
    if rows.len() < 2 || !strings.is_unique() || are_numbers_codes || numbers.iter().all(is_symbol) {
        return Ok(());
    }
    let candidates = [SampleFormat::Counts, SampleFormat::Tokens].map(|format| read_options!(format: format));
    Err(create_question(Ambiguity::LastNumber(rows[0].1.into()), candidates))
}
