//! The game's closed lists: damage types, conditions, weapon types and stats, and how a record gives them.

use crate::engine::contract::Record;

/// The damage types, in the order in which a block and Protection take them.
pub(super) const DAMAGE_TYPES: [&str; 13] = [
    "slashing", "piercing", "crushing", "rending", "fire", "frost", "shock", "poison", "caustic",
    "arcane", "sacred", "unholy", "psionic",
];

/// How many of the first [`DAMAGE_TYPES`] are physical.
pub(super) const PHYSICAL_TYPES: usize = 4;

/// An amount of each of the [`DAMAGE_TYPES`].
pub(super) type DamageByType = [f64; DAMAGE_TYPES.len()];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DamageGroup {
    Physical,
    Nature,
    Magic,
}

impl DamageGroup {
    pub const ALL: [Self; 3] = [Self::Physical, Self::Nature, Self::Magic];

    pub fn of(damage_type: usize) -> Self {
        match damage_type {
            0..PHYSICAL_TYPES => Self::Physical,
            PHYSICAL_TYPES..9 => Self::Nature,
            _ => Self::Magic,
        }
    }

    pub fn name(self) -> &'static str {
        ["physical", "nature", "magic"][self as usize]
    }
}

/// A harmful condition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ailment {
    Bleed,
    Stun,
    Daze,
    Immobilise,
}

impl Ailment {
    pub const ALL: [Self; 4] = [Self::Bleed, Self::Stun, Self::Daze, Self::Immobilise];

    pub fn name(self) -> &'static str {
        ["bleed", "stun", "daze", "immobilise"][self as usize]
    }

    /// The word for a fighter who has the ailment.
    pub fn adjective(self) -> &'static str {
        ["bleeding", "stunned", "dazed", "immobilised"][self as usize]
    }

    pub fn resisted_by(self) -> Stat {
        match self {
            Self::Bleed => Stat::BleedResistance,
            Self::Stun | Self::Daze => Stat::ControlResistance,
            Self::Immobilise => Stat::MoveResistance,
        }
    }
}

/// A chance in percent for each [`Ailment`].
pub(super) type Effects = [f64; Ailment::ALL.len()];

/// What a crit with a type of weapon adds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CritBonus {
    Chance(Ailment),
    Efficiency,
}

pub(super) struct WeaponType {
    pub name: &'static str,
    /// The bonus, and its default size.
    pub crit_bonus: Option<(CritBonus, f64)>,
    /// Whether the weapon counts as ranged even against an adjacent target.
    pub shoots: bool,
}

pub(super) static WEAPON_TYPES: [WeaponType; 12] = {
    use Ailment::{Bleed, Daze, Immobilise};
    use CritBonus::{Chance, Efficiency};
    const fn melee(name: &'static str, crit_bonus: Option<(CritBonus, f64)>) -> WeaponType {
        WeaponType { name, crit_bonus, shoots: false }
    }
    [
        melee("sword", Some((Chance(Bleed), 50.0))),
        melee("claws", Some((Chance(Bleed), 50.0))),
        melee("greatsword", Some((Chance(Bleed), 75.0))),
        melee("mace", Some((Chance(Daze), 50.0))),
        melee("two_handed_mace", Some((Chance(Daze), 75.0))),
        melee("dagger", Some((Efficiency, 50.0))),
        melee("spear", Some((Chance(Immobilise), 75.0))),
        melee("axe", None),
        melee("two_handed_axe", None),
        melee("staff", None),
        WeaponType { name: "bow", crit_bonus: Some((Chance(Immobilise), 50.0)), shoots: true },
        WeaponType { name: "crossbow", crit_bonus: None, shoots: true },
    ]
};

/// A figure that a buff can change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stat {
    Accuracy,
    Dodge,
    Fumble,
    Crit,
    CritEfficiency,
    Counter,
    Block,
    BlockPower,
    Protection,
    EnergyRestoration,
    HealingEfficiency,
    BleedResistance,
    ControlResistance,
    MoveResistance,
    TypeResistance(usize),
    GroupResistance(DamageGroup),
    /// Added to the damage percentage of every attack. Only buffs have it.
    DamagePercent,
    /// Added to the chance that a weapon inflicts this. Only buffs have it.
    Inflicts(Ailment),
}

impl Stat {
    const COUNT: usize = 15 + Ailment::ALL.len() + DamageGroup::ALL.len() + DAMAGE_TYPES.len();

    /// Each stat with its path within a fighter or a buff.
    pub fn all() -> impl Iterator<Item = (Self, String)> {
        let plain = [
            (Self::Accuracy, "accuracy"),
            (Self::Dodge, "dodge"),
            (Self::Fumble, "fumble"),
            (Self::Crit, "crit"),
            (Self::CritEfficiency, "crit_efficiency"),
            (Self::Counter, "counter"),
            (Self::Block, "block"),
            (Self::BlockPower, "block_power"),
            (Self::Protection, "protection"),
            (Self::EnergyRestoration, "energy_restoration"),
            (Self::HealingEfficiency, "healing_efficiency"),
            (Self::DamagePercent, "damage_percent"),
        ];
        let conditions = [
            (Self::BleedResistance, "bleed"),
            (Self::ControlResistance, "control"),
            (Self::MoveResistance, "move"),
        ];
        let resistances = (conditions.into_iter())
            .chain(DamageGroup::ALL.map(|group| (Self::GroupResistance(group), group.name())))
            .chain((0..).map(Self::TypeResistance).zip(DAMAGE_TYPES))
            .map(|(stat, name)| (stat, format!("resistances.{name}")));
        let effects = Ailment::ALL.map(|it| (Self::Inflicts(it), format!("effects.{}", it.name())));
        plain.into_iter().map(|(stat, name)| (stat, name.into())).chain(resistances).chain(effects)
    }

    fn index(self) -> usize {
        match self {
            Self::Accuracy => 0,
            Self::Dodge => 1,
            Self::Fumble => 2,
            Self::Crit => 3,
            Self::CritEfficiency => 4,
            Self::Counter => 5,
            Self::Block => 6,
            Self::BlockPower => 7,
            Self::Protection => 8,
            Self::EnergyRestoration => 9,
            Self::HealingEfficiency => 10,
            Self::BleedResistance => 11,
            Self::ControlResistance => 12,
            Self::MoveResistance => 13,
            Self::DamagePercent => 14,
            Self::Inflicts(ailment) => 15 + ailment as usize,
            Self::GroupResistance(group) => 19 + group as usize,
            Self::TypeResistance(damage_type) => 22 + damage_type,
        }
    }
}

/// A value for each [`Stat`].
pub(super) struct StatValues([f64; Stat::COUNT]);

impl StatValues {
    pub fn read(record: &Record) -> Self {
        let mut values = [0.0; _];
        for (stat, path) in Stat::all() {
            values[stat.index()] = optional(record, &path).unwrap_or(0.0);
        }
        Self(values)
    }

    pub fn get(&self, stat: Stat) -> f64 {
        self.0[stat.index()]
    }
}

pub(super) fn damage(values: &Record) -> DamageByType {
    DAMAGE_TYPES.map(|name| values.table("damage").number(name))
}

pub(super) fn effects(values: &Record) -> Effects {
    Ailment::ALL.map(|ailment| values.table("effects").number(ailment.name()))
}

pub(super) fn optional(values: &Record, path: &str) -> Option<f64> {
    values.get(path)?.as_number()
}

pub(super) fn text<'a>(values: &'a Record, path: &str) -> Option<&'a str> {
    values.get(path)?.as_text()
}
