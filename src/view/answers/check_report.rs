//! The wording of a model check.

use serde::Serialize;

use crate::analysis::model_check::check::{CheckKind, CheckTable, ModelCheck, Simulation, SimulationSource};
use crate::automaton::model::Model;
use crate::formatting::{format_integer, pluralize};
use crate::sample::table::Sample;

/// A model check with its conclusions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct CheckReport {
    /// For each simulation, a sentence that names its worst mismatch, or says that there is none.
    pub conclusions: Vec<String>,
    /// The display automaton, followed by the full model unless that is the same automaton.
    pub simulations: Vec<Simulation>,
    pub tables: Vec<CheckTable>,
}

impl CheckReport {
    /// Checks the display automaton of `display_model` and the whole of `full_model`, which must have the same alphabet.
    pub fn new(display_model: &Model, full_model: &Model, sample: &Sample, seed: u32) -> CheckReport {
        let (alphabet, is_event_log) = (&full_model.alphabet, sample.id_column().is_some());
        // Overlapping windows would count each symbol several times, and inflate the z-scores.
        let mut observed_strings = match sample.window_column() {
            Some(_) => sample.corpus().without_overlap().strings().clone(),
            None => sample.rows.clone(),
        };
        observed_strings.remap_symbols(&alphabet.lookup_symbols(sample.alphabet.names()));
        let ModelCheck { simulations, tables } =
            ModelCheck::new(&display_model.mixture, &full_model.mixture, alphabet, &observed_strings, seed);
        let describe_index = |index| describe_simulation(&simulations[index], index, &tables, is_event_log);
        CheckReport { conclusions: (0..simulations.len()).map(describe_index).collect(), simulations, tables }
    }
}

fn describe_simulation(
    simulation: &Simulation,
    index: usize,
    tables: &[CheckTable],
    is_event_log: bool,
) -> String {
    let subject = match simulation.source {
        SimulationSource::Automaton => "The displayed automaton",
        SimulationSource::Model => "The full model",
    };
    let Some((table_index, cell_index)) = simulation.worst else {
        return match simulation.test_count {
            0 => format!("{subject} cannot be checked, because the sample is too small or has no variation."),
            count => format!(
                "{subject} matches the sample within sampling error in {}.",
                pluralize(count as u64, "comparison")
            ),
        };
    };
    let (table, (strings, symbols)) =
        (&tables[table_index], if is_event_log { ("cases", "events") } else { ("strings", "symbols") });
    let cell = &table.cells[cell_index];
    let length = cell.length_range.map(describe_range).unwrap_or_default();
    let run_symbol = table.symbol.as_deref().unwrap_or_default();
    let (item, population) = match table.kind {
        CheckKind::Lengths => (format!("{strings} of length {length}"), format!("its {strings}")),
        CheckKind::Runs => {
            (format!("runs of “{run_symbol}” of length {length}"), format!("its runs of “{run_symbol}”"))
        }
        CheckKind::Symbols => (format!("“{}”", cell.label), format!("its {symbols}")),
        CheckKind::Bigrams => (format!("the pair “{}”", cell.label), "its pairs".into()),
        CheckKind::Trigrams => (format!("the triple “{}”", cell.label), "its triples".into()),
    };
    let simulated_fraction = cell.simulated[index];
    format!(
        "{subject} generates {item} too {}: {} of {population}, against {} in the sample.",
        if simulated_fraction > cell.observed { "often" } else { "rarely" },
        format_percentage(simulated_fraction),
        format_percentage(cell.observed)
    )
}

fn describe_range(range: (usize, Option<usize>)) -> String {
    let format_length = |length: usize| format_integer(length as u64);
    match range {
        (min, None) => format!("{} or more", format_length(min)),
        (min, Some(max)) if min == max => format_length(min),
        (min, Some(max)) => format!("{} to {}", format_length(min), format_length(max)),
    }
}

fn format_percentage(fraction: f64) -> String {
    match fraction {
        0.0 => "0%".into(),
        ..0.01 => format!("{:.2}%", 100.0 * fraction),
        _ => format!("{:.1}%", 100.0 * fraction),
    }
}
