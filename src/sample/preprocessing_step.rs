//! The record of a filter or a recoding in a parse report.

/// What a filter or a recoding did to a sample.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PreprocessingStep {
    Filter {
        kept_count: u64,
        total_count: u64,
        missing_columns: Vec<String>,
    },
    Recode {
        hidden_count: usize,
        renamed_count: usize,
        pooled: Option<(usize, String)>,
        collapses_repeats: bool,
    },
    /// The file already contains the result of the filter and the recoding.
    AlreadyApplied,
}
