//! Compares the probability of every edge and stop of an automaton between two groups of strings.
//!
//! The visits that one string makes to a state are not independent, so each test permutes whole strings: those that
//! visit the edge's source. A string's residual is the number of times that it takes the edge, minus its visits times
//! the pooled probability. The statistic is the sum of the first group's residuals. Holm's method then adjusts the
//! p-values for the number of tests.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::analysis::case_paths::CasePaths;
use crate::analysis::group_split::GroupSplit;
use crate::analysis::permutation_tail::{ValueCount, compute_permutation_p_value};
use crate::automaton::pfa::State;
use crate::inference::prediction::STOP_NAME;
use crate::sample::alphabet::{Alphabet, Symbol};
use crate::sample::table::Sample;

/// The bound on the probability that any edge is called significant although the groups do not differ.
pub const FAMILY_ERROR_RATE: f64 = 0.05;
/// An edge that fewer strings take is not tested, because it would only weaken the other tests.
const MIN_TESTED_STRINGS: u64 = 5;
/// A difference in probability of at least this size has the strongest colour.
const FULL_COLOUR_DIFFERENCE: f64 = 0.25;
/// A symbol with a smaller fraction of an edge's count is not listed for that edge.
const MIN_SYMBOL_FRACTION: f64 = 0.1;

/// One edge or stop in both groups. Each pair has the first group's value first.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct EdgeDifference {
    pub source: State,
    /// `None` for a stop.
    pub target: Option<State>,
    /// The edge's main symbols by descending count, or `<stop>`.
    pub symbols: Vec<String>,
    /// The number of times that the edge is taken.
    pub counts: [u64; 2],
    /// The number of visits to `source`.
    pub visits: [u64; 2],
    /// The first group's probability minus the second's, or `None` if a group never visits `source`.
    pub difference: Option<f64>,
    /// `difference` on the colour scale of a figure, from -1 to 1.
    pub colour: f64,
    /// `None` if the edge was not tested.
    pub p_value: Option<f64>,
    /// The p-value after Holm's adjustment for the number of tested edges.
    pub adjusted_p_value: Option<f64>,
    /// Whether `adjusted_p_value` is at most 0.05.
    pub is_significant: bool,
}

/// The differences between two groups on one automaton.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct GroupComparison {
    /// The conditions that define the groups, such as "Age ≥ 75".
    pub names: [String; 2],
    /// The number of strings in each group.
    pub sizes: [u64; 2],
    /// The number of strings in neither group, for example because their value is missing.
    #[serde(rename = "excluded")]
    pub excluded_count: u64,
    /// The number of edges and stops that were tested.
    #[serde(rename = "tests")]
    pub test_count: usize,
    /// Every edge and stop that a string of either group takes, by ascending p-value.
    pub edges: Vec<EdgeDifference>,
}

#[derive(Default)]
struct StateCounts {
    visits: [u64; 2],
    /// The number of strings that visit the state.
    visitors: [u64; 2],
    /// The number of strings in both groups with each positive number of visits.
    visitors_by_visits: FxHashMap<u32, u64>,
}

#[derive(Default)]
struct EdgeCounts {
    counts: [u64; 2],
    symbol_counts: FxHashMap<Symbol, u64>,
    /// The number of strings in both groups with each number of visits to the source and positive number of uses.
    users_by_visits: FxHashMap<(u32, u32), u64>,
}

impl GroupComparison {
    /// Compares the groups of `sample`, whose paths are `paths`. `alphabet` is that of the paths' automaton.
    pub fn new(alphabet: &Alphabet, sample: &Sample, paths: &CasePaths, split: &GroupSplit) -> Self {
        let rows = &sample.rows;
        let sizes =
            split.row_indices.each_ref().map(|indices| indices.iter().map(|&row| rows.count(row)).sum());
        let (states, edges) = count_edges(paths, &list_units(sample, paths, split));
        let mut edges: Vec<EdgeDifference> = edges
            .iter()
            .map(|(&edge, counts)| compare_edge(edge, counts, &states[&edge.0], alphabet))
            .collect();
        edges.sort_unstable_by_key(|edge| (edge.p_value.unwrap_or(2.0).to_bits(), edge.source, edge.target));

        let (test_count, mut adjusted_p_value) =
            (edges.iter().filter(|edge| edge.p_value.is_some()).count(), 0.0);
        for (rank, edge) in edges.iter_mut().enumerate() {
            let Some(p_value) = edge.p_value else { break };
            adjusted_p_value = (p_value * (test_count - rank) as f64).clamp(adjusted_p_value, 1.0);
            edge.adjusted_p_value = Some(adjusted_p_value);
            edge.is_significant = adjusted_p_value <= FAMILY_ERROR_RATE;
        }
        let excluded_count = rows.total_string_count() - sizes[0] - sizes[1];
        GroupComparison { names: split.names.clone(), sizes, excluded_count, test_count, edges }
    }
}

/// A source, with a target or with `None` for the stop.
type Edge = (State, Option<State>);

/// The rows of one independent string, with its number of occurrences in each group.
type Unit<'a> = (&'a [usize], [u64; 2]);

/// Lists the distinct strings of both groups. The windows of one string form a single unit.
fn list_units<'a>(sample: &Sample, paths: &CasePaths, split: &'a GroupSplit) -> Vec<Unit<'a>> {
    let window_starts = sample.window_column().map(|column| &column.values);
    let (mut units, mut unit_indices) = (Vec::<Unit>::new(), vec![None; paths.iter().len()]);
    for (group, row_indices) in split.row_indices.iter().enumerate() {
        for rows in row_indices.chunk_by(|_, &row| window_starts.is_some_and(|starts| starts[row] != "1")) {
            let index = match rows {
                &[row] => *unit_indices[paths.path_index(row)].get_or_insert(units.len()),
                _ => units.len(),
            };
            if index == units.len() {
                units.push((rows, [0, 0]));
            }
            units[index].1[group] += sample.rows.count(rows[0]);
        }
    }
    units
}

fn count_edges(
    paths: &CasePaths,
    units: &[Unit],
) -> (FxHashMap<State, StateCounts>, FxHashMap<Edge, EdgeCounts>) {
    let (mut states, mut edges) =
        (FxHashMap::<_, StateCounts>::default(), FxHashMap::<_, EdgeCounts>::default());
    let mut events: Vec<(Edge, Symbol)> = Vec::new();
    for &(rows, counts) in units {
        let pooled_count = counts[0] + counts[1];
        let add_counts = |sums: &mut [u64; 2], factor: usize| {
            *sums = [0, 1].map(|group| sums[group] + counts[group] * factor as u64);
        };
        events.clear();
        for path in rows.iter().map(|&row| paths.row_path(row)) {
            events.extend(path.iter_steps().map(|(source, symbol, target)| ((source, Some(target)), symbol)));
            events.extend(path.states.last().map(|&state| ((state, None), 0)));
        }
        events.sort_unstable();
        for visits in events.chunk_by(|left, right| left.0.0 == right.0.0) {
            let state = states.entry(visits[0].0.0).or_default();
            add_counts(&mut state.visits, visits.len());
            add_counts(&mut state.visitors, 1);
            *state.visitors_by_visits.entry(visits.len() as u32).or_default() += pooled_count;
            for uses in visits.chunk_by(|left, right| left.0 == right.0) {
                let edge = edges.entry(uses[0].0).or_default();
                add_counts(&mut edge.counts, uses.len());
                *edge.users_by_visits.entry((visits.len() as u32, uses.len() as u32)).or_default() +=
                    pooled_count;
                for arcs in uses.chunk_by(PartialEq::eq) {
                    *edge.symbol_counts.entry(arcs[0].1).or_default() += pooled_count * arcs.len() as u64;
                }
            }
        }
    }
    (states, edges)
}

fn compare_edge(
    (source, target): Edge,
    edge: &EdgeCounts,
    state: &StateCounts,
    alphabet: &Alphabet,
) -> EdgeDifference {
    let (counts, visits) = (edge.counts, state.visits);
    let pooled_count = counts[0] + counts[1];
    let mut symbols: Vec<(Symbol, u64)> =
        edge.symbol_counts.iter().map(|(&symbol, &count)| (symbol, count)).collect();
    symbols.sort_unstable_by_key(|&(symbol, count)| (!count, symbol));
    let main_count =
        symbols.partition_point(|entry| entry.1 as f64 >= MIN_SYMBOL_FRACTION * pooled_count as f64);
    let get_name =
        |entry: &(Symbol, u64)| if target.is_some() { alphabet.name(entry.0) } else { STOP_NAME }.into();
    let is_comparable = !visits.contains(&0);
    let is_tested = is_comparable
        && pooled_count < visits[0] + visits[1]
        && edge.users_by_visits.values().sum::<u64>() >= MIN_TESTED_STRINGS;
    let [first, second] = [0, 1].map(|group| counts[group] as f64 / visits[group] as f64);
    EdgeDifference {
        source,
        target,
        symbols: symbols[..main_count.max(1)].iter().map(get_name).collect(),
        counts,
        visits,
        difference: is_comparable.then_some(first - second),
        colour: if is_comparable {
            ((first - second) / FULL_COLOUR_DIFFERENCE).clamp(-1.0, 1.0)
        } else {
            0.0
        },
        p_value: is_tested.then(|| test_edge(edge, state)),
        adjusted_p_value: None,
        is_significant: false,
    }
}

fn test_edge(edge: &EdgeCounts, state: &StateCounts) -> f64 {
    let [counts, visits, visitors] =
        [edge.counts, state.visits, state.visitors].map(|pair| pair.map(|n| n as f64));
    let probability = (counts[0] + counts[1]) / (visits[0] + visits[1]);
    // An ordered map fixes the order of the floating-point sums.
    let mut strings: BTreeMap<(u32, u32), u64> =
        state.visitors_by_visits.iter().map(|(&visit_count, &count)| ((visit_count, 0), count)).collect();
    for (&(visit_count, use_count), &count) in &edge.users_by_visits {
        *strings.entry((visit_count, 0)).or_default() -= count;
        strings.insert((visit_count, use_count), count);
    }
    let residuals: Vec<ValueCount> = (strings.into_iter())
        .map(|((visit_count, use_count), count)| ValueCount {
            value: f64::from(use_count) - probability * f64::from(visit_count),
            count: count as f64,
        })
        .collect();
    // If the smaller group makes more visits per string, for example because another edge differs, its sum varies more
    // than that of a random subset. The sum is scaled down accordingly.
    let compute_balance = |[first, second]: [f64; 2]| first * second / ((first + second) * (first + second));
    let scale = (compute_balance(visitors) / compute_balance(visits)).min(1.0).sqrt();
    compute_permutation_p_value(&residuals, visitors[0], scale * (counts[0] - probability * visits[0]))
}
