//! The units that the two-sample test reassigns when a sample consists of windows.
//!
//! Windows of one source are not independent. The test therefore moves all windows of a source together, or, if there
//! are few sources, all windows of a contiguous block.

use crate::random::Random;
use crate::sample::corpus::Corpus;
use crate::sample::strings::Strings;

/// Whole sources are reassigned if each sample has at least this many.
const MIN_SOURCE_COUNT: u64 = 5;
/// Otherwise, the smaller sample is divided into about this many blocks. Long blocks are closer to independent.
const BLOCK_COUNT: u64 = 20;
/// A source with a larger count than this is repeated only this many times, which bounds the number of units.
const MAX_UNIT_COUNT: u64 = 200_000;

/// The windows of one sample, grouped into units.
#[derive(Default)]
pub(crate) struct WindowUnits {
    /// The windows of all units in order, each with a count of 1.
    pub windows: Strings,
    /// The number of windows of each unit.
    pub sizes: Vec<usize>,
    /// Whether the units are blocks. Otherwise, they are sources.
    pub are_blocks: bool,
    /// Whether windows were omitted to stay within the limit on events.
    pub is_subsampled: bool,
}

/// Groups the windows of both `corpora` into units that are exchangeable if the corpora have the same source. Windows
/// are omitted at random if a corpus has more than `max_event_count` events.
pub(crate) fn group_windows(
    corpora: &[Corpus; 2],
    max_event_count: u64,
    random: &mut Random,
) -> [WindowUnits; 2] {
    let are_blocks = corpora.iter().any(|corpus| corpus.sources().total_string_count() < MIN_SOURCE_COUNT);
    let [first_count, second_count] = corpora.each_ref().map(|corpus| corpus.strings().total_string_count());
    // The units of both samples must be thinned alike, or their sizes would reveal their sample.
    let max_count = |count: fn(&Corpus) -> u64| count(&corpora[0]).max(count(&corpora[1])) as f64;
    let window_fraction = max_event_count as f64 / max_count(|corpus| corpus.strings().total_event_count());
    corpora.each_ref().map(|corpus| {
        let gap = corpus.windowing().map_or(0, |windowing| windowing.overlapping_window_count());
        let block_size =
            ((first_count.min(second_count) / BLOCK_COUNT) as usize).saturating_sub(gap).max(gap + 1);
        // If the sources are many, whole sources are omitted instead of windows.
        let omits_sources = !are_blocks && corpus.sources().total_string_count() > 1000;
        let (source_fraction, window_fraction) = match omits_sources {
            true => (max_event_count as f64 / corpus.strings().total_event_count() as f64, 1.0),
            false => (1.0, window_fraction),
        };
        let is_subsampled = source_fraction.min(window_fraction) < 1.0;
        let mut units = WindowUnits { are_blocks, is_subsampled, ..WindowUnits::default() };
        for (source, count) in corpus.sources().iter() {
            let windows: Vec<_> = match corpus.windowing() {
                Some(windowing) => windowing.iter_windows(source).collect(),
                None => vec![source],
            };
            let (step, size) =
                if are_blocks { (block_size + gap, block_size) } else { (windows.len(), windows.len()) };
            for _ in
                0..((count as f64 * source_fraction.min(1.0) + random.next_f64()) as u64).min(MAX_UNIT_COUNT)
            {
                // The windows between two blocks overlap both, so they are omitted.
                for block in windows.chunks(step) {
                    let previous_count = units.windows.len();
                    let kept_windows =
                        block.iter().take(size).filter(|_| random.next_f64() < window_fraction);
                    kept_windows.for_each(|window| units.windows.push(window, 1));
                    units.sizes.push(units.windows.len() - previous_count);
                }
            }
        }
        units
    })
}
