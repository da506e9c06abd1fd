//! ALERGIA (book, section 16.4): two states are merged if no relative frequency in their subtrees differs by
//! more than the Hoeffding bound.
//!
//! | Book | Here |
//! |---|---|
//! | Algorithm 16.4, ALERGIA-TEST | [`FrequencyTest::passes`] |
//! | Algorithm 16.5, ALERGIA-COMPATIBLE | [`Alergia::test_state_pair`], and its recursion in [`Alergia::test_subtrees`] |
//! | Algorithm 16.6, ALERGIA | `RedBlueMerger::run_step` in `red_blue.rs` |
//! | q_u, q_v | `red`, `blue` |
//! | FREQ(q), F_P(q), δ_fr(q, a) | `visit_count(q)`, `stop_count(q)`, `edge(q, a).count` |
//!
//! Algorithm 16.5 is misprinted in two ways. The states are incompatible if ALERGIA-TEST returns *false*, and
//! the algorithm must also be applied to the successors of the two states, as the book's text says.

use crate::automaton::pfa::State;
use crate::learn::core::learner::{DirectMethod, Learner, LearnerFamily, LearningMethod, SettingSearch};
use crate::learn::core::settings::{Setting, SettingKind};
use crate::learn::merge::criterion::{Criterion, MergeFitter, TestOutcome};
use crate::learn::merge::explanation::{
    ComparisonSubject, IntervalEstimate, ProbabilityComparison, TestExplanation,
};
use crate::learn::merge::frequency_automaton::FrequencyAutomaton;
use crate::learn::merge::options::{SHARED_SETTINGS, T0, compute_hoeffding_factor, textbook_preset};
use crate::learn::merge::proposal::MergeProposal;
use crate::sample::alphabet::Symbol;

/// An explanation lists at most this many tests of the proposed pair itself, besides the deciding test.
const MAX_EXPLAINED_ROOT_TESTS: usize = 4;

pub(crate) const ALPHA: Setting = Setting {
    name: "alpha",
    label: "α",
    help: "The significance level: the accepted probability that a test separates two equivalent states. A \
           larger α rejects more merges, and so keeps more states. If unset, it is chosen on held-out strings.",
    kind: SettingKind::Real { min: 1e-300, max: 1.0 },
    default: None,
    advanced: false,
};

pub(crate) const ALPHA_SEARCH: SettingSearch = SettingSearch {
    setting: ALPHA,
    list_candidates: |_| vec![0.0001, 0.01, 0.05, 0.2, 0.5, 0.75, 1.0],
    default_index: 2,
};

pub static LEARNER: Learner = Learner {
    name: "alergia",
    title: "ALERGIA",
    summary: "Merges two states unless their frequencies differ by more than sampling error explains. It is the \
              classic algorithm, and the easiest to follow step by step.",
    family: LearnerFamily::Merging,
    presets: textbook_preset![("alpha", "0.1")],
    settings: &[&[ALPHA, T0], SHARED_SETTINGS],
    method: LearningMethod::Direct(DirectMethod {
        fitter: &MergeFitter(|_, settings| {
            let hoeffding_factor = compute_hoeffding_factor(settings.get(&ALPHA));
            Ok(Box::new(Alergia { hoeffding_factor, queue: Vec::new() }))
        }),
        search: Some(ALPHA_SEARCH),
    }),
};

struct Alergia {
    /// √(½ ln(2/α)).
    hoeffding_factor: f64,
    /// The pairs of states to test, in breadth-first order. The first is the proposed pair.
    queue: Vec<StatePair>,
}

/// The two states that one prefix reaches from the proposed red and blue state.
#[derive(Clone, Copy)]
struct StatePair {
    red: State,
    blue: State,
    /// The queue index of the preceding pair, and the symbol that leads from it to this pair.
    parent: (usize, Symbol),
}

/// One call of ALERGIA-TEST, which compares the frequency of one event in a pair of states.
#[derive(Clone, Copy)]
struct FrequencyTest {
    /// The queue index of the pair.
    pair_index: usize,
    /// The event: a symbol, or `None` for the stop.
    symbol: Option<Symbol>,
    /// f₁.
    red_count: u64,
    /// f₂.
    blue_count: u64,
    /// γ = |f₁/n₁ − f₂/n₂|.
    gap: f64,
    /// (√(1/n₁) + √(1/n₂)) · √(½ ln(2/α)).
    bound: f64,
}

impl FrequencyTest {
    /// Algorithm 16.4: returns whether the two relative frequencies are sufficiently close.
    #[inline]
    fn passes(&self) -> bool {
        self.gap < self.bound
    }
}

impl Alergia {
    /// Returns one state's term of the bound, √(1/n) · √(½ ln(2/α)).
    fn compute_radius(&self, visit_count: u64) -> f64 {
        self.hoeffding_factor / (visit_count as f64).sqrt()
    }

    /// The recursion of Algorithm 16.5, as a breadth-first traversal. Returns false as soon as `accept` does.
    #[inline]
    fn test_subtrees(
        &mut self,
        proposal: &mut MergeProposal,
        mut accept: impl FnMut(FrequencyTest) -> bool,
    ) -> bool {
        // In a state with fewer visits, and in all its descendants, the bound exceeds 1, so no test can fail.
        let min_testable_visit_count = (self.hoeffding_factor * self.hoeffding_factor) as u64 + 1;
        let min_visit_count = proposal.limits.min_visit_count.max(min_testable_visit_count);

        self.queue.clear();
        self.queue.push(StatePair { red: proposal.red, blue: proposal.blue.state, parent: (0, 0) });
        let mut pair_index = 0;
        while pair_index < self.queue.len().min(proposal.limits.max_pair_count) {
            if !self.test_state_pair(proposal, pair_index, min_visit_count, &mut accept) {
                return false;
            }
            pair_index += 1;
        }
        true
    }

    /// The body of Algorithm 16.5: tests the stop and every symbol of one pair, and enqueues its successors.
    #[inline]
    fn test_state_pair(
        &mut self,
        proposal: &mut MergeProposal,
        pair_index: usize,
        min_visit_count: u64,
        accept: &mut impl FnMut(FrequencyTest) -> bool,
    ) -> bool {
        let automaton = &*proposal.automaton;
        let StatePair { red, blue, .. } = self.queue[pair_index];
        let (n1, n2) = (automaton.visit_count(red), automaton.visit_count(blue));
        let bound = self.compute_radius(n1) + self.compute_radius(n2);
        let mut run_alergia_test = |symbol, f1: u64, f2: u64| {
            let gap = (f1 as f64 / n1 as f64 - f2 as f64 / n2 as f64).abs();
            accept(FrequencyTest { pair_index, symbol, red_count: f1, blue_count: f2, gap, bound })
        };
        *proposal.work_count += 2 + automaton.edges(blue).len() as u64;

        // ALERGIA-TEST(F_P(q_u), FREQ(q_u), F_P(q_v), FREQ(q_v), α)
        if !run_alergia_test(None, automaton.stop_count(red), automaton.stop_count(blue)) {
            return false;
        }

        // for a ∈ Σ: ALERGIA-TEST(δ_fr(q_u, a), FREQ(q_u), δ_fr(q_v, a), FREQ(q_v), α)
        // The loop is split in two, so that its cost does not depend on |Σ|. First, the blue state's symbols.
        let mut untested_red_count = n1 - automaton.stop_count(red);
        for blue_edge in automaton.edges(blue) {
            let red_edge = automaton.edge(red, blue_edge.symbol);
            let red_count = red_edge.map_or(0, |edge| edge.count);
            if !run_alergia_test(Some(blue_edge.symbol), red_count, blue_edge.count) {
                return false;
            }
            untested_red_count -= red_count;
            if let Some(red_edge) = red_edge
                && blue_edge.count >= min_visit_count
            {
                let parent = (pair_index, blue_edge.symbol);
                self.queue.push(StatePair { red: red_edge.target, blue: blue_edge.target, parent });
            }
        }

        // Second, the symbols that only the red state has. Here f₂ = 0, so a test fails only if f₁ ≥ bound · n₁.
        let min_failing_count = bound * n1 as f64;
        if (untested_red_count as f64) < min_failing_count {
            return true;
        }
        *proposal.work_count += automaton.edges(red).len() as u64 / 4;
        automaton
            .edges(red)
            .iter()
            .filter(|edge| {
                edge.count as f64 >= min_failing_count && automaton.edge(blue, edge.symbol).is_none()
            })
            .all(|edge| run_alergia_test(Some(edge.symbol), edge.count, 0))
    }

    fn build_comparison(&self, test: FrequencyTest, automaton: &FrequencyAutomaton) -> ProbabilityComparison {
        let mut prefix = Vec::new();
        let mut pair_index = test.pair_index;
        while pair_index > 0 {
            let (parent_index, symbol) = self.queue[pair_index].parent;
            prefix.push(symbol);
            pair_index = parent_index;
        }
        prefix.reverse();
        let estimate_frequency = |count, state| {
            let visit_count = automaton.visit_count(state);
            IntervalEstimate::from_counts(count, visit_count, self.compute_radius(visit_count))
        };
        let StatePair { red, blue, .. } = self.queue[test.pair_index];
        ProbabilityComparison {
            subject: ComparisonSubject::Event { prefix, symbol: test.symbol },
            red: estimate_frequency(test.red_count, red),
            blue: estimate_frequency(test.blue_count, blue),
        }
    }
}

impl Criterion for Alergia {
    fn evaluate_merge(&mut self, proposal: &mut MergeProposal) -> TestOutcome {
        TestOutcome::from_compatibility(self.test_subtrees(proposal, |test| test.passes()))
    }

    fn explain_merge(&mut self, proposal: &mut MergeProposal) -> TestExplanation {
        let mut tests = Vec::new();
        self.test_subtrees(proposal, |test| {
            tests.push(test);
            true
        });
        // The first failed test decides. If all pass, the book quotes the test of the stops, which comes first.
        let deciding_test = tests.remove(tests.iter().position(|test| !test.passes()).unwrap_or(0));
        // It is followed by the tests of the proposed pair, and by the deeper test with the largest gap / bound.
        let compare_ratios = |left: &FrequencyTest, right: &FrequencyTest| {
            (left.gap / left.bound).total_cmp(&(right.gap / right.bound))
        };
        let (mut root_tests, deeper_tests): (Vec<_>, Vec<_>) =
            tests.into_iter().partition(|test| test.pair_index == 0);
        if root_tests.len() > MAX_EXPLAINED_ROOT_TESTS {
            root_tests.sort_by(|left, right| compare_ratios(right, left));
            root_tests.truncate(MAX_EXPLAINED_ROOT_TESTS);
        }
        let listed_tests = [deciding_test]
            .into_iter()
            .chain(root_tests)
            .chain(deeper_tests.into_iter().max_by(compare_ratios));
        TestExplanation::Alergia(
            listed_tests.map(|test| self.build_comparison(test, proposal.automaton)).collect(),
        )
    }
}
