//! What a change did, for whoever reviews it: the changed inputs, the moves that each causes, and what came or went.

use super::figures;
use super::number::grouped;
use super::table::markdown::escaped;
use super::table::text::{TextTable, cut, markdown_warnings, rows_that_fit};
use super::text::{counted, paragraph};
use crate::commands::review::{CauseGroup, MatchupMoves, MetricMove, Review};
use crate::scenario::{EditKind, InputEdit};

/// A comparison's Markdown starts with this, by which it is known again.
pub(crate) const COMPARISON_HEADING: &str = "## Balance changes";

const MOST_CAUSES_NAMED: usize = 3;

/// A table's heading and header take about as much room as this many rows.
const ROWS_PER_GROUP: usize = 4;

/// Makes a whole comment for a pull request.
pub(crate) fn comparison_markdown(review: &Review, warnings: &[String]) -> String {
    let text = |rows| {
        let (mut warnings, more) = markdown_warnings(warnings, rows);
        if more > 0 {
            warnings += &format!("\nAnd {}.\n", counted(more, "more warning"));
        }
        format!("{COMPARISON_HEADING}\n{warnings}{}", markdown(review, rows))
    };
    text(rows_that_fit(|rows| text(rows).len()))
}

pub(super) fn markdown(review: &Review, most: usize) -> String {
    let tables: String = tables(review, most).iter().map(TextTable::markdown).collect();
    format!("\n{}\n{tables}", escaped(&summary(review)))
}

pub(super) fn text(review: &Review, most: usize, width: usize) -> String {
    let tables = tables(review, most).into_iter().map(|it| format!("\n{}", it.terminal(width)));
    paragraph(&summary(review), width, 2) + &tables.collect::<String>()
}

/// Counts it all, as in `2 inputs changed. Matchups: 3 moved, 3 new, 39 did not move.`
fn summary(review: &Review) -> String {
    let moved: usize = review.groups.iter().map(|group| group.matchups.len()).sum();
    let counts = [
        (moved as u64, "moved"),
        (review.added.len() as u64, "new"),
        (review.removed.len() as u64, "removed"),
        (review.unmoved, "did not move"),
    ];
    let counts = counts.into_iter().filter(|&(count, _)| count > 0);
    let counts = Vec::from_iter(counts.map(|(count, what)| format!("{} {what}", grouped(count))));
    let inputs = match review.inputs.len() as u64 {
        0 if moved as u64 + review.unmoved == 0 => String::new(),
        0 => "No input changed. ".into(),
        count => format!("{} changed. ", counted(count, "input")),
    };
    format!("{inputs}Matchups: {}.", counts.join(", "))
}

/// Each table has at most `most` rows, and so have the groups of moves together.
fn tables(review: &Review, most: usize) -> Vec<TextTable> {
    let mut inputs = TextTable::new("Changed inputs", &["input", "change"], 2);
    review.inputs.iter().take(most).for_each(|it| inputs.push([it.path.clone(), edit(it)]));
    note_more(&mut inputs, review.inputs.len().saturating_sub(most), "more input");

    let Review { groups, added, removed, .. } = review;
    let mut tables = vec![inputs];
    tables.extend(moves(groups, most));
    tables.push(one_sided("New matchups", &["matchup", "metric", "is"], added, most));
    tables.push(one_sided("Removed matchups", &["matchup", "metric", "was"], removed, most));
    tables.retain(|table| !table.rows.is_empty());
    tables
}

fn edit(edit: &InputEdit) -> String {
    match (edit.kind, &edit.before, &edit.now) {
        (EditKind::Renamed, _, Some(now)) if !edit.path.starts_with("matchups[") => {
            format!("renamed to {now}")
        }
        (EditKind::Renamed, Some(before), _) => format!("renamed from {before}"),
        (_, Some(before), Some(now)) => format!("{before} → {now}"),
        (_, Some(before), None) => format!("removed, was {before}"),
        (_, None, Some(now)) => format!("new: {now}"),
        (EditKind::Removed, ..) => "removed".into(),
        _ => "new".into(),
    }
}

fn moves(groups: &[CauseGroup], most: usize) -> Vec<TextTable> {
    let (shown, rest) = groups.split_at(groups.len().min(most.div_ceil(ROWS_PER_GROUP)));
    // Every matchup gets a row before any gets a second.
    let matchups = fair_share(shown.iter().map(|group| group.matchups.len()), most);
    let listed = shown.iter().flat_map(|group| group.matchups.iter().take(matchups));
    let metrics = fair_share(listed.map(|matchup| matchup.moves.len()), most);
    let mut tables = Vec::from_iter(shown.iter().map(|it| group_table(it, matchups, metrics)));
    if let Some(last) = tables.last_mut() {
        let more = rest.iter().map(|group| group.matchups.len() as u64).sum();
        let note =
            || format!("And smaller moves in {}, of other causes.", counted(more, "matchup"));
        last.notes.extend((more > 0).then(note));
    }
    tables
}

/// Finds the most items that each list may keep, so that all of them have at most `room`. Each keeps at least one.
fn fair_share(lengths: impl Iterator<Item = usize>, mut room: usize) -> usize {
    let mut lengths = Vec::from_iter(lengths);
    lengths.sort_unstable();
    for (done, &length) in lengths.iter().enumerate() {
        let share = room / (lengths.len() - done);
        if length > share {
            return share.max(1);
        }
        room -= length;
    }
    usize::MAX
}

fn group_table(group: &CauseGroup, matchups: usize, metrics: usize) -> TextTable {
    let mut causes = Vec::from_iter(group.causes.iter().take(MOST_CAUSES_NAMED).map(|it| cut(it)));
    if let more @ 1.. = group.causes.len() - causes.len() {
        causes.push(counted(more as u64, "more input"));
    }
    let heading = match &causes[..] {
        [] => "Moved, though no input of theirs changed".into(),
        [only] => format!("Moved by {only}"),
        [others @ .., last] => format!("Moved by {} and {last}", others.join(", ")),
    };
    let mut table = TextTable::new(&heading, &["matchup", "metric", "was", "is", "change"], 2);
    let mut left_out = 0;
    for matchup in group.matchups.iter().take(matchups) {
        left_out += matchup.moves.len().saturating_sub(metrics);
        for (index, moved) in matchup.moves.iter().take(metrics).enumerate() {
            let change = moved.change().map(|change| figures::signed(change, moved.metric.scale));
            table.push([
                if index == 0 { matchup.key.to_string() } else { String::new() },
                moved.metric.name.clone(),
                figures::value_or_undefined(moved.before, moved.metric.scale),
                figures::value_or_undefined(moved.after, moved.metric.scale),
                change.unwrap_or_default(),
            ]);
        }
    }
    note_more(&mut table, left_out, "other move");
    note_more(&mut table, group.matchups.len().saturating_sub(matchups), "more matchup");
    table
}

fn one_sided(
    heading: &str,
    columns: &'static [&'static str],
    matchups: &[MatchupMoves],
    most: usize,
) -> TextTable {
    let mut table = TextTable::new(heading, columns, 2);
    for MatchupMoves { key, moves } in matchups.iter().take(most) {
        let MetricMove { metric, before, after } = &moves[0];
        let figure = figures::value_or_undefined(after.or(*before), metric.scale);
        table.push([key.to_string(), metric.name.clone(), figure]);
    }
    note_more(&mut table, matchups.len().saturating_sub(most), "more matchup");
    table
}

fn note_more(table: &mut TextTable, count: usize, noun: &str) {
    table.notes.extend((count > 0).then(|| format!("And {}.", counted(count as u64, noun))));
}
