//! Writes a scene as a LaTeX document whose only page is one TikZ picture.

use std::collections::BTreeSet;

use crate::export::palette::Colour;
use crate::export::scene::{Scene, Shape, TextLine, Typeface};
use crate::export::tex::escape_tex_checked;
use crate::io::model::notice::ExportNotice;
use crate::view::figure::text::FONT_SIZE;
use crate::view::layout::geometry::Point;
use crate::view::layout::graph::TextAnchor;

/// The length of a layout unit in points, at which `FONT_SIZE` is 9 points.
const POINTS_PER_UNIT: f64 = 0.75;
/// TeX's largest dimension is 16,383 points.
const MAX_PAGE_POINTS: f64 = 8000.0;

struct TikzWriter {
    origin: Point,
    points_per_unit: f64,
    colours: Vec<[u8; 3]>,
    unsupported_characters: BTreeSet<char>,
}

impl TikzWriter {
    fn name_colour(&mut self, Colour(channels): Colour) -> String {
        let index = self.colours.iter().position(|&known| known == channels).unwrap_or(self.colours.len());
        if index == self.colours.len() {
            self.colours.push(channels);
        }
        format!("pfa{index}")
    }

    fn format_point(&self, point: Point) -> String {
        format!("({:.1},{:.1})", point.x - self.origin.x, point.y - self.origin.y)
    }

    fn format_text(&mut self, line: &TextLine) -> String {
        let format_span = |(text, colour): &(String, Colour)| {
            let text = escape_tex_checked(text, &mut self.unsupported_characters);
            format!(r"\textcolor{{{}}}{{{text}}}", self.name_colour(*colour))
        };
        let text = line.spans.iter().map(format_span).collect::<Vec<_>>().join(" ");
        let font = match line.typeface {
            Typeface::Sans => "",
            Typeface::SansItalic => r"\slshape",
            Typeface::SerifItalic => r"\rmfamily\itshape",
        };
        let size = if line.font_size > FONT_SIZE { r"\fontsize{10.95}{12}\selectfont" } else { "" };
        let anchor = match line.anchor {
            TextAnchor::Start => "[anchor=base west]",
            TextAnchor::Middle => "",
            TextAnchor::End => "[anchor=base east]",
        };
        format!(r"\node{anchor} at {} {{{size}{font}{text}}};", self.format_point(line.position))
    }

    fn format_shape(&mut self, shape: &Shape) -> String {
        match shape {
            Shape::Box { bounds, corner_radius, fill, stroke } => format!(
                r"\filldraw[fill={}, draw={}, rounded corners={:.1}pt] {} rectangle {};",
                self.name_colour(*fill),
                self.name_colour(*stroke),
                corner_radius * self.points_per_unit - 0.1,
                self.format_point(bounds.min()),
                self.format_point(bounds.max())
            ),
            Shape::Arrow { spline, arrowhead, stroke_width, colour, is_dashed } => {
                let (colour, dashes) = (self.name_colour(*colour), if *is_dashed { ", dashed" } else { "" });
                let format_curve = |curve: &[Point; 3]| {
                    let [first_control, second_control, end] = curve.map(|point| self.format_point(point));
                    format!(" .. controls {first_control} and {second_control} .. {end}")
                };
                format!(
                    "\\draw[{colour}, line width={:.2}pt{dashes}] {}{};\n  \\fill[{colour}] {} -- cycle;",
                    stroke_width * self.points_per_unit,
                    self.format_point(spline.0[0]),
                    spline.0[1..].as_chunks().0.iter().map(format_curve).collect::<String>(),
                    arrowhead.map(|point| self.format_point(point)).join(" -- ")
                )
            }
            Shape::Text(line) => self.format_text(line),
        }
    }
}

pub(crate) fn write_tikz(scene: &Scene, notices: &mut Vec<ExportNotice>) -> String {
    let size = scene.bounds.size;
    let unit = POINTS_PER_UNIT.min(MAX_PAGE_POINTS / size.x.max(size.y));
    let mut writer = TikzWriter {
        origin: scene.bounds.min(),
        points_per_unit: unit,
        colours: Vec::new(),
        unsupported_characters: BTreeSet::new(),
    };
    let shapes: String =
        scene.shapes.iter().map(|shape| format!("  {}\n", writer.format_shape(shape))).collect();
    let define_colour = |(index, [red, green, blue]): (usize, &[u8; 3])| {
        format!("  \\definecolor{{pfa{index}}}{{RGB}}{{{red},{green},{blue}}}\n")
    };
    let colours: String = writer.colours.iter().enumerate().map(define_colour).collect();
    let (corner, width, height) =
        (writer.format_point(scene.bounds.max()), size.x * unit + 2.0, size.y * unit + 2.0);
    if !writer.unsupported_characters.is_empty() {
        notices.push(ExportNotice::UnsupportedTexCharacters {
            characters: writer.unsupported_characters.into_iter().collect(),
        });
    }
    format!(
        r"% Compile this file and include the PDF, or copy the tikzpicture into a document that uses the tikz package.
\documentclass{{article}}
\usepackage[paperwidth={width:.0}pt, paperheight={height:.0}pt, margin=0pt]{{geometry}}
\usepackage{{tikz}}
\pagestyle{{empty}}
\begin{{document}}
\noindent
\begin{{tikzpicture}}[x={unit:.3}pt, y=-{unit:.3}pt, line width=0.6pt,
    every node/.style={{anchor=base, inner sep=0pt, font=\sffamily\fontsize{{9}}{{10}}\selectfont}}]
{colours}  \useasboundingbox (0,0) rectangle {corner};
{shapes}\end{{tikzpicture}}
\end{{document}}
"
    )
}
