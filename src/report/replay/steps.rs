//! A fight's combat log cut into its events, each with everybody's health, for a page that steps through it.

use std::io;

use serde::Serialize;

use super::text::EventText;
use crate::commands::replay::{EventSink, Subject};
use crate::engine::{Effect, Event, FightOutcome, FightRecord};

/// An attempt may have millions of events, and nobody steps through more than this.
const MOST_STEPS: usize = 5000;

#[derive(Serialize)]
pub(crate) struct FightSteps<'a> {
    number: u64,
    /// The first is the matchup's own, and the others are those of an attempt.
    line_ups: Vec<LineUp<'a>>,
    steps: Vec<Step>,
    #[serde(skip)]
    log: EventText<'a, Vec<u8>>,
    #[serde(skip)]
    now: (usize, Vec<u32>),
}

#[derive(Serialize)]
struct LineUp<'a> {
    names: &'a [String],
    full: &'a [u32],
    heroes: usize,
}

#[derive(Serialize)]
struct Step {
    text: String,
    line_up: usize,
    health: Vec<u32>,
}

impl<'a> FightSteps<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        let line_up = |it: &'a Subject| {
            let heroes = it.names.members[0];
            // An attempt has no foes until its first fight starts.
            let names = if it.is_attempt() { &it.fighters[..heroes] } else { &it.fighters };
            LineUp { names, full: &it.full_health, heroes }
        };
        Self {
            number: 0,
            line_ups: [subject].into_iter().chain(&subject.line_ups).map(line_up).collect(),
            steps: Vec::new(),
            log: EventText::new(subject, Vec::new(), usize::MAX),
            now: (0, subject.full_health.clone()),
        }
    }

    /// Fails once there are enough steps, which ends the replay.
    fn end_step(&mut self) -> io::Result<()> {
        let mut text = String::from_utf8_lossy(&std::mem::take(&mut self.log.out)).into_owned();
        let is_last = self.steps.len() + 1 >= MOST_STEPS;
        text.extend(is_last.then_some("\nIt goes on. fightlab replay shows all of it."));
        self.steps.push(Step { text, line_up: self.now.0, health: self.now.1.clone() });
        if is_last { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) }
    }
}

impl EventSink for &mut FightSteps<'_> {
    const LOOKS_AHEAD: bool = false;

    fn start_fight(&mut self, fight: u64, ending: Option<FightOutcome>) -> io::Result<()> {
        self.number = fight;
        self.log.start_fight(fight, ending).and_then(|()| self.end_step())
    }

    fn event(&mut self, event: &Event) -> io::Result<()> {
        if let Effect::FightStarts { line_up, .. } = event.effect {
            self.now.0 = line_up + 1;
        }
        self.now.1.clone_from(&event.health);
        self.log.event(event).and_then(|()| self.end_step())
    }

    fn end_fight(&mut self, record: &FightRecord) -> io::Result<()> {
        self.log.end_fight(record).and_then(|()| self.end_step())
    }

    fn finish(self) -> io::Result<()> {
        Ok(())
    }
}
