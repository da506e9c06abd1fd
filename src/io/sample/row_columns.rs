//! The columns beside the sequence in a table with one sequence per row: its count, id, label and metadata.

use crate::Error;
use crate::Result;
use crate::error::read::{ReadError, ReadErrorKind};
use crate::error::read_choices::Ambiguity;
use crate::io::sample::builder::{SampleBuilder, check_cell_count};
use crate::io::sample::column_roles::{
    POSSIBLE_CASE_NAMES, POSSIBLE_COUNT_NAMES, find_listed, has_id_suffix, is_compound_count_name,
};
use crate::io::sample::diagnostic::Diagnostic;
use crate::io::sample::integer::{parse_count, try_parse_count};
use crate::io::sample::question::{create_question, offer_candidates, read_options};
use crate::io::sample::table::{Table, TableRow};
use crate::io::sample::table_profile::TableProfile;
use crate::io::sample::value_patterns::{are_consecutive, is_number};
use crate::sample::options::NO_COLUMN;
use crate::sample::table::{Column, ColumnRole};
use crate::sample::vocabulary::Vocabulary;

/// Parts of the names of numeric columns that do not contain counts.
const MEASUREMENT_WORDS: [&str; 24] = [
    "length", "len", "index", "rank", "age", "year", "time", "duration", "latency", "score", "percent",
    "pct", "relative", "price", "value", "cost", "events", "steps", "group", "cluster", "type", "sex",
    "gender", "level",
];

pub struct RowColumns {
    pub count: Option<usize>,
    /// The columns that are copied to the sample.
    metadata: Vec<usize>,
}

impl RowColumns {
    /// Selects the columns beside `sequence_columns`, and adds them to `builder`.
    pub fn resolve(
        table: &Table,
        profile: &TableProfile,
        sequence_columns: &[usize],
        builder: &mut SampleBuilder,
    ) -> Result<Self> {
        let (options, names) = (builder.options, table.list_names());
        let mut is_free = vec![true; names.len()];
        sequence_columns.iter().for_each(|&column| is_free[column] = false);
        let label = table
            .resolve_column(&options.label_column, profile.roles.label.filter(|&column| is_free[column]))?;
        let detected_id = profile.roles.case.filter(|&column| is_free[column]).or_else(|| {
            let is_id = |&column: &usize| {
                is_free[column] && Some(column) != label && !profile.columns[column].has_repeats()
            };
            let is_unnamed_id = table.header[0].is_empty() && profile.columns[0].is_full();
            find_listed(&profile.keys, POSSIBLE_CASE_NAMES).chain(is_unnamed_id.then_some(0)).find(is_id)
        });
        let count = match options.count_column {
            Some(_) => table.resolve_column(&options.count_column, None)?,
            None => {
                let columns: Vec<usize> = (0..names.len())
                    .filter(|&column| {
                        is_free[column]
                            && ![detected_id, label].contains(&Some(column))
                            && (profile.columns[column].iter().next().is_some()
                                || profile.roles.count == Some(column))
                    })
                    .collect();
                detect_count_column(table, profile, sequence_columns, &columns, builder)?
            }
        };
        let id =
            table.resolve_column(&options.id_column, detected_id.filter(|&column| Some(column) != count))?;
        let is_kept = |column: usize| {
            !table.header[column].is_empty() || profile.columns[column].iter().next().is_some()
        };
        let metadata: Vec<usize> = (0..names.len())
            .filter(|&column| is_free[column] && Some(column) != count && is_kept(column))
            .collect();
        let get_role = |column| match Some(column) {
            column if column == label => ColumnRole::Label,
            column if column == id => ColumnRole::Id,
            _ => ColumnRole::Other,
        };
        builder.columns = metadata
            .iter()
            .map(|&column| Column { name: names[column].clone(), role: get_role(column), values: Vec::new() })
            .collect();
        builder.resolved_options.id_column = table.to_column_option(id);
        builder.resolved_options.count_column = table.to_column_option(count);
        builder.resolved_options.label_column = table.to_column_option(label);
        Ok(RowColumns { count, metadata })
    }

    /// Copies the metadata of `row`, and completes the current row of `builder` with its count.
    pub fn end_row(&self, row: TableRow, builder: &mut SampleBuilder) -> Result<()> {
        let count =
            self.count.map_or(Ok(1), |column| parse_count(row.get(column)).map_err(offer_no_counts))?;
        if !self.metadata.is_empty() {
            check_cell_count(builder.rows.len() + 1, self.metadata.len())?;
        }
        for (metadata, &column) in builder.columns.iter_mut().zip(&self.metadata) {
            metadata.values.push(row.get(column).into());
        }
        builder.end_row(count)
    }
}

fn offer_no_counts(error: Error) -> Error {
    match error {
        Error::Read(ReadError { kind: ReadErrorKind::InvalidCount { .. }, .. }) => {
            offer_candidates(error, [read_options!(count_column: NO_COLUMN.to_owned())])
        }
        other => other,
    }
}

/// Detects the count among `columns`. Whole numbers beside distinct sequences may be counts, whatever their name.
fn detect_count_column(
    table: &Table,
    profile: &TableProfile,
    sequence_columns: &[usize],
    columns: &[usize],
    builder: &mut SampleBuilder,
) -> Result<Option<usize>> {
    if let Some(column) = profile.roles.count.filter(|column| columns.contains(column)) {
        return Ok(Some(column));
    }
    let is_measurement = |column: usize| {
        has_id_suffix(&table.header[column])
            || MEASUREMENT_WORDS.iter().any(|word| profile.keys[column].contains(word))
    };
    let has_count_name =
        |&column: &usize| is_compound_count_name(&table.header[column]) && !is_measurement(column);
    let has_whole_numbers = |&column: &usize| {
        let values = &profile.columns[column];
        values.most(|value| try_parse_count(value).is_some())
            && !values.iter().any(|value| is_number(value) && try_parse_count(value).is_none())
    };
    let listed_column =
        find_listed(&profile.keys, POSSIBLE_COUNT_NAMES).filter(|column| columns.contains(column));
    let named: Vec<usize> = listed_column
        .chain(columns.iter().copied().filter(has_count_name))
        .filter(|&column| profile.columns[column].is_numeric() || has_whole_numbers(&column))
        .collect();
    let get_row = |row: usize| {
        sequence_columns.iter().map(|&column| &*profile.columns[column].values[row]).collect::<Vec<_>>()
    };
    let rows: Vec<Vec<&str>> = (0..profile.columns[0].values.len()).map(get_row).collect();
    let are_sequences_distinct = rows.iter().collect::<Vocabulary<_>>().is_unique();
    let create_question_for = |column: usize| {
        let candidates = [table.name(column), NO_COLUMN.into()].map(|name| read_options!(count_column: name));
        create_question(Ambiguity::CountColumn(table.name(column)), candidates)
    };

    let has_covariates =
        columns.iter().filter(|column| !named.contains(column) && !is_measurement(**column)).count() > 0
            || columns.iter().any(|&column| profile.keys[column] == "age");
    match (named.iter().copied().find(has_whole_numbers), named.first()) {
        // Beside covariates, or repeated sequences, a weight or a total may describe the case.
        (Some(column), _)
            if profile.keys[column].contains("case") || (are_sequences_distinct && !has_covariates) =>
        {
            Ok(Some(column))
        }
        (Some(column), _)
            if are_sequences_distinct && !matches!(&*profile.keys[column], "weight" | "total") =>
        {
            Ok(Some(column))
        }
        (Some(column), _) => Err(create_question_for(column)),
        // The reader rejects the first fraction, because the weights would otherwise be lost.
        (None, Some(&column)) if !has_covariates && sequence_columns.len() == 1 => Ok(Some(column)),
        (None, Some(&column)) => {
            builder.diagnostics.push(Diagnostic::IgnoredWeights { column: table.name(column) });
            Ok(None)
        }
        (None, None) => {
            let could_be_count = |&column: &usize| {
                let values = &profile.columns[column];
                !is_measurement(column)
                    && values.is_full()
                    && values.all(|value| try_parse_count(value).is_some())
                    && values.iter().all(|value| value != "0")
                    && values.iter().any(|value| !matches!(value, "1" | "2"))
                    && !are_consecutive(values.iter())
            };
            let is_plausible = are_sequences_distinct && rows.len() >= 2 && builder.model_alphabet.is_none();
            match columns.iter().copied().find(could_be_count).filter(|_| is_plausible) {
                Some(column)
                    if !columns.iter().any(|&other| other != column && profile.columns[other].is_text())
                        && profile.roles.case.is_none() =>
                {
                    return Err(create_question_for(column));
                }
                Some(column) => {
                    builder.diagnostics.push(Diagnostic::PossibleCounts { column: table.name(column) })
                }
                None => {}
            }
            Ok(None)
        }
    }
}
