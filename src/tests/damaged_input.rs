//! Seeded fuzz tests: the parsers of samples, links, run files and models must never panic.
//!
//! `FUZZ_ROUNDS=1000000 cargo test damaged_input` runs more iterations.

use std::io::Read;

use crate::io::model::import::read_model;
use crate::io::model::json::write_json;
use crate::io::sample::read::parse_sample_bytes;
use crate::io::share::shared_run::SharedRun;
use crate::random::Random;
use crate::run::config::Recipe;
use crate::run::driver::Run;
use crate::sample::table::Sample;
use base64::Engine;

use crate::tests::reading_cases::load_cases;
use crate::tests::reading_files::{LOG_WORKBOOK, build_workbook};
use crate::tests::samples::try_read;
use crate::tests::sharing::LINK;
use crate::tests::sharing::RUN_FILE;
use crate::tests::sharing::deflate_bytes;
use crate::tests::sharing::encode_link;

const FUZZ_TOKENS: &[&str] = &[
    "\n",
    "\r",
    " ",
    "\t",
    ",",
    ";",
    "\"",
    "'",
    ":",
    "/",
    "-",
    ".",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    "<",
    ">",
    "#",
    "\\",
    "0",
    "1",
    "λ",
    "é",
    "\u{301}",
    "\u{a0}",
    "\u{feff}",
    "65535",
    "4294967295",
    "99999999999999999999",
    "1e308",
    "NaN",
    "null",
    "T",
    "+",
    "pm",
    "->",
    "|",
    "%",
    "@",
    "NA",
    " -1 ",
    "24:00",
];

fn mutate_bytes(original: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..=random.next_index(4) {
        let start = random.next_index(bytes.len() + 1);
        let span = start..(start + random.next_index(6)).min(bytes.len());
        let replacement = match random.next_index(12) {
            0 => vec![random.next_index(256) as u8],
            1 | 2 => Vec::new(),
            3 => bytes[span.clone()].repeat(3),
            4 => bytes[random.next_index(bytes.len() + 1)..].to_vec(),
            _ => FUZZ_TOKENS[random.next_index(FUZZ_TOKENS.len())].into(),
        };
        bytes.splice(if random.next_index(2) == 0 { span } else { start..start }, replacement);
    }
    bytes
}

/// Calls `parse` on mutated copies of `originals`. It must accept some and reject others, which shows that the
/// mutations exercise both outcomes.
fn fuzz_parser(originals: &[impl AsRef<[u8]>], mut parse: impl FnMut(&[u8], &mut Random) -> bool) {
    let round_count = std::env::var("FUZZ_ROUNDS").map_or(4000, |round_count| round_count.parse().unwrap());
    let (mut random, mut accepted_count) = (Random::new(1, 0), 0);
    for round in 0..round_count {
        let bytes = mutate_bytes(originals[round % originals.len()].as_ref(), &mut random);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| parse(&bytes, &mut random)));
        accepted_count +=
            usize::from(outcome.unwrap_or_else(|_| panic!("on {:?}", String::from_utf8_lossy(&bytes))));
    }
    assert!(
        0 < accepted_count && accepted_count < round_count,
        "{accepted_count} of {round_count} were accepted"
    );
}

#[test]
fn sample_parser_never_panics() {
    let logs = [
        crate::tests::event_logs::XES,
        "id,symb,time\n1,b,2024-01-02T10:00:00.5+01:00\n1,a,1/2/24 3:04 pm",
        "id;symb;date;time\n1;b;20240101;1,5\n1;a;20240102;1.000,25",
        "case\tactivity\ttime\tlabel\n1\tb\tMon Jan 1 09:00:00 2024\tx",
    ];
    let formats = [
        "strings",
        "tokens",
        "counts",
        "pautomac",
        "abbadingo",
        "sequences",
        "events",
        "xes",
        "fasta",
        "json",
        "wide",
        "symbols",
        "words",
        "fastq",
        "spmf",
    ];
    fuzz_parser(
        &crate::tests::samples::well_formed_samples().chain(logs.repeat(6)).collect::<Vec<_>>(),
        |bytes, random| {
            let options = formats
                .get(random.next_index(30))
                .map_or(String::new(), |format| format!("\"format\": \"{format}\""));
            let Ok((sample, _)) = try_read(bytes, &options) else { return false };
            assert!(sample.columns.iter().all(|column| column.values.len() == sample.rows.len()));
            // Every sample that can be parsed must also be writable as text.
            sample.corpus().to_text().unwrap();
            true
        },
    );
}

#[test]
fn structure_detection_never_panics() {
    let cases = load_cases();
    let mut originals: Vec<&[u8]> = cases.iter().map(|case| case.text.as_bytes()).collect();
    let workbook = build_workbook(&[("Data", "A1=id;B1=t1;C1=t2;A2=1;B2=a;C2=a"), ("Words", "B3=ab")]);
    originals.extend([LOG_WORKBOOK, &workbook].repeat(4));
    let models: Vec<Sample> = cases
        .iter()
        .filter_map(|case| Some(Sample::read(case.text.as_bytes(), &case.options).ok()?.0))
        .collect();
    fuzz_parser(&originals, |bytes, random| {
        let options = cases
            .get(random.next_index(2 * cases.len()))
            .map(|case| case.options.clone())
            .unwrap_or_default();
        let alphabet = models.get(random.next_index(3 * models.len())).map(|sample| &sample.alphabet);
        let Ok((sample, _)) = parse_sample_bytes(bytes, &options, alphabet) else { return false };
        assert!(sample.columns.iter().all(|column| column.values.len() == sample.rows.len()));
        true
    });
}

#[test]
fn link_and_run_file_parsers_never_panic() {
    fuzz_parser(&[LINK], |bytes, _| SharedRun::from_link(&String::from_utf8_lossy(bytes)).is_ok());
    fuzz_parser(&[RUN_FILE], |bytes, _| SharedRun::from_run_file(&String::from_utf8_lossy(bytes)).is_ok());

    // Mutate the record and the packed strings and recompute the checksum, so that their parsers are reached.
    let data = LINK.trim().rsplit('.').next().unwrap();
    let bytes = base64::prelude::BASE64_URL_SAFE_NO_PAD.decode(&data[..data.len() - 8]).unwrap();
    let (mut inflater, mut record) = (flate2::bufread::DeflateDecoder::new(&bytes[..]), Vec::new());
    inflater.read_to_end(&mut record).unwrap();
    let compressed_strings = inflater.into_inner();
    fuzz_parser(&[&record], |record, _| {
        SharedRun::from_link(&encode_link(&[&deflate_bytes(record), compressed_strings].concat())).is_ok()
    });
    let record = deflate_bytes(&record);
    fuzz_parser(&[compressed_strings], |compressed_strings, _| {
        SharedRun::from_link(&encode_link(&[&record, compressed_strings].concat())).is_ok()
    });
}

#[test]
fn model_parser_never_panics() {
    let corpus = Sample::parse("ab\nabab\nb").unwrap().corpus();
    let learn_model_json =
        |recipe: Recipe| write_json(&Run::start(corpus.clone(), &recipe).unwrap().finish().unwrap());
    let originals = [
        learn_model_json(Recipe::new("ngram").with("order", 2)),
        learn_model_json(Recipe::new("alergia").with_preset("textbook").unwrap()),
        "0 1 0 0.5\n0 0 1 0.25\n0 0.25\n1 1.0\n".into(),
        "I: (state)\n\t(0) 1.0\nF: (state)\n\t(0) 0.5\n\t(1) 1.0\nS: (state,symbol)\n\t(0,0) 1.0\nT: (state,symbol,state)\n\t(0,0,1) 1.0\n".into(),
        r#"{"alphabet":["a"],"nodes":[{"id":0,"source":-1,"size":3,"data":{"total_final":1,"final_counts":{"1":1},"trans_counts":{"a":"2"}}}],"edges":[{"source":"0","target":"0","name":"a"}]}"#.into(),
    ];
    originals.iter().for_each(|text| drop(read_model(text.as_bytes()).unwrap()));
    fuzz_parser(&originals, |bytes, _| {
        let Ok(model) = read_model(bytes) else { return false };
        // An accepted model must support scoring and a round trip through JSON.
        let strings = Sample::parse("ab\n0 1 0").unwrap().encode_rows(&model.alphabet);
        crate::inference::event_probabilities::EventProbabilities::from_automaton(
            model.mixture.display_automaton(),
            &strings,
        );
        read_model(write_json(&model).as_bytes()).unwrap();
        true
    });
}
