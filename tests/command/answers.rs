//! Tests of `predict --outcomes`, `predict --batch`, `findings`, `cases`, `arcs`, `groups` and `check`.

use std::fs;

use serde_json::Value;

use crate::command::TestDirectory;

/// Learns the unsmoothed model of 60 cases of "in pay out" aged 80, and 40 of "in out" aged 30.
fn learn_model() -> TestDirectory {
    let directory = TestDirectory::new();
    let format_row = |id| {
        if id < 60 { format!("c{id},in lab pay out,80\n") } else { format!("c{id},in lab lab out,30\n") }
    };
    let rows: String = (0..100).map(format_row).collect();
    fs::write(directory.path().join("log.csv"), format!("id,sequence,Age\n{rows}")).unwrap();
    directory.capture_stdout("learn log.csv --learner bayes-merge --smoothing none --hide lab -o m.json", "");
    directory
}

#[test]
fn predict_prints_outcomes_and_batches() {
    let directory = learn_model();
    assert_eq!(
        directory.capture_stdout("predict m.json in --outcomes", ""),
        "symbol\tprobability_last\tprobability_occurs\nout\t1.0\t1.0\nin\t0.0\t0.0\npay\t0.0\t0.6\n"
    );
    assert_eq!(
        directory.capture_stdout("predict m.json --batch - --top 2", "in lab\nout in\nin out\n"),
        "row\trank\tsymbol\tprobability\n1\t1\tpay\t0.6\n1\t2\tout\t0.4\n3\t1\t<stop>\t1.0\n"
    );
    let outcomes: Value =
        serde_json::from_str(&directory.capture_stdout("predict m.json --outcomes --state 0 --json", ""))
            .unwrap();
    assert_eq!((outcomes["expected_steps"].as_f64(), &outcomes["estimate"]), (Some(2.6), &Value::Null));
    assert!(!directory.run_command("predict m.json in --hide pay", "").status.success());
}

#[test]
fn the_answers_about_a_sample_use_the_stored_recoding() {
    let directory = learn_model();
    let find_line = |arguments: &str, text: &str| {
        let output = directory.capture_stdout(arguments, "");
        let line = output.lines().find(|line| line.contains(text)).unwrap_or_else(|| panic!("{output}"));
        line.split('\t').map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(find_line("findings m.json log.csv", "route\t1")[2..5], ["in pay out", "60", "0.6"]);
    let arc = find_line("arcs m.json", "\t60\t100\t");
    assert!(arc[2] == "pay" && arc[8].starts_with("0.502") && arc[9].starts_with("0.690"), "{arc:?}");
    let cases = directory.capture_stdout(&format!("cases m.json log.csv --edge {},{}", arc[0], arc[3]), "");
    assert!(
        cases.lines().count() == 61
            && cases.starts_with("id\trow\tstring\tcount\tstates\tAge\nc0\t1\tin pay out\t")
    );
    let edge = find_line("groups m.json log.csv --by Age>=75 --permutations 19", "\t60\t60\t0\t40\t");
    assert_eq!([&edge[2], &edge[9], &edge[12]], ["pay", "1.0", "yes"]);
    assert_eq!(find_line("check m.json log.csv", "lengths\t\t3\t")[3], "0.6");
}
