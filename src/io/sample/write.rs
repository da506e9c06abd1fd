//! Writes a corpus or a sample as text, so that the sample of a link or a run file can be edited.

use crate::error::limit::Limit;
use crate::error::read::ReadErrorKind;
use crate::io::sample::read::parse_sample_text;
use crate::io::text::decode_text;
use crate::sample::alphabet::{Alphabet, Splitting, Symbol};
use crate::sample::corpus::Corpus;
use crate::sample::csv_fields::quote_field;
use crate::sample::limits::MAX_BYTES;
use crate::sample::option_values::SampleFormat;
use crate::sample::options::ReadOptions;
use crate::sample::strings::Strings;
use crate::sample::table::Sample;
use crate::sample::windows::Windowing;
use crate::{Error, Result};

/// The PAutomaC format repeats a string instead of giving its count, so it is used only up to this many events.
const MAX_PAUTOMAC_EVENTS: u64 = 5_000_000;

/// The strings to write, in order.
#[derive(Clone, Copy)]
struct Rows<'a> {
    alphabet: &'a Alphabet,
    strings: &'a Strings,
}

/// Writes rows in one format, or returns `None` if the format does not apply to them.
type Formatter = fn(Rows) -> Option<String>;

impl Corpus {
    /// Returns the simplest text that parses to exactly this corpus, and the options needed to parse it.
    ///
    /// # Errors
    ///
    /// Returns an error if the text would exceed the limits of a sample file.
    pub fn to_text(&self) -> Result<(String, ReadOptions)> {
        if let Some(Windowing { window, stride }) = self.windowing() {
            let (text, options) = self.to_source_corpus().to_text()?;
            return Ok((text, ReadOptions { window: Some(window), stride: Some(stride), ..options }));
        }
        format_rows(Rows { alphabet: self.alphabet(), strings: self.strings() }, |text, explicit_options| {
            let round_trips = |options: &ReadOptions| {
                parse_sample_text(text, options, None).is_ok_and(|(sample, _)| sample.corpus() == *self)
            };
            let options = [ReadOptions::default(), explicit_options].into_iter().find(round_trips)?;
            let ReadOptions { filter, recode, .. } = self.alphabet().read_options().unwrap_or_default();
            Some(ReadOptions {
                filter,
                recode,
                preprocessed: detect_preprocessing(self.alphabet()),
                ..options
            })
        })
    }

    /// Returns the simplest text that parses to these strings without any option. For a corpus of windows, it has the
    /// strings that the windows were cut from.
    #[cfg(any(feature = "cli", test))]
    pub(crate) fn to_self_describing_text(&self) -> Result<String> {
        if self.windowing().is_some() {
            return self.to_source_corpus().to_self_describing_text();
        }
        let rows = Rows { alphabet: self.alphabet(), strings: self.strings() };
        let select_default_options = |text: &str, _| {
            let (sample, _) = parse_sample_text(text, &ReadOptions::default(), None).ok()?;
            (sample.corpus() == *self).then(ReadOptions::default)
        };
        Ok(format_rows(rows, select_default_options)?.0)
    }
}

impl Sample {
    /// Returns a text with the rows in order and no other columns, and the options that parse it as a second sample.
    pub(crate) fn to_text_without_columns(&self) -> Result<(String, ReadOptions)> {
        let (sources, windowing) = self.join_windows();
        let (window, stride) = windowing.map(|Windowing { window, stride }| (window, stride)).unzip();
        format_rows(Rows { alphabet: &self.alphabet, strings: &sources }, |text, explicit_options| {
            let options = ReadOptions {
                window,
                stride,
                preprocessed: detect_preprocessing(&self.alphabet),
                ..explicit_options
            };
            let (sample, _) = parse_sample_text(text, &options, Some(&self.alphabet)).ok()?;
            (sample.encode_rows(&self.alphabet) == self.rows).then_some(options)
        })
    }
}

/// Returns the value of the `preprocessed` option for a text of strings over `alphabet`. Applying a filter or a
/// recoding to its own result could change the strings again.
fn detect_preprocessing(alphabet: &Alphabet) -> Option<bool> {
    alphabet
        .read_options()
        .filter(|options| options.filter.is_some() || options.recode.is_some())
        .map(|_| true)
}

/// Returns the first text for which `select_options` finds options. It receives those that name the text's format.
fn format_rows(
    rows: Rows,
    select_options: impl Fn(&str, ReadOptions) -> Option<ReadOptions>,
) -> Result<(String, ReadOptions)> {
    let symbols = rows.strings.iter().flat_map(|(string, _)| string);
    let byte_count = symbols.map(|&symbol| rows.alphabet.name(symbol).len() as u64 + 1).sum();
    Error::check_limit(Limit::SampleBytes, byte_count, MAX_BYTES)?;
    let splitting = rows.alphabet.splitting();
    let line_format =
        if splitting == Splitting::Tokens { SampleFormat::Tokens } else { SampleFormat::Strings };
    let formatters: [(Formatter, _); 4] = [
        (format_pautomac, SampleFormat::Pautomac),
        (format_lines, line_format),
        (format_count_table, SampleFormat::Sequences),
        (format_json, SampleFormat::Json),
    ];
    for (formatter, format) in formatters {
        let Some(text) = formatter(rows) else { continue };
        // Decoding can reject or change the text, for example if a symbol is NUL or a byte-order mark.
        let Ok(decoded) = decode_text(text.as_bytes()) else { continue };
        let explicit_options =
            ReadOptions { format: Some(format), splitting: Some(splitting), ..ReadOptions::default() };
        if let Some(options) = select_options(&decoded, explicit_options) {
            return Ok((text, options));
        }
    }
    Err(ReadErrorKind::UnrepresentableSample.into())
}

/// Applies to an alphabet of consecutive integers with unused symbols, which the header preserves.
fn format_pautomac(rows: Rows) -> Option<String> {
    let (strings, alphabet) = (rows.strings, rows.alphabet);
    let is_numbered = alphabet.names().iter().enumerate().all(|(index, name)| *name == index.to_string());
    if !is_numbered
        || !strings.symbol_usage(alphabet.symbol_count()).contains(&false)
        || strings.total_event_count() > MAX_PAUTOMAC_EVENTS
    {
        return None;
    }
    let mut text = format!("{} {}\n", strings.total_string_count(), alphabet.symbol_count());
    for (string, count) in strings.iter() {
        let symbols: String = string.iter().map(|symbol| format!(" {symbol}")).collect();
        text += &format!("{}{symbols}\n", string.len()).repeat(count as usize);
    }
    Some(text)
}

fn format_line(rows: Rows, string: &[Symbol], separator: &str) -> String {
    if string.is_empty() {
        return "λ".into();
    }
    string.iter().map(|&symbol| rows.alphabet.name(symbol)).collect::<Vec<_>>().join(separator)
}

fn select_separator(rows: Rows) -> &'static str {
    match rows.alphabet.splitting() {
        Splitting::Characters => "",
        Splitting::Tokens if rows.alphabet.names().iter().any(|name| name.contains(' ')) => "; ",
        Splitting::Tokens => " ",
    }
}

/// Applies if every count is 1.
fn format_lines(rows: Rows) -> Option<String> {
    let separator = select_separator(rows);
    rows.strings
        .iter()
        .map(|(string, count)| (count == 1).then(|| format_line(rows, string, separator) + "\n"))
        .collect()
}

fn format_count_table(rows: Rows) -> Option<String> {
    let (mut text, separator) = (String::from("string,count\n"), select_separator(rows));
    for (string, count) in rows.strings.iter() {
        let line = format_line(rows, string, separator);
        let cell = if line.contains([',', '"']) { quote_field(&line) } else { line };
        text += &format!("{cell},{count}\n");
    }
    Some(text)
}

/// Applies to all rows.
fn format_json(rows: Rows) -> Option<String> {
    let names: Vec<String> =
        rows.alphabet.names().iter().map(|name| serde_json::json!(name).to_string()).collect();
    let format_array = |string: &[Symbol]| {
        format!(
            "[{}]",
            string.iter().map(|&symbol| &*names[usize::from(symbol)]).collect::<Vec<_>>().join(",")
        )
    };
    let strings: Vec<String> = rows.strings.iter().map(|(string, _)| format_array(string)).collect();
    let counts: Vec<String> = rows.strings.iter().map(|(_, count)| count.to_string()).collect();
    Some(format!(
        "{{\"splitting\": {},\n\"alphabet\": [{}],\n\"strings\": [\n{}\n],\n\"counts\": [{}]}}\n",
        serde_json::json!(rows.alphabet.splitting()),
        names.join(","),
        strings.join(",\n"),
        counts.join(",")
    ))
}
