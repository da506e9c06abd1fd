//! `pfalab mix`

use std::path::PathBuf;

use crate::analysis::mixing::mix_models;
use crate::cli::error::Result;
use crate::cli::files;
use crate::cli::output::Output;
use crate::cli::status::print_status;
use crate::sample::alphabet::Alphabet;
use crate::sample::options::ReadOptions;
use crate::view::model_summary::ModelSummary;

/// Combine independently learned models, with weights fitted on held-out strings
#[derive(clap::Args)]
pub struct Arguments {
    /// Model files from PFA Lab, PAutomaC, treba or FlexFringe. Their alphabets may differ
    #[arg(required = true)]
    models: Vec<PathBuf>,
    /// Strings that none of the models was learned from
    #[arg(long, value_name = "SAMPLE")]
    held_out: PathBuf,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    read_options: ReadOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let models = self.models.iter().map(|path| files::read_model(path)).collect::<Result<Vec<_>>>()?;
        let alphabet = Alphabet::union(models.iter().map(|model| &model.alphabet))?;
        let mixed_model =
            mix_models(&models, &files::read_sample(&self.held_out, &self.read_options, Some(&alphabet))?)?;
        for (path, (weight, bits)) in self.models.iter().zip(&mixed_model.components) {
            print_status(format!("{}: weight {weight:.4}, {bits:.4} bits per symbol", path.display()));
        }
        print_status(format!(
            "Mixed {}. The weights were fitted on the same held-out strings.",
            ModelSummary::from_model(&mixed_model.model)
        ));
        self.output.write_model(&mixed_model.model)
    }
}
