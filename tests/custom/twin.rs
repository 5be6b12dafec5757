//! `data/skirmish.rules` in plain scalar Rust, for any line-up. It is an oracle, and the benchmarks' baseline.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

#[derive(Clone, Copy)]
pub struct Unit {
    health: i32,
    ac: i32,
    to_hit: i32,
    reflex: i32,
    /// The weapon is one die of this many sides.
    sides: i32,
    bonus: i32,
    spells: i32,
    picks_at_random: bool,
}

const GOBLIN: Unit = Unit {
    health: 7,
    ac: 15,
    to_hit: 4,
    reflex: 2,
    sides: 6,
    bonus: 2,
    spells: 0,
    picks_at_random: false,
};
const FIGHTER: Unit =
    Unit { health: 12, ac: 18, to_hit: 5, reflex: 1, sides: 8, bonus: 3, ..GOBLIN };
const CLERIC: Unit = Unit { health: 10, ac: 16, reflex: 0, spells: 2, ..GOBLIN };
const ARCHER: Unit = Unit { health: 9, ac: 14, to_hit: 6, reflex: 3, sides: 8, bonus: 3, ..GOBLIN };
const ORC: Unit =
    Unit { health: 15, ac: 13, to_hit: 5, sides: 12, picks_at_random: true, ..GOBLIN };
const SHAMAN: Unit = Unit { health: 9, ac: 12, spells: 1, picks_at_random: true, ..GOBLIN };

pub struct LineUp {
    /// The heroes come first.
    units: Vec<Unit>,
    heroes: usize,
}

#[derive(Default)]
pub struct Totals {
    pub wins: u64,
    pub rounds: u64,
    /// These are by side.
    pub heals: [u64; 2],
    pub attempts: [u64; 2],
    pub hits: [u64; 2],
    pub crits: [u64; 2],
    /// These are by fighter.
    pub survivals: Vec<u64>,
    pub damage_dealt: Vec<u64>,
}

impl LineUp {
    pub fn skirmish() -> Self {
        Self::of(&[(FIGHTER, 1), (CLERIC, 1)], &[(GOBLIN, 3)])
    }

    pub fn five_against_eight() -> Self {
        Self::of(&[(FIGHTER, 2), (CLERIC, 1), (ARCHER, 2)], &[(GOBLIN, 6), (ORC, 1), (SHAMAN, 1)])
    }

    /// Each side has `size` fighters, of three kinds.
    pub fn armies(size: usize) -> Self {
        let (fifth, rest) = (size / 5, size - 3 * (size / 5));
        let heroes = [(FIGHTER, rest), (CLERIC, fifth), (ARCHER, 2 * fifth)];
        Self::of(&heroes, &[(GOBLIN, fifth), (ORC, rest + fifth), (SHAMAN, fifth)])
    }

    fn of(heroes: &[(Unit, usize)], foes: &[(Unit, usize)]) -> Self {
        let units = heroes.iter().chain(foes).flat_map(|&(unit, count)| vec![unit; count]);
        Self { units: units.collect(), heroes: heroes.iter().map(|kind| kind.1).sum() }
    }

    pub fn to_toml(&self, rules: &str) -> String {
        let mut text = format!("rules = {{ file = 'skirmish.rules', text = '''{rules}''' }}\n");
        for (index, unit) in self.units.iter().enumerate() {
            let Unit { health, ac, to_hit, reflex, sides, bonus, spells, picks_at_random } = unit;
            let section = if index < self.heroes { "heroes" } else { "monsters" };
            text += &format!(
                "{section}.unit{index} = {{ health = {health}, ac = {ac}, to_hit = {to_hit}, reflex = {reflex}, \
                 weapon = 'd{sides}', bonus = {bonus}, spells = {spells}, picks_at_random = {picks_at_random} }}\n"
            );
        }
        let names = Vec::from_iter((0..self.units.len()).map(|index| format!("unit{index}")));
        let (heroes, foes) = names.split_at(self.heroes);
        text + &format!("[[matchups]]\nhero = {heroes:?}\nfoe = {foes:?}\n")
    }

    pub fn run(&self, seed: u64, fights: u64) -> Totals {
        let count = self.units.len();
        let mut twin = Twin {
            units: &self.units,
            sides: [0..self.heroes, self.heroes..count],
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            health: vec![0; count],
            spells: vec![0; count],
            standing: [0; 2],
            totals: Totals {
                survivals: vec![0; count],
                damage_dealt: vec![0; count],
                ..Totals::default()
            },
        };
        let mut order = Vec::with_capacity(count);
        (0..fights).for_each(|_| twin.fight(&mut order));
        twin.totals
    }
}

struct Twin<'a> {
    units: &'a [Unit],
    sides: [std::ops::Range<usize>; 2],
    rng: Xoshiro256PlusPlus,
    health: Vec<i32>,
    spells: Vec<i32>,
    standing: [usize; 2],
    totals: Totals,
}

impl Twin<'_> {
    fn die(&mut self, sides: i32) -> i32 {
        self.rng.random_range(1..=sides)
    }

    fn fight(&mut self, order: &mut Vec<(i32, usize)>) {
        let (units, heroes) = (self.units, self.sides[0].end);
        let of_monsters = self.die(20) + units[heroes].reflex;
        order.clear();
        for (who, unit) in units.iter().enumerate() {
            (self.health[who], self.spells[who]) = (unit.health, unit.spells);
            let initiative = if who < heroes { self.die(20) + unit.reflex } else { of_monsters };
            order.push((-initiative, who));
        }
        order.sort_unstable();
        self.standing = [heroes, units.len() - heroes];
        'fight: loop {
            self.totals.rounds += 1;
            for &(_, who) in order.iter() {
                let side = usize::from(who >= heroes);
                if self.health[who] > 0 && !self.heal(who, side) {
                    self.attack(who, side);
                    if self.standing[1 - side] == 0 {
                        break 'fight;
                    }
                }
            }
        }
        self.totals.wins += u64::from(self.standing[1] == 0);
        for (survivals, &health) in self.totals.survivals.iter_mut().zip(&self.health) {
            *survivals += u64::from(health > 0);
        }
    }

    fn standing_of(&self, side: usize) -> impl Iterator<Item = usize> {
        self.sides[side].clone().filter(|&who| self.health[who] > 0)
    }

    /// Gives whether the turn went on a heal.
    fn heal(&mut self, who: usize, side: usize) -> bool {
        if self.spells[who] == 0 {
            return false;
        }
        let wounded =
            self.standing_of(side).filter(|&it| 2 * self.health[it] <= self.units[it].health);
        let Some(patient) = wounded.min_by_key(|&it| self.health[it]) else { return false };
        let amount = self.die(8) + 3;
        self.health[patient] = (self.health[patient] + amount).min(self.units[patient].health);
        self.spells[who] -= 1;
        self.totals.heals[side] += 1;
        true
    }

    fn attack(&mut self, who: usize, side: usize) {
        let (unit, other) = (self.units[who], 1 - side);
        let foe = if unit.picks_at_random {
            let place = self.rng.random_range(0..self.standing[other]);
            self.standing_of(other).nth(place)
        } else {
            self.standing_of(other).min_by_key(|&it| self.health[it])
        };
        let (foe, die) = (foe.unwrap(), self.die(20));
        self.totals.attempts[side] += 1;
        if die == 1 || die < 20 && die + unit.to_hit < self.units[foe].ac {
            return;
        }
        let mut blow = self.die(unit.sides) + unit.bonus;
        if die == 20 {
            blow += self.die(unit.sides);
            self.totals.crits[side] += 1;
        }
        let removed = blow.min(self.health[foe]);
        self.health[foe] -= removed;
        self.standing[other] -= usize::from(self.health[foe] == 0);
        self.totals.hits[side] += 1;
        self.totals.damage_dealt[who] += removed as u64;
    }
}
