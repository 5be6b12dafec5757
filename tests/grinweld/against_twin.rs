//! The product agrees with the twin on random duels, and would not if either were a little wrong.

use rayon::prelude::*;

use crate::fighters::{Character, Constants, Duel, Foe, Gems, Monster, SlotKind};
use crate::judge::{play, sample};
use crate::random_duels::random_duel;
use crate::support::{FIGHTS, assert_agreement, assert_same_on_any_machine};

const DUELS: u64 = 64;

type Nudge = fn(&mut Duel);
type Uses<T> = (&'static str, fn(&T) -> bool);

/// Each must occur in a hero and in a character foe.
const OF_CHARACTERS: &[Uses<Character>] = &[
    ("a weapon", |it| has(it, SlotKind::Weapon)),
    ("a spell", |it| has(it, SlotKind::Spell)),
    ("a heal", |it| has(it, SlotKind::Heal)),
    ("a drain", |it| has(it, SlotKind::Drain)),
    ("one slot", |it| it.slots.len() == 1),
    ("four slots", |it| it.slots.len() == 4),
    ("a slot's class", |it| it.slots.iter().any(|slot| slot.class.is_some())),
    ("a slot's mastery", |it| it.slots.iter().any(|slot| slot.mastery.is_some())),
    ("weapon mastery", |it| it.weapon_mastery > 0.0 && has(it, SlotKind::Weapon)),
    ("spell mastery", |it| it.spell_mastery > 0.0 && has(it, SlotKind::Spell)),
    ("armour mastery", |it| it.armour_mastery >= 5.0),
    ("doublehit", |it| it.doublehit > 0.0),
    ("two shields", |it| it.shields.len() == 2),
    ("dragonfang", |it| it.gems.dragonfang > 0 && has(it, SlotKind::Weapon)),
    ("demonfang", |it| it.gems.demonfang > 0 && has(it, SlotKind::Spell)),
    ("azurite", |it| it.gems.azurite > 0.0),
    ("jade", |it| it.gems.jade > 0.0),
    ("bonus damage", |it| it.gems.bonus_damage > 0),
    ("lifesteal", |it| it.gems.lifesteal > 0.0),
    ("steal", |it| it.gems.steal > 0),
];

const OF_MONSTERS: &[Uses<Monster>] = &[
    ("default speed", |it| it.speed.is_none()),
    ("a chance of a second strike", |it| (1.1..1.9).contains(&pace(it))),
    ("default DEX and WIS", |it| it.dex.is_none()),
    ("mixed strikes", |it| it.spell_share > 0.0 && it.spell_share < 1.0),
    ("only spells", |it| it.spell_share == 1.0),
    ("gold and drops", |it| it.gold > 0.0 && !it.drops.is_empty()),
];

const OF_DUELS: &[Uses<Duel>] = &[
    ("default constants", |it| it.constants.round_seconds == Constants::default().round_seconds),
    ("whole crit steps", |it| it.constants.crit.whole_steps && it.hero.weapon_mastery > 0.0),
    ("heals without crits", |it| !it.constants.heal.can_crit && has(&it.hero, SlotKind::Heal)),
    ("monsters without crits", |it| {
        !it.constants.monster.can_crit && matches!(it.foe, Foe::Monster(_))
    }),
    (
        "three strikes",
        |it| matches!(&it.foe, Foe::Monster(foe) if pace(foe).min(1.0 + it.constants.monster.max_extra_strikes) > 2.1),
    ),
    ("a crit that weakens", |it| {
        it.constants.crit.weapon_mult.min(it.constants.crit.spell_mult) < 1.0
    }),
    ("early timeouts", |it| it.max_rounds < 6),
    ("health under 100", |it| it.hero.vit < 100),
    ("health beyond single precision", |it| it.hero.vit > 1 << 24),
];

fn has(character: &Character, kind: SlotKind) -> bool {
    character.slots.iter().any(|slot| slot.kind == kind)
}

fn pace(monster: &Monster) -> f64 {
    f64::from(monster.speed.unwrap_or(monster.health)) / f64::from(monster.health)
}

#[test]
fn random_duels_agree_on_every_metric() {
    assert_agreement(DUELS, |seed| {
        let duel = random_duel(seed);
        let scenario = duel.to_toml(FIGHTS, seed);
        (scenario, move |result: &_| sample(&duel, FIGHTS, seed).disagreements(result))
    });
}

#[test]
fn threads_and_instruction_sets_change_nothing() {
    (0..DUELS).for_each(|seed| assert_same_on_any_machine(&random_duel(seed).to_toml(1500, seed)));
}

#[test]
fn random_duels_cover_every_mechanic() {
    fn missing<T>(uses: &[Uses<T>], among: &[&T], place: &str) -> impl Iterator<Item = String> {
        let unused = uses.iter().filter(|(_, uses)| !among.iter().any(|it| uses(it)));
        unused.map(move |(name, _)| format!("no {place} has {name}"))
    }
    let duels: Vec<_> = (0..DUELS).map(random_duel).collect();
    let (mut monsters, mut characters) = (Vec::new(), Vec::new());
    for duel in &duels {
        match &duel.foe {
            Foe::Monster(monster) => monsters.push(monster),
            Foe::Character(character) => characters.push(character),
        }
    }
    let missing: Vec<_> =
        missing(OF_CHARACTERS, &Vec::from_iter(duels.iter().map(|duel| &duel.hero)), "hero")
            .chain(missing(OF_CHARACTERS, &characters, "character foe"))
            .chain(missing(OF_MONSTERS, &monsters, "monster"))
            .chain(missing(OF_DUELS, &Vec::from_iter(&duels), "duel"))
            .collect();
    assert!(missing.is_empty(), "{missing:#?}");
}

#[test]
fn a_twin_with_one_value_nudged_is_rejected() {
    let hero = Character {
        vit: 300,
        str: 200,
        ntl: 100,
        doublehit: 30.0,
        slots: vec![SlotKind::Weapon.into(), SlotKind::Heal.into()],
        gems: Gems { lifesteal: 0.2, steal: 10, ..Gems::default() },
        ..Character::default()
    };
    let monster = Monster {
        health: 200,
        power: 400,
        dex: Some(10),
        wis: Some(10),
        xp: 100.0,
        ..Monster::default()
    };
    let duel = Duel::new(hero, monster);
    let result = play(&duel, FIGHTS);
    let faults = |nudge: Nudge| {
        let mut duel = duel.clone();
        nudge(&mut duel);
        sample(&duel, FIGHTS, 1).disagreements(&result)
    };
    assert_eq!(faults(|_| {}), [""; 0]);

    let nudges: [(Nudge, &str); 7] = [
        (|duel| duel.hero.vit += 15, "win_rate"),
        (|duel| duel.hero.str += 5, "hero_damage_per_round"),
        (|duel| duel.hero.gems.lifesteal = 0.24, "health_left_mean"),
        (|duel| duel.hero.gems.azurite = 0.4, "hero_crit_rate"),
        (|duel| duel.constants.hit.melee_base += 1.0, "foe_hit_rate"),
        (|duel| duel.constants.crit.weapon_mult = 4.9, "HeroDamagePerHit"),
        (|duel| duel.constants.round_seconds = 2.05, "xp_per_hour"),
    ];
    nudges.into_par_iter().for_each(|(nudge, name)| {
        let found = faults(nudge);
        assert!(
            found.iter().any(|fault| fault.starts_with(name)),
            "{name} is not among {found:#?}"
        );
    });
}
