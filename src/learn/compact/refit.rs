//! Fits a table that was found on one part of the corpus to another part: the whole corpus, or another fold's.

use crate::automaton::pfa::Automaton;
use crate::learn::compact::arc_moves::{Sweep, polish_arcs};
use crate::learn::compact::counted_automaton::CountedAutomaton;
use crate::learn::compact::counting::count_tables;
use crate::learn::compact::evidence::fit_concentration;
use crate::learn::compact::merges::{merge_best_pair, rank_merges};
use crate::learn::compact::prefix_tree::{PrefixTree, compute_node_count, subsample_strings};
use crate::learn::compact::search::{BestTables, MAX_EXCURSION, MAX_REFINEMENT_TRIALS, Search};
use crate::learn::compact::splits::split_best_state;
use crate::learn::compact::table::{SymbolColumns, TransitionTable};
use crate::learn::core::model_size::MAX_MEMBER_SIZE;
use crate::learn::core::task::Workspace;
use crate::learn::merge::fit::{PAPER_BETA, fit_bayes_merge_within};
use crate::random::{Random, stream};
use crate::sample::corpus::Corpus;
use crate::sample::split::Fold;

/// The search starts from at most this many states of the merged automaton.
pub const MAX_INITIAL_STATES: usize = 160;
/// In a corpus with a larger prefix tree, the held-out strings hardly change the best structure.
const MAX_POLISHED_NODES: usize = 80_000;
/// Only in a prefix tree with at most this many nodes is every arc examined again.
const MAX_SWEPT_NODES: usize = 20_000;
/// Only tables with at most this many states try to exchange one state for another.
const MAX_EXCHANGE_STATES: usize = 32;
const POLISHING_WORK_PER_NODE: u64 = 30;
/// A structure that was selected on the strings of a fold fits them too well, by about one nat for each arc. That is
/// negligible only if the prefix tree has this many nodes for each state.
const MIN_REUSE_NODES_PER_STATE: usize = 300;
const RELEARNING_WORK_PER_NODE: u64 = 600;
const MAX_RELEARNING_WORK: u64 = 3_000_000;

/// Returns the merged automaton from which the search starts. It is the same as the first candidate of `auto`.
pub fn fit_merged_automaton(corpus: &Corpus) -> Automaton {
    fit_bayes_merge_within(&corpus.without_overlap(), PAPER_BETA, MAX_MEMBER_SIZE)
}

/// Adapts `tables` to the whole corpus, if that is small. No size changes.
///
/// It redirects arcs, and tries one split followed by one merge, because a pattern such as a long run of one symbol can
/// deserve a state although it occurs only in a held-out string.
pub fn polish_tables(
    tables: &[TransitionTable],
    workspace: &Workspace,
    columns: &SymbolColumns,
    concentration: f64,
) -> Vec<TransitionTable> {
    let corpus = workspace.corpus().without_overlap();
    if compute_node_count(corpus.strings().iter()) > MAX_POLISHED_NODES {
        return tables.to_vec();
    }
    let tree = PrefixTree::new(&subsample_strings(corpus.strings(), MAX_POLISHED_NODES), columns);
    let max_state_count = tables.iter().map(|table| table.state_count).max().unwrap_or(0);
    let mut automaton = CountedAutomaton::new(&tree, concentration, max_state_count + 1);
    let polish_table = |table: &TransitionTable| {
        let mut random = Random::new(workspace.seed(), stream::COMPACT_REFIT);
        let work_limit =
            automaton.work + POLISHING_WORK_PER_NODE * (tree.nodes.len() + table.targets.len()) as u64;
        let mut best_table = (f64::MIN, table.clone());
        let mut record_table = |automaton: &CountedAutomaton| {
            if automaton.state_count() == table.state_count && automaton.score > best_table.0 {
                best_table = (automaton.score, automaton.to_table());
            }
        };
        automaton.load_table(table);
        if tree.nodes.len() <= MAX_SWEPT_NODES {
            Sweep::EXHAUSTIVE.run(&mut automaton, &mut random, work_limit);
            polish_arcs(&mut automaton, &mut random, work_limit);
        }
        record_table(&automaton);
        if table.state_count <= MAX_EXCHANGE_STATES && split_best_state(&mut automaton, 0.0, &mut random) {
            polish_arcs(&mut automaton, &mut random, work_limit);
            let candidates = rank_merges(&mut automaton, 0.0, &mut random);
            merge_best_pair(
                &mut automaton,
                &candidates,
                MAX_REFINEMENT_TRIALS,
                (0.0, &mut random),
                work_limit,
            );
            polish_arcs(&mut automaton, &mut random, work_limit);
            record_table(&automaton);
        }
        best_table.1
    };
    tables.iter().map(polish_table).collect()
}

/// Returns an automaton of the size of `table` that can be evaluated on `fold` without bias.
///
/// The search that found `table` saw every fold except the model-selection fold. If the corpus is small enough for
/// that to matter, a shorter search finds the structure again.
pub fn refit_table(table: &TransitionTable, workspace: &Workspace, fold: Fold) -> Automaton {
    let (split, columns) = (workspace.get_split(fold), SymbolColumns::from_corpus(workspace.corpus()));
    let max_node_count = MIN_REUSE_NODES_PER_STATE * table.state_count;
    let is_reusable = workspace.corpus().model_selection_fold() == Some(fold)
        || table.state_count == 1
        || compute_node_count(split.training.without_overlap().strings().iter()) > max_node_count;
    let table = match is_reusable {
        true => table.clone(),
        false => relearn_table(&split.training, &columns, table.state_count, workspace.seed()),
    };
    count_tables(&[table], split.training.strings(), &columns).remove(0)
}

fn relearn_table(corpus: &Corpus, columns: &SymbolColumns, size: usize, seed: u32) -> TransitionTable {
    let merged_automaton = fit_merged_automaton(corpus);
    let table = TransitionTable::from_automaton(&merged_automaton, columns, MAX_INITIAL_STATES);
    let tree = PrefixTree::new(&subsample_strings(corpus.without_overlap().strings(), usize::MAX), columns);
    let mut search = Search {
        automaton: CountedAutomaton::new(
            &tree,
            fit_concentration(&merged_automaton),
            table.state_count.max(size + MAX_EXCURSION),
        ),
        random: Random::new(seed, stream::COMPACT_REFIT),
        best_tables: BestTables::default(),
        max_work: (RELEARNING_WORK_PER_NODE * tree.nodes.len() as u64).min(MAX_RELEARNING_WORK),
    };
    search.automaton.load_table(&table);
    search.descend(size);
    search.ascend(size, false);
    search.refine(size..=size);
    search
        .best_tables
        .find_table(size)
        .expect("the descent recorded a table of at most `size` states")
        .clone()
}
