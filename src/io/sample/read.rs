//! The entry points of the sample reader, and its pipeline: decode, select a layout, read, transform and check.

use crate::error::read::ReadErrorKind;
use crate::io::sample::boilerplate::strip_boilerplate;
use crate::io::sample::builder::SampleBuilder;
use crate::io::sample::diagnostic::Diagnostic;
use crate::io::sample::layout::read_rows;
use crate::io::sample::preprocessing::filter_and_recode;
use crate::io::sample::question::{offer_candidates, preview_candidates, read_options, update_choices};
use crate::io::sample::report::{ParseReport, ParseStep};
use crate::io::sample::sheets::read_workbook;
use crate::io::sample::stored_options::{inherit_options, select_stored_options};
use crate::io::sample::transform::{filter_rows, split_windows};
use crate::io::text::{decode_unicode, decompress, find_encoding, shift_line};
use crate::io::workbook::is_zip;
use crate::sample::alphabet::Alphabet;
use crate::sample::options::ReadOptions;
use crate::sample::table::Sample;
use crate::sample::text::trim_text;
use crate::{Error, Result};

/// The encodings that the error for other bytes than UTF-8 offers: those of Excel on Windows and on older Macs.
const OFFERED_ENCODINGS: [&str; 2] = ["windows-1252", "macintosh"];

impl Sample {
    /// Reads a file in any sample format, optionally gzipped, and reports how it was parsed.
    ///
    /// ```
    /// use pfalab::sample::{ReadOptions, Sample};
    ///
    /// let (sample, report) = Sample::read(b"open read close\nopen close", &ReadOptions::default())?;
    /// assert_eq!(sample.alphabet.names(), ["close", "open", "read"]);
    /// assert_eq!(report.to_string(), "2 strings over 3 symbols, one per line, split at spaces");
    /// # Ok::<(), pfalab::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Returns [`Error::Read`] if the file is malformed, ambiguous or empty, or does not match `options`, and
    /// [`Error::Limit`] if it exceeds a limit. The [choices](crate::error::ReadError::choices) of the error for an
    /// ambiguous file contain its candidate readings.
    pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<(Sample, ParseReport)> {
        parse_sample_bytes(bytes, options, None)
    }

    /// Reads a sample for use with a model, in the same way as the model's training sample was read.
    ///
    /// The strings are split to match the model's `alphabet`. Its [read options](Alphabet::read_options) replace those
    /// of `options` that are unset, as far as they apply to the file.
    ///
    /// The result has its own alphabet, so symbols that the model does not know keep their names.
    /// [`Sample::encode_rows`] converts the rows to the model's symbols.
    ///
    /// # Errors
    ///
    /// Returns the same errors as [`Sample::read`].
    pub fn read_for(
        bytes: &[u8],
        options: &ReadOptions,
        alphabet: &Alphabet,
    ) -> Result<(Sample, ParseReport)> {
        parse_sample_bytes(bytes, options, Some(alphabet))
    }

    /// Reads `text` with every option detected, and discards the report.
    ///
    /// # Errors
    ///
    /// Returns the same errors as [`Sample::read`].
    pub fn parse(text: &str) -> Result<Sample> {
        Ok(Sample::read(text.as_bytes(), &ReadOptions::default())?.0)
    }
}

/// Parses a sample file. The error for an ambiguous file contains its candidate readings.
pub fn parse_sample_bytes(
    bytes: &[u8],
    options: &ReadOptions,
    model_alphabet: Option<&Alphabet>,
) -> Result<(Sample, ParseReport)> {
    let bytes = decompress(bytes)?;
    let stored_options = model_alphabet.and_then(Alphabet::read_options).unwrap_or_default();
    let parse = |options: &ReadOptions| {
        let parse_text = |text: &str| parse_sample_text(text, options, model_alphabet);
        let (mut sample, report) = if is_zip(&bytes) {
            read_workbook(&bytes, options.sheet.as_deref(), stored_options.sheet.as_deref(), parse_text)?
        } else {
            read_encoded_text(
                &bytes,
                options.encoding.as_deref().or(stored_options.encoding.as_deref()),
                parse_text,
            )?
        };
        sample.alphabet.set_read_options(&select_stored_options(options, &report));
        Ok((sample, report))
    };
    parse(options).map_err(|error| preview_candidates(error, options, parse))
}

fn read_encoded_text(
    bytes: &[u8],
    label: Option<&str>,
    parse_text: impl Fn(&str) -> Result<(Sample, ParseReport)>,
) -> Result<(Sample, ParseReport)> {
    let encoding = label.map_or(Ok(encoding_rs::UTF_8), find_encoding)?;
    let text = decode_unicode(bytes, encoding).map_err(|error| {
        let labels = if encoding == encoding_rs::UTF_8 { &OFFERED_ENCODINGS[..] } else { &["utf-8"] };
        let is_undecodable = matches!(&error, Error::Read(error) if matches!(error.kind, ReadErrorKind::InvalidEncoding { .. }));
        let labels = labels.iter().filter(|_| is_undecodable);
        offer_candidates(error, labels.map(|&label| read_options!(encoding: label.to_owned())))
    })?;
    let (sample, mut report) = parse_text(&text)?;
    if encoding != encoding_rs::UTF_8 && encoding_rs::Encoding::for_bom(bytes).is_none() {
        report.options.encoding = Some(encoding.name().to_ascii_lowercase());
        report.steps.push(ParseStep::Decode { encoding: encoding.name() });
    }
    Ok((sample, report))
}

/// Parses the decoded text of a sample file. The candidates of its error have no previews.
pub fn parse_sample_text(
    file_text: &str,
    options: &ReadOptions,
    model_alphabet: Option<&Alphabet>,
) -> Result<(Sample, ParseReport)> {
    let (text, kinds) =
        if options.is_literal() { (file_text, Vec::new()) } else { strip_boilerplate(file_text) };
    let options =
        &model_alphabet.map_or_else(|| options.clone(), |alphabet| inherit_options(text, options, alphabet));
    let mut builder = SampleBuilder::new(options, model_alphabet);
    if !kinds.is_empty() {
        builder.diagnostics.push(Diagnostic::SkippedBoilerplate { kinds });
    }
    if options.blank_lines.is_none() && trim_text(file_text).is_empty() {
        return Err(ReadErrorKind::EmptyFile.into());
    }
    let result = read_rows(text, &mut builder).map_err(|error| shift_line(error, file_text, text));
    result.and_then(|()| transform_rows(&mut builder)).map_err(|error| {
        update_choices(error, |choices| {
            choices.columns = builder.column_names.clone();
            choices.classifiers = builder.classifier_names.clone();
        })
    })?;
    let (sample, mut report) = builder.build()?;
    if let Some(diagnostic) = model_alphabet.and_then(|alphabet| check_known_symbols(&sample, alphabet)) {
        report.diagnostics.insert(0, diagnostic);
    }
    Ok((sample, report))
}

fn transform_rows(builder: &mut SampleBuilder) -> Result<()> {
    // The transformations add up counts, so overflow must be excluded first.
    builder.rows.check_event_count()?;
    filter_rows(builder)?;
    filter_and_recode(builder)?;
    split_windows(builder)
}

/// Returns a diagnostic if most occurrences of symbols in `sample` are outside `alphabet`.
fn check_known_symbols(sample: &Sample, alphabet: &Alphabet) -> Option<Diagnostic> {
    let symbols = alphabet.lookup_symbols(sample.alphabet.names());
    let is_unknown = |symbol: &&u16| symbols[usize::from(**symbol)] == alphabet.unknown_symbol();
    symbols.contains(&alphabet.unknown_symbol()).then_some(())?;
    let example = *sample.rows.iter().find_map(|(string, _)| string.iter().find(is_unknown))?;
    let unknown_count: u64 = sample
        .rows
        .iter()
        .map(|(string, count)| count * string.iter().filter(is_unknown).count() as u64)
        .sum();
    let symbol_count = sample.rows.total_symbol_count();
    (2 * unknown_count > symbol_count).then(|| Diagnostic::MostlyUnknownSymbols {
        unknown_count,
        symbol_count,
        unknown_example: sample.alphabet.name(example).into(),
        known_example: alphabet.name(0).into(),
    })
}
