//! Mistakes end in exit code 2 and a message that names the place; extremes that are allowed play.

use crate::judge::play;
use crate::support::{Project, assert_has, metric, one_line};
use crate::twin::duel::Duel;

const SOUND: &str = r#"rules = "helbreath"
fights = 10
[constants]
hit.min = 15
hp.interval_ms = 15000
[heroes.mage]
level = 50
talents = ["fire"]
attack_ms = 200000
weapon = { skill = "staff", damage = 4 }
spell = { circle = 3, mana = 27, damage = 18 }
[monsters.orc]
health = 14
defence = 35
hit_ratio = 70
damage = "3d3"
attack_ms = 1200
"#;

#[test]
fn each_mistake_is_refused_at_its_place() {
    Project::with(SOUND).ok("run");
    for (sound, mistake, place, path, advice) in [
        ("\"3d3\"", "\"8d\"", "16:10", "monsters.orc.damage", "2d6+3"),
        ("\"3d3\"", "\"0d6\"", "16:10", "monsters.orc.damage", "at least one die"),
        ("\"3d3\"", "\"1000000d6\"", "16:10", "monsters.orc.damage", "1,000 dice"),
        ("\"3d3\"", "\"2d1000000\"", "16:10", "monsters.orc.damage", "100,000"),
        ("\"3d3\"", "2.5", "16:10", "monsters.orc.damage", "a whole number"),
        ("\"3d3\"", "-1", "16:10", "monsters.orc.damage", "from 0"),
        ("\"fire\"", "\"fier\"", "8:12", "heroes.mage.talents[0]", "`fire`"),
        ("circle = 3", "circle = 11", "11:20", "heroes.mage.spell.circle", "from 1 to 10"),
        ("= 1200", "= 0", "17:13", "monsters.orc.attack_ms", "from 1"),
        ("= 200000", "= 0", "9:13", "heroes.mage.attack_ms", "from 1"),
        ("= 1200", "= 1", "9:13", "heroes.mage", "100,000 times"),
        ("= 15000", "= 1", "9:13", "constants.hp.interval_ms", "100,000 times"),
        (", damage = 4", "", "10:10", "heroes.mage", "add `damage`"),
        ("min = 15", "min = 100", "4:11", "hit.min", "at most `hit.max`"),
    ] {
        let refused = Project::with(&SOUND.replace(sound, mistake)).exits(2, "run");
        assert_eq!(refused.stdout, "", "{mistake}");
        assert_has(&one_line(&refused.stderr), &[&format!("fightlab.toml:{place}"), path, advice]);
    }
}

#[test]
fn a_change_is_checked_like_the_file() {
    for change in ["monsters.orc.damage=8d", "monsters.orc.damage*=2", "monsters.orc.attack_ms=1"] {
        Project::with(SOUND).exits(2, &format!("run --set {change}"));
    }
}

#[test]
fn plain_damage_is_a_number_that_can_be_adjusted() {
    let explained = |damage: &str, flags: &str| {
        Project::with(&SOUND.replace("\"3d3\"", damage)).ok(&format!("explain{flags}")).stdout
    };
    assert_eq!(explained("10", " --set monsters.orc.damage*=1.25"), explained("13", ""));
}

#[test]
fn the_largest_values_saturate_and_the_smallest_play() {
    let giant = "level = 100000, str = 100000, vit = 100000, dex = 100000, mag = 100000, luck = 100000, berserk = 'full',
        talents = ['hammer'], weapon = { skill = 'hammer', damage = 2000000000 }, map_bonus = 10000, dash_chance = 1,
        health = 2000000000, recovery = { red_slate = 2000000000, stored = 2000000000 }, attack_ms = 20000";
    let wall = "health = 2000000000, defence = 0, hit_ratio = 2000000000, damage = '100d1000+2000000000', attack_ms = 40000";
    let result = play(
        &Duel::new(giant, wall).with("constants.hit.max = 100, foe.physical_absorption = 50"),
        50,
    );
    assert_eq!(["ttk_mean", "hero_damage_per_round"].map(|name| metric(&result, name)), [1.0, 2e9]);
    let result =
        play(&Duel::new("level = 1, health = 2000000000", wall).with("foe.attack_ms = 1"), 50);
    assert_eq!(metric(&result, "foe_damage_per_round"), 2e9);

    let nobody = "level = 1, str = 0, vit = 0, dex = 0, int = 0, mag = 0, equipment = { hit_ratio = -1000000, defence = -1000000 },
        reputation.damage = -1000000, spell = { circle = 10, mana = 2000000000, damage = 0 }, attack_ms = 1000000000";
    let result = play(
        &Duel::new(nobody, nobody)
            .with("max_rounds = 2, constants = { hp.interval_ms = 2000000000 }"),
        50,
    );
    assert_eq!(
        ["timeout_rate", "hero_damage_per_round"].map(|name| metric(&result, name)),
        [1.0, 0.0]
    );
}
