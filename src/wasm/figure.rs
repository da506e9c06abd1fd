//! The figure of a model's display automaton.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::export::figure::{FigureFormat, write_figure};
use crate::export::model::ExportedModel;
use crate::view::figure::drawing::{FigureSource, choose_series_size};
use crate::view::figure::options::FigureOptions;
use crate::view::figure::types::Figure;
use crate::view::graph::query::{GraphQuery, GraphResponse};
use crate::wasm::interop::{JsResult, to_js};
use crate::wasm::model::ModelHandle;

impl ModelHandle {
    /// The edges and the state names of the display automaton.
    pub(crate) fn figure_source(&self) -> &FigureSource {
        self.figure_source
            .get_or_init(|| FigureSource::new(self.model.mixture.display_automaton(), &self.model.alphabet))
    }
}

#[wasm_bindgen]
impl ModelHandle {
    #[wasm_bindgen(js_name = drawFigure)]
    pub fn draw_figure(&self, options: Ts<FigureOptions>) -> JsResult<Ts<Figure>> {
        to_js(&self.figure_source().draw(&options.to_rust()?))
    }

    /// Exports the figure that `drawFigure` returns for the same `options`.
    #[wasm_bindgen(js_name = exportFigure)]
    pub fn export_figure(
        &self,
        options: Ts<FigureOptions>,
        format: Ts<FigureFormat>,
        includes_key: bool,
    ) -> JsResult<Ts<ExportedModel>> {
        let (figure, mut notices) = (self.figure_source().draw(&options.to_rust()?), Vec::new());
        let text = write_figure(&figure, format.to_rust()?, includes_key, &mut notices);
        to_js(&ExportedModel { text, symbols: None, notices })
    }

    /// Returns the state count of the compact automaton to draw by default, or `undefined` if the model has none.
    #[wasm_bindgen(js_name = chooseFigureSize)]
    pub fn choose_figure_size(&self, options: Ts<FigureOptions>) -> JsResult<Option<usize>> {
        let options = options.to_rust()?;
        Ok(self
            .model
            .compact_series
            .as_ref()
            .map(|series| choose_series_size(series, &self.model.alphabet, &options)))
    }

    /// Runs `query` with the state names of the figure that has `options`.
    #[wasm_bindgen(js_name = queryFigure)]
    pub fn query_figure(
        &self,
        query: Ts<GraphQuery>,
        options: Ts<FigureOptions>,
    ) -> JsResult<Ts<GraphResponse>> {
        to_js(&self.figure_source().query(
            self.model.mixture.display_automaton(),
            &query.to_rust()?,
            &options.to_rust()?,
        ))
    }
}
