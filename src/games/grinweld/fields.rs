//! What a scenario may say about Grinweld.

use super::stats::SlotKind;
use crate::engine::MAX_HEALTH;
use crate::engine::contract::Origin::Wiki;
use crate::engine::contract::{
    Field, FieldDefault, Fields, Kind, Number, Record, SideLimits, Unit, Value,
};
use crate::games::field_helpers::{absent, figure};

const MOST: f64 = MAX_HEALTH as f64;
const STAT: Number = Number::whole(1.0, MOST);
const AMOUNT: Number = Number::whole(0.0, MOST);
const CLASS: Number = Number::whole(0.0, 1e6);
const FIGURE: Number = Number::real(0.0, 1e6);
const PERCENT: Number = FIGURE.unit(Unit::Percent);
const DIVISOR: Number = Number::real(1e-6, 1e9);
const REWARD: Number = Number::real(0.0, 1e15);
const SECONDS: Number = Number::real(0.001, 1e6).unit(Unit::Seconds);
const LIFESTEAL: Number = Number::real(0.0, 10.0).unit(Unit::Share);

pub(super) fn fields() -> Fields {
    Fields {
        hero: character(),
        monster: monster(),
        constants: constants(),
        matchup: Vec::new(),
        sides: SideLimits::DUEL,
    }
}

fn character() -> Vec<Field> {
    let weapon = Value::Table(Record::of("kind", Value::Text("weapon".into())));
    vec![
        Field::new("vit", STAT, "Maximum health, one for one").origin(Wiki),
        figure("str", STAT, 10.0, "Strength: the size of weapon damage"),
        figure("dex", STAT, 10.0, "Dexterity: landing and avoiding weapon blows"),
        figure("ntl", STAT, 10.0, "Intelligence: the size of spells, drains and heals"),
        figure("wis", STAT, 10.0, "Wisdom: landing and avoiding spells"),
        figure("wc", CLASS, 0.0, "Weapon class"),
        figure("sc", CLASS, 0.0, "Spell class"),
        figure("ac", CLASS, 0.0, "Armour class"),
        figure("weapon_mastery", FIGURE, 0.0, "Raises the hit and crit chance of weapons"),
        figure(
            "spell_mastery",
            FIGURE,
            0.0,
            "Raises the hit and crit chance of spells, drains and heals",
        ),
        figure("armour_mastery", FIGURE, 0.0, "Adds to the effective armour class"),
        figure("doublehit", PERCENT, 0.0, "Chance that each slot acts a second time"),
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
            .assumed()
            .or(absent("`wc` or `sc`")),
        Field::new("mastery", FIGURE, "The slot's own mastery")
            .assumed()
            .or(absent("`weapon_mastery` or `spell_mastery`")),
    ];
    Kind::Table { fields, shorthand: Some("kind".into()) }
}

fn gems() -> Vec<Field> {
    vec![
        figure("dragonfang", CLASS, 0.0, "Added to the weapon class"),
        figure("demonfang", CLASS, 0.0, "Added to the spell class"),
        figure("azurite", PERCENT, 0.0, "Added to the crit chance"),
        figure("jade", PERCENT, 0.0, "Added to the doublehit chance"),
        figure("bonus_damage", AMOUNT, 0.0, "Extra damage after a round with a landed blow")
            .assumed(),
        figure(
            "lifesteal",
            LIFESTEAL,
            0.0,
            "Part of a round's slot damage that comes back as health",
        )
        .assumed(),
        figure(
            "steal",
            AMOUNT,
            0.0,
            "Power, or STR and NTL, taken after a round with a landed blow",
        )
        .assumed(),
    ]
}

fn monster() -> Vec<Field> {
    let drops = Kind::Map(Box::new(Number::SHARE.into()));
    let as_health = || FieldDefault::SameAs("health".into());
    vec![
        Field::new("health", STAT, "Maximum health"),
        Field::new("power", STAT, "Stands in for STR and NTL"),
        Field::new("speed", AMOUNT, "Gives extra strikes where it exceeds health").or(as_health()),
        figure("ac", CLASS, 0.0, "Armour class"),
        figure("wc", CLASS, 0.0, "Weapon class"),
        figure("sc", CLASS, 0.0, "Spell class"),
        Field::new("dex", STAT, "Landing and avoiding weapon blows").or(as_health()).assumed(),
        Field::new("wis", STAT, "Landing and avoiding spells").or(as_health()).assumed(),
        figure("spell_share", Number::SHARE, 0.0, "Chance that a strike is a spell").assumed(),
        figure("xp", REWARD, 0.0, "Experience paid on a kill"),
        figure("gold", REWARD, 0.0, "Gold paid on a kill"),
        Field::new("drops", drops, "Each item's chance to drop on a kill").or(FieldDefault::Empty),
    ]
}

fn constants() -> Vec<Field> {
    let hit = vec![
        figure("melee_base", PERCENT, 55.0, "A weapon's hit figure at equal DEX and no mastery"),
        figure("spell_base", PERCENT, 50.0, "A spell's hit figure at equal WIS and no mastery"),
        figure(
            "shield_penalty_divisor",
            DIVISOR,
            6.0,
            "Shield IC that takes one point off a hit figure",
        ),
    ];
    let damage = vec![
        figure(
            "class_base",
            DIVISOR,
            1.2,
            "Damage factor for each class above the target's armour",
        ),
        figure("melee_min_divisor", DIVISOR, 8.0, "STR over this is a weapon's lowest roll"),
        figure("melee_max_divisor", DIVISOR, 1.7, "STR over this is a weapon's highest roll"),
        figure("spell_min_divisor", DIVISOR, 7.0, "NTL over this is a spell's lowest roll"),
        figure("spell_max_divisor", DIVISOR, 1.4, "NTL over this is a spell's highest roll"),
    ];
    let armour = vec![
        figure("mastery_divisor", DIVISOR, 5.0, "Armour mastery that adds one armour class"),
        figure("shield_ic_bonus", FIGURE, 0.1, "Armour class for each point of shield IC"),
    ];
    let crit = vec![
        figure("sides", Number::real(1.0, 1e6), 20.0, "Sides of the crit die before mastery"),
        figure("threshold", FIGURE, 19.0, "The crit die must exceed this"),
        figure("mastery_divisor", DIVISOR, 10.0, "Mastery that adds one side to the crit die"),
        figure("weapon_mult", FIGURE, 5.0, "Damage factor of a weapon's crit"),
        figure("spell_mult", FIGURE, 4.5, "Factor of a spell's, drain's or heal's crit"),
        Field::new("whole_steps", Kind::Flag, "Whether mastery adds only whole sides")
            .or(false)
            .assumed(),
    ];
    let heal = vec![
        figure("min_divisor", DIVISOR, 10.0, "NTL over this is a heal's lowest roll"),
        figure("max_divisor", DIVISOR, 1.0, "NTL over this is a heal's highest roll"),
        Field::new("can_crit", Kind::Flag, "Whether heals crit").or(true).assumed(),
    ];
    let monster = vec![
        Field::new("can_crit", Kind::Flag, "Whether monsters crit, as at mastery 0")
            .or(true)
            .assumed(),
        figure("max_extra_strikes", Number::real(0.0, 100.0), 1.0, "The most that speed can add")
            .assumed(),
    ];
    let help = "Part of a drain's damage that heals its caster";
    let drain = vec![figure("lifesteal", LIFESTEAL, 0.25, help)];
    let mastery =
        vec![figure("gain_chance", Number::SHARE, 0.1, "Chance of a gain on each kill").assumed()];
    vec![
        Field::group("hit", "Landing a blow", hit),
        Field::group("damage", "The size of a blow", damage),
        Field::group("armour", "Effective armour class", armour),
        Field::group("crit", "Critical hits", crit),
        Field::group("heal", "Heal slots", heal),
        Field::group("drain", "Drain slots", drain),
        Field::group("monster", "The monster's turn", monster),
        Field::group("mastery", "Mastery gains", mastery),
        figure("round_seconds", SECONDS, 2.0, "How long a round takes").origin(Wiki),
    ]
}
