//! How a string will end, given its prefix or its state: its last symbol, the symbols that still occur, and the
//! number of symbols left.
//!
//! A single automaton, or a mixture without switching, is solved exactly if that fits in a cost limit. The weights of
//! a mixture with switching depend on the whole string, so its outcomes are estimated by simulation.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::automaton::model::Mixture;
use crate::automaton::pfa::{Automaton, State};
use crate::error::analysis::AnalysisError;
use crate::error::query::QueryError;
use crate::inference::absorption::{SuffixStatistics, estimate_min_cost, solve_outcomes};
use crate::inference::predictor::{MixtureState, Predictor};
use crate::inference::simulation::Simulator;
use crate::sample::alphabet::{Alphabet, Symbol};

/// The number of multiplications that an exact solution may take.
const MAX_EXACT_COST: u64 = 600_000_000;
/// By default, simulation ends at this cost or at [`DEFAULT_SIMULATION_COUNT`] suffixes.
const SIMULATION_COST: u64 = 120_000_000;
const DEFAULT_SIMULATION_COUNT: u32 = 250_000;
/// Simulation may exceed its cost by the factor [`MAX_COST_OVERRUN`] to reach this many suffixes.
const MIN_SIMULATION_COUNT: u32 = 400;
const MAX_COST_OVERRUN: u64 = 20;
const MAX_SIMULATED_LENGTH: usize = 100_000;
/// Members with a smaller weight after the prefix cannot change a result at the precision of `f64`.
const MIN_MEMBER_WEIGHT: f64 = 1e-18;

/// Options that apply only if the outcomes must be estimated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(default)]
pub struct OutcomeOptions {
    /// The number of suffixes to simulate. By default, it is as many as fit in a fixed amount of work.
    #[serde(rename = "simulations")]
    pub simulation_count: Option<u32>,
    /// The seed of the simulation. The default is 1.
    pub seed: Option<u32>,
}

/// The future of one symbol.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct SymbolOutcome {
    /// The name of the symbol, or `<unknown>` for all symbols outside the alphabet.
    pub symbol: String,
    /// The probability that the whole string ends with the symbol. This includes stopping at once after a prefix
    /// that ends with it.
    pub probability_last: f64,
    /// The probability that the symbol occurs after the prefix.
    pub probability_occurs: f64,
}

/// The accuracy of simulated outcomes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct OutcomeEstimate {
    /// The number of simulated suffixes.
    #[serde(rename = "simulations")]
    pub simulation_count: u32,
    /// The largest standard error of any probability.
    pub standard_error: f64,
    /// The standard error of `expected_steps`.
    pub steps_standard_error: f64,
}

/// The distribution of the rest of a string.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Outcomes {
    /// Every symbol of the alphabet, and the unknown symbol if it is possible, by descending `probability_last`.
    pub symbols: Vec<SymbolOutcome>,
    /// The expected number of symbols left, not counting the stop. It is infinite if an exact
    /// `probability_unfinished` is positive, and too low if an estimated one is.
    pub expected_steps: f64,
    /// The probability that the whole string is empty, so that it has no last symbol.
    pub probability_empty: f64,
    /// The probability that the string never stops. In an estimate, it is the fraction of truncated suffixes.
    pub probability_unfinished: f64,
    /// The accuracy, or `None` if the outcomes are exact.
    pub estimate: Option<OutcomeEstimate>,
}

/// Returns the outcomes after `prefix`. `predictor` must have been built from `mixture`.
pub fn predict_outcomes(
    mixture: &Mixture,
    predictor: &Predictor,
    alphabet: &Alphabet,
    prefix: &[Symbol],
    options: OutcomeOptions,
) -> Result<Outcomes> {
    let (start, log2_prefix_probability) = predictor.consume_prefix(prefix);
    if log2_prefix_probability == f64::NEG_INFINITY {
        return Err(QueryError::ImpossiblePrefix.into());
    }
    let arrivals: Vec<(Symbol, f64)> = prefix.last().map(|&symbol| (symbol, 1.0)).into_iter().collect();
    Ok(compute_outcomes(mixture, predictor, &start, alphabet, &arrivals, options))
}

/// Returns the outcomes of `automaton` from `state`. `arrivals` has the probability that a visit to `state` follows
/// each symbol, which is the last symbol if the string stops at once. The remainder is the start of a string.
pub fn predict_state_outcomes(
    automaton: &Automaton,
    alphabet: &Alphabet,
    state: State,
    arrivals: &[(Symbol, f64)],
    options: OutcomeOptions,
) -> Result<Outcomes> {
    check_state(automaton, state)?;
    let mixture = Mixture::from_automaton("", automaton.clone().with_initial(vec![(state, 1.0)]));
    let predictor = Predictor::new(&mixture);
    Ok(compute_outcomes(&mixture, &predictor, &predictor.initial_state(), alphabet, arrivals, options))
}

/// Returns an error unless `state` is a state of `automaton`.
pub(crate) fn check_state(automaton: &Automaton, state: State) -> Result<()> {
    let state_count = automaton.total_state_count();
    if state as usize >= state_count {
        return Err(AnalysisError::InvalidState { state, state_count }.into());
    }
    Ok(())
}

fn compute_outcomes(
    mixture: &Mixture,
    predictor: &Predictor,
    start: &MixtureState,
    alphabet: &Alphabet,
    arrivals: &[(Symbol, f64)],
    options: OutcomeOptions,
) -> Outcomes {
    let (mut statistics, mut estimate) = match solve_mixture(mixture, start) {
        Some(statistics) => (statistics, None),
        None => {
            let simulator = Simulator::new(mixture, predictor, start, options.seed.unwrap_or(1));
            let (statistics, estimate) = simulate_outcomes(simulator, alphabet, options.simulation_count);
            (statistics, Some(estimate))
        }
    };
    let mut initial_fraction = 1.0;
    for &(symbol, probability) in arrivals {
        statistics.last[usize::from(symbol)] += probability * statistics.empty;
        initial_fraction -= probability;
    }
    if let Some(estimate) = &mut estimate {
        let count = f64::from(estimate.simulation_count);
        // One success and one failure are added, so that an event that was never simulated has a positive error.
        let compute_variance = |&probability: &f64| {
            let probability = (probability * count + 1.0) / (count + 2.0);
            probability * (1.0 - probability) / count
        };
        let variances = statistics.last.iter().chain(&statistics.occurs).map(compute_variance);
        estimate.standard_error = variances.fold(0.0, f64::max).sqrt();
    }
    let mut symbols: Vec<SymbolOutcome> = (0..=alphabet.unknown_symbol())
        .zip(statistics.last.iter().zip(&statistics.occurs))
        .filter(|&(symbol, (last, occurs))| symbol != alphabet.unknown_symbol() || last + occurs > 0.0)
        .map(|(symbol, (last, occurs))| SymbolOutcome {
            symbol: alphabet.name(symbol).into(),
            probability_last: last.min(1.0),
            probability_occurs: occurs.min(1.0),
        })
        .collect();
    symbols.sort_by(|left, right| right.probability_last.total_cmp(&left.probability_last));
    let is_infinite = estimate.is_none() && statistics.unfinished > 0.0;
    Outcomes {
        symbols,
        expected_steps: if is_infinite { f64::INFINITY } else { statistics.length },
        probability_empty: if initial_fraction > 1e-12 { initial_fraction * statistics.empty } else { 0.0 },
        probability_unfinished: statistics.unfinished.min(1.0),
        estimate,
    }
}

/// Averages the exact outcomes of the members, or returns `None` if they switch or are too large.
fn solve_mixture(mixture: &Mixture, start: &MixtureState) -> Option<SuffixStatistics> {
    if mixture.switch_rate > 0.0 && mixture.weighted_member_count() > 1 {
        return None;
    }
    let members: Vec<_> = (mixture.members.iter().filter(|member| member.weight > 0.0))
        .zip(start.iter_members())
        .filter(|(_, (weight, _))| *weight > MIN_MEMBER_WEIGHT)
        .map(|(member, (weight, belief))| (&*member.automaton, weight, belief))
        .collect();
    let total_min_cost =
        members.iter().map(|member| estimate_min_cost(member.0)).fold(0, u64::saturating_add);
    // Each member may use its own minimum, and whatever the earlier members have left of the surplus.
    let mut budget = MAX_EXACT_COST.checked_sub(total_min_cost)?;
    let mut statistics = SuffixStatistics::zero(mixture.display_automaton().symbol_count());
    for (automaton, weight, belief) in members {
        budget += estimate_min_cost(automaton);
        statistics
            .add_scaled(&solve_outcomes(automaton, &belief.state_probabilities(), &mut budget)?, weight);
    }
    Some(statistics)
}

/// Returns the mean statistics of simulated suffixes, and their accuracy without its `standard_error`.
fn simulate_outcomes(
    mut simulator: Simulator,
    alphabet: &Alphabet,
    requested_count: Option<u32>,
) -> (SuffixStatistics, OutcomeEstimate) {
    let is_simulation_incomplete = |count: u32, cost: u64| match requested_count {
        _ if count < 2 => true,
        Some(requested_count) => count < requested_count,
        None if count < MIN_SIMULATION_COUNT => cost < MAX_COST_OVERRUN * SIMULATION_COST,
        None => count < DEFAULT_SIMULATION_COUNT && cost < SIMULATION_COST,
    };
    let (mut sums, mut squared_length_sum) = (SuffixStatistics::zero(alphabet.symbol_count()), 0.0);
    // For each symbol, the number of the latest suffix that contained it.
    let mut latest_suffixes = vec![0; sums.occurs.len()];
    let (mut suffix, mut simulation_count) = (Vec::new(), 0);
    while is_simulation_incomplete(simulation_count, simulator.cost()) {
        simulation_count += 1;
        match (simulator.simulate_suffix(&mut suffix, MAX_SIMULATED_LENGTH), suffix.last()) {
            (true, Some(&symbol)) => sums.last[usize::from(symbol)] += 1.0,
            (true, None) => sums.empty += 1.0,
            (false, _) => sums.unfinished += 1.0,
        }
        for symbol in suffix.iter().map(|&symbol| usize::from(symbol)) {
            let is_first =
                std::mem::replace(&mut latest_suffixes[symbol], simulation_count) != simulation_count;
            sums.occurs[symbol] += f64::from(u8::from(is_first));
        }
        let length = suffix.len() as f64;
        sums.length += length;
        squared_length_sum += length * length;
    }
    let (count, mut means) = (f64::from(simulation_count), SuffixStatistics::zero(alphabet.symbol_count()));
    means.add_scaled(&sums, 1.0 / count);
    let length_variance = (squared_length_sum - sums.length * means.length).max(0.0) / (count - 1.0);
    let steps_standard_error = (length_variance / count).sqrt();
    (means, OutcomeEstimate { simulation_count, standard_error: 0.0, steps_standard_error })
}
