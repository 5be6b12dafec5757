//! One matchup, beyond its metrics: who fights, the odds, where the damage comes from, and a fight to read.

use indexmap::IndexMap;
use serde::Serialize;

use super::bins::{ChartBins, Histogram};
use super::note::Listing;
use crate::commands::replay::EventSink;
use crate::commands::run::{
    ActionSummary, Inspection, MatchupSummary, MemberSummary, StageSummary,
};
use crate::commands::wording::side_key;
use crate::engine::{ActionTotals, Side};
use crate::report::explain::value_with_unit;
use crate::report::page::shown;
use crate::report::replay::EventText;
use crate::report::shell::{fighter_options, option};
use crate::report::text::{counted, printable, truncated};
use crate::report::unit::DisplayUnit;
use crate::scenario::Scenario;

/// No table of a detail is longer, nor any list of tables.
const MOST_ROWS: usize = 64;
const MOST_ACTIONS: usize = 8;
const LONGEST_LINE: usize = 400;

#[derive(Default, Serialize)]
pub(crate) struct Detail {
    pub tables: Vec<Listing>,
    /// These two have an entry for each side.
    pub damage: Vec<Listing>,
    pub stats: [Vec<Stats>; 2],
    pub charts: Vec<Histogram>,
    pub odds: Vec<Listing>,
    /// Each paragraph is a list of lines: a round with its events, or the fight's start or end.
    pub fight: Vec<Vec<String>>,
    pub commands: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Stats {
    name: String,
    values: Vec<[String; 2]>,
}

impl Detail {
    /// Without what was `played`, it has only the stats, the odds and the fight.
    pub fn new(inspection: &Inspection, played: Option<(&MatchupSummary, &ChartBins)>) -> Self {
        let fighter = |(name, values): &(String, Vec<(String, String)>)| {
            let values = values.iter().take(MOST_ROWS).map(|(key, it)| [shown(key), shown(it)]);
            Stats { name: shown(name), values: values.collect() }
        };
        let sides = inspection.stats.each_ref();
        let odds = inspection.odds.iter().take(MOST_ROWS).map(|section| {
            let mut listing = Listing::new(&line(&section.title), &["step", "working", "value"], 2);
            let steps = section.steps.iter().take(MOST_ROWS);
            listing.rows.extend(
                steps.map(|it| vec![line(&it.label), line(&it.formula), value_with_unit(it)]),
            );
            listing
        });
        let mut detail = Self {
            stats: sides.map(|side| side.iter().take(MOST_ROWS).map(fighter).collect()),
            odds: odds.collect(),
            fight: fight(inspection),
            ..Self::default()
        };
        if let Some((summary, bins)) = played {
            let stages = summary.attempt.iter().map(|it| stages(&it.stages, it.survives_death));
            detail.tables.extend(stages.chain([members(&summary.members)]));
            detail.tables.retain(|table| !table.rows.is_empty());
            detail.damage.extend(Side::BOTH.map(|side| damage(summary, side)));
            detail.charts = bins.histograms(summary.noun());
        }
        detail
    }
}

fn line(text: &str) -> String {
    printable(&truncated(text, LONGEST_LINE, "…")).into()
}

fn share(figure: Option<f64>) -> String {
    figure.map(|it| DisplayUnit::Share.figure(it)).unwrap_or_default()
}

fn mean(figure: Option<f64>) -> String {
    figure.map(|it| DisplayUnit::Plain.figure(it)).unwrap_or_default()
}

fn fight(Inspection { subject, fight, events, record, .. }: &Inspection) -> Vec<Vec<String>> {
    let mut bytes = Vec::new();
    let mut log = EventText::new(subject, &mut bytes, usize::MAX);
    // Writing to memory cannot fail.
    _ = log.start_fight(*fight, None);
    events.iter().for_each(|event| _ = log.event(event));
    match record {
        Some(record) => _ = log.end_fight(record),
        None => bytes.extend(b"\nIt goes on. fightlab replay shows all of it."),
    }
    let text = String::from_utf8_lossy(&bytes);
    text.split("\n\n").map(|paragraph| paragraph.lines().map(line).collect()).collect()
}

fn stages(stages: &[StageSummary], survives_death: bool) -> Listing {
    let ends = if survives_death { "share of deaths" } else { "share of failures" };
    let columns = ["stage", ends, "reached", "won", "health on entry", "rounds"];
    let mut listing = Listing::new("Stages", &columns, 1);
    let all: u64 = stages.iter().map(|stage| stage.endings(survives_death)).sum();
    for (number, stage) in (1..).zip(stages.iter().take(MOST_ROWS)) {
        let part = stage.endings(survives_death) as f64 / all.max(1) as f64;
        let shares = [Some(part), stage.reach_rate, stage.win_rate, stage.health_on_entry_mean];
        let name = format!("{number}. {}", shown(&stage.name));
        listing.rows.push(
            [name].into_iter().chain(shares.map(share)).chain([mean(stage.rounds_mean)]).collect(),
        );
        listing.bars.push(part);
    }
    if stages.len() > MOST_ROWS {
        listing.note = "The later stages are in stages.csv.".into();
    }
    listing
}

fn members(members: &[MemberSummary]) -> Listing {
    let columns = ["member", "side", "survives", "health left", "deals", "takes", "heals"];
    let mut listing = Listing::new("Members, on average", &columns, 2);
    for member in members {
        listing.rows.push(vec![
            format!("{}. {}", member.position, shown(&member.name)),
            side_key(member.side).into(),
            share(member.survival_rate),
            share(member.health_left_mean),
            mean(member.damage_dealt_mean),
            mean(member.damage_taken_mean),
            mean(member.healing_mean),
        ]);
        listing.bars.push(member.survival_rate.unwrap_or(0.0));
    }
    listing
}

/// Lists the actions that removed any health for one side, the most harmful first.
fn damage(summary: &MatchupSummary, side: Side) -> Listing {
    let own = Vec::from_iter(summary.actions.iter().filter(|it| it.side == side));
    let has_one_actor = own.iter().all(|it| it.actor == own[0].actor);
    let mut pooled: IndexMap<String, (u64, ActionTotals)> = IndexMap::new();
    for ActionSummary { actor, action, fights, totals, .. } in own {
        let name = if has_one_actor { action.clone() } else { format!("{actor}: {action}") };
        let sums = pooled.entry(name).or_default();
        *sums = (sums.0 + fights, sums.1.plus(*totals));
    }
    pooled.retain(|_, (_, totals)| totals.damage > 0);
    pooled.sort_by(|_, a, _, b| b.1.damage.cmp(&a.1.damage));
    let all: f64 = pooled.values().map(|(_, totals)| totals.damage as f64).sum();
    let name = if side == Side::Hero { &summary.names.hero } else { &summary.names.foe };
    let each = format!("per {}", summary.noun());
    let mut listing = Listing::new(&shown(name), &["action", "share", &each], 1);
    for (action, (fights, totals)) in pooled.iter().take(MOST_ACTIONS) {
        let part = totals.damage as f64 / all;
        let each = mean(Some(totals.damage as f64 / *fights as f64));
        listing.rows.push(vec![shown(action), share(Some(part)), each]);
        listing.bars.push(part);
    }
    if let more @ 1.. = pooled.len().saturating_sub(MOST_ACTIONS) {
        listing.note = format!("actions.csv has {}.", counted(more as u64, "more action"));
    }
    listing
}

/// Gives the commands that replay the shortest and longest fights, and the upset and a draw if there were any.
///
/// run.json holds every `--set`, the seed and the number of fights, wherever the folder is moved to.
pub(super) fn replay_commands(
    scenario: &Scenario,
    summary: &MatchupSummary,
    has_rematches: bool,
) -> Vec<String> {
    let mut command = "fightlab replay run.json".to_owned();
    if scenario.matchups().len() > 1 {
        command += &fighter_options(scenario, &summary.matchup);
    }
    if has_rematches {
        command += &option("--matchup", summary.names.name.as_deref().unwrap_or_default());
    }
    if summary.fights != scenario.settings_of(&summary.matchup).fights {
        command += &option("--fights", &summary.fights.to_string());
    }
    let upset = if summary.wins < summary.losses { "win" } else { "loss" };
    let longest = if summary.timeouts > 0 { "timeout" } else { "longest" };
    let upset = (summary.wins.min(summary.losses) > 0).then_some(upset);
    let kinds =
        ["shortest", longest].into_iter().chain(upset).chain((summary.draws > 0).then_some("draw"));
    kinds.map(|kind| format!("{command} --find {kind}")).collect()
}
