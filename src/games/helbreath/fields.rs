//! What a scenario may say about Helbreath's fighters.

use super::constants::constants;
use super::stats::{ELEMENTS, PIECES, SKILLS, TALENTS};
use crate::engine::MAX_HEALTH;
use crate::engine::contract::Origin::{Classic, Wiki};
use crate::engine::contract::{Field, FieldDefault, Fields, Kind, Number, SideLimits, Unit};
use crate::games::field_helpers::{absent, figure, table, word};

const MOST: f64 = MAX_HEALTH as f64;
const HEALTH: Number = Number::whole(1.0, MOST);
const STAT: Number = Number::whole(0.0, 1e5);
const ABSORPTION: Number = Number { min: 0.0, ..PERCENT_BONUS };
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
        sides: SideLimits::DUEL,
    }
}

fn character() -> Vec<Field> {
    let talents = Kind::list(Kind::choice(&TALENTS), 0, TALENTS.len());
    let spell = vec![
        Field::new("circle", Number::whole(1.0, 10.0), "Above the mage level it hits less often"),
        Field::new("mana", AMOUNT, "MP that a cast costs, hit or miss").assumed(),
        Field::new("damage", AMOUNT, "Base damage"),
        element("What the spell is made of"),
    ];
    vec![
        Field::new("level", Number::whole(1.0, 1e5), "Displayed level"),
        figure("rebirth", STAT, 0.0, "Rebirth level; it counts towards the mage level"),
        figure("str", STAT, 10.0, "Strength: weapon damage, HP and SP").origin(Wiki),
        figure("vit", STAT, 10.0, "Vitality: HP, HP and SP recovery, and less damage taken")
            .origin(Wiki),
        figure("dex", STAT, 10.0, "Dexterity: hit ratio and defence ratio"),
        figure("int", STAT, 10.0, "Intelligence: MP").origin(Wiki),
        figure("mag", STAT, 10.0, "Magic: spells, magic resistance, MP and its recovery")
            .origin(Wiki),
        figure("luck", STAT, 0.0, "Luck: crush chance").origin(Wiki),
        Field::new("health", HEALTH, "Maximum HP")
            .or(absent("from level, VIT and STR"))
            .origin(Wiki),
        Field::new("talents", talents, "Each counts once").origin(Wiki).or(FieldDefault::Empty),
        figure("weapon_mastery", MASTERY, 0.0, "Hit ratio and critical damage"),
        figure("shield_mastery", MASTERY, 0.0, "Block chance"),
        figure("magic_mastery", MASTERY, 0.0, "Magic hit ratio"),
        figure("resistance_mastery", MASTERY, 0.0, "Magic resistance"),
        attack_ms(),
        Field::new("criticals", AMOUNT, "Critical charges, spent on the first swings, hit or miss")
            .or(absent("`level` / `critical.levels_per_charge`"))
            .origin(Wiki),
        Field::new("berserk", Kind::choice(&["none", "minor", "full"]), "Lasts the whole fight")
            .assumed()
            .or(word("none")),
        figure(
            "dash_chance",
            Number::SHARE,
            0.0,
            "Share of noncritical swings that dash while SP lasts",
        )
        .assumed(),
        optional("spell", spell, "Cast at each action while MP lasts", "none").assumed(),
    ]
}

fn gear() -> Vec<Field> {
    let weapon = vec![
        Field::new("skill", Kind::choice(&SKILLS), "The kind of weapon").origin(Wiki),
        Field::new("damage", Number::real(0.0, MOST), "Base damage; `hand` ignores it")
            .origin(Wiki)
            .or(absent("required, except for `hand`")),
        figure("upgrade", STAT, 0.0, "Upgrade level: flat damage"),
    ];
    let piece = |name: &str, help: &str, upgrade: Field| {
        let fields = vec![
            figure("defence", AMOUNT, 0.0, "Added to the defence ratio"),
            figure("absorption", PERCENT_OF_ALL, 0.0, "Part of a blow that it stops"),
            upgrade,
            Field::new("endurance", AMOUNT, "Wear that it takes to break")
                .assumed()
                .or(absent("never breaks")),
        ];
        optional(name, fields, help, "none")
    };
    let upgrade = figure("upgrade", STAT, 0.0, "Upgrade level: flat damage that it stops");
    let help = "Upgrade level; it counts only if the constant `shield.per_upgrade` is set";
    let shield_upgrade = figure("upgrade", STAT, 0.0, help).assumed();
    let armour = PIECES
        .map(|name| piece(name, "Absorbs the blows that land on it", upgrade.clone()).origin(Wiki));
    vec![
        optional("weapon", weapon, "What the character swings", "bare hands"),
        Field::group("armour", "Armour", armour.into()),
        piece("shield", "Absorbs the blows that it blocks", shield_upgrade),
    ]
}

fn bonuses() -> Vec<Field> {
    let flat = |name, help| figure(name, BONUS, 0.0, help);
    let percent = |name, help| figure(name, PERCENT_BONUS, 0.0, help);
    let spell_damage = || flat("magic_damage", "Added to a spell's damage after MAG");
    let both_damages =
        || vec![flat("damage", "Added to a swing's damage after Vitality"), spell_damage()];
    let hit_ratio = || flat("hit_ratio", "Added to the hit ratio");
    let equipment = vec![
        hit_ratio(),
        flat("defence", "Added to the defence ratio, besides armour and shield"),
        flat("damage", "Added to a swing's damage after berserk"),
        flat("consecutive_damage", "Added to the second, third and fourth hit in a row").assumed(),
        flat("magic_hit_ratio", "Added to the magic hit ratio before its minimum"),
        spell_damage(),
        percent("magic_damage_percent", "More spell damage"),
        flat("magic_resistance", "Added to the magic resistance, on a curve"),
        figure("magic_absorption", ABSORPTION, 0.0, "Part of a spell that is stopped"),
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
        figure("red_slate", AMOUNT, 0.0, "HP added to each tick"),
        figure(
            "hp_max_penalty",
            PERCENT_OF_ALL,
            0.0,
            "Part of each HP tick that is lost; `health` sets the maximum itself",
        )
        .assumed(),
        figure("stored", AMOUNT, 0.0, "HP added to the first tick").assumed(),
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
        figure("damage_bonus", BONUS, 0.0, "Added to it: a number that a sweep or `tune` can turn")
            .assumed(),
        attack_ms(),
        figure("physical_absorption", PERCENT_OF_ALL, 0.0, "Part of a swing that is stopped"),
        figure("magic_absorption", PERCENT_OF_ALL, 0.0, "Part of a spell that is stopped"),
        figure("magic_resistance", AMOUNT, 1.0, "Set against the magic hit ratio"),
        element("Decides which spells hurt it more or less"),
    ]
}

fn attack_ms() -> Field {
    figure("attack_ms", MILLISECONDS, 1000.0, "Milliseconds between actions").assumed()
}

fn element(help: &str) -> Field {
    let words = [&["none"], &ELEMENTS[..]].concat();
    Field::new("element", Kind::choice(&words), help).or(word("none")).origin(Wiki)
}

fn optional(name: &str, fields: Vec<Field>, help: &str, without: &str) -> Field {
    Field::new(name, table(fields), help).or(absent(without))
}
