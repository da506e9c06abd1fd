//! Reads FlexFringe's `.ff.final.json` format, which lists nodes with counts and the edges between them.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::Result;
use crate::error::model_file::ModelFileError;
use crate::io::model::builder::ImportedModel;
use crate::io::model::builder::ModelBuilder;
use crate::io::model::json;
use crate::io::model::notice::ImportNotice;
use crate::sample::natural_order::compare_natural;

#[derive(Deserialize)]
struct FlexFringeFile {
    #[serde(default)]
    alphabet: Vec<String>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

#[derive(Deserialize)]
struct Node {
    id: Integer,
    data: Option<NodeCounts>,
}

#[derive(Deserialize)]
struct NodeCounts {
    /// Stop counts, keyed by the class label of the strings.
    final_counts: Option<BTreeMap<String, Integer>>,
    total_final: Option<Integer>,
    trans_counts: Option<BTreeMap<String, Integer>>,
}

#[derive(Deserialize)]
struct Edge {
    source: Integer,
    target: Integer,
    name: String,
}

/// An integer that FlexFringe writes either as a JSON number or as a string.
#[derive(Clone, Copy, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "serde_json::Value")]
struct Integer(i64);

impl TryFrom<serde_json::Value> for Integer {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        value.as_i64().or_else(|| value.as_str()?.parse().ok()).map(Integer).ok_or("expected an integer")
    }
}

pub(crate) fn read_flexfringe(text: &str) -> Result<ImportedModel> {
    let file: FlexFringeFile = json::parse_json(text)?;
    let iter_counts =
        || (0..).zip(&file.nodes).filter_map(|(state, node)| Some((state, node.data.as_ref()?)));
    let iter_transitions = || {
        iter_counts()
            .flat_map(|(state, counts)| counts.trans_counts.iter().flatten().map(move |arc| (state, arc)))
    };
    if iter_transitions().next().is_none() && !file.edges.is_empty() {
        return Err(ModelFileError::MissingTransitionCounts.into());
    }
    let mut names: Vec<&String> =
        file.alphabet.iter().chain(iter_transitions().map(|(_, (name, _))| name)).collect();
    names.sort_by(|left, right| compare_natural(left, right).then(left.cmp(right)));
    names.dedup();
    let symbols: BTreeMap<&String, u32> = names.iter().copied().zip(0..).collect();
    let states: BTreeMap<Integer, u32> = file.nodes.iter().map(|node| node.id).zip(0..).collect();
    let resolve_edge = |edge: &'_ Edge| {
        Some(((*states.get(&edge.source)?, *symbols.get(&edge.name)?), *states.get(&edge.target)?))
    };
    let targets: BTreeMap<(u32, u32), u32> = file.edges.iter().filter_map(resolve_edge).collect();

    // The root is listed first.
    let mut builder =
        ModelBuilder { has_counts: true, initial: [(0, 1.0)].into(), ..ModelBuilder::default() };
    builder.symbol_names = (0..).zip(names.into_iter().cloned()).collect();
    for (state, counts) in iter_counts() {
        let label_counts = counts.final_counts.iter().flatten().map(|(_, count)| count.0 as f64);
        builder
            .stop_weights
            .insert(state, counts.total_final.map_or_else(|| label_counts.sum(), |count| count.0 as f64));
    }
    // FlexFringe omits the successors of its sink nodes, so their transitions are redirected to one added
    // state.
    let (sink, mut missing_target_count, total_stop_count) =
        (file.nodes.len() as u32, 0, builder.stop_weights.values().sum::<f64>());
    let mut symbol_counts: BTreeMap<u32, f64> = BTreeMap::new();
    for (state, (name, count)) in iter_transitions().filter(|(_, (_, count))| count.0 != 0) {
        let target = targets.get(&(state, symbols[name])).copied();
        missing_target_count += u64::from(target.is_none());
        builder.arcs.insert((state, symbols[name], target.unwrap_or(sink)), count.0 as f64);
        *symbol_counts.entry(symbols[name]).or_default() += count.0 as f64;
    }
    let mut notices = Vec::new();
    if missing_target_count > 0 {
        // Every string that does not stop in one of the file's states stops in the added state.
        let sink_inflow: f64 =
            builder.arcs.iter().filter(|(arc, _)| arc.2 == sink).map(|(_, count)| count).sum();
        builder.stop_weights.insert(sink, total_stop_count + sink_inflow);
        builder.arcs.extend(symbol_counts.into_iter().map(|(symbol, count)| ((sink, symbol, sink), count)));
        notices.push(ImportNotice::SinkStateAdded { transition_count: missing_target_count });
    }
    if iter_counts().any(|(_, counts)| counts.final_counts.as_ref().is_some_and(|labels| labels.len() > 1)) {
        notices.push(ImportNotice::LabelCountsPooled);
    }
    if total_stop_count == 0.0 {
        notices.push(ImportNotice::NoStopCounts);
    }
    let mut imported_model = builder.build("FlexFringe model")?;
    imported_model.notices.append(&mut notices);
    Ok(imported_model)
}
