//! Seeded random duels: short, mostly close, at every size of health, and with any mechanic or constant in play.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::fighters::{Character, Constants, Duel, Foe, Gems, Monster, Slot, SlotKind};
use crate::twin::Twin;

const LARGEST_STAT: f64 = 2e9;

pub fn random_duel(seed: u64) -> Duel {
    let mut maker = Maker(Xoshiro256PlusPlus::seed_from_u64(seed));
    // Small healths show rounding, and large ones overflow and lost precision.
    let digits = if maker.chance(0.7) { maker.real(1.3, 4.5) } else { maker.real(4.5, 9.2) };
    let size = 10_f64.powf(digits);
    let aim = if maker.chance(0.3) { size } else { 100.0 };
    let hero = maker.character(size, aim);
    let foe: Foe = if maker.chance(0.35) {
        maker.character(size, aim).into()
    } else {
        maker.monster(size, aim).into()
    };
    let mut duel = Duel::new(hero, foe);
    if maker.chance(0.5) {
        duel.constants = maker.constants();
    }
    duel.max_rounds = if maker.chance(0.2) { maker.0.random_range(2..6) } else { 20 };
    balanced(&duel, maker.real(0.15, 0.85))
}

/// Scales the foe's damage until a few of the twin's fights come near the win rate.
fn balanced(duel: &Duel, win_rate: f64) -> Duel {
    let scaled = |doublings: f64| {
        let mut duel = duel.clone();
        let scale = |stat: &mut u32| *stat = whole(f64::from(*stat) * doublings.exp2());
        match &mut duel.foe {
            Foe::Monster(monster) => scale(&mut monster.power),
            Foe::Character(character) => {
                [&mut character.str, &mut character.ntl].into_iter().for_each(scale)
            }
        }
        duel
    };
    let mut doublings = 0.0;
    for step in [2.0, 1.0, 0.5, 0.25] {
        let wins: u64 = Twin::new(&scaled(doublings), 0).run(500).wins.iter().sum();
        doublings += if wins as f64 > win_rate * 500.0 { step } else { -step };
    }
    scaled(doublings)
}

fn whole(stat: f64) -> u32 {
    stat.clamp(1.0, LARGEST_STAT) as u32
}

struct Maker(Xoshiro256PlusPlus);

impl Maker {
    fn chance(&mut self, chance: f64) -> bool {
        self.0.random::<f64>() < chance
    }

    /// With two decimals, as a designer would write it, so that products land on halves and whole numbers.
    fn real(&mut self, low: f64, high: f64) -> f64 {
        ((low + (high - low) * self.0.random::<f64>()) * 100.0).round() / 100.0
    }

    /// 0 more often than not.
    fn sometimes(&mut self, low: f64, high: f64) -> f64 {
        if self.chance(0.35) { self.real(low, high) } else { 0.0 }
    }

    fn times(&mut self, size: f64, low: f64, high: f64) -> u32 {
        whole(size * self.real(low, high))
    }

    fn class(&mut self) -> u32 {
        self.0.random_range(9..13)
    }

    fn character(&mut self, size: f64, aim: f64) -> Character {
        let mut slots: Vec<_> = (0..self.0.random_range(1..=4)).map(|_| self.slot()).collect();
        if slots.iter().all(|slot| slot.kind == SlotKind::Heal) {
            slots[0].kind = SlotKind::Drain;
        }
        let punch = size / slots.len() as f64;
        let shields = if self.chance(0.35) { self.0.random_range(1..=2) } else { 0 };
        Character {
            vit: self.times(size, 0.7, 1.4),
            str: self.times(punch, 0.5, 1.5),
            dex: self.times(aim, 0.8, 1.6),
            ntl: self.times(punch, 0.5, 1.5),
            wis: self.times(aim, 0.8, 1.6),
            wc: self.class(),
            sc: self.class(),
            ac: self.class() - 1,
            weapon_mastery: self.sometimes(1.0, 100.0),
            spell_mastery: self.sometimes(1.0, 100.0),
            armour_mastery: self.sometimes(1.0, 15.0),
            doublehit: self.sometimes(5.0, 110.0),
            slots,
            shields: (0..shields).map(|_| self.0.random_range(3..20)).collect(),
            gems: Gems {
                dragonfang: self.sometimes(1.0, 3.0) as u32,
                demonfang: self.sometimes(1.0, 3.0) as u32,
                azurite: self.sometimes(1.0, 30.0),
                jade: self.sometimes(1.0, 30.0),
                bonus_damage: (size * self.sometimes(0.05, 0.2)) as u32,
                lifesteal: self.sometimes(0.05, 0.6),
                steal: (punch * self.sometimes(0.05, 0.4)) as u32,
            },
        }
    }

    fn slot(&mut self) -> Slot {
        use SlotKind::{Drain, Heal, Spell, Weapon};
        Slot {
            kind: [Weapon, Weapon, Spell, Heal, Drain][self.0.random_range(0..5)],
            class: self.chance(0.2).then(|| self.class() + 1),
            mastery: self.chance(0.2).then(|| self.real(0.0, 100.0)),
        }
    }

    fn monster(&mut self, size: f64, aim: f64) -> Monster {
        let health = self.times(size, 0.7, 1.4);
        // Where the hero's aim is as large as health, the monster's can be left to default to it.
        let mut own_aim = || (aim != size).then(|| self.times(aim, 0.8, 1.6));
        let (dex, wis) = (own_aim(), own_aim());
        Monster {
            health,
            power: self.times(size, 0.5, 1.0),
            speed: self.chance(0.7).then(|| self.times(health.into(), 0.8, 3.2)),
            ac: self.class(),
            wc: self.class(),
            sc: self.class(),
            dex,
            wis,
            spell_share: self.sometimes(0.1, 1.3).min(1.0),
            xp: self.real(1.0, 500.0),
            gold: self.sometimes(1.0, 90.0),
            drops: ["fang", "pelt"][..self.0.random_range(0..=2)]
                .iter()
                .map(|&name| (name.to_owned(), self.real(0.01, 1.0)))
                .collect(),
        }
    }

    fn constants(&mut self) -> Constants {
        let mut constants = Constants::default();
        let Constants { hit, damage, armour, crit, heal, drain, monster, mastery, round_seconds } =
            &mut constants;
        for (constant, low, high) in [
            (&mut hit.melee_base, 45.0, 90.0),
            (&mut hit.spell_base, 45.0, 90.0),
            (&mut hit.shield_penalty_divisor, 1.0, 9.0),
            (&mut damage.class_base, 1.02, 1.35),
            (&mut damage.melee_min_divisor, 3.0, 12.0),
            (&mut damage.melee_max_divisor, 1.1, 3.0),
            (&mut damage.spell_min_divisor, 3.0, 12.0),
            (&mut damage.spell_max_divisor, 1.1, 3.0),
            (&mut armour.mastery_divisor, 3.0, 9.0),
            (&mut armour.shield_ic_bonus, 0.02, 0.2),
            (&mut crit.sides, 17.0, 26.0),
            (&mut crit.threshold, 14.0, 20.0),
            (&mut crit.mastery_divisor, 4.0, 30.0),
            (&mut crit.weapon_mult, 0.5, 4.0),
            (&mut crit.spell_mult, 0.5, 4.0),
            (&mut heal.min_divisor, 5.0, 20.0),
            (&mut heal.max_divisor, 1.0, 4.0),
            (&mut drain.lifesteal, 0.05, 1.2),
            (&mut monster.max_extra_strikes, 0.3, 3.0),
            (&mut mastery.gain_chance, 0.01, 1.0),
            (round_seconds, 0.5, 6.0),
        ] {
            *constant = self.real(low, high);
        }
        for switch in [&mut crit.whole_steps, &mut heal.can_crit, &mut monster.can_crit] {
            *switch = self.chance(0.5);
        }
        constants
    }
}
