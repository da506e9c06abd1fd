//! Groups events into cases. The readers of event tables and of XES both use it.

use crate::Result;
use crate::error::read::ReadErrorKind;
use crate::io::sample::builder::{SampleBuilder, check_row_count, check_symbol_count};
use crate::io::sample::case_attributes::CaseAttributes;
use crate::io::sample::diagnostic::Diagnostic;
use crate::io::sample::question::{create_question, read_options};
use crate::io::sample::report::ParseStep;
use crate::io::sample::timestamp::Timestamp;
use crate::sample::alphabet::Symbol;
use crate::sample::option_values::Lifecycle;
use crate::sample::table::{Column, ColumnRole};

pub const COMPLETE_TRANSITION: &str = "complete";
/// The transitions of the standard lifecycle model of XES.
pub const STANDARD_TRANSITIONS: [&str; 13] = [
    COMPLETE_TRANSITION,
    "start",
    "schedule",
    "assign",
    "reassign",
    "suspend",
    "resume",
    "withdraw",
    "autoskip",
    "manualskip",
    "ate_abort",
    "pi_abort",
    "unknown",
];

/// The order of the events within a case.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct EventOrder {
    /// Whether events are sorted by timestamp and step. They are not if any event has no timestamp.
    pub is_by_time: bool,
    /// Whether the order of the file, which also breaks ties, is reversed.
    pub is_reversed: bool,
}

impl EventOrder {
    pub const FILE: EventOrder = EventOrder { is_by_time: false, is_reversed: false };
    pub const TIME: EventOrder = EventOrder { is_by_time: true, is_reversed: false };
}

#[derive(Default)]
pub struct EventLog {
    /// The case ids, in order of first occurrence.
    pub case_ids: Vec<String>,
    /// The label of each case, which is empty if it has none.
    pub labels: Vec<String>,
    pub attributes: CaseAttributes,
    /// The case index and the symbol of each event, in file order.
    pub events: Vec<(u32, Symbol)>,
    /// The timestamps of the events that have one.
    pub timestamps: Vec<Timestamp>,
    /// The step numbers of the events that have one.
    pub steps: Vec<u64>,
    /// The number of events with a lifecycle transition other than `complete`.
    pub incomplete_event_count: u64,
    /// The number of events with the explicit transition `complete`.
    complete_event_count: u64,
    /// A reusable buffer for joining the parts of a name.
    name_buffer: String,
}

/// The values of one event, apart from its name.
pub struct EventFields<'a> {
    pub case_index: u32,
    pub transition: &'a str,
    pub timestamp: Option<Timestamp>,
    pub step: Option<u64>,
}

impl EventLog {
    /// Adds a case and returns its index.
    pub fn add_case(&mut self, id: &str) -> Result<u32> {
        check_row_count(self.case_ids.len() as u64 + 1)?;
        self.case_ids.push(id.into());
        self.labels.push(String::new());
        Ok(self.case_ids.len() as u32 - 1)
    }

    /// Adds an event named by `name_parts` joined with `+`, unless the lifecycle option excludes its transition.
    #[inline]
    pub fn add_event<'a>(
        &mut self,
        mut name_parts: impl ExactSizeIterator<Item = &'a str>,
        EventFields { case_index, transition, timestamp, step }: EventFields,
        builder: &mut SampleBuilder,
    ) -> Result<()> {
        let lifecycle = builder.lifecycle();
        // In XES, the default transition is `complete`.
        if transition.eq_ignore_ascii_case(COMPLETE_TRANSITION) {
            self.complete_event_count += 1;
        } else if !transition.is_empty() {
            self.incomplete_event_count += 1;
            if lifecycle == Some(Lifecycle::Complete) {
                return Ok(());
            }
        }
        let suffix = (lifecycle == Some(Lifecycle::Join) && !transition.is_empty()).then_some(transition);
        let name = if name_parts.len() == 1 && suffix.is_none() {
            name_parts.next().unwrap_or_default()
        } else {
            self.name_buffer.clear();
            name_parts.for_each(|part| self.name_buffer.extend([part, "+"]));
            self.name_buffer.extend(suffix.into_iter().flat_map(|suffix| [suffix, "+"]));
            self.name_buffer.pop();
            &self.name_buffer
        };
        check_symbol_count(self.events.len() as u64 + 1)?;
        self.events.push((case_index, builder.interner.intern(name)?));
        self.timestamps.extend(timestamp);
        self.steps.extend(step);
        Ok(())
    }

    /// Returns the indices of the events, grouped by case with a counting sort, and in `order` within each case.
    pub fn sort_indices(&self, order: EventOrder) -> Vec<u32> {
        let mut offsets = vec![0; self.case_ids.len() + 1];
        self.events.iter().for_each(|&(case_index, _)| offsets[case_index as usize + 1] += 1);
        (1..offsets.len()).for_each(|case_index| offsets[case_index] += offsets[case_index - 1]);
        let mut indices = vec![0u32; self.events.len()];
        for (index, &(case_index, _)) in self.events.iter().enumerate() {
            indices[offsets[case_index as usize]] = index as u32;
            offsets[case_index as usize] += 1;
        }
        let is_by_time = order.is_by_time && self.timestamps.len() == self.events.len();
        let steps = if self.steps.len() == self.events.len() { &self.steps[..] } else { &[] };
        let mut start = 0;
        for &end in &offsets[..self.case_ids.len()] {
            let case = &mut indices[std::mem::replace(&mut start, end)..end];
            if order.is_reversed {
                case.reverse();
            }
            if is_by_time {
                case.sort_by_key(|&index| (self.timestamps[index as usize], steps.get(index as usize)));
            }
        }
        indices
    }

    /// Returns the events, grouped by case and in `order` within each case.
    pub fn sort_events(&self, order: EventOrder) -> Vec<(u32, Symbol)> {
        self.sort_indices(order).into_iter().map(|index| self.events[index as usize]).collect()
    }

    /// Writes one row per case to `builder`, with the attributes of the cases, and their ids and labels if those
    /// columns have names.
    pub fn write_rows(
        self,
        order: EventOrder,
        id_column: Option<String>,
        label_column: Option<String>,
        builder: &mut SampleBuilder,
    ) -> Result<()> {
        self.report_lifecycle(builder)?;
        let mut events = self.sort_events(order).into_iter().peekable();
        let case_count = self.case_ids.len();
        for case_index in 0..case_count as u32 {
            while let Some((_, symbol)) = events.next_if(|event| event.0 == case_index) {
                builder.push_symbol(symbol)?;
            }
            builder.end_row(1)?;
        }
        for (name, role, values) in
            [(id_column, ColumnRole::Id, self.case_ids), (label_column, ColumnRole::Label, self.labels)]
        {
            builder.columns.extend(name.map(|name| Column { name, role, values }));
        }
        self.attributes.append_to(&mut builder.columns, case_count);
        Ok(())
    }

    /// Records how transitions were handled, and rejects a lifecycle option that has no effect or removes every event.
    fn report_lifecycle(&self, builder: &mut SampleBuilder) -> Result<()> {
        let event_count = self.incomplete_event_count;
        if event_count + self.complete_event_count == 0 {
            // A second sample may lack the column, because it was already filtered.
            return match builder.options.lifecycle {
                Some(Lifecycle::Complete | Lifecycle::Join) if !self.events.is_empty() => {
                    Err(create_question(
                        ReadErrorKind::MissingLifecycleColumn { columns: builder.column_names.clone() },
                        [read_options!(lifecycle: Lifecycle::Keep)],
                    ))
                }
                _ => Ok(()),
            };
        }
        builder.resolved_options.lifecycle = builder.lifecycle().or(Some(Lifecycle::Keep));
        match builder.lifecycle() {
            Some(Lifecycle::Complete) if self.events.is_empty() => {
                let candidates =
                    [Lifecycle::Join, Lifecycle::Keep].map(|lifecycle| read_options!(lifecycle: lifecycle));
                return Err(create_question(ReadErrorKind::NoCompleteEvents { event_count }, candidates));
            }
            Some(Lifecycle::Complete) => {
                builder.steps.push(ParseStep::KeepCompletions { removed_event_count: event_count })
            }
            Some(Lifecycle::Join) => builder.steps.push(ParseStep::JoinLifecycle),
            None if event_count > 0 && self.complete_event_count > 0 => {
                builder.diagnostics.push(Diagnostic::IncompleteEvents { event_count });
            }
            None if event_count > 0 => builder.diagnostics.push(Diagnostic::NonstandardLifecycle),
            _ => {}
        }
        Ok(())
    }
}
