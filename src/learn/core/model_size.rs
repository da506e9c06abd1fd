//! The limit on the size of a learned model. The size is the number of states plus the number of transitions.

use crate::automaton::model::Mixture;
use crate::automaton::pfa::Automaton;
use crate::error::limit::Limit;
use crate::sample::alphabet::Alphabet;
use crate::{Error, Result};

/// A state or a transition takes about 20 bytes in a model file, and at most about 100 bytes while the file is read
/// or the model is queried. A model of this size is therefore within the file limit and the memory of wasm32.
pub(crate) const MAX_MODEL_SIZE: u64 = 8_000_000;
/// The maximum size of a merged or hidden-state member, which leaves most of the model's size to an n-gram member.
pub(crate) const MAX_MEMBER_SIZE: u64 = MAX_MODEL_SIZE / 8;

/// The part of a model file that is left for the alphabet.
const MAX_SYMBOL_NAME_BYTES: u64 = 32 << 20;

/// Returns an error if a model file would have no room for the names of `alphabet`.
pub(crate) fn check_name_size(alphabet: &Alphabet) -> Result<()> {
    let byte_count = alphabet.names().iter().map(|name| name.len() as u64).sum();
    Error::check_limit(Limit::SymbolNameBytes, byte_count, MAX_SYMBOL_NAME_BYTES)
}

pub(crate) fn check_model_size(size: u64) -> Result<()> {
    Error::check_limit(Limit::ModelSize, size, MAX_MODEL_SIZE)
}

impl Automaton {
    /// The number of states, including fallback states, plus the number of stored transitions.
    pub(crate) fn size(&self) -> u64 {
        (self.total_state_count() + self.transition_count()) as u64
    }
}

impl Mixture {
    /// The total size of the members.
    pub(crate) fn size(&self) -> u64 {
        self.members.iter().map(|member| member.automaton.size()).sum()
    }
}
