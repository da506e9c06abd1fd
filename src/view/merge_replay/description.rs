//! The text that explains a merge test: its rule, the names of its statistic and limit, and their derivation.

use serde::Serialize;

use crate::formatting::{format_integer, pluralize};
use crate::learn::merge::explanation::{
    ComparisonSubject, IntervalEstimate, ProbabilityComparison, TestExplanation,
};
use crate::learn::merge::languages::Language;
use crate::learn::merge::proposal::{FoldTrace, PairGain};
use crate::sample::alphabet::Alphabet;

const EVIDENCE_RULE: &str =
    "Merge if the fold increases the evidence, which is the probability of the sample.";

/// The red and the blue state's estimates of the probability of one event, string or language.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct IntervalComparison {
    pub subject: String,
    pub red: IntervalEstimate,
    pub blue: IntervalEstimate,
    /// The absolute difference between the two estimates.
    pub gap: f64,
    /// The sum of the two radii.
    pub bound: f64,
}

/// The value that decides a test, and the limit that it is compared with.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TestStatistic {
    pub name: &'static str,
    pub value: f64,
    pub limit_name: &'static str,
    pub limit: f64,
    /// Whether the test passes for values above the limit, rather than for values below it.
    pub merges_above: bool,
}

/// A name for display, with its value.
type NamedValue = (&'static str, f64);

impl TestStatistic {
    fn with_upper_limit((name, value): NamedValue, (limit_name, limit): NamedValue) -> Self {
        TestStatistic { name, value, limit_name, limit, merges_above: false }
    }

    fn with_lower_limit((name, value): NamedValue, (limit_name, limit): NamedValue) -> Self {
        TestStatistic { name, value, limit_name, limit, merges_above: true }
    }
}

/// A [`TestExplanation`] with its text. `MergeTrial` documents the fields.
pub(super) struct TestDescription {
    pub rule: &'static str,
    pub statistic: TestStatistic,
    pub derivation: String,
    pub comparisons: Vec<IntervalComparison>,
    pub pair_gains: Vec<PairGain>,
}

pub(super) fn describe_test(explanation: TestExplanation, alphabet: &Alphabet) -> TestDescription {
    match explanation {
        TestExplanation::Alergia(comparisons) => {
            let rule =
                "Merge if the two intervals overlap for every event, in these states and after every prefix.";
            describe_comparisons(rule, ["gap", "bound"], comparisons, alphabet)
        }
        TestExplanation::Dsai(comparisons) => {
            let rule = "Merge if the two probabilities of every string differ by at most μ/2.";
            describe_comparisons(rule, ["distance", "μ/2"], comparisons, alphabet)
        }
        TestExplanation::Generalised(comparisons) => {
            let rule = "Merge if the two intervals overlap for every language.";
            describe_comparisons(rule, ["gap", "bound"], comparisons, alphabet)
        }
        TestExplanation::DepthMismatch { red_depth, blue_depth } => TestDescription {
            rule: "Only states of equal depth may merge, so that no cycle is created.",
            statistic: TestStatistic::with_upper_limit(
                ("difference in depth", red_depth.abs_diff(blue_depth).into()),
                ("maximum", 0.0),
            ),
            derivation: format!("The depths are {red_depth} and {blue_depth}"),
            comparisons: Vec::new(),
            pair_gains: Vec::new(),
        },
        TestExplanation::Mdi { fold, cost, alpha, string_count } => describe_fold(
            "Merge if the loss in log-likelihood, per string and per removed state, is less than α.",
            TestStatistic::with_upper_limit(("cost", cost), ("α", alpha)),
            format!(
                "{:.2} nats lost ÷ {} ÷ {} removed",
                fold.change.gain.abs(),
                pluralize(string_count, "string"),
                pluralize(fold.change.removed_state_count, "state")
            ),
            fold,
        ),
        TestExplanation::Aic { fold, decrease } => describe_fold(
            "Merge if the number of removed parameters exceeds the loss in log-likelihood, in nats.",
            TestStatistic::with_lower_limit(("fall in AIC", decrease), ("threshold", 0.0)),
            format!(
                "2 × ({} removed − {:.2} nats lost)",
                pluralize(fold.change.removed_parameter_count, "parameter"),
                fold.change.gain.abs()
            ),
            fold,
        ),
        TestExplanation::LikelihoodRatio { fold, deviance, critical_value } => describe_fold(
            "Merge unless the loss in log-likelihood is statistically significant.",
            TestStatistic::with_upper_limit(("G", deviance), ("χ² at α", critical_value)),
            format!(
                "2 × {:.2} nats lost; degrees of freedom: {}",
                deviance / 2.0,
                format_integer(fold.change.removed_parameter_count)
            ),
            fold,
        ),
        TestExplanation::Evidence(fold) => describe_evidence_gain(EVIDENCE_RULE, ("threshold", 0.0), fold),
        TestExplanation::EvidencePairLoss { fold, min_pair_gain } => describe_fold(
            EVIDENCE_RULE,
            TestStatistic::with_lower_limit(
                ("pair's gain", fold.change.last_pair_gain),
                ("minimum", min_pair_gain),
            ),
            format!(
                "The gain in nats for the last of {}",
                pluralize(fold.change.removed_state_count, "pair")
            ),
            fold,
        ),
        TestExplanation::RareState { fold, best_gain } => {
            let rule = "Too few strings reach this state to test it, so it is folded into the red state with the \
                        largest gain in evidence.";
            describe_evidence_gain(rule, ("best", best_gain), fold)
        }
    }
}

/// Describes a test whose outcome the first of `comparisons` decided.
fn describe_comparisons(
    rule: &'static str,
    [name, limit_name]: [&'static str; 2],
    comparisons: Vec<ProbabilityComparison>,
    alphabet: &Alphabet,
) -> TestDescription {
    let comparisons: Vec<IntervalComparison> = comparisons
        .into_iter()
        .map(|comparison| IntervalComparison {
            subject: describe_subject(&comparison.subject, alphabet),
            gap: comparison.gap(),
            bound: comparison.bound(),
            red: comparison.red,
            blue: comparison.blue,
        })
        .collect();
    let deciding_comparison = &comparisons[0];
    TestDescription {
        rule,
        statistic: TestStatistic::with_upper_limit(
            (name, deciding_comparison.gap),
            (limit_name, deciding_comparison.bound),
        ),
        derivation: deciding_comparison.subject.clone(),
        comparisons,
        pair_gains: Vec::new(),
    }
}

fn describe_evidence_gain(rule: &'static str, limit: NamedValue, fold: FoldTrace) -> TestDescription {
    let statistic = TestStatistic::with_lower_limit(("gain", fold.change.gain), limit);
    let pairs = pluralize(fold.change.removed_state_count, "pair");
    describe_fold(rule, statistic, format!("The gain in evidence, in nats, over {pairs} of states"), fold)
}

fn describe_fold(
    rule: &'static str,
    statistic: TestStatistic,
    mut derivation: String,
    fold: FoldTrace,
) -> TestDescription {
    if fold.is_aborted {
        derivation += "; the fold was aborted there because its loss was too large";
    }
    TestDescription { rule, statistic, derivation, comparisons: Vec::new(), pair_gains: fold.pair_gains }
}

fn describe_subject(subject: &ComparisonSubject, alphabet: &Alphabet) -> String {
    match subject {
        ComparisonSubject::Event { prefix, symbol } => {
            let event = symbol.map_or("stop".into(), |symbol| format!("next {}", alphabet.name(symbol)));
            if prefix.is_empty() {
                event
            } else {
                format!("{event}, after {}", alphabet.format_string(prefix))
            }
        }
        ComparisonSubject::String(string) => format!("the string {}", alphabet.format_string(string)),
        ComparisonSubject::Language(language) => match language {
            Language::Length(length) => format!("strings of length {length}"),
            Language::Prefix(word) => format!("strings that begin with {}", alphabet.format_string(word)),
            Language::Suffix(word) => format!("strings that end with {}", alphabet.format_string(word)),
            Language::Substring(word) => format!("strings that contain {}", alphabet.format_string(word)),
        },
    }
}
