//! Bins are sized by the values that occurred.

use std::path::Path;

use crate::committed::ROOT;
use crate::harness::{Project, finish, number};

/// Nobody falls. The knight deals 60d10, and takes 60 blows of 1,000 and a d6.
const DUMMY: &str = "
rules = { file = 'game.rules', text = '''
hero turn { hit(d10) }
monster turn { hit(if chance(1e-9) { 500000 } else { 1000 + d6 }) }
''' }
fights = 20_000
max_rounds = 60
heroes.knight.health = 1_000_000
monsters.dummy.health = 1_000_000
";

/// Gives the width of a file's bins, and the mean of their middles.
fn width_and_mean(project: &Project, file: &str, side: Option<&str>) -> (f64, f64) {
    let mut bins = project.rows(&format!("out/{file}.csv"));
    bins.retain(|bin| bin.get("side").map(String::as_str) == side);
    let [low, high] = ["bin_low", "bin_high"].map(|end| move |bin| number(bin, end));
    let mean = bins.iter().map(|bin| low(bin).midpoint(high(bin)) * number(bin, "share")).sum();
    (high(&bins[0]) - low(&bins[0]) + 1.0, mean)
}

#[test]
fn a_training_dummy_gives_a_spread_of_damage() {
    let project = Project::with(DUMMY);
    let table = project.ok("run --out out").stdout;
    assert!(table.contains("per round") && table.contains(" 5.5"), "{table}");
    // The totals have standard deviations of 22 and 13, so 128 bins of 2 cover them.
    for (file, side, widest, expected) in [
        ("damage_per_fight", "hero", 2.0, 330.0),
        ("damage_per_fight", "foe", 2.0, 60_210.0),
        ("damage_per_hit", "foe", 1.0, 1003.5),
    ] {
        let (width, mean) = width_and_mean(&project, file, Some(side));
        assert!(
            width <= widest && (mean - expected).abs() < 2.0,
            "{file}, {side}: {width}, {mean}"
        );
    }
}

#[test]
fn a_hero_who_is_hardly_hurt_has_a_spread_of_health_left() {
    let project = Project::with(&DUMMY.replace("hit(d10)", "if round == 11 { hit(1e6) }"));
    project.ok("run --out out");
    let (width, mean) = width_and_mean(&project, "health_left", None);
    assert!(width == 1.0 && (mean - 989_965.0).abs() < 20.0, "{width}, {mean}");
}

#[test]
fn bins_are_the_same_on_any_threads_and_shards() {
    let project = Project::with(DUMMY);
    project.ok("run --threads 1 --out one");
    project.ok("run --threads 3 --out three");
    (1..=3).for_each(|shard| _ = project.ok(&format!("run --shard {shard}/3 --out s/{shard}")));
    project.ok("merge s --out merged");
    for file in ["damage_per_fight.csv", "damage_per_hit.csv"] {
        let read = |folder| project.read(&format!("{folder}/{file}"));
        assert_eq!([read("three"), read("merged")], [read("one"), read("one")], "{file}");
    }
}

/// Only the stored rules file has wide rolls, which its release rolled otherwise.
#[test]
fn a_releases_shards_are_said_to_have_other_dice_only_if_they_do() {
    for (shards, differs) in
        [("compat/af5c74b/shards", false), ("stored/helbreath", false), ("stored/custom", true)]
    {
        let project = Project::empty();
        let shards = Path::new(ROOT).join("tests").join(shards);
        let merged = finish(project.command("merge --out out").arg(shards));
        let warns = merged.stderr.contains("different dice");
        assert_eq!((merged.code, warns), (Some(0), differs), "{}", merged.stderr);
    }
}
