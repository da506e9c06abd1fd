//! The search moves that add states: splitting one state, and duplicating a path of several.

use std::cmp::Reverse;

use crate::learn::compact::arc_moves::perturb_gain;
use crate::learn::compact::counted_automaton::{Change, CountedAutomaton};
use crate::learn::compact::histogram::{Histogram, HistogramBuilder};
use crate::learn::compact::table::StateIndex;
use crate::random::Random;

/// A further arc is redirected to the new state of a split only if that gains this many nats.
const MIN_ARC_GAIN: f64 = 1.0;
/// A duplicated path has no arc that is used fewer times than this.
const MIN_PATH_COUNT: i32 = 4;

/// Adds to `change` the arcs that make the free state `copy` behave like `state`.
fn copy_arcs(automaton: &CountedAutomaton, state: StateIndex, copy: StateIndex, change: &mut Change) {
    for column in 0..automaton.column_count() {
        let cell = automaton.get_cell(state, column);
        if cell.count > 0 {
            change.targets.push((automaton.get_cell_index(copy, column), cell.target));
        }
    }
}

/// Selects some of the `arcs` into one state for a new state, and returns them with the estimated gain.
fn partition_arcs(
    automaton: &mut CountedAutomaton,
    arcs: &[usize],
    builder: &mut HistogramBuilder,
    (noise, random): (f64, &mut Random),
) -> (f64, Vec<usize>) {
    let state = automaton.cells[arcs[0]].target;
    let histograms: Vec<Histogram> =
        arcs.iter().map(|&arc| builder.count_after_arc(automaton, arc).clone()).collect();
    automaton.work += histograms.iter().map(|histogram| 3 * histogram.entries.len() as u64 + 6).sum::<u64>();
    let gains = histograms
        .iter()
        .map(|histogram| perturb_gain(histogram.estimate_split_gain(automaton, state), noise, random));
    let first_index =
        gains.enumerate().max_by(|left, right| left.1.total_cmp(&right.1)).map_or(0, |(index, _)| index);
    let (evidence, visit_count) = (&automaton.evidence, automaton.visit_count(state));
    let (mut moved_counts, mut moved_total) = (vec![0; automaton.column_count()], 0);
    let (mut total_gain, mut moved_arcs) = (0.0, Vec::new());
    for index in std::iter::once(first_index).chain((0..arcs.len()).filter(|&index| index != first_index)) {
        let Histogram { entries, total_count } = &histograms[index];
        let mut gain = -evidence.visit.compute_change(moved_total, *total_count)
            - evidence.visit.compute_change(visit_count - moved_total, -total_count);
        for &(column, count) in entries {
            let (moved_count, remaining_count) =
                (moved_counts[column], automaton.get_cell(state, column).count - moved_counts[column]);
            let added_arc_count = i32::from(moved_count == 0) - i32::from(remaining_count == count);
            gain += evidence.event.compute_change(moved_count, count)
                + evidence.event.compute_change(remaining_count, -count)
                + f64::from(added_arc_count) * evidence.new_arc_estimate;
        }
        if index == first_index || gain > MIN_ARC_GAIN && moved_total + total_count < visit_count {
            entries.iter().for_each(|&(column, count)| moved_counts[column] += count);
            moved_total += total_count;
            total_gain += gain;
            moved_arcs.push(arcs[index]);
        }
    }
    (perturb_gain(total_gain, noise, random), moved_arcs)
}

/// Divides the incoming arcs of one state between it and a new state. Returns whether any state could be split.
pub fn split_best_state(automaton: &mut CountedAutomaton, noise: f64, random: &mut Random) -> bool {
    let Some(new_state) = automaton.iter_states(false).next() else { return false };
    let (mut arcs, mut builder) = (automaton.list_arcs(), HistogramBuilder::default());
    arcs.sort_by_key(|&arc| (automaton.cells[arc].target, Reverse(automaton.cells[arc].count)));
    let groups: Vec<&[usize]> = arcs
        .chunk_by(|&left, &right| automaton.cells[left].target == automaton.cells[right].target)
        .collect();
    let partitions = (groups.into_iter().filter(|group| group.len() > 1))
        .map(|group| partition_arcs(automaton, group, &mut builder, (noise, random)));
    let Some((_, moved_arcs)) = partitions.max_by(|left, right| left.0.total_cmp(&right.0)) else {
        return false;
    };
    let (state, mut change) = (automaton.cells[moved_arcs[0]].target, Change::default());
    copy_arcs(automaton, state, new_state, &mut change);
    for arc in moved_arcs {
        change.targets.push((arc, new_state));
        // A self-loop that is moved also remains a self-loop of the new state.
        if arc / automaton.column_count() == usize::from(state) {
            change
                .targets
                .push((automaton.get_cell_index(new_state, arc % automaton.column_count()), new_state));
        }
    }
    automaton.try_change(&change);
    automaton.commit();
    true
}

/// Gives one arc its own copy of the most common path that follows it, with 2 to `max_length` states. This finds the
/// dependencies over several symbols that no single split improves. Returns whether there was such a path.
pub fn duplicate_best_path(
    automaton: &mut CountedAutomaton,
    max_length: usize,
    noise: f64,
    random: &mut Random,
) -> bool {
    let copies: Vec<StateIndex> = automaton.iter_states(false).take(max_length).collect();
    let (mut builder, mut best_path) = (HistogramBuilder::default(), None::<(f64, usize, Vec<usize>)>);
    for arc in automaton.list_arcs() {
        let cell = automaton.cells[arc];
        if cell.count < MIN_PATH_COUNT || cell.count == automaton.visit_count(cell.target) {
            continue;
        }
        let (mut state, mut gain, mut columns) = (cell.target, 0.0, Vec::new());
        let (mut histogram, arc_noise) = (builder.count_after_arc(automaton, arc), noise * random.next_f64());
        for length in 1..=copies.len() {
            gain += histogram.estimate_split_gain(automaton, state);
            let gain_per_state = (gain - gain.abs() * arc_noise) / length as f64;
            if length > 1 && best_path.as_ref().is_none_or(|best_path| gain_per_state > best_path.0) {
                best_path = Some((gain_per_state, arc, columns.clone()));
            }
            let Some(&(column, count)) = histogram.entries.iter().max_by_key(|&&(_, count)| count) else {
                break;
            };
            if column == automaton.stop_column() || count < MIN_PATH_COUNT || length == copies.len() {
                break;
            }
            columns.push(column);
            state = automaton.get_cell(state, column).target;
            histogram = builder.count_after_column(automaton, column);
        }
    }
    let Some((_, arc, columns)) = best_path else { return false };
    let mut state = automaton.cells[arc].target;
    let mut change = Change { targets: vec![(arc, copies[0])], replacement: None };
    copy_arcs(automaton, state, copies[0], &mut change);
    for (&column, &[copy, next_copy]) in columns.iter().zip(copies.array_windows()) {
        state = automaton.get_cell(state, column).target;
        change.targets.push((automaton.get_cell_index(copy, column), next_copy));
        copy_arcs(automaton, state, next_copy, &mut change);
    }
    automaton.try_change(&change);
    automaton.commit();
    true
}
