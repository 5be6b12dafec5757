//! The kernel agrees with the twin on random courses, with regeneration, rest and death.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use toml::Value;

use crate::judge::figures;
use crate::random_duels::close_duel;
use crate::support::attempts::{AttemptSample, Course, Party, assert_one_stage_is_plain, balanced};
use crate::support::{Figures, Sample, assert_agreement, assert_same_on_any_machine};
use crate::twin::duel::{Duel, Sheet};
use crate::twin::{Kept, Twin};

const ATTEMPTS: u64 = 4000;

/// One hero's course through a monster and a character.
struct Grind {
    duels: [Duel; 2],
    course: Course,
}

struct Hero {
    twins: [Twin; 2],
    kept: Kept,
}

impl Party for Hero {
    fn start_afresh(&mut self) {
        self.kept = self.twins[0].fresh_hero();
    }

    fn fight(&mut self, line_up: usize, on_blow: &mut dyn FnMut(usize, u64)) -> Figures {
        figures(
            &self.twins[line_up]
                .fight_from(&mut self.kept, |side, blow| on_blow(side, blow as u64)),
        )
    }

    fn for_each_hero(&mut self, visit: &mut dyn FnMut(&mut u64, u64)) {
        let mut health = self.kept.state.health as u64;
        visit(&mut health, self.twins[0].hero_health() as u64);
        self.kept.state.health = health as i64;
    }

    fn recover(&mut self, milliseconds: u64) {
        self.twins[0].wait(&mut self.kept, milliseconds as i64);
    }

    fn rest(&mut self) -> u64 {
        self.twins[0].rest(&mut self.kept) as u64
    }
}

impl Grind {
    /// The second foe is a frail one of the other kind. The hero's health is set to win about half of the attempts.
    fn random(seed: u64) -> Self {
        let first =
            close_duel(seed).with(if seed % 8 == 7 { "max_rounds = 8" } else { "max_rounds = 40" });
        let second =
            Duel { foe: close_duel(seed ^ 2).foe, ..first.clone() }.with("foe.health = 60");
        let (rng, round) =
            (&mut Xoshiro256PlusPlus::seed_from_u64(!seed), Sheet(&first.hero).whole("attack_ms"));
        let mut course = Course::random(2, Some(round as u64), rng);
        course.rest_per_second = course.rest_per_second.filter(|_| rng.random_bool(0.2));
        let health = Twin::new(&first, 0).hero_health() as f64;
        let scaled = |factor: f64| {
            let change = format!("hero.health = {}", (health * factor).ceil());
            Self { duels: [first.with(&change), second.with(&change)], course: course.clone() }
        };
        scaled(balanced(|factor| scaled(factor).sample(60, 0).1 > 30))
    }

    fn to_toml(&self, attempts: u64, seed: u64) -> String {
        let duel = self.duels[0].to_toml(attempts, seed);
        let (fighters, second) = (duel.split("matchups =").next().unwrap(), &self.duels[1].foe);
        let section = if Sheet(second).is_character() { "heroes" } else { "monsters" };
        let course = self.course.to_toml("hero", &["foe", "second"]);
        format!("{fighters}{section}.second = {}\n{course}", Value::Table(second.clone()))
    }

    /// Gives the twin's attempts, and how many of them were won.
    fn sample(&self, attempts: u64, seed: u64) -> (Sample, u64) {
        let twins = [0, 1].map(|it| Twin::new(&self.duels[it], 3 * seed + it as u64));
        let mut all = AttemptSample::new(twins[0].hero_health() as u64, &self.course);
        let mut hero = Hero { kept: twins[0].fresh_hero(), twins };
        let (mut picks, mut wins) = (Xoshiro256PlusPlus::seed_from_u64(3 * seed + 2), 0);
        for _ in 0..attempts {
            let attempt = self
                .course
                .play(&mut hero, &mut picks, &mut |side, blow| all.sample.add_blow(side, blow));
            all.add(&attempt, []);
            wins += attempt.figures.wins();
        }
        (all.sample, wins)
    }
}

#[test]
fn random_courses_agree_on_every_metric() {
    assert_agreement(32, |seed| {
        let grind = Grind::random(seed);
        (grind.to_toml(ATTEMPTS, seed), move |result: &_| {
            grind.sample(ATTEMPTS, seed).0.disagreements(result)
        })
    });
}

#[test]
fn threads_and_instruction_sets_change_no_attempt() {
    (0..4).for_each(|seed| assert_same_on_any_machine(&Grind::random(seed).to_toml(1100, seed)));
}

#[test]
fn a_gauntlet_of_one_stage_is_the_plain_fight() {
    (0..12).for_each(|seed| assert_one_stage_is_plain(&close_duel(seed).to_toml(500, seed)));
}
