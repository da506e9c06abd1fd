//! Tests of the `learn`, `info`, `link` and `replay` subcommands, and of file and stream handling.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const SAMPLE: &str = "string,count\nλ,40\na,12\nb,17\nab,5\nba,4\nabb,1\n";

/// A temporary working directory that contains `sample.csv`.
pub struct TestDirectory(TempDir);

impl TestDirectory {
    pub fn new() -> TestDirectory {
        let directory = TestDirectory(tempfile::tempdir().unwrap());
        fs::write(directory.0.path().join("sample.csv"), SAMPLE).unwrap();
        directory
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn create_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pfalab"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn spawn_command(&self, arguments: &str) -> Child {
        self.create_command(arguments).spawn().unwrap()
    }

    pub fn run_command(&self, arguments: &str, input: &str) -> Output {
        let mut child = self.spawn_command(arguments);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }

    #[track_caller]
    pub fn capture_stdout(&self, arguments: &str, input: &str) -> String {
        let output = self.run_command(arguments, input);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

fn parse_json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn info_counts_a_sample_and_a_model() {
    let directory = TestDirectory::new();
    let info = parse_json(&directory.capture_stdout("info sample.csv --json", ""));
    assert_eq!(
        [&info["strings"], &info["symbols"], &info["alphabet"]],
        [&json!(79), &json!(50), &json!(["a", "b"])]
    );
    assert_eq!(
        parse_json(&directory.capture_stdout("info - --json --blank-lines empty", "a\n\nb\n"))["strings"],
        3
    );
    assert_eq!(directory.capture_stdout("learn sample.csv --learner ngram --order 1 -o model.json", ""), "");
    assert_eq!(parse_json(&directory.capture_stdout("info model.json --json", ""))["states"], 1);
}

#[test]
fn model_is_independent_of_thread_count_and_sample_format() {
    let directory = TestDirectory::new();
    let lines: String = SAMPLE
        .lines()
        .skip(1)
        .map(|line| line.split_once(',').unwrap())
        .map(|(string, count)| format!("{string}\n").repeat(count.parse().unwrap()))
        .collect();
    assert_eq!(
        directory.capture_stdout("learn sample.csv --threads 1", ""),
        directory.capture_stdout("learn - --threads 3", &lines)
    );
}

#[test]
fn flags_override_a_preset() {
    let directory = TestDirectory::new();
    directory.capture_stdout("learn sample.csv --learner alergia --preset textbook --t0 5 -o model.json", "");
    let settings =
        &parse_json(&directory.capture_stdout("info model.json --json", ""))["provenance"]["settings"];
    assert_eq!([&settings["t0"], &settings["blue"]], ["5", "shortlex"]);
}

#[test]
fn a_link_and_a_run_file_replay_to_the_same_bytes() {
    let directory = TestDirectory::new();
    let run = "sample.csv --learner alergia --seed 3";
    let (model, link) = (
        directory.capture_stdout(&format!("learn {run}"), ""),
        directory.capture_stdout(&format!("link {run}"), ""),
    );
    assert!(link.starts_with("http://localhost:5173/#run=") && link.lines().count() == 1);
    let replay_output = directory.run_command(&format!("replay {link} -o replayed.json"), "");
    assert!(String::from_utf8_lossy(&replay_output.stderr).contains("Reproduced exactly"));
    assert_eq!(directory.read_file("replayed.json"), model);
    assert_eq!(directory.capture_stdout("replay -", &link), model);
    assert_eq!(
        directory.capture_stdout("replay - --sample", &link),
        "string,count\nλ,40\na,12\nab,5\nabb,1\nb,17\nba,4\n"
    );

    directory.capture_stdout(&format!("link {run} --run-file -o run.json"), "");
    assert_eq!(directory.capture_stdout("replay run.json", ""), model);
    let edited_output = directory
        .run_command("replay -", &directory.read_file("run.json").replace("\"backoff\"", "\"none\""));
    assert!(
        !edited_output.status.success() && String::from_utf8_lossy(&edited_output.stderr).contains("differs")
    );
}

#[test]
fn failure_reports_its_cause_and_leaves_files_unchanged() {
    let directory = TestDirectory::new();
    fs::write(directory.0.path().join("bad.txt"), "1 2\n1 3 a b").unwrap();
    for (arguments, expected_message) in [
        ("learn bad.txt -o sample.csv", "bad.txt: line 2: the row declares 3 symbols but has 2"),
        ("learn missing.txt -o model.json", "missing.txt"),
        ("learn sample.csv -o sample.csv", "would replace the input"),
        ("learn sample.csv -o nowhere/model.json", "directory does not exist"),
        (
            "learn sample.csv --learner alergia --alpha -1 -o model.json",
            "“-1” for setting alpha: expected a number from 1e-",
        ),
        (
            "learn sample.csv --learner ngram --alpha 0.1 -o model.json",
            "unknown setting “alpha” for learner ngram",
        ),
        ("learn sample.csv --learner magic -o model.json", "unknown learner “magic”"),
        ("replay http://localhost:5173/#run=1.500.abc -o model.json", "truncated"),
    ] {
        let output = directory.run_command(arguments, "");
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && output.stdout.is_empty() && message.contains(expected_message),
            "{message}"
        );
    }
    assert_eq!(
        (fs::read_dir(directory.0.path()).unwrap().count(), directory.read_file("sample.csv")),
        (2, SAMPLE.into())
    );
}

#[test]
fn closed_stdout_is_not_an_error() {
    let directory = TestDirectory::new();
    let mut child = directory.spawn_command("info -");
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"ab").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn settings_reference_is_up_to_date() {
    let page = TestDirectory::new().capture_stdout("learners --markdown", "");
    assert!(
        page == include_str!("../../docs/settings.md"),
        "run: cargo run -q -- learners --markdown > docs/settings.md"
    );
}

#[cfg(unix)]
#[test]
fn interrupted_run_writes_a_reproducible_model() {
    let directory = TestDirectory::new();
    let learn =
        "learn sample.csv --learner gibbs --states 8 --chains 1 --sweeps 1000000 --burn-in 0 --thin 100000";
    // If SIGINT arrives before there is a model, the process exits without output. Retry with a longer delay.
    for delay_ms in (0..8).map(|attempt| 200 << attempt) {
        let child = directory.spawn_command(&format!("{learn} -o interrupted.json"));
        std::thread::sleep(std::time::Duration::from_millis(delay_ms));
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        if let Some((_, message_suffix)) = String::from_utf8_lossy(&output.stderr).split_once("--stop-after ")
        {
            assert_eq!(output.status.code(), Some(130));
            let round_count = message_suffix.split(' ').next().unwrap();
            return assert_eq!(
                directory.capture_stdout(&format!("{learn} --stop-after {round_count}"), ""),
                directory.read_file("interrupted.json")
            );
        }
        // A background job ignores SIGINT until the handler is installed, so the run may have finished normally.
        if output.status.success() {
            fs::remove_file(directory.path().join("interrupted.json")).unwrap();
        }
        assert_eq!(fs::read_dir(directory.0.path()).unwrap().count(), 1, "{output:?}");
    }
    panic!("no model was written");
}
