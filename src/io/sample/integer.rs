//! Parses counts in the notations that spreadsheets use.

use crate::Result;
use crate::error::read::ReadErrorKind;
use crate::sample::text::is_digits;

/// Parses ASCII digits. A value that is too large saturates, so that a later limit check rejects it.
#[inline]
pub fn parse_digits(text: &str) -> Option<u64> {
    is_digits(text).then(|| text.parse().unwrap_or(u64::MAX))
}

/// Parses a non-negative integer such as `1000`, `1,000`, `1 000`, `42.0` or `1.5e3`.
pub fn try_parse_count(text: &str) -> Option<u64> {
    if let Some(count) = parse_digits(text) {
        return Some(count);
    }
    let groups: Vec<&str> = text.split([',', '.', ' ', '\'', '’', '_', '\u{a0}', '\u{202f}']).collect();
    let has_thousands_groups = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if has_thousands_groups && groups.iter().all(|group| is_digits(group)) {
        // `1.000` can mean either 1 or 1000.
        let is_ambiguous = groups[1..] == ["000"] && text.contains('.');
        return groups.concat().parse().ok().filter(|_| !is_ambiguous);
    }
    let value: f64 = text.replace(',', ".").parse().ok()?;
    (value >= 0.0 && value.fract() == 0.0).then_some(value as u64)
}

/// Like [`try_parse_count`], but returns an error that contains `text`.
pub fn parse_count(text: &str) -> Result<u64> {
    try_parse_count(text).ok_or_else(|| ReadErrorKind::InvalidCount { text: text.into() }.into())
}
