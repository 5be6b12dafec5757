//! The largest and smallest values that a scenario may hold.

use fightlab::Distribution;

use super::{Ending, MOST, Setup, Story, lost, story, won};
use crate::fighters::SlotKind::{Drain, Heal, Weapon};
use crate::judge::{play, sample};
use crate::support::FIGHTS;

const ALL: u64 = MOST as u64;

fn giants() -> Setup {
    Setup::scripted().with(|it| (it.hero.vit, it.monster.health) = (MOST, MOST))
}

/// The launch ranges and crits, with every blow landing.
fn rolling_giants() -> Setup {
    Setup::launch().with(|it| {
        (it.hero.vit, it.monster.health, it.constants.hit.melee_base) = (MOST, MOST, 101.0)
    })
}

#[test]
fn a_large_class_gap_is_a_certain_kill_or_a_scratch() {
    for gap in [500, 1_000_000] {
        assert_eq!(rolling_giants().with(|it| it.hero.wc = gap).story(), won(1, ALL, [ALL, 0]));
        let outclassed = rolling_giants().with(|it| (it.monster.ac, it.monster.wc) = (gap, gap));
        assert_eq!(outclassed.story(), lost(1, [1, ALL]));
        let armoured = rolling_giants().with(|it| (it.monster.ac, it.hero.ac) = (gap, gap));
        assert_eq!(
            armoured.story(),
            Story { ending: Ending::TimedOut, rounds: 1000, removed: [1000, 1000] }
        );
    }
}

#[test]
fn the_last_point_of_the_largest_health_counts() {
    let setup = giants().with(|it| (it.hero.str, it.monster.power) = (MOST - 1, MOST - 1));
    assert_eq!(setup.story(), won(2, 1, [ALL, ALL - 1]));
}

#[test]
fn health_and_crits_on_either_side_of_sixteen_bits_are_exact() {
    for health in [65_535, 65_536] {
        let setup = giants().with(|it| (it.monster.health, it.hero.str) = (health, 30_000));
        assert_eq!(setup.story(), won(3, ALL - 200, [health.into(), 200]));
    }
    for (roll, factor) in [(13_107, 5), (13_108, 5), (32_767, 2), (32_768, 2), (65_536, 1)] {
        let setup = giants().crits_by(factor.into()).with(|it| it.hero.str = roll);
        assert_eq!(setup.first_round()[0], u64::from(roll * factor));
    }
}

#[test]
fn a_blow_beyond_the_largest_health_saturates() {
    let setup = || giants().crits_by(1e6).with(|it| it.hero.str = MOST);
    assert_eq!(setup().story(), won(1, ALL, [ALL, 0]));
    let bins = play(&setup().duel(1), 10).distribution(Distribution::HeroDamagePerHit);
    assert!(matches!(bins[..], [bin] if (bin.low..=bin.high).contains(&ALL)), "{bins:?}");
}

#[test]
fn a_weakening_crit_applies_before_saturation() {
    // 2,880,000,000 halved.
    assert_eq!(
        giants().crits_by(0.5).with(|it| (it.hero.str, it.hero.wc) = (MOST, 2)).first_round()[0],
        1_440_000_000
    );
}

#[test]
fn huge_heals_stop_at_full_health() {
    let setup = || {
        giants().with(|it| {
            (it.hero.str, it.hero.ntl, it.monster.power) = (MOST / 2, MOST / 2, MOST / 4)
        })
    };
    let healed = won(2, ALL, [ALL, ALL / 4]);
    assert_eq!(setup().slots(&[Heal, Weapon]).with(|it| it.hero.sc = 500).story(), healed);
    assert_eq!(
        setup().slots(&[Drain]).with(|it| it.constants.drain.lifesteal = 10.0).story(),
        healed
    );
    assert_eq!(setup().with(|it| it.hero.gems.lifesteal = 10.0).story(), healed);
}

#[test]
fn a_fights_damage_may_outgrow_32_bits() {
    let setup =
        giants().slots(&[Heal]).with(|it| (it.hero.ntl, it.monster.power) = (MOST, MOST - 1));
    let duel = setup.duel(50);
    assert_eq!(story(&duel).removed, [0, 50 * (ALL - 1)]);
    let bins = play(&duel, 10).distribution(Distribution::FoeDamagePerFight);
    assert!(
        matches!(bins[..], [bin] if (bin.low..=bin.high).contains(&(50 * (ALL - 1)))),
        "{bins:?}"
    );
}

#[test]
fn stolen_points_may_take_a_stat_past_its_largest_value() {
    // At a quarter of STR: 500,000,000, then 999,999,999.75.
    let setup = giants().with(|Setup { hero, monster, constants }| {
        (hero.str, hero.gems.steal, monster.power) = (MOST, MOST, MOST);
        (constants.damage.melee_min_divisor, constants.damage.melee_max_divisor) = (4.0, 4.0);
    });
    assert_eq!(story(&setup.duel(2)).removed, [1_500_000_000, 500_000_001]);
}

#[test]
fn the_longest_fight_counts_every_blow() {
    let setup =
        giants().slots(&[Weapon; 4]).with(|it| (it.hero.str, it.hero.doublehit) = (3, 100.0));
    let duel = setup.crits_by(2.0).duel(100_000);
    assert_eq!(
        story(&duel),
        Story { ending: Ending::TimedOut, rounds: 100_000, removed: [4_800_000, 10_000_000] }
    );
    let result = play(&duel, 3);
    assert_eq!(
        (result.metric("hero_hit_rate"), result.metric("hero_crit_rate")),
        (Some(1.0), Some(1.0))
    );
}

#[test]
fn giants_whose_blows_sometimes_saturate_agree_with_the_twin() {
    let setup = rolling_giants().with(|it| {
        (it.hero.str, it.hero.wc, it.monster.power, it.monster.wc) = (MOST, 3, MOST, 4);
        it.hero.gems.lifesteal = 0.3;
    });
    let duel = setup.duel(20);
    assert_eq!(sample(&duel, FIGHTS, 1).disagreements(&play(&duel, FIGHTS)), [""; 0]);
}
