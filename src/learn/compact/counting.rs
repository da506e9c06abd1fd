//! Counts the events of a whole corpus in given transition tables.

use crate::automaton::pfa::{Automaton, State, StateWeights, Transition};
use crate::learn::compact::smoothing::build_smoothed_automaton;
use crate::learn::compact::table::{StateIndex, SymbolColumns, TransitionTable};
use crate::sample::alphabet::Symbol;
use crate::sample::corpus::Corpus;
use crate::sample::strings::Strings;

/// The number of tables that read each string together. Their lookups are independent, so the processor overlaps them.
const LANE_COUNT: usize = 4;

/// The counts of one table, with one column for each symbol and a last one for the stop.
#[derive(Default)]
struct EventCounts {
    targets: Vec<StateIndex>,
    counts: Vec<u64>,
}

impl EventCounts {
    fn new(table: &TransitionTable, columns: &SymbolColumns) -> Self {
        let column_targets = table.complete_targets();
        let mut targets = Vec::new();
        for state in 0..table.state_count {
            let row = &column_targets[state * columns.column_count..];
            targets
                .extend((0..columns.symbol_count()).map(|symbol| row[columns.get_column(symbol as Symbol)]));
            targets.push(0);
        }
        EventCounts { counts: vec![0; targets.len()], targets }
    }

    /// Builds the smoothed automaton of the visited states.
    fn build_automaton(&self, symbol_count: usize) -> Automaton {
        let (mut indices, mut rows) = (Vec::new(), Vec::new());
        for row in self.counts.chunks(symbol_count + 1).zip(self.targets.chunks(symbol_count + 1)) {
            indices.push(rows.len() as State);
            rows.extend(row.0.iter().any(|&count| count > 0).then_some(row));
        }
        let build_row = |(counts, targets): (&[u64], &[StateIndex])| {
            let transitions =
                (0..symbol_count).filter(|&symbol| counts[symbol] > 0).map(|symbol| Transition {
                    symbol: symbol as Symbol,
                    target: indices[usize::from(targets[symbol])],
                    weight: counts[symbol] as f64,
                });
            StateWeights { stop_weight: counts[symbol_count] as f64, transitions: transitions.collect() }
        };
        build_smoothed_automaton(symbol_count, rows.into_iter().map(build_row).collect())
    }
}

fn count_events<const N: usize>(lanes: &mut [EventCounts; N], strings: &Strings, symbol_count: usize) {
    for (string, count) in strings.iter() {
        let mut row_offsets = [0; N];
        for event in string.iter().map(|&symbol| usize::from(symbol)).chain([symbol_count]) {
            for (lane, offset) in lanes.iter_mut().zip(&mut row_offsets) {
                lane.counts[*offset + event] += count;
                *offset = usize::from(lane.targets[*offset + event]) * (symbol_count + 1);
            }
        }
    }
}

/// Returns the smoothed automaton of each of `tables`, with the counts of `strings`.
pub fn count_tables(
    tables: &[TransitionTable],
    strings: &Strings,
    columns: &SymbolColumns,
) -> Vec<Automaton> {
    let symbol_count = columns.symbol_count();
    let count_batch = |batch: &[TransitionTable]| {
        let mut lanes: Vec<EventCounts> =
            batch.iter().map(|table| EventCounts::new(table, columns)).collect();
        match lanes.first_chunk_mut::<LANE_COUNT>() {
            Some(full_batch) => count_events(full_batch, strings, symbol_count),
            None => lanes
                .iter_mut()
                .for_each(|lane| count_events(std::array::from_mut(lane), strings, symbol_count)),
        }
        lanes.into_iter().map(|lane| lane.build_automaton(symbol_count))
    };
    tables.chunks(LANE_COUNT).flat_map(count_batch).collect()
}

/// Returns the smoothed first-order Markov chain of `corpus`: an initial state, and one state for each symbol.
pub fn fit_markov_chain(corpus: &Corpus) -> Automaton {
    let symbol_count = corpus.alphabet().symbol_count();
    let mut rows = vec![StateWeights::default(); symbol_count + 1];
    let mut pair_counts = rustc_hash::FxHashMap::default();
    for (string, count) in corpus.strings().iter() {
        let mut state = 0;
        for &symbol in string {
            *pair_counts.entry((state, symbol)).or_insert(0) += count;
            state = State::from(symbol) + 1;
        }
        rows[state as usize].stop_weight += count as f64;
    }
    // `Automaton::new` sorts the transitions, so the order of the map has no effect.
    for ((state, symbol), count) in pair_counts {
        rows[state as usize].transitions.push(Transition {
            symbol,
            target: State::from(symbol) + 1,
            weight: count as f64,
        });
    }
    build_smoothed_automaton(symbol_count, rows)
}
