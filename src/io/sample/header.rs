//! Finds a table's header and delimiter below any title, and distinguishes tables from lines of tokens.

use std::borrow::Cow;

use crate::io::sample::column_roles::{ColumnRoles, is_common_name};
use crate::io::sample::integer::try_parse_count;
use crate::io::sample::line_fields::detect_delimiter;
use crate::io::sample::step_names::find_step_groups;
use crate::io::sample::table::{Table, TableBody};
use crate::io::sample::value_patterns::{compute_shape, has_digit, strip_row_label};
use crate::io::text::{get_text_after, probe_lines, split_lines, split_nonblank_lines};
use crate::sample::csv_fields::split_fields;
use crate::sample::options::ReadOptions;
use crate::sample::text::{is_digits, trim_text};
use crate::sample::vocabulary::Vocabulary;

/// The maximum number of title or comment lines above the header.
const MAX_TITLE_LINES: usize = 20;
/// A longer line is never a header.
const MAX_HEADER_BYTES: usize = 100_000;
/// The cell delimiters, in order of preference.
const CELL_DELIMITERS: [char; 5] = ['\t', ';', ',', '|', ' '];
/// The headers of a table with only a sequence column. "word" is omitted, because it could begin a word list.
const SINGLE_COLUMN_NAMES: [&str; 6] = ["sequence", "sequences", "string", "strings", "trace", "traces"];
/// The headers of a table with only an activity column.
const SINGLE_EVENT_COLUMN_NAMES: [&str; 7] =
    ["event", "activity", "action", "symbol", "state", "behavior", "behaviour"];
/// A table without a header has at most this many columns.
const MAX_HEADERLESS_COLUMNS: usize = 100_000;

/// A line and a delimiter that may form the header.
struct HeaderCandidate<'a> {
    table: Table<'a>,
    body: &'a str,
    delimiter: char,
    is_first_line: bool,
}

fn split_cells(line: &str, delimiter: char) -> impl Iterator<Item = String> {
    split_fields(line, delimiter)
        .filter(move |cell| delimiter != ' ' || !cell.is_empty())
        .map(Cow::into_owned)
}

fn list_candidates(text: &str) -> impl Iterator<Item = HeaderCandidate<'_>> {
    let lines = split_lines(text).filter(|(_, line)| !trim_text(line).is_empty());
    let lines = lines.take(MAX_TITLE_LINES + 1).take_while(|(_, line)| line.len() <= MAX_HEADER_BYTES);
    lines.enumerate().flat_map(move |(index, (_, line))| {
        let body = get_text_after(text, line);
        CELL_DELIMITERS.into_iter().filter(move |&delimiter| line.contains(delimiter)).map(move |delimiter| {
            let header = split_cells(line, delimiter).collect();
            let table =
                Table { text, header, body: TableBody::Delimited { rows: body, delimiter: delimiter as u8 } };
            HeaderCandidate { table, body, delimiter, is_first_line: index == 0 }
        })
    })
}

/// Finds a table whose header contains the columns that `options` name, or else one with a plausible header.
pub fn find_table<'a>(text: &'a str, options: &ReadOptions) -> Option<Table<'a>> {
    // A number may be the position of a column, and so does not identify the header.
    let required_names: Vec<&str> =
        options.list_required_columns().into_iter().filter(|name| !is_digits(name)).collect();
    let has_required_columns = |candidate: &HeaderCandidate| {
        required_names.iter().all(|name| candidate.table.find_named_column(name).is_some())
    };
    list_candidates(text)
        .take_while(|_| !required_names.is_empty())
        .filter(has_required_columns)
        .map(HeaderCandidate::add_row_name_column)
        .find(HeaderCandidate::matches_most_rows)
        .or_else(|| {
            let candidates = list_candidates(text).filter(HeaderCandidate::has_plausible_names);
            candidates.map(HeaderCandidate::add_row_name_column).find(HeaderCandidate::is_header)
        })
        .map(|candidate| candidate.table)
}

/// Returns the most likely table in `text`, for when the options require a table but none was detected.
pub fn assume_table(text: &str) -> Table<'_> {
    list_candidates(text)
        .find(|candidate| candidate.delimiter != ' ' && candidate.matches_most_rows())
        .map_or_else(|| create_single_column_table(text), |candidate| candidate.table)
}

/// Returns a table in which every line of `text` is a row, and which is as wide as its widest row.
pub fn create_headerless_table(text: &str) -> Table<'_> {
    let delimiter = detect_delimiter(&probe_lines(text));
    let mut column_count = 1;
    for (_, line) in split_nonblank_lines(text) {
        if memchr::memchr_iter(delimiter as u8, line.as_bytes()).count() >= column_count {
            column_count =
                column_count.max(split_cells(line, delimiter).take(MAX_HEADERLESS_COLUMNS).count());
        }
    }
    let body = TableBody::Delimited { rows: text, delimiter: delimiter as u8 };
    Table { text, header: vec![String::new(); column_count], body }
}

fn create_single_column_table(text: &str) -> Table<'_> {
    let line = split_nonblank_lines(text).next().map_or(&text[text.len()..], |(_, line)| line);
    // Decoded text never contains NUL, so with that delimiter each line is one cell.
    let body = TableBody::Delimited { rows: get_text_after(text, line), delimiter: 0 };
    Table { text, header: vec![line.trim_matches('"').into()], body }
}

/// Finds a table whose first line is only the name of a sequence column or of an activity column.
pub fn find_single_column_table(text: &str) -> Option<Table<'_>> {
    split_nonblank_lines(text).next().filter(|(_, first_line)| first_line.len() < 20)?;
    let table = create_single_column_table(text);
    let name = table.header[0].as_str();
    let is_event_column = SINGLE_EVENT_COLUMN_NAMES.contains(&&*name.to_lowercase());
    if !is_event_column && !SINGLE_COLUMN_NAMES.contains(&&*name.to_lowercase()) {
        return None;
    }
    let lines = probe_lines(text);
    // A word list may begin with "action", but does not repeat its words.
    let are_rows_events = || {
        lines.iter().collect::<Vocabulary<_>>().has_recurring_items()
            && !lines
                .iter()
                .flat_map(|line| line.split([' ', ',', ';', '>']))
                .skip(1)
                .any(|word| word == name)
            && lines.iter().all(|line| line.len() <= 60 && !line.contains([',', ';', '>', '\t']))
    };
    let is_header =
        if is_event_column { are_rows_events() } else { !lines[1..].iter().any(|line| line.contains(name)) };
    (lines.len() > 1 && is_header).then_some(table)
}

impl HeaderCandidate<'_> {
    /// Returns a selection of the data rows, each truncated to two cells more than the header has.
    fn probe_rows(&self) -> Vec<Vec<String>> {
        let header = &self.table.header;
        let split_row = |line| split_cells(line, self.delimiter).take(header.len() + 2).collect();
        let is_data = |row: &Vec<String>| row != header && row.iter().any(|cell| !cell.is_empty());
        probe_lines(self.body).into_iter().map(split_row).filter(is_data).collect()
    }

    /// Counts the `rows` that have as many cells as the header, ignoring surplus empty cells.
    fn matching_row_count(&self, rows: &[Vec<String>]) -> usize {
        let width = self.table.header.len();
        rows.iter().filter(|row| row.len() >= width && row[width..].iter().all(String::is_empty)).count()
    }

    fn matches_most_rows(&self) -> bool {
        let rows = self.probe_rows();
        2 * self.matching_row_count(&rows) >= rows.len()
    }

    /// Adds an unnamed first column if each row has one more cell, as R writes a table with row names.
    fn add_row_name_column(mut self) -> Self {
        let (rows, width) = (self.probe_rows(), self.table.header.len() + 1);
        let has_row_name = |row: &Vec<String>| {
            row.len() == width && !row[width - 1].is_empty() && is_digits(strip_row_label(&row[0]))
        };
        let row_names: Vocabulary<&str> = rows.iter().map(|row| row[0].as_str()).collect();
        if rows.len() >= 2 && rows.iter().all(has_row_name) && row_names.is_unique() {
            self.table.header.insert(0, String::new());
        }
        self
    }

    fn list_names(&self) -> Vec<&str> {
        self.table.header.iter().map(String::as_str).filter(|name| !name.is_empty()).collect()
    }

    fn recognized_column_count(&self) -> usize {
        ColumnRoles::detect(&self.table.header).recognized_column_count()
    }

    /// Excludes most lines of data before the rows are examined.
    fn has_plausible_names(&self) -> bool {
        self.is_first_line
            || self.table.header.first().is_some_and(String::is_empty)
            || (self.list_names().len() >= 2 && self.recognized_column_count() > 0)
            || find_step_groups(&self.table.header).iter().any(|group| group.len() >= 3)
    }

    fn is_header(&self) -> bool {
        let (names, rows) = (self.list_names(), self.probe_rows());
        // pandas and R leave the column of row numbers unnamed.
        let has_index = self.table.header.first().is_some_and(String::is_empty)
            && rows.len() >= if self.is_first_line { 2 } else { 3 };
        let matching_count = self.matching_row_count(&rows);
        if has_index && !names.is_empty() && matching_count == rows.len() && has_row_numbers(&rows) {
            let is_data_row = self.delimiter == ' ' && !self.has_new_names(&rows);
            return !is_data_row;
        }
        if names.len() < 2 {
            return false;
        }
        let recognized_count = self.recognized_column_count();
        let common_count = names.iter().filter(|name| is_common_name(name)).count();
        let are_all_known = recognized_count + common_count >= names.len();
        // Tokens recur in other lines, whereas column names rarely do.
        let recurring_count =
            names.iter().take(50).filter(|name| rows.iter().flatten().any(|cell| cell == *name)).count();
        if recognized_count >= 2 && (self.delimiter != ' ' || recognized_count == names.len()) {
            return 2 * recurring_count <= names.len()
                && (self.is_first_line || 2 * matching_count > rows.len());
        }
        if self.has_step_names(&rows) {
            return true;
        }
        if recurring_count > 0
            || 10 * matching_count <= 9 * rows.len()
            || (self.delimiter == ' ' && !are_all_known)
        {
            return false;
        }
        let is_numeric =
            |column: usize| rows.iter().all(|row| row.get(column).is_none_or(|cell| has_digit(cell)));
        let has_numeric_column = rows.len() >= 3 && (0..self.table.header.len()).any(is_numeric);
        let has_plain_names = self.is_first_line && !names.iter().any(|name| has_digit(name));
        let cells: Vocabulary<&str> = rows.iter().flatten().map(String::as_str).collect();
        (recognized_count + common_count > 0 && self.is_first_line && rows.len() >= 2)
            || ((recognized_count > 0 || has_plain_names) && has_numeric_column)
            || (has_plain_names
                && names.len() >= 3
                && self.has_new_names(&rows)
                && cells.excludes_new_items(names.len()))
    }

    /// Whether the names are distinct, and no cell has the shape of one of them, as `E7` has the shape of `E2`.
    fn has_new_names(&self, rows: &[Vec<String>]) -> bool {
        let names: Vocabulary<&str> = self.list_names().into_iter().collect();
        let shapes: Vec<String> = names.iter().filter(|name| !is_digits(name)).map(compute_shape).collect();
        let shapes: Vocabulary<&str> = shapes.iter().map(String::as_str).collect();
        let cells: Vocabulary<&str> = rows.iter().flatten().map(String::as_str).collect();
        names.is_unique()
            && !cells.iter().any(|cell| names.contains(cell) || shapes.contains(&compute_shape(cell)))
    }

    /// Whether the line names time steps, as `t1,t2,t3` and `2001,2002,2003` do. Its rows may be shorter.
    fn has_step_names(&self, rows: &[Vec<String>]) -> bool {
        let header = &self.table.header;
        let groups = find_step_groups(header);
        let Some(group) = groups.iter().max_by_key(|group| group.len()).filter(|group| group.len() >= 2)
        else {
            return false;
        };
        let first_step = group.iter().copied().min().unwrap_or(0);
        let is_too_wide = |row: &Vec<String>| row.iter().skip(header.len()).any(|cell| !cell.is_empty());
        let steps: Vec<Vec<String>> = rows
            .iter()
            .map(|row| group.iter().filter_map(|&column| row.get(column).cloned()).collect())
            .collect();
        let are_cells_numbers = steps.iter().flatten().any(|cell| is_digits(cell));
        let is_ambiguous = is_digits(&header[group[0]]) && are_cells_numbers;
        let has_id_name = !group.contains(&0) && !header[0].is_empty() && !has_digit(&header[0]);
        let is_id_name_new = has_id_name && rows.iter().all(|row| !row.contains(&header[0]));
        let is_year =
            header[group[0]].len() == 4 && self.is_first_line && self.matching_row_count(rows) == rows.len();
        let has_new_names = self.has_new_names(&steps);
        (!rows.is_empty() || (has_id_name && self.recognized_column_count() > 0))
            && !rows.iter().any(is_too_wide)
            && 2 * rows.iter().filter(|row| row.len() > first_step + 1).count() >= rows.len()
            && (self.delimiter != ' ' || 10 * self.matching_row_count(rows) > 9 * rows.len())
            && if is_ambiguous {
                (is_id_name_new && self.is_first_line)
                    || (is_year && has_new_names && steps.iter().flatten().all(|cell| cell.len() < 4))
            } else {
                has_new_names
            }
    }
}

/// Whether the first cells are consecutive integers, or are at least four distinct ones.
fn has_row_numbers(rows: &[Vec<String>]) -> bool {
    rows.iter()
        .map(|row| try_parse_count(strip_row_label(&row[0])))
        .collect::<Option<Vec<u64>>>()
        .is_some_and(|numbers| {
            numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
                || (numbers.len() >= 4 && numbers.iter().collect::<Vocabulary<_>>().is_unique())
        })
}
