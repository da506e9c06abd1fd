//! Figures of a model's display automaton that show the differences between groups, or confidence intervals.

use crate::analysis::group_comparison::GroupComparison;
use crate::automaton::model::Model;
use crate::export::figure::{FigureFormat, PAGE_VIEWPORT, write_figure};
use crate::export::model::ExportedModel;
use crate::view::answers::arc_table::ArcTable;
use crate::view::figure::drawing::FigureSource;
use crate::view::figure::options::{EdgeColour, EdgeColours, FigureOptions, LabelInterval, LabelMode};

/// Draws the display automaton, with the edges that differ significantly in colour.
pub fn export_group_figure(
    model: &Model,
    comparison: &GroupComparison,
    format: FigureFormat,
) -> ExportedModel {
    let significant_edges = comparison.edges.iter().filter(|edge| edge.is_significant);
    let edges: Vec<EdgeColour> = significant_edges
        .filter_map(|edge| Some(EdgeColour { source: edge.source, target: edge.target?, value: edge.colour }))
        .collect();
    let [positive_label, negative_label] =
        comparison.names.each_ref().map(|name| format!("More probable if {name}"));
    let options = FigureOptions {
        overlay_edges: edges.iter().map(|edge| (edge.source, edge.target)).collect(),
        colours: Some(EdgeColours { edges, negative_label, positive_label }),
        ..FigureOptions::default()
    };
    export_figure(model, options, format)
}

/// Draws the display automaton, with an interval after each probability.
pub fn export_interval_figure(model: &Model, table: &ArcTable, format: FigureFormat) -> ExportedModel {
    let intervals = table.arcs.iter().filter_map(|arc| {
        let (source, target, symbol) = (arc.source, arc.target?, arc.symbol.clone());
        Some(LabelInterval { source, symbol, target, low: arc.low, high: arc.high })
    });
    export_figure(model, FigureOptions { intervals: intervals.collect(), ..FigureOptions::default() }, format)
}

fn export_figure(model: &Model, options: FigureOptions, format: FigureFormat) -> ExportedModel {
    let options = FigureOptions { viewport: PAGE_VIEWPORT, label_mode: LabelMode::Probabilities, ..options };
    let figure = FigureSource::new(model.mixture.display_automaton(), &model.alphabet).draw(&options);
    let mut notices = Vec::new();
    ExportedModel { text: write_figure(&figure, format, true, &mut notices), symbols: None, notices }
}
