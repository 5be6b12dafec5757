//! The parts of `compare --html` that are about many matchups at once: the targets, and the groups of each tag.

use std::collections::HashSet;

use indexmap::IndexMap;
use maud::{Markup, html};

use crate::commands::compare::{ComparedMatchup, Move, Outcome, Presence};
use crate::commands::run::CheckResult;
use crate::report::chart::dot_plot::{Dot, Plot, plots};
use crate::report::chart::target::{TargetView, count_note};
use crate::report::page::{Finding, Tone, examples, section, shown};
use crate::report::text::counted;
use crate::report::unit::{DisplayUnit, change_title};
use crate::scenario::Tag;
use crate::stats::paired::Difference;

const MOST_GROUPS: usize = 40;

type Checks<'a> = Vec<&'a [CheckResult; 2]>;

/// Groups the checks by target and metric, the worst first.
fn by_target(outcome: &Outcome) -> Vec<Checks<'_>> {
    let mut groups: IndexMap<_, Checks<'_>> = IndexMap::new();
    for both in &outcome.targets.checks {
        groups.entry(both[1].target_key()).or_default().push(both);
    }
    groups.values_mut().for_each(|all| all.sort_by(|a, b| b[1].excess.total_cmp(&a[1].excess)));
    groups.into_values().collect()
}

pub(super) fn target_finding(outcome: &Outcome) -> Option<Finding> {
    let (targets, unjudged) = (by_target(outcome), outcome.targets.unjudged);
    let misses =
        |checks: &Checks<'_>, side: usize| checks.iter().filter(|it| it[side].is_missed).count();
    let breaks =
        |checks: &&Checks<'_>| checks.iter().any(|[was, is]| is.is_missed && !was.is_missed);
    let broken = Vec::from_iter(targets.iter().filter(breaks));
    let missed = Vec::from_iter(targets.iter().filter(|checks| misses(checks, 1) > 0));
    let count = |named: &[_]| counted(named.len() as u64, "target");
    let (tone, claim, named) = match (broken.len(), missed.len()) {
        _ if targets.is_empty() && unjudged == 0 => return None,
        (1.., _) => {
            (Tone::Bad, format!("The change brings new misses of {}", count(&broken)), broken)
        }
        (0, 1..) => (
            Tone::Doubtful,
            format!("Nothing breaks, but it still misses {}", count(&missed)),
            missed,
        ),
        _ if targets.is_empty() => (Tone::Doubtful, "No target could be judged".into(), missed),
        _ if unjudged > 0 => (Tone::Plain, "The targets that could be judged hold".into(), missed),
        _ if targets.iter().any(|it| misses(it, 0) > 0) => {
            (Tone::Good, "Every target is now met".into(), missed)
        }
        _ => (Tone::Good, "Every target still holds".into(), missed),
    };
    let line = |checks: &&Checks<'_>| {
        let view = TargetView::of(&checks[0][1].check);
        html! {
            (shown(view.target)) ", " (view.wanted()) ": missed in " (misses(checks, 1)) " of " (checks.len())
            " (it was " (misses(checks, 0)) ")"
        }
    };
    let evidence = html! {
        (examples(named.iter().map(line), named.len()))
        @if unjudged > 0 { "The chosen metrics and matchups leave out " (counted(unjudged, "check")) ". " }
        "These are the figures as they stand; fightlab check allows for noise."
    };
    Some(Finding { tone, claim, evidence })
}

pub(super) fn target_plots(outcome: &Outcome) -> Markup {
    let tone =
        |[_, after]: &&[CheckResult; 2]| if after.is_missed { Tone::Bad } else { Tone::Good };
    let plot = |checks: Checks<'_>| {
        let view = TargetView::of(&checks[0][1].check);
        let dot = |both @ [before, after]: &&[CheckResult; 2]| Dot {
            label: view.heading(&after.check.subject()),
            figure: format!("{} → {}", view.figure(before.value), view.figure(after.value)),
            tone: tone(both),
            before: before.value,
            value: after.value,
            ..Dot::default()
        };
        view.plot(&count_note(checks.iter().map(tone), "met"), checks.iter().map(dot))
    };
    let all = Vec::from_iter(by_target(outcome).into_iter().map(plot));
    html! {
        @if !all.is_empty() { (section("Targets", "Before ○ and after ●. Each dot should lie in its shaded band.", plots(all))) }
    }
}

/// Draws the first metric's change in the groups that were asked for, or else in those of each tag.
pub(super) fn group_plots(outcome: &Outcome) -> Markup {
    let groupings = match &outcome.groups {
        Some(asked) => {
            let groups = asked.groups.iter().map(|it| (label(&it.key), it.matchups, it.figures[0]));
            vec![(asked.by.columns.join(" and "), groups.collect())]
        }
        None => (2..outcome.key_columns.len()).filter_map(|at| by_column(outcome, at)).collect(),
    };
    let metric = &outcome.metrics[0];
    let unit = DisplayUnit::of(metric);
    let dot = |(label, matchups, moved): &(String, u64, Move)| {
        let [before, after] =
            [moved.before, moved.after].map(|it| it.map_or("none".into(), |it| unit.figure(it)));
        let note = format!("{before} → {after} in {}", counted(*matchups, "matchup"));
        Dot { note, ..Dot::of_shift(label.clone(), metric, moved.difference) }
    };
    let plot = |(columns, groups): &Groups| {
        let note = if groups.len() > MOST_GROUPS {
            format!("The first {MOST_GROUPS} groups")
        } else {
            String::new()
        };
        let (axis, dots) =
            (change_title(&metric.name, unit), groups.iter().take(MOST_GROUPS).map(dot));
        Plot::new(format!("By {}", shown(columns)), note, axis, DisplayUnit::Change, dots.collect())
    };
    let lead = "Each dot is the mean change of the matchups that both sides have, and its line the 95% interval.";
    html! { @if !groupings.is_empty() { (section("By group", lead, plots(groupings.iter().map(plot).collect()))) } }
}

/// This names what makes the groups. Each has a label, a number of matchups, and the move of their mean.
type Groups = (String, Vec<(String, u64, Move)>);

fn label(key: &[Option<Tag>]) -> String {
    let parts =
        key.iter().map(|tag| tag.as_ref().map_or("(none)".into(), |it| shown(&it.to_string())));
    Vec::from_iter(parts).join(", ")
}

/// Matchups of different names are unlike, so no group mixes them. Gives `None` unless the column joins some matchups.
fn by_column(outcome: &Outcome, column: usize) -> Option<Groups> {
    let name = &outcome.key_columns[column];
    let mut all =
        Vec::from_iter(outcome.matchups.iter().filter(|it| it.presence == Presence::Both));
    all.sort_by(|a, b| {
        let place = |it: &ComparedMatchup| match it.names.key[column] {
            Some(Tag::Number(number)) => (it.names.name.clone(), number, String::new()),
            _ => (it.names.name.clone(), f64::INFINITY, label(&it.names.key[column..=column])),
        };
        place(a).partial_cmp(&place(b)).expect("tags are finite")
    });
    let has_names = name != "matchup" && all.iter().any(|it| it.names.name != all[0].names.name);
    // A name in which nothing moved has its line among the names, and needs none for each tag.
    let moved = all.iter().copied().filter(|it| it.moves[0].is_clear());
    let moved = HashSet::<_>::from_iter(moved.map(|it| &it.names.name));
    all.retain(|it| !has_names || moved.contains(&it.names.name));
    let key = |it: &ComparedMatchup| {
        let name = has_names.then(|| it.names.name.clone().map(Tag::Text));
        Vec::from_iter(name.into_iter().chain([it.names.key[column].clone()]))
    };
    let group = |members: &[&ComparedMatchup]| {
        let mean = |of: fn(Move) -> Option<f64>| {
            let sum: Option<f64> = members.iter().map(|it| of(it.moves[0])).sum();
            sum.map(|sum| sum / members.len() as f64)
        };
        // The matchups share their luck, so the means of their bounds are safe bounds for their mean.
        let bounds = mean(|it| Some(it.difference?.bounds?.0))
            .zip(mean(|it| Some(it.difference?.bounds?.1)));
        let difference =
            mean(|it| Some(it.difference?.value)).map(|value| Difference { value, bounds });
        let moved = Move { before: mean(|it| it.before), after: mean(|it| it.after), difference };
        (label(&key(members[0])), members.len() as u64, moved)
    };
    let groups = Vec::from_iter(all.chunk_by(|a, b| key(a) == key(b)).map(group));
    (2..all.len()).contains(&groups.len()).then(|| (name.clone(), groups))
}
