//! The flags that set the filter and the recoding of a sample.

use crate::sample::case_filter::CaseFilter;
use crate::sample::recoding::Recoding;

#[derive(clap::Args)]
#[command(next_help_heading = "Filtering the sample", about = None, long_about = None)]
pub struct FilterFlags {
    /// Keep the strings whose column satisfies a condition, such as "Age>=75"; repeat the flag to combine several
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Vec<String>,
    /// Keep the strings that contain this symbol; repeatable
    #[arg(long = "with-symbol", value_name = "SYMBOL")]
    with_symbols: Vec<String>,
    /// Keep the strings that do not contain this symbol; repeatable
    #[arg(long = "without-symbol", value_name = "SYMBOL")]
    without_symbols: Vec<String>,
    /// Keep the strings with at least this many symbols
    #[arg(long, value_name = "LENGTH")]
    min_length: Option<u32>,
    /// Keep the strings with at most this many symbols
    #[arg(long, value_name = "LENGTH")]
    max_length: Option<u32>,
    /// Keep every string, instead of applying the filter that the model stores
    #[arg(long, conflicts_with_all = ["conditions", "with_symbols", "without_symbols", "min_length", "max_length"])]
    no_filter: bool,
}

impl FilterFlags {
    /// Returns `None` if no flag is given, so that a second sample inherits the model's filter.
    pub fn into_filter(self) -> Option<CaseFilter> {
        let FilterFlags { conditions, with_symbols, without_symbols, min_length, max_length, no_filter } =
            self;
        let filter = CaseFilter { conditions, with_symbols, without_symbols, min_length, max_length };
        (no_filter || !filter.is_empty()).then_some(filter)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Recoding the symbols", about = None, long_about = None)]
pub struct RecodingFlags {
    /// Remove this symbol from every string; repeatable
    #[arg(long, value_name = "SYMBOL")]
    hide: Vec<String>,
    /// Rename a symbol; repeat the flag with the same new name to merge symbols
    #[arg(long, value_name = "OLD=NEW", value_parser = parse_renaming)]
    rename: Vec<(String, String)>,
    /// Merge the symbols with fewer than N occurrences into one
    #[arg(long, value_name = "N")]
    pool_rare: Option<u32>,
    /// The name of the pooled symbols (default: "other", or "?" if each character is a symbol)
    #[arg(long, value_name = "SYMBOL", requires = "pool_rare")]
    pool_name: Option<String>,
    /// Replace each run of equal symbols by one occurrence
    #[arg(long)]
    collapse_repeats: bool,
    /// Leave the symbols unchanged, instead of applying the recoding that the model stores
    #[arg(long, conflicts_with_all = ["hide", "rename", "pool_rare", "collapse_repeats"])]
    no_recode: bool,
}

/// Splits at the last `=` that has text after it, because an old name may contain one.
fn parse_renaming(text: &str) -> Result<(String, String), &'static str> {
    let offset = text
        .rmatch_indices('=')
        .map(|(offset, _)| offset)
        .find(|&offset| offset > 0 && offset + 1 < text.len());
    offset.map(|offset| (text[..offset].into(), text[offset + 1..].into())).ok_or("expected OLD=NEW")
}

impl RecodingFlags {
    /// Returns `None` if no flag is given, so that a second sample inherits the model's recoding.
    pub fn into_recoding(self) -> Option<Recoding> {
        let RecodingFlags { hide, rename, pool_rare, pool_name, collapse_repeats, no_recode } = self;
        let recoding =
            Recoding { hide, rename: rename.into_iter().collect(), pool_rare, pool_name, collapse_repeats };
        (no_recode || !recoding.is_empty()).then_some(recoding)
    }
}
