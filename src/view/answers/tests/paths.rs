//! Findings, cases, intervals and model checks on known machines.

use crate::analysis::case_paths::{CasePaths, PathElement};
use crate::analysis::findings::Findings;
use crate::analysis::intervals::IntervalEstimator;
use crate::analysis::model_check::check::CheckKind;
use crate::automaton::model::Model;
use crate::run::config::Recipe;
use crate::run::driver::Run;
use crate::sample::options::ReadOptions;
use crate::sample::table::Sample;
use crate::view::answers::arc_table::ArcTable;
use crate::view::answers::check_report::CheckReport;
use crate::view::answers::display_queries::simulate_findings;
use crate::view::answers::tests::machines::{build_loop_model, build_model, generate_rows, wrap_rows};

fn trace_text(model: &Model, text: &str) -> CasePaths {
    let rows = Sample::parse(text).unwrap().encode_rows(&model.alphabet);
    CasePaths::new(model.mixture.display_automaton(), &rows).unwrap()
}

/// The paths are 0 1, 0 1 1 1, 0 1 0 1 1, 0 2 and 0 2 1. The last string has no path.
const SAMPLE: &str = "string,count\na,4\nabb,3\nacab,2\nc,5\ncb,1\nbb,7\n";

#[test]
fn cases_are_selected_by_state_edge_and_stop() {
    let model = build_loop_model(0.5, 0.5);
    let paths = trace_text(&model, SAMPLE);
    let find_rows = |element| paths.find_rows(model.mixture.display_automaton(), Some(element));
    assert_eq!(find_rows(PathElement::State(1)).unwrap(), [0, 1, 2, 4]);
    assert_eq!(find_rows(PathElement::Edge(1, 1)).unwrap(), [1, 2]);
    assert_eq!(find_rows(PathElement::Stop(2)).unwrap(), [3]);
    assert_eq!(find_rows(PathElement::Edge(0, 3)).unwrap_err().code(), "invalid-state");
    assert_eq!((paths.row_path(2).states, paths.impossible_string_count()), (&[0, 1, 0, 1, 1][..], 7));
}

#[test]
fn findings_separate_routes_from_loops() {
    let model = build_loop_model(0.5, 0.5);
    let findings =
        Findings::new(model.mixture.display_automaton(), &model.alphabet, &trace_text(&model, SAMPLE), 5);
    let routes: Vec<_> = findings.routes.iter().map(|route| (route.symbols.concat(), route.count)).collect();
    assert_eq!(routes, [("a".into(), 9), ("c".into(), 5), ("cb".into(), 1)]);
    let loops: Vec<_> = findings
        .loops
        .iter()
        .map(|entry| (entry.symbols.concat(), &entry.states[..], entry.count, entry.mean_repeats))
        .collect();
    assert_eq!(loops, [("b".into(), &[1, 1][..], 5, 1.6), ("ac".into(), &[0, 1, 0], 2, 1.0)]);
    let endings: Vec<_> =
        findings.endings.iter().map(|ending| (ending.symbol.as_deref(), ending.count)).collect();
    assert_eq!(endings, [(Some("b"), 6), (Some("c"), 5), (Some("a"), 4)]);
    let branch = &findings.branches[0];
    assert_eq!((branch.state, branch.visits, branch.choices[0].probability), (0, 17.0, 11.0 / 17.0));

    let simulated_findings = simulate_findings(&model, 1).unwrap();
    assert!(
        simulated_findings.is_simulated
            && simulated_findings.routes[0].symbols == ["a"]
            && simulated_findings.loops[0].symbols == ["b"]
    );
}

#[test]
fn a_final_return_to_the_initial_state_belongs_to_the_route() {
    let text = "SaE\nSaaE\nSE";
    let recipe = Recipe::new("given-structure").with("structure", "p S q; q a q; q E p");
    let model = Run::start(Sample::parse(text).unwrap().corpus(), &recipe).unwrap().finish().unwrap();
    let findings =
        Findings::new(model.mixture.display_automaton(), &model.alphabet, &trace_text(&model, text), 5);
    let routes: Vec<_> = findings.routes.iter().map(|route| (route.symbols.concat(), route.count)).collect();
    assert_eq!(routes, [("SE".into(), 3)]);
    assert_eq!(findings.loops.iter().map(|entry| entry.symbols.concat()).collect::<Vec<_>>(), ["a"]);
}

#[test]
fn intervals_equal_published_values() {
    // Newcombe (1998), Table I, gives these score intervals.
    let estimator = IntervalEstimator::new(0.95).unwrap();
    for (count, total, expected) in
        [(81.0, 263.0, (0.2553, 0.3662)), (15.0, 148.0, (0.0624, 0.1605)), (0.0, 20.0, (0.0, 0.1611))]
    {
        let (low, high) = estimator.compute_interval(count, total);
        assert!((low - expected.0).abs() < 1e-4 && (high - expected.1).abs() < 1e-4, "count={count}");
    }
    assert!((estimator.compute_interval(1.0, 100.0).0 + libm::log(0.95) / 100.0).abs() < 1e-12);
    assert!(IntervalEstimator::new(1.0).is_err() && IntervalEstimator::new(f64::NAN).is_err());
}

#[test]
fn intervals_cover_at_their_nominal_rate() {
    let model = build_loop_model(0.6, 0.4);
    let automaton = model.mixture.display_automaton();
    for (string_count, level) in [(40, 0.95), (300, 0.95), (300, 0.8)] {
        let (mut covered_count, mut total_count) = (0.0, 0.0);
        for seed in 0..200 {
            let paths = CasePaths::new(automaton, &generate_rows(&model, string_count, seed)).unwrap();
            for arc in ArcTable::from_paths(automaton, &model.alphabet, &paths, level).unwrap().arcs {
                let transition =
                    automaton.transitions(arc.source).iter().find(|other| Some(other.target) == arc.target);
                let expected =
                    transition.map_or(automaton.stop_weight(arc.source), |transition| transition.weight);
                covered_count += f64::from((arc.low..=arc.high).contains(&expected));
                total_count += 1.0;
            }
        }
        let coverage = covered_count / total_count;
        assert!(
            (coverage - level).abs() < 0.03,
            "strings={string_count}, level={level}, coverage={coverage}"
        );
    }
    assert_eq!(
        ArcTable::from_weights(automaton, &model.alphabet, 0.95).unwrap_err().code(),
        "missing-counts"
    );
}

#[test]
fn overlapping_windows_do_not_narrow_the_intervals() {
    let model = build_model(&[(1.0, &[('a', 0, 1.0), ('b', 0, 1.0), ('c', 0, 1.0)])]);
    let (automaton, text) = (model.mixture.display_automaton(), "aabc".repeat(500));
    let [disjoint_width, overlapping_width] = [20, 1].map(|stride| {
        let options = ReadOptions { window: Some(20), stride: Some(stride), ..ReadOptions::default() };
        let (sample, _) = Sample::read(text.as_bytes(), &options).unwrap();
        let paths = CasePaths::new(automaton, &sample.rows).unwrap();
        let arc = &ArcTable::from_paths(automaton, &sample.alphabet, &paths, 0.95).unwrap().arcs[0];
        arc.high - arc.low
    });
    assert!((overlapping_width / disjoint_width - 1.0).abs() < 0.01);
}

#[test]
fn a_check_finds_wrong_run_lengths() {
    // Every run of b has 3 symbols. The one-state loop has the same mean, and therefore the same symbols and pairs.
    let exact_model = build_model(&[
        (0.3, &[('a', 1, 0.7)]),
        (0.0, &[('b', 2, 1.0)]),
        (0.0, &[('b', 3, 1.0)]),
        (0.0, &[('b', 0, 1.0)]),
    ]);
    let geometric_model = build_model(&[
        (0.3, &[('a', 1, 0.7)]),
        (0.0, &[('b', 2, 1.0)]),
        (0.1, &[('b', 2, 2.0 / 3.0), ('a', 1, 0.7 / 3.0)]),
    ]);
    let report = CheckReport::new(
        &geometric_model,
        &exact_model,
        &wrap_rows(&exact_model, generate_rows(&exact_model, 500, 5)),
        1,
    );
    let (table_index, cell_index) = report.simulations[0].worst.unwrap();
    let (table, cell) = (&report.tables[table_index], &report.tables[table_index].cells[cell_index]);
    assert_eq!(
        (table.kind, &*cell.label, cell.observed, cell.simulated[1]),
        (CheckKind::Runs, "3", 1.0, 1.0)
    );
    assert!((cell.simulated[0] - 4.0 / 27.0).abs() < 0.01);
    assert!(
        report.conclusions[0]
            .starts_with("The displayed automaton generates runs of “b” of length 3 too rarely")
    );
    assert!(report.conclusions[1].starts_with("The full model matches the sample"));
}

#[test]
fn a_check_rarely_rejects_the_true_model() {
    let model = build_loop_model(0.4, 0.3);
    let is_rejected = |&seed: &u32| {
        let sample = wrap_rows(&model, generate_rows(&model, 30 + 40 * seed as usize, 100 + seed));
        CheckReport::new(&model, &model, &sample, seed).simulations[0].worst.is_some()
    };
    assert!((0..12).filter(is_rejected).count() <= 1);
}
