//! What a scenario may say about Stoneshard's fighters and matchups.

use super::constants::constants;
use super::terms::{Ailment, DAMAGE_TYPES, DamageGroup, WEAPON_TYPES};
use crate::engine::MAX_HEALTH;
use crate::engine::contract::Origin::{self, Assumed, Source, Wiki};
use crate::engine::contract::{Field, FieldDefault, Fields, Kind, Number, SideLimits, Unit};
use crate::games::field_helpers::{absent, figure, table, word};

pub(super) const MOST_FOES: usize = 8;
pub(super) const MOST_BUFFS: usize = 16;
pub(super) const MOST_TRIGGERS: usize = 16;
const MOST_SKILLS: usize = 16;

const MOST: f64 = MAX_HEALTH as f64;
pub(super) const AMOUNT: Number = Number::whole(0.0, MOST);
const AMOUNT_CHANGE: Number = Number::whole(-MOST, MOST);
const ENERGY: Number = Number::whole(0.0, 1e9);
pub(super) const PERCENT: Number = Number::real(0.0, 1e6).unit(Unit::Percent);
pub(super) const SIGNED_PERCENT: Number = Number::real(-1e6, 1e6).unit(Unit::Percent);
pub(super) const PORTION: Number = Number::real(0.0, 100.0).unit(Unit::Percent);
pub(super) const COUNT: Number = Number::whole(0.0, 1e6);
pub(super) const TURNS: Number = Number::whole(1.0, 1e6);
const TILES: Number = Number::whole(1.0, 1e3);
const STACKS: Number = Number::whole(1.0, 1e3);

pub(super) fn fields() -> Fields {
    let distance = Field::new("distance", TILES, "Tiles to each enemy at the start; 1 is adjacent");
    Fields {
        hero: fighter(),
        monster: fighter(),
        constants: constants(),
        matchup: vec![distance.or(1.0).assumed()],
        sides: SideLimits { max_heroes: 1, max_foes: MOST_FOES, ..SideLimits::PARTIES },
    }
}

fn fighter() -> Vec<Field> {
    let mut resistances = resistances();
    resistances.push(figure("pain", SIGNED_PERCENT, 0.0, "Lessens the pain reported"));
    vec![
        Field::new("health", Number::whole(1.0, MOST), "Maximum health"),
        figure("energy", ENERGY, 100.0, "Maximum energy, which skills cost").origin(Wiki),
        figure("energy_restoration", PERCENT, 20.0, "Fills the energy meter each turn")
            .origin(Wiki),
        figure("health_restoration", PERCENT, 10.0, "Fills the health meter each turn of rest")
            .origin(Wiki),
        figure("healing_efficiency", PERCENT, 100.0, "Scales all health regained").origin(Wiki),
        figure("accuracy", PERCENT, 100.0, "Chance that a weapon hits, less the target's dodge"),
        figure("dodge", SIGNED_PERCENT, 0.0, "Taken off an attacker's accuracy"),
        figure("fumble", PERCENT, 0.0, "Chance that a hit is fumbled"),
        figure("crit", PERCENT, 0.0, "Chance that an unfumbled hit is a crit"),
        figure("crit_efficiency", PERCENT, 125.0, "A weapon crit's physical damage").origin(Wiki),
        figure("counter", PERCENT, 0.0, "Chance to answer a melee swing with a basic attack"),
        figure("block", PERCENT, 0.0, "Chance to block a weapon's hit"),
        figure("block_power", AMOUNT, 0.0, "The physical damage that a block can stop"),
        Field::new("shield", Kind::Flag, "Lets it block ranged attacks").or(false),
        figure("protection", AMOUNT, 0.0, "Taken off each attack's physical damage"),
        Field::group("resistances", "Percentages; a negative one amplifies", resistances),
        Field::new("main_hand", weapon(), "The weapon in that hand").or(absent("none")),
        Field::new("off_hand", weapon(), "The weapon in that hand").or(absent("none")),
        Field::new("dual_wielding_training", Kind::Flag, "The other hand follows a weapon skill")
            .or(false),
        Field::new("skills", Kind::list(skill(), 0, MOST_SKILLS), "Skills, in order of preference")
            .assumed()
            .or(FieldDefault::Empty),
        Field::new("buffs", Kind::Map(buff().into()), "The buffs that it can have, by name")
            .or(FieldDefault::Empty),
        Field::new("triggers", Kind::list(trigger(), 0, MOST_TRIGGERS), "Effects that wait")
            .or(FieldDefault::Empty),
        Field::group("tactics", "What it does before it thinks of attacking", tactics()),
    ]
}

fn resistances() -> Vec<Field> {
    let field = |name, help| figure(name, SIGNED_PERCENT, 0.0, help);
    let types =
        DAMAGE_TYPES.map(|name| field(name, "Resistance to one type of damage").origin(Wiki));
    let groups =
        DamageGroup::ALL.map(|group| field(group.name(), "Resistance to a group of types"));
    let conditions = [
        field("bleed", "Lessens the chance of bleeding").origin(Wiki),
        field("control", "Lessens the chance and the length of stun and daze"),
        field("move", "Lessens the chance of being immobilised").origin(Wiki),
    ];
    types.into_iter().chain(groups).chain(conditions).collect()
}

fn damage() -> Kind {
    table(
        DAMAGE_TYPES
            .map(|name| figure(name, AMOUNT, 0.0, "Damage of one type").origin(Wiki))
            .into(),
    )
}

fn effects(chance: Number, origin: Origin, help: &str) -> Field {
    let chances = Ailment::ALL.map(|it| figure(it.name(), chance, 0.0, help).origin(origin));
    Field::group("effects", "Chances to inflict conditions", chances.into())
}

fn weapon_type() -> Kind {
    Kind::Choice(WEAPON_TYPES.iter().map(|kind| kind.name.into()).collect())
}

fn weapon() -> Kind {
    table(vec![
        Field::new("type", weapon_type(), "Decides the crit bonus, and which skills can use it")
            .or(absent("none"))
            .origin(Wiki),
        Field::new("damage", damage(), "By type: `{ slashing = 21 }`"),
        figure("range", TILES, 1.0, "Its reach in tiles; above 1 it is a ranged weapon").assumed(),
        figure("efficiency", PERCENT, 100.0, "Scales all of this hand's damage"),
        figure("durability", PORTION, 100.0, "Matters to triggers alone, and never wears")
            .assumed(),
        effects(PERCENT, Source, "Chance to inflict it with each blow"),
    ])
}

fn skill() -> Kind {
    let kinds = Kind::choice(&["weapon", "spell", "buff"]);
    let crit = vec![
        figure("damage_percent", PERCENT, 100.0, "Scales all of a critical spell's damage"),
        effects(PERCENT, Assumed, "Added to a critical spell's chance to inflict it"),
        figure("extra_turns", COUNT, 0.0, "Added to the conditions that it inflicts"),
    ];
    table(vec![
        Field::new("name", Kind::Text, "For `replay`, `explain` and a trigger's `with`")
            .assumed()
            .or(absent("`skill 1` and so on")),
        Field::new(
            "kind",
            kinds,
            "A blow with a weapon, a spell that always hits, or a turn spent on gaining `buff`",
        ),
        Field::new("weapon", weapon_type(), "The type of weapon that it needs").or(absent("any")),
        Field::new("damage", damage(), "By type, in place of all the weapon's, even at 0")
            .assumed()
            .or(absent("the weapon's; none for a spell")),
        figure("damage_percent", PERCENT, 100.0, "Scales all of its damage").assumed(),
        figure("energy", ENERGY, 0.0, "Its cost"),
        figure("cooldown", COUNT, 0.0, "Turns after a use in which it cannot be used"),
        Field::new("range", TILES, "Its reach in tiles")
            .or(absent("the weapon's; no limit for a spell or buff"))
            .assumed(),
        effects(PERCENT, Assumed, "Chance to inflict it, added to the weapon's"),
        Field::group("crit", "What a spell's crit does", crit),
        Field::new("buff", Kind::Text, "One of `buffs`, which its user then gains")
            .assumed()
            .or(absent("none")),
    ])
}

fn buff() -> Kind {
    let mut fields = vec![
        Field::new("turns", TURNS, "How long it lasts").or(absent("the whole fight")),
        figure("stacks", STACKS, 1.0, "How many stacks one gain gives"),
        Field::new("max_stacks", STACKS, "The most stacks")
            .assumed()
            .or(FieldDefault::SameAs("stacks".into())),
        Field::new("at_start", Kind::Flag, "The fighter starts the fight with it").or(false),
        Field::new("stance", Kind::Flag, "Each basic attack takes a stack and adds a turn")
            .assumed()
            .or(false),
    ];
    let change = "Added to that stat, for each stack";
    let percentages = [
        "accuracy",
        "dodge",
        "fumble",
        "crit",
        "crit_efficiency",
        "counter",
        "block",
        "energy_restoration",
        "healing_efficiency",
    ];
    fields.extend(percentages.map(|name| figure(name, SIGNED_PERCENT, 0.0, change).assumed()));
    fields.extend(
        ["block_power", "protection"].map(|it| figure(it, AMOUNT_CHANGE, 0.0, change).assumed()),
    );
    let resistances =
        resistances().into_iter().map(|it| Field::new(&it.name, it.kind, change).or(0.0).assumed());
    fields.extend([
        figure("damage_percent", SIGNED_PERCENT, 0.0, "Added to every attack's, for each stack")
            .assumed(),
        Field::group("resistances", change, resistances.collect()),
        effects(
            SIGNED_PERCENT,
            Assumed,
            "Added to its weapons' chance to inflict it, for each stack",
        ),
    ]);
    table(fields)
}

fn trigger() -> Kind {
    let ailments = Kind::choice(&Ailment::ALL.map(Ailment::name));
    let share = |name, help| Field::new(name, PORTION, help).or(absent("any"));
    table(vec![
        Field::new("name", Kind::Text, "For `replay` and `explain`")
            .assumed()
            .or(absent("`trigger 1` and so on")),
        Field::new("on", Kind::choice(&["hit", "crit", "kill"]), "What the unfumbled blow must be")
            .or(word("hit")),
        Field::new(
            "with",
            Kind::Text,
            "Which attacks: `weapon`, `spell`, `main_hand`, `off_hand` or a skill's name",
        )
        .assumed()
        .or(absent("all")),
        Field::new("target_has", ailments, "A condition that the target had before the blow")
            .or(absent("any")),
        share("energy_below", "The attacker's energy is under this part of its maximum"),
        share("health_below", "The attacker's health is under this part of its maximum").assumed(),
        share("durability_above", "The weapon's durability is over this"),
        figure("chance", PERCENT, 100.0, "Chance that it fires when all that holds").assumed(),
        effects(PERCENT, Assumed, "Added to the blow's chance to inflict it"),
        Field::new("buff", Kind::Text, "One of `buffs`, which the attacker gains")
            .assumed()
            .or(absent("none")),
        figure("restores_energy", ENERGY, 0.0, "Energy that the attacker regains").assumed(),
    ])
}

fn tactics() -> Vec<Field> {
    let tactic = |name, help, figures: Vec<Field>| {
        let count = figure("count", COUNT, 0.0, "How many it starts with");
        let fields = [count].into_iter().chain(figures).map(Field::assumed).collect();
        let kind = Kind::Table { fields, shorthand: Some("count".into()) };
        Field::new(name, kind, help).or(FieldDefault::Empty).assumed()
    };
    let restores = |amount: f64| figure("restores", AMOUNT, amount, "Health that one restores");
    let below = Field::new("below", PORTION, "Taken when health is under this part of its maximum");
    let tiles = Field::new("tiles", TILES, "Tiles that one step covers");
    vec![
        tactic("bandages", "Each ends a bleeding", vec![restores(0.0)]),
        tactic("medicines", "Each restores health", vec![restores(20.0), below.or(30.0)]),
        tactic("steps_away", "Each leaves an adjacent enemy", vec![tiles.or(1.0)]),
    ]
}
