//! Reads the start of an XES log, to select the attributes that name its events.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::error::read::ReadErrorKind;
use crate::io::sample::question::{create_question, read_options};
use crate::sample::options::ReadOptions;
use crate::{Error, Result};

pub const NAME_KEY: &str = "concept:name";
const MAX_DECLARATIONS: usize = 200;

/// A named list of attributes whose values together name an event.
pub struct Classifier {
    pub name: String,
    pub keys: Vec<String>,
}

#[derive(Default)]
pub struct XesDeclarations {
    pub classifiers: Vec<Classifier>,
    /// The attribute keys of the first event, each with whether its value is a string.
    first_event_keys: Vec<(String, bool)>,
}

pub fn convert_xml_error(error: impl std::fmt::Display) -> Error {
    ReadErrorKind::MalformedXml { detail: error.to_string() }.into()
}

/// Returns the values of the two XML attributes `names` of `element`. A missing one is empty.
#[inline]
pub fn get_xml_attributes<'a>(element: &'a BytesStart, names: [&str; 2]) -> Result<[Cow<'a, str>; 2]> {
    let mut values = [Cow::Borrowed(""), Cow::Borrowed("")];
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute.map_err(convert_xml_error)?;
        if let Some(index) = names.iter().position(|name| attribute.key.as_ref() == *name) {
            values[index] = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(convert_xml_error)?;
        }
    }
    Ok(values)
}

impl XesDeclarations {
    /// Reads `text` up to the end of its first event. The reader of the whole log reports any error.
    pub fn scan(text: &str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let (mut declarations, mut classifiers, mut depth, mut is_in_event) =
            (XesDeclarations::default(), Vec::new(), 0, false);
        while let Ok(event) = reader.read_event() {
            match event {
                Event::Start(element)
                    if classifiers.len() + declarations.first_event_keys.len() < MAX_DECLARATIONS =>
                {
                    depth += 1;
                    match (depth, element.local_name().as_ref()) {
                        (2, "classifier") => classifiers.extend(
                            get_xml_attributes(&element, ["name", "keys"])
                                .map(|values| values.map(Cow::into_owned)),
                        ),
                        (3, "event") => is_in_event = true,
                        (4, kind) if is_in_event => {
                            let key = get_xml_attributes(&element, ["key", ""])
                                .map(|[key, _]| (key.into(), kind == "string"));
                            declarations.first_event_keys.extend(key);
                        }
                        _ => {}
                    }
                }
                Event::End(_) if !(is_in_event && depth == 3) => depth -= 1,
                Event::Start(_) | Event::End(_) | Event::Eof => break,
                _ => {}
            }
        }
        let classifiers = classifiers
            .into_iter()
            .map(|[name, keys]| Classifier { name, keys: declarations.split_keys(&keys) });
        declarations.classifiers = classifiers.filter(|classifier| !classifier.keys.is_empty()).collect();
        declarations
    }

    pub fn list_event_keys(&self) -> Vec<String> {
        self.first_event_keys.iter().map(|(key, _)| key.clone()).collect()
    }

    fn has_key(&self, key: &str) -> bool {
        self.first_event_keys.iter().any(|(other, _)| other == key)
    }

    /// Splits the keys of a classifier. A key with spaces should be in single quotes, but often is not.
    fn split_keys(&self, text: &str) -> Vec<String> {
        let (mut keys, mut remainder) = (Vec::new(), text.trim());
        while !remainder.is_empty() && keys.len() < MAX_DECLARATIONS {
            let mut ends = remainder.match_indices(' ').map(|(end, _)| end).take(10).chain([remainder.len()]);
            let first_end = remainder.find(' ').unwrap_or(remainder.len());
            let (key, rest) = remainder
                .strip_prefix('\'')
                .and_then(|quoted| quoted.split_once('\''))
                .unwrap_or_else(|| {
                    remainder.split_at(ends.find(|&end| self.has_key(&remainder[..end])).unwrap_or(first_end))
                });
            keys.push(key.into());
            remainder = rest.trim_start();
        }
        keys
    }

    /// Yields the classifiers whose attributes the first event has.
    pub fn list_usable_classifiers(&self) -> impl Iterator<Item = &Classifier> {
        self.classifiers.iter().filter(|classifier| classifier.keys.iter().all(|key| self.has_key(key)))
    }

    /// Returns the keys that name an event: those of `options`, `concept:name`, or those of the first classifier.
    pub fn select_activity_keys(&self, text: &str, options: &ReadOptions) -> Result<Vec<String>> {
        let keys = match (&options.activity_columns[..], &options.classifier) {
            ([], Some(name)) => {
                let classifier =
                    self.classifiers.iter().find(|classifier| classifier.name.eq_ignore_ascii_case(name));
                let names = self.classifiers.iter().map(|classifier| classifier.name.clone()).collect();
                classifier.ok_or(ReadErrorKind::UnknownClassifier { name: name.clone(), names })?.keys.clone()
            }
            ([], None) => match self.list_usable_classifiers().next() {
                Some(classifier) if !self.has_key(NAME_KEY) => classifier.keys.clone(),
                _ => vec![NAME_KEY.into()],
            },
            (keys, _) => keys.to_vec(),
        };
        // Traces also have a `concept:name`, so the rest of the log is searched only for other keys.
        let is_missing = !self.first_event_keys.is_empty()
            && !self.has_key(&keys[0])
            && (keys[0] == NAME_KEY || !text.contains(&keys[0]));
        if !is_missing {
            return Ok(keys);
        }
        let string_keys = self.first_event_keys.iter().filter(|(_, is_string)| *is_string);
        Err(create_question(
            ReadErrorKind::UnknownEventAttribute { key: keys[0].clone(), keys: self.list_event_keys() },
            string_keys.map(|(key, _)| read_options!(activity_columns: vec![key.clone()])),
        ))
    }
}
