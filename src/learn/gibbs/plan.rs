//! The plan of a Gibbs run: optionally cross-validate N and β, then run the chains and average their samples.

use std::sync::Arc;

use crate::Result;
use crate::automaton::model::{Member, Mixture};
use crate::error::hidden_state::HiddenStateError;
use crate::evaluation::mixture_weights::mix_event_probabilities;
use crate::formatting::{format_duration, format_integer, pluralize};
use crate::learn::core::context::{LearnedModel, PlanContext};
use crate::learn::core::event::{RunEvent, SearchPoint};
use crate::learn::core::hidden_state_settings::{STATES, get_monitoring_fold};
use crate::learn::core::sampler_event::{Convergence, ConvergenceDiagnostic, Draw};
use crate::learn::core::settings::{BETA, Settings};
use crate::learn::gibbs::limits::{SampleBudget, check_limits};
use crate::learn::gibbs::settings::{CHAINS, FOLDS, INIT, Initialization, SEARCH, Schedule, SearchMode};
use crate::learn::gibbs::task::{ChainState, OutputMode, SweepOutput, SweepTask};
use crate::random::{Random, stream};
use crate::sample::corpus::Corpus;
use crate::sample::split::Fold;

/// The values of β that Shibata and Yoshinaka cross-validate.
const CANDIDATE_BETAS: [f64; 6] = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5];
/// The difference between consecutive state counts in the cross-validation.
const STATES_STEP: u32 = 10;
/// The approximate number of hidden-state snapshots and convergence assessments in a run.
const SNAPSHOT_COUNT: u32 = 40;

/// Returns one schedule for each state count to cross-validate, up to `schedule.state_count`.
fn list_size_candidates(schedule: Schedule) -> Vec<Schedule> {
    let steps = 1..=schedule.state_count.div_ceil(STATES_STEP);
    steps
        .map(|step| Schedule { state_count: schedule.state_count.min(step * STATES_STEP), ..schedule })
        .collect()
}

/// Estimates the single-core run time, or returns an error if the run would exceed a size limit. The search
/// for β is estimated with the largest state count, so the estimate may be too high.
pub(crate) fn estimate_seconds(corpus: &Corpus, settings: &Settings) -> Result<f64> {
    let (schedule, chain_count) = (Schedule::from_settings(settings)?, settings.get::<u32>(&CHAINS));
    check_limits(corpus, settings, schedule)?;
    let event_count = corpus.strings().total_event_count();
    let mut seconds = f64::from(chain_count) * schedule.estimate_seconds(event_count);
    if settings.get::<SearchMode>(&SEARCH) == SearchMode::CrossValidation {
        let candidates = list_size_candidates(schedule).into_iter().chain([schedule; CANDIDATE_BETAS.len()]);
        seconds += (settings.get::<f64>(&FOLDS) - 1.0)
            * candidates.map(|candidate| candidate.estimate_seconds(event_count)).sum::<f64>();
    }
    Ok(seconds)
}

pub(crate) async fn run_plan(context: PlanContext, max_model_size: u64) -> Result<()> {
    let planned_seconds = estimate_seconds(context.workspace.corpus(), &context.settings)?;
    let mut sampler =
        Sampler { context: context.clone(), planned_seconds, spent_seconds: 0.0, stream_count: 0 };
    let mut schedule = Schedule::from_settings(&context.settings)?;
    if context.settings.get::<SearchMode>(&SEARCH) == SearchMode::CrossValidation {
        let fold_count: u32 = context.settings.get(&FOLDS);
        let string_count = context.workspace.corpus().strings().total_string_count();
        if !context.workspace.corpus().splits_by_blocks() && string_count < fold_count.into() {
            return Err(HiddenStateError::TooManyFolds { fold_count, string_count }.into());
        }
        let chain_count = (list_size_candidates(schedule).len() + CANDIDATE_BETAS.len()) as u64
            * u64::from(fold_count)
            + context.settings.get::<u64>(&CHAINS);
        let cost = format!(
            "{} of {}",
            pluralize(chain_count, "chain"),
            pluralize(schedule.sweep_count.into(), "sweep")
        );
        context.emit_event(RunEvent::Notice {
            text: format!(
                "This run has {cost}, and takes up to about {} on one core.",
                format_duration(planned_seconds)
            ),
        });
        schedule = sampler
            .cross_validate(STATES.name, list_size_candidates(schedule), |candidate| {
                candidate.state_count.into()
            })
            .await?;
        let beta_candidates = CANDIDATE_BETAS.map(|beta| Schedule { beta, ..schedule }).into();
        schedule = sampler.cross_validate(BETA.name, beta_candidates, |candidate| candidate.beta).await?;
    }
    sampler.average_chains(schedule, max_model_size).await
}

struct Sampler {
    context: PlanContext,
    /// Estimated times, which are used only to report progress.
    planned_seconds: f64,
    spent_seconds: f64,
    stream_count: u32,
}

impl Sampler {
    fn create_chain(&mut self, fold: Option<Fold>) -> ChainState {
        self.stream_count += 1;
        let stream_id = stream::FIRST_GIBBS_CHAIN + self.stream_count - 1;
        ChainState::new(fold, Random::new(self.context.workspace.seed(), stream_id))
    }

    /// Returns the last sweep of the round that follows `completed_sweep_count` sweeps. A round must be short enough
    /// for the run to stop promptly and for the plots to update often, but long enough to amortise rebuilding the
    /// counts.
    fn find_round_end(&self, schedule: Schedule, completed_sweep_count: u32, output_mode: OutputMode) -> u32 {
        let event_count = self.context.workspace.corpus().strings().total_event_count();
        let mut sweep_count = (30_000_000 / event_count).max(1) as u32;
        if output_mode != OutputMode::Score {
            let min_sweeps_per_snapshot = (event_count / 2000).clamp(1, 25) as u32;
            sweep_count =
                sweep_count.min((schedule.sweep_count / SNAPSHOT_COUNT).max(min_sweeps_per_snapshot));
        }
        schedule.sweep_count.min(completed_sweep_count + sweep_count)
    }

    /// Advances every chain by one round of sweeps. Only the first chain returns a snapshot.
    async fn advance_chains(
        &mut self,
        chain_states: Vec<ChainState>,
        schedule: Schedule,
        output_mode: OutputMode,
    ) -> Result<Vec<SweepOutput>> {
        let event_count = self.context.workspace.corpus().strings().total_event_count();
        let completed_sweep_count = chain_states[0].sweep;
        let last_sweep = self.find_round_end(schedule, completed_sweep_count, output_mode);
        self.spent_seconds += Schedule { sweep_count: last_sweep - completed_sweep_count, ..schedule }
            .estimate_seconds(event_count)
            * chain_states.len() as f64;
        let starts_from_merge = self.context.settings.get::<Initialization>(&INIT) == Initialization::Merge;
        let tasks = chain_states.into_iter().enumerate().map(|(index, chain_state)| {
            let output_mode = if index > 0 && output_mode == OutputMode::SamplesAndSnapshot {
                OutputMode::Samples
            } else {
                output_mode
            };
            SweepTask { chain_state, schedule, last_sweep, starts_from_merge, output_mode }
        });
        let outputs = self.context.run_round(tasks).await?;
        self.context.report_progress(self.spent_seconds / self.planned_seconds);
        Ok(outputs)
    }

    /// Returns the candidate with the highest held-out likelihood over all folds. `get_value` extracts the
    /// value of `setting` from a candidate.
    async fn cross_validate(
        &mut self,
        setting: &str,
        candidates: Vec<Schedule>,
        get_value: fn(&Schedule) -> f64,
    ) -> Result<Schedule> {
        let fold_count = self.context.settings.get(&FOLDS);
        let folds = (0..fold_count).map(|index| Fold { index, count: fold_count });
        let (mut points, mut best_index): (Vec<SearchPoint>, usize) = (Vec::new(), 0);
        for &schedule in &candidates {
            self.context.report_phase(format!(
                "Cross-validating {} states at β = {}",
                schedule.state_count, schedule.beta
            ));
            let mut chain_states: Vec<ChainState> =
                folds.clone().map(|fold| self.create_chain(Some(fold))).collect();
            while chain_states[0].sweep < schedule.sweep_count {
                let outputs = self.advance_chains(chain_states, schedule, OutputMode::Score).await?;
                chain_states = outputs.into_iter().map(|output| output.chain_state).collect();
            }
            let (mut bits, mut event_count) = (0.0, 0);
            for (fold, chain_state) in folds.clone().zip(chain_states) {
                let split = self.context.workspace.get_split(fold);
                bits += chain_state.held_out.total_bits(split.held_out.strings());
                event_count += split.held_out.strings().total_event_count();
            }
            points.push(SearchPoint {
                value: get_value(&schedule),
                states: schedule.state_count,
                held_out_bits: bits / event_count as f64,
            });
            if points[points.len() - 1].held_out_bits < points[best_index].held_out_bits {
                best_index = points.len() - 1;
            }
            self.context.emit_event(RunEvent::Search {
                setting: setting.into(),
                points: points.clone(),
                chosen: points[best_index].value,
                settled: points.len() == candidates.len(),
            });
        }
        Ok(candidates[best_index])
    }

    /// Runs the final chains, and publishes the uniform mixture of their kept samples after every round.
    async fn average_chains(&mut self, schedule: Schedule, max_model_size: u64) -> Result<()> {
        let context = self.context.clone();
        let fold = get_monitoring_fold(context.workspace.corpus(), &context.settings);
        let split = fold.map(|fold| context.workspace.get_split(fold));
        let chain_count: usize = context.settings.get(&CHAINS);
        let mut chain_states: Vec<ChainState> = (0..chain_count).map(|_| self.create_chain(fold)).collect();
        let mut samples = vec![Vec::new(); chain_count];
        let mut post_burn_in_draws: Vec<Vec<Draw>> = vec![Vec::new(); chain_count];
        let mut last_snapshot_sweep = 0;
        let size_per_chain = max_model_size / chain_count as u64;
        let mut budget = SampleBudget::new(context.workspace.corpus(), schedule.state_count, size_per_chain);
        context.emit_event(RunEvent::Schedule {
            sweeps: schedule.sweep_count,
            burn_in: schedule.burn_in,
            chains: chain_count as u32,
        });
        while chain_states[0].sweep < schedule.sweep_count {
            let sweep = chain_states[0].sweep;
            context.report_phase(if sweep < schedule.burn_in {
                "Running the burn-in"
            } else {
                "Collecting samples"
            });
            let output_mode = OutputMode::SamplesAndSnapshot;
            let round_schedule =
                budget.adjust_schedule(schedule, sweep, self.find_round_end(schedule, sweep, output_mode));
            let mut outputs = self.advance_chains(chain_states, round_schedule, output_mode).await?;
            budget.record_round(&outputs);
            let sweep = outputs[0].chain_state.sweep;
            let mut members = Vec::new();
            let strings = split.as_ref().map(|split| split.held_out.strings());
            for (chain, output) in outputs.iter_mut().enumerate() {
                samples[chain].extend(output.kept_samples.drain(..).map(Arc::new));
                post_burn_in_draws[chain]
                    .extend(output.draws.iter().filter(|draw| draw.sweep > schedule.burn_in));
                let weight = 1.0 / (chain_count * samples[chain].len().max(1)) as f64;
                let label = format!("Gibbs chain {}", chain + 1);
                let automata =
                    samples[chain].iter().cloned().chain(output.provisional_sample.take().map(Arc::new));
                members.extend(automata.map(|automaton| Member { label: label.clone(), weight, automaton }));
                let held_out_bits =
                    strings.map(|strings| output.chain_state.held_out.bits_per_symbol(strings));
                context.emit_event(RunEvent::Chain {
                    chain: chain as u32,
                    sweep,
                    draws: std::mem::take(&mut output.draws),
                    held_out_bits,
                });
            }
            let held_out = split.as_ref().map(|split| {
                let chain_probabilities: Vec<_> =
                    outputs.iter().map(|output| &output.chain_state.held_out).collect();
                let weights = vec![1.0 / chain_count as f64; chain_count];
                let probabilities =
                    mix_event_probabilities(&chain_probabilities, &weights, 0.0, split.held_out.strings());
                context.summarize_held_out(&probabilities, &split.held_out)
            });
            if let Some(held_out) = &held_out {
                context.emit_event(RunEvent::Average { sweep, held_out_bits: held_out.bits_per_symbol });
            }
            if sweep == schedule.sweep_count
                || sweep >= last_snapshot_sweep + schedule.sweep_count / SNAPSHOT_COUNT
            {
                last_snapshot_sweep = sweep;
                context.emit_event(RunEvent::Hidden {
                    sweep,
                    strings: std::mem::take(&mut outputs[0].snapshot),
                });
                context.emit_event(RunEvent::Convergence {
                    sweep,
                    verdict: assess_convergence(&post_burn_in_draws),
                });
            }
            let mixture =
                Mixture { display_index: members.len() / chain_count - 1, members, switch_rate: 0.0 };
            context.publish_model(LearnedModel {
                mixture,
                held_out,
                settings: schedule.record_in_settings(context.settings.clone()),
            });
            chain_states = outputs.into_iter().map(|output| output.chain_state).collect();
        }
        if samples[0].len() < schedule.kept_sample_count() as usize {
            let text = format!(
                "Each chain kept {} instead of {}, so that the model has at most {} states and transitions.",
                pluralize(samples[0].len() as u64, "sample"),
                format_integer(schedule.kept_sample_count().into()),
                format_integer(max_model_size),
            );
            context.emit_event(RunEvent::Notice { text });
        }
        context.emit_event(RunEvent::Notice { text: assess_convergence(&post_burn_in_draws).text });
        Ok(())
    }
}

fn assess_convergence(draws_by_chain: &[Vec<Draw>]) -> Convergence {
    let diagnose_quantity = |quantity, get_quantity: fn(&Draw) -> f64| {
        ConvergenceDiagnostic::from_chains(
            quantity,
            &draws_by_chain.iter().map(|draws| draws.iter().map(get_quantity).collect()).collect::<Vec<_>>(),
        )
    };
    let diagnostics = vec![
        diagnose_quantity("log-probability", |draw| draw.log_probability),
        diagnose_quantity("states in use", |draw| draw.states_in_use),
    ];
    Convergence::from_diagnostics(diagnostics, draws_by_chain.len())
}
