//! The states and arcs of the `structure` setting.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::automaton::arc_list::{UnweightedEntry, parse_unweighted_arcs};
use crate::automaton::pfa::State;
use crate::error::merge::MergeError;
use crate::sample::alphabet::{Alphabet, Symbol};

/// An automaton without weights. States are numbered in the order of their first occurrence in the text.
pub(crate) struct Structure {
    pub state_count: usize,
    pub start_states: Vec<State>,
    /// The source, symbol and target of each arc, sorted and without duplicates.
    pub arcs: Vec<(State, Symbol, State)>,
}

impl Structure {
    /// Parses an arc list. An empty list denotes one state with a self-loop for every symbol.
    pub fn parse(text: &str, alphabet: &Alphabet) -> Result<Self, MergeError> {
        let mut states: FxHashMap<&str, State> = FxHashMap::default();
        let mut intern_state = |name| {
            let next_state = states.len() as State;
            *states.entry(name).or_insert(next_state)
        };
        let (mut start_states, mut arcs) = (Vec::new(), Vec::new());
        for entry in parse_unweighted_arcs(text, alphabet).map_err(MergeError::InvalidStructure)? {
            match entry {
                UnweightedEntry::Start(name) => start_states.push(intern_state(name)),
                UnweightedEntry::Arc { source, symbol, target } => {
                    arcs.push((intern_state(source), symbol, intern_state(target)));
                }
            }
        }
        if states.is_empty() {
            arcs.extend((0..alphabet.unknown_symbol()).map(|symbol| (0, symbol, 0)));
        }
        if start_states.is_empty() {
            start_states.push(0);
        }
        start_states.sort_unstable();
        start_states.dedup();
        arcs.sort_unstable();
        arcs.dedup();
        Ok(Structure { state_count: states.len().max(1), start_states, arcs })
    }

    pub fn is_deterministic(&self) -> bool {
        self.start_states.len() == 1
            && self.arcs.array_windows().all(|[arc, next]| (arc.0, arc.1) != (next.0, next.1))
    }

    /// Returns the indices in `arcs` of the arcs that leave `state` with `symbol`.
    pub fn find_arc_range(&self, state: State, symbol: Symbol) -> Range<usize> {
        let start = self.arcs.partition_point(|arc| (arc.0, arc.1) < (state, symbol));
        start..start + self.arcs[start..].iter().take_while(|arc| (arc.0, arc.1) == (state, symbol)).count()
    }
}
