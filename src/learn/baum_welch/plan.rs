//! The plan and the task of a Baum-Welch run. Each round is one EM iteration of every restart.

use std::f64::consts::LN_2;

use serde::{Deserialize, Serialize};

use crate::automaton::model::Mixture;
use crate::automaton::pfa::Automaton;
use crate::error::limit::Limit;
use crate::inference::event_probabilities::EventProbabilities;
use crate::learn::baum_welch::settings::{BATCH, ITERATIONS, RESTARTS};
use crate::learn::core::context::{LearnedModel, PlanContext};
use crate::learn::core::event::RunEvent;
use crate::learn::core::event_sequence::EventSequence;
use crate::learn::core::hidden_state_settings::{STATES, get_monitoring_fold};
use crate::learn::core::model_size::MAX_MODEL_SIZE;
use crate::learn::core::settings::Settings;
use crate::learn::core::task::{Task, Workspace};
use crate::learn::em::dense::{DenseParameters, Parameterization, Prior};
use crate::learn::em::optimizer::EmOptimizer;
use crate::random::{Random, stream};
use crate::sample::corpus::Corpus;
use crate::sample::split::Fold;
use crate::{Error, Result};

/// This beam is too small to affect single-precision results. It only prevents subnormal floats.
const BEAM: f32 = 1e-9;
/// The target number of jobs in a round, if the sample is large enough to shard.
const JOBS_PER_ROUND: usize = 8;
const EVENTS_PER_SHARD: usize = 20_000;
/// The approximate number of times that a run evaluates the held-out fit and publishes a model.
const EVALUATION_COUNT: u32 = 25;
/// Without a prior, an arc or event that is absent from a minibatch would decay to zero and never recover.
const MINIBATCH_PRIOR: Prior = Prior { arc: 0.01, event: 0.05 };

/// The limit on the tables of a round. A cell becomes at most one transition, so it also enforces `MAX_MODEL_SIZE`.
const MAX_ROUND_TABLE_BYTES: u64 = 8 * JOBS_PER_ROUND as u64 * MAX_MODEL_SIZE;

/// One EM pass of one restart over the corpus without `fold`, or over one shard of it.
#[derive(Serialize, Deserialize)]
pub(crate) struct EmPassTask {
    counts: DenseParameters,
    fold: Option<Fold>,
    mode: PassMode,
    /// Whether to evaluate `counts`, before the update, on the held-out strings.
    evaluates_held_out: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum PassMode {
    Shard { index: usize, shard_count: usize },
    Minibatches { batch_size: usize },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct EmPassOutput {
    counts: DenseParameters,
    log_likelihood: f64,
    held_out: Option<EventProbabilities>,
}

impl Task for EmPassTask {
    const KIND: u8 = 2;
    type Output = EmPassOutput;

    fn run(self, workspace: &Workspace) -> Result<EmPassOutput> {
        let EmPassTask { mut counts, fold, mode, evaluates_held_out } = self;
        let split = fold.map(|fold| workspace.get_split(fold));
        let training_strings = split.as_ref().map_or(workspace.corpus(), |split| &split.training).strings();
        let evaluated_split = split.as_ref().filter(|_| evaluates_held_out);
        let held_out = evaluated_split
            .map(|split| EventProbabilities::from_split(&build_automaton(&counts, true), split));
        let mut optimizer =
            EmOptimizer::new(&counts, BEAM, Random::new(workspace.seed(), stream::BAUM_WELCH_PASS));
        let mut log_likelihood = 0.0;
        match mode {
            PassMode::Shard { index, shard_count } => {
                let get_shard_start =
                    |index| (training_strings.len() as u64 * index as u64 / shard_count as u64) as usize;
                log_likelihood = optimizer.run_batch(
                    &mut counts,
                    Prior::NONE,
                    training_strings,
                    get_shard_start(index)..get_shard_start(index + 1),
                );
            }
            PassMode::Minibatches { batch_size } => {
                let sequence = workspace.get_event_sequence(fold);
                let (event_count, string_count) =
                    (training_strings.total_event_count(), training_strings.total_string_count());
                // Make the minibatches equally large, because the last one has the most influence on the
                // result.
                let batch_count = string_count.div_ceil(batch_size as u64);
                let find_batch_start = |batch| {
                    sequence.find_string_end(1 + (event_count * batch / batch_count) as usize, usize::MAX)
                };
                for positions in (0..batch_count)
                    .map(|batch| find_batch_start(batch)..find_batch_start(batch + 1))
                    .filter(|batch| !batch.is_empty())
                {
                    log_likelihood += optimizer.run_minibatch(
                        &mut counts,
                        MINIBATCH_PRIOR,
                        &sequence,
                        positions,
                        event_count as f32,
                    );
                }
            }
        }
        Ok(EmPassOutput { counts, log_likelihood, held_out })
    }
}

fn build_automaton(counts: &DenseParameters, is_smoothed: bool) -> Automaton {
    counts.to_automaton(1e-6, is_smoothed.then_some(1.0))
}

/// Estimates the single-core run time, or returns an error if the run would exceed a size limit.
pub(crate) fn estimate_seconds(corpus: &Corpus, settings: &Settings) -> Result<f64> {
    let (state_count, restart_count) = (settings.get::<usize>(&STATES), settings.get::<u64>(&RESTARTS));
    let cell_count = Parameterization::Free.cell_count(state_count, corpus.alphabet().symbol_count());
    // Each job needs two tables of 4 bytes per cell: one for its input and one for its output.
    let table_bytes = 8 * cell_count * restart_count.max(JOBS_PER_ROUND as u64);
    Error::check_limit(Limit::TransitionTableBytes, table_bytes, MAX_ROUND_TABLE_BYTES)?;
    let mut event_count = corpus.strings().stored_event_count() as f64;
    if settings.get::<u32>(&BATCH) > 0 {
        EventSequence::check_size(corpus.strings())?;
        event_count = corpus.strings().total_event_count() as f64;
    }
    let nanoseconds = 40.0 + 0.2 * (state_count * state_count) as f64;
    Ok(1e-9 * nanoseconds * event_count * restart_count as f64 * settings.get::<f64>(&ITERATIONS))
}

pub(crate) async fn run_plan(context: PlanContext) -> Result<()> {
    let (corpus, settings) = (context.workspace.corpus(), &context.settings);
    estimate_seconds(corpus, settings)?;
    let fold = get_monitoring_fold(corpus, settings);
    let split = fold.map(|fold| context.workspace.get_split(fold));
    let training_strings = split.as_ref().map_or(corpus, |split| &split.training).strings();
    let (iteration_count, restart_count): (u32, usize) = (settings.get(&ITERATIONS), settings.get(&RESTARTS));
    let list_shards = |restart_count: usize| {
        let shard_count = (JOBS_PER_ROUND / restart_count)
            .min(training_strings.stored_event_count() / EVENTS_PER_SHARD)
            .max(1);
        (0..shard_count).map(|index| PassMode::Shard { index, shard_count }).collect::<Vec<_>>()
    };
    let modes = match settings.get(&BATCH) {
        0 => list_shards(restart_count),
        batch_size => vec![PassMode::Minibatches { batch_size }],
    };
    let event_count = training_strings.total_event_count() as f64;
    let initialize_counts = |restart| {
        let random = &mut Random::new(context.workspace.seed(), stream::FIRST_BAUM_WELCH_RESTART + restart);
        DenseParameters::random(
            settings.get(&STATES),
            corpus.alphabet().symbol_count(),
            Parameterization::Free,
            event_count as f32,
            random,
        )
    };
    let publish_model = |counts: &DenseParameters, held_out| {
        let mixture =
            Mixture::from_automaton("Baum-Welch", build_automaton(counts, settings.is_smoothing_enabled()));
        context.publish_model(LearnedModel { mixture, held_out, settings: settings.clone() });
    };

    context.report_phase("Running EM");
    let mut fits: Vec<DenseParameters> = (0..restart_count as u32).map(initialize_counts).collect();
    let (mut best_index, mut held_out) = (0, None);
    for iteration in 1..=iteration_count {
        let evaluates_held_out = iteration == iteration_count
            || iteration.is_multiple_of(iteration_count.div_ceil(EVALUATION_COUNT).max(4));
        let outputs = run_pass(&context, &fits, fold, &modes, evaluates_held_out).await?;
        let strings = split.as_ref().map(|split| split.held_out.strings());
        let mut scores = Vec::new();
        for (restart, output) in (0..).zip(&outputs) {
            let training_bits = -output.log_likelihood / LN_2 / event_count;
            let held_out_bits = output
                .held_out
                .as_ref()
                .zip(strings)
                .map(|(probabilities, strings)| probabilities.bits_per_symbol(strings));
            context.emit_event(RunEvent::Iteration { restart, iteration, training_bits, held_out_bits });
            scores.push(held_out_bits.unwrap_or(training_bits));
        }
        if evaluates_held_out {
            best_index = (0..restart_count)
                .min_by(|&left, &right| scores[left].total_cmp(&scores[right]))
                .unwrap_or(0);
            let probabilities =
                outputs[best_index].held_out.as_ref().filter(|_| settings.is_smoothing_enabled());
            held_out = probabilities
                .zip(split.as_ref())
                .map(|(probabilities, split)| context.summarize_held_out(probabilities, &split.held_out));
            publish_model(&outputs[best_index].counts, held_out.clone());
        }
        fits = outputs.into_iter().map(|output| output.counts).collect();
        context.report_progress(f64::from(iteration) / f64::from(iteration_count + 1));
    }
    if fold.is_some() || settings.get::<u32>(&BATCH) > 0 {
        context.report_phase("Computing counts on the whole sample");
        publish_model(
            &run_pass(&context, &fits[best_index..=best_index], None, &list_shards(1), false).await?[0]
                .counts,
            held_out,
        );
    }
    Ok(())
}

/// Runs one EM pass for each element of `fits` in a single round, and sums the outputs of each one's shards.
async fn run_pass(
    context: &PlanContext,
    fits: &[DenseParameters],
    fold: Option<Fold>,
    modes: &[PassMode],
    evaluates_held_out: bool,
) -> Result<Vec<EmPassOutput>> {
    let tasks = fits.iter().flat_map(|counts| {
        let create_task = move |(index, &mode)| EmPassTask {
            counts: counts.clone(),
            fold,
            mode,
            evaluates_held_out: evaluates_held_out && index == 0,
        };
        modes.iter().enumerate().map(create_task)
    });
    let mut sums: Vec<EmPassOutput> = Vec::new();
    for (index, shard) in context.run_round(tasks).await?.into_iter().enumerate() {
        match sums.get_mut(index / modes.len()) {
            Some(sum) => {
                sum.counts.add_counts(&shard.counts);
                sum.log_likelihood += shard.log_likelihood;
            }
            None => sums.push(shard),
        }
    }
    Ok(sums)
}
