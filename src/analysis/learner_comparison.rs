//! Compares learners on one split. Each is trained on the same 90% of a sample and scored on the other 10%, which
//! no learner sees, even when it selects a setting.

use std::sync::Arc;

use serde::Serialize;

use crate::Result;
use crate::automaton::model::Model;
use crate::error::learn::LearnError;
use crate::formatting::format_integer;
use crate::formatting::pluralize;
use crate::inference::event_probabilities::EventProbabilities;
use crate::learn::core::learner::Learner;
use crate::learn::registry::LEARNERS;
use crate::sample::corpus::Corpus;
use crate::sample::split::{HeldOut, Split};

/// The learners that require only a sample, and finish in reasonable time with their default settings.
const DEFAULT_LEARNER_NAMES: &[&str] =
    &["auto", "bayes-merge", "alergia", "dsai", "mdi", "evgram", "cvgram", "ngram", "gibbs", "baum-welch"];

pub struct LearnerComparison {
    /// The training data of every learner.
    pub training: Arc<Corpus>,
    held_out: HeldOut,
}

/// The held-out score and the size of one model. The field names are the columns of the page's CSV export.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct LearnerScore {
    /// Bits per symbol, where a stop counts as one symbol.
    pub held_out_bits: f64,
    pub perplexity: f64,
    /// The number of mixture members with a positive weight.
    pub automata: u32,
    /// The total number of states in those members.
    pub states: u32,
    /// The total number of transitions in those members.
    pub arcs: u32,
}

impl LearnerComparison {
    pub fn list_default_learners() -> impl Iterator<Item = &'static Learner> {
        LEARNERS.iter().copied().filter(|learner| DEFAULT_LEARNER_NAMES.contains(&learner.name))
    }

    pub fn new(corpus: &Corpus, seed: u32) -> Result<LearnerComparison> {
        let fold = corpus.evaluation_fold().ok_or(LearnError::UnsplittableSample)?;
        let Split { training, held_out } = corpus.split(fold, seed);
        Ok(LearnerComparison { training: Arc::new(training), held_out })
    }

    /// Describes the sizes of the training and held-out data in a sentence.
    pub fn describe_split(&self) -> String {
        let (training, held_out) = (self.training.strings(), self.held_out.strings());
        let (training_size, held_out_count) = match self.held_out.blocks().is_some() {
            true => (pluralize(training.total_symbol_count(), "symbol"), held_out.total_symbol_count()),
            false => (pluralize(training.total_string_count(), "string"), held_out.total_string_count()),
        };
        format!(
            "Each learner is trained on the same {training_size}, and is scored on the {} that were held out.",
            format_integer(held_out_count)
        )
    }

    /// Returns `model` with its fit on the comparison's held-out strings, in place of the learner's own estimate.
    pub(crate) fn attach_held_out_fit(&self, model: &Model) -> Model {
        let probabilities = EventProbabilities::from_held_out(&model.mixture, &self.held_out);
        let summary = probabilities.summarize_held_out(self.held_out.strings());
        Model {
            held_out: Some(summary).filter(|summary| summary.bits_per_symbol.is_finite()),
            ..model.clone()
        }
    }

    /// Scores `model`, which must have been learned from [`LearnerComparison::training`].
    pub fn evaluate_model(&self, model: &Model) -> LearnerScore {
        let strings = self.held_out.strings();
        let held_out_bits =
            EventProbabilities::from_held_out(&model.mixture, &self.held_out).bits_per_symbol(strings);
        let list_active_members = || model.mixture.members.iter().filter(|member| member.weight > 0.0);
        LearnerScore {
            held_out_bits,
            perplexity: libm::exp2(held_out_bits),
            automata: list_active_members().count() as u32,
            states: list_active_members().map(|member| member.automaton.state_count() as u32).sum(),
            arcs: list_active_members().map(|member| member.automaton.transition_count() as u32).sum(),
        }
    }
}
