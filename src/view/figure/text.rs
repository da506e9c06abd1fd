//! Measures, wraps and formats the text of a figure.

use unicode_segmentation::UnicodeSegmentation;

use crate::formatting::format_integer;

/// In layout units, which are CSS pixels at scale 1.
pub const FONT_SIZE: f64 = 12.0;
/// The size of a state's name in the textbook style.
pub const TEXTBOOK_FONT_SIZE: f64 = 14.0;
pub const LINE_HEIGHT: f64 = 14.0;
/// Longer names are cut off, because no layout could make them readable.
const MAX_SYMBOL_LENGTH: usize = 200;
/// A word is broken only if it is this much wider than the line.
const MAX_WORD_OVERFLOW: f64 = 1.6;

/// The advance widths of the printable ASCII characters in DejaVu Sans, in hundredths of an em. It is the widest
/// of the common sans-serif fonts, so one layout has room for the text on every system.
const ASCII_WIDTHS: [u8; 95] = [
    32, 40, 46, 84, 64, 95, 78, 28, 39, 39, 50, 84, 32, 36, 32, 34, 64, 64, 64, 64, 64, 64, 64, 64, 64, 64,
    34, 34, 84, 84, 84, 53, 100, 68, 69, 70, 77, 63, 58, 78, 75, 30, 30, 66, 56, 86, 75, 79, 60, 79, 70, 64,
    61, 73, 68, 99, 69, 61, 69, 39, 34, 39, 84, 50, 50, 61, 64, 55, 64, 62, 35, 64, 63, 28, 28, 58, 28, 97,
    63, 61, 64, 64, 41, 52, 39, 63, 59, 82, 59, 59, 53, 64, 34, 64, 84,
];

/// Returns the width of `text` at `FONT_SIZE`.
pub fn measure_text(text: &str) -> f64 {
    let measure_character = |character: char| match character {
        ' '..='~' => u32::from(ASCII_WIDTHS[character as usize - 32]),
        '\u{300}'..='\u{36f}' | '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' => 0,
        '₀'..='₉' => 41,
        '–' => 50,
        '×' | '→' => 84,
        ..'\u{1100}' | '␣' => 76,
        ..'\u{1f000}' => 100,
        _ => 130,
    };
    f64::from(text.chars().map(measure_character).sum::<u32>()) * FONT_SIZE / 100.0
}

/// Wraps `text` into the fewest lines that are at most about `max_width` wide, and balances their widths.
pub fn wrap_text(text: &str, max_width: f64) -> Vec<String> {
    if measure_text(text) <= max_width {
        return vec![text.into()];
    }
    let words: Vec<(&str, f64)> = text
        .split_inclusive([' ', '_', '-', '/'])
        .flat_map(|word| match measure_text(word) > MAX_WORD_OVERFLOW * max_width {
            true => word.graphemes(true).collect(),
            false => vec![word],
        })
        .map(|word| (word, measure_text(word)))
        .collect();
    let fill_lines = |max_width: f64| {
        let (mut lines, mut width): (Vec<String>, f64) = (Vec::new(), 0.0);
        for &(word, word_width) in &words {
            match lines.last_mut().filter(|_| width + word_width <= max_width) {
                Some(line) => (*line, width) = (format!("{line}{word}"), width + word_width),
                None => {
                    lines.push(word.into());
                    width = word_width;
                }
            }
        }
        lines
    };
    let line_count = fill_lines(max_width).len();
    let balanced_lines = (5..=10)
        .map(|tenths| fill_lines(max_width * f64::from(tenths) / 10.0))
        .find(|lines| lines.len() <= line_count);
    balanced_lines
        .unwrap_or_else(|| fill_lines(max_width))
        .iter()
        .map(|line| line.trim_end().into())
        .collect()
}

/// Makes a blank name visible, and replaces the characters that XML forbids.
pub fn format_symbol(name: &str) -> String {
    if name.trim().is_empty() {
        return "␣".into();
    }
    let is_forbidden =
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    let characters = name
        .chars()
        .take(MAX_SYMBOL_LENGTH)
        .map(|character| if is_forbidden(character) { ' ' } else { character });
    characters.chain(name.chars().nth(MAX_SYMBOL_LENGTH).map(|_| '…')).collect()
}

pub fn format_subscript(number: usize) -> String {
    number
        .to_string()
        .bytes()
        .filter_map(|digit| char::from_u32(u32::from('₀') + u32::from(digit - b'0')))
        .collect()
}

/// Returns the value of a subscript digit as an ASCII digit.
pub fn parse_subscript(character: char) -> Option<char> {
    char::from_digit(u32::from(character).checked_sub(u32::from('₀'))?, 10)
}

pub fn format_count(count: f64) -> String {
    match count {
        ..1e5 => format_integer(count.round() as u64),
        ..999_500.0 => format!("{:.0}K", count / 1e3),
        _ => format!("{:.1}M", count / 1e6),
    }
}

/// Formats with `decimals` decimal places. A value strictly between 0 and 1 is never shown as 0 or 1.
pub fn format_probability(probability: f64, decimals: usize) -> String {
    let step = 1.0 / f64::from(10_u32.pow(decimals as u32));
    if probability > 0.0 && probability < step / 2.0 {
        format!("<{step:.decimals$}")
    } else if probability >= 1.0 - step / 2.0 && probability < 1.0 - 1e-9 {
        format!(">{:.decimals$}", 1.0 - step)
    } else {
        format!("{probability:.decimals$}")
    }
}
