//! The task of a Gibbs run: advance one chain by several sweeps.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::automaton::pfa::Automaton;
use crate::evaluation::mixture_weights::mix_event_probabilities;
use crate::inference::event_probabilities::EventProbabilities;
use crate::learn::core::sampler_event::{Draw, HiddenString};
use crate::learn::core::task::{Task, Workspace};
use crate::learn::gibbs::chain::{Chain, initialize_path};
use crate::learn::gibbs::counts::ChainCounts;
use crate::learn::gibbs::settings::Schedule;
use crate::learn::merge::fit::{PAPER_BETA, fit_bayes_merge};
use crate::learn::simd::serde_pod;
use crate::random::Random;
use crate::sample::split::Fold;

/// The approximate number of draws that a chain reports in a whole run.
const REPORTED_DRAW_COUNT: u32 = 500;

/// The state of a chain that is carried from one round to the next.
#[derive(Serialize, Deserialize)]
pub(crate) struct ChainState {
    /// The held-out fold, which the chain is not trained on.
    fold: Option<Fold>,
    /// The hidden state at each position. It is empty before the first sweep.
    #[serde(with = "serde_pod")]
    path: Vec<u16>,
    random: Random,
    /// The number of completed sweeps.
    pub sweep: u32,
    kept_count: u32,
    /// The held-out event probabilities under the mean of the kept samples, or under the latest sample if
    /// none has been kept yet.
    pub held_out: EventProbabilities,
}

impl ChainState {
    pub fn new(fold: Option<Fold>, random: Random) -> Self {
        ChainState {
            fold,
            path: Vec::new(),
            random,
            sweep: 0,
            kept_count: 0,
            held_out: EventProbabilities::default(),
        }
    }
}

/// What a task returns in addition to the chain's state.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum OutputMode {
    /// Cross-validation needs only the held-out score.
    Score,
    Samples,
    SamplesAndSnapshot,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SweepTask {
    pub(crate) chain_state: ChainState,
    pub(crate) schedule: Schedule,
    pub(crate) last_sweep: u32,
    pub(crate) starts_from_merge: bool,
    pub(crate) output_mode: OutputMode,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SweepOutput {
    pub chain_state: ChainState,
    pub draws: Vec<Draw>,
    pub kept_samples: Vec<Automaton>,
    /// The sample after the task's last sweep, if the chain has not kept a sample yet.
    pub provisional_sample: Option<Automaton>,
    pub snapshot: Vec<HiddenString>,
    is_chain_complete: bool,
}

impl SweepOutput {
    /// Removes the large values that only the next round's tasks, this round's events and this round's model need.
    pub fn trim(&mut self) {
        self.chain_state.path.clear();
        self.snapshot.clear();
        // The plan publishes a model in every round, so an automaton without counts takes the sample's place.
        if let Some(automaton) = &mut self.provisional_sample {
            *automaton = ChainCounts::new(1, automaton.symbol_count(), 1.0).to_automaton(1.0, true);
        }
        // Cross-validation reads the score of a complete chain. A constant keeps the length, and compresses well.
        if !self.is_chain_complete {
            self.chain_state.held_out.0.fill(0.5);
        }
    }
}

impl Task for SweepTask {
    const KIND: u8 = 1;
    type Output = SweepOutput;

    fn run(self, workspace: &Workspace) -> Result<SweepOutput> {
        let SweepTask { mut chain_state, schedule, last_sweep, output_mode, .. } = self;
        let (sequence, state_count) =
            (workspace.get_event_sequence(chain_state.fold), schedule.state_count as usize);
        let split = chain_state.fold.map(|fold| workspace.get_split(fold));
        if chain_state.sweep == 0 {
            let fit_guide = || {
                workspace.with_training_corpus(chain_state.fold, |corpus| fit_bayes_merge(corpus, PAPER_BETA))
            };
            let guide = self.starts_from_merge.then(fit_guide);
            chain_state.path =
                initialize_path(&sequence, state_count, guide.as_ref(), &mut chain_state.random);
        }
        let mut chain =
            Chain::new(&sequence, state_count, schedule.beta, chain_state.path, chain_state.random);
        let build_sample = |chain: &Chain| chain.counts.to_automaton(schedule.beta, schedule.is_smoothed);
        let (mut draws, mut kept_samples, mut provisional_sample) = (Vec::new(), Vec::new(), None);
        for sweep in chain_state.sweep + 1..=last_sweep {
            if schedule.uses_blocked_move(sweep) {
                chain.sweep_strings(sweep > schedule.burn_in);
            } else {
                chain.sweep_pointwise();
            }
            if output_mode != OutputMode::Score
                && sweep.is_multiple_of(schedule.sweep_count.div_ceil(REPORTED_DRAW_COUNT))
            {
                let event_count = (chain.path.len() - 1) as f64;
                let log_probability = chain.counts.log_evidence() / std::f64::consts::LN_2 / event_count;
                draws.push(Draw {
                    sweep,
                    log_probability,
                    states_in_use: chain.counts.effective_state_count(),
                });
            }
            let is_kept = schedule.keeps_sample(sweep);
            if !(is_kept
                || (sweep == last_sweep && chain_state.kept_count == 0 && output_mode != OutputMode::Score))
            {
                continue;
            }
            chain_state.kept_count += u32::from(is_kept);
            if let Some(split) = &split {
                let (latest_probabilities, weight) = (
                    EventProbabilities::from_split(&build_sample(&chain), split),
                    1.0 / f64::from(chain_state.kept_count),
                );
                chain_state.held_out = match chain_state.kept_count {
                    0 | 1 => latest_probabilities,
                    _ => mix_event_probabilities(
                        &[&chain_state.held_out, &latest_probabilities],
                        &[1.0 - weight, weight],
                        0.0,
                        split.held_out.strings(),
                    ),
                };
            }
            if output_mode != OutputMode::Score {
                // Include the held-out strings in this sample's counts, then remove them before the next
                // sweep.
                chain.sample_remaining_strings();
                if is_kept {
                    kept_samples.push(build_sample(&chain))
                } else {
                    provisional_sample = Some(build_sample(&chain))
                }
                chain.truncate_path(sequence.training_end);
            }
        }
        let includes_snapshot = output_mode == OutputMode::SamplesAndSnapshot;
        let snapshot =
            if includes_snapshot { chain.snapshot_states(workspace.corpus().alphabet()) } else { Vec::new() };
        let chain_state =
            ChainState { path: chain.path, random: chain.random, sweep: last_sweep, ..chain_state };
        let is_chain_complete = last_sweep == schedule.sweep_count;
        Ok(SweepOutput { chain_state, draws, kept_samples, provisional_sample, snapshot, is_chain_complete })
    }
}
