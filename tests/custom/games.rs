//! The shipped games. Each is written again here, from its description, as exact chances.

use fightlab::MatchupResult;

use crate::chain::{Blows, Chain, State};
use crate::support::play_file;

/// Every hero against every monster, in the order of the file.
fn matchups<T: Copy>(game: &str, heroes: [T; 2], monsters: [T; 2]) -> Vec<([T; 2], MatchupResult)> {
    let results = play_file(&format!("scenarios/custom/{game}.toml"), &["fights=400k"]);
    assert_eq!(results.len(), 4);
    heroes
        .into_iter()
        .flat_map(|hero| monsters.map(|monster| [hero, monster]))
        .zip(results)
        .collect()
}

/// The chance of each sum, from 0.
fn dice(count: usize, sides: usize) -> Vec<f64> {
    (0..count).fold(vec![1.0], |sums, _| {
        let ways =
            |sum: usize| (1..=sides.min(sum)).filter_map(|face| sums.get(sum - face)).sum::<f64>();
        (0..sums.len() + sides).map(|sum| ways(sum) / sides as f64).collect()
    })
}

#[test]
fn the_d20_duel() {
    // Health, armour class, bonus to hit, bonus to damage, initiative, dice, sides, attacks, rolls to hit.
    let heroes = [[44, 18, 7, 4, 1, 1, 8, 2, 1], [44, 14, 7, 4, 1, 1, 12, 2, 2]];
    let monsters = [[59, 13, 7, 5, 1, 2, 6, 2, 1], [68, 11, 6, 4, -1, 3, 8, 1, 1]];
    for (pair, result) in matchups("d20", heroes, monsters) {
        let blows = [0, 1].map(|side| {
            let [_, _, to_hit, bonus, _, count, sides, _, rolls]: [i32; 9] = pair[side];
            let at_least = |face: i32| 1.0 - (f64::from(face - 1) / 20.0).powi(rolls);
            let (lands, crit) = (at_least((pair[1 - side][1] - to_hit).clamp(2, 20)), at_least(20));
            let sized = |chance: f64, count: i32, is_critical| {
                (bonus..)
                    .zip(dice(count as usize, sides as usize))
                    .map(move |(size, share)| (chance * share, size, is_critical))
            };
            sized(lands - crit, count, false).chain(sized(crit, 2 * count, true)).collect::<Blows>()
        });
        let leads = (0..400)
            .filter(|rolls| rolls / 20 + pair[0][4] >= rolls % 20 + pair[1][4])
            .count() as f64
            / 400.0;
        let health = pair.map(|fighter| fighter[0]);
        let starts =
            [(State { health, extra: 0 }, leads), (State { health, extra: 1 }, 1.0 - leads)];
        let chain = Chain::solve(&starts, |chain| {
            for (side, leader) in [(0, 0), (1, 0), (1, 1), (0, 1)] {
                for _ in 0..pair[side][7] {
                    chain.attack(
                        side,
                        |state| (state.extra == leader).then_some(&blows[side]),
                        |extra| extra,
                    );
                }
            }
        });
        chain.assert_fits(&result, None);
    }
}

#[test]
fn the_action_rpg() {
    // Health, weapon, armour, dodge, crit, venom, enrage.
    let heroes =
        [[120.0, 24.0, 100.0, 0.0, 0.05, 0.0, 1.0], [90.0, 12.0, 25.0, 0.3, 0.25, 6.0, 1.0]];
    let monsters =
        [[95.0, 20.0, 200.0, 0.0, 0.05, 0.0, 1.0], [150.0, 22.0, 20.0, 0.0, 0.05, 0.0, 2.0]];
    for (pair, result) in matchups("arpg", heroes, monsters) {
        let blows = [0, 1].map(|side| {
            let ([_, weapon, _, _, crit, _, enrage], [_, _, armour, dodge, ..]): (
                [f64; 7],
                [f64; 7],
            ) = (pair[side], pair[1 - side]);
            [1.0, enrage].map(|rage| {
                let mut blows = Blows::new();
                for (chance, multiplier, is_critical) in
                    [(1.0 - crit, rage, false), (crit, rage * 1.5, true)]
                {
                    let middle = weapon * 100.0 / (100.0 + armour) * multiplier;
                    let below = |size: f64| ((size / middle - 0.8) / 0.4).clamp(0.0, 1.0);
                    let share =
                        |size: i32| below(f64::from(size) + 0.5) - below(f64::from(size) - 0.5);
                    let sizes = (0..99).filter(|&size| share(size) > 0.0);
                    blows.extend(
                        sizes.map(|size| ((1.0 - dodge) * chance * share(size), size, is_critical)),
                    );
                }
                blows
            })
        });
        let (health, venom) = (pair.map(|fighter| fighter[0] as i32), pair[0][5] as i32);
        let chain = Chain::solve(&[(State { health, extra: 0 }, 1.0)], |chain| {
            for side in [0, 1] {
                let by_rage = |state: State| {
                    Some(&blows[side][usize::from(10 * state.health[side] < 3 * health[side])])
                };
                chain.attack(side, by_rage, |left| if side == 0 && venom > 0 { 3 } else { left });
            }
            chain.step(|chain, mut state, reached| {
                if state.extra > 0 {
                    chain.counted[0] += reached * f64::from(venom.min(state.health[1]));
                    state.health[1] -= venom;
                    state.extra -= 1;
                }
                vec![(state, 1.0)]
            });
        });
        // Poison removes at most the monster's health, which bounds its spread by half of that.
        chain.assert_fits(&result, Some(("poison_damage", f64::from(health[1]) / 2.0)));
    }
}

#[test]
fn the_tactics_game() {
    // Health, attack, defence, speed less weight, skill, accuracy.
    let heroes = [[24, 12, 4, 15, 14, 80], [30, 16, 8, 6, 8, 70]];
    let monsters = [[32, 16, 9, 3, 6, 80], [26, 13, 3, 11, 10, 80]];
    for (pair, result) in matchups("tactics", heroes, monsters) {
        let blows = [0, 1].map(|side| {
            let ([_, attack, _, _, skill, accuracy], [_, _, defence, pace, ..]): (
                [i32; 6],
                [i32; 6],
            ) = (pair[side], pair[1 - side]);
            let shown = accuracy + 2 * skill - 2 * pace;
            let lands = (0..10_000).filter(|rolls| (rolls / 100 + rolls % 100) / 2 < shown).count()
                as f64
                / 1e4;
            let crit = f64::from(skill / 2) / 100.0;
            vec![
                (lands * (1.0 - crit), attack - defence, false),
                (lands * crit, 3 * (attack - defence), true),
            ]
        });
        let lead = pair[0][3] - pair[1][3];
        let faster = usize::from(lead < 0);
        let chain = Chain::solve(
            &[(State { health: pair.map(|fighter| fighter[0]), extra: 0 }, 1.0)],
            |chain| {
                for side in [faster, 1 - faster] {
                    chain.attack(side, |_| Some(&blows[side]), |extra| extra);
                }
                if lead.abs() >= 4 {
                    chain.step(|chain, state, reached| {
                        chain.counted[faster] += reached;
                        vec![(state, 1.0)]
                    });
                    chain.attack(faster, |_| Some(&blows[faster]), |extra| extra);
                }
            },
        );
        // There is one a round, but for the last.
        let spread = chain.spread_of_rounds() + 0.5;
        chain.assert_fits(&result, Some(("follow_ups", spread)));
    }
}
