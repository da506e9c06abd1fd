//! One automaton of a model with an explicit probability on every arc, as other programs require.

use std::collections::BTreeMap;

use crate::Result;
use crate::automaton::model::Model;
use crate::automaton::pfa::Automaton;
use crate::automaton::pfa::Smoothing;
use crate::automaton::pfa::State;
use crate::automaton::pfa::StateWeights;
use crate::automaton::pfa::Transition;
use crate::error::model_file::ModelFileError;
use crate::inference::explicit::expand_smoothing;
use crate::inference::explicit::explicit_transition_count;
use crate::inference::explicit::remove_smoothing;
use crate::io::model::notice::ExportNotice;
use crate::sample::alphabet::Alphabet;
use crate::sample::alphabet::Symbol;

/// The largest number of arcs for which the exported file can still be imported.
const MAX_EXPORTED_ARCS: u64 = 4_000_000;

pub(crate) struct ExplicitModel<'a> {
    pub alphabet: &'a Alphabet,
    pub automaton: Automaton,
}

/// Integer ids of the symbols, for formats that do not support names.
pub(crate) struct SymbolIds {
    /// The id of each symbol, followed by the id of the unknown symbol.
    pub ids: Vec<u32>,
    /// Whether the ids differ from the symbol names, so that a symbol table is needed.
    pub differs_from_names: bool,
}

/// Whether `automaton` is within the limit on arcs once its smoothing is expanded.
pub(crate) fn is_exportable(automaton: &Automaton) -> bool {
    *automaton.smoothing() == Smoothing::None || explicit_transition_count(automaton) <= MAX_EXPORTED_ARCS
}

impl<'a> ExplicitModel<'a> {
    /// Expands the smoothing of the member at `member_index` into arcs, or removes it if `omits_smoothing` is set.
    pub fn new(
        model: &'a Model,
        member_index: usize,
        omits_smoothing: bool,
        notices: &mut Vec<ExportNotice>,
    ) -> Result<Self> {
        let source = &*model.mixture.members[member_index].automaton;
        let automaton = if *source.smoothing() == Smoothing::None {
            remove_smoothing(source)
        } else if omits_smoothing {
            notices.push(ExportNotice::SmoothingOmitted);
            remove_smoothing(source)
        } else {
            let arc_count = explicit_transition_count(source);
            if arc_count > MAX_EXPORTED_ARCS {
                return Err(
                    ModelFileError::TooManyExportedArcs { arc_count, limit: MAX_EXPORTED_ARCS }.into()
                );
            }
            let fallback_state_count = source.total_state_count() - source.state_count();
            notices.push(ExportNotice::SmoothingExpanded { fallback_state_count });
            expand_smoothing(source)
        };
        Ok(ExplicitModel { alphabet: &model.alphabet, automaton })
    }

    pub fn state_ids(&self) -> std::ops::Range<State> {
        0..self.automaton.total_state_count() as State
    }

    /// Returns whether any arc is labelled with the unknown symbol.
    pub fn has_unknown_symbol(&self) -> bool {
        self.state_ids()
            .any(|state| !self.automaton.transitions_on(state, self.alphabet.unknown_symbol()).is_empty())
    }

    /// Returns an equivalent model whose only initial state is state 0.
    pub fn with_single_initial_state(self, notices: &mut Vec<ExportNotice>) -> Self {
        let original_automaton = &self.automaton;
        if let [(0, _)] = original_automaton.initial() {
            return self;
        }
        notices.push(ExportNotice::InitialStateAdded);
        let (mut stop_weight, mut arcs) = (0.0, BTreeMap::<(Symbol, State), f64>::new());
        for &(state, probability) in original_automaton.initial() {
            stop_weight += probability * original_automaton.stop_weight(state);
            for arc in original_automaton.transitions(state) {
                *arcs.entry((arc.symbol, arc.target)).or_default() += probability * arc.weight;
            }
        }
        let arcs = arcs.into_iter().map(|((symbol, target), weight)| Transition { symbol, target, weight });
        let copy_state = |state| StateWeights {
            stop_weight: original_automaton.stop_weight(state),
            transitions: original_automaton.transitions(state).to_vec(),
        };
        let rows = [StateWeights { stop_weight, transitions: arcs.collect() }]
            .into_iter()
            .chain(self.state_ids().map(copy_state));
        let shifted_rows = rows.map(|mut row| {
            row.transitions.iter_mut().for_each(|arc| arc.target += 1);
            row
        });
        ExplicitModel {
            automaton: Automaton::new(original_automaton.symbol_count(), shifted_rows, Smoothing::None),
            ..self
        }
    }

    /// Assigns an id to each symbol. If every name is a 16-bit integer, the names are used as the ids.
    pub fn assign_symbol_ids(&self, notices: &mut Vec<ExportNotice>) -> SymbolIds {
        let names = self.alphabet.names();
        let parse_id =
            |name: &String| name.parse::<u16>().ok().filter(|id| id.to_string() == *name).map(u32::from);
        let numeric_names: Option<Vec<u32>> = names.iter().map(parse_id).collect();
        let differs_from_names = numeric_names.is_none();
        if differs_from_names {
            notices.push(ExportNotice::SymbolsNumbered);
        }
        let mut ids = numeric_names.unwrap_or_else(|| (0..names.len() as u32).collect());
        let unknown_id = ids.iter().max().map_or(0, |max_id| max_id + 1);
        if self.has_unknown_symbol() {
            notices.push(ExportNotice::UnknownSymbolAdded { id: unknown_id });
        }
        ids.push(unknown_id);
        SymbolIds { ids, differs_from_names }
    }
}
