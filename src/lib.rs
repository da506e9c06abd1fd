//! Learn probabilistic finite automata from strings by state merging, variable-length n-grams, Baum-Welch or
//! collapsed Gibbs sampling. Every learner produces the same [`automaton::Model`] type.
//!
//! # Learn, score, generate and export
//!
//! ```
//! use pfalab::format::{self, ExportOptions, ModelFormat};
//! use pfalab::query::{Generator, Predictor, ScoreOptions, Scores};
//! use pfalab::run::{Recipe, Run};
//! use pfalab::sample::{ReadOptions, Sample};
//!
//! let sample = Sample::parse("string,count\nopen close,600\nopen read close,300\nopen read read close,150")?;
//! let model = Run::start(sample.corpus(), &Recipe::new("bayes-merge"))?.finish()?;
//!
//! let traces = b"open read close\nread open";
//! let (traces, _) = Sample::read_for(traces, &ReadOptions::default(), &model.alphabet)?;
//! let scores = Scores::of(&model, traces, ScoreOptions::default())?;
//! assert!(!scores.rows()[0].anomaly && scores.rows()[1].anomaly);
//!
//! let predictor = Predictor::new(&model.mixture);
//! let generated = Generator::new(&predictor, &[], 100, 1)?.generate_string();
//! assert!(model.alphabet.format_string(&generated.symbols).starts_with("open"));
//!
//! assert!(format::export_model(&model, ModelFormat::Dot, ExportOptions::default())?.text.contains("digraph"));
//! assert_eq!(format::read_model(format::write_json(&model).as_bytes())?, model);
//! # Ok::<(), pfalab::Error>(())
//! ```
//!
//! The result of a [`run::Run`] depends only on the sample and the [`run::Recipe`]. It does not depend on the
//! machine or on the number of threads.
//!
//! # Features
//!
//! | Feature | What it adds |
//! |---|---|
//! | `cli` (default) | The `pfalab` command. Libraries can disable it with `default-features = false`. |
//! | `wasm` | The WebAssembly bindings that the page and the npm package use. |

#![deny(missing_docs)]
#![warn(clippy::missing_errors_doc)]
// The conversion traits of wasm-bindgen make internal types reachable.
#![cfg_attr(not(feature = "wasm"), warn(unnameable_types))]
// The command and the page each use a part of the internal code; lint with both features enabled.
#![cfg_attr(not(all(feature = "cli", feature = "wasm")), allow(dead_code))]

mod analysis;
pub mod automaton;
#[cfg(feature = "cli")]
mod cli;
pub mod error;
mod evaluation;
mod examples;
mod export;
mod formatting;
mod inference;
mod io;
mod learn;
mod random;
pub mod run;
pub mod sample;
#[cfg(test)]
mod tests;
mod view;
#[cfg(feature = "wasm")]
mod wasm;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::command::main as run_command;
pub use error::{Error, Result};

/// Reading and writing model files.
pub mod format {
    pub use crate::export::model::{ExportOptions, ExportedModel, ModelFormat, export_model};
    pub use crate::io::model::import::read_model;
    pub use crate::io::model::json::write_json;
    pub use crate::io::model::notice::ExportNotice;
}

/// Scores, anomalies, predictions and random strings from a model.
pub mod query {
    pub use crate::evaluation::count_deviation::CountDeviation;
    pub use crate::evaluation::scores::{AnomalyLocation, RowScore, ScoreOptions, ScoreSummary, Scores};
    pub use crate::evaluation::threshold::{Threshold, ThresholdBasis};
    pub use crate::inference::generation::{GeneratedString, Generator};
    pub use crate::inference::prediction::{EventKind, NextEvent};
    pub use crate::inference::predictor::{MixtureState, Predictor};
}

/// Links and run files, which repeat a run elsewhere.
pub mod share {
    pub use crate::io::share::digest::compute_model_digest;
    pub use crate::io::share::reproduction::{Reproduction, Verdict};
    pub use crate::io::share::shared_run::SharedRun;
}

/// Runs the manual's Rust example as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/api.md")]
struct Manual;
