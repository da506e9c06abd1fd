//! Parses run-length notation, in which each spell is a state with a duration: `(EM,3)-(TR,2)` or `EM/3-TR/2`.

use crate::sample::text::{is_digits, trim_text};

const DURATION_MARKERS: [char; 5] = ['/', ':', '*', '^', '×'];

pub struct Spell<'a> {
    /// The state and the duration, as they were written.
    pub text: &'a str,
    pub state: &'a str,
    pub duration: u64,
}

/// How a list of spells is written.
#[derive(Clone, Copy, PartialEq)]
pub enum SpellNotation {
    /// Joined by hyphens, as TraMineR writes them.
    Hyphenated,
    /// In parentheses without hyphens. These could also be pairs such as (input, output).
    Pairs,
    /// Words such as `a*3`. These could also be symbols such as `GET/200`.
    Words,
}

fn parse_spell<'a>(text: &'a str, content: &'a str, markers: &[char]) -> Option<Spell<'a>> {
    let (state, duration) = content.rsplit_once(markers)?;
    let (state, duration) = (trim_text(state).trim_matches(['\'', '"']), trim_text(duration));
    (!state.is_empty() && is_digits(duration)).then(|| Spell {
        text,
        state,
        duration: duration.parse().unwrap_or(u64::MAX),
    })
}

/// Returns the spells of `text`, or `None` if it is not in run-length notation.
pub fn parse_spells(text: &str) -> Option<Vec<Spell<'_>>> {
    let text = text.strip_circumfix('[', ']').unwrap_or(text);
    if !text.starts_with('(') {
        let separator =
            ['-', ';', ','].into_iter().find(|&separator| text.contains(separator)).unwrap_or(' ');
        let items = text.split(separator).map(trim_text).filter(|item| !item.is_empty());
        return items.map(|item| parse_spell(item, item, &DURATION_MARKERS)).collect();
    }
    let parse_item = |item| {
        let item = str::trim_start_matches(item, ['-', ' ', ',', ';', '>']);
        parse_spell(
            item,
            item.strip_circumfix('(', ')').filter(|content| !content.contains('('))?,
            &[',', ';', '\t'],
        )
    };
    text.split_inclusive(')').map(parse_item).collect()
}

/// Detects run-length notation in `texts`, which must be whole lines or cells.
pub fn detect_spell_notation(texts: &[&str]) -> Option<SpellNotation> {
    let rows: Vec<Vec<Spell>> = texts.iter().map(|text| parse_spells(text)).collect::<Option<_>>()?;
    let (example, _) = texts.iter().zip(&rows).find(|(_, spells)| spells.len() > 1)?;
    let has_positive_durations = rows.iter().flatten().all(|spell| spell.duration > 0);
    // A run-length encoding never repeats a state in consecutive spells.
    let has_repeats = rows.iter().any(|spells| spells.windows(2).any(|pair| pair[0].state == pair[1].state));
    let is_name = |spell: &Spell| {
        spell.state.contains(char::is_alphabetic)
            && spell.state.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | ' ' | '.'))
    };
    if !has_positive_durations {
        None
    } else if example.trim_start_matches('[').starts_with('(') {
        Some(if example.contains(")-(") && !has_repeats {
            SpellNotation::Hyphenated
        } else {
            SpellNotation::Pairs
        })
    } else if has_repeats || !rows.iter().flatten().all(is_name) {
        None
    } else if example.contains('-') && !example.contains(['*', '^']) {
        Some(SpellNotation::Hyphenated)
    } else {
        Some(SpellNotation::Words)
    }
}
