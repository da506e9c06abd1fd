//! Selects the tokenizer from the options, the model and the text, and checks the symbols that it produced.

use crate::Result;
use crate::error::read_choices::Ambiguity;
use crate::io::sample::builder::SampleBuilder;
use crate::io::sample::diagnostic::Diagnostic;
use crate::io::sample::question::{create_question, read_options};
use crate::sample::alphabet::{Alphabet, Splitting, Symbol};
use crate::sample::option_values::{Separator, Spells};
use crate::sample::spells::{SpellNotation, detect_spell_notation, parse_spells};
use crate::sample::tokenizer::{NAMED_SEPARATORS, Tokenizer};

impl SampleBuilder<'_> {
    /// Adds a diagnostic if `tokenizer` was detected and has left another separator inside a symbol.
    pub fn report_unused_separator(&mut self, tokenizer: &Tokenizer) {
        if self.model_alphabet.is_some()
            || self.options.splitting.is_some()
            || self.options.separator.is_some()
        {
            return;
        }
        self.diagnostics
            .extend(self.find_unmatched_bracket().map(|name| Diagnostic::UnmatchedBracket { name }));
        // A name between arrows may contain spaces and commas.
        let is_named = !matches!(
            tokenizer,
            Tokenizer::Tokens(Separator::Text(_)) | Tokenizer::List(_) | Tokenizer::Spells(_)
        );
        let unused_separator = NAMED_SEPARATORS.into_iter().find(|separator| {
            is_named
                && tokenizer.delimiter() != separator.delimiter()
                && self.interner.names().iter().any(|name| name.contains(separator.as_str()))
        });
        self.diagnostics.extend(match (unused_separator, tokenizer) {
            (Some(separator), Tokenizer::Characters) => Some(Diagnostic::SeparatorAsSymbol { separator }),
            (Some(separator), _) => Some(Diagnostic::SeparatorInSymbols { separator }),
            (None, _) => {
                self.find_infix_symbol(tokenizer).map(|separator| Diagnostic::InfixSymbol { separator })
            }
        });
    }

    /// Finds a first token such as `(a`, if most rows have one.
    fn find_unmatched_bracket(&self) -> Option<String> {
        let first_names = self
            .rows
            .iter()
            .take(1000)
            .filter_map(|(string, _)| Some(&self.interner.names()[usize::from(*string.first()?)]));
        let is_unmatched = |name: &&String| {
            name.len() > 1 && name.matches(['(', '[', '{']).count() > name.matches([')', ']', '}']).count()
        };
        let unmatched_count = first_names.clone().filter(is_unmatched).count();
        first_names.clone().find(is_unmatched).filter(|_| 2 * unmatched_count > first_names.count()).cloned()
    }

    /// Finds a symbol that stands between all others in every row, and so may be a separator.
    fn find_infix_symbol(&self, tokenizer: &Tokenizer) -> Option<Separator> {
        let mut long_rows =
            self.rows.iter().map(|(string, _)| string).take(1000).filter(|string| string.len() > 2);
        let infix = long_rows.next()?[1];
        let is_alternating = |string: &[Symbol]| {
            string.len() % 2 == 1
                && string.iter().enumerate().all(|(index, &symbol)| (symbol == infix) == (index % 2 == 1))
        };
        let name = &self.interner.names()[usize::from(infix)];
        let text = match tokenizer {
            Tokenizer::Characters if !name.contains(char::is_alphanumeric) => name.clone(),
            Tokenizer::Tokens(Separator::Space) => format!(" {name} "),
            _ => return None,
        };
        (long_rows.next().is_some() && self.rows.iter().all(|(string, _)| is_alternating(string)))
            .then_some(Separator::Text(text))
    }

    /// Selects and records the tokenizer for strings like `texts`. `format_splitting` overrides the options.
    pub fn select_tokenizer(
        &mut self,
        texts: &[&str],
        format_splitting: Option<Splitting>,
    ) -> Result<Tokenizer> {
        let splitting = format_splitting.or(self.options.splitting);
        let model_splitting = self.model_alphabet.map(Alphabet::splitting);
        let tokenizer = match &self.options.separator {
            _ if splitting == Some(Splitting::Characters) => Tokenizer::Characters,
            Some(separator) if self.options.spells.is_none_or(|mode| mode == Spells::Literal) => {
                Tokenizer::Tokens(separator.clone())
            }
            _ => match self.select_spells(texts, splitting.or(model_splitting))? {
                Some(mode) => Tokenizer::Spells(mode),
                None => Tokenizer::detect(texts, splitting.or(model_splitting), self.model_alphabet),
            },
        };
        let resolved_options = &mut self.resolved_options;
        resolved_options.splitting =
            Some(if tokenizer == Tokenizer::Characters { Splitting::Characters } else { Splitting::Tokens });
        match &tokenizer {
            Tokenizer::Tokens(separator) => resolved_options.separator = Some(separator.clone()),
            Tokenizer::Spells(mode) => resolved_options.spells = Some(*mode),
            Tokenizer::Characters | Tokenizer::List(_) => {}
        }
        Ok(tokenizer)
    }

    /// Returns how the spells of `texts` are read, or `None` if they are not in run-length notation.
    fn select_spells(&mut self, texts: &[&str], splitting: Option<Splitting>) -> Result<Option<Spells>> {
        if let Some(mode) = self.options.spells.filter(|&mode| mode != Spells::Literal) {
            return Ok(Some(mode));
        }
        let is_model_mode = |mode: &Spells| {
            let is_new_notation = |text: &&str| {
                parse_spells(text).is_some()
                    && !self.model_alphabet.is_some_and(|alphabet| {
                        *mode != Spells::Literal && alphabet.names().iter().any(|name| name == text)
                    })
            };
            !texts.is_empty() && texts.iter().all(is_new_notation)
        };
        let mode = self.options.spells.or(self.stored_options.spells.filter(is_model_mode));
        let notation = detect_spell_notation(texts).filter(|_| splitting != Some(Splitting::Characters));
        Ok(match (notation, mode) {
            (None, Some(_)) if self.options.spells.is_none() => mode,
            (None, _) | (Some(SpellNotation::Words), Some(Spells::Literal)) => None,
            (Some(_), Some(_)) => mode,
            (Some(SpellNotation::Hyphenated), None) => Some(Spells::Expand),
            (Some(_), None) if splitting.is_some() => None,
            (Some(SpellNotation::Words), None) => {
                self.diagnostics.push(Diagnostic::PossibleSpells);
                None
            }
            (Some(SpellNotation::Pairs), None) => {
                let example = texts[0].split_inclusive(')').next().unwrap_or_default();
                let candidates = [Spells::Expand, Spells::Literal].map(|mode| read_options!(spells: mode));
                return Err(create_question(Ambiguity::Spells(example.into()), candidates));
            }
        })
    }
}
