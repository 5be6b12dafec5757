//! A fight's events as a combat log for the terminal.

use std::io::{self, Write};

use crate::commands::replay::{EventSink, Subject};
use crate::engine::{Effect, Event, FightOutcome, FightRecord, Side};
use crate::report::number::grouped;
use crate::report::text::{counted, printable, wrap};

/// What a side of several is called, since a list of 32 names is no name.
const SIDES: [&str; 2] = ["heroes", "foes"];

/// It keeps a member and its health on one line, and is a plain space again once the lines are broken.
const NO_BREAK: &str = "\u{a0}";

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

    /// Gives the name of a side's only fighter.
    fn lone(&self, side: Side) -> Option<&'a str> {
        let (subject, members) = (self.subject, self.subject.members(side));
        (members.len() == 1).then(|| subject.fighters[members.start].as_str())
    }

    fn start_round(&mut self, round: u32) -> io::Result<()> {
        let [heroes, foes] = Side::BOTH.map(|side| {
            let name = self.lone(side).unwrap_or(SIDES[side as usize]);
            format!("{name} {}", grouped(self.subject.health_of(side, &self.health)))
        });
        self.line("\n", &format!("Round {round}: {heroes}, {foes}"), 4)?;
        self.list_standing()
    }

    /// Lists who stands on each side of several, with their health.
    fn list_standing(&mut self) -> io::Result<()> {
        for side in Side::BOTH {
            let members = self.subject.members(side);
            let standing = members.clone().filter(|&member| self.health[member] > 0);
            let mut parts = Vec::from_iter(standing.map(|member| {
                format!("{} ({})", self.subject.fighters[member], count(self.health[member]))
            }));
            if let fallen @ 1.. = members.len() - parts.len() {
                parts.push(format!("{fallen} fallen"));
            }
            if members.len() > 1 {
                let parts =
                    Vec::from_iter(parts.iter().map(|it| printable(it).replace(' ', NO_BREAK)));
                let line = format!("    {}: {}", SIDES[side as usize], parts.join(", "));
                writeln!(self.out, "{}", wrap(&line, self.width, 6).replace(NO_BREAK, " "))?;
            }
        }
        Ok(())
    }

    /// Tells what came of an event, given the healths before it.
    fn result(&self, event: &Event) -> String {
        let (target, is_duel) = (&self.subject.fighters[event.target], self.health.len() == 2);
        let state = match (self.health[event.target], event.health[event.target]) {
            (1.., 0) if !is_duel => "falls".into(),
            (0, left @ 1..) => format!("rises with {}", count(left)),
            (_, left) => format!("has {}", count(left)),
        };
        let change = |verb: &str, amount| format!(": {verb} {}, {target} {state}", count(amount));
        match event.effect {
            Effect::Miss if is_duel => ": misses".into(),
            Effect::Miss => format!(": misses {target}"),
            Effect::Blow { amount, critical: true, .. } => change("CRITS for", amount),
            Effect::Blow { amount, .. } => change("hits for", amount),
            Effect::Damage { removed } => change("removes", removed),
            Effect::Heal { restored } => change("restores", restored),
            _ => String::new(),
        }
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
        if self.round.replace(event.round) != Some(event.round) {
            self.start_round(event.round)?;
        }
        let (actor, result) = (&self.subject.fighters[event.actor], self.result(event));
        self.health.clone_from(&event.health);
        self.line("", &format!("  {actor}, {}{result}", event.action), 6)?;
        if !event.stages.is_empty() {
            self.line("", &format!("      {}", event.stages.join("; ")), 6)?;
        }
        Ok(())
    }

    fn end_fight(&mut self, record: &FightRecord) -> io::Result<()> {
        let (hero, [wins, loses, has]) = match self.lone(Side::Hero) {
            Some(name) => (name, ["wins", "loses", "has"]),
            None => ("the heroes", ["win", "lose", "have"]),
        };
        let opening = self.lone(Side::Hero).unwrap_or("The heroes");
        let rounds = counted(record.rounds, "round");
        let [left, full] = [record.hero_health, record.hero_full_health].map(grouped);
        let health = format!("{left} of {full} health left");
        let ending = match record.outcome {
            FightOutcome::Win => format!("{opening} {wins} in {rounds}, with {health}."),
            FightOutcome::Loss => format!("{opening} {loses} in {rounds}."),
            FightOutcome::Draw => format!("A draw after {rounds}."),
            FightOutcome::Timeout => format!("Timeout after {rounds}; {hero} {has} {health}."),
        };
        let [dealt, taken] = record.damage.map(grouped);
        self.line("\n", &format!("{ending} Damage dealt {dealt}, taken {taken}."), 0)?;
        self.list_standing()
    }

    fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn count(health: u32) -> String {
    grouped(health.into())
}
