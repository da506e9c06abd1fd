//! The first rows of a table, by column. The roles that names do not determine are detected from these values.

use crate::io::sample::column_roles::{ColumnRoles, SEQUENCE_NAMES, compute_role_key, find_listed};
use crate::io::sample::missing_values::is_missing_cell;
use crate::io::sample::table::Table;
use crate::io::sample::timestamp::{TimestampKind, detect_timestamp_kind};
use crate::io::sample::value_patterns::{are_consecutive, is_number, resemble_ids};
use crate::sample::text::is_digits;
use crate::sample::tokenizer::Tokenizer;
use crate::sample::vocabulary::Vocabulary;

const MAX_ROWS: usize = 2000;
const MAX_CELLS: usize = 100_000;
/// The number of values from which a column's type is detected.
const MAX_TYPED_VALUES: usize = 200;

pub struct TableProfile {
    /// The normalised name of each column.
    pub keys: Vec<String>,
    /// The roles that the names indicate.
    pub roles: ColumnRoles,
    pub columns: Vec<ColumnProfile>,
}

#[derive(Clone, Default)]
pub struct ColumnProfile {
    /// One value for each row, including empty ones.
    pub values: Vec<String>,
}

impl TableProfile {
    pub fn new(table: &Table) -> Self {
        let mut columns = vec![ColumnProfile::default(); table.header.len()];
        let max_row_count = (MAX_CELLS / columns.len().max(1)).clamp(10, MAX_ROWS);
        // The reader reports a malformed row when it reaches that row.
        let _ = table.visit_first_rows(max_row_count, &mut |row| {
            columns
                .iter_mut()
                .enumerate()
                .for_each(|(index, column)| column.values.push(row.get(index).into()));
            Ok(())
        });
        let keys: Vec<String> = table.header.iter().map(|name| compute_role_key(name)).collect();
        let mut roles = ColumnRoles::detect(&table.header);
        // In a list of variants, "Events" may be their length and "Variant" their number.
        if roles.activity.is_none()
            && roles
                .sequence
                .is_some_and(|column| columns[column].is_counter() || columns[column].is_row_id())
        {
            let named_column = find_listed(&keys, SEQUENCE_NAMES)
                .filter(|&column| columns[column].is_text() && !columns[column].is_row_id());
            let mut others = named_column
                .chain((0..columns.len()).filter(|&column| columns[column].has_token_sequences()));
            roles.sequence = others.next().or(roles.sequence);
        }
        TableProfile { keys, roles, columns }
    }

    /// Yields the indices of the columns that have a value.
    pub fn list_filled_columns(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.columns.len()).filter(|&column| self.columns[column].iter().next().is_some())
    }
}

impl ColumnProfile {
    /// Yields the values that are not empty.
    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.values.iter().map(String::as_str).filter(|value| !value.is_empty())
    }

    /// The values that are not missing.
    pub fn vocabulary(&self) -> Vocabulary<&str> {
        self.iter().filter(|value| !is_missing_cell(value)).collect()
    }

    pub fn is_full(&self) -> bool {
        !self.values.is_empty() && self.values.iter().all(|value| !value.is_empty())
    }

    pub fn has_repeats(&self) -> bool {
        !self.iter().collect::<Vocabulary<_>>().is_unique()
    }

    /// Whether there are values, and `predicate` accepts each one that is not missing.
    pub fn all(&self, predicate: impl Fn(&str) -> bool) -> bool {
        let mut values = self.iter().filter(|value| !is_missing_cell(value)).peekable();
        values.peek().is_some() && values.all(predicate)
    }

    /// Whether `predicate` accepts most rows. The reader then reports the others, rather than ignoring the column.
    pub fn most(&self, predicate: impl Fn(&str) -> bool) -> bool {
        2 * self.values.iter().filter(|value| predicate(value)).count() > self.values.len()
    }

    pub fn is_numeric(&self) -> bool {
        self.all(is_number)
    }

    /// Whether the values are small integers, unlike strings of digits such as `0110`.
    pub fn is_counter(&self) -> bool {
        self.all(|value| {
            is_digits(value) && value.len() <= 3 && (value.len() == 1 || !value.starts_with('0'))
        })
    }

    /// Whether the column numbers the rows, or gives each one a generated name.
    pub fn is_row_id(&self) -> bool {
        // Distinct strings over a few digits also differ only in their numbers.
        let has_few_digits = || {
            self.iter().all(|value| value.bytes().all(|byte| matches!(byte, b'0'..=b'3')))
                && !are_consecutive(self.iter())
        };
        self.values.len() >= 3
            && self.is_full()
            && !self.has_repeats()
            && resemble_ids(self.iter())
            && !has_few_digits()
    }

    /// The kind of timestamp that at least three quarters of the values are.
    pub fn timestamp_kind(&self) -> Option<TimestampKind> {
        let kinds: Vec<_> = self.iter().take(MAX_TYPED_VALUES).map(detect_timestamp_kind).collect();
        let mut valid_kinds = kinds.iter().flatten();
        let first =
            *valid_kinds.clone().next().filter(|_| 4 * valid_kinds.clone().count() >= 3 * kinds.len())?;
        valid_kinds.try_fold(first, |kind, &other| kind.unify(other))
    }

    /// Whether the values are text, rather than numbers, dates or times.
    pub fn is_text(&self) -> bool {
        self.iter().next().is_some() && !self.is_numeric() && self.timestamp_kind().is_none()
    }

    /// Whether the values are lists of tokens that recur in different combinations.
    pub fn has_token_sequences(&self) -> bool {
        let vocabulary: Vocabulary<&str> = self.iter().take(MAX_TYPED_VALUES).collect();
        let values: Vec<&str> = self.iter().take(MAX_TYPED_VALUES).collect();
        let tokenizer = Tokenizer::detect(&values, None, None);
        let mut tokens = Vec::new();
        let is_valid = vocabulary.iter().all(|value| {
            let collect_token = |token: &str| {
                tokens.push(token.to_owned());
                Ok(())
            };
            tokenizer == Tokenizer::Characters || tokenizer.visit_symbols(value, collect_token).is_ok()
        });
        let tokens: Vocabulary<&str> = tokens.iter().map(String::as_str).collect();
        is_valid && tokens.has_recurring_items() && self.timestamp_kind().is_none()
    }
}
