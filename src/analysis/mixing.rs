//! Combines independently learned models, such as those from other machines or other learners.

use crate::Result;
use crate::automaton::model::Member;
use crate::automaton::model::Mixture;
use crate::automaton::model::Model;
use crate::error::learn::LearnError;
use crate::evaluation::mixture_weights::fit_mixture_weights;
use crate::inference::event_probabilities::EventProbabilities;
use crate::learn::core::model_size::check_model_size;
use crate::sample::alphabet::Alphabet;
use crate::sample::table::Sample;

/// A mixture of models, with the weight and the score of each.
pub struct MixedModel {
    pub model: Model,
    /// Each model's weight, and its bits per symbol on the held-out strings.
    pub components: Vec<(f64, f64)>,
}

/// Mixes `models`, whose alphabets may differ, with weights fitted on `held_out`. None of the models may
/// have been trained on those strings.
pub fn mix_models(models: &[Model], held_out: &Sample) -> Result<MixedModel> {
    let alphabet = Alphabet::union(models.iter().map(|model| &model.alphabet))?;
    let strings = held_out.encode_rows(&alphabet).sorted_distinct();
    if models.is_empty() {
        return Err(LearnError::NoModelsToMix.into());
    }
    if strings.is_empty() {
        return Err(LearnError::EmptySample.into());
    }
    let mixtures: Vec<Mixture> =
        models.iter().map(|model| model.extend_mixture_alphabet(&alphabet)).collect();
    check_model_size(mixtures.iter().map(Mixture::size).sum())?;
    let model_probabilities: Vec<EventProbabilities> =
        mixtures.iter().map(|mixture| EventProbabilities::from_mixture(mixture, &strings)).collect();
    let fit = fit_mixture_weights(&model_probabilities.iter().collect::<Vec<_>>(), &strings);
    let components: Vec<(f64, f64)> = fit
        .weights
        .iter()
        .zip(&model_probabilities)
        .map(|(&weight, probabilities)| (weight, probabilities.bits_per_symbol(&strings)))
        .collect();

    let max_weight_index = (0..components.len()).fold(0, |best_index, index| {
        if components[index].0 > components[best_index].0 { index } else { best_index }
    });
    let mut mixture = Mixture { members: Vec::new(), switch_rate: fit.switch_rate, display_index: 0 };
    for (index, (component, weight)) in mixtures.iter().zip(&fit.weights).enumerate() {
        if index == max_weight_index {
            mixture.display_index = mixture.members.len() + component.display_index;
        }
        mixture.members.extend(component.members.iter().map(|member| Member {
            label: format!("Model {}: {}", index + 1, member.label),
            weight: weight * member.weight,
            automaton: member.automaton.clone(),
        }));
    }
    // The flattened mixture has a single switch rate. Also evaluate the rate of the model with the largest weight.
    let mut summary = EventProbabilities::from_mixture(&mixture, &strings).summarize_held_out(&strings);
    if mixtures[max_weight_index].switch_rate != mixture.switch_rate
        && mixtures[max_weight_index].members.len() > 1
    {
        let alternative = Mixture { switch_rate: mixtures[max_weight_index].switch_rate, ..mixture.clone() };
        let alternative_summary =
            EventProbabilities::from_mixture(&alternative, &strings).summarize_held_out(&strings);
        if alternative_summary.bits_per_symbol < summary.bits_per_symbol {
            (mixture, summary) = (alternative, alternative_summary);
        }
    }
    let model = Model { alphabet, mixture, held_out: Some(summary), provenance: None, compact_series: None };
    model.validate()?;
    Ok(MixedModel { model, components })
}
