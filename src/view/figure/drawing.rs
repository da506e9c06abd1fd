//! Chooses how many states and edges to show, and draws the figure.

use std::cmp::Reverse;

use crate::automaton::compact_series::CompactSeries;
use crate::automaton::pfa::Automaton;
use crate::sample::alphabet::Alphabet;
use crate::view::figure::composition::{Composition, MIN_READABLE_SCALE};
use crate::view::figure::flow_graph::FlowGraph;
use crate::view::figure::labels::Labeller;
use crate::view::figure::names::StateNames;
use crate::view::figure::options::FigureOptions;
use crate::view::figure::subgraph::Subgraph;
use crate::view::figure::types::Figure;

/// A figure with more states or edges is neither readable nor fast to lay out.
pub const MAX_FIGURE_STATES: usize = 100;
pub const MAX_FIGURE_EDGES: usize = 240;
const MAX_REQUIRED_STATES: usize = 20;
/// The state counts to try for an automaton that does not fit as a whole.
const STATE_COUNTS: [usize; 12] = [30, 26, 22, 19, 16, 14, 12, 10, 8, 6, 5, 4];
/// The coverages to try. The last one is the least that tells the whole story.
const COVERAGES: [f64; 5] = [0.99, 0.97, 0.95, 0.93, 0.905];
const MIN_COVERAGE: f64 = COVERAGES[COVERAGES.len() - 1];
/// An automaton with at most this many edges is drawn in full, if it fits.
const MAX_UNFILTERED_EDGES: usize = 12;
/// An automaton with at most this many states is drawn whole even if its type is then too small.
const MAX_UNFILTERED_STATES: usize = 8;
/// If the minimum coverage is out of reach, a link needs this fraction of all transitions.
const MIN_LINK_FRACTION: f64 = 0.003;
/// A state is rare if it has fewer visits per string, and also a smaller fraction of all visits, than these.
const MIN_VISITS_PER_STRING: f64 = 0.02;
const MIN_VISIT_FRACTION: f64 = 0.004;
/// Edges beyond the minimum coverage may add about one crossing of rare edges.
const MAX_ADDED_CROSSING_COST: f64 = 0.6;
const MIN_SERIES_STATES: usize = 4;

/// An automaton with the analysis that all of its figures share.
pub struct FigureSource {
    pub graph: FlowGraph,
    pub names: StateNames,
    pub alphabet: Alphabet,
}

/// The number of links to draw, and whether they fit the viewport at a readable scale.
struct LinkChoice {
    link_count: usize,
    is_readable: bool,
}

impl FigureSource {
    pub fn new(automaton: &Automaton, alphabet: &Alphabet) -> Self {
        let graph = FlowGraph::new(automaton);
        FigureSource { names: StateNames::new(&graph, alphabet), graph, alphabet: alphabet.clone() }
    }

    pub fn create_labeller<'a>(&'a self, options: &'a FigureOptions) -> Labeller<'a> {
        Labeller { graph: &self.graph, names: &self.names, alphabet: &self.alphabet, options }
    }

    /// Returns the link counts to try, in descending order.
    fn list_link_counts(&self, subgraph: &Subgraph) -> Vec<usize> {
        let (state_count, total_link_count) = (subgraph.states.len(), subgraph.links.len());
        // Beyond the minimum coverage, links are added only while the figure stays sparse.
        let (max_sparse_link_count, max_count) = (state_count * 7 / 4 + 2, state_count * 9 / 4 + 6);
        // A small automaton in the textbook style is always drawn whole, because it is studied arc by arc.
        let is_small_automaton = self.names.is_textbook_style
            && state_count == self.graph.ranked_states.len()
            && state_count <= MAX_UNFILTERED_STATES;
        if is_small_automaton && total_link_count <= 3 * state_count {
            return vec![total_link_count];
        }
        let mut counts = Vec::from_iter(
            (total_link_count <= MAX_UNFILTERED_EDGES || is_small_automaton).then_some(total_link_count),
        );
        counts.extend(
            COVERAGES
                .iter()
                .filter(|&&coverage| coverage <= subgraph.coverages[total_link_count])
                .map(|&coverage| subgraph.find_link_count(coverage))
                .filter(|&count| count <= max_sparse_link_count),
        );
        let optional_links = &subgraph.links[subgraph.required_link_count..];
        let frequent_count = subgraph.required_link_count
            + optional_links
                .partition_point(|link| link.weight >= MIN_LINK_FRACTION * self.graph.total_edge_weight);
        let min_count = if subgraph.coverages[total_link_count] >= MIN_COVERAGE {
            subgraph.find_link_count(MIN_COVERAGE)
        } else {
            usize::MAX
        };
        counts.push(if min_count <= max_count {
            min_count
        } else {
            frequent_count.min(max_sparse_link_count).max(subgraph.required_link_count)
        });
        // A figure must be reproducible from its coverage, so it cannot end with links that add none.
        counts.iter_mut().for_each(|count| *count = subgraph.find_link_count(subgraph.coverages[*count]));
        counts.dedup();
        counts
    }

    fn choose_links(&self, subgraph: &Subgraph, options: &FigureOptions) -> LinkChoice {
        let (labeller, counts) = (self.create_labeller(options), self.list_link_counts(subgraph));
        let (larger_counts, min_count) = (&counts[..counts.len() - 1], counts[counts.len() - 1]);
        let sparsest_composition = Composition::new(&labeller, subgraph, min_count);
        if sparsest_composition.max_scale < MIN_READABLE_SCALE {
            return LinkChoice { link_count: min_count, is_readable: false };
        }
        let is_clear = |&count: &usize| {
            let composition = Composition::new(&labeller, subgraph, count);
            let has_all_links = count == subgraph.links.len();
            composition.max_scale >= MIN_READABLE_SCALE
                && (has_all_links
                    || composition.crossing_cost()
                        <= sparsest_composition.crossing_cost() + MAX_ADDED_CROSSING_COST)
        };
        LinkChoice {
            link_count: larger_counts.iter().copied().find(is_clear).unwrap_or(min_count),
            is_readable: true,
        }
    }

    fn count_frequent_states(&self) -> usize {
        let graph = &self.graph;
        let min_visits = (MIN_VISITS_PER_STRING * graph.total_stop_weight)
            .min(MIN_VISIT_FRACTION * graph.total_edge_weight);
        graph.ranked_states.partition_point(|&state| graph[state].visits >= min_visits)
    }

    /// Returns the readable state count that covers the most transitions.
    fn choose_state_count(&self, options: &FigureOptions) -> usize {
        let total_count = self.graph.ranked_states.len();
        if total_count <= MAX_UNFILTERED_STATES {
            return total_count;
        }
        let total_count = self.count_frequent_states();
        let whole_state_count = (total_count <= STATE_COUNTS[0]).then_some(total_count);
        let mut best_choice = (f64::NEG_INFINITY, STATE_COUNTS[STATE_COUNTS.len() - 1]);
        for count in
            whole_state_count.into_iter().chain(STATE_COUNTS.into_iter().filter(|&count| count < total_count))
        {
            let subgraph = Subgraph::new(&self.graph, count, &[]);
            if subgraph.coverages[self.list_link_counts(&subgraph)[0]] <= best_choice.0 {
                continue;
            }
            let choice = self.choose_links(&subgraph, options);
            let coverage = subgraph.coverages[choice.link_count];
            if choice.is_readable && coverage >= MIN_COVERAGE {
                return count;
            } else if choice.is_readable && coverage > best_choice.0 {
                best_choice = (coverage, count);
            }
        }
        best_choice.1
    }

    /// Returns the states to show with `options`, their links, the number of links to show, and the state limit.
    pub fn select(&self, options: &FigureOptions) -> (Subgraph, usize, usize) {
        let max_states = options.max_states.unwrap_or_else(|| self.choose_state_count(options));
        let required_states =
            &options.required_states[..options.required_states.len().min(MAX_REQUIRED_STATES)];
        let subgraph = Subgraph::new(&self.graph, max_states.min(MAX_FIGURE_STATES), required_states);
        let link_count = match options.coverage {
            Some(coverage) => subgraph.find_link_count(coverage),
            None => self.choose_links(&subgraph, options).link_count,
        };
        let link_count = link_count.min(MAX_FIGURE_EDGES.max(subgraph.required_link_count));
        (subgraph, link_count, max_states)
    }

    pub fn draw(&self, options: &FigureOptions) -> Figure {
        let (subgraph, link_count, max_states) = self.select(options);
        let max_count = subgraph.links.len().min(MAX_FIGURE_EDGES).max(subgraph.required_link_count);
        let mut coverage_steps = subgraph.coverages[subgraph.required_link_count..=max_count].to_vec();
        coverage_steps.dedup();
        Composition::new(&self.create_labeller(options), &subgraph, link_count).render(
            &subgraph,
            max_states,
            coverage_steps,
        )
    }
}

/// Returns the state count of the largest automaton of `series`, up to its default one, whose figure is readable in
/// the viewport and tells the whole story. If there is none, it returns the readable one with the most coverage.
pub fn choose_series_size(series: &CompactSeries, alphabet: &Alphabet, options: &FigureOptions) -> usize {
    let sizes = &series.sizes[..=series.default_index];
    let min_count = MIN_SERIES_STATES.min(series.sizes[series.default_index].automaton.state_count());
    let automata = sizes
        .iter()
        .rev()
        .map(|size| &size.automaton)
        .filter(|automaton| automaton.state_count() >= min_count);
    let mut sources: Vec<(usize, FigureSource)> =
        automata.map(|automaton| (automaton.state_count(), FigureSource::new(automaton, alphabet))).collect();
    // A rare state takes as much space as a frequent one, so a somewhat smaller automaton without it is preferred.
    sources.sort_by_key(|(state_count, source)| {
        let frequent_count = source.count_frequent_states();
        (Reverse(frequent_count.saturating_sub(state_count.saturating_sub(frequent_count))), *state_count)
    });
    let mut best_choice = (f64::NEG_INFINITY, min_count);
    for (state_count, source) in sources {
        let subgraph = Subgraph::new(&source.graph, MAX_FIGURE_STATES, &[]);
        let choice = source.choose_links(&subgraph, options);
        let coverage = subgraph.coverages[choice.link_count];
        if choice.is_readable && coverage >= MIN_COVERAGE {
            return state_count;
        }
        let score = if choice.is_readable { coverage } else { -(state_count as f64) };
        if score > best_choice.0 {
            best_choice = (score, state_count);
        }
    }
    best_choice.1
}
