//! Importing and exporting model files.

use crate::automaton::model::Mixture;
use crate::automaton::model::Model;
use crate::error::model::ModelError;
use crate::error::model_file::ModelFileError;
use crate::evaluation::scores::ScoreOptions;
use crate::evaluation::scores::Scores;
use crate::export::model::ExportOptions;
use crate::export::model::ExportedModel;
use crate::export::model::ModelFormat;
use crate::export::model::export_model;
use crate::export::single_automaton::select_accurate_member;
use crate::inference::forward::Forward;
use crate::inference::generation::Generator;
use crate::inference::predictor::Predictor;
use crate::inference::tokenized_string::TokenizedString;
use crate::inference::viterbi::decode_path;
use crate::io::model::import::read_model;
use crate::io::model::import::{import_model_text, is_model_text};
use crate::io::model::json::write_json;
use crate::io::model::notice::{ExportNotice, ImportNotice};
use crate::random::Random;
use crate::run::config::Recipe;
use crate::run::driver::Run;
use crate::sample::table::Sample;

use crate::tests::small_models::MODEL_KIND_COUNT;
use crate::tests::small_models::SYMBOL_COUNT;
use crate::tests::small_models::assert_close;
use crate::tests::small_models::compute_reference_probability;
use crate::tests::small_models::enumerate_strings;
use crate::tests::small_models::generate_model;
use crate::tests::small_models::wrap_mixture;

const VERSION_1: &str = include_str!("../../tests/fixtures/model-1.json");
const FLEXFRINGE: &str = r#"{"types": ["1"], "alphabet": ["b", "a"], "nodes": [
  {"id": -1, "data": {"total_final": 1, "trans_counts": {"a": "3"}}},
  {"id": 7, "data": {"final_counts": {"0": 2}, "trans_counts": {"a": "0", "b": "2"}}}],
  "edges": [{"source": "-1", "target": "7", "name": "a"}, {"source": "7", "target": "-1", "name": "b"}]}"#;
const PAUTOMAC: &str = "I: (state)\r\n\t(0) 0.5\r\n\t(1) 0.5\r\nF: (state)\r\n\t(1) 0.25\r\nS: (state,symbol) \r\n\
    \t(0,0) 1.0\r\n\t(1,3) 1.0\r\nT: (state,symbol,state) \r\n\t(0,0,1) 1.0\r\n\t(0,3,0) 1.0\r\n\t(1,3,1) 1.0\r\n";
pub(crate) const SPECIAL_SYMBOLS: [&str; 12] =
    ["<b>", "a\"b", "c\\", "x&y", "node", "=1+1", "%_$", "two words", "two_words", "<eps>", "#[{", "é😀"];

pub(crate) fn export_with_defaults(model: &Model, format: ModelFormat) -> ExportedModel {
    export_model(model, format, ExportOptions::default()).unwrap()
}

fn compute_text_probability(model: &Model, text: &str) -> f64 {
    libm::exp2(
        Predictor::new(&model.mixture)
            .log2_probability(&TokenizedString::parse(text, &model.alphabet).symbols),
    )
}

fn extract_display_model(model: &Model) -> Model {
    wrap_mixture(Mixture::from_automaton("display", model.mixture.display_automaton().clone()))
}

pub(crate) fn build_special_symbol_model() -> Model {
    let sample =
        Sample::parse(&serde_json::to_string(&SPECIAL_SYMBOLS.chunks(4).collect::<Vec<_>>()).unwrap())
            .unwrap();
    Run::start(sample.corpus(), &Recipe::new("ngram").with("order", 1)).unwrap().finish().unwrap()
}

#[test]
fn model_file_round_trips_exactly() {
    for model in (0..3 * MODEL_KIND_COUNT).map(generate_model).chain([build_special_symbol_model()]) {
        assert_eq!(read_model(write_json(&model).as_bytes()).unwrap(), model);
    }
}

#[test]
fn version_1_file_is_readable() {
    let model = read_model(VERSION_1.as_bytes()).unwrap();
    // The members give the empty string the probabilities (2 + 1 · 2/8) / 5, 1/2 and 1.5 / 4.
    assert_close(compute_text_probability(&model, ""), 0.5 * 0.45 + 0.25 * 0.5 + 0.25 * 0.375, 1e-12);
    assert_eq!(
        (model.mixture.switch_rate, model.held_out.unwrap().anomaly_calibration.candidates.len()),
        (0.1, 2)
    );
    let newer = read_model(VERSION_1.replace("\"version\": 1", "\"version\": 2").as_bytes());
    assert_eq!(newer, Err(ModelFileError::UnsupportedModelVersion { version: 2, max_version: 1 }.into()));
}

#[test]
fn imported_formats_have_expected_probabilities() {
    for (text, string, expected) in [
        (PAUTOMAC, "0 3", 0.5 * 0.75 * 0.25),
        (FLEXFRINGE, "a b", 0.75 * 0.5 * 0.25),
        ("# a comment\n0 1 5 0.5\n0 0.5\n1 0 2\n", "5 2", 0.25),
    ] {
        assert!(is_model_text(text));
        let imported_model = import_model_text(text).unwrap();
        assert_eq!(
            (compute_text_probability(&imported_model.model, string), imported_model.notices.len()),
            (expected, 0)
        );
    }
    for sample in
        ["0 1 2 1\n1\n", "2 3\n3 0 2 1\n0\n", "{\"case\": 1, \"activity\": \"nodes\"}\n", "1.5 2.5\n"]
    {
        assert!(!is_model_text(sample), "{sample}");
    }
}

#[test]
fn import_reports_normalization_and_renumbering() {
    let get_notices = |text: &str| import_model_text(text).unwrap().notices;
    assert_eq!(
        get_notices("0 0 1 0.3\n0 0.3\n"),
        [ImportNotice::StateProbabilitiesNormalized { state_count: 1, first_state: 0, first_sum: 0.6 }]
    );
    let sparse_ids = "0 5 1 0.5\n0 0.5\n5 1\n";
    assert_eq!(get_notices(sparse_ids), [ImportNotice::StatesRenumbered]);
    // Renumbering does not make a treba file ambiguous, but normalisation does.
    assert!(is_model_text(sparse_ids) && !is_model_text("0 0 1 0.3\n0 0.3\n"));
}

#[test]
fn malformed_files_are_rejected_with_cause_and_line() {
    for (text, expected) in [
        ("abc", ModelFileError::UnknownModelFormat),
        ("0 0.5\n0 0 1 -0.69\n", ModelFileError::NegativeModelProbability { line: 2, value: -0.69 }),
        ("0 0.5\n\n0 0.5\n", ModelFileError::DuplicateModelEntry { line: 3 }),
        ("0 x 1 0.5\n", ModelFileError::InvalidId { line: 1, text: "x".into() }),
        ("0 1 2 3 4\n", ModelFileError::MalformedTrebaLine { line: 1 }),
        (
            "I: (state)\n(0,1) 1\n",
            ModelFileError::WrongPautomacKeyLength { line: 2, section: 'I', id_count: 2 },
        ),
        ("F: (state)\n(0) 1\n", ModelFileError::NoInitialState),
        ("{\"format\": \"pfalab-model\",\n\"version\":", ModelFileError::TruncatedModelFile { line: 2 }),
    ] {
        assert_eq!(read_model(text.as_bytes()), Err(expected.into()), "{text}");
    }
    let cyclic_backoff = VERSION_1.replace("[1, null]", "[1, 0]");
    let Err(crate::Error::Model(ModelError::InvalidMember { cause, .. })) =
        read_model(cyclic_backoff.as_bytes())
    else {
        panic!("expected an error in a member of the mixture");
    };
    assert!(matches!(*cause, ModelError::InvalidBackoffChain { .. }), "{cause}");
}

#[test]
fn export_notices_are_serialized_as_messages() {
    let exported_model =
        export_with_defaults(&import_model_text(PAUTOMAC).unwrap().model, ModelFormat::Treba);
    assert_eq!(exported_model.notices, [ExportNotice::InitialStateAdded]);
    let messages = serde_json::json!([ExportNotice::InitialStateAdded.to_string()]);
    assert_eq!(serde_json::to_value(exported_model).unwrap()["notices"], messages);
}

#[test]
fn tikz_export_reports_unsupported_characters() {
    let notices = export_with_defaults(&build_special_symbol_model(), ModelFormat::Tikz).notices;
    assert!(notices.contains(&ExportNotice::UnsupportedTexCharacters { characters: vec!['😀'] }));
}

#[test]
fn corrupted_files_are_rejected_or_safe_to_query() {
    let replacements =
        ["0", "1", "2", "7", "-1", "1e300", "1e-320", "4294967295", "65535", "null", "[]", "0.5", ""];
    let (treba, mut random, mut accepted_count) =
        (export_with_defaults(&generate_model(2), ModelFormat::Treba).text, Random::new(1, 0), 0);
    for text in [VERSION_1, FLEXFRINGE, PAUTOMAC, &treba].repeat(150) {
        let digit_offsets: Vec<usize> =
            text.match_indices(char::is_numeric).map(|(offset, _)| offset).collect();
        let offset = digit_offsets[random.next_index(digit_offsets.len())];
        let corrupted_input =
            [&text[..offset], replacements[random.next_index(replacements.len())], &text[offset + 1..]]
                .concat();
        let Ok(model) = read_model(corrupted_input.as_bytes()) else { continue };
        let (predictor, automaton) = (Predictor::new(&model.mixture), model.mixture.display_automaton());
        let string = Generator::new(&predictor, &[], 20, 1).unwrap().generate_string().symbols;
        assert!(predictor.log2_probability(&string) <= 1e-5, "{corrupted_input}");
        decode_path(automaton, &Forward::new(automaton), &string, true).unwrap();
        for format in [ModelFormat::Treba, ModelFormat::OpenFst, ModelFormat::Tikz] {
            export_with_defaults(&model, format);
        }
        if model.held_out.is_some() {
            Scores::of(&model, Sample::parse("ab\nz").unwrap(), ScoreOptions::default())
                .unwrap()
                .locate_anomaly(1);
        }
        accepted_count += 1;
    }
    assert!((100..500).contains(&accepted_count), "{accepted_count} files were accepted");
}

#[test]
fn export_and_import_preserve_probabilities() {
    for model in (0..3 * MODEL_KIND_COUNT).map(generate_model) {
        let [treba, pautomac] =
            [ModelFormat::Treba, ModelFormat::Pautomac].map(|format| export_with_defaults(&model, format));
        assert_eq!(
            matches!(treba.notices[0], ExportNotice::AccurateMemberOnly { .. }),
            model.mixture.members.len() > 1
        );
        let mut model = model;
        model.mixture.display_index = select_accurate_member(&model, false, &mut Vec::new());
        let [treba, pautomac] =
            [treba, pautomac].map(|exported| read_model(exported.text.as_bytes()).unwrap());
        for string in enumerate_strings(SYMBOL_COUNT + 1, 3) {
            let expected = compute_reference_probability(&extract_display_model(&model), &string);
            let format_with_names = |names: [&str; 3]| {
                string.iter().map(|&symbol| names[usize::from(symbol)]).collect::<String>()
            };
            assert_close(
                compute_text_probability(&treba, &format_with_names(["a", "b", "z"])),
                expected,
                1e-12,
            );
            assert_close(
                compute_text_probability(&pautomac, &format_with_names(["0 ", "1 ", "2 "])),
                expected,
                1e-12,
            );
        }
    }
    let special_model = build_special_symbol_model();
    assert_eq!(
        read_model(export_with_defaults(&special_model, ModelFormat::Treba).text.as_bytes())
            .unwrap()
            .alphabet,
        special_model.alphabet
    );
}
