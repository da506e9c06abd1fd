//! The canonical order of symbol names.

use std::cmp::Ordering;

/// Compares names by code point, except that runs of digits are compared by value: `e2` precedes `e10`.
pub fn compare_natural(left: &str, right: &str) -> Ordering {
    create_sort_key(left).cmp(create_sort_key(right)).then_with(|| left.cmp(right))
}

/// Yields one key per non-digit byte and one per run of digits. A run is keyed by its length without
/// leading zeros and then by its digits, which orders runs numerically.
fn create_sort_key(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    name.as_bytes().chunk_by(|left, right| left.is_ascii_digit() && right.is_ascii_digit()).map(|chunk| {
        let value = &chunk[chunk.iter().take_while(|&&digit| digit == b'0').count()..];
        (if chunk[0].is_ascii_digit() { b'0' } else { chunk[0] }, value.len(), value)
    })
}
