//! Every figure of the rules, with where it comes from.

use super::fields::{AMOUNT, BONUS, MILLISECONDS, PERCENT_BONUS, PERCENT_OF_ALL};
use super::stats::{SKILLS, TALENTS};
use crate::engine::contract::Origin::{self, Assumed, Classic, Source, Wiki};
use crate::engine::contract::{
    Field, FieldDefault, InvalidValues, Kind, Number, Record, Unit, Value,
};

const WHOLE: Number = Number::whole(0.0, 1e6);
const FACTOR: Number = Number::real(0.0, 1e3);
const FRACTION: Number = Number::real(0.0, 1.0);
const DIVISOR: Number = Number::real(0.001, 1e9);
const THRESHOLD: Number = Number::whole(0.0, 100.0).unit(Unit::Percent);
const EXPONENT: Number = Number::real(0.001, 1e3);

/// A constant's name, default, bounds, origin and help.
type ConstantRow = (&'static str, f64, Number, Origin, &'static str);

#[rustfmt::skip]
const GROUPS: &[(&str, &str, &[ConstantRow])] = &[
    ("hit", "Landing a blow", &[
        ("skill_base", 10.0, WHOLE, Source, "The skill term at mastery 0"),
        ("skill_span", 90.0, WHOLE, Source, "What mastery 100 adds to it"),
        ("dex_above", 50.0, WHOLE, Wiki, "Only DEX above this adds hit ratio"),
        ("per_dex", 1.2, FACTOR, Source, "Hit ratio for each such point"),
        ("defence_per_dex", 2.0, FACTOR, Source, "Defence ratio for each point of DEX"),
        ("scale", 62.0, FACTOR, Source, "The threshold where hit ratio equals defence ratio"),
        ("min", 15.0, THRESHOLD, Classic, "The lowest threshold, of swings and spells"),
        ("max", 99.0, THRESHOLD, Source, "The highest"),
    ]),
    ("damage", "The size of a swing", &[
        ("per_str", 0.002, FACTOR, Wiki, "Part of the weapon's damage that each point of STR adds"),
        ("hand_base", 1.0, WHOLE, Wiki, "A bare hand's damage before STR"),
        ("hand_str_divisor", 20.0, DIVISOR, Wiki, "STR that adds 1 to it"),
        ("vit_divisor", 20.0, DIVISOR, Wiki, "VIT that takes 1 off each physical blow"),
    ]),
    ("critical", "Critical attacks", &[
        ("levels_per_charge", 10.0, DIVISOR, Wiki, "Levels that give one charge"),
        ("base", 2.05, FACTOR, Source, "The level factor at level 0"),
        ("level_divisor", 400.0, DIVISOR, Source, "Levels that add 1 to it"),
        ("mastery_base", 175.0, FACTOR, Source, "The mastery factor at mastery 0, in 200ths"),
        ("mastery_divisor", 4.0, DIVISOR, Source, "Mastery that adds one 200th"),
    ]),
    ("dash", "Dash attacks", &[("sp", 10.0, AMOUNT, Assumed, "SP that a dash costs")]),
    ("berserk", "Berserk", &[
        ("minor", 1.4, FACTOR, Wiki, "Damage factor of Minor Berserk"),
        ("full", 2.0, FACTOR, Classic, "Damage factor of Berserk"),
    ]),
    ("crush", "Crushing blows", &[
        ("per_luck", 0.33, PERCENT_OF_ALL, Wiki, "Chance for each point of Luck"),
        ("fraction", 0.5, FACTOR, Assumed, "Added to a crushing swing's multiplier"),
        ("magic", 1.5, FACTOR, Assumed, "Damage factor of a crushing spell"),
    ]),
    ("armour", "A character's armour", &[
        ("chest_to", 4999.0, WHOLE, Wiki, "The location roll runs from 0; up to this it is the chest"),
        ("legs_to", 7499.0, WHOLE, Wiki, "Then, up to this, the legs"),
        ("hauberk_to", 8999.0, WHOLE, Wiki, "Then the hauberk"),
        ("helm_to", 10000.0, WHOLE, Source, "Then the helm, up to the highest roll"),
        ("cap", 80.0, PERCENT_OF_ALL, Source, "The most that a piece or a shield absorbs"),
        ("per_upgrade", 1.0, WHOLE, Assumed, "Damage that each upgrade of the struck piece stops"),
    ]),
    ("shield", "Blocking", &[
        ("block_base", 0.1, Number::SHARE, Source, "Block chance at mastery 0"),
        ("block_per_mastery", 0.009, Number::SHARE, Source, "What each point of mastery adds"),
        ("per_upgrade", 0.0, WHOLE, Assumed, "Damage of a blocked blow that each upgrade stops"),
    ]),
    ("wear", "Endurance", &[
        ("per_hit", 1.0, WHOLE, Assumed, "Endurance that a blow takes off the struck piece"),
        ("blocked_armour", 0.4, FACTOR, Source, "The piece's part of that on a block, rounded up"),
        ("blocked_shield", 0.8, FACTOR, Source, "The shield's part, rounded up"),
    ]),
    ("magic", "Casting", &[
        ("level_cap", 140.0, WHOLE, Source, "The most that level and rebirth count for"),
        ("lower_circle_bonus", 5.0, WHOLE, Source, "Hit ratio for each circle below the mage level"),
        ("mag_above", 50.0, WHOLE, Wiki, "Only MAG above this adds magic hit ratio"),
        ("hit_per_mag", 1.15, FACTOR, Source, "Magic hit ratio for each such point"),
        ("scale", 50.0, FACTOR, Source, "The threshold where magic hit ratio equals resistance"),
        ("damage_per_mag", 0.003, FACTOR, Source, "Part of a spell's damage that each point of MAG adds"),
    ]),
    ("resistance", "A character's defence against spells", &[
        ("curve_above", 260.0, WHOLE, Source, "Equipment resistance above this goes on the curve"),
        ("knee", 200.0, WHOLE, Source, "The part of it that the curve leaves whole"),
        ("slope", 0.7, FACTOR, Source, "What the curve keeps of the rest"),
        ("log_base", 1.27, Number::real(1.001, 1e3), Source, "The base of the logarithm that it adds"),
        ("mag_above", 50.0, WHOLE, Source, "Each point of MAG above this adds 1 resistance"),
        ("vit_divisor", 20.0, DIVISOR, Assumed, "VIT that takes 1 off each spell"),
        ("absorption_cap", 84.0, PERCENT_OF_ALL, Wiki, "The most magic absorption that counts"),
    ]),
    ("element", "A spell's element against a monster's", &[
        ("weak", 25.0, PERCENT_BONUS, Wiki, "More damage against the element that it beats"),
        ("same", 25.0, PERCENT_OF_ALL, Wiki, "Less damage against its own"),
    ]),
    ("hp", "Health", &[
        ("per_level", 2.5, FACTOR, Wiki, "Maximum HP for each level"),
        ("per_vit", 2.0, FACTOR, Wiki, "Maximum HP for each point of VIT"),
        ("str_divisor", 1.5, DIVISOR, Wiki, "STR that adds 1 maximum HP"),
        ("interval_ms", 15000.0, MILLISECONDS, Classic, "Milliseconds between HP ticks"),
        ("exponent", 0.2, EXPONENT, Source, "The skew of a tick; smaller gives less"),
    ]),
    ("mp", "Mana", &[
        ("per_level", 2.0, FACTOR, Wiki, "Maximum MP for each level"),
        ("per_mag", 2.0, FACTOR, Wiki, "Maximum MP for each point of MAG"),
        ("int_divisor", 2.0, DIVISOR, Wiki, "INT that adds 1 maximum MP"),
        ("interval_ms", 20000.0, MILLISECONDS, Classic, "Milliseconds between MP ticks"),
        ("base_divisor", 3.0, DIVISOR, Source, "MAG over this is the smallest tick"),
        ("span_divisor", 1.5, DIVISOR, Source, "MAG over this is the most that luck adds"),
        ("exponent", 0.35, EXPONENT, Source, "The skew of a tick; smaller gives less"),
    ]),
    ("sp", "Stamina", &[
        ("per_level", 2.0, FACTOR, Wiki, "Maximum SP for each level"),
        ("per_str", 1.0, FACTOR, Wiki, "Maximum SP for each point of STR"),
        ("interval_ms", 10000.0, MILLISECONDS, Classic, "Milliseconds between SP ticks"),
        ("base", 13.0, WHOLE, Source, "A tick before its dice"),
        ("dice", 3.0, Number::whole(0.0, 10.0), Source, "How many dice it adds"),
        ("vit_divisor", 15.0, Number::real(1.0, 1e9), Source, "VIT that gives each die one face"),
        ("low_level", 20.0, WHOLE, Source, "The last level with the larger bonus"),
        ("low_level_bonus", 10.0, WHOLE, Source, "That bonus, added to each tick"),
        ("middle_level", 40.0, WHOLE, Source, "The last level with the smaller bonus"),
        ("middle_level_bonus", 7.0, WHOLE, Source, "That bonus"),
    ]),
];

/// For each of [`SKILLS`]: a critical's hit and damage coefficients, then a dash's hit bonus and damage factor.
const SKILL_FIGURES: [([f64; 2], Option<[f64; 2]>); 8] = [
    ([100.0, 1.0], Some([20.0, 1.0])),
    ([120.0, 1.188], Some([20.0, 1.5])),
    ([130.0, 1.063], Some([40.0, 1.4])),
    ([105.0, 1.146], Some([20.0, 1.5])),
    ([120.0, 1.104], Some([20.0, 1.25])),
    ([135.0, 1.083], Some([30.0, 1.3])),
    ([100.0, 1.0], None),
    ([120.0, 1.083], Some([20.0, 1.0])),
];

/// What a talent can do: name, bounds and help. The formulas ask for an effect by name, whichever talent has it.
#[rustfmt::skip]
const EFFECTS: &[(&str, Number, &str)] = &[
    ("weapon_damage", PERCENT_BONUS, "More starting damage with its own weapon"),
    ("damage_percent", PERCENT_BONUS, "Added to a swing's multiplier"),
    ("earth_damage", PERCENT_BONUS, "Added to an earth spell's multiplier"),
    ("hit_ratio", BONUS, "Added to the hit ratio"),
    ("hit_percent", PERCENT_BONUS, "More hit ratio"),
    ("magic_hit_ratio", BONUS, "Added to the magic hit ratio"),
    ("magic_hit_percent", PERCENT_BONUS, "More magic hit ratio"),
    ("crush_chance", PERCENT_OF_ALL, "Added to the crush chance"),
    ("crush_fraction", FACTOR, "Added to `crush.fraction`"),
    ("defence_penalty", PERCENT_OF_ALL, "Less defence ratio"),
    ("resistance_penalty", PERCENT_OF_ALL, "Less magic resistance"),
    ("recovery_penalty", PERCENT_OF_ALL, "Less HP from each tick"),
    ("hp_recovery", PERCENT_BONUS, "Added to `equipment.hp_recovery`"),
    ("shield_mastery", FACTOR, "Factor of the shield mastery"),
    ("absorption", PERCENT_OF_ALL, "Added to each piece of armour's absorption"),
    ("penetration", FRACTION, "Factor of a monster's or an armour's absorption"),
    ("wounded_penetration", FRACTION, "With a hammer, absorption that a monster has lost at no HP"),
    ("magic_penetration", FRACTION, "Factor of the target's magic absorption"),
    ("str_divisor", DIVISOR, "STR that adds 1 to a bow's damage"),
];

/// An effect's name, default and origin.
type TalentEffect = (&'static str, f64, Origin);

const OWN_WEAPON: TalentEffect = ("weapon_damage", 15.0, Wiki);

/// The effects of each of [`TALENTS`].
#[rustfmt::skip]
const TALENT_EFFECTS: [&[TalentEffect]; 11] = [
    &[OWN_WEAPON, ("crush_chance", 8.0, Wiki), ("defence_penalty", 5.0, Wiki)],
    &[OWN_WEAPON, ("hit_percent", 5.0, Source), ("crush_chance", 5.0, Wiki), ("crush_fraction", 0.05, Wiki)],
    &[OWN_WEAPON, ("hit_percent", 8.0, Wiki), ("magic_hit_percent", 8.0, Wiki), ("defence_penalty", 5.0, Wiki),
      ("shield_mastery", 0.5, Wiki)],
    &[OWN_WEAPON, ("crush_chance", 15.0, Wiki), ("crush_fraction", 0.1, Wiki)],
    &[OWN_WEAPON, ("damage_percent", 6.0, Wiki), ("penetration", 0.92, Wiki), ("wounded_penetration", 0.75, Wiki)],
    &[OWN_WEAPON, ("hit_percent", 5.0, Wiki), ("str_divisor", 30.0, Wiki)],
    &[("absorption", 5.0, Assumed), ("hp_recovery", 0.0, Assumed)],
    &[("magic_penetration", 0.85, Assumed)],
    &[("magic_hit_percent", 5.0, Assumed)],
    &[("earth_damage", 25.0, Wiki), ("crush_chance", 10.0, Wiki)],
    &[("hit_ratio", 15.0, Source), ("magic_hit_ratio", 15.0, Assumed), ("resistance_penalty", 10.0, Assumed),
      ("recovery_penalty", 10.0, Assumed)],
];

pub(super) fn constants() -> Vec<Field> {
    let group = |&(name, help, figures): &(&str, &str, &[ConstantRow])| {
        let mut fields: Vec<_> = figures.iter().copied().map(figure).collect();
        if name == "magic" {
            let penalties = [5.0, 5.0, 8.0, 8.0, 10.0, 14.0, 28.0, 32.0, 36.0, 40.0];
            let help = "For circles 1 to 10: hit ratio lost for each circle above the mage level";
            fields.push(list("circle_penalties", &penalties, help));
        }
        Field::group(name, help, fields)
    };
    let skills = SKILLS.into_iter().zip(SKILL_FIGURES).map(skill).collect();
    let talents = TALENTS.into_iter().zip(TALENT_EFFECTS).map(talent).collect();
    let tables = [
        Field::group("skills", "Each kind of weapon", skills),
        Field::group("talents", "Each talent", talents),
    ];
    GROUPS.iter().map(group).chain(tables).collect()
}

fn skill((name, ([hit, damage], dash)): (&str, ([f64; 2], Option<[f64; 2]>))) -> Field {
    let mut fields = vec![
        figure(("critical_hit", hit, WHOLE, Wiki, "A critical's hit coefficient")),
        figure(("critical_damage", damage, FACTOR, Assumed, "A critical's damage coefficient")),
    ];
    if let Some([hit, damage]) = dash {
        fields.push(figure(("dash_hit", hit, BONUS, Wiki, "Hit ratio that a dash adds")));
        fields.push(figure(("dash_damage", damage, FACTOR, Wiki, "A dash's damage factor")));
    }
    let help = "Added to the first to fourth hit in a row";
    fields.push(list("consecutive", &[0.0, 1.0, 2.0, 3.0], help).origin(Wiki));
    Field::group(name, "One kind of weapon", fields)
}

fn talent((name, effects): (&str, &[TalentEffect])) -> Field {
    let effect = |&(name, default, origin): &TalentEffect| {
        let (_, bounds, help) = EFFECTS.iter().find(|it| it.0 == name).expect("a listed effect");
        figure((name, default, *bounds, origin, help))
    };
    let mut fields: Vec<_> = effects.iter().map(effect).collect();
    if name == "short_sword" {
        let help = "Replaces the skill's `consecutive`, with any weapon";
        fields.push(list("consecutive", &[0.0, 1.0, 3.0, 5.0], help).origin(Wiki));
    }
    Field::group(name, "One talent", fields)
}

fn figure((name, default, bounds, origin, help): ConstantRow) -> Field {
    Field::new(name, bounds, help).or(default).origin(origin)
}

fn list(name: &str, defaults: &[f64], help: &str) -> Field {
    let values = Value::List(defaults.iter().copied().map(Value::Number).collect());
    Field::new(name, Kind::list(WHOLE, defaults.len(), defaults.len()), help)
        .or(FieldDefault::Value(values))
}

pub(super) fn check(constants: &Record) -> Result<(), InvalidValues> {
    for paths in [
        ["hit.min", "hit.max"],
        ["armour.chest_to", "armour.legs_to"],
        ["armour.legs_to", "armour.hauberk_to"],
        ["armour.hauberk_to", "armour.helm_to"],
        ["resistance.knee", "resistance.curve_above"],
        ["sp.low_level", "sp.middle_level"],
    ] {
        let ([lower, upper], [low, high]) = (paths, paths.map(|path| constants.number(path)));
        if low > high {
            return Err(InvalidValues {
                paths: paths.map(String::from).into(),
                problem: format!("`{lower}` is {low}, which is above `{upper}`, {high}"),
                remedy: format!("make `{lower}` at most `{upper}`"),
            });
        }
    }
    Ok(())
}
