//! Best-first search for the most probable strings, and for the strings on which two models differ most.
//!
//! The probability of a prefix is an upper bound on the probability of every string that begins with it, and the
//! larger of two probabilities is an upper bound on their difference. The result is therefore exact once no prefix
//! in the frontier has a bound above the worst result. The problem is NP-hard for non-deterministic automata, so
//! the search has a cost limit and reports when it reaches that limit.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::inference::predictor::{MixtureState, Predictor};
use crate::sample::alphabet::Symbol;

/// The cost limit of the best-first phase, in multiplications. It corresponds to about one second.
const MAX_SEARCH_COST: u64 = 1_500_000_000;
/// The cost that is counted for each frontier entry. It makes the cost limit a memory limit too.
const FRONTIER_ENTRY_COST: u64 = 600;
/// The limit on the total size of the cached mixture states. Beyond it, a state is recomputed from the nearest
/// ancestor that has a cached state.
const MAX_CACHED_VALUES: usize = 1 << 22;
/// After the cost limit is reached, each of the best prefixes is extended greedily by at most this many symbols.
const MAX_GREEDY_STEPS: usize = 2000;

/// One result of a search.
#[derive(Clone, Debug, PartialEq)]
pub struct RankedString {
    pub symbols: Vec<Symbol>,
    /// The base-2 log-probability under each model, given the prefix. With one model, the second is −∞.
    pub log2_probabilities: [f64; 2],
    /// The base-2 logarithm of the ranking value: the probability, or the absolute difference of the probabilities.
    pub log2_value: f64,
}

/// The results of a search.
#[derive(Clone, Debug, PartialEq)]
pub struct TopStrings {
    /// The strings, in descending order of `log2_value`.
    pub strings: Vec<RankedString>,
    /// `None` if the result is exact. Otherwise, an upper bound on the `log2_value` of any string that was missed.
    pub log2_bound: Option<f64>,
}

/// Returns the `count` most probable continuations of `prefix`. The results do not include `prefix` itself, and
/// never contain the unknown symbol.
pub fn find_most_probable(predictor: &Predictor, prefix: &[Symbol], count: usize) -> TopStrings {
    let (state, _) = predictor.consume_prefix(prefix);
    BestFirstSearch::new(vec![predictor], vec![state], predictor.symbol_count(), count).run()
}

/// Returns the `count` strings whose probabilities differ most between two models that have the same alphabet.
pub(crate) fn find_largest_differences(first: &Predictor, second: &Predictor, count: usize) -> TopStrings {
    let states = vec![first.initial_state(), second.initial_state()];
    BestFirstSearch::new(vec![first, second], states, first.symbol_count() + 1, count).run()
}

/// A prefix whose one-symbol extensions have been added to the frontier.
struct PrefixNode {
    /// The index of the parent node and the last symbol. It is `None` for the root.
    parent_edge: Option<(usize, Symbol)>,
    /// The base-2 log-probability of the prefix under each model.
    log2_prefix_probabilities: [f64; 2],
    /// The state of each model after the prefix, if it is cached.
    states: Option<Vec<MixtureState>>,
}

/// A prefix that has not been expanded: the sort key of its bound, then its parent's index and its last symbol.
/// Among equal bounds, the entry that was added first is expanded first.
type FrontierEntry = (Reverse<u64>, Reverse<(u32, Symbol)>);

/// Maps a base-2 log-probability to an integer that increases as the probability decreases.
fn encode_sort_key(log2_probability: f64) -> u64 {
    (-log2_probability).max(0.0).abs().to_bits()
}

fn decode_sort_key(key: u64) -> f64 {
    -f64::from_bits(key)
}

fn decode_log2_bound(&(Reverse(key), _): &FrontierEntry) -> f64 {
    decode_sort_key(key)
}

struct BestFirstSearch<'a> {
    predictors: Vec<&'a Predictor>,
    /// The search uses the symbols `0..symbol_count`.
    symbol_count: usize,
    max_result_count: usize,
    nodes: Vec<PrefixNode>,
    frontier: BinaryHeap<FrontierEntry>,
    /// For each result: its sort key, its node index and the bit patterns of its base-2 log-probabilities. The worst
    /// result is at the top of the heap.
    results: BinaryHeap<(u64, usize, [u64; 2])>,
    step_cost: u64,
    total_cost: u64,
    cached_value_count: usize,
}

impl<'a> BestFirstSearch<'a> {
    fn new(
        predictors: Vec<&'a Predictor>,
        states: Vec<MixtureState>,
        symbol_count: usize,
        max_result_count: usize,
    ) -> Self {
        let log2_prefix_probabilities = [0.0, if predictors.len() == 2 { 0.0 } else { f64::NEG_INFINITY }];
        let mut search = BestFirstSearch {
            step_cost: predictors.iter().map(|predictor| predictor.step_cost()).sum(),
            predictors,
            symbol_count,
            max_result_count,
            nodes: Vec::new(),
            frontier: BinaryHeap::new(),
            results: BinaryHeap::new(),
            total_cost: 0,
            cached_value_count: 0,
        };
        search.add_node(None, log2_prefix_probabilities, states);
        search
    }

    /// Returns the `log2_value` that a string must exceed to be added to the results.
    fn log2_cutoff(&self) -> f64 {
        match self.results.peek() {
            _ if self.max_result_count == 0 => f64::INFINITY,
            Some(&(key, ..)) if self.results.len() == self.max_result_count => decode_sort_key(key),
            _ => f64::NEG_INFINITY,
        }
    }

    fn pop_above_cutoff(&mut self) -> Option<FrontierEntry> {
        self.frontier.pop().filter(|entry| decode_log2_bound(entry) > self.log2_cutoff())
    }

    fn run(mut self) -> TopStrings {
        let mut log2_bound = None;
        while let Some(entry) = self.pop_above_cutoff() {
            if self.total_cost > MAX_SEARCH_COST {
                log2_bound = Some(decode_log2_bound(&entry));
                self.search_greedily(entry);
                break;
            }
            self.expand_entry(entry);
        }
        let nodes = &self.nodes;
        let build_result = |(key, node_index, log2_probability_bits): (u64, usize, [u64; 2])| {
            let edges = std::iter::successors(nodes[node_index].parent_edge, |&(parent_index, _)| {
                nodes[parent_index].parent_edge
            });
            let mut symbols: Vec<Symbol> = edges.map(|(_, symbol)| symbol).collect();
            symbols.reverse();
            let log2_probabilities = log2_probability_bits.map(f64::from_bits);
            RankedString { symbols, log2_probabilities, log2_value: decode_sort_key(key) }
        };
        TopStrings {
            strings: self.results.into_sorted_vec().into_iter().map(build_result).collect(),
            log2_bound,
        }
    }

    /// Extends the best prefixes greedily. This finds results when all probable strings are too long for the
    /// best-first phase to reach.
    fn search_greedily(&mut self, best_entry: FrontierEntry) {
        const MAX_TOTAL_COST: u64 = MAX_SEARCH_COST + MAX_SEARCH_COST / 2;
        let mut start_entries = std::mem::take(&mut self.frontier);
        start_entries.push(best_entry);
        for start_entry in std::iter::from_fn(|| start_entries.pop()).take(self.max_result_count) {
            self.frontier.push(start_entry);
            self.cached_value_count = 0;
            for _ in 0..MAX_GREEDY_STEPS {
                let Some(entry) = self.pop_above_cutoff().filter(|_| self.total_cost < MAX_TOTAL_COST) else {
                    break;
                };
                self.frontier.clear();
                let parent_index = self.expand_entry(entry);
                // A greedy path has no branches, so only its last node needs cached states.
                if entry != start_entry {
                    (self.nodes[parent_index].states, self.cached_value_count) = (None, 0);
                }
            }
            self.frontier.clear();
        }
    }

    /// Computes the states after the prefix of `entry` and adds its node. Returns the index of its parent.
    fn expand_entry(&mut self, entry: FrontierEntry) -> usize {
        let (_, Reverse((parent_index, last_symbol))) = entry;
        let parent_index = parent_index as usize;
        // The symbols between the nearest ancestor with cached states and the new node, in reverse order.
        let mut reversed_suffix = vec![last_symbol];
        let mut ancestor = &self.nodes[parent_index];
        while let (None, Some((next_index, symbol))) = (&ancestor.states, ancestor.parent_edge) {
            reversed_suffix.push(symbol);
            ancestor = &self.nodes[next_index];
        }
        let mut log2_prefix_probabilities = ancestor.log2_prefix_probabilities;
        let cached_states = ancestor.states.as_ref().expect("the states of the root are always cached");
        let mut states = Vec::new();
        for ((predictor, cached_state), log2_probability) in
            self.predictors.iter().zip(cached_states).zip(&mut log2_prefix_probabilities)
        {
            let (mut state, mut next_state) = (MixtureState::default(), MixtureState::default());
            for (index, &symbol) in reversed_suffix.iter().rev().enumerate() {
                let source_state = if index == 0 { cached_state } else { &state };
                *log2_probability += libm::log2(predictor.step_into(source_state, symbol, &mut next_state));
                std::mem::swap(&mut state, &mut next_state);
            }
            states.push(state);
        }
        self.total_cost += self.step_cost * reversed_suffix.len() as u64;
        self.add_node(Some((parent_index, last_symbol)), log2_prefix_probabilities, states);
        parent_index
    }

    /// Adds the node of a prefix. The prefix is added to the results as a complete string, and its one-symbol
    /// extensions are added to the frontier, in each case only above the cutoff.
    fn add_node(
        &mut self,
        parent_edge: Option<(usize, Symbol)>,
        log2_prefix_probabilities: [f64; 2],
        states: Vec<MixtureState>,
    ) {
        let node_index = self.nodes.len();
        let distributions: Vec<Vec<f64>> = self
            .predictors
            .iter()
            .zip(&states)
            .map(|(predictor, state)| predictor.next_probabilities(state))
            .collect();
        // To avoid underflow, all probabilities are divided by the larger of the two prefix probabilities.
        let log2_scale = log2_prefix_probabilities[0].max(log2_prefix_probabilities[1]);
        let scaled_prefix_probabilities = log2_prefix_probabilities.map(|log2| libm::exp2(log2 - log2_scale));
        let compute_scaled_probabilities = |event_index: usize| {
            [0, 1].map(|model_index| match distributions.get(model_index) {
                Some(distribution) => scaled_prefix_probabilities[model_index] * distribution[event_index],
                None => 0.0,
            })
        };

        let stop_probabilities = compute_scaled_probabilities(distributions[0].len() - 1);
        let log2_value = log2_scale + libm::log2((stop_probabilities[0] - stop_probabilities[1]).abs());
        if log2_value > self.log2_cutoff() {
            let log2_probability_bits =
                stop_probabilities.map(|probability| (log2_scale + libm::log2(probability)).to_bits());
            self.results.push((encode_sort_key(log2_value), node_index, log2_probability_bits));
            if self.results.len() > self.max_result_count {
                self.results.pop();
            }
        }
        let scaled_cutoff = libm::exp2(self.log2_cutoff() - log2_scale);
        for symbol in 0..self.symbol_count {
            let [first, second] = compute_scaled_probabilities(symbol);
            if first.max(second) > scaled_cutoff {
                let key = encode_sort_key(log2_scale + libm::log2(first.max(second)));
                self.frontier.push((Reverse(key), Reverse((node_index as u32, symbol as Symbol))));
                self.total_cost += FRONTIER_ENTRY_COST;
            }
        }
        self.total_cost += 2 * self.step_cost + 8 * self.symbol_count as u64 + 8 * FRONTIER_ENTRY_COST;
        let is_cached = self.cached_value_count < MAX_CACHED_VALUES;
        if is_cached {
            self.cached_value_count += states.iter().map(|state| state.value_count() + 8).sum::<usize>();
        }
        self.nodes.push(PrefixNode {
            parent_edge,
            log2_prefix_probabilities,
            states: is_cached.then_some(states),
        });
    }
}
