//! Numbers symbols in order of first occurrence, and sorts them into natural order afterwards.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::error::limit::Limit;
use crate::sample::alphabet::Symbol;
use crate::sample::limits::MAX_ALPHABET_SIZE;
use crate::sample::natural_order::compare_natural;
use crate::{Error, Result};

/// Maps names to symbols. Spellings with the same NFC form map to the same symbol.
pub struct SymbolInterner {
    /// The NFC names, indexed by symbol.
    names: Vec<String>,
    /// The symbol of each NFC name, and of each other spelling that has no short key.
    symbols: FxHashMap<Box<str>, Symbol>,
    /// The symbol plus one, or 0 if there is none, indexed by short key. Most files contain only short names,
    /// and this table avoids hashing them.
    short_symbols: Vec<Symbol>,
}

impl SymbolInterner {
    pub fn new() -> Self {
        SymbolInterner { names: Vec::new(), symbols: FxHashMap::default(), short_symbols: vec![0; 1 << 16] }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Looks up a name by its short key, which is its one or two bytes read as a big-endian number.
    #[inline]
    pub fn lookup_short_key(&self, key: usize) -> Option<Symbol> {
        self.short_symbols[key].checked_sub(1)
    }

    /// Returns the symbol of `name`, and adds it if it is new.
    #[inline]
    pub fn intern(&mut self, name: &str) -> Result<Symbol> {
        let existing_symbol = match compute_short_key(name) {
            Some(key) => self.lookup_short_key(key),
            None => self.symbols.get(name).copied(),
        };
        existing_symbol.map_or_else(|| self.insert_spelling(name), Ok)
    }

    #[cold]
    fn insert_spelling(&mut self, spelling: &str) -> Result<Symbol> {
        let name: String = spelling.nfc().collect();
        let symbol = match self.symbols.get(name.as_str()) {
            Some(&symbol) => symbol,
            None => {
                Error::check_limit(Limit::AlphabetSize, self.names.len() as u64 + 1, MAX_ALPHABET_SIZE)?;
                let symbol = self.names.len() as Symbol;
                self.symbols.insert(name.as_str().into(), symbol);
                self.names.push(name);
                symbol
            }
        };
        match compute_short_key(spelling) {
            Some(key) => self.short_symbols[key] = symbol + 1,
            None => drop(self.symbols.insert(spelling.into(), symbol)),
        }
        Ok(symbol)
    }

    /// Returns the names of the symbols that `is_kept` accepts in natural order, and each symbol's index in
    /// that list.
    pub fn sort_names(&self, is_kept: impl Fn(usize) -> bool) -> (Vec<String>, Vec<Symbol>) {
        let mut order: Vec<usize> = (0..self.names.len()).filter(|&symbol| is_kept(symbol)).collect();
        order.sort_unstable_by(|&left, &right| compare_natural(&self.names[left], &self.names[right]));
        let mut mapping = vec![0; self.names.len()];
        for (index, &symbol) in order.iter().enumerate() {
            mapping[symbol] = index as Symbol;
        }
        (order.into_iter().map(|symbol| self.names[symbol].clone()).collect(), mapping)
    }
}

/// Returns the short key of a name of one or two bytes, unless one of them is a space or below it.
#[inline]
fn compute_short_key(name: &str) -> Option<usize> {
    match *name.as_bytes() {
        [byte @ b'!'..=255] => Some(usize::from(byte)),
        [first @ b'!'..=255, second @ b'!'..=255] => Some(usize::from(first) << 8 | usize::from(second)),
        _ => None,
    }
}
