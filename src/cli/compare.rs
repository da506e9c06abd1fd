//! `pfalab compare`

use std::io;
use std::path::PathBuf;
use std::time::Instant;

use crate::analysis::contrasts::Contrast;
use crate::analysis::learner_comparison::LearnerComparison;
use crate::analysis::two_sample_test::DEFAULT_PERMUTATION_COUNT;
use crate::analysis::two_sample_test::TwoSampleTest;
use crate::analysis::two_sample_test::run_two_sample_test;
use crate::cli::error::{CommandError, Result};
use crate::cli::files;
use crate::cli::output::{Output, OutputDirectory};
use crate::cli::progress;
use crate::cli::status::print_status;
use crate::evaluation::distance::Accuracy;
use crate::evaluation::distance::Distances;
use crate::evaluation::distance::compute_distances;
use crate::export::table::TableDialect;
use crate::export::table::TableWriter;
use crate::io::input::{FileKind, InputFile};
use crate::learn::core::learner::Learner;
use crate::learn::registry::find_learner;
use crate::run::config::Recipe;
use crate::run::driver::Run;
use crate::sample::options::ReadOptions;
use crate::sample::table::Sample;

/// Compare the learners on one sample, two models, or two samples
#[derive(clap::Args)]
pub struct Arguments {
    /// A sample or a model
    first: PathBuf,
    /// A second file of the same kind. If it is omitted, the learners are compared on the sample
    second: Option<PathBuf>,
    /// The learners to compare (default: ten general-purpose learners)
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',', conflicts_with = "second")]
    learners: Vec<String>,
    /// The directory in which to write each learner's model
    #[arg(long, value_name = "DIRECTORY", conflicts_with = "second")]
    models: Option<OutputDirectory>,
    /// For two samples: the number of random reassignments of their strings
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PERMUTATION_COUNT, value_parser = clap::value_parser!(u32).range(1..))]
    permutations: u32,
    /// The seed of the split, the estimates or the permutations
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// For two files: print JSON, in which an infinite number is null
    #[arg(long, requires = "second")]
    json: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    read_options: ReadOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let is_model =
            |input: &InputFile| self.read_options.format.is_none() && input.detect_kind() == FileKind::Model;
        let first = files::read_input(&self.first)?;
        let Some(second_path) = &self.second else {
            if is_model(&first) {
                return Err(CommandError::MissingSecondModel.into());
            }
            return self.compare_learners(&files::parse_sample(
                &self.first,
                &first,
                &self.read_options,
                None,
            )?);
        };
        let second = files::read_input(second_path)?;
        match (is_model(&first), is_model(&second)) {
            (true, true) => {
                let models =
                    (files::parse_model(&self.first, &first)?, files::parse_model(second_path, &second)?);
                let distances = compute_distances(&models.0, &models.1, self.seed)?;
                self.write_report(&distances, &distances.notices, write_distances)
            }
            (false, false) => {
                let first = files::parse_sample(&self.first, &first, &self.read_options, None)?;
                let second =
                    files::parse_sample(second_path, &second, &self.read_options, Some(&first.alphabet))?;
                let test = run_two_sample_test(&first, &second, self.permutations, self.seed)?;
                print_status(&test.conclusion);
                self.write_report(&test, &test.notices, write_two_sample_test)
            }
            _ => Err(CommandError::MismatchedInputs.into()),
        }
    }

    fn write_report<T: serde::Serialize>(
        &self,
        result: &T,
        notices: &[String],
        write: fn(&T, &mut TableWriter) -> io::Result<()>,
    ) -> Result<()> {
        notices.iter().for_each(|notice| print_status(format!("note: {notice}")));
        self.output.write_with(|writer| match self.json {
            true => Ok(writeln!(writer, "{}", serde_json::to_string_pretty(result)?)?),
            false => Ok(write(result, &mut TableWriter::new(writer, TableDialect::Tsv))?),
        })
    }

    fn compare_learners(&self, sample: &Sample) -> Result<()> {
        let learners: Vec<&Learner> = match &self.learners[..] {
            [] => LearnerComparison::list_default_learners().collect(),
            names => names.iter().map(|name| find_learner(name)).collect::<crate::Result<_>>()?,
        };
        let file_names = learners.iter().map(|learner| format!("{}.json", learner.name));
        let model_outputs =
            self.models.as_ref().map(|directory| directory.reserve_files(file_names)).transpose()?;
        let (comparison, mut rows) = (LearnerComparison::new(&sample.corpus(), self.seed)?, Vec::new());
        print_status(comparison.describe_split());
        for (index, Learner { name, .. }) in learners.into_iter().enumerate() {
            print_status(format!("Running {name}"));
            let (recipe, start_time) = (Recipe { seed: self.seed, ..Recipe::new(name) }, Instant::now());
            match Run::start(comparison.training.clone(), &recipe).and_then(progress::run_to_completion) {
                Ok(model) => {
                    let seconds = start_time.elapsed().as_secs_f64();
                    rows.push((name, comparison.evaluate_model(&model), seconds));
                    if let Some(outputs) = &model_outputs {
                        outputs[index].write_model(&model)?;
                    }
                }
                Err(error) => print_status(format!("note: {name} was skipped: {error}")),
            }
        }
        if rows.is_empty() {
            return Err(CommandError::AllLearnersFailed.into());
        }
        rows.sort_by(|left, right| left.1.held_out_bits.total_cmp(&right.1.held_out_bits));
        self.output.write_with(|writer| {
            let mut table = TableWriter::new(writer, TableDialect::Tsv);
            table.write_row(&[
                "learner",
                "held_out_bits_per_symbol",
                "held_out_perplexity",
                "automata",
                "states",
                "arcs",
                "seconds",
            ])?;
            for (name, score, seconds) in &rows {
                table
                    .write_raw(name)?
                    .write_number(score.held_out_bits)?
                    .write_number(score.perplexity)?
                    .write_raw(score.automata)?;
                table
                    .write_raw(score.states)?
                    .write_raw(score.arcs)?
                    .write_raw(format_args!("{seconds:.3}"))?
                    .end_row()?;
            }
            Ok(())
        })
    }
}

fn write_distances(distances: &Distances, table: &mut TableWriter) -> io::Result<()> {
    let Distances { kl, reverse_kl, l2, l_infinity, differences, .. } = distances;
    table.write_row(&["distance", "value", "accuracy"])?;
    for (name, distance) in [("kl", kl), ("reverse_kl", reverse_kl), ("l2", l2), ("l_infinity", l_infinity)] {
        let accuracy = match distance.accuracy {
            Accuracy::Exact => "exact".into(),
            Accuracy::Bounded { upper_bound } => format!("lower bound; at most {upper_bound:.3e}"),
            Accuracy::Estimated { standard_error, string_count, truncated_count } => {
                let truncation_note = if truncated_count > 0 {
                    format!(", {truncated_count} of them truncated")
                } else {
                    String::new()
                };
                format!(
                    "estimate; standard error {standard_error:.2e}, from {string_count} strings{truncation_note}"
                )
            }
        };
        table.write_raw(name)?.write_number(distance.value)?.write_raw(accuracy)?.end_row()?;
    }
    table.end_row()?;
    table.write_row(&["string", "first_probability", "second_probability"])?;
    differences.iter().try_for_each(|difference| {
        table
            .write_text(&difference.string)?
            .write_number(difference.first)?
            .write_number(difference.second)?
            .end_row()
    })
}

fn write_two_sample_test(test: &TwoSampleTest, table: &mut TableWriter) -> io::Result<()> {
    table.write_row(&["p_value", "log_bayes_factor", "permutations", "states"])?;
    table
        .write_number(test.p_value)?
        .write_number(test.statistic)?
        .write_raw(test.null_statistics.len())?
        .write_raw(test.state_count)?
        .end_row()?;
    for (heading, contrasts) in [
        ("string", &test.string_contrasts),
        ("step", &test.event_contrasts),
        ("affix", &test.affix_contrasts),
    ] {
        table.end_row()?;
        table.write_row(&[heading, "first_count", "first_total", "second_count", "second_total"])?;
        for Contrast { label, counts, totals } in contrasts {
            table
                .write_text(label)?
                .write_raw(counts[0])?
                .write_raw(totals[0])?
                .write_raw(counts[1])?
                .write_raw(totals[1])?
                .end_row()?;
        }
    }
    Ok(())
}
