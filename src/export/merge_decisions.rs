//! Export of the decisions of a merging run as a CSV or LaTeX table.

use crate::Result;
use crate::export::table::{TableDialect, TableWriter};
use crate::export::tex::escape_tex;
use crate::view::merge_replay::replay::{DecisionKind, MergeReplay};
use crate::view::merge_replay::report::{MergeTrial, StepReport};

/// A run with at most this many steps has one row for each test. A longer run has one row for each step.
const MAX_DETAILED_STEPS: u32 = 200;
const CSV_COLUMNS: [&str; 10] =
    ["step", "blue", "strings", "red", "statistic", "value", "limit", "working", "verdict", "decision"];

/// Calls `visit_row` with each test. The step's decision is passed with its last test, and is empty for the
/// others. A step without tests has one row.
fn for_each_row(
    replay: &mut MergeReplay,
    mut visit_row: impl FnMut(&StepReport, Option<&MergeTrial>, &str),
) -> Result<()> {
    let max_trial_count = if replay.step_count() <= MAX_DETAILED_STEPS { usize::MAX } else { 1 };
    for step in 1..=replay.step_count() {
        let report = replay.report_step_with_limit(step, max_trial_count)?;
        let mut decision = match (&report.red, report.kind) {
            (Some(red), _) => format!("merge into {}", red.label),
            (None, DecisionKind::Withdraw) => "withdraw".into(),
            (None, _) => "promote".into(),
        };
        decision += if report.rare_threshold.is_some() { " (rare)" } else { "" };
        decision += if report.overruled { " (overruled)" } else { "" };
        for trial in report.trials.iter().rev().skip(1).rev() {
            visit_row(&report, Some(trial), "");
        }
        visit_row(&report, report.trials.last(), &decision);
    }
    Ok(())
}

fn format_outcome(trial: &MergeTrial) -> &'static str {
    if trial.passed { "pass" } else { "reject" }
}

/// Returns the decisions as CSV, with a header row.
pub fn export_decisions_csv(replay: &mut MergeReplay) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut table = TableWriter::new(&mut bytes, TableDialect::Csv);
    let mut write_row = |cells: &[&str]| table.write_row(cells).expect("writing to a Vec cannot fail");
    write_row(&CSV_COLUMNS);
    for_each_row(replay, |report, trial, decision| {
        let test_cells = trial.map_or_else(Default::default, |trial| {
            let (statistic, red) = (&trial.statistic, trial.red.label.clone());
            let [value, limit] = [statistic.value, statistic.limit].map(|number| format!("{number:?}"));
            [red, statistic.name.into(), value, limit, format_derivation(trial), format_outcome(trial).into()]
        });
        let step_cells = [report.step.to_string(), report.blue.label.clone(), report.visit_count.to_string()];
        write_row(
            &step_cells.iter().chain(&test_cells).map(String::as_str).chain([decision]).collect::<Vec<_>>(),
        );
    })?;
    Ok(bytes)
}

/// Returns the trial's derivation, followed by the two relative frequencies if it compared any.
fn format_derivation(trial: &MergeTrial) -> String {
    match trial.comparisons.first().and_then(|first| first.red.fraction.zip(first.blue.fraction)) {
        Some((red, blue)) => format!("{}: {}/{} and {}/{}", trial.derivation, red.0, red.1, blue.0, blue.1),
        None => trial.derivation.clone(),
    }
}

/// Returns the decisions as a `longtable` environment, for a document that loads the `longtable` package.
pub fn export_decisions_latex(replay: &mut MergeReplay) -> Result<String> {
    let (mut rows, mut statistic_names) = (String::new(), None);
    for_each_row(replay, |report, trial, decision| {
        let test_cells = trial.map_or("& & & &".into(), |trial| {
            let (statistic, red) = (&trial.statistic, escape_tex(&trial.red.label));
            statistic_names.get_or_insert([statistic.name, statistic.limit_name]);
            let [value, limit] = [statistic.value, statistic.limit].map(format_tex_number);
            format!(
                "{red} & {} & {value} & {limit} & {}",
                escape_tex(&format_derivation(trial)),
                format_outcome(trial)
            )
        });
        rows += &format!(
            "{} & {} & {test_cells} & {} \\\\\n",
            report.step,
            escape_tex(&report.blue.label),
            escape_tex(decision)
        );
    })?;
    let [value, limit] = statistic_names.unwrap_or(["value", "limit"]).map(escape_tex);
    Ok(format!(
        "% Needs \\usepackage{{longtable}}\n{{\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}\n\
         \\begin{{longtable}}{{rllp{{0.22\\linewidth}}rrll}}\n\\hline\n\
         step & blue & red & test & {value} & {limit} & verdict & decision \\\\\n\\hline\n\\endhead\n\
         {rows}\\hline\n\\end{{longtable}}}}\n"
    ))
}

fn format_tex_number(number: f64) -> String {
    match format!("{number:.2e}").split_once('e') {
        Some((digits, exponent)) if number != 0.0 && number.abs() < 0.01 => {
            format!("${digits} \\times 10^{{{exponent}}}$")
        }
        _ => format!("${number:.4}$"),
    }
}
