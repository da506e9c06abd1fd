//! Histograms of the events that follow a set of nodes, and the estimates of a change's gain that they give.
//!
//! An estimate assumes that only the next event is counted in another state. It is exact for a split, apart from the
//! labels of the new arcs. For other changes, it selects the few that are worth a trial.

use crate::learn::compact::counted_automaton::CountedAutomaton;
use crate::learn::compact::table::StateIndex;

/// The counts of some events.
#[derive(Clone, Default)]
pub struct Histogram {
    /// The columns that have a positive count, with their counts.
    pub entries: Vec<(usize, i32)>,
    pub total_count: i32,
}

/// Computes histograms, and reuses its buffers.
#[derive(Default)]
pub struct HistogramBuilder {
    nodes: Vec<u32>,
    column_counts: Vec<i32>,
    histogram: Histogram,
}

impl HistogramBuilder {
    /// Returns the histogram of the events that follow the arc at `cell_index`.
    pub fn count_after_arc(&mut self, automaton: &mut CountedAutomaton, cell_index: usize) -> &Histogram {
        self.nodes.clear();
        automaton.collect_nodes(cell_index, &mut self.nodes);
        self.count_children(automaton)
    }

    /// Returns the histogram of the events that follow those events of the previous histogram that are in `column`.
    pub fn count_after_column(&mut self, automaton: &mut CountedAutomaton, column: usize) -> &Histogram {
        automaton.work += self.nodes.len() as u64 / 2;
        self.nodes.retain_mut(|index| {
            let (mut child_index, end_index) = (*index + 1, automaton.nodes[*index as usize].end);
            while child_index < end_index
                && usize::from(automaton.nodes[child_index as usize].column) != column
            {
                child_index = automaton.nodes[child_index as usize].end;
            }
            *index = child_index;
            child_index < end_index
        });
        self.count_children(automaton)
    }

    fn count_children(&mut self, automaton: &mut CountedAutomaton) -> &Histogram {
        let Histogram { entries, total_count } = &mut self.histogram;
        self.column_counts.resize(automaton.column_count(), 0);
        entries.clear();
        for &index in &self.nodes {
            let (mut child_index, end_index) = (index + 1, automaton.nodes[index as usize].end);
            while child_index < end_index {
                let child = automaton.nodes[child_index as usize];
                let count = &mut self.column_counts[usize::from(child.column)];
                if *count == 0 {
                    entries.push((child.column.into(), 0));
                }
                *count += child.count;
                child_index = child.end;
            }
        }
        entries
            .iter_mut()
            .for_each(|(column, count)| *count = std::mem::take(&mut self.column_counts[*column]));
        *total_count = entries.iter().map(|&(_, count)| count).sum();
        automaton.work += (self.nodes.len() / 2 + entries.len()) as u64;
        &self.histogram
    }
}

impl Histogram {
    pub fn from_state(automaton: &CountedAutomaton, state: StateIndex) -> Self {
        let counts =
            (0..automaton.column_count()).map(|column| (column, automaton.get_cell(state, column).count));
        let entries = counts.filter(|&(_, count)| count > 0).collect();
        Histogram { entries, total_count: automaton.visit_count(state) }
    }

    /// Estimates the gain from adding these events to `state`, or from removing them if `sign` is −1.
    #[inline]
    pub fn estimate_gain(&self, automaton: &CountedAutomaton, state: StateIndex, sign: i32) -> f64 {
        let (evidence, row) = (&automaton.evidence, &automaton.cells[automaton.get_cell_index(state, 0)..]);
        let mut gain = -evidence.visit.compute_change(automaton.visit_count(state), sign * self.total_count);
        for &(column, count) in &self.entries {
            let old_count = row[column].count;
            gain += evidence.event.compute_change(old_count, sign * count);
            if old_count == 0 || old_count + sign * count == 0 {
                gain += f64::from(sign) * evidence.new_arc_estimate;
            }
        }
        gain
    }

    /// Estimates the evidence of a state that has exactly these events.
    pub fn estimate_score(&self, automaton: &CountedAutomaton) -> f64 {
        let evidence = &automaton.evidence;
        let scores = self
            .entries
            .iter()
            .map(|&(_, count)| evidence.event.get_value(count) + evidence.new_arc_estimate);
        scores.sum::<f64>() - evidence.visit.get_value(self.total_count)
    }

    /// Estimates the gain from moving these events from `state` to a new state.
    pub fn estimate_split_gain(&self, automaton: &CountedAutomaton, state: StateIndex) -> f64 {
        self.estimate_gain(automaton, state, -1) + self.estimate_score(automaton)
    }
}
