//! The native model file, a JSON format that stores any model exactly. It is described in docs/models.md.
//!
//! The format has its own types, so that a change to the model's types cannot alter it by accident.

use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use crate::Result;
use crate::automaton::model::Member;
use crate::automaton::model::Mixture;
use crate::automaton::model::Model;
use crate::automaton::model::Provenance;
use crate::automaton::pfa::Automaton;
use crate::automaton::pfa::Backoff;
use crate::automaton::pfa::Smoothing;
use crate::automaton::pfa::State;
use crate::automaton::pfa::StateWeights;
use crate::automaton::pfa::Transition;
use crate::error::model_file::ModelFileError;
use crate::io::model::compact_series::CompactSeriesFile;
use crate::io::model::held_out::HeldOutFile;
use crate::sample::alphabet::Alphabet;
use crate::sample::alphabet::Splitting;
use crate::sample::alphabet::Symbol;
use crate::sample::options::ReadOptions;

pub(crate) const FORMAT_NAME: &str = "pfalab-model";
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct ModelFile {
    format: String,
    version: u32,
    alphabet: Vec<String>,
    splitting: Splitting,
    #[serde(rename = "reading", default, skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "serialize_set_options")]
    read_options: Option<ReadOptions>,
    provenance: Option<Provenance>,
    held_out: Option<HeldOutFile>,
    #[serde(rename = "switch")]
    switch_rate: f64,
    #[serde(rename = "drawn")]
    display_index: usize,
    members: Vec<MemberFile>,
    #[serde(rename = "compact", default, skip_serializing_if = "Option::is_none")]
    compact_series: Option<CompactSeriesFile>,
}

#[derive(Serialize, Deserialize)]
struct MemberFile {
    label: String,
    weight: f64,
    initial: Vec<(State, CompactNumber)>,
    smoothing: SmoothingFile,
    /// For each state, its stop weight and one list per symbol. A list contains the symbol, followed by pairs
    /// of target and weight.
    states: Vec<(CompactNumber, Vec<Vec<CompactNumber>>)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum SmoothingFile {
    None,
    Backoff {
        #[serde(rename = "fallback_states")]
        fallback_state_count: u32,
        states: Vec<(CompactNumber, Option<State>)>,
    },
    Dirichlet {
        beta: f64,
        unknown: bool,
    },
}

/// A number that is serialised without a decimal point if it is an integer, as counts are.
#[derive(Clone, Copy, Deserialize)]
struct CompactNumber(f64);

impl CompactNumber {
    fn to_integer(self) -> Option<u32> {
        Some(self.0 as u32).filter(|&integer| f64::from(integer) == self.0)
    }
}

impl Serialize for CompactNumber {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_integer() {
            Some(integer) => serializer.serialize_u32(integer),
            None => serializer.serialize_f64(self.0),
        }
    }
}

fn serialize_set_options<S: Serializer>(
    options: &Option<ReadOptions>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    options.as_ref().map(ReadOptions::to_sparse_json).serialize(serializer)
}

/// Serialises `model` as a PFA Lab model file. Reading the file restores the model bit for bit.
pub fn write_json(model: &Model) -> String {
    let held_out = model.held_out.as_ref().map(HeldOutFile::encode);
    let file = ModelFile {
        format: FORMAT_NAME.into(),
        version: FORMAT_VERSION,
        alphabet: model.alphabet.names().to_vec(),
        splitting: model.alphabet.splitting(),
        read_options: model.alphabet.read_options(),
        provenance: model.provenance.clone(),
        held_out,
        switch_rate: model.mixture.switch_rate,
        display_index: model.mixture.display_index,
        members: model.mixture.members.iter().map(encode_member).collect(),
        compact_series: model.compact_series.as_deref().map(CompactSeriesFile::encode),
    };
    serde_json::to_string(&file).expect("a model file has only string keys, so serialisation cannot fail")
        + "\n"
}

fn encode_member(Member { label, weight, automaton }: &Member) -> MemberFile {
    let encode_arcs = |arcs: &[Transition]| {
        let pairs = arcs.iter().flat_map(|arc| [arc.target.into(), arc.weight]);
        std::iter::once(arcs[0].symbol.into()).chain(pairs).map(CompactNumber).collect()
    };
    let encode_state = |state| {
        let groups = automaton.transitions(state).chunk_by(|left, right| left.symbol == right.symbol);
        (CompactNumber(automaton.stop_weight(state)), groups.map(encode_arcs).collect())
    };
    let smoothing = match automaton.smoothing() {
        Smoothing::None => SmoothingFile::None,
        &Smoothing::Dirichlet { beta, unknown } => SmoothingFile::Dirichlet { beta, unknown },
        Smoothing::Backoff { states, fallback_state_count } => SmoothingFile::Backoff {
            fallback_state_count: *fallback_state_count,
            states: states
                .iter()
                .map(|backoff| (CompactNumber(backoff.reserved_weight), backoff.parent))
                .collect(),
        },
    };
    MemberFile {
        label: label.clone(),
        weight: *weight,
        initial: automaton
            .initial()
            .iter()
            .map(|&(state, probability)| (state, CompactNumber(probability)))
            .collect(),
        smoothing,
        states: (0..automaton.total_state_count() as State).map(encode_state).collect(),
    }
}

pub(crate) fn parse_json<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let line = error.line();
        match error.is_eof() {
            true => ModelFileError::TruncatedModelFile { line }.into(),
            false => ModelFileError::MalformedModelFile { line, cause: error.to_string() }.into(),
        }
    })
}

pub(crate) fn read_json(text: &str) -> Result<Model> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let Header { version } = parse_json(text)?;
    if version > FORMAT_VERSION {
        return Err(ModelFileError::UnsupportedModelVersion { version, max_version: FORMAT_VERSION }.into());
    }
    let file: ModelFile = parse_json(text)?;
    let symbol_count = file.alphabet.len();
    let members =
        file.members.into_iter().map(|member| decode_member(member, symbol_count)).collect::<Result<_>>()?;
    let held_out = file.held_out.map(|held_out| held_out.decode(symbol_count)).transpose()?;
    let mut alphabet = Alphabet::new(file.alphabet, file.splitting);
    alphabet.set_read_options(&file.read_options.unwrap_or_default());
    Ok(Model {
        alphabet,
        mixture: Mixture { members, switch_rate: file.switch_rate, display_index: file.display_index },
        held_out,
        provenance: file.provenance,
        compact_series: file
            .compact_series
            .map(|series| series.decode(symbol_count))
            .transpose()?
            .map(Arc::new),
    })
}

fn decode_member(member: MemberFile, symbol_count: usize) -> Result<Member> {
    let mut rows = Vec::with_capacity(member.states.len());
    for (stop, lists) in member.states {
        let mut transitions = Vec::new();
        for list in lists {
            decode_arcs(&list, &mut transitions)
                .ok_or(ModelFileError::MalformedTransitionList { state: rows.len() })?;
        }
        rows.push(StateWeights { stop_weight: stop.0, transitions });
    }
    let smoothing = match member.smoothing {
        SmoothingFile::None => Smoothing::None,
        SmoothingFile::Dirichlet { beta, unknown } => Smoothing::Dirichlet { beta, unknown },
        SmoothingFile::Backoff { fallback_state_count, states } => Smoothing::Backoff {
            fallback_state_count,
            states: states
                .into_iter()
                .map(|(reserved_weight, parent)| Backoff { reserved_weight: reserved_weight.0, parent })
                .collect(),
        },
    };
    let initial_states =
        member.initial.into_iter().map(|(state, probability)| (state, probability.0)).collect();
    let automaton = Arc::new(Automaton::new(symbol_count, rows, smoothing).with_initial(initial_states));
    Ok(Member { label: member.label, weight: member.weight, automaton })
}

/// Appends the transitions of one symbol's `list`, or returns `None` if the list is malformed.
fn decode_arcs(list: &[CompactNumber], transitions: &mut Vec<Transition>) -> Option<()> {
    let (symbol, pair_values) = list.split_first()?;
    let symbol = Symbol::try_from(symbol.to_integer()?).ok()?;
    let (pairs, []) = pair_values.as_chunks() else { return None };
    for [target, weight] in pairs {
        transitions.push(Transition { symbol, target: target.to_integer()?, weight: weight.0 });
    }
    Some(())
}
