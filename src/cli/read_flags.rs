//! The flags that set [`ReadOptions`]. A subcommand includes them with `#[command(flatten)]` on that type.

use clap::builder::PossibleValue;
use clap::{ArgMatches, Args, Command, FromArgMatches, ValueEnum};

use crate::cli::preprocessing_flags::{FilterFlags, RecodingFlags};
use crate::sample::alphabet::Splitting;
use crate::sample::option_values::{
    BlankLines, DateOrder, Header, Lifecycle, MissingValues, RowOrder, SampleFormat, Separator, Spells,
};
use crate::sample::options::ReadOptions;

#[derive(Args)]
#[command(next_help_heading = "Reading the sample", about = None, long_about = None)]
struct ReadFlags {
    /// The text encoding, such as windows-1252 (default: UTF-8, unless the file has a byte-order mark)
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    /// The sheet of an .xlsx workbook, by name or number
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The file format
    #[arg(long)]
    format: Option<SampleFormat>,
    /// Whether the first line is a header or a title; without a header, columns are given by number
    #[arg(long)]
    header: Option<Header>,
    /// Whether strings are split into characters or into tokens
    #[arg(long)]
    splitting: Option<Splitting>,
    /// The text between tokens: space, tab, comma, semicolon, or any other text, such as '->'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = |text: &str| Separator::try_from(text.to_owned()))]
    separator: Option<Separator>,
    /// How run-length notation such as (a,3)-(b,2) is read
    #[arg(long)]
    spells: Option<Spells>,
    /// Whether blank lines are skipped (the default) or are empty strings, as in treba's files
    #[arg(long)]
    blank_lines: Option<BlankLines>,
    /// The column that contains a whole sequence in each row
    #[arg(long, value_name = "NAME")]
    sequence_column: Option<String>,
    /// The columns of a wide table that are time steps, such as t1:t12, 2: or a,c,e
    #[arg(long, value_name = "FIRST:LAST")]
    step_columns: Option<String>,
    /// How missing values among the time steps are handled (default: trim)
    #[arg(long)]
    missing: Option<MissingValues>,
    /// The text that marks a missing value, instead of NA and the other usual markers
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    missing_value: Option<String>,
    /// The column that identifies each sequence, 1 if each line begins with an id, or "none"
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// The column that contains each sequence's count, or "none"
    #[arg(long, value_name = "NAME")]
    count_column: Option<String>,
    /// The column that identifies each event's case, or "none" to read a single sequence
    #[arg(long, value_name = "NAME")]
    case_column: Option<String>,
    /// The column or XES attribute that names an event; repeat the flag to join several into one symbol
    #[arg(long = "activity-column", value_name = "NAME")]
    activity_columns: Vec<String>,
    /// The classifier of an XES log whose attributes name an event
    #[arg(long, value_name = "NAME", conflicts_with = "activity_columns")]
    classifier: Option<String>,
    /// The column by which each case's events are sorted, or "none" to keep the file order
    #[arg(long, value_name = "NAME")]
    time_column: Option<String>,
    /// How an ambiguous date such as 01/02/2024 is interpreted
    #[arg(long)]
    date_order: Option<DateOrder>,
    /// The order of an event table's rows, which applies to events with equal or no timestamps
    #[arg(long)]
    row_order: Option<RowOrder>,
    /// The column or XES attribute that contains the lifecycle transitions, or "none"
    #[arg(long, value_name = "NAME")]
    lifecycle_column: Option<String>,
    /// How an event log's lifecycle transitions are handled (default: keep)
    #[arg(long)]
    lifecycle: Option<Lifecycle>,
    /// The column or XES trace attribute that contains each string's label, or "none"
    #[arg(long, value_name = "NAME")]
    label_column: Option<String>,
    /// Keep only the strings with this label
    #[arg(long, value_name = "LABEL")]
    keep_label: Option<String>,
    /// Split each string into windows of this many symbols
    #[arg(long, value_name = "LENGTH")]
    window: Option<u32>,
    /// The distance between the starts of consecutive windows (default: the window length)
    #[arg(long, value_name = "LENGTH")]
    stride: Option<u32>,
    #[command(flatten)]
    filter: FilterFlags,
    #[command(flatten)]
    recoding: RecodingFlags,
}

impl From<ReadFlags> for ReadOptions {
    fn from(flags: ReadFlags) -> Self {
        ReadOptions {
            encoding: flags.encoding,
            sheet: flags.sheet,
            format: flags.format,
            header: flags.header,
            splitting: flags.splitting,
            separator: flags.separator,
            spells: flags.spells,
            blank_lines: flags.blank_lines,
            sequence_column: flags.sequence_column,
            step_columns: flags.step_columns,
            missing: flags.missing,
            missing_value: flags.missing_value,
            id_column: flags.id_column,
            count_column: flags.count_column,
            case_column: flags.case_column,
            activity_columns: flags.activity_columns,
            classifier: flags.classifier,
            time_column: flags.time_column,
            date_order: flags.date_order,
            row_order: flags.row_order,
            lifecycle_column: flags.lifecycle_column,
            lifecycle: flags.lifecycle,
            label_column: flags.label_column,
            keep_label: flags.keep_label,
            filter: flags.filter.into_filter(),
            recode: flags.recoding.into_recoding(),
            preprocessed: None,
            window: flags.window,
            stride: flags.stride,
        }
    }
}

impl Args for ReadOptions {
    fn augment_args(command: Command) -> Command {
        ReadFlags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        ReadFlags::augment_args_for_update(command)
    }
}

impl FromArgMatches for ReadOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        ReadFlags::from_arg_matches(matches).map(ReadOptions::from)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

/// Implements [`ValueEnum`] from a list of `Variant => "name"`, each with optional [`PossibleValue`] calls.
macro_rules! impl_value_enum {
    ($type:ty { $($variant:ident => $name:literal $(.$method:ident($argument:expr))*,)+ }) => {
        impl ValueEnum for $type {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),+]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $(Self::$variant => PossibleValue::new($name)$(.$method($argument))*,)+
                })
            }
        }
    };
}

impl_value_enum!(SampleFormat {
    Strings => "strings".aliases(["characters", "chars"]).help("One string per line; each character is a symbol"),
    Tokens => "tokens".help("One sequence of tokens per line"),
    Counts => "counts".help("One string and its count per line"),
    Pautomac => "pautomac".alias("spice").help("PAutomaC or SPiCe: a header, then a length and symbols per line"),
    Abbadingo => "abbadingo".help("Abbadingo or FlexFringe: a header, then a label, a length and symbols per line"),
    Sequences => "sequences".help("A table with one sequence per row"),
    Events => "events".help("A table with one event per row"),
    Xes => "xes".help("An XES event log"),
    Fasta => "fasta".help("FASTA records"),
    Json => "json".help("JSON or JSON Lines"),
    Wide => "wide".help("A table with one sequence per row and one time step per column"),
    Symbols => "symbols".help("One symbol per line; a blank line ends a sequence"),
    Words => "words".help("Strings of characters between spaces, commas or semicolons"),
    Fastq => "fastq".help("FASTQ records"),
    Spmf => "spmf".help("SPMF: -1 ends an itemset, and -2 ends a sequence"),
});

impl_value_enum!(Splitting {
    Characters => "characters".help("Each grapheme is a symbol"),
    Tokens => "tokens".help("Symbols are the tokens between separators"),
});

impl_value_enum!(Header {
    Present => "present".alias("yes"),
    Absent => "absent".aliases(["no", "none"]),
});

impl_value_enum!(Spells {
    Expand => "expand".help("Repeat each state for its duration"),
    Once => "once".help("Read each spell as one symbol, named by its state"),
    Literal => "literal".help("Keep the durations in the names"),
});

impl_value_enum!(MissingValues {
    Trim => "trim".help("Remove those at either end, and read the others as the symbol NA"),
    Skip => "skip".help("Remove all of them"),
    Keep => "keep".help("Read each one as the symbol NA"),
});

impl_value_enum!(RowOrder {
    OldestFirst => "oldest-first",
    NewestFirst => "newest-first",
});

impl_value_enum!(BlankLines {
    Skip => "skip",
    Empty => "empty",
});

impl_value_enum!(Lifecycle {
    Keep => "keep".help("Keep every event, named by its activity"),
    Join => "join".help("Keep every event, and append its transition to its name, as in Pay+start"),
    Complete => "complete".help("Keep only the events that complete an activity"),
});

impl_value_enum!(DateOrder {
    DayFirst => "day-first",
    MonthFirst => "month-first",
    YearFirst => "year-first",
});
