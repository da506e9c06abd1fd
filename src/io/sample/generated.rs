//! Writes generated strings as a sample file that reads back as the same strings.
//!
//! Plain lines cannot express every string. For example, the reader trims a trailing space, and may detect the wrong
//! separator if symbols contain several. The first strings are therefore parsed again, and JSON is written if they
//! change.

use std::io::{self, Write};

use crate::inference::generation::Generator;
use crate::io::sample::read::parse_sample_text;
use crate::io::text::decode_text;
use crate::sample::alphabet::{Alphabet, Splitting, Symbol};
use crate::sample::options::ReadOptions;
use crate::sample::strings::Strings;
use crate::sample::tokenizer::Tokenizer;

/// The layout is selected on the first strings, up to this many symbols and stops.
const MAX_PROBED_EVENTS: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SampleLayout {
    /// One string per line, as [`Alphabet::format_string`] formats it.
    Lines,
    /// One JSON array of tokens per line.
    JsonLines,
    /// A JSON object with the splitting and the strings, which can express every sample.
    Json,
}

pub(crate) struct GenerationSummary {
    pub layout: SampleLayout,
    /// The number of strings that were truncated before they stopped.
    pub truncated_count: u64,
}

pub(crate) struct GeneratedSampleWriter<'a> {
    pub alphabet: &'a Alphabet,
    /// The names of the generator's prefix, which need not be in `alphabet`.
    pub prefix_names: &'a [String],
}

impl GeneratedSampleWriter<'_> {
    /// Writes `string_count` strings from `generator`. If `layout` is `None`, it uses the simplest that is lossless.
    pub fn write_strings(
        &self,
        generator: &mut Generator,
        string_count: u64,
        layout: Option<SampleLayout>,
        output: &mut dyn Write,
    ) -> io::Result<GenerationSummary> {
        let mut truncated_count = 0;
        let mut suffixes = (0..string_count).map(|_| {
            let mut generated_string = generator.generate_string();
            truncated_count += u64::from(!generated_string.is_complete);
            generated_string.symbols.split_off(self.prefix_names.len())
        });
        let (mut first_suffixes, mut event_count) = (Strings::default(), 0);
        while event_count < MAX_PROBED_EVENTS
            && let Some(suffix) = suffixes.next()
        {
            first_suffixes.push(&suffix, 1);
            event_count += self.prefix_names.len() + suffix.len() + 1;
        }
        let is_whole_sample = first_suffixes.len() as u64 == string_count;
        let layout = layout.unwrap_or_else(|| self.select_layout(first_suffixes.clone(), is_whole_sample));
        self.write_rows(
            first_suffixes.iter().map(|(suffix, _)| suffix.to_vec()).chain(suffixes),
            layout,
            output,
        )?;
        Ok(GenerationSummary { layout, truncated_count })
    }

    fn select_layout(&self, mut suffixes: Strings, is_whole_sample: bool) -> SampleLayout {
        if suffixes.is_empty() {
            return SampleLayout::Lines;
        }
        if !is_whole_sample {
            // A later string may have any symbol alone, at either end, or next to another symbol.
            for symbol in 0..self.alphabet.unknown_symbol() {
                suffixes.push(&[symbol], 1);
                suffixes.push(&[symbol, symbol], 1);
            }
        }
        let has_tokens = self.alphabet.splitting() == Splitting::Tokens;
        let mut layouts =
            [SampleLayout::Lines].into_iter().chain(has_tokens.then_some(SampleLayout::JsonLines));
        layouts.find(|&layout| self.is_lossless(&suffixes, layout)).unwrap_or(SampleLayout::Json)
    }

    /// Whether the rows read back unchanged, both for the model and as a new sample.
    fn is_lossless(&self, suffixes: &Strings, layout: SampleLayout) -> bool {
        let mut bytes = Vec::new();
        let rows = suffixes.iter().map(|(suffix, _)| suffix);
        self.write_rows(rows.clone(), layout, &mut bytes).expect("writing to a Vec cannot fail");
        let Ok(text) = decode_text(&bytes) else { return false };
        let reads_back = |alphabet: Option<&Alphabet>| {
            parse_sample_text(&text, &ReadOptions::default(), alphabet).is_ok_and(|(sample, _)| {
                sample.rows.len() == suffixes.len()
                    && sample.rows.iter().zip(rows.clone()).all(|((row, count), suffix)| {
                        count == 1
                            && row
                                .iter()
                                .map(|&symbol| sample.alphabet.name(symbol))
                                .eq(self.list_names(suffix))
                    })
            })
        };
        // Plain words need no quoting. A few lines of one word each are ambiguous, but scripts expect them as they are.
        let is_word = |name: &String| name.chars().all(|c| c.is_alphanumeric() || "_-.'".contains(c));
        // This copy has no read options, which would filter, recode or split the strings.
        reads_back(Some(&Alphabet::new(self.alphabet.names().to_vec(), self.alphabet.splitting())))
            && (self.alphabet.names().iter().all(is_word) || reads_back(None))
    }

    fn list_names(&self, suffix: &[Symbol]) -> impl Iterator<Item = &str> {
        let suffix_names = suffix.iter().map(|&symbol| self.alphabet.name(symbol));
        self.prefix_names.iter().map(String::as_str).chain(suffix_names)
    }

    fn write_rows(
        &self,
        suffixes: impl Iterator<Item = impl AsRef<[Symbol]>>,
        layout: SampleLayout,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        if layout == SampleLayout::Json {
            write!(
                output,
                "{{\"splitting\": {}, \"strings\": [",
                serde_json::json!(self.alphabet.splitting())
            )?;
        }
        for (index, suffix) in suffixes.enumerate() {
            let suffix = suffix.as_ref();
            match layout {
                SampleLayout::Lines => {
                    writeln!(output, "{}", self.alphabet.format_with_prefix(self.prefix_names, suffix))?
                }
                SampleLayout::JsonLines => writeln!(output, "{}", self.format_json_row(suffix))?,
                SampleLayout::Json => {
                    write!(output, "{}\n{}", if index > 0 { "," } else { "" }, self.format_json_row(suffix))?
                }
            }
        }
        if layout == SampleLayout::Json { writeln!(output, "\n]}}") } else { Ok(()) }
    }

    /// Formats a row as a JSON string if that splits into its symbols, and as an array of symbols otherwise.
    fn format_json_row(&self, suffix: &[Symbol]) -> serde_json::Value {
        let names: Vec<&str> = self.list_names(suffix).collect();
        if self.alphabet.splitting() == Splitting::Characters {
            let (text, mut symbol_count, mut is_same) = (names.concat(), 0, true);
            let result = Tokenizer::Characters.visit_symbols(&text, |name| {
                is_same &= names.get(symbol_count) == Some(&name);
                symbol_count += 1;
                Ok(())
            });
            if result.is_ok() && is_same && symbol_count == names.len() {
                return text.into();
            }
        }
        names.into()
    }
}
