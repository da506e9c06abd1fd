//! Tests of the subcommands that query a model.

use crate::command::TestDirectory;

/// A treba model with one state, which emits 0 with probability 3/8 and 1 with probability 1/8, and otherwise stops.
const MODEL: &str = "0 0 0 0.375\n0 0 1 0.125\n0 0.5\n";

fn create_model_directory() -> TestDirectory {
    let directory = TestDirectory::new();
    directory.capture_stdout("export - --to json -o m.json", MODEL);
    directory
}

fn extract_column(table: &str, name: &str) -> Vec<String> {
    let mut rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let index = rows.next().unwrap().iter().position(|header| *header == name).unwrap();
    rows.map(|row| row[index].into()).collect()
}

#[test]
fn score_preserves_order_and_ids_and_lists_unknown_symbols() {
    let table =
        create_model_directory().capture_stdout("score m.json -", "id,symb\nNA,1\n01,0\n01,z\nNA,1\n");
    assert_eq!(extract_column(&table, "id"), ["NA", "01"]);
    assert_eq!(extract_column(&table, "string"), ["1 1", "0 z"]);
    assert_eq!(extract_column(&table, "log2_probability"), ["-7.0", "-inf"]);
    assert_eq!(extract_column(&table, "bits_per_symbol")[0], (7.0f64 / 3.0).to_string());
    assert_eq!([&extract_column(&table, "anomaly")[1], &extract_column(&table, "unknown")[1]], ["yes", "z"]);
}

#[test]
fn solution_file_produces_the_pautomac_score() {
    let directory = create_model_directory();
    directory.capture_stdout("generate m.json -n 1 --prefix 1 --max-length 0 -o test.txt", "");
    assert_eq!(
        extract_column(&directory.capture_stdout("score m.json test.txt --solution -", "1\n1.0\n"), "score"),
        ["1.0"]
    );
    assert!(
        !directory
            .run_command("score m.json test.txt --solution - -o rows.tsv", "2\n0.5\n0.5\n")
            .status
            .success()
    );
}

#[test]
fn predict_and_decode_print_tables() {
    let directory = create_model_directory();
    assert_eq!(
        directory.capture_stdout("predict m.json 1", ""),
        "next\tprobability\n<stop>\t0.5\n0\t0.375\n1\t0.125\n"
    );
    assert_eq!(
        extract_column(&directory.capture_stdout("predict m.json -k 4", ""), "string"),
        ["λ", "0", "0 0", "1"]
    );
    assert_eq!(
        directory.capture_stdout("decode m.json --string 1", ""),
        "string\tstates\tlog2_probability\n1\t0 0\t-4.0\n"
    );
}

#[test]
fn compare_detects_input_types_and_mix_selects_the_source_model() {
    let directory = create_model_directory();
    directory.capture_stdout("generate m.json -n 500 -o generated.txt", "");
    directory.capture_stdout("export - --to json -o other.json", "0 0 0 0.125\n0 0 1 0.375\n0 0.5\n");
    assert!(
        directory.capture_stdout("compare m.json other.json", "").contains("\nl_infinity\t0.125\texact\n")
    );
    assert!(
        directory
            .capture_stdout("compare generated.txt generated.txt --permutations 9", "")
            .starts_with("p_value")
    );
    assert_eq!(
        extract_column(&directory.capture_stdout("compare generated.txt --learners ngram", ""), "learner"),
        ["ngram"]
    );
    assert!(!directory.run_command("compare m.json generated.txt", "").status.success());
    directory.capture_stdout("mix other.json m.json --held-out generated.txt -o mixed.json", "");
    let mixed_model =
        pfalab::format::read_model(directory.read_file("mixed.json").as_bytes()).unwrap().mixture;
    assert!(mixed_model.display_index == 1 && mixed_model.members[1].weight > 0.9);
}

#[test]
fn openfst_export_writes_a_symbol_table() {
    let directory = create_model_directory();
    directory.capture_stdout("export m.json --to openfst -o m.txt", "");
    assert!(directory.read_file("m.txt.syms").starts_with("<eps>\t0\n0\t1\n1\t2\n"));
}

#[test]
fn symbol_tables_of_numeric_formats_list_every_name() {
    let (directory, names) =
        (create_model_directory(), ('a'..='z').map(|letter| format!("x{letter}")).collect::<Vec<_>>());
    directory.capture_stdout(
        "learn - --learner ngram -o named.json",
        &format!("{}\n", names.join(" ")).repeat(30),
    );
    let table: String = names.iter().enumerate().map(|(index, name)| format!("{name}\t{index}\n")).collect();
    for format in ["pautomac", "treba"] {
        directory.capture_stdout(&format!("export named.json --to {format} --unsmoothed -o {format}"), "");
        assert_eq!(directory.read_file(&format!("{format}.syms")), table);
    }
}
