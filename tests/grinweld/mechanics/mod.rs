//! Each figure of the rules and each boundary of their readings, with the expected value worked out by hand.

mod character_foes;
mod classes;
mod crits;
mod damage;
mod extra_actions;
mod gems;
mod healing;
mod hitting;
mod limits;
mod rewards;

use crate::fighters::{Character, Constants, Duel, Monster, Slot, SlotKind};
use crate::judge::play;
use crate::support::{assert_share, metric};
use crate::twin::Twin;

const MOST: u32 = 2_000_000_000;

/// Enough to tell chances apart that differ by 1 in 100, twice over.
const TRIALS: u64 = 400_000;

/// A duel under construction.
struct Setup {
    hero: Character,
    monster: Monster,
    constants: Constants,
}

impl Setup {
    /// The launch constants, equal aim and equal classes. A blow of 100 STR, NTL or power kills nobody.
    fn launch() -> Self {
        let hero = Character { vit: 1_000_000, str: 100, ntl: 100, ..Character::default() };
        let monster = Monster {
            health: 1_000_000,
            power: 100,
            dex: Some(10),
            wis: Some(10),
            ..Monster::default()
        };
        Self { hero, monster, constants: Constants::default() }
    }

    /// No luck: every action lands, none crits, and its amount is the stat itself. Both sides have 1000 health.
    fn scripted() -> Self {
        Self::launch().with(
            |Self { hero, monster, constants: Constants { hit, damage, crit, heal, .. } }| {
                (hero.vit, monster.health) = (1000, 1000);
                (hit.melee_base, hit.spell_base, crit.threshold) = (1000.0, 1000.0, 1000.0);
                (damage.melee_min_divisor, damage.melee_max_divisor) = (1.0, 1.0);
                (damage.spell_min_divisor, damage.spell_max_divisor, heal.min_divisor) =
                    (1.0, 1.0, 1.0);
            },
        )
    }

    fn with(mut self, edit: impl FnOnce(&mut Self)) -> Self {
        edit(&mut self);
        self
    }

    fn slots(self, kinds: &[SlotKind]) -> Self {
        self.with(|it| it.hero.slots = kinds.iter().copied().map(Slot::from).collect())
    }

    /// Each of the hero's actions crits, by this factor.
    fn crits_by(self, factor: f64) -> Self {
        self.with(|it| {
            it.hero.gems.azurite = 10_000.0;
            (it.constants.crit.weapon_mult, it.constants.crit.spell_mult) = (factor, factor);
        })
    }

    fn duel(self, max_rounds: u32) -> Duel {
        Duel { constants: self.constants, max_rounds, ..Duel::new(self.hero, self.monster) }
    }

    /// Asserts the chance behind a metric that is a share of one trial a round.
    #[track_caller]
    fn assert_chance(self, name: &str, chance: f64) {
        assert_share(metric(&play(&self.duel(1), TRIALS), name), TRIALS, chance);
    }

    /// The health that the hero and the foe remove in the first round, when nobody is short of it.
    #[track_caller]
    fn first_round(self) -> [u64; 2] {
        story(&self.with(|it| (it.hero.vit, it.monster.health) = (MOST, MOST)).duel(1)).removed
    }

    #[track_caller]
    fn story(self) -> Story {
        story(&self.duel(1000))
    }
}

/// A fight that luck has no part in.
#[derive(Debug, PartialEq)]
struct Story {
    ending: Ending,
    rounds: u32,
    /// By the hero, then by the foe.
    removed: [u64; 2],
}

#[derive(Debug, PartialEq)]
enum Ending {
    WonWith(u64),
    Lost,
    TimedOut,
}

/// What the product makes of such a fight. The twin must make the same.
#[track_caller]
fn story(duel: &Duel) -> Story {
    // More than a vector holds, and no multiple of it.
    let result = play(duel, 37);
    let rounds = metric(&result, "rounds_mean");
    let whole = |value: f64| {
        assert!((value - value.round()).abs() < 1e-4, "the fights differ: {value} is a mean");
        value.round() as u64
    };
    let ending = match ["wins", "losses", "timeouts"].map(|name| metric(&result, name)) {
        [37.0, _, _] => {
            Ending::WonWith(whole(metric(&result, "health_left_mean") * f64::from(duel.hero.vit)))
        }
        [_, 37.0, _] => Ending::Lost,
        [_, _, 37.0] => Ending::TimedOut,
        counts => panic!("the fights differ: {counts:?}"),
    };
    let removed = ["hero_damage_per_round", "foe_damage_per_round"]
        .map(|name| whole(metric(&result, name) * rounds));
    let story = Story { ending, rounds: whole(rounds) as u32, removed };

    let fight = Twin::new(duel, 1).fight(|_, _| {});
    let ending = match fight.health {
        [left, 0] => Ending::WonWith(left as u64),
        [0, _] => Ending::Lost,
        _ => Ending::TimedOut,
    };
    let twins =
        Story { ending, rounds: fight.rounds, removed: fight.deeds.map(|deeds| deeds.damage) };
    assert_eq!(story, twins, "the product and the twin differ on\n{}", duel.to_toml(37, 1));
    story
}

fn won(rounds: u32, health_left: u64, removed: [u64; 2]) -> Story {
    Story { ending: Ending::WonWith(health_left), rounds, removed }
}

fn lost(rounds: u32, removed: [u64; 2]) -> Story {
    Story { ending: Ending::Lost, rounds, removed }
}
