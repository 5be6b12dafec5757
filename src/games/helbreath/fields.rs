//! What a scenario may say about Helbreath's fighters.

use super::constants::constants;
use super::stats::{ELEMENTS, PIECES, SKILLS, TALENTS};
use crate::engine::MAX_HEALTH;
use crate::engine::contract::Origin::{Classic, Wiki};
use crate::engine::contract::{Field, FieldDefault, Fields, Kind, Number, Unit};
use crate::games::field_helpers::{absent, table, word};

const MOST: f64 = MAX_HEALTH as f64;
const HEALTH: Number = Number::whole(1.0, MOST);
const STAT: Number = Number::whole(0.0, 1e5);
const MASTERY: Number = Number::whole(0.0, 100.0);
pub(super) const AMOUNT: Number = Number::whole(0.0, MOST);
pub(super) const MILLISECONDS: Number = Number::whole(1.0, MOST);
/// A flat bonus, or a penalty.
pub(super) const BONUS: Number = Number::whole(-1e6, 1e6);
pub(super) const PERCENT_BONUS: Number = Number::real(-100.0, 1e4).unit(Unit::Percent);
pub(super) const PERCENT_OF_ALL: Number = Number::real(0.0, 100.0).unit(Unit::Percent);

pub(super) fn fields() -> Fields {
    Fields {
        hero: [character(), gear(), bonuses()].concat(),
        monster: monster(),
        constants: constants(),
        matchup: Vec::new(),
        max_foes: 1,
    }
}

fn character() -> Vec<Field> {
    let spell = vec![
        Field::new("circle", Number::whole(1.0, 10.0), "Above the mage level it hits less often"),
        Field::new("mana", AMOUNT, "MP that a cast costs, hit or miss"),
        Field::new("damage", AMOUNT, "Base damage"),
        element("What the spell is made of"),
    ];
    vec![
        Field::new("level", Number::whole(1.0, 1e5), "Displayed level"),
        Field::new("rebirth", STAT, "Rebirth level; it counts towards the mage level").or(0.0),
        Field::new("str", STAT, "Strength: weapon damage, HP and SP").or(10.0),
        Field::new("vit", STAT, "Vitality: HP, HP and SP recovery, and less damage taken").or(10.0),
        Field::new("dex", STAT, "Dexterity: hit ratio and defence ratio").or(10.0),
        Field::new("int", STAT, "Intelligence: MP").or(10.0).origin(Wiki),
        Field::new("mag", STAT, "Magic: spells, magic resistance, MP and its recovery").or(10.0),
        Field::new("luck", STAT, "Luck: crush chance").or(0.0).origin(Wiki),
        Field::new("health", HEALTH, "Maximum HP")
            .or(absent("from level, VIT and STR"))
            .origin(Wiki),
        Field::new(
            "talents",
            Kind::list(Kind::choice(&TALENTS), 0, TALENTS.len()),
            "Each counts once",
        )
        .or(FieldDefault::Empty),
        Field::new("weapon_mastery", MASTERY, "Hit ratio and critical damage").or(0.0),
        Field::new("shield_mastery", MASTERY, "Block chance").or(0.0),
        Field::new("magic_mastery", MASTERY, "Magic hit ratio").or(0.0),
        Field::new("resistance_mastery", MASTERY, "Magic resistance").or(0.0),
        attack_ms(),
        Field::new("criticals", AMOUNT, "Critical charges, spent on the first swings, hit or miss")
            .or(absent("`level` / `critical.levels_per_charge`"))
            .origin(Wiki),
        Field::new("berserk", Kind::choice(&["none", "minor", "full"]), "Lasts the whole fight")
            .or(word("none")),
        Field::new(
            "dash_chance",
            Number::SHARE,
            "Share of noncritical swings that dash while SP lasts",
        )
        .or(0.0)
        .assumed(),
        optional("spell", spell, "Cast at each action while MP lasts", "none"),
    ]
}

fn gear() -> Vec<Field> {
    let weapon = vec![
        Field::new("skill", Kind::choice(&SKILLS), "The kind of weapon"),
        Field::new("damage", Number::real(0.0, MOST), "Base damage; `hand` ignores it")
            .or(absent("required, except for `hand`")),
        Field::new("upgrade", STAT, "Upgrade level: flat damage").or(0.0),
    ];
    let piece = |name: &str, help: &str, upgrade: &str| {
        let fields = vec![
            Field::new("defence", AMOUNT, "Added to the defence ratio").or(0.0),
            Field::new("absorption", PERCENT_OF_ALL, "Part of a blow that it stops").or(0.0),
            Field::new("upgrade", STAT, upgrade).or(0.0),
            Field::new("endurance", AMOUNT, "Wear that it takes to break")
                .or(absent("never breaks")),
        ];
        optional(name, fields, help, "none")
    };
    vec![
        optional("weapon", weapon, "What the character swings", "bare hands"),
        Field::group(
            "armour",
            "Armour",
            PIECES
                .map(|name| {
                    piece(
                        name,
                        "Absorbs the blows that land on it",
                        "Upgrade level: flat damage that it stops",
                    )
                })
                .into(),
        ),
        piece(
            "shield",
            "Absorbs the blows that it blocks",
            "Upgrade level; it counts only if the constant `shield.per_upgrade` is set",
        ),
    ]
}

fn bonuses() -> Vec<Field> {
    let flat = |name, help| Field::new(name, BONUS, help).or(0.0);
    let percent = |name, help| Field::new(name, PERCENT_BONUS, help).or(0.0);
    let spell_damage = || flat("magic_damage", "Added to a spell's damage after MAG");
    let both_damages =
        || vec![flat("damage", "Added to a swing's damage after Vitality"), spell_damage()];
    let hit_ratio = || flat("hit_ratio", "Added to the hit ratio");
    let equipment = vec![
        hit_ratio(),
        flat("defence", "Added to the defence ratio, besides armour and shield"),
        flat("damage", "Added to a swing's damage after berserk"),
        flat("consecutive_damage", "Added to the second, third and fourth hit in a row"),
        flat("magic_hit_ratio", "Added to the magic hit ratio before its minimum"),
        spell_damage(),
        percent("magic_damage_percent", "More spell damage"),
        flat("magic_resistance", "Added to the magic resistance, on a curve"),
        Field::new(
            "magic_absorption",
            Number { min: 0.0, ..PERCENT_BONUS },
            "Part of a spell that is stopped",
        )
        .or(0.0),
        percent("hp_recovery", "More HP from each tick"),
        percent("mp_recovery", "More MP from each tick"),
        percent("sp_recovery", "More SP from each tick"),
    ];
    let hero_set = vec![
        hit_ratio(),
        flat("damage", "Added to a swing's damage before berserk"),
        flat("magic_hit_ratio", "Added to the magic hit ratio after its minimum"),
        spell_damage(),
    ];
    let specialty = vec![
        flat("hit_ratio", "Added to the hit ratio against monsters"),
        percent("hit_percent", "More hit ratio against monsters"),
        flat("damage", "Added to swings and spells against monsters"),
        percent("damage_percent", "More damage of swings and spells against monsters"),
    ];
    let recovery = vec![
        Field::new("red_slate", AMOUNT, "HP added to each tick").or(0.0),
        Field::new(
            "hp_max_penalty",
            PERCENT_OF_ALL,
            "Part of each HP tick that is lost; `health` sets the maximum itself",
        )
        .or(0.0),
        Field::new("stored", AMOUNT, "HP added to the first tick").or(0.0),
    ];
    let manufacturing = vec![flat("critical_hit_ratio", "Added to a critical's hit ratio")];
    vec![
        Field::group("equipment", "Bonuses summed over all gear", equipment),
        Field::group("hero_set", "The hero armour set's bonuses", hero_set),
        Field::group("manufacturing", "A manufactured weapon's adjustment", manufacturing),
        Field::group("specialty", "The specialty in the monster at hand", specialty),
        Field::group("weapon_effect", "Conditional weapon effects that apply", both_damages()),
        Field::group("reputation", "Damage from reputation", both_damages()),
        percent("map_bonus", "More damage of swings and spells, from the map or an event"),
        Field::group("recovery", "What else changes HP recovery", recovery),
    ]
}

fn monster() -> Vec<Field> {
    vec![
        Field::new("health", HEALTH, "Maximum HP"),
        Field::new("defence", AMOUNT, "Defence ratio"),
        Field::new("hit_ratio", AMOUNT, "Hit ratio"),
        Field::new("damage", Kind::Dice, "The size of a blow").origin(Classic),
        Field::new("damage_bonus", BONUS, "Added to it: a number that a sweep or `tune` can turn")
            .or(0.0)
            .assumed(),
        attack_ms(),
        Field::new("physical_absorption", PERCENT_OF_ALL, "Part of a swing that is stopped")
            .or(0.0),
        Field::new("magic_absorption", PERCENT_OF_ALL, "Part of a spell that is stopped").or(0.0),
        Field::new("magic_resistance", AMOUNT, "Set against the magic hit ratio").or(1.0),
        element("Decides which spells hurt it more or less"),
    ]
}

fn attack_ms() -> Field {
    Field::new("attack_ms", MILLISECONDS, "Milliseconds between actions").or(1000.0).assumed()
}

fn element(help: &str) -> Field {
    let words = [&["none"], &ELEMENTS[..]].concat();
    Field::new("element", Kind::choice(&words), help).or(word("none")).origin(Wiki)
}

fn optional(name: &str, fields: Vec<Field>, help: &str, without: &str) -> Field {
    Field::new(name, table(fields), help).or(absent(without))
}
