//! Fights in a row against their single fight, and their memory.

use fightlab::{RunOptions, Scenario, run};
use toml::Table;

use crate::command::Run;
use crate::race::{Contender, race};

const FIGHTERS: &str = "
    rules = 'grinweld'
    heroes.knight = { vit = 1200, str = 160, dex = 110, wc = 21, ac = 22, weapon_mastery = 40, doublehit = 35, slots = ['weapon', 'weapon'] }
    monsters.brute = { health = 1000, power = 420, dex = 100, ac = 20, wc = 22, xp = 10, drops = { club = 0.1 } }
    monsters.whelp = { extends = 'brute', health = 600, power = 300 }
    gauntlets.den.stages = ['brute', { one_of = { whelp = 1, brute = 3 } }, 'brute']
    [[matchups]]
";

const REST: &str = "between = { seconds = 4, rest_below = '50%', rest_per_second = '2%' }";

fn scenario(foe: &str, fights: u64, keys: &str) -> String {
    format!("{FIGHTERS}foe = '{foe}'\nfights = {fights}\n{keys}")
}

/// Each lap is a whole run on one thread, and counts its rounds.
fn contender(text: &str) -> Contender<'static> {
    let scenario = Scenario::parse(text).unwrap();
    Box::new(move || {
        let result = run(&scenario, &RunOptions::default().threads(1)).unwrap().remove(0);
        (result.metric("fights").unwrap() * result.metric("rounds_mean").unwrap()) as u64
    })
}

pub fn speed() {
    let hour = format!("in_a_row.minutes = 60\n{REST}");
    let entrants = [
        ("the single fight", scenario("brute", 1_000_000, "")),
        (
            "an hour, with rest and death",
            scenario("brute", 10_000, &format!("{hour}\non_death.seconds = 60")),
        ),
        ("an hour that few survive", scenario("brute", 20_000, &hour)),
        ("1,000 times, dead within a few", scenario("brute", 200_000, "in_a_row.times = 1000")),
        ("a gauntlet with a choice", scenario("den", 300_000, "between.heal = '10%'")),
    ];
    compare("Grinweld", &entrants);
    let stoneshard = include_str!("../../scenarios/stoneshard/builds.toml");
    compare("Stoneshard", &with_own_recovery(stoneshard, "shield_fighter", "sidekick"));
    let helbreath = include_str!("../../scenarios/helbreath/builds.toml");
    compare("Helbreath", &with_own_recovery(helbreath, "swordsman", "ogre"));
}

/// One matchup of a shipped scenario, as a single fight and as grinds with the game's own rest.
fn with_own_recovery(scenario: &str, hero: &str, foe: &str) -> [(&'static str, String); 3] {
    let mut fighters: Table = scenario.parse().unwrap();
    fighters.retain(|key, _| key != "targets" && key != "matchups");
    let entry = |fights: u64, keys: &str| {
        format!(
            "{fighters}\n[[matchups]]\nhero = '{hero}'\nfoe = '{foe}'\nfights = {fights}\n{keys}"
        )
    };
    let hour = "in_a_row.minutes = 60\nbetween = { seconds = 4, rest_below = '70%' }";
    [
        ("the single fight", entry(500_000, "")),
        ("an hour, with rest and death", entry(10_000, &format!("{hour}\non_death.seconds = 60"))),
        ("an hour that ends with a death", entry(20_000, hour)),
    ]
}

/// The first entrant is the single fight.
fn compare<const N: usize>(game: &str, entrants: &[(&str, String); N]) {
    let all_laps = race(&entrants.each_ref().map(|(_, text)| contender(text)));
    println!("  {game:<34}{:>12}   over the single fight", "M rounds/s");
    for ((name, _), laps) in entrants.iter().zip(&all_laps) {
        let ratio = laps.over(&all_laps[0]).summary(2);
        println!("  {name:<34}{:>12.1}   {ratio}", laps.median() / 1e6);
    }
}

pub fn memory() {
    for (attempts, times) in [(4000, 100), (1_000_000, 100), (4000, 25_000), (64, 1_000_000)] {
        let keys = format!("in_a_row.times = {times}\n{REST}\non_death = {{}}");
        let peak = Run::on_text(&scenario("brute", attempts, &keys), "run").peak_memory();
        let name = format!("{attempts} attempts of {times} fights");
        println!("  {name:<34}{peak}");
    }
}
