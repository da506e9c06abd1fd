//! Fast simulation of a model, for Monte Carlo estimates.
//!
//! Unlike `Generator`, which samples each symbol from the forward distribution, this samples a state path, so a
//! symbol costs one binary search. The forward algorithm runs only when a mixture switches to another member, whose
//! state is then sampled from its belief. The strings have exactly the model's distribution, including the unknown
//! symbol.

use crate::automaton::model::Mixture;
use crate::automaton::pfa::{Automaton, Smoothing, State};
use crate::inference::forward::Belief;
use crate::inference::predictor::{MixtureState, Predictor};
use crate::random::{Random, stream};
use crate::sample::alphabet::Symbol;

/// The cost of sampling one event, in the unit of [`Predictor::step_cost`].
const EVENT_COST: u64 = 40;

enum Event {
    Transition(Symbol, State),
    Stop,
    /// The state has no event with a positive probability.
    Blocked,
}

/// Samples the events of one automaton.
struct EventSampler<'a> {
    automaton: &'a Automaton,
    /// The running sums of each state's transition weights, concatenated.
    cumulative_weights: Vec<f64>,
    /// For each state, its first index in `cumulative_weights`, and its total weight including smoothing.
    states: Vec<(usize, f64)>,
    /// The cost of one step of the forward algorithm.
    forward_cost: u64,
}

impl<'a> EventSampler<'a> {
    fn new(automaton: &'a Automaton) -> Self {
        let (mut cumulative_weights, mut states) = (Vec::new(), Vec::new());
        for state in 0..automaton.total_state_count() as State {
            let (offset, mut sum) = (cumulative_weights.len(), 0.0);
            cumulative_weights.extend(automaton.transitions(state).iter().map(|transition| {
                sum += transition.weight;
                sum
            }));
            states.push((offset, sum + automaton.stop_weight(state) + automaton.smoothing_weight(state)));
        }
        let matrix_cost = match automaton.is_deterministic() {
            true => 0,
            false => automaton.transition_count() / automaton.symbol_count().max(1) + 4 * states.len(),
        };
        EventSampler { automaton, cumulative_weights, states, forward_cost: EVENT_COST + matrix_cost as u64 }
    }

    fn sample_event(&self, state: State, random: &mut Random) -> Event {
        let (automaton, mut source) = (self.automaton, state);
        let symbol_count = automaton.symbol_count();
        loop {
            let ((offset, total_weight), transitions) =
                (self.states[source as usize], automaton.transitions(source));
            if total_weight == 0.0 {
                return Event::Blocked;
            }
            let (sums, value) =
                (&self.cumulative_weights[offset..][..transitions.len()], random.next_f64() * total_weight);
            if let Some(transition) = transitions.get(sums.partition_point(|&sum| sum <= value)) {
                return match source == state {
                    true => Event::Transition(transition.symbol, transition.target),
                    false => self.follow_symbol(state, transition.symbol),
                };
            }
            if value < sums.last().unwrap_or(&0.0) + automaton.stop_weight(source) {
                return Event::Stop;
            }
            match (automaton.smoothing(), automaton.parent(source)) {
                // Only rounding gets here, so the event is sampled again.
                (Smoothing::None, _) => {}
                (Smoothing::Backoff { .. }, Some(parent)) => source = parent,
                (Smoothing::Backoff { .. }, None) => {
                    return match random.next_index(symbol_count + 2) {
                        index if index > symbol_count => Event::Stop,
                        index => self.follow_symbol(state, index as Symbol),
                    };
                }
                (&Smoothing::Dirichlet { unknown, .. }, _) => return self.sample_prior(unknown, random),
            }
        }
    }

    /// Returns the transition of a deterministic automaton with back-off from `state` on `symbol`.
    fn follow_symbol(&self, mut state: State, symbol: Symbol) -> Event {
        loop {
            match (self.automaton.transitions_on(state, symbol), self.automaton.parent(state)) {
                ([transition, ..], _) => return Event::Transition(symbol, transition.target),
                ([], Some(parent)) => state = parent,
                ([], None) => return Event::Transition(symbol, state),
            }
        }
    }

    /// Samples from a Dirichlet prior, which gives equal weights to each transition into a state other than 0, to the
    /// stop and, if `has_unknown`, to the unknown symbol.
    fn sample_prior(&self, has_unknown: bool, random: &mut Random) -> Event {
        let (symbol_count, target_count) = (self.automaton.symbol_count(), self.states.len() - 1);
        let transition_count = symbol_count * target_count;
        let symbol = match random.next_index(transition_count + 1 + usize::from(has_unknown)) {
            index if index == transition_count => return Event::Stop,
            _ if target_count == 0 => return Event::Blocked,
            index => (index / target_count).min(symbol_count),
        };
        Event::Transition(symbol as Symbol, 1 + random.next_index(target_count) as State)
    }
}

/// A seeded source of the suffixes that follow one prefix.
pub(crate) struct Simulator<'a> {
    predictor: &'a Predictor,
    samplers: Vec<EventSampler<'a>>,
    start_weights: Vec<f64>,
    start_beliefs: Vec<&'a Belief>,
    /// The possible states of each member after the prefix, and their probabilities.
    start_states: Vec<(Vec<State>, Vec<f64>)>,
    /// For each member that the current suffix has switched to: its belief, and the number of symbols in it.
    beliefs: Vec<Option<(Belief, usize)>>,
    random: Random,
    cost: u64,
}

impl<'a> Simulator<'a> {
    /// `predictor` must have been built from `mixture`, and `start` must be its state after a possible prefix.
    pub fn new(mixture: &'a Mixture, predictor: &'a Predictor, start: &'a MixtureState, seed: u32) -> Self {
        let members = mixture.members.iter().filter(|member| member.weight > 0.0);
        let (start_weights, start_beliefs): (Vec<f64>, Vec<&Belief>) = start.iter_members().unzip();
        Simulator {
            predictor,
            samplers: members.map(|member| EventSampler::new(&member.automaton)).collect(),
            start_states: (start_beliefs.iter())
                .map(|belief| belief.state_probabilities().into_iter().unzip())
                .collect(),
            beliefs: vec![None; start_weights.len()],
            start_weights,
            start_beliefs,
            random: Random::new(seed, stream::GENERATION),
            cost: 0,
        }
    }

    /// Returns the work done so far, in the unit of [`Predictor::step_cost`].
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// Replaces the contents of `suffix` by a random suffix of at most `max_length` symbols, and returns whether it
    /// ended with a stop.
    pub fn simulate_suffix(&mut self, suffix: &mut Vec<Symbol>, max_length: usize) -> bool {
        let switch_rate = if self.samplers.len() > 1 { self.predictor.switch_rate } else { 0.0 };
        suffix.clear();
        if switch_rate > 0.0 {
            self.beliefs.fill(None);
        }
        let mut member = self.random.sample_weighted_index(&self.start_weights);
        let (states, probabilities) = &self.start_states[member];
        let mut state = states[self.random.sample_weighted_index(probabilities)];
        self.cost += (self.start_weights.len() + states.len()) as u64;
        loop {
            self.cost += EVENT_COST;
            match self.samplers[member].sample_event(state, &mut self.random) {
                Event::Transition(symbol, target) if suffix.len() < max_length => {
                    suffix.push(symbol);
                    state = target;
                }
                event => return matches!(event, Event::Stop),
            }
            // A member under which the string has probability 0 is rejected, and the choice is repeated.
            while switch_rate > 0.0 && self.random.next_f64() < switch_rate {
                let candidate = self.random.sample_weighted_index(&self.predictor.weights);
                let candidate_state =
                    if candidate == member { Some(state) } else { self.sample_state(candidate, suffix) };
                if let Some(candidate_state) = candidate_state {
                    (member, state) = (candidate, candidate_state);
                    break;
                }
            }
        }
    }

    /// Samples the state of `member` after `suffix`, or returns `None` if the string has probability 0 under it.
    fn sample_state(&mut self, member: usize, suffix: &[Symbol]) -> Option<State> {
        let (belief, consumed_count) =
            self.beliefs[member].get_or_insert_with(|| (self.start_beliefs[member].clone(), 0));
        let symbols = &suffix[std::mem::replace(consumed_count, suffix.len())..];
        self.cost += (symbols.len() as u64 + 2) * self.samplers[member].forward_cost;
        for &symbol in symbols {
            self.predictor.members[member].step(belief, symbol);
        }
        let (states, probabilities): (Vec<State>, Vec<f64>) =
            belief.state_probabilities().into_iter().unzip();
        states.get(self.random.sample_weighted_index(&probabilities)).copied()
    }
}
