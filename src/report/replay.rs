//! One fight's events: a story for the terminal, or rows that add up to a run's totals.

use super::number::grouped;
use super::run::rows::Key;
use super::table::{Cell, Encoding, Rows, Table};
use super::text::{counted, matchup_title, printable, wrap};
use crate::engine::{Effect, Event, FightRecord, Outcome, Replay};
use crate::scenario::{Matchup, Scenario};

const COLUMNS: &[&str] = &[
    "fight",
    "outcome",
    "round",
    "side",
    "actor",
    "target",
    "action",
    "effect",
    "damage",
    "removed",
    "restored",
    "hero_health",
    "foe_health",
    "rolls",
];

pub(crate) struct FightLog<'a> {
    scenario: &'a Scenario,
    matchup: &'a Matchup,
    /// By the events' numbers. Fighters that share a name are told apart by their place.
    names: Vec<String>,
}

impl<'a> FightLog<'a> {
    pub fn new(scenario: &'a Scenario, matchup: &'a Matchup) -> Self {
        let fighters: Vec<usize> =
            [matchup.hero].into_iter().chain(matchup.foes.iter().copied()).collect();
        let name = |(place, fighter): (usize, &usize)| {
            let name = &scenario.fighters()[*fighter].name;
            match fighters.iter().filter(|&other| other == fighter).count() {
                1 => name.clone(),
                _ => format!(
                    "{name} {}",
                    fighters[..=place].iter().filter(|&other| other == fighter).count()
                ),
            }
        };
        Self { scenario, matchup, names: fighters.iter().enumerate().map(name).collect() }
    }

    pub fn table(&self, encoding: Encoding) -> Table {
        Key::new(self.scenario, None).table(encoding, COLUMNS)
    }

    /// Starts the rows of one fight.
    pub fn rows<'t>(&self, table: &'t Table, record: &FightRecord) -> Rows<'t> {
        let mut shared = Key::new(self.scenario, None).cells(self.matchup);
        let outcome = match record.outcome {
            Outcome::Win => "win",
            Outcome::Loss => "loss",
            Outcome::Timeout => "timeout",
        };
        shared.extend([Cell::Whole(record.fight), Cell::text(outcome)]);
        table.rows(&shared)
    }

    pub fn push(&self, rows: &mut Rows<'_>, event: &Event) {
        let (effect, damage, removed, restored) = match event.effect {
            Effect::Miss => ("miss", None, 0, 0),
            Effect::Blow { amount, removed, critical } => {
                (if critical { "crit" } else { "hit" }, Some(amount), removed, 0)
            }
            Effect::Damage { removed } => ("damage", None, removed, 0),
            Effect::Heal { restored } => ("heal", None, 0, restored),
            Effect::Other => ("other", None, 0, 0),
        };
        let whole = |value: u32| Cell::Whole(value.into());
        // Damage that a fighter takes by itself, such as bleeding, is to the other side's credit.
        let suffers = event.actor == event.target && matches!(event.effect, Effect::Damage { .. });
        rows.push(&[
            whole(event.round),
            Cell::text(if (event.actor == 0) != suffers { "hero" } else { "foe" }),
            Cell::text(&self.names[event.actor]),
            Cell::text(&self.names[event.target]),
            Cell::text(&event.action),
            Cell::text(effect),
            damage.map_or(Cell::Empty, whole),
            whole(removed),
            whole(restored),
            whole(event.health[0]),
            Cell::Whole(event.health[1..].iter().copied().map(u64::from).sum()),
            Cell::text(event.stages.join("; ")),
        ]);
    }

    pub fn opening(&self, fight: u64, width: usize) -> String {
        let (title, seed) =
            (matchup_title(self.scenario, self.matchup), self.scenario.settings().seed);
        wrap(&format!("{title}: fight {fight} of seed {seed}"), width, 0) + "\n"
    }

    /// The line above a round's events, with everyone's health as it begins.
    pub fn round_heading(&self, round: u32, health: &[u32], width: usize) -> String {
        let each = self
            .names
            .iter()
            .zip(health)
            .map(|(name, &health)| format!("{name} {}", grouped(health.into())));
        let heading = format!("Round {round}: {}", each.collect::<Vec<_>>().join(", "));
        format!("\n{}\n", wrap(&printable(&heading), width, 4))
    }

    pub fn event_text(&self, event: &Event, width: usize) -> String {
        let (target, left) =
            (&self.names[event.target], grouped(event.health[event.target].into()));
        let count = |value: u32| grouped(value.into());
        let result = match event.effect {
            Effect::Miss if self.names.len() > 2 => format!(": misses {target}"),
            Effect::Miss => ": misses".into(),
            Effect::Blow { amount, critical, .. } => {
                format!(
                    ": {} for {}, {target} has {left}",
                    if critical { "CRITS" } else { "hits" },
                    count(amount)
                )
            }
            Effect::Damage { removed } => {
                format!(": removes {}, {target} has {left}", count(removed))
            }
            Effect::Heal { restored } => {
                format!(": restores {}, {target} has {left}", count(restored))
            }
            Effect::Other => String::new(),
        };
        let headline = format!("  {}, {}{result}", self.names[event.actor], event.action);
        let rolls =
            (!event.stages.is_empty()).then(|| format!("      {}", event.stages.join("; ")));
        let lines = [headline].into_iter().chain(rolls);
        lines.map(|line| wrap(&printable(&line), width, 6) + "\n").collect()
    }

    pub fn closing(&self, replay: &Replay, width: usize) -> String {
        let (hero, record) = (&self.names[0], &replay.record);
        let rounds = counted(record.rounds.into(), "round");
        let health = format!(
            "{} of {} health",
            grouped(record.hero_health.into()),
            grouped(replay.full_health[0].into())
        );
        let verdict = match record.outcome {
            Outcome::Win => format!("{hero} wins in {rounds}, with {health} left."),
            Outcome::Loss => format!("{hero} loses in {rounds}."),
            Outcome::Timeout => format!("Timeout after {rounds}; {hero} has {health} left."),
        };
        let [dealt, taken] = record.damage.map(grouped);
        format!(
            "\n{}\n",
            wrap(&printable(&format!("{verdict} Damage dealt {dealt}, taken {taken}.")), width, 0)
        )
    }
}
