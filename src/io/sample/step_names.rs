//! Finds the columns whose names form a series, such as `t1`…`t9`, `2001`…`2010` or `Jul.93`…`Jun.99`.

use rustc_hash::FxHashMap;

use crate::io::sample::calendar::find_month;
use crate::io::sample::timestamp::is_date;
use crate::io::sample::value_patterns::{compute_shape, has_digit};
use crate::sample::vocabulary::Vocabulary;

/// Returns the shape that `name` shares with the other names of its series, and whether it names a calendar period.
fn compute_series_key(name: &str) -> Option<(String, bool)> {
    let mut words = name.split(|c: char| !c.is_alphabetic());
    if let Some(month) = words.find(|word| find_month(word).is_some()) {
        return Some((compute_shape(&name.replacen(month, "0", 1)), true));
    }
    has_digit(name).then(|| (compute_shape(name), is_date(name)))
}

fn parse_numbers(name: &str) -> Vec<u64> {
    name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// Returns the indices of each series of at least two distinct names, from the first time step to the last. A
/// series whose numbers decrease is returned in both directions.
pub fn find_step_groups(header: &[String]) -> Vec<Vec<usize>> {
    let (mut groups, mut group_indices) = (Vec::<(Vec<usize>, bool)>::new(), FxHashMap::default());
    for (column, name) in header.iter().enumerate().filter(|(_, name)| name.len() <= 60) {
        let Some((key, is_calendar)) = compute_series_key(name) else { continue };
        let index = *group_indices.entry(key).or_insert(groups.len());
        groups.resize(groups.len().max(index + 1), (Vec::new(), is_calendar));
        groups[index].0.push(column);
    }
    let is_series = |columns: &Vec<usize>| {
        columns.len() >= 2
            && columns.iter().map(|&column| &header[column]).collect::<Vocabulary<_>>().is_unique()
    };
    let order_group =
        |(columns, is_calendar)| if is_calendar { vec![columns] } else { list_orders(header, columns) };
    groups.into_iter().filter(|(columns, _)| is_series(columns)).flat_map(order_group).collect()
}

/// Returns the plausible orders of the time steps in `columns`, which a program may have sorted or moved.
fn list_orders(header: &[String], columns: Vec<usize>) -> Vec<Vec<usize>> {
    let numbers: Vec<Vec<u64>> = columns.iter().map(|&column| parse_numbers(&header[column])).collect();
    let varying_count = (0..numbers[0].len())
        .filter(|&index| numbers.iter().any(|other| other.get(index) != numbers[0].get(index)))
        .count();
    let descents: Vec<&[Vec<u64>]> = numbers.windows(2).filter(|pair| pair[0] > pair[1]).collect();
    let is_new_century =
        matches!(descents[..], [[before, after]] if before.contains(&99) && after.contains(&0));
    let is_descending = descents.len() + 1 == columns.len();
    // `t-3`, `t-2`, `t-1` count the steps before an event.
    let is_countdown = is_descending && header[columns[0]].contains('-');
    if descents.is_empty() || varying_count != 1 || is_new_century || is_countdown {
        return vec![columns];
    }
    let mut sorted_columns = columns.clone();
    sorted_columns.sort_by_cached_key(|&column| parse_numbers(&header[column]));
    let are_numbers_years = numbers[0].iter().any(|number| (1800..2200).contains(number));
    if is_descending && !are_numbers_years { vec![sorted_columns, columns] } else { vec![sorted_columns] }
}
