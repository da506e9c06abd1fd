//! The counts of one pair of states in a fold.

use std::cmp::Reverse;

use serde::Serialize;

use crate::Result;
use crate::automaton::pfa::State;
use crate::error::merge::MergeError;
use crate::sample::alphabet::Symbol;
use crate::view::merge_replay::replay::{MergeReplay, NamedState, ReplayCursor};

/// The maximum number of rows for symbols. If there are more symbols, the last row sums the least frequent.
const MAX_SYMBOL_ROWS: usize = 6;

/// One pair of a fold, just before its counts are added.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct FoldedPair {
    pub into: NamedState,
    pub from: NamedState,
    /// Each event's name and its counts in `into` and `from`. The last row has the visit counts.
    pub counts: Vec<(String, u64, u64)>,
}

impl MergeReplay {
    /// Returns the pair at `pair_index` in the fold of `step`, counted from 0.
    pub fn describe_folded_pair(&mut self, step: u32, pair_index: u32) -> Result<FoldedPair> {
        self.get_decision(step)?;
        self.seek(ReplayCursor { completed_step_count: step - 1, folded_pair_count: Some(pair_index) });
        let pair = *self.pending_pairs.last().ok_or(MergeError::PairOutOfRange { step, pair_index })?;
        let automaton = &self.merger.automaton;
        let get_count = |state, symbol| automaton.edge(state, symbol).map_or(0, |edge| edge.count);
        let edges = automaton.edges(pair.from).iter().chain(automaton.edges(pair.into));
        let mut symbols: Vec<Symbol> = edges.map(|edge| edge.symbol).collect();
        symbols.sort_by_key(|&symbol| {
            (Reverse((get_count(pair.from, symbol), get_count(pair.into, symbol))), symbol)
        });
        symbols.dedup();
        let omitted_symbols =
            if symbols.len() > MAX_SYMBOL_ROWS { symbols.split_off(MAX_SYMBOL_ROWS - 1) } else { Vec::new() };
        symbols.sort_unstable();
        let build_row = |name: &str, get_count: &dyn Fn(State) -> u64| {
            (name.to_string(), get_count(pair.into), get_count(pair.from))
        };
        let mut counts = vec![build_row("stop", &|state| automaton.stop_count(state))];
        counts.extend(symbols.iter().map(|&symbol| {
            build_row(self.corpus.alphabet().name(symbol), &|state| get_count(state, symbol))
        }));
        if !omitted_symbols.is_empty() {
            let sum_omitted = |state| omitted_symbols.iter().map(|&symbol| get_count(state, symbol)).sum();
            counts.push(build_row(&format!("{} more", omitted_symbols.len()), &sum_omitted));
        }
        counts.push(build_row("visits", &|state| automaton.visit_count(state)));
        Ok(FoldedPair { into: self.name_state(pair.into), from: self.name_state(pair.from), counts })
    }
}
