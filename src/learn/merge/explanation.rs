//! The values from which a merge test computed its outcome. `view::merge_replay` turns them into text.

use serde::Serialize;

use crate::learn::merge::languages::Language;
use crate::learn::merge::proposal::FoldTrace;
use crate::sample::alphabet::Symbol;

/// One state's estimate of a probability, with its confidence interval.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct IntervalEstimate {
    pub probability: f64,
    /// The count and the total, if the probability is a relative frequency.
    pub fraction: Option<(f64, f64)>,
    /// Half the width of the interval.
    pub radius: f64,
}

impl IntervalEstimate {
    pub(crate) fn from_counts(count: u64, total: u64, radius: f64) -> Self {
        let (count, total) = (count as f64, total as f64);
        IntervalEstimate { probability: count / total, fraction: Some((count, total)), radius }
    }

    pub(crate) fn from_probability(probability: f64, radius: f64) -> Self {
        IntervalEstimate { probability, fraction: None, radius }
    }
}

/// The event, string or language whose probability is compared.
pub(crate) enum ComparisonSubject {
    /// The event that follows `prefix`: a symbol, or the stop if `symbol` is `None`.
    Event {
        prefix: Vec<Symbol>,
        symbol: Option<Symbol>,
    },
    String(Vec<Symbol>),
    Language(Language),
}

/// The red and the blue state's estimates of one probability. The test passes if the intervals overlap.
pub(crate) struct ProbabilityComparison {
    pub subject: ComparisonSubject,
    pub red: IntervalEstimate,
    pub blue: IntervalEstimate,
}

impl ProbabilityComparison {
    /// The absolute difference between the two estimates.
    pub fn gap(&self) -> f64 {
        (self.red.probability - self.blue.probability).abs()
    }

    /// The gap at which the two intervals stop overlapping.
    pub fn bound(&self) -> f64 {
        self.red.radius + self.blue.radius
    }
}

/// The values behind one test of a blue state against a red state. In a list of comparisons, the first is the
/// one that decided the outcome.
pub(crate) enum TestExplanation {
    Alergia(Vec<ProbabilityComparison>),
    Dsai(Vec<ProbabilityComparison>),
    Generalised(Vec<ProbabilityComparison>),
    /// Acyclic DSAI rejected the merge because the states have different depths.
    DepthMismatch {
        red_depth: u32,
        blue_depth: u32,
    },
    Mdi {
        fold: FoldTrace,
        cost: f64,
        alpha: f64,
        string_count: u64,
    },
    Aic {
        fold: FoldTrace,
        decrease: f64,
    },
    LikelihoodRatio {
        fold: FoldTrace,
        deviance: f64,
        critical_value: f64,
    },
    /// Bayesian merging decided on the total gain of the fold.
    Evidence(FoldTrace),
    /// Bayesian merging aborted a fold with a positive total, because its last pair gained less than the minimum.
    EvidencePairLoss {
        fold: FoldTrace,
        min_pair_gain: f64,
    },
    /// The blue state is rare, so it was folded into the red state whose fold gained `best_gain`.
    RareState {
        fold: FoldTrace,
        best_gain: f64,
    },
}
