use super::Setup;
use crate::fighters::Duel;
use crate::fighters::SlotKind::{Heal, Spell, Weapon};
use crate::judge::play;
use crate::support::{assert_metric, metric};

fn paying() -> Setup {
    Setup::scripted().with(|it| {
        (it.monster.xp, it.monster.gold) = (50.0, 2.5);
        it.monster.drops.insert("fang".into(), 0.25);
    })
}

#[test]
fn a_kill_every_twenty_seconds_pays_180_times_an_hour() {
    let result = play(&paying().duel(99), 100);
    for (name, expected) in [
        ("ttk_seconds_mean", 20.0),
        ("xp_per_hour", 9000.0),
        ("gold_per_hour", 450.0),
        ("drops_per_hour.fang", 45.0),
        ("mastery_gains_per_hour", 18.0),
        ("doublehit_gains_per_hour", 18.0),
    ] {
        assert_metric(&result, name, expected);
    }
}

#[test]
fn lost_fights_take_time_and_pay_nothing() {
    // Every fight lasts one round, and about half are won.
    let setup = paying().slots(&[Spell]).with(|it| {
        (it.hero.vit, it.monster.health, it.constants.hit.spell_base, it.constants.round_seconds) =
            (1, 1, 51.0, 3.0);
    });
    let result = play(&setup.duel(99), 1000);
    assert!((0.4..0.6).contains(&metric(&result, "win_rate")));
    assert_metric(&result, "xp_per_hour", metric(&result, "win_rate") * 50.0 * 1200.0);
}

#[test]
fn a_kill_by_the_first_blow_that_lands_trains_no_doublehit() {
    let one_shot = || paying().with(|it| it.monster.health = 100);
    let after_misses =
        one_shot().with(|it| (it.constants.hit.melee_base, it.hero.vit) = (30.0, 100_000));
    for setup in [one_shot(), after_misses, one_shot().slots(&[Heal, Weapon])] {
        let result = play(&setup.duel(999), 1000);
        assert!(metric(&result, "mastery_gains_per_hour") > 0.0);
        assert_eq!(metric(&result, "doublehit_gains_per_hour"), 0.0);
    }
}

#[test]
fn a_first_round_kill_by_a_second_blow_or_by_bonus_damage_does() {
    let setup = || paying().with(|it| it.monster.health = 101);
    for setup in [setup().slots(&[Weapon; 2]), setup().with(|it| it.hero.gems.bonus_damage = 1)] {
        assert_metric(&play(&setup.duel(1), 100), "doublehit_gains_per_hour", 180.0);
    }
}

#[test]
fn a_character_pays_nothing() {
    let duel = paying().duel(99);
    let result = play(&Duel { foe: duel.hero.clone().into(), ..duel }, 100);
    let hourly: Vec<_> = result.metrics().filter(|(name, _)| name.contains("_per_hour")).collect();
    assert!(hourly.len() == 4 && hourly.iter().all(|(_, value)| value.is_none()), "{hourly:?}");
}
