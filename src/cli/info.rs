//! The `info` subcommand.

use std::path::PathBuf;

use serde_json::json;

use crate::automaton::model::Model;
use crate::cli::error::Result;
use crate::cli::files::{self, print_line};
use crate::cli::path_error::with_path_context;
use crate::cli::read_messages::{format_flags, format_preview_row, print_diagnostics};
use crate::cli::status::strip_control_characters;
use crate::formatting::{format_integer, format_list, quote_excerpt};
use crate::io::input::FileKind;
use crate::io::model::import::import_model_text;
use crate::sample::options::ReadOptions;
use crate::view::model_summary::ModelSummary;
use crate::view::parse_report::ParseReportView;

/// Show how a sample is parsed, or summarise a model
#[derive(clap::Args)]
pub struct Arguments {
    /// A sample file or a model file
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read_options: ReadOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let input = files::read_input(&self.file)?;
        if self.read_options.format.is_none() && input.detect_kind() == FileKind::Model {
            let model = with_path_context(&self.file, import_model_text(&input.text()?))?.model;
            return print_line(if self.json {
                format_model_json(&model)
            } else {
                strip_control_characters(&format_model_text(&model))
            });
        }
        let (sample, report) = files::parse_sample_silently(&self.file, &input, &self.read_options, None)?;
        print_diagnostics(&report.diagnostics);
        let report = ParseReportView::new(&sample, report);
        print_line(if self.json {
            serde_json::to_string_pretty(&report)?
        } else {
            strip_control_characters(&format_sample_text(&report))
        })
    }
}

fn format_names(names: &[String]) -> String {
    format_list(names.iter().map(|name| quote_excerpt(name)))
}

fn format_sample_text(report: &ParseReportView) -> String {
    let mut lines =
        vec![report.sentence.clone(), format!("Total symbols: {}", format_integer(report.symbol_count))];
    for (title, names) in [
        ("Alphabet", &report.alphabet),
        ("Declared but unused", &report.unused_symbols),
        ("Columns", &report.columns),
        ("Sheets", &report.sheets),
        ("Classifiers", &report.classifiers),
    ] {
        if !names.is_empty() {
            lines.push(format!("{title}: {}", format_names(names)));
        }
    }
    lines.push("First strings:".into());
    lines.extend(report.preview.iter().map(|row| format!("  {}", format_preview_row(row, usize::MAX))));
    lines.join("\n")
}

fn format_model_text(model: &Model) -> String {
    let mut lines = vec![
        format!("Model: {}", ModelSummary::from_model(model)),
        format!("Alphabet: {}", format_names(model.alphabet.names())),
    ];
    let flags = model
        .alphabet
        .read_options()
        .map_or_else(String::new, |options| format_flags(&options.to_sparse_json()));
    lines.extend((!flags.is_empty()).then(|| format!("Samples are read with{flags}")));
    if let Some(provenance) = &model.provenance {
        let settings = provenance.settings.iter();
        let flags: String =
            settings.map(|(name, value)| format!(" --{name} {}", value.escape_debug())).collect();
        lines.push(format!(
            "Learned by pfalab {} with --learner {}{flags} --seed {}",
            provenance.engine, provenance.learner, provenance.seed
        ));
    }
    lines.join("\n")
}

fn format_model_json(model: &Model) -> String {
    let summary = ModelSummary::from_model(model);
    let fields = json!({
        "states": summary.state_count,
        "transitions": summary.transition_count,
        "deterministic": summary.is_deterministic,
        "members": summary.member_count,
        "alphabet": model.alphabet.names(),
        "splitting": model.alphabet.splitting(),
        "reading": model.alphabet.read_options().map(|options| options.to_sparse_json()),
        "held_out": model.held_out,
        "provenance": model.provenance,
    });
    format!("{fields:#}")
}
