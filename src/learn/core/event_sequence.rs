//! A corpus as one shuffled sequence of events, which Shibata and Yoshinaka call the "jointed sentence".

use std::ops::Range;

use crate::error::limit::Limit;
use crate::random::{Random, stream};
use crate::sample::alphabet::Symbol;
use crate::sample::strings::Strings;
use crate::{Error, Result};

/// The limit on the number of symbols and stops. Repeated strings count each time, because the sequence
/// expands them.
const MAX_EVENTS: u64 = 40_000_000;

/// Every occurrence of every string, each followed by the stop.
///
/// The strings are in random order, so any prefix is an unbiased subsample. The training strings precede the
/// held-out strings. The sequence begins with an extra stop, so that every other position has a predecessor.
pub struct EventSequence {
    pub events: Vec<Symbol>,
    /// The event that ends a string. It equals the alphabet size.
    pub stop: Symbol,
    /// The index after the last training event.
    pub training_end: usize,
}

impl EventSequence {
    /// Returns an error if the sequence of `strings` would have more than `MAX_EVENTS` events.
    pub fn check_size(strings: &Strings) -> Result<()> {
        Error::check_limit(Limit::HiddenStateEventCount, strings.total_event_count(), MAX_EVENTS)
    }

    pub fn new(symbol_count: usize, training: &Strings, held_out: &Strings, seed: u32) -> EventSequence {
        let stop = symbol_count as Symbol;
        let mut random = Random::new(seed, stream::SEQUENCE_SHUFFLE);
        let mut events = vec![stop];
        for strings in [training, held_out] {
            let repeat_row = |row| std::iter::repeat_n(row as u32, strings.count(row) as usize);
            let mut order: Vec<u32> = (0..strings.len()).flat_map(repeat_row).collect();
            random.shuffle(&mut order);
            for row in order {
                events.extend_from_slice(strings.string(row as usize));
                events.push(stop);
            }
        }
        EventSequence { events, stop, training_end: 1 + training.total_event_count() as usize }
    }

    /// Splits `range` after each stop, and splits longer strings into segments of at most `max_length`
    /// events.
    pub fn split_segments(
        &self,
        range: Range<usize>,
        max_length: usize,
    ) -> impl Iterator<Item = Range<usize>> {
        let mut start = range.start;
        self.events[range]
            .split_inclusive(|&event| event == self.stop)
            .flat_map(move |string| string.chunks(max_length))
            .map(move |segment| {
                start += segment.len();
                start - segment.len()..start
            })
    }

    /// Returns the index after the stop of the string that contains `position - 1`, or `position +
    /// max_distance` if that is smaller.
    pub fn find_string_end(&self, position: usize, max_distance: usize) -> usize {
        position
            + self.events[position - 1..]
                .iter()
                .take(max_distance)
                .take_while(|&&event| event != self.stop)
                .count()
    }
}
