//! Parses dates and times of day in the notations of logs and spreadsheets.
//!
//! Punctuation varies freely, so each text is first reduced to its fields. Their number and widths select a
//! `strptime` format, with which `jiff` parses and validates them.

use jiff::civil::Date;
use jiff::fmt::strtime;

use crate::sample::option_values::DateOrder;
use crate::sample::text::is_digits;

pub const NANOSECONDS_PER_SECOND: i128 = 1_000_000_000;
pub const NANOSECONDS_PER_DAY: i128 = 86_400 * NANOSECONDS_PER_SECOND;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
/// The year of a date that has none. It is a leap year, so that 29 February is valid.
const DEFAULT_YEAR: &str = "2000";

/// The unambiguous time zone abbreviations, with their UTC offsets in hours.
const TIME_ZONES: [(&str, i128); 10] = [
    ("CET", 1),
    ("CEST", 2),
    ("EET", 2),
    ("EEST", 3),
    ("EST", -5),
    ("EDT", -4),
    ("MST", -7),
    ("MDT", -6),
    ("PST", -8),
    ("PDT", -7),
];

/// Returns the 1-based number of the month that `word` names in English, in full or abbreviated.
pub fn find_month(word: &str) -> Option<usize> {
    let is_name = |name: &&str| {
        word.len() >= 3 && name.get(..word.len()).is_some_and(|prefix| prefix.eq_ignore_ascii_case(word))
    };
    MONTHS.iter().position(is_name).map(|index| index + 1)
}

/// Returns the nanoseconds from 1970 to the start of `date`.
pub fn convert_date(date: Date) -> i128 {
    date.duration_since(Date::constant(1970, 1, 1)).as_nanos()
}

#[derive(Clone, Copy)]
pub struct ParsedDate {
    /// The start of the day, or `None` if the fields are not a date in the requested order.
    pub start: Option<i128>,
    pub has_year: bool,
    /// The orders other than day-first in which the fields could be written.
    pub other_orders: &'static [DateOrder],
}

/// Parses a date without a time. Returns `None` if `text` does not have the fields of a date.
pub fn parse_date(text: &str, order: DateOrder) -> Option<ParsedDate> {
    use DateOrder::*;
    let (mut numbers, mut number_count, mut month_name) = ([""; 3], 0, None);
    let mut remainder = text;
    // Fields are runs of digits or of letters, so that `05JAN2024` and `5th` have several.
    while let Some(start) = remainder.find(char::is_alphanumeric) {
        let is_number = remainder.as_bytes()[start].is_ascii_digit();
        let is_field = |c: char| c.is_alphanumeric() && c.is_ascii_digit() == is_number;
        let field;
        (field, remainder) = remainder[start..]
            .split_at(remainder[start..].find(|c| !is_field(c)).unwrap_or(remainder.len() - start));
        let is_weekday = |name: &&str| field.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case(name));
        if is_number {
            *numbers.get_mut(number_count)? = field;
            number_count += 1;
        } else if find_month(field).is_some() {
            month_name = Some(&field[..3]);
        } else if !matches!(field, "at" | "st" | "nd" | "rd" | "th" | "年" | "月" | "日")
            && !WEEKDAYS.iter().any(is_weekday)
        {
            return None;
        }
    }
    let [first, second, third] = numbers;
    let (fields, other_orders): (_, &[DateOrder]) = match (month_name, numbers.map(str::len)) {
        (Some(month), [4, 0, 0]) => ([first, month, "1"], &[]),
        (Some(month), [4, 1 | 2, 0]) => ([first, month, second], &[]),
        (Some(month), [1 | 2, 0, 0]) => (["", month, first], &[]),
        (Some(month), [1 | 2, 2 | 4, 0]) => ([second, month, first], &[]),
        (None, [8, 0, 0]) => ([&first[..4], &first[4..6], &first[6..]], &[]),
        (None, [4, 1 | 2, 1 | 2]) => ([first, second, third], &[]),
        (None, [4, 2, 0]) if text.contains(['-', '/']) => ([first, second, "1"], &[]),
        (None, [2, 2, 0]) if order == DayFirst => (["", second, first], &[MonthFirst]),
        (None, [2, 2, 0]) => (["", first, second], &[MonthFirst]),
        (None, [1 | 2, 1 | 2, year_length @ (2 | 4)]) => {
            let could_begin_with_year = year_length == 2 && first.len() == 2 && second.len() == 2;
            let fields = match order {
                YearFirst if year_length == 2 => [first, second, third],
                MonthFirst => [third, first, second],
                _ => [third, second, first],
            };
            // A date with full stops is conventionally not month-first.
            let other_orders: &[DateOrder] = match (text.contains('.'), could_begin_with_year) {
                (false, false) => &[MonthFirst],
                (false, true) => &[MonthFirst, YearFirst],
                (true, false) => &[],
                (true, true) => &[YearFirst],
            };
            (fields, other_orders)
        }
        _ => return None,
    };
    let [year, month, day] = fields;
    let format = match (year.len(), month_name.is_some()) {
        (2, false) => "%y %m %d",
        (2, true) => "%y %b %d",
        (_, false) => "%Y %m %d",
        (_, true) => "%Y %b %d",
    };
    let normalized_date = [if year.is_empty() { DEFAULT_YEAR } else { year }, month, day].join(" ");
    let date = strtime::parse(format, normalized_date).and_then(|fields| fields.to_date());
    Some(ParsedDate {
        start: date.ok().filter(|_| year.len() != 1).map(convert_date),
        has_year: !year.is_empty(),
        other_orders,
    })
}

/// Returns the offset at which the time of day begins in `text`, which may begin with a date.
pub fn find_time_of_day(text: &str) -> Option<usize> {
    let find_start = |end: usize| {
        let digit_count = text[..end].bytes().rev().take_while(u8::is_ascii_digit).count();
        (1..=2).contains(&digit_count).then(|| end - digit_count)
    };
    // The Common Log Format also has a colon after the four-digit year.
    let colon_start =
        text.bytes().enumerate().filter(|&(_, byte)| byte == b':').find_map(|(offset, _)| find_start(offset));
    colon_start.or_else(|| {
        // `10.06` and `10h06` are times only after a date with a year, because `10.06` alone is a number.
        let mut starts = text.match_indices(['.', 'h']).filter_map(|(offset, _)| find_start(offset));
        starts.find(|&start| {
            start >= 9
                && text[..start].ends_with([' ', ':', 'T', '_', '-'])
                && text[..start].matches(['.', '/', '-']).count() >= 2
        })
    })
}

/// Returns the time since midnight UTC, and the year if one follows the time, as in the output of `date`.
pub fn parse_time_of_day(text: &str) -> Option<(i128, &str)> {
    let length = text
        .bytes()
        .position(|byte| !byte.is_ascii_digit() && !b":.,h".contains(&byte))
        .unwrap_or(text.len());
    let (clock, suffix) = text.split_at(length);
    let (mut buffer, mut field_count) = ([0; 18], 1);
    // Nine digits after the seconds are the most that a time can have.
    let buffer = &mut buffer[..clock.len().min(if clock.find([':', '.']) == Some(1) { 17 } else { 18 })];
    for (target, byte) in buffer.iter_mut().zip(clock.bytes()) {
        field_count += usize::from(!byte.is_ascii_digit());
        *target = if byte.is_ascii_digit() {
            byte
        } else if field_count <= 3 {
            b':'
        } else {
            b'.'
        };
    }
    // ISO 8601 allows 24:00 for the end of a day.
    let mut nanoseconds = 0;
    if buffer.starts_with(b"24:") {
        (buffer[0], buffer[1], nanoseconds) = (b'0', b'0', NANOSECONDS_PER_DAY);
    }
    let time = strtime::parse(if field_count == 2 { "%H:%M" } else { "%H:%M:%S%.f" }, &*buffer)
        .ok()?
        .to_time()
        .ok()?;
    nanoseconds += time.duration_since(jiff::civil::Time::MIN).as_nanos();
    let (half_day, mut year) = (NANOSECONDS_PER_DAY / 2, "");
    for word in suffix.split_whitespace() {
        let is_any_of = |names: [&str; 2]| names.iter().any(|name| word.eq_ignore_ascii_case(name));
        match word.trim_start_matches("UTC").trim_start_matches("GMT") {
            "" | "Z" | "z" | "Uhr" => {}
            _ if is_any_of(["am", "a.m."]) => nanoseconds %= half_day,
            _ if is_any_of(["pm", "p.m."]) => nanoseconds = nanoseconds % half_day + half_day,
            digits if digits.len() == 4 && is_digits(digits) => year = digits,
            zone => nanoseconds -= parse_utc_offset(zone)? * 60 * NANOSECONDS_PER_SECOND,
        }
    }
    Some((nanoseconds, year))
}

/// Returns the UTC offset in minutes of a zone abbreviation, or of an offset such as +01:00, -0530 or +2.
fn parse_utc_offset(zone: &str) -> Option<i128> {
    if let Some((_, hours)) = TIME_ZONES.iter().find(|(name, _)| *name == zone) {
        return Some(hours * 60);
    }
    let sign = [("+", 1), ("-", -1)].into_iter().find(|(sign, _)| zone.starts_with(sign))?.1;
    let digits = zone[1..].split('[').next()?.replace(':', "");
    let value = i128::from(digits.parse::<u16>().ok()?);
    Some(sign * if digits.len() <= 2 { value * 60 } else { value / 100 * 60 + value % 100 })
}
