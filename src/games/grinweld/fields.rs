//! What a scenario may say about Grinweld.

use super::stats::SlotKind;
use crate::engine::MAX_HEALTH;
use crate::engine::contract::{Field, FieldDefault, Fields, Kind, Number, Record, Unit, Value};
use crate::games::field_helpers::absent;

const MOST: f64 = MAX_HEALTH as f64;
const STAT: Number = Number::whole(1.0, MOST);
const AMOUNT: Number = Number::whole(0.0, MOST);
const CLASS: Number = Number::whole(0.0, 1e6);
const FIGURE: Number = Number::real(0.0, 1e6);
const PERCENT: Number = FIGURE.unit(Unit::Percent);
const DIVISOR: Number = Number::real(1e-6, 1e9);
const REWARD: Number = Number::real(0.0, 1e15);
const LIFESTEAL: Number = Number::real(0.0, 10.0).unit(Unit::Share);

pub(super) fn fields() -> Fields {
    Fields {
        hero: character(),
        monster: monster(),
        constants: constants(),
        matchup: Vec::new(),
        max_foes: 1,
    }
}

fn character() -> Vec<Field> {
    let weapon = Value::Table(Record([("kind".into(), Value::Text("weapon".into()))].into()));
    vec![
        Field::new("vit", STAT, "Maximum health, one for one"),
        Field::new("str", STAT, "Strength: the size of weapon damage").or(10.0),
        Field::new("dex", STAT, "Dexterity: landing and avoiding weapon blows").or(10.0),
        Field::new("ntl", STAT, "Intelligence: the size of spells, drains and heals").or(10.0),
        Field::new("wis", STAT, "Wisdom: landing and avoiding spells").or(10.0),
        Field::new("wc", CLASS, "Weapon class").or(0.0),
        Field::new("sc", CLASS, "Spell class").or(0.0),
        Field::new("ac", CLASS, "Armour class").or(0.0),
        Field::new("weapon_mastery", FIGURE, "Raises the hit and crit chance of weapons").or(0.0),
        Field::new(
            "spell_mastery",
            FIGURE,
            "Raises the hit and crit chance of spells, drains and heals",
        )
        .or(0.0),
        Field::new("armour_mastery", FIGURE, "Adds to the effective armour class").or(0.0),
        Field::new("doublehit", PERCENT, "Chance that each slot acts a second time").or(0.0),
        Field::new("slots", Kind::list(slot(), 1, 4), "What acts each round, in order")
            .or(FieldDefault::Value(Value::List(vec![weapon]))),
        Field::new("shields", Kind::list(CLASS, 0, 16), "The Item Class of each shield")
            .or(FieldDefault::Empty),
        Field::group("gems", "Socketed gems, summed over all gear", gems()),
    ]
}

fn slot() -> Kind {
    let fields = vec![
        Field::new("kind", Kind::choice(&SlotKind::ALL.map(SlotKind::name)), "What the slot does"),
        Field::new("class", CLASS, "The slot's own class; gems add to it")
            .or(absent("`wc` or `sc`")),
        Field::new("mastery", FIGURE, "The slot's own mastery")
            .or(absent("`weapon_mastery` or `spell_mastery`")),
    ];
    Kind::Table { fields, shorthand: Some("kind".into()) }
}

fn gems() -> Vec<Field> {
    vec![
        Field::new("dragonfang", CLASS, "Added to the weapon class").or(0.0),
        Field::new("demonfang", CLASS, "Added to the spell class").or(0.0),
        Field::new("azurite", PERCENT, "Added to the crit chance").or(0.0),
        Field::new("jade", PERCENT, "Added to the doublehit chance").or(0.0),
        Field::new("bonus_damage", AMOUNT, "Extra damage after a round with a landed blow")
            .or(0.0)
            .assumed(),
        Field::new(
            "lifesteal",
            LIFESTEAL,
            "Part of a round's slot damage that comes back as health",
        )
        .or(0.0)
        .assumed(),
        Field::new(
            "steal",
            AMOUNT,
            "Power, or STR and NTL, taken after a round with a landed blow",
        )
        .or(0.0)
        .assumed(),
    ]
}

fn monster() -> Vec<Field> {
    let as_health = || FieldDefault::SameAs("health".into());
    vec![
        Field::new("health", STAT, "Maximum health"),
        Field::new("power", STAT, "Stands in for STR and NTL"),
        Field::new("speed", AMOUNT, "Gives extra strikes where it exceeds health").or(as_health()),
        Field::new("ac", CLASS, "Armour class").or(0.0),
        Field::new("wc", CLASS, "Weapon class").or(0.0),
        Field::new("sc", CLASS, "Spell class").or(0.0),
        Field::new("dex", STAT, "Landing and avoiding weapon blows").or(as_health()).assumed(),
        Field::new("wis", STAT, "Landing and avoiding spells").or(as_health()).assumed(),
        Field::new("spell_share", Number::SHARE, "Chance that a strike is a spell")
            .or(0.0)
            .assumed(),
        Field::new("xp", REWARD, "Experience paid on a kill").or(0.0),
        Field::new("gold", REWARD, "Gold paid on a kill").or(0.0),
        Field::new(
            "drops",
            Kind::Map(Box::new(Number::SHARE.into())),
            "Each item's chance to drop on a kill",
        )
        .or(FieldDefault::Empty),
    ]
}

fn constants() -> Vec<Field> {
    let hit = vec![
        Field::new("melee_base", PERCENT, "A weapon's hit figure at equal DEX and no mastery")
            .or(55.0),
        Field::new("spell_base", PERCENT, "A spell's hit figure at equal WIS and no mastery")
            .or(50.0),
        Field::new(
            "shield_penalty_divisor",
            DIVISOR,
            "Shield IC that takes one point off a hit figure",
        )
        .or(6.0),
    ];
    let damage = vec![
        Field::new("class_base", DIVISOR, "Damage factor for each class above the target's armour")
            .or(1.2),
        Field::new("melee_min_divisor", DIVISOR, "STR over this is a weapon's lowest roll").or(8.0),
        Field::new("melee_max_divisor", DIVISOR, "STR over this is a weapon's highest roll")
            .or(1.7),
        Field::new("spell_min_divisor", DIVISOR, "NTL over this is a spell's lowest roll").or(7.0),
        Field::new("spell_max_divisor", DIVISOR, "NTL over this is a spell's highest roll").or(1.4),
    ];
    let armour = vec![
        Field::new("mastery_divisor", DIVISOR, "Armour mastery that adds one armour class").or(5.0),
        Field::new("shield_ic_bonus", FIGURE, "Armour class for each point of shield IC").or(0.1),
    ];
    let crit = vec![
        Field::new("sides", Number::real(1.0, 1e6), "Sides of the crit die before mastery")
            .or(20.0),
        Field::new("threshold", FIGURE, "The crit die must exceed this").or(19.0),
        Field::new("mastery_divisor", DIVISOR, "Mastery that adds one side to the crit die")
            .or(10.0),
        Field::new("weapon_mult", FIGURE, "Damage factor of a weapon's crit").or(5.0),
        Field::new("spell_mult", FIGURE, "Factor of a spell's, drain's or heal's crit").or(4.5),
        Field::new("whole_steps", Kind::Flag, "Whether mastery adds only whole sides")
            .or(false)
            .assumed(),
    ];
    let heal = vec![
        Field::new("min_divisor", DIVISOR, "NTL over this is a heal's lowest roll").or(10.0),
        Field::new("max_divisor", DIVISOR, "NTL over this is a heal's highest roll").or(1.0),
        Field::new("can_crit", Kind::Flag, "Whether heals crit").or(true).assumed(),
    ];
    let monster = vec![
        Field::new("can_crit", Kind::Flag, "Whether monsters crit, as at mastery 0")
            .or(true)
            .assumed(),
        Field::new("max_extra_strikes", Number::real(0.0, 100.0), "The most that speed can add")
            .or(1.0)
            .assumed(),
    ];
    let drain = vec![
        Field::new("lifesteal", LIFESTEAL, "Part of a drain's damage that heals its caster")
            .or(0.25),
    ];
    let mastery = vec![
        Field::new("gain_chance", Number::SHARE, "Chance of a gain on each kill").or(0.1).assumed(),
    ];
    vec![
        Field::group("hit", "Landing a blow", hit),
        Field::group("damage", "The size of a blow", damage),
        Field::group("armour", "Effective armour class", armour),
        Field::group("crit", "Critical hits", crit),
        Field::group("heal", "Heal slots", heal),
        Field::group("drain", "Drain slots", drain),
        Field::group("monster", "The monster's turn", monster),
        Field::group("mastery", "Mastery gains", mastery),
        Field::new(
            "round_seconds",
            Number::real(0.001, 1e6).unit(Unit::Seconds),
            "How long a round takes",
        )
        .or(2.0),
    ]
}
