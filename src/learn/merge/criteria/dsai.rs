//! DSAI (book, section 16.5): two states are merged if no string's probability differs between them by more
//! than μ/2.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use strum::{EnumString, VariantNames};

use crate::automaton::pfa::State;
use crate::learn::core::learner::{DirectMethod, Learner, LearnerFamily, LearningMethod, SettingSearch};
use crate::learn::core::settings::{Setting, SettingKind};
use crate::learn::merge::criterion::{Criterion, MergeFitter, TestOutcome};
use crate::learn::merge::explanation::{
    ComparisonSubject, IntervalEstimate, ProbabilityComparison, TestExplanation,
};
use crate::learn::merge::frequency_automaton::FrequencyAutomaton;
use crate::learn::merge::options::{SHARED_SETTINGS, T0, textbook_preset};
use crate::learn::merge::proposal::MergeProposal;
use crate::sample::alphabet::Symbol;

/// An explanation lists this many of the most probable strings, besides the deciding string.
const MAX_OTHER_EXPLAINED_STRINGS: usize = 3;

const MU: Setting = Setting {
    name: "mu",
    label: "μ",
    help: "The distinguishability: any two different states are assumed to differ by at least μ in the \
           probability of some string. A smaller μ keeps more states. If unset, it is chosen on held-out \
           strings.",
    kind: SettingKind::Real { min: 0.0001, max: 2.0 },
    default: None,
    advanced: false,
};

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
enum MergeConstraint {
    Any,
    Acyclic,
}

const MERGES: Setting = Setting {
    name: "merges",
    label: "Merges",
    help: "With acyclic, only states of equal depth are merged, as in the algorithm of Ron, Singer and \
           Tishby, so the automaton has no cycles.",
    kind: SettingKind::Choice { options: MergeConstraint::VARIANTS },
    default: Some("any"),
    advanced: true,
};

pub static LEARNER: Learner = Learner {
    name: "dsai",
    title: "DSAI",
    summary: "Merges two states unless some complete string is clearly more probable from one than from the \
              other. It suits short strings, where individual strings have substantial probability.",
    family: LearnerFamily::Merging,
    presets: textbook_preset![("mu", "0.2")],
    settings: &[&[MU, T0, MERGES], SHARED_SETTINGS],
    method: LearningMethod::Direct(DirectMethod {
        fitter: &MergeFitter(|_, settings| {
            let is_acyclic = settings.get::<MergeConstraint>(&MERGES) == MergeConstraint::Acyclic;
            Ok(Box::new(Dsai { mu: settings.get(&MU), is_acyclic, prefixes: Vec::new() }))
        }),
        search: Some(SettingSearch {
            setting: MU,
            list_candidates: |_| vec![0.4, 0.2, 0.1, 0.05, 0.025, 0.012, 0.006, 0.003],
            default_index: 1,
        }),
    }),
};

struct Dsai {
    mu: f64,
    is_acyclic: bool,
    /// The prefixes that the last search visited. The first is the empty string.
    prefixes: Vec<Prefix>,
}

/// The state that a prefix reaches and the prefix's probability, or `None` if it has no path.
type PrefixState = Option<(State, f64)>;

#[derive(Clone, Copy)]
struct Prefix {
    red: PrefixState,
    blue: PrefixState,
    /// The index of this prefix without its last symbol, and that symbol.
    parent: (usize, Symbol),
}

fn get_prefix_probability(prefix_state: PrefixState) -> f64 {
    prefix_state.map_or(0.0, |(_, probability)| probability)
}

fn compute_string_probability(automaton: &FrequencyAutomaton, prefix_state: PrefixState) -> f64 {
    prefix_state.map_or(0.0, |(state, probability)| {
        probability * automaton.stop_count(state) as f64 / automaton.visit_count(state) as f64
    })
}

fn advance_prefix(automaton: &FrequencyAutomaton, prefix_state: PrefixState, symbol: Symbol) -> PrefixState {
    let (state, probability) = prefix_state?;
    let edge = automaton.edge(state, symbol)?;
    Some((edge.target, probability * edge.count as f64 / automaton.visit_count(state) as f64))
}

impl Dsai {
    /// Returns the index in `prefixes` of the string whose probabilities differ most, and that difference:
    /// the L∞ distance between the states, or `min_distance` if that is larger. The search stops at the first
    /// difference above `stop_distance`.
    ///
    /// This combines the two loops of Algorithm 16.7. The strings of the blue subtree and the red state's
    /// most probable strings come from one priority queue, in order of decreasing prefix probability, until
    /// no remaining prefix is probable enough to give a larger difference.
    fn find_max_difference(
        &mut self,
        proposal: &mut MergeProposal,
        min_distance: f64,
        stop_distance: f64,
    ) -> (usize, f64) {
        let automaton = &*proposal.automaton;
        self.prefixes.clear();
        self.prefixes.push(Prefix {
            red: Some((proposal.red, 1.0)),
            blue: Some((proposal.blue.state, 1.0)),
            parent: (0, 0),
        });
        let (mut max_index, mut distance) = (0, min_distance);
        // The queue is keyed by `to_bits`, which preserves the order of positive floats.
        let (mut queue, mut next_index) = (BinaryHeap::new(), Some(0));
        for _ in 0..proposal.limits.max_pair_count {
            let Some(index) = next_index else { break };
            let Prefix { red, blue, .. } = self.prefixes[index];
            let gap = (compute_string_probability(automaton, red)
                - compute_string_probability(automaton, blue))
            .abs();
            if gap > distance {
                (max_index, distance) = (index, gap);
            }
            if distance > stop_distance
                || get_prefix_probability(red).max(get_prefix_probability(blue)) <= distance
            {
                break;
            }
            let list_symbols = |prefix_state: PrefixState| {
                prefix_state
                    .map_or(&[][..], |(state, _)| automaton.edges(state))
                    .iter()
                    .map(|edge| edge.symbol)
            };
            let blue_only_symbols =
                list_symbols(blue).filter(|&symbol| advance_prefix(automaton, red, symbol).is_none());
            for symbol in list_symbols(red).chain(blue_only_symbols) {
                let (red, blue) =
                    (advance_prefix(automaton, red, symbol), advance_prefix(automaton, blue, symbol));
                *proposal.work_count += 2;
                if get_prefix_probability(red).max(get_prefix_probability(blue)) > distance {
                    queue.push((
                        get_prefix_probability(red).max(get_prefix_probability(blue)).to_bits(),
                        Reverse(self.prefixes.len()),
                    ));
                    self.prefixes.push(Prefix { red, blue, parent: (index, symbol) });
                }
            }
            next_index = queue.pop().map(|(_, Reverse(index))| index);
        }
        (max_index, distance)
    }

    fn build_comparison(&self, index: usize, automaton: &FrequencyAutomaton) -> ProbabilityComparison {
        let ancestors = std::iter::successors(Some(index), |&index| Some(self.prefixes[index].parent.0));
        let mut string: Vec<Symbol> =
            ancestors.take_while(|&index| index > 0).map(|index| self.prefixes[index].parent.1).collect();
        string.reverse();
        // Two intervals of radius μ/4 overlap if their centres differ by at most μ/2.
        let estimate_probability = |prefix_state| {
            IntervalEstimate::from_probability(
                compute_string_probability(automaton, prefix_state),
                self.mu / 4.0,
            )
        };
        let Prefix { red, blue, .. } = self.prefixes[index];
        ProbabilityComparison {
            subject: ComparisonSubject::String(string),
            red: estimate_probability(red),
            blue: estimate_probability(blue),
        }
    }
}

impl Criterion for Dsai {
    fn allows_merge(&self, proposal: &MergeProposal) -> bool {
        let get_depth = |state| proposal.automaton.prefixes.depth(state);
        !self.is_acyclic || get_depth(proposal.red) == get_depth(proposal.blue.state)
    }

    fn evaluate_merge(&mut self, proposal: &mut MergeProposal) -> TestOutcome {
        let limit = self.mu / 2.0;
        TestOutcome::from_compatibility(
            self.allows_merge(proposal) && self.find_max_difference(proposal, limit, limit).1 <= limit,
        )
    }

    fn explain_merge(&mut self, proposal: &mut MergeProposal) -> TestExplanation {
        if !self.allows_merge(proposal) {
            let [red_depth, blue_depth] =
                [proposal.red, proposal.blue.state].map(|state| proposal.automaton.prefixes.depth(state));
            return TestExplanation::DepthMismatch { red_depth, blue_depth };
        }
        // Without a positive `min_distance`, the search on two identical states would run until underflow.
        let (max_index, _) = self.find_max_difference(proposal, self.mu * 1e-3, f64::INFINITY);
        let automaton = &*proposal.automaton;
        let sum_probabilities = |index: &usize| {
            compute_string_probability(automaton, self.prefixes[*index].red)
                + compute_string_probability(automaton, self.prefixes[*index].blue)
        };
        let mut other_indices: Vec<usize> = (0..self.prefixes.len())
            .filter(|index| *index != max_index && sum_probabilities(index) > 0.0)
            .collect();
        other_indices.sort_by(|left, right| sum_probabilities(right).total_cmp(&sum_probabilities(left)));
        let listed_indices =
            [max_index].into_iter().chain(other_indices.into_iter().take(MAX_OTHER_EXPLAINED_STRINGS));
        TestExplanation::Dsai(listed_indices.map(|index| self.build_comparison(index, automaton)).collect())
    }
}
