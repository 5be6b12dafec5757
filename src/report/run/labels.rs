//! The words and figures that a run's text and pages share.

use crate::metrics::Interval;
use crate::report::number::{percent, percent_above, percent_below};
use crate::report::page::{capitalised, shown};
use crate::scenario::{Matchup, Scenario};

const BAR_WIDTH: usize = 10;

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

/// Writes `rock beats scissors, which beats paper, which beats rock`.
pub(super) fn cycle_text(cycle: &[usize], name: impl Fn(usize) -> String) -> String {
    let beaten = Vec::from_iter(cycle[1..].iter().chain(&cycle[..1]).map(|&unit| name(unit)));
    format!("{} beats {}", name(cycle[0]), beaten.join(", which beats "))
}

/// Writes the scenario's `title`, or else `Grinweld balance report`. Its path is left out, since a run.json gives the same bytes.
pub(super) fn title(scenario: &Scenario, kind: &str, label: Option<&str>) -> String {
    let label = label.map(|label| format!(": {}", shown(label))).unwrap_or_default();
    let usual = || {
        let file = scenario.game().name().rsplit(['/', '\\']).next().unwrap_or_default();
        format!("{} {kind}", capitalised(&shown(file.trim_end_matches(".rules"))))
    };
    scenario.own_title().map_or_else(usual, shown) + &label
}

/// Writes `knight vs ogre`, and the matchup's name where those of a scenario differ.
pub(super) fn versus(scenario: &Scenario, matchup: &Matchup) -> String {
    let (hero, foe) = (scenario.side_name(&matchup.hero), scenario.side_name(&matchup.foe));
    let matchups = scenario.matchups();
    let is_usual = [matchups.first(), matchups.last()]
        .iter()
        .all(|other| other.is_some_and(|other| other.name == matchup.name));
    let name = matchup.name.as_deref().filter(|_| !is_usual);
    let name = name.map(|name| format!(" ({})", shown(name))).unwrap_or_default();
    format!("{} vs {}{name}", shown(&hero), shown(&foe))
}
