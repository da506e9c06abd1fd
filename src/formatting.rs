//! Formats numbers and user-supplied text for messages.

/// Formats an integer with thousands separators, as in "1,050".
pub fn format_integer(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Formats a real number, with an exponent if its magnitude is below 0.001 or at least 1,000,000.
pub fn format_real(number: f64) -> String {
    if number != 0.0 && !(1e-3..1e6).contains(&number.abs()) {
        format!("{number:e}")
    } else {
        number.to_string()
    }
}

/// Formats a count with a noun whose plural adds "s", as in "1 string" or "1,050 strings".
pub fn pluralize(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", format_integer(number), if number == 1 { "" } else { "s" })
}

/// Quotes the start of `text`, replacing control characters so that the result is safe to print in a terminal.
pub fn quote_excerpt(text: &str) -> String {
    const MAX_LENGTH: usize = 40;
    let excerpt: String =
        text.chars().take(MAX_LENGTH).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("“{excerpt}{}”", if text.chars().nth(MAX_LENGTH).is_some() { "…" } else { "" })
}

/// Joins the first few `items` with commas, and appends the number of omitted items.
pub fn format_list(items: impl ExactSizeIterator<Item = String>) -> String {
    const MAX_ITEMS: usize = 12;
    let omitted_count = items.len().saturating_sub(MAX_ITEMS);
    let joined_items = items.take(MAX_ITEMS).collect::<Vec<_>>().join(", ");
    if omitted_count == 0 {
        joined_items
    } else {
        format!("{joined_items} and {} more", format_integer(omitted_count as u64))
    }
}

/// Formats an approximate duration in the largest unit of which it has at least two.
pub fn format_duration(seconds: f64) -> String {
    let units = [(86_400.0, "day"), (3600.0, "hour"), (60.0, "minute")];
    let (unit_seconds, unit) =
        units.into_iter().find(|(unit_seconds, _)| seconds >= 2.0 * unit_seconds).unwrap_or((1.0, "second"));
    pluralize((seconds / unit_seconds).round().max(1.0) as u64, unit)
}
