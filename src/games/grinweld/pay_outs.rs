//! What each kill of an attempt pays: its XP and gold, and the drops and mastery gains that it rolls.

use fearless_simd::prelude::*;
use indexmap::IndexSet;

use super::compile::{GrinweldKernel, OneShotKills};
use super::rewards::{DOUBLEHIT, DROPS, GOLD, Loot, MASTERY, XP};
use crate::engine::contract::Unit::{Plain, Share};
use crate::engine::contract::explanation::Explanation;
use crate::engine::contract::{Ratio, Total};
use crate::engine::{Chance, Column, Count, Counter, Effect, Key, MaskExt, Observer, Wave};

pub(super) struct PayOuts {
    line_up: usize,
    xp: f64,
    gold: f64,
    /// What a kill cannot give is left out.
    rolls: Vec<PayOutRoll>,
}

struct PayOutRoll {
    metric: String,
    /// This is its name in a replay.
    name: String,
    key: Key,
    chance: Chance,
    counter: Counter,
    /// It is not rolled where this column has every bit set.
    unless: Option<Column>,
}

impl PayOuts {
    /// `items` are those of all the attempt's line-ups, so that each has the same counter in every one.
    pub fn new(
        line_up: usize,
        loot: &Loot,
        gain_chance: f64,
        items: &IndexSet<&String>,
        kernel: &mut GrinweldKernel,
    ) -> Self {
        let one_shot = match kernel.one_shot_kills {
            Some(OneShotKills::Marked(column)) => Some(column),
            _ => None,
        };
        let gains = [(MASTERY, "mastery gain", None), (DOUBLEHIT, "doublehit gain", one_shot)]
            .map(|(metric, name, unless)| (metric.into(), name.into(), gain_chance, unless));
        let drops = (items.iter()).map(|item| {
            (format!("{DROPS}{item}"), format!("drop {item}"), loot.drop_chance(item), None)
        });
        let rolls = gains.into_iter().chain(drops).map(
            |(metric, name, chance, unless): (String, _, _, _)| {
                // A key from the name keeps a roll's luck when other items come or go.
                let key = Key::new(&Vec::from_iter(metric.bytes().map(usize::from)));
                let (chance, counter) = (Chance::new(chance), kernel.layout.add_counter());
                PayOutRoll { metric, name, key, chance, counter, unless }
            },
        );
        let rolls = rolls.filter(|roll| roll.chance != Chance::NEVER).collect();
        Self { line_up, xp: loot.xp, gold: loot.gold, rolls }
    }

    #[inline(always)]
    pub fn play<S: Simd, O: Observer>(
        &self,
        won: Column,
        wave: &mut Wave<'_, S>,
        observer: &mut O,
    ) {
        if O::WATCHING {
            for (name, amount) in self.fixed().into_iter().filter(|paid| paid.1 > 0.0) {
                observer.note(wave.event([0, 0], name, Vec::new(), Effect::Reward { amount }));
            }
        }
        for roll in &self.rolls {
            let mut gained = Count::new(wave.simd());
            for at in wave.vectors() {
                let mut rolling = wave.get(won, at);
                if let Some(unless) = roll.unless {
                    rolling &= !wave.get(unless, at);
                }
                let passes = wave.draw(roll.key, at).rolls()[0].passes(roll.chance);
                gained.add(passes.keep(rolling).simd_lt(0));
            }
            wave.add(roll.counter, gained.total());
            if O::WATCHING {
                let rolled = match roll.unless.filter(|&column| wave.watched(column) != 0) {
                    Some(_) => "not rolled after a one-shot kill".into(),
                    None => wave.watched_rolls(roll.key)[0].describe("roll", roll.chance),
                };
                let effect = Effect::Reward { amount: gained.total() as f64 };
                observer.note(wave.event([0, 0], &roll.name, vec![rolled], effect));
            }
        }
    }

    fn fixed(&self) -> [(&str, f64); 2] {
        [("xp", self.xp), ("gold", self.gold)]
    }

    pub fn per_hour(&self, metric: &str) -> Option<Ratio> {
        let amount = match (metric, self.rolls.iter().find(|roll| roll.metric == metric)) {
            (_, Some(roll)) => return Some(Ratio::per_hour(1.0, Total::Counter(roll.counter))),
            (XP, _) => self.xp,
            (GOLD, _) => self.gold,
            (MASTERY | DOUBLEHIT, _) => 0.0,
            _ => metric.starts_with(DROPS).then_some(0.0)?,
        };
        Some(Ratio::per_hour(amount, Total::KillsOf(self.line_up)))
    }

    pub fn most_added(&self) -> impl Iterator<Item = (Total, f64)> {
        self.rolls.iter().map(|roll| (Total::Counter(roll.counter), 1.0))
    }

    pub fn explain(&self, foe: &str, explanation: &mut Explanation) {
        explanation.section(format_args!("{foe}: a kill pays"));
        for (name, amount) in self.fixed() {
            explanation.step(name, Plain, amount, format_args!(""));
        }
        for roll in &self.rolls {
            let when = if roll.unless.is_some() { ", unless it took one shot" } else { "" };
            let chance = roll.chance.probability();
            explanation.step(&roll.name, Share, chance, format_args!("rolled for each kill{when}"));
        }
    }
}
