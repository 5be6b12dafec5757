//! Putting the product's fights of a duel before the oracles.

use fightlab::{Distribution, MatchupResult};

use crate::exact::Exact;
use crate::fighters::{Duel, Foe};
use crate::support::{self, Deeds, FIGHTS, Figures, Outcome, Sample, disagreements_with_chances};
use crate::twin::{Fight, Twin};

const PER_HOUR: [&str; 4] =
    ["doublehit_gains_per_hour", "mastery_gains_per_hour", "xp_per_hour", "gold_per_hour"];

#[track_caller]
pub fn play(duel: &Duel, fights: u64) -> MatchupResult {
    support::play(&duel.to_toml(fights, 1))
}

/// The twin's fights of a duel.
pub fn sample(duel: &Duel, fights: u64, seed: u64) -> Sample {
    let mut sample = Sample::new(duel.hero.vit.into());
    sample.expect_ratio("ttk_seconds_mean", duel.constants.round_seconds);
    match &duel.foe {
        Foe::Monster(monster) => {
            let rounds_per_hour = 3600.0 / duel.constants.round_seconds;
            let gain = duel.constants.mastery.gain_chance;
            for (name, per_kill) in PER_HOUR.into_iter().zip([gain, gain, monster.xp, monster.gold])
            {
                sample.expect_ratio(name, per_kill * rounds_per_hour);
            }
            for (name, chance) in &monster.drops {
                sample.expect_ratio(&format!("drops_per_hour.{name}"), chance * rounds_per_hour);
            }
        }
        Foe::Character(_) => PER_HOUR.iter().for_each(|name| sample.expect_empty(name)),
    }
    let mut twin = Twin::new(duel, seed);
    for _ in 0..fights {
        let fight = twin.fight(|side, blow| sample.add_blow(side, blow as u64));
        let figures = figures(&fight);
        let (wins, rounds) = (figures.wins(), figures.rounds);
        let own = [(rounds * wins, wins), (wins - fight.deeds[0].one_shots, rounds)];
        sample.add(&figures, own.into_iter().chain(std::iter::repeat((wins, rounds))));
    }
    sample
}

pub fn figures(fight: &Fight) -> Figures {
    Figures {
        outcome: Outcome::of(fight.health[0], fight.health[1] == 0),
        rounds: fight.rounds.into(),
        health_left: fight.health[0] as u64,
        foe_health: [fight.health[1] as u64, fight.foe_full_health as u64],
        survivors: fight.health.map(|health| u64::from(health > 0)),
        deeds: fight.deeds.map(|did| Deeds {
            attempts: did.swings,
            hits: did.hits,
            crits: did.crits,
            damage: did.damage,
        }),
    }
}

/// Where the product's `result` differs from the exact solution of `duel`.
pub fn disagreements_with_exact(result: &MatchupResult, duel: &Duel) -> Vec<String> {
    let exact = Exact::solve(duel);
    let fights = support::metric(result, "fights") as u64;
    let mut found = sample(duel, fights, 1).disagreements_with_exact(result, &exact.metrics(duel));
    let mut distributions = vec![
        (Distribution::RoundsOfWins, &exact.wins),
        (Distribution::RoundsOfLosses, &exact.losses),
        (Distribution::HealthLeft, &exact.health_left),
        (Distribution::HeroDamagePerHit, &exact.deeds[0].blows),
        (Distribution::FoeDamagePerHit, &exact.deeds[1].blows),
    ];
    if let Some([hero, foe]) = &exact.damage_per_fight {
        distributions.extend([
            (Distribution::HeroDamagePerFight, hero),
            (Distribution::FoeDamagePerFight, foe),
        ]);
    }
    for (which, chances) in distributions {
        found.extend(disagreements_with_chances(result, which, chances));
    }
    found
}

/// Plays a duel, and asserts that every metric and distribution fits the exact solution.
#[track_caller]
pub fn assert_exact(duel: &Duel) -> MatchupResult {
    let result = play(duel, FIGHTS);
    let found = disagreements_with_exact(&result, duel);
    assert!(found.is_empty(), "{}\n\n{}", found.join("\n"), duel.to_toml(FIGHTS, 1));
    result
}
