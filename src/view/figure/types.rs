//! A figure that is ready to render.

use serde::Serialize;

use crate::automaton::pfa::State;
use crate::view::layout::geometry::Rectangle;
use crate::view::layout::graph::{Direction, EdgeGeometry};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Figure {
    /// The visible states, in the order of flow.
    pub states: Vec<FigureState>,
    pub edges: Vec<FigureEdge>,
    pub bounds: Rectangle,
    pub direction: Direction,
    /// The value of `FigureOptions::max_states` that gives these states.
    pub max_states: usize,
    /// The number of reachable states in the automaton.
    pub total_state_count: usize,
    /// The fraction of all transitions that follow visible edges.
    pub coverage: f64,
    /// The distinct coverages that these states allow, in increasing order.
    pub coverage_steps: Vec<f64>,
    /// Whether the automaton has counts, so that the labels can show them.
    pub has_counts: bool,
    /// A sentence that says what is shown and what is hidden.
    pub caption: String,
    pub key: Vec<KeyEntry>,
}

impl Figure {
    pub fn hides_anything(&self) -> bool {
        self.coverage < 1.0 || self.states.len() < self.total_state_count
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum NameStyle {
    /// The name is the symbol of each incoming edge that shows no symbol of its own.
    Symbol,
    /// The name only describes the state.
    Description,
    /// The name is a prefix or a state number.
    Textbook,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct FigureState {
    pub id: State,
    pub name: String,
    pub default_name: String,
    pub name_style: NameStyle,
    /// The wrapped name.
    pub lines: Vec<String>,
    /// A last line with the number or probability of stops, if that is not negligible.
    pub stop_label: Option<String>,
    /// Whether strings often stop here.
    pub is_final: bool,
    pub is_pinned: bool,
    /// The fraction of all strings that end here.
    pub stop_weight_fraction: f64,
    pub bounds: Rectangle,
    pub corner_radius: f64,
}

/// One line of an edge's label. Either part may be empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct FigureLabelLine {
    pub symbols: String,
    pub number: String,
}

impl FigureLabelLine {
    pub fn to_text(&self) -> String {
        format!("{} {}", self.symbols, self.number).trim().into()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct FigureEdge {
    /// It is `None` for the arrow that marks an initial state.
    pub source: Option<State>,
    pub target: State,
    /// The hidden states that the edge passes through.
    pub via: Vec<State>,
    /// Whether the edge is only the most probable of several paths through hidden states.
    pub is_dashed: bool,
    pub lines: Vec<FigureLabelLine>,
    /// Every symbol of the edge with its number, for a tooltip.
    pub description: String,
    pub stroke_width: f64,
    /// The opacity of the line's colour, which increases with frequency.
    pub darkness: f64,
    /// The value on the diverging colour scale, from -1 to 1. The edge is grey if it is 0.
    pub colour: f64,
    pub geometry: EdgeGeometry,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum KeyIcon {
    State,
    FinalState,
    Edge,
    DashedEdge,
    NegativeEdge,
    PositiveEdge,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct KeyEntry {
    pub icon: KeyIcon,
    pub text: String,
}
