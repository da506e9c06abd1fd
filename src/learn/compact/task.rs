//! The tasks of the `compact` learner.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::automaton::compact_series::MarkovChainFit;
use crate::automaton::pfa::Automaton;
use crate::inference::event_probabilities::EventProbabilities;
use crate::learn::compact::counted_automaton::CountedAutomaton;
use crate::learn::compact::counting::{count_tables, fit_markov_chain};
use crate::learn::compact::prefix_tree::PrefixTree;
use crate::learn::compact::refit::{fit_merged_automaton, polish_tables, refit_table};
use crate::learn::compact::search::{BestTables, MAX_EXCURSION, Search};
use crate::learn::compact::table::{SymbolColumns, TransitionTable};
use crate::learn::core::task::{Task, Workspace};
use crate::random::{Random, stream};
use crate::sample::split::{Fold, Split};
use crate::sample::strings::Strings;

#[derive(Serialize, Deserialize)]
pub(crate) enum SearchKind {
    /// Merges the states of `table` until at most `min_size` remain.
    Descend { table: TransitionTable, min_size: usize },
    /// Splits the states of `table` while the evidence improves, up to `max_size`.
    Ascend { table: TransitionTable, max_size: usize },
    /// Improves those of `tables` that have `min_size` to `max_size` states.
    Refine { tables: BestTables, min_size: usize, max_size: usize },
}

/// Searches for tables on the prefix tree of `strings`.
#[derive(Serialize, Deserialize)]
pub(crate) struct SearchTask {
    pub kind: SearchKind,
    pub strings: Strings,
    pub concentration: f64,
    pub max_work: u64,
    /// The number of earlier search tasks in the run, which selects the random stream.
    pub index: u32,
}

impl Task for SearchTask {
    const KIND: u8 = 4;
    type Output = BestTables;

    fn run(self, workspace: &Workspace) -> Result<BestTables> {
        let tree = PrefixTree::new(&self.strings, &SymbolColumns::from_corpus(workspace.corpus()));
        let max_state_count = match &self.kind {
            SearchKind::Descend { table, .. } => table.state_count,
            SearchKind::Ascend { table, max_size } => table.state_count.max(*max_size),
            SearchKind::Refine { max_size, .. } => max_size + MAX_EXCURSION,
        };
        let mut search = Search {
            automaton: CountedAutomaton::new(&tree, self.concentration, max_state_count),
            random: Random::new(workspace.seed(), stream::FIRST_COMPACT_SEARCH + self.index),
            best_tables: BestTables::default(),
            max_work: self.max_work,
        };
        match self.kind {
            SearchKind::Descend { table, min_size } => {
                search.automaton.load_table(&table);
                search.descend(min_size);
            }
            SearchKind::Ascend { table, max_size } => {
                search.automaton.load_table(&table);
                search.ascend(max_size, true);
            }
            SearchKind::Refine { tables, min_size, max_size } => {
                search.best_tables = tables;
                search.refine(min_size..=max_size);
            }
        }
        Ok(search.best_tables)
    }
}

/// Runs Bayesian merging on the corpus without `fold`.
#[derive(Serialize, Deserialize)]
pub(crate) struct MergeTask {
    pub fold: Option<Fold>,
}

impl Task for MergeTask {
    const KIND: u8 = 5;
    type Output = Automaton;

    fn run(self, workspace: &Workspace) -> Result<Automaton> {
        Ok(workspace.with_training_corpus(self.fold, fit_merged_automaton))
    }
}

/// Evaluates `tables` on `fold`, and then fits them to the whole corpus.
#[derive(Serialize, Deserialize)]
pub(crate) struct FinishTask {
    pub tables: Vec<TransitionTable>,
    pub fold: Option<Fold>,
    pub concentration: f64,
    /// Whether to evaluate the first-order Markov chain as well.
    pub includes_markov_chain: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FinishOutput {
    /// For each table, its automaton on the whole corpus and its held-out bits per symbol.
    pub sizes: Vec<(Automaton, Option<f64>)>,
    pub markov_chain: Option<MarkovChainFit>,
}

pub(crate) fn compute_held_out_bits(automaton: &Automaton, split: &Split) -> f64 {
    EventProbabilities::from_split(automaton, split).bits_per_symbol(split.held_out.strings())
}

impl Task for FinishTask {
    const KIND: u8 = 6;
    type Output = FinishOutput;

    fn run(self, workspace: &Workspace) -> Result<FinishOutput> {
        let (corpus, split) = (workspace.corpus(), self.fold.map(|fold| workspace.get_split(fold)));
        let columns = SymbolColumns::from_corpus(corpus);
        let mut held_out_bits = split.iter().flat_map(|split| {
            let automata = count_tables(&self.tables, split.training.strings(), &columns);
            automata.into_iter().map(|automaton| compute_held_out_bits(&automaton, split))
        });
        let tables = polish_tables(&self.tables, workspace, &columns, self.concentration);
        let automata = count_tables(&tables, corpus.strings(), &columns);
        let sizes = automata.into_iter().map(|automaton| (automaton, held_out_bits.next())).collect();
        let markov_chain = self.includes_markov_chain.then(|| MarkovChainFit {
            state_count: columns.symbol_count() + 1,
            held_out_bits: split
                .as_ref()
                .map(|split| compute_held_out_bits(&fit_markov_chain(&split.training), split)),
        });
        Ok(FinishOutput { sizes, markov_chain })
    }
}

/// Evaluates one size on one calibration fold.
#[derive(Serialize, Deserialize)]
pub(crate) struct CalibrationTask {
    pub table: TransitionTable,
    pub fold: Fold,
}

impl Task for CalibrationTask {
    const KIND: u8 = 7;
    type Output = EventProbabilities;

    fn run(self, workspace: &Workspace) -> Result<EventProbabilities> {
        let automaton = refit_table(&self.table, workspace, self.fold);
        Ok(EventProbabilities::from_split(&automaton, &workspace.get_split(self.fold)))
    }
}
