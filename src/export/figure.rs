//! Exports a model's figure, in any format for drawings.

use crate::automaton::model::Model;
use crate::automaton::pfa::Smoothing;
use crate::export::dot::write_dot;
use crate::export::scene::Scene;
use crate::export::svg::write_svg;
use crate::export::tikz::write_tikz;
use crate::io::model::notice::ExportNotice;
use crate::view::figure::drawing::{FigureSource, choose_series_size};
use crate::view::figure::options::FigureOptions;
use crate::view::figure::types::Figure;
use crate::view::layout::geometry::Point;

/// The space for a figure that is not on a screen. At the width of a page's text, its type is about 7 points high.
pub(crate) const PAGE_VIEWPORT: Point = Point::new(760.0, 800.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum FigureFormat {
    Svg,
    Tikz,
    Dot,
}

/// Draws the compact automaton of `model` that `options` select, or its display automaton if it has none. Returns
/// the figure, and the notices of what it omits.
pub(crate) fn draw_model(model: &Model, mut options: FigureOptions) -> (Figure, Vec<ExportNotice>) {
    let mut automaton = model.mixture.display_automaton();
    if let Some(series) = &model.compact_series {
        // A single compact automaton is the model itself, so it is drawn at its own size.
        let max_states = options.max_states.unwrap_or_else(|| match model.mixture.members.len() {
            1 if series.find_size(automaton.state_count()).automaton.as_ref() == automaton => {
                automaton.state_count()
            }
            _ => choose_series_size(series, &model.alphabet, &options),
        });
        (automaton, options.max_states) = (&series.find_size(max_states).automaton, Some(max_states));
    }
    let figure = FigureSource::new(automaton, &model.alphabet).draw(&options);
    let mut notices = vec![ExportNotice::ProbabilitiesRounded {
        omits_smoothing: *automaton.smoothing() != Smoothing::None,
    }];
    if figure.hides_anything() {
        notices.push(ExportNotice::DiagramTruncated {
            visible_state_count: figure.states.len(),
            total_state_count: figure.total_state_count as u32,
            transition_coverage: figure.coverage,
        });
    }
    (figure, notices)
}

pub(crate) fn write_figure(
    figure: &Figure,
    format: FigureFormat,
    includes_key: bool,
    notices: &mut Vec<ExportNotice>,
) -> String {
    match format {
        FigureFormat::Svg => write_svg(&Scene::new(figure, includes_key)),
        FigureFormat::Tikz => write_tikz(&Scene::new(figure, includes_key), notices),
        FigureFormat::Dot => write_dot(figure, includes_key),
    }
}
