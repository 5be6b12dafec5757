//! A run's results for the terminal.

use std::collections::HashSet;

use super::columns::{metric_heading, swept_columns};
use super::groups::groups_text;
use super::labels::{bar, win_rate};
use super::tiers::tiers_text;
use crate::commands::run::{
    AttemptSummary, MatchupSummary, Outcome, Overview, WIN_RATE_BANDS, WinRates,
};
use crate::metrics::{Metric, Scale};
use crate::report::number::{grouped, percent, points};
use crate::report::table::terminal::{Column, grid};
use crate::report::text::{counted, paragraph, printable};
use crate::report::unit::DisplayUnit;

/// How many fighters show at each end of a ranking that is too long to show whole.
const RANKING_ENDS: usize = 5;

pub(crate) fn run_text(outcome: &Outcome, width: usize) -> String {
    if let Some(groups) = &outcome.groups {
        return groups_text(&outcome.overview, groups, width);
    }
    // A sweep has a list for each point, which only a file has room for.
    let lists = outcome.tiers.iter().filter(|list| list.swept.is_empty());
    let tiers = String::from_iter(lists.map(|list| format!("\n{}", tiers_text(list, width))));
    overview_text(&outcome.overview, width) + &tiers
}

fn overview_text(overview: &Overview, width: usize) -> String {
    if let Some(rows) = &overview.listing {
        return listing(overview, rows, width);
    }
    if !overview.axes.is_empty() {
        return sweep_overview(overview, width);
    }
    let mut heroes: Vec<_> = overview.heroes.values().collect();
    heroes.sort_by(|(_, a), (_, b)| b.mean().total_cmp(&a.mean()));
    let mut foes: Vec<_> = overview.foes.values().collect();
    foes.sort_by(|(_, a), (_, b)| a.mean().total_cmp(&b.mean()));
    let matchups = counted(overview.matchups as u64, "matchup");
    let hint = format!(
        "{matchups} are too many to list. --format csv prints them all, --by groups them, and --hero, --foe and --where pick some."
    );
    let parts = [
        grid(band_columns(overview), width),
        grid(ranking_columns("hero, strongest first", &heroes), width),
        grid(ranking_columns("foe, hardest first", &foes), width),
        paragraph(&hint, width, 0),
    ];
    parts.join("\n")
}

fn listing(overview: &Overview, rows: &[MatchupSummary], width: usize) -> String {
    let (first, swept, chosen) = (&rows[0].matchup, &overview.swept_columns, &overview.chosen);
    let is_first = |MatchupSummary { matchup, .. }: &MatchupSummary| {
        (&matchup.name, &matchup.hero, &matchup.foe) == (&first.name, &first.hero, &first.foe)
    };
    let mut columns = swept_columns(swept, &Vec::from_iter(rows.iter().map(|row| &row.swept[..])));
    let mut title = String::new();
    // Naming a swept matchup once leaves room for the swept values.
    if !swept.is_empty() && rows.iter().all(is_first) {
        title = paragraph(&rows[0].names.title, width, 0);
    } else {
        columns.extend(name_columns(rows));
    }
    let metrics = chosen.metrics.iter().enumerate();
    if chosen.are_named {
        columns.extend(metrics.map(|metric| metric_column(metric, rows, "none")));
    } else {
        columns.extend(figure_columns(rows));
        let further = metrics.filter(|&metric| adds_something(metric, rows));
        columns.extend(further.map(|metric| metric_column(metric, rows, "").spare(1)));
    }
    title + &grid(columns, width)
}

/// Whether a metric has a figure other than 0 that no usual column shows.
fn adds_something((index, metric): (usize, &Metric), rows: &[MatchupSummary]) -> bool {
    let has_deaths = rows.iter().any(MatchupSummary::survives_death);
    let is_shown = |row: &MatchupSummary| match &*metric.name {
        "draw_rate" | "timeout_rate" | "health_left_mean" | "kills_mean" | "resting_share" => true,
        "ttk_mean" | "ttd_mean" => row.attempt.is_none(),
        "hero_survivors_mean" => row.names.members[0] > 1,
        "deaths_per_hour" => has_deaths,
        _ => false,
    };
    rows.iter().any(|row| !is_shown(row) && row.shown[index].is_some_and(|it| it != 0.0))
}

fn metric_column(
    (index, metric): (usize, &Metric),
    rows: &[MatchupSummary],
    undefined: &str,
) -> Column {
    let cell = |row: &MatchupSummary| match row.shown[index] {
        None => undefined.into(),
        Some(_) if metric.name == "win_rate" => win_rate(row.win_rate),
        Some(value) if metric.scale == Scale::Whole => grouped(value as u64),
        Some(value) => DisplayUnit::of(metric).figure(value),
    };
    Column::figures(&metric_heading(&metric.name), rows.iter().map(cell))
}

fn name_columns(rows: &[MatchupSummary]) -> [Column; 3] {
    let names = rows.iter().map(|row| row.names.name.as_deref().unwrap_or_default());
    let names = Column::text("matchup", names);
    let pairs: HashSet<_> =
        rows.iter().map(|row| (row.point, &row.matchup.hero, &row.matchup.foe)).collect();
    [
        Column::text("hero", rows.iter().map(|row| &row.names.hero)),
        Column::text("foe", rows.iter().map(|row| &row.names.foe)),
        if pairs.len() < rows.len() { names } else { names.spare(4) },
    ]
}

fn figure_columns(rows: &[MatchupSummary]) -> Vec<Column> {
    let column = |heading, cell: &dyn Fn(&MatchupSummary) -> Option<String>| {
        Column::figures(heading, rows.iter().map(|row| cell(row).unwrap_or_default()))
    };
    let rounds = |mean: f64| format!("{mean:.1}");
    let range = |(low, high): (f64, f64)| format!("{low}-{high}");
    let fights_differ = rows.iter().any(|row| row.precision.is_some());
    // Against a training dummy no fight ends, and the damage is the only result.
    let has_a_dummy = rows.iter().any(|row| row.timeouts == row.fights && !row.had_no_damage);
    let damage = |row: &MatchupSummary| row.hero_damage_per_round.filter(|_| has_a_dummy);
    let survivors = |row: &MatchupSummary| {
        let heroes = Some(row.names.members[0]).filter(|&heroes| heroes > 1)?;
        Some(format!("{:.1}/{heroes}", row.hero_survivors_mean?))
    };
    // The rounds of a whole attempt say less than its kills do.
    let alone = |row: &MatchupSummary, text: Option<String>| text.filter(|_| row.attempt.is_none());
    let mut columns = vec![
        column("hero\nwins", &|row| Some(win_rate(row.win_rate))),
        column("±", &|row| row.is_contested().then(|| points(row.win_rate.margin()))).spare(1),
        column("", &|row| Some(bar(row.win_rate.estimate))).spare(5),
        column("draws", &|row| (row.draws > 0).then(|| percent(row.draw_rate()))),
        column("time-\nouts", &|row| (row.timeouts > 0).then(|| percent(row.timeout_rate()))),
        column("rounds\nto kill", &|row| alone(row, row.ttk_mean.map(rounds))),
        column("90% of\nkills", &|row| alone(row, row.ttk_range.map(range))).spare(3),
        column("rounds\nto die", &|row| alone(row, row.ttd_mean.map(rounds))),
        column("health\nleft", &|row| row.health_left_mean.map(percent)),
        column("heroes\nleft", &survivors).spare(2),
        column("hero's damage\nper round", &|row| {
            damage(row).map(|it| DisplayUnit::Plain.figure(it))
        }),
        column("fights", &|row| fights_differ.then(|| grouped(row.fights))).spare(2),
    ];
    columns.extend(attempt_columns(rows));
    columns
}

fn attempt_columns(rows: &[MatchupSummary]) -> [Column; 4] {
    let attempts = || rows.iter().map(|row| row.attempt.as_deref());
    let column = |heading: &str, cell: &dyn Fn(&AttemptSummary) -> Option<String>| {
        Column::figures(heading, attempts().map(|it| it.and_then(cell).unwrap_or_default()))
    };
    let figure = |value: f64| DisplayUnit::Plain.figure(value);
    // Once the column is there, an empty cell would read as no deaths.
    let has_deaths = rows.iter().any(MatchupSummary::survives_death);
    let deaths = |figure: Option<f64>| figure.filter(|_| has_deaths);
    [
        column("kills", &|it| it.kills_mean.map(figure)),
        column("deaths", &|it| {
            deaths(it.deaths_mean).filter(|_| it.deaths_per_hour.is_none()).map(figure)
        }),
        column("deaths\nan hour", &|it| deaths(it.deaths_per_hour).map(figure)),
        column("time\nresting", &|it| it.resting_share.filter(|&it| it > 0.0).map(percent))
            .spare(2),
    ]
}

fn band_columns(overview: &Overview) -> Vec<Column> {
    let tops = WIN_RATE_BANDS.iter().skip(1).chain(&[100]);
    let labels = WIN_RATE_BANDS.iter().zip(tops).map(|(low, high)| format!("{low} to {high}%"));
    let matchups = overview.matchups as f64;
    let shares = overview.bands.map(|count| count as f64 / matchups);
    vec![
        Column::figures("hero wins", labels),
        Column::figures("matchups", overview.bands.map(grouped)),
        Column::figures("share", shares.map(percent)),
        Column::figures("", shares.map(bar)).spare(1),
    ]
}

fn ranking_columns(heading: &str, ranked: &[&(String, WinRates)]) -> Vec<Column> {
    let mut rows: Vec<_> = ranked.iter().copied().map(Some).collect();
    let left_out = rows.len().saturating_sub(2 * RANKING_ENDS);
    if left_out > RANKING_ENDS {
        rows.splice(RANKING_ENDS..RANKING_ENDS + left_out, [None]);
    }
    let gap = format!("({} more)", grouped(left_out as u64));
    let each = |cell: fn(&WinRates) -> String| {
        rows.iter().map(move |row| row.map(|(_, rates)| cell(rates)).unwrap_or_default())
    };
    vec![
        Column::text(heading, rows.iter().map(|row| row.map_or(&gap, |(name, _)| name))),
        Column::figures("matchups", each(|rates| grouped(rates.matchups))),
        Column::figures("hero wins", each(|rates| win_rate(rates.mean_interval()))),
        Column::figures("", each(|rates| bar(rates.mean()))).spare(1),
    ]
}

/// Sums up a sweep with too many rows to list, as a map of two axes or else axis by axis.
fn sweep_overview(overview: &Overview, width: usize) -> String {
    let line = |text: String| paragraph(&text, width, 0);
    let rate = |rates: &WinRates| win_rate(rates.mean_interval());
    let is_mean = overview.sweep_rates.iter().flatten().any(|rates| rates.matchups > 1);
    let figure = if is_mean { "Hero wins, on average" } else { "Hero wins" };

    let mut parts = Vec::new();
    if let [down, across] = &overview.axes[..] {
        let mut columns = vec![Column::text("", &down.labels)];
        for (index, label) in across.labels.iter().enumerate() {
            let cells = overview.sweep_rates.iter().map(|row| rate(&row[index]));
            // On a narrow terminal every other one goes first.
            columns.push(Column::figures(&printable(label), cells).spare(index as u8 % 2));
        }
        let heading = line(format!("{figure}: {} down, {} across", down.path, across.path));
        parts.push(heading + &grid(columns, width));
    } else {
        for (axis, rates) in overview.axes.iter().zip(&overview.sweep_rates) {
            let columns = vec![
                Column::text(&printable(&axis.path), &axis.labels),
                Column::figures(&figure.to_lowercase(), rates.iter().map(rate)),
                Column::figures("", rates.iter().map(|rates| bar(rates.mean()))).spare(1),
            ];
            parts.push(grid(columns, width));
        }
    }
    let rows = counted(overview.matchups as u64, "row");
    parts.push(line(format!("{rows} are too many to list. --format csv prints them all.")));
    parts.join("\n")
}
