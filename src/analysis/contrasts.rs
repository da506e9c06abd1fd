//! Finds the strings, affixes and steps whose relative frequencies differ most between two samples.
//!
//! The counts come from the strings, not from the states of a learned automaton. A state merges many prefixes, so no
//! single prefix would be a true label for its counts.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::inference::prediction::STOP_NAME;
use crate::sample::alphabet::{Alphabet, Splitting, Symbol};
use crate::sample::strings::Strings;

const MAX_CONTRASTS: usize = 10;
/// The maximum number of symbols in a context or an affix.
const MAX_PATTERN_LENGTH: usize = 6;
/// The 95th percentile of χ² with one degree of freedom.
const MIN_G_STATISTIC: f64 = 3.84;

/// A string, affix or step that occurs `counts[i]` times out of `totals[i]` in sample `i`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Contrast {
    #[serde(rename = "what")]
    pub label: String,
    pub counts: [f64; 2],
    pub totals: [f64; 2],
}

/// The symbols before or after a position, from nearest to farthest. `None` is the boundary of the string.
type Pattern = Vec<Option<Symbol>>;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forward,
    Backward,
}

/// The position before the symbol at `index` in a row of one of the two samples.
#[derive(Clone, Copy)]
struct Position {
    sample_index: u8,
    row: u32,
    index: u32,
}

impl Position {
    /// Returns the symbol at `offset` from this position, or `None` beyond the boundary of the string.
    fn get_symbol(self, samples: &[Strings; 2], direction: Direction, offset: usize) -> Option<Symbol> {
        let index = match direction {
            Direction::Forward => self.index as usize + offset,
            Direction::Backward => (self.index as usize).checked_sub(offset + 1)?,
        };
        samples[usize::from(self.sample_index)].string(self.row as usize).get(index).copied()
    }

    fn add_count(self, samples: &[Strings; 2], counts: &mut [f64; 2]) {
        let sample_index = usize::from(self.sample_index);
        counts[sample_index] += samples[sample_index].count(self.row as usize) as f64;
    }
}

/// Returns the positions that `select_indices` gives for the length of each row.
fn list_positions<I: IntoIterator<Item = u32>>(
    samples: &[Strings; 2],
    select_indices: impl Fn(u32) -> I,
) -> Vec<Position> {
    let mut positions = Vec::new();
    for (sample_index, sample) in (0..).zip(samples) {
        for (row, (string, _)) in (0..).zip(sample.iter()) {
            let indices = select_indices(string.len() as u32).into_iter();
            positions.extend(indices.map(|index| Position { sample_index, row, index }));
        }
    }
    positions
}

/// Calls `visit` with `pattern`, its `positions` and their count in each sample. If it returns true, the same is done
/// for each extension of the pattern by one symbol in `direction`.
fn visit_patterns(
    samples: &[Strings; 2],
    direction: Direction,
    pattern: &mut Pattern,
    positions: &mut [Position],
    visit: &mut impl FnMut(&Pattern, &[Position], [f64; 2]) -> bool,
) {
    let mut counts = [0.0; 2];
    positions.iter().for_each(|position| position.add_count(samples, &mut counts));
    let offset = pattern.len();
    if !visit(pattern, positions, counts) || offset == MAX_PATTERN_LENGTH || pattern.last() == Some(&None) {
        return;
    }
    let get_key = |position: &Position| position.get_symbol(samples, direction, offset);
    positions.sort_unstable_by_key(get_key);
    for group in positions.chunk_by_mut(|left, right| get_key(left) == get_key(right)) {
        pattern.push(get_key(&group[0]));
        visit_patterns(samples, direction, pattern, group, visit);
        pattern.pop();
    }
}

/// Returns the likelihood-ratio statistic of the hypothesis that both samples have the same proportion.
fn compute_g_statistic(counts: [f64; 2], totals: [f64; 2]) -> f64 {
    let compute_log_likelihood = |count: f64, total: f64| {
        let terms = [count, total - count].map(|n| if n > 0.0 { n * libm::log(n / total) } else { 0.0 });
        terms[0] + terms[1]
    };
    2.0 * (compute_log_likelihood(counts[0], totals[0]) + compute_log_likelihood(counts[1], totals[1])
        - compute_log_likelihood(counts[0] + counts[1], totals[0] + totals[1]))
}

struct Candidate<K> {
    /// Candidates with equal keys and nested patterns describe the same difference.
    key: K,
    pattern: Pattern,
    counts: [f64; 2],
    totals: [f64; 2],
    g_statistic: f64,
}

impl<K: PartialEq> Candidate<K> {
    fn is_redundant_with(&self, other: &Self) -> bool {
        let is_first_higher =
            |Candidate { counts, totals, .. }: &Self| counts[0] * totals[1] > counts[1] * totals[0];
        self.key == other.key
            && self.pattern.iter().zip(&other.pattern).all(|(left, right)| left == right)
            && is_first_higher(self) == is_first_higher(other)
    }
}

struct ContrastRanking<K> {
    candidates: Vec<Candidate<K>>,
    /// The number of comparisons that were made, by pattern length.
    comparison_counts: [u64; MAX_PATTERN_LENGTH + 1],
}

impl<K: Ord> ContrastRanking<K> {
    fn new() -> Self {
        ContrastRanking { candidates: Vec::new(), comparison_counts: Default::default() }
    }

    fn add_candidate(&mut self, key: K, pattern: &Pattern, counts: [f64; 2], totals: [f64; 2]) {
        self.comparison_counts[pattern.len()] += 1;
        // A single occurrence is necessarily in only one of the samples.
        let g_statistic = if counts[0] + counts[1] > 1.0 { compute_g_statistic(counts, totals) } else { 0.0 };
        if g_statistic > MIN_G_STATISTIC {
            self.candidates.push(Candidate { key, pattern: pattern.clone(), counts, totals, g_statistic });
        }
    }

    /// Returns the largest differences. The maximum G of n comparisons of equal proportions is about 2 ln n, so
    /// smaller differences are omitted.
    fn select_contrasts(mut self, format_label: impl Fn(&K, &Pattern) -> String) -> Vec<Contrast> {
        let thresholds = self.comparison_counts.map(|count| 2.0 * libm::log(count as f64));
        self.candidates.retain(|candidate| candidate.g_statistic > thresholds[candidate.pattern.len()]);
        self.candidates.sort_by(|left, right| {
            let order = right.g_statistic.total_cmp(&left.g_statistic);
            order.then_with(|| (&left.pattern, &left.key).cmp(&(&right.pattern, &right.key)))
        });
        let mut selected_candidates: Vec<Candidate<K>> = Vec::new();
        for candidate in self.candidates {
            if selected_candidates.len() < MAX_CONTRASTS
                && !selected_candidates.iter().any(|other| other.is_redundant_with(&candidate))
            {
                selected_candidates.push(candidate);
            }
        }
        let create_contrast = |Candidate { key, pattern, counts, totals, .. }| Contrast {
            label: format_label(&key, &pattern),
            counts,
            totals,
        };
        selected_candidates.into_iter().map(create_contrast).collect()
    }
}

/// Formats `pattern` in reading order, with an ellipsis at its far end unless it reaches the boundary of the string.
fn format_pattern(pattern: &Pattern, direction: Direction, alphabet: &Alphabet) -> String {
    let mut symbols: Vec<Symbol> = pattern.iter().flatten().copied().collect();
    if direction == Direction::Backward {
        symbols.reverse();
    }
    let text = alphabet.format_string(&symbols);
    let separator = if alphabet.splitting() == Splitting::Tokens { " " } else { "" };
    match (pattern.last(), direction) {
        (None, _) => "…".into(),
        (Some(None), _) => text,
        (_, Direction::Forward) => format!("{text}{separator}…"),
        (_, Direction::Backward) => format!("…{separator}{text}"),
    }
}

fn count_strings(samples: &[Strings; 2]) -> [f64; 2] {
    samples.each_ref().map(|sample| sample.total_string_count() as f64)
}

/// Compares the frequency of each whole string.
pub(crate) fn find_string_contrasts(samples: &[Strings; 2], alphabet: &Alphabet) -> Vec<Contrast> {
    let mut string_counts: BTreeMap<&[Symbol], [f64; 2]> = BTreeMap::new();
    for (sample_index, sample) in samples.iter().enumerate() {
        for (string, count) in sample.iter() {
            string_counts.entry(string).or_default()[sample_index] += count as f64;
        }
    }
    let (mut ranking, totals) = (ContrastRanking::new(), count_strings(samples));
    for (string, counts) in string_counts {
        ranking.add_candidate(string, &Pattern::new(), counts, totals);
    }
    ranking.select_contrasts(|string, _| alphabet.format_string(string))
}

/// Compares the fraction of strings that have each beginning and each ending.
pub(crate) fn find_affix_contrasts(samples: &[Strings; 2], alphabet: &Alphabet) -> Vec<Contrast> {
    let (mut ranking, totals) = (ContrastRanking::new(), count_strings(samples));
    let get_direction = |is_ending| if is_ending { Direction::Backward } else { Direction::Forward };
    for is_ending in [false, true] {
        let mut positions = list_positions(samples, |length| [if is_ending { length } else { 0 }]);
        let mut add_affix = |pattern: &Pattern, _: &[Position], counts: [f64; 2]| {
            if let Some(Some(_)) = pattern.last() {
                ranking.add_candidate(is_ending, pattern, counts, totals);
            }
            counts[0] + counts[1] > 1.0
        };
        visit_patterns(
            samples,
            get_direction(is_ending),
            &mut Pattern::new(),
            &mut positions,
            &mut add_affix,
        );
    }
    ranking
        .select_contrasts(|&is_ending, pattern| format_pattern(pattern, get_direction(is_ending), alphabet))
}

/// Compares the frequency of each next symbol, and of the stop, after each context.
pub(crate) fn find_step_contrasts(samples: &[Strings; 2], alphabet: &Alphabet) -> Vec<Contrast> {
    let (mut ranking, mut positions) = (ContrastRanking::new(), list_positions(samples, |length| 0..=length));
    let mut add_steps = |context: &Pattern, positions: &[Position], totals: [f64; 2]| {
        if totals.contains(&0.0) {
            return false;
        }
        let mut event_counts: FxHashMap<Option<Symbol>, [f64; 2]> = FxHashMap::default();
        for position in positions {
            let event = position.get_symbol(samples, Direction::Forward, 0);
            position.add_count(samples, event_counts.entry(event).or_default());
        }
        event_counts
            .into_iter()
            .for_each(|(event, counts)| ranking.add_candidate(event, context, counts, totals));
        true
    };
    visit_patterns(samples, Direction::Backward, &mut Pattern::new(), &mut positions, &mut add_steps);
    ranking.select_contrasts(|event, context| {
        let event_name = event.map_or(STOP_NAME.into(), |symbol| alphabet.format_string(&[symbol]));
        format!("{} → {event_name}", format_pattern(context, Direction::Backward, alphabet))
    })
}
