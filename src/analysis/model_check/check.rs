//! Simulates an automaton and a full model, compares both with a sample, and finds the worst mismatch of each.

use serde::Serialize;

use crate::analysis::model_check::statistic::{Bins, Moments, Statistic};
use crate::automaton::model::Mixture;
use crate::inference::predictor::Predictor;
use crate::inference::simulation::Simulator;
use crate::learn::core::normal::compute_upper_quantile;
use crate::sample::alphabet::Alphabet;
use crate::sample::strings::Strings;

const MAX_SIMULATED_STRINGS: usize = 20_000;
const MIN_SIMULATED_STRINGS: usize = 30;
pub(crate) const MAX_SIMULATED_EVENTS: usize = 200_000;
/// The limit on the work of one simulation, in the unit of [`Predictor::step_cost`].
const MAX_SIMULATION_COST: u64 = 60_000_000;
/// The approximate bound on the probability that a correct model is reported to have a mismatch.
const FALSE_MISMATCH_RATE: f64 = 0.01;
/// A cell is tested only if, at its pooled fraction, the smaller side would have this many items inside and outside it.
/// The normal approximation is poor below that.
const MIN_EXPECTED_COUNT: f64 = 5.0;

/// What the cells of a [`CheckTable`] count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum CheckKind {
    /// Strings, by length.
    Lengths,
    Symbols,
    /// The maximal runs of one symbol, by length.
    Runs,
    /// Substrings of two symbols.
    Bigrams,
    /// Substrings of three symbols.
    Trigrams,
}

/// The fraction of one length, symbol or n-gram among the items of its table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct CheckCell {
    /// A symbol, an n-gram, or a range of lengths such as "3", "4–6" or "7+".
    pub label: String,
    /// For a range of lengths: its midpoint, on an axis on which all ranges are equally wide.
    pub position: Option<f64>,
    /// The fraction in the sample.
    pub observed: f64,
    /// The fraction in each simulation, in the order of [`ModelCheck::simulations`].
    pub simulated: Vec<f64>,
    /// For each simulation, its fraction minus the observed one, in standard errors. It is 0 if the cell is too rare.
    pub z_scores: Vec<f64>,
    #[serde(skip)]
    pub(crate) length_range: Option<(usize, Option<usize>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct CheckTable {
    pub(crate) kind: CheckKind,
    /// The symbol whose runs are counted.
    pub symbol: Option<String>,
    pub cells: Vec<CheckCell>,
}

/// What a simulation was generated from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum SimulationSource {
    /// The display automaton.
    Automaton,
    /// The full model.
    Model,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Simulation {
    pub source: SimulationSource,
    /// The number of simulated strings.
    #[serde(rename = "strings")]
    pub string_count: usize,
    /// The indices of the table and the cell with the largest absolute z-score, if chance does not explain it.
    pub worst: Option<(usize, usize)>,
    /// The number of cells that are frequent enough to test.
    #[serde(rename = "tests")]
    pub test_count: usize,
}

/// Observed against simulated statistics.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ModelCheck {
    /// The display automaton, followed by the full model unless that is the same automaton.
    pub simulations: Vec<Simulation>,
    pub tables: Vec<CheckTable>,
}

/// Simulates strings from `mixture` within a fixed amount of work, and truncates them at `max_length`.
pub(crate) fn simulate_strings(mixture: &Mixture, max_length: usize, seed: u32) -> Strings {
    let predictor = Predictor::new(mixture);
    let start = predictor.initial_state();
    let mut simulator = Simulator::new(mixture, &predictor, &start, seed);
    let (mut strings, mut string) = (Strings::default(), Vec::new());
    while strings.len() < MIN_SIMULATED_STRINGS
        || (strings.len() < MAX_SIMULATED_STRINGS
            && strings.stored_event_count() < MAX_SIMULATED_EVENTS
            && simulator.cost() < MAX_SIMULATION_COST)
    {
        simulator.simulate_suffix(&mut string, max_length);
        strings.push(&string, 1);
    }
    strings
}

impl ModelCheck {
    /// Checks the display automaton of `display_source`, and the whole of `full_mixture`, against `observed_strings`. All three use the
    /// symbols of `alphabet`.
    pub fn new(
        display_source: &Mixture,
        full_mixture: &Mixture,
        alphabet: &Alphabet,
        observed_strings: &Strings,
        seed: u32,
    ) -> Self {
        let automaton = display_source.members[display_source.display_index].automaton.clone();
        let has_other_members =
            full_mixture.members.iter().any(|member| member.weight > 0.0 && member.automaton != automaton);
        let display_mixture = Mixture::from_automaton("", automaton);
        let mut sources = vec![(SimulationSource::Automaton, &display_mixture)];
        sources.extend(has_other_members.then_some((SimulationSource::Model, full_mixture)));

        let (observed_strings, _) = observed_strings.index_distinct();
        // Longer strings all fall in the last bin, so a model that rarely stops need not be simulated to the end.
        let longest_length = observed_strings.iter().map(|(string, _)| string.len()).max().unwrap_or(0);
        let max_length = (4 * longest_length).clamp(1000, MAX_SIMULATED_EVENTS);
        let simulated_samples: Vec<Strings> =
            sources.iter().map(|source| simulate_strings(source.1, max_length, seed)).collect();
        let samples: Vec<&Strings> = [&observed_strings].into_iter().chain(&simulated_samples).collect();
        let tables: Vec<CheckTable> = Statistic::select_all(&samples)
            .iter()
            .map(|statistic| build_table(statistic, &samples, alphabet))
            .collect();

        let simulations =
            sources.iter().zip(&simulated_samples).enumerate().map(|(index, (source, strings))| {
                let (worst_cell, test_count) = find_worst_cell(&tables, index);
                Simulation { source: source.0, string_count: strings.len(), worst: worst_cell, test_count }
            });
        ModelCheck { simulations: simulations.collect(), tables }
    }
}

fn build_table(statistic: &Statistic, samples: &[&Strings], alphabet: &Alphabet) -> CheckTable {
    let moments: Vec<Moments> = samples.iter().map(|strings| statistic.compute_moments(strings)).collect();
    let (observed_moments, simulated_moments) = (&moments[0], &moments[1..]);
    let build_cell = |cell: usize| {
        let (label, length_range) = match statistic {
            Statistic::Lengths(bins) | Statistic::Runs { bins, .. } => {
                (format_bin(bins, cell), Some(bins.range(cell)))
            }
            Statistic::Ngrams { ngrams, .. } => (alphabet.format_string(&ngrams[cell]), None),
        };
        CheckCell {
            label,
            position: statistic.bins().map(|bins| bins.midpoint(cell)),
            observed: observed_moments.fraction(cell),
            simulated: simulated_moments.iter().map(|moments| moments.fraction(cell)).collect(),
            z_scores: simulated_moments
                .iter()
                .map(|moments| compute_z_score(observed_moments, moments, cell))
                .collect(),
            length_range,
        }
    };
    let (kind, symbol) = match *statistic {
        Statistic::Lengths(_) => (CheckKind::Lengths, None),
        Statistic::Runs { symbol, .. } => (CheckKind::Runs, Some(alphabet.name(symbol).into())),
        Statistic::Ngrams { order: 1, .. } => (CheckKind::Symbols, None),
        Statistic::Ngrams { order: 2, .. } => (CheckKind::Bigrams, None),
        Statistic::Ngrams { .. } => (CheckKind::Trigrams, None),
    };
    CheckTable { kind, symbol, cells: (0..statistic.cell_count()).map(build_cell).collect() }
}

fn format_bin(bins: &Bins, index: usize) -> String {
    match bins.range(index) {
        (min, None) => format!("{min}+"),
        (min, Some(max)) if min == max => min.to_string(),
        (min, Some(max)) => format!("{min}–{max}"),
    }
}

/// Compares two fractions, with strings as the independent units, because the items of one string are correlated.
fn compute_z_score(observed_moments: &Moments, simulated_moments: &Moments, cell: usize) -> f64 {
    let total = observed_moments.total + simulated_moments.total;
    let fraction = (observed_moments.cell_count(cell) + simulated_moments.cell_count(cell)) / total;
    let min_total = observed_moments.total.min(simulated_moments.total);
    if min_total == 0.0 || min_total * fraction.min(1.0 - fraction) < MIN_EXPECTED_COUNT {
        return 0.0;
    }
    let item_variance = (observed_moments.sum_squared_residuals(cell, fraction)
        + simulated_moments.sum_squared_residuals(cell, fraction))
        / total;
    let standard_error =
        (item_variance * (1.0 / observed_moments.total + 1.0 / simulated_moments.total)).sqrt();
    if standard_error > 1e-9 {
        (simulated_moments.fraction(cell) - observed_moments.fraction(cell)) / standard_error
    } else {
        0.0
    }
}

/// Returns the cell with the largest absolute z-score for the simulation at `index`, if it passes a Bonferroni
/// threshold, and the number of tested cells.
fn find_worst_cell(tables: &[CheckTable], index: usize) -> (Option<(usize, usize)>, usize) {
    let mut scores = Vec::new();
    for (table_index, table) in tables.iter().enumerate() {
        let cells = table.cells.iter().map(|cell| cell.z_scores[index].abs()).enumerate();
        scores.extend(
            cells.filter(|cell| cell.1 > 0.0).map(|(cell_index, score)| ((table_index, cell_index), score)),
        );
    }
    let threshold = compute_upper_quantile(FALSE_MISMATCH_RATE / (2 * scores.len().max(1)) as f64);
    let worst_cell = scores.iter().max_by(|left, right| left.1.total_cmp(&right.1));
    (worst_cell.filter(|worst_cell| worst_cell.1 > threshold).map(|worst_cell| worst_cell.0), scores.len())
}
