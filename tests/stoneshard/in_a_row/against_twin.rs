//! The kernel agrees with the twin on random courses, with recovery, rest and death.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use toml::Table;

use crate::judge::{expect_own_metrics, figures, whole};
use crate::random_matchups::{certain_matchup, random_matchup};
use crate::sheet::Sheet;
use crate::support::attempts::{
    Attempt, AttemptSample, Course, Party, assert_one_stage_is_plain, balanced,
};
use crate::support::{Figures, Sample, assert_agreement, assert_same_on_any_machine, metric, play};
use crate::twin::{All, Kept, Twin};

const ATTEMPTS: u64 = 3000;

/// The hero of a random matchup on a course through that matchup's foes, and through the monster `b` alone.
#[derive(Clone)]
struct Grind {
    scenario: Table,
    sheet: Sheet,
    course: Course,
}

struct Hero {
    twins: [Twin<All>; 2],
    turn_ms: u64,
    kept: Kept,
    /// These add up the turns to full health and to full energy over an attempt's won fights.
    rest_turns: [u64; 2],
}

impl Party for Hero {
    fn start_afresh(&mut self) {
        self.kept = self.twins[0].fresh_hero();
    }

    fn fight(&mut self, line_up: usize, on_blow: &mut dyn FnMut(usize, u64)) -> Figures {
        let fight =
            self.twins[line_up].fight_from(&mut self.kept, |side, blow| on_blow(side, blow as u64));
        self.rest_turns = [0, 1].map(|pool| self.rest_turns[pool] + fight.rest_turns[pool]);
        figures(&fight)
    }

    fn for_each_hero(&mut self, visit: &mut dyn FnMut(&mut u64, u64)) {
        let mut health = self.kept.levels[0] as u64;
        visit(&mut health, self.twins[0].fresh_hero().levels[0] as u64);
        self.kept.levels[0] = health as i64;
    }

    fn recover(&mut self, milliseconds: u64) {
        self.twins[0].walk(&mut self.kept, milliseconds / self.turn_ms);
    }

    fn rest(&mut self) -> u64 {
        self.twins[0].rest(&mut self.kept) * self.turn_ms
    }
}

impl Grind {
    fn new(matchup: &str, seed: u64) -> Self {
        let (rng, mut sheet) =
            (&mut Xoshiro256PlusPlus::seed_from_u64(!seed), Sheet::read(matchup));
        let turn_ms = *[250, 1000, 1000, 1500].choose(rng).unwrap();
        let mut course = Course::random(2, Some(turn_ms), rng);
        if Twin::new(&sheet, 0, All).can_rest()[0] && rng.random_bool(0.8) {
            course.rest_per_second = None;
        }
        sheet.max_rounds = if seed % 8 == 7 { sheet.max_rounds } else { 40 };
        Self { scenario: matchup.parse().unwrap(), sheet, course }
    }

    fn random(seed: u64) -> Self {
        let grind = Self::new(&random_matchup(seed), seed);
        grind.scaled(balanced(|factor| grind.scaled(factor).sample(60, 0).1 > 30))
    }

    fn scaled(&self, factor: f64) -> Self {
        let mut grind = self.clone();
        let health = &mut grind.sheet.heroes.get_mut("hero").unwrap().health;
        *health = (*health as f64 * factor).ceil() as i64;
        grind
    }

    fn turn_ms(&self) -> u64 {
        self.course.round_milliseconds.unwrap()
    }

    fn to_toml(&self, attempts: u64) -> String {
        let (mut scenario, matchup) = (self.scenario.clone(), &self.sheet.matchups[0]);
        scenario.remove("matchups");
        scenario["max_rounds"] = self.sheet.max_rounds.into();
        scenario["heroes"]["hero"]["health"] = self.sheet.heroes["hero"].health.into();
        let constants = scenario["constants"].as_table_mut().unwrap();
        if self.turn_ms() != 1000 {
            constants.insert("round_seconds".into(), (self.turn_ms() as f64 / 1000.0).into());
        }
        let (pack, course) =
            (matchup.foe.as_ref().unwrap(), self.course.to_toml("hero", &["pack", "b"]));
        let text = format!(
            "{scenario}\n[parties.pack]\nmembers = {pack:?}\n{course}distance = {}",
            matchup.distance
        );
        whole(&text, attempts)
    }

    fn hero(&self, seed: u64) -> Hero {
        let mut alone = self.sheet.clone();
        alone.matchups[0].foe = Some(vec!["b".into()]);
        let twins = [Twin::new(&self.sheet, 3 * seed, All), Twin::new(&alone, 3 * seed + 1, All)];
        Hero { twins, turn_ms: self.turn_ms(), kept: Kept::default(), rest_turns: [0; 2] }
    }

    /// Gives the twin's attempts, and how many of them were won.
    fn sample(&self, attempts: u64, seed: u64) -> (Sample, u64) {
        let (mut hero, mut picks) =
            (self.hero(seed), Xoshiro256PlusPlus::seed_from_u64(3 * seed + 2));
        let (can_rest, mut wins) = (hero.twins[0].can_rest(), 0);
        let mut all = AttemptSample::new(self.sheet.heroes["hero"].health as u64, &self.course);
        expect_own_metrics(&mut all.sample, &self.sheet, can_rest);
        for _ in 0..attempts {
            hero.rest_turns = [0; 2];
            let attempt = self
                .course
                .play(&mut hero, &mut picks, &mut |side, blow| all.sample.add_blow(side, blow));
            let rests = (0..2)
                .filter(|&pool| can_rest[pool])
                .map(|pool| (hero.rest_turns[pool], attempt.kills));
            all.add(&attempt, [(attempt.figures.deeds[1].damage, 1)].into_iter().chain(rests));
            wins += attempt.figures.wins();
        }
        (all.sample, wins)
    }
}

#[test]
fn random_courses_agree_on_every_metric() {
    assert_agreement(24, |seed| {
        let grind = Grind::random(seed);
        (grind.to_toml(ATTEMPTS), move |result: &_| {
            grind.sample(ATTEMPTS, seed).0.disagreements(result)
        })
    });
}

/// One turn of a meter moves no metric by five standard errors, but it moves these totals.
#[test]
fn without_luck_every_total_of_an_attempt_is_the_twins_to_the_point() {
    let mut rested = 0;
    for seed in 0..200 {
        let mut grind = Grind::new(&certain_matchup(seed), seed).scaled(3.0);
        if grind.course.rest_per_second.is_none() && grind.hero(0).twins[0].can_rest()[0] {
            grind.course.rest_below = 100;
        }
        for (stage, weights) in (seed..).zip(&mut grind.course.stages) {
            *weights = vec![stage as u32 % 2, 1 - stage as u32 % 2];
        }
        let (text, picks) = (grind.to_toml(1), &mut Xoshiro256PlusPlus::seed_from_u64(0));
        let Attempt { figures, kills, deaths, milliseconds, resting } =
            grind.course.play(&mut grind.hero(0), picks, &mut |_, _| ());
        let (result, rounds) = (play(&text), figures.rounds);
        let found = [
            ("rounds_mean", 1),
            ("kills_mean", 1),
            ("deaths_mean", 1),
            ("hero_damage_per_round", rounds),
            ("foe_damage_per_round", rounds),
            ("resting_share", milliseconds),
        ]
        .map(|(name, per)| (metric(&result, name) * per as f64).round() as u64);
        let [dealt, taken] = figures.deeds.map(|it| it.damage);
        assert_eq!(found, [rounds, kills, deaths, dealt, taken, resting], "{text}");
        rested += u32::from(resting > 0 && grind.course.rest_per_second.is_none());
    }
    assert!(rested >= 10, "only {rested} attempts have the game's own rest");
}

#[test]
fn threads_and_instruction_sets_change_no_attempt() {
    (0..3).for_each(|seed| assert_same_on_any_machine(&Grind::random(seed).to_toml(1100)));
}

#[test]
fn a_gauntlet_of_one_stage_is_the_plain_fight() {
    (0..8).for_each(|seed| assert_one_stage_is_plain(&whole(&random_matchup(seed), 500)));
}
