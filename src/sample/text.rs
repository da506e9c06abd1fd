//! Text helpers that the tokenizer and the readers share.

/// Removes surrounding whitespace, byte-order marks and zero-width spaces. The last two are left behind
/// when text is pasted or files are concatenated.
#[inline]
pub fn trim_text(text: &str) -> &str {
    let text = text.trim_ascii();
    match text.as_bytes() {
        [] | [0..0x80] | [0..0x80, .., 0..0x80] => text,
        _ => text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')),
    }
}

/// Whether `text` consists of one or more ASCII digits.
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
