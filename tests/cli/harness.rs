//! The scenarios and assertions that the tests of several commands share.

#[path = "../support/project.rs"]
mod project;

pub use project::*;

/// The knight wins about 73% of these fights.
pub const REFERENCE: &str = include_str!("../../scenarios/grinweld/reference.toml");

/// Two heroes against two monsters. The cleric has heals and every gem that acts at the end of a round.
pub const ROSTER: &str = r#"
rules = "grinweld"
fights = 2000

[heroes.knight]
vit = 1200
str = 160
dex = 110
wc = 21
ac = 18
weapon_mastery = 40
armour_mastery = 20
doublehit = 35
slots = ["weapon", "weapon"]
tags = { build = "melee" }

[heroes.cleric]
extends = "knight"
vit = 700
ntl = 90
wis = 120
sc = 20
slots = [{ kind = "spell", class = 24, mastery = 40 }, "heal", "drain"]
gems = { bonus_damage = 9, lifesteal = 0.1, steal = 2 }
tags = { build = "healer" }

[monsters.ogre]
health = 2400
speed = 3200
power = 420
dex = 100
wis = 100
ac = 20
wc = 22
xp = 50
drops = { club = 0.25 }
tags = { tier = 3 }

[monsters.imp]
extends = "ogre"
health = 1500
power = 300
tags = { tier = -1 }
"#;

/// Asserts that a scenario is refused with these words and a remedy, at the place that `§` marks.
#[track_caller]
pub fn assert_refused_at(marked: &str, words: &str) {
    let (before, _) = marked.split_once('§').unwrap();
    let line = before.rsplit('\n').next().unwrap();
    let place =
        format!("fightlab.toml:{}:{}", before.split('\n').count(), line.chars().count() + 1);
    let Finished { code, stderr, .. } = Project::with(&marked.replace('§', "")).run("run");
    assert_eq!(code, Some(2), "{words}: {stderr}");
    assert_has(&stderr, &[words, &place]);
    assert!(stderr.contains("help:") || stderr.contains("expected"), "{stderr}");
}

/// This many heroes, each a little stronger than the last, against as many monsters.
pub fn crowd(size: usize) -> String {
    let pair = |index: usize| {
        let (vit, power) = (50 + index * 20, 20 + index * 5);
        format!(
            "heroes.h{index} = {{ vit = {vit}, str = 60 }}\nmonsters.m{index} = {{ health = 90, power = {power}, dex = 10 }}\n"
        )
    };
    format!("rules = 'grinweld'\nfights = 50\n{}", (0..size).map(pair).collect::<String>())
}

#[track_caller]
pub fn assert_fits_the_terminal(text: &str) {
    for line in text.lines() {
        assert!(unicode_width::UnicodeWidthStr::width(line) <= 80, "too wide: {line}");
        assert!(!line.contains(char::is_control), "unprintable: {line:?}");
    }
}
