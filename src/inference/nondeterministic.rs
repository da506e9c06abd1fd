//! Tables for the forward algorithm on a non-deterministic automaton. Each step multiplies a vector of state
//! probabilities by the transition matrix of one symbol.
//!
//! A matrix is stored as a list of its non-zero entries or, if there are many, as dense tiles for SIMD. A Dirichlet
//! prior is the same for all transitions of a state, so it is added separately and the matrices stay sparse.

use wide::f64x2;

use crate::automaton::pfa::{Automaton, State, Transition};
use crate::sample::alphabet::Symbol;

/// The number of target states whose sums are kept in registers during the loop over the source states.
const TILE_WIDTH: usize = 8;
/// The approximate cost of one sparse entry, relative to one cell of a dense matrix.
const SPARSE_COST_RATIO: u64 = 5;

type Tile = [f64x2; TILE_WIDTH / 2];

#[derive(Clone, Copy)]
struct SparseEntry {
    probability: f64,
    source: State,
    target: State,
}

enum Matrix {
    Sparse(Vec<SparseEntry>),
    /// For each group of `TILE_WIDTH` target states, one tile per source state.
    Dense(Vec<Tile>),
}

/// The transitions on one symbol.
struct SymbolBlock {
    symbol: Symbol,
    matrix: Matrix,
    emissions: Vec<Emission>,
}

/// The probability that `source` emits a block's symbol, summed over all targets.
struct Emission {
    probability: f64,
    source: State,
    /// The index of the first entry of `source` in a sparse matrix.
    first_entry_index: u32,
    entry_count: u32,
}

pub(crate) struct NondeterministicTables {
    state_count: usize,
    unknown_symbol: Symbol,
    blocks: Vec<SymbolBlock>,
    stop_probabilities: Vec<f64>,
    /// For each state, its symbols and their probabilities, excluding the prior.
    emissions_by_state: Vec<Vec<(Symbol, f64)>>,
    /// For each state, the probability that the prior adds to each transition. It is empty without a prior.
    priors: Vec<f64>,
    /// The prior of the unknown symbol divided by the prior of any other symbol.
    unknown_prior_ratio: f64,
}

impl NondeterministicTables {
    pub fn new(automaton: &Automaton) -> Self {
        let state_count = automaton.total_state_count();
        let (beta, unknown_symbol) = (automaton.stop_prior(), automaton.symbol_count() as Symbol);
        let unknown_prior_ratio =
            if beta > 0.0 { automaton.transition_prior(unknown_symbol) / beta } else { 0.0 };
        let (mut entries, mut stop_probabilities, mut priors) = (Vec::new(), Vec::new(), Vec::new());
        let mut emissions_by_state = Vec::with_capacity(state_count);
        for source in 0..state_count as State {
            let (transitions, total_weight) = (automaton.transitions(source), automaton.total_weight(source));
            let sum_over_targets = |group: &[Transition]| {
                (group[0].symbol, group.iter().map(|transition| transition.weight / total_weight).sum())
            };
            let groups = transitions.chunk_by(|left, right| left.symbol == right.symbol);
            emissions_by_state.push(groups.map(sum_over_targets).collect());
            stop_probabilities.push((automaton.stop_weight(source) + beta) / total_weight);
            priors.extend((beta > 0.0).then_some(beta / total_weight));
            for &Transition { symbol, target, weight } in transitions {
                entries.push((symbol, SparseEntry { probability: weight / total_weight, source, target }));
            }
        }
        entries.sort_by_key(|&(symbol, _)| symbol);
        let build_block = |group: &[(Symbol, SparseEntry)]| {
            SymbolBlock::new(group[0].0, group.iter().map(|&(_, entry)| entry).collect(), state_count)
        };
        let blocks = entries.chunk_by(|left, right| left.0 == right.0).map(build_block).collect();
        NondeterministicTables {
            state_count,
            unknown_symbol,
            blocks,
            stop_probabilities,
            emissions_by_state,
            priors,
            unknown_prior_ratio,
        }
    }

    /// Returns the length of a vector of state probabilities, which is a multiple of `TILE_WIDTH`.
    pub fn padded_state_count(&self) -> usize {
        self.state_count.next_multiple_of(TILE_WIDTH)
    }

    fn find_block(&self, symbol: Symbol) -> Option<&SymbolBlock> {
        // Most automata have transitions on every symbol, in which case the symbol is its own index.
        if let Some(block) = self.blocks.get(usize::from(symbol)).filter(|block| block.symbol == symbol) {
            return Some(block);
        }
        let index = self.blocks.binary_search_by_key(&symbol, |block| block.symbol).ok()?;
        Some(&self.blocks[index])
    }

    /// Returns the probability mass that the prior sends to each target on `symbol`, given the state probabilities
    /// `masses`.
    fn prior_probability(&self, masses: &[f64], symbol: Symbol) -> f64 {
        let ratio = if symbol == self.unknown_symbol { self.unknown_prior_ratio } else { 1.0 };
        dot_product(&self.priors, masses) * ratio
    }

    /// Writes the normalized state probabilities after `symbol` to `to`, and returns the probability of `symbol`
    /// given the state probabilities `from`.
    pub fn step(&self, from: &[f64], symbol: Symbol, to: &mut [f64]) -> f64 {
        to.fill(0.0);
        let block = self.find_block(symbol);
        if let (Some(SymbolBlock { matrix: Matrix::Sparse(entries), emissions, .. }), []) =
            (block, &self.priors[..])
        {
            return step_active_states(from, entries, emissions, to);
        }
        to[1..self.state_count].fill(self.prior_probability(from, symbol));
        match block.map(|block| &block.matrix) {
            Some(Matrix::Sparse(entries)) => {
                for entry in entries {
                    to[entry.target as usize] += from[entry.source as usize] * entry.probability;
                }
            }
            Some(Matrix::Dense(tiles)) => add_dense_product(from, tiles.chunks_exact(self.state_count), to),
            None => {}
        }
        let mut lanes = [0.0; TILE_WIDTH];
        for tile in to.as_chunks::<TILE_WIDTH>().0 {
            lanes = std::array::from_fn(|lane| lanes[lane] + tile[lane]);
        }
        let probability: f64 = lanes.iter().sum();
        if probability < f64::MIN_POSITIVE {
            return 0.0;
        }
        let scale = 1.0 / probability;
        to.iter_mut().for_each(|mass| *mass *= scale);
        probability
    }

    pub fn stop_probability(&self, masses: &[f64]) -> f64 {
        dot_product(&self.stop_probabilities, masses)
    }

    /// Adds `weight` times the probability of each symbol, given the state probabilities `masses`, to
    /// `probabilities`, whose last element is the unknown symbol.
    pub fn add_symbol_probabilities(&self, masses: &[f64], weight: f64, probabilities: &mut [f64]) {
        let prior = weight * dot_product(&self.priors, masses) * (self.state_count - 1) as f64;
        let (known_probabilities, unknown_probabilities) =
            probabilities.split_at_mut(usize::from(self.unknown_symbol));
        known_probabilities.iter_mut().for_each(|probability| *probability += prior);
        unknown_probabilities[0] += prior * self.unknown_prior_ratio;
        for (emissions, &mass) in self.emissions_by_state.iter().zip(masses).filter(|&(_, &mass)| mass > 0.0)
        {
            for &(symbol, probability) in emissions {
                probabilities[usize::from(symbol)] += weight * mass * probability;
            }
        }
    }
}

impl SymbolBlock {
    /// `entries` must be sorted by source.
    fn new(symbol: Symbol, entries: Vec<SparseEntry>, state_count: usize) -> SymbolBlock {
        let mut end_index = 0;
        let build_emission = |group: &[SparseEntry]| {
            let (first_entry_index, entry_count) = (end_index, group.len() as u32);
            end_index += entry_count;
            let probability = group.iter().map(|entry| entry.probability).sum();
            Emission { probability, source: group[0].source, first_entry_index, entry_count }
        };
        let emissions =
            entries.chunk_by(|left, right| left.source == right.source).map(build_emission).collect();
        let tile_count = state_count.div_ceil(TILE_WIDTH);
        if entries.len() as u64 * SPARSE_COST_RATIO < state_count as u64 * (tile_count * TILE_WIDTH) as u64 {
            return SymbolBlock { symbol, matrix: Matrix::Sparse(entries), emissions };
        }
        let mut tiles = vec![Tile::default(); tile_count * state_count];
        for SparseEntry { probability, source, target } in entries {
            let tile = &mut tiles[target as usize / TILE_WIDTH * state_count + source as usize];
            bytemuck::cast_mut::<Tile, [f64; TILE_WIDTH]>(tile)[target as usize % TILE_WIDTH] = probability;
        }
        SymbolBlock { symbol, matrix: Matrix::Dense(tiles), emissions }
    }
}

/// The step for a sparse matrix without a prior. Few states then have a positive probability, so only their
/// transitions are visited.
fn step_active_states(from: &[f64], entries: &[SparseEntry], emissions: &[Emission], to: &mut [f64]) -> f64 {
    let probability = emissions
        .iter()
        .fold(0.0, |sum, emission| sum + from[emission.source as usize] * emission.probability);
    if probability < f64::MIN_POSITIVE {
        return 0.0;
    }
    let scale = 1.0 / probability;
    for group in emissions.chunks(u64::BITS as usize) {
        // A branch on each source would often be mispredicted, so the active sources are collected in a bit mask.
        let is_active = |emission: &Emission| from[emission.source as usize] > 0.0;
        let mut active_mask =
            group.iter().rfold(0, |mask, emission| mask << 1 | u64::from(is_active(emission)));
        while active_mask != 0 {
            let emission = &group[active_mask.trailing_zeros() as usize];
            active_mask &= active_mask - 1;
            let mass = from[emission.source as usize] * scale;
            for entry in &entries[emission.first_entry_index as usize..][..emission.entry_count as usize] {
                to[entry.target as usize] += mass * entry.probability;
            }
        }
    }
    probability
}

/// Adds the product of the vector `from` and a dense matrix to `to`. Each item of `columns` has the tiles for
/// `TILE_WIDTH` elements of `to`.
fn add_dense_product<'a>(from: &[f64], columns: impl Iterator<Item = &'a [Tile]>, to: &mut [f64]) {
    for (column, output) in columns.zip(to.as_chunks_mut::<TILE_WIDTH>().0) {
        let mut sums: Tile = bytemuck::cast(*output);
        for (tile, &mass) in column.iter().zip(from) {
            let mass = f64x2::splat(mass);
            let ([a, b, c, d], [w, x, y, z]) = (sums, *tile);
            sums = [a + mass * w, b + mass * x, c + mass * y, d + mass * z];
        }
        *output = bytemuck::cast(sums);
    }
}

/// Computes a dot product in four lanes, with the same order of additions on every target platform. `masses` may be
/// longer than `values`.
fn dot_product(values: &[f64], masses: &[f64]) -> f64 {
    let ((chunks, remainder), mut lanes) = (values.as_chunks::<4>(), [0.0; 4]);
    for (values, masses) in chunks.iter().zip(masses.as_chunks::<4>().0) {
        (0..4).for_each(|lane| lanes[lane] += values[lane] * masses[lane]);
    }
    let remaining_terms = remainder.iter().zip(&masses[chunks.len() * 4..]).map(|(value, mass)| value * mass);
    remaining_terms.fold(lanes.iter().sum(), |sum, term| sum + term)
}
