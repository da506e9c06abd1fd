//! Checks the exports with the programs that they are written for.
//!
//! These tests are ignored by default, and fail if their program is missing. Each name starts with the name of
//! the program, which `scripts/test-external-programs.js` uses to run those whose program is installed.

use std::path::Path;
use std::process::Command;

use crate::export::model::{ExportOptions, ExportedModel, ModelFormat, export_model};
use crate::inference::predictor::Predictor;
use crate::sample::alphabet::Symbol;
use crate::tests::model_files::{SPECIAL_SYMBOLS, build_special_symbol_model, export_with_defaults};
use crate::tests::small_models::{SYMBOL_COUNT, assert_close, enumerate_strings, generate_model};

/// Runs `program` in `directory`, and returns its standard output. An environment variable with the program's
/// name in upper case overrides the lookup on the PATH.
fn run_program(program: &str, arguments: &[&str], directory: &Path) -> String {
    let path = std::env::var_os(program.to_uppercase()).unwrap_or(program.into());
    let output = Command::new(path).args(arguments).current_dir(directory).output();
    let output = output.unwrap_or_else(|error| panic!("could not run {program}: {error}"));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{program}: {stdout}{stderr}");
    stdout.into_owned()
}

fn create_directory_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(directory.path().join(name), text).unwrap());
    directory
}

#[test]
#[ignore = "requires treba"]
fn treba_computes_the_same_probabilities() {
    let strings = enumerate_strings(SYMBOL_COUNT, 3);
    let format_observation =
        |string: &Vec<Symbol>| string.iter().map(Symbol::to_string).collect::<Vec<_>>().join(" ") + "\n";
    for model in [generate_model(7), generate_model(9), build_special_symbol_model()] {
        let observations: String = strings.iter().map(format_observation).collect();
        let directory = create_directory_with(&[
            ("m.fsm", &export_with_defaults(&model, ModelFormat::Treba).text),
            ("s.obs", &observations),
        ]);
        let arguments = ["--likelihood=f", "--file=m.fsm", "--output-format=log2", "s.obs"];
        let output = run_program("treba", &arguments, directory.path());
        assert_eq!(output.lines().count(), strings.len());
        for (string, actual) in strings.iter().zip(output.lines()) {
            assert_close(
                actual.parse().unwrap(),
                Predictor::new(&model.mixture).log2_probability(string),
                1e-4,
            );
        }
    }
}

#[test]
#[ignore = "requires OpenFst"]
fn openfst_computes_the_same_probabilities() {
    for (model, string) in [
        (generate_model(7), vec![0, 1]),
        (generate_model(9), vec![1, 2, 0]),
        (build_special_symbol_model(), (0..13).collect()),
    ] {
        let ExportedModel { text, symbols, .. } = export_with_defaults(&model, ModelFormat::OpenFst);
        let arcs = string
            .iter()
            .enumerate()
            .map(|(index, symbol): (_, &Symbol)| format!("{index} {} {}\n", index + 1, symbol + 1));
        let acceptor = arcs.collect::<String>() + &format!("{}\n", string.len());
        let directory =
            create_directory_with(&[("m.txt", &text), ("m.syms", &symbols.unwrap()), ("s.txt", &acceptor)]);
        let run_fst_tool = |program, arguments: &[&str]| run_program(program, arguments, directory.path());
        run_fst_tool(
            "fstcompile",
            &["--arc_type=log64", "--isymbols=m.syms", "--osymbols=m.syms", "m.txt", "m.fst"],
        );
        run_fst_tool("fstcompile", &["--arc_type=log64", "--acceptor", "s.txt", "s.fst"]);
        run_fst_tool("fstcompose", &["s.fst", "m.fst", "both.fst"]);
        let costs = run_fst_tool("fstshortestdistance", &["--reverse", "--delta=1e-12", "both.fst"]);
        let cost: f64 = costs.split_whitespace().nth(1).unwrap().parse().unwrap();
        assert_close(
            -cost / std::f64::consts::LN_2,
            Predictor::new(&model.mixture).log2_probability(&string),
            1e-7,
        );
    }
}

#[test]
#[ignore = "requires Graphviz"]
fn graphviz_renders_special_symbols_as_text() {
    let options = ExportOptions { is_complete: true, ..ExportOptions::default() };
    let directory = create_directory_with(&[(
        "m.dot",
        &export_model(&build_special_symbol_model(), ModelFormat::Dot, options).unwrap().text,
    )]);
    let svg = run_program("dot", &["-Tsvg", "m.dot"], directory.path());
    let unescaped_svg = quick_xml::escape::unescape(&svg).unwrap();
    assert!(!svg.contains("<b>"));
    SPECIAL_SYMBOLS
        .iter()
        .for_each(|name| assert!(unescaped_svg.contains(&format!(">{name}: 0.")), "{name}"));
}

#[test]
#[ignore = "requires pdfLaTeX"]
fn pdflatex_compiles_special_symbols_and_multiple_initial_states() {
    for model in [build_special_symbol_model(), generate_model(9)] {
        let text = export_with_defaults(&model, ModelFormat::Tikz).text;
        let directory = create_directory_with(&[("m.tex", &text)]);
        let log = run_program("pdflatex", &["-interaction=nonstopmode", "m.tex"], directory.path());
        assert!(log.contains("(1 page") && !log.contains("Missing character"), "{log}");
    }
}
