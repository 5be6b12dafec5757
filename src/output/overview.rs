//! A run's results for the terminal.

use std::collections::HashSet;

use super::grid::{Column, grid};
use super::number::{grouped, percent, percent_above, percent_below, points};
use super::text::{counted, wrap};
use crate::analysis::{Headline, Overview, Standing, WIN_RATE_BANDS};
use crate::scenario::Scenario;

const BAR_WIDTH: usize = 10;

/// How many fighters show at each end of a ranking that is too long to show whole.
const RANKING_ENDS: usize = 5;

pub(crate) fn overview_text(overview: &Overview<'_>, width: usize) -> String {
    let Some(headlines) = &overview.headlines else {
        let matchups = counted(overview.scenario.pairings().len() as u64, "matchup");
        let hint = format!(
            "{matchups} are too many to list. All are in summary.csv; --hero and --foe pick some."
        );
        let heroes = ranking(
            overview.scenario,
            "hero, strongest first",
            &overview.as_hero,
            |rate| -rate,
            width,
        );
        let foes =
            ranking(overview.scenario, "foe, hardest first", &overview.as_foe, |rate| rate, width);
        return [bands(overview, width), heroes, foes, wrap(&hint, width, 0) + "\n"].join("\n");
    };
    grid(matchup_columns(overview.scenario, headlines), width)
}

fn matchup_columns(scenario: &Scenario, headlines: &[Headline<'_>]) -> Vec<Column> {
    let each = |cell: &dyn Fn(&Headline<'_>) -> Option<String>| -> Vec<String> {
        headlines.iter().map(|headline| cell(headline).unwrap_or_default()).collect()
    };
    let rounds = |mean: f64| format!("{mean:.1}");
    let is_open = |row: &Headline<'_>| 0 < row.wins && row.wins < row.fights;
    let fights_differ = scenario.settings().precision.is_some();

    let names = Column::text(
        "matchup",
        headlines.iter().map(|row| row.pairing.name.as_deref().unwrap_or_default()),
    );
    let pairs: HashSet<_> =
        headlines.iter().map(|row| (row.pairing.hero, &row.pairing.foes)).collect();
    vec![
        Column::text(
            "hero",
            headlines.iter().map(|row| &scenario.fighters()[row.pairing.hero].name),
        ),
        Column::text("foe", headlines.iter().map(|row| scenario.foe_name(row.pairing))),
        if pairs.len() < headlines.len() { names } else { names.spare(4) },
        Column::figures("hero\nwins", headlines.iter().map(win_rate)),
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
fn win_rate(headline: &Headline<'_>) -> String {
    match headline.wins {
        0 => percent_below(headline.win_rate.high),
        wins if wins == headline.fights => percent_above(headline.win_rate.low),
        _ => percent(headline.win_rate.estimate),
    }
}

fn bar(share: f64) -> String {
    let filled = (share * BAR_WIDTH as f64).round() as usize;
    "█".repeat(filled) + &"·".repeat(BAR_WIDTH - filled)
}

fn bands(overview: &Overview<'_>, width: usize) -> String {
    let tops = WIN_RATE_BANDS.iter().skip(1).chain(&[100]);
    let labels = WIN_RATE_BANDS.iter().zip(tops).map(|(low, high)| format!("{low} to {high}%"));
    let shares =
        overview.bands.map(|count| count as f64 / overview.scenario.pairings().len() as f64);
    let columns = vec![
        Column::figures("hero wins", labels),
        Column::figures("matchups", overview.bands.map(grouped)),
        Column::figures("share", shares.map(percent)),
        Column::figures("", shares.map(bar)).spare(1),
    ];
    grid(columns, width)
}

fn ranking(
    scenario: &Scenario,
    heading: &'static str,
    all: &[Standing],
    order: fn(f64) -> f64,
    width: usize,
) -> String {
    let fought = scenario.fighters().iter().zip(all).filter(|(_, standing)| standing.matchups > 0);
    let mut rows: Vec<_> =
        fought.map(|(fighter, &standing)| (fighter.name.as_str(), Some(standing))).collect();
    let key = |standing: Option<Standing>| {
        standing.map_or(0.0, |standing| order(standing.mean_win_rate()))
    };
    rows.sort_by(|a, b| key(a.1).total_cmp(&key(b.1)));
    let left_out = rows.len().saturating_sub(2 * RANKING_ENDS);
    let gap = format!("({} more)", grouped(left_out as u64));
    if left_out > RANKING_ENDS {
        rows.splice(RANKING_ENDS..RANKING_ENDS + left_out, [(gap.as_str(), None)]);
    }
    let each = |cell: fn(Standing) -> String| {
        rows.iter().map(move |row| row.1.map(cell).unwrap_or_default())
    };
    let columns = vec![
        Column::text(heading, rows.iter().map(|row| row.0)),
        Column::figures("matchups", each(|standing| grouped(standing.matchups))),
        Column::figures("hero wins", each(|standing| percent(standing.mean_win_rate()))),
        Column::figures("", each(|standing| bar(standing.mean_win_rate()))).spare(1),
    ];
    grid(columns, width)
}
