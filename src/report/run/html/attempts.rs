//! The parts of a card that only fights in a row have.

use maud::{Markup, html};

use crate::commands::run::{AttemptSummary, StageSummary};
use crate::report::chart::bars::{BarChart, Bars};
use crate::report::chart::frame::legend;
use crate::report::page::{shown, table};
use crate::report::unit::{DisplayUnit, metric_words};
use crate::stats::distribution::Bin;

/// A card lists no more stages than this.
const MOST_ROWS: usize = 30;

pub(super) fn tiles(attempt: &AttemptSummary) -> Markup {
    let plain = |figure| DisplayUnit::Plain.figure(figure);
    html! {
        @if let Some(mean) = attempt.kills_mean { li { b { (plain(mean)) } "kills in an attempt" } }
        @if attempt.survives_death {
            @if let Some(rate) = attempt.deaths_per_hour {
                li { b { (plain(rate)) } "deaths per hour" }
            } @else if let Some(mean) = attempt.deaths_mean {
                li { b { (plain(mean)) } "deaths in an attempt" }
            }
        }
        @if let Some((name, rate)) = &attempt.chief_rate {
            li { b { (plain(*rate)) } (shown(&metric_words(name).0)) }
        }
        @if let Some(share) = attempt.resting_share.filter(|&share| share > 0.0) {
            li { b { (DisplayUnit::Share.figure(share)) } "of the time resting" }
        }
    }
}

pub(super) fn stage_table(stages: &[StageSummary]) -> Markup {
    const COLUMNS: [&str; 5] = ["stage", "reached", "won", "health on entry", "rounds"];
    let share = |figure: Option<f64>| figure.map(|it| DisplayUnit::Share.figure(it));
    let row = |(index, stage): (usize, &StageSummary)| {
        let cells = [
            Some(format!("{}. {}", index + 1, stage.name)),
            share(stage.reach_rate),
            share(stage.win_rate),
            share(stage.health_on_entry_mean),
            stage.rounds_mean.map(|it| DisplayUnit::Plain.figure(it)),
        ];
        cells.map(Option::unwrap_or_default).to_vec()
    };
    let rows = Vec::from_iter(stages.iter().enumerate().take(MOST_ROWS).map(row));
    let note = html! { @if stages.len() > MOST_ROWS { p.aside { "The later stages are in stages.csv." } } };
    table("Each stage, over all its fights", &COLUMNS, 1, &rows, note)
}

/// Draws the stages in which attempts come to an early end or, if they go on after a death, those of the deaths.
pub(super) fn endings(attempt: &AttemptSummary, attempts: u64) -> Markup {
    let by_stage = |count: fn(&StageSummary) -> u64| {
        let bin = |(number, stage)| Bin { low: number, high: number, count: count(stage) };
        Vec::from_iter((1..).zip(&attempt.stages).map(bin))
    };
    let (deaths, mut undecided) = (by_stage(|it| it.deaths), by_stage(|it| it.undecided));
    let (caption, y_title, total, if_empty) = if attempt.survives_death {
        undecided.clear();
        let all = deaths.iter().map(|bin| bin.count).sum();
        ("Where deaths come", "Share of deaths", all, "Nobody died.")
    } else {
        ("Where attempts end early", "Share of attempts", attempts, "Every attempt was won.")
    };
    let occurs = |bins: &[Bin]| bins.iter().any(|bin| bin.count > 0);
    let series = [("foe", "lost"), ("draw", "drawn or timed out")];
    let series = &series[..1 + usize::from(occurs(&undecided))];
    let bars = if occurs(&deaths) || occurs(&undecided) {
        Bars::of(&[&deaths, &undecided], total)
    } else {
        Bars::default()
    };
    let chart = BarChart { bars: &bars, x_title: "Stage", y_title, series, ceiling: u64::MAX };
    let drawn = chart.draw_over(Some(1..=attempt.stages.len() as u64), if_empty);
    html! { figure { figcaption { (caption) (legend(series)) } (drawn) } }
}
