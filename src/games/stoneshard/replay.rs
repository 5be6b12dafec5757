//! Describes the watched fight for `replay`.

use fearless_simd::prelude::*;

use super::compile::StoneshardKernel;
use super::fighters::Attack;
use super::formulas::{Blow, DamageStage, Quality, Situation};
use super::lane_value::{LaneValue, Threshold};
use super::passes::{BLEEDING, BlockPass, InflictPass, SwingPass};
use super::skills::Stacks;
use super::steps::Action;
use super::terms::{DAMAGE_TYPES, DamageByType};
use crate::engine::contract::explanation::CompactNumber;
use crate::engine::{Column, Effect, Event, FightSelection, Ints, Key, Roll, Wave};

/// Something for `replay` to show that no pass shows by itself.
#[derive(Clone)]
pub(super) enum ReplayNote {
    /// An event of its own, perhaps with a figure.
    Event {
        actor: usize,
        action: String,
        figure: Option<(&'static str, Column)>,
    },
    /// Starts the event of a skill without a blow. The notes below add to it, or to the last swing.
    Opening(usize, String),
    Remark(String),
    Figure(&'static str, Column),
    Roll(String, (Key, LaneValue)),
    /// The stages of the damage, once it is dealt.
    Damage {
        attack: Attack,
        quality: Column,
        power: Option<Column>,
    },
}

impl ReplayNote {
    pub fn event(actor: usize, action: impl Into<String>) -> Self {
        Self::Event { actor, action: action.into(), figure: None }
    }
}

/// Plays one round's steps, and describes them.
pub(super) struct EventLog<'a> {
    kernel: &'a StoneshardKernel,
    pub events: Vec<Event>,
    /// The event that stages are added to; `None` after a swing that did not happen.
    open: Option<usize>,
}

impl<'a> EventLog<'a> {
    pub fn new(kernel: &'a StoneshardKernel) -> Self {
        Self { kernel, events: Vec::new(), open: None }
    }

    pub fn play<S: Simd>(
        &mut self,
        action: &Action,
        wave: &mut Wave<'_, S>,
        selection: &FightSelection,
    ) {
        if !selection.is_watched(wave) {
            return action.play(wave, selection);
        }
        match action {
            Action::Swing(swing) => self.swing(swing, wave),
            Action::Block(block) => self.block(block, wave),
            Action::Inflict(inflict) => self.inflict(inflict, wave),
            Action::Note(tests, note) if tests.iter().all(|test| test.watched(wave)) => {
                self.note(note, wave);
            }
            _ => {}
        }
        let before = wave.watched_healths();
        action.play(wave, selection);
        let change = |fighter: usize| before[fighter].abs_diff(wave.watched_healths()[fighter]);
        match action {
            Action::Bleed(bleed) if change(bleed.fighter) > 0 => {
                let effect = Effect::Damage { removed: change(bleed.fighter) };
                let left = format!("turns left {}", wave.watched(bleed.turns));
                let actor = wave.watched(bleed.wounded_by) as usize;
                let event = wave.event([actor, bleed.fighter], BLEEDING, vec![left], effect);
                self.events.push(event);
            }
            Action::Heal(heal) if self.is_fighting(heal.fighter, wave) => {
                let effect = Effect::Heal { restored: change(heal.fighter) };
                self.add(heal.fighter, heal.item, effect, wave);
            }
            _ => {}
        }
    }

    /// The kernel also plays the steps of the dead, to no effect, and a replay must leave those out.
    fn is_fighting<S: Simd>(&self, fighter: usize, wave: &Wave<'_, S>) -> bool {
        let healths = wave.watched_healths();
        healths[fighter] > 0 && self.kernel.fighters.opponents(fighter).any(|it| healths[it] > 0)
    }

    fn add<S: Simd>(
        &mut self,
        actor: usize,
        action: &str,
        effect: Effect,
        wave: &Wave<'_, S>,
    ) -> &mut Event {
        let index = self.events.len();
        self.events.push(wave.event([actor, actor], action, Vec::new(), effect));
        &mut self.events[index]
    }

    fn stage(&mut self, text: String) {
        if let Some(open) = self.open {
            self.events[open].stages.push(text);
        }
    }

    /// Describes a roll, and returns whether it passed.
    fn roll<S: Simd>(
        &mut self,
        name: &str,
        roll: Roll<S>,
        chance: LaneValue,
        wave: &Wave<'_, S>,
    ) -> bool {
        let threshold = chance.watched(wave);
        let passes = Threshold::passed(roll, Ints::<S>::splat(wave.simd(), threshold)).test(0);
        let (rolled, needed) = (roll.watched() * 100.0, Threshold::probability(threshold) * 100.0);
        let sign = if passes { '≤' } else { '>' };
        let needed = CompactNumber((needed * 100.0).round() / 100.0);
        self.stage(format!("{name} {rolled:.1} {sign} {needed}"));
        passes
    }

    fn note<S: Simd>(&mut self, note: &ReplayNote, wave: &Wave<'_, S>) {
        match note {
            ReplayNote::Event { actor, action, figure } if self.is_fighting(*actor, wave) => {
                let figure =
                    figure.map(|(label, column)| format!("{label} {}", wave.watched(column)));
                self.add(*actor, action, Effect::Other, wave).stages.extend(figure);
            }
            ReplayNote::Event { .. } => {}
            ReplayNote::Opening(actor, action) => {
                self.open = self.is_fighting(*actor, wave).then_some(self.events.len());
                if self.open.is_some() {
                    self.add(*actor, action, Effect::Other, wave);
                }
            }
            ReplayNote::Remark(text) => self.stage(text.clone()),
            ReplayNote::Figure(label, column) => {
                self.stage(format!("{label} {}", wave.watched(*column)))
            }
            ReplayNote::Roll(name, (key, chance)) => {
                self.roll(name, wave.watched_rolls(*key)[0], *chance, wave);
            }
            &ReplayNote::Damage { attack, quality, power } => {
                let quality = Quality::ALL[wave.watched(quality) as usize];
                let power = power.map_or(0, |power| wave.watched(power));
                self.damage(attack, quality, power.into(), wave);
            }
        }
    }

    fn swing<S: Simd>(&mut self, swing: &SwingPass, wave: &Wave<'_, S>) {
        let swings = wave.watched(swing.attacker) > 0 && wave.watched(swing.target.column) > 0;
        self.open = swings.then_some(self.events.len());
        if !swings {
            return;
        }
        let (site, blow) = (swing.site, self.kernel.fighters.blow(swing.site.attack));
        self.add(site.attack.attacker, &swing.name, Effect::Miss, wave).target =
            site.attack.defender;
        let [to_hit, to_fumble, to_crit, _] = wave.watched_rolls(swing.key);
        let lands = blow.weapon.is_none() || self.roll("hit", to_hit, swing.hit, wave);
        if lands
            && !swing.fumble.is_some_and(|chance| self.roll("fumble", to_fumble, chance, wave))
            && let Some(chance) = swing.crit
        {
            self.roll("crit", to_crit, chance, wave);
        }
    }

    fn block<S: Simd>(&mut self, block: &BlockPass, wave: &Wave<'_, S>) {
        if wave.watched(block.quality) != Quality::Miss as i32
            && self.roll("block", wave.watched_rolls(block.key)[0], block.chance, wave)
        {
            let left = (block.full.watched(wave) - block.spent_so_far().watched(wave)).max(0);
            self.stage(format!("block power {left}"));
        }
    }

    fn damage<S: Simd>(
        &mut self,
        attack: Attack,
        quality: Quality,
        power: f64,
        wave: &Wave<'_, S>,
    ) {
        let Some(open) = self.open.filter(|_| quality != Quality::Miss) else { return };
        let blow = self.kernel.fighters.blow(attack);
        let now = Situation {
            attacker: self.stacks(attack.attacker, wave),
            defender: self.stacks(attack.defender, wave),
            quality,
            power,
            ..blow.at_start()
        };
        let (stages, amount) = damage_stages(&blow, &now);
        let (event, health) = (&mut self.events[open], wave.watched_healths());
        let removed = event.health[attack.defender] - health[attack.defender];
        event.effect =
            Effect::Blow { amount: amount as u32, removed, critical: quality == Quality::Crit };
        event.health = health;
        event.stages.extend(stages);
    }

    fn stacks<S: Simd>(&self, fighter: usize, wave: &Wave<'_, S>) -> Stacks {
        let mut stacks = self.kernel.fighters.all[fighter].starting_stacks();
        for (stacks, state) in stacks.iter_mut().zip(&self.kernel.states[fighter].buffs) {
            *stacks = state.map_or(*stacks, |state| wave.watched(state.stacks) as u16);
        }
        stacks
    }

    fn inflict<S: Simd>(&mut self, inflict: &InflictPass, wave: &mut Wave<'_, S>) {
        let Some(event) = self.open.map(|open| &self.events[open]) else { return };
        let chance = match Quality::ALL[wave.watched(inflict.quality) as usize] {
            Quality::Miss | Quality::Fumble => return,
            Quality::Normal => inflict.chances[0],
            Quality::Crit => inflict.chances[1],
        };
        if event.health[event.target] == 0 || chance.watched(wave) == Threshold::NEVER {
            return;
        }
        if self.roll(inflict.ailment.name(), wave.watched_rolls(inflict.key)[0], chance, wave) {
            let lasting =
                |turns: LaneValue| match turns.watched(wave) - i32::from(inflict.in_own_turn) {
                    1 => "for 1 turn".into(),
                    turns => format!("for {turns} turns"),
                };
            self.stage(format!("{} {}", inflict.ailment.adjective(), lasting(inflict.turns)));
            if let Some((_, turns)) = inflict.stun.filter(|_| wave.watched(inflict.timer) > 0) {
                self.stage(format!("dazed again, so stunned {}", lasting(turns)));
            }
        }
    }
}

/// Each stage that changes a blow, such as `Protection 10 leaves 7 crushing`, and the blow's size.
pub(super) fn damage_stages(blow: &Blow<'_>, now: &Situation) -> (Vec<String>, f64) {
    let (mut stages, mut before) = (Vec::new(), None);
    let amount = blow.damage_by_stages(now, |stage, damage| {
        let left = in_words(damage);
        match before.replace(*damage) {
            None => stages.push(left),
            Some(before) if before == *damage => {}
            Some(before) => stages.push(format!("{} {left}", cause(stage, &before, blow, now))),
        }
    });
    (stages, amount)
}

fn cause(stage: DamageStage, before: &DamageByType, blow: &Blow<'_>, now: &Situation) -> String {
    match stage {
        DamageStage::Base => String::new(),
        DamageStage::Hand => format!("efficiency {}% makes", CompactNumber(blow.efficiency())),
        DamageStage::Percent => {
            format!("damage {}% makes", CompactNumber(blow.damage_percent(now)))
        }
        DamageStage::Quality => {
            let name = if now.quality == Quality::Crit { "crit" } else { "fumble" };
            format!("{name} {}% makes", CompactNumber(blow.quality_percent(now)))
        }
        DamageStage::Block => format!("block spends {} and leaves", now.power),
        DamageStage::Protection => format!("Protection {} leaves", blow.protection(now)),
        DamageStage::Resistance => {
            let resisted =
                (0..before.len()).filter(|&it| before[it] > 0.0 && blow.resistance(it, now) != 0.0);
            let each: Vec<_> = resisted
                .map(|it| {
                    format!("{} {}%", DAMAGE_TYPES[it], CompactNumber(blow.resistance(it, now)))
                })
                .collect();
            format!("resistance ({}) leaves", each.join(", "))
        }
    }
}

/// Lists the damage by type, such as `17 crushing + 10 unholy`.
fn in_words(damage: &DamageByType) -> String {
    let parts = damage.iter().zip(DAMAGE_TYPES).filter(|&(&amount, _)| amount > 0.0);
    let parts: Vec<_> = parts.map(|(amount, name)| format!("{amount} {name}")).collect();
    if parts.is_empty() { "0".into() } else { parts.join(" + ") }
}
