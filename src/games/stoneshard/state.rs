//! The columns that hold each fighter's state. A fighter gets a column only for what can happen to it in this matchup.

use super::condition::RangeTest;
use super::fighters::MatchupFighters;
use super::skills::SkillKind;
use super::stats::StoneshardFighter;
use super::terms::{Ailment, Stat};
use crate::engine::{Column, Health, Layout};

pub(super) struct FighterState {
    pub health: Health,
    /// The turns left of each [`Ailment`]. A bleeding that began in its bearer's present turn is negative.
    ailments: [Option<Column>; 4],
    /// The fighter whose blow last made this one bleed.
    pub wounded_by: Option<Column>,
    /// Whether a block of this fighter's can stop anything.
    pub blocks: bool,
    /// The block power that is used up, where that is a pool. Counting this way round lets a buff add power at once.
    pub power_spent: Option<Column>,
    pub energy: Option<Column>,
    pub energy_meter: Option<Column>,
    /// For each skill, the turns until it can be used.
    pub cooldowns: Vec<Option<Column>>,
    /// Each buff's state, or `None` for one that never changes.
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

/// A lone opponent is the cause in every fight, so that its column need not follow the fights.
fn wounded_by(fighter: usize, layout: &mut Layout) -> Column {
    let opponents = layout.members(layout.side_of(fighter).other());
    let first = opponents.start as i32;
    if opponents.len() == 1 { layout.add_scratch(first) } else { layout.add_column(first) }
}

impl FighterState {
    pub fn new(fighters: &MatchupFighters, index: usize, layout: &mut Layout) -> Self {
        let fighter = &fighters.all[index];
        let health = layout.health_of(index);
        let mut column = |needed: bool, start: i32| needed.then(|| layout.add_column(start));
        let incoming = || {
            let attacks =
                fighters.opponents(index).flat_map(|opponent| fighters.attacks(opponent, index));
            attacks.map(|attack| fighters.blow(attack))
        };
        let suffers = |ailment| incoming().any(|blow| blow.may_inflict(ailment));
        let ailments = Ailment::ALL.map(|ailment| {
            column(suffers(ailment) || (ailment == Ailment::Stun && suffers(Ailment::Daze)), 0)
        });
        let blocks = fighter.most(Stat::Block) > 0.0
            && fighter.most(Stat::BlockPower) > 0.0
            && incoming().any(|blow| blow.can_be_blocked());
        let spends_energy = fighter.skills.iter().any(|skill| skill.energy > 0);
        // The hero leaves a foe behind when it follows an earlier one that has stepped away.
        let moves = fighters.distance > 1
            || fighters.all[..=index].iter().any(|it| it.tactics.steps_away > 0);
        let tactics = &fighter.tactics;
        let bleeds = ailments[Ailment::Bleed as usize].is_some();
        // What is carried needs its column even in a fight that cannot change it.
        let is_carried = fighters.is_in_attempt && index == 0;
        let has_meter = is_carried || fighter.most(Stat::EnergyRestoration) > 0.0;
        Self {
            health,
            ailments,
            blocks,
            power_spent: column(blocks && fighters.constants.block_pool, 0),
            energy: column(spends_energy, fighter.energy as i32),
            energy_meter: column(spends_energy && has_meter, 0),
            cooldowns: (fighter.skills.iter())
                .map(|skill| {
                    let can_fumble =
                        skill.kind == SkillKind::Spell && fighter.most(Stat::Fumble) > 0.0;
                    column(skill.cooldown > 0 || can_fumble, 0)
                })
                .collect(),
            distance: column(index > 0 && moves, fighters.distance),
            bandages: column(tactics.bandages > 0 && (bleeds || is_carried), tactics.bandages),
            medicines: column(tactics.medicines > 0, tactics.medicines),
            steps_away: column(tactics.steps_away > 0, tactics.steps_away),
            buffs: (0..fighter.buffs.len()).map(|it| BuffState::new(fighter, it, layout)).collect(),
            wounded_by: bleeds.then(|| wounded_by(index, layout)),
        }
    }

    pub fn ailment(&self, ailment: Ailment) -> Option<Column> {
        self.ailments[ailment as usize]
    }

    pub fn is_alive(&self) -> RangeTest {
        RangeTest::at_least(self.health.column, 1)
    }

    /// The test that the fighter lacks an ailment, or `None` if it can never have it.
    pub fn is_free_of(&self, ailment: Ailment) -> Option<RangeTest> {
        self.ailment(ailment).map(|turns| RangeTest::is(turns, 0))
    }
}

impl BuffState {
    fn new(fighter: &StoneshardFighter, index: usize, layout: &mut Layout) -> Option<Self> {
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
    /// The block power spent on the last swing.
    Power,
    /// Whether the last swing set off this trigger.
    Fired(usize),
    /// Whether this turn's first swing was countered.
    Countered,
    /// Whether any enemy of the hero lives, or is near.
    AnyEnemy,
    /// One of the figures that the next step needs.
    Figure(usize),
}
