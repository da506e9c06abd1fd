//! Schedules `auto`'s searches: starts them, ranks them, and replaces those that have ended.

use crate::automaton::pfa::Automaton;
use crate::learn::auto::budget::Budget;
use crate::learn::auto::candidate_pool::CandidatePool;
use crate::learn::auto::search::StructureSearch;
use crate::learn::auto::strategy::{DENSE_HMM, DENSE_PFA, SPARSE_HMM, SPARSE_PFA, SearchStrategy};
use crate::learn::em::dense::DenseParameters;
use crate::random::{Random, stream};

/// The strategies of the first searches, in starting order.
const INITIAL_STRATEGIES: [SearchStrategy; 8] =
    [SPARSE_HMM, SPARSE_PFA, SPARSE_PFA, DENSE_PFA, DENSE_HMM, SPARSE_HMM, SPARSE_PFA, DENSE_PFA];
/// The limit on the size of one search's tables. It reduces the state count of a PFA over a large alphabet.
const MAX_TABLE_CELLS: u64 = 1 << 21;
const MIN_STATES: usize = 4;
/// Added to each strategy's mixture weight, so that a strategy with zero weight is still started
/// occasionally.
const BASE_PRIORITY: f64 = 0.06;
/// A search is abandoned if its extrapolated held-out bits exceed the best candidate's by more than this.
const MAX_DEFICIT_BITS: f64 = 30.0;

/// A search that has started and has not been removed.
pub struct ActiveSearch {
    pub label: String,
    /// `None` while a worker is running the search.
    pub search: Option<Box<StructureSearch>>,
    /// The held-out bits of each model that the search has produced.
    pub bits_history: Vec<f64>,
}

impl ActiveSearch {
    /// Returns the held-out bits after one more gain equal to the last. With fewer than two models, returns
    /// 0, which ranks a new search first.
    fn extrapolate_bits(&self) -> f64 {
        match self.bits_history[..] {
            [.., previous, last] => last - (previous - last).max(0.0),
            _ => 0.0,
        }
    }
}

pub struct SearchScheduler<'a> {
    budget: &'a Budget,
    /// The merged automaton of the training strings, which initialises the first sparse PFA search.
    merged_automaton: &'a Automaton,
    seed: u32,
    event_count: f32,
    pub active_searches: Vec<ActiveSearch>,
    started_strategies: Vec<SearchStrategy>,
    pub ended_count: usize,
}

impl<'a> SearchScheduler<'a> {
    pub fn new(budget: &'a Budget, merged_automaton: &'a Automaton, seed: u32, event_count: u64) -> Self {
        SearchScheduler {
            budget,
            merged_automaton,
            seed,
            event_count: event_count as f32,
            active_searches: Vec::new(),
            started_strategies: Vec::new(),
            ended_count: 0,
        }
    }

    /// Removes finished and unpromising searches, starts replacements, and sorts the searches by extrapolated
    /// bits.
    pub fn replace_ended_searches(&mut self, pool: &CandidatePool) {
        let best_bits = pool.candidates.iter().map(|candidate| candidate.bits).fold(f64::INFINITY, f64::min);
        let previous_count = self.active_searches.len();
        self.active_searches.retain(|active| {
            let has_weight = pool
                .candidates
                .iter()
                .any(|candidate| candidate.label == active.label && candidate.weight > 0.1);
            let is_unpromising = active.bits_history.len() >= 3
                && active.extrapolate_bits() > best_bits + MAX_DEFICIT_BITS
                && !has_weight;
            !is_unpromising && active.search.as_ref().is_some_and(|search| !search.is_finished())
        });
        self.ended_count += previous_count - self.active_searches.len();
        while self.active_searches.len() < self.budget.work_weights.len() {
            let strategy = self.choose_strategy(pool);
            self.start_search(strategy);
        }
        self.active_searches
            .sort_by(|left, right| left.extrapolate_bits().total_cmp(&right.extrapolate_bits()));
    }

    fn started_count(&self, strategy: SearchStrategy) -> usize {
        self.started_strategies.iter().filter(|&&other| other == strategy).count()
    }

    fn max_state_count(&self, strategy: SearchStrategy, symbol_count: usize) -> usize {
        (0..=self.budget.max_states)
            .rfind(|&state_count| {
                strategy.parameterization.cell_count(state_count, symbol_count) <= MAX_TABLE_CELLS
            })
            .unwrap_or(0)
    }

    /// Follows `INITIAL_STRATEGIES` at first. Afterwards, starts each strategy in proportion to its mixture
    /// weight.
    fn choose_strategy(&self, pool: &CandidatePool) -> SearchStrategy {
        let symbol_count = self.merged_automaton.symbol_count();
        let is_within_limit =
            |strategy: &SearchStrategy| self.max_state_count(*strategy, symbol_count) >= MIN_STATES;
        let initial_strategy = INITIAL_STRATEGIES[..self.budget.work_weights.len()]
            .get(self.started_strategies.len())
            .copied()
            .filter(is_within_limit);
        let compute_priority = |strategy: SearchStrategy| {
            let weight: f64 = pool
                .candidates
                .iter()
                .filter(|candidate| candidate.strategy() == Some(strategy))
                .map(|candidate| candidate.weight)
                .sum();
            (weight + BASE_PRIORITY) / (self.started_count(strategy) + 1) as f64
        };
        let find_highest_priority = || {
            INITIAL_STRATEGIES
                .into_iter()
                .filter(is_within_limit)
                .max_by(|&left, &right| compute_priority(left).total_cmp(&compute_priority(right)))
        };
        initial_strategy
            .or_else(find_highest_priority)
            .expect("an HMM with MIN_STATES states is within MAX_TABLE_CELLS for every alphabet")
    }

    fn start_search(&mut self, strategy: SearchStrategy) {
        let (search_index, symbol_count) =
            (self.started_count(strategy), self.merged_automaton.symbol_count());
        self.started_strategies.push(strategy);
        let mut random =
            Random::new(self.seed, stream::FIRST_AUTO_SEARCH + self.started_strategies.len() as u32);
        // A small sample cannot support many states.
        let max_states = self
            .max_state_count(strategy, symbol_count)
            .min(MIN_STATES.max(self.event_count.sqrt() as usize / 2));
        let counts = if strategy == SPARSE_PFA && search_index == 0 {
            DenseParameters::from_automaton(self.merged_automaton, max_states * 3 / 4)
        } else {
            let initial_state_counts = match strategy {
                SPARSE_PFA => [24, 48, 16],
                SPARSE_HMM => [40, 24, 64],
                DENSE_PFA => [24, 32, 16],
                _ => [48, 32, 64],
            };
            DenseParameters::random(
                max_states.min(initial_state_counts[search_index % initial_state_counts.len()]),
                symbol_count,
                strategy.parameterization,
                self.event_count,
                &mut random,
            )
        };
        let search = Some(Box::new(StructureSearch::new(strategy, counts, max_states, random)));
        self.active_searches.push(ActiveSearch {
            label: format!("{} {}", strategy.title(), search_index + 1),
            search,
            bits_history: Vec::new(),
        });
    }
}
