//! The settings of the Gibbs sampler, and the sweep schedule derived from them.

use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};

use crate::Result;
use crate::error::hidden_state::HiddenStateError;
use crate::learn::core::hidden_state_settings::{HELD_OUT, STATES};
use crate::learn::core::settings::{BETA, SMOOTHING, Setting, SettingKind, Settings};

pub(crate) const GIBBS_SETTINGS: &[Setting] = &[
    STATES.with_default("64"),
    BETA.with_default("0.05"),
    SWEEPS,
    CHAINS,
    BURN_IN,
    THIN,
    INIT,
    MOVES,
    SEARCH,
    FOLDS,
    HELD_OUT,
    SMOOTHING,
];

const SWEEPS: Setting = Setting {
    name: "sweeps",
    label: "Sweeps",
    help: "The number of times that each chain resamples every hidden state, including the burn-in.",
    kind: SettingKind::Integer { min: 1, max: 10_000_000 },
    default: Some("400"),
    advanced: false,
};

pub(crate) const CHAINS: Setting = Setting {
    name: "chains",
    label: "Chains",
    help: "The number of independent chains, which run in parallel. The model averages over all of them.",
    kind: SettingKind::Integer { min: 1, max: 64 },
    default: Some("4"),
    advanced: false,
};

const BURN_IN: Setting = Setting {
    name: "burn-in",
    label: "Burn-in",
    help: "The number of initial sweeps whose samples are discarded. By default, it is half of the sweeps.",
    kind: SettingKind::Integer { min: 0, max: 10_000_000 },
    default: None,
    advanced: true,
};

const THIN: Setting = Setting {
    name: "thin",
    label: "Thinning",
    help: "The number of sweeps between kept samples. The last sweep is always kept. By default, each chain \
           keeps about ten samples.",
    kind: SettingKind::Integer { min: 1, max: 10_000_000 },
    default: None,
    advanced: true,
};

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Initialization {
    Merge,
    Random,
}

pub(crate) const INIT: Setting = Setting {
    name: "init",
    label: "Initial states",
    help: "With merge, the chains start near the automaton that Bayesian merging finds. With random, they start \
           from random states, as in the paper.",
    kind: SettingKind::Choice { options: Initialization::VARIANTS },
    default: Some("merge"),
    advanced: true,
};

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Moves {
    Mixed,
    Pointwise,
}

const MOVES: Setting = Setting {
    name: "moves",
    label: "Moves",
    help: "With mixed, every third sweep resamples whole strings, which helps a chain to leave a local mode. With \
           pointwise, every sweep resamples one state at a time, as in the paper.",
    kind: SettingKind::Choice { options: Moves::VARIANTS },
    default: Some("mixed"),
    advanced: true,
};

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum SearchMode {
    None,
    CrossValidation,
}

pub(crate) const SEARCH: Setting = Setting {
    name: "search",
    label: "Choose N and β",
    help: "With cross-validation, the run follows the paper's protocol. It compares 10, 20, … states, up to the \
           given number and with the given β, and then compares six values of β. Each comparison runs one chain \
           per value and fold.",
    kind: SettingKind::Choice { options: SearchMode::VARIANTS },
    default: Some("none"),
    advanced: true,
};

pub(crate) const FOLDS: Setting = Setting {
    name: "folds",
    label: "Folds",
    help: "The number of folds in the cross-validation.",
    kind: SettingKind::Integer { min: 2, max: 20 },
    default: Some("10"),
    advanced: true,
};

/// A chain that only cross-validates the fit of a finished run has at most this many sweeps.
const MAX_CALIBRATION_SWEEPS: u32 = 100;

/// Returns the settings of one short chain with the model size and the prior of `settings`.
pub(crate) fn shorten_schedule(mut settings: Settings) -> Settings {
    settings.0.retain(|name, _| ![BURN_IN.name, THIN.name].contains(&name.as_str()));
    let sweep_count = settings.get::<u32>(&SWEEPS).min(MAX_CALIBRATION_SWEEPS);
    settings.with(SWEEPS.name, sweep_count).with(CHAINS.name, 1).with(SEARCH.name, "none")
}

/// The parameters of one chain: its size, its prior, and which sweeps it runs and keeps.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Schedule {
    pub state_count: u32,
    pub beta: f64,
    pub sweep_count: u32,
    pub burn_in: u32,
    pub thin: u32,
    pub moves: Moves,
    pub is_smoothed: bool,
}

impl Schedule {
    pub fn from_settings(settings: &Settings) -> Result<Schedule> {
        let sweep_count: u32 = settings.get(&SWEEPS);
        let burn_in = settings.get_optional(&BURN_IN).unwrap_or(sweep_count / 2);
        if burn_in > sweep_count {
            return Err(HiddenStateError::BurnInExceedsSweeps { burn_in, sweep_count }.into());
        }
        Ok(Schedule {
            state_count: settings.get(&STATES),
            beta: settings.get(&BETA),
            sweep_count,
            burn_in,
            thin: settings.get_optional(&THIN).unwrap_or(((sweep_count - burn_in) / 10).max(1)),
            moves: settings.get(&MOVES),
            is_smoothed: settings.is_smoothing_enabled(),
        })
    }

    /// Returns `settings` plus the values that were derived from defaults or chosen by cross-validation.
    pub fn record_in_settings(&self, settings: Settings) -> Settings {
        let chosen_settings = settings.with(STATES.name, self.state_count).with(BETA.name, self.beta);
        chosen_settings.with(BURN_IN.name, self.burn_in).with(THIN.name, self.thin)
    }

    /// Whether the sample after sweep number `sweep`, counted from 1, is kept.
    pub fn keeps_sample(&self, sweep: u32) -> bool {
        sweep == self.sweep_count
            || (sweep > self.burn_in && (self.sweep_count - sweep).is_multiple_of(self.thin))
    }

    pub fn kept_sample_count(&self) -> u32 {
        (self.sweep_count - self.burn_in).div_ceil(self.thin).max(1)
    }

    pub fn uses_blocked_move(&self, sweep: u32) -> bool {
        self.moves == Moves::Mixed && sweep.is_multiple_of(3)
    }

    /// Estimates the time for one chain over `event_count` events, on one core in a browser.
    pub fn estimate_seconds(&self, event_count: u64) -> f64 {
        let pointwise_nanoseconds = 15.0 + 0.25 * f64::from(self.state_count);
        let nanoseconds =
            if self.moves == Moves::Mixed { 3.0 * pointwise_nanoseconds } else { pointwise_nanoseconds };
        nanoseconds * 1e-9 * event_count as f64 * f64::from(self.sweep_count)
    }
}
