//! Tests of the differences that the two-sample test lists, against counts taken directly from the text.

use std::collections::BTreeSet;

use crate::analysis::two_sample_test::{TwoSampleTest, run_two_sample_test};
use crate::random::Random;
use crate::sample::table::Sample;

/// Returns distinct random words, of which about 60% end in one of `endings`.
fn generate_words(word_count: usize, endings: &[&str], seed: u32) -> Vec<String> {
    let (mut random, mut words) = (Random::new(seed, 0), BTreeSet::new());
    while words.len() < word_count {
        let length = 3 + random.next_index(4);
        let stem: String = (0..length).map(|_| char::from(b"abeilmnor"[random.next_index(9)])).collect();
        let ending = if random.next_f64() < 0.6 { endings[random.next_index(endings.len())] } else { "" };
        words.insert(stem + ending);
    }
    words.into_iter().collect()
}

fn compare_words(samples: &[Vec<String>; 2]) -> TwoSampleTest {
    let [first, second] = samples.each_ref().map(|words| Sample::parse(&words.join("\n")).unwrap());
    run_two_sample_test(&first, &second, 19, 1).unwrap()
}

/// Returns the event after each occurrence of `context`.
fn list_next_events(words: &[String], context: &str) -> Vec<String> {
    let matches_context = |prefix: &str| match context.strip_prefix('…') {
        Some(suffix) => prefix.ends_with(suffix),
        None => prefix == context.trim_start_matches('λ'),
    };
    let positions = words.iter().flat_map(|word| (0..=word.len()).map(|index| word.split_at(index)));
    let rests = positions.filter(|(prefix, _)| matches_context(prefix)).map(|(_, rest)| rest);
    rests.map(|rest| rest.get(..1).unwrap_or("<stop>").into()).collect()
}

#[test]
fn different_endings_are_listed_with_their_true_counts() {
    let samples = [generate_words(400, &["a"], 1), generate_words(300, &["on", "er"], 2)];
    let test = compare_words(&samples);
    let affixes: Vec<&str> = test.affix_contrasts.iter().map(|contrast| contrast.label.as_str()).collect();
    assert_eq!(BTreeSet::from_iter(&affixes[..3]), BTreeSet::from([&"…a", &"…er", &"…on"]), "{affixes:?}");
    assert!(test.event_contrasts.iter().take(3).any(|contrast| contrast.label == "…a → <stop>"));
    assert_eq!(test.string_contrasts, []);
    for (sample_index, words) in samples.iter().enumerate() {
        for contrast in &test.affix_contrasts {
            let has_affix = |word: &&String| match contrast.label.split_once('…').unwrap() {
                ("", ending) => word.ends_with(ending),
                (beginning, _) => word.starts_with(beginning),
            };
            let expected = [words.iter().filter(has_affix).count() as f64, words.len() as f64];
            assert_eq!([contrast.counts[sample_index], contrast.totals[sample_index]], expected);
        }
        for contrast in &test.event_contrasts {
            let (context, event) = contrast.label.split_once(" → ").unwrap();
            let events = list_next_events(words, context);
            let expected = [events.iter().filter(|name| *name == event).count() as f64, events.len() as f64];
            assert_eq!([contrast.counts[sample_index], contrast.totals[sample_index]], expected, "{context}");
        }
    }
}

#[test]
fn only_strings_that_differ_by_more_than_chance_are_listed() {
    let mut samples = [generate_words(30, &[""], 3), generate_words(900, &[""], 4)];
    samples[0].extend(vec!["zoe".into(); 12]);
    samples[1].extend(vec!["zoe".into(); 2]);
    let contrasts = compare_words(&samples).string_contrasts;
    let listed_items: Vec<_> =
        contrasts.iter().map(|contrast| (&*contrast.label, contrast.counts, contrast.totals)).collect();
    assert_eq!(listed_items, [("zoe", [12.0, 2.0], [42.0, 902.0])]);
}

#[test]
fn context_at_the_start_is_distinguished_from_the_same_symbols_elsewhere() {
    let repeat_words = |words: [&str; 2]| words.repeat(40).into_iter().map(String::from).collect();
    let test = compare_words(&[repeat_words(["ab", "xac"]), repeat_words(["ac", "xab"])]);
    let step = test.event_contrasts.iter().find(|contrast| contrast.label == "a → b").unwrap();
    assert_eq!((step.counts, step.totals), ([40.0, 0.0], [40.0, 40.0]));
    assert!(test.event_contrasts.iter().all(|contrast| !contrast.label.starts_with("…a →")));
}
