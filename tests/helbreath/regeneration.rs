//! The ticks of one long fight fit the three formulas.

use std::collections::BTreeMap;

use statrs::distribution::{ChiSquared, ContinuousCDF};

use crate::judge::{replay, stage};
use crate::twin::duel::Duel;

const TICKS: usize = 10_000;

/// How often each amount was rolled, for HP, MP and SP.
fn ticks(hero: &str, count: usize) -> [BTreeMap<i64, f64>; 3] {
    let hero = format!(
        "{hero}, dash_chance = 0.5, spell = {{ circle = 1, mana = 1, damage = 0 }}, attack_ms = {count}"
    );
    let duel = Duel::new(&hero, "health = 9, defence = 1, hit_ratio = 1, damage = 0, attack_ms = 999999")
        .with("max_rounds = 1, constants = { hp.interval_ms = 1, mp.interval_ms = 1, sp.interval_ms = 1 }");
    let events = replay(&duel, 0);
    ["HP tick", "MP tick", "SP tick"].map(|action| {
        let mut counts = BTreeMap::new();
        for event in events.iter().filter(|event| event["action"] == action) {
            *counts.entry(stage(event, "rolls ").unwrap().parse().unwrap()).or_default() += 1.0;
        }
        assert_eq!(counts.values().sum::<f64>(), count as f64);
        counts
    })
}

/// Pearson's test at one in a million, with neighbours pooled until twenty are expected. `below` is the chance of less
/// than an amount.
fn fits(counts: &BTreeMap<i64, f64>, below: impl Fn(f64) -> f64) -> bool {
    let (mut cells, mut open) = (Vec::new(), [0.0; 2]);
    for amount in 0..1000 {
        let (count, chance) =
            (counts.get(&amount).copied(), below(amount as f64 + 1.0) - below(amount as f64));
        if count.is_some() && chance == 0.0 {
            return false;
        }
        open = [open[0] + count.unwrap_or(0.0), open[1] + chance * TICKS as f64];
        if open[1] >= 20.0 {
            cells.push(std::mem::take(&mut open));
        }
    }
    let last = cells.last_mut().unwrap();
    *last = [last[0] + open[0], last[1] + open[1]];
    let statistic =
        cells.iter().map(|[count, expected]| (count - expected).powi(2) / expected).sum();
    ChiSquared::new(cells.len() as f64 - 1.0).unwrap().sf(statistic) > 1e-6
}

/// The chance that `least + span × (1 - U^exponent)` is below an amount.
fn skewed(least: f64, span: f64, exponent: f64) -> impl Fn(f64) -> f64 {
    move |amount| 1.0 - (1.0 - (amount - least) / span).clamp(0.0, 1.0).powf(1.0 / exponent)
}

/// The same for three dice, counted throw by throw.
fn three_dice(faces: i64, amount_of: impl Fn(i64) -> i64) -> impl Fn(f64) -> f64 {
    move |amount| {
        let totals = (0..faces.pow(3))
            .map(|throw| 3 + throw % faces + throw / faces % faces + throw / faces / faces);
        totals.filter(|&total| (amount_of(total) as f64) < amount).count() as f64
            / faces.pow(3) as f64
    }
}

#[test]
fn plain_ticks_fit_their_formulas_and_no_near_one() {
    let [hp, mp, sp] = ticks("level = 50, vit = 100, mag = 100", TICKS);
    assert!(fits(&hp, skewed(50.0, 50.5, 0.2)), "{hp:?}");
    assert!(fits(&mp, skewed(100.0 / 3.0, 100.0 / 1.5, 0.35)), "{mp:?}");
    assert!(fits(&sp, three_dice(6, |total| 13 + total)), "{sp:?}");

    assert!(!fits(&hp, skewed(50.0, 50.5, 0.23)) && !fits(&hp, skewed(50.5, 50.5, 0.2)));
    assert!(!fits(&mp, skewed(100.0 / 3.0, 100.0 / 1.5, 0.4)));
    assert!(!fits(&sp, three_dice(7, |total| 13 + total)));
}

#[test]
fn bonuses_apply_in_order_before_the_one_truncation() {
    let [hp, mp, sp] = ticks(
        "level = 30, vit = 75, mag = 61, talents = ['xelima'], recovery = { red_slate = 9, hp_max_penalty = 20 },
        equipment = { hp_recovery = 35, mp_recovery = 21, sp_recovery = 14 }",
        TICKS,
    );
    let factor = 0.8 * 1.35 * 0.9;
    assert!(fits(&hp, skewed((38.0 + 9.0) * factor, 38.0 * factor, 0.2)), "{hp:?}");
    assert!(fits(&mp, skewed(61.0 / 3.0 * 1.21, 61.0 / 1.5 * 1.21, 0.35)), "{mp:?}");
    assert!(fits(&sp, three_dice(5, |total| (13 + total) * 114 / 100 + 7)), "{sp:?}");
}

#[test]
fn without_dice_a_tick_is_23_20_or_13_sp_by_level() {
    for (level, vit, amount) in
        [(1, 10, 23), (20, 14, 23), (21, 10, 20), (40, 14, 20), (41, 12, 13)]
    {
        let [_, _, sp] = ticks(&format!("level = {level}, vit = {vit}"), 5);
        assert_eq!(Vec::from_iter(sp.into_keys()), [amount], "level {level}");
    }
}
