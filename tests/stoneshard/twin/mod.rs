//! Stoneshard in plain scalar Rust, one fight at a time: the tests' oracle and the benchmark's baseline.

mod between;
mod prepare;
mod rules;
mod strike;
mod turn;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

pub use self::between::Kept;
use self::prepare::{Actor, Constants, Stats, restored};
pub use self::prepare::{CONDITIONS, TYPES};
pub use self::rules::{All, Rule, Rules, Without};
use super::sheet::Sheet;

/// `percent` of an amount, with halves rounded up.
fn scaled(amount: i64, percent: f64) -> i64 {
    ((amount as f64 * percent * 0.01 + 0.500_001) as i64).max(0)
}

pub struct Twin<R> {
    actors: Vec<Actor>,
    constants: Constants,
    distance: i64,
    max_rounds: u32,
    /// For health and energy at rest: what a turn adds to the meter, and what a full meter restores.
    rest: [(f64, i64); 2],
    /// The same out of combat, without resting.
    walk: [(f64, i64); 2],
    states: Vec<State>,
    rng: Xoshiro256PlusPlus,
    rules: R,
}

/// A finished fight.
pub struct Fight {
    pub rounds: u32,
    pub won: bool,
    pub hero_health: i64,
    pub foes_alive: u64,
    /// What the foes have left, and their maximum.
    pub foe_health: [u64; 2],
    /// The hero's, then the foes'.
    pub deeds: [Deeds; 2],
    /// To full health and to full energy; 0 unless it was won.
    pub rest_turns: [u64; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Deeds {
    pub swings: u64,
    pub hits: u64,
    pub crits: u64,
    pub damage: u64,
}

/// Turns left, and the number of the turn in which they were last set.
#[derive(Clone, Copy, Default)]
struct Timer {
    left: i64,
    set_in: u64,
}

#[derive(Clone)]
struct State {
    health: i64,
    energy: i64,
    meter: f64,
    power_spent: i64,
    distance: i64,
    stats: Stats,
    conditions: [Timer; 4],
    bleeding_since: u64,
    cooldowns: Vec<Timer>,
    buffs: Vec<(i64, Timer)>,
    bandages: i64,
    medicines: i64,
    steps_away: i64,
}

/// One fight in progress.
struct Battle<'a, R, F> {
    actors: &'a [Actor],
    constants: &'a Constants,
    states: &'a mut [State],
    rng: &'a mut Xoshiro256PlusPlus,
    rules: R,
    /// Counts every fighter's turns.
    turn: u64,
    foes_alive: usize,
    deeds: [Deeds; 2],
    on_blow: F,
}

impl<R: Rules> Twin<R> {
    pub fn new(sheet: &Sheet, seed: u64, rules: R) -> Self {
        let fighters = sheet.fighters();
        let actors: Vec<Actor> =
            fighters.iter().map(|fighter| Actor::new(fighter, sheet)).collect();
        let (hero, multiplier) = (fighters[0], sheet.constant("rest", "multiplier", 2.0));
        let share = sheet.constant("restoration", "share", 5.0);
        Self {
            constants: Constants::new(sheet),
            distance: sheet.matchups[0].distance,
            max_rounds: sheet.max_rounds,
            rest: [
                (
                    hero.health_restoration * multiplier,
                    restored(hero.health, share * hero.healing_efficiency * multiplier / 100.0),
                ),
                (hero.energy_restoration * multiplier, restored(hero.energy, share)),
            ],
            walk: [
                (
                    hero.health_restoration,
                    restored(hero.health, share * hero.healing_efficiency / 100.0),
                ),
                (hero.energy_restoration, restored(hero.energy, share)),
            ],
            states: actors.iter().map(State::new).collect(),
            actors,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            rules,
        }
    }

    /// Whether resting restores health, and whether it restores energy.
    pub fn can_rest(&self) -> [bool; 2] {
        self.rest.map(|(per_turn, per_meter)| per_turn > 0.0 && per_meter > 0)
    }

    /// `on_blow` gets the side and the size of each landed blow.
    pub fn fight(&mut self, on_blow: impl FnMut(usize, i64)) -> Fight {
        self.reset();
        self.play(on_blow)
    }

    #[inline]
    fn reset(&mut self) {
        for (state, actor) in self.states.iter_mut().zip(&self.actors) {
            state.reset(actor, self.distance);
        }
    }

    #[inline]
    fn play(&mut self, on_blow: impl FnMut(usize, i64)) -> Fight {
        let mut battle = Battle {
            actors: &self.actors,
            constants: &self.constants,
            states: &mut self.states,
            rng: &mut self.rng,
            rules: self.rules,
            turn: 0,
            foes_alive: self.actors.len() - 1,
            deeds: Default::default(),
            on_blow,
        };
        let mut rounds = 0;
        while rounds < self.max_rounds && !battle.is_over() {
            rounds += 1;
            for fighter in 0..self.actors.len() {
                if battle.states[fighter].health > 0 && !battle.is_over() {
                    battle.take_turn(fighter);
                }
            }
        }
        let (foes_alive, deeds) = (battle.foes_alive as u64, battle.deeds);
        let (won, hero_health) = (foes_alive == 0, self.states[0].health);
        let hero = &self.actors[0];
        let missing = [hero.health - hero_health, hero.energy - self.states[0].energy];
        let mut rest_turns = [0; 2];
        for pool in (0..2).filter(|&pool| won && self.can_rest()[pool]) {
            let (per_turn, per_meter) = self.rest[pool];
            let meters = (missing[pool] + per_meter - 1) / per_meter;
            rest_turns[pool] = (meters as f64 * 100.0 / per_turn + 0.999_999) as u64;
        }
        let foes = self.states.iter().zip(&self.actors).skip(1);
        let foe_health = foes.fold([0; 2], |[left, full], (state, actor)| {
            [left + state.health as u64, full + actor.health as u64]
        });
        Fight { rounds, won, hero_health, foes_alive, foe_health, deeds, rest_turns }
    }
}

impl State {
    fn new(actor: &Actor) -> Self {
        Self {
            health: 0,
            energy: 0,
            meter: 0.0,
            power_spent: 0,
            distance: 0,
            stats: actor.stats,
            conditions: Default::default(),
            bleeding_since: 0,
            cooldowns: vec![Timer::default(); actor.skills.len()],
            buffs: vec![Default::default(); actor.buffs.len()],
            bandages: 0,
            medicines: 0,
            steps_away: 0,
        }
    }

    fn reset(&mut self, actor: &Actor, distance: i64) {
        (self.health, self.energy, self.meter) = (actor.health, actor.energy, 0.0);
        (self.power_spent, self.distance, self.conditions) = (0, distance, Default::default());
        self.bandages = actor.tactics.bandages.count;
        self.medicines = actor.tactics.medicines.count;
        self.steps_away = actor.tactics.steps_away.count;
        self.cooldowns.fill(Timer::default());
        for (buff, state) in actor.buffs.iter().zip(&mut self.buffs) {
            let timer = Timer { left: buff.turns.unwrap_or(0), set_in: 0 };
            *state = if buff.at_start { (buff.stacks, timer) } else { Default::default() };
        }
        if !actor.buffs.is_empty() {
            self.refresh_stats(actor);
        }
    }

    fn refresh_stats(&mut self, actor: &Actor) {
        self.stats = actor.stats;
        for (buff, &(stacks, _)) in actor.buffs.iter().zip(&self.buffs).filter(|(_, it)| it.0 > 0) {
            self.stats.add(&buff.stats, stacks);
        }
    }

    fn has(&self, condition: usize) -> bool {
        self.conditions[condition].left > 0
    }
}

impl Timer {
    /// Never shortens it.
    fn start(&mut self, turns: i64, now: u64) {
        if turns >= self.left {
            *self = Self { left: turns, set_in: now };
        }
    }

    /// Whether it has just run out.
    fn tick(&mut self, now: u64) -> bool {
        let runs = self.left > 0 && self.set_in != now;
        self.left -= i64::from(runs);
        runs && self.left == 0
    }
}
