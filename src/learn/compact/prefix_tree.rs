//! The prefix tree on which the search counts events, and the subsample that bounds its size.

use crate::learn::compact::table::{StateIndex, SymbolColumns};
use crate::sample::alphabet::Symbol;
use crate::sample::strings::Strings;

/// Keeps every count of the search within an `i32`.
const MAX_EVENTS: u64 = 1 << 29;
/// Long strings are truncated so that a subsample has room for this many strings.
const MIN_SUBSAMPLE_STRINGS: usize = 16;

/// One event after one prefix. The nodes are stored in preorder, so the first child of a node follows it.
#[derive(Clone, Copy)]
pub struct Node {
    /// The index after the last descendant, which is also the index of the next sibling.
    pub end: u32,
    /// The number of strings in which the event occurs.
    pub count: i32,
    pub column: u16,
    /// The state of the automaton after the event.
    pub state: StateIndex,
}

/// A prefix tree in which the start and the stop of a string are events too, in two columns after the symbols'.
/// Node 0 is the parent of the start event.
pub struct PrefixTree {
    pub nodes: Vec<Node>,
    pub parents: Vec<u32>,
    /// The number of columns, including those of the stop and the start.
    pub column_count: usize,
    /// The position of each node in a bit set, in which the nodes of each column are adjacent and in preorder.
    pub bit_indices: Vec<u32>,
    /// The inverse of `bit_indices`.
    pub bit_nodes: Vec<u32>,
    /// The index of the first 64-bit word of each column in such a bit set, followed by the number of words.
    pub word_offsets: Vec<usize>,
    pub event_count: usize,
}

impl PrefixTree {
    /// `strings` must come from [`subsample_strings`].
    pub fn new(strings: &Strings, columns: &SymbolColumns) -> Self {
        let (stop_column, column_count) = (columns.column_count, columns.column_count + 2);
        let mut nodes = vec![Node { end: 0, count: 0, column: stop_column as u16 + 1, state: 0 }];
        let (mut parents, mut path, mut event_count) = (vec![0], vec![0], 0);
        for (string, count) in strings.iter() {
            let symbol_columns = string.iter().map(|&symbol| columns.get_column(symbol));
            let events = std::iter::once(stop_column + 1).chain(symbol_columns).chain([stop_column]);
            for (depth, column) in (1..).zip(events) {
                if path.get(depth).is_none_or(|&node: &usize| usize::from(nodes[node].column) != column) {
                    path.truncate(depth);
                    parents.push(path[depth - 1] as u32);
                    path.push(nodes.len());
                    nodes.push(Node {
                        end: nodes.len() as u32 + 1,
                        count: 0,
                        column: column as u16,
                        state: 0,
                    });
                }
                nodes[path[depth]].count += count as i32;
                event_count += count as usize;
            }
        }
        let mut node_counts = vec![0usize; column_count];
        for node in (1..nodes.len()).rev() {
            let parent = parents[node] as usize;
            nodes[parent].end = nodes[parent].end.max(nodes[node].end);
            node_counts[usize::from(nodes[node].column)] += 1;
        }
        let mut word_offsets = vec![0];
        for (column, node_count) in node_counts.into_iter().enumerate() {
            word_offsets.push(word_offsets[column] + node_count.div_ceil(64));
        }
        let mut next_bits: Vec<usize> = word_offsets.iter().map(|offset| offset * 64).collect();
        let (mut bit_indices, mut bit_nodes) = (vec![0; nodes.len()], vec![0; next_bits[column_count]]);
        for (index, node) in nodes.iter().enumerate().skip(1) {
            let bit_index = &mut next_bits[usize::from(node.column)];
            (bit_indices[index], bit_nodes[*bit_index]) = (*bit_index as u32, index as u32);
            *bit_index += 1;
        }
        PrefixTree { nodes, parents, column_count, bit_indices, bit_nodes, word_offsets, event_count }
    }
}

/// Returns the number of symbol and stop nodes in the prefix tree of `rows`, which must be sorted.
pub fn compute_node_count<'a>(rows: impl Iterator<Item = (&'a [Symbol], u64)>) -> usize {
    let mut previous_string: &[Symbol] = &[];
    let count_new_nodes = |(string, _): (&'a [Symbol], u64)| {
        let shared_length =
            string.iter().zip(previous_string).take_while(|(left, right)| left == right).count();
        previous_string = string;
        string.len() - shared_length + 1
    };
    rows.map(count_new_nodes).sum()
}

/// Returns a subsample of the sorted `strings` whose prefix tree has at most `max_node_count` nodes. It takes
/// occurrences at equal intervals, which represents the common prefixes better than a random choice.
pub fn subsample_strings(strings: &Strings, max_node_count: usize) -> Strings {
    let max_length = match compute_node_count(strings.iter()) <= max_node_count {
        true => usize::MAX,
        false => max_node_count / strings.len().min(MIN_SUBSAMPLE_STRINGS) - 1,
    };
    let select_rows = |fraction: f64| {
        let mut remainder = 0.5;
        strings.iter().filter_map(move |(string, count)| {
            remainder += count as f64 * fraction;
            let selected_count = remainder as u64;
            remainder -= selected_count as f64;
            (selected_count > 0).then_some((&string[..string.len().min(max_length)], selected_count))
        })
    };
    let event_count: u64 = select_rows(1.0).map(|(string, count)| (string.len() as u64 + 2) * count).sum();
    let mut fraction = (MAX_EVENTS as f64 / event_count as f64).min(1.0);
    loop {
        let node_count = compute_node_count(select_rows(fraction));
        if node_count <= max_node_count {
            return select_rows(fraction).collect();
        }
        fraction *= (max_node_count as f64 / node_count as f64).min(0.9);
    }
}
