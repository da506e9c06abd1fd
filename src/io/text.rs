//! Decodes the bytes of a file to text, and locates lines in that text.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use flate2::bufread::GzDecoder;

use crate::error::limit::Limit;
use crate::error::read::{ReadError, ReadErrorKind};
use crate::error::read_choices::UnsupportedFile;
use crate::sample::limits::MAX_BYTES;
use crate::sample::text::trim_text;
use crate::{Error, Result};

/// Deflate cannot expand its input by more than this factor.
const MAX_DEFLATE_RATIO: u64 = 1032;

/// Decodes a file that is UTF-8, or UTF-16 with a byte-order mark, and that may be gzipped.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match decompress(bytes)? {
        Cow::Borrowed(bytes) => decode_unicode(bytes, UTF_8),
        Cow::Owned(bytes) => Ok(decode_unicode(&bytes, UTF_8)?.into_owned().into()),
    }
}

/// Returns the content of a file that may be gzipped.
pub fn decompress(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    Error::check_limit(Limit::FileBytes, bytes.len() as u64, MAX_BYTES)?;
    Ok(if is_gzip(bytes) { decompress_gzip(bytes)?.into() } else { bytes.into() })
}

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

fn decompress_gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    // The size in the trailer can be wrong, so it only determines the initial capacity.
    let declared_size = bytes.last_chunk().map_or(0, |&trailer| u64::from(u32::from_le_bytes(trailer)));
    let capacity = declared_size.min(bytes.len() as u64 * MAX_DEFLATE_RATIO).min(MAX_BYTES);
    let mut decompressed_bytes = Vec::with_capacity(capacity as usize);
    let mut remainder = bytes;
    // A file may have several members, and tape and block devices pad the last one with zeros.
    while remainder.iter().any(|&byte| byte != 0) {
        let mut decoder =
            GzDecoder::new(&mut remainder).take(MAX_BYTES + 1 - decompressed_bytes.len() as u64);
        decoder
            .read_to_end(&mut decompressed_bytes)
            .map_err(|error| ReadErrorKind::CorruptGzip { detail: error.to_string() })?;
        if decompressed_bytes.len() as u64 > MAX_BYTES {
            return Err(ReadErrorKind::DecompressedFileTooLarge { limit_megabytes: MAX_BYTES >> 20 }.into());
        }
    }
    Ok(decompressed_bytes)
}

/// Returns the encoding that has `label` in the WHATWG Encoding Standard.
pub fn find_encoding(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| ReadErrorKind::UnknownEncoding { label: label.into() }.into())
}

/// Decodes `bytes` in the encoding of their byte-order mark, or else in `encoding`.
pub fn decode_unicode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Result<Cow<'a, str>> {
    match bytes {
        [b'P', b'K', 3, 4, ..] => return Err(ReadErrorKind::ZipArchive.into()),
        [b'%', b'P', b'D', b'F', b'-', ..] => {
            return Err(ReadErrorKind::UnsupportedFile(UnsupportedFile::Pdf).into());
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            return Err(ReadErrorKind::UnsupportedFile(UnsupportedFile::BinaryWorkbook).into());
        }
        _ => {}
    }
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    match text.find(if is_malformed { char::REPLACEMENT_CHARACTER } else { '\0' }) {
        Some(offset) => Err(ReadErrorKind::InvalidEncoding { encoding: encoding.name().into() }
            .at_line(find_line_number(&text, offset))),
        None => Ok(text),
    }
}

impl ReadErrorKind {
    /// Converts this cause into an error at the 1-based `line`.
    pub(crate) fn at_line(self, line: usize) -> Error {
        ReadError { line: Some(line), kind: self, choices: None }.into()
    }
}

/// Sets the line of a read error that has none. Any other error is returned unchanged.
pub fn attach_line(mut error: Error, line: usize) -> Error {
    if let Error::Read(error) = &mut error {
        error.line.get_or_insert(line);
    }
    error
}

/// Converts the line of a read error in `slice` to its line in `text`, of which `slice` must be a subslice.
pub fn shift_line(mut error: Error, text: &str, slice: &str) -> Error {
    if let Error::Read(ReadError { line: Some(line), .. }) = &mut error {
        *line += find_line_number(text, get_offset(text, slice)) - 1;
    }
    error
}

/// Returns the 1-based number of the line that contains the byte at `offset`.
pub fn find_line_number(text: &str, offset: usize) -> usize {
    let bytes = text.as_bytes();
    let line_ends = memchr::memchr2_iter(b'\n', b'\r', &bytes[..offset.min(bytes.len())]);
    1 + line_ends.filter(|&end| !bytes[end..].starts_with(b"\r\n")).count()
}

/// Returns the byte offset of `slice` in `text`, of which it must be a subslice.
pub fn get_offset(text: &str, slice: &str) -> usize {
    slice.as_ptr() as usize - text.as_ptr() as usize
}

/// Returns the part of `text` that follows its subslice `slice`.
pub fn get_text_after<'a>(text: &'a str, slice: &str) -> &'a str {
    &text[get_offset(text, slice) + slice.len()..]
}

/// Yields each line with its 1-based number. A line may end in LF, CRLF or CR.
pub fn split_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let (mut remainder, mut line_number) = (text, 0);
    std::iter::from_fn(move || {
        if remainder.is_empty() {
            return None;
        }
        let length = memchr::memchr2(b'\n', b'\r', remainder.as_bytes()).unwrap_or(remainder.len());
        let (line, rest) = remainder.split_at(length);
        remainder = &rest[if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) }..];
        line_number += 1;
        Some((line_number, line))
    })
}

/// Yields each non-blank line, trimmed, with its 1-based number.
pub fn split_nonblank_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    split_lines(text).map(|(number, line)| (number, trim_text(line))).filter(|(_, line)| !line.is_empty())
}

/// Like [`probe_lines`], but omits the rows of delimiters with which a spreadsheet saves its empty rows.
pub fn probe_rows(text: &str) -> Vec<&str> {
    let mut lines = probe_lines(text);
    lines.retain(|line| !line.trim_matches([',', ';', '\t', ' ']).is_empty());
    lines
}

/// Returns untrimmed non-blank lines for format detection. They are taken from evenly spaced blocks, because
/// the start of a sorted file is not representative.
pub fn probe_lines(text: &str) -> Vec<&str> {
    const BLOCK_COUNT: usize = 32;
    const LINES_PER_BLOCK: usize = 16;
    let mut probed_lines = Vec::new();
    let mut remainder = text;
    for block in 1..=BLOCK_COUNT {
        let lines = split_lines(remainder).filter(|(_, line)| !trim_text(line).is_empty());
        for (_, line) in lines.take(LINES_PER_BLOCK) {
            probed_lines.push(line);
            remainder = get_text_after(text, line);
        }
        let gap = (text.len() / BLOCK_COUNT * block).saturating_sub(get_offset(text, remainder));
        remainder = memchr::memchr2(b'\n', b'\r', &remainder.as_bytes()[gap..])
            .map_or(&remainder[remainder.len()..], |end| &remainder[gap + end..]);
    }
    probed_lines
}
