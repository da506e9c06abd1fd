//! Runs the cases in `tests/fixtures/reading/*.txt`.
//!
//! A case is a line `=== NAME` with optional read options in JSON, the text of a file, and one or more expectations:
//!
//! | Expectation | Meaning |
//! |---|---|
//! | `--- rows: a\|b / c×2` | The file is read without a question, and has these rows. |
//! | `--- ask: a\|b / c×2` | The file is rejected, and one of the candidate readings has these rows. |
//! | `--- error: TEXT` | The file is rejected with a message that contains the text. |
//! | `--- note: TEXT` | A diagnostic contains the text. |
//! | `--- alphabet: a, b` and `--- columns: id, age` | The sample has exactly these symbols or metadata columns. |

use crate::Error;
use crate::error::read::ReadError;
use crate::io::sample::read::parse_sample_bytes;
use crate::sample::alphabet::Alphabet;
use crate::sample::options::ReadOptions;
use crate::tests::samples::format_rows;

const FILE_NAMES: [&str; 6] = ["reported", "separators", "tables", "lines", "events", "second-samples"];

pub struct ReadingCase {
    name: String,
    pub options: ReadOptions,
    pub text: String,
    expectations: Vec<(String, String)>,
}

pub fn load_cases() -> Vec<ReadingCase> {
    let parse_case = |block: &str| {
        let (heading, body) = block.split_once('\n').unwrap();
        let (name, options) = heading.split_at(heading.find('{').unwrap_or(heading.len()));
        let mut parts = body.split("\n--- ");
        let text = parts.next().unwrap().into();
        let expectations = parts.map(|line| line.split_once(": ").unwrap());
        ReadingCase {
            name: name.into(),
            options: if options.is_empty() {
                ReadOptions::default()
            } else {
                serde_json::from_str(options).unwrap()
            },
            text,
            expectations: expectations.map(|(kind, value)| (kind.into(), value.trim_end().into())).collect(),
        }
    };
    let load_file = |name: &str| {
        let path = format!("{}/tests/fixtures/reading/{name}.txt", env!("CARGO_MANIFEST_DIR"));
        std::fs::read_to_string(path).unwrap().split("\n=== ").skip(1).map(parse_case).collect::<Vec<_>>()
    };
    FILE_NAMES.into_iter().flat_map(load_file).collect()
}

/// Returns the values that an expectation of `kind` may match.
fn list_actual_values(
    kind: &str,
    text: &str,
    options: &ReadOptions,
    alphabet: Option<&Alphabet>,
) -> Vec<String> {
    let parse_with_options = |options: &ReadOptions| parse_sample_bytes(text.as_bytes(), options, alphabet);
    match (kind, parse_with_options(options)) {
        ("rows", Ok((sample, _))) => vec![format_rows(&sample).trim_end().into()],
        ("note", Ok((_, report))) => report.diagnostics.iter().map(ToString::to_string).collect(),
        ("alphabet", Ok((sample, _))) => vec![sample.alphabet.names().join(", ")],
        ("columns", Ok((sample, _))) => {
            vec![sample.columns.iter().map(|column| &*column.name).collect::<Vec<_>>().join(", ")]
        }
        ("ask", Err(Error::Read(ReadError { choices: Some(choices), .. }))) => {
            let candidate_options =
                choices.candidates.iter().map(|candidate| options.overlay(&candidate.changes()));
            candidate_options.map(|options| format_rows(&parse_with_options(&options).unwrap().0)).collect()
        }
        ("error", Err(error)) => vec![error.to_string()],
        (_, Ok((sample, _))) => vec![format!("unexpected rows {}", format_rows(&sample))],
        (_, Err(error)) => vec![format!("unexpected error {error}")],
    }
}

/// Checks every case after passing its text through `transform`.
fn check_cases(transform: fn(&str) -> String) {
    let (mut failures, mut model_alphabet) = (Vec::new(), None);
    for ReadingCase { name, options, text, expectations } in load_cases() {
        assert!(!expectations.is_empty(), "{name}");
        let (text, is_second_sample) = (transform(&text), name.starts_with("then "));
        if !is_second_sample {
            model_alphabet =
                parse_sample_bytes(text.as_bytes(), &options, None).ok().map(|(sample, _)| sample.alphabet);
        }
        for (kind, expected) in expectations {
            let actual = list_actual_values(
                &kind,
                &text,
                &options,
                model_alphabet.as_ref().filter(|_| is_second_sample),
            );
            let is_partial = matches!(&*kind, "error" | "note");
            if !actual
                .iter()
                .any(|value| if is_partial { value.contains(&expected) } else { *value == expected })
            {
                failures.push(format!("{name}: expected {kind} {expected:?}, found {actual:?}"));
            }
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn reads_or_asks_about_every_case() {
    check_cases(|text| text.into());
}

#[test]
fn windows_line_endings_do_not_change_any_case() {
    check_cases(|text| format!("{}\r\n", text.replace('\n', "\r\n")));
}
