//! Dense tables with a value for every arc and event. The values are expected counts or probabilities.

use serde::{Deserialize, Serialize};

use crate::learn::simd::vector::{
    Block, BlockTable, LANES, as_floats, as_floats_mut, block_count, sum_lanes,
};
use crate::random::Random;

/// How the probability of an arc is factorised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Parameterization {
    /// Pr(symbol | state) · Pr(target | state, symbol), which can represent any PFA.
    Free,
    /// Pr(symbol | state) · Pr(target | state), which is a hidden Markov model and has far fewer parameters.
    Tied,
}

impl Parameterization {
    /// Returns the class of the arcs that follow `event`. With `Free`, each symbol has its own class, and
    /// with `Tied`, all symbols share one. The last class belongs to the stop. It has a single row, which is
    /// the distribution of the next string's initial state.
    #[inline(always)]
    fn class_index(self, event: usize, symbol_count: usize) -> usize {
        if self == Parameterization::Tied { usize::from(event == symbol_count) } else { event }
    }

    pub fn class_count(self, symbol_count: usize) -> usize {
        self.class_index(symbol_count, symbol_count) + 1
    }

    /// Returns the number of cells, including padding, in [`DenseParameters`] of this size.
    pub fn cell_count(self, state_count: usize, symbol_count: usize) -> u64 {
        let row_count = self.class_index(symbol_count, symbol_count) as u64 * state_count as u64
            + symbol_count as u64
            + 2;
        row_count * (block_count(state_count) * LANES) as u64
    }
}

/// The pseudo-counts that are added to each cell of the arc table and of the event table.
#[derive(Clone, Copy, Debug)]
pub struct Prior {
    pub arc: f32,
    pub event: f32,
}

impl Prior {
    /// A negligible prior, which only prevents division by zero.
    pub const NONE: Prior = Prior { arc: 1e-9, event: 1e-9 };
}

/// An expected count or a probability for each arc and each event of an automaton.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DenseParameters {
    pub state_count: usize,
    pub symbol_count: usize,
    pub parameterization: Parameterization,
    /// One row per class and source state, and one column per target state.
    pub arcs: BlockTable,
    /// One row per event, with the stop last, and one column per state.
    pub events: BlockTable,
}

impl DenseParameters {
    pub fn zero(
        state_count: usize,
        symbol_count: usize,
        parameterization: Parameterization,
    ) -> DenseParameters {
        let arcs = BlockTable::filled(
            (parameterization.class_count(symbol_count) - 1) * state_count + 1,
            state_count,
            0.0,
        );
        DenseParameters {
            state_count,
            symbol_count,
            parameterization,
            arcs,
            events: BlockTable::filled(symbol_count + 1, state_count, 0.0),
        }
    }

    /// Creates random initial counts for EM. Each table sums to approximately `event_count`.
    pub fn random(
        state_count: usize,
        symbol_count: usize,
        parameterization: Parameterization,
        event_count: f32,
        random: &mut Random,
    ) -> DenseParameters {
        let mut counts = DenseParameters::zero(state_count, symbol_count, parameterization);
        let arc_row_count = counts.first_row(symbol_count) + 1;
        for (table, row_count) in [(&mut counts.arcs, arc_row_count), (&mut counts.events, symbol_count + 1)]
        {
            let scale = 3.0 * event_count / (row_count * state_count) as f32;
            for row in 0..row_count {
                let cells = &mut as_floats_mut(table.row_mut(row))[..state_count];
                cells.fill_with(|| scale * (0.01 + random.next_f32() * random.next_f32()));
            }
        }
        counts
    }

    /// Returns the size of the tables in SIMD blocks. One block operation is the unit of work.
    pub fn block_count(&self) -> usize {
        self.parameterization.cell_count(self.state_count, self.symbol_count) as usize / LANES
    }

    /// Returns the index in `arcs` of the first row for `event`. The row of source state `i` is `i` rows
    /// later.
    #[inline(always)]
    pub fn first_row(&self, event: usize) -> usize {
        self.parameterization.class_index(event, self.symbol_count) * self.state_count
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        self.arcs.blocks_mut().iter_mut().chain(self.events.blocks_mut())
    }

    /// Returns these counts plus the pseudo-counts of `prior`.
    pub fn with_prior(&self, prior: Prior) -> DenseParameters {
        let mut sum = DenseParameters {
            arcs: BlockTable::filled(self.first_row(self.symbol_count) + 1, self.state_count, prior.arc),
            events: BlockTable::filled(self.symbol_count + 1, self.state_count, prior.event),
            ..*self
        };
        sum.add_counts(self);
        sum
    }

    pub fn add_counts(&mut self, other: &DenseParameters) {
        let other_blocks = other.arcs.rows_from(0).iter().chain(other.events.rows_from(0));
        self.blocks_mut().zip(other_blocks).for_each(|(block, other)| *block += *other);
    }

    /// Returns the visit count of each state, which is the sum of its event counts.
    pub fn sum_visits(&self) -> Vec<f32> {
        let mut visits = BlockTable::filled(1, self.state_count, 0.0);
        for event in 0..=self.symbol_count {
            visits.row_mut(0).iter_mut().zip(self.events.row(event)).for_each(|(sum, block)| *sum += *block);
        }
        as_floats(visits.row(0))[..self.state_count].to_vec()
    }

    /// Overwrites `self` with the probabilities estimated from `counts` and `prior` (the M step).
    pub fn estimate_probabilities(&mut self, counts: &DenseParameters, prior: Prior) {
        let state_mask = BlockTable::filled(1, self.state_count, 1.0);
        for row in 0..=self.first_row(self.symbol_count) {
            let mut sum = Block::ZERO;
            let blocks = self.arcs.row_mut(row);
            for ((block, count), mask) in blocks.iter_mut().zip(counts.arcs.row(row)).zip(state_mask.row(0)) {
                *block = *count + *mask * Block::splat(prior.arc);
                sum += *block;
            }
            let inverse_sum = Block::splat(1.0 / sum_lanes(sum));
            blocks.iter_mut().for_each(|block| *block *= inverse_sum);
        }
        let prior_total = prior.event * (self.symbol_count + 1) as f32;
        let inverses: Vec<f32> =
            counts.sum_visits().iter().map(|visits| 1.0 / (visits + prior_total)).collect();
        for event in 0..=self.symbol_count {
            let cells =
                as_floats_mut(self.events.row_mut(event)).iter_mut().zip(as_floats(counts.events.row(event)));
            cells.zip(&inverses).for_each(|((cell, count), inverse)| *cell = (count + prior.event) * inverse);
        }
    }
}
