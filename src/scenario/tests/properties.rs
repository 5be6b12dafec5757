//! Seeded random input: whatever it is, it loads or gets a message.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::saving::assert_round_trips;
use super::{ROSTER, Scenario, ScenarioError, parse};
use crate::scenario::model::glob::Glob;

const HUGE: &str = "99999999999999999999999999999999999999999";
const SCRAPS: [&str; 40] = [
    "", "", "\n", "\r", " ", "\t", ".", ",", "=", "*", "?", "+", "-", "[", "]", "{", "}", "\"",
    "'", "\\", "#", "%", "0", "9", "e99", "nan", "null", "true", "[0]", "[*]", ".*", "tags",
    "ogre", "é", "龍", "🐉", "\u{301}", "\x1b", "“", HUGE,
];

fn mutated(text: &str, rng: &mut Xoshiro256PlusPlus) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    for _ in 0..rng.random_range(1..=2) {
        let start = rng.random_range(0..=characters.len());
        let end = characters.len().min(start + rng.random_range(0..4));
        let times = if rng.random_ratio(1, 20) { 150 } else { 1 };
        characters.splice(start..end, SCRAPS.choose(rng).unwrap().repeat(times).chars());
    }
    characters.into_iter().collect()
}

/// Tries mutations of the samples, of which some must pass and some must not.
fn try_mutations(
    samples: &[&str],
    times: usize,
    attempt: impl Fn(&str) -> Result<Scenario, ScenarioError>,
) {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let mut passed = 0;
    for _ in 0..times {
        match attempt(&mutated(samples.choose(rng).unwrap(), rng)) {
            Ok(scenario) => {
                passed += 1;
                scenario.compile(&scenario.matchups()[0]);
                assert_round_trips(&scenario);
            }
            Err(error) => {
                let message = error.to_string();
                assert!(message.contains("--> "), "no place in:\n{message}");
                assert!(!message.contains(|c: char| c.is_control() && c != '\n'), "{message:?}");
            }
        }
    }
    assert!((times / 100..times / 2).contains(&passed), "{passed} of {times} passed");
}

#[test]
fn mutated_scenarios() {
    let toml = format!(
        "{ROSTER}[[matchups]]\nfoe = '*e*'\nwhere = \"foe.tier >= hero.level + 1 and hero.build != 'x'\""
    );
    let json = parse(&toml).to_json().to_string();
    try_mutations(&[&toml, &json], 6000, Scenario::parse);
}

#[test]
fn mutated_conditions() {
    let samples =
        ["foe.tier >= hero.level - 0.5 and hero.\"build\" != \"x\"", "foe.archetype==tank"];
    try_mutations(&samples, 2000, |text| {
        Scenario::parse(&format!("{ROSTER}[[matchups]]\nwhere = '''{text}'''"))
    });
}

#[test]
fn mutated_changes() {
    let scenario = parse(ROSTER);
    let samples = [
        "monsters[tier>=2,archetype=tank].drops.*+=1%",
        "monsters.\"Lv. 1 Rat?\".tags.tier*=2",
        "heroes.*.slots[*].class=3",
        "heroes.v*.*[0]={ kind = 'heal' }",
        "heroes.*.**=1.5",
        "constants.*.*_divisor*=2",
        "seed-=1",
    ];
    try_mutations(&samples, 6000, |change| {
        // After a change that leaves the trees in a shape that the fields do not expect, it must
        // not panic either.
        let _ = scenario.clone().set_all(&[
            "heroes.knight.slots={}",
            "monsters.ogre.drops=[1]",
            change,
            change,
        ]);
        let mut scenario = scenario.clone();
        scenario.set(change).map(|()| scenario)
    });
}

#[test]
fn globs_agree_with_their_definition() {
    fn by_definition(pattern: &[char], name: &[char]) -> bool {
        match pattern.split_first() {
            None => name.is_empty(),
            Some(('*', rest)) => (0..=name.len()).any(|taken| by_definition(rest, &name[taken..])),
            Some((&first, rest)) => {
                name.first().is_some_and(|&c| first == '?' || first == c)
                    && by_definition(rest, &name[1..])
            }
        }
    }
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let mut word = |letters: &[char]| {
        Vec::from_iter((0..rng.random_range(0..7)).map(|_| *letters.choose(rng).unwrap()))
    };
    for _ in 0..20_000 {
        let (pattern, name) = (word(&['a', 'é', '*', '?']), word(&['a', 'é']));
        let matches = Glob::new(&String::from_iter(&pattern)).matches(&String::from_iter(&name));
        assert_eq!(matches, by_definition(&pattern, &name), "{pattern:?} {name:?}");
    }
}
