//! `pfalab replay`

use std::path::Path;

use crate::cli::error::{CommandError, Result};
use crate::cli::files;
use crate::cli::output::Output;
use crate::cli::path_error::with_path_context;
use crate::cli::progress;
use crate::cli::status::print_status;
use crate::io::input::FileKind;
use crate::io::share::shared_run::SharedRun;
use crate::run::driver::Run;

/// Repeat the run of a link or a run file, and check that the result is the same
#[derive(clap::Args)]
pub struct Arguments {
    /// A link, a file that contains a link, or a run file
    link: String,
    #[command(flatten)]
    output: Output,
    /// Write the run's sample instead of repeating the run
    #[arg(long)]
    sample: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let shared_run = self.read_shared_run()?;
        if self.sample {
            let (text, options) = shared_run.sample.to_text()?;
            if let (Some(window), Some(stride)) = (options.window, options.stride) {
                print_status(format!(
                    "note: The run split these strings with --window {window} --stride {stride}"
                ));
            }
            let needs_format = options.format.is_some();
            return self.output.write(if needs_format {
                shared_run.sample.corpus().to_self_describing_text()?
            } else {
                text
            });
        }
        if let Some(seconds) = shared_run.estimate_long_run_seconds() {
            print_status(format!(
                "note: This run needs about {seconds} seconds of CPU time, summed over all cores."
            ));
        }
        progress::run_interruptibly(Run::start(shared_run.corpus(), &shared_run.recipe)?, |model, run| {
            self.output.write_model(&model)?;
            let reproduction = shared_run.check_reproduction(&model);
            match reproduction.is_exact {
                _ if !run.is_finished() => {}
                Some(false) => {
                    return Err(CommandError::DigestMismatch { explanation: reproduction.text }.into());
                }
                _ => print_status(reproduction.text),
            }
            Ok(())
        })
    }

    fn read_shared_run(&self) -> Result<SharedRun> {
        let path = Path::new(&self.link);
        if !path.exists() && (SharedRun::is_link(&self.link) || self.link.contains("://")) {
            return Ok(SharedRun::from_link(&self.link)?);
        }
        let input = files::read_input(path)?;
        let text = with_path_context(path, input.text())?;
        let shared_run = match input.detect_kind() {
            FileKind::Run => SharedRun::from_run_file(&text),
            // The link parser also accepts a link that a mail program has wrapped, and reports any other text.
            _ => SharedRun::from_link(&text),
        };
        with_path_context(path, shared_run)
    }
}
