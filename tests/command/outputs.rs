//! Tests that no output replaces an input or another output, and that a signal leaves no temporary file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::command::TestDirectory;

const LABELLED_SAMPLE: &str = "string,label\nab,0\nba,0\nλ,0\nbbbz,1\n";

fn create_populated_directory() -> TestDirectory {
    let directory = TestDirectory::new();
    directory.capture_stdout("learn sample.csv --learner ngram --smoothing none -o m.json", "");
    fs::create_dir(directory.path().join("models")).unwrap();
    let (model, sample) = (directory.read_file("m.json"), directory.read_file("sample.csv"));
    let link = directory.capture_stdout("link sample.csv --learner ngram", "");
    for (name, content) in [
        ("labelled.csv", LABELLED_SAMPLE),
        ("solution.txt", "4\n0.25\n0.25\n0.25\n0.25\n"),
        ("arcs.txt", "0 a 0 0.5\n"),
        ("link.txt", &link),
        ("fst.syms", &model),
        ("models/ngram.json", &sample),
    ] {
        fs::write(directory.path().join(name), content).unwrap();
    }
    directory
}

/// Returns the content of every file under `directory`.
fn read_files(directory: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| match path.is_dir() {
            true => read_files(&path),
            false => BTreeMap::from([(path.clone(), fs::read(path).ok())]),
        })
        .collect()
}

#[track_caller]
fn assert_refused(directory: &TestDirectory, command: &mut Command, expected_message: &str) {
    let files = read_files(directory.path());
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(expected_message), "{command:?}: {message}");
    assert!(read_files(directory.path()) == files, "{command:?} changed a file");
}

#[test]
fn no_output_replaces_an_input() {
    let directory = create_populated_directory();
    for arguments in [
        "learn sample.csv -o ./models/../sample.csv",
        "link sample.csv -o sample.csv",
        "replay link.txt -o link.txt",
        "score m.json labelled.csv --curve labelled.csv",
        "score m.json labelled.csv --curve m.json",
        "score m.json labelled.csv --solution solution.txt -o solution.txt",
        "predict m.json -o m.json",
        "generate m.json -o m.json",
        "decode m.json sample.csv -o sample.csv",
        "mix m.json fst.syms --held-out sample.csv -o fst.syms",
        "compare sample.csv labelled.csv -o labelled.csv",
        "compare models/ngram.json --learners alergia,ngram --models models",
        "export fst.syms --to openfst -o fst",
        "target --arcs arcs.txt -o arcs.txt",
    ] {
        assert_refused(&directory, &mut directory.create_command(arguments), "would replace the input");
    }
}

#[test]
fn no_output_replaces_another_output() {
    let directory = create_populated_directory();
    for (arguments, expected_message) in [
        ("score m.json labelled.csv -o new.csv --curve models/../new.csv", "would replace another output"),
        ("compare sample.csv --learners alergia --models . -o alergia.json", "would replace another output"),
        ("compare sample.csv --learners alergia --models new -o new", "is a directory"),
    ] {
        assert_refused(&directory, &mut directory.create_command(arguments), expected_message);
    }
}

#[test]
fn redirected_streams_count_as_inputs_and_outputs() {
    let directory = create_populated_directory();
    let open_file = |name| File::options().read(true).append(true).open(directory.path().join(name)).unwrap();
    let mut command = directory.create_command("learn - -o sample.csv");
    assert_refused(&directory, command.stdin(open_file("sample.csv")), "would replace the input");
    let mut command = directory.create_command("generate m.json");
    assert_refused(&directory, command.stdout(open_file("m.json")), "would replace the input");
    let mut command = directory.create_command("score m.json labelled.csv --curve arcs.txt");
    assert_refused(&directory, command.stdout(open_file("arcs.txt")), "would replace another output");
}

#[cfg(unix)]
#[test]
fn links_are_resolved() {
    let directory = create_populated_directory();
    for (target, name) in
        [("m.json", "symbolic"), ("new.csv", "dangling"), (".", "alias"), ("self", "self.syms")]
    {
        std::os::unix::fs::symlink(target, directory.path().join(name)).unwrap();
    }
    fs::hard_link(directory.path().join("m.json"), directory.path().join("hard")).unwrap();
    for (arguments, expected_message) in [
        ("generate m.json -o symbolic", "would replace the input"),
        ("generate symbolic -o alias/m.json", "would replace the input"),
        ("generate m.json -o hard", "would replace the input"),
        ("score m.json labelled.csv -o new.csv --curve dangling", "would replace another output"),
        ("score m.json labelled.csv -o new.csv --curve alias/new.csv", "would replace another output"),
        ("export m.json --to openfst -o self", "would replace another output"),
    ] {
        assert_refused(&directory, &mut directory.create_command(arguments), expected_message);
    }
    directory.capture_stdout("score m.json labelled.csv -o /dev/null --curve /dev/null", "");
    directory.capture_stdout("generate m.json -o dangling", "");
    assert_eq!(
        directory.read_file("new.csv"),
        directory.capture_stdout("generate m.json -o /dev/stdout", "")
    );
}

#[cfg(unix)]
#[test]
fn signal_during_a_write_leaves_the_directory_unchanged() {
    use std::os::unix::process::ExitStatusExt;

    let directory = create_populated_directory();
    let count_entries = || fs::read_dir(directory.path()).unwrap().count();
    let (files, entry_count) = (read_files(directory.path()), count_entries());
    for signal in [2, 15] {
        let mut child = directory.spawn_command("generate m.json -n 100000000 -o arcs.txt");
        let has_content = |(path, content): (&PathBuf, &Option<Vec<u8>>)| {
            !files.contains_key(path) && content.as_ref().is_some_and(|bytes| !bytes.is_empty())
        };
        while !read_files(directory.path()).iter().any(has_content) {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert!(count_entries() == entry_count && read_files(directory.path()) == files);
    }
}

#[test]
fn score_csv_is_safe_to_open_in_a_spreadsheet() {
    let directory = create_populated_directory();
    directory.capture_stdout("score m.json labelled.csv -o rows.csv --curve curve.csv", "");
    let rows = directory.read_file("rows.csv");
    assert!(rows.starts_with("\u{feff}string,count,") && rows.contains("\nλ,1,-"), "{rows}");
    assert!(rows.contains("\nbbbz,1,'-inf,inf,"), "{rows}");
    assert!(directory.read_file("curve.csv").starts_with("anomaly_score,precision,recall\n"));
}
