//! The plan shared by all direct learners, which fit one automaton in one task.
//!
//! If the learner's searchable setting is unset, the plan first selects its value on held-out strings. It then
//! fits the whole sample, and fits each calibration fold to measure the result.

use serde::{Deserialize, Serialize};

use crate::automaton::model::Mixture;
use crate::automaton::pfa::Automaton;
use crate::error::learn::LearnError;
use crate::error::{Error, Result};
use crate::inference::event_probabilities::EventProbabilities;
use crate::learn::core::context::{LearnedModel, PlanContext};
use crate::learn::core::event::{RunEvent, SearchPoint};
use crate::learn::core::learner::{DirectMethod, Learner, LearningMethod, SettingSearch};
use crate::learn::core::settings::{SMOOTHING, Settings};
use crate::learn::core::task::{Task, Workspace};
use crate::learn::merge::criterion::MergeFitter;
use crate::learn::merge::fit::describe_truncation;
use crate::learn::merge::options::{OVERRULE, derive_t0};
use crate::learn::registry::find_learner;
use crate::sample::split::Fold;

/// A search ends after this many consecutive candidates score worse than the best one. It is also the batch size.
const MAX_WORSE_CANDIDATES: usize = 2;
/// Scores within this fraction of each other are tied, and the smaller automaton is selected.
const RELATIVE_TOLERANCE: f64 = 0.0001;
/// The fraction of the progress bar that is assigned to the search.
const SEARCH_PROGRESS_FRACTION: f64 = 0.9;

/// Fits a direct learner to the corpus, excluding `fold` if it is set.
#[derive(Serialize, Deserialize)]
pub(crate) struct FitTask {
    learner: String,
    settings: Settings,
    fold: Option<Fold>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum FitOutput {
    Automaton(Automaton),
    FoldScore(FoldScore),
}

/// The size of an automaton, and its score on the fold that was excluded from its training data.
#[derive(Serialize, Deserialize)]
pub(crate) struct FoldScore {
    state_count: u32,
    event_count: u64,
    bits_per_symbol: f64,
    probabilities: EventProbabilities,
}

impl Task for FitTask {
    const KIND: u8 = 0;
    type Output = FitOutput;

    fn run(self, workspace: &Workspace) -> Result<FitOutput> {
        let LearningMethod::Direct(DirectMethod { fitter, .. }) = find_learner(&self.learner)?.method else {
            unreachable!("only direct learners create a FitTask")
        };
        let Some(split) = self.fold.map(|fold| workspace.get_split(fold)) else {
            return Ok(FitOutput::Automaton(fitter.fit_with_seed(
                workspace.corpus(),
                &self.settings,
                workspace.seed(),
            )?));
        };
        let automaton = fitter.fit_with_seed(&split.training, &self.settings, workspace.seed())?;
        let strings = split.held_out.strings();
        let probabilities = EventProbabilities::from_split(&automaton, &split);
        Ok(FitOutput::FoldScore(FoldScore {
            state_count: automaton.state_count() as u32,
            event_count: strings.total_event_count(),
            bits_per_symbol: probabilities.bits_per_symbol(strings),
            probabilities,
        }))
    }
}

impl FitOutput {
    fn into_fold_score(self) -> FoldScore {
        let FitOutput::FoldScore(score) = self else { unreachable!("a task with a fold returns a score") };
        score
    }
}

pub(crate) async fn run_direct_plan(
    learner: &Learner,
    method: &DirectMethod,
    context: PlanContext,
) -> Result<()> {
    let corpus = context.workspace.corpus();
    let mut settings = derive_t0(context.settings.clone());
    if MergeFitter::from_method(method).is_some()
        && let Some(text) = describe_truncation(corpus, &settings)?
    {
        context.emit_event(RunEvent::Notice { text });
    }
    let mut fold_scores = Vec::new();
    if let Some(search) =
        method.search.as_ref().filter(|search| !settings.0.contains_key(search.setting.name))
    {
        let value;
        (value, fold_scores) = search_setting(learner, search, &settings, &context).await?;
        settings = settings.with(search.setting.name, value);
    }
    // `overrule` refers to step numbers of the run on the whole sample, so a run on a fold cannot estimate its fit.
    let is_overruled = settings.get_optional::<String>(&OVERRULE).is_some_and(|steps| !steps.is_empty());
    let folds = if is_overruled { Vec::new() } else { corpus.calibration_folds() };
    // The search always uses smoothing, so its scores do not apply to an unsmoothed model.
    fold_scores.truncate(if settings.is_smoothing_enabled() { folds.len() } else { 0 });
    let create_task = |fold| FitTask { learner: learner.name.into(), settings: settings.clone(), fold };
    let fold_tasks = folds[fold_scores.len()..].iter().map(|&fold| create_task(Some(fold)));
    let mut outputs = context.run_round([create_task(None)].into_iter().chain(fold_tasks)).await?.into_iter();
    let Some(FitOutput::Automaton(automaton)) = outputs.next() else {
        unreachable!("the first task has no fold")
    };
    fold_scores.extend(outputs.map(FitOutput::into_fold_score));
    let held_out = (!folds.is_empty()).then(|| {
        let probabilities =
            EventProbabilities::concatenate(fold_scores.into_iter().map(|score| score.probabilities));
        context.summarize_held_out(&probabilities, &corpus.collect_held_out(&folds, context.workspace.seed()))
    });
    let mixture = Mixture::from_automaton(learner.title, automaton);
    context.publish_model(LearnedModel { mixture, held_out, settings });
    Ok(())
}

/// Returns the candidate value with the best held-out score, and its score on each fold of the search.
async fn search_setting(
    learner: &Learner,
    search: &SettingSearch,
    settings: &Settings,
    context: &PlanContext,
) -> Result<(f64, Vec<FoldScore>)> {
    let corpus = context.workspace.corpus();
    let candidates = (search.list_candidates)(corpus);
    let folds = corpus.cross_validation_folds();
    if folds.is_empty() {
        return Ok((candidates[search.default_index], Vec::new()));
    }
    context.report_phase(format!("Choosing {} on held-out strings", search.setting.label));
    // Without smoothing, one unseen event would give every candidate an infinite loss.
    let mut settings = settings.clone().with(SMOOTHING.name, "backoff");
    if settings.0.contains_key(OVERRULE.name) {
        settings = settings.with(OVERRULE.name, "");
    }
    let create_task = &|fold, value| FitTask {
        learner: learner.name.into(),
        settings: settings.clone().with(search.setting.name, value),
        fold: Some(fold),
    };
    let (mut points, mut candidate_scores) = (Vec::new(), Vec::new());
    for batch in candidates.chunks(MAX_WORSE_CANDIDATES) {
        let tasks = batch.iter().flat_map(|value| folds.iter().map(move |&fold| create_task(fold, value)));
        let scores: Vec<FoldScore> = match context.run_round(tasks).await {
            Ok(outputs) => outputs.into_iter().map(FitOutput::into_fold_score).collect(),
            // Later candidates produce larger automata, so they would exceed the limit too.
            Err(error) if is_size_limit(&error) && !points.is_empty() => break,
            Err(error) => return Err(error),
        };
        let mut remaining_scores = scores.into_iter();
        for &value in batch {
            let scores: Vec<FoldScore> = remaining_scores.by_ref().take(folds.len()).collect();
            let bits: f64 = scores.iter().map(|score| score.bits_per_symbol * score.event_count as f64).sum();
            let event_count: u64 = scores.iter().map(|score| score.event_count).sum();
            points.push(SearchPoint {
                value,
                states: scores[0].state_count,
                held_out_bits: bits / event_count as f64,
            });
            candidate_scores.push(scores);
        }
        // The probabilities of a large fold take much memory, and only a candidate near the best can be selected.
        for (point, scores) in points.iter().zip(&mut candidate_scores) {
            if !is_near_best(point, &points) {
                scores.clear();
            }
        }
        context.report_progress(SEARCH_PROGRESS_FRACTION * points.len() as f64 / candidates.len() as f64);
        let worse_count = points.iter().rev().take_while(|point| !is_near_best(point, &points)).count();
        let is_worsening =
            points.last_chunk().is_some_and(|[previous, last]| last.held_out_bits > previous.held_out_bits);
        if worse_count >= MAX_WORSE_CANDIDATES && is_worsening && points.len() > search.default_index + 1 {
            break;
        }
    }
    let tied_indices = (0..points.len()).filter(|&index| is_near_best(&points[index], &points));
    let best_index = tied_indices
        .min_by_key(|&index| (points[index].states, index.abs_diff(search.default_index)))
        .unwrap_or(0);
    let chosen_value = points[best_index].value;
    context.emit_event(RunEvent::Search {
        setting: search.setting.name.into(),
        points,
        chosen: chosen_value,
        settled: true,
    });
    Ok((chosen_value, candidate_scores.swap_remove(best_index)))
}

fn is_size_limit(error: &Error) -> bool {
    matches!(error, Error::Limit { .. } | Error::Learn(LearnError::TooManyNgrams { .. }))
}

fn is_near_best(point: &SearchPoint, points: &[SearchPoint]) -> bool {
    points.iter().all(|other| point.held_out_bits <= other.held_out_bits * (1.0 + RELATIVE_TOLERANCE))
}
