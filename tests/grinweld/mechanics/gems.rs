use fightlab::Distribution;

use super::{Setup, lost, won};
use crate::fighters::Slot;
use crate::fighters::SlotKind::{Drain, Heal, Spell, Weapon};
use crate::judge::play;

#[test]
fn dragonfang_and_demonfang_add_class_to_their_own_kind_of_slot() {
    let setup =
        || Setup::scripted().with(|it| (it.hero.gems.dragonfang, it.hero.gems.demonfang) = (1, 2));
    for (kind, blow) in [(Weapon, 120), (Spell, 144), (Drain, 144)] {
        assert_eq!(setup().slots(&[kind]).first_round()[0], blow);
    }
    let own_class = Slot { class: Some(2), ..Weapon.into() };
    assert_eq!(setup().with(|it| it.hero.slots = vec![own_class]).first_round()[0], 173);
}

#[test]
fn bonus_damage_comes_once_a_round_and_is_no_blow() {
    let setup = || Setup::scripted().slots(&[Weapon; 2]).with(|it| it.hero.gems.bonus_damage = 7);
    assert_eq!(setup().first_round()[0], 207);
    let blows = play(&setup().duel(1), 10).distribution(Distribution::HeroDamagePerHit);
    assert_eq!(blows.iter().map(|bin| bin.count).collect::<Vec<_>>(), [20]);
}

#[test]
fn bonus_damage_kills_after_the_monsters_turn_and_only_for_the_living() {
    let setup = || Setup::scripted().with(|it| it.hero.gems.bonus_damage = 5000);
    assert_eq!(setup().story(), won(1, 900, [1000, 100]));
    assert_eq!(setup().with(|it| it.hero.vit = 100).story(), lost(1, [100, 100]));
}

#[test]
fn no_effect_follows_a_round_without_a_landed_blow() {
    let setup =
        || Setup::scripted().with(|it| (it.hero.gems.bonus_damage, it.hero.gems.steal) = (50, 50));
    assert_eq!(
        setup().slots(&[Spell]).with(|it| it.constants.hit.spell_base = 0.0).story(),
        lost(10, [0, 1000])
    );
    assert_eq!(setup().slots(&[Heal]).with(|it| it.hero.ntl = 10).story(), lost(11, [0, 1100]));
}

#[test]
fn lifesteal_rounds_the_rounds_total_and_works_in_the_round_of_the_kill() {
    // A quarter of 202 is 50.5; the last round removes 96, for 24.
    let setup = Setup::scripted()
        .slots(&[Weapon; 2])
        .with(|it| (it.hero.str, it.hero.gems.lifesteal, it.monster.health) = (101, 0.25, 500));
    assert_eq!(setup.story(), won(3, 1000 - 200 + 51 + 51 + 24, [500, 200]));
}

#[test]
fn lifesteal_leaves_out_bonus_damage_and_raises_no_dead() {
    let setup = || {
        Setup::scripted()
            .with(|it| (it.hero.gems.lifesteal, it.hero.gems.bonus_damage) = (0.5, 900))
    };
    assert_eq!(setup().story(), won(1, 950, [1000, 100]));
    assert_eq!(setup().with(|it| it.hero.vit = 100).story(), lost(1, [100, 100]));
}

#[test]
fn lifesteal_and_a_drain_both_heal() {
    let setup = Setup::scripted()
        .slots(&[Drain])
        .with(|it| (it.hero.gems.lifesteal, it.monster.health) = (0.1, 200));
    assert_eq!(setup.story(), won(2, 1000 - 100 + 10 + 25 + 10, [200, 100]));
}

#[test]
fn steal_moves_power_to_str_and_ntl_until_one_point_is_left() {
    // The hero deals 100, 140, 180, 199, 199 and 182 of a last 199; the monster 100, 60, 20, 1 and 1.
    for kind in [Weapon, Spell] {
        let setup = Setup::scripted().slots(&[kind]).with(|it| it.hero.gems.steal = 40);
        assert_eq!(setup.story(), won(6, 818, [1000, 182]));
    }
    let setup = Setup::scripted().with(|it| (it.hero.gems.steal, it.monster.health) = (40, 5000));
    assert_eq!(super::story(&setup.duel(5)).removed, [818, 182]);
}

#[test]
fn stolen_ntl_strengthens_heals() {
    let setup = Setup::scripted()
        .slots(&[Heal, Weapon])
        .with(|it| (it.hero.gems.steal, it.monster.health, it.monster.power) = (40, 200, 600));
    assert_eq!(setup.story(), won(2, 540, [200, 600]));
}
