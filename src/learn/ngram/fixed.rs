//! Fixed-order n-grams, smoothed by interpolated Kneser-Ney with Chen and Goodman's three discounts.

use crate::Result;
use crate::automaton::pfa::{Automaton, Backoff, StateWeights, Transition};
use crate::error::learn::LearnError;
use crate::learn::core::learner::{
    DirectMethod, FunctionFitter, Learner, LearnerFamily, LearningMethod, Preset, SettingSearch,
};
use crate::learn::core::model_size::MAX_MODEL_SIZE;
use crate::learn::core::settings::{SMOOTHING, Setting, SettingKind};
use crate::learn::ngram::assemble::assemble_automaton;
use crate::learn::ngram::trie::{MAX_NGRAMS, NgramId, NgramTrie, ROOT, START};
use crate::sample::corpus::Corpus;

const CANDIDATE_ORDERS: [usize; 11] = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16];

pub(crate) const ORDER: Setting = Setting {
    name: "order",
    label: "Order",
    help: "The n-gram length, n. Each symbol is predicted from the n − 1 symbols before it. By default, the order \
           is chosen on held-out strings.",
    kind: SettingKind::Integer { min: 1, max: 32 },
    default: None,
    advanced: false,
};

pub static LEARNER: Learner = Learner {
    name: "ngram",
    title: "n-gram",
    summary: "Predicts each symbol from a fixed number of preceding symbols, with Kneser-Ney smoothing. It is \
              accurate on word lists and event logs, but its automaton is too large to read.",
    family: LearnerFamily::Grams,
    presets: &[Preset {
        name: "trigram",
        label: "Trigram",
        help: "Uses order 3, like the baseline of the PAutomaC competition.",
        settings: &[("order", "3")],
    }],
    settings: &[&[ORDER, SMOOTHING]],
    method: LearningMethod::Direct(DirectMethod {
        fitter: &FunctionFitter(|corpus, settings| {
            fit_fixed_order(corpus, settings.get(&ORDER), settings.is_smoothing_enabled(), MAX_MODEL_SIZE)
        }),
        search: Some(SettingSearch {
            setting: ORDER,
            list_candidates: |corpus| list_order_candidates(corpus, MAX_MODEL_SIZE),
            default_index: 2,
        }),
    }),
};

/// Returns the candidate orders whose models of the whole `corpus` are within `max_model_size`. If that excludes any,
/// the last candidate is the highest order that fits.
pub(crate) fn list_order_candidates(corpus: &Corpus, max_model_size: u64) -> Vec<f64> {
    let mut max_order = CANDIDATE_ORDERS[CANDIDATE_ORDERS.len() - 1];
    // An event adds at most one state and one transition for each length, so a small corpus needs no counting.
    if 2 * max_order as u64 * corpus.strings().stored_event_count() as u64 > max_model_size {
        max_order = NgramTrie::with_max_model_size(corpus, max_order, max_model_size).order();
    }
    let lower_orders = CANDIDATE_ORDERS.into_iter().filter(|&order| order < max_order);
    lower_orders.chain([max_order]).map(|order| order as f64).collect()
}

/// Fails as soon as the counts show that the smoothed model would exceed `max_model_size`. An unsmoothed model omits
/// the lower orders, so only its number of n-grams is limited while they are counted.
pub(crate) fn fit_fixed_order(
    corpus: &Corpus,
    order: usize,
    is_smoothed: bool,
    max_model_size: u64,
) -> Result<Automaton> {
    let (trie, limit) = match is_smoothed {
        true => (NgramTrie::with_max_model_size(corpus, order, max_model_size), max_model_size),
        false => (NgramTrie::from_corpus(corpus, order), MAX_NGRAMS as u64),
    };
    if !trie.is_complete() {
        return Err(LearnError::TooManyNgrams { limit, max_order: trie.order() as u64 }.into());
    }
    trie.to_fixed_order_automaton(order, is_smoothed)
}

impl NgramTrie {
    /// Builds the Kneser-Ney model of `order`, which is clamped to the range from 1 to [`NgramTrie::order`]. The trie
    /// must come from [`NgramTrie::with_max_model_size`].
    pub fn to_kneser_ney(&self, order: usize) -> Automaton {
        self.to_fixed_order_automaton(order, true).expect("the trie was counted within MAX_MODEL_SIZE")
    }

    fn to_fixed_order_automaton(&self, order: usize, is_smoothed: bool) -> Result<Automaton> {
        let order = order.clamp(1, self.order());
        let top_level = self.level(order);
        // Lower-order n-grams use continuation counts: the number of distinct symbols that precede them. An
        // n-gram at the start of a string has no predecessor, so it uses its occurrence count.
        let mut continuation_counts = vec![0u32; top_level.end as usize];
        for ngram in START + 1..top_level.end {
            continuation_counts[self.suffix(ngram) as usize] += 1;
        }
        let get_count = |ngram: NgramId| match continuation_counts[ngram as usize] {
            0 => self.occurrence_count(ngram),
            continuation_count => continuation_count.into(),
        };
        let levels: Vec<_> = (1..=order).map(|length| self.level(length)).collect();
        let discounts: Vec<[u64; 3]> = levels
            .iter()
            .map(|level| {
                if is_smoothed {
                    estimate_discounts(level.clone().filter(|&ngram| ngram != START).map(get_count))
                } else {
                    [0; 3]
                }
            })
            .collect();
        assemble_automaton(self, if order == 1 { ROOT } else { START }, is_smoothed, |context| {
            let children = self.children(context);
            let discounts = discounts[levels.partition_point(|level| level.end <= children.start)];
            let (mut row, mut reserved_hundredths) = (StateWeights::default(), 0);
            for ngram in children {
                let discount = discounts[get_count(ngram).min(3) as usize - 1];
                let weight = (get_count(ngram) as f64 * 100.0 - discount as f64) / 100.0;
                reserved_hundredths += discount;
                let target = if top_level.contains(&ngram) { self.suffix(ngram) } else { ngram };
                match self.symbol(ngram) {
                    Some(symbol) => row.transitions.push(Transition { symbol, target, weight }),
                    None => row.stop_weight = weight,
                }
            }
            (
                row,
                Backoff {
                    reserved_weight: reserved_hundredths as f64 / 100.0,
                    parent: (context != ROOT).then(|| self.suffix(context)),
                },
            )
        })
    }
}

/// Estimates the discounts for counts of one, two, and three or more. They are in hundredths, so that the
/// weights have short decimal representations.
fn estimate_discounts(counts: impl Iterator<Item = u64>) -> [u64; 3] {
    // A pseudo-count of 0.5 keeps the estimates defined and moderate when there are few n-grams.
    let mut counts_of_counts = [0.5; 4];
    counts.filter(|&count| count <= 4).for_each(|count| counts_of_counts[count as usize - 1] += 1.0);
    let ratio = counts_of_counts[0] / (counts_of_counts[0] + 2.0 * counts_of_counts[1]);
    let mut min_discount = 0.1;
    [0, 1, 2].map(|index| {
        let count = (index + 1) as f64;
        let estimate: f64 =
            count - (count + 1.0) * ratio * counts_of_counts[index + 1] / counts_of_counts[index];
        min_discount = estimate.clamp(min_discount, count - 0.02);
        (min_discount * 100.0).round() as u64
    })
}
