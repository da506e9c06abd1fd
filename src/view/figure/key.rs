//! The caption and the key of a figure, which describe only what the figure contains.

use crate::formatting::{format_integer, pluralize};
use crate::view::figure::labels::Labeller;
use crate::view::figure::types::{Figure, KeyEntry, KeyIcon, NameStyle};

pub fn format_caption(figure: &Figure, total_edge_count: usize, visible_edge_count: usize) -> String {
    let states = pluralize(figure.total_state_count as u64, "state");
    // Rounding down never overstates the coverage.
    let per_mille = (1000.0 * figure.coverage).floor().min(999.0);
    let percentage = if per_mille >= 990.0 {
        format!("{:.1}%", per_mille / 10.0)
    } else {
        format!("{:.0}%", (per_mille / 10.0).floor())
    };
    let hidden_edge_count = total_edge_count.saturating_sub(visible_edge_count) as u64;
    if figure.states.len() < figure.total_state_count {
        format!(
            "{} of {states} and {percentage} of transitions are shown.",
            format_integer(figure.states.len() as u64)
        )
    } else if hidden_edge_count > 0 {
        let verb = if hidden_edge_count == 1 { "is" } else { "are" };
        format!(
            "{states} and {percentage} of transitions are shown; {} {verb} hidden.",
            pluralize(hidden_edge_count, "rarer edge")
        )
    } else {
        format!("{states} and all transitions are shown.")
    }
}

pub fn list_key_entries(figure: &Figure, labeller: &Labeller) -> Vec<KeyEntry> {
    let options = labeller.options;
    let (strings_noun, symbol_noun) =
        if options.is_event_log { ("cases", "activity") } else { ("strings", "symbol") };
    let has_style = |style| figure.states.iter().any(|state| state.name_style == style);
    let has_subscript =
        figure.states.iter().any(|state| state.name.ends_with(|character| matches!(character, '₀'..='₉')));
    let mut entries = Vec::new();
    let mut add_entry = |icon, text: String| entries.push(KeyEntry { icon, text });
    if has_style(NameStyle::Symbol) {
        let subscript_note =
            if has_subscript { " Subscripts tell apart states with the same name." } else { "" };
        add_entry(
            KeyIcon::State,
            format!("A state, named after the {symbol_noun} that leads to it.{subscript_note}"),
        );
    } else if has_style(NameStyle::Textbook) && labeller.graph.is_deterministic {
        add_entry(KeyIcon::State, "A state, named after a prefix that usually leads to it.".into());
    } else {
        add_entry(KeyIcon::State, "A state.".into());
    }
    let number_description = if labeller.shows_counts() { "how often it occurs" } else { "its probability" };
    let interval_note = if options.intervals.is_empty() { "" } else { " and an interval" };
    let implicit_symbol_note = match has_style(NameStyle::Symbol) {
        true => format!(" A number alone refers to the {symbol_noun} in the state that it points to."),
        false => String::new(),
    };
    add_entry(
        KeyIcon::Edge,
        format!(
            "A transition, with {number_description}{interval_note}. Frequent ones are wider and darker.{implicit_symbol_note}"
        ),
    );
    if figure.states.iter().any(|state| state.is_final) {
        let number_description =
            if labeller.shows_counts() { "how many end there" } else { "the probability of ending" };
        let has_split_start = figure.edges.iter().all(|edge| edge.source.is_some());
        let split_note = if has_split_start {
            " The automaton uses one state for both the start and an ending, which are drawn apart."
        } else {
            ""
        };
        add_entry(
            KeyIcon::FinalState,
            format!("A state where {strings_noun} often end, with {number_description}.{split_note}"),
        );
    }
    if figure.edges.iter().any(|edge| edge.is_dashed) {
        add_entry(KeyIcon::DashedEdge, "The usual one of several paths through hidden states.".into());
    }
    if let Some(colours) = &options.colours {
        for (sign, icon, text) in [
            (-1.0, KeyIcon::NegativeEdge, &colours.negative_label),
            (1.0, KeyIcon::PositiveEdge, &colours.positive_label),
        ] {
            if figure.edges.iter().any(|edge| edge.colour * sign > 0.0) {
                add_entry(icon, text.replace(char::is_control, " "));
            }
        }
    }
    entries
}
