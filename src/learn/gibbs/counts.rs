//! The counts C(i, a, j) of a chain, stored so that the weights of one resampling step are the elementwise
//! product of three rows.

use crate::automaton::pfa::{Automaton, Smoothing, State, StateWeights, Transition};
use crate::learn::core::score::CountScore;
use crate::learn::simd::vector::{Block, LANES, as_floats_mut, block_count};
use crate::sample::alphabet::Symbol;

/// The evidence terms are precomputed for counts up to this value, which covers most arcs.
const MAX_TABULATED_COUNT: u64 = 64;

/// Identifies an arc. The hidden states are `0..state_count`, and the additional start state is
/// `state_count`. A stop is represented as an arc into state 0 on the symbol `symbol_count`.
#[derive(Clone, Copy, PartialEq)]
pub struct ArcKey {
    pub from: usize,
    pub symbol: usize,
    pub to: usize,
}

/// Integer counts, with float tables derived from them. Each float is recomputed from its integer count on
/// every update, so rounding errors do not accumulate.
pub struct ChainCounts {
    pub state_count: usize,
    pub symbol_count: usize,
    pub beta: f32,
    /// The sum of the prior's pseudo-counts over all arcs and the stop of one state.
    pub prior_total: f32,
    /// The arc counts, with one row per symbol and source state, and one column per target state.
    arcs: Vec<u32>,
    visits: Vec<u32>,
    /// `arcs` plus β. The start state's column is 0, so that column of the other tables has no effect on
    /// products.
    forward: Vec<Block>,
    /// The transpose of `forward`, with one row per symbol and target state, and one column per source state.
    backward: Vec<Block>,
    /// `1 / (visits + prior_total)` for each state.
    inverse_totals: Vec<Block>,
}

/// Returns the number of blocks in a row, which has an additional column for the start state.
pub fn row_block_count(state_count: usize) -> usize {
    block_count(state_count + 1)
}

impl ChainCounts {
    pub fn new(state_count: usize, symbol_count: usize, beta: f64) -> ChainCounts {
        let row_count = (symbol_count + 1) * (state_count + 1);
        let prior_total = (beta * (symbol_count * state_count + 1) as f64) as f32;
        let create_row = |value| {
            let mut row = vec![Block::ZERO; row_block_count(state_count)];
            as_floats_mut(&mut row)[..state_count].fill(value);
            row
        };
        ChainCounts {
            state_count,
            symbol_count,
            beta: beta as f32,
            prior_total,
            arcs: vec![0; row_count * row_block_count(state_count) * LANES],
            visits: vec![0; state_count + 1],
            forward: create_row(beta as f32).repeat(row_count),
            backward: create_row(beta as f32).repeat(row_count),
            inverse_totals: create_row(1.0 / prior_total),
        }
    }

    /// Returns the total size of the three arc tables, each of which has 4 bytes per cell.
    pub fn byte_count(state_count: usize, symbol_count: usize) -> u64 {
        12 * (symbol_count as u64 + 1) * ((state_count + 1) * row_block_count(state_count) * LANES) as u64
    }

    /// Returns the index of the first block of the row for `symbol` and `state`.
    #[inline(always)]
    fn row_offset(&self, symbol: usize, state: usize) -> usize {
        (symbol * (self.state_count + 1) + state) * row_block_count(self.state_count)
    }

    /// Returns the weights of the arcs from `from` on `symbol`, indexed by target, followed by all later
    /// rows.
    #[inline(always)]
    pub fn forward(&self, from: usize, symbol: usize) -> &[Block] {
        &self.forward[self.row_offset(symbol, from)..]
    }

    /// Returns the weights of the arcs into `to` on `symbol`, indexed by source, followed by all later rows.
    #[inline(always)]
    pub fn backward(&self, symbol: usize, to: usize) -> &[Block] {
        &self.backward[self.row_offset(symbol, to)..]
    }

    #[inline(always)]
    pub fn inverse_totals(&self) -> &[Block] {
        &self.inverse_totals
    }

    #[inline(always)]
    pub fn arc_count(&self, arc: ArcKey) -> u32 {
        self.arcs[self.row_offset(arc.symbol, arc.from) * LANES + arc.to]
    }

    #[inline(always)]
    pub fn visit_count(&self, state: usize) -> u32 {
        self.visits[state]
    }

    #[inline(always)]
    pub fn add_arc(&mut self, arc: ArcKey, change: i32) {
        let by_target = self.row_offset(arc.symbol, arc.from) * LANES + arc.to;
        let by_source = self.row_offset(arc.symbol, arc.to) * LANES + arc.from;
        let count = &mut self.arcs[by_target];
        *count = count.wrapping_add_signed(change);
        let weight = count_to_f32(*count) + self.beta;
        as_floats_mut(&mut self.forward)[by_target] = weight;
        as_floats_mut(&mut self.backward)[by_source] = weight;
    }

    #[inline(always)]
    pub fn add_visit(&mut self, state: usize, change: i32) {
        self.visits[state] = self.visits[state].wrapping_add_signed(change);
        as_floats_mut(&mut self.inverse_totals)[state] =
            1.0 / (count_to_f32(self.visits[state]) + self.prior_total);
    }

    /// Returns ln Pr(a, z), with the arc probabilities integrated out (equation 2 of the paper).
    pub fn log_evidence(&self) -> f64 {
        // Each pair of a symbol and a target is a separate outcome of the Dirichlet distribution.
        let evidence =
            CountScore::evidence(self.beta.into(), self.symbol_count * self.state_count, MAX_TABULATED_COUNT);
        let score_state = |from| {
            let arcs = (0..=self.symbol_count).flat_map(|symbol| self.arcs_from(from, symbol));
            evidence.score_counts(arcs.filter(|&&count| count > 0).map(|&count| count.into()))
        };
        (0..=self.state_count).map(score_state).sum()
    }

    /// Returns the counts of the arcs from `from` on `symbol`, indexed by target.
    fn arcs_from(&self, from: usize, symbol: usize) -> &[u32] {
        &self.arcs[self.row_offset(symbol, from) * LANES..][..self.state_count]
    }

    /// Returns the exponential of the entropy of the hidden states' visit distribution.
    pub fn effective_state_count(&self) -> f64 {
        let visits = self.visits[..self.state_count]
            .iter()
            .filter(|&&visits| visits > 0)
            .map(|&visits| f64::from(visits));
        let total: f64 = visits.clone().sum();
        libm::exp(-visits.map(|visits| visits / total * libm::log(visits / total)).sum::<f64>())
    }

    /// Converts `state` to its index in [`ChainCounts::to_automaton`], where the start state is 0.
    pub fn to_automaton_state(&self, state: usize) -> State {
        ((state + 1) % (self.state_count + 1)) as State
    }

    /// Builds the posterior predictive automaton of these counts. If `allows_unknown` is true, each state
    /// also gives the pseudo-count `beta` to unknown symbols.
    pub fn to_automaton(&self, beta: f64, allows_unknown: bool) -> Automaton {
        let rows = [self.state_count].into_iter().chain(0..self.state_count).map(|from| {
            let mut transitions = Vec::new();
            for symbol in 0..self.symbol_count {
                let counts = self.arcs_from(from, symbol);
                transitions.extend((1..).zip(counts).filter(|(_, count)| **count > 0).map(
                    |(target, &count)| Transition { symbol: symbol as Symbol, target, weight: count.into() },
                ));
            }
            StateWeights { stop_weight: self.arcs_from(from, self.symbol_count)[0].into(), transitions }
        });
        Automaton::new(self.symbol_count, rows, Smoothing::Dirichlet { beta, unknown: allows_unknown })
    }
}

/// Converts through `i32`, which is one instruction on every target. Every count fits in 31 bits.
#[inline(always)]
pub fn count_to_f32(count: u32) -> f32 {
    count as i32 as f32
}
