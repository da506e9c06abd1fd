//! The `given-structure` learner, which estimates the probabilities of states and arcs that the user supplies
//! (book, exercise 16.4).

use crate::Result;
use crate::automaton::pfa::{Automaton, StateWeights, Transition};
use crate::error::merge::MergeError;
use crate::learn::core::learner::{
    DirectMethod, FunctionFitter, Learner, LearnerFamily, LearningMethod, Preset,
};
use crate::learn::core::settings::{SMOOTHING, Setting, SettingKind, Settings};
use crate::learn::merge::estimate::estimate_automaton;
use crate::learn::merge::options::{DELTA, PROBABILITIES, get_fraction_delta};
use crate::learn::merge::path_counter::PathCounter;
use crate::learn::merge::structure::Structure;
use crate::sample::corpus::Corpus;

/// An error quotes at most this many symbols from the beginning of a string that has no path.
const MAX_ERROR_STRING_LENGTH: usize = 100;
/// An error quotes at most this many symbols up to the position where the last path ends.
const MAX_ERROR_CONTEXT_LENGTH: usize = 12;

const STRUCTURE: Setting = Setting {
    name: "structure",
    label: "Structure",
    help: "A list of arcs, each written “source symbol target”, separated by semicolons or line breaks. \
           Strings begin in the first state, or in any state listed as in “start: q1 q2”, and may stop in \
           any state. If the list is empty, one state reads every symbol.",
    kind: SettingKind::Text,
    default: Some(""),
    advanced: false,
};

pub static LEARNER: Learner = Learner {
    name: "given-structure",
    title: "Given structure",
    summary: "You supply the states and arcs, and their probabilities are estimated from the sample. If a \
              string has several paths, its count is divided equally among them.",
    family: LearnerFamily::Fitting,
    presets: &[
        Preset {
            name: "exercise-c1",
            label: "Exercise 16.4, C₁",
            help: "The deterministic structure from the book's exercise, over the symbols a and b.",
            settings: &[
                ("structure", "q1 a q2; q2 a q3; q3 a q1; q1 b q2; q2 b q3; q3 b q3"),
                ("smoothing", "none"),
            ],
        },
        Preset {
            name: "exercise-c2",
            label: "Exercise 16.4, C₂",
            help: "The non-deterministic structure from the book's exercise. No single state has paths for \
                   all of aab, aba and bbb, so every state is a start state.",
            settings: &[
                ("structure", "start: q1 q2 q3; q1 a q2; q1 a q3; q2 a q2; q3 b q3; q2 a q1; q3 b q1"),
                ("smoothing", "none"),
            ],
        },
    ],
    settings: &[&[STRUCTURE, SMOOTHING, PROBABILITIES, DELTA]],
    method: LearningMethod::Direct(DirectMethod { fitter: &FunctionFitter(fit_structure), search: None }),
};

fn fit_structure(corpus: &Corpus, settings: &Settings) -> Result<Automaton> {
    let alphabet = corpus.alphabet();
    let structure = Structure::parse(&settings.get::<String>(&STRUCTURE), alphabet)?;
    let mut counter = PathCounter::new(&structure);
    for (string, count) in corpus.strings().iter() {
        if let Some(prefix_length) = counter.add_string(string, count as f64)? {
            let context = &string[prefix_length.saturating_sub(MAX_ERROR_CONTEXT_LENGTH)..prefix_length];
            return Err(MergeError::MissingStructurePath {
                string: alphabet.format_string(&string[..string.len().min(MAX_ERROR_STRING_LENGTH)]),
                prefix_length,
                context: alphabet.format_string(context),
            }
            .into());
        }
    }
    let PathCounter { start_counts, stop_counts, arc_counts, .. } = counter;
    let mut rows: Vec<StateWeights> = stop_counts
        .into_iter()
        .map(|stop_weight| StateWeights { stop_weight, ..StateWeights::default() })
        .collect();
    for (&(source, symbol, target), weight) in
        structure.arcs.iter().zip(arc_counts).filter(|(_, count)| *count > 0.0)
    {
        rows[source as usize].transitions.push(Transition { symbol, target, weight });
    }
    // Back-off requires a unique current state, so only a deterministic structure is smoothed.
    let should_smooth = settings.is_smoothing_enabled() && structure.is_deterministic();
    let string_count = corpus.strings().total_string_count() as f64;
    let initial_states = (0..)
        .zip(start_counts)
        .filter(|&(_, count)| count > 0.0)
        .map(|(state, count)| (state, count / string_count));
    Ok(estimate_automaton(
        corpus.alphabet().symbol_count(),
        rows,
        should_smooth,
        get_fraction_delta(settings),
    )
    .with_initial(initial_states.collect()))
}
