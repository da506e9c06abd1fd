use std::collections::BTreeSet;

use crate::automaton::pfa::{Automaton, Smoothing, State, StateWeights, Transition};
use crate::export::figure::{FigureFormat, write_figure};
use crate::random::Random;
use crate::sample::alphabet::{Alphabet, Splitting, Symbol};
use crate::view::figure::drawing::FigureSource;
use crate::view::figure::options::{FigureOptions, StateEdit};
use crate::view::figure::text::{measure_text, wrap_text};
use crate::view::figure::types::{Figure, FigureEdge};
use crate::view::graph::query::{GraphQuery, GraphResponse};
use crate::view::layout::geometry::{Point, Rectangle};

const ACTIVITIES: [&str; 6] =
    ["Register", "Take in charge ticket", "Require upgrade", "Wait", "Resolve", "Close"];

fn create_alphabet(names: &[&str]) -> Alphabet {
    Alphabet::new(names.iter().map(ToString::to_string).collect(), Splitting::Tokens)
}

/// Builds an automaton from arcs `(source, symbol, target, weight)` and stops `(state, weight)`.
fn build_automaton(arcs: &[(State, Symbol, State, f64)], stops: &[(State, f64)]) -> Automaton {
    let mut states = vec![
        StateWeights::default();
        arcs.iter().map(|arc| arc.0.max(arc.2) as usize + 1).max().unwrap_or(1)
    ];
    for &(source, symbol, target, weight) in arcs {
        states[source as usize].transitions.push(Transition { symbol, target, weight });
    }
    stops.iter().for_each(|&(state, weight)| states[state as usize].stop_weight = weight);
    Automaton::new(ACTIVITIES.len(), states, Smoothing::None)
}

fn build_helpdesk() -> Automaton {
    let arcs = [
        (0, 0, 1, 4000.0),
        (1, 1, 2, 3992.0),
        (1, 2, 2, 8.0),
        (2, 3, 2, 900.0),
        (2, 4, 3, 3990.0),
        (3, 4, 4, 3990.0),
    ];
    build_automaton(&arcs, &[(2, 10.0), (4, 3990.0)])
}

fn create_options() -> FigureOptions {
    FigureOptions { viewport: Point::new(740.0, 640.0), ..FigureOptions::default() }
}

fn draw(automaton: &Automaton, options: &FigureOptions) -> Figure {
    FigureSource::new(automaton, &create_alphabet(&ACTIVITIES)).draw(options)
}

fn find_edge(figure: &Figure, source: State, target: State) -> &FigureEdge {
    figure.edges.iter().find(|edge| (edge.source, edge.target) == (Some(source), target)).unwrap()
}

fn get_label(edge: &FigureEdge) -> String {
    edge.lines.iter().map(|line| line.to_text()).collect::<Vec<_>>().join(" ")
}

fn find_reachable(mut reached_states: BTreeSet<State>, edges: &[(State, State)]) -> BTreeSet<State> {
    while let Some(edge) =
        edges.iter().find(|edge| reached_states.contains(&edge.0) && !reached_states.contains(&edge.1))
    {
        reached_states.insert(edge.1);
    }
    reached_states
}

#[test]
fn labels_and_names_omit_rare_symbols_and_rare_stops() {
    let figure = draw(&build_helpdesk(), &create_options());
    let names: Vec<&str> = figure.states.iter().map(|state| state.name.as_str()).collect();
    assert_eq!(names, ["start", "Register", "Take in charge ticket", "Resolve₁", "Resolve₂"]);
    assert_eq!(get_label(find_edge(&figure, 1, 2)), "3,992");
    assert_eq!(find_edge(&figure, 1, 2).description, "Take in charge ticket: 3,992\nRequire upgrade: 8");
    assert_eq!(get_label(find_edge(&figure, 2, 2)), "Wait 900");
    let endings: Vec<_> =
        figure.states.iter().map(|state| (state.is_final, state.stop_label.as_deref())).collect();
    assert_eq!(endings[2..], [(false, None), (false, None), (true, Some("end 3,990"))]);
}

#[test]
fn textbook_names_use_the_usual_prefix() {
    let automaton = build_automaton(&[(0, 0, 2, 1.0), (0, 1, 1, 99.0), (1, 1, 2, 99.0)], &[(2, 100.0)]);
    assert_eq!(FigureSource::new(&automaton, &create_alphabet(&["a", "b"])).names.get(2), "bb");
}

#[test]
fn edits_rename_and_pin_a_state_and_search_finds_every_name() {
    let (automaton, position) = (build_helpdesk(), Point::new(400.0, -90.0));
    let edit = StateEdit {
        default_name: "Take in charge ticket".into(),
        name: Some("<Busy> & 100%".into()),
        position: Some(position),
    };
    let options = FigureOptions { edits: vec![edit], ..create_options() };
    let source = FigureSource::new(&automaton, &create_alphabet(&ACTIVITIES));
    let figure = source.draw(&options);
    assert_eq!(figure.states[2].bounds.centre, position);
    assert_eq!(get_label(find_edge(&figure, 1, 2)), "Take in charge ticket 3,992");
    assert!(
        figure.states[2].bounds.distance_from_outline(find_edge(&figure, 1, 2).geometry.arrowhead[0]) < 2.0
    );
    assert!(write_figure(&figure, FigureFormat::Svg, true, &mut Vec::new()).contains("&lt;Busy&gt;"));
    for (text, expected) in
        figure.states.iter().map(|state| (state.name.as_str(), state.id)).chain([("resolve 2", 4)])
    {
        let response = source.query(&automaton, &GraphQuery::Search(text.into()), &options);
        assert!(matches!(response, GraphResponse::Search(matches) if matches[0].id == expected), "{text}");
    }
}

#[test]
fn a_start_that_is_only_reentered_to_stop_is_drawn_as_an_ending() {
    let arcs: Vec<_> = (0..6).map(|state| (state, state as Symbol, (state + 1) % 6, 50.0)).collect();
    let figure = draw(&build_automaton(&arcs, &[(0, 50.0)]), &create_options());
    let get_depth = |point: Point| figure.direction.to_frame(point).y;
    let ending = &figure.states[0];
    assert_eq!((ending.name.as_str(), figure.states.len()), ("Close", 6));
    assert!(
        figure.states[1..]
            .iter()
            .all(|state| get_depth(state.bounds.centre) < get_depth(ending.bounds.centre))
    );
    assert!(
        get_depth(find_edge(&figure, 0, 1).geometry.spline.0[0]) < get_depth(figure.states[1].bounds.centre)
    );
}

#[test]
fn a_long_chain_is_contracted_and_keeps_its_ending() {
    let arcs: Vec<_> =
        (0..500).map(|state| (state, if state < 499 { 3 } else { 5 }, state + 1, 7.0)).collect();
    let figure = draw(&build_automaton(&arcs, &[(500, 7.0)]), &create_options());
    assert_eq!(get_label(find_edge(&figure, 0, 500)), "Wait×499 → Close 7");
    assert_eq!((figure.states.len(), figure.coverage), (2, 1.0));
}

#[test]
fn wrapping_keeps_every_character() {
    let text = "Receive Result Appeal from Prefecture_and_a_Supercalifragilisticexpialidocious名前";
    let lines = wrap_text(text, 90.0);
    assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
    assert!(lines.iter().all(|line| measure_text(line) <= 1.6 * 90.0));
}

#[test]
fn random_figures_are_connected_and_have_no_overlaps() {
    let mut random = Random::new(15, 0);
    for _ in 0..24 {
        let state_count = 1 + random.next_index(40) as State;
        let mut arcs = Vec::new();
        for source in 0..state_count {
            arcs.extend((source + 1 < state_count).then_some((source, 0, source + 1, 0.5)));
            for symbol in 1..=random.next_index(4) as Symbol {
                arcs.push((
                    source,
                    symbol,
                    random.next_index(state_count as usize) as State,
                    f64::from(1 << random.next_index(6)),
                ));
            }
        }
        let automaton = build_automaton(
            &arcs,
            &[(random.next_index(state_count as usize) as State, 3.0), (state_count - 1, 99.0)],
        );
        let (max_states, coverage) = (2 + random.next_index(12), random.next_index(3) as f64 / 2.0);
        let source = FigureSource::new(&automaton, &create_alphabet(&ACTIVITIES));
        let figure = source.draw(&FigureOptions {
            max_states: Some(max_states),
            coverage: Some(coverage),
            ..create_options()
        });

        let states: BTreeSet<State> = figure.states.iter().map(|state| state.id).collect();
        let get_stop_weight = |&state: &State| source.graph[state].stop_weight;
        let max_stop_weight = (0..state_count).map(|state| get_stop_weight(&state)).fold(0.0, f64::max);
        assert!(
            states.len() <= max_states
                && states.iter().any(|state| get_stop_weight(state) == max_stop_weight)
        );
        assert_eq!(
            figure.states.iter().map(|state| &state.name).collect::<BTreeSet<_>>().len(),
            states.len()
        );
        let edges: Vec<(State, State)> =
            figure.edges.iter().filter_map(|edge| Some((edge.source?, edge.target))).collect();
        assert_eq!(find_reachable([0].into(), &edges), states);
        let endings = figure.states.iter().filter(|state| state.stop_label.is_some()).map(|state| state.id);
        let reversed_edges: Vec<_> = edges.iter().map(|&(source, target)| (target, source)).collect();
        assert_eq!(find_reachable(endings.collect(), &reversed_edges), states);

        let labels =
            figure.edges.iter().filter(|edge| !edge.lines.is_empty()).map(|edge| edge.geometry.label);
        let boxes: Vec<Rectangle> = labels.chain(figure.states.iter().map(|state| state.bounds)).collect();
        for (index, bounds) in boxes.iter().enumerate() {
            assert!(boxes[..index].iter().all(|other| !other.overlaps(bounds.inflate(-0.6))), "{bounds:?}");
        }
    }
}
