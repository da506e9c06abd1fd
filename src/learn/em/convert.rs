//! Conversions between dense expected counts and the sparse automata that models contain.

use crate::automaton::pfa::{Automaton, Smoothing, State, StateWeights, Transition};
use crate::learn::em::dense::{DenseParameters, Parameterization};
use crate::learn::simd::vector::as_floats;
use crate::sample::alphabet::Symbol;

impl DenseParameters {
    /// Copies the counts of the `max_states` most visited states of a deterministic automaton. The count of
    /// an arc into any other state is distributed over the kept states, in proportion to their visit counts.
    pub fn from_automaton(automaton: &Automaton, max_states: usize) -> DenseParameters {
        let mut kept_states = automaton.rank_states_by_visits();
        kept_states.truncate(max_states);
        let mut counts =
            DenseParameters::zero(kept_states.len(), automaton.symbol_count(), Parameterization::Free);
        let visits: Vec<f32> = kept_states.iter().map(|&state| automaton.visit_count(state) as f32).collect();
        let total: f32 = visits.iter().sum();
        let set_arc_count =
            |counts: &mut DenseParameters, row: usize, target: State, count: f32| match kept_states
                .iter()
                .position(|&state| state == target)
            {
                Some(to) => *counts.arcs.get_mut(row, to) = count,
                None => visits
                    .iter()
                    .enumerate()
                    .for_each(|(to, visits)| *counts.arcs.get_mut(row, to) = count * visits / total),
            };
        let mut string_count = 0.0;
        for (from, &state) in kept_states.iter().enumerate() {
            *counts.events.get_mut(automaton.symbol_count(), from) = automaton.stop_weight(state) as f32;
            string_count += automaton.stop_weight(state) as f32;
            for arc in automaton.transitions(state) {
                *counts.events.get_mut(arc.symbol.into(), from) = arc.weight as f32;
                let row = counts.first_row(arc.symbol.into()) + from;
                set_arc_count(&mut counts, row, arc.target, arc.weight as f32);
            }
        }
        let row = counts.first_row(automaton.symbol_count());
        set_arc_count(&mut counts, row, 0, string_count.max(1.0));
        counts
    }

    /// Builds the automaton of these expected counts, with the states in descending order of visit count.
    ///
    /// Counts below `min_count` are omitted, and the others are rounded to about that precision, which keeps
    /// model files small. If `reserve` is given, each state reserves that weight for unseen events.
    pub fn to_automaton(&self, min_count: f64, reserve: Option<f64>) -> Automaton {
        let rounding_scale = libm::pow(10.0, libm::ceil(-libm::log10(min_count)));
        let round_count = |count: f64| libm::round(count * rounding_scale) / rounding_scale;
        let visits = self.sum_visits();
        let mut kept_states: Vec<usize> = (0..self.state_count).collect();
        kept_states.sort_by(|&left, &right| visits[right].total_cmp(&visits[left]));
        kept_states.truncate(
            kept_states.iter().filter(|&&state| f64::from(visits[state]) > 10.0 * min_count).count().max(1),
        );
        // Returns the counts of `row` for the kept states, scaled so that they sum to `total`.
        let normalize_row = |row: usize, total: f64| {
            let counts = as_floats(self.arcs.row(row));
            let scale = total / kept_states.iter().map(|&to| f64::from(counts[to])).sum::<f64>();
            (0..).zip(kept_states.iter().map(move |&to| f64::from(counts[to]) * scale))
        };
        let build_row = |&from: &usize| {
            let mut row = StateWeights {
                stop_weight: round_count(self.events.get(self.symbol_count, from).into()),
                transitions: Vec::new(),
            };
            for symbol in 0..self.symbol_count {
                let count = f64::from(self.events.get(symbol, from));
                if count > min_count {
                    let arcs = normalize_row(self.first_row(symbol) + from, count)
                        .filter(|&(_, weight)| weight > min_count);
                    let to_transition = |(target, weight)| Transition {
                        symbol: symbol as Symbol,
                        target,
                        weight: round_count(weight),
                    };
                    row.transitions.extend(arcs.map(to_transition));
                }
            }
            row
        };
        let mut rows: Vec<StateWeights> = kept_states.iter().map(build_row).collect();
        if reserve.is_some() && rows.len() == 1 {
            // Dirichlet smoothing never targets state 0, so a single state must be duplicated.
            rows.push(rows[0].clone());
        }
        let smoothing = reserve.map_or(Smoothing::None, |reserve| Smoothing::Dirichlet {
            beta: reserve / (self.symbol_count * (rows.len() - 1) + 2) as f64,
            unknown: true,
        });
        let mut initial_distribution: Vec<(State, f64)> =
            normalize_row(self.first_row(self.symbol_count), 1.0)
                .filter(|&(_, probability)| probability > 1e-6)
                .collect();
        let total: f64 = initial_distribution.iter().map(|&(_, probability)| probability).sum();
        initial_distribution.iter_mut().for_each(|(_, probability)| *probability /= total);
        Automaton::new(self.symbol_count, rows, smoothing).with_initial(initial_distribution)
    }
}
