//! Where each fighter's state lies. A fighter gets a column only for what can happen to it in this matchup.

use super::cast::Cast;
use super::skills::SkillKind;
use super::stats::Combatant;
use super::terms::{Ailment, Stat};
use crate::engine::{Column, Health, Layout, Test};

pub(super) struct Body {
    pub health: Health,
    /// The turns left of each [`Ailment`]. A bleeding that began in its bearer's present turn is negative.
    ailments: [Option<Column>; 4],
    /// The block power that is used up. Counting this way round lets a buff add power at once.
    pub power_spent: Option<Column>,
    pub energy: Option<Column>,
    pub energy_meter: Option<Column>,
    /// For each skill, the turns until it can be used.
    pub cooldowns: Vec<Option<Column>>,
    /// For each buff; `None` for one that never changes.
    pub buffs: Vec<Option<BuffState>>,
    /// A foe's tiles from the hero; `None` where that is always 1.
    pub distance: Option<Column>,
    pub bandages: Option<Column>,
    pub medicines: Option<Column>,
    pub steps_away: Option<Column>,
}

#[derive(Clone, Copy)]
pub(super) struct BuffState {
    pub stacks: Column,
    pub turns: Option<Column>,
}

impl Body {
    pub fn new(cast: &Cast, index: usize, layout: &mut Layout) -> Self {
        let fighter = &cast.fighters[index];
        let health = layout.health_of(index);
        let mut column = |needed: bool, start: i32| needed.then(|| layout.add_column(start));
        let incoming = || {
            let attacks = cast.opponents(index).flat_map(|opponent| cast.attacks(opponent, index));
            attacks.map(|attack| cast.blow(attack))
        };
        let suffers = |ailment| incoming().any(|blow| blow.may_inflict(ailment));
        let ailments = Ailment::ALL.map(|ailment| {
            column(suffers(ailment) || (ailment == Ailment::Stun && suffers(Ailment::Daze)), 0)
        });
        let blocks = fighter.most(Stat::Block) > 0.0
            && fighter.most(Stat::BlockPower) > 0.0
            && incoming().any(|blow| blow.can_be_blocked());
        let spends_energy = fighter.skills.iter().any(|skill| skill.energy > 0);
        let moves = cast.distance > 1
            || [fighter, &cast.fighters[0]].iter().any(|it| it.tactics.steps_away > 0);
        let tactics = &fighter.tactics;
        let bleeds = ailments[Ailment::Bleed as usize].is_some();
        Self {
            health,
            ailments,
            power_spent: column(blocks, 0),
            energy: column(spends_energy, fighter.energy as i32),
            energy_meter: column(spends_energy && fighter.most(Stat::EnergyRestoration) > 0.0, 0),
            cooldowns: (fighter.skills.iter())
                .map(|skill| {
                    let can_fumble =
                        skill.kind == SkillKind::Spell && fighter.most(Stat::Fumble) > 0.0;
                    column(skill.cooldown > 0 || can_fumble, 0)
                })
                .collect(),
            distance: column(index > 0 && moves, cast.distance),
            bandages: column(tactics.bandages > 0 && bleeds, tactics.bandages),
            medicines: column(tactics.medicines > 0, tactics.medicines),
            steps_away: column(tactics.steps_away > 0, tactics.steps_away),
            buffs: (0..fighter.buffs.len()).map(|it| BuffState::new(fighter, it, layout)).collect(),
        }
    }

    pub fn ailment(&self, ailment: Ailment) -> Option<Column> {
        self.ailments[ailment as usize]
    }

    pub fn is_alive(&self) -> Test {
        Test::at_least(self.health.column, 1)
    }

    /// `None` where it always holds.
    pub fn is_free_of(&self, ailment: Ailment) -> Option<Test> {
        self.ailment(ailment).map(|turns| Test::is(turns, 0))
    }
}

impl BuffState {
    fn new(fighter: &Combatant, index: usize, layout: &mut Layout) -> Option<Self> {
        let buff = &fighter.buffs[index];
        let mut column = |full| layout.add_column(if buff.at_start { full } else { 0 });
        fighter
            .varies(index)
            .then(|| Self { stacks: column(buff.stacks), turns: buff.turns.map(column) })
    }
}

/// A column that holds a value from one step of a round to a later one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scratch {
    /// The [`Quality`](super::formulas::Quality) of the last swing.
    Quality,
    /// The block power spent on it.
    Power,
    /// Whether it set off this trigger.
    Fired(usize),
    /// Whether this turn's first swing was countered.
    Countered,
    /// Whether any enemy is next to the hero.
    Threatened,
    /// One of the figures that the next step needs.
    Figure(usize),
}
