//! A fight's events as rows that add up to a run's totals.

use std::io::{self, Write};

use crate::commands::replay::{EventSink, Subject};
use crate::commands::wording::{outcome_name, side_key};
use crate::engine::{Effect, Event, FightOutcome, Side};
use crate::report::table::{Cell, Encoding, Rows, Table, TableWriter, key_cells};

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

/// The events of an attempt have these as well.
const ATTEMPT_COLUMNS: &[&str] = &["fight_in_attempt", "stage", "seconds", "amount"];

pub(crate) fn event_table(subject: &Subject, encoding: Encoding) -> Table {
    let further = if subject.is_attempt() { ATTEMPT_COLUMNS } else { &[] };
    Table::keyed(encoding, &subject.key_columns, &[COLUMNS, further].concat())
}

/// Writes a row of the [`event_table`] for each event.
pub(crate) struct EventRows<'a, W> {
    subject: &'a Subject,
    /// These are the line-up, the number and the stage of the fight that is under way. The numbers count from 1.
    current: (&'a Subject, u32, u32),
    table: &'a Table,
    rows: Rows<'a>,
    writer: TableWriter<W>,
}

impl<'a, W: Write> EventRows<'a, W> {
    pub fn start(subject: &'a Subject, table: &'a Table, out: W) -> io::Result<Self> {
        Ok(Self {
            subject,
            current: (subject, 1, 1),
            table,
            rows: table.rows(&[]),
            writer: TableWriter::start(table, out)?,
        })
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
            Effect::Other => ("other", None, 0, 0),
            Effect::FightStarts { number, stage, line_up } => {
                self.current = (&self.subject.line_ups[line_up], number + 1, stage + 1);
                ("start", None, 0, 0)
            }
            Effect::FightEnds { outcome, .. } => (outcome_name(outcome), None, 0, 0),
            Effect::Wait { .. } => ("wait", None, 0, 0),
            Effect::Reward { .. } => ("reward", None, 0, 0),
        };
        let whole = |value: u32| Cell::Whole(value.into());
        let (subject, number, stage) = self.current;
        let side = match event.effect {
            // Damage from one's own side, such as poison, is to the other side's credit.
            Effect::Damage { .. } => subject.side_of(event.target).other(),
            _ => subject.side_of(event.actor),
        };
        let (round, seconds, amount) = match event.effect {
            Effect::FightEnds { rounds, .. } => (rounds, Cell::Empty, Cell::Empty),
            Effect::Wait { milliseconds } => {
                (0, Cell::Exact(f64::from(milliseconds) / 1000.0), Cell::Empty)
            }
            Effect::Reward { amount } => (0, Cell::Empty, Cell::Exact(amount)),
            _ => (event.round, Cell::Empty, Cell::Empty),
        };
        let cells = [
            if round > 0 { whole(round) } else { Cell::Empty },
            Cell::text(side_key(side)),
            Cell::text(&subject.fighters[event.actor]),
            Cell::text(&subject.fighters[event.target]),
            Cell::text(&event.action),
            Cell::text(effect),
            damage.map_or(Cell::Empty, whole),
            whole(removed),
            whole(restored),
            Cell::Whole(subject.health_of(Side::Hero, &event.health)),
            Cell::Whole(subject.health_of(Side::Foe, &event.health)),
            Cell::text(event.stages.join("; ")),
            whole(number),
            whole(stage),
            seconds,
            amount,
        ];
        let unused = if self.subject.is_attempt() { 0 } else { ATTEMPT_COLUMNS.len() };
        self.rows.push(&cells[..cells.len() - unused]);
        self.writer.write(&mut self.rows)
    }

    fn finish(self) -> io::Result<()> {
        self.writer.finish().map(drop)
    }
}
