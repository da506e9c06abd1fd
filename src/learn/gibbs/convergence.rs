//! Convergence diagnostics: rank-normalised split R-hat and bulk effective sample size (Vehtari, Gelman,
//! Simpson, Carpenter and Bürkner, 2021).

use crate::learn::core::normal::compute_upper_quantile;
use crate::learn::core::sampler_event::{Convergence, ConvergenceDiagnostic, ConvergenceStatus};

/// The R-hat threshold that Vehtari et al. recommend.
const MAX_CONVERGED_R_HAT: f64 = 1.01;
/// The effective sample size per chain that Vehtari et al. recommend.
const MIN_EFFECTIVE_SIZE_PER_CHAIN: f64 = 100.0;
/// A higher R-hat means that the chains have different distributions, so more draws alone are unlikely to
/// help.
const MAX_MIXING_R_HAT: f64 = 1.1;
const MIN_DRAWS: usize = 8;

impl ConvergenceDiagnostic {
    /// Computes the diagnostics of `quantity` from its draws in each chain. All `chains` must have the same
    /// length.
    pub fn from_chains(quantity: &str, chains: &[Vec<f64>]) -> ConvergenceDiagnostic {
        let mut diagnostic =
            ConvergenceDiagnostic { quantity: quantity.into(), r_hat: None, effective_size: None };
        let draw_count = chains[0].len();
        if draw_count < MIN_DRAWS || chains.iter().all(|chain| chain.iter().all(|&draw| draw == chain[0])) {
            return diagnostic;
        }
        let half_length = draw_count / 2;
        let halves = chains
            .iter()
            .flat_map(|chain| chain[..half_length].iter().chain(&chain[draw_count - half_length..]));
        let split_draws: Vec<f64> = halves.copied().collect();
        let sorted_values = to_sorted(&split_draws);
        let median = (sorted_values[split_draws.len() / 2 - 1] + sorted_values[split_draws.len() / 2]) / 2.0;
        let folded_draws: Vec<f64> = split_draws.iter().map(|draw| (draw - median).abs()).collect();
        let bulk_variances = Variances::new(compute_normal_scores(&split_draws), half_length);
        diagnostic.r_hat = Some(
            bulk_variances
                .compute_r_hat()
                .max(Variances::new(compute_normal_scores(&folded_draws), half_length).compute_r_hat()),
        );
        diagnostic.effective_size = Some(bulk_variances.compute_effective_size());
        diagnostic
    }
}

impl Convergence {
    /// Assesses convergence from the highest R-hat and the lowest effective sample size in `diagnostics`.
    pub fn from_diagnostics(diagnostics: Vec<ConvergenceDiagnostic>, chain_count: usize) -> Convergence {
        let r_hat = diagnostics.iter().filter_map(|diagnostic| diagnostic.r_hat).reduce(f64::max);
        let min_effective_size =
            diagnostics.iter().filter_map(|diagnostic| diagnostic.effective_size).reduce(f64::min);
        let required_size = MIN_EFFECTIVE_SIZE_PER_CHAIN * chain_count as f64;
        let (status, text) = match r_hat.zip(min_effective_size) {
            None => (
                ConvergenceStatus::Inconclusive,
                "Convergence cannot be assessed, because the draws after the burn-in are too few or constant.".into(),
            ),
            Some((r_hat, _)) if r_hat > MAX_MIXING_R_HAT => (
                ConvergenceStatus::NotConverged,
                format!(
                    "The chains have not converged (R-hat {r_hat:.2}): they are not yet stationary, or are in \
                     different modes. Their average can still predict well."
                ),
            ),
            Some((r_hat, min_effective_size)) if r_hat > MAX_CONVERGED_R_HAT || min_effective_size < required_size => (
                ConvergenceStatus::NotConverged,
                format!(
                    "The chains have not converged yet. R-hat is {r_hat:.3} (at most {MAX_CONVERGED_R_HAT} is \
                     required), and the effective sample min_effective_size is {min_effective_size:.0} (at least {required_size} is required). \
                     More sweeps should help."
                ),
            ),
            Some(_) if chain_count == 1 => (
                ConvergenceStatus::Inconclusive,
                "Convergence cannot be assessed. The chain appears stationary, but a second chain is needed to \
                 check for other modes.".into(),
            ),
            Some((r_hat, min_effective_size)) => (
                ConvergenceStatus::Converged,
                format!("The chains have converged. R-hat is {r_hat:.3}, and the effective sample size is {min_effective_size:.0}."),
            ),
        };
        Convergence { status, text, diagnostics }
    }
}

fn to_sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    values
}

/// Converts the rank of each value to a quantile of the standard normal distribution. Ties get their average
/// rank.
fn compute_normal_scores(values: &[f64]) -> Vec<f64> {
    let sorted_values = to_sorted(values);
    let compute_score = |value: &f64| {
        let (lower_rank, upper_rank) =
            (sorted_values.partition_point(|x| x < value), sorted_values.partition_point(|x| x <= value));
        -compute_upper_quantile(
            ((lower_rank + upper_rank + 1) as f64 / 2.0 - 0.375) / (values.len() as f64 + 0.25),
        )
    };
    values.iter().map(compute_score).collect()
}

/// The draws centred on their chain's mean, with the within-chain variance and the pooled variance.
struct Variances {
    centred: Vec<f64>,
    chain_length: usize,
    within: f64,
    pooled: f64,
}

impl Variances {
    fn new(mut draws: Vec<f64>, chain_length: usize) -> Variances {
        let subtract_mean = |values: &mut [f64]| {
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            values.iter_mut().for_each(|value| *value -= mean);
            mean
        };
        let sum_squares = |values: &[f64]| values.iter().map(|value| value * value).sum::<f64>();
        let mut means: Vec<f64> = draws.chunks_mut(chain_length).map(subtract_mean).collect();
        subtract_mean(&mut means);
        let within_variance = sum_squares(&draws) / (means.len() * (chain_length - 1)) as f64;
        let pooled_variance =
            sum_squares(&draws) / draws.len() as f64 + sum_squares(&means) / (means.len() - 1) as f64;
        Variances { centred: draws, chain_length, within: within_variance, pooled: pooled_variance }
    }

    fn compute_r_hat(&self) -> f64 {
        (self.pooled / self.within).sqrt()
    }

    fn compute_autocorrelation(&self, lag: usize) -> f64 {
        let products =
            self.centred.chunks(self.chain_length).flat_map(|chain| chain.iter().zip(&chain[lag..]));
        let covariance = products.map(|(early, late)| early * late).sum::<f64>() / self.centred.len() as f64;
        if lag == 0 { 1.0 } else { 1.0 - (self.within - covariance) / self.pooled }
    }

    /// Uses Geyer's initial monotone sequence estimator: autocorrelations are summed in pairs while the pair
    /// sums are positive, and each pair sum is capped by the previous one.
    fn compute_effective_size(&self) -> f64 {
        let (mut autocorrelation_time, mut min_pair_sum, mut lag) = (-1.0, f64::INFINITY, 0);
        loop {
            let even_autocorrelation = self.compute_autocorrelation(lag);
            let pair_sum = even_autocorrelation + self.compute_autocorrelation(lag + 1);
            if pair_sum <= 0.0 || lag + 4 >= self.chain_length {
                autocorrelation_time +=
                    if pair_sum < 0.0 { even_autocorrelation.max(0.0) } else { even_autocorrelation };
                break;
            }
            min_pair_sum = min_pair_sum.min(pair_sum);
            autocorrelation_time += 2.0 * min_pair_sum;
            lag += 2;
        }
        let draw_count = self.centred.len() as f64;
        draw_count / autocorrelation_time.max(1.0 / libm::log10(draw_count))
    }
}
