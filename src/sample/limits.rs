//! The documented limits of a sample. Within them, time and memory grow linearly with the input.

/// The maximum size of a file, after decompression.
pub const MAX_BYTES: u64 = 256 << 20;
/// The maximum number of symbols in a sample, counting each row once.
pub const MAX_SYMBOLS: u64 = 20_000_000;
/// The maximum number of rows in a sample, regardless of their counts.
pub const MAX_ROWS: u64 = 20_000_000;
/// The maximum number of distinct symbols. The remaining `u16` value is reserved for the unknown symbol.
pub const MAX_ALPHABET_SIZE: u64 = 65_535;
/// The maximum number of symbols and stops, weighted by row counts. It keeps every count exact as an `f64`.
pub const MAX_EVENTS: u64 = 1_000_000_000_000_000;
/// The maximum number of cells in metadata columns, which use memory even when they are empty.
pub const MAX_CELLS: u64 = 40_000_000;
