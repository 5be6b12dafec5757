//! The kernel agrees with the twin on random courses, with rest, death and pay-outs.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use toml::Table;

use crate::fighters::{Duel, Foe};
use crate::judge::figures;
use crate::random_duels::random_duel;
use crate::support::attempts::{AttemptSample, Course, Length, Party};
use crate::support::{
    Figures, Outcome, Sample, assert_agreement, assert_same_on_any_machine, play,
};
use crate::twin::Twin;

const COURSES: u64 = 50;
const ATTEMPTS: u64 = 5000;
const FOES: [&str; 2] = ["first", "second"];
const PAID: [&str; 4] =
    ["xp_per_hour", "gold_per_hour", "mastery_gains_per_hour", "doublehit_gains_per_hour"];

/// One hero's course through two foes.
#[derive(Clone)]
struct Grind {
    duels: [Duel; 2],
    course: Course,
}

struct Hero<'a> {
    duels: &'a [Duel; 2],
    twins: [Twin; 2],
    items: &'a [String],
    rng: Xoshiro256PlusPlus,
    health: u64,
    /// This has hundredths of each of [`PAID`] and of each item.
    paid: Vec<u64>,
}

impl Party for Hero<'_> {
    fn start_afresh(&mut self) {
        self.health = self.duels[0].hero.vit.into();
    }

    fn fight(&mut self, line_up: usize, on_blow: &mut dyn FnMut(usize, u64)) -> Figures {
        let on_blow = |side, blow| on_blow(side, blow as u64);
        let fight = self.twins[line_up].fight_from(self.health as i64, on_blow);
        let (duel, figures) = (&self.duels[line_up], figures(&fight));
        self.health = figures.health_left;
        if let (Outcome::Win, Foe::Monster(monster)) = (figures.outcome, &duel.foe) {
            let gain = duel.constants.mastery.gain_chance;
            let gains = [gain, if fight.deeds[0].one_shots > 0 { 0.0 } else { gain }];
            let drops =
                self.items.iter().map(|item| monster.drops.get(item).copied().unwrap_or(0.0));
            let rolled =
                gains.into_iter().chain(drops).map(|it| f64::from(self.rng.random_bool(it)));
            for (paid, amount) in
                self.paid.iter_mut().zip([monster.xp, monster.gold].into_iter().chain(rolled))
            {
                *paid += (amount * 100.0).round() as u64;
            }
        }
        figures
    }

    fn for_each_hero(&mut self, visit: &mut dyn FnMut(&mut u64, u64)) {
        visit(&mut self.health, self.duels[0].hero.vit.into());
    }
}

impl Grind {
    /// The second foe is a frailer one, with other loot. Both are weakened until about half of the attempts are won.
    fn random(seed: u64) -> Self {
        let mut duels = [random_duel(seed), random_duel(seed)];
        match &mut duels[1].foe {
            Foe::Monster(monster) => {
                (monster.health, monster.xp) = (monster.health.div_ceil(4), 7.25);
                monster.drops = [("pelt".into(), 0.5), ("horn".into(), 0.02)].into();
            }
            Foe::Character(character) => character.vit = character.vit.div_ceil(4),
        }
        duels.iter_mut().for_each(|duel| duel.max_rounds = if seed % 8 == 7 { 6 } else { 40 });
        let round = (duels[0].constants.round_seconds * 1000.0).round() as u64;
        let course = Course::random(2, Some(round), &mut Xoshiro256PlusPlus::seed_from_u64(!seed));
        let (grind, mut doublings) = (Self { duels, course }, 0.0);
        for step in [2.0, 1.0, 0.5, 0.25] {
            doublings += if grind.scaled(doublings).sample(100, 0).1 > 50 { step } else { -step };
        }
        grind.scaled(doublings)
    }

    fn scaled(&self, doublings: f64) -> Self {
        let scale =
            |stat: &mut u32| *stat = (f64::from(*stat) * doublings.exp2()).clamp(1.0, 2e9) as u32;
        let mut grind = self.clone();
        for duel in &mut grind.duels {
            match &mut duel.foe {
                Foe::Monster(monster) => scale(&mut monster.power),
                Foe::Character(it) => [&mut it.str, &mut it.ntl].into_iter().for_each(scale),
            }
        }
        grind
    }

    fn to_toml(&self, attempts: u64, seed: u64) -> String {
        let tables =
            self.duels.each_ref().map(|it| it.to_toml(attempts, seed).parse::<Table>().unwrap());
        let section = if self.has_monsters() { "monsters" } else { "heroes" };
        let mut scenario = tables[0].clone();
        scenario.remove("matchups");
        let foes = scenario[section].as_table_mut().unwrap();
        foes.remove("foe");
        foes.extend(
            FOES.into_iter()
                .zip(&tables)
                .map(|(name, it)| (name.to_owned(), it[section]["foe"].clone())),
        );
        format!("{scenario}\n{}", self.course.to_toml("hero", &FOES))
    }

    fn has_monsters(&self) -> bool {
        matches!(self.duels[0].foe, Foe::Monster(_))
    }

    /// Gives the twin's attempts, and how many of them were won.
    fn sample(&self, attempts: u64, seed: u64) -> (Sample, u64) {
        let items = self.duels.iter().flat_map(|duel| match &duel.foe {
            Foe::Monster(monster) => Vec::from_iter(monster.drops.keys().cloned()),
            Foe::Character(_) => Vec::new(),
        });
        let items = &Vec::from_iter(BTreeSet::from_iter(items));
        let mut all = AttemptSample::new(self.duels[0].hero.vit.into(), &self.course);
        let drops = items.iter().map(|item| format!("drops_per_hour.{item}"));
        for name in PAID.map(String::from).into_iter().chain(drops) {
            if self.has_monsters() {
                all.sample.expect_ratio(&name, AttemptSample::PER_HOUR / 100.0);
            } else {
                all.sample.expect_empty(&name);
            }
        }
        let [rng, mut picks] = [2, 3].map(|it| Xoshiro256PlusPlus::seed_from_u64(4 * seed + it));
        let twins = [0, 1].map(|it| Twin::new(&self.duels[it], 4 * seed + it as u64));
        let mut hero = Hero { duels: &self.duels, twins, items, rng, health: 0, paid: Vec::new() };
        let mut wins = 0;
        for _ in 0..attempts {
            hero.paid = vec![0; PAID.len() + items.len()];
            let on_blow = &mut |side, blow| all.sample.add_blow(side, blow);
            let attempt = self.course.play(&mut hero, &mut picks, on_blow);
            all.add(&attempt, hero.paid.iter().map(|&paid| (paid, attempt.milliseconds)));
            wins += attempt.figures.wins();
        }
        (all.sample, wins)
    }
}

#[test]
fn random_courses_agree_on_every_metric() {
    assert_agreement(COURSES, |seed| {
        let grind = Grind::random(seed);
        let scenario = grind.to_toml(ATTEMPTS, seed);
        (scenario, move |result: &_| grind.sample(ATTEMPTS, seed).0.disagreements(result))
    });
}

#[test]
fn a_twin_with_another_heal_is_rejected() {
    let duels = [Duel::reference(), Duel::reference()];
    let course = Course {
        stages: vec![vec![1, 1]],
        length: Length::Times(3),
        seconds: 0,
        heal: 30,
        rest_below: 0,
        rest_per_second: None,
        on_death: None,
        round_milliseconds: Some(2000),
    };
    let mut grind = Grind { duels, course };
    let result = play(&grind.to_toml(ATTEMPTS, 1));
    grind.course.heal += 15;
    assert_ne!(grind.sample(ATTEMPTS, 1).0.disagreements(&result), [""; 0]);
}

#[test]
fn threads_and_instruction_sets_change_no_attempt() {
    (0..8).for_each(|seed| assert_same_on_any_machine(&Grind::random(seed).to_toml(1300, seed)));
}
