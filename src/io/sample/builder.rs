//! Accumulates the rows, columns and diagnostics of a sample while a reader parses it.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::error::limit::Limit;
use crate::error::read::ReadErrorKind;
use crate::io::sample::diagnostic::{Diagnostic, LabelCount};
use crate::io::sample::interner::SymbolInterner;
use crate::io::sample::report::{ParseReport, ParseStep};
use crate::sample::alphabet::{Alphabet, Splitting, Symbol};
use crate::sample::limits::{MAX_CELLS, MAX_ROWS, MAX_SYMBOLS};
use crate::sample::option_values::{Lifecycle, Separator};
use crate::sample::options::ReadOptions;
use crate::sample::strings::Strings;
use crate::sample::table::{Column, Sample};
use crate::sample::tokenizer::Tokenizer;
use crate::{Error, Result};

pub struct SampleBuilder<'a> {
    /// The options that the caller passed.
    pub options: &'a ReadOptions,
    /// The alphabet of the model for which the sample is read, if any.
    pub model_alphabet: Option<&'a Alphabet>,
    /// The options of that model's training sample, which decide what the file leaves open.
    pub stored_options: ReadOptions,
    /// The options that the reader used, including detected values.
    pub resolved_options: ReadOptions,
    pub interner: SymbolInterner,
    /// Symbols below this number were declared by the file, and stay in the alphabet even if they are unused.
    pub declared_symbol_count: usize,
    pub rows: Strings,
    pub columns: Vec<Column>,
    /// The names that a column option can refer to.
    pub column_names: Vec<String>,
    /// The names of the classifiers of an XES log.
    pub classifier_names: Vec<String>,
    /// Whether the date order was given or is the only valid one, rather than one of several with the same result.
    pub is_date_order_known: bool,
    /// Whether the names of a wide table's columns identify its time steps.
    pub has_named_steps: bool,
    pub labels: Vec<LabelCount>,
    pub steps: Vec<ParseStep>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> SampleBuilder<'a> {
    pub fn new(options: &'a ReadOptions, model_alphabet: Option<&'a Alphabet>) -> Self {
        SampleBuilder {
            options,
            model_alphabet,
            stored_options: model_alphabet.and_then(Alphabet::read_options).unwrap_or_default(),
            resolved_options: ReadOptions::default(),
            interner: SymbolInterner::new(),
            declared_symbol_count: 0,
            rows: Strings::default(),
            columns: Vec::new(),
            column_names: Vec::new(),
            classifier_names: Vec::new(),
            is_date_order_known: options.date_order.is_some(),
            has_named_steps: false,
            labels: Vec::new(),
            steps: Vec::new(),
            diagnostics: Vec::new(),
        }
    }

    /// The lifecycle option of the caller, or else that of the model.
    #[inline]
    pub fn lifecycle(&self) -> Option<Lifecycle> {
        self.options.lifecycle.or(self.stored_options.lifecycle)
    }

    pub fn report_skipped_title(&mut self, line_count: usize) {
        if line_count > 0 {
            self.diagnostics.push(Diagnostic::SkippedTitle { line_count: line_count as u64 });
        }
    }

    /// Appends the symbol called `name` to the current row.
    #[inline]
    pub fn push_name(&mut self, name: &str) -> Result<()> {
        let symbol = self.interner.intern(name)?;
        self.push_symbol(symbol)
    }

    #[inline]
    pub fn push_symbol(&mut self, symbol: Symbol) -> Result<()> {
        if self.rows.stored_symbol_count() as u64 == MAX_SYMBOLS {
            return check_symbol_count(MAX_SYMBOLS + 1);
        }
        self.rows.push_symbol(symbol);
        Ok(())
    }

    /// Appends the symbols of `text`, which must be trimmed, to the current row.
    #[inline]
    pub fn push_text(&mut self, text: &str, tokenizer: &Tokenizer) -> Result<()> {
        match tokenizer {
            Tokenizer::Tokens(Separator::Space) if text.is_ascii() => self.push_words(text),
            _ => tokenizer.visit_symbols(text, |name| self.push_name(name)),
        }
    }

    /// Appends the tokens of `text`, which are separated by ASCII whitespace, to the current row.
    ///
    /// Most large files contain numbers of one or two digits in unpredictable order. Both lengths therefore
    /// share one code path, which avoids a mispredicted branch per token.
    pub fn push_words(&mut self, text: &str) -> Result<()> {
        let get_byte = |offset: usize| text.as_bytes().get(offset).copied().unwrap_or(b' ');
        let mut offset = 0;
        while offset < text.len() {
            let (first, second) = (get_byte(offset), get_byte(offset + 1));
            let is_single_byte = second == b' ';
            let key = if is_single_byte {
                usize::from(first)
            } else {
                usize::from(first) << 8 | usize::from(second)
            };
            let length = 2 - usize::from(is_single_byte);
            match self.interner.lookup_short_key(key).filter(|_| get_byte(offset + length) == b' ') {
                Some(symbol) => {
                    self.push_symbol(symbol)?;
                    offset += length + 1;
                }
                None => {
                    let bytes = text.as_bytes()[offset..].iter();
                    let length = bytes.take_while(|byte| !byte.is_ascii_whitespace()).count();
                    if length > 0 {
                        self.push_name(&text[offset..offset + length])?;
                    }
                    offset += length + 1;
                }
            }
        }
        Ok(())
    }

    /// Completes the current row, which occurs `count` times.
    #[inline]
    pub fn end_row(&mut self, count: u64) -> Result<()> {
        if self.rows.len() as u64 == MAX_ROWS {
            return check_row_count(MAX_ROWS + 1);
        }
        self.rows.end_row(count);
        Ok(())
    }

    /// Sorts the alphabet into natural order, and returns the sample with its report.
    pub fn build(mut self) -> Result<(Sample, ParseReport)> {
        self.rows.check_event_count()?;
        if self.rows.is_empty() {
            return Err(ReadErrorKind::EmptySample.into());
        }
        let was_used = self.rows.symbol_usage(self.interner.names().len());
        let (names, mapping) =
            self.interner.sort_names(|symbol| was_used[symbol] || symbol < self.declared_symbol_count);
        self.rows.remap_symbols(&mapping);
        let mut is_used = vec![false; names.len()];
        for (&symbol, _) in mapping.iter().zip(was_used).filter(|&(_, was_used)| was_used) {
            is_used[usize::from(symbol)] = true;
        }
        let (mut used_symbols, mut unused_symbols) = (Vec::new(), Vec::new());
        for (name, is_used) in names.iter().zip(is_used) {
            if is_used { &mut used_symbols } else { &mut unused_symbols }.push(name.clone());
        }
        self.diagnostics.extend(find_similar_symbols(&used_symbols));

        let alphabet = Alphabet::new(names, self.resolved_options.splitting.unwrap_or(Splitting::Tokens));
        let report = ParseReport {
            diagnostics: self.diagnostics,
            options: self.resolved_options,
            string_count: self.rows.total_string_count(),
            symbol_count: self.rows.total_symbol_count(),
            used_symbols,
            unused_symbols,
            columns: self.column_names,
            sheets: Vec::new(),
            classifiers: self.classifier_names,
            is_date_order_known: self.is_date_order_known,
            has_named_steps: self.has_named_steps,
            labels: self.labels,
            steps: self.steps,
        };
        Ok((Sample { alphabet, rows: self.rows, columns: self.columns }, report))
    }
}

/// Finds two names of at least three characters that differ only in letter case, in trailing full stops or in
/// compatibility characters such as a no-break space, which often indicates a typing error.
fn find_similar_symbols(names: &[String]) -> Option<Diagnostic> {
    let mut names_by_key = FxHashMap::default();
    names.iter().filter(|name| name.chars().nth(2).is_some()).find_map(|name| {
        let first = names_by_key
            .insert(name.trim_end_matches('.').nfkc().collect::<String>().to_lowercase(), name)?;
        Some(Diagnostic::SimilarSymbols { first: first.clone(), second: name.clone() })
    })
}

#[cold]
pub fn check_symbol_count(symbol_count: u64) -> Result<()> {
    Error::check_limit(Limit::SymbolCount, symbol_count, MAX_SYMBOLS)
}

#[cold]
pub fn check_row_count(row_count: u64) -> Result<()> {
    Error::check_limit(Limit::RowCount, row_count, MAX_ROWS)
}

pub fn check_cell_count(row_count: usize, column_count: usize) -> Result<()> {
    Error::check_limit(Limit::CellCount, row_count as u64 * column_count as u64, MAX_CELLS)
}
