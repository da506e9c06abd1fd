//! treba's `.fsm` format. Each line is `source target symbol probability` or `state stop_probability`, and
//! the initial state is state 0.
//!
//! treba identifies symbols by integers. An export stores the symbol names in comments, which treba ignores.

use crate::Result;
use crate::error::model_file::ModelFileError;
use crate::io::model::builder::ImportedModel;
use crate::io::model::builder::ModelBuilder;
use crate::io::model::explicit_model::ExplicitModel;
use crate::io::model::explicit_model::SymbolIds;
use crate::io::model::line::{Line, iter_lines};
use crate::io::model::notice::ImportNotice;
use crate::sample::alphabet::Splitting;

const SYMBOL_COMMENT: &str = "# pfalab symbol ";
const UNKNOWN_COMMENT: &str = "# pfalab unknown ";
const CHARACTERS_COMMENT: &str = "# pfalab characters";

pub(crate) fn read_treba(text: &str) -> Result<ImportedModel> {
    let mut builder = ModelBuilder { initial: [(0, 1.0)].into(), ..ModelBuilder::default() };
    for line in iter_lines(text) {
        if line.text.starts_with('#') {
            read_comment(line, &mut builder)?;
            continue;
        }
        let fields: Vec<&str> = line.text.split_whitespace().take(5).collect();
        // An omitted probability defaults to 1.
        let parse_weight =
            |index: usize| fields.get(index).map_or(Ok(1.0), |field| line.parse_probability(field));
        match fields[..] {
            [state] | [state, _] => {
                line.insert_unique(&mut builder.stop_weights, line.parse_id(state)?, parse_weight(1)?)?
            }
            [source, target, symbol] | [source, target, symbol, _] => {
                let key = (line.parse_id(source)?, line.parse_id(symbol)?, line.parse_id(target)?);
                line.insert_unique(&mut builder.arcs, key, parse_weight(3)?)?;
            }
            _ => return Err(ModelFileError::MalformedTrebaLine { line: line.number }.into()),
        }
    }
    builder.build("treba model")
}

/// Returns whether `text` was exported by PFA Lab, or is a normalised automaton that contains a decimal point.
/// A sample of tokens is very unlikely to be either.
pub(crate) fn is_unambiguous_treba(text: &str) -> bool {
    let is_normalized = |imported: ImportedModel| {
        imported.notices.iter().all(|notice| *notice == ImportNotice::StatesRenumbered)
    };
    text.starts_with("# pfalab") || (text.contains('.') && read_treba(text).is_ok_and(is_normalized))
}

/// Applies a `# pfalab` comment to `builder`, and ignores any other comment.
fn read_comment(line: Line, builder: &mut ModelBuilder) -> Result<(), ModelFileError> {
    if let Some((symbol, name)) = line.text.strip_prefix(SYMBOL_COMMENT).and_then(|rest| rest.split_once(' '))
    {
        let name = serde_json::from_str(name)
            .map_err(|_| ModelFileError::InvalidSymbolComment { line: line.number, text: name.into() })?;
        builder.symbol_names.insert(line.parse_id(symbol)?, name);
    } else if let Some(symbol) = line.text.strip_prefix(UNKNOWN_COMMENT) {
        builder.unknown_symbol = Some(line.parse_id(symbol)?);
    } else if line.text == CHARACTERS_COMMENT {
        builder.splitting = Some(Splitting::Characters);
    }
    Ok(())
}

/// Writes `model`, whose only initial state must be state 0.
pub(crate) fn write_treba(model: &ExplicitModel, SymbolIds { ids, differs_from_names }: SymbolIds) -> String {
    let automaton = &model.automaton;
    let mut text = String::new();
    if model.alphabet.splitting() == Splitting::Characters {
        text += &format!("{CHARACTERS_COMMENT}\n");
    }
    for (name, id) in model.alphabet.names().iter().zip(&ids).filter(|_| differs_from_names) {
        text += &format!("{SYMBOL_COMMENT}{id} {}\n", serde_json::Value::from(name.as_str()));
    }
    if model.has_unknown_symbol() {
        text += &format!("{UNKNOWN_COMMENT}{}\n", ids[ids.len() - 1]);
    }
    for state in model.state_ids() {
        for arc in automaton.transitions(state) {
            text += &format!("{state} {} {} {:?}\n", arc.target, ids[usize::from(arc.symbol)], arc.weight);
        }
        text += &format!("{state} {:?}\n", automaton.stop_weight(state));
    }
    text
}
