//! Tests on the values of a column or of one field of each line, from which its role is detected.

use crate::sample::text::is_digits;

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

/// Whether `text` is a decimal number, with a decimal point or a decimal comma.
pub fn is_number(text: &str) -> bool {
    has_digit(text) && text.replacen(',', ".", 1).parse::<f64>().is_ok()
}

/// Returns the number in a row label such as `[7]`, which R prints, and any other text unchanged.
pub fn strip_row_label(text: &str) -> &str {
    text.strip_circumfix('[', ']').filter(|number| is_digits(number)).unwrap_or(text)
}

/// Returns `value` with each number replaced by `#`, so that `blk_7` and `blk_-12` have the same shape.
pub fn compute_shape(value: &str) -> String {
    let mut shape = String::new();
    for character in value.chars() {
        if !character.is_ascii_digit() {
            shape.push(character);
        } else if !shape.ends_with('#') {
            shape.truncate(shape.trim_end_matches('-').len());
            shape.push('#');
        }
    }
    shape
}

/// Whether all `values` contain a number, and differ only in their numbers.
pub fn have_one_shape<'a>(mut values: impl Iterator<Item = &'a str>) -> bool {
    values
        .next()
        .filter(|first| has_digit(first))
        .map(compute_shape)
        .is_some_and(|shape| values.all(|value| compute_shape(value) == shape))
}

/// Whether `values` look generated: they differ only in one number, or are hashes or UUIDs.
pub fn resemble_ids<'a>(mut values: impl Iterator<Item = &'a str> + Clone) -> bool {
    let is_hash = |value: &str| {
        value.len() >= 8
            && has_digit(value)
            && !is_digits(value)
            && value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
    };
    // Several numbers between spaces or commas are a sequence.
    let is_single_value = |value: &str| {
        !compute_shape(value).split('#').skip(1).any(|gap| gap.contains([' ', ',', ';', '>', '|']))
    };
    (have_one_shape(values.clone()) && values.clone().all(is_single_value))
        || (values.clone().next().is_some() && values.all(is_hash))
}

/// Whether `values` are integers that increase in steps of 1.
pub fn are_consecutive<'a>(values: impl Iterator<Item = &'a str>) -> bool {
    let numbers: Option<Vec<u64>> = values.map(|value| value.parse().ok()).collect();
    numbers.is_some_and(|numbers| numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])))
}
