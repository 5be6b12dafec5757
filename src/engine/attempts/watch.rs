//! Tells a replay what the engine does to an attempt. It does nothing in an ordinary run.

use super::course::Course;
use super::passes::further_columns;
use super::pool::{self, CARRIED, Group};
use super::{NEW_START, REST};
use crate::engine::kernel::Watcher;
use crate::engine::wave::Cells;
use crate::engine::{Column, Effect, Event, FightOutcome, Layout, Side};

pub(super) struct Watch<'a, 'w> {
    watcher: Option<&'a mut Watcher<'w>>,
    /// Every fighter's health as the last event left it.
    health: Vec<u32>,
}

impl<'a, 'w> Watch<'a, 'w> {
    pub fn new(watcher: Option<&'a mut Watcher<'w>>) -> Self {
        Self { watcher, health: Vec::new() }
    }

    pub fn is_watching(&self) -> bool {
        self.watcher.is_some()
    }

    pub fn watcher(&mut self) -> Option<&mut Watcher<'w>> {
        self.watcher.as_deref_mut()
    }

    /// Takes in the changes of health of which a game has told the watcher itself.
    pub fn catch_up(&mut self, layout: &Layout, columns: &[Cells]) {
        if self.is_watching() {
            let healths = (0..layout.fighters).map(|it| first(columns, layout.health(it)));
            self.health = healths.collect();
        }
    }

    pub fn start_fight(
        &mut self,
        line_up: usize,
        layout: &Layout,
        group: &Group,
        columns: &[Cells],
    ) {
        self.catch_up(layout, columns);
        let [number, stage] = [pool::FIGHTS, pool::STAGE].map(|it| first(&group.columns, it));
        self.note(0, "", Effect::FightStarts { number, stage, line_up });
    }

    pub fn end_fight(&mut self, layout: &Layout, group: &Group, finals: &[Cells]) {
        self.catch_up(layout, finals);
        let outcome = FightOutcome::from_code(group.value(pool::OUTCOME, 0)).expect("an outcome");
        let rounds = first(finals, further_columns(layout)[0]);
        self.note(0, "", Effect::FightEnds { outcome, rounds });
    }

    pub fn pause(&mut self, milliseconds: i32, layout: &Layout, finals: &[Cells]) {
        if milliseconds > 0 && is_chosen(layout, finals) {
            self.note(0, "pause", Effect::Wait { milliseconds: milliseconds.cast_unsigned() });
        }
    }

    pub fn rest(&mut self, layout: &Layout, finals: &[Cells]) {
        if is_chosen(layout, finals) {
            let milliseconds = first(finals, further_columns(layout)[2]);
            self.note(0, "rest", Effect::Wait { milliseconds });
            self.note_healing(REST, layout, finals);
        }
    }

    pub fn start_afresh(
        &mut self,
        course: &Course,
        layout: &Layout,
        group: &Group,
        finals: &[Cells],
    ) {
        if let Some(milliseconds) = course.death.filter(|_| is_chosen(layout, finals)) {
            self.note(0, "death", Effect::Wait { milliseconds: milliseconds.cast_unsigned() });
            for hero in layout.members(Side::Hero) {
                self.note_health(hero, NEW_START, first(&group.columns, Column(CARRIED + hero)));
            }
        }
    }

    pub fn note_healing(&mut self, action: &str, layout: &Layout, finals: &[Cells]) {
        for hero in layout.members(Side::Hero) {
            self.note_health(hero, action, first(finals, layout.health(hero)));
        }
    }

    fn note_health(&mut self, hero: usize, action: &str, now: u32) {
        if self.is_watching() && self.health[hero] != now {
            let restored = now.saturating_sub(std::mem::replace(&mut self.health[hero], now));
            self.note(hero, action, Effect::Heal { restored });
        }
    }

    fn note(&mut self, actor: usize, action: &str, effect: Effect) {
        if let Some(watcher) = &mut self.watcher {
            let (action, stages, health) = (action.into(), Vec::new(), self.health.clone());
            watcher(Event { round: 0, actor, target: actor, action, stages, effect, health });
        }
    }
}

fn first(columns: &[Cells], column: Column) -> u32 {
    columns[column.0].0[0].cast_unsigned()
}

fn is_chosen(layout: &Layout, finals: &[Cells]) -> bool {
    first(finals, further_columns(layout)[1]) != 0
}
