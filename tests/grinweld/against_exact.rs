//! The product against the exact solver, one mechanic at a time. Each test judges every metric and distribution.

use crate::fighters::SlotKind::{Drain, Heal, Spell, Weapon};
use crate::fighters::{Character, Constants, Duel, Gems, Monster, Slot, SlotKind};
use crate::judge::{assert_exact, disagreements_with_exact, play};
use crate::support::{FIGHTS, metric};

fn hero(slots: &[SlotKind]) -> Character {
    let slots = slots.iter().copied().map(Slot::from).collect();
    Character { vit: 14, str: 13, ntl: 11, dex: 13, wis: 14, slots, ..Character::default() }
}

/// A close, short duel of one weapon against one strike, small enough to solve with any mechanic.
fn plain(edit: impl FnOnce(&mut Character, &mut Monster, &mut Constants)) -> Duel {
    let mut monster = Monster { health: 11, power: 16, xp: 30.0, gold: 4.5, ..Monster::default() };
    monster.drops.insert("fang".into(), 0.2);
    let (mut hero, mut constants) = (hero(&[Weapon]), Constants::default());
    edit(&mut hero, &mut monster, &mut constants);
    Duel { constants, ..Duel::new(hero, monster) }
}

fn with_slots(slots: &[SlotKind]) -> Duel {
    plain(|it, _, _| *it = hero(slots))
}

fn with_gems(gems: Gems) -> Duel {
    plain(|it, _, _| *it = Character { gems, ..hero(&[Weapon, Spell]) })
}

#[test]
fn the_reference_fight() {
    let duel = Duel::reference();
    assert_eq!(disagreements_with_exact(&play(&duel, 1_000_000), &duel), [""; 0]);
}

#[test]
fn the_solution_of_a_nudged_duel_is_rejected() {
    let result = play(&with_slots(&[Weapon]), FIGHTS);
    let found = disagreements_with_exact(&result, &plain(|_, monster, _| monster.power += 1));
    for name in ["win_rate", "foe_damage_per_round", "FoeDamagePerHit", "HealthLeft"] {
        assert!(
            found.iter().any(|fault| fault.starts_with(name)),
            "{name} is not among {found:#?}"
        );
    }
}

#[test]
fn a_weapon() {
    assert_exact(&with_slots(&[Weapon]));
}

#[test]
fn a_spell() {
    assert_exact(&with_slots(&[Spell]));
}

#[test]
fn a_drain() {
    assert_exact(&with_slots(&[Drain]));
}

#[test]
fn a_heal_before_and_after_the_blow() {
    assert_exact(&with_slots(&[Heal, Weapon]));
    assert_exact(&with_slots(&[Weapon, Heal]));
}

#[test]
fn masteries_and_classes() {
    assert_exact(&plain(|hero, monster, _| {
        (hero.weapon_mastery, hero.spell_mastery, hero.armour_mastery) = (25.5, 40.0, 12.0);
        hero.slots = vec![
            Weapon.into(),
            Spell.into(),
            Slot { kind: Weapon, class: Some(1), mastery: Some(5.0) },
        ];
        (hero.wc, hero.sc, monster.ac, monster.wc) = (3, 2, 6, 4);
    }));
}

#[test]
fn shields() {
    assert_exact(&plain(|hero, monster, _| {
        (hero.shields, monster.spell_share, monster.wc) = (vec![17, 14], 0.5, 5)
    }));
}

#[test]
fn doublehit() {
    assert_exact(&plain(|it, _, _| *it = Character { doublehit: 45.0, ..hero(&[Weapon, Heal]) }));
}

#[test]
fn monster_speed() {
    assert_exact(&plain(|_, monster, _| monster.speed = Some(18)));
    assert_exact(&plain(|_, monster, constants| {
        (monster.speed, constants.monster.max_extra_strikes) = (Some(99), 2.5)
    }));
}

#[test]
fn monster_spells() {
    assert_exact(&plain(|_, monster, _| {
        (monster.spell_share, monster.sc, monster.wis) = (0.3, 2, Some(19))
    }));
}

#[test]
fn gems_that_change_the_odds() {
    assert_exact(&with_gems(Gems {
        dragonfang: 1,
        demonfang: 2,
        azurite: 7.5,
        jade: 20.0,
        ..Gems::default()
    }));
}

#[test]
fn bonus_damage() {
    assert_exact(&with_gems(Gems { bonus_damage: 3, ..Gems::default() }));
}

#[test]
fn lifesteal() {
    assert_exact(&with_gems(Gems { lifesteal: 0.5, ..Gems::default() }));
}

#[test]
fn steal() {
    assert_exact(&with_gems(Gems { steal: 6, ..Gems::default() }));
}

#[test]
fn a_character_foe_with_every_effect() {
    let gems = Gems { bonus_damage: 2, lifesteal: 0.3, steal: 7, ..Gems::default() };
    let hero = Character { vit: 8, gems: gems.clone(), ..hero(&[Weapon]) };
    let foe =
        Character { vit: 9, slots: vec![Heal.into(), Drain.into()], gems, ..Character::default() };
    assert_exact(&Duel { max_rounds: 6, ..Duel::new(hero, foe) });
}

#[test]
fn timeouts() {
    for max_rounds in [1, 3] {
        assert!(
            metric(&assert_exact(&Duel { max_rounds, ..with_slots(&[Weapon]) }), "timeout_rate")
                > 0.1
        );
    }
}

#[test]
fn a_hero_who_never_hits_never_wins() {
    let result = assert_exact(&plain(|hero, monster, _| (hero.dex, monster.dex) = (1, Some(55))));
    assert_eq!((metric(&result, "losses"), metric(&result, "foe_hit_rate")), (FIGHTS as f64, 1.0));
    for name in [
        "ttk_mean",
        "ttk_p50",
        "ttk_seconds_mean",
        "rounds_per_kill",
        "health_left_mean",
        "hero_crit_rate",
    ] {
        assert_eq!(result.metric(name), None, "{name}");
    }
}

#[test]
fn a_hero_who_is_never_hit_always_wins() {
    let result = assert_exact(&plain(|hero, monster, _| (hero.dex, monster.dex) = (55, Some(1))));
    for name in ["win_rate", "health_left_mean", "hero_hit_rate"] {
        assert_eq!(result.metric(name), Some(1.0), "{name}");
    }
}

#[test]
fn fighters_who_cannot_hit_each_other_time_out() {
    let duel = Duel { max_rounds: 3, ..plain(|_, _, constants| constants.hit.melee_base = 0.0) };
    let result = assert_exact(&duel);
    assert_eq!((metric(&result, "timeouts"), metric(&result, "rounds_mean")), (FIGHTS as f64, 3.0));
}

#[test]
fn a_hero_who_only_heals_tries_no_blow() {
    let result = assert_exact(&Duel { max_rounds: 6, ..with_slots(&[Heal]) });
    assert_eq!(
        (result.metric("hero_hit_rate"), result.metric("hero_damage_per_round")),
        (None, Some(0.0))
    );
}

#[test]
fn health_of_one() {
    assert_exact(&plain(|hero, monster, _| {
        (hero.vit, monster.health, monster.dex) = (1, 1, Some(13))
    }));
}

/// Hit, crit and doublehit may come from one random number, so their rare coincidences are worth a look of their own.
#[test]
fn a_win_that_needs_a_rare_hit_to_be_a_rare_crit() {
    let duel = plain(|hero, monster, constants| {
        (hero.str, hero.doublehit, monster.health, monster.dex) = (20, 10.0, 50, Some(13));
        constants.hit.melee_base = 11.0;
    });
    assert!(metric(&assert_exact(&Duel { max_rounds: 2, ..duel }), "wins") > 100.0);
}

/// A round's actions share a few random words. Were they linked, the count of blows landed would not be binomial.
#[test]
fn the_many_actions_of_one_round_are_independent() {
    for strikes in [3, 8, 30] {
        let duel = plain(|hero, monster, constants| {
            (hero.vit, hero.str, hero.slots) = (120, 1, vec![Weapon.into(); 4]);
            (hero.doublehit, hero.dex, monster.health, monster.power) = (50.0, 120, 120, 1);
            monster.speed = Some(120 * strikes);
            constants.monster.max_extra_strikes = 100.0;
        });
        assert_exact(&Duel { max_rounds: 1, ..duel });
    }
}
