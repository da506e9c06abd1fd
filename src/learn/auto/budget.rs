//! The work budget of an `auto` run. It counts operations instead of seconds, so every machine gives the same
//! result.

use strum::{EnumString, VariantNames};

use crate::learn::core::settings::{Setting, SettingKind, Settings};
use crate::learn::core::training_subsample::MAX_SUBSAMPLE_EVENTS;
use crate::sample::corpus::Corpus;

/// The units of work that one core does per second, in a browser on a recent laptop.
const WORK_PER_SECOND: f64 = 1.3e9;
/// Above this number of events, the budget grows sublinearly with the sample size.
const TYPICAL_EVENTS: f64 = 250_000.0;
/// Caps the budget of a small sample. Searches finish long before they spend this much work per event.
const MAX_WORK_PER_EVENT: f64 = 2e6;

#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
enum Effort {
    Quick,
    Thorough,
}

pub const EFFORT: Setting = Setting {
    name: "effort",
    label: "Effort",
    help: "On 20,000 strings and two cores, quick takes about 5 seconds and thorough takes about a minute. \
           Both end earlier if the held-out fit stops improving.",
    kind: SettingKind::Choice { options: Effort::VARIANTS },
    default: Some("quick"),
    advanced: false,
};

pub struct Budget {
    /// The total work for the structure searches.
    pub search_work: u64,
    /// The total work for refitting the members on the whole sample.
    pub refit_work: u64,
    /// The search budget is spent in this many rounds.
    pub round_count: u64,
    /// The relative work of each search in a round, most promising first. The weights can be split evenly
    /// over two cores.
    pub work_weights: &'static [u64],
    pub max_states: usize,
    /// The maximum number of members that come from structure searches.
    pub max_members: usize,
}

impl Budget {
    pub fn new(corpus: &Corpus, settings: &Settings) -> Budget {
        let event_count = corpus.strings().total_event_count().min(MAX_SUBSAMPLE_EVENTS) as f64;
        let compute_work = |seconds: f64| {
            let scaled_work =
                seconds * WORK_PER_SECOND * libm::pow((event_count / TYPICAL_EVENTS).max(1.0), 0.6);
            scaled_work.min(event_count * MAX_WORK_PER_EVENT * seconds / 8.0) as u64
        };
        match settings.get(&EFFORT) {
            Effort::Quick => Budget {
                search_work: compute_work(7.0),
                refit_work: compute_work(1.4),
                round_count: 12,
                work_weights: &[4, 3, 2, 1],
                max_states: 96,
                max_members: 4,
            },
            Effort::Thorough => Budget {
                search_work: compute_work(88.0),
                refit_work: compute_work(22.0),
                round_count: 48,
                work_weights: &[5, 5, 3, 3, 2, 2, 1, 1],
                max_states: 160,
                max_members: 12,
            },
        }
    }

    pub fn estimate_seconds(&self) -> f64 {
        (self.search_work + self.refit_work) as f64 / WORK_PER_SECOND
    }
}
