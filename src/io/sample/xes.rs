//! Reads XES event logs (IEEE 1849). As in the standard, a trace's events are in file order by default.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;

use crate::Result;
use crate::error::read::ReadErrorKind;
use crate::io::sample::builder::SampleBuilder;
use crate::io::sample::diagnostic::Diagnostic;
use crate::io::sample::event_log::{EventFields, EventLog, EventOrder};
use crate::io::sample::report::ParseStep;
use crate::io::sample::timestamp::TimestampParser;
use crate::io::sample::xes_declarations::{NAME_KEY, XesDeclarations, convert_xml_error, get_xml_attributes};
use crate::io::text::{attach_line, find_line_number};
use crate::sample::option_values::{DateOrder, SampleFormat};
use crate::sample::options::{NO_COLUMN, is_no_column};
use crate::sample::text::trim_text;

const TRANSITION_KEY: &str = "lifecycle:transition";
const TIMESTAMP_KEY: &str = "time:timestamp";
const MAX_REPORTED_KEYS: usize = 200;
const MAX_NESTING_DEPTH: usize = 1000;

// Indices into `XesParser::keys` and `XesParser::values`.
const TRANSITION_INDEX: usize = 0;
const TIMESTAMP_INDEX: usize = 1;
const FIRST_ACTIVITY_INDEX: usize = 2;

pub fn is_xes(text: &str) -> bool {
    let text = text.trim_start();
    ["<?xml", "<log ", "<log\r", "<log\n", "<log\t"].iter().any(|prefix| text.starts_with(prefix))
        || (["<log>", "<!--"].iter().any(|prefix| text.starts_with(prefix)) && text.contains("<trace"))
}

/// The meaning of an element, which depends on its name and its parent.
#[derive(Clone, Copy, PartialEq)]
enum ElementKind {
    Log,
    Trace,
    Event,
    Other,
}

struct XesParser<'a, 'b> {
    builder: &'a mut SampleBuilder<'b>,
    log: EventLog,
    timestamp_parser: TimestampParser<'a>,
    /// The attribute keys of the lifecycle transition, the timestamp, and the parts of the activity name.
    keys: Vec<&'a str>,
    /// The value of each key in the current event.
    values: Vec<String>,
    label_key: &'b str,
    /// The index among the log's case attributes of each event attribute, and of each trace attribute.
    event_attributes: FxHashMap<Box<str>, Option<usize>>,
    trace_attributes: FxHashMap<Box<str>, Option<usize>>,
    order: EventOrder,
}

pub fn read_xes(text: &str, builder: &mut SampleBuilder) -> Result<()> {
    let options = builder.options;
    let time_key = options.time_column.as_deref().filter(|key| !is_no_column(key));
    let order = if time_key.is_some() { EventOrder::TIME } else { EventOrder::FILE };
    let label_key = options.label_column.as_deref().unwrap_or("label");
    let declarations = XesDeclarations::scan(text);
    builder.classifier_names =
        declarations.classifiers.iter().map(|classifier| classifier.name.clone()).collect();
    let activity_keys = declarations
        .select_activity_keys(text, options)
        .inspect_err(|_| builder.column_names = declarations.list_event_keys())?;
    let transition_key = options.lifecycle_column.as_deref().unwrap_or(TRANSITION_KEY);
    let mut keys = vec![transition_key, time_key.unwrap_or(TIMESTAMP_KEY)];
    keys.extend(activity_keys.iter().map(String::as_str));
    let mut parser = XesParser {
        builder,
        log: EventLog::default(),
        timestamp_parser: TimestampParser::new(keys[TIMESTAMP_INDEX], DateOrder::DayFirst),
        values: vec![String::new(); keys.len()],
        keys,
        label_key,
        event_attributes: FxHashMap::default(),
        trace_attributes: FxHashMap::default(),
        order,
    };
    parser.parse_document(text)?;
    let log = parser.log;

    if let Some(key) =
        activity_keys.iter().find(|key| !log.events.is_empty() && !builder.column_names.contains(key))
    {
        let keys = builder.column_names.clone();
        return Err(ReadErrorKind::UnknownEventAttribute { key: key.clone(), keys }.into());
    }
    let label_column = log.labels.iter().any(|label| !label.is_empty()).then(|| label_key.to_owned());
    if label_column.is_none() && options.label_column.is_some() && !is_no_column(label_key) {
        return Err(ReadErrorKind::UnknownTraceAttribute { key: label_key.into() }.into());
    }
    builder.resolved_options.format = Some(SampleFormat::Xes);
    builder.resolved_options.activity_columns = activity_keys.clone();
    builder.resolved_options.time_column = Some(time_key.unwrap_or(NO_COLUMN).into());
    builder.resolved_options.label_column = label_column.clone();
    let used_classifier = declarations.classifiers.iter().find(|classifier| classifier.keys == activity_keys);
    builder.resolved_options.classifier = used_classifier.map(|classifier| classifier.name.clone());
    // A classifier that only adds a constant transition gives the same strings.
    let is_naming_unset =
        options.activity_columns.is_empty() && options.classifier.is_none() && builder.lifecycle().is_none();
    if let Some(classifier) = declarations.list_usable_classifiers().next()
        && classifier.keys.iter().any(|key| {
            !activity_keys.contains(key) && (key != TRANSITION_KEY || log.incomplete_event_count > 0)
        })
        && is_naming_unset
        && builder.model_alphabet.is_none()
    {
        builder.diagnostics.push(Diagnostic::UnusedClassifier {
            name: classifier.name.clone(),
            keys: classifier.keys.clone(),
        });
    }
    builder
        .steps
        .push(ParseStep::Xes { activity_keys: activity_keys.clone(), time_key: time_key.map(String::from) });
    if options.time_column.is_none() && log.sort_events(EventOrder::TIME) != log.events {
        builder.diagnostics.push(Diagnostic::UnsortedEvents { time_key: TIMESTAMP_KEY.into() });
    }
    log.write_rows(order, Some("case".into()), label_column, builder)?;
    // One offer is enough for the transitions that a classifier includes.
    let offers_transitions = |diagnostic: &Diagnostic| matches!(diagnostic, Diagnostic::UnusedClassifier { keys, .. } if keys.iter().any(|key| key == TRANSITION_KEY));
    if activity_keys.iter().any(|key| key == transition_key) {
        builder.diagnostics.retain(|diagnostic| {
            !matches!(diagnostic, Diagnostic::NonstandardLifecycle | Diagnostic::IncompleteEvents { .. })
        });
    } else if builder.diagnostics.iter().any(offers_transitions) {
        builder.diagnostics.retain(|diagnostic| *diagnostic != Diagnostic::NonstandardLifecycle);
    }
    Ok(())
}

impl XesParser<'_, '_> {
    fn parse_document(&mut self, text: &str) -> Result<()> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut open_elements = Vec::new();
        loop {
            let result = match reader.read_event() {
                Ok(Event::Start(_)) if open_elements.len() == MAX_NESTING_DEPTH => {
                    Err(ReadErrorKind::XmlTooDeep { limit: MAX_NESTING_DEPTH }.into())
                }
                Ok(Event::Start(element)) => self
                    .start_element(&element, open_elements.last().copied())
                    .map(|kind| open_elements.push(kind)),
                Ok(Event::End(_)) if open_elements.pop() == Some(ElementKind::Event) => self.end_event(),
                Ok(Event::Eof) if open_elements.is_empty() => return Ok(()),
                Ok(Event::Eof) => Err(ReadErrorKind::TruncatedXml.into()),
                Ok(_) => Ok(()),
                Err(error) => Err(convert_xml_error(error)),
            };
            result.map_err(|error| {
                attach_line(error, find_line_number(text, reader.buffer_position() as usize))
            })?;
        }
    }

    fn start_element(&mut self, element: &BytesStart, parent: Option<ElementKind>) -> Result<ElementKind> {
        match (parent, element.local_name().as_ref()) {
            (None, "log") => Ok(ElementKind::Log),
            (None, _) => Err(ReadErrorKind::NotXes.into()),
            (Some(ElementKind::Log), "trace") => {
                // The trace's number is its id until a name attribute replaces it.
                self.log.add_case(&(self.log.case_ids.len() + 1).to_string()).map(|_| ElementKind::Trace)
            }
            (Some(ElementKind::Log), "event") => Err(ReadErrorKind::EventOutsideTrace.into()),
            (Some(ElementKind::Trace), "event") => {
                self.values.iter_mut().for_each(String::clear);
                Ok(ElementKind::Event)
            }
            (Some(parent @ (ElementKind::Trace | ElementKind::Event)), _) => {
                self.read_attribute(element, parent).map(|()| ElementKind::Other)
            }
            _ => Ok(ElementKind::Other),
        }
    }

    /// Reads an element such as `<string key="…" value="…"/>` that is a child of a trace or an event.
    fn read_attribute(&mut self, element: &BytesStart, parent: ElementKind) -> Result<()> {
        let [key, value] = get_xml_attributes(element, ["key", "value"])?;
        let (value, case_index) = (trim_text(&value), self.log.case_ids.len() - 1);
        let is_event = parent == ElementKind::Event;
        let mut has_role = false;
        if is_event {
            for (_, target) in
                self.keys.iter().zip(&mut self.values).filter(|(expected_key, _)| **expected_key == key)
            {
                value.clone_into(target);
                has_role = true;
            }
        } else {
            for (expected_key, values) in
                [(NAME_KEY, &mut self.log.case_ids), (self.label_key, &mut self.log.labels)]
            {
                if key == expected_key {
                    value.clone_into(&mut values[case_index]);
                    has_role = true;
                }
            }
        }
        let attributes = if is_event { &mut self.event_attributes } else { &mut self.trace_attributes };
        let index = match attributes.get(&*key) {
            Some(&index) => index,
            None if attributes.len() == MAX_REPORTED_KEYS => None,
            None => {
                self.builder.column_names.extend(is_event.then(|| key.to_string()));
                *attributes
                    .entry(key.as_ref().into())
                    .or_insert((!has_role).then(|| self.log.attributes.add(key.to_string())))
            }
        };
        if let Some(index) = index {
            self.log.attributes.record(index, case_index as u32, value);
        }
        Ok(())
    }

    fn end_event(&mut self) -> Result<()> {
        let needs_timestamp = self.order == EventOrder::TIME;
        let mut required_indices =
            [FIRST_ACTIVITY_INDEX].into_iter().chain(needs_timestamp.then_some(TIMESTAMP_INDEX));
        if let Some(index) = required_indices.find(|&index| self.values[index].is_empty()) {
            return Err(ReadErrorKind::MissingEventAttribute { key: self.keys[index].into() }.into());
        }
        // In file order, timestamps are only used to report unsorted events, so they need not be valid.
        let timestamp = self.timestamp_parser.parse(&[], &self.values[TIMESTAMP_INDEX]);
        let timestamp = if needs_timestamp { Some(timestamp?) } else { timestamp.ok() };
        let case_index = self.log.case_ids.len() as u32 - 1;
        let name_parts = self.values[FIRST_ACTIVITY_INDEX..].iter().map(String::as_str);
        let fields =
            EventFields { case_index, transition: &self.values[TRANSITION_INDEX], timestamp, step: None };
        self.log.add_event(name_parts, fields, self.builder)
    }
}
