//! Links, run files and the built-in examples.

use crate::automaton::model::Model;
use crate::examples::catalog::EXAMPLES;
use crate::examples::catalog::Example;
use crate::io::share::link::LOCAL_APP_URL;
use crate::io::share::shared_run::SharedRun;
use crate::io::share::shared_run::SharedSample;
use crate::random::Random;
use crate::run::config::Recipe;
use crate::run::driver::Run;
use crate::sample::corpus::Corpus;
use crate::sample::table::Sample;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use proptest::prelude::*;

use crate::tests::samples::format_rows;
use crate::tests::samples::seeded_config;

/// Version 0.1.0 wrote these fixtures. Every later release must open them, so never regenerate them.
pub const LINK: &str = include_str!("../../tests/fixtures/run-1.link.txt");
pub const RUN_FILE: &str = include_str!("../../tests/fixtures/run-1.json");
const EXAMPLE_LINKS: &str = include_str!("../../tests/fixtures/run-1.examples.txt");

fn parse_corpus(text: &str) -> Corpus {
    Sample::parse(text).unwrap().corpus()
}

fn create_shared_run(text: &str) -> SharedRun {
    SharedRun::new(parse_corpus(text), &Recipe::new("alergia")).unwrap()
}

fn replay_run(shared_run: &SharedRun) -> Model {
    Run::start(shared_run.sample.corpus(), &shared_run.recipe).unwrap().finish().unwrap()
}

fn get_link_error(link: &str) -> String {
    SharedRun::from_link(link).unwrap_err().to_string()
}

/// Wraps arbitrary bytes in a link with a valid length and checksum.
pub fn encode_link(bytes: &[u8]) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    let data = format!("{}{:08x}", BASE64.encode(bytes), crc.sum());
    format!("#run=1.{}.{data}", data.len())
}

pub fn deflate_bytes(bytes: &[u8]) -> Vec<u8> {
    let mut deflated_record = Vec::new();
    std::io::copy(
        &mut flate2::read::DeflateEncoder::new(bytes, flate2::Compression::default()),
        &mut deflated_record,
    )
    .unwrap();
    deflated_record
}

#[test]
fn links_and_run_files_of_the_first_version_open() {
    for shared_run in [SharedRun::from_link(LINK).unwrap(), SharedRun::from_run_file(RUN_FILE).unwrap()] {
        assert_eq!(
            *shared_run.sample.corpus(),
            parse_corpus(include_str!("../../tests/fixtures/run-1.sample.csv"))
        );
        assert_eq!(
            (&*shared_run.engine, &*shared_run.recipe.learner, shared_run.recipe.seed),
            ("0.1.0", "alergia", 7)
        );
        assert_eq!(shared_run.recipe.settings.0["alpha"], "0.25");
    }
}

#[test]
fn example_fingerprints_match_released_links() {
    let get_example_id = |link| match SharedRun::from_link(link).unwrap().sample {
        SharedSample::Example(example) => example.id,
        SharedSample::Strings(_) => panic!("the link should refer to an example"),
    };
    let pinned_ids: Vec<&str> = EXAMPLE_LINKS.lines().map(get_example_id).collect();
    for example in EXAMPLES {
        assert!(pinned_ids.contains(&example.id), "add a link to {} to the fixture", example.id);
        example.recipe().resolve_settings().unwrap();
    }
    let textbook = Example::from_id("textbook").unwrap().corpus();
    assert_eq!((textbook.strings().total_string_count(), textbook.strings().len()), (1000, 38));
    let test = Sample::parse(&Example::from_id("traces").unwrap().test_text().unwrap()).unwrap();
    assert_eq!(test.label_column().unwrap().values.iter().filter(|label| *label == "anomaly").count(), 12);
}

#[test]
fn link_round_trips_a_run_and_verifies_its_digest() {
    let mut shared_run = create_shared_run("ab\nabab\nab\nb");
    shared_run.view.insert("step".into(), "2".into());
    let model = replay_run(&shared_run);
    assert_eq!(shared_run.check_reproduction(&model).is_exact, None);
    let link = shared_run
        .clone()
        .with_result(&model)
        .with_cpu_time(123.0)
        .to_link("https://example.org/lab/#old")
        .unwrap();
    assert!(link.starts_with("https://example.org/lab/#run=1."));

    let opened_run = SharedRun::from_link(&link).unwrap();
    assert_eq!(
        (&opened_run.recipe, &opened_run.view, opened_run.estimate_long_run_seconds()),
        (&shared_run.recipe, &shared_run.view, Some(120))
    );
    assert_eq!(opened_run.check_reproduction(&replay_run(&opened_run)).text, "Reproduced exactly");
    let other_model = replay_run(&create_shared_run("ab\nabab\nab\nb\nb"));
    assert_eq!(opened_run.check_reproduction(&other_model).is_exact, Some(false));
}

#[test]
fn long_run_is_detected_from_the_recipe_when_no_time_is_recorded() {
    let recipe = Recipe::new("gibbs").with("states", 50).with("sweeps", 1_000_000);
    let mut shared_run = SharedRun::new(Example::from_id("textbook").unwrap().corpus(), &recipe).unwrap();
    assert!(shared_run.estimate_long_run_seconds().is_some());
    shared_run.recipe.stop_after = Some(1);
    assert_eq!(shared_run.estimate_long_run_seconds(), None);
}

#[test]
fn link_contains_only_the_strings_of_an_event_log() {
    let log = create_shared_run("case,activity,time,patient\nc2,b,5,private\nc1,b,2,private\nc1,a,1,private");
    assert_eq!(log.to_link(LOCAL_APP_URL), create_shared_run("a b\nb").to_link(LOCAL_APP_URL));
    assert_eq!(log.to_run_file(), create_shared_run("a b\nb").to_run_file());
}

#[test]
fn modified_link_opens_or_reports_the_cause() {
    let link = LINK.trim();
    let (start, end) = link.split_at(100);
    for modified_link in [format!("{link})."), format!("{start}\r\n> {end}"), format!("{start}%20{end}")] {
        assert_eq!(SharedRun::from_link(&modified_link).unwrap().recipe.seed, 7);
    }
    for length in 0..link.len() {
        assert!(get_link_error(&link[..length]).contains("truncated"), "{length}");
    }
    assert!(get_link_error(&format!("{start}A{end}")).contains("corrupt"));
    assert!(get_link_error(&link.replace("#run=1.", "#run=2.")).contains("newer version"));
    let get_file_error = |text: &str| SharedRun::from_run_file(text).unwrap_err().to_string();
    assert!(get_file_error(&RUN_FILE[..200]).contains("truncated"));
    assert!(get_file_error(&RUN_FILE.replace("\"version\": 1", "\"version\": 2")).contains("newer version"));
}

#[test]
fn decompressed_link_content_is_limited_and_validated() {
    let get_record_error = |learner: &str, extra_fields: &str| {
        let record = format!(
            r#"{{"engine":"9.0.0","recipe":{{"learner":"{learner}","settings":{{}},"seed":1}},{extra_fields}}}"#
        );
        get_link_error(&encode_link(&[deflate_bytes(record.as_bytes()), vec![0; 8]].concat()))
    };
    let format_sample = |symbol_count: u64| {
        format!(
            r#""sample":{{"alphabet":["a"],"splitting":"tokens","size":{{"strings":1,"distinct":1,"symbols":{symbol_count}}}}}"#
        )
    };
    assert!(get_record_error("alergia", &format_sample(20_000_001)).contains("over the limit"));
    assert!(get_record_error("alergia", &format_sample(5)).contains("corrupt"));
    assert!(get_record_error("future", &format_sample(0)).contains("PFA Lab 9.0.0"));
    assert!(
        get_record_error("alergia", r#""example":{"id":"textbook","fingerprint":"0"}"#).contains("corrupt")
    );
    assert!(get_link_error(&encode_link(&deflate_bytes(&vec![b' '; 5 << 20]))).contains("limit of 4 MB"));
}

#[test]
fn sample_over_the_link_limit_round_trips_in_a_run_file() {
    let mut random = Random::new(1, 0);
    let shared_run = create_shared_run(
        &(0..100_000).map(|_| char::from(b'a' + random.next_index(26) as u8)).collect::<String>(),
    );
    assert_eq!(shared_run.to_link(LOCAL_APP_URL).unwrap_err().code(), "too-large-for-link");
    let opened_run = SharedRun::from_run_file(&shared_run.to_run_file().unwrap()).unwrap();
    assert_eq!(opened_run.sample.corpus(), shared_run.sample.corpus());
}

#[test]
fn shared_sample_converts_to_plain_text() {
    for (text, expected) in [
        ("ba\nλ\nab", "λ\nab\nba\n"),
        ("b a\nb a", "string,count\nb a,2\n"),
        ("open file,close,close\nclose", "close\nopen file; close; close\n"),
        ("1 3\n3 2 0 0", "1 3\n3 2 0 0\n"),
    ] {
        assert_eq!(create_shared_run(text).sample.to_text().unwrap(), (expected.into(), Default::default()));
    }
}

proptest! {
    #![proptest_config(seeded_config(128))]

    #[test]
    fn any_corpus_round_trips_through_a_link_and_text(
        alphabet in prop::collection::vec("[ab1 ,;\"'λ#\\[>\n\u{301}é]{1,3}|id|symb|string", 1..6),
        rows in prop::collection::vec((prop::collection::vec(any::<prop::sample::Index>(), 0..6), prop_oneof![Just(1u64), 1..400u64, 1..1u64 << 40]), 1..20),
        splitting in "tokens|characters",
    ) {
        let strings: Vec<Vec<&String>> = rows.iter().map(|(string, _)| string.iter().map(|index| index.get(&alphabet)).collect()).collect();
        let counts: Vec<u64> = rows.iter().map(|(_, count)| *count).collect();
        let json = serde_json::json!({"alphabet": alphabet, "strings": strings, "counts": counts, "splitting": splitting}).to_string();
        let opened_run = SharedRun::from_link(&create_shared_run(&json).to_link("").unwrap()).unwrap();
        let (text, options) = opened_run.sample.to_text().unwrap();
        let (sample, _) = Sample::read(text.as_bytes(), &options).unwrap();
        prop_assert_eq!(sample.corpus(), parse_corpus(&json), "{}", format_rows(&sample));
    }
}

#[test]
fn a_second_sample_is_shared_in_row_order_without_its_columns() {
    let cases = [
        ("ba\nλ\nab\nba\n", None),
        ("string,count\nba,2\nab,1\nba,3\n", None),
        ("case,activity,owner\nid7,pay bill,Zelda\nid7,a;b,Zelda\nid3,ask,Zelda\n", None),
        ("bbabab\naabb\n", Some(3)),
    ];
    for (text, window) in cases {
        let options = crate::sample::options::ReadOptions { window, ..Default::default() };
        let (sample, _) = Sample::read(text.as_bytes(), &options).unwrap();
        let (shared_text, shared_options) = sample.to_text_without_columns().unwrap();
        let (actual, _) =
            Sample::read_for(shared_text.as_bytes(), &shared_options, &sample.alphabet).unwrap();
        assert_eq!(format_rows(&actual), format_rows(&sample));
        assert!(!shared_text.contains("id7") && !shared_text.contains("Zelda"), "{shared_text}");
    }
}

#[test]
fn a_run_from_a_comparison_is_repeated_on_its_training_strings() {
    let corpus = Example::from_id("textbook").unwrap().corpus();
    let mut shared_run = SharedRun::new(corpus, &Recipe::new("alergia")).unwrap();
    assert_eq!(shared_run.corpus().strings().total_string_count(), 1000);
    shared_run.view.insert("$run".into(), "comparison-split".into());
    let opened_run = SharedRun::from_link(&shared_run.to_link(LOCAL_APP_URL).unwrap()).unwrap();
    assert_eq!(opened_run.corpus().strings().total_string_count(), 900);
}
