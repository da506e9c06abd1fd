//! Hides, renames, merges and pools the symbols of a sample, and collapses their repeats.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::error::filter::FilterError;
use crate::sample::alphabet::{Alphabet, Splitting, Symbol};
use crate::sample::case_filter::find_symbol;
use crate::sample::strings::Strings;

const POOLED_TOKEN: &str = "other";
/// Where each character is a symbol, the first of these that does not occur names the pooled symbols.
const POOLED_CHARACTERS: [&str; 5] = ["?", "*", "#", "~", "¤"];

/// Changes to the symbols of a sample, which are applied in the order of the fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct Recoding {
    /// The symbols to remove from every string.
    pub hide: Vec<String>,
    /// The new name of each symbol that is renamed. Symbols that end up with the same name are merged.
    #[cfg_attr(feature = "wasm", tsify(type = "Record<string, string>"))]
    pub rename: BTreeMap<String, String>,
    /// Symbols with fewer occurrences than this are merged into one. In a second sample, the symbols that the model
    /// does not know are merged into it instead.
    pub pool_rare: Option<u32>,
    /// The name of the pooled symbols. The default is `other`, or `?` where each character is a symbol.
    pub pool_name: Option<String>,
    /// Whether each run of equal symbols is replaced by one occurrence.
    pub collapse_repeats: bool,
}

/// The new name of each symbol of a sample.
pub(crate) struct SymbolRenaming {
    /// `None` for a hidden symbol.
    pub new_names: Vec<Option<String>>,
    /// The name of the pooled symbols, if there are any.
    pub pool_name: Option<String>,
    pub pooled_count: usize,
}

impl Recoding {
    /// Whether the recoding leaves every sample unchanged.
    pub fn is_empty(&self) -> bool {
        self.hide.is_empty() && self.rename.is_empty() && self.pool_rare.is_none() && !self.collapse_repeats
    }

    /// Computes the new names of the symbols of `rows`, which index `names`. `model_alphabet` is given for a second
    /// sample, which need not contain every symbol that the recoding names.
    pub(crate) fn rename_symbols(
        &self,
        names: &[String],
        rows: &Strings,
        splitting: Splitting,
        model_alphabet: Option<&Alphabet>,
    ) -> Result<SymbolRenaming, FilterError> {
        let mut new_names: Vec<Option<String>> = names.iter().cloned().map(Some).collect();
        for (name, new_name) in &self.rename {
            let new_name = normalize_name(new_name, splitting)?;
            if let Some(index) = find_symbol(name, names, model_alphabet.is_some())? {
                new_names[index] = Some(new_name);
            }
        }
        for name in &self.hide {
            if let Some(index) = find_symbol(name, names, model_alphabet.is_some())? {
                new_names[index] = None;
            }
        }
        let Some(min_count) = self.pool_rare else {
            return Ok(SymbolRenaming { new_names, pool_name: None, pooled_count: 0 });
        };

        let pool_name = match (&self.pool_name, splitting) {
            (Some(name), _) => normalize_name(name, splitting)?,
            (None, Splitting::Tokens) => POOLED_TOKEN.into(),
            (None, Splitting::Characters) => {
                let is_unused = |name: &&str| new_names.iter().flatten().all(|other| other != name);
                POOLED_CHARACTERS.into_iter().find(is_unused).unwrap_or(POOLED_CHARACTERS[0]).into()
            }
        };
        let kept_names: FxHashSet<String> = match model_alphabet {
            Some(alphabet) if alphabet.names().contains(&pool_name) => {
                alphabet.names().iter().cloned().collect()
            }
            Some(_) => new_names.iter().flatten().cloned().collect(),
            None => {
                let mut totals: FxHashMap<&String, u64> = FxHashMap::default();
                for (name, count) in new_names.iter().zip(count_symbols(rows, names.len())) {
                    name.iter().for_each(|name| *totals.entry(name).or_default() += count);
                }
                totals.retain(|_, count| *count >= u64::from(min_count));
                totals.into_keys().cloned().collect()
            }
        };
        let mut pooled_count = 0;
        for name in new_names.iter_mut().flatten().filter(|name| !kept_names.contains(*name)) {
            name.clone_from(&pool_name);
            pooled_count += 1;
        }
        Ok(SymbolRenaming { new_names, pool_name: Some(pool_name), pooled_count })
    }

    /// Replaces each symbol `s` by `mapping[s]`, or removes it if that is `None`, and collapses repeats.
    pub(crate) fn recode_rows(&self, rows: &Strings, mapping: &[Option<Symbol>]) -> Strings {
        let mut recoded_rows = Strings::default();
        for (string, count) in rows.iter() {
            let mut previous = None;
            for symbol in string.iter().filter_map(|&symbol| mapping[usize::from(symbol)]) {
                if previous.replace(symbol) != Some(symbol) || !self.collapse_repeats {
                    recoded_rows.push_symbol(symbol);
                }
            }
            recoded_rows.end_row(count);
        }
        recoded_rows
    }

    /// Splits typed `text` into names, and recodes them for a model with `alphabet`. Original and new names are both
    /// accepted, so a name that is in `alphabet` is never changed.
    pub(crate) fn tokenize_text(&self, text: &str, alphabet: &Alphabet) -> Vec<String> {
        let known_names: FxHashSet<&String> = alphabet.names().iter().collect();
        let original_names =
            self.hide.iter().chain(self.rename.keys()).filter(|name| !known_names.contains(name));
        let all_names = alphabet.names().iter().chain(original_names).cloned().collect();
        let pool_name = self.pool_name.as_ref().filter(|name| known_names.contains(name));
        let recode_name = |name: String| match self.rename.get(&name) {
            _ if known_names.contains(&name) => Some(name),
            _ if self.hide.contains(&name) => None,
            Some(new_name) if known_names.contains(new_name) => Some(new_name.clone()),
            _ => Some(pool_name.cloned().unwrap_or(name)),
        };
        let tokens = Alphabet::new(all_names, alphabet.splitting()).tokenize(text);
        let mut names: Vec<String> = tokens.into_iter().filter_map(recode_name).collect();
        if self.collapse_repeats {
            names.dedup();
        }
        names
    }
}

/// Returns the number of occurrences of each symbol below `symbol_count`, weighted by row counts.
pub(crate) fn count_symbols(rows: &Strings, symbol_count: usize) -> Vec<u64> {
    let mut counts = vec![0; symbol_count];
    for (string, count) in rows.iter() {
        string.iter().for_each(|&symbol| counts[usize::from(symbol)] += count);
    }
    counts
}

/// Returns the NFC form of a new name, if strings that contain it can be written as text and parsed again.
fn normalize_name(name: &str, splitting: Splitting) -> Result<String, FilterError> {
    let name: String = name.trim().nfc().collect();
    if matches!(name.as_str(), "" | "λ" | "ε") || name.contains(char::is_control) {
        return Err(FilterError::InvalidSymbolName { name });
    }
    if splitting == Splitting::Characters && name.graphemes(true).nth(1).is_some() {
        return Err(FilterError::NameNotOneCharacter { name });
    }
    Ok(name)
}
