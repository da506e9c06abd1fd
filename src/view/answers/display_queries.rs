//! Queries on a model's display automaton that need no sample.

use crate::Result;
use crate::analysis::case_paths::CasePaths;
use crate::analysis::findings::Findings;
use crate::analysis::model_check::check::{MAX_SIMULATED_EVENTS, simulate_strings};
use crate::automaton::model::{Mixture, Model};
use crate::automaton::pfa::State;
use crate::inference::explicit::remove_smoothing;
use crate::inference::generation::compute_default_max_length;
use crate::inference::outcomes::{OutcomeOptions, Outcomes, check_state, predict_state_outcomes};
use crate::sample::alphabet::Symbol;
use crate::view::figure::drawing::FigureSource;
use crate::view::graph::automaton_graph::AutomatonGraph;
use crate::view::graph::weighted_graph::WeightedGraph;

/// Returns the name of each state of the display automaton, as in its figure.
pub fn list_state_names(model: &Model) -> Vec<String> {
    let automaton = model.mixture.display_automaton();
    let names = FigureSource::new(automaton, &model.alphabet).names;
    let format_name = |state: State| match (state as usize) < automaton.state_count() {
        true => names.get(state),
        false => "fallback".into(),
    };
    (0..automaton.total_state_count() as State).map(format_name).collect()
}

/// Returns the outcomes of the display automaton from `state`. If a string stops there at once, its last symbol is
/// distributed like the symbols that lead to `state`.
pub fn predict_display_outcomes(model: &Model, state: State, options: OutcomeOptions) -> Result<Outcomes> {
    let automaton = model.mixture.display_automaton();
    check_state(automaton, state)?;
    let graph = AutomatonGraph::new(automaton);
    let sources = (0..automaton.total_state_count() as State).filter(|&source| graph.contains(source));
    let mut arrivals: Vec<(Symbol, f64)> = (sources.flat_map(|source| graph.transitions(source)))
        .filter(|transition| transition.target == state && transition.weight > 0.0)
        .map(|transition| (transition.symbol, transition.weight))
        .collect();
    let initial_probability: f64 =
        graph.initial().iter().filter(|entry| entry.0 == state).map(|entry| entry.1).sum();
    let string_count = if graph.has_counts() { graph.total_stop_weight() } else { 1.0 };
    let total = arrivals.iter().fold(initial_probability * string_count, |sum, arrival| sum + arrival.1);
    arrivals.iter_mut().for_each(|arrival| arrival.1 /= total);
    predict_state_outcomes(automaton, &model.alphabet, state, &arrivals, options)
}

/// Returns the findings of strings that are simulated from the display automaton without its smoothing.
pub fn simulate_findings(model: &Model, max_count: usize) -> Result<Findings> {
    let automaton = model.mixture.display_automaton();
    let mixture = Mixture::from_automaton("", remove_smoothing(automaton));
    let max_length = (compute_default_max_length(&mixture) as usize).min(MAX_SIMULATED_EVENTS);
    let paths = CasePaths::new(automaton, &simulate_strings(&mixture, max_length, 1))?;
    Ok(Findings { is_simulated: true, ..Findings::new(automaton, &model.alphabet, &paths, max_count) })
}
