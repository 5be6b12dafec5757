//! A run's results for the terminal.

use std::collections::HashSet;

use super::sweep_terminal::{landscape, swept_columns};
use crate::commands::run::overview::{Headline, Overview, Standing, WIN_RATE_BANDS};
use crate::report::number::{grouped, percent, percent_above, percent_below, points};
use crate::report::table::terminal::{Column, grid};
use crate::report::text::{counted, matchup_title, wrap};
use crate::scenario::{Matchup, Scenario};
use crate::stats::interval::Interval;

const BAR_WIDTH: usize = 10;

/// How many fighters show at each end of a ranking that is too long to show whole.
const RANKING_ENDS: usize = 5;

pub(crate) fn overview_text(overview: &Overview<'_>, width: usize) -> String {
    let scenario = overview.scenario;
    if let Some(headlines) = &overview.headlines {
        return listing(scenario, headlines, width);
    }
    if !scenario.sweep().is_empty() {
        return landscape(overview, width);
    }
    let mut heroes: Vec<_> = overview.heroes.values().collect();
    heroes.sort_by(|a, b| b.win_rate().estimate.total_cmp(&a.win_rate().estimate));
    let mut foes: Vec<_> = overview.foes.values().collect();
    foes.sort_by(|a, b| a.win_rate().estimate.total_cmp(&b.win_rate().estimate));
    let hero_name = |matchup: &Matchup| scenario.fighters()[matchup.hero].name.clone();
    let matchups = counted(scenario.matchups().len() as u64, "matchup");
    let hint = format!(
        "{matchups} are too many to list. All are in summary.csv; --hero and --foe pick some."
    );
    let parts = [
        grid(band_columns(overview), width),
        grid(ranking_columns("hero, strongest first", &heroes, hero_name), width),
        grid(
            ranking_columns("foe, hardest first", &foes, |matchup| scenario.foe_name(matchup)),
            width,
        ),
        wrap(&hint, width, 0) + "\n",
    ];
    parts.join("\n")
}

fn listing(scenario: &Scenario, headlines: &[Headline], width: usize) -> String {
    let first = &headlines[0].matchup;
    let is_first = |matchup: &Matchup| {
        (&matchup.name, matchup.hero, &matchup.foes) == (&first.name, first.hero, &first.foes)
    };
    // Naming a swept matchup once leaves room for the swept values.
    let is_named_once =
        !scenario.sweep().is_empty() && headlines.iter().all(|row| is_first(&row.matchup));
    let mut columns = swept_columns(scenario.sweep(), headlines);
    let mut title = String::new();
    if is_named_once {
        title = wrap(&matchup_title(scenario, first), width, 0) + "\n";
    } else {
        columns.extend(name_columns(scenario, headlines));
    }
    columns.extend(figure_columns(headlines));
    title + &grid(columns, width)
}

fn name_columns(scenario: &Scenario, headlines: &[Headline]) -> [Column; 3] {
    let names = Column::text(
        "matchup",
        headlines.iter().map(|row| row.matchup.name.as_deref().unwrap_or_default()),
    );
    let pairs: HashSet<_> =
        headlines.iter().map(|row| (row.point, row.matchup.hero, &row.matchup.foes)).collect();
    [
        Column::text(
            "hero",
            headlines.iter().map(|row| &scenario.fighters()[row.matchup.hero].name),
        ),
        Column::text("foe", headlines.iter().map(|row| scenario.foe_name(&row.matchup))),
        if pairs.len() < headlines.len() { names } else { names.spare(4) },
    ]
}

fn figure_columns(headlines: &[Headline]) -> Vec<Column> {
    let each = |cell: &dyn Fn(&Headline) -> Option<String>| -> Vec<String> {
        headlines.iter().map(|headline| cell(headline).unwrap_or_default()).collect()
    };
    let rounds = |mean: f64| format!("{mean:.1}");
    let is_open = |row: &Headline| 0 < row.wins && row.wins < row.fights;
    let fights_differ = headlines.iter().any(|row| row.settings.precision.is_some());
    vec![
        Column::figures("hero\nwins", each(&|row| Some(win_rate(row.win_rate)))),
        Column::figures("±", each(&|row| is_open(row).then(|| points(row.win_rate.margin()))))
            .spare(1),
        Column::figures("", each(&|row| Some(bar(row.win_rate.estimate)))).spare(5),
        Column::figures(
            "time-\nouts",
            each(&|row| (row.timeouts > 0).then(|| percent(row.timeout_rate()))),
        ),
        Column::figures("rounds\nto kill", each(&|row| row.ttk_mean.map(rounds))),
        Column::figures(
            "90% of\nkills",
            each(&|row| row.ttk_range.map(|(low, high)| format!("{low}-{high}"))),
        )
        .spare(3),
        Column::figures("rounds\nto die", each(&|row| row.ttd_mean.map(rounds))),
        Column::figures("health\nleft", each(&|row| row.health_left_mean.map(percent))),
        Column::figures("fights", each(&|row| fights_differ.then(|| grouped(row.fights)))).spare(2),
    ]
}

/// No win in a million is not 0%, so the ends read as the interval's bound.
pub(super) fn win_rate(interval: Interval) -> String {
    match interval.estimate {
        0.0 => percent_below(interval.high),
        1.0 => percent_above(interval.low),
        estimate => percent(estimate),
    }
}

pub(super) fn bar(share: f64) -> String {
    let filled = (share * BAR_WIDTH as f64).round() as usize;
    "█".repeat(filled) + &"·".repeat(BAR_WIDTH - filled)
}

fn band_columns(overview: &Overview<'_>) -> Vec<Column> {
    let tops = WIN_RATE_BANDS.iter().skip(1).chain(&[100]);
    let labels = WIN_RATE_BANDS.iter().zip(tops).map(|(low, high)| format!("{low} to {high}%"));
    let matchups = overview.scenario.matchups().len() as f64;
    let shares = overview.bands.map(|count| count as f64 / matchups);
    vec![
        Column::figures("hero wins", labels),
        Column::figures("matchups", overview.bands.map(grouped)),
        Column::figures("share", shares.map(percent)),
        Column::figures("", shares.map(bar)).spare(1),
    ]
}

fn ranking_columns(
    heading: &'static str,
    ranked: &[&Standing],
    name: impl Fn(&Matchup) -> String,
) -> Vec<Column> {
    let mut rows: Vec<_> = ranked.iter().map(|&standing| Some(standing)).collect();
    let left_out = rows.len().saturating_sub(2 * RANKING_ENDS);
    if left_out > RANKING_ENDS {
        rows.splice(RANKING_ENDS..RANKING_ENDS + left_out, [None]);
    }
    let gap = format!("({} more)", grouped(left_out as u64));
    let each = |cell: fn(&Standing) -> String| {
        rows.iter().map(move |row| row.map(cell).unwrap_or_default())
    };
    vec![
        Column::text(
            heading,
            rows.iter().map(|row| row.map_or(gap.clone(), |standing| name(&standing.first))),
        ),
        Column::figures("matchups", each(|standing| grouped(standing.matchups))),
        Column::figures("hero wins", each(|standing| win_rate(standing.win_rate()))),
        Column::figures("", each(|standing| bar(standing.win_rate().estimate))).spare(1),
    ]
}
