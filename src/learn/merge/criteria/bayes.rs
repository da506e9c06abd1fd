//! Bayesian merging (paper, section 3.1): two states are merged if the fold increases the evidence.

use crate::learn::core::learner::{DirectMethod, Learner, LearnerFamily, LearningMethod, Preset};
use crate::learn::core::settings::BETA;
use crate::learn::merge::criterion::MergeFitter;
use crate::learn::merge::evidence::EvidenceCriterion;
use crate::learn::merge::options::{SHARED_SETTINGS, T0};

pub static LEARNER: Learner = Learner {
    name: "bayes-merge",
    title: "Bayesian merging",
    summary: "Merges two states if that makes the sample more probable, averaged over all transition \
              probabilities. It needs no threshold, and is the fastest way to a single accurate automaton.",
    family: LearnerFamily::Merging,
    presets: &[Preset {
        name: "paper",
        label: "The paper's algorithm",
        help: "Merges greedily whenever the exact evidence increases, at β = 0.5. As in ALERGIA and MDI, blue states \
               are taken in shortlex order and merged into the first red state that passes. Every string is \
               counted in full.",
        settings: &[
            ("beta", "0.5"),
            ("t0", "0"),
            ("blue", "shortlex"),
            ("red", "first"),
            ("rare", "keep"),
            ("shortcuts", "off"),
        ],
    }],
    settings: &[&[BETA.with_default("0.5"), T0.with_default("0")], SHARED_SETTINGS],
    method: LearningMethod::Direct(DirectMethod {
        fitter: &MergeFitter(|corpus, settings| {
            Ok(Box::new(EvidenceCriterion::new(corpus, settings.get(&BETA))))
        }),
        search: None,
    }),
};
