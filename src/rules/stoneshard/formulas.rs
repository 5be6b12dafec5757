//! The rules' arithmetic, in plain scalar code. The kernel's tables, `explain` and `replay` all come from here.
//!
//! Chances are in percent, and are held to 0 and 100 only when they are rolled.

use super::fields::MOST_TRIGGERS;
use super::stats::{Combatant, Constants, Hand, On, Skill, SkillKind, Stacks, Trigger, Weapon};
use super::terms::{Ailment, CritBonus, DAMAGE_TYPES, Damage, Group, Stat};
use crate::engine::MAX_HEALTH;
use crate::rules::by_hand::{ceil, round};

const LARGEST: f64 = MAX_HEALTH as f64;

/// Everyone in a matchup: the hero, then the foes.
pub(super) struct Cast {
    pub constants: Constants,
    pub fighters: Vec<Combatant>,
    pub distance: i32,
}

impl Cast {
    pub fn opponents(&self, fighter: usize) -> std::ops::Range<usize> {
        if fighter == 0 { 1..self.fighters.len() } else { 0..1 }
    }

    /// Each way in which one fighter can strike another: its hands, then its skills.
    pub fn attacks(&self, attacker: usize, defender: usize) -> impl Iterator<Item = Attack> {
        let fighter = &self.fighters[attacker];
        let basic = Attack { attacker, defender, hand: None, skill: None };
        let hands =
            fighter.armed_hands().map(move |(hand, _)| Attack { hand: Some(hand), ..basic });
        let skills = 0..fighter.skills.len();
        hands.chain(skills.filter_map(move |skill| self.skill_attack(attacker, defender, skill)))
    }

    /// The blow of a skill, if it has one.
    pub fn skill_attack(&self, attacker: usize, defender: usize, skill: usize) -> Option<Attack> {
        let fighter = &self.fighters[attacker];
        let hand = match fighter.skills[skill].kind {
            SkillKind::Weapon => fighter.hand_for(&fighter.skills[skill]),
            SkillKind::Spell => None,
            SkillKind::Buff => return None,
        };
        Some(Attack { attacker, defender, hand, skill: Some(skill) })
    }

    pub fn blow(&self, attack: Attack) -> Blow<'_> {
        let attacker = &self.fighters[attack.attacker];
        Blow {
            constants: &self.constants,
            attacker,
            defender: &self.fighters[attack.defender],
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

/// What the dice made of a swing. The numbers are those that the kernel keeps.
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
    /// Of the defender.
    pub stunned: bool,
    pub immobilised: bool,
    pub quality: Quality,
    /// What a block spends on this blow.
    pub power: f64,
    /// Which of the attacker's triggers this blow has set off.
    pub fired: [bool; MOST_TRIGGERS],
}

impl Situation {
    pub fn at_start(attacker: &Combatant, defender: &Combatant) -> Self {
        Self {
            attacker: attacker.starting_stacks(),
            defender: defender.starting_stacks(),
            stunned: false,
            immobilised: false,
            quality: Quality::Normal,
            power: 0.0,
            fired: [false; _],
        }
    }

    pub fn with(&self, quality: Quality) -> Self {
        Self { quality, ..*self }
    }
}

/// The steps from a weapon's damage to the health lost, in order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Base,
    Hand,
    Percent,
    Quality,
    Block,
    Protection,
    Resistance,
}

/// An [`Attack`], with all that it refers to.
#[derive(Clone, Copy)]
pub(super) struct Blow<'a> {
    pub constants: &'a Constants,
    pub attacker: &'a Combatant,
    pub defender: &'a Combatant,
    /// A spell has neither a hand nor a weapon.
    pub hand: Option<Hand>,
    pub weapon: Option<&'a Weapon>,
    pub skill: Option<&'a Skill>,
}

impl Blow<'_> {
    pub fn is_melee(&self) -> bool {
        self.weapon.is_some_and(|weapon| !weapon.is_ranged())
    }

    pub fn can_be_blocked(&self) -> bool {
        self.weapon.is_some_and(|weapon| self.defender.shield || !weapon.is_ranged())
    }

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

    pub fn is_dual_wielded(&self) -> bool {
        self.weapon.is_some() && self.attacker.dual_wields()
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

    pub fn base_damage(&self) -> Damage {
        let own = self.skill.and_then(|skill| skill.damage);
        own.or(self.weapon.map(|weapon| weapon.damage)).unwrap_or_default()
    }

    pub fn efficiency(&self) -> f64 {
        let (Some(hand), Some(weapon)) = (self.hand, self.weapon) else { return 100.0 };
        let penalty = self.constants.dual_efficiency[hand as usize];
        (weapon.efficiency + if self.is_dual_wielded() { penalty } else { 0.0 }).max(0.0)
    }

    pub fn damage_percent(&self, now: &Situation) -> f64 {
        let own = self.skill.map_or(100.0, |skill| skill.damage_percent);
        (own + self.attacker.stat(Stat::DamagePercent, &now.attacker)).max(0.0)
    }

    /// What a fumble or a crit makes of a weapon's physical damage, or of all a spell's.
    pub fn quality_percent(&self, now: &Situation) -> f64 {
        match (now.quality, self.weapon) {
            (Quality::Miss, _) => 0.0,
            (Quality::Normal, _) | (Quality::Fumble, None) => 100.0,
            (Quality::Fumble, Some(_)) => self.constants.fumble_damage,
            (Quality::Crit, None) => self.skill.map_or(100.0, |spell| spell.crit.damage_percent),
            (Quality::Crit, Some(_)) => {
                let efficiency = self.attacker.stat(Stat::CritEfficiency, &now.attacker);
                (efficiency + self.crit_bonus(CritBonus::Efficiency)).max(0.0)
            }
        }
    }

    pub fn crit_bonus(&self, wanted: CritBonus) -> f64 {
        let bonus = self.weapon.and_then(|weapon| weapon.crit_bonus);
        bonus.filter(|&(kind, _)| kind == wanted).map_or(0.0, |(_, size)| size)
    }

    pub fn protection(&self, now: &Situation) -> f64 {
        self.defender.stat(Stat::Protection, &now.defender).max(0.0)
    }

    pub fn resistance(&self, damage_type: usize, now: &Situation) -> f64 {
        let parts =
            [Stat::TypeResistance(damage_type), Stat::GroupResistance(Group::of(damage_type))];
        let [own, group] = parts.map(|stat| self.defender.stat(stat, &now.defender));
        (own + group).min(self.constants.resistance_cap)
    }

    /// The damage that reaches the defences. `note` is told what remains after each stage.
    fn incoming(&self, now: &Situation, note: &mut impl FnMut(Stage, &Damage)) -> Damage {
        let mut damage = self.base_damage();
        note(Stage::Base, &damage);
        scale(&mut damage, |_| self.efficiency());
        note(Stage::Hand, &damage);
        scale(&mut damage, |_| self.damage_percent(now));
        note(Stage::Percent, &damage);
        let all_types = self.weapon.is_none();
        scale(&mut damage, |kind| {
            if all_types || is_physical(kind) { self.quality_percent(now) } else { 100.0 }
        });
        note(Stage::Quality, &damage);
        damage
    }

    /// The block power that would stop all of the blow.
    pub fn power_to_block(&self, now: &Situation) -> f64 {
        let damage = self.incoming(now, &mut |_, _| ());
        let (physical, other) = damage.split_at(PHYSICAL_TYPES);
        let worth = self.constants.block_other_damage / 100.0;
        let for_other = if worth > 0.0 { ceil(other.iter().sum::<f64>() / worth) } else { 0.0 };
        (physical.iter().sum::<f64>() + for_other).min(LARGEST)
    }

    /// The size of the blow after all defences.
    pub fn damage(&self, now: &Situation) -> f64 {
        self.damage_by_stages(now, |_, _| ())
    }

    pub fn damage_by_stages(&self, now: &Situation, mut note: impl FnMut(Stage, &Damage)) -> f64 {
        if now.quality == Quality::Miss {
            return 0.0;
        }
        let mut damage = self.incoming(now, &mut note);
        let (physical, other) = damage.split_at_mut(PHYSICAL_TYPES);
        let power_left = absorb(physical, now.power);
        absorb(other, ceil(power_left * self.constants.block_other_damage / 100.0));
        note(Stage::Block, &damage);
        absorb(&mut damage[..PHYSICAL_TYPES], self.protection(now));
        note(Stage::Protection, &damage);
        scale(&mut damage, |kind| 100.0 - self.resistance(kind, now));
        note(Stage::Resistance, &damage);
        damage.iter().sum::<f64>().min(LARGEST)
    }

    /// Before resistance. All that can inflict one condition adds up to one roll.
    pub fn raw_effect_chance(&self, ailment: Ailment, now: &Situation) -> f64 {
        let index = ailment as usize;
        let mut chance = self.skill.map_or(0.0, |skill| skill.effects[index]);
        if let Some(weapon) = self.weapon {
            chance +=
                weapon.effects[index] + self.attacker.stat(Stat::Inflicts(ailment), &now.attacker);
        }
        for (trigger, fired) in self.attacker.triggers.iter().zip(now.fired) {
            chance += if fired { trigger.effects[index] } else { 0.0 };
        }
        if now.quality == Quality::Crit {
            chance += self.crit_bonus(CritBonus::Chance(ailment));
            chance += self.skill.map_or(0.0, |skill| skill.crit.effects[index]);
        }
        chance.max(0.0)
    }

    pub fn effect_resistance(&self, ailment: Ailment, now: &Situation) -> f64 {
        self.defender.stat(ailment.resisted_by(), &now.defender).min(100.0)
    }

    pub fn effect_chance(&self, ailment: Ailment, now: &Situation) -> f64 {
        self.raw_effect_chance(ailment, now) * (1.0 - self.effect_resistance(ailment, now) / 100.0)
    }

    pub fn effect_turns(&self, ailment: Ailment, now: &Situation) -> f64 {
        let mut turns = self.constants.turns[ailment as usize];
        if now.quality == Quality::Crit {
            turns += self.skill.map_or(0.0, |skill| skill.crit.extra_turns);
        }
        if ailment.resisted_by() == Stat::ControlResistance {
            turns = percent_of(turns, 100.0 - self.effect_resistance(ailment, now));
        }
        turns.clamp(1.0, LARGEST)
    }

    /// Whether a trigger waits for this kind of blow. What it asks of the fight in progress is the kernel's to test.
    pub fn sets_off(&self, trigger: &Trigger) -> bool {
        let right_attack = trigger.with.as_deref().is_none_or(|with| {
            with == if self.weapon.is_some() { "weapon" } else { "spell" }
                || self.hand.is_some_and(|hand| with == hand.key())
                || self.skill.is_some_and(|skill| with == skill.name)
        });
        let durable = |above| self.weapon.is_some_and(|weapon| weapon.durability > above);
        right_attack && trigger.durability_above.is_none_or(durable) && trigger.chance > 0.0
    }

    /// False only if no fight can see this blow roll the condition, so that the kernel may leave it out.
    pub fn may_inflict(&self, ailment: Ailment) -> bool {
        let mut best = Situation::at_start(self.attacker, self.defender);
        best.attacker = self.attacker.stacks_for_most(Stat::Inflicts(ailment), 1.0);
        best.defender = self.defender.stacks_for_most(ailment.resisted_by(), -1.0);
        if self.attacker.most(Stat::Crit) > 0.0 {
            best.quality = Quality::Crit;
        }
        for (fired, trigger) in best.fired.iter_mut().zip(&self.attacker.triggers) {
            *fired =
                self.sets_off(trigger) && (trigger.on != On::Crit || best.quality == Quality::Crit);
        }
        self.effect_chance(ailment, &best) > 0.0
    }

    /// Such as `sword`, `off-hand dagger` or `Lunge (sword)`.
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

const PHYSICAL_TYPES: usize = 4;

fn is_physical(damage_type: usize) -> bool {
    Group::of(damage_type) == Group::Physical
}

pub(super) fn percent_of(amount: f64, percent: f64) -> f64 {
    round(amount * percent / 100.0)
}

/// The largest whole amount that is under a percentage of `full`.
pub(super) fn just_below(percent: f64, full: f64) -> i32 {
    ceil(full * percent / 100.0) as i32 - 1
}

/// Scales each type by its own percentage, and rounds it.
fn scale(damage: &mut Damage, percent: impl Fn(usize) -> f64) {
    for (kind, amount) in damage.iter_mut().enumerate().filter(|(_, amount)| **amount > 0.0) {
        *amount = percent_of(*amount, percent(kind));
    }
}

/// Takes up to `pool` off the amounts, in order, and returns what is left of it.
fn absorb(amounts: &mut [f64], mut pool: f64) -> f64 {
    for amount in amounts {
        let taken = amount.min(pool);
        *amount -= taken;
        pool -= taken;
    }
    pool
}

/// Such as `17 crushing + 10 unholy`.
pub(super) fn in_words(damage: &Damage) -> String {
    let parts = damage.iter().zip(DAMAGE_TYPES).filter(|&(&amount, _)| amount > 0.0);
    let parts: Vec<_> = parts.map(|(amount, name)| format!("{amount} {name}")).collect();
    if parts.is_empty() { "0".into() } else { parts.join(" + ") }
}
