//! A scenario's values as plain structs. Characters and monsters differ only in their turn.

use crate::engine::contract::{Fighter, Record, Role, Value};

pub(super) struct GrinweldConstants {
    pub melee: School,
    pub spell: School,
    pub heal_divisors: [f64; 2],
    pub heal_can_crit: bool,
    pub shield_penalty_divisor: f64,
    pub class_base: f64,
    pub armour_mastery_divisor: f64,
    pub shield_ic_bonus: f64,
    pub drain_lifesteal: f64,
    pub crit_sides: f64,
    pub crit_threshold: f64,
    pub crit_mastery_divisor: f64,
    pub crit_whole_steps: bool,
    pub monster_can_crit: bool,
    pub max_extra_strikes: f64,
    pub mastery_gain_chance: f64,
    pub round_seconds: f64,
}

/// The constants that weapons and spells each have their own of.
pub(super) struct School {
    pub hit_base: f64,
    /// The divisors of the lowest roll and of the highest.
    pub divisors: [f64; 2],
    pub crit_mult: f64,
}

impl GrinweldConstants {
    pub fn read(values: &Record) -> Self {
        let number = |path| values.number(path);
        Self {
            melee: School {
                hit_base: number("hit.melee_base"),
                divisors: ["damage.melee_min_divisor", "damage.melee_max_divisor"].map(number),
                crit_mult: number("crit.weapon_mult"),
            },
            spell: School {
                hit_base: number("hit.spell_base"),
                divisors: ["damage.spell_min_divisor", "damage.spell_max_divisor"].map(number),
                crit_mult: number("crit.spell_mult"),
            },
            heal_divisors: ["heal.min_divisor", "heal.max_divisor"].map(number),
            heal_can_crit: values.flag("heal.can_crit"),
            shield_penalty_divisor: number("hit.shield_penalty_divisor"),
            class_base: number("damage.class_base"),
            armour_mastery_divisor: number("armour.mastery_divisor"),
            shield_ic_bonus: number("armour.shield_ic_bonus"),
            drain_lifesteal: number("drain.lifesteal"),
            crit_sides: number("crit.sides"),
            crit_threshold: number("crit.threshold"),
            crit_mastery_divisor: number("crit.mastery_divisor"),
            crit_whole_steps: values.flag("crit.whole_steps"),
            monster_can_crit: values.flag("monster.can_crit"),
            max_extra_strikes: number("monster.max_extra_strikes"),
            mastery_gain_chance: number("mastery.gain_chance"),
            round_seconds: number("round_seconds"),
        }
    }
}

pub(super) struct GrinweldFighter {
    pub name: String,
    pub health: f64,
    /// STR and NTL; a monster's power stands in for both.
    pub strength: f64,
    pub intellect: f64,
    pub dex: f64,
    pub wis: f64,
    pub ac: f64,
    pub armour_mastery: f64,
    /// The item class, summed over all shields.
    pub shield_ic: f64,
    pub gems: Gems,
    pub turn: Turn,
}

pub(super) enum Turn {
    Character { slots: Vec<Slot>, doublehit: f64 },
    Monster { melee: Slot, spell: Slot, spell_share: f64, speed: f64 },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Slot {
    pub kind: SlotKind,
    /// The item's class before gems.
    pub class: f64,
    pub mastery: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SlotKind {
    Weapon,
    Spell,
    Heal,
    Drain,
}

#[derive(Default)]
pub(super) struct Gems {
    pub dragonfang: f64,
    pub demonfang: f64,
    pub azurite: f64,
    pub jade: f64,
    pub bonus_damage: f64,
    pub lifesteal: f64,
    pub steal: f64,
}

impl SlotKind {
    pub const ALL: [Self; 4] = [Self::Weapon, Self::Spell, Self::Heal, Self::Drain];

    pub fn name(self) -> &'static str {
        ["weapon", "spell", "heal", "drain"][self as usize]
    }

    /// Returns `for_weapon` for a weapon, and `for_magic` for a spell, a heal or a drain.
    pub fn pick<T>(self, for_weapon: T, for_magic: T) -> T {
        if self == Self::Weapon { for_weapon } else { for_magic }
    }
}

impl GrinweldFighter {
    pub fn read(fighter: &Fighter<'_>) -> Self {
        match fighter.role {
            Role::Hero => Self::character(fighter.name, fighter.values),
            Role::Monster => Self::monster(fighter.name, fighter.values),
        }
    }

    pub fn is_monster(&self) -> bool {
        matches!(self.turn, Turn::Monster { .. })
    }

    fn character(name: &str, values: &Record) -> Self {
        let gems = values.table("gems");
        let slots = values.list("slots").iter().filter_map(Value::as_table);
        let slots = slots.map(|slot| Slot::read(slot, values));
        let shields = values.list("shields").iter().filter_map(Value::as_number);
        Self {
            name: name.into(),
            health: values.number("vit"),
            strength: values.number("str"),
            intellect: values.number("ntl"),
            dex: values.number("dex"),
            wis: values.number("wis"),
            ac: values.number("ac"),
            armour_mastery: values.number("armour_mastery"),
            shield_ic: shields.fold(0.0, |sum, ic| sum + ic),
            gems: Gems {
                dragonfang: gems.number("dragonfang"),
                demonfang: gems.number("demonfang"),
                azurite: gems.number("azurite"),
                jade: gems.number("jade"),
                bonus_damage: gems.number("bonus_damage"),
                lifesteal: gems.number("lifesteal"),
                steal: gems.number("steal"),
            },
            turn: Turn::Character { slots: slots.collect(), doublehit: values.number("doublehit") },
        }
    }

    fn monster(name: &str, values: &Record) -> Self {
        Self {
            name: name.into(),
            health: values.number("health"),
            strength: values.number("power"),
            intellect: values.number("power"),
            dex: values.number("dex"),
            wis: values.number("wis"),
            ac: values.number("ac"),
            armour_mastery: 0.0,
            shield_ic: 0.0,
            gems: Gems::default(),
            turn: Turn::Monster {
                melee: Slot { kind: SlotKind::Weapon, class: values.number("wc"), mastery: 0.0 },
                spell: Slot { kind: SlotKind::Spell, class: values.number("sc"), mastery: 0.0 },
                spell_share: values.number("spell_share"),
                speed: values.number("speed"),
            },
        }
    }
}

impl Slot {
    fn read(slot: &Record, character: &Record) -> Self {
        let kind = SlotKind::ALL.into_iter().find(|kind| kind.name() == slot.text("kind"));
        let kind = kind.expect("the field allows only these words");
        let own_or = |own, shared| {
            slot.get(own).and_then(Value::as_number).unwrap_or_else(|| character.number(shared))
        };
        Self {
            kind,
            class: own_or("class", kind.pick("wc", "sc")),
            mastery: own_or("mastery", kind.pick("weapon_mastery", "spell_mastery")),
        }
    }
}
