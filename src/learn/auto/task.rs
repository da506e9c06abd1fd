//! The task of an `auto` run: fit a merged automaton or an n-gram model, or continue a structure search.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::automaton::pfa::Automaton;
use crate::inference::event_probabilities::EventProbabilities;
use crate::learn::auto::search::StructureSearch;
use crate::learn::auto::strategy::SearchStrategy;
use crate::learn::compact::refit::refit_table;
use crate::learn::compact::table::TransitionTable;
use crate::learn::core::event::CandidateKind;
use crate::learn::core::model_size::{MAX_MEMBER_SIZE, MAX_MODEL_SIZE};
use crate::learn::core::task::{Task, Workspace};
use crate::learn::em::dense::DenseParameters;
use crate::learn::merge::fit::{PAPER_BETA, fit_bayes_merge_within};
use crate::learn::ngram::trie::NgramTrie;
use crate::sample::corpus::Corpus;
use crate::sample::split::{Fold, Split};

/// The n-gram orders to evaluate. The orders in each group share one trie.
const NGRAM_ORDER_GROUPS: [&[usize]; 4] = [&[1, 2, 3, 4], &[5, 6, 7], &[8, 10, 12], &[16, 24, 32]];

/// Trains on the corpus without `fold`. If `fold` is given, the resulting model is evaluated on it.
#[derive(Serialize, Deserialize)]
pub(crate) struct AutoTask {
    pub fold: Option<Fold>,
    pub kind: AutoTaskKind,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum AutoTaskKind {
    /// Bayesian merging at this β.
    Merge(f64),
    /// The compact automaton with this structure. The task must have a fold.
    Compact(TransitionTable),
    /// The n-gram model of this order, or of the highest lower order that stays within `MAX_MODEL_SIZE`.
    Ngram(usize),
    /// The n-gram model whose order has the best fit on the held-out fold, among those within `max_size`.
    BestNgram { max_size: u64 },
    Search {
        search: Box<StructureSearch>,
        work: u64,
        /// Whether to return the current model even if no cycle has produced a better one.
        force_output: bool,
    },
    /// Retrains the counts of a finished search on the training part of another fold.
    Retrain { search: Box<StructureSearch>, work: u64 },
}

/// How an automaton was fitted, with the data needed to refit it.
#[derive(Serialize, Deserialize)]
pub(crate) enum ModelSource {
    Merged(f64),
    Compact(TransitionTable),
    Ngram(usize),
    Counts(SearchStrategy, DenseParameters),
}

impl ModelSource {
    pub fn kind(&self) -> CandidateKind {
        match *self {
            ModelSource::Merged(PAPER_BETA) => CandidateKind::Merged,
            ModelSource::Merged(_) => CandidateKind::LowBetaMerged,
            ModelSource::Compact(_) => CandidateKind::Compact,
            ModelSource::Ngram(_) => CandidateKind::Ngram,
            ModelSource::Counts(strategy, _) => strategy.kind(),
        }
    }
}

/// A model that may become a member of the mixture.
#[derive(Serialize, Deserialize)]
pub(crate) struct CandidateModel {
    pub source: ModelSource,
    pub automaton: Arc<Automaton>,
    /// The probability of each held-out event. It is empty if the task had no fold.
    pub held_out_probabilities: EventProbabilities,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct AutoTaskOutput {
    pub model: Option<CandidateModel>,
    pub search: Option<Box<StructureSearch>>,
}

impl Task for AutoTask {
    const KIND: u8 = 3;
    type Output = AutoTaskOutput;

    fn run(self, workspace: &Workspace) -> Result<AutoTaskOutput> {
        let split = self.fold.map(|fold| workspace.get_split(fold));
        let split = split.as_deref();
        let corpus: &Corpus = split.map_or(workspace.corpus(), |split| &split.training);
        let model = match self.kind {
            AutoTaskKind::Merge(beta) => evaluate_model(
                ModelSource::Merged(beta),
                fit_bayes_merge_within(&corpus.without_overlap(), beta, MAX_MEMBER_SIZE),
                split,
            ),
            AutoTaskKind::Compact(table) => {
                let automaton =
                    refit_table(&table, workspace, self.fold.expect("a Compact task has a held-out fold"));
                evaluate_model(ModelSource::Compact(table), automaton, split)
            }
            AutoTaskKind::Ngram(order) => {
                let trie = NgramTrie::with_max_model_size(corpus, order, MAX_MODEL_SIZE);
                evaluate_model(ModelSource::Ngram(trie.order()), trie.to_kneser_ney(order), split)
            }
            AutoTaskKind::BestNgram { max_size } => {
                fit_best_ngram(split.expect("a BestNgram task has a held-out fold"), max_size)
            }
            AutoTaskKind::Retrain { mut search, work } => {
                search.retrain(corpus.strings(), work);
                let automaton = search.strategy.build_automaton(&search.counts);
                evaluate_model(ModelSource::Counts(search.strategy, search.counts), automaton, split)
            }
            AutoTaskKind::Search { mut search, work, force_output } => {
                let subsample = workspace.get_training_subsample(self.fold);
                // A refit has no held-out fold, and uses the whole corpus instead of the subsample.
                let strings = if split.is_some() { &subsample.strings } else { corpus.strings() };
                let counts = search.run_steps(&subsample, strings, work);
                let counts = counts.or_else(|| force_output.then(|| search.counts.clone()));
                let model = counts.map(|counts| {
                    let automaton = search.strategy.build_automaton(&counts);
                    evaluate_model(ModelSource::Counts(search.strategy, counts), automaton, split)
                });
                return Ok(AutoTaskOutput { model, search: Some(search) });
            }
        };
        Ok(AutoTaskOutput { model: Some(model), search: None })
    }
}

fn evaluate_model(source: ModelSource, automaton: Automaton, split: Option<&Split>) -> CandidateModel {
    let held_out_probabilities =
        split.map(|split| EventProbabilities::from_split(&automaton, split)).unwrap_or_default();
    CandidateModel { source, automaton: automaton.into(), held_out_probabilities }
}

/// Increases the order until the held-out fit stops improving or the model would exceed `max_size`, and returns the
/// best model.
fn fit_best_ngram(split: &Split, max_size: u64) -> CandidateModel {
    let mut best_candidate: Option<(f64, CandidateModel)> = None;
    let mut evaluated_order = 0;
    for orders in NGRAM_ORDER_GROUPS {
        let trie = NgramTrie::with_max_model_size(&split.training, orders[orders.len() - 1], max_size);
        for order in orders.iter().map(|&order| order.min(trie.order())) {
            if std::mem::replace(&mut evaluated_order, order) == order {
                break;
            }
            let candidate = evaluate_model(ModelSource::Ngram(order), trie.to_kneser_ney(order), Some(split));
            let bits = candidate.held_out_probabilities.total_bits(split.held_out.strings());
            match best_candidate {
                // Always continue past order 3: longer contexts can help even if a bigram is no better than a
                // unigram.
                Some((best_bits, model)) if bits >= best_bits && order > 3 => return model,
                Some((best_bits, _)) if bits >= best_bits => {}
                _ => best_candidate = Some((bits, candidate)),
            }
        }
        if !trie.is_complete() {
            break;
        }
    }
    best_candidate.expect("NGRAM_ORDER_GROUPS is not empty").1
}
