use fearless_simd::prelude::*;

use super::*;
use crate::engine::{
    Chance, FightDice, FightOutcome, Ints, Key, MAX_FIGHTS, MAX_HEALTH, MaskExt, Runner,
    RuntimeError, Side, SimdLevel,
};

/// Each round the hero fells each of three huge foes on the toss of a coin, and dies one time in eight.
struct Coins(Layout);

impl Coins {
    fn new() -> Self {
        Self(Layout::new(&[1], &[MAX_HEALTH as i32; 3]))
    }
}

impl Fight for Coins {
    fn layout(&self) -> &Layout {
        &self.0
    }

    #[inline(always)]
    fn round<S: Simd, O: Observer>(&self, wave: &mut Wave<'_, S>, _: &mut O) {
        for at in wave.vectors() {
            let rolls = wave.draw(Key::new(&[0]), at).rolls();
            for (fighter, survives) in [0.875, 0.5, 0.5, 0.5].into_iter().enumerate() {
                let health: Ints<S> = wave.get(self.0.health(fighter), at);
                wave.set(
                    self.0.health(fighter),
                    at,
                    rolls[fighter].passes(Chance::new(survives)).keep(health),
                );
            }
        }
    }
}

const SETTINGS: FightSettings = FightSettings { seed: 7, max_rounds: 4, damage_fights: 1500 };

fn runner() -> Runner {
    Runner::new(Some(2), SimdLevel::Auto, Default::default()).unwrap()
}

#[test]
fn a_fight_is_lost_with_the_hero_and_else_won_with_the_last_foe() {
    let tally = runner().tally(&Coins::new(), SETTINGS, 0..400_000).unwrap();
    let all_fallen = |rounds: u64| (1.0 - 0.5_f64.powi(rounds as i32)).powi(3);
    assert_eq!((tally.endings.len(), tally.fights()), (4, 400_000));
    for (round, ended) in tally.by_round() {
        let alive_before = 0.875_f64.powi(round as i32 - 1);
        let win = alive_before * 0.875 * (all_fallen(round) - all_fallen(round - 1));
        let loss = alive_before * 0.125 * (1.0 - all_fallen(round - 1));
        for (count, chance) in [(ended.wins, win), (ended.losses, loss)] {
            let error = count as f64 / 4e5 - chance;
            assert!(error.abs() < 5.0 * (chance / 4e5).sqrt(), "round {round} is off by {error}");
        }
    }
}

#[test]
fn any_split_of_the_fights_gives_the_same_tally() {
    let whole = runner().tally(&Coins::new(), SETTINGS, 0..40_000).unwrap();
    let mut pieces = runner().tally(&Coins::new(), SETTINGS, 1777..40_000).unwrap();
    for range in [0..1, 1..1499, 1499..1777] {
        pieces.merge(&runner().tally(&Coins::new(), SETTINGS, range).unwrap());
    }
    assert_eq!(pieces, whole);
    assert_eq!(
        whole.side(Side::Hero).damage_per_fight.bins().map(|bin| bin.count).sum::<u64>(),
        1500
    );
}

#[test]
fn long_fights_that_wait_for_other_waves_end_as_they_do_alone() {
    let settings = FightSettings { max_rounds: 12, damage_fights: 9000, ..SETTINGS };
    let whole = runner().tally(&Coins::new(), settings, 0..16_000).unwrap();
    let one_wave = |first| runner().tally(&Coins::new(), settings, first..first + 1000).unwrap();
    let mut waves = one_wave(0);
    (1..16).for_each(|wave| waves.merge(&one_wave(wave * 1000)));
    assert_eq!(whole, waves);
    assert!(whole.timeouts > 0 && whole.endings.len() == 12);
}

#[test]
fn fights_past_32_bits_are_new_ones_and_replay_as_they_ran() {
    let outcomes = |first: u64| {
        let records = runner().records(&Coins::new(), SETTINGS, first..first + 100).unwrap();
        for record in &records {
            let replay =
                Coins::new().replay(SETTINGS, record.fight, &Control::default(), &mut |_| ());
            assert_eq!(replay.unwrap().record, *record);
        }
        records
            .iter()
            .map(|record| (record.outcome, record.rounds))
            .collect::<Vec<(FightOutcome, u64)>>()
    };
    assert_eq!(outcomes((1 << 32) - 50)[50..], outcomes(1 << 32)[..50]);
    assert_ne!(outcomes(1 << 32), outcomes(0));
    assert_ne!(outcomes(MAX_FIGHTS - 100), outcomes((MAX_FIGHTS - 100) % (1 << 32)));
}

#[test]
fn totals_outgrow_64_bits() {
    let few = runner().tally(&Coins::new(), SETTINGS, 0..1000).unwrap();
    let mut many = few.clone();
    (0..30).for_each(|_| many.merge(&many.clone()));
    assert_eq!(many.fights(), 1000 << 30);
    assert_eq!(many.side(Side::Hero).damage, few.side(Side::Hero).damage << 30);
    assert!(many.side(Side::Hero).damage > u64::MAX.into());
}

/// The hero falls if two keys give the same roll.
struct TwoKeys(Layout, FightDice);

impl Fight for TwoKeys {
    fn layout(&self) -> &Layout {
        &self.0
    }

    #[inline(always)]
    fn round<S: Simd, O: Observer>(&self, wave: &mut Wave<'_, S>, _: &mut O) {
        for at in wave.vectors() {
            let [first, second] = Key::apart_in_the_top_bit()
                .map(|key| self.1.draw(wave, key, at).rolls()[0].place());
            let health = wave.get(self.0.health(0), at);
            wave.set(self.0.health(0), at, (!first.simd_eq(second)).keep(health));
        }
    }
}

#[test]
fn no_fights_luck_gives_two_keys_the_same_roll() {
    let mut layout = Layout::new(&[1], &[1]);
    let dice = FightDice::new(&mut layout);
    assert_eq!(runner().tally(&TwoKeys(layout, dice), SETTINGS, 0..1000).unwrap().timeouts, 1000);
}

/// Nobody is ever hurt, and one round in 100,000 fails.
struct Brittle(Layout);

impl Fight for Brittle {
    fn layout(&self) -> &Layout {
        &self.0
    }

    #[inline(always)]
    fn round<S: Simd, O: Observer>(&self, wave: &mut Wave<'_, S>, _: &mut O) {
        for at in wave.vectors() {
            let breaks = wave.draw(Key::new(&[0]), at).rolls()[0].passes(Chance::new(1e-5));
            if (breaks & wave.get(self.0.health(0), at).simd_gt(0)).any_true() {
                let [problem, remedy, hero, foe] = Default::default();
                return wave.fail(RuntimeError { problem, remedy, hero, foe });
            }
        }
    }
}

#[test]
fn an_error_is_that_of_the_lowest_fight_and_ends_the_longest_run() {
    let brittle = Brittle(Layout::new(&[1], &[1]));
    let alone = |fight| brittle.replay(SETTINGS, fight, &Control::default(), &mut drop).err();
    let lowest = (0..).find_map(alone).unwrap();
    for threads in [1, 2, 7] {
        let runner = Runner::new(Some(threads), SimdLevel::Auto, Default::default()).unwrap();
        assert_eq!(runner.tally(&brittle, SETTINGS, 0..MAX_FIGHTS).unwrap_err(), lowest);
    }
}
