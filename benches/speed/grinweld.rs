//! Grinweld against its twin, and how the work spreads over threads.

#[allow(dead_code, reason = "shared with the tests, which use all of it")]
#[path = "../../tests/grinweld"]
pub mod oracle {
    pub mod exact;
    pub mod fighters;
    pub mod odds;
    pub mod twin;
}

use fightlab::SimdLevel;

use self::oracle::fighters::{Duel, SlotKind};
use self::oracle::twin::Twin;
use crate::{limit, python, race};

pub fn reference() {
    let mut others = python::entrants();
    others.push(limit::entrant());
    against_twin(&Duel::reference(), others);
}

/// The reference knight with a heal in place of a weapon: most fights are long, and some very long.
pub fn healing() {
    let mut duel = Duel::reference();
    duel.hero.slots[1] = SlotKind::Heal.into();
    (duel.hero.ntl, duel.hero.wis, duel.hero.sc, duel.hero.spell_mastery) = (100, 2400, 20, 40.0);
    against_twin(&duel, Vec::new());
}

fn against_twin(duel: &Duel, others: Vec<race::Entrant<'static>>) {
    let play_twin = |seed, fights| Twin::new(duel, seed).run(fights);
    race::against_twin_and(others, &duel.to_toml(1, 1), play_twin);
}

pub fn threads() {
    let duel = Duel::reference();
    let play_twin = |seed, fights| Twin::new(&duel, seed).run(fights);
    let one_matchup = race::scenario(&duel.to_toml(1, 1));
    let copies: String =
        (1..10_000).map(|copy| format!("[monsters.m{copy}]\nextends = \"ogre\"\n")).collect();
    let reference = include_str!("../../scenarios/grinweld/reference.toml");
    let fighters = reference.split("[[matchups]]").next().unwrap();
    let mut many_matchups = race::scenario(&format!("{fighters}{copies}"));
    many_matchups.set("fights=100").unwrap();

    let laps = race::race(&[
        race::twin(&play_twin, 1),
        race::twin(&play_twin, 2),
        race::product(&one_matchup, 1, SimdLevel::Auto),
        race::product(&one_matchup, 2, SimdLevel::Auto),
        race::product(&many_matchups, 1, SimdLevel::Auto),
        race::product(&many_matchups, 2, SimdLevel::Auto),
    ]);
    let twin_gain = laps[1].over(&laps[0]);
    println!("  {:<30}{:<24}over the twin's gain", "", "two threads over one");
    println!("  {:<30}{}", "plain Rust twin", twin_gain.summary(2));
    for (name, pair) in
        ["one matchup", "10,000 matchups of 100 fights"].iter().zip(laps[2..].chunks(2))
    {
        let gain = pair[1].over(&pair[0]);
        println!("  {name:<30}{:<24}{}", gain.summary(2), gain.over(&twin_gain).summary(2));
    }
}
