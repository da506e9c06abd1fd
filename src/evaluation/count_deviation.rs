//! The missing and surplus symbols of a scored string.

use serde::Serialize;

use crate::evaluation::count_distance::count_symbols;
use crate::evaluation::scores::Scores;

const MAX_DEVIATIONS: usize = 3;
/// A symbol is listed only if it contributes at least this fraction of the largest contribution to the distance.
const MIN_RELATIVE_DISTANCE: f64 = 0.2;

/// A symbol that occurs more or less often in a string than in the most similar normal strings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct CountDeviation {
    /// The name of the symbol. Symbols outside the model's alphabet are counted together, and their names are joined.
    pub name: String,
    /// The number of occurrences in the most similar normal strings.
    pub expected_count: u32,
    /// The number of occurrences in this string.
    pub actual_count: u32,
}

impl Scores {
    /// Returns the symbols that contribute most to the count score of a row, in descending order. The list is empty
    /// if the counts are normal, the model has no count profile, or the strings are treated as prefixes.
    ///
    /// # Panics
    ///
    /// Panics if `row_index` is out of range.
    pub fn list_count_deviations(&self, row_index: usize) -> Vec<CountDeviation> {
        let (scorer, Some(index)) = (&self.scorer, self.count_index()) else { return Vec::new() };
        let mut terms =
            index.list_terms(&count_symbols(scorer.strings.string(row_index)), scorer.is_training);
        terms.sort_by(|left, right| right.distance.total_cmp(&left.distance));
        let min_distance = terms.first().map_or(0.0, |term| MIN_RELATIVE_DISTANCE * term.distance);
        let mut listed_symbols = Vec::new();
        terms.retain(|term| {
            let is_listed = term.distance >= min_distance && !listed_symbols.contains(&term.symbol);
            listed_symbols.extend(is_listed.then_some(term.symbol));
            is_listed
        });
        let deviations = terms.iter().take(MAX_DEVIATIONS).map(|term| CountDeviation {
            name: match term.symbol == scorer.alphabet.unknown_symbol() {
                true => {
                    let names = self.find_unknown_names(row_index..row_index + 1);
                    let ellipsis = if names.len() > MAX_DEVIATIONS { " or …" } else { "" };
                    names[..names.len().min(MAX_DEVIATIONS)].join(" or ") + ellipsis
                }
                false => scorer.alphabet.name(term.symbol).into(),
            },
            expected_count: term.expected_count,
            actual_count: term.actual_count,
        });
        deviations.collect()
    }
}
