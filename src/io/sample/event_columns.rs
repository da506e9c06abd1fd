//! Selects the case, activity, label and lifecycle columns of an event table, by their names and their values.

use crate::Result;
use crate::error::read::ReadErrorKind;
use crate::io::sample::column_roles::{
    ACTIVITY_NAMES, CASE_NAMES, POSSIBLE_ACTIVITY_NAMES, POSSIBLE_CASE_NAMES, find_listed, has_id_suffix,
    is_listed,
};
use crate::io::sample::event_log::{COMPLETE_TRANSITION, STANDARD_TRANSITIONS};
use crate::io::sample::question::{create_question, read_options};
use crate::io::sample::table::Table;
use crate::io::sample::table_profile::TableProfile;
use crate::io::sample::time_columns::{TimeColumns, has_time_name};
use crate::io::sample::value_patterns::resemble_ids;
use crate::sample::options::{NO_COLUMN, ReadOptions};

/// FlexFringe's label column. Other logs use this name for a property of each event, so it is ignored without
/// a diagnostic if it varies within a case.
pub const FLEXFRINGE_LABEL_KEY: &str = "type";

/// The normalised names of ids that denote something that an event involves, rather than its case.
const OTHER_ID_NAMES: &str =
    "productid itemid categoryid resourceid pageid activityinstanceid handlingid rowid lineid";

pub struct EventColumns {
    /// The columns whose values together identify a case. There are none if the table is one sequence.
    pub cases: Vec<usize>,
    pub activities: Vec<usize>,
    pub label: Option<usize>,
    pub lifecycle: Option<usize>,
    pub time: TimeColumns,
}

impl EventColumns {
    /// Combines the columns that `options` name with the detected ones.
    pub fn resolve(table: &Table, profile: &TableProfile, options: &ReadOptions) -> Result<EventColumns> {
        let explicit_case = table.resolve_column(&options.case_column, None)?;
        let explicit_time = table.resolve_column(&options.time_column, None)?;
        let mut assigned: Vec<usize> = explicit_case.into_iter().chain(explicit_time).collect();
        let mut activities = options
            .activity_columns
            .iter()
            .map(|name| table.require_column(name))
            .collect::<Result<Vec<_>>>()?;
        if activities.is_empty() {
            activities = add_repeated_columns(profile, detect_activity(table, profile, &assigned)?, "symb");
        }
        assigned.extend(&activities);
        let case = match options.case_column {
            Some(_) => explicit_case,
            None => detect_case(table, profile, &assigned)?,
        };
        let cases = case.map_or_else(Vec::new, |case| add_repeated_columns(profile, case, "id"));
        assigned.extend(&cases);
        let is_free = |column: &usize| !assigned.contains(column);
        let detected_label = profile.roles.label.or(find_listed(&profile.keys, FLEXFRINGE_LABEL_KEY).next());
        let label = table.resolve_column(&options.label_column, detected_label.filter(is_free))?;
        let detected_lifecycle =
            profile.roles.lifecycle.or_else(|| detect_lifecycle(profile).filter(is_free));
        let lifecycle = table.resolve_column(&options.lifecycle_column, detected_lifecycle)?;
        assigned.extend(label.into_iter().chain(lifecycle));
        let time = TimeColumns::resolve(
            profile,
            options.time_column.is_some().then_some(explicit_time),
            case,
            &assigned,
        );
        Ok(EventColumns { cases, activities, label, lifecycle, time })
    }
}

/// FlexFringe joins the values of several `symb` columns, and of several `id` columns.
fn add_repeated_columns(profile: &TableProfile, column: usize, key: &str) -> Vec<usize> {
    if profile.keys[column] != key {
        return vec![column];
    }
    (column..profile.keys.len()).filter(|&other| profile.keys[other] == key).collect()
}

/// Yields the columns whose names could denote a case, in order of preference.
pub fn list_named_case_columns<'a>(
    table: &'a Table,
    profile: &'a TableProfile,
) -> impl Iterator<Item = usize> + 'a {
    let columns = 0..table.header.len();
    let has_case_stem = |&column: &usize| {
        let stem = profile.keys[column].trim_end_matches("id");
        stem.ends_with("session") || is_listed(stem, POSSIBLE_CASE_NAMES)
    };
    find_listed(&profile.keys, CASE_NAMES)
        .chain(columns.clone().filter(has_case_stem).collect::<Vec<_>>())
        .chain(columns.filter(|&column| has_case_id_suffix(table, profile, column)))
        .chain(find_listed(&profile.keys, POSSIBLE_CASE_NAMES))
}

fn has_case_id_suffix(table: &Table, profile: &TableProfile, column: usize) -> bool {
    has_id_suffix(&table.header[column])
        && ![ACTIVITY_NAMES, OTHER_ID_NAMES].iter().any(|names| is_listed(&profile.keys[column], names))
}

/// Returns the columns outside `excluded` whose values could group the rows, beginning with the most likely one.
pub fn list_case_candidates(table: &Table, profile: &TableProfile, excluded: &[usize]) -> Vec<usize> {
    let is_candidate = |&column: &usize| {
        let values = &profile.columns[column];
        !excluded.contains(&column)
            && values.is_full()
            && values.has_repeats()
            && Some(column) != profile.roles.lifecycle
            && (values.is_text()
                || (values.all(|value| value.parse::<i128>().is_ok())
                    && !has_time_name(&profile.keys[column])))
    };
    let named: Vec<usize> = list_named_case_columns(table, profile).collect();
    let mut columns: Vec<usize> = profile.list_filled_columns().filter(is_candidate).collect();
    columns.sort_by_cached_key(|column| {
        let values = &profile.columns[*column];
        let rank = named.iter().position(|other| other == column).unwrap_or(usize::MAX);
        (rank, values.vocabulary().distinct_count() == 1, !resemble_ids(values.iter()))
    });
    columns
}

/// Returns the columns outside `excluded` whose values could name events, beginning with the most likely one.
pub fn list_activity_candidates(profile: &TableProfile, excluded: &[usize]) -> Vec<usize> {
    let named: Vec<usize> = find_listed(&profile.keys, POSSIBLE_ACTIVITY_NAMES).collect();
    let is_candidate = |column: &usize| {
        let (values, roles) = (&profile.columns[*column], profile.roles);
        !excluded.contains(column)
            && ![roles.label, roles.lifecycle, roles.time].contains(&Some(*column))
            && (values.is_text()
                || (named.contains(column) && values.is_counter() && !has_time_name(&profile.keys[*column])))
            && (values.has_repeats() || named.contains(column))
            && values.vocabulary().distinct_count() > 1
    };
    let mut columns: Vec<usize> = profile.list_filled_columns().filter(is_candidate).collect();
    columns.sort_by_key(|column| named.iter().position(|other| other == column).unwrap_or(usize::MAX));
    columns
}

fn detect_activity(table: &Table, profile: &TableProfile, assigned: &[usize]) -> Result<usize> {
    let named: Vec<usize> =
        find_listed(&profile.keys, ACTIVITY_NAMES).filter(|column| !assigned.contains(column)).collect();
    let is_row_id = |column: usize| {
        let values = &profile.columns[column];
        values.is_row_id()
            && (profile.keys[column].ends_with("id") || values.is_numeric())
            && profile.keys[column] != "symb"
    };
    if let Some(&column) = named.iter().find(|&&column| !is_row_id(column)) {
        return Ok(column);
    }
    let excluded: Vec<usize> =
        list_named_case_columns(table, profile).chain(assigned.iter().copied()).collect();
    let candidates = list_activity_candidates(profile, &excluded);
    let is_named = |column: usize| is_listed(&profile.keys[column], POSSIBLE_ACTIVITY_NAMES);
    let unassigned: Vec<usize> = profile
        .list_filled_columns()
        .filter(|column| !excluded.contains(column) && Some(*column) != profile.roles.time)
        .collect();
    match (&candidates[..], &named[..], &unassigned[..]) {
        (&[column], ..) | ([], &[column, ..], _) | ([], [], &[column]) => Ok(column),
        (&[first, second, ..], ..) if is_named(first) && !is_named(second) => Ok(first),
        _ => Err(create_question(
            ReadErrorKind::MissingActivityColumn { columns: table.list_column_choices() },
            if candidates.is_empty() { &unassigned } else { &candidates }
                .iter()
                .map(|&column| read_options!(activity_columns: vec![table.name(column)])),
        )),
    }
}

fn detect_case(table: &Table, profile: &TableProfile, assigned: &[usize]) -> Result<Option<usize>> {
    let is_free = |column: &usize| !assigned.contains(column);
    let is_row_id =
        |column: usize| profile.columns[column].values.len() >= 3 && !profile.columns[column].has_repeats();
    // A log that is sorted by activity begins with distinct case ids, so only a generic name needs repeats.
    let is_case = |&column: &usize| profile.keys[column] != "id" || !is_row_id(column);
    if let Some(column) = find_listed(&profile.keys, CASE_NAMES).filter(is_free).find(is_case) {
        return Ok(Some(column));
    }
    let candidates = list_case_candidates(table, profile, assigned);
    let id_columns: Vec<usize> = (0..table.header.len())
        .filter(|&column| {
            has_case_id_suffix(table, profile, column) && is_free(&column) && !is_row_id(column)
        })
        .collect();
    let could_be_case = |&column: &usize| {
        let values = &profile.columns[column];
        is_free(&column)
            && !table.header[column].is_empty()
            && ![profile.roles.time, profile.roles.lifecycle].contains(&Some(column))
            && (values.is_text() || (values.is_numeric() && !has_time_name(&profile.keys[column])))
    };
    let is_named = |column: &&usize| list_named_case_columns(table, profile).any(|other| other == **column);
    let named_candidates: Vec<usize> = candidates.iter().filter(is_named).copied().collect();
    match (&id_columns[..], &named_candidates[..]) {
        (&[column], _) => Ok(Some(column)),
        // A process id is reused, and the case of a system log is often in its messages.
        ([], &[column]) if profile.keys[column] != "pid" => Ok(Some(column)),
        _ if candidates.is_empty() && !(0..table.header.len()).any(|column| could_be_case(&column)) => {
            Ok(None)
        }
        _ => {
            let distinct_columns = list_named_case_columns(table, profile).filter(is_free).take(1);
            let names =
                candidates.iter().copied().take(3).map(|column| table.name(column)).chain([NO_COLUMN.into()]);
            let names = names
                .chain(distinct_columns.filter(|_| candidates.is_empty()).map(|column| table.name(column)));
            let kind = ReadErrorKind::MissingCaseColumn { columns: table.list_column_choices() };
            let sequences = profile
                .roles
                .activity
                .filter(|&column| candidates.is_empty() && profile.columns[column].has_token_sequences());
            let sequences = sequences.map(|column| read_options!(sequence_column: table.name(column)));
            Err(create_question(
                kind,
                sequences.into_iter().chain(names.map(|name| read_options!(case_column: name))),
            ))
        }
    }
}

/// Finds a column of standard lifecycle transitions under another name, such as bupaR's `status`.
fn detect_lifecycle(profile: &TableProfile) -> Option<usize> {
    profile.list_filled_columns().find(|&column| {
        let values = &profile.columns[column];
        values.all(|value| STANDARD_TRANSITIONS.iter().any(|name| name.eq_ignore_ascii_case(value)))
            && values.iter().any(|value| value.eq_ignore_ascii_case(COMPLETE_TRANSITION))
    })
}
