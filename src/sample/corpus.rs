//! A sample as a multiset of strings, which is the only form of it that a learner receives.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::sample::alphabet::Alphabet;
use crate::sample::strings::Strings;
use crate::sample::windows::Windowing;

/// Fewer windows than this are treated as independent strings if they do not overlap.
pub(crate) const MIN_BLOCK_SPLIT_WINDOWS: usize = 20;

/// The distinct strings of a sample in lexicographic order, with their counts.
///
/// A corpus does not record the row order, the file format, or whether a string was repeated or had a count,
/// so none of these can affect a result. Strings with a common prefix are adjacent. If the strings are windows,
/// the corpus also records the strings that they were cut from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Corpus {
    alphabet: Alphabet,
    strings: Strings,
    /// If `strings` are windows: how they were cut, and their distinct sources in lexicographic order.
    windows: Option<(Windowing, Strings)>,
}

impl Corpus {
    /// Creates a corpus by sorting `rows` and merging equal strings. Their symbols must be in `alphabet`.
    pub fn new(alphabet: Alphabet, rows: &Strings) -> Self {
        Corpus { alphabet, strings: rows.sorted_distinct(), windows: None }
    }

    /// Creates the corpus of the windows of `sources`, or of `sources` themselves if `windowing` is `None`.
    pub(crate) fn from_sources(alphabet: Alphabet, sources: &Strings, windowing: Option<Windowing>) -> Self {
        let Some(windowing) = windowing else { return Corpus::new(alphabet, sources) };
        let sources = sources.sorted_distinct();
        let windows = windowing.split_sources(&sources);
        let are_windows_independent = windows.len() == sources.len()
            || windowing.overlapping_window_count() == 0 && windows.len() < MIN_BLOCK_SPLIT_WINDOWS;
        Corpus {
            windows: (!are_windows_independent).then_some((windowing, sources)),
            ..Corpus::new(alphabet, &windows)
        }
    }

    /// The alphabet of the strings.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The distinct strings with their counts.
    pub fn strings(&self) -> &Strings {
        &self.strings
    }

    /// How the strings were cut from their sources, if they are windows.
    pub(crate) fn windowing(&self) -> Option<Windowing> {
        self.windows.as_ref().map(|&(windowing, _)| windowing)
    }

    /// The strings that are independent of each other: the sources of the windows, or else the strings.
    pub(crate) fn sources(&self) -> &Strings {
        self.windows.as_ref().map_or(&self.strings, |(_, sources)| sources)
    }

    /// Returns the corpus of [`Corpus::sources`].
    pub(crate) fn to_source_corpus(&self) -> Cow<'_, Corpus> {
        match &self.windows {
            Some((_, sources)) => Cow::Owned(Corpus::new(self.alphabet.clone(), sources)),
            None => Cow::Borrowed(self),
        }
    }

    /// Removes windows until no two share a symbol. Overlapping windows count each symbol several times, which a
    /// statistical test would mistake for independent evidence.
    pub(crate) fn without_overlap(&self) -> Cow<'_, Corpus> {
        match &self.windows {
            Some((windowing, sources)) if windowing.overlapping_window_count() > 0 => {
                Cow::Owned(Corpus::new(self.alphabet.clone(), &windowing.select_disjoint_windows(sources)))
            }
            _ => Cow::Borrowed(self),
        }
    }
}
