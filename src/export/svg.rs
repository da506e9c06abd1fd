//! Writes a scene as a self-contained SVG image.

use quick_xml::escape::escape;

use crate::export::scene::{Scene, Shape, TextLine, Typeface};
use crate::view::layout::geometry::Point;
use crate::view::layout::graph::TextAnchor;

fn format_points(points: &[Point]) -> String {
    points.iter().map(|point| format!("{:.1},{:.1}", point.x, point.y)).collect::<Vec<_>>().join(" ")
}

fn format_text(
    TextLine { position: Point { x, y }, anchor, typeface, font_size, spans }: &TextLine,
) -> String {
    let anchor = match anchor {
        TextAnchor::Start => "start",
        TextAnchor::Middle => "middle",
        TextAnchor::End => "end",
    };
    let font = match typeface {
        Typeface::Sans => "",
        Typeface::SansItalic => r#" font-style="italic""#,
        Typeface::SerifItalic => r#" font-style="italic" font-family="Charter, Georgia, serif""#,
    };
    let spans: Vec<String> = spans
        .iter()
        .map(|(text, colour)| format!(r#"<tspan fill="{colour}">{}</tspan>"#, escape(text.as_str())))
        .collect();
    format!(
        r#"<text x="{x:.1}" y="{y:.1}" font-size="{font_size}" text-anchor="{anchor}"{font}>{}</text>"#,
        spans.join(" ")
    )
}

fn format_shape(shape: &Shape) -> String {
    match shape {
        Shape::Box { bounds, corner_radius, fill, stroke } => {
            let (Point { x, y }, Point { x: width, y: height }) = (bounds.min(), bounds.size);
            format!(
                r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{corner_radius:.1}" fill="{fill}" stroke="{stroke}"/>"#
            )
        }
        Shape::Arrow { spline, arrowhead, stroke_width, colour, is_dashed } => {
            let (start, curves) = (format_points(&spline.0[..1]), format_points(&spline.0[1..]));
            let dashes = if *is_dashed { r#" stroke-dasharray="5 3""# } else { "" };
            format!(
                r#"<path d="M{start}C{curves}" fill="none" stroke="{colour}" stroke-width="{stroke_width:.2}"{dashes}/><polygon points="{}" fill="{colour}"/>"#,
                format_points(arrowhead)
            )
        }
        Shape::Text(line) => format_text(line),
    }
}

pub(crate) fn write_svg(scene: &Scene) -> String {
    let (x, y) = (scene.bounds.min().x.floor(), scene.bounds.min().y.floor());
    let (width, height) = (scene.bounds.size.x.ceil(), scene.bounds.size.y.ceil());
    let shapes: Vec<String> = scene.shapes.iter().map(format_shape).collect();
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}" font-family="Helvetica, Arial, sans-serif">
<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="#ffffff"/>
{}
</svg>
"##,
        shapes.join("\n")
    )
}
