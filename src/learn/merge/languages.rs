//! The regular languages of the generalised test, and their probabilities from a state.

use crate::automaton::pfa::State;
use crate::error::merge::MergeError;
use crate::learn::merge::frequency_automaton::FrequencyAutomaton;
use crate::sample::alphabet::{Alphabet, Symbol};
use crate::sample::corpus::Corpus;

/// Without a value, `prefix`, `suffix` and `substring` expand to one language for each of this many most
/// frequent symbols.
const MAX_DEFAULT_SYMBOLS: usize = 12;
/// Without a value, `length` expands to all lengths up to this one.
const MAX_DEFAULT_LENGTH: usize = 64;
/// A traversal stops when the strings that have not ended have at most this total probability.
const MIN_REMAINING_PROBABILITY: f64 = 1e-7;
/// A traversal also stops after this many symbols.
const MAX_TRAVERSAL_DEPTH: usize = 5000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Language {
    Length(usize),
    Prefix(Vec<Symbol>),
    Suffix(Vec<Symbol>),
    Substring(Vec<Symbol>),
}

/// Parses a list such as `length, prefix=ab, suffix`.
pub(crate) fn parse_languages(text: &str, corpus: &Corpus) -> Result<Vec<Language>, MergeError> {
    let mut languages = Vec::new();
    for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let (kind, argument) =
            item.split_once('=').map_or((item, None), |(kind, rest)| (kind.trim(), Some(rest.trim())));
        let create_language = match (kind, argument) {
            ("length", None) => {
                languages.extend((0..=MAX_DEFAULT_LENGTH).map(Language::Length));
                continue;
            }
            ("length", Some(text)) => {
                let max_length = MAX_TRAVERSAL_DEPTH - 1;
                let length = text.parse().ok().filter(|&length| length <= max_length);
                let create_error = || MergeError::InvalidLanguageLength { text: text.into(), max_length };
                languages.push(Language::Length(length.ok_or_else(create_error)?));
                continue;
            }
            ("prefix", _) => Language::Prefix,
            ("suffix", _) => Language::Suffix,
            ("substring", _) => Language::Substring,
            _ => return Err(MergeError::UnknownLanguageKind { kind: kind.into() }),
        };
        match argument {
            Some(word) => languages.push(create_language(parse_word(word, corpus.alphabet())?)),
            None => {
                languages.extend(list_frequent_symbols(corpus).map(|symbol| create_language(vec![symbol])))
            }
        }
    }
    if languages.is_empty() { Err(MergeError::EmptyLanguageList) } else { Ok(languages) }
}

fn parse_word(text: &str, alphabet: &Alphabet) -> Result<Vec<Symbol>, MergeError> {
    let word = alphabet.lookup_symbols(&alphabet.tokenize(text));
    if word.is_empty() || word.contains(&alphabet.unknown_symbol()) {
        return Err(MergeError::InvalidLanguageString { text: text.into() });
    }
    Ok(word)
}

fn list_frequent_symbols(corpus: &Corpus) -> impl Iterator<Item = Symbol> {
    let mut counts = vec![0; corpus.alphabet().symbol_count()];
    for (string, count) in corpus.strings().iter() {
        string.iter().for_each(|&symbol| counts[usize::from(symbol)] += count);
    }
    let mut symbols: Vec<Symbol> = (0..corpus.alphabet().unknown_symbol()).collect();
    symbols.sort_by_key(|&symbol| std::cmp::Reverse(counts[usize::from(symbol)]));
    symbols.into_iter().take(MAX_DEFAULT_SYMBOLS)
}

impl Language {
    /// The transition function of the language's DFA. Its state is the number of symbols of the word that are
    /// matched, or `u32::MAX` after a prefix has failed to match.
    fn advance_match(&self, matched_length: u32, symbol: Symbol) -> u32 {
        let find_longest_overlap = |word: &[Symbol]| {
            let matched_prefix = &word[..matched_length as usize];
            let is_overlap =
                |length: &usize| word[length - 1] == symbol && matched_prefix.ends_with(&word[..length - 1]);
            (1..=word.len().min(matched_prefix.len() + 1)).rfind(is_overlap).unwrap_or(0) as u32
        };
        match self {
            Language::Length(_) => 0,
            Language::Prefix(word) | Language::Substring(word) if matched_length as usize == word.len() => {
                matched_length
            }
            Language::Prefix(word) if word.get(matched_length as usize) == Some(&symbol) => {
                matched_length + 1
            }
            Language::Prefix(_) => u32::MAX,
            Language::Suffix(word) | Language::Substring(word) => find_longest_overlap(word),
        }
    }

    fn is_accepting(&self, matched_length: u32, length: usize) -> bool {
        match self {
            Language::Length(expected) => length == *expected,
            Language::Prefix(word) | Language::Suffix(word) | Language::Substring(word) => {
                matched_length as usize == word.len()
            }
        }
    }

    /// Returns `Some(true)` if all continuations are in the language, and `Some(false)` if none is.
    fn get_fixed_membership(&self, matched_length: u32) -> Option<bool> {
        match self {
            Language::Prefix(_) if matched_length == u32::MAX => Some(false),
            Language::Prefix(word) | Language::Substring(word) if matched_length as usize == word.len() => {
                Some(true)
            }
            _ => None,
        }
    }
}

/// Returns Pr(L) from `state` for each language. The number of edges followed is added to `work_count`, and
/// each traversal stops early once it has followed `max_work_count` edges.
pub(crate) fn compute_language_probabilities(
    automaton: &FrequencyAutomaton,
    state: State,
    languages: &[Language],
    max_work_count: u64,
    work_count: &mut u64,
) -> Vec<f64> {
    // One traversal yields the probabilities of all lengths, so its result is cached.
    let mut length_probabilities = None;
    let compute_probability = |language: &Language| match language {
        Language::Length(length) => {
            let length_probabilities: &Vec<f64> = length_probabilities.get_or_insert_with(|| {
                traverse_product(automaton, state, language, max_work_count, work_count).1
            });
            length_probabilities.get(*length).copied().unwrap_or(0.0)
        }
        _ => traverse_product(automaton, state, language, max_work_count, work_count).0,
    };
    languages.iter().map(compute_probability).collect()
}

/// Traverses the product of the automaton and the language's DFA breadth-first. Returns Pr(L), and the
/// probability of stopping at each length.
fn traverse_product(
    automaton: &FrequencyAutomaton,
    state: State,
    language: &Language,
    max_work_count: u64,
    work_count: &mut u64,
) -> (f64, Vec<f64>) {
    let (mut language_probability, mut length_probabilities, mut edge_count) = (0.0, Vec::new(), 0);
    let (mut level, mut next_level): (Vec<(State, u32, f64)>, Vec<_>) = (vec![(state, 0, 1.0)], Vec::new());
    while length_probabilities.len() < MAX_TRAVERSAL_DEPTH
        && edge_count < max_work_count
        && level.iter().map(|entry| entry.2).sum::<f64>() > MIN_REMAINING_PROBABILITY
    {
        let mut level_stop_probability = 0.0;
        for (state, matched_length, mass) in level.drain(..) {
            let scale = mass / automaton.visit_count(state) as f64;
            let stop_probability = scale * automaton.stop_count(state) as f64;
            level_stop_probability += stop_probability;
            language_probability += if language.is_accepting(matched_length, length_probabilities.len()) {
                stop_probability
            } else {
                0.0
            };
            edge_count += 1 + automaton.edges(state).len() as u64;
            for edge in automaton.edges(state) {
                let (matched_length, mass) =
                    (language.advance_match(matched_length, edge.symbol), scale * edge.count as f64);
                match language.get_fixed_membership(matched_length) {
                    Some(is_member) => language_probability += if is_member { mass } else { 0.0 },
                    None => next_level.push((edge.target, matched_length, mass)),
                }
            }
        }
        length_probabilities.push(level_stop_probability);
        next_level.sort_by_key(|&(state, matched_length, _)| (state, matched_length));
        let group = next_level.chunk_by(|left, right| (left.0, left.1) == (right.0, right.1));
        level.extend(group.map(|group| (group[0].0, group[0].1, group.iter().map(|entry| entry.2).sum())));
        next_level.clear();
    }
    *work_count += edge_count;
    (language_probability, length_probabilities)
}
