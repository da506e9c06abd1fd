//! The structure of a deterministic automaton, as a dense table with one column for each symbol.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::automaton::pfa::{Automaton, State};
use crate::sample::alphabet::Symbol;
use crate::sample::corpus::Corpus;

/// The index of a state in a table.
pub type StateIndex = u8;
/// The target of an arc that no string uses.
pub const NO_TARGET: StateIndex = StateIndex::MAX;
/// In a larger alphabet, the least frequent symbols share the last column.
const MAX_COLUMNS: usize = 1024;

/// Maps each symbol to its column. Symbols that share a column have the same target in every state.
pub struct SymbolColumns {
    columns: Vec<u16>,
    pub column_count: usize,
}

impl SymbolColumns {
    /// `corpus` must be the whole corpus of the run, so that every task uses the same columns.
    pub fn from_corpus(corpus: &Corpus) -> Self {
        let symbol_count = corpus.alphabet().symbol_count();
        let mut columns: Vec<u16> = (0..symbol_count).map(|symbol| symbol as u16).collect();
        if symbol_count > MAX_COLUMNS {
            let mut counts = vec![0; symbol_count];
            for (string, count) in corpus.strings().iter() {
                string.iter().for_each(|&symbol| counts[usize::from(symbol)] += count);
            }
            let mut symbols: Vec<usize> = (0..symbol_count).collect();
            symbols.sort_by_key(|&symbol| Reverse(counts[symbol]));
            for (rank, symbol) in symbols.into_iter().enumerate() {
                columns[symbol] = rank.min(MAX_COLUMNS - 1) as u16;
            }
        }
        SymbolColumns { columns, column_count: symbol_count.min(MAX_COLUMNS) }
    }

    pub fn symbol_count(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    pub fn get_column(&self, symbol: Symbol) -> usize {
        self.columns[usize::from(symbol)].into()
    }
}

/// The target of each state and column. State 0 is the initial state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TransitionTable {
    pub state_count: usize,
    /// The targets in row-major order.
    pub targets: Vec<StateIndex>,
}

impl TransitionTable {
    pub fn with_one_state(column_count: usize) -> Self {
        TransitionTable { state_count: 1, targets: vec![0; column_count] }
    }

    /// Returns the structure of the `max_state_count` most visited states of the deterministic `automaton`.
    pub fn from_automaton(automaton: &Automaton, columns: &SymbolColumns, max_state_count: usize) -> Self {
        let mut states = automaton.rank_states_by_visits();
        states.sort_by_key(|&state| state != 0);
        states.truncate(max_state_count);
        let mut indices = vec![NO_TARGET; automaton.total_state_count()];
        (0..).zip(&states).for_each(|(index, &state)| indices[state as usize] = index);
        let build_row = |&state: &State| {
            let mut row = vec![NO_TARGET; columns.column_count];
            for transition in automaton.transitions(state) {
                row[columns.get_column(transition.symbol)] = indices[transition.target as usize];
            }
            row
        };
        TransitionTable { state_count: states.len(), targets: states.iter().flat_map(build_row).collect() }
    }

    /// Returns the targets with every `NO_TARGET` replaced by the most common target in its column, which is also
    /// where the smoothing leads. If the column has no target, the arc becomes a self-loop.
    pub fn complete_targets(&self) -> Vec<StateIndex> {
        let (column_count, mut targets) = (self.targets.len() / self.state_count, self.targets.clone());
        let mut counts = vec![0u8; self.state_count];
        for column in 0..column_count {
            counts.fill(0);
            let cells = (0..self.state_count).map(|state| (state, state * column_count + column));
            for (_, cell) in cells.clone().filter(|&(_, cell)| targets[cell] != NO_TARGET) {
                counts[usize::from(targets[cell])] += 1;
            }
            let used_targets = (0..self.state_count).filter(|&target| counts[target] > 0);
            let default_target = used_targets.min_by_key(|&target| Reverse(counts[target]));
            for (state, cell) in cells {
                if targets[cell] == NO_TARGET {
                    targets[cell] = default_target.unwrap_or(state) as StateIndex;
                }
            }
        }
        targets
    }
}
