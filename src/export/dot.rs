//! Writes a figure, or a whole automaton, in Graphviz's DOT language.

use crate::automaton::model::Model;
use crate::automaton::pfa::Smoothing;
use crate::export::palette::{FINAL_FILL, FINAL_STROKE, MUTED_TEXT, STATE_FILL, TEXT, get_edge_colour};
use crate::io::model::notice::ExportNotice;
use crate::view::figure::drawing::FigureSource;
use crate::view::figure::text::{FONT_SIZE, format_symbol, wrap_text};
use crate::view::figure::types::{Figure, FigureEdge, FigureState, KeyEntry, KeyIcon, NameStyle};
use crate::view::layout::geometry::Point;
use crate::view::layout::graph::Direction;

/// Graphviz fails on very large labels.
const MAX_LABEL_LINES: usize = 60;
const POINTS_PER_INCH: f64 = 72.0;
/// Graphviz draws the second outline of a final state this far outside the first.
const PERIPHERY_GAP: f64 = 4.0;
const MIN_CAPTION_WIDTH: f64 = 420.0;

/// Joins `lines` into a quoted label. Graphviz interprets backslashes and HTML entities even inside quotes,
/// so both are escaped.
fn format_label(lines: impl IntoIterator<Item = String>) -> String {
    let escape_line = |line: String| line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.into_iter().map(escape_line).collect::<Vec<_>>().join("\\n"))
}

fn format_position(point: Point) -> String {
    format!("{:.1},{:.1}", point.x, -point.y)
}

fn format_state(state: &FigureState) -> String {
    let label = format_label(state.lines.iter().chain(&state.stop_label).cloned());
    let size = state.bounds.inflate(if state.is_final { -PERIPHERY_GAP } else { 0.0 }).size
        * (1.0 / POINTS_PER_INCH);
    let mut text = format!(
        "  {} [label={label}, width={:.2}, height={:.2}, pos=\"{}\"",
        state.id,
        size.x,
        size.y,
        format_position(state.bounds.centre)
    );
    if size.x == size.y {
        text += ", shape=circle";
    }
    if state.is_final {
        text += &format!(", peripheries=2, color=\"{FINAL_STROKE}\", fillcolor=\"{FINAL_FILL}\"");
    }
    text + match state.name_style {
        NameStyle::Symbol => "];\n",
        NameStyle::Description => ", fontname=\"Helvetica-Oblique\"];\n",
        NameStyle::Textbook => ", fontname=\"Times-Italic\"];\n",
    }
}

fn format_edge(edge: &FigureEdge) -> String {
    let (geometry, target) = (&edge.geometry, edge.target);
    let points: Vec<String> = geometry.spline.0.iter().map(|&point| format_position(point)).collect();
    let mut text = match edge.source {
        Some(source) => format!("  {source} -> {target} ["),
        None => format!(
            "  start{target} [shape=point, style=invis, width=0, pos=\"{}\"];\n  start{target} -> {target} [",
            points[0]
        ),
    };
    if !edge.lines.is_empty() {
        let label = format_label(edge.lines.iter().map(|line| line.to_text()));
        text += &format!("label={label}, lp=\"{}\", ", format_position(geometry.label.centre));
    }
    text + &format!(
        "penwidth={:.1}, color=\"{}\", {}pos=\"e,{} {}\"];\n",
        edge.stroke_width,
        get_edge_colour(edge.darkness, edge.colour),
        if edge.is_dashed { "style=dashed, " } else { "" },
        format_position(geometry.arrowhead[0]),
        points.join(" ")
    )
}

/// A label in DOT cannot show the icon of `entry`, so it names the icon.
fn describe_key_entry(entry: &KeyEntry) -> String {
    let icon = match entry.icon {
        KeyIcon::State => "Single outline",
        KeyIcon::FinalState => "Double outline",
        KeyIcon::Edge => "Arrow",
        KeyIcon::DashedEdge => "Dashed arrow",
        KeyIcon::NegativeEdge => "Purple arrow",
        KeyIcon::PositiveEdge => "Orange arrow",
    };
    format!("{icon}: {}", entry.text)
}

/// The output has the figure's coordinates, which `neato -n2` keeps and `dot` replaces.
pub(crate) fn write_dot(figure: &Figure, includes_key: bool) -> String {
    let key_texts = figure.key.iter().filter(|_| includes_key).map(describe_key_entry);
    let paragraphs = key_texts.chain(figure.hides_anything().then(|| figure.caption.clone()));
    let caption = format_label(
        paragraphs.flat_map(|text| wrap_text(&text, figure.bounds.size.x.max(MIN_CAPTION_WIDTH))),
    );
    let (direction, font) = (
        if figure.direction == Direction::Down { "TB" } else { "LR" },
        format!("fontname=\"Helvetica\", fontsize={FONT_SIZE}"),
    );
    let header = format!(
        "digraph automaton {{\n  graph [rankdir={direction}, pad=0.2, {font}, fontcolor=\"{MUTED_TEXT}\", label={caption}];\n  \
         node [shape=box, style=\"rounded,filled\", fixedsize=shape, color=\"{MUTED_TEXT}\", fillcolor=\"{STATE_FILL}\", {font}, fontcolor=\"{TEXT}\"];\n  \
         edge [arrowsize=0.7, {font}, fontcolor=\"{TEXT}\"];\n"
    );
    let lines = figure.states.iter().map(format_state).chain(figure.edges.iter().map(format_edge));
    header + &lines.collect::<String>() + "}\n"
}

/// Writes every reachable state and arc of the display automaton, without a layout.
pub(crate) fn write_complete_dot(model: &Model, notices: &mut Vec<ExportNotice>) -> String {
    let automaton = model.mixture.display_automaton();
    let FigureSource { graph, names, alphabet } = FigureSource::new(automaton, &model.alphabet);
    notices.push(ExportNotice::ProbabilitiesRounded {
        omits_smoothing: *automaton.smoothing() != Smoothing::None,
    });
    let format_probability = |probability: f64| {
        if probability < 0.0005 { format!("{probability:.2e}") } else { format!("{probability:.3}") }
    };
    let mut text = String::from("digraph automaton {\n  rankdir=LR;\n  node [shape=circle];\n");
    for &id in &names.flow_order {
        let state = &graph[id];
        let stop_label =
            (state.stop_weight > 0.0).then(|| format_probability(state.stop_weight / state.visits));
        let shape = if state.is_final { ", shape=doublecircle" } else { "" };
        text += &format!(
            "  {id} [label={}{shape}];\n",
            format_label([names.get(id)].into_iter().chain(stop_label))
        );
        if state.initial_probability > 0.0 {
            let label = format_label(
                (state.initial_probability < 1.0).then(|| format_probability(state.initial_probability)),
            );
            text += &format!(
                "  start{id} [shape=none, label=\"\", width=0, height=0];\n  start{id} -> {id} [label={label}];\n"
            );
        }
    }
    for edge in &graph.edges {
        let format_arc = |&(symbol, weight): &_| {
            format!(
                "{}: {}",
                format_symbol(alphabet.name(symbol)),
                format_probability(weight / graph[edge.source].visits)
            )
        };
        let omitted_count = edge.arcs.len().saturating_sub(MAX_LABEL_LINES);
        let lines = edge.arcs.iter().take(MAX_LABEL_LINES).map(format_arc);
        let label =
            format_label(lines.chain((omitted_count > 0).then(|| format!("and {omitted_count} more"))));
        text += &format!("  {} -> {} [label={label}];\n", edge.source, edge.target);
    }
    if graph.edges.iter().any(|edge| edge.arcs.len() > MAX_LABEL_LINES) {
        notices.push(ExportNotice::EdgeLabelsTruncated { max_symbols: MAX_LABEL_LINES });
    }
    text + "}\n"
}
