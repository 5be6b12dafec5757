//! One matchup: its figures, its charts, and the commands that replay its extreme fights.

use maud::{Markup, html};

use super::attempts;
use super::context::RunPage;
use super::targets::shortfall;
use crate::commands::run::{ChosenFigure, MatchupSummary, MemberSummary};
use crate::commands::wording::side_name;
use crate::report::chart::bars::BarChart;
use crate::report::chart::frame::legend;
use crate::report::number::points;
use crate::report::page::{capitalised, shown, table};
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
                @if !summary.chosen.is_empty() { (chosen(&summary.chosen)) }
                @if !summary.members.is_empty() { (members(&summary.members)) }
                @if let Some(attempt) = &summary.attempt { (attempts::stage_table(&attempt.stages)) }
                @if has_charts {
                    (charts(&card.bins, summary))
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

/// Lists the values of `--find` for the shortest and longest fights, and the upset and a draw if there were any.
fn extreme_fights(summary: &MatchupSummary) -> impl Iterator<Item = &'static str> {
    let upset = if summary.wins < summary.losses { "win" } else { "loss" };
    let longest = if summary.timeouts > 0 { "timeout" } else { "longest" };
    let upset = (summary.wins.min(summary.losses) > 0).then_some(upset);
    ["shortest", longest].into_iter().chain(upset).chain((summary.draws > 0).then_some("draw"))
}

fn figures(summary: &MatchupSummary) -> Markup {
    let rounds = |mean| DisplayUnit::Plain.figure(mean);
    let goal = if summary.attempt.is_some() { "win" } else { "kill" };
    html! {
        ul.tiles {
            li {
                b { (win_rate(summary.win_rate)) } "won"
                @if summary.is_contested() { ", ±" (points(summary.win_rate.margin())) " points" }
            }
            @if summary.draws > 0 {
                li { b { (DisplayUnit::Share.figure(summary.draw_rate())) } "drawn" }
            }
            @if summary.timeouts > 0 {
                li { b { (DisplayUnit::Share.figure(summary.timeout_rate())) } "timed out" }
            }
            @if let Some(attempt) = &summary.attempt { (attempts::tiles(attempt)) }
            @if let Some((mean, (low, high))) = summary.ttk_mean.zip(summary.ttk_range) {
                li { b { (rounds(mean)) } "rounds to " (goal) ", " span { "90% in " (low) "–" (high) } }
            }
            @if let Some(mean) = summary.ttd_mean.filter(|_| !summary.survives_death()) { li { b { (rounds(mean)) } "rounds to die" } }
            @if let Some(mean) = summary.health_left_mean {
                li { b { (DisplayUnit::Share.figure(mean)) } "health left after a win" }
            }
        }
    }
}

fn chosen(figures: &[ChosenFigure]) -> Markup {
    let row = |ChosenFigure { metric, value }: &ChosenFigure| {
        vec![shown(&metric.name), DisplayUnit::of(metric).figure(*value)]
    };
    let rows = Vec::from_iter(figures.iter().map(row));
    table("From your targets and metrics", &["metric", "value"], 1, &rows, html! {})
}

fn members(members: &[MemberSummary]) -> Markup {
    const COLUMNS: [&str; 7] =
        ["member", "side", "survives", "health left", "damage dealt", "damage taken", "healing"];
    let share = |figure: Option<f64>| figure.map(|it| DisplayUnit::Share.figure(it));
    let mean = |figure: Option<f64>| figure.map(|it| DisplayUnit::Plain.figure(it));
    let row = |member: &MemberSummary| {
        let cells = [
            Some(format!("{}. {}", member.position, member.name)),
            Some(side_name(member.side).into()),
            share(member.survival_rate),
            share(member.health_left_mean),
            mean(member.damage_dealt_mean),
            mean(member.damage_taken_mean),
            mean(member.healing_mean),
        ];
        cells.map(Option::unwrap_or_default).to_vec()
    };
    let rows = Vec::from_iter(members.iter().map(row));
    table("Each member, on average over all fights", &COLUMNS, 2, &rows, html! {})
}

fn charts(bins: &ChartBins, summary: &MatchupSummary) -> Markup {
    let (noun, attempt) = (summary.noun(), summary.attempt.as_deref());
    let endings = [("hero", "won"), ("foe", "lost"), ("draw", "drawn")];
    let endings = &endings[..2 + usize::from(summary.draws > 0)];
    let blows = |bars, class| {
        let series = &[(class, "of blows")];
        let (x_title, y_title) = ("Damage after defences (health)", "Share of landed blows");
        let histogram = BarChart { bars, x_title, y_title, series, ceiling: u64::MAX };
        histogram.draw("No blow landed.")
    };
    let rounds = BarChart {
        bars: &bins.rounds,
        x_title: &format!("Length of the {noun} (rounds)"),
        y_title: &format!("Share of {noun}s"),
        series: endings,
        ceiling: u64::MAX,
    };
    let maximum =
        bins.full_health.map(|it| format!(", of {}", DisplayUnit::Plain.exact(it as f64)));
    let health = BarChart {
        bars: &bins.health_left,
        x_title: &format!("Health left{}", maximum.unwrap_or_default()),
        y_title: "Share of wins",
        series: &[("hero", "of wins")],
        ceiling: bins.full_health.unwrap_or(u64::MAX),
    };
    html! {
        div.figures {
            @if let Some(attempt) = attempt.filter(|attempt| attempt.stages.len() > 1) {
                (attempts::endings(attempt, summary.fights))
            }
            figure {
                figcaption { (if attempt.is_some() { "When attempts end" } else { "Time to kill" }) (legend(endings)) }
                (rounds.draw("No fight ended."))
            }
            figure { figcaption { "Health after a win" } (health.draw("The hero never won.")) }
            figure { figcaption { "The hero's blows" } (blows(&bins.hero_blows, "hero")) }
            figure { figcaption { "The foe's blows" } (blows(&bins.foe_blows, "foe")) }
        }
    }
}
