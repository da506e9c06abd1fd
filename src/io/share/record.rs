//! The content that links and run files share: a JSON record of the run, and its compressed strings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::Result;
use crate::error::learn::LearnError;
use crate::error::limit::Limit;
use crate::error::share::{ContainerKind, ShareError};
use crate::examples::catalog::Example;
use crate::io::share::compression::prefix_tree::{CorpusSize, compress_strings, decompress_strings};
use crate::io::share::digest::compute_corpus_fingerprint;
use crate::io::share::shared_run::{ResultDigest, SharedRun, SharedSample};
use crate::run::config::Recipe;
use crate::run::version::ENGINE_VERSION;
use crate::sample::alphabet::Alphabet;
use crate::sample::alphabet::Splitting;
use crate::sample::case_filter::CaseFilter;
use crate::sample::corpus::Corpus;
use crate::sample::limits::{MAX_ALPHABET_SIZE, MAX_ROWS, MAX_SYMBOLS};
use crate::sample::natural_order::compare_natural;
use crate::sample::options::ReadOptions;
use crate::sample::recoding::Recoding;
use crate::sample::windows::Windowing;

/// The format version of links and run files. Every earlier version must remain readable.
pub(crate) const SHARE_FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct RunRecord {
    engine: String,
    recipe: Recipe,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    view: BTreeMap<String, String>,
    /// It has its own key, so that release 0.1.0 does not compare it with a hash of the model file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    probability_digest: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none", rename = "digest")]
    file_digest: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seconds: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    example: Option<ExampleReference>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sample: Option<CompressedSampleHeader>,
}

#[derive(Serialize, Deserialize)]
struct ExampleReference {
    id: String,
    fingerprint: String,
}

#[derive(Serialize, Deserialize)]
struct CompressedSampleHeader {
    alphabet: Vec<String>,
    splitting: Splitting,
    size: CorpusSize,
    /// If this is set, the compressed strings are the sources, and the sample consists of their windows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    windows: Option<Windowing>,
    /// The filter and the recoding that produced the strings, which second samples need. Conditions on columns are
    /// omitted, because they can contain case ids and other values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    filter: Option<CaseFilter>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    recode: Option<Recoding>,
}

/// Returns an error unless this release can read format `version`.
pub(crate) fn check_format_version(version: u32, container: ContainerKind) -> Result<(), ShareError> {
    match version {
        0 => Err(ShareError::Corrupt { container }),
        1..=SHARE_FORMAT_VERSION => Ok(()),
        _ => {
            Err(ShareError::UnsupportedShareVersion { container, version, max_version: SHARE_FORMAT_VERSION })
        }
    }
}

impl RunRecord {
    /// Returns the record and the compressed strings, or `None` if the strings need more than `max_bytes`.
    pub fn from_shared_run(shared_run: &SharedRun, max_bytes: usize) -> Result<Option<(RunRecord, Vec<u8>)>> {
        let mut record = RunRecord {
            engine: shared_run.engine.clone(),
            recipe: shared_run.recipe.clone(),
            view: shared_run.view.clone(),
            probability_digest: None,
            file_digest: None,
            seconds: Some(shared_run.cpu_seconds).filter(|&seconds| seconds > 0),
            example: None,
            sample: None,
        };
        // The record must remain valid for the version that it names.
        record.recipe.settings.0.retain(|name, _| !shared_run.added_setting_names.contains(name));
        match shared_run.digest.clone() {
            Some(ResultDigest::Probabilities(digest)) => record.probability_digest = Some(digest),
            Some(ResultDigest::ModelFile(digest)) => record.file_digest = Some(digest),
            None => {}
        }
        let compressed_strings = match &shared_run.sample {
            SharedSample::Example(example) => {
                record.example = Some(ExampleReference {
                    id: example.id.into(),
                    fingerprint: compute_corpus_fingerprint(&example.corpus()),
                });
                Some(Vec::new())
            }
            SharedSample::Strings(corpus) => {
                let alphabet = corpus.alphabet();
                if corpus.strings().is_empty() {
                    return Err(LearnError::EmptySample.into());
                }
                if !is_canonical_alphabet(alphabet.names()) {
                    return Err(ShareError::NonCanonicalAlphabet.into());
                }
                let (names, size) = (alphabet.names().to_vec(), CorpusSize::from_strings(corpus.sources()));
                let ReadOptions { filter, recode, .. } = alphabet.read_options().unwrap_or_default();
                let filter = filter.map(|filter| CaseFilter { conditions: Vec::new(), ..filter });
                record.sample = Some(CompressedSampleHeader {
                    alphabet: names,
                    splitting: alphabet.splitting(),
                    size,
                    windows: corpus.windowing(),
                    filter: filter.filter(|filter| !filter.is_empty()),
                    recode,
                });
                compress_strings(&corpus.to_source_corpus(), max_bytes)
            }
        };
        Ok(compressed_strings.map(|compressed_strings| (record, compressed_strings)))
    }

    pub fn into_shared_run(self, compressed_strings: &[u8], container: ContainerKind) -> Result<SharedRun> {
        let RunRecord {
            engine,
            recipe: recorded_recipe,
            view,
            probability_digest,
            file_digest,
            seconds,
            example,
            sample,
        } = self;
        let add_version_context = |error: Error| match engine == ENGINE_VERSION {
            true => error,
            false => ShareError::IncompatibleEngine {
                container,
                engine: engine.clone(),
                current_engine: ENGINE_VERSION.into(),
                cause: error.to_string(),
            }
            .into(),
        };
        let recipe = recorded_recipe.resolve_settings().map_err(add_version_context)?;
        let added_setting_names = recipe
            .settings
            .0
            .keys()
            .filter(|&name| !recorded_recipe.settings.0.contains_key(name))
            .cloned()
            .collect();
        let sample = match (example, sample) {
            (Some(reference), None) => {
                let example = Example::from_id(&reference.id).map_err(add_version_context)?;
                (compute_corpus_fingerprint(&example.corpus()) == reference.fingerprint)
                    .then_some(SharedSample::Example(example))
            }
            (None, Some(sample)) => sample
                .decompress_corpus(compressed_strings)?
                .map(|corpus| SharedSample::Strings(corpus.into())),
            _ => None,
        };
        Ok(SharedRun {
            sample: sample.ok_or(ShareError::Corrupt { container })?,
            recipe,
            engine,
            view,
            added_setting_names,
            digest: probability_digest
                .map(ResultDigest::Probabilities)
                .or(file_digest.map(ResultDigest::ModelFile)),
            cpu_seconds: seconds.unwrap_or(0),
        })
    }
}

impl CompressedSampleHeader {
    /// Returns `None` if the header or `compressed_strings` is corrupt.
    fn decompress_corpus(self, compressed_strings: &[u8]) -> Result<Option<Corpus>> {
        Error::check_limit(Limit::AlphabetSize, self.alphabet.len() as u64, MAX_ALPHABET_SIZE)?;
        if !is_canonical_alphabet(&self.alphabet) {
            return Ok(None);
        }
        let Some(sources) = decompress_strings(compressed_strings, self.alphabet.len(), self.size)? else {
            return Ok(None);
        };
        if let Some(windowing) = self.windows {
            if !(1..=windowing.window).contains(&windowing.stride) {
                return Ok(None);
            }
            let (row_count, symbol_count) = windowing.measure_windows(&sources);
            Error::check_limit(Limit::RowCount, row_count, MAX_ROWS)?;
            Error::check_limit(Limit::SymbolCount, symbol_count, MAX_SYMBOLS)?;
            windowing.split_sources(&sources).check_event_count()?;
        }
        let mut alphabet = Alphabet::new(self.alphabet, self.splitting);
        alphabet.set_read_options(&ReadOptions {
            filter: self.filter,
            recode: self.recode,
            ..ReadOptions::default()
        });
        Ok(Some(Corpus::from_sources(alphabet, &sources, self.windows)))
    }
}

fn is_canonical_alphabet(names: &[String]) -> bool {
    names.is_sorted_by(|left, right| compare_natural(left, right).is_lt())
        && names.iter().all(|name| !name.is_empty())
}
