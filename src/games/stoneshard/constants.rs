//! The figures of the rules: as a scenario may retune them, and as the formulas read them.

use super::fields::{AMOUNT, COUNT, PERCENT, PORTION, SIGNED_PERCENT, TURNS};
use super::terms::{Ailment, CritBonus, WEAPON_TYPES, optional};
use crate::engine::contract::Origin::Wiki;
use crate::engine::contract::{Field, Kind, Number, Record, Unit};
use crate::games::field_helpers::{absent, figure};

pub(super) fn constants() -> Vec<Field> {
    let turns = |default| figure("turns", TURNS, default, "How long it lasts");
    let dual = |name, default, help| figure(name, SIGNED_PERCENT, default, help).origin(Wiki);
    let fumble = vec![
        figure("damage", PERCENT, 50.0, "A fumbled weapon blow's physical damage"),
        figure("spell_energy", PERCENT, 50.0, "A fumbled spell's extra cost").assumed(),
        figure("spell_cooldown", COUNT, 1.0, "A fumbled spell's extra cooldown").assumed(),
    ];
    let dual_wield = vec![
        dual("main_hand", -25.0, "Added to the main hand's efficiency"),
        dual("off_hand", -50.0, "Added to the off hand's efficiency"),
        dual("fumble", 7.5, "Added to the fumble chance of both"),
    ];
    let block = vec![
        figure("other_damage", PORTION, 50.0, "What power is worth against nature and magic"),
        Field::new("pool", Kind::Flag, "Whether blocks use up power, as in a later patch")
            .or(false)
            .origin(Wiki),
        figure("recovery", PORTION, 100.0, "With `pool`: power regained as a turn starts")
            .assumed(),
    ];
    let cap = figure("cap", PORTION, 100.0, "The most that a type's and its group's add up to");
    let bleed = vec![
        figure("damage", AMOUNT, 3.0, "Health lost each turn").origin(Wiki),
        figure("health_share", PORTION, 1.0, "Maximum health lost besides").origin(Wiki),
        turns(5.0).assumed(),
    ];
    let immobilise = vec![
        turns(2.0).assumed(),
        figure("dodge", SIGNED_PERCENT, -25.0, "Added to its bearer's dodge").origin(Wiki),
    ];
    let stance = vec![
        figure("stacks_taken", Number::whole(0.0, 1e3), 1.0, "Stacks that it takes").assumed(),
        figure("turns_added", Number::whole(0.0, 50.0), 1.0, "Turns that it adds").assumed(),
    ];
    let share = figure("share", PORTION, 5.0, "The part of the maximum that a full meter restores");
    let factor = Number::real(0.0, 1e3);
    let multiplier = figure("multiplier", factor, 2.0, "Scales both restorations and healing");
    let seconds = Number::real(0.001, 3600.0).unit(Unit::Seconds);
    let round_seconds = Field::new("round_seconds", seconds, "How long a turn takes");
    vec![
        Field::group("fumble", "A fumbled attack", fumble),
        Field::group("crit_bonus", "What a crit adds, by type of weapon", crit_bonuses()),
        Field::group("dual_wield", "What two weapons change", dual_wield),
        Field::group("block", "Blocking", block),
        Field::group("resistance", "Resistance to damage", vec![cap.assumed()]),
        Field::group("bleed", "Bleeding", bleed),
        Field::group("stun", "Stun", vec![turns(1.0).origin(Wiki)]),
        Field::group("daze", "Daze", vec![turns(5.0).origin(Wiki)]),
        Field::group("immobilise", "Being immobilised", immobilise),
        Field::group("stance", "What a basic attack does to a stance", stance),
        Field::group("restoration", "Regaining energy and health", vec![share.origin(Wiki)]),
        Field::group("rest", "Rest mode", vec![multiplier.assumed()]),
        round_seconds.or(absent("1 for fights in a row; a single fight has no clock")).assumed(),
    ]
}

fn crit_bonuses() -> Vec<Field> {
    let bonuses = WEAPON_TYPES.iter().filter_map(|kind| {
        let (bonus, size) = kind.crit_bonus?;
        let help = match bonus {
            CritBonus::Chance(ailment) => format!("Added to a crit's {} chance", ailment.name()),
            CritBonus::Efficiency => "Added to crit efficiency".into(),
        };
        Some(Field::new(kind.name, PERCENT, &help).or(size).origin(Wiki))
    });
    bonuses.collect()
}

pub(super) struct StoneshardConstants {
    pub fumble_damage: f64,
    pub fumble_spell_energy: f64,
    pub fumble_spell_cooldown: i32,
    /// Added to each [`Hand`](super::stats::Hand)'s efficiency when both hold a weapon.
    pub dual_efficiency: [f64; 2],
    pub dual_fumble: f64,
    pub block_other_damage: f64,
    pub block_pool: bool,
    pub block_recovery: f64,
    pub resistance_cap: f64,
    pub bleed_damage: f64,
    pub bleed_health_share: f64,
    /// How long each [`Ailment`] lasts.
    pub turns: [f64; 4],
    pub immobilise_dodge: f64,
    pub stance_stacks_taken: i32,
    pub stance_turns_added: i32,
    pub restoration_share: f64,
    pub rest_multiplier: f64,
    pub round_seconds: Option<f64>,
}

impl StoneshardConstants {
    pub fn read(values: &Record) -> Self {
        let number = |path| values.number(path);
        Self {
            fumble_damage: number("fumble.damage"),
            fumble_spell_energy: number("fumble.spell_energy"),
            fumble_spell_cooldown: number("fumble.spell_cooldown") as i32,
            dual_efficiency: ["dual_wield.main_hand", "dual_wield.off_hand"].map(number),
            dual_fumble: number("dual_wield.fumble"),
            block_other_damage: number("block.other_damage"),
            block_pool: values.flag("block.pool"),
            block_recovery: number("block.recovery"),
            resistance_cap: number("resistance.cap"),
            bleed_damage: number("bleed.damage"),
            bleed_health_share: number("bleed.health_share"),
            turns: Ailment::ALL.map(|ailment| values.table(ailment.name()).number("turns")),
            immobilise_dodge: number("immobilise.dodge"),
            stance_stacks_taken: number("stance.stacks_taken") as i32,
            stance_turns_added: number("stance.turns_added") as i32,
            restoration_share: number("restoration.share"),
            rest_multiplier: number("rest.multiplier"),
            round_seconds: optional(values, "round_seconds"),
        }
    }

    /// The game has no clock, but fights in a row need one.
    pub fn turn_seconds(&self) -> f64 {
        self.round_seconds.unwrap_or(1.0)
    }
}
