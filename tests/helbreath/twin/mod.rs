//! Helbreath in plain scalar integers, one fight at a time. It shares no code with the product, and is both the
//! tests' oracle and the benchmark's baseline: what no fight changes is worked out once, and a fight allocates nothing.

mod between;
pub mod duel;
mod figures;
mod spells;

use std::sync::LazyLock;

use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub use self::between::Kept;
use self::duel::{Duel, FIGURES, ONE, Sheet, WHOLE, merge};
use self::figures::{CRITICAL, DASH, Fighter, Guard, NORMAL, Pair};

pub struct Twin {
    fighters: [Fighter; 2],
    max_rounds: i64,
    random: Xoshiro256PlusPlus,
}

pub struct Fight {
    pub rounds: i64,
    /// The hero, then the foe.
    pub sides: [State; 2],
    pub foe_full_health: i64,
}

/// One fighter during a fight.
#[derive(Clone)]
pub struct State {
    pub health: i64,
    pub attempts: u64,
    pub hits: u64,
    pub crits: u64,
    pub damage: u64,
    mana: i64,
    stamina: i64,
    charges: i64,
    run: usize,
    stored: f64,
    endurance: [i64; 4],
    shield_endurance: i64,
    next_action: i64,
    next_ticks: [i64; 3],
}

impl Twin {
    pub fn new(duel: &Duel, seed: u64) -> Self {
        static DEFAULTS: LazyLock<toml::Table> = LazyLock::new(|| FIGURES.parse().unwrap());
        let mut rules = DEFAULTS.clone();
        merge(&mut rules, &duel.constants);
        let pair = Pair { me: Sheet(&duel.hero), them: Sheet(&duel.foe), rules: Sheet(&rules) };
        Self {
            fighters: [pair.fighter(), pair.reversed().fighter()],
            max_rounds: duel.max_rounds.into(),
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    pub fn hero_health(&self) -> i64 {
        self.fighters[0].health
    }

    /// `on_blow` hears of each landed blow: who dealt it, and its size.
    pub fn fight(&mut self, on_blow: impl FnMut(usize, i64)) -> Fight {
        self.play(State::new(&self.fighters[0], &self.fighters[1].guard), on_blow)
    }

    #[inline]
    fn play(&mut self, mut ours: State, mut on_blow: impl FnMut(usize, i64)) -> Fight {
        let Self { fighters: [hero, foe], max_rounds, random } = self;
        let mut theirs = State::new(foe, &hero.guard);
        let mut rounds = 1;
        loop {
            let now = ours.next_action.min(theirs.next_action);
            ours.regenerate(hero, now, random);
            theirs.regenerate(foe, now, random);
            if ours.next_action == now {
                ours.act(hero, &mut theirs, random).inspect(|&blow| on_blow(0, blow));
                if theirs.health == 0 {
                    break;
                }
            }
            if theirs.next_action == now {
                theirs.act(foe, &mut ours, random).inspect(|&blow| on_blow(1, blow));
                if ours.health == 0 {
                    break;
                }
            }
            if now == rounds * hero.attack_ms {
                if rounds == *max_rounds {
                    break;
                }
                rounds += 1;
            }
        }
        Fight { rounds, sides: [ours, theirs], foe_full_health: foe.health }
    }
}

impl State {
    fn new(fighter: &Fighter, guard: &Guard) -> Self {
        Self {
            health: fighter.health,
            attempts: 0,
            hits: 0,
            crits: 0,
            damage: 0,
            mana: fighter.mana,
            stamina: fighter.stamina,
            charges: fighter.charges,
            run: 0,
            stored: fighter.recovery.stored,
            endurance: guard.pieces.map(|piece| piece.endurance),
            shield_endurance: guard.shield.endurance,
            next_action: fighter.attack_ms,
            // Mana and stamina that nothing spends need no ticks.
            next_ticks: std::array::from_fn(|pool| {
                let used =
                    [fighter.is_character, fighter.spell.is_some(), fighter.dash_draw.is_some()];
                if used[pool] { fighter.recovery.intervals[pool] } else { i64::MAX }
            }),
        }
    }

    fn regenerate(&mut self, fighter: &Fighter, now: i64, random: &mut impl Rng) {
        let it = &fighter.recovery;
        while self.next_ticks[0] <= now {
            self.next_ticks[0] += it.intervals[0];
            let v = it.vit + 1;
            let base = (v / 2) as f64
                + v as f64 / 2.0 * (1.0 - random.random::<f64>().powf(it.hp_exponent));
            let amount = ((base + it.red_slate) * it.after_penalty + self.stored) * it.hp_factor;
            self.stored = 0.0;
            self.health = fighter.health.min(self.health + amount as i64);
        }
        while self.next_ticks[1] <= now {
            self.next_ticks[1] += it.intervals[1];
            let base =
                it.mp_base + it.mp_span * (1.0 - random.random::<f64>().powf(it.mp_exponent));
            self.mana = fighter.mana.min(self.mana + (base * it.mp_factor) as i64);
        }
        while self.next_ticks[2] <= now {
            self.next_ticks[2] += it.intervals[2];
            let base = roll_dice(it.sp_dice, random);
            let amount = base + base * it.sp_percent / WHOLE + it.sp_level_bonus;
            self.stamina = fighter.stamina.min(self.stamina + amount);
        }
    }

    #[inline]
    fn act(&mut self, fighter: &Fighter, target: &mut Self, random: &mut impl Rng) -> Option<i64> {
        self.next_action += fighter.attack_ms;
        self.attempts += 1;
        let blow = match fighter.spell {
            Some(spell) if self.mana >= spell.mana => {
                self.mana -= spell.mana;
                if !succeeds(spell.hit_draw, random) {
                    return None;
                }
                spell.damage[crushes(fighter, random)]
            }
            _ if fighter.is_character => {
                let damage = self.swing(fighter, random)?;
                if fighter.guard.is_character {
                    target.through_armour(&fighter.guard, damage, random)
                } else {
                    let [flat, percent] = fighter.specialty;
                    target.through_hide(&fighter.guard, (damage + flat) * (WHOLE + percent) / WHOLE)
                }
            }
            _ => {
                if !succeeds(fighter.hit_draws[NORMAL], random) {
                    return None;
                }
                let damage = (roll_dice(fighter.dice, random) - fighter.guard.vitality).max(0);
                target.through_armour(&fighter.guard, damage, random)
            }
        };
        let removed = blow.min(target.health);
        target.health -= removed;
        self.hits += 1;
        self.damage += removed as u64;
        Some(blow)
    }

    #[inline]
    fn swing(&mut self, fighter: &Fighter, random: &mut impl Rng) -> Option<i64> {
        let style = if self.charges > 0 {
            self.charges -= 1;
            CRITICAL
        } else if self.stamina >= fighter.dash_sp
            && fighter.dash_draw.is_some_and(|draw| succeeds(draw, random))
        {
            self.stamina -= fighter.dash_sp;
            DASH
        } else {
            NORMAL
        };
        if !succeeds(fighter.hit_draws[style], random) {
            self.run = 0;
            return None;
        }
        self.crits += u64::from(style == CRITICAL);
        let damage = (fighter.damage[style] + fighter.consecutive[self.run]).max(0);
        self.run = (self.run + 1) % 4;
        Some(damage * fighter.multipliers[crushes(fighter, random)] / WHOLE)
    }

    #[inline]
    fn through_hide(&self, guard: &Guard, damage: i64) -> i64 {
        if guard.absorption == 0 {
            return damage;
        }
        let (absorbed, all) = (guard.absorption * guard.penetration, WHOLE * ONE);
        if guard.wounded_penetration == 0 {
            return (damage * (all - absorbed) / all).max(1);
        }
        let scale = i128::from(ONE * guard.health);
        let hardness = scale - i128::from(guard.wounded_penetration * (guard.health - self.health));
        let all = i128::from(all) * scale;
        ((i128::from(damage) * (all - i128::from(absorbed) * hardness) / all) as i64).max(1)
    }

    #[inline]
    fn through_armour(&mut self, guard: &Guard, mut damage: i64, random: &mut impl Rng) -> i64 {
        let spot = below(guard.locations[3] + 1, random);
        let location = guard.locations[..3].iter().filter(|&&last| spot > last).count();
        let blocked = self.shield_endurance > 0 && succeeds(guard.block_draw, random);
        let (mut armour_share, mut shield_share) = (0, 0);
        if self.endurance[location] > 0 {
            damage -= guard.pieces[location].reduction;
            armour_share = guard.pieces[location].absorption * guard.penetration;
            self.endurance[location] -= guard.wear[usize::from(blocked)];
        }
        if blocked {
            damage -= guard.shield.reduction;
            shield_share = guard.shield.absorption;
            self.shield_endurance -= guard.wear[2];
        }
        if damage <= 0 {
            return 0;
        }
        (damage - damage * armour_share / (WHOLE * ONE) - damage * shield_share / WHOLE).max(1)
    }
}

fn succeeds(highest: i64, random: &mut impl Rng) -> bool {
    i64::from(random.next_u32()) <= highest
}

fn crushes(fighter: &Fighter, random: &mut impl Rng) -> usize {
    fighter.crush_draw.is_some_and(|draw| succeeds(draw, random)).into()
}

fn below(count: i64, random: &mut impl Rng) -> i64 {
    (i64::from(random.next_u32()) * count) >> 32
}

fn roll_dice([count, faces, bonus]: [i64; 3], random: &mut impl Rng) -> i64 {
    if faces == 0 {
        bonus
    } else {
        (0..count).map(|_| 1 + below(faces, random)).sum::<i64>() + bonus
    }
}
