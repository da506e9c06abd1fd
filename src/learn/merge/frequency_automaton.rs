//! The deterministic frequency automaton (book, sections 16.2 and 16.3): a prefix tree whose states are
//! merged and folded in place.
//!
//! A fold never modifies the states that it removes, so the list of folded pairs is sufficient to undo it.
//! Trial folds, stepping backwards and the replay's animation all use this log.

use crate::automaton::pfa::State;
use crate::learn::merge::prefixes::PrefixIndex;
use crate::sample::alphabet::Symbol;
use crate::sample::strings::Strings;

/// A trial fold with shortcuts inserts no edge into a state that already has this many, because shifting
/// thousands of edges would dominate its cost.
const MAX_TRIAL_EDGE_COUNT: u16 = 128;

/// A transition, with the number of times that it was used.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FrequencyEdge {
    pub count: u64,
    pub target: State,
    pub symbol: Symbol,
}

/// A state. Its edges are a slice of a shared arena, sorted by symbol. The slice is reallocated at the end of
/// the arena when it exceeds its capacity.
#[derive(Clone, Copy, Default)]
struct Node {
    visit_count: u64,
    stop_count: u64,
    start: u32,
    len: u16,
    capacity: u16,
    /// Bit i is set if symbol i < 32 has an edge, which avoids a binary search for small alphabets.
    symbol_mask: u32,
}

/// The root of a subtree, with the one edge that leads to it from a red state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BlueState {
    pub state: State,
    pub parent: State,
    pub symbol: Symbol,
}

/// One step of a fold: the counts of `from` are added to `into`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FoldPair {
    pub into: State,
    pub from: State,
}

/// A frequency automaton. State 0 is the start, and states keep their numbers through every merge.
pub(crate) struct FrequencyAutomaton {
    nodes: Vec<Node>,
    edges: Vec<FrequencyEdge>,
    pub prefixes: PrefixIndex,
    /// Every pair that was folded and not undone, in order.
    pub fold_log: Vec<FoldPair>,
    /// The subtrees that the last merge attached to a new parent without folding, because that parent had no
    /// edge with their symbol.
    pub moved_subtrees: Vec<BlueState>,
    pending_pairs: Vec<FoldPair>,
}

impl FrequencyAutomaton {
    /// Builds the frequency prefix tree (Definition 16.3.1) of sorted, distinct strings in one pass.
    pub fn from_strings(strings: &Strings) -> Self {
        let prefixes = PrefixIndex::from_strings(strings);
        let mut tree = FrequencyAutomaton {
            nodes: Vec::with_capacity(prefixes.len()),
            edges: Vec::with_capacity(prefixes.len() + prefixes.len() / 4),
            prefixes,
            fold_log: Vec::new(),
            moved_subtrees: Vec::new(),
            pending_pairs: Vec::new(),
        };
        tree.nodes.push(Node::default());
        // `path` has the states of the previous string, each with the index of its first edge in
        // `open_edges`. These edges are not in the arena yet, because later strings may add to them.
        let (mut path, mut open_edges): (Vec<(State, usize)>, Vec<FrequencyEdge>) =
            (vec![(0, 0)], Vec::new());
        for (row_index, (string, count)) in strings.iter().enumerate() {
            let common_length = tree.prefixes.common_prefix_length(row_index);
            tree.finalize_states(&mut path, &mut open_edges, common_length + 1);
            for &symbol in &string[common_length..] {
                let target = tree.nodes.len() as State;
                tree.nodes.push(Node::default());
                open_edges.push(FrequencyEdge { count: 0, target, symbol });
                path.push((target, open_edges.len()));
            }
            tree.nodes[path[string.len()].0 as usize].stop_count += count;
        }
        tree.finalize_states(&mut path, &mut open_edges, 0);
        tree
    }

    /// Moves the edges of the states in `path[kept_length..]`, which no later string visits, into the arena.
    fn finalize_states(
        &mut self,
        path: &mut Vec<(State, usize)>,
        open_edges: &mut Vec<FrequencyEdge>,
        kept_length: usize,
    ) {
        for (state, first_edge_index) in path.drain(kept_length..).rev() {
            let node = &mut self.nodes[state as usize];
            node.start = self.edges.len() as u32;
            node.len = (open_edges.len() - first_edge_index) as u16;
            node.capacity = node.len;
            node.visit_count = node.stop_count;
            for edge in open_edges.drain(first_edge_index..) {
                node.visit_count += edge.count;
                node.symbol_mask |= get_symbol_bit(edge.symbol);
                self.edges.push(edge);
            }
            if let Some(incoming) = open_edges.last_mut() {
                incoming.count = node.visit_count;
            }
        }
    }

    /// The number of states in the prefix tree, which is an upper bound on all state numbers.
    pub fn tree_size(&self) -> usize {
        self.nodes.len()
    }

    /// FREQ in the book: the number of times that the state is entered, which equals its stop count plus the
    /// counts of its edges.
    #[inline]
    pub fn visit_count(&self, state: State) -> u64 {
        self.nodes[state as usize].visit_count
    }

    #[inline]
    pub fn stop_count(&self, state: State) -> u64 {
        self.nodes[state as usize].stop_count
    }

    #[inline]
    pub fn edges(&self, state: State) -> &[FrequencyEdge] {
        let node = &self.nodes[state as usize];
        &self.edges[node.start as usize..][..usize::from(node.len)]
    }

    #[inline]
    pub fn edge(&self, state: State, symbol: Symbol) -> Option<&FrequencyEdge> {
        self.find_edge_index(state, symbol).ok().map(|index| &self.edges[index])
    }

    /// Returns the edge's index in the arena, or its insertion index as the error if it does not exist.
    #[inline]
    fn find_edge_index(&self, state: State, symbol: Symbol) -> Result<usize, usize> {
        let node = &self.nodes[state as usize];
        let start = node.start as usize;
        if symbol < 32 {
            let index = start + (node.symbol_mask & (get_symbol_bit(symbol) - 1)).count_ones() as usize;
            return if node.symbol_mask & get_symbol_bit(symbol) != 0 { Ok(index) } else { Err(index) };
        }
        let search_result = self.edges(state).binary_search_by_key(&symbol, |edge| edge.symbol);
        search_result.map(|index| start + index).map_err(|index| start + index)
    }

    /// Merges `blue` into `red` and folds its whole subtree (Algorithms 16.2 and 16.3).
    pub fn merge(&mut self, red: State, blue: BlueState) {
        self.merge_partially(red, blue, 0, |_, _| true);
    }

    /// Like `merge`, but does not fold subtrees with fewer than `min_visit_count` visits. It calls
    /// `should_continue` before each pair, and stops when that returns false. A partial merge leaves the
    /// automaton inconsistent, and must be undone.
    #[inline]
    pub fn merge_partially(
        &mut self,
        red: State,
        blue: BlueState,
        min_visit_count: u64,
        mut should_continue: impl FnMut(&Self, FoldPair) -> bool,
    ) {
        self.redirect_edge(blue, red);
        self.moved_subtrees.clear();
        self.pending_pairs.clear();
        self.pending_pairs.push(FoldPair { into: red, from: blue.state });
        while let Some(pair) = self.pending_pairs.pop().filter(|&pair| should_continue(self, pair)) {
            self.fold_pair(pair, min_visit_count);
        }
    }

    /// Redirects the edge and folds only the first `pair_count` pairs. Returns the pending pairs as a stack,
    /// with the next pair last.
    pub fn begin_merge(&mut self, red: State, blue: BlueState, pair_count: usize) -> Vec<FoldPair> {
        let (final_log_length, mut next) = (self.fold_log.len().saturating_add(pair_count), None);
        self.merge_partially(red, blue, 0, |automaton, pair| {
            next = (automaton.fold_log.len() == final_log_length).then_some(pair);
            next.is_none()
        });
        self.pending_pairs.iter().copied().chain(next).collect()
    }

    /// Undoes the last merge, which began when the log had `log_length` pairs.
    pub fn undo_merge(&mut self, blue: BlueState, log_length: usize) {
        while self.fold_log.len() > log_length {
            let pair = self.fold_log.pop().expect("the loop condition ensures that the log is not empty");
            self.unfold_pair(pair);
        }
        self.redirect_edge(blue, blue.state);
    }

    fn redirect_edge(&mut self, blue: BlueState, target: State) {
        let index = self
            .find_edge_index(blue.parent, blue.symbol)
            .expect("the parent of a blue state has an edge with its symbol");
        self.edges[index].target = target;
    }

    #[inline]
    fn fold_pair(&mut self, pair: FoldPair, min_visit_count: u64) {
        let from = self.nodes[pair.from as usize];
        let into = &mut self.nodes[pair.into as usize];
        into.visit_count += from.visit_count;
        into.stop_count += from.stop_count;
        // Symbols are pushed in descending order, so that subtrees are popped and folded in the book's order.
        for index in (from.start..from.start + u32::from(from.len)).rev() {
            let edge = self.edges[index as usize];
            match self.find_edge_index(pair.into, edge.symbol) {
                Ok(index) => {
                    self.edges[index].count += edge.count;
                    if edge.count >= min_visit_count {
                        self.pending_pairs
                            .push(FoldPair { into: self.edges[index].target, from: edge.target });
                    }
                }
                Err(_)
                    if min_visit_count > 0 && self.nodes[pair.into as usize].len >= MAX_TRIAL_EDGE_COUNT => {}
                Err(index) => self.insert_edge(pair.into, index, edge),
            }
        }
        self.fold_log.push(pair);
    }

    fn insert_edge(&mut self, state: State, index: usize, edge: FrequencyEdge) {
        let node = &mut self.nodes[state as usize];
        let (mut start, len) = (node.start as usize, usize::from(node.len));
        let offset = index - start;
        if node.len == node.capacity {
            node.capacity = node.len.saturating_mul(2).max(1);
            self.edges.extend_from_within(start..start + len);
            start = self.edges.len() - len;
            self.edges.resize(start + usize::from(node.capacity), FrequencyEdge::default());
            node.start = start as u32;
        }
        self.edges.copy_within(start + offset..start + len, start + offset + 1);
        self.edges[start + offset] = edge;
        node.len += 1;
        node.symbol_mask |= get_symbol_bit(edge.symbol);
        self.moved_subtrees.push(BlueState { state: edge.target, parent: state, symbol: edge.symbol });
    }

    #[inline]
    fn unfold_pair(&mut self, pair: FoldPair) {
        let from = self.nodes[pair.from as usize];
        for index in from.start..from.start + u32::from(from.len) {
            let edge = self.edges[index as usize];
            let Ok(index) = self.find_edge_index(pair.into, edge.symbol) else { continue };
            self.edges[index].count -= edge.count;
            if self.edges[index].count == 0 {
                let into = &mut self.nodes[pair.into as usize];
                self.edges.copy_within(index + 1..into.start as usize + usize::from(into.len), index);
                into.len -= 1;
                into.symbol_mask &= !get_symbol_bit(edge.symbol);
            }
        }
        let into = &mut self.nodes[pair.into as usize];
        into.visit_count -= from.visit_count;
        into.stop_count -= from.stop_count;
    }

    /// Returns the reachable states: `reds` in their order, followed by their subtrees in breadth-first
    /// order.
    pub fn find_reachable_states(&self, reds: &[State]) -> Vec<State> {
        let mut states = reds.to_vec();
        let mut is_visited = vec![false; self.tree_size()];
        reds.iter().for_each(|&red| is_visited[red as usize] = true);
        let mut next = 0;
        while let Some(&state) = states.get(next) {
            let targets = self.edges(state).iter().map(|edge| edge.target);
            states
                .extend(targets.filter(|&target| !std::mem::replace(&mut is_visited[target as usize], true)));
            next += 1;
        }
        states
    }
}

#[inline]
fn get_symbol_bit(symbol: Symbol) -> u32 {
    1u32.checked_shl(symbol.into()).unwrap_or(0)
}
