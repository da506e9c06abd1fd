//! Orders nodes and edges across the direction of flow, by global sifting (Bachmaier, Brandenburg, Brunner and
//! Hübner, 2011).
//!
//! Rank `r` is layer `2r`, and the odd layers are the gaps between ranks. Each node is a block in one layer, and
//! each edge is a block in all the layers between its endpoints. All blocks have one common order.

use crate::view::layout::graph::LayoutGraph;

/// Bounds the number of restarts by the work of one round, which is quadratic in the number of blocks.
const WORK_BUDGET: usize = 30_000;
const MAX_RESTARTS: usize = 10;
const MAX_ROUNDS: usize = 6;

#[derive(Clone, Debug)]
pub struct Block {
    pub first_layer: usize,
    pub last_layer: usize,
    /// The adjacent blocks before `first_layer` and after `last_layer`, with the weight of each connection.
    neighbours: [Vec<(usize, f64)>; 2],
    weight: f64,
}

#[derive(Clone, Debug)]
pub struct Ordering {
    /// The nodes, followed by the edges that are not loops.
    pub blocks: Vec<Block>,
    /// The index in `blocks` of each edge. A loop has the block of its node.
    pub edge_blocks: Vec<usize>,
    /// The indices of `blocks`, from left to right.
    pub sequence: Vec<usize>,
    /// The weighted number of crossings. Two of the rarest edges cross at a cost of 0.25.
    pub crossing_cost: f64,
    /// `crossing_cost`, plus penalties for long and backward edges.
    pub cost: f64,
}

impl Ordering {
    pub fn new(graph: &LayoutGraph, ranks: &[usize]) -> Ordering {
        let create_node_block = |&rank: &usize| Block {
            first_layer: 2 * rank,
            last_layer: 2 * rank,
            neighbours: Default::default(),
            weight: 0.0,
        };
        let mut blocks: Vec<Block> = ranks.iter().map(create_node_block).collect();
        let (mut edge_blocks, mut shape_cost) = (Vec::new(), 0.0);
        for edge in &graph.edges {
            edge_blocks.push(if edge.is_loop() { edge.source } else { blocks.len() });
            if edge.is_loop() {
                continue;
            }
            let is_forward = ranks[edge.source] < ranks[edge.target];
            let (upper_node, lower_node) =
                if is_forward { (edge.source, edge.target) } else { (edge.target, edge.source) };
            let (index, weight) = (blocks.len(), 0.5 + edge.weight);
            shape_cost += edge.weight
                * (0.15 * (ranks[lower_node] - ranks[upper_node]) as f64 + 2.0 * f64::from(!is_forward));
            blocks[upper_node].neighbours[1].push((index, weight));
            blocks[lower_node].neighbours[0].push((index, weight));
            blocks.push(Block {
                first_layer: 2 * ranks[upper_node] + 1,
                last_layer: 2 * ranks[lower_node] - 1,
                neighbours: [vec![(upper_node, weight)], vec![(lower_node, weight)]],
                weight,
            });
        }
        let (sequence, crossing_cost) = minimize_crossings(&blocks);
        Ordering { blocks, edge_blocks, sequence, crossing_cost, cost: crossing_cost + shape_cost }
    }
}

fn minimize_crossings(blocks: &[Block]) -> (Vec<usize>, f64) {
    let mut best_result = (Vec::new(), f64::INFINITY);
    for restart in 0..(WORK_BUDGET / blocks.len().pow(2)).clamp(1, MAX_RESTARTS) {
        let mut sifter = Sifter::new(blocks, order_depth_first(blocks, restart));
        for _ in 0..MAX_ROUNDS {
            if (0..blocks.len()).map(|block| sifter.sift_block(block)).sum::<f64>() < 1e-9 {
                break;
            }
        }
        let cost = sifter.count_crossings();
        if cost < best_result.1 - 1e-9 {
            best_result = (sifter.sequence, cost);
        }
        if cost == 0.0 {
            break;
        }
    }
    best_result
}

/// Returns the blocks in depth-first order. Each `restart` visits the successors in another order.
fn order_depth_first(blocks: &[Block], restart: usize) -> Vec<usize> {
    let mut stack: Vec<usize> =
        (0..blocks.len()).rev().filter(|&index| blocks[index].neighbours[0].is_empty()).collect();
    let (mut sequence, mut is_visited) = (Vec::new(), vec![false; blocks.len()]);
    while let Some(block) = stack.pop() {
        if std::mem::replace(&mut is_visited[block], true) {
            continue;
        }
        sequence.push(block);
        let start = stack.len();
        stack.extend(blocks[block].neighbours[1].iter().rev().map(|neighbour| neighbour.0));
        let hash_index =
            |index: usize| ((index as u64 + 1) * restart as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        stack[start..].sort_by_key(|&index| hash_index(index));
    }
    sequence
}

struct Sifter<'a> {
    blocks: &'a [Block],
    sequence: Vec<usize>,
    positions: Vec<usize>,
}

impl<'a> Sifter<'a> {
    fn new(blocks: &'a [Block], sequence: Vec<usize>) -> Self {
        let mut positions = vec![0; blocks.len()];
        sequence.iter().enumerate().for_each(|(position, &block)| positions[block] = position);
        Sifter { blocks, sequence, positions }
    }

    /// Returns the weight of the crossings between the connections that leave the common layers of two blocks
    /// on one `side`, if `left` is before `right`, and if it is after `right`.
    fn compute_crossing_weights(&self, left: usize, right: usize, side: usize) -> (f64, f64) {
        let (a, b) = (&self.blocks[left], &self.blocks[right]);
        let common_layers = [a.first_layer.max(b.first_layer), a.last_layer.min(b.last_layer)];
        if common_layers[0] > common_layers[1] {
            return (0.0, 0.0);
        }
        let (a_continuation, b_continuation) = ([(left, a.weight)], [(right, b.weight)]);
        let is_block_end = |block: &Block| [block.first_layer, block.last_layer][side] == common_layers[side];
        let mut weights = (0.0, 0.0);
        for &(a_end, a_weight) in if is_block_end(a) { &a.neighbours[side][..] } else { &a_continuation } {
            for &(b_end, b_weight) in if is_block_end(b) { &b.neighbours[side][..] } else { &b_continuation }
            {
                match self.positions[a_end].cmp(&self.positions[b_end]) {
                    std::cmp::Ordering::Greater => weights.0 += a_weight * b_weight,
                    std::cmp::Ordering::Less => weights.1 += a_weight * b_weight,
                    std::cmp::Ordering::Equal => {}
                }
            }
        }
        weights
    }

    fn count_crossings(&self) -> f64 {
        let pairs = (0..self.sequence.len()).flat_map(|right| (0..right).map(move |left| (left, right)));
        pairs
            .map(|(left, right)| {
                self.compute_crossing_weights(self.sequence[left], self.sequence[right], 1).0
            })
            .sum()
    }

    fn swap_with_next(&mut self, position: usize) {
        self.sequence.swap(position, position + 1);
        self.positions[self.sequence[position]] = position;
        self.positions[self.sequence[position + 1]] = position + 1;
    }

    /// Moves `block` to its best position, and returns the decrease in cost.
    fn sift_block(&mut self, block: usize) -> f64 {
        let (original_position, last_position) = (self.positions[block], self.sequence.len() - 1);
        (0..original_position).rev().for_each(|position| self.swap_with_next(position));
        let (mut cost, mut original_cost, mut best_result) = (0.0, 0.0, (0.0, 0));
        for position in 1..=last_position {
            for side in 0..2 {
                let (weight_before, weight_after) =
                    self.compute_crossing_weights(block, self.sequence[position], side);
                cost += weight_after - weight_before;
            }
            self.swap_with_next(position - 1);
            if position == original_position {
                original_cost = cost;
            }
            // Of the positions with equal cost, the nearest to the original one is preferred.
            if cost < best_result.0 + if position <= original_position { 1e-9 } else { -1e-9 } {
                best_result = (cost, position);
            }
        }
        (best_result.1..last_position).rev().for_each(|position| self.swap_with_next(position));
        original_cost - best_result.0
    }
}
