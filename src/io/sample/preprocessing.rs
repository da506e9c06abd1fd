//! Applies the filter and the recoding of the read options to the parsed rows, before they are split into windows.

use crate::Result;
use crate::error::filter::FilterError;
use crate::io::sample::builder::SampleBuilder;
use crate::io::sample::interner::SymbolInterner;
use crate::io::sample::report::ParseStep;
use crate::sample::alphabet::{Splitting, Symbol};
use crate::sample::case_filter::CaseFilter;
use crate::sample::preprocessing_step::PreprocessingStep;
use crate::sample::recoding::Recoding;

pub fn filter_and_recode(builder: &mut SampleBuilder) -> Result<()> {
    let options = builder.options;
    let filter = options.filter.as_ref().filter(|filter| !filter.is_empty());
    let recoding = options.recode.as_ref().filter(|recoding| !recoding.is_empty());
    (builder.resolved_options.filter, builder.resolved_options.recode) = (filter.cloned(), recoding.cloned());
    if options.preprocessed == Some(true) {
        if filter.is_some() || recoding.is_some() {
            builder.resolved_options.preprocessed = Some(true);
            builder.steps.push(ParseStep::Preprocess(PreprocessingStep::AlreadyApplied));
        }
        return Ok(());
    }
    // An empty file has its own error, which is more useful than a missing symbol.
    if builder.rows.is_empty() {
        return Ok(());
    }
    filter.map(|filter| apply_filter(builder, filter)).transpose()?;
    recoding.map(|recoding| apply_recoding(builder, recoding)).transpose()?;
    Ok(())
}

fn apply_filter(builder: &mut SampleBuilder, filter: &CaseFilter) -> Result<()> {
    let is_second_sample = builder.model_alphabet.is_some();
    let selection =
        filter.select_rows(builder.interner.names(), &builder.rows, &builder.columns, is_second_sample)?;
    let total_count = builder.rows.total_string_count();
    builder.rows = builder.rows.select_rows(&selection.row_indices);
    builder.columns.iter_mut().for_each(|column| *column = column.select_rows(&selection.row_indices));
    builder.steps.push(ParseStep::Preprocess(PreprocessingStep::Filter {
        kept_count: builder.rows.total_string_count(),
        total_count,
        missing_columns: selection.missing_columns,
    }));
    Ok(())
}

fn apply_recoding(builder: &mut SampleBuilder, recoding: &Recoding) -> Result<()> {
    let (names, splitting) =
        (builder.interner.names(), builder.resolved_options.splitting.unwrap_or(Splitting::Tokens));
    let renaming = recoding.rename_symbols(names, &builder.rows, splitting, builder.model_alphabet)?;
    let (mut interner, mut mapping, mut declared_symbol_count) =
        (SymbolInterner::new(), Vec::<Option<Symbol>>::new(), 0);
    for (symbol, new_name) in renaming.new_names.iter().enumerate() {
        mapping.push(new_name.as_deref().map(|name| interner.intern(name)).transpose()?);
        if symbol < builder.declared_symbol_count {
            declared_symbol_count = interner.names().len();
        }
    }
    let rows = recoding.recode_rows(&builder.rows, &mapping);
    if rows.stored_symbol_count() == 0
        && builder.rows.stored_symbol_count() > 0
        && builder.model_alphabet.is_none()
    {
        return Err(FilterError::NoSymbolsLeft.into());
    }

    let is_renamed = |(name, new_name): &(&String, &Option<String>)| {
        new_name.as_ref().is_some_and(|new_name| new_name != *name && recoding.rename.contains_key(*name))
    };
    builder.steps.push(ParseStep::Preprocess(PreprocessingStep::Recode {
        hidden_count: mapping.iter().filter(|symbol| symbol.is_none()).count(),
        renamed_count: names.iter().zip(&renaming.new_names).filter(is_renamed).count(),
        pooled: renaming.pool_name.clone().map(|name| (renaming.pooled_count, name)),
        collapses_repeats: recoding.collapse_repeats,
    }));
    // The default name of the pool depends on the sample, so the chosen one is stored for second samples.
    builder.resolved_options.recode = Some(Recoding { pool_name: renaming.pool_name, ..recoding.clone() });
    (builder.interner, builder.rows, builder.declared_symbol_count) = (interner, rows, declared_symbol_count);
    Ok(())
}
