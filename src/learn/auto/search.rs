//! One search for a non-deterministic automaton, which runs cycles of state splitting, EM and state merging.
//!
//! A search can pause after any pass or minibatch, so a round can give it any amount of work.

use serde::{Deserialize, Serialize};

use crate::learn::auto::merge_loss::estimate_merge_losses;
use crate::learn::auto::strategy::{SearchStep, SearchStrategy};
use crate::learn::core::training_subsample::TrainingSubsample;
use crate::learn::em::dense::DenseParameters;
use crate::learn::em::optimizer::EmOptimizer;
use crate::learn::simd::vector::Block;
use crate::random::Random;
use crate::sample::strings::Strings;

/// The penalty per parameter, in nats. It exceeds AIC's penalty of 1, because a search selects among many
/// parameters that only fit noise.
const PARAMETER_PENALTY: f64 = 2.5;
const MINIBATCH_BEAM: f32 = 2e-3;
const BATCH_BEAM: f32 = 6e-4;
const MAX_MOMENTUM: f32 = 0.95;
/// The momentum is reset if a pass lowers the log-likelihood by more than this many nats.
const MAX_LIKELIHOOD_DROP: f64 = 30.0;
/// A sparse search ends after this many consecutive cycles without a significant gain.
const MAX_STALLED_CYCLES: u32 = 2;
/// The limit on the passes of EM that remove the influence of a newly held-out fold from a member.
const MAX_RETRAINING_PASSES: u32 = 12;

#[derive(Serialize, Deserialize)]
pub(crate) struct StructureSearch {
    pub strategy: SearchStrategy,
    max_states: usize,
    /// Whether the search runs one cycle of `SearchStrategy::refit_steps` instead of the normal cycles.
    is_refit: bool,
    pub counts: DenseParameters,
    /// The counts before the last pass, from which the momentum is computed.
    previous_counts: Option<DenseParameters>,
    /// The counts at the end of the best cycle so far, and their score.
    best: Option<(DenseParameters, f64)>,
    momentum_pass_count: u32,
    log_likelihood: f64,
    cycle_count: u32,
    stalled_cycle_count: u32,
    /// The index of the current step in the cycle.
    step_index: usize,
    /// The number of completed passes or minibatches in the current step.
    iteration_count: u32,
    /// The position in the event sequence at which the next minibatch starts.
    position: usize,
    /// The remaining work budget. A long step can make it negative, which reduces the budget of later rounds.
    remaining_work: i64,
    random: Random,
}

impl StructureSearch {
    pub fn new(
        strategy: SearchStrategy,
        counts: DenseParameters,
        max_states: usize,
        random: Random,
    ) -> StructureSearch {
        StructureSearch {
            strategy,
            max_states,
            is_refit: false,
            counts,
            previous_counts: None,
            best: None,
            momentum_pass_count: 0,
            log_likelihood: 0.0,
            cycle_count: 0,
            stalled_cycle_count: 0,
            step_index: 0,
            iteration_count: 0,
            position: 1,
            remaining_work: 0,
            random,
        }
    }

    pub fn for_refit(strategy: SearchStrategy, counts: DenseParameters, random: Random) -> StructureSearch {
        StructureSearch { is_refit: true, ..StructureSearch::new(strategy, counts, 0, random) }
    }

    pub fn is_finished(&self) -> bool {
        match self.strategy.is_sparse {
            _ if self.is_refit => self.cycle_count >= 1,
            true => self.stalled_cycle_count >= MAX_STALLED_CYCLES,
            false => self.cycle_count >= 2,
        }
    }

    /// Runs steps for approximately `work` units. If a cycle improved on the best score, returns the best
    /// counts. Batch EM reads `strings`, and the other steps read `subsample`.
    pub fn run_steps(
        &mut self,
        subsample: &TrainingSubsample,
        strings: &Strings,
        work: u64,
    ) -> Option<DenseParameters> {
        self.remaining_work += work as i64;
        let mut has_improved = false;
        while self.remaining_work > 0 && !self.is_finished() {
            let steps = if self.is_refit {
                self.strategy.refit_steps()
            } else {
                self.strategy.cycle_steps(self.cycle_count == 0)
            };
            let is_done = match steps[self.step_index] {
                SearchStep::Split => self.split_states(),
                SearchStep::MinibatchEm { batch_size } => self.run_minibatch_em(subsample, batch_size),
                SearchStep::BatchEm { pass_count } => self.run_batch_em(strings, pass_count),
                SearchStep::Merge => self.merge_states(subsample, strings),
            };
            if is_done {
                self.step_index = (self.step_index + 1) % steps.len();
                (self.iteration_count, self.momentum_pass_count, self.previous_counts) = (0, 0, None);
                has_improved |= self.step_index == 0 && self.end_cycle();
            }
        }
        self.best.as_ref().filter(|_| has_improved).map(|(counts, _)| counts.clone())
    }

    /// Fits the counts to other `strings` without changing the states. It makes at least one pass, after which the
    /// counts contain no other string, and further passes while `work` lasts.
    pub fn retrain(&mut self, strings: &Strings, work: u64) {
        self.remaining_work = work as i64;
        self.run_batch_em(strings, MAX_RETRAINING_PASSES);
    }

    /// Saves the counts if their penalised score is the best so far, and otherwise restores the best counts.
    /// Returns whether the score improved.
    fn end_cycle(&mut self) -> bool {
        self.cycle_count += 1;
        let penalty = if self.strategy.is_sparse { PARAMETER_PENALTY } else { 0.0 };
        let score = self.log_likelihood - penalty * self.counts.parameter_count() as f64;
        let gain = self.best.as_ref().map_or(f64::INFINITY, |(_, best)| score - best);
        self.stalled_cycle_count =
            if gain > 3.0 * PARAMETER_PENALTY { 0 } else { self.stalled_cycle_count + 1 };
        match &self.best {
            Some((best, _)) if gain <= 0.0 => self.counts = best.clone(),
            _ => self.best = Some((self.counts.clone(), score)),
        }
        gain > 0.0
    }

    fn create_em(&mut self, beam: f32) -> EmOptimizer {
        self.remaining_work -= 4 * self.counts.block_count() as i64;
        EmOptimizer::new(&self.counts, beam, self.random.fork())
    }

    fn split_states(&mut self) -> bool {
        self.counts = self.counts.split_states(self.max_states, &mut self.random);
        self.remaining_work -= 40 * self.counts.block_count() as i64;
        true
    }

    /// Runs minibatches until the work budget is spent. Returns whether the step is complete.
    fn run_minibatch_em(&mut self, subsample: &TrainingSubsample, batch_size: usize) -> bool {
        let (sequence, event_count) = (&subsample.sequence, subsample.event_count());
        // Enlarge the minibatch if updating the tables would cost more than reading it.
        let batch_size = batch_size.max(self.counts.block_count() / 10).min(event_count);
        let batch_count = ((6 * event_count).min(1_000_000) / batch_size).max(30) as u32;
        let prior = self.strategy.prior(self.counts.symbol_count, true);
        let mut optimizer = self.create_em(MINIBATCH_BEAM);
        while self.iteration_count < batch_count && (optimizer.work() as i64) < self.remaining_work.max(1) {
            if self.position + batch_size > sequence.events.len() {
                self.position = 1;
            }
            let end = sequence.find_string_end(self.position + batch_size, batch_size);
            optimizer.run_minibatch(
                &mut self.counts,
                prior,
                sequence,
                self.position..end,
                event_count as f32,
            );
            (self.position, self.iteration_count) = (end, self.iteration_count + 1);
        }
        self.remaining_work -= optimizer.work() as i64;
        self.iteration_count == batch_count
    }

    /// Runs batch passes until the work budget is spent. Returns whether the step is complete.
    ///
    /// Plain EM converges slowly on hidden-state models. With Nesterov momentum on the logarithms of the
    /// counts, about 12 passes achieve the likelihood of 100 plain passes.
    fn run_batch_em(&mut self, strings: &Strings, pass_count: u32) -> bool {
        let prior = self.strategy.prior(self.counts.symbol_count, false);
        let discount = Block::splat(self.strategy.discount() + 1e-9);
        let mut optimizer = self.create_em(BATCH_BEAM);
        while self.iteration_count < pass_count && (optimizer.work() as i64) < self.remaining_work.max(1) {
            let momentum_passes = self.momentum_pass_count as f32;
            let momentum = Block::splat((momentum_passes / (momentum_passes + 2.0)).min(MAX_MOMENTUM));
            let previous_counts = self.previous_counts.get_or_insert_with(|| self.counts.clone());
            for (count, previous_count) in self.counts.blocks_mut().zip(previous_counts.blocks_mut()) {
                let floor = Block::splat(prior.arc.max(0.01));
                let ratio = ((*count + floor) / (*previous_count + floor))
                    .fast_max(Block::HALF)
                    .fast_min(Block::splat(2.0));
                let extrapolated_count = *count * (Block::ONE + momentum * (ratio - Block::ONE));
                *previous_count = std::mem::replace(
                    count,
                    extrapolated_count * (extrapolated_count / (extrapolated_count + discount)),
                );
            }
            let log_likelihood = optimizer.run_batch(&mut self.counts, prior, strings, 0..strings.len());
            // A large decrease means that the momentum overshot. The beam and the discount can cause small
            // decreases.
            let has_overshot = log_likelihood < self.log_likelihood - MAX_LIKELIHOOD_DROP;
            self.momentum_pass_count =
                if self.iteration_count == 0 || has_overshot { 0 } else { self.momentum_pass_count + 1 };
            self.log_likelihood = log_likelihood;
            self.iteration_count += 1;
        }
        self.remaining_work -= optimizer.work() as i64;
        self.iteration_count == pass_count
    }

    fn merge_states(&mut self, subsample: &TrainingSubsample, strings: &Strings) -> bool {
        let mut model = self.counts.clone();
        model.estimate_probabilities(&self.counts, self.strategy.prior(model.symbol_count, false));
        let (losses, work) = estimate_merge_losses(&model, &self.counts.sum_visits(), &subsample.sequence);
        let subsample_fraction = subsample.event_count() as f64 / strings.total_event_count() as f64;
        self.counts = self.counts.merge_states(&losses, PARAMETER_PENALTY * subsample_fraction);
        self.remaining_work -= work as i64;
        true
    }
}
