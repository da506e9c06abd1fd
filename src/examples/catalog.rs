//! The built-in samples.
//!
//! A link refers to an example by its id, so an example's strings must never change and an id must never be removed.
//! A link also stores a fingerprint of the strings, and a test pins each fingerprint.

use crate::Result;
use crate::error::share::ShareError;
use crate::examples::traces::{generate_labelled_csv, generate_training_csv};
use crate::run::config::Recipe;
use crate::sample::corpus::Corpus;
use crate::sample::table::Sample;

/// A built-in sample, with the recipe that runs when it is opened.
#[derive(Debug)]
pub struct Example {
    pub id: &'static str,
    pub title: &'static str,
    /// A description of the sample and its origin.
    pub summary: &'static str,
    text: fn() -> String,
    test_text: Option<fn() -> String>,
    learner: &'static str,
    preset: Option<&'static str>,
    settings: &'static [(&'static str, &'static str)],
}

/// Every example, in menu order.
pub static EXAMPLES: &[Example] = &[
    Example {
        id: "textbook",
        title: "The textbook's sample",
        summary: "1,000 strings over a and b: Table 16.1 of de la Higuera's Grammatical Inference (2010).",
        text: format_textbook_sample,
        test_text: None,
        learner: "alergia",
        preset: Some("textbook"),
        settings: &[("alpha", "0.1")],
    },
    Example {
        id: "words",
        title: "English words",
        summary: "1,952 common words, from the random-words package (MIT licence, © 2022 Apostrophe Technologies).",
        text: || include_str!("words.txt").into(),
        test_text: None,
        learner: "bayes-merge",
        preset: None,
        settings: &[],
    },
    Example {
        id: "traces",
        title: "Program traces",
        summary: "600 synthetic sessions of a file server, of which 6 are anomalous.",
        text: generate_training_csv,
        test_text: Some(generate_labelled_csv),
        learner: "bayes-merge",
        preset: None,
        settings: &[],
    },
    Example {
        id: "trap",
        title: "One long string",
        summary: "The textbook's exercise 16.2: b, bb and bbb 100 times each, and a single string of 100 a's.",
        text: || format!("string,count\nb,100\nbb,100\nbbb,100\n{},1\n", "a".repeat(100)),
        test_text: None,
        learner: "alergia",
        preset: Some("textbook"),
        settings: &[("alpha", "0.05"), ("t0", "0")],
    },
];

impl Example {
    pub fn from_id(id: &str) -> Result<&'static Example> {
        let example = EXAMPLES.iter().find(|example| example.id == id);
        Ok(example.ok_or_else(|| ShareError::UnknownExample { id: id.into() })?)
    }

    /// The sample's text, which parses with the default options.
    pub fn text(&self) -> String {
        (self.text)()
    }

    /// A second, labelled sample from the same source, for scoring.
    pub fn test_text(&self) -> Option<String> {
        self.test_text.map(|text| text())
    }

    pub fn corpus(&self) -> Corpus {
        Sample::parse(&self.text()).expect("the examples are valid samples").corpus()
    }

    pub fn recipe(&self) -> Recipe {
        let mut recipe = Recipe::new(self.learner);
        if let Some(preset) = self.preset {
            recipe = recipe.with_preset(preset).expect("the examples refer to existing presets");
        }
        self.settings.iter().fold(recipe, |recipe, (name, value)| recipe.with(name, value))
    }
}

fn format_textbook_sample() -> String {
    const TABLE: &str = "λ,490 a,128 b,170 aa,31 ab,42 ba,38 bb,14 aaa,8 aab,10 aba,10 abb,4 baa,9 bab,4 bba,3 \
                         bbb,6 aaaa,2 aaab,2 aaba,3 aabb,2 abaa,2 abab,2 abba,2 abbb,1 baaa,2 baab,2 baba,1 \
                         babb,1 bbaa,1 bbab,1 bbba,1 aaaaa,1 aaaab,1 aaaba,1 aabaa,1 aabab,1 aabba,1 abbaa,1 \
                         abbab,1";
    format!("string,count\n{}\n", TABLE.replace(' ', "\n"))
}
