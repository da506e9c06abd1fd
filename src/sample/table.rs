//! A sample: rows of symbols in file order, with metadata columns.

use std::borrow::Cow;

use crate::sample::alphabet::Alphabet;
use crate::sample::corpus::Corpus;
use crate::sample::strings::Strings;
use crate::sample::windows::Windowing;

/// The strings of a sample file in file order, with their metadata.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// The symbols that the file uses or declares.
    pub alphabet: Alphabet,
    /// The strings with their counts.
    pub rows: Strings,
    /// Case ids, labels and other metadata. Each column has one value per row.
    pub columns: Vec<Column>,
}

/// A named column of metadata.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// The name in the file's header.
    pub name: String,
    /// What the values mean.
    pub role: ColumnRole,
    /// One value per row of the sample.
    pub values: Vec<String>,
}

/// The meaning of a [`Column`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnRole {
    /// The column identifies the case.
    Id,
    /// The column contains a class label.
    Label,
    /// The rows are windows, and the column contains the position of each in its source, counted from 1.
    WindowStart(Windowing),
    /// The column is not interpreted, and is only copied to score tables.
    Other,
    /// The column of an event log has one value per case. It can filter and group cases, but is not copied to scores.
    CaseAttribute,
}

impl Sample {
    /// Encodes the rows in another `alphabet`. A name that it lacks becomes its unknown symbol.
    pub fn encode_rows(&self, alphabet: &Alphabet) -> Strings {
        let mut rows = self.rows.clone();
        rows.remap_symbols(&alphabet.lookup_symbols(self.alphabet.names()));
        rows
    }

    /// The column of case ids, if there is one.
    pub fn id_column(&self) -> Option<&Column> {
        self.columns.iter().find(|column| column.role == ColumnRole::Id)
    }

    /// The column of labels, if there is one.
    pub fn label_column(&self) -> Option<&Column> {
        self.columns.iter().find(|column| column.role == ColumnRole::Label)
    }

    /// Builds the multiset of strings that a learner is trained on.
    pub fn corpus(&self) -> Corpus {
        let (sources, windowing) = self.join_windows();
        Corpus::from_sources(self.alphabet.clone(), &sources, windowing)
    }

    /// Returns the strings that the rows were cut from and how they were cut, or the rows if they are not windows.
    pub(crate) fn join_windows(&self) -> (Cow<'_, Strings>, Option<Windowing>) {
        for column in &self.columns {
            if let ColumnRole::WindowStart(windowing) = column.role {
                return (Cow::Owned(windowing.join_windows(&self.rows, &column.values)), Some(windowing));
            }
        }
        (Cow::Borrowed(&self.rows), None)
    }
}
