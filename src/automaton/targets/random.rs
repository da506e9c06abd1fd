//! Generates random targets of the kinds used in PAutomaC. Each target is sparse, has only reachable states,
//! and stops with probability 1.

use crate::automaton::pfa::State;
use crate::automaton::pfa::StateWeights;
use crate::automaton::pfa::Transition;
use crate::random::{Random, stream};
use crate::sample::alphabet::Symbol;

/// The range of a state's stop probability, which gives strings of about five symbols.
const STOP_PROBABILITY_RANGE: std::ops::Range<f64> = 0.04..0.3;
/// The maximum number of distinct symbols that one state emits.
const MAX_SYMBOLS_PER_STATE: usize = 3;

pub(crate) type GenerateRows = fn(&mut TargetGenerator) -> Vec<StateWeights>;

pub(crate) struct TargetGenerator {
    state_count: usize,
    symbol_count: usize,
    random: Random,
}

impl TargetGenerator {
    pub fn new(state_count: usize, symbol_count: usize, seed: u32) -> Self {
        TargetGenerator { state_count, symbol_count, random: Random::new(seed, stream::RANDOM_TARGET) }
    }

    /// Samples `count` probabilities that sum to 1. The offset of 0.2 keeps each large enough to be observed
    /// in a small sample.
    fn sample_distribution(&mut self, count: usize) -> Vec<f64> {
        let weights: Vec<f64> = (0..count).map(|_| 0.2 - libm::log1p(-self.random.next_f64())).collect();
        let total: f64 = weights.iter().sum();
        weights.iter().map(|weight| weight / total).collect()
    }

    /// Samples the symbols that one state emits, with their probabilities.
    fn sample_emissions(&mut self) -> Vec<(Symbol, f64)> {
        let mut symbols: Vec<Symbol> = (0..self.symbol_count as Symbol).collect();
        self.random.shuffle(&mut symbols);
        let count = (2 + self.random.next_index(MAX_SYMBOLS_PER_STATE - 1)).min(self.symbol_count);
        symbols.into_iter().zip(self.sample_distribution(count)).collect()
    }

    /// Chooses the target of arc `arc_index` of `state`. The first arcs of all states form a spanning tree,
    /// so every state is reachable.
    fn choose_target(&mut self, state: usize, arc_index: usize) -> State {
        let branch_count = self.symbol_count.min(2);
        let child = state * branch_count + arc_index + 1;
        (if arc_index < branch_count && child < self.state_count {
            child
        } else {
            self.random.next_index(self.state_count)
        }) as State
    }

    /// Samples a distribution over `first` and one random state.
    fn sample_successors(&mut self, first: State) -> Vec<(State, f64)> {
        match self.random.next_index(self.state_count) as State {
            second if second == first => vec![(first, 1.0)],
            second => [first, second].into_iter().zip(self.sample_distribution(2)).collect(),
        }
    }

    /// Generates the weights of every state. `choose_successors(generator, state, arc_index)` returns the
    /// target distribution of one emission.
    fn generate_rows(
        &mut self,
        mut choose_successors: impl FnMut(&mut TargetGenerator, usize, usize) -> Vec<(State, f64)>,
    ) -> Vec<StateWeights> {
        let state_count = self.state_count;
        let generate_row = |state| {
            let stop_weight = STOP_PROBABILITY_RANGE.start
                + (STOP_PROBABILITY_RANGE.end - STOP_PROBABILITY_RANGE.start) * self.random.next_f64();
            let mut transitions = Vec::new();
            for (arc_index, (symbol, emission_probability)) in self.sample_emissions().into_iter().enumerate()
            {
                for (target, transition_probability) in choose_successors(self, state, arc_index) {
                    transitions.push(Transition {
                        symbol,
                        target,
                        weight: (1.0 - stop_weight) * emission_probability * transition_probability,
                    });
                }
            }
            StateWeights { stop_weight, transitions }
        };
        (0..state_count).map(generate_row).collect()
    }
}

pub(crate) fn generate_pdfa(generator: &mut TargetGenerator) -> Vec<StateWeights> {
    generator
        .generate_rows(|generator, state, arc_index| vec![(generator.choose_target(state, arc_index), 1.0)])
}

pub(crate) fn generate_pfa(generator: &mut TargetGenerator) -> Vec<StateWeights> {
    generator.generate_rows(|generator, state, arc_index| {
        let first_target = generator.choose_target(state, arc_index);
        generator.sample_successors(first_target)
    })
}

/// In a hidden Markov model the next state is independent of the symbol, so all emissions of a state share
/// one target distribution.
pub(crate) fn generate_hmm(generator: &mut TargetGenerator) -> Vec<StateWeights> {
    let mut successors = Vec::new();
    generator.generate_rows(|generator, state, arc_index| {
        if arc_index == 0 {
            let mut targets = vec![generator.choose_target(state, 0), generator.choose_target(state, 1)];
            targets.dedup();
            successors = targets.iter().copied().zip(generator.sample_distribution(targets.len())).collect();
        }
        successors.clone()
    })
}
