//! Selects the member of a mixture that represents it in a format that stores one automaton.

use crate::automaton::model::{Mixture, Model};
use crate::inference::event_probabilities::EventProbabilities;
use crate::inference::generation::Generator;
use crate::inference::predictor::Predictor;
use crate::io::model::explicit_model::is_exportable;
use crate::io::model::notice::ExportNotice;
use crate::sample::strings::Strings;

/// Without held-out results, at most this many members are compared, on strings generated from the mixture.
const MAX_COMPARED_MEMBERS: usize = 16;
const MAX_GENERATED_EVENTS: u64 = 50_000;
const MIN_GENERATED_EVENTS: u64 = 2000;
/// The number of multiplications that limits the generated events within those bounds.
const MAX_GENERATION_COST: u64 = 500_000_000;
const MAX_GENERATED_LENGTH: usize = 1000;

/// Returns the index of the most accurate member that is small enough to export. For a mixture, it adds a notice that
/// compares the fit of that member with the mixture's.
pub(crate) fn select_accurate_member(
    model: &Model,
    omits_smoothing: bool,
    notices: &mut Vec<ExportNotice>,
) -> usize {
    let mixture = &model.mixture;
    let mut indices: Vec<usize> = (0..mixture.members.len()).collect();
    indices.retain(|&index| omits_smoothing || is_exportable(&mixture.members[index].automaton));
    if mixture.members.len() == 1 || indices.is_empty() {
        return mixture.display_index;
    }
    let held_out_results = model.held_out.as_ref().and_then(|held_out| {
        let get_bits = |&index: &usize| Some((index, (*held_out.member_bits.get(index)?)?));
        let member_bits: Vec<(usize, f64)> = indices.iter().filter_map(get_bits).collect();
        (!member_bits.is_empty()).then_some((member_bits, held_out.bits_per_symbol))
    });
    let is_held_out = held_out_results.is_some();
    let omitted_count = mixture.members.len() - indices.len();
    let (member_bits, mixture_bits) =
        held_out_results.unwrap_or_else(|| evaluate_on_generated_strings(mixture, indices));
    let (index, bits) = member_bits
        .into_iter()
        .min_by(|left, right| left.1.total_cmp(&right.1))
        .expect("`indices` is not empty");
    let member = &mixture.members[index];
    if member.weight < 1.0 || index != mixture.display_index {
        notices.push(ExportNotice::AccurateMemberOnly {
            label: member.label.clone(),
            state_count: member.automaton.state_count(),
            is_displayed: index == mixture.display_index,
            bits,
            mixture_bits,
            is_held_out,
            omitted_count,
        });
    }
    index
}

/// Returns the bits per symbol of the members at `indices` with the largest weights, and those of the mixture.
fn evaluate_on_generated_strings(mixture: &Mixture, mut indices: Vec<usize>) -> (Vec<(usize, f64)>, f64) {
    // Among equal weights, such as those of Gibbs samples, the later members are further from the burn-in.
    indices.sort_by(|&left, &right| mixture.members[left].weight.total_cmp(&mixture.members[right].weight));
    let predictor = Predictor::new(mixture);
    let event_cost = predictor.step_cost() + 8 * predictor.symbol_count() as u64 + 1;
    let event_count = (MAX_GENERATION_COST / event_cost).clamp(MIN_GENERATED_EVENTS, MAX_GENERATED_EVENTS);
    let mut generator = Generator::with_unknown_symbol(&predictor, MAX_GENERATED_LENGTH, 1);
    let mut strings = Strings::default();
    while (strings.stored_event_count() as u64) < event_count {
        strings.push(&generator.generate_string().symbols, 1);
    }
    let evaluate_member = |&index: &usize| {
        (
            index,
            EventProbabilities::from_automaton(&mixture.members[index].automaton, &strings)
                .bits_per_symbol(&strings),
        )
    };
    let member_bits = indices.iter().rev().take(MAX_COMPARED_MEMBERS).map(evaluate_member).collect();
    (member_bits, predictor.compute_event_probabilities(&strings).bits_per_symbol(&strings))
}
