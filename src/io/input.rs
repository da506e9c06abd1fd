//! Decompresses an input file once, and classifies it as a sample, a model, a run file or a link.

use std::borrow::Cow;

use serde::Serialize;

use crate::Result;
use crate::io::model::import::is_model_text;
use crate::io::share::shared_run::SharedRun;
use crate::io::text::{decode_unicode, decompress};

/// What an input file contains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum FileKind {
    Sample,
    Model,
    Run,
    Link,
}

/// The decompressed content of a file. A sample is decoded by its reader, whose options may name an encoding.
pub struct InputFile {
    bytes: Vec<u8>,
}

impl InputFile {
    pub fn decompress(bytes: Vec<u8>) -> Result<InputFile> {
        Ok(InputFile { bytes: if let Cow::Owned(content) = decompress(&bytes)? { content } else { bytes } })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Decodes a file that is UTF-8, or UTF-16 with a byte-order mark.
    pub fn text(&self) -> Result<Cow<'_, str>> {
        decode_unicode(&self.bytes, encoding_rs::UTF_8)
    }

    /// Classifies the file without validating it, so that the matching parser can report any error.
    /// A file that matches no other kind is a sample.
    pub fn detect_kind(&self) -> FileKind {
        let Ok(text) = self.text() else { return FileKind::Sample };
        if SharedRun::is_run_file(&text) {
            FileKind::Run
        } else if is_model_text(&text) {
            FileKind::Model
        } else if !text.trim().contains(char::is_whitespace) && SharedRun::is_link(&text) {
            FileKind::Link
        } else {
            FileKind::Sample
        }
    }
}
