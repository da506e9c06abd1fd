//! The search box of the score table, which finds rows by anything that the table displays.

use crate::sample::alphabet::{Splitting, Symbol};
use crate::sample::table::{ColumnRole, Sample};

/// A search text that has been resolved against a sample. All comparisons ignore case.
pub(crate) struct RowSearch<'a> {
    sample: &'a Sample,
    text: String,
    /// The index of the row whose number is the text.
    pub row_index: Option<usize>,
    /// Whether the text has the form `#12`, which selects only by row number.
    is_row_only: bool,
    /// Sequences of symbols, of which a matching string contains at least one. Each element tells, for every symbol
    /// of the alphabet, whether it matches at that position.
    patterns: Vec<Vec<Vec<bool>>>,
}

/// Whether `text` occurs in `value` without cutting a number in two, so that 7 is found in "case 7" but not in "17".
fn contains_whole_numbers(value: &str, text: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    value.match_indices(text).any(|(start, _)| {
        !(text.starts_with(is_digit) && value[..start].ends_with(is_digit)
            || text.ends_with(is_digit) && value[start + text.len()..].starts_with(is_digit))
    })
}

impl<'a> RowSearch<'a> {
    pub fn new(sample: &'a Sample, search_text: &str) -> RowSearch<'a> {
        let text = search_text.trim().to_lowercase();
        let names: Vec<String> = sample.alphabet.names().iter().map(|name| name.to_lowercase()).collect();
        let match_exactly = |part: &str| -> Vec<bool> { names.iter().map(|name| name == part).collect() };
        // A part that is a whole name matches only that symbol. Any other part matches the names that contain it.
        let match_part = |part: &str| match match_exactly(part.trim()) {
            matches if matches.contains(&true) => matches,
            _ => names.iter().map(|name| contains_whole_numbers(name, part.trim())).collect(),
        };
        let split_at = |separators: &[char]| -> Vec<Vec<bool>> {
            text.split(separators).filter(|part| !part.trim().is_empty()).map(match_part).collect()
        };
        let mut patterns =
            vec![vec![match_part(&text)], split_at(&[',', ';', '→']), split_at(&[',', ';', '→', ' '])];
        if let Some(words) = group_words_into_names(&text, &names) {
            patterns = vec![words.iter().map(|name| match_exactly(name)).collect()];
        }
        if sample.alphabet.splitting() == Splitting::Characters {
            let text = text.replace('␣', " ");
            patterns.push(sample.alphabet.tokenize(&text).iter().map(|name| match_exactly(name)).collect());
        }
        patterns
            .retain(|pattern| !pattern.is_empty() && pattern.iter().all(|matches| matches.contains(&true)));
        patterns.dedup();
        let row_number = text.strip_prefix('#').unwrap_or(&text).replace(',', "").parse::<usize>().ok();
        let is_row_only = text.starts_with('#') && row_number.is_some() && patterns.is_empty();
        RowSearch {
            sample,
            row_index: row_number.and_then(|number| number.checked_sub(1)),
            is_row_only,
            text,
            patterns,
        }
    }

    pub fn matches_row(&self, row_index: usize) -> bool {
        if self.text.is_empty() || self.row_index == Some(row_index) {
            return true;
        }
        let matches_window = |window: &[Symbol], pattern: &[Vec<bool>]| {
            window.iter().zip(pattern).all(|(&symbol, matches)| matches[usize::from(symbol)])
        };
        let string = self.sample.rows.string(row_index);
        // A number in a column that the table does not display would look like a wrong match.
        let is_number = self.text.parse::<f64>().is_ok();
        let mut columns = (self.sample.columns.iter())
            .filter(|column| !is_number || matches!(column.role, ColumnRole::Id | ColumnRole::Label));
        self.patterns
            .iter()
            .any(|pattern| string.windows(pattern.len()).any(|window| matches_window(window, pattern)))
            || !self.is_row_only
                && columns.any(|column| {
                    contains_whole_numbers(&column.values[row_index].to_lowercase(), &self.text)
                })
    }
}

/// Splits `text` into whole `names`, which may contain spaces, by longest match. Returns `None` if that is impossible.
fn group_words_into_names<'a>(text: &str, names: &'a [String]) -> Option<Vec<&'a str>> {
    let is_separator = |character: char| character.is_whitespace() || [',', ';', '→'].contains(&character);
    let (mut remaining_text, mut words) = (text, Vec::new());
    while !remaining_text.is_empty() {
        let is_next = |name: &&String| {
            !name.is_empty()
                && remaining_text
                    .strip_prefix(name.as_str())
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with(is_separator))
        };
        let name = names.iter().filter(is_next).max_by_key(|name| name.len())?;
        remaining_text = remaining_text[name.len()..].trim_start_matches(is_separator);
        words.push(name.as_str());
    }
    Some(words)
}
