//! Assigns the coordinates across the direction of flow. In order of priority, each edge is made as straight as
//! the separations, the width limit and the earlier edges allow.

use crate::view::layout::graph::LayoutGraph;
use crate::view::layout::ordering::Ordering;

/// The constraint `x[right] - x[left] >= distance`.
pub struct Separation {
    pub left: usize,
    pub right: usize,
    pub distance: i32,
}

/// The transitive closure of a system of difference constraints.
struct Constraints {
    /// `min_offsets[a][b]` is the minimum of `x[b] - x[a]`.
    min_offsets: Vec<Vec<i32>>,
}

impl Constraints {
    const UNBOUNDED: i32 = i32::MIN / 4;

    /// `separations` must be sorted so that all those into a variable precede those out of it.
    fn new(variable_count: usize, separations: &[Separation]) -> Self {
        let create_row = |from: usize| {
            let mut row = vec![Self::UNBOUNDED; variable_count];
            row[from] = 0;
            for &Separation { left, right, distance } in separations {
                row[right] = row[right].max(row[left] + distance);
            }
            row
        };
        Constraints { min_offsets: (0..variable_count).map(create_row).collect() }
    }

    fn require_offset(&mut self, left: usize, right: usize, min_offset: i32) {
        let suffixes = self.min_offsets[right].clone();
        for row in &mut self.min_offsets {
            let prefix = row[left] + min_offset;
            if prefix > row[right] {
                row.iter_mut()
                    .zip(&suffixes)
                    .for_each(|(offset, suffix)| *offset = (*offset).max(prefix + suffix));
            }
        }
    }

    fn clamp_offset(&self, from: usize, to: usize, offset: i32) -> i32 {
        offset.max(self.min_offsets[from][to]).min(-self.min_offsets[to][from])
    }

    /// Fixes `x[to] - x[from]` at the feasible value that is nearest to `offset`.
    fn fix_offset(&mut self, from: usize, to: usize, offset: i32) {
        let offset = self.clamp_offset(from, to, offset);
        self.require_offset(from, to, offset);
        self.require_offset(to, from, -offset);
    }
}

/// Returns the smallest width that satisfies `separations`. The two variables after the blocks are the left and
/// right borders.
pub fn compute_min_width(block_count: usize, separations: &[Separation]) -> i32 {
    let mut coordinates = vec![0; block_count + 2];
    for &Separation { left, right, distance } in separations {
        coordinates[right] = coordinates[right].max(coordinates[left] + distance);
    }
    coordinates[block_count + 1]
}

/// Returns the coordinate of each block, followed by those of the two borders.
pub fn align_blocks(
    graph: &LayoutGraph,
    ordering: &Ordering,
    separations: &[Separation],
    max_width: i32,
) -> Vec<f64> {
    let (left_border, right_border) = (ordering.blocks.len(), ordering.blocks.len() + 1);
    let mut constraints = Constraints::new(right_border + 1, separations);
    let max_width = max_width.max(constraints.min_offsets[left_border][right_border]);
    constraints.require_offset(right_border, left_border, -max_width);
    let iter_edges = || graph.edges.iter().zip(&ordering.edge_blocks).filter(|(edge, _)| !edge.is_loop());
    for (edge, &block) in iter_edges().filter(|(edge, _)| edge.is_tree_edge) {
        let pairs = [(edge.source, edge.target), (edge.source, block), (block, edge.target)];
        if pairs.iter().all(|&(from, to)| constraints.clamp_offset(from, to, 0) == 0) {
            pairs[..2].iter().for_each(|&(from, to)| constraints.fix_offset(from, to, 0));
        }
    }
    iter_edges().for_each(|(edge, _)| constraints.fix_offset(edge.source, edge.target, 0));
    for (edge, &block) in iter_edges() {
        constraints.fix_offset(edge.source, block, constraints.min_offsets[edge.source][edge.target] / 2);
    }
    constraints.min_offsets[left_border].iter().map(|&coordinate| f64::from(coordinate)).collect()
}
