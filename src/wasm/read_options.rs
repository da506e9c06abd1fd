//! Strict parsing of the read options that a caller of the npm package passes.

use serde_json::{Map, Value};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::sample::options::ReadOptions;
use crate::wasm::interop::{JsResult, to_js};

#[derive(Debug, thiserror::Error)]
enum ReadOptionError {
    #[error("unknown option reading.{path}: the options of reading are {}", list_option_names().join(", "))]
    Unknown { path: String },
    #[error("invalid option reading.{name}: {source}")]
    Invalid { name: String, source: serde_json::Error },
}

fn list_option_names() -> Vec<String> {
    let defaults = serde_json::json!(ReadOptions::default());
    defaults.as_object().into_iter().flat_map(Map::keys).cloned().collect()
}

/// Parses a JSON object of read options, and rejects every key that [`ReadOptions`] would ignore, at any depth.
/// Stored work and model files are parsed leniently instead, because a later version may have written them.
#[wasm_bindgen(js_name = parseReadOptions)]
pub fn parse_read_options(json: &str) -> JsResult<Ts<ReadOptions>> {
    let fields: Map<String, Value> = serde_json::from_str(json)?;
    // Each option is parsed alone, so that an error can name it.
    for (name, value) in fields {
        let (field, mut unknown_path) = (Value::from_iter([(name.clone(), value)]), None);
        serde_ignored::deserialize::<_, _, ReadOptions>(field, |path| unknown_path = Some(path.to_string()))
            .map_err(|source| ReadOptionError::Invalid { name, source })?;
        if let Some(path) = unknown_path {
            // `serde_ignored` writes `?` for the content of an `Option`.
            return Err(ReadOptionError::Unknown { path: path.replace(".?", "") }.into());
        }
    }
    to_js(&serde_json::from_str::<ReadOptions>(json)?)
}
