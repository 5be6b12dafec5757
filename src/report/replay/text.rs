//! A fight's events as a combat log for the terminal.

use std::io::{self, Write};

use crate::commands::replay::{EventSink, Subject};
use crate::commands::wording::outcome_name;
use crate::engine::{Effect, Event, FightOutcome, FightRecord, Side};
use crate::report::number::grouped;
use crate::report::text::{counted, printable, wrap};
use crate::report::unit::DisplayUnit;

/// What a side of several is called, since a list of 32 names is no name.
const SIDES: [&str; 2] = ["heroes", "foes"];

/// It keeps a member and its health on one line, and is a plain space again once the lines are broken.
const NO_BREAK: &str = "\u{a0}";

/// Tells each fight round by round.
pub(crate) struct EventText<'a, W> {
    whole: &'a Subject,
    /// In an attempt, this is the line-up of the fight that is under way.
    subject: &'a Subject,
    /// These count the attempt's won and lost fights so far.
    kills: u64,
    deaths: u64,
    pub(super) out: W,
    width: usize,
    gap: &'static str,
    /// These two are as the last event left them.
    round: Option<u32>,
    health: Vec<u32>,
}

impl<'a, W: Write> EventText<'a, W> {
    pub fn new(subject: &'a Subject, out: W, width: usize) -> Self {
        let (whole, health) = (subject, Vec::new());
        Self { whole, subject, kills: 0, deaths: 0, out, width, gap: "", round: None, health }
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
            Effect::Wait { milliseconds } => {
                format!(": takes {} s", DisplayUnit::Plain.exact(f64::from(milliseconds) / 1000.0))
            }
            Effect::Reward { amount: 0.0 } => ": none".into(),
            Effect::Reward { amount } => format!(": gets {}", DisplayUnit::Plain.exact(amount)),
            Effect::Other | Effect::FightStarts { .. } | Effect::FightEnds { .. } => String::new(),
        }
    }

    /// Tells of the start or the end of one fight of an attempt. Gives `None` for any other event.
    fn fight_in_attempt(&mut self, event: &Event) -> Option<String> {
        let line = match event.effect {
            Effect::FightStarts { number, stage, line_up } => {
                self.subject = &self.whole.line_ups[line_up];
                let (number, foe) = (count(number + 1), &self.subject.names.foe);
                format!("== Fight {number}, stage {}: {foe}", count(stage + 1))
            }
            Effect::FightEnds { outcome, rounds } => {
                self.kills += u64::from(outcome == FightOutcome::Win);
                self.deaths += u64::from(outcome == FightOutcome::Loss);
                format!("A {} after {}.", outcome_name(outcome), counted(rounds.into(), "round"))
            }
            _ => return None,
        };
        // What comes between fights has round 0, which gets no heading.
        (self.round, self.health) = (Some(0), event.health.clone());
        Some(line)
    }
}

impl<W: Write> EventSink for EventText<'_, W> {
    const LOOKS_AHEAD: bool = false;

    fn start_fight(&mut self, fight: u64, _: Option<FightOutcome>) -> io::Result<()> {
        let Subject { names, seed, full_health, .. } = self.whole;
        let noun = if self.whole.is_attempt() { "attempt" } else { "fight" };
        (self.kills, self.deaths) = (0, 0);
        (self.round, self.health) = (None, full_health.clone());
        let gap = std::mem::replace(&mut self.gap, "\n\n");
        self.line(gap, &format!("{}: {noun} {fight} of seed {seed}", names.title), 0)
    }

    fn event(&mut self, event: &Event) -> io::Result<()> {
        if let Some(line) = self.fight_in_attempt(event) {
            return self.line("\n", &line, 0);
        }
        if self.round.replace(event.round) != Some(event.round) {
            self.start_round(event.round)?;
        }
        let actor = match event.effect {
            // A side waits as a whole, even if its first member has fallen.
            Effect::Wait { .. } => self.lone(Side::Hero).unwrap_or(SIDES[Side::Hero as usize]),
            _ => &self.subject.fighters[event.actor],
        };
        let result = self.result(event);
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
        if self.whole.is_attempt() {
            let (kills, deaths) = (counted(self.kills, "kill"), counted(self.deaths, "death"));
            self.line("\n", &format!("== The attempt is over, with {kills} and {deaths}."), 0)?;
        }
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
