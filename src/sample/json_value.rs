//! Converts unparsed JSON values to text and to symbol names.

use std::borrow::Cow;

use serde_json::value::RawValue;

use crate::Result;
use crate::error::read::ReadErrorKind;

pub fn is_array(value: &RawValue) -> bool {
    value.get().starts_with('[')
}

pub fn is_object(value: &RawValue) -> bool {
    value.get().starts_with('{')
}

pub fn is_string(value: &RawValue) -> bool {
    value.get().starts_with('"')
}

pub fn is_number(value: &RawValue) -> bool {
    value.get().starts_with(|c: char| c.is_ascii_digit() || c == '-')
}

/// Returns the content of a string, an empty string for `null`, or the JSON text of any other value.
pub fn decode_value(value: &RawValue) -> Result<Cow<'_, str>> {
    match value.get() {
        "null" => Ok("".into()),
        text if !is_string(value) => Ok(text.into()),
        text if !text.contains('\\') => Ok(text[1..text.len() - 1].into()),
        text => serde_json::from_str(text)
            .map(Cow::Owned)
            .map_err(|_| ReadErrorKind::InvalidJsonString { text: text.into() }.into()),
    }
}

/// Returns the symbol name that a scalar `value` represents.
pub fn decode_symbol_name(value: &RawValue) -> Result<Cow<'_, str>> {
    let name = decode_value(value)?;
    if name.is_empty() || is_array(value) || is_object(value) {
        return Err(ReadErrorKind::InvalidJsonSymbol { text: value.get().into() }.into());
    }
    Ok(name)
}

/// Calls `visit` with each symbol name in the JSON array `text`. Returns `false` if `text` is not an array.
pub fn visit_array_symbols(text: &str, visit: &mut dyn FnMut(&str) -> Result<()>) -> Result<bool> {
    let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(text) else { return Ok(false) };
    items.into_iter().try_for_each(|item| visit(&decode_symbol_name(item)?)).map(|()| true)
}
