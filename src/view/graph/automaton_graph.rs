//! Implements [`WeightedGraph`] for a finished automaton.

use crate::automaton::pfa::Automaton;
use crate::automaton::pfa::Smoothing;
use crate::automaton::pfa::State;
use crate::automaton::pfa::Transition;
use crate::sample::alphabet::Alphabet;
use crate::sample::alphabet::Symbol;
use crate::view::graph::weighted_graph::WeightedGraph;
use crate::view::graph::weighted_graph::format_prefix_label;
use crate::view::graph::weighted_graph::format_state_id;

/// The iteration for expected visits ends when less than this probability mass has not stopped yet.
const MAX_RESIDUAL_MASS: f64 = 1e-6;
/// Bounds the iteration for an automaton that rarely or never stops.
const MAX_ARC_TRAVERSALS: usize = 4_000_000;
const MAX_PASSES: usize = 2_000;

/// An automaton whose weights are its counts if it has them, and otherwise expected counts per string.
pub struct AutomatonGraph<'a> {
    automaton: &'a Automaton,
    /// The reachable states, in breadth-first order.
    reachable_states: Vec<State>,
    parents: Vec<Option<(State, Symbol)>>,
    is_reachable: Vec<bool>,
    /// The factor that converts each state's stored weights to expected counts, or `None` if they are counts.
    scales: Option<Vec<f64>>,
    /// Whether the automaton is deterministic, so that a prefix identifies one state.
    has_prefix_labels: bool,
}

impl<'a> AutomatonGraph<'a> {
    pub fn new(automaton: &'a Automaton) -> Self {
        let (mut parents, mut is_reachable) =
            (vec![None; automaton.total_state_count()], vec![false; automaton.total_state_count()]);
        let initial_states = automaton.initial().iter().filter(|entry| entry.1 > 0.0);
        let mut reachable_states: Vec<State> = initial_states.map(|entry| entry.0).collect();
        reachable_states.iter().for_each(|&state| is_reachable[state as usize] = true);
        let mut queue_index = 0;
        while let Some(&state) = reachable_states.get(queue_index) {
            queue_index += 1;
            for arc in automaton.transitions(state).iter().filter(|arc| arc.weight > 0.0) {
                if !std::mem::replace(&mut is_reachable[arc.target as usize], true) {
                    parents[arc.target as usize] = Some((state, arc.symbol));
                    reachable_states.push(arc.target);
                }
            }
        }
        let scales = (!has_consistent_counts(automaton, &reachable_states))
            .then(|| compute_visit_scales(automaton, &reachable_states));
        let has_prefix_labels = automaton.is_deterministic();
        AutomatonGraph { automaton, reachable_states, parents, is_reachable, scales, has_prefix_labels }
    }

    fn weight_scale(&self, state: State) -> f64 {
        self.scales.as_ref().map_or(1.0, |scales| scales[state as usize])
    }
}

/// Returns the number of states that is reported for `automaton`. A sampled automaton has states that only its prior
/// can reach. They are never drawn, so they are not counted.
pub(crate) fn count_displayed_states(automaton: &Automaton) -> usize {
    match automaton.smoothing() {
        Smoothing::Dirichlet { .. } => AutomatonGraph::new(automaton).state_count(),
        _ => automaton.state_count(),
    }
}

/// Returns whether the weights are integers and each state's inflow equals its outflow (Definition 16.2.2 of
/// the textbook).
fn has_consistent_counts(automaton: &Automaton, reachable_states: &[State]) -> bool {
    let mut inflows = vec![0.0; automaton.total_state_count()];
    for arc in reachable_states.iter().flat_map(|&state| automaton.transitions(state)) {
        if arc.weight.fract() != 0.0 {
            return false;
        }
        inflows[arc.target as usize] += arc.weight;
    }
    automaton.initial().len() == 1
        && reachable_states
            .iter()
            .skip(1)
            .all(|&state| inflows[state as usize] == automaton.visit_count(state))
}

/// Returns each state's expected number of visits per string, divided by its total stored weight.
fn compute_visit_scales(automaton: &Automaton, reachable_states: &[State]) -> Vec<f64> {
    let state_weights: Vec<f64> =
        (0..automaton.total_state_count() as State).map(|state| automaton.visit_count(state)).collect();
    let (mut scales, mut pending_mass) = (vec![0.0; state_weights.len()], vec![0.0; state_weights.len()]);
    automaton.initial().iter().for_each(|&(state, probability)| pending_mass[state as usize] += probability);
    for _ in 0..(MAX_ARC_TRAVERSALS / (automaton.transition_count() + 1)).clamp(4, MAX_PASSES) {
        for &state in reachable_states {
            let mass = std::mem::take(&mut pending_mass[state as usize]);
            if state_weights[state as usize] > 0.0 {
                let scale = mass / state_weights[state as usize];
                scales[state as usize] += scale;
                for arc in automaton.transitions(state) {
                    pending_mass[arc.target as usize] += scale * arc.weight;
                }
            }
        }
        if pending_mass.iter().sum::<f64>() < MAX_RESIDUAL_MASS {
            break;
        }
    }
    scales
}

impl WeightedGraph for AutomatonGraph<'_> {
    fn state_count(&self) -> usize {
        self.reachable_states.len()
    }

    fn contains(&self, state: State) -> bool {
        self.is_reachable.get(state as usize) == Some(&true)
    }

    fn total_visits(&self) -> f64 {
        self.reachable_states.iter().map(|&state| self.visits(state)).sum()
    }

    fn total_stop_weight(&self) -> f64 {
        self.reachable_states.iter().map(|&state| self.stop_weight(state)).sum()
    }

    fn stop_weight(&self, state: State) -> f64 {
        self.automaton.stop_weight(state) * self.weight_scale(state)
    }

    fn transitions(&self, state: State) -> Vec<Transition> {
        let positive_arcs = self.automaton.transitions(state).iter().filter(|arc| arc.weight > 0.0);
        positive_arcs
            .map(|arc| Transition { weight: arc.weight * self.weight_scale(state), ..*arc })
            .collect()
    }

    fn parent(&self, state: State) -> Option<(State, Symbol)> {
        self.parents[state as usize]
    }

    fn visits(&self, state: State) -> f64 {
        self.automaton.visit_count(state) * self.weight_scale(state)
    }

    fn initial(&self) -> Vec<(State, f64)> {
        self.automaton.initial().iter().copied().filter(|entry| entry.1 > 0.0).collect()
    }

    fn has_counts(&self) -> bool {
        self.scales.is_none()
    }

    fn label(&self, state: State, alphabet: &Alphabet) -> String {
        if self.has_prefix_labels {
            format_prefix_label(state, alphabet, |state| self.parent(state))
        } else {
            format_state_id(state)
        }
    }
}
