//! One matchup: its figures, its charts, and the commands that replay its extreme fights.

use maud::{Markup, html};

use super::Report;
use super::targets::shortfall;
use crate::commands::run::overview::Headline;
use crate::report::chart::frame::legend;
use crate::report::chart::histogram::Histogram;
use crate::report::number::points;
use crate::report::page::{capitalised, shown};
use crate::report::run::data::{Bars, ChartBins, MatchupCard};
use crate::report::run::terminal::win_rate;
use crate::report::shell::option;
use crate::report::unit::Unit;
use crate::scenario::{Matchup, Scenario};

/// How many missed targets a card lists.
const MOST_MISSES: usize = 5;

impl Report<'_> {
    pub(super) fn card(&self, portrait: &MatchupCard, has_charts: bool) -> Markup {
        let headline = &portrait.headline;
        let command = self.replay_command(portrait);
        html! {
            article id={ "m" (portrait.index) } {
                // An anchor that does not exist closes the card and leaves the page where it was.
                a.shade href="#_" tabindex="-1" {}
                div {
                    a.close href="#_" { "Close" }
                    h2 { (self.title_of(portrait.index)) }
                    @for miss in self.targets.missed_by(portrait.index).iter().take(MOST_MISSES) {
                        p.miss { (capitalised(&shortfall(miss))) " (" (shown(&miss.check.target)) ")" }
                    }
                    (figures(headline))
                    @if has_charts {
                        (charts(&portrait.sketch))
                    } @else {
                        p.aside { "Charts are left out, to keep this file small. The end of the page says how to get them." }
                    }
                    h3 { "Replay, from this report's folder" }
                    @for kind in extreme_fights(headline) { code { (command) " --find " (kind) } }
                }
            }
        }
    }

    /// run.json holds every `--set`, the seed and the number of fights, wherever the folder is moved to.
    fn replay_command(&self, MatchupCard { index, headline, .. }: &MatchupCard) -> String {
        let scenario = self.gallery.scenario;
        let mut command = "fightlab replay run.json".to_owned();
        if !self.is_of_one() {
            command += &selection(
                scenario,
                &scenario.matchups()[*index],
                self.gallery.map.has_rematches(),
            );
        }
        if headline.fights != scenario.settings().fights {
            command += &option("--fights", &headline.fights.to_string());
        }
        command
    }
}

/// The flags that pick one matchup.
fn selection(scenario: &Scenario, matchup: &Matchup, by_name: bool) -> String {
    let mut flags = option("--hero", &scenario.fighters()[matchup.hero].name);
    flags += &option("--foe", &scenario.foe_name(matchup));
    flags.extend(by_name.then(|| option("--matchup", matchup.name.as_deref().unwrap_or_default())));
    flags
}

/// The values of `--find`: the shortest and longest fights, and the upset if there was one.
fn extreme_fights(headline: &Headline) -> impl Iterator<Item = &'static str> {
    let losses = headline.fights - headline.wins - headline.timeouts;
    let upset = if headline.wins < losses { "win" } else { "loss" };
    let longest = if headline.timeouts > 0 { "timeout" } else { "longest" };
    ["shortest", longest].into_iter().chain((headline.wins.min(losses) > 0).then_some(upset))
}

fn figures(headline: &Headline) -> Markup {
    let rounds = |mean| Unit::Plain.figure(mean);
    let is_open = 0 < headline.wins && headline.wins < headline.fights;
    html! {
        ul.tiles {
            li {
                b { (win_rate(headline.win_rate)) } "won"
                @if is_open { ", ±" (points(headline.win_rate.margin())) " points" }
            }
            @if headline.timeouts > 0 {
                li { b { (Unit::Share.figure(headline.timeout_rate())) } "timed out" }
            }
            @if let Some((mean, (low, high))) = headline.ttk_mean.zip(headline.ttk_range) {
                li { b { (rounds(mean)) } "rounds to kill, " span { "90% in " (low) "–" (high) } }
            }
            @if let Some(mean) = headline.ttd_mean { li { b { (rounds(mean)) } "rounds to die" } }
            @if let Some(mean) = headline.health_left_mean {
                li { b { (Unit::Share.figure(mean)) } "health left after a win" }
            }
        }
    }
}

fn charts(sketch: &ChartBins) -> Markup {
    let blows = |bars, class| {
        let series = &[(class, "of blows")];
        let (x_title, y_title) = ("Damage after defences (health)", "Share of landed blows");
        let histogram = Histogram { bars, x_title, y_title, series, ceiling: u64::MAX };
        drawn(&histogram, "No blow landed.")
    };
    let rounds = Histogram {
        bars: &sketch.rounds,
        x_title: "Length of the fight (rounds)",
        y_title: "Share of fights",
        series: &[("hero", "won"), ("foe", "lost")],
        ceiling: u64::MAX,
    };
    let health = Histogram {
        bars: &sketch.health_left,
        x_title: &format!("Health left, of {}", Unit::Plain.exact(sketch.full_health.into())),
        y_title: "Share of wins",
        series: &[("hero", "of wins")],
        ceiling: sketch.full_health.into(),
    };
    html! {
        div.figures {
            figure {
                figcaption { "Time to kill" (legend(&[("hero", "won"), ("foe", "lost")])) }
                (drawn(&rounds, "No fight ended."))
            }
            figure { figcaption { "Health after a win" } (drawn(&health, "The hero never won.")) }
            figure { figcaption { "The hero's blows" } (blows(&sketch.hero_blows, "hero")) }
            figure { figcaption { "The foe's blows" } (blows(&sketch.foe_blows, "foe")) }
        }
    }
}

fn drawn(histogram: &Histogram<'_>, if_empty: &str) -> Markup {
    let Bars { shares, .. } = histogram.bars;
    if shares.is_empty() {
        html! { p.empty { (if_empty) } }
    } else {
        histogram.draw()
    }
}
