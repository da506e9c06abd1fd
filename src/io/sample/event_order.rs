//! Decides how the events of a table are ordered, and checks that a sort does not break an ordered file.

use std::cmp::Ordering;

use crate::Result;
use crate::error::read_choices::Ambiguity;
use crate::io::sample::event_log::{EventLog, EventOrder};
use crate::io::sample::question::{create_question, read_options};
use crate::io::sample::timestamp::{Timestamp, TimestampKind};
use crate::sample::option_values::RowOrder;
use crate::sample::options::{NO_COLUMN, ReadOptions};

/// Events that are logged concurrently can be out of order by up to this many nanoseconds.
const MAX_CLOCK_SKEW: Timestamp = 60_000_000_000;

/// The time column from which the timestamps of a log were parsed.
pub struct TimeSource {
    pub column: String,
    pub step_column: Option<String>,
    pub kind: Option<TimestampKind>,
    pub is_uncertain: bool,
}

/// How the timestamp changes from each event to the next one of its case, in file order.
#[derive(Default)]
struct TimeChanges {
    increase_count: usize,
    decrease_count: usize,
    /// The number of ties between events with different symbols.
    tie_count: usize,
    max_increase: Timestamp,
    max_decrease: Timestamp,
}

impl TimeChanges {
    fn measure(log: &EventLog) -> Self {
        let (mut changes, mut last_indices) = (TimeChanges::default(), vec![None; log.case_ids.len()]);
        for (index, (&(case_index, symbol), &timestamp)) in log.events.iter().zip(&log.timestamps).enumerate()
        {
            let Some(previous) = last_indices[case_index as usize].replace(index as u32) else { continue };
            let change = timestamp.saturating_sub(log.timestamps[previous as usize]);
            match change.cmp(&0) {
                Ordering::Greater => changes.increase_count += 1,
                Ordering::Less => changes.decrease_count += 1,
                Ordering::Equal => {
                    changes.tie_count += usize::from(log.events[previous as usize].1 != symbol)
                }
            }
            changes.max_increase = changes.max_increase.max(change);
            changes.max_decrease = changes.max_decrease.max(change.saturating_neg());
        }
        changes
    }
}

/// Selects the order of the events in `log`, or returns an error if two orders are plausible.
pub fn select_event_order(
    log: &EventLog,
    source: Option<&TimeSource>,
    options: &ReadOptions,
    stored_order: Option<RowOrder>,
) -> Result<EventOrder> {
    let is_reversed = options.row_order == Some(RowOrder::NewestFirst);
    let Some(source) = source else { return Ok(EventOrder { is_by_time: false, is_reversed }) };
    let changes = TimeChanges::measure(log);
    if options.time_column.is_none() {
        check_sort(log, source, &changes)?;
    }
    let is_descending = changes.increase_count == 0
        && (changes.decrease_count > 0
            || (log.timestamps.is_sorted_by(|left, right| left >= right)
                && log.timestamps.chunk_by(Timestamp::eq).count() > 2));
    let is_reversed = match options.row_order {
        Some(_) => is_reversed,
        None if !is_descending || changes.tie_count == 0 || !log.steps.is_empty() => false,
        None if changes.decrease_count >= 2 => true,
        None if let Some(order) = stored_order => order == RowOrder::NewestFirst,
        None => {
            let candidates =
                [RowOrder::NewestFirst, RowOrder::OldestFirst].map(|order| read_options!(row_order: order));
            return Err(create_question(Ambiguity::RowOrder(source.column.clone()), candidates));
        }
    };
    Ok(EventOrder {
        is_by_time: is_reversed || changes.decrease_count > 0 || !log.steps.is_empty(),
        is_reversed,
    })
}

/// Returns an error if the detected time column reorders the events, and the file suggests that it should not.
fn check_sort(log: &EventLog, source: &TimeSource, changes: &TimeChanges) -> Result<()> {
    let select_time = |name: &str| read_options!(time_column: name.to_owned());
    if let Some(step_column) = &source.step_column {
        let indices = log.sort_indices(EventOrder::TIME);
        let contradicts_steps = |pair: &[u32]| {
            let [left, right] = [pair[0] as usize, pair[1] as usize];
            log.events[left].0 == log.events[right].0
                && log.steps[left] > log.steps[right]
                && log.events[left].1 != log.events[right].1
        };
        if log.steps.len() == log.events.len() && indices.windows(2).any(contradicts_steps) {
            let candidates = [select_time(step_column), select_time(&source.column)];
            return Err(create_question(Ambiguity::EventOrder(source.column.clone()), candidates));
        }
        return Ok(());
    }
    if changes.decrease_count == 0 {
        return Ok(());
    }
    let is_mostly_ascending = changes.increase_count >= 2 * changes.decrease_count;
    let is_mostly_descending = changes.decrease_count > changes.increase_count;
    let ambiguity = match source.kind.and_then(TimestampKind::period) {
        Some(period) if changes.max_decrease > period / 2 && changes.increase_count > 0 => {
            Ambiguity::CyclicTimes
        }
        Some(period) if changes.max_decrease > period / 4 * 3 => Ambiguity::CyclicTimes,
        Some(period) if changes.max_increase > period / 2 && is_mostly_descending => Ambiguity::CyclicTimes,
        // Times of day on different days are in no order.
        _ if source.kind == Some(TimestampKind::TimeOfDay)
            && is_mostly_ascending
            && changes.max_decrease > MAX_CLOCK_SKEW =>
        {
            Ambiguity::CyclicTimes
        }
        _ if source.is_uncertain => Ambiguity::EventOrder,
        _ => return Ok(()),
    };
    if log.sort_events(EventOrder::TIME) == log.sort_events(EventOrder::FILE) {
        return Ok(());
    }
    let reversed_options = select_time(NO_COLUMN).overlay(&read_options!(row_order: RowOrder::NewestFirst));
    let reversed_options = (is_mostly_descending && changes.increase_count > 0).then_some(reversed_options);
    let candidates =
        reversed_options.into_iter().chain([select_time(NO_COLUMN), select_time(&source.column)]);
    Err(create_question(ambiguity(source.column.clone()), candidates))
}
