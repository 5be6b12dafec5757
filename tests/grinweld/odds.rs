//! The formulas of the rules, worked out once per matchup for the twin and the exact solver.
//! They share nothing with the product's.

use super::fighters::{Character, Constants, Duel, Foe, Monster, Slot, SlotKind};

/// A value this close to a whole number, or to a half when rounding, is that number.
const HAIR: f64 = 1e-9;

/// A larger blow saturates.
pub const LARGEST_BLOW: i64 = 2_000_000_000;

/// Rounds a value that is not negative, halves up.
#[inline]
pub fn round(value: f64) -> i64 {
    (value + (0.5 + HAIR)) as i64
}

fn floor(value: f64) -> f64 {
    (value + HAIR).floor()
}

/// One fighter against one opponent.
#[derive(Clone, Debug)]
pub struct Side {
    pub health: i64,
    /// A monster's power is both.
    pub str: f64,
    pub ntl: f64,
    pub turn: Turn,
    pub bonus_damage: i64,
    pub lifesteal: f64,
    pub steal: f64,
}

impl Side {
    pub fn has_gem_effects(&self) -> bool {
        self.bonus_damage > 0 || self.lifesteal > 0.0 || self.steal > 0.0
    }
}

#[derive(Clone, Debug)]
pub enum Turn {
    Slots { slots: Vec<Action>, doublehit: f64 },
    Strikes { melee: Action, spell: Action, spell_share: f64, certain: u32, one_more: f64 },
}

#[derive(Clone, Copy, Debug)]
pub struct Action {
    pub kind: SlotKind,
    pub hit: f64,
    pub crit: f64,
    pub crit_mult: f64,
    /// The lowest roll, and the distance to the highest, for each point of STR or NTL, after the class multiplier.
    pub low: f64,
    pub span: f64,
    /// The share of the health removed that comes back at once.
    pub drain: f64,
}

/// The hero, then the foe.
pub fn sides(duel: &Duel) -> [Side; 2] {
    let constants = &duel.constants;
    let hero = Defence::of_character(&duel.hero, constants);
    let (foe, foe_side) = match &duel.foe {
        Foe::Monster(foe) => (Defence::of_monster(foe), monster(foe, &hero, constants)),
        Foe::Character(foe) => {
            (Defence::of_character(foe, constants), character(foe, &hero, constants))
        }
    };
    [character(&duel.hero, &foe, constants), foe_side]
}

struct Defence {
    dex: f64,
    wis: f64,
    shield_penalty: f64,
    armour_class: f64,
}

impl Defence {
    fn of_character(character: &Character, constants: &Constants) -> Self {
        let item_class: f64 = character.shields.iter().copied().map(f64::from).sum();
        let effective = f64::from(character.ac)
            + character.armour_mastery / constants.armour.mastery_divisor
            + floor(item_class * constants.armour.shield_ic_bonus);
        Self {
            dex: character.dex.into(),
            wis: character.wis.into(),
            shield_penalty: item_class / constants.hit.shield_penalty_divisor,
            armour_class: round(effective) as f64,
        }
    }

    fn of_monster(monster: &Monster) -> Self {
        Self {
            dex: monster.dex.unwrap_or(monster.health).into(),
            wis: monster.wis.unwrap_or(monster.health).into(),
            shield_penalty: 0.0,
            armour_class: monster.ac.into(),
        }
    }
}

fn character(character: &Character, target: &Defence, constants: &Constants) -> Side {
    let gems = &character.gems;
    let slot = |slot: &Slot| {
        let (aim, class, gem, mastery) = match slot.kind {
            SlotKind::Weapon => {
                (character.dex, character.wc, gems.dragonfang, character.weapon_mastery)
            }
            _ => (character.wis, character.sc, gems.demonfang, character.spell_mastery),
        };
        let attack = Attack {
            kind: slot.kind,
            aim: aim.into(),
            class: slot.class.unwrap_or(class) + gem,
            mastery: slot.mastery.unwrap_or(mastery),
            azurite: gems.azurite,
            can_crit: slot.kind != SlotKind::Heal || constants.heal.can_crit,
        };
        attack.against(target, constants)
    };
    Side {
        health: character.vit.into(),
        str: character.str.into(),
        ntl: character.ntl.into(),
        turn: Turn::Slots {
            slots: character.slots.iter().map(slot).collect(),
            doublehit: floor(character.doublehit + gems.jade).min(100.0) / 100.0,
        },
        bonus_damage: gems.bonus_damage.into(),
        lifesteal: gems.lifesteal,
        steal: gems.steal.into(),
    }
}

fn monster(monster: &Monster, target: &Defence, constants: &Constants) -> Side {
    let own = Defence::of_monster(monster);
    let can_crit = constants.monster.can_crit;
    let strike = |kind, aim, class| {
        Attack { kind, aim, class, mastery: 0.0, azurite: 0.0, can_crit }.against(target, constants)
    };
    let pace = f64::from(monster.speed.unwrap_or(monster.health)) / f64::from(monster.health);
    let extra = (pace - 1.0).clamp(0.0, constants.monster.max_extra_strikes);
    Side {
        health: monster.health.into(),
        str: monster.power.into(),
        ntl: monster.power.into(),
        turn: Turn::Strikes {
            melee: strike(SlotKind::Weapon, own.dex, monster.wc),
            spell: strike(SlotKind::Spell, own.wis, monster.sc),
            spell_share: monster.spell_share,
            certain: 1 + floor(extra) as u32,
            one_more: (extra - floor(extra)).max(0.0),
        },
        bonus_damage: 0,
        lifesteal: 0.0,
        steal: 0.0,
    }
}

struct Attack {
    kind: SlotKind,
    /// The attacker's DEX or WIS.
    aim: f64,
    class: u32,
    mastery: f64,
    azurite: f64,
    can_crit: bool,
}

impl Attack {
    fn against(&self, target: &Defence, constants: &Constants) -> Action {
        let Constants { hit, damage, crit, heal, .. } = constants;
        let (evasion, base, crit_mult) = match self.kind {
            SlotKind::Weapon => (target.dex, hit.melee_base, crit.weapon_mult),
            _ => (target.wis, hit.spell_base, crit.spell_mult),
        };
        let percent =
            self.aim / evasion * base * (1.0 + self.mastery / 100.0) - target.shield_penalty;
        let landing_rolls = (1..=100).filter(|&roll| percent > f64::from(roll) + HAIR).count();

        let steps = self.mastery / crit.mastery_divisor;
        let sides = crit.sides + if crit.whole_steps { floor(steps) } else { steps };
        let crit_chance = (sides - crit.threshold) / sides + self.azurite / 100.0;

        let (min_divisor, max_divisor) = match self.kind {
            SlotKind::Weapon => (damage.melee_min_divisor, damage.melee_max_divisor),
            SlotKind::Spell | SlotKind::Drain => {
                (damage.spell_min_divisor, damage.spell_max_divisor)
            }
            SlotKind::Heal => (heal.min_divisor, heal.max_divisor),
        };
        // The cap is far beyond any health, and keeps infinity out of the range.
        let multiplier =
            damage.class_base.powf(f64::from(self.class) - target.armour_class).min(1e100);
        Action {
            kind: self.kind,
            hit: landing_rolls as f64 / 100.0,
            crit: if self.can_crit { crit_chance.clamp(0.0, 1.0) } else { 0.0 },
            crit_mult,
            low: multiplier / min_divisor,
            span: multiplier / max_divisor - multiplier / min_divisor,
            drain: if self.kind == SlotKind::Drain { constants.drain.lifesteal } else { 0.0 },
        }
    }
}
