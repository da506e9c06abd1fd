//! The plan of an `auto` run: merge states, find the compact automata, search while the held-out fit improves, then
//! refit the members on the whole sample.

use crate::Result;
use crate::automaton::model::{Member, Mixture};
use crate::automaton::pfa::Automaton;
use crate::formatting::pluralize;
use crate::learn::auto::budget::Budget;
use crate::learn::auto::candidate_pool::{Candidate, CandidatePool};
use crate::learn::auto::cross_validation::cross_validate_candidates;
use crate::learn::auto::display::{add_compact_candidate, add_compact_member};
use crate::learn::auto::scheduler::SearchScheduler;
use crate::learn::auto::search::StructureSearch;
use crate::learn::auto::task::{AutoTask, AutoTaskKind, AutoTaskOutput, CandidateModel, ModelSource};
use crate::learn::compact::series::MEMBER_LABEL;
use crate::learn::core::context::{LearnedModel, PlanContext};
use crate::learn::core::event::RunEvent;
use crate::learn::core::training_subsample::MAX_SUBSAMPLE_EVENTS;
use crate::learn::merge::fit::PAPER_BETA;
use crate::learn::merge::outliers::truncate_outliers;
use crate::random::{Random, stream};
use crate::sample::corpus::Corpus;
use crate::sample::split::Fold;

/// Values of β at which Bayesian merging keeps more states than at `PAPER_BETA`.
const LOWER_BETAS: [f64; 2] = [0.02, 0.1];
const MIN_NGRAM_WEIGHT: f64 = 0.05;
/// A corpus with at most this many events cross-validates all of `SMALL_SAMPLE_ORDERS` and `LOWER_BETAS`, because its
/// first fold is too small to select among them.
const MAX_SMALL_SAMPLE_EVENTS: usize = 10_000;
const SMALL_SAMPLE_ORDERS: [usize; 9] = [1, 2, 3, 4, 5, 6, 8, 12, 16];
/// No structure search runs if the training strings have fewer events than this.
const MIN_SEARCH_EVENTS: u64 = 300;

/// A round counts as an improvement only if it saves more than this many bits in total on the held-out
/// strings.
const MIN_GAIN_BITS: f64 = 2.0;

pub(crate) async fn run_plan(context: PlanContext, max_model_size: u64) -> Result<()> {
    let corpus = context.workspace.corpus();
    context.report_phase("Merging states");
    if let Some(text) = describe_member_truncation(corpus) {
        context.emit_event(RunEvent::Notice { text });
    }
    let Some(fold) = corpus.model_selection_fold() else {
        return publish_uniform_mixture(&context).await;
    };
    let merges = [None, Some(fold)].map(|fold| AutoTask { fold, kind: AutoTaskKind::Merge(PAPER_BETA) });
    let mut merged_models = collect_models(context.run_round(merges).await?);
    let (whole_sample_model, training_model) = (merged_models.remove(0), merged_models.remove(0));
    let split = context.workspace.get_split(fold);
    let mut pool = CandidatePool::new(&split.held_out, max_model_size);
    let (merged_automaton, event_count) =
        (training_model.automaton.clone(), split.training.strings().total_event_count());
    // Keep the automaton of the whole sample, but weight it by the held-out probabilities of the training
    // automaton.
    pool.add_candidate(
        format_label(&training_model),
        CandidateModel { automaton: whole_sample_model.automaton, ..training_model },
    );
    let budget = Budget::new(corpus, &context.settings);
    pool.select_members(budget.max_members);
    publish_mixture(&context, &pool, 0.0);
    add_compact_candidate(&context, &mut pool, fold, &merged_automaton).await?;
    pool.select_members(budget.max_members);
    publish_mixture(&context, &pool, 0.0);

    context.report_phase("Searching for hidden states");
    run_searches(&context, &mut pool, &budget, fold, &merged_automaton, event_count).await?;
    add_detailed_candidates(&context, &mut pool, &budget, fold).await?;
    cross_validate_candidates(&context, &mut pool, &budget, fold).await?;
    pool.discard_inferior_mixture();
    context.report_phase("Refitting the members on the whole sample");
    refit_members(&context, &mut pool, &budget).await?;
    publish_mixture(&context, &pool, 1.0);
    context.emit_event(RunEvent::Notice { text: describe_mixture(&pool) });
    Ok(())
}

/// Returns a notice if the merged automata do not count the ends of a few very long strings.
fn describe_member_truncation(corpus: &Corpus) -> Option<String> {
    let truncated_count =
        corpus.strings().total_event_count() - truncate_outliers(corpus).strings().total_event_count();
    (truncated_count > 0).then(|| {
        format!(
            "A few strings are so long that they would dominate the counts, so the merged automata do not count \
             their last {}. The n-gram and hidden-state candidates count whole strings.",
            pluralize(truncated_count, "symbol")
        )
    })
}

fn collect_models(outputs: Vec<AutoTaskOutput>) -> Vec<CandidateModel> {
    outputs.into_iter().filter_map(|output| output.model).collect()
}

/// Returns the label of a candidate that is not from a structure search. Model files store these labels, so
/// changing them changes their digests.
fn format_label(model: &CandidateModel) -> String {
    match model.source {
        ModelSource::Merged(PAPER_BETA) => "Merged automaton".into(),
        ModelSource::Merged(beta) => format!("Merged at β = {beta}"),
        ModelSource::Compact(_) => MEMBER_LABEL.into(),
        ModelSource::Ngram(order) => format!("Kneser-Ney {order}-gram"),
        ModelSource::Counts(strategy, _) => strategy.title().into(),
    }
}

/// Publishes an equally weighted mixture. It is used when the corpus is too small to hold out any data.
async fn publish_uniform_mixture(context: &PlanContext) -> Result<()> {
    let outputs = context
        .run_round(
            [AutoTaskKind::Merge(PAPER_BETA), AutoTaskKind::Ngram(2)]
                .map(|kind| AutoTask { fold: None, kind }),
        )
        .await?;
    let build_member = |model: CandidateModel| Member {
        label: format_label(&model),
        weight: 0.5,
        automaton: model.automaton,
    };
    let members = collect_models(outputs).into_iter().map(build_member).collect();
    let mut mixture = Mixture { members, switch_rate: 0.0, display_index: 0 };
    add_compact_member(context, &mut mixture).await?;
    context.publish_model(LearnedModel { mixture, held_out: None, settings: context.settings.clone() });
    Ok(())
}

/// The state of the search phase after a round that improved the held-out fit.
struct Checkpoint {
    round: u64,
    bits: f64,
    /// The number of searches that had ended by then.
    ended_count: usize,
}

/// Runs rounds of structure search until the budget is spent or the held-out fit stops improving.
async fn run_searches(
    context: &PlanContext,
    pool: &mut CandidatePool<'_>,
    budget: &Budget,
    fold: Fold,
    merged_automaton: &Automaton,
    event_count: u64,
) -> Result<()> {
    let mut scheduler = SearchScheduler::new(
        budget,
        merged_automaton,
        context.workspace.seed(),
        event_count.min(MAX_SUBSAMPLE_EVENTS),
    );
    let round_count = if event_count < MIN_SEARCH_EVENTS { 1 } else { budget.round_count };
    let work_per_weight = budget.search_work / budget.round_count / budget.work_weights.iter().sum::<u64>();
    let mut last_gain = Checkpoint { round: 0, bits: pool.held_out_bits(), ended_count: 0 };
    for round in 1..=round_count {
        if event_count >= MIN_SEARCH_EVENTS {
            scheduler.replace_ended_searches(pool);
        }
        if round > 2 * last_gain.round
            && scheduler.ended_count >= last_gain.ended_count + 2 * budget.work_weights.len()
        {
            break;
        }
        let searches =
            scheduler.active_searches.iter_mut().zip(budget.work_weights).map(|(active, weight)| {
                AutoTaskKind::Search {
                    search: active.search.take().expect("the previous round returned the search"),
                    work: weight * work_per_weight,
                    force_output: round == round_count && active.bits_history.is_empty(),
                }
            });
        // A quarter of the size is left for the other members, and for the growth of the refit.
        let best_ngram = AutoTaskKind::BestNgram { max_size: pool.max_size / 4 * 3 };
        let task_kinds = (round == 1).then_some(best_ngram).into_iter().chain(searches);
        let mut outputs =
            context.run_round(task_kinds.map(|kind| AutoTask { fold: Some(fold), kind })).await?;
        let has_new_model = outputs.iter().any(|output| output.model.is_some());
        if round == 1
            && let Some(ngram_model) = outputs.remove(0).model
        {
            pool.add_candidate(format_label(&ngram_model), ngram_model);
        }
        for (active, output) in scheduler.active_searches.iter_mut().zip(outputs) {
            active.search = output.search;
            active
                .bits_history
                .extend(output.model.map(|model| pool.add_candidate(active.label.clone(), model)));
        }
        if has_new_model {
            pool.select_members(budget.max_members);
            pool.remove_unused_candidates(|label| {
                scheduler.active_searches.iter().any(|active| active.label == label)
            });
        }
        if pool.held_out_bits() < last_gain.bits - MIN_GAIN_BITS {
            last_gain = Checkpoint { round, bits: pool.held_out_bits(), ended_count: scheduler.ended_count };
        }
        publish_mixture(
            context,
            pool,
            (round * budget.search_work / budget.round_count) as f64
                / (budget.search_work + budget.refit_work) as f64,
        );
    }
    Ok(())
}

/// If an n-gram model of order 3 or more has a weight of at least `MIN_NGRAM_WEIGHT`, adds lower-β merged
/// automata and a lower-order n-gram model. Such a weight shows that a small automaton cannot describe the
/// source, which is typical of word lists and event logs. A small sample gets these candidates in any case.
async fn add_detailed_candidates(
    context: &PlanContext,
    pool: &mut CandidatePool<'_>,
    budget: &Budget,
    fold: Fold,
) -> Result<()> {
    let get_weighted_ngram_order = |candidate: &Candidate| match candidate.model.source {
        ModelSource::Ngram(order @ 3..) if candidate.weight >= MIN_NGRAM_WEIGHT => Some(order),
        _ => None,
    };
    let is_small = context.workspace.corpus().strings().stored_event_count() <= MAX_SMALL_SAMPLE_EVENTS;
    let orders = match pool.candidates.iter().find_map(get_weighted_ngram_order) {
        _ if is_small => SMALL_SAMPLE_ORDERS.into(),
        Some(order) => vec![if order >= 16 { order / 3 } else { order * 3 / 4 }],
        None => return Ok(()),
    };
    context.report_phase("Fitting additional candidates");
    let task_kinds =
        LOWER_BETAS.map(AutoTaskKind::Merge).into_iter().chain(orders.into_iter().map(AutoTaskKind::Ngram));
    for model in
        collect_models(context.run_round(task_kinds.map(|kind| AutoTask { fold: Some(fold), kind })).await?)
    {
        pool.add_candidate(format_label(&model), model);
    }
    pool.select_members(budget.max_members);
    publish_mixture(
        context,
        pool,
        budget.search_work as f64 / (budget.search_work + budget.refit_work) as f64,
    );
    Ok(())
}

/// Refits the members on the whole sample, and gives more work to members with higher weights. The weights
/// and the held-out fit are not updated.
async fn refit_members(context: &PlanContext, pool: &mut CandidatePool<'_>, budget: &Budget) -> Result<()> {
    let mut members = pool.member_indices();
    // The merged and the compact automaton were already fitted on the whole sample.
    members.retain(|&index| index > 0 && index != pool.display_index());
    members.sort_by(|&left, &right| pool.candidates[right].weight.total_cmp(&pool.candidates[left].weight));
    let get_work_weight =
        |index: usize| pool.candidates[index].strategy().map_or(0.0, |_| 0.2 + pool.candidates[index].weight);
    let total_work_weight: f64 = members.iter().map(|&index| get_work_weight(index)).sum();
    let build_task_kind = |&index: &usize| match &pool.candidates[index].model.source {
        ModelSource::Counts(strategy, counts) => {
            let random = Random::new(context.workspace.seed(), stream::FIRST_AUTO_REFIT + index as u32);
            // A job runs on one core, so it gets at most half of a budget that is sized for two cores.
            let work =
                (budget.refit_work as f64 * (get_work_weight(index) / total_work_weight).min(0.5)) as u64;
            AutoTaskKind::Search {
                search: Box::new(StructureSearch::for_refit(*strategy, counts.clone(), random)),
                work,
                force_output: true,
            }
        }
        ModelSource::Ngram(order) => AutoTaskKind::Ngram(*order),
        ModelSource::Merged(beta) => AutoTaskKind::Merge(*beta),
        ModelSource::Compact(_) => unreachable!("the compact automaton is not refitted"),
    };
    let tasks: Vec<AutoTask> =
        members.iter().map(|index| AutoTask { fold: None, kind: build_task_kind(index) }).collect();
    for (index, model) in members.into_iter().zip(collect_models(context.run_round(tasks).await?)) {
        pool.apply_refit(index, model);
    }
    Ok(())
}

fn publish_mixture(context: &PlanContext, pool: &CandidatePool, work: f64) {
    let held_out = pool.summarize_held_out(context);
    let (held_out_bits, switch) = (held_out.bits_per_symbol, pool.switch_rate);
    context.emit_event(RunEvent::Standings {
        work,
        held_out_bits,
        switch,
        members: pool.summarize_candidates(),
    });
    context.report_progress(work);
    context.publish_model(LearnedModel {
        mixture: pool.build_mixture(),
        held_out: Some(held_out),
        settings: context.settings.clone(),
    });
}

fn describe_mixture(pool: &CandidatePool) -> String {
    let displayed_candidate = &pool.candidates[pool.display_index()];
    let states = pluralize(displayed_candidate.model.automaton.state_count() as u64, "state");
    let members =
        pluralize(pool.candidates.iter().filter(|candidate| candidate.weight > 0.0).count() as u64, "member");
    let percent = (100.0 * (displayed_candidate.bits / pool.held_out_bits() - 1.0)).max(0.0);
    format!(
        "The mixture has {members}. The displayed_candidate automaton is “{}”, which has {states}. By itself, it \
         needs {percent:.2}% more bits than the mixture on held-out strings.",
        displayed_candidate.label
    )
}
