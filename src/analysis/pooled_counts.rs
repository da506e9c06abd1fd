//! The event counts of two pooled samples on a deterministic structure, and the statistic of the two-sample test.

use rustc_hash::FxHashMap;

use crate::automaton::pfa::{Automaton, State};
use crate::learn::core::score::CountScore;
use crate::learn::merge::fit::PAPER_BETA;
use crate::sample::corpus::Corpus;

/// A stop or a transition of the structure that at least one string uses.
struct PooledEvent {
    state: State,
    pooled_count: u64,
}

/// The pooled strings, each represented as its sequence of events.
pub(crate) struct PooledCounts {
    events: Vec<PooledEvent>,
    /// For each distinct string, its indices into `events`.
    paths: Vec<Vec<u32>>,
    /// For each state, its visit count in the pooled sample.
    visit_counts: Vec<u64>,
    evidence: CountScore,
}

impl PooledCounts {
    pub fn new(structure: &Automaton, pooled: &Corpus) -> Self {
        let (mut event_indices, mut events, mut paths) =
            (FxHashMap::default(), Vec::<PooledEvent>::new(), Vec::new());
        let mut visit_counts = vec![0; structure.total_state_count()];
        for (string, count) in pooled.strings().iter() {
            let (mut state, mut path) = (structure.initial()[0].0, Vec::with_capacity(string.len() + 1));
            for position in 0..=string.len() {
                let symbol = string.get(position).copied();
                let event_index = *event_indices.entry((state, symbol)).or_insert_with(|| {
                    events.push(PooledEvent { state, pooled_count: 0 });
                    events.len() - 1
                });
                events[event_index].pooled_count += count;
                visit_counts[state as usize] += count;
                path.push(event_index as u32);
                let transition = symbol.and_then(|symbol| structure.transitions_on(state, symbol).first());
                state = transition
                    .map(|transition| transition.target)
                    .or(structure.parent(state))
                    .unwrap_or(state);
            }
            paths.push(path);
        }
        let evidence = CountScore::evidence(
            PAPER_BETA,
            pooled.alphabet().symbol_count(),
            pooled.strings().total_event_count(),
        );
        PooledCounts { events, paths, visit_counts, evidence }
    }

    /// Counts each event over the strings at `row_indices`, in which a row appears once per occurrence.
    pub fn count_events(&self, row_indices: &[u32]) -> Vec<u64> {
        let (mut row_counts, mut event_counts) = (vec![0u32; self.paths.len()], vec![0; self.events.len()]);
        row_indices.iter().for_each(|&row| row_counts[row as usize] += 1);
        for (path, &row_count) in self.paths.iter().zip(&row_counts).filter(|&(_, &count)| count > 0) {
            path.iter().for_each(|&event_index| event_counts[event_index as usize] += u64::from(row_count));
        }
        event_counts
    }

    fn count_visits(&self, event_counts: &[u64]) -> Vec<u64> {
        let mut visit_counts = vec![0; self.visit_counts.len()];
        self.events
            .iter()
            .zip(event_counts)
            .for_each(|(event, count)| visit_counts[event.state as usize] += count);
        visit_counts
    }

    /// Returns the log evidence that is lost by pooling the sample that has `event_counts` with the other strings.
    pub fn compute_statistic(&self, event_counts: &[u64]) -> f64 {
        let event_terms = self
            .events
            .iter()
            .zip(event_counts)
            .map(|(event, &count)| self.evidence.compute_event_change(count, event.pooled_count - count));
        let visit_terms = self
            .count_visits(event_counts)
            .into_iter()
            .zip(&self.visit_counts)
            .map(|(count, pooled_count)| self.evidence.compute_total_change(count, pooled_count - count));
        visit_terms.sum::<f64>() - event_terms.sum::<f64>()
    }
}
