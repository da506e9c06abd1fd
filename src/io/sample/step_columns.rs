//! Selects the columns of a wide table that are time steps.

use crate::Result;
use crate::error::read::ReadErrorKind;
use crate::io::sample::column_roles::ColumnRoles;
use crate::io::sample::step_names::find_step_groups;
use crate::io::sample::table::Table;
use crate::io::sample::table_profile::{ColumnProfile, TableProfile};
use crate::io::sample::value_patterns::is_number;
use crate::sample::text::is_digits;
use crate::sample::vocabulary::Vocabulary;

/// A group that is this many times as long as any other is the sequence, and the others are covariates.
const MIN_LENGTH_RATIO: usize = 3;

/// Parses a comma-separated list of columns and ranges, such as `t1:t12`, `2:` or `3,5,7`.
pub fn parse_step_columns(table: &Table, text: &str) -> Result<Vec<usize>> {
    let find_end =
        |name: &str, default: usize| if name.is_empty() { Some(default) } else { table.find_column(name) };
    let last_column = table.header.len().checked_sub(1);
    // A name may contain a colon or a comma, so every interpretation is tried.
    let parse_range = |range: &str| -> Option<Vec<usize>> {
        table
            .find_column(range.trim())
            .filter(|_| !range.contains(':') || table.header.iter().any(|name| name == range))
            .map(|column| vec![column])
            .or_else(|| {
                range.match_indices(':').find_map(|(offset, _)| {
                    let first = find_end(range[..offset].trim(), 0)?;
                    let last = find_end(range[offset + 1..].trim(), last_column?)?;
                    Some(if first <= last {
                        (first..=last).collect()
                    } else {
                        (last..=first).rev().collect()
                    })
                })
            })
    };
    let parse_list = || Some(text.split(',').map(parse_range).collect::<Option<Vec<_>>>()?.concat());
    parse_list().or_else(|| parse_range(text)).ok_or_else(|| {
        ReadErrorKind::InvalidStepColumns { text: text.into(), columns: table.list_column_choices() }.into()
    })
}

/// Formats `columns` so that [`parse_step_columns`] returns them.
pub fn format_step_columns(table: &Table, columns: &[usize]) -> String {
    let names = table.list_names();
    let format_range = |range: &[usize]| match *range {
        [first, .., last] => format!("{}:{}", names[first], names[last]),
        _ => names[range[0]].clone(),
    };
    columns.chunk_by(|left, right| left + 1 == *right).map(format_range).collect::<Vec<_>>().join(",")
}

/// Whether the values could be states, rather than measurements, dates or whole sequences.
fn has_states(column: &ColumnProfile) -> bool {
    let is_fraction =
        |value: &str| is_number(value) && !is_digits(value.trim_start_matches('-').trim_end_matches(".0"));
    !column.iter().any(is_fraction) && (column.is_numeric() || column.timestamp_kind().is_none())
}

/// Whether most values of one column occur in the other.
fn share_values(left: &ColumnProfile, right: &ColumnProfile) -> bool {
    let is_covered = |column: &ColumnProfile, other: &ColumnProfile| {
        let (values, vocabulary) = (column.vocabulary(), other.vocabulary());
        values.total_count() > 0
            && 2 * column.iter().filter(|value| vocabulary.contains(value)).count() >= values.total_count()
    };
    is_covered(left, right) || is_covered(right, left)
}

/// Removes the groups that are much shorter than the longest one, which comes first.
fn keep_longest(mut groups: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let max_length = groups.first().map_or(0, Vec::len);
    groups.retain(|group| MIN_LENGTH_RATIO * group.len() > max_length);
    groups
}

/// Returns the groups of columns whose names form a series, and whose values are states.
pub fn find_named_steps(table: &Table, profile: &TableProfile) -> Vec<Vec<usize>> {
    let mut groups = find_step_groups(&table.header);
    for group in &mut groups {
        // R names every column `V1`, `V2` and so on, including a column of ids.
        if let [first, second, _, ..] = group[..]
            && profile.columns[first].is_row_id()
            && (profile.columns[second].has_repeats()
                || !share_values(&profile.columns[first], &profile.columns[second]))
        {
            group.remove(0);
        }
    }
    groups.retain(|group| {
        let values = group.iter().flat_map(|&column| profile.columns[column].iter());
        let are_values_shared = || {
            group.windows(2).any(|pair| share_values(&profile.columns[pair[0]], &profile.columns[pair[1]]))
        };
        let has_recurring_values = values.collect::<Vocabulary<_>>().has_recurring_items();
        group.iter().all(|&column| has_states(&profile.columns[column]))
            && (are_values_shared()
                || (group.len() >= 3 && (has_recurring_values || profile.columns[group[0]].values.len() < 3)))
    });
    keep_longest(groups)
}

/// Returns the runs of at least three adjacent columns that share their values.
pub fn find_shared_vocabulary_steps(profile: &TableProfile) -> Vec<Vec<usize>> {
    let ColumnRoles { case, count, label, .. } = profile.roles;
    let is_step = |&column: &usize| {
        ![case, count, label].contains(&Some(column))
            && has_states(&profile.columns[column])
            && !profile.columns[column].is_row_id()
    };
    let columns: Vec<usize> = profile.list_filled_columns().filter(is_step).collect();
    let runs = columns.chunk_by(|&left, &right| {
        left + 1 == right && share_values(&profile.columns[left], &profile.columns[right])
    });
    keep_longest(runs.filter(|run| run.len() >= 3).map(<[usize]>::to_vec).collect())
}
