//! Vectors with one value per hidden state, stored in SIMD blocks of eight values.
//!
//! The block width and the order of every sum are fixed, so the results are bit-identical on all targets.

use serde::{Deserialize, Serialize};
use wide::f32x8;

pub type Block = f32x8;
pub const LANES: usize = 8;

/// Returns the number of blocks needed for `state_count` states. The lanes after the last state are always
/// zero.
pub fn block_count(state_count: usize) -> usize {
    state_count.div_ceil(LANES)
}

#[inline(always)]
pub fn as_floats(blocks: &[Block]) -> &[f32] {
    bytemuck::cast_slice(blocks)
}

#[inline(always)]
pub fn as_floats_mut(blocks: &mut [Block]) -> &mut [f32] {
    bytemuck::cast_slice_mut(blocks)
}

/// Adds the lanes in a fixed order. `Block::reduce_add` uses a different order on each target.
#[inline(always)]
pub fn sum_lanes(block: Block) -> f32 {
    let [low_lanes, high_lanes]: [wide::f32x4; 2] = bytemuck::cast(block);
    let [a, b, c, d] = (low_lanes + high_lanes).to_array();
    (a + c) + (b + d)
}

/// Multiplies `vector` elementwise by `factors`, and returns the sum of the result.
#[inline(always)]
pub fn scale_and_sum(vector: &mut [Block], factors: &[Block]) -> f32 {
    let mut sum = Block::ZERO;
    for (block, factor) in vector.iter_mut().zip(factors) {
        *block *= *factor;
        sum += *block;
    }
    sum_lanes(sum)
}

/// A state that is inside the beam of the forward pass, with its fraction of the probability mass.
#[derive(Clone, Copy, Debug, Default)]
pub struct ActiveState {
    pub state: u32,
    pub mass: f32,
}

/// Appends to `active` each state whose mass exceeds `min_fraction * total`, with its mass divided by
/// `total`.
#[inline(always)]
pub fn collect_active_states(vector: &[Block], total: f32, min_fraction: f32, active: &mut Vec<ActiveState>) {
    let (threshold, inverse_total) = (Block::splat(total * min_fraction), 1.0 / total);
    for (group, blocks) in vector.chunks(64 / LANES).enumerate() {
        let mut mask = 0u64;
        for (index, block) in blocks.iter().enumerate() {
            mask |= u64::from(block.simd_gt(threshold).to_bitmask()) << (index * LANES);
        }
        let masses = as_floats(blocks);
        active.extend((0..mask.count_ones()).map(|_| {
            let lane_index = mask.trailing_zeros();
            mask &= mask - 1;
            ActiveState {
                state: group as u32 * 64 + lane_index,
                mass: masses[lane_index as usize] * inverse_total,
            }
        }));
    }
}

/// Computes one step of the forward algorithm: sets `next` to the sum of the rows of the `active` states,
/// each multiplied by the state's mass. Consecutive rows start `stride` blocks apart.
#[inline(always)]
pub fn combine_rows(active: &[ActiveState], rows: &[Block], stride: usize, next: &mut [Block]) {
    let width = next.len();
    let mut offset = 0;
    while width - offset >= 4 {
        offset += combine_columns::<4>(active, &rows[offset..], stride, &mut next[offset..]);
    }
    if width - offset >= 2 {
        offset += combine_columns::<2>(active, &rows[offset..], stride, &mut next[offset..]);
    }
    if width > offset {
        combine_columns::<1>(active, &rows[offset..], stride, &mut next[offset..]);
    }
}

/// Computes the first `BLOCKS` blocks of `next`, with the sums held in registers. Returns `BLOCKS`.
#[inline(always)]
fn combine_columns<const BLOCKS: usize>(
    active: &[ActiveState],
    rows: &[Block],
    stride: usize,
    next: &mut [Block],
) -> usize {
    let mut sums = [Block::ZERO; BLOCKS];
    for source in active {
        let mass = Block::splat(source.mass);
        for (sum, block) in sums.iter_mut().zip(&rows[source.state as usize * stride..][..BLOCKS]) {
            *sum += mass * *block;
        }
    }
    next[..BLOCKS].copy_from_slice(&sums);
    BLOCKS
}

/// A matrix with one column per state, whose rows are padded to whole blocks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BlockTable {
    /// The number of blocks in each row.
    width: usize,
    #[serde(with = "crate::learn::simd::serde_pod")]
    blocks: Vec<Block>,
}

impl BlockTable {
    /// Creates a table of `row_count` rows and `state_count` columns, with `value` in every cell.
    pub fn filled(row_count: usize, state_count: usize, value: f32) -> BlockTable {
        let mut row = vec![Block::ZERO; block_count(state_count)];
        as_floats_mut(&mut row)[..state_count].fill(value);
        BlockTable { width: row.len(), blocks: row.repeat(row_count) }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Block] {
        &self.blocks[row * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [Block] {
        &mut self.blocks[row * self.width..][..self.width]
    }

    /// Returns the blocks of row `row` and of all later rows.
    #[inline(always)]
    pub fn rows_from(&self, row: usize) -> &[Block] {
        &self.blocks[row * self.width..]
    }

    #[inline(always)]
    pub fn get(&self, row: usize, state: usize) -> f32 {
        as_floats(&self.blocks)[row * self.width * LANES + state]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, row: usize, state: usize) -> &mut f32 {
        &mut as_floats_mut(&mut self.blocks)[row * self.width * LANES + state]
    }

    pub fn blocks_mut(&mut self) -> &mut [Block] {
        &mut self.blocks
    }
}
