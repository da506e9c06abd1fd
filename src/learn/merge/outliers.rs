//! Truncation of the few very long strings that would dominate the counts (book, section 16.3.7 and exercise
//! 16.2).
//!
//! The threshold t₀ only prevents tests within the branch of a long string. Once a merge creates a cycle, a
//! string such as a¹⁰⁰ is folded around that cycle a hundred times, for any value of t₀.

use std::borrow::Cow;

use crate::sample::corpus::Corpus;
use crate::sample::strings::Strings;

/// If more strings than this are long, they are treated as part of the language and are not truncated.
const MAX_OUTLIERS: u64 = 3;
/// A string is long if its length exceeds this multiple of the 95th percentile length plus one.
const MIN_OUTLIER_LENGTH_RATIO: usize = 8;

/// Truncates each long string that contains more than 1% of all events to the 95th percentile length plus
/// one. Returns the corpus unchanged if there are no such strings, or more than `MAX_OUTLIERS` long ones.
pub(crate) fn truncate_outliers(corpus: &Corpus) -> Cow<'_, Corpus> {
    let strings = corpus.strings();
    let event_count = strings.total_event_count();
    let is_dominant = |length: usize| length as u64 > event_count / 100;
    if !strings.iter().any(|(string, _)| is_dominant(string.len())) {
        return Cow::Borrowed(corpus);
    }
    let percentile_length = compute_95th_percentile_length(strings);
    let is_long = |length: usize| length > MIN_OUTLIER_LENGTH_RATIO * (percentile_length + 1);
    let long_count: u64 =
        strings.iter().filter(|(string, _)| is_long(string.len())).map(|(_, count)| count).sum();
    if !(1..=MAX_OUTLIERS).contains(&long_count) {
        return Cow::Borrowed(corpus);
    }
    let rows =
        strings.iter().map(|(string, count)| match is_long(string.len()) && is_dominant(string.len()) {
            true => (&string[..=percentile_length], count),
            false => (string, count),
        });
    Cow::Owned(Corpus::new(corpus.alphabet().clone(), &rows.collect()))
}

/// Returns the smallest length that at least 95% of the strings do not exceed.
fn compute_95th_percentile_length(strings: &Strings) -> usize {
    let mut lengths: Vec<(usize, u64)> =
        strings.iter().map(|(string, count)| (string.len(), count)).collect();
    lengths.sort_unstable();
    let (mut longer_count, max_longer_count) = (0, strings.total_string_count() / 20);
    let crosses_percentile = |&(_, count): &(usize, u64)| {
        longer_count += count;
        longer_count > max_longer_count
    };
    lengths.into_iter().rfind(crosses_percentile).map_or(0, |(length, _)| length)
}
