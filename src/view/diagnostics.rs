//! The wording of the reader's diagnostics, and the form in which the page, the npm API and `info --json` receive them.

use std::fmt;

use serde::Serialize;

use crate::error::read::format_label_counts;
use crate::error::read_choices::format_names;
use crate::formatting::{format_integer, pluralize, quote_excerpt};
use crate::io::sample::diagnostic::{BoilerplateKind, Diagnostic, Suggestion};
use crate::sample::option_values::{Header, Separator};
use crate::sample::options::ReadOptions;

// The serialised field names of the following structs are a public interface.

/// A message about how a sample was parsed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify), tsify(rename = "Diagnostic"))]
pub struct DiagnosticView {
    /// The message.
    pub text: String,
    /// The option change that selects the alternative interpretation.
    #[serde(rename = "offer")]
    pub suggestion: Option<SuggestionView>,
}

/// A suggestion to set the read option `option` to `value`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct SuggestionView {
    /// The caption of the button that applies the suggestion.
    pub label: String,
    #[cfg_attr(feature = "wasm", tsify(type = "keyof ReadOptions"))]
    pub option: String,
    pub value: String,
}

impl From<&Diagnostic> for DiagnosticView {
    fn from(diagnostic: &Diagnostic) -> Self {
        DiagnosticView {
            text: diagnostic.to_string(),
            suggestion: diagnostic.suggestion().map(SuggestionView::from),
        }
    }
}

impl From<Suggestion> for SuggestionView {
    fn from(suggestion: Suggestion) -> Self {
        let label = match &suggestion {
            Suggestion::KeepBlankLines => "Count them as empty strings".into(),
            Suggestion::SplitAt(separator) => format!("Split at {}", describe_separator(separator, true)),
            Suggestion::ReadAsTokens => "Read it as a symbol".into(),
            Suggestion::ReadAsAbbadingo => "Read the first number as a label".into(),
            Suggestion::KeepLabel(label) => format!("Keep only {}", quote_excerpt(label)),
            Suggestion::KeepCompletions => "Keep only completions".into(),
            Suggestion::SetHeader(Header::Present) => "Skip it".into(),
            Suggestion::SetHeader(Header::Absent) => "Read it as data".into(),
            Suggestion::ReadAsWords => "Take each word as a string".into(),
            Suggestion::SkipMissingValues => "Skip them".into(),
            Suggestion::ExpandSpells => "Repeat each state that many times".into(),
            Suggestion::UseCounts(_) => "Use them as counts".into(),
            Suggestion::UseClassifier(_) => "Name the events by it".into(),
            Suggestion::JoinLifecycle => "Append them to the names".into(),
            Suggestion::SortByTime(_) => "Sort them by time".into(),
        };
        // Serialise the changed options, so that the name and the value are exactly those that serde accepts.
        let mut options = ReadOptions::default();
        suggestion.apply_to(&mut options);
        let fields = serde_json::json!(options);
        let mut entries = fields.as_object().into_iter().flatten();
        let (option, value) = entries
            .find_map(|(option, value)| Some((option.clone(), value.as_str()?.into())))
            .expect("a suggestion sets one option to a string");
        SuggestionView { label, option, value }
    }
}

/// Returns a phrase such as "commas" if `is_plural`, and otherwise "a comma". Other text is quoted.
pub fn describe_separator(separator: &Separator, is_plural: bool) -> String {
    match separator {
        Separator::Text(text) => quote_excerpt(if text.trim().is_empty() { text } else { text.trim() }),
        _ if is_plural => format!("{}s", String::from(separator.clone())),
        _ => format!("a {}", String::from(separator.clone())),
    }
}

fn describe_boilerplate(kind: &BoilerplateKind) -> &'static str {
    match kind {
        BoilerplateKind::CodeFence => "the code fence",
        BoilerplateKind::SeparatorDirective => "the “sep=” line",
        BoilerplateKind::LeadingComments => "the comments at the top",
        BoilerplateKind::TotalRow => "the total in the last row",
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let message = match self {
            Diagnostic::SkippedBoilerplate { kinds } => {
                format!(
                    "Skipped {}.",
                    kinds.iter().map(describe_boilerplate).collect::<Vec<_>>().join(" and ")
                )
            }
            Diagnostic::SkippedTitle { line_count } => {
                format!("Skipped {} above the header.", pluralize(*line_count, "line"))
            }
            Diagnostic::MostlyUnknownSymbols {
                unknown_count,
                symbol_count,
                unknown_example,
                known_example,
            } => format!(
                "Most symbols of this sample ({} of {}) do not occur in the first sample: it has {} where that has symbols such as {}. \
                 Check how it is read before you rely on the results.",
                format_integer(*unknown_count),
                format_integer(*symbol_count),
                quote_excerpt(unknown_example),
                quote_excerpt(known_example)
            ),
            Diagnostic::MissingStoredColumn { column } => format!(
                "The first sample was read with the column {}, which this file lacks.",
                quote_excerpt(column)
            ),
            Diagnostic::SkippedHeading { text, line_count: 1 } => {
                format!("Skipped the heading {}.", quote_excerpt(text))
            }
            Diagnostic::SkippedHeading { text, line_count } => {
                format!(
                    "Skipped a heading of {}, which begins with {}.",
                    pluralize(*line_count, "line"),
                    quote_excerpt(text)
                )
            }
            Diagnostic::SkippedComments { line_count } => {
                format!("Skipped {}.", pluralize(*line_count, "comment line"))
            }
            Diagnostic::PossibleWordList { word_count } => {
                format!("Each of the {} was read as one symbol.", pluralize(*word_count, "word"))
            }
            Diagnostic::InfixSymbol { separator } => {
                format!("The symbol {} stands between all others.", describe_separator(separator, false))
            }
            Diagnostic::UnmatchedBracket { name } => {
                format!(
                    "Symbols such as {} have an unmatched bracket. Check the separator.",
                    quote_excerpt(name)
                )
            }
            Diagnostic::SkippedSheets { names } => {
                format!("Skipped the other sheets: {}.", format_names(names))
            }
            Diagnostic::PossibleSpells => "Each symbol ends in a number, which could be a duration.".into(),
            Diagnostic::KeptGaps { value_count } => {
                format!(
                    "Read {} between other values as the symbol “NA”.",
                    pluralize(*value_count, "missing value")
                )
            }
            Diagnostic::PossibleCounts { column } => {
                format!("Ignored the whole numbers in {}.", quote_excerpt(column))
            }
            Diagnostic::IgnoredWeights { column } => {
                format!(
                    "Each row counts once, because the weights in {} are not whole numbers.",
                    quote_excerpt(column)
                )
            }
            Diagnostic::UnusedClassifier { name, keys } => {
                format!(
                    "The log declares the classifier {} ({}).",
                    quote_excerpt(name),
                    quote_excerpt(&keys.join(" + "))
                )
            }
            Diagnostic::NonstandardLifecycle => {
                "The events have lifecycle transitions, none of which is “complete”. They were ignored."
                    .into()
            }
            Diagnostic::SkippedBlankLines { line_count } => {
                format!("Skipped {}.", pluralize(*line_count, "blank line"))
            }
            Diagnostic::RemovedPadding { delimiter } => {
                format!("Ignored each “{delimiter}” at the end of a line.")
            }
            Diagnostic::RemovedSymbolData => "Ignored the data that follows “/” or “:” in a symbol.".into(),
            Diagnostic::PossibleTitle { text } => {
                format!(
                    "{} was read as a string. If it is a title or a comment, remove it.",
                    quote_excerpt(text)
                )
            }
            Diagnostic::SeparatorAsSymbol { separator } => {
                format!(
                    "Some strings contain {}, which was read as a symbol.",
                    describe_separator(separator, false)
                )
            }
            Diagnostic::SeparatorInSymbols { separator } => {
                format!("Some symbols contain {}.", describe_separator(separator, false))
            }
            Diagnostic::SimilarSymbols { first, second } => {
                format!(
                    "{} and {} are similar, but were read as different symbols.",
                    quote_excerpt(first),
                    quote_excerpt(second)
                )
            }
            Diagnostic::MixedLetterCase => "Upper-case and lower-case letters are different symbols.".into(),
            Diagnostic::AssumedCounts => "The last number of each line was read as a count.".into(),
            Diagnostic::AssumedPautomac => {
                "The rows match both PAutomaC and Abbadingo, and were read as PAutomaC.".into()
            }
            Diagnostic::PooledLabels { labels } => format!(
                "Strings with {} are pooled: {}.",
                pluralize(labels.len() as u64, "label"),
                format_label_counts(labels.iter().map(|entry| (&*entry.label, entry.string_count)))
            ),
            Diagnostic::InconsistentLabel { column } => {
                format!(
                    "{} was not used as the label, because its value varies within a case.",
                    quote_excerpt(column)
                )
            }
            Diagnostic::SingleEventCases => {
                "Every case has exactly one event. Check that the case column is correct.".into()
            }
            Diagnostic::IncompleteEvents { event_count } => format!(
                "Kept {} with a lifecycle transition other than “complete”, named by activity only.",
                pluralize(*event_count, "event")
            ),
            Diagnostic::UnsortedEvents { .. } => {
                "Some events are not in chronological order. The order of the file was kept.".into()
            }
        };
        formatter.write_str(&message)
    }
}
