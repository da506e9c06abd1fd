//! Builds an automaton whose states are n-gram contexts.

use crate::Result;
use crate::automaton::pfa::{Automaton, Backoff, Smoothing, State, StateWeights};
use crate::error::learn::LearnError;
use crate::learn::core::model_size::MAX_MODEL_SIZE;
use crate::learn::ngram::trie::{NgramId, NgramTrie};

const UNASSIGNED: State = State::MAX;

/// Builds the automaton of the contexts that are reachable from `start`. `describe_context` returns a
/// context's weights and back-off, with n-gram ids in place of state indices. Contexts that are reachable
/// only by back-off come last, and are omitted unless `is_smoothed` is true. It stops with an error as soon as
/// the automaton exceeds `MAX_MODEL_SIZE`.
pub(crate) fn assemble_automaton(
    trie: &NgramTrie,
    start: NgramId,
    is_smoothed: bool,
    describe_context: impl Fn(NgramId) -> (StateWeights, Backoff),
) -> Result<Automaton> {
    let mut numbering = StateNumbering { states: vec![UNASSIGNED; trie.len()], contexts: Vec::new() };
    numbering.assign_state(start);
    let mut backoffs: Vec<Backoff> = Vec::new();
    let (mut ordinary_state_count, mut linked_count, mut size) = (None, 0, 0);
    let rows = std::iter::from_fn(|| {
        while backoffs.len() == numbering.contexts.len() {
            ordinary_state_count.get_or_insert(backoffs.len());
            let backoff = backoffs.get_mut(linked_count).filter(|_| is_smoothed)?;
            backoff.parent = backoff.parent.map(|parent| numbering.assign_state(parent));
            linked_count += 1;
        }
        let (mut row, backoff) = describe_context(numbering.contexts[backoffs.len()]);
        row.transitions.iter_mut().for_each(|arc| arc.target = numbering.assign_state(arc.target));
        backoffs.push(backoff);
        size += 1 + row.transitions.len() as u64;
        (size <= MAX_MODEL_SIZE).then_some(row)
    });
    let automaton = Automaton::new(trie.symbol_count(), rows, Smoothing::None);
    if size > MAX_MODEL_SIZE {
        return Err(LearnError::TooManyContexts { limit: MAX_MODEL_SIZE }.into());
    }
    let fallback_state_count = (backoffs.len()
        - ordinary_state_count.expect("the count is set before the row iterator ends"))
        as u32;
    Ok(if is_smoothed {
        automaton.with_smoothing(Smoothing::Backoff { states: backoffs, fallback_state_count })
    } else {
        automaton
    })
}

/// Assigns consecutive state indices to contexts, in order of first use.
struct StateNumbering {
    states: Vec<State>,
    contexts: Vec<NgramId>,
}

impl StateNumbering {
    fn assign_state(&mut self, context: NgramId) -> State {
        let state = &mut self.states[context as usize];
        if *state == UNASSIGNED {
            *state = self.contexts.len() as State;
            self.contexts.push(context);
        }
        *state
    }
}
