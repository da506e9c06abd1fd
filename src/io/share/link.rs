//! Links of the form `#run=VERSION.LENGTH.DATA`. Browsers never send the fragment to a server.
//!
//! DATA has LENGTH characters: the deflated record and the compressed strings in base64url, followed by their
//! CRC-32 in hexadecimal. The length distinguishes a truncated link from a corrupt one, and lets the parser ignore
//! text that a chat program appends.

use std::io::{Read, Write};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;

use crate::error::limit::Limit;
use crate::error::share::{ContainerKind, ShareError};
use crate::error::{Error, Result};
use crate::io::share::digest::compute_checksum;
use crate::io::share::record::{RunRecord, SHARE_FORMAT_VERSION, check_format_version};
use crate::io::share::shared_run::SharedRun;

/// The maximum length of a link, in characters.
pub const MAX_LINK_LENGTH: usize = 60_000;
/// Some mail and chat programs truncate links that are longer than this.
pub const MAX_PORTABLE_LINK_LENGTH: usize = 8_000;
/// The URL at which `npm start` and `npx pfalab` serve the app.
pub const LOCAL_APP_URL: &str = "http://localhost:5173/";

const FRAGMENT_PREFIX: &str = "run=";
const CHECKSUM_LENGTH: usize = 8;
/// The maximum decompressed size of a link's record. The largest alphabet that fits in a link needs far less.
const MAX_RECORD_BYTES: u64 = 4 << 20;

const TOO_LARGE: ShareError = ShareError::TooLargeForLink { max_length: MAX_LINK_LENGTH as u64 };
const TRUNCATED: ShareError = ShareError::Truncated { container: ContainerKind::Link };
const CORRUPT: ShareError = ShareError::Corrupt { container: ContainerKind::Link };

impl SharedRun {
    /// Returns the link that opens this run in the app at `base_url`.
    ///
    /// # Errors
    /// Returns [`ShareError::TooLargeForLink`] if the link would be longer than 60,000 characters.
    /// [`SharedRun::to_run_file`] has no such limit.
    pub fn to_link(&self, base_url: &str) -> Result<String> {
        let (record, compressed_strings) =
            RunRecord::from_shared_run(self, MAX_LINK_LENGTH * 3 / 4)?.ok_or(TOO_LARGE)?;
        let record_json = serde_json::to_vec(&record).expect("a record contains only serialisable data");
        if record_json.len() as u64 > MAX_RECORD_BYTES {
            return Err(TOO_LARGE.into());
        }
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::best());
        let mut bytes = encoder
            .write_all(&record_json)
            .and_then(|()| encoder.finish())
            .expect("writing to a Vec cannot fail");
        bytes.extend(compressed_strings);
        let data = BASE64.encode(&bytes) + &compute_checksum(&bytes);
        let base_url = base_url.split('#').next().unwrap_or_default();
        let link = format!("{base_url}#{FRAGMENT_PREFIX}{SHARE_FORMAT_VERSION}.{}.{data}", data.len());
        if link.len() > MAX_LINK_LENGTH { Err(TOO_LARGE.into()) } else { Ok(link) }
    }

    /// Whether `text` is a URL or a fragment with the `run=` prefix. The payload is not validated.
    pub fn is_link(text: &str) -> bool {
        extract_payload(text).is_some()
    }

    /// Parses a link, or only its fragment.
    ///
    /// # Errors
    /// Fails if the link is truncated or damaged, exceeds a limit, or has a newer format.
    pub fn from_link(link: &str) -> Result<SharedRun> {
        let bytes = decode_payload(extract_payload(link).ok_or(ShareError::MissingFragment)?)?;
        let (mut decoder, mut record_json) =
            (DeflateDecoder::new(&bytes[..]).take(MAX_RECORD_BYTES + 1), Vec::new());
        decoder.read_to_end(&mut record_json).map_err(|_| CORRUPT)?;
        if record_json.len() as u64 > MAX_RECORD_BYTES {
            return Err(ShareError::RecordTooLarge { max_bytes: MAX_RECORD_BYTES }.into());
        }
        let record: RunRecord = serde_json::from_slice(&record_json).map_err(|_| CORRUPT)?;
        let compressed_strings = decoder.into_inner().into_inner();
        record.into_shared_run(compressed_strings, ContainerKind::Link)
    }
}

/// Returns the text after [`FRAGMENT_PREFIX`].
fn extract_payload(link: &str) -> Option<&str> {
    link.split_once('#').map_or(link.trim_start(), |(_, fragment)| fragment).strip_prefix(FRAGMENT_PREFIX)
}

/// Validates the version, the length and the checksum of `VERSION.LENGTH.DATA`, and returns the decoded data.
fn decode_payload(payload: &str) -> Result<Vec<u8>> {
    // Mail programs wrap long lines, and prefix quoted lines with `>`.
    let payload: String =
        payload.chars().filter(|&c| !c.is_whitespace() && c != '>').take(2 * MAX_LINK_LENGTH).collect();
    let payload = payload.replace("%20", "").replace("%0A", "").replace("%0D", "");
    let (version, remainder) = payload.split_once('.').ok_or(TRUNCATED)?;
    check_format_version(version.parse().map_err(|_| CORRUPT)?, ContainerKind::Link)?;
    let (length, data) = remainder.split_once('.').ok_or(TRUNCATED)?;
    let expected_length: u64 = length.parse().map_err(|_| CORRUPT)?;
    Error::check_limit(Limit::LinkLength, expected_length, MAX_LINK_LENGTH as u64)?;
    let data = data
        .as_bytes()
        .get(..expected_length as usize)
        .ok_or(ShareError::TruncatedLinkData { expected_length, actual_length: data.len() as u64 })?;
    let (base64, checksum) = data.split_at(data.len().saturating_sub(CHECKSUM_LENGTH));
    Ok(BASE64
        .decode(base64)
        .ok()
        .filter(|bytes| compute_checksum(bytes).as_bytes() == checksum)
        .ok_or(CORRUPT)?)
}
