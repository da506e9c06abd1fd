//! The generalised test (book, section 16.6.2): the Hoeffding bound is applied to Pr(L), for regular
//! languages L that the user selects.

use rustc_hash::FxHashMap;

use crate::automaton::pfa::State;
use crate::learn::core::learner::{DirectMethod, Learner, LearnerFamily, LearningMethod};
use crate::learn::core::settings::{Setting, SettingKind};
use crate::learn::merge::criteria::alergia::{ALPHA, ALPHA_SEARCH};
use crate::learn::merge::criterion::{Criterion, MergeFitter, TestOutcome};
use crate::learn::merge::explanation::{
    ComparisonSubject, IntervalEstimate, ProbabilityComparison, TestExplanation,
};
use crate::learn::merge::languages::{Language, compute_language_probabilities, parse_languages};
use crate::learn::merge::options::{SHARED_SETTINGS, T0, compute_hoeffding_factor, textbook_preset};
use crate::learn::merge::proposal::{MergeProposal, TraversalLimits};

/// With shortcuts, the traversal for one language follows at most this many edges for each pair that
/// `TraversalLimits::max_pair_count` allows.
const MAX_WORK_PER_PAIR: u64 = 64;
/// An explanation lists this many languages, in order of decreasing gap.
const MAX_EXPLAINED_LANGUAGES: usize = 4;

const LANGUAGES: Setting = Setting {
    name: "languages",
    label: "Languages",
    help: "A comma-separated list of the languages whose probabilities are compared, such as length=3, \
           prefix=ab, suffix=b, substring=aa. Without a value, length means every length up to 64, and \
           prefix, suffix or substring means one language for each of the 12 most frequent symbols.",
    kind: SettingKind::Text,
    default: Some("length, prefix, suffix"),
    advanced: false,
};

pub static LEARNER: Learner = Learner {
    name: "generalised",
    title: "Generalised test",
    summary: "Merges two states unless they give different probabilities to a language that you choose, \
              such as all strings of one length. It detects differences that are spread over many rare \
              strings.",
    family: LearnerFamily::Merging,
    presets: textbook_preset![("alpha", "0.1")],
    settings: &[&[ALPHA, T0, LANGUAGES], SHARED_SETTINGS],
    method: LearningMethod::Direct(DirectMethod {
        fitter: &MergeFitter(|corpus, settings| {
            let languages = parse_languages(&settings.get::<String>(&LANGUAGES), corpus)?;
            Ok(Box::new(Generalised {
                hoeffding_factor: compute_hoeffding_factor(settings.get(&ALPHA)),
                languages,
                profiles: FxHashMap::default(),
            }))
        }),
        search: Some(ALPHA_SEARCH),
    }),
};

struct Generalised {
    hoeffding_factor: f64,
    languages: Vec<Language>,
    /// Profiles by state and by whether they are exact. With shortcuts, a profile is computed once, so a red
    /// state reuses the one from when it was blue.
    profiles: FxHashMap<(State, bool), LanguageProfile>,
}

/// The probability of each language from one state, and the radius of their confidence intervals.
struct LanguageProfile {
    probabilities: Vec<f64>,
    radius: f64,
}

impl Generalised {
    /// Returns the profiles of the proposed red and blue state.
    fn compute_profiles(&mut self, proposal: &mut MergeProposal) -> [&LanguageProfile; 2] {
        let is_exact = proposal.limits == TraversalLimits::EXACT;
        let max_work_count = (proposal.limits.max_pair_count as u64).saturating_mul(MAX_WORK_PER_PAIR);
        let keys = [(proposal.red, is_exact), (proposal.blue.state, is_exact)];
        for key @ (state, _) in keys {
            if is_exact || !self.profiles.contains_key(&key) {
                let automaton = &*proposal.automaton;
                let probabilities = compute_language_probabilities(
                    automaton,
                    state,
                    &self.languages,
                    max_work_count,
                    proposal.work_count,
                );
                let radius = self.hoeffding_factor / (automaton.visit_count(state) as f64).sqrt();
                self.profiles.insert(key, LanguageProfile { probabilities, radius });
            }
        }
        keys.map(|key| &self.profiles[&key])
    }
}

impl Criterion for Generalised {
    fn evaluate_merge(&mut self, proposal: &mut MergeProposal) -> TestOutcome {
        let [red, blue] = self.compute_profiles(proposal);
        let mut pairs = red.probabilities.iter().zip(&blue.probabilities);
        *proposal.work_count += 4;
        TestOutcome::from_compatibility(
            pairs.all(|(left, right)| (left - right).abs() < red.radius + blue.radius),
        )
    }

    fn explain_merge(&mut self, proposal: &mut MergeProposal) -> TestExplanation {
        let languages = self.languages.clone();
        let [red, blue] = self.compute_profiles(proposal);
        let compare_language = |(index, language): (usize, Language)| {
            let get_estimate = |profile: &LanguageProfile| {
                IntervalEstimate::from_probability(profile.probabilities[index], profile.radius)
            };
            ProbabilityComparison {
                subject: ComparisonSubject::Language(language),
                red: get_estimate(red),
                blue: get_estimate(blue),
            }
        };
        let mut comparisons: Vec<_> = languages.into_iter().enumerate().map(compare_language).collect();
        comparisons.sort_by(|left, right| right.gap().total_cmp(&left.gap()));
        comparisons.truncate(MAX_EXPLAINED_LANGUAGES);
        TestExplanation::Generalised(comparisons)
    }
}
