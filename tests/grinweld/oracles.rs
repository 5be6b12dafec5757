//! The oracles against the known answer and each other, without the product.

use crate::exact::Exact;
use crate::fighters::{Character, Duel, Monster, SlotKind};
use crate::support::{FIGHTS, assert_share, same_number};
use crate::twin::Twin;

#[test]
fn the_solver_gives_the_reference_fights_known_answer() {
    let duel = Duel::reference();
    let metrics = Exact::solve(&duel).metrics(&duel);
    assert_eq!(
        format!("{:.7} {:.7}", metrics["win_rate"], metrics["rounds_mean"]),
        "0.7267803 8.2806902"
    );
}

#[test]
fn the_solvers_two_methods_give_the_same_answer() {
    let slots = vec![SlotKind::Weapon.into(), SlotKind::Spell.into()];
    let hero = Character { vit: 17, str: 9, doublehit: 30.0, slots, ..Character::default() };
    let monster = Monster {
        health: 13,
        power: 11,
        speed: Some(20),
        spell_share: 0.4,
        xp: 7.0,
        ..Monster::default()
    };
    for max_rounds in [3, 1000] {
        let duel = Duel { max_rounds, ..Duel::new(hero.clone(), monster.clone()) };
        let (quick, slow) =
            (Exact::solve(&duel).metrics(&duel), Exact::solve_slowly(&duel).metrics(&duel));
        assert!(quick.keys().eq(slow.keys()));
        for (name, &value) in &quick {
            assert!(same_number(value, slow[name]), "{name}: {value} or {}", slow[name]);
        }
    }
}

#[test]
fn the_benchmarks_baseline_plays_the_reference_fight() {
    let duel = Duel::reference();
    let (totals, exact) = (Twin::new(&duel, 1).run(FIGHTS), Exact::solve(&duel));
    let share = |count: u64| count as f64 / FIGHTS as f64;
    assert_share(share(totals.health_left.iter().sum()), FIGHTS, exact.win_rate());
    assert_eq!(totals.timeouts, 0);
    for (counts, chances) in [(&totals.wins, &exact.wins), (&totals.losses, &exact.losses)] {
        for (round, &count) in (0..).zip(counts) {
            assert_share(share(count), FIGHTS, chances.get(&round).copied().unwrap_or(0.0));
        }
    }
    for (deeds, expected) in totals.deeds.iter().zip(&exact.deeds) {
        assert_share(
            deeds.hits as f64 / deeds.swings as f64,
            deeds.swings,
            expected.hits / expected.swings,
        );
        assert_share(
            deeds.crits as f64 / deeds.hits as f64,
            deeds.hits,
            expected.crits / expected.hits,
        );
    }
}
