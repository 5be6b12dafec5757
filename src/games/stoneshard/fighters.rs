//! Everyone in a matchup, and the ways in which they can strike each other.

use super::constants::StoneshardConstants;
use super::formulas::Blow;
use super::skills::SkillKind;
use super::stats::{Hand, StoneshardFighter};
use crate::engine::contract::Setup;

pub(super) struct MatchupFighters {
    pub constants: StoneshardConstants,
    /// The hero, then the foes.
    pub all: Vec<StoneshardFighter>,
    pub distance: i32,
    /// Whether the hero comes as an earlier fight left it.
    pub is_in_attempt: bool,
}

impl MatchupFighters {
    pub fn read(setup: &Setup<'_>, is_in_attempt: bool) -> Self {
        let fighters = setup.heroes.iter().chain(&setup.foes);
        Self {
            constants: StoneshardConstants::read(setup.constants),
            all: fighters.map(|it| StoneshardFighter::read(it, setup.constants)).collect(),
            distance: setup.options.number("distance") as i32,
            is_in_attempt,
        }
    }

    pub fn opponents(&self, fighter: usize) -> std::ops::Range<usize> {
        if fighter == 0 { 1..self.all.len() } else { 0..1 }
    }

    /// Each way in which one fighter can strike another: its hands, then its skills.
    pub fn attacks(&self, attacker: usize, defender: usize) -> impl Iterator<Item = Attack> {
        let fighter = &self.all[attacker];
        let basic = Attack { attacker, defender, hand: None, skill: None };
        let hands =
            fighter.armed_hands().map(move |(hand, _)| Attack { hand: Some(hand), ..basic });
        let skills = 0..fighter.skills.len();
        hands.chain(skills.filter_map(move |skill| self.skill_attack(attacker, defender, skill)))
    }

    /// The blow of a skill, if it has one.
    pub fn skill_attack(&self, attacker: usize, defender: usize, skill: usize) -> Option<Attack> {
        let fighter = &self.all[attacker];
        let hand = match fighter.skills[skill].kind {
            SkillKind::Weapon => fighter.hand_for(&fighter.skills[skill]),
            SkillKind::Spell => None,
            SkillKind::Buff => return None,
        };
        Some(Attack { attacker, defender, hand, skill: Some(skill) })
    }

    pub fn blow(&self, attack: Attack) -> Blow<'_> {
        let attacker = &self.all[attack.attacker];
        Blow {
            constants: &self.constants,
            attacker,
            defender: &self.all[attack.defender],
            hand: attack.hand,
            weapon: attack.hand.and_then(|hand| attacker.weapon(hand)),
            skill: attack.skill.map(|skill| &attacker.skills[skill]),
        }
    }
}

/// One fighter striking another, with a hand, a hand and a skill, or a spell.
#[derive(Clone, Copy)]
pub(super) struct Attack {
    pub attacker: usize,
    pub defender: usize,
    pub hand: Option<Hand>,
    pub skill: Option<usize>,
}
