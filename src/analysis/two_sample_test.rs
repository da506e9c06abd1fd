//! A permutation test of whether two samples come from the same distribution (an open problem in the book).
//!
//! Bayesian merging learns a structure from the pooled samples. On that structure, the statistic is the log Bayes
//! factor of separate probabilities for each sample against shared probabilities. The structure does not depend on
//! which sample a string came from, so randomly reassigning the strings gives the exact null distribution.

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::analysis::contrasts::{
    Contrast, find_affix_contrasts, find_step_contrasts, find_string_contrasts,
};
use crate::analysis::exchangeable_units::group_windows;
use crate::analysis::pooled_counts::PooledCounts;
use crate::error::learn::LearnError;
use crate::error::limit::Limit;
use crate::error::{Error, Result};
use crate::formatting::pluralize;
use crate::learn::merge::fit::{PAPER_BETA, fit_bayes_merge};
use crate::random::{Random, stream};
use crate::sample::alphabet::Alphabet;
use crate::sample::corpus::Corpus;
use crate::sample::strings::Strings;
use crate::sample::table::Sample;

pub const DEFAULT_PERMUTATION_COUNT: u32 = 999;
const MAX_PERMUTATIONS: u64 = 1_000_000;
/// A sample with more symbols and stops than this is randomly subsampled.
const MAX_TESTED_EVENTS: u64 = 500_000;
/// Subsampling keeps at least this many strings.
const MIN_TESTED_STRINGS: u64 = 30;
/// With fewer possible assignments of strings to samples, a two-sided test cannot reach a p-value of 0.05.
const MIN_ASSIGNMENT_COUNT: f64 = 40.0;

/// The result of the test. The field names are the keys of `pfalab compare --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct TwoSampleTest {
    /// The probability, under the null hypothesis, of a statistic at least as large as the observed one.
    pub p_value: f64,
    /// The observed log Bayes factor, in nats.
    pub statistic: f64,
    /// The mean statistic over the permutations. The evidence penalises every extra parameter, so this and
    /// `statistic` can both be far below 0.
    #[serde(rename = "typical")]
    pub null_mean: f64,
    /// The statistic of each permutation.
    #[serde(rename = "permuted")]
    pub null_statistics: Vec<f64>,
    /// The number of states in the pooled structure.
    #[serde(rename = "states")]
    pub state_count: u32,
    /// A sentence that interprets the p-value.
    #[serde(rename = "verdict")]
    pub conclusion: String,
    /// The whole strings whose relative frequencies differ most.
    #[serde(rename = "strings")]
    pub string_contrasts: Vec<Contrast>,
    /// The next symbols and stops whose relative frequencies after a context differ most.
    #[serde(rename = "steps")]
    pub event_contrasts: Vec<Contrast>,
    /// The beginnings and endings of strings whose relative frequencies differ most.
    #[serde(rename = "affixes")]
    pub affix_contrasts: Vec<Contrast>,
    pub notices: Vec<String>,
}

pub fn run_two_sample_test(
    first: &Sample,
    second: &Sample,
    permutation_count: u32,
    seed: u32,
) -> Result<TwoSampleTest> {
    Error::check_limit(Limit::PermutationCount, permutation_count.into(), MAX_PERMUTATIONS)?;
    let (alphabet, mut notices) = (Alphabet::union([&first.alphabet, &second.alphabet])?, Vec::new());
    let mut random = Random::new(seed, stream::TWO_SAMPLE_TEST);
    let corpora = [first, second].map(|sample| {
        let (sources, windowing) = sample.join_windows();
        let mut sources = sources.into_owned();
        sources.remap_symbols(&alphabet.lookup_symbols(sample.alphabet.names()));
        Corpus::from_sources(alphabet.clone(), &sources, windowing)
    });
    let window_units = (corpora.iter().any(|corpus| corpus.windowing().is_some()))
        .then(|| group_windows(&corpora, MAX_TESTED_EVENTS, &mut random));
    let samples = match &window_units {
        Some(units) => units.each_ref().map(|units| units.windows.sorted_distinct()),
        None => corpora.each_ref().map(|corpus| subsample_strings(corpus.strings().clone(), &mut random)),
    };
    let string_counts = samples.each_ref().map(Strings::total_string_count);
    if string_counts.contains(&0) {
        return Err(LearnError::EmptySample.into());
    }
    let is_subsampled = match &window_units {
        Some(units) => units.iter().any(|units| units.is_subsampled),
        None => string_counts != [first, second].map(|sample| sample.rows.total_string_count()),
    };
    if is_subsampled {
        let [first_size, second_size] = string_counts.map(|size| pluralize(size, "string"));
        notices.push(format!(
            "The samples are large, so the test used random subsamples of {first_size} and {second_size}."
        ));
    }
    // The numbers of units that are reassigned.
    let sizes = window_units
        .as_ref()
        .map_or(string_counts, |units| units.each_ref().map(|units| units.sizes.len() as u64));
    if let Some([units, _]) = &window_units {
        let unit_name = if units.are_blocks { "contiguous block" } else { "source string" };
        let [first_size, second_size] = sizes.map(|size| pluralize(size, unit_name));
        notices.push(format!(
            "The windows of one string are not independent, so the test reassigned {first_size} and {second_size}."
        ));
    }
    // The binomial coefficient C(m + n, min(m, n)). Six factors are enough to compare it with the threshold.
    let min_size = sizes[0].min(sizes[1]);
    let assignment_count =
        (0..min_size.min(6)).fold(1.0, |count, k| count * (sizes[0] + sizes[1] - k) as f64 / (k + 1) as f64);
    if assignment_count < MIN_ASSIGNMENT_COUNT {
        notices.push(
            "There are too few strings to detect a difference. Split long strings into windows.".into(),
        );
    }
    let pooled_corpus = Corpus::new(alphabet.clone(), &samples[0].iter().chain(samples[1].iter()).collect());
    let structure = match window_units {
        Some(_) => fit_bayes_merge(&select_disjoint_windows(&corpora, &mut random), PAPER_BETA),
        None => fit_bayes_merge(&pooled_corpus, PAPER_BETA),
    };
    let pooled_counts = PooledCounts::new(&structure, &pooled_corpus);

    // `occurrences` has the pooled row index of every occurrence of a string, starting with the first sample.
    let pooled_strings: Vec<_> = pooled_corpus.strings().iter().map(|(string, _)| string).collect();
    let ordered_samples = window_units
        .as_ref()
        .map_or(samples.each_ref(), |units| units.each_ref().map(|units| &units.windows));
    let mut occurrences = Vec::new();
    for (string, count) in ordered_samples.iter().flat_map(|strings| strings.iter()) {
        let row = pooled_strings.partition_point(|&other| other < string);
        occurrences.extend(std::iter::repeat_n(row as u32, count as usize));
    }
    let unit_sizes = match &window_units {
        Some([first, second]) => [&first.sizes[..], &second.sizes[..]].concat(),
        None => vec![1; occurrences.len()],
    };
    let mut remaining_occurrences = &occurrences[..];
    let mut units: Vec<&[u32]> =
        unit_sizes.into_iter().filter_map(|size| remaining_occurrences.split_off(..size)).collect();
    let compute_statistic = |units: &[&[u32]]| {
        pooled_counts.compute_statistic(
            &pooled_counts
                .count_events(&units.iter().flat_map(|unit| unit.iter().copied()).collect::<Vec<_>>()),
        )
    };
    let statistic = compute_statistic(&units[..sizes[0] as usize]);
    let null_statistics: Vec<f64> = (0..permutation_count)
        .map(|_| {
            // The statistic is symmetric, so a partial Fisher-Yates shuffle that selects the smaller sample suffices.
            for index in 0..min_size as usize {
                let swap_index = index + random.next_index(units.len() - index);
                units.swap(index, swap_index);
            }
            compute_statistic(&units[..min_size as usize])
        })
        .collect();
    let extreme_count =
        null_statistics.iter().filter(|&&value| value >= statistic - 1e-9 * (1.0 + statistic.abs())).count();
    let p_value = (extreme_count as f64 + 1.0) / (f64::from(permutation_count) + 1.0);

    Ok(TwoSampleTest {
        p_value,
        statistic,
        null_mean: null_statistics.iter().sum::<f64>() / f64::from(permutation_count),
        null_statistics,
        state_count: structure.state_count() as u32,
        conclusion: describe_p_value(p_value).into(),
        string_contrasts: find_string_contrasts(&samples, &alphabet),
        event_contrasts: find_step_contrasts(&samples, &alphabet),
        affix_contrasts: find_affix_contrasts(&samples, &alphabet),
        notices,
    })
}

/// Pools windows of both corpora that do not overlap, because the structure would overfit repeated symbols.
fn select_disjoint_windows(corpora: &[Corpus; 2], random: &mut Random) -> Corpus {
    let [first, second] = corpora
        .each_ref()
        .map(|corpus| subsample_strings(corpus.without_overlap().strings().clone(), random));
    Corpus::new(corpora[0].alphabet().clone(), &first.iter().chain(second.iter()).collect())
}

fn describe_p_value(p_value: f64) -> &'static str {
    match p_value {
        ..=0.01 => "The samples differ: a single source would rarely produce a difference this large.",
        ..=0.05 => "The samples probably differ.",
        _ => "No difference was found. This does not prove that the samples have the same source.",
    }
}

/// Reduces `strings` to about [`MAX_TESTED_EVENTS`] events, by sampling occurrences without replacement with
/// Floyd's algorithm.
fn subsample_strings(strings: Strings, random: &mut Random) -> Strings {
    let total_count = strings.total_string_count();
    let target_count =
        (total_count as f64 * MAX_TESTED_EVENTS as f64 / strings.total_event_count().max(1) as f64) as u64;
    let target_count = target_count.max(MIN_TESTED_STRINGS);
    if target_count >= total_count {
        return strings;
    }
    let mut selected_occurrences = FxHashSet::default();
    for max_index in total_count - target_count..total_count {
        if !selected_occurrences.insert((random.next_f64() * (max_index + 1) as f64) as u64) {
            selected_occurrences.insert(max_index);
        }
    }
    let mut selected_occurrences: Vec<u64> = selected_occurrences.into_iter().collect();
    selected_occurrences.sort_unstable();
    let (mut end_index, mut remaining_occurrences) = (0, &selected_occurrences[..]);
    let rows = strings.iter().map(|(string, count)| {
        end_index += count;
        let selected_count = remaining_occurrences.partition_point(|&occurrence| occurrence < end_index);
        remaining_occurrences = &remaining_occurrences[selected_count..];
        (string, selected_count as u64)
    });
    rows.filter(|&(_, count)| count > 0).collect()
}
