//! Grinweld in plain scalar Rust, one fight at a time: the tests' oracle and the benchmark's baseline.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::fighters::{Duel, SlotKind};
use super::odds::{self, Action, LARGEST_BLOW, Side, Turn, round};

const HEALTH_BINS: usize = 128;

pub struct Twin {
    sides: [Side; 2],
    max_rounds: u32,
    rng: Xoshiro256PlusPlus,
}

/// A finished fight. Each pair is the hero's, then the foe's.
pub struct Fight {
    pub rounds: u32,
    pub health: [i64; 2],
    pub foe_full_health: i64,
    pub deeds: [Deeds; 2],
}

/// What one side did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Deeds {
    pub swings: u64,
    pub hits: u64,
    pub crits: u64,
    /// Health removed from the other side.
    pub damage: u64,
    /// Kills by the first blow that landed.
    pub one_shots: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Totals {
    /// Indexed by the round in which the fight ended.
    pub wins: Vec<u64>,
    pub losses: Vec<u64>,
    pub timeouts: u64,
    /// The hero's health after a win, in bins of a power-of-two width.
    pub health_left: [u64; HEALTH_BINS],
    pub deeds: [Deeds; 2],
}

impl Twin {
    pub fn new(duel: &Duel, seed: u64) -> Self {
        Self {
            sides: odds::sides(duel),
            max_rounds: duel.max_rounds,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    /// Plays the next `fights` fights. This is what the benchmark times.
    pub fn run(&mut self, fights: u64) -> Totals {
        let by_round = vec![0; self.max_rounds as usize + 1];
        let mut totals = Totals {
            wins: by_round.clone(),
            losses: by_round,
            timeouts: 0,
            health_left: [0; HEALTH_BINS],
            deeds: Default::default(),
        };
        let bin_shift = (self.sides[0].health.ilog2() + 1).saturating_sub(HEALTH_BINS.ilog2());
        for _ in 0..fights {
            let fight = self.fight(|_, _| {});
            match fight.health {
                [left, 0] => {
                    totals.wins[fight.rounds as usize] += 1;
                    totals.health_left[(left >> bin_shift) as usize] += 1;
                }
                [0, _] => totals.losses[fight.rounds as usize] += 1,
                _ => totals.timeouts += 1,
            }
            for (total, deeds) in totals.deeds.iter_mut().zip(fight.deeds) {
                total.swings += deeds.swings;
                total.hits += deeds.hits;
                total.crits += deeds.crits;
                total.damage += deeds.damage;
                total.one_shots += deeds.one_shots;
            }
        }
        totals
    }

    /// Plays the next fight. `on_blow` gets each landed blow's dealer (0 is the hero) and its uncut size.
    #[inline]
    pub fn fight(&mut self, on_blow: impl FnMut(usize, i64)) -> Fight {
        self.fight_from(self.sides[0].health, on_blow)
    }

    /// Plays it with a hero who comes with this much health.
    #[inline]
    pub fn fight_from(&mut self, health: i64, mut on_blow: impl FnMut(usize, i64)) -> Fight {
        let rng = &mut self.rng;
        let [mut hero, mut foe] = self.sides.each_ref().map(Fighter::new);
        hero.health = health;
        let mut rounds = 0;
        while hero.health > 0 && foe.health > 0 && rounds < self.max_rounds {
            rounds += 1;
            let by_hero = hero.take_turn(&mut foe, rng, &mut |blow| on_blow(0, blow));
            let by_foe = if foe.health > 0 {
                foe.take_turn(&mut hero, rng, &mut |blow| on_blow(1, blow))
            } else {
                0
            };
            hero.end_round(&mut foe, by_hero);
            foe.end_round(&mut hero, by_foe);
        }
        let (health, foe_full_health) = ([hero.health, foe.health], self.sides[1].health);
        Fight { rounds, health, foe_full_health, deeds: [hero.deeds, foe.deeds] }
    }
}

struct Fighter<'a> {
    side: &'a Side,
    has_gem_effects: bool,
    health: i64,
    str: f64,
    ntl: f64,
    deeds: Deeds,
}

impl<'a> Fighter<'a> {
    fn new(side: &'a Side) -> Self {
        let has_gem_effects = side.has_gem_effects();
        Self {
            side,
            has_gem_effects,
            health: side.health,
            str: side.str,
            ntl: side.ntl,
            deeds: Deeds::default(),
        }
    }

    /// Returns the health removed, which is 0 only if no blow landed.
    #[inline(always)]
    fn take_turn(
        &mut self,
        target: &mut Self,
        rng: &mut Xoshiro256PlusPlus,
        on_blow: &mut impl FnMut(i64),
    ) -> u64 {
        let before = self.deeds.damage;
        match &self.side.turn {
            Turn::Slots { slots, doublehit } => {
                for slot in slots {
                    if target.health > 0 {
                        self.act(slot, target, rng, on_blow);
                    }
                }
                for slot in slots {
                    if target.health > 0 && happens(*doublehit, rng) {
                        self.act(slot, target, rng, on_blow);
                    }
                }
            }
            Turn::Strikes { melee, spell, spell_share, certain, one_more } => {
                for _ in 0..certain + u32::from(happens(*one_more, rng)) {
                    if target.health > 0 {
                        self.act(
                            if happens(*spell_share, rng) { spell } else { melee },
                            target,
                            rng,
                            on_blow,
                        );
                    }
                }
            }
        }
        self.deeds.damage - before
    }

    #[inline(always)]
    fn act(
        &mut self,
        action: &Action,
        target: &mut Self,
        rng: &mut Xoshiro256PlusPlus,
        on_blow: &mut impl FnMut(i64),
    ) {
        let is_blow = action.kind != SlotKind::Heal;
        self.deeds.swings += u64::from(is_blow);
        if !happens(action.hit, rng) {
            return;
        }
        let crit = happens(action.crit, rng);
        let stat = if action.kind == SlotKind::Weapon { self.str } else { self.ntl };
        let mut amount = round(stat * (action.low + action.span * rng.random::<f64>()));
        if crit {
            amount = round(amount as f64 * action.crit_mult);
        }
        if !is_blow {
            return self.heal(amount);
        }
        let blow = amount.clamp(1, LARGEST_BLOW);
        on_blow(blow);
        let removed = self.wound(target, blow);
        self.deeds.hits += 1;
        self.deeds.crits += u64::from(crit);
        self.deeds.one_shots += u64::from(target.health == 0 && self.deeds.hits == 1);
        if action.kind == SlotKind::Drain {
            self.heal(round(action.drain * removed as f64));
        }
    }

    #[inline(always)]
    fn end_round(&mut self, opponent: &mut Self, removed_by_slots: u64) {
        if !self.has_gem_effects || self.health == 0 || removed_by_slots == 0 {
            return;
        }
        self.wound(opponent, self.side.bonus_damage);
        self.heal(round(self.side.lifesteal * removed_by_slots as f64));
        for (own, theirs) in
            [(&mut self.str, &mut opponent.str), (&mut self.ntl, &mut opponent.ntl)]
        {
            let stolen = self.side.steal.min(*theirs - 1.0);
            *theirs -= stolen;
            *own += stolen;
        }
    }

    /// Returns the health removed.
    fn wound(&mut self, target: &mut Self, damage: i64) -> i64 {
        let removed = damage.min(target.health);
        target.health -= removed;
        self.deeds.damage += removed as u64;
        removed
    }

    fn heal(&mut self, amount: i64) {
        self.health += amount.min(self.side.health - self.health);
    }
}

/// What cannot happen costs no draw.
#[inline(always)]
fn happens(chance: f64, rng: &mut Xoshiro256PlusPlus) -> bool {
    chance > 0.0 && rng.random::<f64>() < chance
}
