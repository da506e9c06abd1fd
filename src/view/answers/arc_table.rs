//! The transitions and stops of an automaton, each with a confidence interval for its probability.

use serde::Serialize;

use crate::Result;
use crate::analysis::case_paths::CasePaths;
use crate::analysis::intervals::IntervalEstimator;
use crate::automaton::pfa::{Automaton, State};
use crate::error::analysis::AnalysisError;
use crate::inference::prediction::STOP_NAME;
use crate::sample::alphabet::Alphabet;
use crate::view::graph::automaton_graph::AutomatonGraph;
use crate::view::graph::weighted_graph::WeightedGraph;

/// A transition or a stop.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ArcEstimate {
    pub source: State,
    /// The name of the symbol, or `<stop>`.
    pub symbol: String,
    /// `None` for a stop.
    pub target: Option<State>,
    pub count: f64,
    /// The number of visits to `source`.
    pub visits: f64,
    /// `count` divided by `visits`, without smoothing.
    pub probability: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ArcTable {
    /// The confidence level of each interval.
    pub level: f64,
    /// What the intervals take as given.
    pub assumptions: String,
    /// The events with a positive count, by source and then by descending count.
    pub arcs: Vec<ArcEstimate>,
}

impl ArcTable {
    /// Uses the weights of `automaton`, and fails if they are not counts.
    pub fn from_weights(automaton: &Automaton, alphabet: &Alphabet, level: f64) -> Result<ArcTable> {
        let graph = AutomatonGraph::new(automaton);
        if !graph.has_counts() {
            return Err(AnalysisError::MissingCounts.into());
        }
        let states = (0..automaton.state_count() as State).filter(|&state| graph.contains(state));
        ArcTable::new(automaton, states, alphabet, level, automaton.is_deterministic())
    }

    /// Counts the steps of `paths` through `automaton`.
    pub fn from_paths(
        automaton: &Automaton,
        alphabet: &Alphabet,
        paths: &CasePaths,
        level: f64,
    ) -> Result<ArcTable> {
        let states = 0..automaton.total_state_count() as State;
        let table = ArcTable::new(
            &paths.count_steps(automaton),
            states,
            alphabet,
            level,
            automaton.is_deterministic(),
        )?;
        Ok(ArcTable {
            assumptions: format!("The counts are those of the sample’s paths. {}", table.assumptions),
            ..table
        })
    }

    fn new(
        counts: &Automaton,
        states: impl Iterator<Item = State>,
        alphabet: &Alphabet,
        level: f64,
        is_deterministic: bool,
    ) -> Result<ArcTable> {
        let (estimator, mut arcs) = (IntervalEstimator::new(level)?, Vec::new());
        let scale = compute_independent_fraction(alphabet);
        for source in states {
            let (visits, start_index) = (counts.visit_count(source), arcs.len());
            let transitions = counts.transitions(source).iter();
            let events = transitions.map(|arc| (alphabet.name(arc.symbol), Some(arc.target), arc.weight));
            let events = events.chain([(STOP_NAME, None, counts.stop_weight(source))]);
            arcs.extend(events.filter(|event| event.2 > 0.0).map(|(name, target, count)| {
                let ((low, high), symbol) =
                    (estimator.compute_interval(scale * count, scale * visits), name.into());
                ArcEstimate { source, symbol, target, count, visits, probability: count / visits, low, high }
            }));
            arcs[start_index..].sort_by(|left, right| right.count.total_cmp(&left.count));
        }
        let mut assumptions = String::from(
            "Each interval takes the automaton’s states and arcs as given, and assumes that every visit to a state \
             chooses its next step independently. It does not include the uncertainty about which automaton is right.",
        );
        if scale < 1.0 {
            assumptions +=
                " The windows overlap, so the counts were divided by the number of windows per symbol.";
        }
        if !is_deterministic {
            assumptions += " This automaton is not deterministic, so each string’s inferred path is also taken as \
                            given, which makes the intervals too narrow.";
        }
        Ok(ArcTable { level, assumptions, arcs })
    }
}

/// Returns the fraction of the counts that is independent evidence. Overlapping windows count each symbol repeatedly.
fn compute_independent_fraction(alphabet: &Alphabet) -> f64 {
    match alphabet.read_options().map(|options| (options.window, options.stride)) {
        Some((Some(window), Some(stride))) if (1..window).contains(&stride) => {
            f64::from(stride) / f64::from(window)
        }
        _ => 1.0,
    }
}
