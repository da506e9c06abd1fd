//! Setting declarations and values. The form, the flags, link validation and docs/settings.md are derived from them.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};

use crate::Result;
use crate::error::learn::LearnError;

/// The type and the allowed range of a setting.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum SettingKind {
    Real {
        min: f64,
        max: f64,
    },
    Integer {
        min: u32,
        max: u32,
    },
    Choice {
        options: &'static [&'static str],
    },
    /// Text in a notation that the learner parses and validates.
    Text,
}

/// The declaration of a setting.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Setting {
    /// The name of the flag, and the key in links and model files.
    pub name: &'static str,
    /// The label in the page's form.
    pub label: &'static str,
    pub help: &'static str,
    pub kind: SettingKind,
    /// If this is `None`, the learner selects the value, and `help` explains how.
    pub default: Option<&'static str>,
    /// Whether the form lists the setting in its collapsed section.
    pub advanced: bool,
}

impl Setting {
    /// Returns a copy of this declaration with a different default.
    pub const fn with_default(self, default: &'static str) -> Setting {
        Setting { default: Some(default), ..self }
    }

    /// Validates `text`, and returns the canonical form that links and model files store.
    pub(crate) fn canonicalize_value(&self, text: &str) -> Result<String> {
        let text = text.trim();
        let (setting, value) = (self.name.to_owned(), text.to_owned());
        match self.kind {
            SettingKind::Real { min, max } => match text.parse::<f64>() {
                Ok(number) if (min..=max).contains(&number) => Ok(number.to_string()),
                _ => Err(LearnError::InvalidRealSetting { setting, value, min, max }.into()),
            },
            SettingKind::Integer { min, max } => match text.parse::<u32>() {
                Ok(number) if (min..=max).contains(&number) => Ok(number.to_string()),
                _ => Err(LearnError::InvalidIntegerSetting { setting, value, min, max }.into()),
            },
            SettingKind::Choice { options } if !options.contains(&text) => {
                let options = options.iter().map(|&option| option.into()).collect();
                Err(LearnError::InvalidChoiceSetting { setting, value, options }.into())
            }
            SettingKind::Choice { .. } | SettingKind::Text => Ok(value),
        }
    }
}

/// Setting values by name. They are stored as text, which is how flags, forms and links represent them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[cfg_attr(feature = "wasm", tsify(type = "Record<string, string>"))]
pub struct Settings(pub(crate) BTreeMap<String, String>);

impl Settings {
    /// Sets the setting `name` to `value`.
    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.0.insert(name.into(), value.to_string());
        self
    }

    /// Returns the value of a resolved setting, or `None` if the learner must select it.
    pub(crate) fn get_optional<T: FromStr>(&self, setting: &Setting) -> Option<T> {
        self.0.get(setting.name)?.parse().ok()
    }

    /// Returns the value of a resolved setting. Panics unless it has a default or a value has been selected.
    pub(crate) fn get<T: FromStr>(&self, setting: &Setting) -> T {
        self.get_optional(setting).unwrap_or_else(|| panic!("setting {} was not resolved", setting.name))
    }

    /// Whether unobserved events get a nonzero probability.
    pub(crate) fn is_smoothing_enabled(&self) -> bool {
        self.get::<SmoothingMode>(&SMOOTHING) == SmoothingMode::Backoff
    }
}

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
enum SmoothingMode {
    Backoff,
    None,
}

pub(crate) const SMOOTHING: Setting = Setting {
    name: "smoothing",
    label: "Smoothing",
    help: "With backoff, each state reserves some probability for unobserved events, so no string has \
           probability zero. With none, the probabilities are the unsmoothed estimates of the published algorithm.",
    kind: SettingKind::Choice { options: SmoothingMode::VARIANTS },
    default: Some("backoff"),
    advanced: true,
};

pub(crate) const BETA: Setting = Setting {
    name: "beta",
    label: "β",
    help: "The prior's pseudo-count for each event. Smaller values favour states in which only a few events occur.",
    kind: SettingKind::Real { min: 0.00001, max: 100.0 },
    default: None,
    advanced: false,
};
