//! The words and figures that a run's text and pages share.

use crate::commands::run::WinRates;
use crate::report::number::{percent, percent_above, percent_below};
use crate::report::page::{capitalised, shown};
use crate::report::text::counted;
use crate::report::unit::DisplayUnit;
use crate::scenario::{Matchup, Scenario};
use crate::stats::interval::Interval;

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

/// Writes `60.1% over 4 matchups, from 20.0% to 99.2%`.
pub(super) fn mean_and_range(rates: &WinRates) -> String {
    let [mean, lowest, highest] =
        [rates.mean(), rates.lowest, rates.highest].map(|share| DisplayUnit::Share.figure(share));
    format!("{mean} over {}, from {lowest} to {highest}", counted(rates.matchups, "matchup"))
}

/// Writes `Grinweld balance report`. The scenario's path is left out, since a run.json gives the same bytes.
pub(super) fn title(scenario: &Scenario, kind: &str, label: Option<&str>) -> String {
    let label = label.map(|label| format!(": {}", shown(label))).unwrap_or_default();
    format!("{} {kind}{label}", capitalised(&shown(scenario.game().name())))
}

/// Writes `knight vs ogre`, and the matchup's name where those of a scenario differ.
pub(crate) fn versus(scenario: &Scenario, matchup: &Matchup) -> String {
    let (hero, foe) = (scenario.side_name(&matchup.hero), scenario.side_name(&matchup.foe));
    let matchups = scenario.matchups();
    let is_usual = [matchups.first(), matchups.last()]
        .iter()
        .all(|other| other.is_some_and(|other| other.name == matchup.name));
    let name = matchup.name.as_deref().filter(|_| !is_usual);
    let name = name.map(|name| format!(" ({})", shown(name))).unwrap_or_default();
    format!("{} vs {}{name}", shown(&hero), shown(&foe))
}
