//! `pfalab cases`

use std::path::PathBuf;

use crate::analysis::case_paths::PathElement;
use crate::automaton::pfa::State;
use crate::cli::answers::common::{ModelArguments, ReportOutput, trace_sample};
use crate::cli::error::Result;
use crate::cli::status::print_status;
use crate::export::cases::write_cases;
use crate::formatting::{format_integer, pluralize};
use crate::sample::options::ReadOptions;
use crate::view::answers::case_list::CaseList;

/// List the cases that pass through a state or an edge of the display automaton, with their paths
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    model: ModelArguments,
    /// The cases; they are read like the model's training sample
    sample: PathBuf,
    /// List the cases that visit this state; `pfalab arcs` lists the states' numbers and names
    #[arg(long, value_name = "STATE", group = "through")]
    state: Option<State>,
    /// List the cases that take this edge
    #[arg(long, value_name = "SOURCE,TARGET", group = "through", value_parser = parse_edge)]
    edge: Option<(State, State)>,
    /// List the cases that stop in this state
    #[arg(long, value_name = "STATE", group = "through")]
    stop: Option<State>,
    #[command(flatten)]
    output: ReportOutput,
    #[command(flatten)]
    read_options: ReadOptions,
}

fn parse_edge(text: &str) -> std::result::Result<(State, State), &'static str> {
    let parse_states =
        |(source, target): (&str, &str)| source.trim().parse().ok().zip(target.trim().parse().ok());
    text.split_once(',').and_then(parse_states).ok_or("expected two state numbers, such as 3,7")
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (model, _) = self.model.read_models()?;
        let (sample, paths) = trace_sample(&model, &self.sample, &self.read_options)?;
        let edge = self.edge.map(|(source, target)| PathElement::Edge(source, target));
        let element = self.state.map(PathElement::State).or(edge).or(self.stop.map(PathElement::Stop));
        let row_indices = paths.find_rows(model.mixture.display_automaton(), element)?;
        let CaseList { string_count, total_count, .. } = CaseList::new(&sample, &paths, &row_indices, 0);
        print_status(format!(
            "Selected {} of {}.",
            format_integer(string_count),
            pluralize(total_count, "string")
        ));
        self.output.write_report(
            || CaseList::new(&sample, &paths, &row_indices, usize::MAX),
            |table| write_cases(&sample, &paths, &row_indices, table),
        )
    }
}
