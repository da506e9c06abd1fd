//! Generates samples from a target automaton.

use crate::automaton::targets::target::{Target, check_parameter};
use crate::error::limit::Limit;
use crate::inference::generation::Generator;
use crate::inference::predictor::Predictor;
use crate::sample::corpus::Corpus;
use crate::sample::limits::MAX_SYMBOLS;
use crate::sample::strings::Strings;
use crate::{Error, Result};

const MAX_SAMPLE_STRINGS: u32 = 1_000_000;

impl Target {
    /// Generates `string_count` strings. For a fixed `seed`, a larger sample contains every smaller one.
    pub fn generate_sample(&self, string_count: u32, seed: u32) -> Result<Corpus> {
        let model = self.build_model()?;
        let predictor = Predictor::new(&model.mixture);
        let mut generator = Generator::new(&predictor, &[], MAX_SYMBOLS as usize + 1, seed)?;
        let (mut rows, mut symbol_count) = (Strings::default(), 0);
        for _ in 0..check_parameter("strings", string_count, MAX_SAMPLE_STRINGS)? {
            let string = generator.generate_string().symbols;
            symbol_count += string.len() as u64;
            Error::check_limit(Limit::SymbolCount, symbol_count, MAX_SYMBOLS)?;
            rows.push(&string, 1);
        }
        Ok(Corpus::new(model.alphabet, &rows))
    }
}
