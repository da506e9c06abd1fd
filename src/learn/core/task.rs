//! Tasks: the pure units of work that a plan sends to workers or threads.
//!
//! A task and its output are always serialised, so threads and browser workers run the same code path.

use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::learn::core::event_sequence::EventSequence;
use crate::learn::core::training_subsample::TrainingSubsample;
use crate::sample::corpus::Corpus;
use crate::sample::split::{Fold, Split};
use crate::sample::strings::Strings;

/// A unit of work whose output depends only on its own fields and on the workspace.
pub(crate) trait Task: Serialize + DeserializeOwned {
    /// The tag of this task type in a [`Job`]. It must be unique, and listed in `learn::dispatch::execute_job`.
    const KIND: u8;
    type Output: Serialize + DeserializeOwned;

    fn run(self, workspace: &Workspace) -> Result<Self::Output>;
}

/// A serialised task, preceded by its [`Task::KIND`].
#[derive(Clone, Debug)]
pub(crate) struct Job(pub Vec<u8>);

/// The serialised result of a [`Job`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct JobOutput(pub Vec<u8>);

impl Job {
    pub fn from_task<T: Task>(task: &T) -> Job {
        Job(encode_value(&(T::KIND, task)))
    }

    pub fn kind(&self) -> u8 {
        self.0[0]
    }

    /// Decodes and runs the task. `T::KIND` must equal [`Job::kind`].
    pub fn execute_as<T: Task>(&self, workspace: &Workspace) -> JobOutput {
        JobOutput(encode_value(&decode_value::<T>(&self.0[1..]).run(workspace)))
    }
}

impl JobOutput {
    pub fn decode<T: Task>(&self) -> Result<T::Output> {
        decode_value(&self.0)
    }

    /// Decodes the output, passes it to `modify`, and encodes it again. An error is left unchanged.
    pub fn modify_as<T: Task>(&mut self, modify: impl FnOnce(&mut T::Output)) {
        let mut output = self.decode::<T>();
        if let Ok(output) = &mut output {
            modify(output);
        }
        self.0 = encode_value(&output);
    }
}

fn encode_value(value: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(value).expect("tasks contain only serialisable data")
}

fn decode_value<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("the bytes were encoded by this engine")
}

/// The data that every worker of a run holds: the corpus, the seed, and caches of values derived from them.
///
/// Each cache has one entry. Most runs use one fold, and caching ten folds would store ten copies of the corpus.
#[derive(Serialize, Deserialize)]
pub(crate) struct Workspace {
    corpus: Arc<Corpus>,
    seed: u32,
    #[serde(skip)]
    split_cache: CacheEntry<Fold, Split>,
    #[serde(skip)]
    sequence_cache: CacheEntry<Option<Fold>, EventSequence>,
    #[serde(skip)]
    subsample_cache: CacheEntry<Option<Fold>, TrainingSubsample>,
}

/// The most recently computed value, with its key.
type CacheEntry<K, V> = Mutex<Option<(K, Arc<V>)>>;

fn get_or_insert_cached<K: PartialEq, V>(
    cache: &CacheEntry<K, V>,
    key: K,
    compute: impl FnOnce() -> V,
) -> Arc<V> {
    let mut entry = cache.lock().expect("computing a cached value does not panic");
    match &*entry {
        Some((cached_key, value)) if *cached_key == key => value.clone(),
        _ => entry.insert((key, Arc::new(compute()))).1.clone(),
    }
}

impl Workspace {
    pub fn new(corpus: Arc<Corpus>, seed: u32) -> Self {
        Workspace {
            corpus,
            seed,
            split_cache: Mutex::default(),
            sequence_cache: Mutex::default(),
            subsample_cache: Mutex::default(),
        }
    }

    /// Serialises the corpus and the seed, which each worker receives once per run.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode_value(self)
    }

    /// Deserialises a workspace. `bytes` must come from [`Workspace::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Self {
        decode_value(bytes)
    }

    pub fn corpus(&self) -> &Corpus {
        &self.corpus
    }

    pub fn seed(&self) -> u32 {
        self.seed
    }

    pub fn get_split(&self, fold: Fold) -> Arc<Split> {
        get_or_insert_cached(&self.split_cache, fold, || self.corpus.split(fold, self.seed))
    }

    /// Returns the whole corpus as one shuffled sequence, with the strings of `fold` at the end.
    pub fn get_event_sequence(&self, fold: Option<Fold>) -> Arc<EventSequence> {
        let symbol_count = self.corpus.alphabet().symbol_count();
        get_or_insert_cached(&self.sequence_cache, fold, || match fold.map(|fold| self.get_split(fold)) {
            Some(split) => EventSequence::new(
                symbol_count,
                split.training.strings(),
                split.held_out.strings(),
                self.seed,
            ),
            None => EventSequence::new(symbol_count, self.corpus.strings(), &Strings::default(), self.seed),
        })
    }

    /// Returns the subsample on which `auto` runs its searches. It excludes the strings of `fold`.
    pub fn get_training_subsample(&self, fold: Option<Fold>) -> Arc<TrainingSubsample> {
        get_or_insert_cached(&self.subsample_cache, fold, || {
            self.with_training_corpus(fold, |corpus| TrainingSubsample::new(corpus, self.seed))
        })
    }

    /// Calls `callback` with the corpus, excluding the strings of `fold`.
    pub fn with_training_corpus<T>(&self, fold: Option<Fold>, callback: impl FnOnce(&Corpus) -> T) -> T {
        match fold {
            Some(fold) => callback(&self.get_split(fold).training),
            None => callback(&self.corpus),
        }
    }
}
