//! Fixed-length windows of longer strings. Windows of one string are not independent, so held-out splits and
//! permutations must know their source.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::random::{Random, stream};
use crate::sample::alphabet::Symbol;
use crate::sample::strings::Strings;

/// How strings are split into windows. The last window of a string may be shorter, so that no symbol is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Windowing {
    /// The number of symbols in a window.
    pub window: u32,
    /// The distance between the starts of consecutive windows, from 1 to `window`.
    pub stride: u32,
}

impl Windowing {
    /// The number of windows of a string of `length` symbols.
    pub(crate) fn window_count(self, length: usize) -> usize {
        length.saturating_sub(self.window as usize).div_ceil(self.stride as usize) + 1
    }

    /// The number of later windows with which a window shares symbols.
    pub(crate) fn overlapping_window_count(self) -> usize {
        (self.window.div_ceil(self.stride) - 1) as usize
    }

    /// Returns the part of `string` that consists of the windows at `indices`, which must not be empty.
    pub(crate) fn get_segment(self, string: &[Symbol], indices: Range<usize>) -> &[Symbol] {
        let end = ((indices.end - 1) * self.stride as usize).saturating_add(self.window as usize);
        &string[indices.start * self.stride as usize..end.min(string.len())]
    }

    /// Iterates over the windows of `string`.
    pub(crate) fn iter_windows(self, string: &[Symbol]) -> impl Iterator<Item = &[Symbol]> {
        (0..self.window_count(string.len())).map(move |index| self.get_segment(string, index..index + 1))
    }

    /// Returns the windows of all `sources`, each with the count of its source.
    pub(crate) fn split_sources(self, sources: &Strings) -> Strings {
        let split_source = |(string, count)| self.iter_windows(string).map(move |window| (window, count));
        sources.iter().flat_map(split_source).collect()
    }

    /// Returns the numbers of rows and symbols that [`Windowing::split_sources`] would return.
    pub(crate) fn measure_windows(self, sources: &Strings) -> (u64, u64) {
        let row_count: u64 = sources.iter().map(|(string, _)| self.window_count(string.len()) as u64).sum();
        let overlap_symbol_count = (row_count - sources.len() as u64) * u64::from(self.window - self.stride);
        (row_count, sources.stored_symbol_count() as u64 + overlap_symbol_count)
    }

    /// Reverses [`Windowing::split_sources`]. `starts` has the position of each window in its source, counted
    /// from 1. A window that does not continue the previous one begins a new source.
    pub(crate) fn join_windows(self, windows: &Strings, starts: &[String]) -> Strings {
        let (window, stride) = (self.window as usize, self.stride as usize);
        let (mut sources, mut source) = (Strings::default(), Vec::new());
        let mut previous: Option<(&[Symbol], u64, usize)> = None;
        for ((string, count), start) in windows.iter().zip(starts) {
            let start = start.parse().unwrap_or(1);
            let is_continuation =
                previous.is_some_and(|(previous_string, previous_count, previous_start)| {
                    (start, count) == (previous_start.saturating_add(stride), previous_count)
                        && previous_string.len() == window
                        && string.len() > window - stride
                        && string.starts_with(&previous_string[stride..])
                });
            if let Some((_, previous_count, _)) = previous.filter(|_| !is_continuation) {
                sources.push(&source, previous_count);
                source.clear();
            }
            source.extend_from_slice(&string[if is_continuation { window - stride } else { 0 }..]);
            previous = Some((string, count, start));
        }
        if let Some((_, count, _)) = previous {
            sources.push(&source, count);
        }
        sources
    }

    /// Returns windows of `sources` that share no symbol. The gaps between them vary, because with a constant step
    /// all windows of a periodic string could have the same phase.
    pub(crate) fn select_disjoint_windows(self, sources: &Strings) -> Strings {
        let (mut random, mut windows) = (Random::new(0, stream::DISJOINT_WINDOWS), Strings::default());
        let min_step = self.overlapping_window_count() + 1;
        for (string, count) in sources.iter() {
            let window_count = self.window_count(string.len());
            let mut index = random.next_index(min_step.min(window_count));
            while index < window_count {
                windows.push(self.get_segment(string, index..index + 1), count);
                index += min_step + random.next_index(2 + min_step / 8);
            }
        }
        windows
    }
}
