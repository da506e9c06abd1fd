//! Tests of the merge replay: its statistics, graphs, overrules and exports.

use crate::automaton::targets::target::Target;
use crate::error::merge::MergeError;
use crate::export::merge_decisions::{export_decisions_csv, export_decisions_latex};
use crate::inference::event_probabilities::EventProbabilities;
use crate::learn::core::learner::LearnerFamily;
use crate::learn::core::settings::Settings;
use crate::learn::registry::LEARNERS;
use crate::random::Random;
use crate::run::config::Recipe;
use crate::sample::corpus::Corpus;
use crate::tests::merging::{
    TEXTBOOK_COUNTS_AT_ALPHA_0_05, create_textbook_config, format_state_counts, learn_model, load_table_16_1,
    parse_corpus,
};
use crate::view::graph::graph_view::{GraphView, GraphViewOptions};
use crate::view::graph::query::{GraphQuery, GraphResponse};
use crate::view::graph::weighted_graph::StateRole;
use crate::view::merge_replay::replay::{DecisionKind, MergeReplay, ReplayCursor};

fn record_replay(sample: &Corpus, recipe: &Recipe) -> MergeReplay {
    let settings = Settings(learn_model(sample, recipe).provenance.unwrap().settings);
    MergeReplay::record(sample, &recipe.learner, &settings).unwrap()
}

fn build_graph_view(
    replay: &mut MergeReplay,
    completed_step_count: u32,
    folded_pair_count: Option<u32>,
) -> GraphView {
    let query = GraphQuery::View(GraphViewOptions { max_states: 40, ..GraphViewOptions::default() });
    let GraphResponse::View(view) =
        replay.query_graph(ReplayCursor { completed_step_count, folded_pair_count }, &query)
    else {
        panic!("expected a graph view")
    };
    view
}

fn format_trials(replay: &mut MergeReplay) -> Vec<String> {
    let mut lines = Vec::new();
    for report in (1..=replay.step_count()).map(|step| replay.report_step(step).unwrap()) {
        lines.extend(report.trials.iter().map(|trial| {
            let (statistic, names) = (&trial.statistic, format!("{} {}", trial.red.label, report.blue.label));
            format!(
                "{names}: {} {:.4} {:.4} {}",
                trial.derivation, statistic.value, statistic.limit, trial.passed
            )
        }));
    }
    lines
}

#[test]
fn trial_statistics_match_the_textbook() {
    let alergia = [
        "λ a: stop 0.0081 0.1150 true",
        "λ b: stop 0.1696 0.0998 false",
        "λ ba: stop 0.1832 0.1729 false",
        "b ba: stop 0.0136 0.2058 true",
        "λ bb: stop 0.0997 0.2083 true",
    ];
    assert_eq!(
        format_trials(&mut record_replay(&load_table_16_1(), &create_textbook_config("alergia"))),
        alergia
    );
    let dsai = [
        "λ a: the string λ 0.0081 0.1000 true",
        "λ b: the string λ 0.1696 0.1000 false",
        "λ ba: the string λ 0.1832 0.1000 false",
        "b ba: the string b 0.0321 0.1000 true",
        "λ bb: the string λ 0.0997 0.1000 true",
    ];
    assert_eq!(format_trials(&mut record_replay(&load_table_16_1(), &create_textbook_config("dsai"))), dsai);
}

#[test]
fn fold_is_reported_pair_by_pair() {
    let mut replay = record_replay(&load_table_16_1(), &create_textbook_config("alergia"));
    let pair = replay.describe_folded_pair(1, 1).unwrap();
    assert_eq!([pair.into.label, pair.from.label], ["λ", "aa"]);
    assert_eq!(pair.counts[0], ("stop".into(), 490 + 128, 31));
    let redirected_view = build_graph_view(&mut replay, 0, Some(0));
    let find_role =
        |label: &str| redirected_view.states.iter().find(|state| state.label == label).unwrap().role;
    assert_eq!(
        ["λ", "a", "b", "aa"].map(find_role),
        [StateRole::Red, StateRole::Blue, StateRole::Blue, StateRole::Tree]
    );
    assert!(
        redirected_view.edges.iter().any(|edge| (edge.source, edge.target, edge.weight) == (0, 0, 257.0))
    );
    for folded_pair_count in 0..replay.report_step(1).unwrap().pair_count as u32 {
        let partial_view = build_graph_view(&mut replay, 0, Some(folded_pair_count));
        assert_eq!(partial_view.states.len() as u32, 38 - folded_pair_count);
        assert_eq!(partial_view.states.iter().map(|state| state.stop).sum::<f64>(), 1000.0);
    }
}

#[test]
fn explanations_match_decisions_in_any_seek_order() {
    let sample = Target::RandomPfa { states: 5, symbols: 3, seed: 2 }.generate_sample(1500, 1).unwrap();
    for learner in LEARNERS.iter().filter(|learner| learner.family == LearnerFamily::Merging) {
        let recipe = Recipe::new(learner.name).with("smoothing", "none").with("shortcuts", "on");
        let (mut replay, mut random) = (record_replay(&sample, &recipe), Random::new(1, 0));
        let step_count = replay.step_count();
        let forward_views: Vec<GraphView> = (0..=step_count)
            .map(|completed_step_count| build_graph_view(&mut replay, completed_step_count, None))
            .collect();
        for _ in 0..25 {
            let completed_step_count = random.next_index(step_count as usize) as u32;
            build_graph_view(
                &mut replay,
                random.next_index(step_count as usize) as u32,
                Some(random.next_index(5) as u32),
            );
            assert_eq!(
                build_graph_view(&mut replay, completed_step_count, None),
                forward_views[completed_step_count as usize]
            );
            let report = replay.report_step(completed_step_count + 1).unwrap();
            assert_eq!(report.kind == DecisionKind::Merge, report.passed_count > 0, "{}", learner.name);
            for trial in report
                .trials
                .iter()
                .filter(|trial| (trial.statistic.value - trial.statistic.limit).abs() > 1e-9)
            {
                assert_eq!(
                    trial.passed,
                    (trial.statistic.value > trial.statistic.limit) == trial.statistic.merges_above,
                    "{trial:?}"
                );
            }
        }
        let (model, end) = (learn_model(&sample, &recipe), replay.build_timeline().points.pop().unwrap());
        let automaton = model.mixture.display_automaton();
        assert_eq!(end.state_count, automaton.state_count());
        assert!(
            (end.bits_per_symbol
                - EventProbabilities::from_automaton(automaton, sample.strings())
                    .bits_per_symbol(sample.strings()))
            .abs()
                < 1e-9
        );
    }
}

#[test]
fn overrules_change_the_run_and_are_replayed() {
    let mut replay = record_replay(&load_table_16_1(), &create_textbook_config("alergia"));
    assert_eq!(replay.add_overrule(3, Some(1)).unwrap(), "");
    let recipe = create_textbook_config("alergia").with("overrule", replay.add_overrule(3, Some(0)).unwrap());
    // Forcing the merge of ba into λ gives the same result as α = 0.05.
    assert_eq!(
        format_state_counts(learn_model(&load_table_16_1(), &recipe).mixture.display_automaton()),
        TEXTBOOK_COUNTS_AT_ALPHA_0_05
    );
    replay = record_replay(&load_table_16_1(), &recipe);
    assert_eq!(replay.build_timeline().overruled_steps, [3]);
    assert_eq!(
        [replay.add_overrule(4, None).unwrap(), replay.add_overrule(1, None).unwrap()],
        ["3=1, 4=promote", "1=promote"]
    );
}

#[test]
fn decision_exports_escape_symbols() {
    let csv = String::from_utf8(
        export_decisions_csv(&mut record_replay(&load_table_16_1(), &create_textbook_config("alergia")))
            .unwrap(),
    )
    .unwrap();
    let row: Vec<&str> = csv.lines().nth(2).unwrap().split(',').collect();
    assert_eq!(
        [&row[..5], &row[7..]].concat(),
        ["2", "b", "340", "λ", "gap", "stop: 660/1341 and 225/340", "reject", "promote"]
    );
    let mut replay =
        record_replay(&parse_corpus("string,count\n=%,50\n=_,50"), &create_textbook_config("alergia"));
    assert!(String::from_utf8(export_decisions_csv(&mut replay).unwrap()).unwrap().contains("\n2,'=%,50,"));
    let latex = export_decisions_latex(&mut replay).unwrap();
    assert!(!latex[1..].replace("\\%", "").contains(['%', '_', 'λ']), "{latex}");
}

#[test]
fn rejects_steps_and_pairs_out_of_range() {
    let mut replay = record_replay(&load_table_16_1(), &create_textbook_config("alergia"));
    for step in [0, 5] {
        assert_eq!(
            replay.report_step(step).unwrap_err(),
            MergeError::StepOutOfRange { step, step_count: 4 }.into()
        );
    }
    // Step 2 is a promotion, so it folds no pair.
    assert_eq!(
        replay.describe_folded_pair(2, 0).unwrap_err(),
        MergeError::PairOutOfRange { step: 2, pair_index: 0 }.into()
    );
}
