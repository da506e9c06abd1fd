//! Tests of the sample readers: every format, ambiguous input, and the limits.

use std::io::Write;

use crate::Error;
use crate::error::read::{ReadError, ReadErrorKind};
use crate::io::input::{FileKind, InputFile};
use crate::io::sample::diagnostic::Diagnostic;
use crate::io::sample::report::ParseReport;
use crate::sample::alphabet::Alphabet;
use crate::sample::alphabet::Splitting;
use crate::sample::corpus::Corpus;
use crate::sample::csv_fields::split_fields;
use crate::sample::natural_order::compare_natural;
use crate::sample::options::ReadOptions;
use crate::sample::strings::Strings;
use crate::sample::table::Sample;
use crate::tests::sharing::{LINK, RUN_FILE};
use crate::view::diagnostics::SuggestionView;
use crate::view::parse_report::ParseReportView;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Configures proptest to generate the same cases on every run.
pub fn seeded_config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Reads `text` with `options`, which are the members of a JSON object.
pub fn try_read(text: impl AsRef<[u8]>, options: &str) -> crate::Result<(Sample, ParseReport)> {
    Sample::read(text.as_ref(), &serde_json::from_str(&format!("{{{options}}}")).unwrap())
}

/// Formats the rows with `|` between symbols and ` / ` between rows, and counts after `×`.
pub fn format_rows(sample: &Sample) -> String {
    let format_row = |(string, count): (&[u16], u64)| {
        let symbols = string.iter().map(|&symbol| sample.alphabet.name(symbol)).collect::<Vec<_>>().join("|");
        if count == 1 { symbols } else { format!("{symbols}×{count}") }
    };
    sample.rows.iter().map(format_row).collect::<Vec<_>>().join(" / ")
}

#[track_caller]
pub fn read_rows(text: &str, options: &str) -> String {
    format_rows(&try_read(text, options).unwrap_or_else(|error| panic!("{text:?}: {error}")).0)
}

#[track_caller]
pub fn assert_read_error(text: impl AsRef<[u8]>, options: &str, expected: &str) {
    let message = try_read(text, options).map(|(sample, _)| format_rows(&sample)).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[track_caller]
pub fn assert_diagnostic(text: &str, expected: &str) {
    let diagnostics = try_read(text, "").unwrap().1.diagnostics;
    assert!(
        diagnostics.iter().any(|diagnostic| diagnostic.to_string().contains(expected)),
        "{diagnostics:?}"
    );
}

const FORMAT_CASES: &[(&str, &str)] = &[
    ("abba\nb\nλ\nε", "a|b|b|a / b /  / "),
    ("cafe\u{301}\n👩‍💻é", "c|a|f|é / 👩‍💻|é"),
    ("ann\nmary ann\nbob\neve", "a|n|n / m|a|r|y| |a|n|n / b|o|b / e|v|e"),
    ("[[]]\n[]\n{}", "[|[|]|] / [|] / {|}"),
    ("\"ab\"\n\"b\"", "a|b / b"),
    ("open read  close\nopen\nλ", "open|read|close / open / "),
    ("open\nclose\nopen\nopen close", "open / close / open / open|close"),
    ("a,b,c\nb, c\nc,,", "a|b|c / b|c / c"),
    ("open file;close\nopen file", "open file|close / open file"),
    ("a b\tc\td\nc\td", "a b|c|d / c|d"),
    ("\"x,y\",b\nb,\"a\"\"b\",b", "x,y|b / b|a\"b|b"),
    (
        "start,action,stop\nstart,stop\nstart,action,action,stop",
        "start|action|stop / start|stop / start|action|action|stop",
    ),
    ("# a b #\n# b #", "#|a|b|# / #|b|#"),
    ("['a', 'b c']\n[]\n['a']", "a|b c /  / a"),
    ("<b> a\"b c\\ x&y node =1+1 %_$", "<b>|a\"b|c\\|x&y|node|=1+1|%_$"),
    ("1 7\n7 4000000000\n1", "1|7 / 7|4000000000 / 1"),
    ("string,count\nab,42\nλ,3\nb,0", "a|b×42 / ×3"),
    ("Frequency;Word\n1 200;ab\n2;", "a|b×1200 / ×2"),
    ("string,count\nab,2\nb,3\nTotal,5", "a|b×2 / b×3"),
    ("word,count\nab,2\nb,3\nsum,6", "a|b×2 / b×3 / s|u|m×6"),
    ("ab\t42\nb\t1\n\t7", "a|b×42 / b / ×7"),
    ("011\t42\n1\t2", "0|1|1×42 / 1×2"),
    ("a b\t2\nb\t3", "a|b×2 / b×3"),
    ("ab (42)\nλ (2)", "a|b×42 / ×2"),
    ("ab,42\nb,7", "a|b×42 / b×7"),
    ("ab (2)\nba\nb", "a|b×2 / b|a / b"),
    ("ab,\n,\nb,", "a|b / b"),
    ("a b\n;;\nb", "a|b / b"),
    ("2;3;;\n3;0;2;1\n0;;;", "0|2|1 / "),
    ("     42 ab\n      7 b", "a|b×42 / b×7"),
    ("2 3\n3 0 2 1\n0", "0|2|1 / "),
    ("Problem one\n2 12\n3 10\t2  11\n1 2", "10|2|11 / 2"),
    ("3 1\n1 0\n1 0\n1 1 a", " /  / a"),
    ("2 2\n1 3 a b a\n0 0", "a|b|a / "),
    ("1 2:dsv/x\n1 2:7 a:1.5/x b/y", "a|b"),
    ("Sequence,label\n5 22 11,0\n5,1", "5|22|11 / 5"),
    ("sequence\na,b\nb", "a|b / b"),
    ("id,trace\n1,\"['a', 'b']\"\n2,\"[\"\"c\"\"]\"", "a|b / c"),
    ("A title, with a comma\n\nID\tSEQUENCE\n1\tab\n2\tb", "a|b / b"),
    ("sep=;\nid;string\n1;ab", "a|b"),
    (">s1 first\nAC\nG\n>s2\n>s3\nT", "A|C|G /  / T"),
    ("[[\"a\",\"b\"],[\"b\"],[]]", "a|b / b / "),
    ("[1,22]\n[22]", "1|22 / 22"),
    ("[\"ab\",\"\"]", "a|b / "),
    ("{\"ab\": 2, \"b\": 1}", "a|b×2 / b"),
    ("[[\"ab\", 2], [[\"b\"], 3]]", "a|b×2 / b×3"),
    ("{\"s1\": [\"a\"], \"s2\": [\"b\", \"e\\u0301\"]}", "a / b|é"),
    ("{\"data\": [{\"sequence\": [\"a\", \"b\"], \"label\": 0}]}", "a|b"),
    ("```json\n// exported today\n[[\"a\"]]\n```", "a"),
];

#[test]
fn reads_every_format_with_any_encoding_and_line_ending() {
    for (text, expected) in FORMAT_CASES {
        let utf16: Vec<u8> =
            "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
        let variants = [
            text.to_string(),
            format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")),
            text.replace('\n', "\r"),
            format!("\n{} \n\n", text.replace('\n', " \n\n")),
        ];
        for bytes in
            variants.map(String::into_bytes).into_iter().chain([utf16, compress_gzip(text.as_bytes())])
        {
            let actual = try_read(&bytes, "").map(|(sample, _)| format_rows(&sample));
            assert_eq!(actual.as_deref(), Ok(*expected), "{:?}", String::from_utf8_lossy(&bytes));
        }
    }
}

pub fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn rejects_malformed_input_with_line_and_cause() {
    for (text, expected) in [
        ("1 2\n1 3 a b", "line 2: the row declares 3 symbols but has 2"),
        ("# note\n3 2\n1 0\n\n3 1 1\n0", "line 5: the row declares 3 symbols but has 2"),
        ("3 2\n1 0\n2 1 1", "ends after 2 of the 3 strings"),
        ("1 2\n1 0\n2 1 1", "line 3: the header declares 1 string"),
        ("2 1\n1 0\n2 1 1", "line 3: the header declares 1 distinct symbol"),
        ("string,count\nab,2\r\n\r\nb,-1", "line 4: invalid count “-1”"),
        ("string,count\nab,1.000", "line 2: invalid count “1.000”"),
        ("ab\t2\nb\t3\nba", "line 3: expected a string and a count, found “ba”"),
        ("sequence,label\na,b,0", "line 2: the row has 3 cells"),
        ("sequence,note\nab,\"open\nb,x", "line 2: a quoted cell has no closing quote"),
        ("5 22,0\n22 5 5,1\n5,0", "could be a label"),
        ("mot,sens,rang\nab,x,4\nb,y,3\nba,z,1", "the columns are “mot”, “sens”, “rang”"),
        ("[[\"a\"],\n[\"b\"", "line 2: the JSON is malformed"),
        ("[[\"a\"],\n[null]]", "line 2: invalid symbol “null”"),
        (" \n", "no strings"),
    ] {
        assert_read_error(text, "", expected);
    }
    assert_read_error(b"ab\ncaf\xe9", "", "line 2: the file is not UTF-8");
    assert_read_error(&compress_gzip(b"ab\nba")[..14], "", "truncated");
}

#[test]
fn reports_diagnostics_for_skipped_pooled_or_ambiguous_input() {
    assert_diagnostic("ab\n\n\nb", "Skipped 2 blank lines");
    assert_diagnostic("2 2\n1 1 a\n0 1 b", "2 labels are pooled");
    assert_diagnostic("2 2\n1 0\n2 1 1", "read as PAutomaC");
    assert_diagnostic("ab,42\nb,7", "read as a count");
    assert_diagnostic("My traces\na b\nb\na a", "Skipped the heading “My traces”");
    assert_diagnostic("x y\na b\nb\na a", "“x y” was read as a string");
    assert_diagnostic("a b\n# day 2\nb", "Skipped 1 comment line");
    assert_diagnostic("Pay ship\npay ship", "are similar");
    assert_eq!(try_read("ab\nb\n", "").unwrap().1.diagnostics, []);
}

#[test]
fn applying_a_suggestion_changes_the_parsed_rows() {
    for text in ["ab\n\nb", "2 2\n1 1 a\n0 1 b", "2 2\n1 0\n2 1 1", "ab,42\nb,7", "ann\nmary ann\nbob"] {
        let suggestion = try_read(text, "").unwrap().1.diagnostics[0].suggestion().unwrap();
        let mut options = ReadOptions::default();
        suggestion.apply_to(&mut options);
        let actual = format_rows(&Sample::read(text.as_bytes(), &options).unwrap().0);
        assert_ne!(actual, read_rows(text, ""));
        let SuggestionView { option, value, .. } = suggestion.into();
        assert_eq!(read_rows(text, &format!("{option:?}: {value:?}")), actual);
    }
}

#[test]
fn options_override_detection() {
    assert_eq!(read_rows("0 1\n\n1\n", r#""format": "tokens", "blank_lines": "empty""#), "0|1 /  / 1");
    assert_eq!(read_rows("1 2\n1 3 a b", r#""format": "tokens""#), "1|2 / 1|3|a|b");
    assert_eq!(read_rows("a b", r#""format": "strings""#), "a| |b");
    assert_eq!(
        read_rows("mot,effectif\nab,4", r#""sequence_column": "mot", "count_column": "Effectif""#),
        "a|b×4"
    );
    assert_eq!(read_rows("2 2\n1 1 a\n0 1 b", r#""keep_label": "0""#), "b");
    assert_read_error("2 2\n1 1 a\n0 1 b", r#""keep_label": "2""#, "the labels are “0” (1), “1” (1)");
    assert_eq!(read_rows("abcde\nλ", r#""window": 2"#), "a|b / c|d / e / ");
    assert_eq!(read_rows("abcd", r#""window": 3, "stride": 1"#), "a|b|c / b|c|d");
    assert_read_error("abcd", r#""window": 0"#, "at least 1");
}

#[test]
fn preserves_metadata_columns() {
    let (sample, _) =
        try_read("id,sequence,label,note\n01,abc,x,p\nNA,b,y,q", r#""keep_label": "x", "window": 2"#)
            .unwrap();
    let columns: Vec<String> =
        sample.columns.iter().map(|column| format!("{}={}", column.name, column.values.join(","))).collect();
    assert_eq!(columns, ["id=01,01", "label=x,x", "note=p,p", "window_start=1,3"]);
    assert_eq!((&*sample.id_column().unwrap().name, &*sample.label_column().unwrap().name), ("id", "label"));
}

#[test]
fn declared_symbols_are_known_but_not_listed_as_used() {
    let (sample, report) = try_read("1 4\n3 2 0 2", "").unwrap();
    assert_eq!(sample.alphabet.names(), ["0", "1", "2", "3"]);
    assert_eq!(
        (report.used_symbols, report.unused_symbols),
        (vec!["0".into(), "2".into()], vec!["1".into(), "3".into()])
    );
}

#[test]
fn tokenizes_second_sample_like_the_model_alphabet() {
    let read_second = |first: &str, text: &str| {
        let alphabet = Sample::parse(first).unwrap().alphabet;
        let (sample, _) = Sample::read_for(text.as_bytes(), &ReadOptions::default(), &alphabet).unwrap();
        (format_rows(&sample), sample.encode_rows(&alphabet).string(0).to_vec())
    };
    assert_eq!(read_second("ab\nba", "az"), ("a|z".into(), vec![0, 2]));
    assert_eq!(read_second("open close", "open\nclose"), ("open / close".into(), vec![1]));
    assert_eq!(read_second("open file,close", "open file"), ("open file".into(), vec![1]));
    assert_eq!(read_second("a 1 b 2", "a 1\nb 2"), ("a|1 / b|2".into(), vec![2, 0]));
    assert_eq!(Alphabet::new(vec!["a b".into()], Splitting::Tokens).tokenize(" a b, c"), ["a b", "c"]);
}

#[test]
fn rejects_input_over_each_limit() {
    let exceeds_limit =
        |text: &str, options: &str| matches!(try_read(text, options), Err(Error::Limit { .. }));
    let create_tokens = |count: u32| (0..count).map(|number| format!("s{number} ")).collect::<String>();
    assert_eq!(Sample::parse(&create_tokens(65_535)).unwrap().alphabet.symbol_count(), 65_535);
    assert!(exceeds_limit(&create_tokens(65_536), ""));
    assert!(exceeds_limit(&format!("id,string{}\n{}", ",x".repeat(10_000), "1,a\n".repeat(5_000)), ""));
    assert!(exceeds_limit("1 4000000000\n1 0", ""));
    assert!(exceeds_limit("string,count\na,99999999999999999999999\nb,99999999999999999999", ""));
    assert!(exceeds_limit(&"a".repeat(20_000_001), ""));
    assert!(exceeds_limit(&"a".repeat(100_000), r#""window": 50000, "stride": 1"#));
    assert_read_error(compress_gzip(&[b'\n'; 1 << 20]).repeat(257), "", "limit of 256 MB");
}

#[test]
fn the_alphabet_is_in_natural_order() {
    let names = ["-1", "01", "1", "2", "10", "B", "a", "e2", "e2x", "e10", "é"];
    assert!(names.is_sorted_by(|left, right| compare_natural(left, right).is_lt()));
    let reversed_names: Vec<&str> = names.into_iter().rev().collect();
    assert_eq!(Sample::parse(&reversed_names.join(" ")).unwrap().alphabet.names(), names);
}

#[test]
fn errors_and_diagnostics_carry_their_values() {
    let error = try_read("# note\nstring,count\nab,x", "").unwrap_err();
    assert_eq!(error.code(), "invalid-count");
    let kind = ReadErrorKind::InvalidCount { text: "x".into() };
    assert!(matches!(error, Error::Read(ReadError { line: Some(3), kind: actual, .. }) if actual == kind));
    assert_read_error("abcd", r#""window": 5, "stride": 9"#, "(window=5, stride=9)");
    assert_eq!(
        try_read("ab\n\n\nb", "").unwrap().1.diagnostics,
        [Diagnostic::SkippedBlankLines { line_count: 2 }]
    );
}

#[test]
fn serialized_report_keeps_its_released_keys() {
    let (sample, report) = try_read("2 2\n1 1 a\n0 1 b", "").unwrap();
    let mut actual = serde_json::json!(ParseReportView::new(&sample, report));
    assert_eq!(actual["options"].take()["format"], "abbadingo");
    let expected = serde_json::json!({
        "sentence": "2 strings over 2 symbols, in Abbadingo format",
        "notices": [{
            "text": "Strings with 2 labels are pooled: “0” (1), “1” (1).",
            "offer": { "label": "Keep only “1”", "option": "keep_label", "value": "1" },
        }],
        "options": null,
        "strings": 2,
        "symbols": 2,
        "alphabet": ["a", "b"],
        "unused_symbols": [],
        "columns": [],
        "labels": [{ "label": "0", "strings": 1 }, { "label": "1", "strings": 1 }],
        "preview": [
            { "id": null, "symbols": ["a"], "length": 1, "count": 1 },
            { "id": null, "symbols": ["b"], "length": 1, "count": 1 },
        ],
    });
    assert_eq!(actual, expected);
}

#[test]
fn classifies_plain_and_compressed_files() {
    for (text, expected) in [
        ("ab\nb", FileKind::Sample),
        ("/a#run=1 /b\n/b", FileKind::Sample),
        ("0 1 0 0.5\n0 0 1 0.25\n0 0.25\n1 1.0\n", FileKind::Model),
        (RUN_FILE, FileKind::Run),
        (LINK, FileKind::Link),
    ] {
        let with_bom = format!("\u{feff}{text}").into_bytes();
        for bytes in [text.into(), compress_gzip(&with_bom), with_bom] {
            let input = InputFile::decompress(bytes).unwrap();
            assert_eq!((&*input.text().unwrap(), input.detect_kind()), (text, expected));
        }
    }
}

#[test]
fn splits_quoted_fields_and_keeps_unpaired_quotes() {
    let long_field = "é,".repeat(200);
    for (line, delimiter, expected) in [
        (r#"a, "x,y" ,"a""b","#, ',', vec!["a", "x,y", "a\"b", ""]),
        (r#""","a""#, ',', vec!["", "a"]),
        (r#""a,b"#, ',', vec!["\"a", "b"]),
        (r#""a"b,"c"d",""#, ',', vec!["\"a\"b", "\"c\"d\"", "\""]),
        (r#""a b" "c""#, ' ', vec!["a b", "c"]),
        (&format!("\"{long_field}\",b"), ',', vec![&long_field, "b"]),
    ] {
        assert_eq!(split_fields(line, delimiter).collect::<Vec<_>>(), expected, "{line}");
    }
}

#[test]
fn tokenizes_a_json_array_with_an_invalid_item_as_one_name() {
    let alphabet = Alphabet::new(vec!["a".into()], Splitting::Tokens);
    assert_eq!(alphabet.tokenize(r#"["a", null]"#), [r#"["a", null]"#]);
}

#[test]
fn held_out_folds_depend_on_the_corpus_size() {
    let create_corpus =
        |count: u64| -> Corpus { Sample::parse(&format!("string,count\nabcd,{count}")).unwrap().corpus() };
    // Each string has 5 events. The tuples are the expected numbers of cross-validation, monitoring and selection folds.
    for (count, expected) in [
        (1, (0, None, None)),
        (3, (3, None, Some(10))),
        (100, (10, Some(10), Some(10))),
        (4000, (3, Some(10), Some(10))),
        (20_000, (1, Some(20), Some(10))),
        (1_000_000, (1, Some(50), Some(10))),
    ] {
        let corpus = create_corpus(count);
        let actual = (
            corpus.cross_validation_folds().len(),
            corpus.monitoring_fold().map(|fold| fold.count),
            corpus.model_selection_fold().map(|fold| fold.count),
        );
        assert_eq!(actual, expected, "{count} strings");
    }
}

proptest! {
    #![proptest_config(seeded_config(128))]

    #[test]
    fn sorting_agrees_with_an_ordered_map(
        rows in prop::collection::vec((0..70usize, prop::collection::vec(0..3u16, 0..5), 0..3u64), 0..60),
        scale in prop::sample::select(vec![0u16, 1, 100, 32_767]),
    ) {
        let create_string = |prefix_length: usize, suffix: &[u16]| vec![0; prefix_length / 8 * 8].into_iter().chain(suffix.iter().map(|symbol| symbol * scale)).collect::<Vec<u16>>();
        let mut expected = std::collections::BTreeMap::new();
        for (prefix_length, suffix, count) in rows.iter().filter(|row| row.2 > 0) {
            *expected.entry(create_string(*prefix_length, suffix)).or_insert(0) += count;
        }
        let strings: Strings = rows.iter().map(|(prefix_length, suffix, count)| (create_string(*prefix_length, suffix), *count)).collect();
        prop_assert_eq!(strings.sorted_distinct(), expected.into_iter().collect::<Strings>());
    }

    #[test]
    fn all_formats_of_a_sample_give_the_same_corpus(
        mut rows in prop::collection::vec(prop::collection::vec(prop::sample::select(vec!["a", "b7", "open", "é"]), 1..5), 0..12),
    ) {
        rows.push(vec!["open", "a", "é"]);
        rows.extend(rows.clone().iter().map(|row| row.repeat(3)));
        let format_lines = |format_line: &dyn Fn(usize, &[&str]) -> String| rows.iter().enumerate().rev().map(|(id, row)| format_line(id, row)).collect::<String>();
        let expected = Sample::parse(&serde_json::to_string(&rows).unwrap()).unwrap().corpus();
        for text in [
            format_lines(&|_, row| row.join(" ") + "\n"),
            format_lines(&|_, row| row.join(";") + "\n"),
            format_lines(&|_, row| row.join(" ") + " (1)\n"),
            format!("{} 4\n{}", rows.len(), format_lines(&|_, row| format!("1 {} {}\n", row.len(), row.join(" ")))),
            format!("label,sequence\n{}", format_lines(&|_, row| format!("0,\"{}\"\n", row.join(",")))),
            format!("id,symb,time\n{}", format_lines(&|id, row| row.iter().enumerate().rev().map(|(time, name)| format!("{id},{name},{time}\n")).collect())),
        ] {
            prop_assert_eq!(Sample::parse(&text).map(|sample| sample.corpus()), Ok(expected.clone()), "{}", text);
        }
    }
}

/// Returns the valid inputs that the fuzz tests mutate.
pub fn well_formed_samples() -> impl Iterator<Item = &'static str> {
    FORMAT_CASES.iter().map(|(text, _)| *text)
}
