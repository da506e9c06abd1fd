//! The settings of a figure.

use serde::{Deserialize, Serialize};

use crate::automaton::pfa::State;
use crate::view::layout::geometry::Point;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum LabelMode {
    /// Counts, if the automaton has them.
    #[default]
    Counts,
    Probabilities,
}

/// The user's changes to one state.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct StateEdit {
    /// The state's default name. Unlike its id, it does not select an unrelated state of another automaton.
    pub default_name: String,
    #[cfg_attr(feature = "wasm", tsify(optional))]
    pub name: Option<String>,
    #[cfg_attr(feature = "wasm", tsify(optional))]
    pub position: Option<Point>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct EdgeColour {
    pub source: State,
    pub target: State,
    /// From -1 to 1.
    pub value: f64,
}

/// A diverging colour scale on the edges, with the key's text for each sign.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct EdgeColours {
    pub edges: Vec<EdgeColour>,
    pub negative_label: String,
    pub positive_label: String,
}

/// An interval to print after the probability of an arc.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct LabelInterval {
    pub source: State,
    pub symbol: String,
    pub target: State,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(default)]
pub struct FigureOptions {
    /// The available width and height, in layout units.
    pub viewport: Point,
    /// The maximum number of states. By default, it is the largest number that is readable in `viewport`.
    pub max_states: Option<usize>,
    /// The fraction of transitions to draw. By default, it is the largest fraction that is readable.
    pub coverage: Option<f64>,
    pub label_mode: LabelMode,
    /// Whether the key says "cases" and "activities" instead of "strings" and "symbols".
    pub is_event_log: bool,
    /// States to show, however rare they are.
    pub required_states: Vec<State>,
    /// Edges to add between visible states without changing the layout, as pairs of source and target.
    pub overlay_edges: Vec<(State, State)>,
    pub edits: Vec<StateEdit>,
    pub colours: Option<EdgeColours>,
    pub intervals: Vec<LabelInterval>,
}
