//! Run files, which store the same content as a link in JSON, for samples of any size.

use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::error::share::{ContainerKind, ShareError};
use crate::io::share::digest::compute_checksum;
use crate::io::share::record::{RunRecord, SHARE_FORMAT_VERSION, check_format_version};
use crate::io::share::shared_run::SharedRun;

const FORMAT_NAME: &str = "pfalab-run";

#[derive(Serialize, Deserialize)]
struct RunFile {
    format: String,
    version: u32,
    run: RunRecord,
    /// The CRC-32 of the compressed strings.
    checksum: String,
    /// The compressed strings, in base64.
    strings: String,
}

/// The field that every format version has, so that it can be checked before the rest is parsed.
#[derive(Deserialize)]
struct VersionHeader {
    version: u32,
}

impl SharedRun {
    /// Serialises this run as a run file.
    ///
    /// # Errors
    /// Fails if the sample is empty, or if its symbols are not in natural order.
    pub fn to_run_file(&self) -> Result<String> {
        let (run, compressed_strings) =
            RunRecord::from_shared_run(self, usize::MAX)?.expect("no buffer exceeds usize::MAX bytes");
        let file = RunFile {
            format: FORMAT_NAME.into(),
            version: SHARE_FORMAT_VERSION,
            run,
            checksum: compute_checksum(&compressed_strings),
            strings: BASE64.encode(compressed_strings),
        };
        Ok(serde_json::to_string_pretty(&file).expect("a record contains only serialisable data") + "\n")
    }

    /// Whether `text` has the format marker of a run file. It is not parsed, so a truncated file is recognised too.
    pub fn is_run_file(text: &str) -> bool {
        let follows_format_key = |(offset, _): (usize, &str)| {
            text[..offset].trim_end_matches([' ', ':', '"', '\n', '\r', '\t']).ends_with("\"format")
        };
        text.trim_start().starts_with('{') && text.match_indices(FORMAT_NAME).any(follows_format_key)
    }

    /// Parses a run file.
    ///
    /// # Errors
    /// Fails if the file is truncated or damaged, exceeds a limit, or has a newer format.
    pub fn from_run_file(text: &str) -> Result<SharedRun> {
        let container = ContainerKind::RunFile;
        if !SharedRun::is_run_file(text) {
            return Err(ShareError::NotRunFile.into());
        }
        check_format_version(parse_json::<VersionHeader>(text)?.version, container)?;
        let RunFile { run, checksum, strings, .. } = parse_json(text)?;
        let compressed_strings =
            BASE64.decode(strings).ok().filter(|bytes| compute_checksum(bytes) == checksum);
        run.into_shared_run(&compressed_strings.ok_or(ShareError::Corrupt { container })?, container)
    }
}

fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, ShareError> {
    serde_json::from_str(text).map_err(|error| match error.is_eof() {
        true => ShareError::Truncated { container: ContainerKind::RunFile },
        false => ShareError::InvalidRunFileJson { cause: error.to_string() },
    })
}
