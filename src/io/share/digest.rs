//! Hashes of models, corpora and encoded bytes.

use flate2::Crc;
use sha2::{Digest, Sha256};

use crate::automaton::model::Model;
use crate::automaton::pfa::{Automaton, Smoothing, State};
use crate::sample::alphabet::Splitting;
use crate::sample::corpus::Corpus;

/// Returns a 128-bit hash of the alphabet and the probabilities of `model`, in hexadecimal.
///
/// Links store it, so the hashed bytes must never change. They exclude everything that does not affect the
/// probability of a string, such as labels, settings, held-out results and members with weight 0.
pub fn compute_model_digest(model: &Model) -> String {
    let mut hasher = NumberHasher(Sha256::new());
    hasher.write_integer(model.alphabet.names().len());
    for name in model.alphabet.names() {
        hasher.write_integer(name.len());
        hasher.0.update(name);
    }
    let member_count = model.mixture.weighted_member_count();
    hasher.write_integer(member_count);
    hasher.write_float(if member_count > 1 { model.mixture.switch_rate } else { 0.0 });
    for member in model.mixture.members.iter().filter(|member| member.weight > 0.0) {
        hasher.write_float(member.weight);
        hasher.write_automaton(&member.automaton);
    }
    format_hex(&hasher.0.finalize()[..16])
}

/// Hashes each number as eight little-endian bytes, so that the result is the same on every target.
struct NumberHasher(Sha256);

impl NumberHasher {
    fn write_integer(&mut self, value: usize) {
        self.0.update((value as u64).to_le_bytes());
    }

    fn write_float(&mut self, value: f64) {
        // Adding 0 converts -0 to 0.
        self.0.update((value + 0.0).to_le_bytes());
    }

    /// Hashes the weights divided by their state's total, with the states renumbered by [`order_states`].
    fn write_automaton(&mut self, automaton: &Automaton) {
        let (states, indices) = order_states(automaton);
        let get_index =
            |state: State| indices[state as usize].expect("the target of a listed state is listed");
        self.write_integer(match automaton.smoothing() {
            Smoothing::None => 0,
            Smoothing::Backoff { .. } => 1,
            Smoothing::Dirichlet { unknown: false, .. } => 2,
            Smoothing::Dirichlet { unknown: true, .. } => 3,
        });
        self.write_integer(automaton.initial().len());
        for &(state, probability) in automaton.initial() {
            self.write_integer(get_index(state));
            self.write_float(probability);
        }
        self.write_integer(states.len());
        for state in states {
            let total_weight = automaton.total_weight(state);
            self.write_float(automaton.stop_weight(state) / total_weight);
            self.write_float(automaton.smoothing_weight(state) / total_weight);
            self.write_integer(automaton.parent(state).map_or(0, |parent| get_index(parent) + 1));
            self.write_integer(automaton.transitions(state).len());
            for transition in automaton.transitions(state) {
                self.write_integer(transition.symbol.into());
                self.write_integer(get_index(transition.target));
                self.write_float(transition.weight / total_weight);
            }
        }
    }
}

/// Returns the reachable states in breadth-first order, and the index of each state in that order. For a
/// deterministic automaton, the order does not depend on how the states are numbered.
fn order_states(automaton: &Automaton) -> (Vec<State>, Vec<Option<usize>>) {
    let (mut states, mut indices) = (Vec::new(), vec![None; automaton.total_state_count()]);
    let mut discovered_states: Vec<State> = match automaton.smoothing() {
        // The prior makes every state reachable.
        Smoothing::Dirichlet { .. } => (0..automaton.total_state_count() as State).collect(),
        _ => automaton.initial().iter().map(|&(state, _)| state).collect(),
    };
    for visit_index in 0.. {
        for state in discovered_states.drain(..) {
            if indices[state as usize].is_none() {
                indices[state as usize] = Some(states.len());
                states.push(state);
            }
        }
        let Some(&state) = states.get(visit_index) else { break };
        discovered_states.extend(automaton.transitions(state).iter().map(|transition| transition.target));
        discovered_states.extend(automaton.parent(state));
    }
    (states, indices)
}

/// Returns a 64-bit hash of the strings and their counts. Links store it, so the hashed text must never change.
/// That is why this does not use `Alphabet::format_string`.
pub(crate) fn compute_corpus_fingerprint(corpus: &Corpus) -> String {
    let mut hash = Sha256::new();
    let separator = if corpus.alphabet().splitting() == Splitting::Tokens { " " } else { "" };
    for (string, count) in corpus.strings().iter() {
        let names: Vec<&str> = string.iter().map(|&symbol| corpus.alphabet().name(symbol)).collect();
        hash.update(format!(
            "{count} {}\n",
            if names.is_empty() { "λ".into() } else { names.join(separator) }
        ));
    }
    format_hex(&hash.finalize()[..8])
}

/// Returns the CRC-32 of `bytes` as eight hexadecimal digits.
pub(crate) fn compute_checksum(bytes: &[u8]) -> String {
    let mut crc = Crc::new();
    crc.update(bytes);
    format!("{:08x}", crc.sum())
}

pub(crate) fn format_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
