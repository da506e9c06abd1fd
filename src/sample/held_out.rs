//! The held-out policy: which fold of a corpus each kind of evaluation uses.
//!
//! The default is one tenth of the corpus. A large corpus holds out a smaller fraction, and a search on a
//! small corpus evaluates several folds. Every constant here affects learned models.

use crate::sample::corpus::Corpus;
use crate::sample::split::Fold;

/// The number of folds that a corpus is divided into by default.
const DEFAULT_FOLD_COUNT: u64 = Fold::TENTH.count as u64;
/// The held-out fraction is reduced below one tenth only while this many strings remain held out.
const MIN_REDUCED_FOLD_STRINGS: u64 = 1000;
/// Cross-validation evaluates additional folds until about this many events have been held out.
const MIN_CROSS_VALIDATION_EVENTS: u64 = 5000;
/// A smaller corpus is not monitored: it needs every string for training, and the score would be noisy.
const MIN_MONITORED_STRINGS: u64 = 100;
const MAX_MONITORING_FOLD_COUNT: u64 = 50;
/// The target size of the model-selection fold, in events with each distinct string counted once.
const MODEL_SELECTION_EVENTS: u64 = 150_000;
const MAX_MODEL_SELECTION_FOLD_COUNT: u64 = 100;
/// Every string of a corpus of at most this many is held out once to calibrate the model.
const MAX_FULLY_CALIBRATED_STRINGS: u64 = 5000;
/// A larger corpus holds out at least this many strings, which justify a false-alarm rate of 0.05%.
const MIN_CALIBRATION_STRINGS: u64 = 2000;
/// The limit on the total number of events in the training parts of the calibration folds.
const MAX_CALIBRATION_EVENTS: u64 = 1_000_000;

impl Corpus {
    /// The fold on which a finished model is evaluated, or `None` if the corpus cannot be split.
    pub(crate) fn evaluation_fold(&self) -> Option<Fold> {
        self.can_split().then_some(Fold::TENTH)
    }

    /// The folds on which a search compares the values of a setting. None of them is empty.
    ///
    /// The first is the [`Corpus::evaluation_fold`]. The list is empty if the corpus cannot be split.
    pub(crate) fn cross_validation_folds(&self) -> Vec<Fold> {
        let event_count = self.sources().total_event_count().max(1);
        self.list_folds((MIN_CROSS_VALIDATION_EVENTS * DEFAULT_FOLD_COUNT).div_ceil(event_count))
    }

    /// The folds whose strings measure a model's fit and set its anomaly threshold. A small corpus uses all ten, and
    /// a large one only the first. They begin with the [`Corpus::cross_validation_folds`].
    pub(crate) fn calibration_folds(&self) -> Vec<Fold> {
        let required_count = match self.sources().total_string_count() {
            ..=MAX_FULLY_CALIBRATED_STRINGS => DEFAULT_FOLD_COUNT,
            string_count => (MIN_CALIBRATION_STRINGS * DEFAULT_FOLD_COUNT).div_ceil(string_count),
        };
        let affordable_count = MAX_CALIBRATION_EVENTS / self.strings().stored_event_count().max(1) as u64;
        self.list_folds(required_count.min(affordable_count).max(self.cross_validation_folds().len() as u64))
    }

    /// Returns the first `count` of the default folds, or all that are not empty if those are fewer.
    fn list_folds(&self, count: u64) -> Vec<Fold> {
        let Some(first) = self.evaluation_fold() else { return Vec::new() };
        let non_empty_count = if self.splits_by_blocks() {
            DEFAULT_FOLD_COUNT
        } else {
            self.sources().total_string_count().min(DEFAULT_FOLD_COUNT)
        };
        (0..count.min(non_empty_count) as u32).map(|index| Fold { index, ..first }).collect()
    }

    /// The fold on which an iterative learner reports its progress, or `None` if the corpus is too small.
    pub(crate) fn monitoring_fold(&self) -> Option<Fold> {
        (self.strings().total_string_count() >= MIN_MONITORED_STRINGS && self.can_split())
            .then(|| Fold { index: 0, count: self.max_fold_count(MAX_MONITORING_FOLD_COUNT) as u32 })
    }

    /// The fold on which candidate models are selected and weighted, or `None` if the corpus cannot be split.
    pub(crate) fn model_selection_fold(&self) -> Option<Fold> {
        let max_count = if self.splits_by_blocks() {
            MAX_MODEL_SELECTION_FOLD_COUNT
        } else {
            self.max_fold_count(MAX_MODEL_SELECTION_FOLD_COUNT)
        };
        let count = self.strings().stored_event_count() as u64 / MODEL_SELECTION_EVENTS;
        self.can_split().then(|| Fold { index: 0, count: count.clamp(DEFAULT_FOLD_COUNT, max_count) as u32 })
    }

    /// The number of folds of [`MIN_REDUCED_FOLD_STRINGS`] strings, clamped between the default and `limit`.
    fn max_fold_count(&self, limit: u64) -> u64 {
        (self.sources().total_string_count() / MIN_REDUCED_FOLD_STRINGS).clamp(DEFAULT_FOLD_COUNT, limit)
    }
}
