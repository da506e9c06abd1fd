//! Queries on a single prefix that is given as text, and model export.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::export::model::{ExportOptions, ExportedModel, ModelFormat, export_model};
use crate::inference::prediction::{Completions, Prediction, find_completions, predict_next};
use crate::inference::tokenized_string::TokenizedString;
use crate::inference::viterbi::decode_path;
use crate::view::state_path::NamedPath;
use crate::wasm::interop::{JsResult, to_js};
use crate::wasm::model::ModelHandle;

impl ModelHandle {
    fn tokenize_text(&self, text: &str) -> TokenizedString {
        TokenizedString::parse(text, &self.model.alphabet)
    }
}

#[wasm_bindgen]
impl ModelHandle {
    /// Returns the distribution of the event that follows `prefix`.
    #[wasm_bindgen(js_name = predictNext)]
    pub fn predict_next(&self, prefix: &str) -> JsResult<Ts<Prediction>> {
        let prefix = self.tokenize_text(prefix);
        to_js(&predict_next(&self.model, self.predictor(), self.display_forward(), &prefix))
    }

    /// Returns the text of `prefix` followed by the symbol `name`, with the alphabet's separator.
    #[wasm_bindgen(js_name = extendPrefix)]
    pub fn extend_prefix(&self, prefix: &str, name: String) -> String {
        let alphabet = &self.model.alphabet;
        alphabet.format_with_prefix(&self.tokenize_text(prefix).names, &alphabet.lookup_symbols(&[name]))
    }

    /// Returns the `count` most probable strings that begin with `prefix`.
    #[wasm_bindgen(js_name = findCompletions)]
    pub fn find_completions(&self, prefix: &str, count: usize) -> JsResult<Ts<Completions>> {
        to_js(&find_completions(self.predictor(), &self.model.alphabet, &self.tokenize_text(prefix), count))
    }

    /// Returns the most probable path for `text` in the display automaton, if there is one. The stop is included
    /// only if `is_complete`.
    #[wasm_bindgen(js_name = decodePath)]
    pub fn decode_path(&self, text: &str, is_complete: bool) -> JsResult<Option<Ts<NamedPath>>> {
        let (automaton, string) = (self.model.mixture.display_automaton(), self.tokenize_text(text));
        let path = decode_path(automaton, self.display_forward(), &string.symbols, is_complete)?;
        path.map(|path| to_js(&NamedPath::new(&self.model, path))).transpose()
    }

    /// Exports the model in `format`. If `unsmoothed`, the smoothing is omitted.
    #[wasm_bindgen(js_name = exportModel)]
    pub fn export_model(&self, format: Ts<ModelFormat>, unsmoothed: bool) -> JsResult<Ts<ExportedModel>> {
        let options = ExportOptions { unsmoothed, ..ExportOptions::default() };
        to_js(&export_model(&self.model, format.to_rust()?, options)?)
    }
}
