//! Each limit, from both sides.

use super::{DUEL, Scenario, parse};

fn refusal(text: &str) -> String {
    Scenario::parse(text).unwrap_err().to_string()
}

/// So many heroes and monsters, each with its own number as the tag `n`.
fn crowd(heroes: usize, monsters: usize) -> String {
    let heroes = (0..heroes).map(|n| format!("heroes.h{n} = {{ vit = 1, tags.n = {n} }}\n"));
    let monsters = (0..monsters)
        .map(|n| format!("monsters.m{n} = {{ health = 1, power = 1, tags.n = {n} }}\n"));
    ["rules = 'grinweld'\n".to_owned()].into_iter().chain(heroes).chain(monsters).collect()
}

#[test]
fn a_million_matchups() {
    assert_eq!(parse(&crowd(1000, 1000)).matchups().len(), 1_000_000);
    assert!(refusal(&crowd(1000, 1001)).contains("limit of 1,000,000 matchups"));
}

#[test]
fn the_limit_counts_only_what_where_keeps() {
    let scenario = parse(&format!("{}[[matchups]]\nwhere = 'hero.n == foe.n'", crowd(1100, 1100)));
    assert_eq!(scenario.matchups().len(), 1100);
    assert_eq!(scenario.side_name(&scenario.matchups()[1099].foe), "m1099");
}

#[test]
fn chains_of_extends() {
    let chain = |links: usize| {
        let heirs = (1..=links).map(|n| format!("[heroes.h{n}]\nextends = 'h{}'\n", n - 1));
        format!("{DUEL}[heroes.h0]\nvit = 1\n{}", heirs.collect::<String>())
    };
    assert_eq!(parse(&chain(64)).matchups().len(), 66);
    assert!(refusal(&chain(65)).contains("limit of 64"));
}

#[test]
fn deep_nesting() {
    let keys = ["a"; 79].join(".");
    for text in [
        format!("a = {}{}", "[".repeat(66), "]".repeat(66)),
        format!("a = {}", "[".repeat(100_000)),
        format!("a = {}", "{ a = ".repeat(100_000)),
        format!("{} = 1", vec!["a"; 100_000].join(".")),
        format!("a = {}1{}", format!("{{ {keys} = ").repeat(79), "}".repeat(79)),
        format!("{}1{}", "{\"a\":".repeat(100_000), "}".repeat(100_000)),
    ] {
        let message = refusal(&text);
        assert!(message.contains("limit of 64") && message.len() < 1000, "{message}");
    }
}
