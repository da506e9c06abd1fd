//! A single string that was entered as text.

use rustc_hash::FxHashSet;
use unicode_segmentation::UnicodeSegmentation;

use crate::sample::alphabet::{Alphabet, Splitting, Symbol};
use crate::sample::text::trim_text;

/// A string as symbols of a model's alphabet, together with its original tokens.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TokenizedString {
    pub symbols: Vec<Symbol>,
    /// The token of each symbol, which preserves the names of unknown symbols.
    pub names: Vec<String>,
}

impl TokenizedString {
    /// Splits `text` into the symbols of `alphabet`, and recodes it like the sample of `alphabet`.
    ///
    /// Unlike in a sample file, surrounding whitespace is kept if it consists of symbols, and a lone λ or ε is the
    /// empty string only if it is not a symbol.
    pub fn parse(text: &str, alphabet: &Alphabet) -> TokenizedString {
        let is_symbol = |name: &String| alphabet.names().contains(name);
        let list_symbols = |padding: &str| -> Vec<String> {
            let has_characters = alphabet.splitting() == Splitting::Characters;
            padding
                .graphemes(true)
                .map(String::from)
                .filter(|name| has_characters && is_symbol(name))
                .collect()
        };
        let content = trim_text(text);
        let (leading_text, trailing_text) = text.split_once(content).unwrap_or_default();
        let (leading_names, trailing_names) = (list_symbols(leading_text), list_symbols(trailing_text));
        let is_alone = leading_names.is_empty() && trailing_names.is_empty();
        let content_names = match alphabet.read_options().and_then(|options| options.recode) {
            _ if matches!(content, "λ" | "ε") && (!is_alone || is_symbol(&content.into())) => {
                vec![content.into()]
            }
            Some(recoding) => recoding.tokenize_text(content, alphabet),
            None => alphabet.tokenize(content),
        };
        let names = [leading_names, content_names, trailing_names].concat();
        TokenizedString { symbols: alphabet.lookup_symbols(&names), names }
    }

    /// Returns the distinct tokens that are not in `alphabet`.
    pub fn find_unknown_names(&self, alphabet: &Alphabet) -> Vec<String> {
        let tokens = self.symbols.iter().zip(&self.names);
        let unknown_tokens = tokens.filter(|&(&symbol, _)| symbol == alphabet.unknown_symbol());
        collect_distinct(unknown_tokens.map(|(_, name)| name.as_str()))
    }
}

/// Returns the distinct `names` in order of first occurrence.
pub(crate) fn collect_distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen_names = FxHashSet::default();
    names.filter(|&name| seen_names.insert(name)).map(String::from).collect()
}
