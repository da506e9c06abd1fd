//! The training strings of `auto`'s searches, subsampled if they have too many events for repeated passes.

use crate::learn::core::event_sequence::EventSequence;
use crate::random::{Random, stream};
use crate::sample::corpus::Corpus;
use crate::sample::strings::Strings;

/// A larger corpus is subsampled to approximately this number of events.
pub const MAX_SUBSAMPLE_EVENTS: u64 = 1_500_000;

pub(crate) struct TrainingSubsample {
    /// The strings in corpus order, for batch EM.
    pub strings: Strings,
    /// The same strings in random order, for minibatch EM.
    pub sequence: EventSequence,
}

impl TrainingSubsample {
    /// Samples strings from `corpus` at random. If the corpus is a few long strings, takes a prefix of each
    /// instead.
    pub fn new(corpus: &Corpus, seed: u32) -> TrainingSubsample {
        let corpus_strings = corpus.strings();
        let fraction = (MAX_SUBSAMPLE_EVENTS as f64 / corpus_strings.total_event_count() as f64).min(1.0);
        let mut random = Random::new(seed, stream::TRAINING_SUBSAMPLE);
        let mut strings = Strings::default();
        let should_take_prefixes = corpus.has_few_long_strings();
        for (string, count) in corpus_strings.iter() {
            if should_take_prefixes {
                strings.push(&string[..(string.len() as f64 * fraction) as usize], count);
            } else if let count @ 1.. = (count as f64 * fraction + random.next_f64()) as u64 {
                strings.push(&string[..string.len().min(MAX_SUBSAMPLE_EVENTS as usize)], count);
            }
        }
        let sequence =
            EventSequence::new(corpus.alphabet().symbol_count(), &strings, &Strings::default(), seed);
        TrainingSubsample { strings, sequence }
    }

    pub fn event_count(&self) -> usize {
        self.sequence.events.len() - 1
    }
}
