//! Bindings for the files that the page opens, stores and downloads.

use serde::{Serialize, Serializer};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::Error;
use crate::error::limit::Limit;
use crate::export::table::{TableDialect, TableWriter};
use crate::io::input::{FileKind, InputFile};
use crate::io::model::builder::ImportedModel;
use crate::io::model::import::import_model;
use crate::io::model::json::write_json;
use crate::io::text::is_gzip;
use crate::sample::limits::MAX_BYTES;
use crate::wasm::interop::JsResult;
use crate::wasm::model::ModelHandle;

/// Rejects a file of `byte_count` bytes if it is over the limit, so that the page does not load it.
#[wasm_bindgen(js_name = checkFileSize)]
pub fn check_file_size(byte_count: f64) -> JsResult<()> {
    let megabytes = (byte_count as u64).div_ceil(1 << 20);
    Ok(Error::check_limit(Limit::FileMegabytes, megabytes, MAX_BYTES >> 20)?)
}

/// The result of `classifyFile`.
#[derive(Serialize, Tsify)]
pub struct ClassifiedFile<'a> {
    kind: FileKind,
    /// The content of a gzip file. Passing it to the parser avoids a second decompression.
    #[tsify(type = "Uint8Array<ArrayBuffer> | undefined")]
    decompressed: Option<ByteArray<'a>>,
}

/// Bytes that JavaScript receives as a `Uint8Array`.
struct ByteArray<'a>(&'a [u8]);

impl Serialize for ByteArray<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

/// Decodes a file, and determines whether it is a sample, a model, a run file or a link.
#[wasm_bindgen(js_name = classifyFile, unchecked_return_type = "ClassifiedFile")]
pub fn classify_file(bytes: Vec<u8>) -> JsResult<JsValue> {
    let is_compressed = is_gzip(&bytes);
    let input = InputFile::decompress(bytes)?;
    let decompressed_bytes = is_compressed.then(|| ByteArray(input.bytes()));
    Ok(serde_wasm_bindgen::to_value(&ClassifiedFile {
        kind: input.detect_kind(),
        decompressed: decompressed_bytes,
    })?)
}

/// Reads a model file in any importable format.
#[wasm_bindgen(js_name = readModel)]
pub fn read_model(bytes: &[u8]) -> JsResult<ModelHandle> {
    let ImportedModel { model, notices } = import_model(bytes)?;
    Ok(ModelHandle { notices: notices.iter().map(ToString::to_string).collect(), ..model.into() })
}

#[wasm_bindgen]
impl ModelHandle {
    /// The content of the model file.
    pub fn file(&self) -> Vec<u8> {
        write_json(&self.model).into_bytes()
    }

    /// The changes that were made when the model was imported.
    pub fn notices(&self) -> Vec<String> {
        self.notices.clone()
    }
}

/// Formats a table as CSV. `cells` is in row-major order, with `column_count` cells per row.
#[wasm_bindgen(js_name = formatCsv)]
pub fn format_csv(cells: Vec<String>, column_count: usize) -> JsResult<Vec<u8>> {
    let (cells, mut csv): (Vec<&str>, _) = (cells.iter().map(String::as_str).collect(), Vec::new());
    let mut writer = TableWriter::new(&mut csv, TableDialect::Csv);
    cells.chunks(column_count).try_for_each(|row| writer.write_row(row))?;
    Ok(csv)
}
