//! The settings that are specific to Baum-Welch.

use crate::learn::core::settings::{Setting, SettingKind};

pub(crate) const ITERATIONS: Setting = Setting {
    name: "iterations",
    label: "Iterations",
    help: "The number of passes over the sample for each restart.",
    kind: SettingKind::Integer { min: 1, max: 100_000 },
    default: Some("100"),
    advanced: false,
};

pub(crate) const RESTARTS: Setting = Setting {
    name: "restarts",
    label: "Restarts",
    help: "The number of fits from different random parameters. They run in parallel, and the best one is kept.",
    kind: SettingKind::Integer { min: 1, max: 64 },
    default: Some("4"),
    advanced: false,
};

pub(crate) const BATCH: Setting = Setting {
    name: "batch",
    label: "Minibatch",
    help: "The number of strings per update. With a few hundred, EM needs far fewer passes. With 0, each pass \
           makes one update, and the likelihood never decreases.",
    kind: SettingKind::Integer { min: 0, max: 10_000_000 },
    default: Some("0"),
    advanced: false,
};
