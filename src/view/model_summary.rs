//! The summary of a model that the app, the npm package and the command line display.

use std::fmt;

use serde::Serialize;

use crate::automaton::model::Model;
use crate::automaton::pfa::State;
use crate::formatting::{format_integer, pluralize};
use crate::learn::core::settings::Settings;
use crate::view::graph::automaton_graph::count_displayed_states;

/// The size, held-out fit and settings of a model. It is serialized as `model.summary` of the npm package.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ModelSummary {
    /// The number of states of the display automaton, excluding fallback states and those that a sampler left unused.
    #[serde(rename = "states")]
    pub state_count: usize,
    /// The number of transitions that leave those states.
    #[serde(skip)]
    pub transition_count: usize,
    /// Whether the display automaton is deterministic.
    #[serde(skip)]
    pub is_deterministic: bool,
    /// The number of mixture members with a positive weight.
    #[serde(rename = "members")]
    pub member_count: usize,
    /// Whether the model has members other than the display automaton.
    pub is_mixture: bool,
    /// The bits per symbol on the held-out strings, if there were any.
    pub held_out_bits: Option<f64>,
    /// The bits per symbol on the first held-out fold, which are comparable with those of the compact automata.
    pub first_fold_bits: Option<f64>,
    /// The number of held-out strings, including repeats.
    #[serde(skip)]
    pub held_out_string_count: u64,
    /// If blocks of long strings were held out, their total number of events.
    #[serde(skip)]
    pub held_out_block_symbol_count: Option<u64>,
    /// The learner's settings, including the values that it selected automatically.
    pub settings: Settings,
}

impl ModelSummary {
    pub fn from_model(model: &Model) -> Self {
        let Model { mixture, held_out, provenance, .. } = model;
        let automaton = mixture.display_automaton();
        let states = 0..automaton.state_count() as State;
        ModelSummary {
            state_count: count_displayed_states(automaton),
            transition_count: states.map(|state| automaton.transitions(state).len()).sum(),
            is_deterministic: automaton.is_deterministic(),
            member_count: mixture.weighted_member_count(),
            is_mixture: mixture.members.len() > 1,
            held_out_bits: held_out.as_ref().map(|held_out| held_out.bits_per_symbol),
            first_fold_bits: held_out
                .as_ref()
                .map(|held_out| held_out.first_fold_bits.unwrap_or(held_out.bits_per_symbol)),
            held_out_string_count: held_out.as_ref().map_or(0, |held_out| held_out.string_count),
            held_out_block_symbol_count: held_out.as_ref().and_then(|held_out| held_out.block_symbol_count),
            settings: Settings(provenance.as_ref().map(|run| run.settings.clone()).unwrap_or_default()),
        }
    }
}

/// Writes a phrase such as "an automaton of 2 states; 1.5030 bits per symbol on 100 held-out strings".
impl fmt::Display for ModelSummary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let states = pluralize(self.state_count as u64, "state");
        match (self.is_mixture, self.member_count as u64) {
            (false, _) => write!(formatter, "an automaton of {states}")?,
            (true, 1) => write!(formatter, "an automaton, displayed as one of {states}")?,
            (true, member_count) => write!(
                formatter,
                "a mixture of {} automata, displayed as one of {states}",
                format_integer(member_count)
            )?,
        }
        let Some(bits) = self.held_out_bits else { return Ok(()) };
        let strings = match self.held_out_block_symbol_count {
            Some(symbol_count) => pluralize(symbol_count, "held-out symbol"),
            None => pluralize(self.held_out_string_count, "held-out string"),
        };
        write!(formatter, "; {bits:.4} bits per symbol on {strings}")
    }
}
