//! The digest in links and run files of release 0.1.0, which is a hash of the whole model file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use crate::automaton::model::Model;
use crate::io::model::json::write_json;
use crate::io::share::digest::format_hex;

/// The keys that release 0.1.0 wrote, in its order. Deserialising a model file drops the keys added since.
#[derive(Serialize, Deserialize)]
struct ModelFile {
    format: Box<RawValue>,
    version: u32,
    alphabet: Box<RawValue>,
    splitting: Box<RawValue>,
    provenance: Provenance,
    held_out: Option<HeldOut>,
    switch: Box<RawValue>,
    drawn: Box<RawValue>,
    members: Vec<Member>,
}

#[derive(Serialize, Deserialize)]
struct Provenance {
    /// The digest was computed with an empty version.
    #[serde(skip_deserializing)]
    engine: String,
    learner: String,
    settings: BTreeMap<String, String>,
    seed: u32,
    rounds: u32,
}

#[derive(Serialize, Deserialize)]
struct HeldOut {
    strings: u64,
    bits_per_symbol: Box<RawValue>,
    anomaly_allowance: Box<RawValue>,
    anomaly_cuts: Box<RawValue>,
}

#[derive(Serialize, Deserialize)]
struct Member {
    label: Box<RawValue>,
    weight: Box<RawValue>,
    initial: Box<RawValue>,
    smoothing: Box<RawValue>,
    states: Box<RawValue>,
}

/// Returns the first 128 bits of the SHA-256 of the file that release 0.1.0 would write for `model`, without the
/// settings in `added_setting_names`. Returns `None` if `model` lacks a part of that file.
///
/// An equal digest proves that the model is the same. A different one proves nothing, because the file also
/// contains labels, held-out results and anomaly thresholds.
pub(crate) fn compute_file_digest(model: &Model, added_setting_names: &[String]) -> Option<String> {
    let mut file: ModelFile = serde_json::from_str(&write_json(model)).ok()?;
    file.provenance.settings.retain(|name, _| !added_setting_names.contains(name));
    let text = serde_json::to_string(&file).ok()? + "\n";
    Some(format_hex(&Sha256::digest(text)[..16]))
}
