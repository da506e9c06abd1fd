//! Executes a run in a terminal, with a progress bar, status messages and Ctrl-C handling.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::automaton::model::Model;
use crate::cli::error::{CommandError, Result};
use crate::cli::interrupt::{defer_first_interrupt, is_interrupted};
use crate::cli::status::print_status;
use crate::learn::core::event::RunEvent;
use crate::run::driver::Run;

const PROGRESS_BAR_LENGTH: u64 = 1000;

/// Executes `run` until it finishes, or until the end of the round in which Ctrl-C is pressed. Then it passes the
/// best model to `save_model`.
pub fn run_interruptibly(mut run: Run, save_model: impl FnOnce(Model, &Run) -> Result<()>) -> Result<()> {
    let bar = create_progress_bar();
    let (mut has_model, mut phase) = (false, String::new());
    loop {
        for event in run.take_events() {
            match event {
                RunEvent::Phase { text } if text != phase => {
                    bar.suspend(|| print_status(&text));
                    phase = text;
                }
                RunEvent::Notice { text } => bar.suspend(|| print_status(text)),
                RunEvent::Search { setting, chosen, settled: true, .. } => {
                    bar.suspend(|| print_status(format!("Chose --{setting} {chosen}")))
                }
                _ => {}
            }
        }
        bar.set_position((run.progress() * PROGRESS_BAR_LENGTH as f64) as u64);
        if run.is_finished() || is_interrupted() {
            break;
        }
        // Ctrl-C terminates the process immediately while there is no model to save.
        if !has_model && run.model().is_some() {
            has_model = true;
            defer_first_interrupt()?;
        }
        run.step()?;
    }
    bar.finish_and_clear();
    save_model(run.require_model()?, &run)?;
    match run.recipe().stop_after {
        Some(round_count) if !run.is_finished() => Err(CommandError::Interrupted { round_count }.into()),
        _ => Ok(()),
    }
}

/// Executes `run` to the end with a progress bar. Ctrl-C terminates the process.
pub fn run_to_completion(mut run: Run) -> crate::Result<Model> {
    let bar = create_progress_bar();
    while !run.is_finished() {
        run.step()?;
        bar.set_position((run.progress() * PROGRESS_BAR_LENGTH as f64) as u64);
    }
    bar.finish_and_clear();
    run.finish()
}

/// The bar is hidden unless standard error is a terminal.
fn create_progress_bar() -> ProgressBar {
    let write_hint = |_: &indicatif::ProgressState, writer: &mut dyn std::fmt::Write| {
        if is_interrupted() {
            let _ = writer.write_str("finishing this round; press Ctrl-C again to quit");
        }
    };
    let style = ProgressStyle::with_template("{bar:32} {percent:>3}% {elapsed} {hint}")
        .expect("the template is valid");
    let bar = ProgressBar::new(PROGRESS_BAR_LENGTH).with_style(style.with_key("hint", write_hint));
    let bar = bar.with_finish(indicatif::ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar
}
