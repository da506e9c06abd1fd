//! Parses the entries of a JSON object in file order, without parsing their values.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::Result;
use crate::error::read::ReadErrorKind;

/// Returns the keys and values of `object`, or an error if it is another kind of value.
pub fn parse_entries(object: &RawValue) -> Result<Vec<(&RawValue, &RawValue)>> {
    // A `RawValue` is valid JSON, so parsing fails only if it is not an object.
    serde_json::from_str(object.get())
        .map(|entries: ObjectEntries| entries.0)
        .map_err(|_| ReadErrorKind::ExpectedJsonObject { text: object.get().into() }.into())
}

struct ObjectEntries<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'a> Deserialize<'a> for ObjectEntries<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ObjectEntries(Vec::new()))
    }
}

impl<'a> Visitor<'a> for ObjectEntries<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
