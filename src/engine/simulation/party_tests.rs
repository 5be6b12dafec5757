//! Sides of several, forced endings and set health, in fights whose results can be worked out by hand.

use fearless_simd::prelude::*;

use super::*;
use crate::engine::{
    Column, FightOutcome, Ints, MAX_HEALTH, MAX_MEMBERS, MemberTotal, Runner, Side, SimdLevel,
};

/// This leaves lanes empty in the last vector.
const FIGHTS: u64 = 1027;
const MOST: i32 = MAX_HEALTH as i32;

/// What happens to a fighter, or to the fight.
#[derive(Clone, Copy)]
enum Step {
    Hurt(usize, i32),
    Heal(usize, i32),
    SetHealth(usize, i32),
    Write(Column, i32),
}

/// Plays the steps of each round in every lane, and in the last round writes `at_the_bell`.
struct Script {
    layout: Layout,
    rounds: Vec<Vec<Step>>,
    at_the_bell: Option<Step>,
}

impl Fight for Script {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline(always)]
    fn round<S: Simd, O: Observer>(&self, wave: &mut Wave<'_, S>, _: &mut O) {
        let steps = self.rounds.get(wave.round() as usize - 1).into_iter().flatten().copied();
        for step in steps.chain(self.at_the_bell.filter(|_| wave.is_last_round())) {
            for at in wave.vectors() {
                let simd = wave.simd();
                let all = |value| Ints::<S>::splat(simd, value);
                match step {
                    Step::Hurt(who, by) => _ = self.layout.health_of(who).hurt(wave, at, all(by)),
                    Step::Heal(who, by) => _ = self.layout.health_of(who).heal(wave, at, all(by)),
                    Step::SetHealth(who, to) => {
                        let health = self.layout.health_of(who);
                        wave.note_set_health(health.side, at, [health.get(wave, at), all(to)]);
                        wave.set(health.column, at, all(to));
                    }
                    Step::Write(column, value) => wave.set(column, at, all(value)),
                }
            }
        }
    }
}

/// Gives the tally, and the record that every fight has.
fn play(layout: Layout, rounds: &[&[Step]], at_the_bell: Option<Step>) -> (Tally, FightRecord) {
    let script =
        Script { layout, rounds: rounds.iter().map(|it| it.to_vec()).collect(), at_the_bell };
    let settings = FightSettings { seed: 1, max_rounds: 3, damage_fights: FIGHTS };
    let runner = Runner::new(Some(1), SimdLevel::Auto, Default::default()).unwrap();
    let tally = runner.tally(&script, settings, 0..FIGHTS).unwrap();
    let record = runner.records(&script, settings, 0..FIGHTS).unwrap()[1025];
    assert_eq!(tally.fights(), FIGHTS);
    assert_eq!(tally.rounds_of(record.outcome), each(record.rounds));
    assert_eq!(tally.sides.each_ref().map(|side| side.damage), record.damage.map(each));
    (tally, record)
}

fn each(per_fight: u64) -> u128 {
    u128::from(per_fight) * u128::from(FIGHTS)
}

fn survivors(tally: &Tally) -> [Option<u128>; 2] {
    Side::BOTH.map(|side| tally.side(side).survivors)
}

#[test]
fn the_largest_sides_fight_until_the_last_of_one_falls() {
    let layout = Layout::new(&[MOST; MAX_MEMBERS], &[MOST; MAX_MEMBERS]);
    let first = Vec::from_iter((0..1).chain(32..63).map(|who| Step::Hurt(who, MOST)));
    let (tally, record) = play(layout, &[&first, &[Step::Hurt(63, MOST)]], None);
    let health = u64::from(MAX_HEALTH);
    assert_eq!((record.outcome, record.rounds), (FightOutcome::Win, 2));
    assert_eq!((record.hero_health, record.damage), (31 * health, [32 * health, health]));
    assert_eq!(tally.health_left_total, each(31 * health));
    assert_eq!(survivors(&tally), [Some(each(31)), Some(0)]);
    let stood = |position: usize| tally.sides[0].members[position][MemberTotal::Survivals as usize];
    assert_eq!([stood(0), stood(31)], [0, each(1)]);
}

#[test]
fn both_sides_down_is_a_loss_without_a_survivor() {
    let (tally, record) =
        play(Layout::new(&[5], &[7]), &[&[Step::Hurt(0, 9), Step::Hurt(1, 9)]], None);
    assert_eq!((record.outcome, survivors(&tally)), (FightOutcome::Loss, [Some(0); 2]));
    assert!(tally.sides[0].members.is_empty());
}

#[test]
fn a_forced_ending_overrules_the_healths() {
    for (outcome, blow) in
        [(FightOutcome::Win, 5), (FightOutcome::Loss, 1), (FightOutcome::Draw, 1)]
    {
        let mut layout = Layout::new(&[5], &[7]);
        let ending = Step::Write(layout.allow_endings(), outcome.code());
        let (tally, record) = play(layout, &[&[], &[Step::Hurt(0, blow), ending]], None);
        assert_eq!((record.outcome, record.rounds), (outcome, 2));
        assert_eq!(tally.health_left.bins().map(|bin| bin.count).sum::<u64>(), tally.wins());
        assert_eq!(tally.health_left_total, 0);
    }
}

#[test]
fn the_last_round_can_turn_a_timeout_into_an_ending() {
    for outcome in FightOutcome::ALL {
        let mut layout = Layout::new(&[5, 5], &[7]);
        let ending = Step::Write(layout.allow_endings(), outcome.code());
        let (_, record) = play(layout, &[], Some(ending));
        assert_eq!((record.outcome, record.rounds), (outcome, 3));
    }
}

#[test]
fn set_health_is_no_damage_and_a_revival_is_regained() {
    use Step::*;
    let mut layout = Layout::new(&[10, 10], &[MOST]);
    let maximum = layout.vary_maximum(0, 24);
    layout.allow_setting_health(Side::Foe);
    let start = [
        Write(maximum, 20),
        SetHealth(0, 20),
        SetHealth(2, 1),
        SetHealth(2, MOST),
        SetHealth(2, 6),
    ];
    let (tally, record) =
        play(layout, &[&start, &[Hurt(0, 3), Hurt(1, 99)], &[Heal(1, 4), Hurt(2, 99)]], None);
    assert_eq!((record.outcome, record.damage), (FightOutcome::Win, [6, 13]));
    assert_eq!((record.hero_health, record.hero_full_health), (21, 30));
    assert_eq!((tally.full_health, tally.full_health_shortfall), (34, each(4)));
    assert_eq!(tally.sides[0].members[0][MemberTotal::FullHealth as usize], each(20));
}
