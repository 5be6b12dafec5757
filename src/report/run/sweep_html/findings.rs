//! What a sweep shows, in plain words.

use maud::html;

use super::{level_at, path_of};
use crate::commands::run::overview::Headline;
use crate::report::number::grouped;
use crate::report::page::{Finding, Tone, agreeing, examples};
use crate::report::run::data::SweepReport;
use crate::report::run::html::versus;
use crate::report::run::terminal::win_rate;
use crate::report::shell::option;
use crate::report::text::{counted, printable};
use crate::report::unit::Unit;
use crate::scenario::{Level, Sweep};

const MOST_NAMED: usize = 3;

pub(super) fn findings(atlas: &SweepReport<'_>) -> Vec<Finding> {
    let mut findings = Vec::from_iter(targets(atlas));
    findings.extend((0..atlas.marks.len()).filter_map(|axis| effect(atlas, axis)));
    if let Some([lowest, highest]) = &atlas.extremes
        && lowest.win_rate.estimate < highest.win_rate.estimate
    {
        findings.extend([extreme(atlas, lowest, "lowest"), extreme(atlas, highest, "highest")]);
    }
    findings.extend((atlas.stalled > 0).then(|| Finding {
        tone: Tone::Doubtful,
        claim: format!("{} stalled", agreeing(atlas.stalled, "matchup is", "matchups are")),
        evidence: html! { "The timeout_rate column of summary.csv shows where." },
    }));
    findings
}

fn targets(atlas: &SweepReport<'_>) -> Option<Finding> {
    let points = Some(atlas.meets_targets.len()).filter(|&points| points > 0)?;
    let met = || (0..points).filter(|&point| atlas.meets_targets[point]);
    let line = |point| html! { (printable(&atlas.scenario.sweep().describe(point))) };
    let (lines, count) = (Vec::from_iter(met().take(MOST_NAMED).map(line)), met().count() as u64);
    let all = counted(points as u64, "point");
    Some(match count {
        0 => Finding {
            tone: Tone::Bad,
            claim: "No point meets every target".into(),
            evidence: html! { "fightlab tune searches between and beyond these " (all) "." },
        },
        _ => Finding {
            tone: Tone::Good,
            claim: format!("Every target is met at {} of {all}", grouped(count)),
            evidence: examples(&lines, count),
        },
    })
}

fn effect(atlas: &SweepReport<'_>, axis: usize) -> Option<Finding> {
    let means = atlas.margins[axis].iter().zip(&atlas.marks[axis]);
    let means = means.filter_map(|(spread, &place)| Some((spread.as_ref()?.mean(), place)));
    let lowest = means.clone().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let highest = means.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let [from, to] = [lowest, highest].map(|(mean, place)| {
        format!("{} at {}", Unit::Share.figure(mean), level_at(atlas, axis, place))
    });
    (lowest.1 != highest.1).then(|| Finding {
        tone: Tone::Plain,
        claim: format!(
            "{} moves the win rate by {:.1} percentage points",
            path_of(atlas, axis),
            (highest.0 - lowest.0) * 100.0
        ),
        evidence: html! { "On average it runs from " (from) " to " (to) "." },
    })
}

fn extreme(atlas: &SweepReport<'_>, headline: &Headline, which: &str) -> Finding {
    let sweep = atlas.scenario.sweep();
    let evidence = html! {
        (versus(atlas.scenario, &headline.matchup)) " at " (printable(&sweep.describe(headline.point))) "."
        @if let Some(command) = point_command(sweep, headline.point) {
            " For that point's own report and replays, from this folder:"
            code { (command) }
        }
    };
    let claim = format!("The {which} win rate is {}", win_rate(headline.win_rate));
    Finding { tone: Tone::Plain, claim, evidence }
}

/// Only for numbers, which read the same in a column and in a flag.
fn point_command(sweep: &Sweep, point: usize) -> Option<String> {
    let change = |(column, level): (&str, Level)| {
        let path = column.strip_prefix("sweep.").unwrap_or(column);
        (!matches!(level, Level::Text(_))).then(|| option("--set", &format!("{path}={level}")))
    };
    let changes: Option<String> = sweep.columns().zip(sweep.levels(point)).map(change).collect();
    Some(format!("fightlab run run.json --no-sweep{} --out point", changes?))
}
