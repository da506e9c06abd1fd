//! The declaration and the plan of the `compact` learner.

use crate::Result;
use crate::automaton::model::Mixture;
use crate::inference::event_probabilities::EventProbabilities;
use crate::learn::compact::schedule::estimate_seconds;
use crate::learn::compact::series::{LearnedSeries, MEMBER_LABEL, MergedAutomata, learn_series};
use crate::learn::compact::task::{CalibrationTask, MergeTask};
use crate::learn::core::context::{LearnedModel, PlanContext};
use crate::learn::core::learner::{Learner, LearnerFamily, LearningMethod, MultiRoundMethod};
use crate::learn::core::settings::{Setting, SettingKind};

/// The fraction of the progress bar that is assigned to the search.
const SEARCH_PROGRESS_FRACTION: f64 = 0.85;

const STATES: Setting = Setting {
    name: "states",
    label: "States",
    help: "The maximum number of states. The automaton is smaller if more states do not improve the fit, and it never has \
           more than 128. If this is unset, the learner selects a size that can be read.",
    kind: SettingKind::Integer { min: 1, max: 512 },
    default: None,
    advanced: false,
};

pub(crate) static LEARNER: Learner = Learner {
    name: "compact",
    title: "Compact",
    summary: "Finds the best deterministic automaton that it can for every number of states, by merging states, splitting \
              states and redirecting arcs. It is the best choice for an automaton that a person will read.",
    family: LearnerFamily::Compact,
    presets: &[],
    settings: &[&[STATES]],
    method: LearningMethod::Rounds(MultiRoundMethod {
        start_plan: |context| Box::pin(run_plan(context)),
        estimate_seconds: |corpus, _| Ok(estimate_seconds(corpus)),
    }),
};

async fn run_plan(context: PlanContext) -> Result<()> {
    let corpus = context.workspace.corpus();
    context.report_phase("Merging states");
    let folds = std::iter::once(None).chain(corpus.model_selection_fold().map(Some));
    let merged_automata = context.run_round(folds.map(|fold| MergeTask { fold })).await?;
    context.report_phase("Searching for the best automaton of each size");
    let merged_automata =
        MergedAutomata { whole: &merged_automata[0], training: &merged_automata[merged_automata.len() - 1] };
    let report_progress = |fraction| context.report_progress(SEARCH_PROGRESS_FRACTION * fraction);
    let LearnedSeries { series, training_tables } =
        learn_series(&context, merged_automata, report_progress).await?;
    report_progress(1.0);

    let max_state_count = context.settings.get_optional::<usize>(&STATES);
    let index = max_state_count.map_or(series.default_index, |count| series.find_index(count));
    let automaton = series.sizes[index].automaton.clone();
    let mut folds = corpus.calibration_folds();
    if let Some(fold) = corpus.model_selection_fold().filter(|fold| !folds.contains(fold)) {
        folds = vec![fold];
    }
    let tasks = folds.iter().map(|&fold| CalibrationTask { table: training_tables[index].clone(), fold });
    let probabilities = EventProbabilities::concatenate(context.run_round(tasks).await?);
    let held_out = (!folds.is_empty()).then(|| {
        context.summarize_held_out(&probabilities, &corpus.collect_held_out(&folds, context.workspace.seed()))
    });
    let settings =
        context.settings.clone().with(STATES.name, max_state_count.unwrap_or(automaton.state_count()));
    context.publish_model(LearnedModel {
        mixture: Mixture::from_automaton(MEMBER_LABEL, automaton),
        held_out,
        settings,
    });
    Ok(())
}
