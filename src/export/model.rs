//! Exports a model in the requested format, with notices of what the format omits or changes.

use serde::{Deserialize, Serialize, Serializer};

use crate::Result;
use crate::automaton::model::Model;
use crate::export::dot::write_complete_dot;
use crate::export::figure::{FigureFormat, PAGE_VIEWPORT, draw_model, write_figure};
use crate::export::single_automaton::select_accurate_member;
use crate::export::table::{TableDialect, TableWriter};
use crate::io::model::explicit_model::ExplicitModel;
use crate::io::model::explicit_model::SymbolIds;
use crate::io::model::json::write_json;
use crate::io::model::notice::ExportNotice;
use crate::io::model::openfst::write_openfst;
use crate::io::model::pautomac::write_pautomac;
use crate::io::model::treba::write_treba;
use crate::sample::alphabet::Symbol;
use crate::view::figure::options::{FigureOptions, LabelMode};

/// A file format for exporting a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum ModelFormat {
    /// The native model file, which is the only format that stores a mixture.
    Json,
    /// The model format of the PAutomaC competition.
    Pautomac,
    /// treba's `.fsm` format.
    Treba,
    /// OpenFst's text format, with a symbol table.
    OpenFst,
    /// A diagram in Graphviz's DOT language.
    Dot,
    /// A diagram in a LaTeX document that uses TikZ.
    Tikz,
    /// A diagram as an SVG image.
    Svg,
}

/// Options of [`export_model`].
#[derive(Clone, Copy, Debug, Default)]
pub struct ExportOptions {
    /// Omits the smoothing from the formats that would otherwise expand it into arcs.
    pub unsmoothed: bool,
    /// The maximum number of states in a diagram. By default, it has as many as are readable on a page.
    pub max_states: Option<u32>,
    /// The fraction of all transitions that the edges of a diagram account for. By default, it has as many edges as
    /// are readable.
    pub coverage: Option<f64>,
    /// Labels a diagram with counts instead of probabilities, if the automaton has counts.
    pub shows_counts: bool,
    /// Adds a key to a diagram.
    pub includes_key: bool,
    /// Makes [`ModelFormat::Dot`] contain every state and arc, without a layout.
    pub is_complete: bool,
}

/// The result of [`export_model`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ExportedModel {
    /// The content of the exported file.
    pub text: String,
    /// The symbol table, for OpenFst and for any export that replaces symbol names with integers.
    pub symbols: Option<String>,
    /// What the export omitted or changed. JavaScript receives the notices as messages.
    #[serde(serialize_with = "serialize_messages")]
    #[cfg_attr(feature = "wasm", tsify(type = "string[]"))]
    pub notices: Vec<ExportNotice>,
}

fn serialize_messages<S: Serializer>(notices: &[ExportNotice], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(notices.iter().map(ToString::to_string))
}

/// Exports `model`. Only [`ModelFormat::Json`] stores a mixture. A diagram shows its display automaton, and the other
/// formats store its most accurate member.
///
/// # Errors
///
/// Returns an error if expanding the smoothing would produce too many arcs.
pub fn export_model(model: &Model, format: ModelFormat, options: ExportOptions) -> Result<ExportedModel> {
    let (mixture, mut notices) = (&model.mixture, Vec::new());
    let member = &mixture.members[mixture.display_index];
    if matches!(format, ModelFormat::Dot | ModelFormat::Tikz)
        && member.weight < 1.0
        && mixture.members.len() > 1
    {
        notices.push(ExportNotice::DisplayMemberOnly {
            label: member.label.clone(),
            weight: member.weight,
            weighted_member_count: mixture.weighted_member_count(),
        });
    }
    let select_member = |notices: &mut Vec<ExportNotice>| {
        let member_index = select_accurate_member(model, options.unsmoothed, notices);
        ExplicitModel::new(model, member_index, options.unsmoothed, notices)
    };
    let (text, symbols) = match format {
        ModelFormat::Json => (write_json(model), None),
        ModelFormat::Pautomac => {
            let explicit_model = select_member(&mut notices)?;
            let symbol_ids = explicit_model.assign_symbol_ids(&mut notices);
            (
                write_pautomac(&explicit_model, &symbol_ids.ids),
                format_symbol_table(&explicit_model, &symbol_ids),
            )
        }
        ModelFormat::Treba => {
            let explicit_model = select_member(&mut notices)?.with_single_initial_state(&mut notices);
            let symbol_ids = explicit_model.assign_symbol_ids(&mut notices);
            let symbol_table = format_symbol_table(&explicit_model, &symbol_ids);
            (write_treba(&explicit_model, symbol_ids), symbol_table)
        }
        ModelFormat::OpenFst => {
            let explicit_model = select_member(&mut notices)?.with_single_initial_state(&mut notices);
            let (text, symbol_table) = write_openfst(&explicit_model, &mut notices);
            (text, Some(symbol_table))
        }
        ModelFormat::Dot if options.is_complete => (write_complete_dot(model, &mut notices), None),
        ModelFormat::Dot => (export_figure(model, FigureFormat::Dot, options, &mut notices), None),
        ModelFormat::Tikz => (export_figure(model, FigureFormat::Tikz, options, &mut notices), None),
        ModelFormat::Svg => (export_figure(model, FigureFormat::Svg, options, &mut notices), None),
    };
    Ok(ExportedModel { text, symbols, notices })
}

fn export_figure(
    model: &Model,
    format: FigureFormat,
    options: ExportOptions,
    notices: &mut Vec<ExportNotice>,
) -> String {
    let figure_options = FigureOptions {
        viewport: PAGE_VIEWPORT,
        max_states: options.max_states.map(|max_states| max_states as usize),
        coverage: options.coverage,
        label_mode: if options.shows_counts { LabelMode::Counts } else { LabelMode::Probabilities },
        ..FigureOptions::default()
    };
    let (figure, figure_notices) = draw_model(model, figure_options);
    notices.extend(figure_notices);
    write_figure(&figure, format, options.includes_key, notices)
}

/// Formats each symbol's name and id as TSV, or returns `None` if the names are the ids.
fn format_symbol_table(model: &ExplicitModel, symbol_ids: &SymbolIds) -> Option<String> {
    if !symbol_ids.differs_from_names {
        return None;
    }
    let symbol_count = model.alphabet.names().len() + usize::from(model.has_unknown_symbol());
    let mut bytes = Vec::new();
    let mut table = TableWriter::new(&mut bytes, TableDialect::Tsv);
    for (symbol, id) in symbol_ids.ids[..symbol_count].iter().enumerate() {
        let name = model.alphabet.name(symbol as Symbol);
        table.write_row(&[name, &id.to_string()]).expect("writing to a Vec cannot fail");
    }
    Some(String::from_utf8(bytes).expect("symbol names are UTF-8"))
}
