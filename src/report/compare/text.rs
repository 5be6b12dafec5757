//! A comparison for the terminal: what changed, which matchups moved, and the largest movers in detail.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::groups::group_parts;
use crate::commands::compare::{ComparedMatchup, Move, MoveCause, Outcome, Presence};
use crate::engine::contract::Value;
use crate::metrics::{Metric, Scale};
use crate::report::shift::Notation;
use crate::report::table::terminal::{Column, grid};
use crate::report::text::{counted, paragraph, printable, truncated};
use crate::stats::paired::Difference;

const MOST_CHANGES: usize = 12;
const MOST_MATCHUPS: usize = 30;
const MOST_IN_DETAIL: usize = 3;

/// A list or table of more characters than this is cut short.
const LONGEST_VALUE: usize = 40;

pub(crate) fn comparison_text(outcome: &Outcome, width: usize) -> String {
    let matchups = &outcome.matchups;
    let line = |text: &str| paragraph(text, width, 0);
    let altered = Vec::from_iter(matchups.iter().filter(|matchup| !matchup.causes.is_empty()));
    let one_sided = Vec::from_iter(matchups.iter().filter(|each| each.presence != Presence::Both));
    let untouched = matchups.len() - altered.len() - one_sided.len();
    if untouched == matchups.len() {
        let matchups = counted(matchups.len() as u64, "matchup");
        return line(&format!(
            "Both sides have the same values in {matchups}, so every difference is exactly 0."
        ));
    }

    let mut parts = Vec::new();
    parts.extend((!altered.is_empty()).then(|| changes_grid(&altered, width)));
    if let Some(groups) = &outcome.groups {
        parts.extend(group_parts(outcome, groups, width));
        return parts.join("\n");
    }
    parts.extend((altered.len() > 1).then(|| overview(outcome, &altered, width)));
    let has_moved = |matchup: &&&ComparedMatchup| {
        altered.len() == 1 || matchup.moves.iter().any(|moved| moved.is_clear())
    };
    for matchup in altered.iter().filter(has_moved).take(MOST_IN_DETAIL) {
        parts.push(detail(outcome, matchup, width));
        if let Some((metric, rows)) = cause_rows(outcome, matchup) {
            parts.push(causes_grid(metric, &rows, width));
        }
    }
    parts.extend((!one_sided.is_empty()).then(|| overview(outcome, &one_sided, width)));

    let mut notes = Vec::new();
    if untouched > 0 {
        notes.push(format!("No change reaches {}.", counted(untouched as u64, "other matchup")));
    }
    if altered.len() > MOST_IN_DETAIL {
        notes.push("--hero and --foe show others in detail, and --format csv all of them.".into());
    }
    if !altered.is_empty() {
        notes.push("± is the 95% margin of a change. Shares change in points.".into());
    }
    parts.extend((!notes.is_empty()).then(|| line(&notes.join(" "))));
    parts.join("\n")
}

fn changes_grid(matchups: &[&ComparedMatchup], width: usize) -> String {
    let all = change_rows(matchups);
    let shown = || all.iter().take(MOST_CHANGES);
    let columns = vec![
        Column::text("changed", shown().map(|row| &row[0])),
        Column::text("from", shown().map(|row| &row[1])),
        Column::text("to", shown().map(|row| &row[2])),
    ];
    grid(columns, width) + &more(all.len(), MOST_CHANGES, "more value")
}

fn more(all: usize, shown: usize, noun: &str) -> String {
    match all.saturating_sub(shown) {
        0 => String::new(),
        left_out => format!("and {}\n", counted(left_out as u64, noun)),
    }
}

/// Shows the first metric, with a row for each matchup.
fn overview(outcome: &Outcome, matchups: &[&ComparedMatchup], width: usize) -> String {
    let (metric, shown) = (&outcome.metrics[0], &matchups[..matchups.len().min(MOST_MATCHUPS)]);
    let notation = Notation::of(metric, shown.iter().map(|matchup| matchup.moves[0].difference));
    let moves = || shown.iter().map(|matchup| (matchup.presence, matchup.moves[0]));
    let unless = |absent: bool, value| if absent { String::new() } else { notation.value(value) };
    let before = moves().map(|(side, moved)| unless(side == Presence::Added, moved.before));
    let after = moves().map(|(side, moved)| unless(side == Presence::Removed, moved.after));
    let remark = |(presence, moved): (Presence, Move)| match presence {
        Presence::Added => "added",
        Presence::Removed => "removed",
        Presence::Both if moved.is_clear() || moved.difference.is_none() => "",
        Presence::Both if moved.difference == Some(Difference::NONE) => "",
        Presence::Both => "within noise",
    };
    let columns = vec![
        Column::text("matchup", shown.iter().map(|matchup| &matchup.names.title)),
        Column::figures("before", before),
        Column::figures("after", after),
        Column::figures("change", moves().map(|(_, moved)| notation.shift(moved.difference))),
        Column::figures("±", moves().map(|(_, moved)| notation.margin(moved.difference))),
        Column::figures("", moves().map(remark)),
    ];
    let are_movers = shown[0].presence == Presence::Both;
    let heading = if are_movers { "largest moves first" } else { "in matchups that came or went" };
    let rest = more(matchups.len(), MOST_MATCHUPS, "more matchup");
    format!("{}, {heading}\n{}{rest}", printable(&metric.name), grid(columns, width))
}

/// Shows the first metric and all that moved, largest first.
fn detail(outcome: &Outcome, matchup: &ComparedMatchup, width: usize) -> String {
    let mut rows = matchup.distinct_moves(&outcome.metrics);
    // A percentile moves by whole rounds or not at all, which would always put it on top.
    let size = |(metric, moved): &(&Metric, Move)| {
        if metric.scale == Scale::Whole { 0.0 } else { moved.size(metric) }
    };
    rows[1..].sort_by(|a, b| size(b).total_cmp(&size(a)));
    let still: Vec<_> = rows.extract_if(1.., |(_, moved)| !moved.is_clear()).collect();

    let each = |cell: fn(Notation, Move) -> String| {
        rows.iter()
            .map(move |&(metric, moved)| cell(Notation::of(metric, [moved.difference]), moved))
    };
    let columns = vec![
        Column::text("metric", rows.iter().map(|(metric, _)| &metric.name)),
        Column::figures("before", each(|notation, moved| notation.value(moved.before))),
        Column::figures("after", each(|notation, moved| notation.value(moved.after))),
        Column::figures("change", each(|notation, moved| notation.shift(moved.difference))),
        Column::figures("±", each(|notation, moved| notation.margin(moved.difference))),
    ];
    let mut text = paragraph(&matchup.names.title, width, 0) + &grid(columns, width);
    if let count @ 1.. = still.iter().filter(|(_, moved)| moved.difference.is_some()).count() {
        text +=
            &format!("{} moved by no more than noise.\n", counted(count as u64, "other metric"));
    }
    text
}

fn causes_grid(metric: &Metric, rows: &[CauseRow<'_>], width: usize) -> String {
    let notation = Notation::of(metric, rows.iter().map(|row| row.1));
    let columns = vec![
        Column::text("cause", rows.iter().map(|row| row.0)),
        Column::figures("change", rows.iter().map(|row| notation.shift(row.1))),
        Column::figures("±", rows.iter().map(|row| notation.margin(row.1))),
        Column::text("", rows.iter().map(|row| row.2)),
    ];
    format!("What each value does alone to {}\n{}", printable(&metric.name), grid(columns, width))
}

/// This names the part of a move that no changed value accounts for alone.
pub(super) const INTERPLAY: &str = "interplay";

/// Lists each changed value once: its name, what it was and what it is.
pub(super) fn change_rows(matchups: &[&ComparedMatchup]) -> Vec<Vec<String>> {
    let mut rows = IndexMap::new();
    for MoveCause { change, .. } in matchups.iter().flat_map(|matchup| &matchup.causes) {
        let name = match change.followers.as_slice() {
            [] => change.path.clone(),
            followers => format!("{} (with {})", change.path, followers.join(", ")),
        };
        rows.insert((&change.path, value_text(&change.before), value_text(&change.after)), name);
    }
    rows.into_iter().map(|((_, before, after), name)| vec![name, before, after]).collect()
}

fn value_text(value: &Option<Value>) -> String {
    let text = value.as_ref().map_or("none".into(), |value| serde_json::json!(value).to_string());
    truncated(&text, LONGEST_VALUE, "...").into()
}

/// A cause, its part in the move, and a remark.
pub(super) type CauseRow<'a> = (&'a str, Option<Difference>, &'a str);

/// Gives each changed value's part in the move of the first metric, or else of one that did move.
/// There is nothing to give unless several values were played alone.
pub(super) fn cause_rows<'a>(
    outcome: &'a Outcome,
    matchup: &'a ComparedMatchup,
) -> Option<(&'a Metric, Vec<CauseRow<'a>>)> {
    let interplay = matchup.interplay.as_ref()?;
    let has_moved = |&index: &usize| {
        let alone = matchup.causes.iter().map(|cause| cause.effect_on(index));
        alone.chain([matchup.moves[index].difference]).flatten().any(Difference::is_clear)
    };
    let index = (0..outcome.metrics.len()).find(has_moved).unwrap_or(0);
    let mut rows = Vec::new();
    for cause in &matchup.causes {
        let remark = if cause.alone.is_some() { "" } else { "not valid alone" };
        rows.push((cause.change.path.as_str(), cause.effect_on(index), remark));
    }
    rows.sort_by_key(|(_, effect, _)| Reverse(effect.map(|effect| effect.value.abs().to_bits())));
    rows.push((INTERPLAY, interplay[index], ""));
    rows.push(("all together", matchup.moves[index].difference, ""));
    Some((&outcome.metrics[index], rows))
}
