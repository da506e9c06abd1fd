//! The candidate members of the mixture, with their weights.

use std::borrow::Cow;

use crate::automaton::model::{HeldOutSummary, Member, Mixture};
use crate::evaluation::mixture_weights::{fit_mixture_weights, mix_event_probabilities};
use crate::inference::event_probabilities::EventProbabilities;
use crate::learn::auto::strategy::SearchStrategy;
use crate::learn::auto::task::{CandidateModel, ModelSource};
use crate::learn::core::context::PlanContext;
use crate::learn::core::event::MemberScore;
use crate::sample::split::HeldOut;

/// A candidate with a lower weight is excluded, because it adds size and query time for little gain.
const MIN_MEMBER_WEIGHT: f64 = 0.02;

pub struct Candidate {
    pub label: String,
    pub model: CandidateModel,
    /// The total bits of the held-out strings under this candidate alone.
    pub bits: f64,
    pub weight: f64,
}

impl Candidate {
    pub fn strategy(&self) -> Option<SearchStrategy> {
        if let ModelSource::Counts(strategy, _) = self.model.source { Some(strategy) } else { None }
    }
}

/// The candidates of a run. The first candidate is always the merged automaton.
pub struct CandidatePool<'a> {
    held_out: Cow<'a, HeldOut>,
    /// The limit on the total size of the members.
    pub max_size: u64,
    pub candidates: Vec<Candidate>,
    pub switch_rate: f64,
    /// The probability of each held-out event under the mixture.
    mixture_probabilities: EventProbabilities,
}

impl<'a> CandidatePool<'a> {
    pub fn new(held_out: &'a HeldOut, max_size: u64) -> Self {
        CandidatePool {
            held_out: Cow::Borrowed(held_out),
            max_size,
            candidates: Vec::new(),
            switch_rate: 0.0,
            mixture_probabilities: EventProbabilities::default(),
        }
    }

    pub fn held_out(&self) -> &HeldOut {
        &self.held_out
    }

    /// Replaces the held-out strings, on which every candidate must already be evaluated. The weights are kept.
    pub fn replace_held_out(&mut self, held_out: HeldOut) {
        for candidate in &mut self.candidates {
            candidate.bits = candidate.model.held_out_probabilities.total_bits(held_out.strings());
        }
        let (member_probabilities, weights): (Vec<_>, Vec<_>) = (self.candidates.iter())
            .filter(|candidate| candidate.weight > 0.0)
            .map(|candidate| (&candidate.model.held_out_probabilities, candidate.weight))
            .unzip();
        self.mixture_probabilities =
            mix_event_probabilities(&member_probabilities, &weights, self.switch_rate, held_out.strings());
        self.held_out = Cow::Owned(held_out);
    }

    /// Returns the index of the candidate with the fewest held-out bits.
    fn find_best_index(&self) -> usize {
        let get_bits = |index: usize| self.candidates[index].bits;
        (0..self.candidates.len())
            .min_by(|&left, &right| get_bits(left).total_cmp(&get_bits(right)))
            .unwrap_or(0)
    }

    /// Gives all weight to the best candidate if it fits better than the mixture. That happens on a few strings,
    /// where the prior keeps weight on poor candidates.
    pub fn discard_inferior_mixture(&mut self) {
        let best_index = self.find_best_index();
        if self.candidates[best_index].bits < self.held_out_bits() {
            self.fit_weights(&[best_index]);
        }
    }

    /// Adds a candidate, replacing any with the same `label`, and returns its held-out bits.
    pub fn add_candidate(&mut self, label: String, model: CandidateModel) -> f64 {
        let bits = model.held_out_probabilities.total_bits(self.held_out.strings());
        self.candidates.retain(|candidate| candidate.label != label);
        self.candidates.push(Candidate { label, model, bits, weight: 0.0 });
        bits
    }

    /// Fits the mixture weights, such that at most `max_search_members` members come from structure searches,
    /// and the mixture is within its size limit.
    pub fn select_members(&mut self, max_search_members: usize) {
        let mut members: Vec<usize> = (0..self.candidates.len()).collect();
        self.fit_weights(&members);
        members.retain(|&index| self.candidates[index].weight >= MIN_MEMBER_WEIGHT);
        let is_from_search = |index: &usize| self.candidates[*index].strategy().is_some();
        while members.iter().copied().filter(is_from_search).count() > max_search_members {
            let get_weight = |index: usize| self.candidates[index].weight;
            let min_weight_index = members
                .iter()
                .copied()
                .filter(is_from_search)
                .min_by(|&left, &right| get_weight(left).total_cmp(&get_weight(right)));
            members.retain(|&index| Some(index) != min_weight_index);
        }
        if members.len() < self.candidates.len() {
            self.fit_weights(&members);
        }
        while self.compute_mixture_size() > self.max_size && members.len() > 1 {
            let get_weight_per_size = |index: usize| {
                self.candidates[index].weight / self.candidates[index].model.automaton.size() as f64
            };
            members.sort_by(|&left, &right| get_weight_per_size(right).total_cmp(&get_weight_per_size(left)));
            members.pop();
            self.fit_weights(&members);
        }
    }

    fn compute_mixture_size(&self) -> u64 {
        self.member_indices().into_iter().map(|index| self.candidates[index].model.automaton.size()).sum()
    }

    /// Replaces the automaton of a candidate by its refit on the whole sample, unless the size limit prevents it.
    pub fn apply_refit(&mut self, index: usize, refit: CandidateModel) {
        let model = &mut self.candidates[index].model;
        if matches!((&model.source, &refit.source), (ModelSource::Ngram(old), ModelSource::Ngram(new)) if old != new)
        {
            return;
        }
        let previous_automaton = std::mem::replace(&mut model.automaton, refit.automaton);
        if self.compute_mixture_size() > self.max_size {
            self.candidates[index].model.automaton = previous_automaton;
        }
    }

    fn fit_weights(&mut self, members: &[usize]) {
        let member_probabilities: Vec<&EventProbabilities> =
            members.iter().map(|&index| &self.candidates[index].model.held_out_probabilities).collect();
        let fit = fit_mixture_weights(&member_probabilities, self.held_out.strings());
        (self.mixture_probabilities, self.switch_rate) = (
            mix_event_probabilities(
                &member_probabilities,
                &fit.weights,
                fit.switch_rate,
                self.held_out.strings(),
            ),
            fit.switch_rate,
        );
        self.candidates.iter_mut().for_each(|candidate| candidate.weight = 0.0);
        members.iter().zip(fit.weights).for_each(|(&index, weight)| self.candidates[index].weight = weight);
    }

    /// Removes the structure searches' candidates that have zero weight, except those whose label satisfies
    /// `is_active`.
    pub fn remove_unused_candidates(&mut self, is_active: impl Fn(&str) -> bool) {
        self.candidates.retain(|candidate| {
            candidate.weight > 0.0 || candidate.strategy().is_none() || is_active(&candidate.label)
        });
    }

    pub fn held_out_bits(&self) -> f64 {
        self.mixture_probabilities.total_bits(self.held_out.strings())
    }

    /// Summarizes the mixture that [`CandidatePool::build_mixture`] returns.
    pub fn summarize_held_out(&self, context: &PlanContext) -> HeldOutSummary {
        let event_count = self.held_out.strings().total_event_count() as f64;
        let get_bits =
            |index: usize| Some(self.candidates[index].bits / event_count).filter(|bits| bits.is_finite());
        HeldOutSummary {
            member_bits: self.member_indices().into_iter().map(get_bits).collect(),
            ..context.summarize_held_out(&self.mixture_probabilities, &self.held_out)
        }
    }

    /// Returns the index of the candidate to display: the compact automaton, or else the merged automaton.
    pub fn display_index(&self) -> usize {
        let is_compact = |candidate: &Candidate| matches!(candidate.model.source, ModelSource::Compact(_));
        self.candidates.iter().position(is_compact).unwrap_or(0)
    }

    /// Returns the indices of the candidates that have a positive weight or are displayed.
    pub fn member_indices(&self) -> Vec<usize> {
        let display_index = self.display_index();
        (0..self.candidates.len())
            .filter(|&index| index == display_index || self.candidates[index].weight > 0.0)
            .collect()
    }

    pub fn build_mixture(&self) -> Mixture {
        let (indices, display_index) = (self.member_indices(), self.display_index());
        let build_member = |&index: &usize| {
            let Candidate { label, model, weight, .. } = &self.candidates[index];
            Member { label: label.clone(), weight: *weight, automaton: model.automaton.clone() }
        };
        let display_index = indices.partition_point(|&index| index < display_index);
        Mixture {
            members: indices.iter().map(build_member).collect(),
            switch_rate: self.switch_rate,
            display_index,
        }
    }

    pub fn summarize_candidates(&self) -> Vec<MemberScore> {
        let (event_count, display_index) =
            (self.held_out.strings().total_event_count() as f64, self.display_index());
        let summarize_candidate = |(index, candidate): (usize, &Candidate)| MemberScore {
            label: candidate.label.clone(),
            states: candidate.model.automaton.state_count() as u32,
            weight: candidate.weight,
            held_out_bits: candidate.bits / event_count,
            kind: candidate.model.source.kind(),
            drawn: index == display_index,
        };
        self.candidates.iter().enumerate().map(summarize_candidate).collect()
    }
}
