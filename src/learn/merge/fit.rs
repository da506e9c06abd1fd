//! The entry points that run state merging on a corpus.

use std::any::Any;
use std::borrow::Cow;

use crate::Result;
use crate::automaton::pfa::Automaton;
use crate::formatting::format_integer;
use crate::learn::core::learner::{DirectMethod, Fitter};
use crate::learn::core::model_size::check_model_size;
use crate::learn::core::settings::Settings;
use crate::learn::merge::criterion::{CriterionFactory, MergeFitter};
use crate::learn::merge::estimate::{collect_rows, estimate_automaton};
use crate::learn::merge::evidence::EvidenceCriterion;
use crate::learn::merge::options::{
    BlueOrder, MergeOptions, RareStatePolicy, RedSelection, ShortcutMode, get_fraction_delta,
};
use crate::learn::merge::outliers::truncate_outliers;
use crate::learn::merge::red_blue::RedBlueMerger;
use crate::sample::corpus::Corpus;

/// The Dirichlet prior β that the paper uses for Bayesian merging.
pub(crate) const PAPER_BETA: f64 = 0.5;

/// Runs Bayesian merging with its default settings, including smoothing. States are numbered in order of
/// promotion, followed by one fallback state.
pub fn fit_bayes_merge(corpus: &Corpus, beta: f64) -> Automaton {
    fit_bayes_merge_within(corpus, beta, u64::MAX)
}

/// Like [`fit_bayes_merge`], but raises t₀ until the automaton has one state or its size is at most `max_size`.
pub(crate) fn fit_bayes_merge_within(corpus: &Corpus, beta: f64, max_size: u64) -> Automaton {
    let corpus = truncate_outliers(corpus);
    let mut options = MergeOptions {
        t0: 0,
        blue_order: BlueOrder::Frequent,
        red_selection: RedSelection::Best,
        rare_state_policy: RareStatePolicy::Fold,
        shortcuts: ShortcutMode::Auto,
        overrules: Default::default(),
    };
    loop {
        let mut merger =
            RedBlueMerger::new(&corpus, Box::new(EvidenceCriterion::new(&corpus, beta)), options.clone());
        merger.run_to_completion();
        if merger.reds().len() == 1 || compute_size(&merger, &corpus, true) <= max_size {
            let rows = collect_rows(&merger.automaton, merger.reds());
            return estimate_automaton(corpus.alphabet().symbol_count(), rows, true, None);
        }
        options.t0 = (4 * options.t0).max(16);
    }
}

/// Returns an upper bound on the size of the automaton of a finished `merger`, without building it.
fn compute_size(merger: &RedBlueMerger, corpus: &Corpus, is_smoothed: bool) -> u64 {
    let states = merger.automaton.find_reachable_states(merger.reds());
    let edge_count: usize = states.iter().map(|&state| merger.automaton.edges(state).len()).sum();
    let fallback_size = if is_smoothed { 1 + corpus.alphabet().symbol_count() } else { 0 };
    (states.len() + edge_count + fallback_size) as u64
}

impl MergeFitter {
    /// Returns the fitter of `method` if it merges states.
    pub(crate) fn from_method(method: &DirectMethod) -> Option<&'static MergeFitter> {
        (method.fitter as &dyn Any).downcast_ref()
    }
}

impl Fitter for MergeFitter {
    fn fit(&self, corpus: &Corpus, settings: &Settings) -> Result<Automaton> {
        let (mut merger, corpus) = start_merging(self.0, corpus, settings)?;
        merger.run_to_completion();
        check_model_size(compute_size(&merger, &corpus, settings.is_smoothing_enabled()))?;
        let rows = collect_rows(&merger.automaton, merger.reds());
        Ok(estimate_automaton(
            corpus.alphabet().symbol_count(),
            rows,
            settings.is_smoothing_enabled(),
            get_fraction_delta(settings),
        ))
    }
}

/// Returns the merger before its first step, and the corpus from which its prefix tree was built.
pub(crate) fn start_merging<'a>(
    create_criterion: CriterionFactory,
    corpus: &'a Corpus,
    settings: &Settings,
) -> Result<(RedBlueMerger, Cow<'a, Corpus>)> {
    let options = MergeOptions::from_settings(settings)?;
    let corpus = prepare_corpus(corpus, settings)?;
    Ok((RedBlueMerger::new(&corpus, create_criterion(&corpus, settings)?, options), corpus))
}

/// Returns the corpus to count, without overlapping windows and with its outliers truncated, if the settings allow it.
fn prepare_corpus<'a>(corpus: &'a Corpus, settings: &Settings) -> Result<Cow<'a, Corpus>> {
    // Without smoothing, a truncated string could get probability zero. `rare=keep` preserves whole strings.
    let should_truncate = settings.is_smoothing_enabled()
        && MergeOptions::from_settings(settings)?.rare_state_policy != RareStatePolicy::Keep;
    Ok(match corpus.windowing() {
        _ if !should_truncate => Cow::Borrowed(corpus),
        Some(windowing) if windowing.overlapping_window_count() > 0 => corpus.without_overlap(),
        _ => truncate_outliers(corpus),
    })
}

/// Returns a notice for the user if windows are omitted or outliers are truncated under these settings.
pub(crate) fn describe_truncation(corpus: &Corpus, settings: &Settings) -> Result<Option<String>> {
    let counted_corpus = prepare_corpus(corpus, settings)?;
    let [string_count, counted_count] =
        [corpus, &counted_corpus].map(|corpus| corpus.strings().total_string_count());
    if counted_count < string_count {
        return Ok(Some(format!(
            "The tests of state merging assume independent strings, so only {} of the {} windows, which do not \
             overlap, were counted.",
            format_integer(counted_count),
            format_integer(string_count)
        )));
    }
    let truncated_count = corpus.strings().total_event_count() - counted_corpus.strings().total_event_count();
    Ok((truncated_count > 0).then(|| {
        format!(
            "A few strings are so long that they would dominate the counts, so their last {} symbols were \
             not counted. To count them, set “Rare states” (rare) to keep.",
            format_integer(truncated_count)
        )
    }))
}
