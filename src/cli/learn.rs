//! `pfalab learn`

use std::path::PathBuf;

use crate::cli::error::Result;
use crate::cli::files;
use crate::cli::output::Output;
use crate::cli::progress;
use crate::cli::recipe::RecipeFlags;
use crate::cli::status::print_status;
use crate::run::driver::Run;
use crate::sample::options::ReadOptions;
use crate::view::model_summary::ModelSummary;

/// Learn a model from a sample
#[derive(clap::Args)]
pub struct Arguments {
    /// A file of strings, in any of the sample formats
    sample: PathBuf,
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
        let corpus = files::read_sample(&self.sample, &self.read_options, None)?.corpus();
        progress::run_interruptibly(Run::start(corpus, &recipe)?, |model, _| {
            print_status(format!("Learned {}.", ModelSummary::from_model(&model)));
            self.output.write_model(&model)
        })
    }
}
