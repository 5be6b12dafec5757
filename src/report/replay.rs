//! A fight's events, as text for the terminal or as rows that add up to a run's totals.

use std::io::{self, Write};

use super::number::grouped;
use super::table::{Cell, Encoding, Rows, Table, TableWriter, key_cells};
use super::text::{counted, printable, wrap};
use crate::commands::replay::{EventSink, Subject};
use crate::commands::wording::outcome_name;
use crate::engine::{Effect, Event, FightOutcome, FightRecord};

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

pub(crate) fn event_table(subject: &Subject, encoding: Encoding) -> Table {
    Table::keyed(encoding, &subject.key_columns, COLUMNS)
}

/// Writes a row of the [`event_table`] for each event.
pub(crate) struct EventRows<'a, W> {
    subject: &'a Subject,
    table: &'a Table,
    rows: Rows<'a>,
    writer: TableWriter<W>,
}

impl<'a, W: Write> EventRows<'a, W> {
    pub fn start(subject: &'a Subject, table: &'a Table, out: W) -> io::Result<Self> {
        Ok(Self { subject, table, rows: table.rows(&[]), writer: TableWriter::start(table, out)? })
    }
}

impl<W: Write> EventSink for EventRows<'_, W> {
    const LOOKS_AHEAD: bool = true;

    fn start_fight(&mut self, fight: u64, ending: Option<FightOutcome>) -> io::Result<()> {
        let mut shared = key_cells(&self.subject.names);
        shared
            .extend([Cell::Whole(fight), ending.map(outcome_name).map_or(Cell::Empty, Cell::text)]);
        self.rows = self.table.rows(&shared);
        Ok(())
    }

    fn event(&mut self, event: &Event) -> io::Result<()> {
        let (effect, damage, removed, restored) = match event.effect {
            Effect::Miss => ("miss", None, 0, 0),
            Effect::Blow { amount, removed, critical } => {
                (if critical { "crit" } else { "hit" }, Some(amount), removed, 0)
            }
            Effect::Damage { removed } => ("damage", None, removed, 0),
            Effect::Heal { restored } => ("heal", None, 0, restored),
            _ => ("other", None, 0, 0),
        };
        let whole = |value: u32| Cell::Whole(value.into());
        // Damage that a fighter takes by itself, such as bleeding, is to the other side's credit.
        let suffers = event.actor == event.target && matches!(event.effect, Effect::Damage { .. });
        self.rows.push(&[
            whole(event.round),
            Cell::text(if (event.actor == 0) != suffers { "hero" } else { "foe" }),
            Cell::text(&self.subject.fighters[event.actor]),
            Cell::text(&self.subject.fighters[event.target]),
            Cell::text(&event.action),
            Cell::text(effect),
            damage.map_or(Cell::Empty, whole),
            whole(removed),
            whole(restored),
            whole(event.health[0]),
            Cell::Whole(event.health[1..].iter().copied().map(u64::from).sum()),
            Cell::text(event.stages.join("; ")),
        ]);
        self.writer.write(&mut self.rows)
    }

    fn finish(self) -> io::Result<()> {
        self.writer.finish().map(drop)
    }
}

/// Tells each fight round by round.
pub(crate) struct EventText<'a, W> {
    subject: &'a Subject,
    out: W,
    width: usize,
    gap: &'static str,
    /// These two are as the last event left them.
    round: Option<u32>,
    health: Vec<u32>,
}

impl<'a, W: Write> EventText<'a, W> {
    pub fn new(subject: &'a Subject, out: W, width: usize) -> Self {
        Self { subject, out, width, gap: "", round: None, health: Vec::new() }
    }

    fn line(&mut self, gap: &str, text: &str, indent: usize) -> io::Result<()> {
        writeln!(self.out, "{gap}{}", wrap(&printable(text), self.width, indent))
    }
}

impl<W: Write> EventSink for EventText<'_, W> {
    const LOOKS_AHEAD: bool = false;

    fn start_fight(&mut self, fight: u64, _: Option<FightOutcome>) -> io::Result<()> {
        let Subject { names, seed, full_health, .. } = self.subject;
        (self.round, self.health) = (None, full_health.clone());
        let gap = std::mem::replace(&mut self.gap, "\n\n");
        self.line(gap, &format!("{}: fight {fight} of seed {seed}", names.title), 0)
    }

    fn event(&mut self, event: &Event) -> io::Result<()> {
        let fighters = &self.subject.fighters;
        if self.round.replace(event.round) != Some(event.round) {
            let each = fighters.iter().zip(&self.health);
            let each =
                Vec::from_iter(each.map(|(name, &health)| format!("{name} {}", count(health))));
            self.line("\n", &format!("Round {}: {}", event.round, each.join(", ")), 4)?;
        }
        self.health.clone_from(&event.health);
        let target = &fighters[event.target];
        let change = |verb: &str, amount| {
            let left = count(event.health[event.target]);
            format!(": {verb} {}, {target} has {left}", count(amount))
        };
        let result = match event.effect {
            Effect::Miss if fighters.len() > 2 => format!(": misses {target}"),
            Effect::Miss => ": misses".into(),
            Effect::Blow { amount, critical: true, .. } => change("CRITS for", amount),
            Effect::Blow { amount, .. } => change("hits for", amount),
            Effect::Damage { removed } => change("removes", removed),
            Effect::Heal { restored } => change("restores", restored),
            _ => String::new(),
        };
        self.line("", &format!("  {}, {}{result}", fighters[event.actor], event.action), 6)?;
        if !event.stages.is_empty() {
            self.line("", &format!("      {}", event.stages.join("; ")), 6)?;
        }
        Ok(())
    }

    fn end_fight(&mut self, record: &FightRecord) -> io::Result<()> {
        let (hero, full_health) = (&self.subject.fighters[0], self.subject.full_health[0]);
        let rounds = counted(record.rounds, "round");
        let health = format!("{} of {} health", grouped(record.hero_health), count(full_health));
        let ending = match record.outcome {
            FightOutcome::Win => format!("{hero} wins in {rounds}, with {health} left."),
            FightOutcome::Loss => format!("{hero} loses in {rounds}."),
            FightOutcome::Draw => format!("A draw after {rounds}."),
            FightOutcome::Timeout => format!("Timeout after {rounds}; {hero} has {health} left."),
        };
        let [dealt, taken] = record.damage.map(grouped);
        self.line("\n", &format!("{ending} Damage dealt {dealt}, taken {taken}."), 0)
    }

    fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn count(health: u32) -> String {
    grouped(health.into())
}
