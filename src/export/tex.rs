//! Escapes text for LaTeX.

use std::collections::BTreeSet;

use crate::view::figure::text::parse_subscript;

/// Escapes `text` so that pdfLaTeX prints it literally. Characters that it cannot typeset are written as code
/// points and added to `unsupported`.
pub(crate) fn escape_tex_checked(text: &str, unsupported: &mut BTreeSet<char>) -> String {
    let mut escape_character = |character: char| match character {
        'a'..='z'
        | 'A'..='Z'
        | '0'..='9'
        | ' '
        | ','
        | '.'
        | ':'
        | ';'
        | '('
        | ')'
        | '/'
        | '+'
        | '='
        | '*' => character.into(),
        '%' | '&' | '#' | '$' => format!(r"\{character}"),
        '-' => "-{}".into(),
        '<' | '>' => format!("${character}$"),
        // The typewriter font has every ASCII character at its code point, and no ligatures.
        '!'..='~' => format!(r"\texttt{{\symbol{{{}}}}}", u32::from(character)),
        'À'..='ÿ' if !"ÐðÞþ".contains(character) => character.into(),
        'λ' => r"$\lambda$".into(),
        'α' => r"$\alpha$".into(),
        'μ' => r"$\mu$".into(),
        'χ' => r"$\chi$".into(),
        '²' => "$^2$".into(),
        '−' => "$-$".into(),
        'ε' => r"$\varepsilon$".into(),
        '␣' => r"\textvisiblespace{}".into(),
        '–' => "--{}".into(),
        '→' => r"$\rightarrow$".into(),
        _ if let Some(digit) = parse_subscript(character) => format!(r"\textsubscript{{{digit}}}"),
        '…' => r"\dots{}".into(),
        _ => {
            unsupported.insert(character);
            format!("[U+{:04X}]", u32::from(character))
        }
    };
    text.chars().map(&mut escape_character).collect()
}

/// Like [`escape_tex_checked`], for callers that do not report unsupported characters.
pub(crate) fn escape_tex(text: &str) -> String {
    escape_tex_checked(text, &mut BTreeSet::new())
}
