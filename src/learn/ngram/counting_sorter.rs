//! Groups occurrences by their next event, with a counting sort whose cost does not depend on the alphabet size.

use crate::sample::alphabet::Symbol;

/// A position in a segmented corpus, with the index of the segment that contains it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Occurrence {
    pub position: u32,
    pub segment_index: u32,
}

#[derive(Default)]
pub(crate) struct CountingSorter {
    bucket_sizes: Vec<u32>,
    distinct_keys: Vec<Symbol>,
    keys: Vec<Symbol>,
    sorted: Vec<Occurrence>,
}

impl CountingSorter {
    pub fn new(event_count: usize) -> Self {
        CountingSorter { bucket_sizes: vec![0; event_count], ..CountingSorter::default() }
    }

    /// Calls `on_group` with each distinct event and its occurrences, in ascending event order.
    #[inline]
    pub fn group_by_event<'a>(
        &'a mut self,
        occurrences: &'a [Occurrence],
        events: &[Symbol],
        mut on_group: impl FnMut(Symbol, &'a [Occurrence]),
    ) {
        if let [only] = occurrences {
            return on_group(events[only.position as usize], occurrences);
        }
        self.keys.clear();
        self.keys.extend(occurrences.iter().map(|occurrence| events[occurrence.position as usize]));
        self.distinct_keys.clear();
        for &key in &self.keys {
            let bucket_size = &mut self.bucket_sizes[usize::from(key)];
            if *bucket_size == 0 {
                self.distinct_keys.push(key);
            }
            *bucket_size += 1;
        }
        self.distinct_keys.sort_unstable();
        let mut offset = 0;
        for &key in &self.distinct_keys {
            offset += std::mem::replace(&mut self.bucket_sizes[usize::from(key)], offset);
        }
        self.sorted.resize(self.sorted.len().max(occurrences.len()), Occurrence::default());
        for (&key, &occurrence) in self.keys.iter().zip(occurrences) {
            let next_offset = &mut self.bucket_sizes[usize::from(key)];
            self.sorted[*next_offset as usize] = occurrence;
            *next_offset += 1;
        }
        let mut start_index = 0;
        for &key in &self.distinct_keys {
            let end = std::mem::take(&mut self.bucket_sizes[usize::from(key)]) as usize;
            on_group(key, &self.sorted[std::mem::replace(&mut start_index, end)..end]);
        }
    }
}
