//! The parser for arc lists, in which users type a custom target or the `structure` setting.
//!
//! Fields are separated by whitespace or commas, and statements by line ends or semicolons. Brackets are ignored,
//! so the book's notation `{(q1, a, q2), (q2, b, q1)}` is valid. Text in double quotes is one field, and a line
//! that begins with `#` is a comment.
//!
//! Brackets, semicolons and quotes are also valid names, as in `q1 ( q2`. Each line is therefore tokenized with
//! one [`Punctuation`] rule, and with the other if the first gives no valid statement.

use rustc_hash::FxHashMap;

use crate::error::arc_list::ArcListError;
use crate::sample::alphabet::{Alphabet, Symbol};

/// A statement `source symbol target probability` or `source stop probability`.
#[derive(Debug, PartialEq)]
pub(crate) struct WeightedEntry<'a> {
    /// The line number, counted from 1.
    pub line: usize,
    pub source: &'a str,
    /// The symbol and the target state, or `None` for a stop probability.
    pub arc: Option<(&'a str, &'a str)>,
    pub probability: f64,
}

/// An element of an arc list without probabilities.
#[derive(Debug, PartialEq)]
pub(crate) enum UnweightedEntry<'a> {
    /// A state that a `start:` statement lists.
    Start(&'a str),
    Arc {
        source: &'a str,
        symbol: Symbol,
        target: &'a str,
    },
}

/// How brackets, semicolons and double quotes are tokenized.
#[derive(Clone, Copy)]
enum Punctuation {
    /// They are part of the syntax.
    Syntax,
    /// They are ordinary characters of a name.
    Literal,
}

impl Punctuation {
    fn split_statements(self, line: &str) -> impl Iterator<Item = &str> {
        line.split(move |character| matches!(self, Punctuation::Syntax) && character == ';').map(str::trim)
    }

    fn split_fields(self, statement: &str) -> Vec<&str> {
        let is_syntax = matches!(self, Punctuation::Syntax);
        let is_separator = |character: char| {
            character.is_whitespace() || character == ',' || (is_syntax && "(){}".contains(character))
        };
        let mut fields = Vec::new();
        for (index, part) in statement.split(|character| is_syntax && character == '"').enumerate() {
            let is_quoted = index % 2 == 1;
            if is_quoted {
                fields.push(part);
            } else {
                fields.extend(part.split(is_separator).filter(|field| !field.is_empty()));
            }
        }
        fields
    }
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// Parses an arc list with probabilities. The entries are returned in the order of the text.
pub(crate) fn parse_weighted_arcs(text: &str) -> Result<Vec<WeightedEntry<'_>>, ArcListError> {
    let mut entries = Vec::new();
    for (line, content) in (1..).zip(text.lines()).filter(|(_, content)| !is_comment(content)) {
        let parse_line = |punctuation| parse_weighted_line(line, content, punctuation);
        entries.extend(parse_line(Punctuation::Literal).or_else(|_| parse_line(Punctuation::Syntax))?);
    }
    Ok(entries)
}

fn parse_weighted_line(
    line: usize,
    content: &str,
    punctuation: Punctuation,
) -> Result<Vec<WeightedEntry<'_>>, ArcListError> {
    let mut entries = Vec::new();
    for statement in punctuation.split_statements(content) {
        let (source, arc, probability) = match punctuation.split_fields(statement)[..] {
            [] => continue,
            [source, keyword, probability] if keyword.eq_ignore_ascii_case("stop") => {
                (source, None, probability)
            }
            [_, "λ" | "ε" | "", _, _] => return Err(ArcListError::EmptyArcSymbol { line }),
            [source, symbol, target, probability] => (source, Some((symbol, target)), probability),
            _ => return Err(ArcListError::InvalidWeightedArc { line, text: statement.into() }),
        };
        let probability = parse_probability(probability)
            .ok_or_else(|| ArcListError::InvalidArcProbability { line, text: probability.into() })?;
        entries.push(WeightedEntry { line, source, arc, probability });
    }
    Ok(entries)
}

/// Parses a decimal number, a fraction or a percentage from 0 to 1.
fn parse_probability(text: &str) -> Option<f64> {
    let percentage = text.strip_suffix('%').map(|numerator| (numerator, "100"));
    let (numerator, denominator) = percentage.or(text.split_once('/')).unwrap_or((text, "1"));
    let probability = numerator.parse::<f64>().ok()? / denominator.parse::<f64>().ok()?;
    // `abs` converts −0 to 0.
    (0.0..=1.0).contains(&probability).then_some(probability.abs())
}

/// Parses an arc list without probabilities, whose symbols must be in `alphabet`. A statement is either any
/// number of `source symbol target` triples, or `start:` followed by state names.
pub(crate) fn parse_unweighted_arcs<'a>(
    text: &'a str,
    alphabet: &Alphabet,
) -> Result<Vec<UnweightedEntry<'a>>, ArcListError> {
    let symbols: FxHashMap<&str, Symbol> = alphabet.names().iter().map(String::as_str).zip(0..).collect();
    let mut entries = Vec::new();
    for (line, content) in (1..).zip(text.lines()) {
        let parse_line = |punctuation| parse_unweighted_line(line, content, punctuation, &symbols);
        match parse_line(Punctuation::Syntax) {
            Ok(line_entries) => entries.extend(line_entries),
            // A state's name may begin with `#`, so a line is a comment only if it is not a valid arc.
            Err(_) if is_comment(content) => {}
            Err(error) => entries.extend(parse_line(Punctuation::Literal).map_err(|_| error)?),
        }
    }
    Ok(entries)
}

fn parse_unweighted_line<'a>(
    line: usize,
    content: &'a str,
    punctuation: Punctuation,
    symbols: &FxHashMap<&str, Symbol>,
) -> Result<Vec<UnweightedEntry<'a>>, ArcListError> {
    let mut entries = Vec::new();
    for statement in punctuation.split_statements(content) {
        let start_names = statement.strip_prefix("start:");
        let fields = punctuation.split_fields(start_names.unwrap_or(statement));
        // Under `Literal`, a start list would accept any line, and so hide an error after a semicolon.
        if start_names.is_some() && matches!(punctuation, Punctuation::Syntax) {
            entries.extend(fields.into_iter().map(UnweightedEntry::Start));
            continue;
        }
        // For the same reason, `Literal` accepts only one arc on a line.
        let is_too_long = matches!(punctuation, Punctuation::Literal) && fields.len() > 3;
        let (arcs, remainder) = fields.as_chunks();
        if start_names.is_some() || is_too_long || !remainder.is_empty() {
            return Err(ArcListError::InvalidArc { line, text: statement.into() });
        }
        for &[source, name, target] in arcs {
            let &symbol = symbols
                .get(name)
                .ok_or_else(|| ArcListError::UnknownArcSymbol { line, symbol: name.into() })?;
            entries.push(UnweightedEntry::Arc { source, symbol, target });
        }
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sample::alphabet::Splitting;

    fn parse_structure(text: &str) -> Result<Vec<UnweightedEntry<'_>>, ArcListError> {
        let names = ["(", "a", "a b", "stop"].map(String::from).to_vec();
        parse_unweighted_arcs(text, &Alphabet::new(names, Splitting::Tokens))
    }

    #[test]
    fn parses_every_weighted_notation() {
        for (text, symbol) in [
            ("p a q 0.25", "a"),
            ("p, a, q, 1/4", "a"),
            ("(p, a, q, 25%);", "a"),
            ("p \"a b\" q 0.25", "a b"),
            ("p ( q 0.25", "("),
            ("p ; q 0.25", ";"),
            ("p \" q 0.25", "\""),
        ] {
            let expected =
                WeightedEntry { line: 1, source: "p", arc: Some((symbol, "q")), probability: 0.25 };
            assert_eq!(parse_weighted_arcs(text).unwrap(), [expected], "{text}");
        }
        let entries = parse_weighted_arcs("# p a q 1\n\np a q 1; q STOP 1").unwrap();
        assert_eq!(entries[1..], [WeightedEntry { line: 3, source: "q", arc: None, probability: 1.0 }]);
    }

    #[test]
    fn parses_every_unweighted_notation() {
        for (text, source, symbol) in [
            ("p a q", "p", 1),
            ("{(p, a, q)}", "p", 1),
            ("# two states\np \"a b\" q;", "p", 2),
            ("p ( q", "p", 0),
            ("p stop q", "p", 3),
            ("# a q", "#", 1),
        ] {
            let expected = UnweightedEntry::Arc { source, symbol, target: "q" };
            assert_eq!(parse_structure(text).unwrap(), [expected], "{text}");
        }
        let entries = parse_structure("start: p q; p a q, q a p").unwrap();
        assert_eq!(entries[..2], ["p", "q"].map(UnweightedEntry::Start));
        assert_eq!(entries.len(), 4);
    }

    #[test]
    fn reports_the_line_and_cause_of_errors() {
        for (text, expected) in [
            ("\np a q", ArcListError::InvalidWeightedArc { line: 2, text: "p a q".into() }),
            ("p a q 3/2", ArcListError::InvalidArcProbability { line: 1, text: "3/2".into() }),
            ("p λ q 1", ArcListError::EmptyArcSymbol { line: 1 }),
        ] {
            assert_eq!(parse_weighted_arcs(text), Err(expected));
        }
        for (text, expected) in [
            ("start: p; p a", ArcListError::InvalidArc { line: 1, text: "p a".into() }),
            ("p a q;p a p;q a", ArcListError::InvalidArc { line: 1, text: "q a".into() }),
            ("p a q\np z q", ArcListError::UnknownArcSymbol { line: 2, symbol: "z".into() }),
        ] {
            assert_eq!(parse_structure(text), Err(expected));
        }
    }
}
