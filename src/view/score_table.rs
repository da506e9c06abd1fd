//! The table of scores in the app: sorting, filtering, and rows that are shortened to fit their column.

use serde::{Deserialize, Serialize};

use crate::evaluation::scores::{RowScore, Scores};
use crate::inference::prediction::{EventKind, STOP_NAME};
use crate::view::histogram::build_histogram;
use crate::view::score_search::RowSearch;

/// The histogram clamps anomaly scores to this multiple of the threshold.
const MAX_THRESHOLD_MULTIPLE: f64 = 4.0;

/// The column by which the table is sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum SortKey {
    Row,
    Length,
    Probability,
    Bits,
    Anomaly,
}

/// The filter and the sort order of the table.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ScoreTableQuery {
    pub key: SortKey,
    pub descending: bool,
    pub flagged_only: bool,
    /// Selects the rows with this number, sequence of symbols, or text in a column, ignoring case.
    pub search: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ScoreTableRow {
    /// The index of the row in the sample, counted from 0.
    pub row_index: u32,
    pub id: Option<String>,
    pub label: Option<String>,
    pub count: f64,
    /// The number of symbols in the string.
    pub length: u32,
    pub score: RowScore,
    /// The index in the string of the first of `events`.
    pub first_event_index: u32,
    /// The events to display. For a long string, these are the events around the least probable one.
    pub events: Vec<ScoreTableEvent>,
    /// Whether the string continues after `events`.
    pub has_more_events: bool,
    /// The index in the string of the least probable event.
    pub least_probable_index: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct ScoreTableEvent {
    pub kind: EventKind,
    pub name: String,
    /// The surprisal of the event.
    pub bits: f64,
}

impl Scores {
    /// Returns the indices of the rows that match `query`, in its sort order. Ties keep the order of the sample.
    pub(crate) fn select_rows(&self, query: &ScoreTableQuery) -> Vec<u32> {
        let (sample, search) = (self.sample(), RowSearch::new(self.sample(), &query.search));
        let get_sort_value = |index: usize, score: &RowScore| match query.key {
            SortKey::Row => index as f64,
            SortKey::Length => sample.rows.string(index).len() as f64,
            SortKey::Probability => score.log2_probability,
            SortKey::Bits => score.bits_per_symbol,
            SortKey::Anomaly => score.anomaly_score,
        };
        let sign = if query.descending { -1.0 } else { 1.0 };
        let rows = self.rows().iter().enumerate();
        let mut selected_rows: Vec<(f64, u32)> = rows
            .filter(|&(index, score)| (score.anomaly || !query.flagged_only) && search.matches_row(index))
            .map(|(index, score)| (sign * get_sort_value(index, score), index as u32))
            .collect();
        selected_rows.sort_by(|left, right| left.0.total_cmp(&right.0));
        // The row whose number was typed comes first, because a number is often also a symbol.
        selected_rows.sort_by_key(|&(_, index)| search.row_index != Some(index as usize));
        selected_rows.into_iter().map(|(_, index)| index).collect()
    }

    /// Returns a row with as many events as fit in approximately `max_width` characters.
    pub(crate) fn build_table_row(&self, row_index: usize, max_width: usize) -> ScoreTableRow {
        let (sample, probabilities) = (self.sample(), self.event_probabilities(row_index));
        let (string, event_count) = (sample.rows.string(row_index), probabilities.len());
        let least_probable_index = self.find_least_probable_index(row_index);
        let get_name =
            |index: usize| string.get(index).map_or(STOP_NAME, |&symbol| sample.alphabet.name(symbol));
        // Counts the leading `indices` whose events fit in `max_width`. Each event has one character of padding, and
        // the stop is displayed as one character.
        let count_fitting_events = |indices: &mut dyn Iterator<Item = usize>, max_width: usize| {
            let mut total_width = 0;
            let is_within_width = |&index: &usize| {
                total_width += 1 + if index < string.len() { get_name(index).chars().count() } else { 1 };
                total_width <= max_width
            };
            indices.take_while(is_within_width).count()
        };
        // Show the least probable event and up to a quarter of the width after it. Fill the remaining width with the
        // preceding events, and then with further following events.
        let focus_index = least_probable_index.unwrap_or(0);
        let following_count = count_fitting_events(&mut (focus_index..event_count), max_width / 4).max(1);
        let min_end_index = (focus_index + following_count).min(event_count);
        let start_index =
            (min_end_index - count_fitting_events(&mut (0..min_end_index).rev(), max_width)).min(focus_index);
        let end_index = (start_index + count_fitting_events(&mut (start_index..event_count), max_width))
            .max(min_end_index);
        let symbol_kinds = self
            .iter_unknown_flags(row_index)
            .map(|is_unknown| if is_unknown { EventKind::Unknown } else { EventKind::Symbol });
        let kinds = symbol_kinds.chain([EventKind::Stop]).skip(start_index);
        let events = (start_index..end_index).zip(kinds).map(|(index, kind)| ScoreTableEvent {
            kind,
            name: get_name(index).into(),
            bits: 0.0 - libm::log2(probabilities[index]),
        });
        ScoreTableRow {
            row_index: row_index as u32,
            id: sample.id_column().map(|column| column.values[row_index].clone()),
            label: sample.label_column().map(|column| column.values[row_index].clone()),
            count: sample.rows.count(row_index) as f64,
            length: string.len() as u32,
            score: self.rows()[row_index],
            first_event_index: start_index as u32,
            events: events.collect(),
            has_more_events: end_index < event_count,
            least_probable_index: least_probable_index.map(|index| index as u32),
        }
    }

    /// Returns the histogram of the anomaly scores. Its last bin includes all scores that are far above the threshold.
    pub(crate) fn build_anomaly_histogram(&self) -> Vec<(f64, f64)> {
        let max_score = MAX_THRESHOLD_MULTIPLE * self.threshold().score.max(1.0);
        let rows = self.rows().iter().zip(self.sample().rows.iter());
        let clamped_scores =
            rows.map(|(score, (_, count))| (score.anomaly_score.min(max_score), count as f64));
        build_histogram(&clamped_scores.collect::<Vec<_>>())
    }
}
