//! The forward algorithm for a whole mixture, on which all queries are built.

use crate::automaton::model::Mixture;
use crate::automaton::pfa::{Automaton, State};
use crate::inference::deterministic::DeterministicTables;
use crate::inference::forward::{Belief, Forward};
use crate::inference::mixture_update::MemberWeight;
use crate::sample::alphabet::Symbol;

/// The belief and the weight of one member after a prefix.
#[derive(Clone, Debug, Default)]
struct MemberState {
    belief: Belief,
    weight: MemberWeight,
}

/// The beliefs and the weights of all members of a mixture after a prefix.
#[derive(Clone, Debug, Default)]
pub struct MixtureState(Vec<MemberState>);

impl MixtureState {
    /// Returns the approximate number of stored values, as a measure of memory and of the cost of a copy.
    pub(crate) fn value_count(&self) -> usize {
        self.0.iter().map(|member| member.belief.value_count()).sum()
    }

    /// Iterates over the weight and the belief of each member.
    pub(crate) fn iter_members(&self) -> impl Iterator<Item = (f64, &Belief)> {
        self.0.iter().map(|member| (member.weight.value(), &member.belief))
    }
}

/// The inference tables of a mixture. Members with weight 0 are omitted.
pub struct Predictor {
    pub(crate) members: Vec<Forward>,
    /// The initial weight of each of `members`.
    pub(crate) weights: Vec<f64>,
    pub(crate) switch_rate: f64,
    symbol_count: usize,
    nondeterministic_transition_count: usize,
}

impl Predictor {
    /// Builds the lookup tables for the members of `mixture`.
    pub fn new(mixture: &Mixture) -> Self {
        let members = mixture.members.iter().filter(|member| member.weight > 0.0);
        Predictor {
            members: members.clone().map(|member| Forward::new(&member.automaton)).collect(),
            weights: members.clone().map(|member| member.weight).collect(),
            switch_rate: mixture.switch_rate,
            symbol_count: mixture.display_automaton().symbol_count(),
            nondeterministic_transition_count: members
                .map(|member| nondeterministic_transition_count(&member.automaton))
                .sum(),
        }
    }

    pub(crate) fn from_automaton(automaton: &Automaton) -> Self {
        Predictor {
            members: vec![Forward::new(automaton)],
            weights: vec![1.0],
            switch_rate: 0.0,
            symbol_count: automaton.symbol_count(),
            nondeterministic_transition_count: nondeterministic_transition_count(automaton),
        }
    }

    /// Returns the size of the alphabet, which is also the index of the unknown symbol.
    pub fn symbol_count(&self) -> usize {
        self.symbol_count
    }

    /// Returns the approximate number of multiplications per symbol. All cost limits use this unit.
    pub(crate) fn step_cost(&self) -> u64 {
        let transitions_per_symbol = self.nondeterministic_transition_count / self.symbol_count.max(1);
        (transitions_per_symbol + 4 * self.initial_state().value_count()) as u64
    }

    /// Returns the state before the first symbol of a string.
    pub fn initial_state(&self) -> MixtureState {
        let members = self.members.iter().zip(&self.weights).map(|(member, &weight)| MemberState {
            belief: member.initial_belief(),
            weight: MemberWeight::new(weight),
        });
        MixtureState(members.collect())
    }

    /// Writes the state after `symbol` to `to`, and returns the probability of `symbol` in the state `from`.
    pub fn step_into(&self, from: &MixtureState, symbol: Symbol, to: &mut MixtureState) -> f64 {
        to.0.resize_with(from.0.len(), MemberState::default);
        // The weight of a single member stays 1 until the prefix has probability 0.
        if let ([member], [from], [to]) = (&self.members[..], &from.0[..], &mut to.0[..])
            && from.weight == MemberWeight::new(1.0)
        {
            let probability = member.step_into(&from.belief, symbol, &mut to.belief);
            to.weight = MemberWeight::new(f64::from(probability > 0.0));
            return probability;
        }
        let mut probability = 0.0;
        for ((member, from), to) in self.members.iter().zip(&from.0).zip(&mut to.0) {
            to.weight = from.weight.apply_likelihood(member.step_into(&from.belief, symbol, &mut to.belief));
            probability += to.weight.value();
        }
        if probability == 0.0 {
            to.0.iter_mut().for_each(|member| member.weight = MemberWeight::new(0.0));
        } else if self.switch_rate > 0.0 {
            self.normalize_and_switch(to, probability);
        } else {
            to.0.iter_mut().for_each(|member| member.weight.normalize_and_rescale(probability));
        }
        probability
    }

    /// Completes the weight update after a symbol that had `probability`. A member under which the prefix has
    /// probability 0 cannot predict the next event, so it receives no weight, and the others are normalized again.
    fn normalize_and_switch(&self, state: &mut MixtureState, probability: f64) {
        let mut total = 0.0;
        for (MemberState { belief, weight }, &initial_weight) in state.0.iter_mut().zip(&self.weights) {
            weight.normalize(probability);
            weight.apply_switching(self.switch_rate, if belief.is_possible() { initial_weight } else { 0.0 });
            total += weight.value();
        }
        state.0.iter_mut().for_each(|member| member.weight.normalize(total));
    }

    /// Returns the state after `prefix`, and the base-2 log-probability that a string begins with `prefix`.
    pub fn consume_prefix(&self, prefix: &[Symbol]) -> (MixtureState, f64) {
        let (mut state, mut next_state) = (self.initial_state(), MixtureState::default());
        let mut log2_probability = 0.0;
        for &symbol in prefix {
            log2_probability += libm::log2(self.step_into(&state, symbol, &mut next_state));
            std::mem::swap(&mut state, &mut next_state);
        }
        (state, log2_probability)
    }

    /// Returns the probability that the string ends in `state`.
    pub fn stop_probability(&self, state: &MixtureState) -> f64 {
        let members = self.members.iter().zip(state.iter_members());
        members.map(|(member, (weight, belief))| weight * member.stop_probability(belief)).sum()
    }

    /// Returns the probability of each event in `state`: the symbols, then the unknown symbol, then the stop.
    pub fn next_probabilities(&self, state: &MixtureState) -> Vec<f64> {
        let mut probabilities = vec![0.0; self.symbol_count + 2];
        for (member, (weight, belief)) in self.members.iter().zip(state.iter_members()) {
            member.add_next_probabilities(belief, weight, &mut probabilities);
        }
        probabilities
    }

    /// Returns the base-2 log-probability of the complete string `string`.
    #[cfg(test)]
    pub fn log2_probability(&self, string: &[Symbol]) -> f64 {
        let (state, log2_prefix_probability) = self.consume_prefix(string);
        log2_prefix_probability + libm::log2(self.stop_probability(&state))
    }

    /// Returns the tables and the initial state if the mixture is a single deterministic automaton.
    pub(crate) fn as_deterministic(&self) -> Option<(&DeterministicTables, State)> {
        if let [member] = &self.members[..] { member.as_deterministic() } else { None }
    }
}

/// Returns the number of transitions of `automaton`, or 0 if it is deterministic.
fn nondeterministic_transition_count(automaton: &Automaton) -> usize {
    if automaton.is_deterministic() { 0 } else { automaton.transition_count() }
}
