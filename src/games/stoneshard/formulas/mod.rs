//! The rules' arithmetic, in plain scalar code. The kernel's tables, `explain` and `replay` all come from here.
//!
//! Chances are in percent, and are held to 0 and 100 only when they are rolled.

mod damage;
mod effects;
mod upkeep;

pub(super) use self::damage::DamageStage;
pub(super) use self::upkeep::Rest;
use super::constants::StoneshardConstants;
use super::fields::MOST_TRIGGERS;
use super::skills::{Skill, Stacks};
use super::stats::{Hand, StoneshardFighter, Weapon};
use super::terms::{CritBonus, Stat};
use crate::engine::MAX_HEALTH;
use crate::engine::contract::rounding::{ceil, round};

const LARGEST: f64 = MAX_HEALTH as f64;

/// The result of a swing's rolls. The numbers are those that the kernel keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quality {
    Miss = 0,
    Fumble = 1,
    Normal = 2,
    Crit = 3,
}

impl Quality {
    pub const ALL: [Self; 4] = [Self::Miss, Self::Fumble, Self::Normal, Self::Crit];
    pub const LANDED: [Self; 3] = [Self::Fumble, Self::Normal, Self::Crit];
}

/// All that a formula needs to know of a fight in progress.
#[derive(Clone, Copy)]
pub(super) struct Situation {
    pub attacker: Stacks,
    pub defender: Stacks,
    /// Whether the defender is stunned.
    pub stunned: bool,
    pub immobilised: bool,
    pub quality: Quality,
    /// What a block spends on this blow.
    pub power: f64,
    /// Which of the attacker's triggers this blow has set off.
    pub fired: [bool; MOST_TRIGGERS],
}

impl Situation {
    pub fn with(&self, quality: Quality) -> Self {
        Self { quality, ..*self }
    }
}

/// An [`Attack`](super::fighters::Attack), with all that it refers to.
#[derive(Clone, Copy)]
pub(super) struct Blow<'a> {
    pub constants: &'a StoneshardConstants,
    pub attacker: &'a StoneshardFighter,
    pub defender: &'a StoneshardFighter,
    /// A spell has neither a hand nor a weapon.
    pub hand: Option<Hand>,
    pub weapon: Option<&'a Weapon>,
    pub skill: Option<&'a Skill>,
}

impl Blow<'_> {
    /// The situation of a normal hit at the start of a fight.
    pub fn at_start(&self) -> Situation {
        Situation {
            attacker: self.attacker.starting_stacks(),
            defender: self.defender.starting_stacks(),
            stunned: false,
            immobilised: false,
            quality: Quality::Normal,
            power: 0.0,
            fired: [false; _],
        }
    }

    pub fn is_melee(&self) -> bool {
        self.weapon.is_some_and(|weapon| !weapon.is_ranged())
    }

    pub fn can_be_blocked(&self) -> bool {
        self.weapon.is_some_and(|weapon| self.defender.shield || !weapon.is_ranged())
    }

    pub fn is_dual_wielded(&self) -> bool {
        self.weapon.is_some() && self.attacker.dual_wields()
    }

    pub fn crit_bonus(&self, wanted: CritBonus) -> f64 {
        let bonus = self.weapon.and_then(|weapon| weapon.crit_bonus);
        bonus.filter(|&(kind, _)| kind == wanted).map_or(0.0, |(_, size)| size)
    }

    /// QUIRK: a stun sets dodge to 0, so it helps one whose dodge was negative.
    pub fn dodge(&self, now: &Situation) -> f64 {
        let penalty = if now.immobilised { self.constants.immobilise_dodge } else { 0.0 };
        if now.stunned { 0.0 } else { self.defender.stat(Stat::Dodge, &now.defender) + penalty }
    }

    pub fn hit_chance(&self, now: &Situation) -> f64 {
        match self.weapon {
            Some(_) => self.attacker.stat(Stat::Accuracy, &now.attacker) - self.dodge(now),
            None => 100.0,
        }
    }

    pub fn fumble_chance(&self, now: &Situation) -> f64 {
        let penalty = if self.is_dual_wielded() { self.constants.dual_fumble } else { 0.0 };
        self.attacker.stat(Stat::Fumble, &now.attacker) + penalty
    }

    pub fn crit_chance(&self, now: &Situation) -> f64 {
        self.attacker.stat(Stat::Crit, &now.attacker)
    }

    pub fn block_chance(&self, now: &Situation) -> f64 {
        let able = self.can_be_blocked() && !now.stunned;
        if able { self.defender.stat(Stat::Block, &now.defender) } else { 0.0 }
    }

    /// The blow's name, such as `sword`, `off-hand dagger` or `Lunge (sword)`.
    pub fn name(&self) -> String {
        let weapon = self.hand.zip(self.weapon).map(|(hand, weapon)| {
            let kind = weapon
                .kind
                .map_or("weapon".into(), |kind| kind.name.replace("two_handed_", "two-handed "));
            if hand == Hand::Off { format!("off-hand {kind}") } else { kind }
        });
        match (self.skill, weapon) {
            (Some(skill), Some(weapon)) => format!("{} ({weapon})", skill.name),
            (Some(spell), None) => spell.name.clone(),
            (None, weapon) => weapon.unwrap_or_default(),
        }
    }
}

pub(super) fn percent_of(amount: f64, percent: f64) -> f64 {
    round(amount * percent / 100.0)
}

/// The largest whole amount that is under a percentage of `full`.
pub(super) fn just_below(percent: f64, full: f64) -> i32 {
    ceil(full * percent / 100.0) as i32 - 1
}
