//! Symbols and their names.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::sample::csv_fields::quote_field;

/// An index into an [`Alphabet`]. The index after the last name is the unknown symbol.
pub type Symbol = u16;

/// How a line of text is split into symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Splitting {
    /// Each grapheme is a symbol.
    Characters,
    /// Symbols are the tokens between separators.
    Tokens,
}

/// The names of the symbols, in the order on which shortlex order is based. It is cheap to clone.
///
/// It also carries the [read options](Alphabet::read_options) of its sample, which equality ignores.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Alphabet {
    names: Arc<[String]>,
    splitting: Splitting,
    /// Whether a token contains a separator, so that formatted strings need commas between tokens.
    needs_commas: bool,
    /// The read options as a JSON object.
    pub(crate) stored_options: Option<Arc<str>>,
}

impl PartialEq for Alphabet {
    fn eq(&self, other: &Self) -> bool {
        self.names == other.names && self.splitting == other.splitting
    }
}

impl Alphabet {
    /// Creates an alphabet from distinct `names`, in the given order.
    pub fn new(names: Vec<String>, splitting: Splitting) -> Self {
        let has_separator =
            |name: &String| name.contains(|c: char| c.is_whitespace() || c == ',' || c == ';');
        let needs_commas = splitting == Splitting::Tokens && names.iter().any(has_separator);
        Alphabet { names: names.into(), splitting, needs_commas, stored_options: None }
    }

    /// The number of symbols, excluding the stop event and the unknown symbol.
    pub fn symbol_count(&self) -> usize {
        self.names.len()
    }

    /// The symbol names, indexed by symbol.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// How text is split into the symbols of this alphabet.
    pub fn splitting(&self) -> Splitting {
        self.splitting
    }

    /// The symbol that represents every name outside the alphabet.
    pub fn unknown_symbol(&self) -> Symbol {
        self.names.len() as Symbol
    }

    /// The name of `symbol`, or `<unknown>` if it is outside the alphabet.
    pub fn name(&self, symbol: Symbol) -> &str {
        self.names.get(usize::from(symbol)).map_or("<unknown>", String::as_str)
    }

    /// Maps each of `names` to its symbol, or to the unknown symbol if it is not in the alphabet.
    pub fn lookup_symbols(&self, names: &[String]) -> Vec<Symbol> {
        let symbols: FxHashMap<&str, Symbol> =
            self.names.iter().map(String::as_str).zip(0..=Symbol::MAX).collect();
        names
            .iter()
            .map(|name| symbols.get(name.as_str()).copied().unwrap_or(self.unknown_symbol()))
            .collect()
    }

    /// Formats `string` so that [`Alphabet::tokenize`] can parse it again. The empty string is `λ`.
    pub fn format_string(&self, string: &[Symbol]) -> String {
        self.format_with_prefix(&[], string)
    }

    /// Formats the names in `prefix`, which need not be in the alphabet, followed by the symbols in `suffix`.
    pub(crate) fn format_with_prefix(&self, prefix: &[String], suffix: &[Symbol]) -> String {
        let separator = match self.splitting {
            Splitting::Characters => "",
            Splitting::Tokens if self.needs_commas => ", ",
            Splitting::Tokens => " ",
        };
        let mut text = String::new();
        for name in prefix.iter().map(String::as_str).chain(suffix.iter().map(|&symbol| self.name(symbol))) {
            text += if text.is_empty() { "" } else { separator };
            if self.needs_commas && (name.contains(',') || name.starts_with('"')) {
                text += &quote_field(name);
            } else {
                text += name;
            }
        }
        if text.is_empty() { "λ".into() } else { text }
    }
}
