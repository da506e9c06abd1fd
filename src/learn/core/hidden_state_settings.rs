//! The settings that Gibbs sampling and Baum-Welch share.

use strum::{EnumString, VariantNames};

use crate::learn::core::settings::{Setting, SettingKind, Settings};
use crate::sample::corpus::Corpus;
use crate::sample::split::Fold;

pub const STATES: Setting = Setting {
    name: "states",
    label: "States",
    help: "The number of hidden states, N. The run time grows with N, and the memory use grows with N².",
    kind: SettingKind::Integer { min: 1, max: 512 },
    default: None,
    advanced: false,
};

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum HeldOutChoice {
    Some,
    None,
}

pub const HELD_OUT: Setting = Setting {
    name: "held-out",
    label: "Held-out strings",
    help: "With some, up to a tenth of the strings is excluded from training, to measure the fit on unseen data \
           and to set the anomaly threshold. The final counts still include those strings.",
    kind: SettingKind::Choice { options: HeldOutChoice::VARIANTS },
    default: Some("some"),
    advanced: true,
};

/// Returns the fold on which the run's progress is measured, or `None` if the `held-out` setting is `none` or
/// the corpus is too small.
pub fn get_monitoring_fold(corpus: &Corpus, settings: &Settings) -> Option<Fold> {
    corpus.monitoring_fold().filter(|_| settings.get::<HeldOutChoice>(&HELD_OUT) == HeldOutChoice::Some)
}
