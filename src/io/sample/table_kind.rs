//! Decides whether a table has one event, one sequence or one series of time steps per row, and reads it.

use crate::error::read::ReadErrorKind;
use crate::error::read_choices::Ambiguity;
use crate::io::sample::builder::SampleBuilder;
use crate::io::sample::column_roles::{
    POSSIBLE_ACTIVITY_NAMES, POSSIBLE_SEQUENCE_NAMES, find_listed, has_id_suffix, is_listed,
};
use crate::io::sample::event_columns::{
    list_activity_candidates, list_case_candidates, list_named_case_columns,
};
use crate::io::sample::event_table::read_event_table;
use crate::io::sample::line_ids::FIRST_COLUMN;
use crate::io::sample::question::{create_question, offer_candidates, read_options};
use crate::io::sample::sequence_table::{read_sequence_table, read_wide_table};
use crate::io::sample::step_columns::{
    find_named_steps, find_shared_vocabulary_steps, format_step_columns, parse_step_columns,
};
use crate::io::sample::table::{Table, TableBody};
use crate::io::sample::table_profile::TableProfile;
use crate::io::sample::timestamp::TimestampKind;
use crate::io::text::{get_offset, split_nonblank_lines};
use crate::sample::option_values::{Header, SampleFormat};
use crate::sample::options::{NO_COLUMN, ReadOptions};
use crate::{Error, Result};

enum TableKind {
    Events,
    /// The column that contains the sequences.
    Sequences(usize),
    /// The columns of the time steps.
    Wide(Vec<usize>),
}

pub fn read_table(table: &Table, builder: &mut SampleBuilder) -> Result<()> {
    builder.column_names = table.list_column_choices();
    if let TableBody::Delimited { rows, .. } = table.body {
        let header_line_count = split_nonblank_lines(&table.text[..get_offset(table.text, rows)]).count();
        builder.report_skipped_title(header_line_count.saturating_sub(1));
        builder.resolved_options.header =
            Some(if header_line_count == 0 { Header::Absent } else { Header::Present });
    }
    let profile = TableProfile::new(table);
    if table.header.is_empty() {
        return Err(ReadErrorKind::EmptySample.into());
    }
    match select_kind(table, &profile, builder.options)? {
        TableKind::Events => read_event_table(table, &profile, builder),
        TableKind::Sequences(column) => read_sequence_table(table, &profile, column, builder).map_err(|error| {
            // The symbols of the last column may be separated by the table's delimiter.
            let has_surplus_cells = matches!(&error, Error::Read(error) if matches!(error.kind, ReadErrorKind::TooManyCells { .. }));
            let lines = read_options!(format: SampleFormat::Tokens, header: Header::Present, id_column: FIRST_COLUMN.to_owned());
            offer_candidates(error, (has_surplus_cells && column == 1 && table.header.len() == 2).then_some(lines))
        }),
        TableKind::Wide(columns) => {
            builder.has_named_steps = find_named_steps(table, &profile).contains(&columns);
            read_wide_table(table, &profile, &columns, builder)
        }
    }
}

fn select_kind(table: &Table, profile: &TableProfile, options: &ReadOptions) -> Result<TableKind> {
    let select_sequences = || match table.resolve_column(&options.sequence_column, None)? {
        Some(column) => Ok(TableKind::Sequences(column)),
        None => detect_sequence_column(table, profile).map(TableKind::Sequences),
    };
    let select_steps = || match &options.step_columns {
        Some(text) => parse_step_columns(table, text).map(TableKind::Wide),
        None => select_step_group(table, detect_step_groups(table, profile)),
    };
    match options.format {
        Some(SampleFormat::Events) => Ok(TableKind::Events),
        Some(SampleFormat::Sequences | SampleFormat::Counts) => select_sequences(),
        Some(SampleFormat::Wide) => select_steps(),
        _ if options.step_columns.is_some() => select_steps(),
        _ if options.sequence_column.is_some() => select_sequences(),
        _ if options.case_column.is_some() || !options.activity_columns.is_empty() => Ok(TableKind::Events),
        _ => detect_kind(table, profile),
    }
}

fn detect_kind(table: &Table, profile: &TableProfile) -> Result<TableKind> {
    let roles = profile.roles;
    let has_cases =
        list_named_case_columns(table, profile).any(|column| profile.columns[column].has_repeats());
    // In a log, "sequence" may number the events of a case. In a wide table, it may number the rows.
    let has_sequences = roles
        .sequence
        .is_some_and(|column| !profile.columns[column].is_counter() && !profile.columns[column].is_row_id());
    let named_steps = find_named_steps(table, profile);
    let has_events = roles.activity.is_some() && (has_cases || roles.case.is_none());
    if !named_steps.is_empty() && !has_events && !has_sequences {
        return select_step_group(table, named_steps);
    }
    if roles.is_event_table() || (roles.activity.is_some() && !has_sequences && has_cases) {
        return Ok(TableKind::Events);
    }
    let case_columns: Vec<usize> = list_named_case_columns(table, profile).collect();
    let has_activities = !list_activity_candidates(profile, &case_columns).is_empty();
    // The names of activities may share words, but only sequences are mostly distinct or have their own separator.
    let has_sequence_cells = |column: usize| {
        let values = &profile.columns[column];
        values.has_token_sequences()
            && (!values.vocabulary().has_recurring_items()
                || values.iter().any(|value| value.contains([',', '>', '|'])))
    };
    let is_log = match &profile.keys[..] {
        [key] => is_listed(key, POSSIBLE_ACTIVITY_NAMES),
        _ => has_cases && has_activities && !profile.list_filled_columns().any(has_sequence_cells),
    };
    match roles.sequence {
        Some(column) if has_sequences || !is_log => Ok(TableKind::Sequences(column)),
        _ if is_log => Ok(TableKind::Events),
        _ => match find_shared_vocabulary_steps(profile) {
            groups if groups.is_empty() => detect_sequence_column(table, profile).map(TableKind::Sequences),
            groups => select_step_group(table, groups),
        },
    }
}

fn detect_step_groups(table: &Table, profile: &TableProfile) -> Vec<Vec<usize>> {
    Some(find_named_steps(table, profile))
        .filter(|groups| !groups.is_empty())
        .unwrap_or_else(|| find_shared_vocabulary_steps(profile))
}

fn select_step_group(table: &Table, mut groups: Vec<Vec<usize>>) -> Result<TableKind> {
    match groups.len() {
        0 => Err(ReadErrorKind::MissingStepColumns { columns: table.list_column_choices() }.into()),
        1 => Ok(TableKind::Wide(groups.swap_remove(0))),
        _ => {
            let candidates =
                groups.iter().map(|group| read_options!(step_columns: format_step_columns(table, group)));
            Err(create_question(Ambiguity::StepColumns, candidates))
        }
    }
}

/// Detects the column of sequences by its name, or as the only one whose values could be sequences.
fn detect_sequence_column(table: &Table, profile: &TableProfile) -> Result<usize> {
    if let Some(column) = profile.roles.sequence.or((table.header.len() == 1).then_some(0)) {
        return Ok(column);
    }
    let is_id = |column: usize| {
        profile.roles.case == Some(column)
            || has_id_suffix(&table.header[column])
            || (column == 0 && table.header[0].is_empty() && profile.columns[0].is_row_id())
    };
    let columns: Vec<usize> = profile
        .list_filled_columns()
        .filter(|&column| !is_id(column) && profile.roles.label != Some(column))
        .collect();
    let select_columns = |predicate: &dyn Fn(usize) -> bool| {
        columns.iter().copied().filter(|&column| predicate(column)).collect::<Vec<_>>()
    };
    let text_columns =
        select_columns(&|column| profile.columns[column].is_text() && !profile.columns[column].is_row_id());
    let token_columns = select_columns(&|column| profile.columns[column].has_token_sequences());
    let named_column =
        find_listed(&profile.keys, POSSIBLE_SEQUENCE_NAMES).find(|column| token_columns.contains(column));
    // A column of a few repeated names is more likely to contain the activities of a log.
    let is_categorical = |column: usize| profile.columns[column].vocabulary().has_recurring_items();
    match (&columns[..], &text_columns[..], &token_columns[..]) {
        _ if let Some(column) = named_column => Ok(column),
        (&[column], ..) => Ok(column),
        (_, _, &[column]) if !is_categorical(column) || text_columns.len() == 1 => Ok(column),
        (_, &[column], []) if !is_categorical(column) => Ok(column),
        _ => Err(create_sequence_question(
            table,
            profile,
            if token_columns.is_empty() { &text_columns } else { &token_columns },
        )),
    }
}

fn create_sequence_question(table: &Table, profile: &TableProfile, columns: &[usize]) -> Error {
    let sequences = columns.iter().take(2).map(|&column| read_options!(sequence_column: table.name(column)));
    let logs = list_case_candidates(table, profile, &[]).into_iter().take(2).filter_map(|case| {
        let activity = *list_activity_candidates(profile, &[case]).first()?;
        Some(read_options!(case_column: table.name(case), activity_columns: vec![table.name(activity)]))
    });
    // A series, such as one observation per day, has times but no cases.
    let has_times = profile.roles.time.is_some()
        || profile
            .columns
            .iter()
            .any(|column| column.timestamp_kind().is_some_and(|kind| kind != TimestampKind::Number));
    let series = list_activity_candidates(profile, &[]).into_iter().take(usize::from(has_times));
    let logs = logs.chain(series.map(
        |column| read_options!(case_column: NO_COLUMN.to_owned(), activity_columns: vec![table.name(column)]),
    ));
    let has_sequence_cells = columns.iter().any(|&column| profile.columns[column].has_token_sequences());
    let mut candidates: Vec<ReadOptions> =
        if has_sequence_cells { sequences.chain(logs).collect() } else { logs.chain(sequences).collect() };
    candidates.truncate(3);
    if matches!(table.body, TableBody::Delimited { .. }) {
        candidates.push(read_options!(format: SampleFormat::Tokens));
    }
    create_question(ReadErrorKind::MissingSequenceColumn { columns: table.list_column_choices() }, candidates)
}
