//! `pfalab score`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressFinish};

use crate::cli::error::{CommandError, Result};
use crate::cli::files;
use crate::cli::output::{Output, OutputPath};
use crate::cli::path_error::with_path_context;
use crate::cli::predict::print_unknown_symbols;
use crate::cli::status::print_status;
use crate::evaluation::classification::{BaseRate, ClassificationMetrics, LabelRule};
use crate::evaluation::pautomac::PautomacScore;
use crate::evaluation::scorer::Scorer;
use crate::evaluation::scores::{ScoreOptions, ScoreSummary, Scores};
use crate::evaluation::threshold::{DEFAULT_FALSE_ALARM_RATE, Threshold, ThresholdBasis};
use crate::export::table::{TableDialect, TableWriter, write_scores};
use crate::formatting::{format_integer, pluralize, quote_excerpt};
use crate::inference::predictor::Predictor;
use crate::io::model::pautomac::read_solution;
use crate::sample::options::ReadOptions;

const PROGRESS_STEP_COUNT: u64 = 1000;

/// Score each string of a sample, and flag the anomalies
#[derive(clap::Args)]
pub struct Arguments {
    /// A model file from PFA Lab, PAutomaC, treba or FlexFringe
    model: PathBuf,
    /// The strings to score; they are split into symbols like the model's training sample
    sample: PathBuf,
    /// Print the PAutomaC score for this solution file; the rows are then written only to --output
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    /// The expected fraction of normal strings that are flagged
    #[arg(long = "false-alarms", value_name = "RATE", default_value_t = DEFAULT_FALSE_ALARM_RATE)]
    false_alarm_rate: f64,
    /// Treat the strings as the model's training sample, and flag the highest-scoring fraction given by --false-alarms
    #[arg(long)]
    training: bool,
    /// Treat the strings as unfinished, and omit their stop probabilities
    #[arg(long, conflicts_with = "solution")]
    prefixes: bool,
    /// The label of normal strings, for precision and recall (default: a label such as 0, normal or false)
    #[arg(long = "normal", value_name = "LABEL")]
    normal_label: Option<String>,
    /// Also report precision for this fraction of anomalous strings, such as 0.03; the curve then uses it too
    #[arg(long, value_name = "RATE")]
    base_rate: Option<f64>,
    /// Write the precision-recall curve to this file, as CSV
    #[arg(long, value_name = "FILE")]
    curve: Option<OutputPath>,
    /// Write CSV for spreadsheets (default: TSV, unless --output ends in .csv)
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    read_options: ReadOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let options =
            ScoreOptions { false_alarms: self.false_alarm_rate, prefixes: self.prefixes }.validate()?;
        let base_rate = self.base_rate.map(BaseRate::new).transpose()?;
        let model = files::read_model(&self.model)?;
        let sample = files::read_sample(&self.sample, &self.read_options, Some(&model.alphabet))?;
        let read_solution_file =
            |path: &Path| with_path_context(path, read_solution(&files::read_bytes(path)?));
        let solution = self.solution.as_deref().map(read_solution_file).transpose()?;
        let label_rule = LabelRule::from_sample(&sample, self.normal_label.as_deref())?;
        if label_rule.is_none() && self.curve.is_some() {
            return Err(CommandError::MissingLabels.into());
        }

        let mut scorer = Scorer::new(&model, Arc::new(Predictor::new(&model.mixture)), sample.into())
            .with_training_sample(self.training);
        let progress_bar = ProgressBar::new(PROGRESS_STEP_COUNT).with_finish(ProgressFinish::AndClear);
        while let progress @ ..1.0 = scorer.score_batch() {
            progress_bar.set_position((progress * PROGRESS_STEP_COUNT as f64) as u64);
        }
        drop(progress_bar);
        let scores = Scores::from_scorer(scorer, options)?;
        let pautomac_score = solution.map(|solution| scores.compute_pautomac_score(&solution)).transpose()?;
        if pautomac_score.is_none() || self.output.path().is_some() {
            self.write_rows(&scores)?;
        }
        print_summary(&scores.summarize());
        if let Some(rule) = label_rule {
            self.report_metrics(&scores, &rule, base_rate)?;
        } else if let Some((base_rate, rate)) = base_rate.zip(self.base_rate) {
            let precision = base_rate.compute_precision(1.0, self.false_alarm_rate);
            print_status(format!(
                "At a base rate of {rate}: precision at most {precision:.4}. The sample has no labels, so this assumes \
                 that every anomaly is flagged."
            ));
        }
        let Some(PautomacScore { score, floor, gap, excess }) = pautomac_score else { return Ok(()) };
        print_status(format!("The PAutomaC score is {score:.6}; the true model's score is {floor:.6}."));
        files::print_line(format!("score\tfloor\tgap\texcess\n{score:?}\t{floor:?}\t{gap:?}\t{excess:?}"))
    }

    fn write_rows(&self, scores: &Scores) -> Result<()> {
        let extension = self.output.path().and_then(Path::extension);
        let is_csv = self.csv || extension.is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
        let dialect = if is_csv { TableDialect::Csv } else { TableDialect::Tsv };
        self.output.write_with(|writer| {
            Ok(write_scores(scores, 0..scores.rows().len(), &mut TableWriter::new(writer, dialect))?)
        })
    }

    fn report_metrics(&self, scores: &Scores, rule: &LabelRule, base_rate: Option<BaseRate>) -> Result<()> {
        let mut metrics = scores.compute_metrics(rule, None)?;
        let ClassificationMetrics { precision, recall, f1, average_precision, .. } = metrics;
        let (column, normal_value) = (quote_excerpt(&rule.column), quote_excerpt(&rule.normal_value));
        print_status(format!(
            "With {column} = {normal_value} as normal: precision {precision:.4}, recall {recall:.4}, F1 {f1:.4}, \
             average precision {average_precision:.4}."
        ));
        if base_rate.is_some() {
            metrics = scores.compute_metrics(rule, base_rate)?;
            let ClassificationMetrics { base_rate, precision, recall, f1, false_alarm_rate, .. } = metrics;
            print_status(format!(
                "At a base rate of {base_rate}: precision {precision:.4}, recall {recall:.4}, F1 {f1:.4}, with a \
                 measured false-alarm rate of {false_alarm_rate:.4}."
            ));
        }
        let Some(curve_output) = &self.curve else { return Ok(()) };
        curve_output.write_with(|writer| {
            let mut table = TableWriter::new(writer, TableDialect::PlainCsv);
            table.write_row(&["anomaly_score", "precision", "recall"])?;
            for point in &metrics.curve {
                table.write_number(point.score)?.write_number(point.precision)?.write_number(point.recall)?;
                table.end_row()?;
            }
            Ok(())
        })
    }
}

fn print_summary(summary: &ScoreSummary) {
    print_unknown_symbols(&summary.unknown_names);
    if summary.impossible_count > 0.0 {
        let strings = pluralize(summary.impossible_count as u64, "string");
        print_status(format!("note: The model assigns probability 0 to {strings}."));
    }
    print_status(format!(
        "{:.4} bits per symbol; perplexity {:.4}.",
        summary.bits_per_symbol, summary.perplexity
    ));
    let Threshold { score, false_alarm_rate, basis } = &summary.threshold;
    let rate_name = match basis {
        ThresholdBasis::TrainingRanks => "flagged fraction",
        ThresholdBasis::NormalStrings { .. } => "false-alarm rate",
    };
    print_status(format!(
        "Flagged {} of {} with an anomaly score above {score:.2}, for a {rate_name} of {false_alarm_rate}. {basis}",
        format_integer(summary.flagged_count as u64),
        pluralize(summary.string_count as u64, "string"),
    ));
}
