//! The search move that gives one arc another target.

use crate::learn::compact::counted_automaton::{Change, CountedAutomaton};
use crate::learn::compact::histogram::HistogramBuilder;
use crate::learn::compact::table::StateIndex;
use crate::random::Random;

/// A smaller gain, in nats, could be a rounding error.
pub const MIN_GAIN: f64 = 1e-3;
/// A state or an arc is examined again once this fraction of its count has changed.
const MIN_CHANGED_FRACTION: f64 = 0.15;
/// A move gets a trial if its estimated loss, in nats, is below this base plus this amount for each use of the arc,
/// because later events can repay the loss.
const MAX_BASE_LOSS: f64 = 3.0;
const MAX_LOSS_PER_USE: f64 = 0.12;
const MAX_POLISHING_SWEEPS: usize = 3;
/// Polishing ends after a sweep that gains less than this, in nats.
const MIN_SWEEP_GAIN: f64 = 1.0;

/// The parameters of one pass over the arcs.
#[derive(Clone, Copy)]
pub struct Sweep {
    /// If this is false, only moves that involve a recently changed state or arc are examined.
    pub is_exhaustive: bool,
    /// The maximum number of targets that are tried for each arc.
    pub max_trial_count: usize,
    /// A move that loses x nats is accepted with probability exp(−x / `temperature`).
    pub temperature: f64,
}

impl Sweep {
    const POLISHING: Sweep = Sweep { is_exhaustive: false, max_trial_count: 2, temperature: 0.0 };
    pub const EXHAUSTIVE: Sweep = Sweep { is_exhaustive: true, max_trial_count: 4, temperature: 0.0 };

    /// Redirects arcs in random order, until all are examined or the work reaches `work_limit`.
    pub fn run(self, automaton: &mut CountedAutomaton, random: &mut Random, work_limit: u64) {
        let has_changed = |changed_count: i32, count: i32| {
            self.is_exhaustive || f64::from(changed_count) > MIN_CHANGED_FRACTION * f64::from(count)
        };
        let all_states: Vec<StateIndex> = automaton.iter_states(true).collect();
        let mut changed_states = all_states.clone();
        changed_states.retain(|&state| {
            has_changed(automaton.changed_visit_counts[usize::from(state)], automaton.visit_count(state))
        });
        if changed_states.is_empty() {
            return;
        }
        automaton.changed_visit_counts.fill(0);
        let mut arcs = automaton.list_arcs();
        random.shuffle(&mut arcs);
        let (mut builder, mut candidates, mut change) =
            (HistogramBuilder::default(), Vec::new(), Change::default());
        for arc in arcs {
            if automaton.work >= work_limit {
                break;
            }
            let cell = automaton.cells[arc];
            // Redirecting the only arc into a state would be a merge.
            if cell.count == 0 || cell.count == automaton.visit_count(cell.target) {
                continue;
            }
            let mut targets = &changed_states;
            if targets.contains(&cell.target) || has_changed(automaton.changed_cell_counts[arc], cell.count) {
                (targets, automaton.changed_cell_counts[arc]) = (&all_states, 0);
            }
            let histogram = builder.count_after_arc(automaton, arc);
            automaton.work += (targets.len() * (histogram.entries.len() + 2) / 2) as u64;
            let column = arc % automaton.column_count();
            let estimate_gain = |target: StateIndex, sign: i32| {
                let label_count = automaton.label_counts[automaton.get_cell_index(target, column)];
                histogram.estimate_gain(automaton, target, sign)
                    + automaton.evidence.label.compute_change(label_count, sign)
            };
            let max_loss = MAX_BASE_LOSS + MAX_LOSS_PER_USE * f64::from(cell.count) + 2.0 * self.temperature;
            let min_gain = -max_loss - estimate_gain(cell.target, -1);
            let other_targets =
                targets.iter().filter(|&&target| target != cell.target && automaton.visit_count(target) > 0);
            candidates.extend(
                other_targets
                    .map(|&target| (estimate_gain(target, 1), target))
                    .filter(|&(gain, _)| gain > min_gain),
            );
            candidates.sort_by(|left, right| right.0.total_cmp(&left.0));
            for (_, target) in candidates.drain(..).take(self.max_trial_count) {
                change.targets.splice(.., [(arc, target)]);
                let gain = automaton.try_change(&change);
                if gain > MIN_GAIN
                    || self.temperature > 0.0 && gain > self.temperature * libm::log(random.next_f64())
                {
                    automaton.commit();
                    break;
                }
                automaton.revert();
            }
        }
    }
}

/// Redirects the arcs around the states that have changed, while that improves the evidence.
pub fn polish_arcs(automaton: &mut CountedAutomaton, random: &mut Random, work_limit: u64) {
    for _ in 0..MAX_POLISHING_SWEEPS {
        let previous_score = automaton.score;
        Sweep::POLISHING.run(automaton, random, work_limit);
        if automaton.score < previous_score + MIN_SWEEP_GAIN {
            break;
        }
    }
}

/// Lowers `gain` by a random fraction of its magnitude, at most `noise`, so that repeated choices differ.
pub fn perturb_gain(gain: f64, noise: f64, random: &mut Random) -> f64 {
    gain - gain.abs() * noise * random.next_f64()
}
