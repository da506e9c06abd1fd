//! The automaton at one cursor of a replay, as a graph for display.

use rustc_hash::FxHashSet;

use crate::automaton::pfa::{State, Transition};
use crate::learn::merge::frequency_automaton::BlueState;
use crate::sample::alphabet::{Alphabet, Symbol};
use crate::view::graph::query::{GraphQuery, GraphResponse};
use crate::view::graph::weighted_graph::{StateRole, WeightedGraph};
use crate::view::merge_replay::reachability::Reachability;
use crate::view::merge_replay::replay::{MergeReplay, ReplayCursor};

impl MergeReplay {
    /// Answers a graph query about the automaton at `cursor`.
    pub fn query_graph(&mut self, cursor: ReplayCursor, query: &GraphQuery) -> GraphResponse {
        self.seek(cursor);
        let reachability = self.reachability.take().unwrap_or_else(|| self.compute_reachability());
        let links_detached_roots = matches!(query, GraphQuery::View(_));
        let mut response = query.execute(
            &ReplaySnapshot { replay: self, reachability: &reachability, links_detached_roots },
            self.corpus.alphabet(),
        );
        if let GraphResponse::View(view) = &mut response {
            // The page draws an edge without arcs as a dotted line, which marks a link to a detached root.
            let is_detached =
                |id| reachability.detached_roots.iter().any(|root| root.state == self.get_tree_state(id));
            view.edges.iter_mut().filter(|edge| is_detached(edge.target)).for_each(|edge| edge.arcs.clear());
        }
        self.reachability = Some(reachability);
        response
    }

    fn compute_reachability(&self) -> Reachability {
        let (automaton, completed_step_count) =
            (&self.merger.automaton, self.cursor.completed_step_count as usize);
        let pending_states: FxHashSet<State> = self.pending_pairs.iter().map(|pair| pair.from).collect();
        let folded_children = automaton.fold_log[self.step_totals[completed_step_count].folded_pair_count..]
            .iter()
            .flat_map(|pair| {
                automaton.edges(pair.from).iter().map(|edge| BlueState {
                    state: edge.target,
                    parent: pair.into,
                    symbol: edge.symbol,
                })
            });
        let roots = self
            .decisions
            .get(completed_step_count)
            .map(|decision| decision.blue)
            .into_iter()
            .chain(folded_children);
        let detached_roots: Vec<BlueState> =
            roots.filter(|root| pending_states.contains(&root.state)).collect();
        Reachability::new(automaton, detached_roots)
    }
}

struct ReplaySnapshot<'a> {
    replay: &'a MergeReplay,
    reachability: &'a Reachability,
    /// Whether `transitions` includes an edge to each detached root, so that the layout keeps it in place.
    links_detached_roots: bool,
}

impl ReplaySnapshot<'_> {
    fn is_red(&self, id: State) -> bool {
        (id as usize) < self.replay.step_totals[self.replay.cursor.completed_step_count as usize].red_count
    }
}

impl WeightedGraph for ReplaySnapshot<'_> {
    fn state_count(&self) -> usize {
        self.reachability.state_count
    }

    fn contains(&self, id: State) -> bool {
        let state = self.replay.get_tree_state(id);
        self.reachability.contains(state) && self.replay.get_display_id(state) == id
    }

    fn total_visits(&self) -> f64 {
        self.replay.event_count as f64
    }

    fn total_stop_weight(&self) -> f64 {
        self.replay.corpus.strings().total_string_count() as f64
    }

    fn stop_weight(&self, id: State) -> f64 {
        self.replay.merger.automaton.stop_count(self.replay.get_tree_state(id)) as f64
    }

    fn visits(&self, id: State) -> f64 {
        self.replay.merger.automaton.visit_count(self.replay.get_tree_state(id)) as f64
    }

    fn transitions(&self, id: State) -> Vec<Transition> {
        let state = self.replay.get_tree_state(id);
        let edges = self
            .replay
            .merger
            .automaton
            .edges(state)
            .iter()
            .map(|edge| (edge.symbol, edge.target, edge.count));
        let detached_roots = self
            .reachability
            .detached_roots
            .iter()
            .filter(|root| self.links_detached_roots && root.parent == state);
        let arcs = edges.chain(
            detached_roots
                .map(|root| (root.symbol, root.state, self.replay.merger.automaton.visit_count(root.state))),
        );
        arcs.map(|(symbol, target, count)| Transition {
            symbol,
            target: self.replay.get_display_id(target),
            weight: count as f64,
        })
        .collect()
    }

    fn parent(&self, id: State) -> Option<(State, Symbol)> {
        let (parent, symbol) = self.reachability.parent(self.replay.get_tree_state(id));
        (id != 0).then(|| (self.replay.get_display_id(parent), symbol))
    }

    fn role(&self, id: State) -> StateRole {
        let MergeReplay { decision_steps, cursor, pending_pairs, .. } = self.replay;
        let state = self.replay.get_tree_state(id);
        if self.is_red(id) {
            return StateRole::Red;
        }
        let is_blue = match pending_pairs.iter().any(|pair| pair.from == state) {
            true => pending_pairs.last().is_some_and(|next| next.from == state),
            // A child of a red state that still exists after its decision step was withdrawn, and is not
            // blue.
            false => {
                self.parent(id).is_some_and(|(parent, _)| self.is_red(parent))
                    && decision_steps.get(&state).is_none_or(|&step| step > cursor.completed_step_count)
            }
        };
        if is_blue { StateRole::Blue } else { StateRole::Tree }
    }

    fn parse_label(&self, label: &str) -> Option<State> {
        let state = match label.split_at_checked(1)? {
            ("t", number) => number.parse().ok().filter(|&state| self.reachability.contains(state))?,
            ("#", step) => self.replay.decisions.get(step.parse::<usize>().ok()?.checked_sub(1)?)?.blue.state,
            _ => return None,
        };
        Some(self.replay.get_display_id(state))
    }

    fn label(&self, id: State, _: &Alphabet) -> String {
        self.replay.name_state(self.replay.get_tree_state(id)).label
    }
}
