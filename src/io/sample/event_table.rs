//! Reads a table with one event per row. Events are grouped by case and sorted by time.

use rustc_hash::FxHashMap;

use crate::error::read::{ReadError, ReadErrorKind};
use crate::error::read_choices::Ambiguity;
use crate::io::sample::builder::SampleBuilder;
use crate::io::sample::calendar::NANOSECONDS_PER_DAY;
use crate::io::sample::diagnostic::Diagnostic;
use crate::io::sample::event_columns::{EventColumns, FLEXFRINGE_LABEL_KEY, list_case_candidates};
use crate::io::sample::event_log::{EventFields, EventLog, EventOrder};
use crate::io::sample::event_order::{TimeSource, select_event_order};
use crate::io::sample::integer::try_parse_count;
use crate::io::sample::question::{create_question, offer_candidates, read_options};
use crate::io::sample::report::ParseStep;
use crate::io::sample::table::Table;
use crate::io::sample::table_profile::TableProfile;
use crate::io::sample::timestamp::{Timestamp, TimestampKind, TimestampParser};
use crate::sample::option_values::{DateOrder, RowOrder, SampleFormat};
use crate::sample::options::{NO_COLUMN, is_no_column};
use crate::{Error, Result};

/// If the year's position changes the duration of a log by this factor, the shorter duration is the right one.
const MIN_DURATION_RATIO: Timestamp = 10;

/// The result of parsing the table with one date order.
struct ParsedEvents {
    log: EventLog,
    timestamp_kind: Option<TimestampKind>,
    has_inconsistent_labels: bool,
}

pub fn read_event_table(table: &Table, profile: &TableProfile, builder: &mut SampleBuilder) -> Result<()> {
    let options = builder.options;
    let columns = EventColumns::resolve(table, profile, options)?;
    let (case, time, mut label) = (columns.cases.first().copied(), columns.time.time, columns.label);
    let get_name = |column: usize| table.name(column);
    let ParsedEvents { log, timestamp_kind, has_inconsistent_labels } =
        parse_with_detected_date_order(table, &columns, builder).map_err(offer_file_order)?;
    if let Some(column) = label.take_if(|_| has_inconsistent_labels) {
        if options.label_column.is_some() {
            return Err(ReadErrorKind::InconsistentLabel { column: get_name(column) }.into());
        }
        if profile.keys[column] != FLEXFRINGE_LABEL_KEY {
            builder.diagnostics.push(Diagnostic::InconsistentLabel { column: get_name(column) });
        }
    }
    if let Some(case) = case.filter(|_| log.case_ids.len() > 2 && log.case_ids.len() == log.events.len()) {
        if options.case_column.is_none() && builder.lifecycle().is_none() && builder.model_alphabet.is_none()
        {
            return Err(create_case_question(table, profile, case, &columns.activities));
        }
        builder.diagnostics.push(Diagnostic::SingleEventCases);
    }
    let stored_options = &builder.stored_options;
    let stored_case = stored_options.case_column.iter().filter(|name| !is_no_column(name));
    let missing_column =
        stored_case.chain(&stored_options.activity_columns).find(|name| table.find_column(name).is_none());
    builder
        .diagnostics
        .extend(missing_column.map(|column| Diagnostic::MissingStoredColumn { column: column.clone() }));
    let source = time.map(|column| TimeSource {
        column: get_name(column),
        step_column: columns.time.step.map(get_name),
        kind: timestamp_kind,
        is_uncertain: columns.time.is_uncertain,
    });
    let order = select_event_order(&log, source.as_ref(), options, builder.stored_options.row_order)?;

    let activity_columns: Vec<String> = columns.activities.iter().copied().map(get_name).collect();
    let resolved_options = &mut builder.resolved_options;
    resolved_options.format = Some(SampleFormat::Events);
    resolved_options.case_column = table.to_column_option(case);
    resolved_options.time_column = table.to_column_option(time);
    resolved_options.label_column = table.to_column_option(label);
    resolved_options.lifecycle_column = columns.lifecycle.map(get_name);
    resolved_options.activity_columns = activity_columns.clone();
    resolved_options.row_order =
        Some(if order.is_reversed { RowOrder::NewestFirst } else { RowOrder::OldestFirst });
    builder.steps.push(ParseStep::EventTable {
        case_columns: columns.cases.iter().copied().map(get_name).collect(),
        activity_columns,
        time_columns: columns
            .time
            .date_parts
            .iter()
            .copied()
            .chain(time)
            .chain(columns.time.step)
            .map(get_name)
            .collect(),
        is_reversed: order.is_reversed,
    });
    log.write_rows(order, case.map(get_name), label.map(get_name), builder)
}

fn create_case_question(table: &Table, profile: &TableProfile, case: usize, activities: &[usize]) -> Error {
    let has_sequences = profile.columns[activities[0]].has_token_sequences();
    let sequences = has_sequences.then(|| read_options!(sequence_column: table.name(activities[0])));
    let other_columns = list_case_candidates(table, profile, activities).into_iter().take(2);
    let names = other_columns.map(|column| table.name(column)).chain([NO_COLUMN.into(), table.name(case)]);
    let candidates = sequences.into_iter().chain(names.map(|name| read_options!(case_column: name)));
    create_question(Ambiguity::SingleEventCases(table.name(case)), candidates)
}

fn offer_file_order(error: Error) -> Error {
    match &error {
        Error::Read(ReadError {
            kind:
                ReadErrorKind::InvalidTimestamp { .. }
                | ReadErrorKind::MixedTimestampTypes { .. }
                | ReadErrorKind::EmptyCell { .. },
            ..
        }) => offer_candidates(error, [read_options!(time_column: NO_COLUMN.to_owned())]),
        _ => error,
    }
}

/// Parses the events. If a timestamp is ambiguous and the date order is unset, each possible order is tried, and the
/// valid one is used. If several are valid, they must give the same strings.
fn parse_with_detected_date_order(
    table: &Table,
    columns: &EventColumns,
    builder: &mut SampleBuilder,
) -> Result<ParsedEvents> {
    let requested_order = builder.options.date_order;
    let time_column = columns.time.time.map_or_else(String::new, |column| table.name(column));
    let mut parser = TimestampParser::new(&time_column, requested_order.unwrap_or(DateOrder::DayFirst));
    let first_result = parse_events(table, columns, &mut parser, builder);
    builder.resolved_options.date_order = requested_order;
    let Some((example, other_orders)) = parser.first_ambiguous.filter(|_| requested_order.is_none()) else {
        return first_result;
    };
    let other_results = other_orders.iter().map(|&order| {
        (order, parse_events(table, columns, &mut TimestampParser::new(&time_column, order), builder))
    });
    let (mut readings, mut errors) = (Vec::new(), Vec::new());
    for (order, result) in [(DateOrder::DayFirst, first_result)].into_iter().chain(other_results) {
        match result {
            Ok(events) => readings.push((order, events)),
            Err(error) => errors.push(error),
        }
    }
    if readings.is_empty() {
        // The order that fails at the latest line is the most likely to be the file's.
        let get_line = |error: &Error| if let Error::Read(error) = error { error.line } else { None };
        return Err(errors.into_iter().rev().max_by_key(get_line).expect("at least one order was tried"));
    }
    remove_implausible_years(&mut readings);
    let stored_index =
        readings.iter().position(|(order, _)| Some(*order) == builder.stored_options.date_order);
    if stored_index.is_none() && readings.len() > 1 {
        let expected = readings[0].1.log.sort_events(EventOrder::TIME);
        if readings[1..].iter().any(|(_, events)| events.log.sort_events(EventOrder::TIME) != expected) {
            let candidates = readings.iter().map(|&(order, _)| read_options!(date_order: order));
            return Err(create_question(ReadErrorKind::AmbiguousDateOrder { example }, candidates));
        }
    }
    builder.is_date_order_known = readings.len() == 1;
    let (order, events) = readings.swap_remove(stored_index.unwrap_or(0));
    builder.resolved_options.date_order = Some(order);
    Ok(events)
}

/// Decides between the first and the last number as the year. Taking days for years stretches a log over decades.
fn remove_implausible_years(readings: &mut Vec<(DateOrder, ParsedEvents)>) {
    let compute_duration = |events: &ParsedEvents| {
        let timestamps = events.log.timestamps.iter();
        timestamps.clone().max().zip(timestamps.min()).map_or(0, |(last, first)| last.saturating_sub(*first))
    };
    let find_min_duration = |is_year_first: bool| {
        let matching_readings =
            readings.iter().filter(|(order, _)| (*order == DateOrder::YearFirst) == is_year_first);
        matching_readings.map(|(_, events)| compute_duration(events)).min()
    };
    if let (Some(year_first), Some(year_last)) = (find_min_duration(true), find_min_duration(false))
        && year_first.max(year_last) / MIN_DURATION_RATIO
            > year_first.min(year_last).max(30 * NANOSECONDS_PER_DAY)
    {
        readings.retain(|(order, _)| (*order == DateOrder::YearFirst) == (year_first < year_last));
    }
}

fn parse_events(
    table: &Table,
    columns: &EventColumns,
    parser: &mut TimestampParser,
    builder: &mut SampleBuilder,
) -> Result<ParsedEvents> {
    let EventColumns { cases, activities, label, lifecycle, time } = columns;
    let (mut log, mut has_inconsistent_labels) = (EventLog::default(), false);
    let assigned_columns = [cases, activities, &time.date_parts]
        .into_iter()
        .flatten()
        .chain([label, lifecycle, &time.time, &time.step].into_iter().flatten());
    let assigned_columns: Vec<usize> = assigned_columns.copied().collect();
    let other_columns = table
        .list_column_choices()
        .into_iter()
        .enumerate()
        .filter(|(column, _)| !assigned_columns.contains(column));
    let mut attributes: Vec<(usize, usize)> =
        other_columns.map(|(column, name)| (column, log.attributes.add(name))).collect();
    let mut case_indices: FxHashMap<Box<str>, u32> = FxHashMap::default();
    let (mut case_index, mut joined_id) = (0, String::new());
    table.visit_rows(&mut |row| {
        let get_optional = |column: Option<usize>| column.map_or("", |column| row.get(column));
        let get_required = |column: usize| table.get_required_cell(row, column);
        let mut case_id = cases.first().map_or(Ok(""), |&column| get_required(column))?;
        if cases.len() > 1 {
            joined_id = cases.iter().map(|&column| row.get(column)).collect::<Vec<_>>().join("+");
            case_id = &joined_id;
        }
        // The events of a case are usually adjacent, so most rows need no lookup.
        if log.case_ids.get(case_index as usize).is_none_or(|previous_id| previous_id != case_id) {
            case_index = match case_indices.get(case_id) {
                Some(&case_index) => case_index,
                None => *case_indices.entry(case_id.into()).or_insert(log.add_case(case_id)?),
            };
        }
        if let Some(column) = *label {
            match (&mut log.labels[case_index as usize], row.get(column)) {
                (_, "") => {}
                (case_label, label) if case_label.is_empty() => case_label.push_str(label),
                (case_label, label) => has_inconsistent_labels |= case_label != label,
            }
        }
        attributes.retain(|&(column, index)| log.attributes.record(index, case_index, row.get(column)));
        // Only the first activity column is required. The others, such as a resource, may be empty.
        get_required(activities[0])?;
        let mut date_parts = [""; 3];
        for (part, &column) in date_parts.iter_mut().zip(&time.date_parts) {
            *part = get_required(column)?;
        }
        let timestamp = time
            .time
            .map(|column| parser.parse(&date_parts[..time.date_parts.len()], get_required(column)?))
            .transpose()?;
        let step = time.step.and_then(|column| try_parse_count(row.get(column)));
        let fields = EventFields { case_index, transition: get_optional(*lifecycle), timestamp, step };
        log.add_event(activities.iter().map(|&column| row.get(column)), fields, builder)
    })?;
    Ok(ParsedEvents { log, timestamp_kind: parser.kind, has_inconsistent_labels })
}
