//! The input and the output of a layout.

use serde::{Deserialize, Serialize};

use crate::view::layout::geometry::{Point, Rectangle, Spline};

/// The direction of flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    Down,
    Right,
}

impl Direction {
    /// Converts a size between the screen and the top-to-bottom frame.
    pub fn convert_size(self, size: Point) -> Point {
        if self == Direction::Down { size } else { Point::new(size.y, size.x) }
    }

    pub fn to_screen(self, point: Point) -> Point {
        if self == Direction::Down { point } else { point.perpendicular() }
    }

    pub fn to_frame(self, point: Point) -> Point {
        if self == Direction::Down { point } else { point.perpendicular() * -1.0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct LayoutEdge {
    pub source: usize,
    pub target: usize,
    /// From 0 to 1. An edge with a higher weight is straighter and has fewer crossings.
    pub weight: f64,
    /// Whether the edge must point in the direction of flow. These edges must form a forest.
    pub is_tree_edge: bool,
}

impl LayoutEdge {
    pub fn is_loop(&self) -> bool {
        self.source == self.target
    }
}

/// A connected graph.
#[derive(Clone, Debug)]
pub struct LayoutGraph {
    pub node_count: usize,
    /// The edges, by descending priority.
    pub edges: Vec<LayoutEdge>,
}

/// The sizes on screen of the elements of a [`LayoutGraph`].
#[derive(Clone, Debug)]
pub struct ElementSizes {
    pub nodes: Vec<Point>,
    /// The size of each edge's label, which is zero if it has none.
    pub labels: Vec<Point>,
    pub stroke_widths: Vec<f64>,
}

/// The side of a label that its lines are aligned with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum TextAnchor {
    Start,
    #[default]
    Middle,
    End,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct EdgeGeometry {
    /// The line, which ends at the base of the arrowhead.
    pub spline: Spline,
    /// The tip of the arrowhead, followed by its other corners.
    pub arrowhead: [Point; 3],
    pub label: Rectangle,
    pub label_anchor: TextAnchor,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub nodes: Vec<Rectangle>,
    pub edges: Vec<EdgeGeometry>,
    pub bounds: Rectangle,
}
