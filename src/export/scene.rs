//! A figure with its caption and key as a list of primitive shapes, which the SVG and TikZ writers share.

use crate::export::palette::{
    Colour, FINAL_FILL, FINAL_STROKE, MUTED_TEXT, STATE_FILL, TEXT, get_edge_colour, get_key_colour,
};
use crate::view::figure::text::{FONT_SIZE, LINE_HEIGHT, TEXTBOOK_FONT_SIZE, measure_text, wrap_text};
use crate::view::figure::types::{Figure, FigureState, KeyEntry, KeyIcon, NameStyle};
use crate::view::layout::geometry::{Point, Rectangle, Spline};
use crate::view::layout::graph::TextAnchor;

const PADDING: f64 = 12.0;
const MIN_CAPTION_WIDTH: f64 = 420.0;
const KEY_INDENT: f64 = 34.0;
/// The distance between the two outlines of a final state.
const RING_INSET: f64 = 2.6;
/// The distance from the middle of a line of text to its baseline.
const BASELINE_OFFSET: f64 = 4.2;

#[derive(Clone, Copy, PartialEq)]
pub enum Typeface {
    Sans,
    SansItalic,
    SerifItalic,
}

pub struct TextLine {
    /// The point on the baseline that `anchor` refers to.
    pub position: Point,
    pub anchor: TextAnchor,
    pub typeface: Typeface,
    pub font_size: f64,
    pub spans: Vec<(String, Colour)>,
}

pub enum Shape {
    Box { bounds: Rectangle, corner_radius: f64, fill: Colour, stroke: Colour },
    Arrow { spline: Spline, arrowhead: [Point; 3], stroke_width: f64, colour: Colour, is_dashed: bool },
    Text(TextLine),
}

pub struct Scene {
    pub shapes: Vec<Shape>,
    pub bounds: Rectangle,
}

/// Returns the baseline position of line `index` in a block of `line_count` lines around `centre`.
fn locate_line(centre: Point, index: usize, line_count: usize) -> Point {
    centre + Point::new(0.0, (index as f64 - (line_count - 1) as f64 / 2.0) * LINE_HEIGHT + BASELINE_OFFSET)
}

fn create_text(position: Point, spans: Vec<(String, Colour)>) -> TextLine {
    TextLine { position, anchor: TextAnchor::Middle, typeface: Typeface::Sans, font_size: FONT_SIZE, spans }
}

impl Scene {
    pub fn new(figure: &Figure, includes_key: bool) -> Scene {
        let mut scene = Scene { shapes: Vec::new(), bounds: figure.bounds };
        for edge in figure.edges.iter().rev() {
            scene.shapes.push(Shape::Arrow {
                spline: edge.geometry.spline.clone(),
                arrowhead: edge.geometry.arrowhead,
                stroke_width: edge.stroke_width,
                colour: get_edge_colour(edge.darkness, edge.colour),
                is_dashed: edge.is_dashed,
            });
        }
        figure.states.iter().for_each(|state| scene.add_state(state));
        for edge in &figure.edges {
            let (label, anchor) = (edge.geometry.label, edge.geometry.label_anchor);
            let x = match anchor {
                TextAnchor::Start => label.min().x + 1.0,
                TextAnchor::Middle => label.centre.x,
                TextAnchor::End => label.max().x - 1.0,
            };
            let position = Point::new(x, label.centre.y);
            for (index, line) in edge.lines.iter().enumerate() {
                let spans = [(line.symbols.clone(), TEXT), (line.number.clone(), MUTED_TEXT)];
                let spans = spans.into_iter().filter(|span| !span.0.is_empty()).collect();
                let text = create_text(locate_line(position, index, edge.lines.len()), spans);
                scene.shapes.push(Shape::Text(TextLine { anchor, ..text }));
            }
        }
        let width = figure.bounds.size.x.max(if includes_key {
            MIN_CAPTION_WIDTH
        } else {
            measure_text(&figure.caption).min(MIN_CAPTION_WIDTH)
        });
        scene.bounds.size.x = width;
        scene.extend_downwards(PADDING);
        for entry in figure.key.iter().filter(|_| includes_key) {
            scene.add_key_entry(entry);
        }
        if figure.hides_anything() {
            scene.add_paragraph(&figure.caption, 0.0);
        }
        scene.bounds = scene.bounds.inflate(PADDING);
        scene
    }

    fn extend_downwards(&mut self, distance: f64) {
        self.bounds = self.bounds.union(Rectangle::from_point(self.bounds.max() + Point::new(0.0, distance)));
    }

    fn add_outline(&mut self, bounds: Rectangle, corner_radius: f64, is_final: bool) {
        let (fill, stroke) = if is_final { (FINAL_FILL, FINAL_STROKE) } else { (STATE_FILL, MUTED_TEXT) };
        for inset in [0.0, RING_INSET].into_iter().take(1 + usize::from(is_final)) {
            self.shapes.push(Shape::Box {
                bounds: bounds.inflate(-inset),
                corner_radius: corner_radius - inset,
                fill,
                stroke,
            });
        }
    }

    fn add_state(&mut self, state: &FigureState) {
        self.add_outline(state.bounds, state.corner_radius, state.is_final);
        let line_count = state.lines.len() + state.stop_label.iter().len();
        let (typeface, font_size, colour) = match state.name_style {
            NameStyle::Symbol => (Typeface::Sans, FONT_SIZE, TEXT),
            NameStyle::Description => (Typeface::SansItalic, FONT_SIZE, MUTED_TEXT),
            NameStyle::Textbook => (Typeface::SerifItalic, TEXTBOOK_FONT_SIZE, TEXT),
        };
        for (index, line) in state.lines.iter().enumerate() {
            let text = create_text(
                locate_line(state.bounds.centre, index, line_count),
                vec![(line.clone(), colour)],
            );
            self.shapes.push(Shape::Text(TextLine { typeface, font_size, ..text }));
        }
        if let Some(label) = &state.stop_label {
            let spans = vec![(label.clone(), if state.is_final { FINAL_STROKE } else { MUTED_TEXT })];
            self.shapes.push(Shape::Text(create_text(
                locate_line(state.bounds.centre, line_count - 1, line_count),
                spans,
            )));
        }
    }

    fn add_paragraph(&mut self, text: &str, indent: f64) {
        for line in wrap_text(text, self.bounds.size.x - indent) {
            self.extend_downwards(LINE_HEIGHT);
            let position = Point::new(
                self.bounds.min().x + indent,
                self.bounds.max().y - LINE_HEIGHT / 2.0 + BASELINE_OFFSET,
            );
            self.shapes.push(Shape::Text(TextLine {
                anchor: TextAnchor::Start,
                ..create_text(position, vec![(line, MUTED_TEXT)])
            }));
        }
        self.extend_downwards(5.0);
    }

    fn add_key_entry(&mut self, &KeyEntry { icon, ref text }: &KeyEntry) {
        let start = Point::new(self.bounds.min().x, self.bounds.max().y + LINE_HEIGHT / 2.0);
        let offset_from_start = |x: f64, y: f64| start + Point::new(x, y);
        if matches!(icon, KeyIcon::State | KeyIcon::FinalState) {
            let bounds = Rectangle { centre: offset_from_start(13.0, 0.0), size: Point::new(26.0, 14.0) };
            self.add_outline(bounds, 7.0, icon == KeyIcon::FinalState);
        } else {
            self.shapes.push(Shape::Arrow {
                spline: Spline([0.0, 6.0, 13.0, 19.0].map(|x| offset_from_start(x, 0.0)).to_vec()),
                arrowhead: [
                    offset_from_start(26.0, 0.0),
                    offset_from_start(18.0, 3.6),
                    offset_from_start(18.0, -3.6),
                ],
                stroke_width: 2.0,
                colour: get_key_colour(icon),
                is_dashed: icon == KeyIcon::DashedEdge,
            });
        }
        self.add_paragraph(text, KEY_INDENT);
    }
}
