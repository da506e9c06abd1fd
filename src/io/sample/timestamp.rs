//! Parses event timestamps: numbers, or dates in the notations of logs and spreadsheets.
//!
//! Timestamps are only compared with others from the same column, so only their order matters.

use jiff::civil::Time;
use jiff::fmt::temporal::Pieces;

use crate::Result;
use crate::error::read::ReadErrorKind;
use crate::io::sample::calendar::{
    NANOSECONDS_PER_DAY, NANOSECONDS_PER_SECOND, ParsedDate, convert_date, find_month, find_time_of_day,
    parse_date, parse_time_of_day,
};
use crate::sample::option_values::DateOrder;
use crate::sample::text::is_digits;

/// Nanoseconds since 1970 or since midnight, or a plain number multiplied by 10⁹.
pub type Timestamp = i128;

/// A date or a day number is multiplied by this factor before a time that is a plain number is added to it.
const DATE_SCALE: Timestamp = 1_000_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum TimestampKind {
    Number,
    TimeOfDay,
    /// A month and a day, with or without a time of day.
    DateWithoutYear,
    Date,
    DateTime,
}

impl TimestampKind {
    /// Returns the kind of a column that has both kinds, or `None` if they are not comparable.
    pub fn unify(self, other: TimestampKind) -> Option<TimestampKind> {
        use TimestampKind::*;
        match (self, other) {
            (Date, DateTime) | (DateTime, Date) => Some(DateTime),
            _ => (self == other).then_some(self),
        }
    }

    /// The interval after which timestamps of this kind repeat.
    pub fn period(self) -> Option<Timestamp> {
        match self {
            TimestampKind::TimeOfDay => Some(NANOSECONDS_PER_DAY),
            TimestampKind::DateWithoutYear => Some(366 * NANOSECONDS_PER_DAY),
            _ => None,
        }
    }
}

/// Parses the timestamps of one column, which must all be of the same kind.
pub struct TimestampParser<'a> {
    /// The name of the column, for error messages.
    column: &'a str,
    date_order: DateOrder,
    /// The kind of the timestamps so far.
    pub kind: Option<TimestampKind>,
    /// The first text whose value depended on the date order, and the orders that it allows besides day-first.
    pub first_ambiguous: Option<(String, &'static [DateOrder])>,
    /// The most recent date, because consecutive events usually share theirs.
    last_date: (String, Option<ParsedDate>),
}

/// Returns the kind of `text`, if it is a timestamp in any date order.
pub fn detect_timestamp_kind(text: &str) -> Option<TimestampKind> {
    if text.len() > 60 || !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let orders = [DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst];
    let (kind, _) = orders.into_iter().find_map(|order| TimestampParser::new("", order).parse_any(text))?;
    // `10-12` and `1.2.10` are more likely to be a range and a version.
    let is_too_short =
        text.len() < if text.contains('/') { 6 } else { 7 } && !text.contains(char::is_alphabetic);
    (!is_too_short || matches!(kind, TimestampKind::Number | TimestampKind::TimeOfDay)).then_some(kind)
}

/// Whether `text` is a valid date with a year, with or without a time, in any date order.
pub fn is_date(text: &str) -> bool {
    text.len() >= 8
        && matches!(detect_timestamp_kind(text), Some(TimestampKind::Date | TimestampKind::DateTime))
}

impl<'a> TimestampParser<'a> {
    pub fn new(column: &'a str, date_order: DateOrder) -> Self {
        TimestampParser {
            column,
            date_order,
            kind: None,
            first_ambiguous: None,
            last_date: (String::new(), None),
        }
    }

    /// Parses `text`. If it has no date, `date_parts` are its date, or some of its year, month and day.
    #[inline]
    pub fn parse(&mut self, date_parts: &[&str], text: &str) -> Result<Timestamp> {
        let parsed_timestamp = match self.parse_any(text) {
            Some((kind @ (TimestampKind::TimeOfDay | TimestampKind::Number), time))
                if !date_parts.is_empty() =>
            {
                self.parse_date_parts(date_parts).and_then(|(date_kind, date)| match kind {
                    TimestampKind::TimeOfDay => Some((date_kind, date + time)),
                    _ => Some((TimestampKind::Number, date.checked_mul(DATE_SCALE)?.checked_add(time)?)),
                })
            }
            parsed_timestamp => parsed_timestamp,
        };
        let format_text =
            || date_parts.iter().chain([&text]).copied().collect::<Vec<_>>().join(" ").trim().into();
        let Some((kind, timestamp)) = parsed_timestamp else {
            return Err(
                ReadErrorKind::InvalidTimestamp { text: format_text(), column: self.column.into() }.into()
            );
        };
        let kind = self.kind.unwrap_or(kind).unify(kind);
        self.kind = Some(kind.ok_or_else(|| ReadErrorKind::MixedTimestampTypes {
            text: format_text(),
            column: self.column.into(),
        })?);
        Ok(timestamp)
    }

    fn parse_date_parts(&mut self, parts: &[&str]) -> Option<(TimestampKind, Timestamp)> {
        if let [text] = parts
            && !is_digits(text)
            && find_month(text).is_none()
        {
            // A spreadsheet may add a time of day to the date, which the time column supersedes.
            let text =
                find_time_of_day(text).map_or(*text, |offset| text[..offset].trim_end_matches(['T', ' ']));
            return self.parse_date(text, TimestampKind::Date);
        }
        // Each part is a digit in base 32, which preserves the order of dates.
        let has_named_month = parts.iter().any(|part| find_month(part).is_some());
        let day_number = parts.iter().try_fold(0, |sum: Timestamp, part| {
            let number = find_month(part)
                .map(|month| month as u64)
                .or_else(|| part.parse::<u32>().ok().map(u64::from))?;
            Some(sum * 32 + Timestamp::from(number))
        })?;
        let has_year = parts[0].len() == 4 && is_digits(parts[0]);
        let is_cyclic = !has_year && (has_named_month || parts.len() == 2);
        Some((
            if is_cyclic { TimestampKind::DateWithoutYear } else { TimestampKind::Date },
            day_number * NANOSECONDS_PER_DAY,
        ))
    }

    /// Records `text` as ambiguous, and returns whether the date order is day-first.
    fn resolve_ambiguity(&mut self, text: &str) -> bool {
        self.first_ambiguous.get_or_insert_with(|| (text.into(), &[DateOrder::MonthFirst]));
        self.date_order == DateOrder::DayFirst
    }

    #[inline]
    fn parse_any(&mut self, text: &str) -> Option<(TimestampKind, Timestamp)> {
        let bytes = text.as_bytes();
        let is_iso =
            (bytes.get(4) == Some(&b'-') && bytes.get(7) == Some(&b'-')) || bytes.get(8) == Some(&b'T');
        if is_iso && let Ok(pieces) = Pieces::parse(text) {
            let time = pieces.time().map(|time| time.duration_since(Time::MIN).as_nanos());
            let offset = pieces.to_numeric_offset().map_or(0, |offset| Timestamp::from(offset.seconds()));
            let kind = if time.is_some() { TimestampKind::DateTime } else { TimestampKind::Date };
            return Some((
                kind,
                convert_date(pieces.date()) + time.unwrap_or(0) - offset * NANOSECONDS_PER_SECOND,
            ));
        }
        if let Ok(integer) = text.parse::<i64>() {
            return Some((TimestampKind::Number, Timestamp::from(integer) * NANOSECONDS_PER_SECOND));
        }
        let Some(time_offset) = find_time_of_day(text) else {
            let number = self.parse_number(text).map(|number| (TimestampKind::Number, number));
            return number.or_else(|| self.parse_date(text, TimestampKind::Date));
        };
        let (time, year) = parse_time_of_day(&text[time_offset..])?;
        let (kind, date) = match (text[..time_offset].trim_end_matches(['T', ' ', ',', ':', '-', '_']), year)
        {
            ("", "") => (TimestampKind::TimeOfDay, 0),
            (date, "") => self.parse_date(date, TimestampKind::DateTime)?,
            (date, year) => self.parse_date(&format!("{date} {year}"), TimestampKind::DateTime)?,
        };
        Some((kind, date + time))
    }

    /// Parses a date without a time. Its kind is `kind` if it has a year.
    fn parse_date(&mut self, text: &str, kind: TimestampKind) -> Option<(TimestampKind, Timestamp)> {
        if self.last_date.0 != text {
            text.clone_into(&mut self.last_date.0);
            self.last_date.1 = parse_date(text, self.date_order);
        }
        let ParsedDate { start, has_year, other_orders } = self.last_date.1?;
        if !other_orders.is_empty() && self.first_ambiguous.is_none() {
            self.first_ambiguous = Some((text.into(), other_orders));
        }
        Some((if has_year { kind } else { TimestampKind::DateWithoutYear }, start?))
    }

    /// Parses a number that may have a decimal comma or thousands separators.
    fn parse_number(&mut self, text: &str) -> Option<Timestamp> {
        let is_thousands_separator = |separator: char| {
            let decimal_point = if separator == ',' { '.' } else { ',' };
            let integer_part = text.trim_start_matches('-').split(decimal_point).next().unwrap_or_default();
            let mut groups = integer_part.split(separator);
            groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))
                && integer_part.contains(separator)
                && groups.all(|group| group.len() == 3)
        };
        let has_decimal_comma = match (text.matches(',').count(), text.matches('.').count()) {
            (0, 0 | 1) => false,
            (1, 0) => !is_thousands_separator(',') || self.resolve_ambiguity(text),
            _ if is_thousands_separator(',') => false,
            _ if is_thousands_separator('.') => true,
            _ => return None,
        };
        // Without its space, a compact timestamp such as `20240131 0930` or `240131 093000` sorts correctly as a number.
        let ignores_spaces =
            text.contains(' ') && (is_thousands_separator(' ') || matches!(text.find(' '), Some(6 | 8)));
        let is_ignored = |c: char| {
            matches!(c, '\'' | '’' | '\u{a0}' | '\u{202f}')
                || c == if has_decimal_comma { '.' } else { ',' }
                || (ignores_spaces && c == ' ')
        };
        let normalized_text: String =
            text.chars().filter(|&c| !is_ignored(c)).map(|c| if c == ',' { '.' } else { c }).collect();
        // Try integer arithmetic first, because a Unix time with nanoseconds has more digits than an f64.
        let (integer_part, fraction) = normalized_text.split_once('.').unwrap_or((&normalized_text, "0"));
        if let (Ok(seconds), Some(nanoseconds)) = (integer_part.parse::<u64>(), parse_nanoseconds(fraction)) {
            return Some(Timestamp::from(seconds) * NANOSECONDS_PER_SECOND + Timestamp::from(nanoseconds));
        }
        let value = normalized_text.parse::<f64>().ok().filter(|value| value.abs() < 1e27)?;
        Some((value * 1e9).round() as Timestamp)
    }
}

/// Converts the digits after a decimal point to nanoseconds. Digits after the ninth are ignored.
fn parse_nanoseconds(fraction: &str) -> Option<i32> {
    let digits = fraction.bytes().chain(std::iter::repeat(b'0')).take(9);
    is_digits(fraction).then(|| digits.fold(0, |value, digit| value * 10 + i32::from(digit - b'0')))
}
