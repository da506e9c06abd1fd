//! Detects the format of a model file and imports it.

use crate::Result;
use crate::automaton::model::Model;
use crate::error::model_file::ModelFileError;
use crate::io::model::builder::ImportedModel;
use crate::io::model::flexfringe::read_flexfringe;
use crate::io::model::json::{FORMAT_NAME, read_json};
use crate::io::model::pautomac::{is_section_header, read_pautomac};
use crate::io::model::treba::{is_unambiguous_treba, read_treba};
use crate::io::text::decode_text;

/// The number of occurrences of a quoted word that are checked when looking for a JSON key.
const MAX_KEY_CANDIDATES: usize = 8;

/// Reads a PFA Lab, PAutomaC, treba or FlexFringe model file. The format is detected from the content.
///
/// # Errors
///
/// Returns an error if the format is not recognised, the file is malformed or exceeds a limit, or the model
/// that it describes is inconsistent.
pub fn read_model(bytes: &[u8]) -> Result<Model> {
    Ok(import_model(bytes)?.model)
}

/// Like [`read_model`], but also returns the notices to show to the user.
pub fn import_model(bytes: &[u8]) -> Result<ImportedModel> {
    import_model_text(&decode_text(bytes)?)
}

/// Like [`import_model`], for a file that is already decoded.
pub fn import_model_text(text: &str) -> Result<ImportedModel> {
    let imported_model = match ImportFormat::detect(text).ok_or(ModelFileError::UnknownModelFormat)? {
        ImportFormat::Native => ImportedModel { model: read_json(text)?, notices: Vec::new() },
        ImportFormat::FlexFringe => read_flexfringe(text)?,
        ImportFormat::Pautomac => read_pautomac(text)?,
        ImportFormat::Treba => read_treba(text)?,
    };
    imported_model.model.validate()?;
    Ok(imported_model)
}

/// Returns whether `text` is a model file, possibly a malformed one, rather than a sample.
pub fn is_model_text(text: &str) -> bool {
    match ImportFormat::detect(text) {
        // Lines of numbers could also be a sample of tokens.
        Some(ImportFormat::Treba) => is_unambiguous_treba(text),
        format => format.is_some(),
    }
}

enum ImportFormat {
    Native,
    FlexFringe,
    Pautomac,
    Treba,
}

impl ImportFormat {
    fn detect(text: &str) -> Option<ImportFormat> {
        let text = text.trim_start();
        let has_key = |key: &str| {
            let mut occurrences = text.match_indices(key).take(MAX_KEY_CANDIDATES);
            occurrences.any(|(offset, _)| text[offset + key.len()..].trim_start().starts_with(':'))
        };
        match text.chars().next()? {
            '{' if has_key("\"format\"") && text.contains(FORMAT_NAME) => Some(ImportFormat::Native),
            '{' if has_key("\"nodes\"") && has_key("\"edges\"") => Some(ImportFormat::FlexFringe),
            '#' | '0'..='9' => Some(ImportFormat::Treba),
            _ => is_section_header(text).then_some(ImportFormat::Pautomac),
        }
    }
}
