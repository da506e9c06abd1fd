//! Writes OpenFst's text format in the log semiring, where the cost of probability p is −ln p. Label 0 is
//! epsilon, so symbol labels start at 1.

use rustc_hash::FxHashSet;

use crate::io::model::explicit_model::ExplicitModel;
use crate::io::model::notice::ExportNotice;

const EPSILON: &str = "<eps>";
/// The maximum length of a symbol name in characters, because OpenFst limits the length of a line.
const MAX_SYMBOL_LENGTH: usize = 200;

/// Returns the transducer, in which each symbol is both input and output, and its symbol table.
pub(crate) fn write_openfst(model: &ExplicitModel, notices: &mut Vec<ExportNotice>) -> (String, String) {
    let (automaton, names) = (&model.automaton, sanitize_symbol_names(model, notices));
    let compute_cost = |probability: f64| 0.0 - libm::log(probability);
    let mut text = String::new();
    for state in model.state_ids() {
        for arc in automaton.transitions(state) {
            let name = &names[usize::from(arc.symbol)];
            text += &format!("{state}\t{}\t{name}\t{name}\t{:?}\n", arc.target, compute_cost(arc.weight));
        }
        if automaton.stop_weight(state) > 0.0 {
            text += &format!("{state}\t{:?}\n", compute_cost(automaton.stop_weight(state)));
        } else if text.is_empty() {
            // OpenFst takes the initial state from the first line, so state 0 needs a line even without arcs.
            text += "0\tInfinity\n";
        }
    }
    let labels = [EPSILON].into_iter().chain(names.iter().map(String::as_str)).enumerate();
    (text, labels.map(|(label, name)| format!("{name}\t{label}\n")).collect())
}

/// Returns a distinct name without whitespace for each symbol. The unknown symbol's name is last.
fn sanitize_symbol_names(model: &ExplicitModel, notices: &mut Vec<ExportNotice>) -> Vec<String> {
    let alphabet = model.alphabet;
    let sanitize_name = |name: &str| -> String {
        let characters = name.chars().take(MAX_SYMBOL_LENGTH);
        characters
            .map(
                |character| if character.is_whitespace() || character.is_control() { '_' } else { character },
            )
            .collect()
    };
    let is_valid_name = |name: &str| !name.is_empty() && name != EPSILON && sanitize_name(name) == name;
    let mut used_names: FxHashSet<String> =
        alphabet.names().iter().cloned().chain([EPSILON.into(), "".into()]).collect();
    let (mut names, mut renames) = (Vec::new(), Vec::new());
    for symbol in 0..=alphabet.unknown_symbol() {
        let (name, is_known) = (alphabet.name(symbol), symbol < alphabet.unknown_symbol());
        let mut sanitized_name = sanitize_name(name);
        if !(is_known && is_valid_name(name)) {
            while !used_names.insert(sanitized_name.clone()) {
                sanitized_name += &format!("_{symbol}");
            }
            renames.extend(is_known.then(|| (name.to_owned(), sanitized_name.clone())));
        }
        names.push(sanitized_name);
    }
    if !renames.is_empty() {
        notices.push(ExportNotice::SymbolsRenamed { renames });
    }
    names
}
