//! Tests of the reader that need bytes, a model or generated input: workbooks, encodings, stored options and
//! properties that hold for every form of a sample.

use std::io::{Cursor, Write};

use proptest::prelude::*;

use crate::Error;
use crate::error::read::ReadError;
use crate::error::read_choices::CandidateReading;
use crate::export::model::ModelFormat;
use crate::io::model::import::read_model;
use crate::io::model::json::write_json;
use crate::run::config::Recipe;
use crate::run::driver::Run;
use crate::sample::options::ReadOptions;
use crate::sample::table::Sample;
use crate::tests::model_files::export_with_defaults;
use crate::tests::samples::{assert_read_error, compress_gzip, format_rows, seeded_config, try_read};

/// A log that openpyxl wrote, with timestamps in a date format.
pub const LOG_WORKBOOK: &[u8] = include_bytes!("../../tests/fixtures/reading/log.xlsx");

/// Builds an uncompressed workbook. Each sheet has a name, and its cells as `A1=text` between semicolons.
pub fn build_workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let format_cell = |cell: &str| match cell.split_once('=') {
        Some((position, text)) if text.parse::<f64>().is_ok() => {
            format!(r#"<c r="{position}"><v>{text}</v></c>"#)
        }
        Some((position, text)) => format!(r#"<c r="{position}" t="inlineStr"><is><t>{text}</t></is></c>"#),
        None => String::new(),
    };
    let (mut entries, mut links, mut files) = (String::new(), String::new(), Vec::new());
    for (index, (name, cells)) in sheets.iter().enumerate() {
        entries += &format!(r#"<sheet name="{name}" sheetId="{index}" r:id="s{index}"/>"#);
        links += &format!(
            r#"<Relationship Id="s{index}" Type="{RELATIONSHIPS}/worksheet" Target="worksheets/{index}.xml"/>"#
        );
        let cells: String = cells.split(';').map(format_cell).collect();
        files.push((
            format!("xl/worksheets/{index}.xml"),
            format!("<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>"),
        ));
    }
    let root =
        format!(r#"<Relationship Id="w" Type="{RELATIONSHIPS}/officeDocument" Target="xl/workbook.xml"/>"#);
    files.push(("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")));
    files.push((
        "xl/workbook.xml".into(),
        format!(r#"<workbook xmlns:r="{RELATIONSHIPS}"><sheets>{entries}</sheets></workbook>"#),
    ));
    files.push(("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")));
    build_zip(&files)
}

fn build_zip(files: &[(String, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        let options =
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        archive.start_file(name, options).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[track_caller]
fn read_file(bytes: &[u8], options: &str) -> String {
    format_rows(&try_read(bytes, options).unwrap().0)
}

#[track_caller]
fn list_candidates(bytes: &[u8]) -> Vec<CandidateReading> {
    match try_read(bytes, "") {
        Err(Error::Read(ReadError { choices: Some(choices), .. })) => choices.candidates,
        result => panic!("{result:?}"),
    }
}

#[test]
fn reads_the_sheets_of_a_workbook() {
    assert_eq!(read_file(LOG_WORKBOOK, ""), "open|close / open|check|close");
    let wide = "B2=Panel;B4=id;C4=2001;D4=2002;E4=2003;B5=1;C5=at work;D5=ill;E5=at work;B6=2;C6=ill;D6=ill";
    assert_eq!(
        read_file(&build_workbook(&[("Empty", ""), ("Data", wide)]), ""),
        "at work|ill|at work / ill|ill"
    );

    let (sample, report) =
        try_read(build_workbook(&[("Notes", "A1=Sent on Monday"), ("Data", wide)]), "").unwrap();
    assert_eq!(sample.rows.len(), 2);
    assert_eq!(report.diagnostics.last().unwrap().to_string(), "Skipped the other sheets: “Notes”.");

    let workbook = build_workbook(&[("Words", "A1=string;B1=count;A2=ab;B2=1;A3=b;B3=1"), ("Data", wide)]);
    let sheets: Vec<_> =
        list_candidates(&workbook).iter().map(|candidate| candidate.changes().sheet.unwrap()).collect();
    assert_eq!(sheets, ["Words", "Data"]);
    assert_eq!(read_file(&workbook, r#""sheet": "1""#), "a|b / b");
    assert_eq!(read_file(&workbook, r#""sheet": "data""#), "at work|ill|at work / ill|ill");
    assert_read_error(&workbook, r#""sheet": "Log""#, "the sheets are “Words”, “Data”");
}

#[test]
fn rejects_other_archives_and_names_the_row_of_a_sheet() {
    let counts = build_workbook(&[("Counts", "A2=string;B2=count;A3=ab;B3=2;A5=b;B5=many")]);
    assert_read_error(&counts, "", "line 5: invalid count “many”");
    assert_read_error(&counts[..200], "", "corrupt or truncated");
    assert_read_error(build_zip(&[("log.csv".into(), "ab".into())]), "", "zip archive");
    assert_read_error(b"\xd0\xcf\x11\xe0\xa1\xb1", "", ".xls workbook");
    assert_read_error(b"%PDF-1.7\n%\xe2\xe3", "", "PDF document");
    let corners = build_workbook(&[("Sparse", "A1=ab;XFD1048576=b")]);
    assert_eq!(try_read(corners, r#""format": "strings""#).unwrap().1.string_count, 2);
}

#[test]
fn decodes_only_the_encoding_that_is_chosen() {
    let bytes = b"case;activity\n1;Pr\xfcfung\n1;Schlie\xdfen";
    assert_read_error(bytes, "", "line 2: the file is not UTF-8");
    let candidate = &list_candidates(bytes)[0];
    assert_eq!(candidate.preview[0].symbols, ["Prüfung", "Schließen"]);
    let mut options = ReadOptions::default();
    candidate.apply_to(&mut options);
    let (sample, _) = Sample::read(&compress_gzip(bytes), &options).unwrap();
    assert_eq!(Sample::read_for(bytes, &ReadOptions::default(), &sample.alphabet).unwrap().0, sample);
    assert_eq!(read_file("\u{feff}é".as_bytes(), r#""encoding": "latin1""#), "é");
    assert_read_error("ab", r#""encoding": "ansi""#, "unknown encoding “ansi”");
}

#[test]
fn reads_gzip_members_that_are_padded_with_zeros() {
    let members = [compress_gzip(b"ab\n"), compress_gzip(b"b\n")].concat();
    assert_eq!(read_file(&[&members[..], &[0; 500]].concat(), ""), "a|b / b");
    assert_read_error([&members[..], b"\0\0junk"].concat(), "", "corrupt or truncated");
}

#[test]
fn rejects_exported_drawings_and_automata() {
    let corpus = Sample::parse("ab\nabab\nb").unwrap().corpus();
    let model = Run::start(corpus, &Recipe::new("alergia")).unwrap().finish().unwrap();
    for format in [ModelFormat::Dot, ModelFormat::Tikz, ModelFormat::OpenFst] {
        let exported_model = export_with_defaults(&model, format);
        for text in [exported_model.text].into_iter().chain(exported_model.symbols) {
            assert_read_error(text, "", "open the model's JSON file");
        }
    }
}

#[test]
fn a_model_file_stores_only_the_read_options_that_matter() {
    let learn_file = |text: &str, options: &str| {
        let corpus = try_read(text, options).unwrap().0.corpus();
        write_json(&Run::start(corpus, &Recipe::new("ngram").with("order", 1)).unwrap().finish().unwrap())
    };
    let plain_file = learn_file("a b\na", "");
    assert!(!plain_file.contains("reading"));
    assert_eq!(learn_file("string,count\na b,1\na,1", ""), plain_file);

    let log = "session,user,event\n1,ann,a\n2,ann,b\n3,bob,a";
    let log_file = learn_file(log, r#""case_column": "user""#);
    let stored_options = r#""reading":{"case_column":"user","activity_columns":["event"]},"#;
    assert_eq!(log_file.len(), plain_file.len() + stored_options.len(), "{log_file}");
    let model = read_model(log_file.as_bytes()).unwrap();
    assert_eq!(write_json(&model), log_file);
    let (second_sample, _) =
        Sample::read_for(log.as_bytes(), &ReadOptions::default(), &model.alphabet).unwrap();
    assert_eq!(format_rows(&second_sample), "a|b / a");
}

fn generate_rows(names: &'static [&'static str]) -> impl Strategy<Value = Vec<Vec<&'static str>>> {
    prop::collection::vec(prop::collection::vec(prop::sample::select(names), 1..=6), 10..30)
}

proptest! {
    #![proptest_config(seeded_config(48))]

    #[test]
    fn every_form_of_a_sample_gives_its_rows(rows in generate_rows(&["sleep", "eat", "paid work", "run"])) {
        let format_lines = |format_line: &dyn Fn(usize, &[&str]) -> String| {
            rows.iter().enumerate().map(|(index, row)| format_line(index + 1, row) + "\n").collect::<String>()
        };
        let pad_row = |row: &[&str], marker: &str| [row, &[marker; 6][row.len()..]].concat().join(",");
        let format_spells = |row: &[&str]| {
            row.chunk_by(|left, right| left == right).map(|run| format!("({},{})", run[0], run.len())).collect::<Vec<_>>().join("-")
        };
        let format_events = |format_time: &dyn Fn(usize) -> String| format_lines(&|id, row| {
            row.iter().enumerate().rev().map(|(step, name)| format!("c{id},{name},{}\n", format_time(step))).collect()
        });
        let mut texts = Vec::from([" > ", "->", "|", "-", " - "].map(|separator| format_lines(&|_, row| row.join(separator))));
        texts.extend([
            format_lines(&|_, row| format!("[{}]", row.join(", "))),
            format_lines(&|_, row| format_spells(row)),
            format_lines(&|id, row| format!("user{id},{}", row.join(","))),
            format_lines(&|id, row| format!("{id}\t{}", row.join(" > "))),
            format!("id,age,t1,t2,t3,t4,t5,t6\n{}", format_lines(&|id, row| format!("{id},{},{}", 20 + id % 7, pad_row(row, "NA")))),
            format!(",0,1,2,3,4,5\n{}", format_lines(&|id, row| format!("{},{}", id - 1, pad_row(row, "")))),
            format!("case,activity,nr\n{}", format_events(&|step| (step + 1).to_string())),
            format!("case,activity,logged\n{}", format_events(&|step| format!("{}.03.2024 10.05", step + 20))),
            format!("case,activity,Start Date,Start Time\n{}", format_events(&|step| format!("2024-03-0{},{}:00", step + 1, 20 - step))),
        ]);
        let expected = rows.iter().map(|row| row.join("|")).collect::<Vec<_>>().join(" / ");
        for text in texts {
            let (sample, _) = try_read(&text, "").map_err(|error| TestCaseError::fail(format!("{error} in {text}")))?;
            prop_assert_eq!(&format_rows(&sample), &expected, "{}", text);
            prop_assert_eq!(Sample::read_for(text.as_bytes(), &ReadOptions::default(), &sample.alphabet).map(|(second, _)| second), Ok(sample));
        }
    }

    #[test]
    fn ordinary_samples_raise_no_question(
        characters in generate_rows(&["a", "b", "c", "(", ")", "-", "+", ">"]),
        letters in generate_rows(&["a", "b"]),
        numbers in generate_rows(&["1", "2", "3", "5", "9", "11", "22", "26"]),
        words in generate_rows(&["open", "read", "log-in", "close", "E5", "sys_call"]),
    ) {
        for (rows, separator) in [(&characters, ""), (&letters, ""), (&letters, " "), (&numbers, ","), (&words, " "), (&words, "\t")] {
            let text = rows.iter().map(|row| row.join(separator) + "\n").collect::<String>();
            let expected = rows.iter().map(|row| row.join("|")).collect::<Vec<_>>().join(" / ");
            prop_assert_eq!(try_read(&text, "").map(|(sample, _)| format_rows(&sample)), Ok(expected), "{}", text);
        }
    }
}
