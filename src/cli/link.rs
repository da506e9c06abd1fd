//! `pfalab link`

use std::path::PathBuf;

use cpu_time::ProcessTime;

use crate::cli::error::{CommandError, Result};
use crate::cli::files;
use crate::cli::output::Output;
use crate::cli::progress;
use crate::cli::recipe::RecipeFlags;
use crate::cli::status::print_status;
use crate::error::Error;
use crate::error::share::ShareError;
use crate::formatting::format_integer;
use crate::io::share::link::LOCAL_APP_URL;
use crate::io::share::link::MAX_PORTABLE_LINK_LENGTH;
use crate::io::share::shared_run::SharedRun;
use crate::run::driver::Run;
use crate::sample::options::ReadOptions;

/// Learn a model, and print a link that repeats the run in the app and verifies its result
#[derive(clap::Args)]
pub struct Arguments {
    /// A file of strings, in any of the sample formats. The link contains its strings
    sample: PathBuf,
    /// The URL of the app
    #[arg(long, value_name = "URL", default_value = LOCAL_APP_URL)]
    base: String,
    /// Write a run file instead of a link. A run file can contain a sample of any size
    #[arg(long, conflicts_with = "base")]
    run_file: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    recipe: RecipeFlags,
    #[command(flatten)]
    read_options: ReadOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let recipe = self.recipe.to_recipe()?;
        let shared_run =
            SharedRun::new(files::read_sample(&self.sample, &self.read_options, None)?.corpus(), &recipe)?;
        // Reject a sample that is too large for a link before spending time on the run.
        if !self.run_file {
            self.create_link(&shared_run)?;
        }
        let start_time = ProcessTime::now();
        progress::run_interruptibly(Run::start(shared_run.sample.corpus(), &recipe)?, |model, run| {
            let shared_run = SharedRun { recipe: run.recipe(), ..shared_run }
                .with_result(&model)
                .with_cpu_time(start_time.elapsed().as_secs_f64());
            if self.run_file {
                return self.output.write(shared_run.to_run_file()?);
            }
            let link = self.create_link(&shared_run)?;
            if link.len() > MAX_PORTABLE_LINK_LENGTH {
                let (length, max_length) =
                    (format_integer(link.len() as u64), format_integer(MAX_PORTABLE_LINK_LENGTH as u64));
                print_status(format!(
                    "note: The link has {length} characters, and some mail and chat programs truncate links after {max_length}. Use --run-file to write a file instead."
                ));
            }
            self.output.write(link + "\n")
        })
    }

    fn create_link(&self, shared_run: &SharedRun) -> Result<String> {
        shared_run.to_link(&self.base).map_err(|error| match error {
            Error::Share(cause @ ShareError::TooLargeForLink { .. }) => {
                CommandError::RunFileRequired(cause).into()
            }
            error => error.into(),
        })
    }
}
