//! Maps each state of the prefix tree to its prefix, using memory per string rather than per state.

use crate::automaton::pfa::State;
use crate::sample::alphabet::Symbol;
use crate::sample::strings::Strings;

/// States are numbered in lexicographic order, so the states that one string adds are consecutive.
pub(crate) struct PrefixIndex {
    /// For each string, the number of the first state that it adds, and the length of its common prefix with
    /// the previous string.
    runs: Vec<(State, u32)>,
    len: usize,
}

impl PrefixIndex {
    pub fn from_strings(strings: &Strings) -> Self {
        let (mut len, mut previous_string): (usize, &[Symbol]) = (1, &[]);
        let runs = strings.iter().map(|(string, _)| {
            let common_length =
                string.iter().zip(previous_string).take_while(|(new, old)| new == old).count();
            let run = (len as State, common_length as u32);
            (len, previous_string) = (len + string.len() - common_length, string);
            run
        });
        PrefixIndex { runs: runs.collect(), len }
    }

    /// The number of distinct prefixes, including the empty prefix.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The length of the common prefix of the string at `row_index` and the previous string.
    pub fn common_prefix_length(&self, row_index: usize) -> usize {
        self.runs[row_index].1 as usize
    }

    pub fn depth(&self, state: State) -> u32 {
        self.locate_state(state).1
    }

    pub fn prefix<'a>(&self, state: State, strings: &'a Strings) -> &'a [Symbol] {
        let (row_index, depth) = self.locate_state(state);
        &strings.string(row_index)[..depth as usize]
    }

    /// Returns the row index of the string that added `state`, and the state's depth.
    fn locate_state(&self, state: State) -> (usize, u32) {
        match self.runs.partition_point(|&(first_state, _)| first_state <= state).checked_sub(1) {
            Some(row_index) => (row_index, self.runs[row_index].1 + state - self.runs[row_index].0 + 1),
            None => (0, 0),
        }
    }
}
