//! The text in the states and on the edges of a figure.

use crate::automaton::pfa::State;
use crate::formatting::pluralize;
use crate::sample::alphabet::{Alphabet, Symbol};
use crate::view::figure::flow_graph::{FlowEdge, FlowGraph};
use crate::view::figure::names::{MAX_DETAILED_STATES, StateNames};
use crate::view::figure::options::{FigureOptions, LabelMode, StateEdit};
use crate::view::figure::subgraph::Link;
use crate::view::figure::text::{
    FONT_SIZE, LINE_HEIGHT, TEXTBOOK_FONT_SIZE, format_count, format_probability, format_symbol,
    measure_text, wrap_text,
};
use crate::view::figure::types::{FigureLabelLine, FigureState, NameStyle};
use crate::view::graph::weighted_graph::compute_fraction;
use crate::view::layout::geometry::{Point, Rectangle};

/// A symbol with a smaller fraction of an edge's weight is not named in its label.
const MIN_LABELLED_FRACTION: f64 = 0.05;
const MAX_LABELLED_ARCS: usize = 3;
/// An automaton with very few states has space for longer lists.
const MAX_SINGLE_STATE_ARCS: usize = 12;
/// Symbols of at most this many characters are listed on one line, with their total.
const MAX_SHORT_SYMBOL_LENGTH: usize = 2;
const MAX_LISTED_SHORT_SYMBOLS: usize = 4;
/// A path whose symbols are wider than this is summarised by its first and last symbols.
const MAX_PATH_WIDTH: f64 = 330.0;
const MAX_DESCRIBED_ARCS: usize = 12;
/// A state that is not final shows its stops if they have this probability, or this fraction of all stops.
const MIN_LABELLED_STOP: f64 = 0.05;
/// A name of at most this width is drawn in a circle.
const MAX_CIRCLE_TEXT_WIDTH: f64 = 22.0;

pub struct Labeller<'a> {
    pub graph: &'a FlowGraph,
    pub names: &'a StateNames,
    pub alphabet: &'a Alphabet,
    pub options: &'a FigureOptions,
}

pub fn measure_label(lines: &[FigureLabelLine]) -> Point {
    let width = lines.iter().map(|line| measure_text(&line.to_text()) + 2.0).fold(0.0, f64::max);
    Point::new(width.ceil(), lines.len() as f64 * LINE_HEIGHT)
}

impl Labeller<'_> {
    pub fn shows_counts(&self) -> bool {
        self.graph.has_counts
            && self.options.label_mode == LabelMode::Counts
            && self.options.intervals.is_empty()
    }

    /// Returns whether even rare symbols are labelled.
    fn is_detailed(&self) -> bool {
        self.names.is_textbook_style && self.graph.ranked_states.len() <= MAX_DETAILED_STATES
    }

    pub fn format_probability(&self, probability: f64) -> String {
        format_probability(
            probability,
            if self.graph.ranked_states.len() <= MAX_DETAILED_STATES { 3 } else { 2 },
        )
    }

    /// Formats the weight of an event in `state` as a count or as a probability.
    fn format_weight(&self, state: State, weight: f64) -> String {
        match self.shows_counts() {
            true => format_count(weight),
            false => self.format_probability(compute_fraction(weight, self.graph[state].visits)),
        }
    }

    pub fn find_edit(&self, state: State) -> Option<&StateEdit> {
        self.options.edits.iter().find(|edit| edit.default_name == self.names.get(state))
    }

    pub fn find_custom_name(&self, state: State) -> Option<String> {
        self.find_edit(state)?.name.as_deref().filter(|name| !name.trim().is_empty()).map(format_symbol)
    }

    /// Returns the symbol that the name of `state` displays, so that edges into the state need not repeat it.
    fn get_displayed_symbol(&self, state: State) -> Option<Symbol> {
        self.names.get_entry_symbol(state).filter(|_| self.find_custom_name(state).is_none())
    }

    /// Returns `state` with its text and size. Its position is not set.
    pub fn label_state(&self, state: State, max_width: f64) -> FigureState {
        let (flow_state, default_name, custom_name) =
            (&self.graph[state], self.names.get(state), self.find_custom_name(state));
        let name_style = match self.get_displayed_symbol(state) {
            Some(_) => NameStyle::Symbol,
            None if self.names.is_textbook_style && custom_name.is_none() => NameStyle::Textbook,
            None => NameStyle::Description,
        };
        let stop_weight_fraction = compute_fraction(flow_state.stop_weight, self.graph.total_stop_weight);
        let is_frequent_stop = flow_state.is_final
            || stop_weight_fraction.max(compute_fraction(flow_state.stop_weight, flow_state.visits))
                >= MIN_LABELLED_STOP;
        let stop_label = (flow_state.stop_weight > 0.0 && (is_frequent_stop || self.names.is_textbook_style))
            .then(|| {
                let number = self.format_weight(state, flow_state.stop_weight);
                if self.names.is_textbook_style { number } else { format!("end {number}") }
            });
        let name = custom_name.unwrap_or_else(|| default_name.clone());
        let lines = wrap_text(&name, max_width);
        let name_scale =
            if name_style == NameStyle::Textbook { 1.05 * TEXTBOOK_FONT_SIZE / FONT_SIZE } else { 1.0 };
        let widths = lines
            .iter()
            .map(|line| name_scale * measure_text(line))
            .chain(stop_label.as_deref().map(measure_text));
        let text_size = Point::new(
            widths.fold(0.0, f64::max),
            (lines.len() + stop_label.iter().len()) as f64 * LINE_HEIGHT,
        );
        let ring_width = if flow_state.is_final { 5.0 } else { 0.0 };
        let size = if name_style == NameStyle::Textbook {
            let diameter = (Point::new(text_size.x, text_size.y - 6.0).length() + 7.0)
                .max(if stop_label.is_some() { 39.0 } else { 32.0 });
            Point::new(diameter, diameter)
        } else if text_size.x <= MAX_CIRCLE_TEXT_WIDTH && text_size.y == LINE_HEIGHT {
            Point::new(1.0, 1.0) * (text_size.x + 6.0).max(24.0)
        } else {
            // The half unit keeps a box from being square, which would make it a circle.
            Point::new((text_size.x + 13.0 + ring_width).ceil() + 0.5, text_size.y + 8.0 + ring_width)
        };
        let bounds = Rectangle { centre: Point::default(), size };
        FigureState {
            id: state,
            name,
            default_name,
            name_style,
            lines,
            stop_label,
            is_final: flow_state.is_final,
            is_pinned: self.find_edit(state).is_some_and(|edit| edit.position.is_some()),
            stop_weight_fraction,
            bounds,
            corner_radius: bounds.corner_radius(),
        }
    }

    fn format_arc_number(&self, edge: &FlowEdge, (symbol, weight): (Symbol, f64)) -> String {
        let number = self.format_weight(edge.source, weight);
        let key = (edge.source, edge.target, self.alphabet.name(symbol));
        match self
            .options
            .intervals
            .iter()
            .find(|interval| (interval.source, interval.target, interval.symbol.as_str()) == key)
        {
            Some(interval) => format!("{number} ({:.2}–{:.2})", interval.low, interval.high),
            None => number,
        }
    }

    fn label_edge(&self, edge: &FlowEdge, max_width: f64) -> Vec<FigureLabelLine> {
        let min_weight = if self.is_detailed() { 0.0 } else { MIN_LABELLED_FRACTION * edge.weight };
        let arcs = &edge.arcs[..edge.arcs.partition_point(|arc| arc.1 >= min_weight).max(1)];
        let get_name = |arc: &(Symbol, f64)| format_symbol(self.alphabet.name(arc.0));
        let has_short_symbols =
            arcs.iter().all(|arc| get_name(arc).chars().count() <= MAX_SHORT_SYMBOL_LENGTH);
        let is_symbol_list =
            has_short_symbols && arcs.len() > 2 && !self.is_detailed() && self.options.intervals.is_empty();
        let max_count = if is_symbol_list || self.is_detailed() {
            MAX_LISTED_SHORT_SYMBOLS
        } else {
            MAX_LABELLED_ARCS.max(MAX_SINGLE_STATE_ARCS / self.graph.ranked_states.len())
        };
        let (arcs, other_arcs) = edge.arcs.split_at(arcs.len().min(max_count));
        let other_weight: f64 = other_arcs.iter().map(|arc| arc.1).sum();
        let has_others = other_weight > 2.0 * min_weight;
        if is_symbol_list {
            let suffix = if has_others { format!(" +{}", other_arcs.len()) } else { String::new() };
            let symbols = arcs.iter().map(get_name).collect::<Vec<_>>().join("/") + &suffix;
            let number = self.format_weight(
                edge.source,
                if has_others { edge.weight } else { edge.weight - other_weight },
            );
            return vec![
                FigureLabelLine { symbols, ..Default::default() },
                FigureLabelLine { number, ..Default::default() },
            ];
        }
        if arcs.len() == 1 && !has_others && self.get_displayed_symbol(edge.target) == Some(arcs[0].0) {
            return vec![FigureLabelLine {
                number: self.format_arc_number(edge, arcs[0]),
                ..Default::default()
            }];
        }
        // In a list, a wrapped name could be read as two names.
        let max_width = if arcs.len() > 1 { 1.5 * max_width } else { max_width };
        let mut lines: Vec<FigureLabelLine> = arcs
            .iter()
            .flat_map(|arc| wrap_label(&get_name(arc), self.format_arc_number(edge, *arc), max_width))
            .collect();
        if has_others {
            let number = format!(
                "{}: {}",
                pluralize(other_arcs.len() as u64, "other"),
                self.format_weight(edge.source, other_weight)
            );
            lines.push(FigureLabelLine { number, ..Default::default() });
        }
        lines
    }

    /// Returns the main symbol of each edge of `link`, with repetitions combined as in "a×3".
    fn list_path_symbols(&self, link: &Link) -> Vec<String> {
        let symbols: Vec<Symbol> =
            link.edge_indices.iter().map(|&index| self.graph.edges[index].arcs[0].0).collect();
        let format_run = |run: &[Symbol]| {
            let name = format_symbol(self.alphabet.name(run[0]));
            if run.len() > 1 { format!("{name}×{}", run.len()) } else { name }
        };
        symbols.chunk_by(|a, b| a == b).map(format_run).collect()
    }

    pub fn label_link(&self, link: &Link, max_width: f64) -> Vec<FigureLabelLine> {
        if let [index] = link.edge_indices[..] {
            return self.label_edge(&self.graph.edges[index], max_width);
        }
        let symbols = self.list_path_symbols(link);
        let has_short_symbols =
            self.alphabet.names().iter().all(|name| name.chars().count() <= MAX_SHORT_SYMBOL_LENGTH);
        let mut text = symbols.join(if has_short_symbols { " " } else { " → " });
        if measure_text(&text) > MAX_PATH_WIDTH && symbols.len() > 2 {
            text = format!(
                "{} steps from {} to {}",
                link.edge_indices.len(),
                symbols[0],
                symbols[symbols.len() - 1]
            );
        }
        let number =
            if link.is_approximate { String::new() } else { self.format_weight(link.source, link.weight) };
        wrap_label(&text, number, max_width)
    }

    pub fn describe_link(&self, link: &Link) -> String {
        let [index] = link.edge_indices[..] else {
            let hidden_states = pluralize(link.edge_indices.len() as u64 - 1, "hidden state");
            let symbols = self.list_path_symbols(link);
            let ellipsis = if symbols.len() > MAX_DESCRIBED_ARCS { " → …" } else { "" };
            return format!(
                "{}{ellipsis}, through {hidden_states}",
                symbols[..symbols.len().min(MAX_DESCRIBED_ARCS)].join(" → ")
            );
        };
        let edge = &self.graph.edges[index];
        let describe_arc = |&arc: &(Symbol, f64)| {
            format!("{}: {}", format_symbol(self.alphabet.name(arc.0)), self.format_arc_number(edge, arc))
        };
        let omitted_count = edge.arcs.len().saturating_sub(MAX_DESCRIBED_ARCS);
        let lines = edge.arcs.iter().take(MAX_DESCRIBED_ARCS).map(describe_arc);
        lines
            .chain((omitted_count > 0).then(|| format!("and {omitted_count} more")))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// Wraps `symbols`, and appends `number` to the last line if it fits.
fn wrap_label(symbols: &str, number: String, max_width: f64) -> Vec<FigureLabelLine> {
    // A colon separates a symbol that ends in a digit from the number after it.
    let colon = if symbols.ends_with(|character: char| character.is_ascii_digit()) && !number.is_empty() {
        ":"
    } else {
        ""
    };
    let create_line = |symbols| FigureLabelLine { symbols, number: String::new() };
    let mut lines: Vec<FigureLabelLine> =
        wrap_text(&format!("{symbols}{colon}"), max_width).into_iter().map(create_line).collect();
    match lines.last_mut().filter(|line| {
        number.is_empty() || measure_text(&line.symbols) + measure_text(&number) <= 1.25 * max_width
    }) {
        Some(line) => line.number = number,
        None => lines.push(FigureLabelLine { symbols: String::new(), number }),
    }
    lines
}
