//! One matchup: its figures, its charts, and the commands that replay its extreme fights.

use maud::{Markup, html};

use super::context::RunPage;
use super::targets::shortfall;
use crate::commands::run::MatchupSummary;
use crate::report::chart::bars::BarChart;
use crate::report::chart::frame::legend;
use crate::report::number::points;
use crate::report::page::{capitalised, shown};
use crate::report::run::data::{ChartBins, MatchupCard};
use crate::report::run::labels::win_rate;
use crate::report::shell::{fighter_options, option};
use crate::report::unit::DisplayUnit;

/// How many missed targets a card lists.
const MOST_MISSES: usize = 5;

pub(super) fn card(page: &RunPage<'_>, card: &MatchupCard, has_charts: bool) -> Markup {
    let summary = &card.summary;
    let command = replay_command(page, summary);
    html! {
        article id={ "m" (card.index) } {
            // An anchor that does not exist closes the card and leaves the page where it was.
            a.shade href="#_" tabindex="-1" {}
            div {
                a.close href="#_" { "Close" }
                h2 { (page.title_of(card.index)) }
                @for miss in page.checks.missed_by(card.index).iter().take(MOST_MISSES) {
                    p.miss { (capitalised(&shortfall(miss))) " (" (shown(&miss.check.target)) ")" }
                }
                (figures(summary))
                @if has_charts {
                    (charts(&card.bins))
                } @else {
                    p.aside { "Charts are left out, to keep this file small. The end of the page says how to get them." }
                }
                h3 { "Replay, from this report's folder" }
                @for kind in extreme_fights(summary) { code { (command) " --find " (kind) } }
            }
        }
    }
}

/// run.json holds every `--set`, the seed and the number of fights, wherever the folder is moved to.
fn replay_command(page: &RunPage<'_>, summary: &MatchupSummary) -> String {
    let mut command = "fightlab replay run.json".to_owned();
    if !page.has_one_matchup() {
        command += &fighter_options(page.data.scenario, &summary.matchup);
        if page.data.grid.has_rematches {
            command += &option("--matchup", summary.names.name.as_deref().unwrap_or_default());
        }
    }
    if summary.fights != page.data.scenario.settings_of(&summary.matchup).fights {
        command += &option("--fights", &summary.fights.to_string());
    }
    command
}

/// Lists the values of `--find` for the shortest and longest fights, and the upset if there was one.
fn extreme_fights(summary: &MatchupSummary) -> impl Iterator<Item = &'static str> {
    let losses = summary.fights - summary.wins - summary.timeouts;
    let upset = if summary.wins < losses { "win" } else { "loss" };
    let longest = if summary.timeouts > 0 { "timeout" } else { "longest" };
    ["shortest", longest].into_iter().chain((summary.wins.min(losses) > 0).then_some(upset))
}

fn figures(summary: &MatchupSummary) -> Markup {
    let rounds = |mean| DisplayUnit::Plain.figure(mean);
    html! {
        ul.tiles {
            li {
                b { (win_rate(summary.win_rate)) } "won"
                @if summary.is_contested() { ", ±" (points(summary.win_rate.margin())) " points" }
            }
            @if summary.timeouts > 0 {
                li { b { (DisplayUnit::Share.figure(summary.timeout_rate())) } "timed out" }
            }
            @if let Some((mean, (low, high))) = summary.ttk_mean.zip(summary.ttk_range) {
                li { b { (rounds(mean)) } "rounds to kill, " span { "90% in " (low) "–" (high) } }
            }
            @if let Some(mean) = summary.ttd_mean { li { b { (rounds(mean)) } "rounds to die" } }
            @if let Some(mean) = summary.health_left_mean {
                li { b { (DisplayUnit::Share.figure(mean)) } "health left after a win" }
            }
        }
    }
}

fn charts(bins: &ChartBins) -> Markup {
    let blows = |bars, class| {
        let series = &[(class, "of blows")];
        let (x_title, y_title) = ("Damage after defences (health)", "Share of landed blows");
        let histogram = BarChart { bars, x_title, y_title, series, ceiling: u64::MAX };
        histogram.draw("No blow landed.")
    };
    let rounds = BarChart {
        bars: &bins.rounds,
        x_title: "Length of the fight (rounds)",
        y_title: "Share of fights",
        series: &[("hero", "won"), ("foe", "lost")],
        ceiling: u64::MAX,
    };
    let health = BarChart {
        bars: &bins.health_left,
        x_title: &format!("Health left, of {}", DisplayUnit::Plain.exact(bins.full_health as f64)),
        y_title: "Share of wins",
        series: &[("hero", "of wins")],
        ceiling: bins.full_health,
    };
    html! {
        div.figures {
            figure {
                figcaption { "Time to kill" (legend(&[("hero", "won"), ("foe", "lost")])) }
                (rounds.draw("No fight ended."))
            }
            figure { figcaption { "Health after a win" } (health.draw("The hero never won.")) }
            figure { figcaption { "The hero's blows" } (blows(&bins.hero_blows, "hero")) }
            figure { figcaption { "The foe's blows" } (blows(&bins.foe_blows, "foe")) }
        }
    }
}
