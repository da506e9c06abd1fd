//! The limits that keep a Gibbs run within the memory of wasm32, and its model within the size limit.

use crate::automaton::pfa::Automaton;
use crate::error::limit::Limit;
use crate::learn::core::event_sequence::EventSequence;
use crate::learn::core::model_size::MAX_MODEL_SIZE;
use crate::learn::core::settings::Settings;
use crate::learn::gibbs::counts::ChainCounts;
use crate::learn::gibbs::settings::{CHAINS, FOLDS, SEARCH, Schedule, SearchMode};
use crate::learn::gibbs::task::SweepOutput;
use crate::sample::corpus::Corpus;
use crate::{Error, Result};

/// The limit on the size of one chain's tables.
const MAX_TABLE_BYTES: u64 = 320 << 20;
const MAX_KEPT_SAMPLES: u64 = 20_000;
/// The limit on the hidden states of all chains of a round. Each takes 2 bytes, and the coordinator holds up to three
/// copies while it exchanges them with the workers.
const MAX_HIDDEN_STATES: u64 = 160_000_000;

/// Returns an error if the run would exceed a limit.
pub(crate) fn check_limits(corpus: &Corpus, settings: &Settings, schedule: Schedule) -> Result<()> {
    let chain_count: u64 = settings.get(&CHAINS);
    EventSequence::check_size(corpus.strings())?;
    let table_bytes =
        ChainCounts::byte_count(schedule.state_count as usize, corpus.alphabet().symbol_count());
    Error::check_limit(Limit::TransitionTableBytes, table_bytes, MAX_TABLE_BYTES)?;
    let is_cross_validated = settings.get::<SearchMode>(&SEARCH) == SearchMode::CrossValidation;
    let parallel_count = chain_count.max(if is_cross_validated { settings.get(&FOLDS) } else { 0 });
    let hidden_state_count = parallel_count * corpus.strings().total_event_count();
    Error::check_limit(Limit::HiddenStateCount, hidden_state_count, MAX_HIDDEN_STATES)?;
    let sample_count = u64::from(schedule.kept_sample_count()) * chain_count;
    Error::check_limit(Limit::KeptSampleCount, sample_count, MAX_KEPT_SAMPLES)?;
    let min_model_size = chain_count * bound_sample_size(corpus, schedule.state_count);
    Error::check_limit(Limit::KeptArcCount, min_model_size, MAX_MODEL_SIZE)
}

/// Returns an upper bound on the size of one sample. Each occurrence of a symbol uses one of that symbol's arcs.
fn bound_sample_size(corpus: &Corpus, state_count: u32) -> u64 {
    let mut symbol_counts = vec![0; corpus.alphabet().symbol_count()];
    for (string, count) in corpus.strings().iter() {
        string.iter().for_each(|&symbol| symbol_counts[usize::from(symbol)] += count);
    }
    let source_count = u64::from(state_count) + 1;
    let arcs_per_symbol = source_count * u64::from(state_count);
    source_count + symbol_counts.into_iter().map(|count: u64| count.min(arcs_per_symbol)).sum::<u64>()
}

/// Raises the thinning if the kept samples would exceed the size limit.
///
/// A sample is usually many times smaller than its upper bound, so refusing a run by that bound would refuse the
/// paper's own protocol. The thinning is therefore chosen before each round, from the sizes of the latest samples.
pub(crate) struct SampleBudget {
    /// The size that is left for each chain's samples.
    remaining_size: u64,
    max_sample_size: u64,
    /// The size of the largest sample in the latest round that returned one.
    latest_sample_size: Option<u64>,
}

impl SampleBudget {
    pub fn new(corpus: &Corpus, state_count: u32, size_per_chain: u64) -> Self {
        let max_sample_size = bound_sample_size(corpus, state_count);
        SampleBudget { remaining_size: size_per_chain, max_sample_size, latest_sample_size: None }
    }

    /// Records the samples in the `outputs` of a round, one for each chain.
    pub fn record_round(&mut self, outputs: &[SweepOutput]) {
        let kept_samples = outputs.iter().flat_map(|output| &output.kept_samples);
        let kept_size: u64 = kept_samples.clone().map(Automaton::size).sum();
        self.remaining_size = self.remaining_size.saturating_sub(kept_size.div_ceil(outputs.len() as u64));
        let samples = kept_samples.chain(outputs.iter().flat_map(|output| &output.provisional_sample));
        self.latest_sample_size = samples.map(Automaton::size).max().or(self.latest_sample_size);
    }

    /// Returns the schedule for the round from `completed_sweep` to `last_sweep`. Its thinning is a multiple of that
    /// of `schedule`.
    pub fn adjust_schedule(&self, schedule: Schedule, completed_sweep: u32, last_sweep: u32) -> Schedule {
        let (end_sweep, max_sample_count) = match self.latest_sample_size {
            // The margin of a quarter allows for samples that are still growing.
            Some(size) => {
                (schedule.sweep_count, self.remaining_size / (size + size / 4).min(self.max_sample_size))
            }
            // Only the upper bound is known, so the first round may use half of the budget at that size.
            None => (last_sweep, self.remaining_size / self.max_sample_size / 2),
        };
        let sweep_count = u64::from(end_sweep.saturating_sub(completed_sweep.max(schedule.burn_in)));
        let thin = match u64::from(schedule.thin) * max_sample_count {
            0 => schedule.sweep_count,
            max_sweep_count => schedule.thin * sweep_count.div_ceil(max_sweep_count).max(1) as u32,
        };
        Schedule { thin, ..schedule }
    }
}
