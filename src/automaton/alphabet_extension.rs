//! Extension of separately learned models to a common alphabet.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::automaton::model::{Member, Mixture, Model};
use crate::automaton::pfa::{Automaton, State, StateWeights, Transition};
use crate::error::limit::Limit;
use crate::sample::alphabet::{Alphabet, Splitting, Symbol};
use crate::{Error, Result};

impl Alphabet {
    /// Returns the symbols of all `alphabets`, in order of first occurrence, with the first read options.
    pub(crate) fn union<'a>(alphabets: impl IntoIterator<Item = &'a Alphabet>) -> Result<Alphabet> {
        let (mut names, mut seen_names, mut splitting) =
            (Vec::new(), FxHashSet::default(), Splitting::Characters);
        let mut stored_options = None;
        for alphabet in alphabets {
            stored_options = stored_options.or_else(|| alphabet.stored_options.clone());
            names.extend(alphabet.names().iter().filter(|&name| seen_names.insert(name)).cloned());
            if alphabet.splitting() == Splitting::Tokens {
                splitting = Splitting::Tokens;
            }
        }
        Error::check_limit(Limit::AlphabetSize, names.len() as u64, Symbol::MAX.into())?;
        let mut union = Alphabet::new(names, splitting);
        union.stored_options = stored_options;
        Ok(union)
    }
}

impl Model {
    /// Returns the model's mixture over `alphabet`, which must contain all of the model's symbols. The weights
    /// are unchanged, and the smoothing treats the added symbols like any other symbol without a transition.
    pub(crate) fn extend_mixture_alphabet(&self, alphabet: &Alphabet) -> Mixture {
        if self.alphabet.names() == alphabet.names() {
            return self.mixture.clone();
        }
        let mut new_symbols = alphabet.lookup_symbols(self.alphabet.names());
        new_symbols.push(alphabet.unknown_symbol());
        let remap_transition = |transition: &Transition| Transition {
            symbol: new_symbols[usize::from(transition.symbol)],
            ..*transition
        };
        let extend_member = |member: &Member| {
            let original_automaton = &member.automaton;
            let states = (0..original_automaton.total_state_count() as State).map(|state| StateWeights {
                stop_weight: original_automaton.stop_weight(state),
                transitions: original_automaton.transitions(state).iter().map(remap_transition).collect(),
            });
            let extended_automaton =
                Automaton::new(alphabet.symbol_count(), states, original_automaton.smoothing().clone());
            Member {
                automaton: Arc::new(extended_automaton.with_initial(original_automaton.initial().to_vec())),
                ..member.clone()
            }
        };
        Mixture { members: self.mixture.members.iter().map(extend_member).collect(), ..self.mixture }
    }
}
