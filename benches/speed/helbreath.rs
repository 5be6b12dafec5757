//! Helbreath against its twin.

#[allow(dead_code, unused_imports, reason = "shared with the tests, which use all of it")]
#[path = "../../tests/helbreath/twin/mod.rs"]
mod twin;

use self::twin::Twin;
use self::twin::duel::Duel;
use crate::race;

/// Criticals first, then swings and dashes, behind four pieces of armour and a shield.
const KNIGHT: &str = "level = 100, str = 130, vit = 90, dex = 110, luck = 10, attack_ms = 700,
    talents = ['long_sword', 'xelima'], weapon = { skill = 'long_sword', damage = 12, upgrade = 3 },
    weapon_mastery = 100, dash_chance = 0.15, shield = { defence = 30, absorption = 20 }, shield_mastery = 50,
    armour.chest = { defence = 37, absorption = 40 }, armour.legs = { defence = 12, absorption = 20 },
    armour.hauberk = { defence = 8, absorption = 10 }, armour.helm = { defence = 10, absorption = 20 }";

const WEREWOLF: &str =
    "health = 770, defence = 180, hit_ratio = 300, damage = '8d8', attack_ms = 700";

pub fn monster() {
    against_twin(&Duel::new(KNIGHT, WEREWOLF));
}

/// Both are berserk, or regeneration would drag the fight out for minutes.
pub fn characters() {
    let knight = format!("{KNIGHT}, berserk = 'full'");
    let rival = knight.replace("long_sword", "axe").replace("attack_ms = 700", "attack_ms = 800");
    against_twin(&Duel::new(&knight, &rival));
}

/// The twin keeps the totals that the product's summary rests on, and no histogram.
fn against_twin(duel: &Duel) {
    race::against_twin(&duel.to_toml(1, 1), |seed, fights| {
        let (mut twin, mut totals) = (Twin::new(duel, seed), [[0; 6]; 2]);
        for _ in 0..fights {
            let fight = twin.fight(|_, _| {});
            for (totals, side) in totals.iter_mut().zip(fight.sides) {
                let (rounds, health) = (fight.rounds as u64, side.health as u64);
                let figures = [rounds, health, side.attempts, side.hits, side.crits, side.damage];
                totals.iter_mut().zip(figures).for_each(|(total, figure)| *total += figure);
            }
        }
        totals
    });
}
