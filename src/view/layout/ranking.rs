//! Assigns nodes to ranks, so that the edges with the highest priority point forwards.

use crate::view::layout::graph::LayoutGraph;

/// An acyclic orientation of some of the edges, with the length of the longest path between all pairs of nodes.
struct Precedence {
    /// `lengths[from][to]` is negative if there is no path.
    lengths: Vec<Vec<i32>>,
}

impl Precedence {
    const NO_PATH: i32 = i32::MIN / 4;

    fn new(node_count: usize) -> Self {
        let create_row =
            |from| (0..node_count).map(|to| if from == to { 0 } else { Self::NO_PATH }).collect();
        Precedence { lengths: (0..node_count).map(create_row).collect() }
    }

    fn get_depth(&self, node: usize) -> i32 {
        self.lengths.iter().map(|row| row[node]).max().unwrap_or(0)
    }

    /// Returns the length of the longest path through a new edge, or `None` if the edge would close a cycle.
    fn measure_path_through(&self, from: usize, to: usize) -> Option<i32> {
        let height = self.lengths[to].iter().copied().max().unwrap_or(0);
        (self.lengths[to][from] < 0).then(|| self.get_depth(from) + 1 + height)
    }

    fn add_edge(&mut self, from: usize, to: usize) {
        let suffixes = self.lengths[to].clone();
        for row in self.lengths.iter_mut().filter(|row| row[from] >= 0) {
            let prefix = row[from] + 1;
            for (length, &suffix) in row.iter_mut().zip(&suffixes).filter(|(_, suffix)| **suffix >= 0) {
                *length = (*length).max(prefix + suffix);
            }
        }
    }
}

/// Returns the rank of each node. Adjacent nodes have different ranks.
///
/// An edge that is not a tree edge points backwards if it would otherwise close a cycle, or make the layout more
/// than `max_extra_ranks` deeper than the tree.
pub fn assign_ranks(graph: &LayoutGraph, max_extra_ranks: i32) -> Vec<usize> {
    let mut precedence = Precedence::new(graph.node_count);
    let iter_edges = || graph.edges.iter().filter(|edge| !edge.is_loop());
    iter_edges()
        .filter(|edge| edge.is_tree_edge)
        .for_each(|edge| precedence.add_edge(edge.source, edge.target));
    let get_depths = |precedence: &Precedence| -> Vec<i32> {
        (0..graph.node_count).map(|node| precedence.get_depth(node)).collect()
    };
    let mut max_depth = get_depths(&precedence).into_iter().max().unwrap_or(0) + max_extra_ranks;
    for edge in iter_edges().filter(|edge| !edge.is_tree_edge) {
        let forward_length = precedence.measure_path_through(edge.source, edge.target).unwrap_or(i32::MAX);
        let backward_length = precedence.measure_path_through(edge.target, edge.source).unwrap_or(i32::MAX);
        max_depth = max_depth.max(forward_length.min(backward_length));
        match forward_length <= max_depth {
            true => precedence.add_edge(edge.source, edge.target),
            false => precedence.add_edge(edge.target, edge.source),
        }
    }
    let mut ranks = get_depths(&precedence);
    while (0..graph.node_count).filter(|&node| advance_node(graph, &mut ranks, node)).count() > 0 {}
    let mut used_ranks = ranks.clone();
    used_ranks.sort_unstable();
    used_ranks.dedup();
    ranks.iter().map(|&rank| used_ranks.partition_point(|&used| used < rank)).collect()
}

/// Moves `node` to the next rank if that is possible and shortens its edges. Returns whether it moved.
fn advance_node(graph: &LayoutGraph, ranks: &mut [i32], node: usize) -> bool {
    let mut gain = 0.0;
    for edge in graph.edges.iter().filter(|edge| (edge.source == node) != (edge.target == node)) {
        match ranks[edge.source + edge.target - node] - ranks[node] {
            1 => return false,
            distance => gain += f64::from(distance.signum()) * (0.2 + edge.weight),
        }
    }
    ranks[node] += i32::from(gain > 1e-9);
    gain > 1e-9
}
