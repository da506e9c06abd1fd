//! Compresses the strings of a corpus, so that samples of realistic size fit in a link.
//!
//! A corpus is unordered, but a general-purpose compressor would spend about log₂ n bits per string on the order of
//! n strings. This module codes the frequency prefix tree instead. At each prefix, it recursively bisects the range
//! of next events (the stop comes first) and codes how many strings fall in each half.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::Result;
use crate::error::limit::Limit;
use crate::io::share::compression::arithmetic_coder::Coder;
use crate::io::share::compression::arithmetic_coder::Decoder;
use crate::io::share::compression::arithmetic_coder::Encoder;
use crate::io::share::compression::context_model::ContextHashes;
use crate::io::share::compression::context_model::ContextModel;
use crate::sample::alphabet::Symbol;
use crate::sample::corpus::Corpus;
use crate::sample::limits::MAX_EVENTS;
use crate::sample::limits::MAX_ROWS;
use crate::sample::limits::MAX_SYMBOLS;
use crate::sample::strings::Strings;

/// The decompressed size, which is stored so that limits can be checked before decompression starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CorpusSize {
    /// The number of strings, including repeats.
    #[serde(rename = "strings")]
    pub string_count: u64,
    #[serde(rename = "distinct")]
    pub distinct_count: u64,
    /// The total length of the distinct strings.
    #[serde(rename = "symbols")]
    pub symbol_count: u64,
}

impl CorpusSize {
    pub fn from_strings(strings: &Strings) -> CorpusSize {
        CorpusSize {
            string_count: strings.total_string_count(),
            distinct_count: strings.len() as u64,
            symbol_count: strings.stored_symbol_count() as u64,
        }
    }
}

/// Returns the compressed strings, or `None` if they need more than `max_bytes`.
pub(crate) fn compress_strings(corpus: &Corpus, max_bytes: usize) -> Option<Vec<u8>> {
    let mut encoder = Encoder::new(max_bytes);
    let size = CorpusSize::from_strings(corpus.strings());
    code_prefix_tree(&mut encoder, corpus.alphabet().symbol_count(), size, corpus.strings(), &mut |_, _| true)
        .then(|| encoder.finish())
}

/// Returns the sorted, distinct strings, or `None` if `bytes` does not decode to strings of this `size`.
pub(crate) fn decompress_strings(
    bytes: &[u8],
    alphabet_size: usize,
    size: CorpusSize,
) -> Result<Option<Strings>> {
    Error::check_limit(Limit::SymbolCount, size.symbol_count, MAX_SYMBOLS)?;
    Error::check_limit(Limit::RowCount, size.distinct_count, MAX_ROWS)?;
    Error::check_limit(Limit::StringCount, size.string_count, MAX_EVENTS)?;
    let Some(mut decoder) = Decoder::new(bytes).filter(|_| size.string_count > 0) else { return Ok(None) };
    let mut strings = Strings::default();
    let mut push_string = |string: &[Symbol], count| {
        strings.push(string, count);
        strings.len() as u64 <= size.distinct_count
            && strings.stored_symbol_count() as u64 <= size.symbol_count
    };
    let is_complete =
        code_prefix_tree(&mut decoder, alphabet_size, size, &Strings::default(), &mut push_string);
    strings.check_event_count()?;
    Ok((is_complete && CorpusSize::from_strings(&strings) == size).then_some(strings))
}

/// The strings that share a prefix and whose next event is in `events`. Event 0 is the stop, and s + 1 is symbol s.
struct Partition {
    depth: u32,
    events: Range<u32>,
    string_count: u64,
    /// The rows of the input that these strings occupy. It is empty when decoding.
    rows: Range<u32>,
}

/// Codes the tree in depth-first order, and calls `on_string` with each string and its count until it returns false.
/// `input` is empty when decoding. Returns whether the whole tree was coded.
fn code_prefix_tree(
    coder: &mut dyn Coder,
    alphabet_size: usize,
    size: CorpusSize,
    input: &Strings,
    on_string: &mut dyn FnMut(&[Symbol], u64) -> bool,
) -> bool {
    let mut cumulative_counts = vec![0];
    input.iter().for_each(|(_, count)| {
        cumulative_counts.push(cumulative_counts[cumulative_counts.len() - 1] + count)
    });
    let all_events = 0..alphabet_size as u32 + 1;
    let mut model = ContextModel::new(size.symbol_count);
    let mut prefix: Vec<Symbol> = Vec::new();
    let mut pending_partitions = vec![Partition {
        depth: 0,
        events: all_events.clone(),
        string_count: size.string_count,
        rows: 0..input.len() as u32,
    }];
    while let Some(mut partition) = pending_partitions.pop() {
        prefix.truncate(partition.depth as usize);
        let contexts = ContextHashes::from_prefix(&prefix);
        while partition.events.len() > 1 {
            let split_event = partition.events.start + partition.events.len() as u32 / 2;
            let split_row = find_split_row(input, &partition, split_event);
            let lower_count =
                cumulative_counts[split_row as usize] - cumulative_counts[partition.rows.start as usize];
            let lower_count =
                model.code_split(coder, &contexts, split_event, partition.string_count, lower_count);
            let upper_partition = Partition {
                events: split_event..partition.events.end,
                string_count: partition.string_count - lower_count,
                rows: split_row..partition.rows.end,
                ..partition
            };
            if lower_count == 0 {
                partition = upper_partition;
                continue;
            }
            partition = Partition {
                events: partition.events.start..split_event,
                string_count: lower_count,
                rows: partition.rows.start..split_row,
                ..partition
            };
            pending_partitions.extend((upper_partition.string_count > 0).then_some(upper_partition));
        }
        // Each pending partition contains at least one distinct string, which bounds the size of the stack.
        if coder.is_exhausted()
            || prefix.len() as u64 > size.symbol_count
            || pending_partitions.len() as u64 > size.distinct_count
        {
            return false;
        }
        match partition.events.start.checked_sub(1) {
            None if on_string(&prefix, partition.string_count) => {}
            None => return false,
            Some(symbol) => {
                prefix.push(symbol as Symbol);
                pending_partitions.push(Partition {
                    depth: partition.depth + 1,
                    events: all_events.clone(),
                    ..partition
                });
            }
        }
    }
    true
}

/// Returns the first row of `partition` whose next event is at least `split_event`.
fn find_split_row(input: &Strings, partition: &Partition, split_event: u32) -> u32 {
    let Range { mut start, mut end } = partition.rows;
    while start < end {
        let middle = start + (end - start) / 2;
        let event = input
            .string(middle as usize)
            .get(partition.depth as usize)
            .map_or(0, |&symbol| u32::from(symbol) + 1);
        (start, end) = if event < split_event { (middle + 1, end) } else { (start, middle) };
    }
    start
}
