//! Builds a model from a file that lists arcs between numbered states in any order.

use std::collections::BTreeMap;

use crate::Error;
use crate::Result;
use crate::automaton::model::Mixture;
use crate::automaton::model::Model;
use crate::automaton::pfa::Automaton;
use crate::automaton::pfa::Smoothing;
use crate::automaton::pfa::State;
use crate::automaton::pfa::StateWeights;
use crate::automaton::pfa::Transition;
use crate::error::limit::Limit;
use crate::error::model_file::ModelFileError;
use crate::io::model::line::SUM_TOLERANCE;
use crate::io::model::notice::ImportNotice;
use crate::sample::alphabet::Alphabet;
use crate::sample::alphabet::Splitting;
use crate::sample::alphabet::Symbol;

/// A model that was read from a file.
#[derive(Clone, Debug)]
pub struct ImportedModel {
    pub model: Model,
    /// The adjustments that were made during the import.
    pub notices: Vec<ImportNotice>,
}

/// Collects a file's weights. States and symbols are keyed by the file's ids, which need not be consecutive.
#[derive(Default)]
pub(crate) struct ModelBuilder {
    pub initial: BTreeMap<u32, f64>,
    pub stop_weights: BTreeMap<u32, f64>,
    /// Arc weights, keyed by source, symbol and target.
    pub arcs: BTreeMap<(u32, u32, u32), f64>,
    /// Symbol names by id. A symbol without an entry is named after its id.
    pub symbol_names: BTreeMap<u32, String>,
    /// The id that represents every symbol outside the alphabet.
    pub unknown_symbol: Option<u32>,
    pub splitting: Option<Splitting>,
    /// Whether the weights are counts, which need not sum to 1.
    pub has_counts: bool,
}

impl ModelBuilder {
    /// Renumbers the states and symbols consecutively, and returns a model whose only member is `label`.
    pub fn build(mut self, label: &str) -> Result<ImportedModel> {
        let endpoints = self.arcs.keys().flat_map(|&(source, _, target)| [source, target]);
        let states =
            sort_unique(self.initial.keys().chain(self.stop_weights.keys()).copied().chain(endpoints));
        let used_symbols = self.arcs.keys().map(|arc| arc.1).chain(self.symbol_names.keys().copied());
        let symbols = sort_unique(used_symbols.filter(|&symbol| Some(symbol) != self.unknown_symbol));
        Error::check_limit(Limit::AlphabetSize, symbols.len() as u64, Symbol::MAX.into())?;
        let get_state_index = |state: u32| states.partition_point(|&other| other < state);
        let mut rows = vec![StateWeights::default(); states.len()];
        self.stop_weights.iter().for_each(|(&state, &stop)| rows[get_state_index(state)].stop_weight = stop);
        for (&(source, symbol, target), &weight) in self.arcs.iter().filter(|(_, weight)| **weight != 0.0) {
            let symbol = symbols.binary_search(&symbol).unwrap_or(symbols.len()) as Symbol;
            rows[get_state_index(source)].transitions.push(Transition {
                symbol,
                target: get_state_index(target) as State,
                weight,
            });
        }
        let initial_sum: f64 = self.initial.values().sum();
        if initial_sum <= 0.0 {
            return Err(ModelFileError::NoInitialState.into());
        }
        let initial_states = self.initial.iter().filter(|(_, probability)| **probability > 0.0);
        let initial = initial_states
            .map(|(&state, probability)| (get_state_index(state) as State, probability / initial_sum))
            .collect();
        let automaton = Automaton::new(symbols.len(), rows, Smoothing::None).with_initial(initial);

        let mut notices = Vec::new();
        if (initial_sum - 1.0).abs() > SUM_TOLERANCE {
            notices.push(ImportNotice::InitialProbabilitiesNormalized { sum: initial_sum });
        }
        let totals = states.iter().zip(0..).map(|(&id, state)| (id, automaton.total_weight(state)));
        let mut unnormalized_states =
            totals.filter(|(_, total)| !self.has_counts && (total - 1.0).abs() > SUM_TOLERANCE);
        if let Some((first_state, first_sum)) = unnormalized_states.next() {
            let state_count = unnormalized_states.count() + 1;
            notices.push(ImportNotice::StateProbabilitiesNormalized { state_count, first_state, first_sum });
        }
        if states.last().is_some_and(|&last| last as usize >= states.len()) {
            notices.push(ImportNotice::StatesRenumbered);
        }
        let names = symbols
            .iter()
            .map(|symbol| self.symbol_names.remove(symbol).unwrap_or_else(|| symbol.to_string()));
        let alphabet = Alphabet::new(names.collect(), self.splitting.unwrap_or(Splitting::Tokens));
        let mixture = Mixture::from_automaton(label, automaton);
        Ok(ImportedModel {
            model: Model { alphabet, mixture, held_out: None, provenance: None, compact_series: None },
            notices,
        })
    }
}

fn sort_unique(ids: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut ids: Vec<u32> = ids.collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}
