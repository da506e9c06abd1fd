//! `pfalab groups`

use std::io;
use std::path::PathBuf;

use serde::Serialize;

use crate::analysis::group_comparison::GroupComparison;
use crate::analysis::group_split::{GroupDefinition, GroupSplit};
use crate::analysis::two_sample_test::TwoSampleTest;
use crate::automaton::model::Model;
use crate::cli::answers::common::{
    FigureOutput, ModelArguments, ReportOutput, trace_sample, write_optional_number, write_state,
};
use crate::cli::error::Result;
use crate::cli::status::print_status;
use crate::export::annotated_figure::export_group_figure;
use crate::export::table::TableWriter;
use crate::formatting::{format_integer, pluralize};
use crate::sample::options::ReadOptions;
use crate::view::answers::display_queries::list_state_names;

/// Split a sample into two groups by a column, and test which edges of the display automaton differ
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    model: ModelArguments,
    /// The sample that contains both groups; it is read like the model's training sample
    sample: PathBuf,
    /// The first group's condition, such as "Age>=75" or "Ward=North", or a column that has two values
    #[arg(long, value_name = "CONDITION")]
    by: String,
    /// The second group's condition (default: the other strings that have a value in the column)
    #[arg(long, value_name = "CONDITION")]
    against: Option<String>,
    /// The number of random reassignments in the two-sample test (default: 999, or 199 for a large sample)
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    permutations: Option<u32>,
    /// The seed of the reassignments
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    #[command(flatten)]
    output: ReportOutput,
    #[command(flatten)]
    figure: FigureOutput,
    #[command(flatten)]
    read_options: ReadOptions,
}

#[derive(Serialize)]
struct GroupReport<'a> {
    #[serde(flatten)]
    comparison: &'a GroupComparison,
    test: &'a TwoSampleTest,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (model, _) = self.model.read_models()?;
        let (sample, paths) = trace_sample(&model, &self.sample, &self.read_options)?;
        let split = GroupSplit::new(&sample, &GroupDefinition { by: self.by, against: self.against })?;
        let comparison = GroupComparison::new(&model.alphabet, &sample, &paths, &split);
        let test = split.run_two_sample_test(&sample, self.permutations, self.seed)?;

        let [first, second] = [0, 1].map(|group| {
            format!("{} ({})", comparison.names[group], pluralize(comparison.sizes[group], "string"))
        });
        let excluded_count_text = format_integer(comparison.excluded_count);
        print_status(format!(
            "First group: {first}. Second group: {second}. In neither: {excluded_count_text}."
        ));
        test.notices.iter().for_each(|notice| print_status(format!("note: {notice}")));
        print_status(format!("Two-sample test: p = {:.3}. {}", test.p_value, test.conclusion));
        print_status(format!(
            "Edges and stops that differ at the 5% level, after Holm's adjustment: {} of {} tested.",
            comparison.edges.iter().filter(|edge| edge.is_significant).count(),
            comparison.test_count
        ));
        self.figure.write_figure(|format| export_group_figure(&model, &comparison, format))?;
        self.output.write_report(
            || GroupReport { comparison: &comparison, test: &test },
            |table| write_edges(&comparison, &model, table),
        )
    }
}

fn write_edges(comparison: &GroupComparison, model: &Model, table: &mut TableWriter) -> io::Result<()> {
    table.write_row(&[
        "source",
        "source_name",
        "symbols",
        "target",
        "target_name",
        "first_count",
        "first_visits",
        "second_count",
        "second_visits",
        "difference",
        "p_value",
        "adjusted_p_value",
        "significant",
    ])?;
    let names = list_state_names(model);
    for edge in &comparison.edges {
        write_state(table, Some(edge.source), &names)?;
        table.write_text(&edge.symbols.join(", "))?;
        write_state(table, edge.target, &names)?;
        for group in 0..2 {
            table.write_raw(edge.counts[group])?.write_raw(edge.visits[group])?;
        }
        for number in [edge.difference, edge.p_value, edge.adjusted_p_value] {
            write_optional_number(table, number)?;
        }
        table.write_raw(if edge.is_significant { "yes" } else { "no" })?.end_row()?;
    }
    Ok(())
}
