//! What a sweep shows, in plain words.

use maud::html;

use crate::commands::run::MatchupSummary;
use crate::report::number::grouped;
use crate::report::page::{Finding, Tone, count_with_verb, examples};
use crate::report::run::data::SweepData;
use crate::report::run::labels::{versus, win_rate};
use crate::report::shell::set_options;
use crate::report::text::{counted, printable};
use crate::report::unit::DisplayUnit;
use crate::scenario::Sweep;

const MOST_NAMED: usize = 3;

pub(super) fn findings(data: &SweepData<'_>) -> Vec<Finding> {
    let mut findings = Vec::from_iter(targets(data));
    findings.extend((0..data.marks.len()).filter_map(|axis| effect(data, axis)));
    if let Some([lowest, highest]) = &data.extremes
        && lowest.win_rate.estimate < highest.win_rate.estimate
    {
        findings.extend([extreme(data, lowest, "lowest"), extreme(data, highest, "highest")]);
    }
    findings.extend((data.stalled > 0).then(|| Finding {
        tone: Tone::Doubtful,
        claim: format!("{} stalled", count_with_verb(data.stalled, "matchup is", "matchups are")),
        evidence: html! { "The timeout_rate column of summary.csv shows where." },
    }));
    findings
}

fn targets(data: &SweepData<'_>) -> Option<Finding> {
    let points = Some(data.meets_targets.len()).filter(|&points| points > 0)?;
    let met = || (0..points).filter(|&point| data.meets_targets[point]);
    let line = |point| html! { (printable(&data.scenario.sweep().describe(point))) };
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

fn effect(data: &SweepData<'_>, axis: usize) -> Option<Finding> {
    let means = data.margins[axis].iter().zip(&data.marks[axis]);
    let means = means.map(|(rates, &position)| (rates.mean(), position));
    let lowest = means.clone().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let highest = means.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let [from, to] = [lowest, highest].map(|(mean, position)| {
        format!("{} at {}", DisplayUnit::Share.figure(mean), data.value_at(axis, position))
    });
    let points = (highest.0 - lowest.0) * 100.0;
    (lowest.1 != highest.1).then(|| Finding {
        tone: Tone::Plain,
        claim: format!("{} moves the win rate by {points:.1} percentage points", data.path(axis)),
        evidence: html! { "On average it runs from " (from) " to " (to) "." },
    })
}

fn extreme(data: &SweepData<'_>, summary: &MatchupSummary, which: &str) -> Finding {
    let sweep = data.scenario.sweep();
    let evidence = html! {
        (versus(data.scenario, &summary.matchup)) " at " (printable(&sweep.describe(summary.point))) "."
        " For that point's own report and replays, from this folder:"
        code { (point_command(sweep, summary.point)) }
    };
    let claim = format!("The {which} win rate is {}", win_rate(summary.win_rate));
    Finding { tone: Tone::Plain, claim, evidence }
}

fn point_command(sweep: &Sweep, point: usize) -> String {
    format!("fightlab run run.json --no-sweep{} --out point", set_options(&sweep.changes_at(point)))
}
