//! Fights in a row in plain scalar Rust, for any game's twin.
//!
//! A twin implements [`Party`]. A [`Course`] then plays its attempts, and [`AttemptSample`] records them for judging.

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;
use toml::{Table, Value};

use super::{Deeds, Figures, Outcome, Sample, play, same_number};

/// The hero's side of a twin, with all that it keeps from fight to fight.
pub trait Party {
    /// Puts all back as it is before a first fight.
    fn start_afresh(&mut self);

    /// Plays a fight against a line-up, with its pay-outs if it is won. `on_blow` is [`Sample::add_blow`].
    fn fight(&mut self, line_up: usize, on_blow: &mut dyn FnMut(usize, u64)) -> Figures;

    /// Visits each hero's health and its maximum.
    fn for_each_hero(&mut self, visit: &mut dyn FnMut(&mut u64, u64));

    /// Plays whatever the game has between two fights, and lets so many milliseconds pass.
    fn recover(&mut self, _milliseconds: u64) {}

    /// Rests by the game's own rules, and returns the milliseconds that it took.
    fn rest(&mut self) -> u64 {
        panic!("this game has no rest of its own")
    }
}

/// How long an attempt goes on.
#[derive(Clone, Copy, Debug)]
pub enum Length {
    /// The stages are begun so many times.
    Times(u64),
    /// No fight starts after so many seconds.
    Seconds(u64),
}

/// An attempt's stages and rules. Shares are whole percentages, so that all the arithmetic here is exact.
#[derive(Clone, Debug)]
pub struct Course {
    /// Each stage has a weight for each line-up.
    pub stages: Vec<Vec<u32>>,
    /// This is `in_a_row`.
    pub length: Length,
    /// This is `between.seconds`.
    pub seconds: u64,
    /// This is `between.heal`.
    pub heal: u64,
    /// This is `between.rest_below`.
    pub rest_below: u64,
    /// Without it, the game's own rest is played.
    pub rest_per_second: Option<u64>,
    /// These are the seconds that a death takes, if the attempt goes on after one.
    pub on_death: Option<u64>,
    /// It is `None` in a game without a clock.
    pub round_milliseconds: Option<u64>,
}

/// One attempt of a twin.
#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    /// These cover all its fights.
    pub figures: Figures,
    /// Its won fights.
    pub kills: u64,
    /// Its lost fights.
    pub deaths: u64,
    /// All its time.
    pub milliseconds: u64,
    /// The part of that time spent resting.
    pub resting: u64,
}

impl Course {
    /// A short course over some line-ups, with any of the rules that a game with or without a clock allows.
    pub fn random(
        line_ups: usize,
        round_milliseconds: Option<u64>,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Self {
        let stages = Vec::from_iter((0..rng.random_range(1..=3)).map(|_| {
            let mut weights = vec![0; line_ups];
            for _ in 0..rng.random_range(1..=2) {
                weights[rng.random_range(0..line_ups)] += rng.random_range(1..4);
            }
            weights
        }));
        let mut sometimes =
            |most: u64| if rng.random_bool(0.6) { rng.random_range(1..=most) } else { 0 };
        let mut timed = |most: u64| round_milliseconds.map_or(0, |_| sometimes(most));
        let (seconds, rest_below, death, limit) = (timed(20), timed(100), timed(30), timed(30));
        Self {
            stages,
            length: match round_milliseconds {
                Some(round) if limit > 10 => {
                    Length::Seconds((limit * round / 1000 + 2 * seconds).max(1))
                }
                _ => Length::Times(rng.random_range(1..=3)),
            },
            seconds,
            heal: rng.random_range(0..40),
            rest_below,
            rest_per_second: round_milliseconds.map(|_| rng.random_range(3..50)),
            on_death: rng.random_bool(0.5).then_some(death),
            round_milliseconds,
        }
    }

    /// A scenario's `[gauntlets.course]` and its one `[[matchups]]` entry, given the name of each line-up.
    pub fn to_toml(&self, hero: &str, line_ups: &[&str]) -> String {
        let stage = |weights: &Vec<u32>| {
            let choices =
                line_ups.iter().zip(weights).map(|(name, weight)| format!("{name} = {weight}"));
            format!("{{ one_of = {{ {} }} }}", Vec::from_iter(choices).join(", "))
        };
        let stages = Vec::from_iter(self.stages.iter().map(stage)).join(", ");
        let mut text = format!(
            "[gauntlets.course]\nstages = [{stages}]\n\n[[matchups]]\nhero = '{hero}'\nfoe = 'course'\n"
        );
        text += &match self.length {
            Length::Times(times) => format!("in_a_row.times = {times}\n"),
            Length::Seconds(seconds) => format!("in_a_row.minutes = {}\n", seconds as f64 / 60.0),
        };
        let Self { seconds, heal, rest_below, .. } = self;
        text += &format!("between.seconds = {seconds}\nbetween.heal = '{heal}%'\n");
        if *rest_below > 0 {
            text += &format!("between.rest_below = '{rest_below}%'\n");
            text.extend(
                self.rest_per_second.map(|rate| format!("between.rest_per_second = '{rate}%'\n")),
            );
        }
        text.extend(self.on_death.map(|seconds| format!("on_death.seconds = {seconds}\n")));
        text
    }

    /// Plays one attempt. `rng` only picks the line-ups.
    pub fn play(
        &self,
        party: &mut impl Party,
        rng: &mut Xoshiro256PlusPlus,
        on_blow: &mut dyn FnMut(usize, u64),
    ) -> Attempt {
        let deeds = [Deeds { attempts: 0, hits: 0, crits: 0, damage: 0 }; 2];
        let (outcome, foe_health, survivors) = (Outcome::Win, [0; 2], [0; 2]);
        let figures = Figures { outcome, rounds: 0, health_left: 0, foe_health, survivors, deeds };
        let mut attempt = Attempt { figures, kills: 0, deaths: 0, milliseconds: 0, resting: 0 };
        let (mut stage, mut times) = (0, 0);
        party.start_afresh();
        while self.has_more(times, &attempt) {
            let fight = party.fight(pick(&self.stages[stage], rng), on_blow);
            attempt.add(&fight, self.round_milliseconds.unwrap_or(0));
            let is_won = fight.outcome == Outcome::Win;
            stage = if is_won { (stage + 1) % self.stages.len() } else { 0 };
            times += u64::from(stage == 0);
            match (fight.outcome, self.on_death) {
                _ if !self.has_more(times, &attempt) => break,
                (Outcome::Win, _) => self.between(party, &mut attempt),
                (Outcome::Loss, Some(seconds)) => {
                    attempt.milliseconds += seconds * 1000;
                    party.start_afresh();
                }
                _ => break,
            }
        }
        let Figures { health_left, survivors, .. } = &mut attempt.figures;
        party.for_each_hero(&mut |health, _| {
            *health_left += *health;
            survivors[0] += u64::from(*health > 0);
        });
        attempt
    }

    fn has_more(&self, times: u64, attempt: &Attempt) -> bool {
        match self.length {
            Length::Times(most) => times < most,
            Length::Seconds(seconds) => attempt.milliseconds < seconds * 1000,
        }
    }

    fn between(&self, party: &mut impl Party, attempt: &mut Attempt) {
        party.recover(self.seconds * 1000);
        let (mut left, mut full) = (0, 0);
        party.for_each_hero(&mut |health, most| {
            if *health > 0 {
                *health = most.min(*health + (most * self.heal + 50) / 100);
                (left, full) = (left + *health, full + most);
            }
        });
        let mut rest = 0;
        match self.rest_per_second {
            _ if left * 100 >= full * self.rest_below => {}
            None => rest = party.rest(),
            Some(rate) => party.for_each_hero(&mut |health, most| {
                if *health > 0 {
                    rest = rest.max(((most - *health) * 200_000 + most * rate) / (2 * most * rate));
                    *health = most;
                }
            }),
        }
        attempt.resting += rest;
        attempt.milliseconds += self.seconds * 1000 + rest;
    }
}

impl Attempt {
    fn add(&mut self, fight: &Figures, round_milliseconds: u64) {
        let all = &mut self.figures;
        if fight.outcome != Outcome::Win {
            all.outcome = fight.outcome;
        }
        all.rounds += fight.rounds;
        all.survivors[1] = fight.survivors[1];
        // Only a fight that ends the attempt counts, and only if it is not won.
        all.foe_health = fight.foe_health.map(|health| health * (1 - fight.wins()));
        for (all, deeds) in all.deeds.iter_mut().zip(fight.deeds) {
            all.attempts += deeds.attempts;
            all.hits += deeds.hits;
            all.crits += deeds.crits;
            all.damage += deeds.damage;
        }
        self.kills += fight.wins();
        self.deaths += u64::from(fight.outcome == Outcome::Loss);
        self.milliseconds += fight.rounds * round_milliseconds;
    }
}

fn pick(weights: &[u32], rng: &mut Xoshiro256PlusPlus) -> usize {
    let (roll, mut so_far) = (rng.random_range(0..weights.iter().sum::<u32>()), 0);
    let reaches = |weight: &u32| {
        so_far += weight;
        roll < so_far
    };
    weights.iter().position(reaches).expect("the roll is below the sum")
}

/// A [`Sample`] that knows the metrics of attempts. Declare the game's own on [`Self::sample`].
pub struct AttemptSample {
    /// It has the common metrics and those of attempts.
    pub sample: Sample,
    has_clock: bool,
}

impl AttemptSample {
    /// The scale of a rate per hour whose denominator is [`Attempt::milliseconds`].
    pub const PER_HOUR: f64 = 3.6e6;

    /// No attempts yet, of a side with this maximum health.
    pub fn new(full_health: u64, course: &Course) -> Self {
        let (mut sample, has_clock) =
            (Sample::new(full_health), course.round_milliseconds.is_some());
        sample.expect_ratio("kills_mean", 1.0);
        sample.expect_ratio("deaths_mean", 1.0);
        for (name, scale) in [
            ("ttk_seconds_mean", 0.001),
            ("kills_per_hour", Self::PER_HOUR),
            ("deaths_per_hour", Self::PER_HOUR),
            ("resting_share", 1.0),
        ] {
            if has_clock { sample.expect_ratio(name, scale) } else { sample.expect_empty(name) }
        }
        Self { sample, has_clock }
    }

    /// Records an attempt, with the terms of the game's own ratios, as in [`Sample::add`].
    pub fn add(&mut self, attempt: &Attempt, own: impl IntoIterator<Item = (u64, u64)>) {
        let Attempt { figures, kills, deaths, milliseconds: time, resting } = *attempt;
        let timed = [
            (time * figures.wins(), figures.wins()),
            (kills, time),
            (deaths, time),
            (resting, time),
        ];
        let timed = timed.into_iter().filter(|_| self.has_clock);
        self.sample.add(&figures, [(kills, 1), (deaths, 1)].into_iter().chain(timed).chain(own));
    }
}

/// Finds the factor of a hero's health, from about a tenth to about ten, at which it begins to win most attempts.
pub fn balanced(wins_most: impl Fn(f64) -> bool) -> f64 {
    let halve = |doublings: f64, step: f64| {
        if wins_most(doublings.exp2()) { doublings - step } else { doublings + step }
    };
    [2.0, 1.0, 0.5, 0.25, 0.125].into_iter().fold(0.0, halve).exp2()
}

/// Asserts that a scenario's one matchup keeps every metric when its foe becomes the only stage of a gauntlet.
#[track_caller]
pub fn assert_one_stage_is_plain(text: &str) {
    let mut scenario: Table = text.parse().unwrap();
    let foe = std::mem::replace(&mut scenario["matchups"][0]["foe"], Value::from("one"));
    let (plain, gauntlet) =
        (play(text), play(&format!("gauntlets.one.stages = [{foe}]\n{scenario}")));
    for (name, value) in plain.metrics().filter_map(|(name, value)| Some((name, value?))) {
        let again = gauntlet.metric(name);
        assert!(
            again.is_some_and(|it| same_number(it, value)),
            "{name} is {again:?}, not {value}, in\n{text}"
        );
    }
}
