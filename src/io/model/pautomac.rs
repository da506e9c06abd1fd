//! The model and solution files of the PAutomaC competition.
//!
//! The probability of the arc from state q to state r on symbol a is (1 − F(q)) · S(q,a) · T(q,a,r).

use std::collections::BTreeMap;

use crate::Result;
use crate::automaton::pfa::Transition;
use crate::error::model_file::ModelFileError;
use crate::io::model::builder::ImportedModel;
use crate::io::model::builder::ModelBuilder;
use crate::io::model::explicit_model::ExplicitModel;
use crate::io::model::line::iter_lines;
use crate::io::text::decode_text;

pub(crate) fn is_section_header(line: &str) -> bool {
    ["I:", "F:", "S:", "T:"].iter().any(|section| {
        line.strip_prefix(section)
            .is_some_and(|rest| rest.trim_start().chars().next().is_none_or(|first| first == '('))
    })
}

pub(crate) fn read_pautomac(text: &str) -> Result<ImportedModel> {
    let (mut builder, mut emissions, mut section) = (ModelBuilder::default(), BTreeMap::new(), 'I');
    for line in iter_lines(text) {
        if is_section_header(line.text) {
            section = char::from(line.text.as_bytes()[0]);
            continue;
        }
        let entry = line.text.strip_prefix('(').and_then(|entry| entry.split_once(')'));
        let (key, value) = entry.ok_or(ModelFileError::MalformedPautomacEntry { line: line.number })?;
        let key = key.split(',').map(|field| line.parse_id(field)).collect::<Result<Vec<_>, _>>()?;
        let value = line.parse_probability(value)?;
        match (section, &key[..]) {
            ('I', &[state]) => line.insert_unique(&mut builder.initial, state, value),
            ('F', &[state]) => line.insert_unique(&mut builder.stop_weights, state, value),
            ('S', &[state, symbol]) => line.insert_unique(&mut emissions, (state, symbol), value),
            ('T', &[source, symbol, target]) => {
                line.insert_unique(&mut builder.arcs, (source, symbol, target), value)
            }
            _ => Err(ModelFileError::WrongPautomacKeyLength {
                line: line.number,
                section,
                id_count: key.len(),
            }),
        }?;
    }
    for (&(state, symbol), _) in emissions.iter().filter(|(_, emission)| **emission > 0.0) {
        if builder.arcs.range((state, symbol, 0)..=(state, symbol, u32::MAX)).next().is_none() {
            return Err(ModelFileError::MissingPautomacTransition { state, symbol }.into());
        }
    }
    for (&(source, symbol, _), weight) in &mut builder.arcs {
        let continue_probability = (1.0 - builder.stop_weights.get(&source).unwrap_or(&0.0)).max(0.0);
        *weight *= continue_probability * emissions.get(&(source, symbol)).unwrap_or(&0.0);
    }
    builder.build("PAutomaC model")
}

/// Reads the true probabilities of a test set from a solution file, which has their count on the first line
/// and one probability on each following line.
pub fn read_solution(bytes: &[u8]) -> Result<Vec<f64>> {
    let text = decode_text(bytes)?;
    let mut lines = iter_lines(&text);
    let header = lines.next().ok_or(ModelFileError::EmptySolution)?;
    let Ok(declared_count) = header.text.parse() else {
        return Err(
            ModelFileError::InvalidSolutionHeader { line: header.number, text: header.text.into() }.into()
        );
    };
    let solution = lines.map(|line| line.parse_probability(line.text)).collect::<Result<Vec<_>, _>>()?;
    if declared_count != solution.len() {
        return Err(
            ModelFileError::SolutionCountMismatch { declared_count, actual_count: solution.len() }.into()
        );
    }
    if solution.iter().all(|&probability| probability == 0.0) {
        return Err(ModelFileError::EmptySolution.into());
    }
    Ok(solution)
}

pub(crate) fn write_pautomac(model: &ExplicitModel, symbol_ids: &[u32]) -> String {
    let automaton = &model.automaton;
    let initial_section =
        automaton.initial().iter().map(|(state, probability)| format!("\t({state}) {probability:?}\n"));
    let (initial_section, [mut stop_section, mut emission_section, mut transition_section]): (
        String,
        [String; 3],
    ) = (initial_section.collect(), Default::default());
    let sum_weights = |arcs: &[Transition]| arcs.iter().map(|arc| arc.weight).sum::<f64>();
    for state in model.state_ids() {
        if automaton.stop_weight(state) > 0.0 {
            stop_section += &format!("\t({state}) {:?}\n", automaton.stop_weight(state));
        }
        let continue_probability = sum_weights(automaton.transitions(state));
        for arcs in automaton.transitions(state).chunk_by(|left, right| left.symbol == right.symbol) {
            let (symbol, symbol_probability) = (symbol_ids[usize::from(arcs[0].symbol)], sum_weights(arcs));
            emission_section +=
                &format!("\t({state},{symbol}) {:?}\n", symbol_probability / continue_probability);
            for arc in arcs {
                transition_section +=
                    &format!("\t({state},{symbol},{}) {:?}\n", arc.target, arc.weight / symbol_probability);
            }
        }
    }
    format!(
        "I: (state)\n{initial_section}F: (state)\n{stop_section}\
         S: (state,symbol)\n{emission_section}T: (state,symbol,state)\n{transition_section}"
    )
}
