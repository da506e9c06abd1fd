//! Selects the columns that order the events of a case: a timestamp, a separate date, and a step number.

use rustc_hash::FxHashMap;

use crate::io::sample::calendar::find_month;
use crate::io::sample::column_roles::{find_listed, is_listed};
use crate::io::sample::integer::try_parse_count;
use crate::io::sample::table_profile::TableProfile;
use crate::io::sample::timestamp::TimestampKind;
use crate::sample::text::is_digits;
use crate::sample::vocabulary::Vocabulary;

/// Parts of names that indicate when an event happened.
const TIME_WORDS: [&str; 22] = [
    "time", "date", "day", "when", "created", "occurred", "logged", "recorded", "start", "begin", "end",
    "complete", "finish", "stamp", "epoch", "onset", "clock", "datum", "zeit", "fecha", "heure", "hora",
];
/// Parts of names that indicate a duration, or a date on which something else happens.
const OTHER_TIME_WORDS: [&str; 16] = [
    "duration", "spent", "wait", "latency", "response", "reaction", "taken", "length", "due", "deadline",
    "birth", "expir", "planned", "target", "dauer", "variant",
];
/// Names of columns that number the events of a case.
const STEP_NAMES: &str = "step stepnumber stepno stepnum stepindex stepid order eventorder sortorder seq seqno seqnum seqnr \
                          sequence sequencenumber sequenceno eventindex eventnumber eventno eventnr eventseq timestep t tick \
                          turn trial wave frame";
/// Names of numeric columns that often order events, but may also describe them.
const POSSIBLE_STEP_NAMES: &str = "position pos index idx rank no nr num number round period week month year age visit offset \
                                   elapsed ms seconds hour";
const STEP_WORDS: [&str; 5] = ["step", "order", "seq", "index", "position"];

/// Whether the normalised name `key` suggests a time or a step number.
pub fn has_time_name(key: &str) -> bool {
    (TIME_WORDS.iter().any(|word| key.contains(word)) && !key.contains("gender"))
        || (key != "order" && is_listed(key, STEP_NAMES))
        || is_listed(key, "month year week")
}

#[derive(Default)]
pub struct TimeColumns {
    /// The column that orders the events. Without one, they keep the order of the file.
    pub time: Option<usize>,
    /// The column of the date, or the columns of its year, month and day, if `time` does not include it.
    pub date_parts: Vec<usize>,
    /// A column of step numbers, which orders events that have the same time.
    pub step: Option<usize>,
    /// Whether `time` may not order the events, so that a sort that contradicts the file needs confirmation.
    pub is_uncertain: bool,
}

struct Detector<'a> {
    profile: &'a TableProfile,
    /// The profiled rows of each case.
    cases: Vec<Vec<usize>>,
    /// The columns that have no other role, and whose names do not exclude them.
    columns: Vec<usize>,
}

impl TimeColumns {
    /// `explicit_time` is `None` if the time column is to be detected, and `Some(None)` if it is disabled.
    pub fn resolve(
        profile: &TableProfile,
        explicit_time: Option<Option<usize>>,
        case: Option<usize>,
        assigned: &[usize],
    ) -> Self {
        let detector = Detector::new(profile, case, assigned);
        let named_time = profile.roles.time.filter(|column| !assigned.contains(column));
        let step = detector.find_step();
        let (time, is_uncertain) = match (explicit_time, named_time) {
            (Some(None), _) => return TimeColumns::default(),
            (Some(Some(column)), _) => (column, false),
            (None, Some(column)) => (detector.prefer_time_of_day(column), false),
            (None, None) => match detector.find_timestamp().or(step).or_else(|| detector.find_number()) {
                Some((column, is_uncertain)) => (detector.prefer_time_of_day(column), is_uncertain),
                None => return TimeColumns::default(),
            },
        };
        let step =
            step.filter(|&(column, is_uncertain)| column != time && !is_uncertain).map(|(column, _)| column);
        let is_step = is_listed(&profile.keys[time], STEP_NAMES);
        let date_parts =
            if is_step && explicit_time.is_some() { Vec::new() } else { detector.find_date_parts(time) };
        TimeColumns { time: Some(time), date_parts, step, is_uncertain }
    }
}

impl<'a> Detector<'a> {
    fn new(profile: &'a TableProfile, case: Option<usize>, assigned: &[usize]) -> Self {
        let mut cases: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        let case_ids = case.map(|column| &profile.columns[column].values);
        for row in 0..profile.columns[0].values.len() {
            cases.entry(case_ids.map_or("", |ids| &ids[row])).or_default().push(row);
        }
        let is_available = |column: &usize| {
            !assigned.contains(column)
                && 4 * profile.columns[*column].iter().count()
                    >= 3 * profile.columns[*column].values.len().max(1)
                && !OTHER_TIME_WORDS.iter().any(|word| profile.keys[*column].contains(word))
        };
        let columns = (0..profile.columns.len()).filter(is_available).collect();
        Detector { profile, cases: cases.into_values().filter(|rows| rows.len() > 1).collect(), columns }
    }

    fn key(&self, column: usize) -> &str {
        &self.profile.keys[column]
    }

    fn kind(&self, column: usize) -> Option<TimestampKind> {
        self.profile.columns[column].timestamp_kind()
    }

    fn is_date(&self, column: usize) -> bool {
        matches!(
            self.kind(column),
            Some(TimestampKind::Date | TimestampKind::DateTime | TimestampKind::DateWithoutYear)
        )
    }

    /// Whether the column varies within a case. It may do so if no profiled case has two events.
    fn varies_within_cases(&self, column: usize) -> bool {
        let values = &self.profile.columns[column].values;
        self.cases.is_empty()
            || self.cases.iter().any(|rows| rows.iter().any(|&row| values[row] != values[rows[0]]))
    }

    /// Finds a column of dates or times by its values, and returns whether it is uncertain.
    fn find_timestamp(&self) -> Option<(usize, bool)> {
        let columns = self.columns.iter().copied().filter(|&column| self.varies_within_cases(column));
        let columns: Vec<usize> = columns
            .filter(|&column| self.kind(column).is_some_and(|kind| kind != TimestampKind::Number))
            .collect();
        let column = columns
            .iter()
            .copied()
            .min_by_key(|&column| (!self.is_date(column), !has_time_name(self.key(column))))?;
        let is_only_date =
            self.is_date(column) && columns.iter().filter(|&&other| self.is_date(other)).count() == 1;
        Some((column, !is_only_date && !has_time_name(self.key(column))))
    }

    /// Finds a column of step numbers, and returns whether it is uncertain.
    fn find_step(&self) -> Option<(usize, bool)> {
        let mut candidates = self.columns.iter().copied().filter_map(|column| {
            let (key, values) = (self.key(column), &self.profile.columns[column]);
            if !values.most(|value| try_parse_count(value).is_some()) || !self.varies_within_cases(column) {
                return None;
            }
            let parse_case = |rows: &Vec<usize>| {
                rows.iter()
                    .filter_map(|&row| try_parse_count(&values.values[row]))
                    .collect::<Vocabulary<u64>>()
            };
            let cases: Vec<Vocabulary<u64>> = self.cases.iter().map(parse_case).collect();
            let is_numbered = |steps: &&Vocabulary<u64>| {
                steps.iter().min().is_some_and(|first| {
                    first <= 1 && steps.iter().all(|step| step - first < steps.total_count() as u64)
                })
            };
            let are_distinct = cases.iter().all(Vocabulary::is_unique);
            let is_permutation = are_distinct
                && !cases.is_empty()
                && 5 * cases.iter().filter(is_numbered).count() >= 4 * cases.len();
            let has_step_word =
                is_listed(key, POSSIBLE_STEP_NAMES) || STEP_WORDS.iter().any(|word| key.contains(word));
            if (is_listed(key, STEP_NAMES) && are_distinct)
                || (is_permutation && (has_step_word || cases.len() >= 10))
            {
                Some((column, false))
            } else {
                // A column without a name contains the row numbers from before a sort.
                (is_listed(key, STEP_NAMES) || (is_permutation && !key.is_empty())).then_some((column, true))
            }
        });
        let first = candidates.next()?;
        Some(if first.1 {
            candidates.find(|(_, is_uncertain)| !is_uncertain).unwrap_or(first)
        } else {
            first
        })
    }

    /// Finds a numeric column whose name suggests a time, and returns whether it is uncertain.
    fn find_number(&self) -> Option<(usize, bool)> {
        let is_candidate = |&column: &usize| {
            let key = self.key(column);
            (has_time_name(key) || is_listed(key, POSSIBLE_STEP_NAMES) || key.ends_with("ts"))
                && self.kind(column) == Some(TimestampKind::Number)
                && self.varies_within_cases(column)
        };
        let calendar_column = find_listed(&self.profile.keys, "hour day month").find(is_candidate);
        let column = calendar_column
            .filter(|column| self.columns.contains(column))
            .or_else(|| self.columns.iter().copied().find(is_candidate))?;
        // Unix times and dates such as 20240131 have at least eight digits.
        let is_timestamp = self.profile.columns[column]
            .all(|value| value.bytes().take_while(u8::is_ascii_digit).count() >= 8);
        let is_calendar =
            is_listed(self.key(column), "year day week") || self.find_calendar_parts(column).len() > 1;
        Some((column, !is_timestamp && !is_calendar))
    }

    /// Returns the column with the time of day if `column` has only dates, and otherwise `column`.
    fn prefer_time_of_day(&self, column: usize) -> usize {
        let is_date_only = self.kind(column) == Some(TimestampKind::Date);
        let times = self
            .columns
            .iter()
            .copied()
            .filter(|&other| is_date_only && self.kind(other) == Some(TimestampKind::TimeOfDay));
        times.min_by_key(|&other| self.rank_pair(column, other)).unwrap_or(column)
    }

    /// Ranks a date column and a time column. `Start Date` belongs to `Start Time`, and otherwise to its neighbour.
    fn rank_pair(&self, date: usize, time: usize) -> (bool, bool, usize) {
        (
            self.key(date).replace("date", "time") != self.key(time),
            self.key(date) != "date",
            date.abs_diff(time),
        )
    }

    /// Returns the columns of the year, the month and the day that are more significant than `time`.
    fn find_calendar_parts(&self, time: usize) -> Vec<usize> {
        let is_number =
            |column: &usize| self.columns.contains(column) && self.profile.columns[*column].all(is_digits);
        let named_month = self
            .columns
            .iter()
            .copied()
            .find(|&column| self.profile.columns[column].all(|value| find_month(value).is_some()));
        let parts = [
            find_listed(&self.profile.keys, "year").find(is_number),
            named_month.or_else(|| find_listed(&self.profile.keys, "month").find(is_number)),
            find_listed(&self.profile.keys, "day dayofmonth date").find(is_number),
        ];
        parts.into_iter().flatten().take_while(|&column| column != time).collect()
    }

    fn find_date_parts(&self, time: usize) -> Vec<usize> {
        let is_number = match self.kind(time) {
            Some(TimestampKind::TimeOfDay) => false,
            Some(TimestampKind::Number) => true,
            _ => return Vec::new(),
        };
        let is_date = |&column: &usize| {
            let has_name =
                self.key(column) == "date" || self.key(column).replace("date", "time") == self.key(time);
            let is_compact =
                has_name && self.profile.columns[column].all(|value| is_digits(value) && value.len() >= 5);
            column != time
                && (is_compact
                    || (self.is_date(column) && (has_name || !is_number || has_time_name(self.key(column)))))
        };
        let date = self
            .columns
            .iter()
            .copied()
            .filter(is_date)
            .min_by_key(|&date| (!self.varies_within_cases(date), self.rank_pair(date, time)));
        // A column called "date" with empty cells is still the date, so that the reader reports those cells.
        let named_date =
            || find_listed(&self.profile.keys, "date").find(|&column| column != time && self.is_date(column));
        date.or_else(named_date).map_or_else(|| self.find_calendar_parts(time), |date| vec![date])
    }
}
