//! `pfalab findings`

use std::io;
use std::path::PathBuf;

use crate::analysis::findings::{DEFAULT_FINDING_COUNT, Findings};
use crate::automaton::model::Model;
use crate::automaton::pfa::State;
use crate::cli::answers::common::{ModelArguments, ReportOutput, trace_sample};
use crate::cli::error::Result;
use crate::cli::status::print_status;
use crate::export::table::TableWriter;
use crate::formatting::pluralize;
use crate::sample::options::ReadOptions;
use crate::view::answers::display_queries::{list_state_names, simulate_findings};

/// List the commonest routes, branch points, loops and endings in the display automaton
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    model: ModelArguments,
    /// The sample whose paths are counted (default: strings simulated from the automaton)
    sample: Option<PathBuf>,
    /// The number of findings of each kind
    #[arg(long, value_name = "K", default_value_t = DEFAULT_FINDING_COUNT, value_parser = clap::value_parser!(u32).range(1..))]
    top: u32,
    #[command(flatten)]
    output: ReportOutput,
    #[command(flatten)]
    read_options: ReadOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let ((model, _), max_count) = (self.model.read_models()?, self.top as usize);
        let findings = match &self.sample {
            Some(path) => {
                let (_, paths) = trace_sample(&model, path, &self.read_options)?;
                Findings::new(model.mixture.display_automaton(), &model.alphabet, &paths, max_count)
            }
            None => simulate_findings(&model, max_count)?,
        };
        if findings.is_simulated {
            let size = pluralize(findings.string_count, "simulated string");
            print_status(format!("note: No sample was given, so the counts are of {size}."));
        }
        self.output.write_report(|| &findings, |table| write_findings(&findings, &model, table))
    }
}

fn write_findings(findings: &Findings, model: &Model, table: &mut TableWriter) -> io::Result<()> {
    table.write_row(&["finding", "rank", "symbols", "count", "fraction", "states", "detail"])?;
    let (names, string_count) = (list_state_names(model), findings.string_count as f64);
    let mut write_row = |kind: &str,
                         rank: u32,
                         symbols: &[String],
                         [count, total]: [f64; 2],
                         states: &[State],
                         detail: &str| {
        let states: Vec<String> = states.iter().map(State::to_string).collect();
        table
            .write_raw(kind)?
            .write_raw(rank)?
            .write_text(&model.alphabet.format_with_prefix(symbols, &[]))?;
        table
            .write_raw(count)?
            .write_number(count / total)?
            .write_raw(states.join(" "))?
            .write_text(detail)?
            .end_row()
    };
    for (rank, route) in (1..).zip(&findings.routes) {
        write_row("route", rank, &route.symbols, [route.count as f64, string_count], &route.states, "")?;
    }
    for (rank, branch) in (1..).zip(&findings.branches) {
        let detail = format!("in state {}", names[branch.state as usize]);
        for choice in &branch.choices {
            let states: Vec<State> = [branch.state].into_iter().chain(choice.target).collect();
            let counts = [(choice.probability * branch.visits).round(), branch.visits];
            write_row("branch", rank, std::slice::from_ref(&choice.symbol), counts, &states, &detail)?;
        }
    }
    for (rank, cycle) in (1..).zip(&findings.loops) {
        let detail = format!("{:.1} times on average", cycle.mean_repeats);
        write_row("loop", rank, &cycle.symbols, [cycle.count as f64, string_count], &cycle.states, &detail)?;
    }
    for (rank, ending) in (1..).zip(&findings.endings) {
        let states: Vec<State> =
            ending.edges.iter().take(1).flat_map(|&(source, target)| [source, target]).collect();
        write_row(
            "ending",
            rank,
            ending.symbol.as_slice(),
            [ending.count as f64, string_count],
            &states,
            "",
        )?;
    }
    Ok(())
}
