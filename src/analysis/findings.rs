//! The commonest routes, loops, branch points and endings of a set of paths.
//!
//! Each path is decomposed by loop erasure: whenever it returns to a state, the steps since its previous visit are
//! removed and counted as a loop. What remains is the path's route. Strings that differ
//! only in their repetitions therefore have the same route.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::analysis::case_paths::CasePaths;
use crate::automaton::pfa::{Automaton, State};
use crate::inference::prediction::STOP_NAME;
use crate::sample::alphabet::{Alphabet, Symbol};

/// The default number of findings of each kind.
pub const DEFAULT_FINDING_COUNT: u32 = 5;
const MAX_CHOICES: usize = 4;
/// A less probable event is not listed as a choice of a branch point.
const MIN_CHOICE_PROBABILITY: f64 = 0.03;
/// An edge with a smaller fraction of an ending's strings is not listed for that ending.
const MIN_ENDING_EDGE_FRACTION: f64 = 0.02;

/// A path from an initial state to a stop, without loops.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct RouteFinding {
    pub symbols: Vec<String>,
    /// The initial state, followed by the state after each symbol.
    pub states: Vec<State>,
    /// The number of strings that follow the route, apart from their loops.
    pub count: u64,
}

/// A path that returns to its first state, and visits no other state twice.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct LoopFinding {
    pub symbols: Vec<String>,
    /// The first state, followed by the state after each symbol.
    pub states: Vec<State>,
    /// The number of strings that complete the loop at least once.
    pub count: u64,
    /// The mean number of times that those strings complete it.
    pub mean_repeats: f64,
}

/// A state in which the strings divide.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct BranchFinding {
    pub state: State,
    pub visits: f64,
    /// The most probable events, in descending order.
    pub choices: Vec<BranchChoice>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct BranchChoice {
    /// The name of the symbol, or `<stop>`.
    pub symbol: String,
    /// The next state, or `None` for the stop.
    pub target: Option<State>,
    pub probability: f64,
}

/// A last symbol.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct EndingFinding {
    /// `None` for the empty string.
    pub symbol: Option<String>,
    /// The number of strings that end with the symbol.
    pub count: u64,
    /// The source and the target of the usual last steps of those strings.
    pub edges: Vec<(State, State)>,
}

/// What the paths of a sample have in common. Each list is in descending order of importance.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Findings {
    /// The number of strings that have a path.
    #[serde(rename = "strings")]
    pub string_count: u64,
    /// Whether the strings were simulated from the automaton, because no sample was given.
    pub is_simulated: bool,
    pub routes: Vec<RouteFinding>,
    pub branches: Vec<BranchFinding>,
    pub loops: Vec<LoopFinding>,
    pub endings: Vec<EndingFinding>,
}

/// A symbol, with the state that it leads to.
type Step = (Symbol, State);
type PathMap<V> = FxHashMap<Vec<Step>, V>;
/// The number of strings that end with each pair of a source and a target.
type EdgeCounts = FxHashMap<(State, State), u64>;

struct LoopCounts {
    string_count: u64,
    repeat_count: u64,
    /// The index of the latest path that completed the loop.
    latest_path_index: usize,
}

impl Findings {
    /// Returns at most `max_count` findings of each kind for `paths` through `automaton`.
    pub fn new(automaton: &Automaton, alphabet: &Alphabet, paths: &CasePaths, max_count: usize) -> Findings {
        let list_names = |steps: &[Step]| steps.iter().map(|step| alphabet.name(step.0).into()).collect();
        let (routes, loops, first_positions) = erase_loops(automaton.total_state_count(), paths);
        let string_count = routes.values().sum();

        let routes = select_largest(routes, |&count| count, max_count).map(|(steps, count)| RouteFinding {
            symbols: list_names(&steps[1..]),
            states: steps.iter().map(|step| step.1).collect(),
            count,
        });
        let loops =
            select_largest(loops, |counts| counts.string_count, max_count).map(|(mut steps, counts)| {
                // The loop is displayed from the state that strings can reach first.
                let entry_index =
                    (0..steps.len()).min_by_key(|&index| first_positions[steps[index].1 as usize]);
                steps.rotate_left(entry_index.map_or(0, |index| index + 1));
                LoopFinding {
                    symbols: list_names(&steps),
                    states: steps.last().into_iter().chain(&steps).map(|step| step.1).collect(),
                    count: counts.string_count,
                    mean_repeats: counts.repeat_count as f64 / counts.string_count as f64,
                }
            });
        Findings {
            string_count,
            is_simulated: false,
            routes: routes.collect(),
            branches: find_branches(
                &paths.count_steps(automaton),
                automaton.state_count(),
                alphabet,
                max_count,
            ),
            loops: loops.collect(),
            endings: find_endings(paths, alphabet, max_count),
        }
    }
}

/// Returns the entries with the largest counts. Ties go to the smallest key, so the row order has no effect.
fn select_largest<K: Ord, V>(
    entries: impl IntoIterator<Item = (K, V)>,
    get_count: impl Fn(&V) -> u64,
    max_count: usize,
) -> impl Iterator<Item = (K, V)> {
    let mut entries: Vec<(K, V)> = entries.into_iter().collect();
    entries.sort_unstable_by(|left, right| {
        (Reverse(get_count(&left.1)), &left.0).cmp(&(Reverse(get_count(&right.1)), &right.0))
    });
    entries.into_iter().take(max_count)
}

/// Returns the string count of each route, the counts of each loop, and the first position of each state in any path.
///
/// The first step of a route has the initial state and no meaningful symbol. A loop is rotated so that its smallest
/// step is first.
fn erase_loops(state_count: usize, paths: &CasePaths) -> (PathMap<u64>, PathMap<LoopCounts>, Vec<usize>) {
    let (mut routes, mut loops) = (FxHashMap::default(), PathMap::<LoopCounts>::default());
    let (mut route_indices, mut first_positions) = (vec![None; state_count], vec![usize::MAX; state_count]);
    let mut route: Vec<Step> = Vec::new();
    let has_empty_string = paths.iter().any(|path| path.symbols.is_empty());
    for (path_index, path) in paths.iter().enumerate().filter(|(_, path)| !path.states.is_empty()) {
        route.drain(..).for_each(|step| route_indices[step.1 as usize] = None);
        for (position, (&symbol, &state)) in [0].iter().chain(path.symbols).zip(path.states).enumerate() {
            first_positions[state as usize] = first_positions[state as usize].min(position);
            route.push((symbol, state));
            let Some(index) = route_indices[state as usize] else {
                route_indices[state as usize] = Some(route.len() - 1);
                continue;
            };
            // A small automaton may use its initial state as its final state. That last return is not a loop.
            let is_final_return = index == 0 && position == path.symbols.len() && route.len() > 2;
            if is_final_return && !has_empty_string {
                break;
            }
            let steps = &mut route[index + 1..];
            steps.iter().for_each(|step| route_indices[step.1 as usize] = None);
            route_indices[state as usize] = Some(index);
            steps.rotate_left((0..steps.len()).min_by_key(|&index| steps[index]).unwrap_or(0));
            let counts = match loops.get_mut(&*steps) {
                Some(counts) => counts,
                None => loops.entry(steps.to_vec()).or_insert(LoopCounts {
                    string_count: 0,
                    repeat_count: 0,
                    latest_path_index: usize::MAX,
                }),
            };
            counts.repeat_count += path.count;
            if std::mem::replace(&mut counts.latest_path_index, path_index) != path_index {
                counts.string_count += path.count;
            }
            route.truncate(index + 1);
        }
        *routes.entry(route.clone()).or_default() += path.count;
    }
    (routes, loops, first_positions)
}

/// Ranks the first `state_count` states of `counts` by the visits that leave in another way than the commonest one.
/// Self-loops are ignored, because they only postpone the choice.
fn find_branches(
    counts: &Automaton,
    state_count: usize,
    alphabet: &Alphabet,
    max_count: usize,
) -> Vec<BranchFinding> {
    let list_events = |state: State| {
        let transitions = counts.transitions(state).iter();
        let events =
            transitions.map(|transition| (Some((transition.symbol, transition.target)), transition.weight));
        events.chain([(None, counts.stop_weight(state))])
    };
    let count_minority = |state: State| {
        let exits = list_events(state).filter(|(step, _)| step.is_none_or(|step| step.1 != state));
        let (sum, max) = exits.fold((0.0, 0.0), |(sum, max), (_, count)| (sum + count, count.max(max)));
        (sum - max) as u64
    };
    let build_finding = |state: State| {
        let visits = counts.visit_count(state);
        let events = list_events(state).filter(|event| event.1 >= MIN_CHOICE_PROBABILITY * visits);
        let choices =
            select_largest(events, |&count| count as u64, MAX_CHOICES).map(|(step, count)| BranchChoice {
                symbol: step.map_or(STOP_NAME, |step| alphabet.name(step.0)).into(),
                target: step.map(|step| step.1),
                probability: count / visits,
            });
        BranchFinding { state, visits, choices: choices.collect() }
    };
    let candidates =
        (0..state_count as State).map(|state| (state, count_minority(state))).filter(|entry| entry.1 > 0);
    select_largest(candidates, |&count| count, usize::MAX)
        .map(|(state, _)| build_finding(state))
        .filter(|finding| {
            finding.choices.iter().filter(|choice| choice.target != Some(finding.state)).count() > 1
        })
        .take(max_count)
        .collect()
}

fn find_endings(paths: &CasePaths, alphabet: &Alphabet, max_count: usize) -> Vec<EndingFinding> {
    let mut endings: FxHashMap<Option<Symbol>, (u64, EdgeCounts)> = FxHashMap::default();
    for path in paths.iter().filter(|path| !path.states.is_empty()) {
        let (count, edges) = endings.entry(path.symbols.last().copied()).or_default();
        *count += path.count;
        if let [.., source, target] = *path.states {
            *edges.entry((source, target)).or_default() += path.count;
        }
    }
    let endings = select_largest(endings, |ending| ending.0, max_count).map(|(symbol, (count, edges))| {
        let edges = select_largest(edges, |&count| count, usize::MAX)
            .filter(|edge| edge.1 as f64 >= MIN_ENDING_EDGE_FRACTION * count as f64);
        EndingFinding {
            symbol: symbol.map(|symbol| alphabet.name(symbol).into()),
            count,
            edges: edges.map(|edge| edge.0).collect(),
        }
    });
    endings.collect()
}
