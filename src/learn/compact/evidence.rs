//! The objective of the search: the log marginal likelihood of the sample and the structure, in nats.
//!
//! Each state generates its events by a Chinese restaurant process with concentration α. When a state generates an
//! event for the first time, it draws the label (symbol and target) of the new arc from a second such process, which
//! all states share. An arc therefore costs less if other states have the same label. This keeps a rare arc from
//! getting an arbitrary target that happens to fit a few strings.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::automaton::pfa::{Automaton, State};

/// The cost of the first arc with a given label. It stands for the logarithm of the number of possible targets, but is
/// constant so that a move changes only the terms of the cells that it touches.
const NEW_LABEL_COST: f64 = 3.5;
/// Above this concentration, nearly every event is expected to be new, which is true of the symbols but not of the stop.
const MAX_SHARED_STOP_CONCENTRATION: f64 = 16.0;
/// Terms are precomputed for counts up to this value.
const MAX_TABULATED_COUNT: usize = 1 << 15;

/// The function lnΓ(count + `shift`) + `offset`, except that it is 0 for a count of 0.
pub struct GammaTerm {
    values: Vec<f64>,
    shift: f64,
    offset: f64,
}

impl GammaTerm {
    fn new(shift: f64, offset: f64, max_count: usize) -> Self {
        let (mut values, mut value) = (vec![0.0], libm::lgamma(1.0 + shift) + offset);
        for count in 1..=max_count.min(MAX_TABULATED_COUNT) {
            values.push(value);
            value += libm::log(count as f64 + shift);
        }
        GammaTerm { values, shift, offset }
    }

    fn compute_value(&self, count: f64) -> f64 {
        if count == 0.0 { 0.0 } else { libm::lgamma(count + self.shift) + self.offset }
    }

    #[inline]
    pub fn get_value(&self, count: i32) -> f64 {
        self.values.get(count as usize).copied().unwrap_or_else(|| self.compute_value(count.into()))
    }

    /// Returns the change in the term when `added_count` is added to `count`.
    #[inline]
    pub fn compute_change(&self, count: i32, added_count: i32) -> f64 {
        self.get_value(count + added_count) - self.get_value(count)
    }
}

/// The evidence is the sum of the `event` and `label` terms, minus the `visit` and `arc` terms.
pub struct Evidence {
    /// The term for the count of one event in one state.
    pub event: GammaTerm,
    /// The term for the number of visits to one state.
    pub visit: GammaTerm,
    /// The term for the number of arcs with one label.
    pub label: GammaTerm,
    /// The term for the number of all arcs. A stop with a positive count is an arc.
    pub arc: GammaTerm,
    /// The typical change in the `label` and `arc` terms from one more arc. Only estimates use it.
    pub new_arc_estimate: f64,
}

impl Evidence {
    /// `max_count` only bounds the size of the lookup tables.
    pub fn new(concentration: f64, column_count: usize, max_count: usize) -> Self {
        Evidence {
            event: GammaTerm::new(0.0, libm::log(concentration), max_count),
            visit: GammaTerm::new(concentration, -libm::lgamma(concentration), max_count),
            label: GammaTerm::new(0.0, -NEW_LABEL_COST, max_count.min(256)),
            arc: GammaTerm::new(column_count as f64, 0.0, max_count.min(64 * column_count)),
            new_arc_estimate: 0.5 - libm::log(column_count as f64),
        }
    }

    /// Returns the evidence of the counts of a deterministic automaton.
    pub fn score_automaton(&self, automaton: &Automaton) -> f64 {
        let (mut score, mut label_counts, mut arc_count) = (0.0, FxHashMap::default(), 0);
        for state in 0..automaton.state_count() as State {
            let arcs =
                automaton.transitions(state).iter().map(|arc| (Some((arc.symbol, arc.target)), arc.weight));
            let events = arcs.chain([(None, automaton.stop_weight(state))]);
            for (label, count) in events.filter(|&(_, count)| count > 0.0) {
                let label_count = label_counts.entry(label).or_insert(0);
                score += self.event.compute_value(count) + self.label.compute_change(*label_count, 1);
                *label_count += 1;
                arc_count += 1;
            }
            score -= self.visit.compute_value(automaton.visit_count(state));
        }
        score - self.arc.get_value(arc_count)
    }

    /// Returns the amount to add to `score_automaton` so that, at a high concentration, each stop probability has a
    /// uniform prior of its own. Otherwise, a state that only stops would seem to improve on independent symbols.
    pub fn compute_stop_correction(&self, automaton: &Automaton) -> f64 {
        if self.visit.shift <= MAX_SHARED_STOP_CONCENTRATION {
            return 0.0;
        }
        let compute_correction = |state: State| {
            let (stop_count, visit_count) = (automaton.stop_weight(state), automaton.visit_count(state));
            let symbol_count = visit_count - stop_count;
            let shared_score = self.event.compute_value(stop_count) - self.visit.compute_value(visit_count);
            let stop_score = libm::lgamma(stop_count + 1.0) + libm::lgamma(symbol_count + 1.0)
                - libm::lgamma(visit_count + 2.0);
            stop_score - self.visit.compute_value(symbol_count) - shared_score
        };
        (0..automaton.state_count() as State).map(compute_correction).sum()
    }
}

/// Returns the amount to add to the evidence of an automaton with `state_count` states and `label_count` distinct labels,
/// so that it can be compared with other sizes. It replaces `NEW_LABEL_COST` by the cost of choosing among the states,
/// and accounts for the equivalent numberings of the states.
pub fn compute_size_correction(state_count: usize, label_count: usize) -> f64 {
    label_count as f64 * (NEW_LABEL_COST - libm::log(state_count as f64)) + libm::lgamma(state_count as f64)
}

/// Returns the number of distinct pairs of symbol and target in `automaton`.
pub fn compute_label_count(automaton: &Automaton) -> usize {
    let arcs = (0..automaton.state_count() as State).flat_map(|state| automaton.transitions(state));
    arcs.map(|arc| (arc.symbol, arc.target)).collect::<FxHashSet<_>>().len()
}

/// Returns the concentration α, at least 1, at which the states of `automaton` are expected to have as many distinct
/// events as they do. It is well above 1 only for a large alphabet.
pub fn fit_concentration(automaton: &Automaton) -> f64 {
    const ITERATION_COUNT: usize = 10;
    let states = 0..automaton.state_count() as State;
    let transition_count: usize = states.clone().map(|state| automaton.transitions(state).len()).sum();
    let max_concentration = automaton.symbol_count().max(1) as f64;
    // If most symbols occur once, merging leaves many states with one visit, which say nothing about α.
    let arcs = states.clone().flat_map(|state| automaton.transitions(state));
    let distinct_count = arcs.clone().map(|arc| arc.symbol).collect::<FxHashSet<_>>().len() as f64;
    if distinct_count > MAX_SHARED_STOP_CONCENTRATION.max(arcs.map(|arc| arc.weight).sum::<f64>() / 2.0) {
        return max_concentration;
    }
    (0..ITERATION_COUNT).fold(1.0, |concentration: f64, _| {
        let sum: f64 =
            states.clone().map(|state| libm::log1p(automaton.visit_count(state) / concentration)).sum();
        (transition_count as f64 / sum).clamp(1.0, max_concentration)
    })
}
