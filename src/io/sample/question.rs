//! Errors that offer candidate readings, and the previews of those readings.

use crate::error::read::{ReadError, ReadErrorKind};
use crate::error::read_choices::{CandidateReading, ReadChoices};
use crate::io::sample::report::ParseReport;
use crate::sample::options::ReadOptions;
use crate::sample::table::Sample;
use crate::{Error, Result};

/// Each preview parses the whole file, and the page shows the candidates side by side.
const MAX_CANDIDATES: usize = 4;
/// The maximum number of parses for one error, including those that fail and those of nested candidates.
const MAX_ATTEMPTS: usize = 10;

/// Builds [`ReadOptions`] in which only the given fields are set.
macro_rules! read_options {
    ($($field:ident: $value:expr),+ $(,)?) => {
        $crate::sample::options::ReadOptions { $($field: $value.into(),)+ ..Default::default() }
    };
}
pub(crate) use read_options;

/// Returns an error that offers `candidates`, each of which contains only the options that it changes.
pub fn create_question(
    kind: impl Into<ReadErrorKind>,
    candidates: impl IntoIterator<Item = ReadOptions>,
) -> Error {
    offer_candidates(kind.into().into(), candidates)
}

/// Adds `candidates` to a read error. Any other error is returned unchanged.
pub fn offer_candidates(error: Error, candidates: impl IntoIterator<Item = ReadOptions>) -> Error {
    let candidates = candidates.into_iter().take(MAX_ATTEMPTS).map(|changes| CandidateReading::new(&changes));
    update_choices(error, |choices| choices.candidates.extend(candidates))
}

/// Calls `update` with the choices of a read error. Any other error is returned unchanged.
pub fn update_choices(mut error: Error, update: impl FnOnce(&mut ReadChoices)) -> Error {
    if let Error::Read(ReadError { choices, .. }) = &mut error {
        update(choices.get_or_insert_default());
        choices.take_if(|choices| **choices == ReadChoices::default());
    }
    error
}

/// Parses the file once for each candidate of `error`, and adds the previews.
///
/// A candidate that fails is removed. One that raises another question is replaced by that question's candidates,
/// so that a single choice resolves the error.
pub fn preview_candidates(
    error: Error,
    options: &ReadOptions,
    parse: impl Fn(&ReadOptions) -> Result<(Sample, ParseReport)>,
) -> Error {
    update_choices(error, |choices| {
        let mut pending: Vec<ReadOptions> = choices.candidates.drain(..).rev().map(|c| c.changes()).collect();
        for _ in 0..MAX_ATTEMPTS {
            let Some(changes) = pending.pop().filter(|_| choices.candidates.len() < MAX_CANDIDATES) else {
                break;
            };
            let candidate = CandidateReading::new(&changes);
            match parse(&options.overlay(&changes)) {
                Ok((sample, report)) => choices.candidates.push(CandidateReading {
                    sentence: report.to_string(),
                    preview: sample.create_preview(),
                    ..candidate
                }),
                Err(Error::Read(ReadError { choices: Some(nested), .. })) => {
                    let combined_options =
                        nested.candidates.iter().take(2).rev().map(|c| changes.overlay(&c.changes()));
                    pending.extend(combined_options.filter(|combined_options| *combined_options != changes));
                }
                Err(_) => {}
            }
        }
    })
}
