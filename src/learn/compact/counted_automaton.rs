//! A transition table with its counts on a prefix tree, which stay exact while the targets of its arcs change.
//!
//! A change is first applied as a trial, and then committed or reverted. Its cost is proportional to the number of
//! nodes whose state changes, because a string usually returns to its previous path within a few symbols.

use crate::learn::compact::evidence::Evidence;
use crate::learn::compact::prefix_tree::{Node, PrefixTree};
use crate::learn::compact::table::{NO_TARGET, StateIndex, TransitionTable};

/// An extra state whose only arc is the start event, and which is the target of every stop. The choice of the initial
/// state is therefore the choice of an arc's target.
pub const BOUNDARY_STATE: StateIndex = 0;

/// The entry of the table for one state and one column. Its index is `state * column_count + column`.
#[derive(Clone, Copy)]
pub struct Cell {
    pub count: i32,
    /// It is `NO_TARGET` if and only if `count` is 0, except during a trial.
    pub target: StateIndex,
    /// Whether the current trial has saved this cell's previous values.
    is_saved: bool,
}

/// New targets for some cells.
#[derive(Clone, Default)]
pub struct Change {
    pub targets: Vec<(usize, StateIndex)>,
    /// For a merge, the state that is removed and the state that replaces it.
    pub replacement: Option<(StateIndex, StateIndex)>,
}

pub struct CountedAutomaton<'a> {
    pub tree: &'a PrefixTree,
    pub evidence: Evidence,
    /// The nodes of `tree`, with their current states.
    pub nodes: Vec<Node>,
    pub cells: Vec<Cell>,
    /// The number of visits to each state. A state without visits is free.
    pub visit_counts: Vec<i32>,
    /// The number of arcs with each label, at index `target * column_count + column`.
    pub label_counts: Vec<i32>,
    arc_count: i32,
    /// For each state, the bit set of the nodes whose parent is in that state.
    node_sets: Vec<u64>,
    /// The evidence after the last commit.
    pub score: f64,
    /// The number of elementary operations so far.
    pub work: u64,
    /// For each state, the number of visits that commits have added or removed since the entry was last cleared.
    pub changed_visit_counts: Vec<i32>,
    /// Like `changed_visit_counts`, for each cell.
    pub changed_cell_counts: Vec<i32>,
    trial_gain: f64,
    saved_cells: Vec<(u32, Cell)>,
    saved_states: Vec<(u32, StateIndex)>,
    pending_nodes: Vec<(u32, StateIndex)>,
    selected_nodes: Vec<u32>,
}

const EMPTY_CELL: Cell = Cell { count: 0, target: NO_TARGET, is_saved: false };

impl<'a> CountedAutomaton<'a> {
    /// Allocates room for `max_state_count` states. Call `load_table` next.
    pub fn new(tree: &'a PrefixTree, concentration: f64, max_state_count: usize) -> Self {
        let (row_count, column_count) = (max_state_count + 1, tree.column_count);
        CountedAutomaton {
            tree,
            evidence: Evidence::new(concentration, column_count, tree.event_count),
            nodes: tree.nodes.clone(),
            cells: vec![EMPTY_CELL; row_count * column_count],
            visit_counts: vec![0; row_count],
            label_counts: vec![0; row_count * column_count],
            arc_count: 0,
            node_sets: vec![0; row_count * tree.word_offsets[column_count]],
            score: 0.0,
            work: 0,
            changed_visit_counts: vec![0; row_count],
            changed_cell_counts: vec![0; row_count * column_count],
            trial_gain: 0.0,
            saved_cells: Vec::new(),
            saved_states: Vec::new(),
            pending_nodes: Vec::new(),
            selected_nodes: Vec::new(),
        }
    }

    #[inline]
    pub fn column_count(&self) -> usize {
        self.tree.column_count
    }

    pub fn stop_column(&self) -> usize {
        self.column_count() - 2
    }

    #[inline]
    pub fn get_cell_index(&self, state: StateIndex, column: usize) -> usize {
        usize::from(state) * self.column_count() + column
    }

    #[inline]
    pub fn get_cell(&self, state: StateIndex, column: usize) -> Cell {
        self.cells[self.get_cell_index(state, column)]
    }

    #[inline]
    pub fn visit_count(&self, state: StateIndex) -> i32 {
        self.visit_counts[usize::from(state)]
    }

    /// Iterates over the visited states, or over the free states if `is_visited` is false.
    pub fn iter_states(&self, is_visited: bool) -> impl Iterator<Item = StateIndex> {
        (1..self.visit_counts.len() as StateIndex)
            .filter(move |&state| (self.visit_count(state) > 0) == is_visited)
    }

    pub fn state_count(&self) -> usize {
        self.iter_states(true).count()
    }

    /// Returns the indices of the cells that have a positive count, except those of stops.
    pub fn list_arcs(&mut self) -> Vec<usize> {
        self.work += self.cells.len() as u64 / 8;
        let is_arc = |&index: &usize| !matches!(self.cells[index].target, NO_TARGET | BOUNDARY_STATE);
        (0..self.cells.len()).filter(is_arc).collect()
    }

    /// Replaces the automaton by `table`, and counts all events.
    pub fn load_table(&mut self, table: &TransitionTable) {
        let (column_count, stop_column) = (self.column_count(), self.stop_column());
        let word_count = self.tree.word_offsets[column_count];
        self.cells.fill(EMPTY_CELL);
        self.node_sets.fill(0);
        self.cells[stop_column + 1].target = 1;
        let targets = table.complete_targets();
        for (state, row) in self.cells.chunks_mut(column_count).skip(1).take(table.state_count).enumerate() {
            let row_targets = targets[state * stop_column..][..stop_column].iter().map(|target| target + 1);
            row.iter_mut()
                .zip(row_targets.chain([BOUNDARY_STATE]))
                .for_each(|(cell, target)| cell.target = target);
        }
        for index in 1..self.nodes.len() {
            let source = usize::from(self.nodes[self.tree.parents[index] as usize].state);
            let (node, bit_index) = (&mut self.nodes[index], self.tree.bit_indices[index] as usize);
            let cell = &mut self.cells[source * column_count + usize::from(node.column)];
            cell.count += node.count;
            node.state = cell.target;
            self.node_sets[source * word_count + bit_index / 64] |= 1 << (bit_index % 64);
        }
        (self.score, self.arc_count) = (0.0, 0);
        for counts in [
            &mut self.visit_counts,
            &mut self.label_counts,
            &mut self.changed_visit_counts,
            &mut self.changed_cell_counts,
        ] {
            counts.fill(0);
        }
        for index in 0..self.cells.len() {
            match self.cells[index].count {
                0 => self.cells[index] = EMPTY_CELL,
                _ => self.score += self.update_totals(index, EMPTY_CELL, self.cells[index]),
            }
        }
        self.work += (self.nodes.len() + self.cells.len()) as u64;
    }

    pub fn to_table(&self) -> TransitionTable {
        let initial_state = self.get_cell(BOUNDARY_STATE, self.stop_column() + 1).target;
        let mut states: Vec<StateIndex> = self.iter_states(true).collect();
        states.sort_by_key(|&state| state != initial_state);
        let mut indices = [NO_TARGET; 256];
        (0..).zip(&states).for_each(|(index, &state)| indices[usize::from(state)] = index);
        let cells = states
            .iter()
            .flat_map(|&state| &self.cells[self.get_cell_index(state, 0)..][..self.stop_column()]);
        let targets = cells.map(|cell| indices[usize::from(cell.target)]).collect();
        TransitionTable { state_count: states.len(), targets }
    }

    /// Appends the nodes that are counted in the cell at `cell_index` to `nodes`, in preorder.
    pub fn collect_nodes(&mut self, cell_index: usize, nodes: &mut Vec<u32>) {
        let (state, column) = (cell_index / self.column_count(), cell_index % self.column_count());
        let (offsets, bit_nodes) = (&self.tree.word_offsets, &self.tree.bit_nodes);
        let words =
            &self.node_sets[state * offsets[self.column_count()]..][offsets[column]..offsets[column + 1]];
        for (word_index, mut word) in (offsets[column]..).zip(words.iter().copied()) {
            while word != 0 {
                nodes.push(bit_nodes[word_index * 64 + word.trailing_zeros() as usize]);
                word &= word - 1;
            }
        }
        self.work += words.len() as u64 / 8 + 2;
    }

    #[inline]
    fn edit_cell(&mut self, index: usize) -> &mut Cell {
        let cell = &mut self.cells[index];
        if !cell.is_saved {
            self.saved_cells.push((index as u32, *cell));
            cell.is_saved = true;
        }
        cell
    }

    /// Updates the visit, label and arc counts for one cell's new values, and returns the gain in evidence.
    #[inline]
    fn update_totals(&mut self, index: usize, old_cell: Cell, new_cell: Cell) -> f64 {
        let (evidence, column_count) = (&self.evidence, self.tree.column_count);
        let (visit_count, added_count) =
            (&mut self.visit_counts[index / column_count], new_cell.count - old_cell.count);
        let mut gain = evidence.event.compute_change(old_cell.count, added_count)
            - evidence.visit.compute_change(*visit_count, added_count);
        *visit_count += added_count;
        if old_cell.target != new_cell.target {
            for (target, added_count) in [(old_cell.target, -1), (new_cell.target, 1)] {
                if target != NO_TARGET {
                    let label_count =
                        &mut self.label_counts[usize::from(target) * column_count + index % column_count];
                    gain += evidence.label.compute_change(*label_count, added_count)
                        - evidence.arc.compute_change(self.arc_count, added_count);
                    *label_count += added_count;
                    self.arc_count += added_count;
                }
            }
        }
        gain
    }

    /// Applies `change` as a trial, and returns its gain in evidence. Call `commit` or `revert` next.
    pub fn try_change(&mut self, change: &Change) -> f64 {
        let mut selected_nodes = std::mem::take(&mut self.selected_nodes);
        for &(index, target) in &change.targets {
            self.edit_cell(index).target = target;
            if self.cells[index].count > 0 {
                self.collect_nodes(index, &mut selected_nodes);
            }
        }
        // In preorder, the state of each node changes at most once.
        selected_nodes.sort();
        for index in selected_nodes.drain(..) {
            let (node, parent) = (self.nodes[index as usize], self.tree.parents[index as usize]);
            let target = self.get_cell(self.nodes[parent as usize].state, node.column.into()).target;
            if target != node.state {
                self.recount_subtree(index, target, change.replacement);
            }
        }
        self.selected_nodes = selected_nodes;
        self.trial_gain = 0.0;
        for saved_index in 0..self.saved_cells.len() {
            let (index, old_cell) = self.saved_cells[saved_index];
            let cell = &mut self.cells[index as usize];
            if cell.count == 0 {
                cell.target = NO_TARGET;
            }
            self.trial_gain += self.update_totals(index as usize, old_cell, self.cells[index as usize]);
        }
        self.work += 3 * self.saved_cells.len() as u64 + 4;
        self.trial_gain
    }

    /// Assigns `state` to the node at `root`, and updates every descendant whose state changes as a result. A new
    /// arc leads to the state that its first node already has, as in the fold of state merging.
    fn recount_subtree(
        &mut self,
        root: u32,
        state: StateIndex,
        replacement: Option<(StateIndex, StateIndex)>,
    ) {
        let (mut next_node, column_count) = (Some((root, state)), self.column_count());
        while let Some((index, new_state)) = next_node {
            let node = &mut self.nodes[index as usize];
            let (old_state, end_index) = (std::mem::replace(&mut node.state, new_state), node.end);
            self.saved_states.push((index, old_state));
            let mut child_index = index + 1;
            while child_index < end_index {
                let child = self.nodes[child_index as usize];
                let column = usize::from(child.column);
                self.edit_cell(usize::from(old_state) * column_count + column).count -= child.count;
                let cell = self.edit_cell(usize::from(new_state) * column_count + column);
                cell.count += child.count;
                if cell.target == NO_TARGET {
                    cell.target =
                        replacement.filter(|pair| pair.0 == child.state).map_or(child.state, |pair| pair.1);
                }
                let target = cell.target;
                if target != child.state {
                    self.pending_nodes.push((child_index, target));
                }
                child_index = child.end;
                self.work += 1;
            }
            next_node = self.pending_nodes.pop();
        }
    }

    pub fn revert(&mut self) {
        while let Some((index, state)) = self.saved_states.pop() {
            self.nodes[index as usize].state = state;
        }
        while let Some((index, old_cell)) = self.saved_cells.pop() {
            let new_cell = std::mem::replace(&mut self.cells[index as usize], old_cell);
            self.update_totals(index as usize, new_cell, old_cell);
        }
    }

    pub fn commit(&mut self) {
        let word_count = self.tree.word_offsets[self.column_count()];
        self.score += self.trial_gain;
        self.work += self.saved_states.len() as u64;
        for (index, old_state) in self.saved_states.drain(..) {
            let node = self.nodes[index as usize];
            let [old_state, new_state] = [old_state, node.state].map(usize::from);
            for state in [old_state, new_state] {
                self.changed_visit_counts[state] =
                    self.changed_visit_counts[state].saturating_add(node.count);
            }
            let mut child_index = index as usize + 1;
            while child_index < node.end as usize {
                let bit_index = self.tree.bit_indices[child_index] as usize;
                self.node_sets[old_state * word_count + bit_index / 64] &= !(1 << (bit_index % 64));
                self.node_sets[new_state * word_count + bit_index / 64] |= 1 << (bit_index % 64);
                child_index = self.nodes[child_index].end as usize;
            }
        }
        for (index, old_cell) in self.saved_cells.drain(..) {
            let (cell, changed_count) =
                (&mut self.cells[index as usize], &mut self.changed_cell_counts[index as usize]);
            cell.is_saved = false;
            *changed_count = changed_count.saturating_add((cell.count - old_cell.count).abs());
        }
    }
}
