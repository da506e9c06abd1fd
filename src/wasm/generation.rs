//! Random strings from a model, as a list or as a sample file.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Error;
use crate::error::limit::Limit;
use crate::inference::generation::{Generator, compute_default_max_length};
use crate::inference::tokenized_string::TokenizedString;
use crate::io::sample::generated::{GeneratedSampleWriter, SampleLayout};
use crate::sample::limits::MAX_BYTES;
use crate::wasm::interop::{JsResult, to_js};
use crate::wasm::model::ModelHandle;

/// The strings are all held in memory, both here and in JavaScript.
const MAX_GENERATED_STRINGS: u64 = 10_000_000;

/// Random strings from a model, formatted as in a sample file.
#[derive(Serialize, Tsify)]
pub struct GeneratedStrings {
    strings: Vec<String>,
    /// The number of strings that were truncated before they stopped.
    truncated_count: u32,
}

/// A sample file that reads back as the generated strings.
#[derive(Serialize, Tsify)]
pub struct GeneratedFile {
    text: String,
    /// The file name's extension, without a dot.
    extension: &'static str,
}

impl ModelHandle {
    fn create_generator(
        &self,
        prefix: &TokenizedString,
        count: u32,
        seed: u32,
    ) -> crate::Result<Generator<'_>> {
        Error::check_limit(Limit::GeneratedStringCount, count.into(), MAX_GENERATED_STRINGS)?;
        Generator::new(
            self.predictor(),
            &prefix.symbols,
            compute_default_max_length(&self.model.mixture) as usize,
            seed,
        )
    }
}

#[wasm_bindgen]
impl ModelHandle {
    /// Generates `count` random strings that begin with `prefix`.
    #[wasm_bindgen(js_name = generateStrings)]
    pub fn generate_strings(&self, prefix: &str, count: u32, seed: u32) -> JsResult<Ts<GeneratedStrings>> {
        let alphabet = &self.model.alphabet;
        let prefix = TokenizedString::parse(prefix, alphabet);
        let mut generator = self.create_generator(&prefix, count, seed)?;
        let (mut result, mut byte_count) = (GeneratedStrings { strings: Vec::new(), truncated_count: 0 }, 0);
        for _ in 0..count {
            let generated_string = generator.generate_string();
            let text =
                alphabet.format_with_prefix(&prefix.names, &generated_string.symbols[prefix.symbols.len()..]);
            byte_count += text.len() as u64;
            Error::check_limit(Limit::GeneratedBytes, byte_count, MAX_BYTES)?;
            result.truncated_count += u32::from(!generated_string.is_complete);
            result.strings.push(text);
        }
        to_js(&result)
    }

    /// Returns the strings of a successful `generateStrings` call with the same arguments, as a file.
    #[wasm_bindgen(js_name = generateFile)]
    pub fn generate_file(&self, prefix: &str, count: u32, seed: u32) -> JsResult<Ts<GeneratedFile>> {
        let (alphabet, mut bytes) = (&self.model.alphabet, Vec::new());
        let prefix = TokenizedString::parse(prefix, alphabet);
        let mut generator = self.create_generator(&prefix, count, seed)?;
        let writer = GeneratedSampleWriter { alphabet, prefix_names: &prefix.names };
        let extension = match writer.write_strings(&mut generator, count.into(), None, &mut bytes)?.layout {
            SampleLayout::Lines => "txt",
            SampleLayout::JsonLines => "jsonl",
            SampleLayout::Json => "json",
        };
        to_js(&GeneratedFile { text: String::from_utf8(bytes)?, extension })
    }
}
