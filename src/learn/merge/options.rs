//! The settings that all merging learners share, and their parsed form.

use std::collections::BTreeMap;

use strum::{EnumString, VariantNames};

use crate::Result;
use crate::error::merge::MergeError;
use crate::learn::core::settings::{SMOOTHING, Setting, SettingKind, Settings};

#[derive(Clone, Copy, Debug, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum BlueOrder {
    Frequent,
    Shortlex,
}

#[derive(Clone, Copy, Debug, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum RedSelection {
    Best,
    First,
}

#[derive(Clone, Copy, Debug, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum RareStatePolicy {
    Fold,
    Pool,
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum ShortcutMode {
    Auto,
    On,
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
enum ProbabilityFormat {
    Counts,
    Fractions,
}

const fn define_choice_setting(
    name: &'static str,
    label: &'static str,
    options: &'static [&'static str],
    help: &'static str,
) -> Setting {
    Setting {
        name,
        label,
        help,
        kind: SettingKind::Choice { options },
        default: Some(options[0]),
        advanced: true,
    }
}

pub(crate) const T0: Setting = Setting {
    name: "t0",
    label: "t₀",
    help: "A blue state is tested only if at least this many strings reach it. States with fewer strings \
           are called rare.",
    kind: SettingKind::Integer { min: 0, max: u32::MAX },
    default: Some("30"),
    advanced: false,
};

const EPSILON: Setting = Setting {
    name: "epsilon",
    label: "Maximum error ε",
    help: "If set, t₀ is computed as ln(2/δ) / 2ε². With that many strings, a relative frequency is within \
           ε of its probability with confidence 1 − δ.",
    kind: SettingKind::Real { min: 0.0005, max: 1.0 },
    default: None,
    advanced: true,
};

pub(crate) const DELTA: Setting = Setting {
    name: "delta",
    label: "Error probability δ",
    help: "One minus the confidence level. It is used to compute t₀ from ε, and for the confidence \
           intervals within which fractions are chosen.",
    kind: SettingKind::Real { min: 1e-12, max: 1.0 },
    default: Some("0.05"),
    advanced: true,
};

const BLUE: Setting = define_choice_setting(
    "blue",
    "Next blue state",
    BlueOrder::VARIANTS,
    "With frequent, the blue state that the most strings reach is tested next. With shortlex, the first in \
     shortlex order is tested next, as in the book.",
);

const RED: Setting = define_choice_setting(
    "red",
    "Red state to merge with",
    RedSelection::VARIANTS,
    "With best, a blue state is merged into the highest-scoring red state that passes the test. With first, \
     it is merged into the first that passes, as in the book.",
);

const RARE: Setting = define_choice_setting(
    "rare",
    "Rare states",
    RareStatePolicy::VARIANTS,
    "How states with fewer than t₀ strings are treated: fold merges each into the red state that fits it \
     best, pool merges them all into one state, and keep leaves them as trees, as in the book.",
);

const SHORTCUTS: Setting = define_choice_setting(
    "shortcuts",
    "Shortcuts",
    ShortcutMode::VARIANTS,
    "With shortcuts, a test skips subtrees that few strings reach, and aborts a trial fold whose loss is \
     already large. With auto, shortcuts are used on prefix trees of more than 1,000 states.",
);

pub(crate) const PROBABILITIES: Setting = define_choice_setting(
    "probabilities",
    "Probabilities",
    ProbabilityFormat::VARIANTS,
    "With counts, probabilities are relative frequencies. With fractions, they are the simplest fractions \
     within their confidence intervals, found by searching the Stern-Brocot tree.",
);

pub(crate) const OVERRULE: Setting = Setting {
    name: "overrule",
    label: "Overruled steps",
    help: "Decisions to force. For example, “2=promote, 5=1” promotes the blue state at step 2, and merges \
           it into the first red state at step 5.",
    kind: SettingKind::Text,
    default: Some(""),
    advanced: true,
};

/// The settings that every merging learner lists after its own settings and t₀.
pub(crate) const SHARED_SETTINGS: &[Setting] =
    &[BLUE, RED, RARE, EPSILON, DELTA, SMOOTHING, PROBABILITIES, SHORTCUTS, OVERRULE];

/// Declares the `textbook` preset: the given settings, followed by the book's choices for the shared ones.
macro_rules! textbook_preset {
    ($($setting:expr),*) => {
        &[crate::learn::core::learner::Preset {
            name: "textbook",
            label: "Textbook",
            help: "The algorithm as printed in the book: blue states are taken in shortlex order and merged \
                   into the first compatible red state, every test is exact, rare states are kept as trees, \
                   and there is no smoothing.",
            settings: &[
                $($setting,)*
                ("t0", "30"),
                ("blue", "shortlex"),
                ("red", "first"),
                ("rare", "keep"),
                ("smoothing", "none"),
                ("shortcuts", "off"),
            ],
        }]
    };
}
pub(crate) use textbook_preset;

/// A decision that the user forces in place of the learner's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Overrule {
    Promote,
    /// Merge into the red state with this index in the order of promotion, counted from 0.
    Merge(usize),
}

/// The options of the red-blue loop that do not depend on the criterion.
#[derive(Clone, Debug)]
pub(crate) struct MergeOptions {
    pub t0: u64,
    pub blue_order: BlueOrder,
    pub red_selection: RedSelection,
    pub rare_state_policy: RareStatePolicy,
    pub shortcuts: ShortcutMode,
    /// The overrules by step index, counted from 0.
    pub overrules: BTreeMap<usize, Overrule>,
}

impl MergeOptions {
    pub fn from_settings(settings: &Settings) -> Result<Self> {
        Ok(MergeOptions {
            t0: settings.get(&T0),
            blue_order: settings.get(&BLUE),
            red_selection: settings.get(&RED),
            rare_state_policy: settings.get(&RARE),
            shortcuts: settings.get(&SHORTCUTS),
            overrules: parse_overrules(&settings.get::<String>(&OVERRULE))?,
        })
    }
}

/// If `epsilon` is set, replaces `t0` by the sample size that `epsilon` and `delta` require.
pub(crate) fn derive_t0(settings: Settings) -> Settings {
    let Some(epsilon) = settings.get_optional::<f64>(&EPSILON) else { return settings };
    let t0 = compute_hoeffding_sample_size(epsilon, settings.get(&DELTA));
    settings.with(T0.name, t0)
}

/// Returns the number of strings after which a relative frequency is within `epsilon` of its probability,
/// with probability at least 1 − `delta` (book, exercise 16.3).
pub fn compute_hoeffding_sample_size(epsilon: f64, delta: f64) -> u64 {
    (libm::log(2.0 / delta) / (2.0 * epsilon * epsilon)).ceil() as u64
}

/// Returns √(½ ln(2/`delta`)). The Hoeffding radius of a relative frequency over n strings is this factor
/// divided by √n.
pub(crate) fn compute_hoeffding_factor(delta: f64) -> f64 {
    (0.5 * libm::log(2.0 / delta)).sqrt()
}

/// Returns `delta` if probabilities are to be simplified to fractions.
pub(crate) fn get_fraction_delta(settings: &Settings) -> Option<f64> {
    (settings.get::<ProbabilityFormat>(&PROBABILITIES) == ProbabilityFormat::Fractions)
        .then(|| settings.get(&DELTA))
}

fn parse_overrules(text: &str) -> Result<BTreeMap<usize, Overrule>> {
    let parse_index = |number: &str| Some(number.trim().parse::<u32>().ok()?.checked_sub(1)? as usize);
    let parse_item = |item: &str| {
        let (step, action) = item.split_once('=')?;
        let action = if action.trim() == "promote" {
            Overrule::Promote
        } else {
            Overrule::Merge(parse_index(action)?)
        };
        Some((parse_index(step)?, action))
    };
    let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
    let create_error = |item: &str| MergeError::InvalidOverrule { item: String::from(item) }.into();
    items.map(|item| parse_item(item).ok_or_else(|| create_error(item))).collect()
}

pub(crate) fn format_overrules(overrules: &BTreeMap<usize, Overrule>) -> String {
    let format_item = |(step, overrule): (&usize, &Overrule)| match overrule {
        Overrule::Promote => format!("{}=promote", step + 1),
        Overrule::Merge(red_index) => format!("{}={}", step + 1, red_index + 1),
    };
    overrules.iter().map(format_item).collect::<Vec<_>>().join(", ")
}
