//! Samples: alphabets, strings with counts, and the options with which files are read.

pub(crate) mod alphabet;
pub(crate) mod case_filter;
pub(crate) mod column_condition;
pub(crate) mod corpus;
pub(crate) mod csv_fields;
pub(crate) mod held_out;
pub(crate) mod json_value;
pub(crate) mod limits;
pub(crate) mod natural_order;
pub(crate) mod option_values;
pub(crate) mod options;
pub(crate) mod preprocessing_step;
pub(crate) mod recoding;
pub(crate) mod row_selection;
pub(crate) mod spells;
pub(crate) mod split;
pub(crate) mod strings;
pub(crate) mod table;
pub(crate) mod text;
pub(crate) mod text_separators;
pub(crate) mod tokenizer;
pub(crate) mod vocabulary;
pub(crate) mod windows;

pub use self::alphabet::{Alphabet, Splitting, Symbol};
pub use self::case_filter::CaseFilter;
pub use self::corpus::Corpus;
pub use self::option_values::{
    BlankLines, DateOrder, Header, Lifecycle, MissingValues, RowOrder, SampleFormat, Separator, Spells,
};
pub use self::options::ReadOptions;
pub use self::recoding::Recoding;
pub use self::strings::Strings;
pub use self::table::{Column, ColumnRole, Sample};
pub use self::windows::Windowing;
pub use crate::io::sample::diagnostic::{BoilerplateKind, Diagnostic, LabelCount, Suggestion};
pub use crate::io::sample::report::ParseReport;
